package render

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Text from a cluster or a file must not move the cursor, set colors or reorder
// what is shown. Everything that is printed passes through this file.

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// escape writes unsafe characters as \uXXXX, but for those in kept.
func escape(text, kept string) string {
	unsafe := func(r rune) bool { return (r < ' ' || r > '~') && isUnsafe(r) && !strings.ContainsRune(kept, r) }
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

// Text makes text safe to print as part of one line.
func Text(text string) string { return escape(oneLine.Replace(text), "") }

// Lines is Text that keeps line ends and tabs.
func Lines(text string) string { return escape(text, "\n\t") }

// JSONWriter escapes the controls that a JSON encoder lets through. The value
// stays the same. Each write must hold whole characters, as an encoder's do.
func JSONWriter(out io.Writer) io.Writer { return jsonWriter{out} }

type jsonWriter struct{ out io.Writer }

func (w jsonWriter) Write(encoded []byte) (int, error) {
	_, err := io.WriteString(w.out, escape(string(encoded), "\n"))
	return len(encoded), err
}

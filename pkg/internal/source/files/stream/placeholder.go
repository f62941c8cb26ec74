package stream

import (
	"bytes"
	"fmt"
	"regexp"
)

// PlaceholderError reports a template that some tool has yet to fill in.
type PlaceholderError struct {
	Line int
	Text string
}

var (
	// placeholder is the syntax of Go and Jinja templates, of the shell, and of a hint such as <name>.
	placeholder = regexp.MustCompile(`\$?\{\{.*?\}\}|\{%.*?%\}|\$\{\w[^}]*\}|\$\(\w+\)|\$[A-Z_]{2,}|<\w[\w -]*>`)
	// unquoted finds a placeholder that a parser takes for syntax: no quote or comment opens before it.
	unquoted   = regexp.MustCompile(`(?m)^(?:[^"'#\n]|"[^"\n]*")*?(\{\{.*?\}\}|\{%.*?%\})`)
	helmAction = regexp.MustCompile(`\.Values|\.Release|\.Chart|include |template |toYaml|` +
		`\{\{-? *(end|if|with|range)\b`)
)

func (e *PlaceholderError) Error() string {
	if helmAction.MatchString(e.Text) {
		return fmt.Sprintf("line %d: this is a Helm template, not a manifest; render it first: "+
			"helm template CHART | kubectl es-services explain -f -", e.Line)
	}
	return fmt.Sprintf("line %d: %.60s is a placeholder; fill it in first", e.Line, e.Text)
}

// unquotedPlaceholder explains why a text that starts on a line cannot be parsed, or returns nil.
func unquotedPlaceholder(text []byte, line int) error {
	// What Helm has rendered is not a template, though it may hold one for another program.
	if !bytes.ContainsAny(text, "{") || bytes.Contains(text, []byte("# Source: ")) {
		return nil
	}
	at := unquoted.FindSubmatchIndex(text)
	if at == nil {
		return nil
	}
	return &PlaceholderError{Line: line + bytes.Count(text[:at[2]], newline), Text: string(text[at[2]:at[3]])}
}

// PlaceholderIn returns the placeholder of a document that an error about it quotes, or nil.
func (d Document) PlaceholderIn(failure error) error {
	quoted := placeholder.Find([]byte(failure.Error()))
	at := bytes.Index(d.JSON, quoted)
	if quoted == nil || at < 0 {
		return nil
	}
	return &PlaceholderError{Line: d.Line + bytes.Count(d.JSON[:at], newline), Text: string(quoted)}
}

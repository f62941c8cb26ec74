package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/source/files/limit"
)

// AsKubernetes makes the JSON library accept what the API server does.
var AsKubernetes = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// decoder decodes one JSON value from the middle of a text. It is the library's
// reader too, so that it can count lines, bound an object, and leave the rest unread.
type decoder struct {
	*jsontext.Decoder
	in *bufio.Reader
	// chunkSize is the size of the last chunk that the library got, which is still in the buffer of in.
	chunkSize int
	// endLine and endOffset are where that chunk ends, and objectStart where the current object began.
	endLine                int
	endOffset, objectStart int64
}

func newDecoder(in *bufio.Reader, line int) *decoder {
	d := &decoder{in: in, endLine: line}
	d.Decoder = jsontext.NewDecoder(d, AsKubernetes)
	return d
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.endOffset-d.objectStart > limit.ObjectBytes {
		return 0, errObjectSize
	}
	_, _ = d.in.Discard(d.chunkSize) // it is buffered
	d.chunkSize = 0
	if _, err := d.in.Peek(1); err != nil {
		return 0, err
	}
	const chunkBytes = 4096 // small, since line counts what is left of a chunk
	chunk, err := d.in.Peek(min(len(p), d.in.Buffered(), chunkBytes))
	d.chunkSize = len(chunk)
	d.endOffset += int64(len(chunk))
	d.endLine += bytes.Count(chunk, newline)
	return copy(p, chunk), err
}

// finish leaves the text just after the value.
func (d *decoder) finish() {
	_, _ = d.in.Discard(d.chunkSize - len(d.UnreadBuffer())) // it is buffered
}

func (d *decoder) startObject() { d.objectStart = d.InputOffset() }

// line returns the line on which the last token ended.
func (d *decoder) line() int { return d.endLine - bytes.Count(d.UnreadBuffer(), newline) }

// invalidJSON is a fault of the text itself, which a handler may choose to skip.
type invalidJSON struct {
	error
	text []byte
}

func (d *decoder) skipToken() error {
	_, err := d.ReadToken()
	return d.explain(err)
}

// value returns the next value and the line on which it starts.
func (d *decoder) value() (jsontext.Value, int, error) {
	value, err := d.ReadValue()
	if err != nil {
		return nil, 0, d.explain(err)
	}
	return value, d.line() - bytes.Count(value, newline), nil
}

// explain rewords an error of the library, with its line. A failure to read stays as it is.
func (d *decoder) explain(err error) error {
	if err == nil {
		return nil
	}
	unread, line := d.UnreadBuffer(), d.line()
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errObjectSize):
		err = errObjectSize
	case !isSyntax:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		line = d.endLine
		err = errors.New("the input is cut short in the middle of a JSON value")
	default:
		before := min(max(int(syntax.ByteOffset-d.InputOffset()), 0), len(unread))
		line += bytes.Count(unread[:before], newline)
		err = fmt.Errorf("invalid JSON: %w", syntax.Err)
		if found := placeholderInJSON(unread, d.line(), before); found != nil {
			return invalidJSON{found, unread}
		}
	}
	return invalidJSON{AtLine(line, err), unread}
}

// checkShape refuses a value that is too long, too deep or of too many parts. For nearly all
// values, counting brackets and commas is enough.
func checkShape(value []byte) error {
	if len(value) > limit.ObjectBytes {
		return errObjectSize
	}
	count := func(text string) int { return bytes.Count(value, []byte(text)) }
	fewValues := len(value) < limit.ObjectValues || count(",") < limit.ObjectValues
	brackets := count("{") + count("[")
	if fewValues && (brackets < limit.Nesting || brackets-count("{}") < limit.Nesting) {
		return nil
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(value), AsKubernetes)
	for values := 0; ; {
		token, err := tokens.ReadToken()
		if err != nil {
			return nil // the end, as the value is valid
		}
		inside, position := tokens.StackIndex(tokens.StackDepth())
		isName := inside == '{' && position%2 == 1
		if !isName && token.Kind() != '{' && token.Kind() != '[' {
			values++
		}
		switch {
		case tokens.StackDepth() > limit.Nesting:
			return errNesting
		case values > limit.ObjectValues:
			return errValues
		}
	}
}

// typeReader finds the apiVersion and the kind of a valid value, and reads no further.
type typeReader struct {
	tokens jsontext.Decoder
}

func (r *typeReader) typeOf(value jsontext.Value) metav1.TypeMeta {
	var found metav1.TypeMeta
	if value.Kind() != '{' {
		return found
	}
	r.tokens.Reset(bytes.NewBuffer(value), AsKubernetes)
	_, _ = r.tokens.ReadToken() // the brace; no read of a valid value fails
	for r.tokens.PeekKind() == '"' && (found.Kind == "" || found.APIVersion == "") {
		name, _ := r.tokens.ReadValue()
		field, _ := r.tokens.ReadValue()
		noteType(&found, string(name), field)
	}
	return found
}

// noteType takes a field of an object if it is the apiVersion or the kind. The name is in quotes.
func noteType(into *metav1.TypeMeta, name string, field jsontext.Value) {
	switch name {
	case `"kind"`:
		into.Kind = textOf(field)
	case `"apiVersion"`:
		into.APIVersion = textOf(field)
	}
}

func textOf(field jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(make([]byte, 0, 64), field) // nothing, if it is not a string
	return string(text)
}

func isListKind(kind string) bool { return strings.HasSuffix(kind, "List") }

package stream

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"

	"go.yaml.in/yaml/v3"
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
	unquoted = regexp.MustCompile(`(?m)^(?:[^"'#\n]|"[^"\n]*")*?(\{\{.*?\}\}|\{%.*?%\})`)
	// variable is plain text in YAML, except within { } or [ ], where its braces count as syntax.
	variable   = regexp.MustCompile(`\$\{\w[^{}\n]*\}`)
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
	return placeholderAt(text, line, at[2], at[3])
}

func placeholderAt(text []byte, line, start, end int) error {
	return &PlaceholderError{Line: line + bytes.Count(text[:start], newline), Text: string(text[start:end])}
}

// breakingVariable returns the first ${NAME} that keeps YAML from being parsed. It returns
// nil if the text cannot be parsed with all of them filled in either.
func breakingVariable(text []byte, line int) error {
	places := variable.FindAllIndex(text, -1)
	// failsUpTo leaves the variables as they are up to one, and fills in the rest.
	failsUpTo := func(end int) bool {
		filled := slices.Concat(text[:end], variable.ReplaceAll(text[end:], []byte("x")))
		return yaml.Unmarshal(filled, &yaml.Node{}) != nil
	}
	if len(places) == 0 || failsUpTo(0) {
		return nil
	}
	first := sort.Search(len(places), func(i int) bool { return failsUpTo(places[i][1]) })
	if first == len(places) {
		return nil
	}
	return placeholderAt(text, line, places[first][0], places[first][1])
}

// placeholderInJSON returns the placeholder at the offset where a parser stopped, or an unquoted one, or nil.
func placeholderInJSON(text []byte, line, offset int) error {
	if at := placeholder.FindIndex(text[offset:]); at != nil && at[0] == 0 {
		return placeholderAt(text, line, offset, offset+at[1])
	}
	return unquotedPlaceholder(text, line)
}

// PlaceholderIn returns the placeholder of a document that an error about it quotes, or nil.
func (d Document) PlaceholderIn(failure error) error {
	quoted := placeholder.Find([]byte(failure.Error()))
	at := bytes.Index(d.JSON, quoted)
	if quoted == nil || at < 0 {
		return nil
	}
	return placeholderAt(d.JSON, d.Line, at, at+len(quoted))
}

package stream

import (
	"bytes"
	"regexp"

	"kubectl-es-services/pkg/internal/source/files/limit"
)

// blockLine splits a line of block YAML into its indentation, its dashes, its key, and the start of its value.
var blockLine = regexp.MustCompile(`^( *)((?:[-?] +)*)((?:"[^"]*"|'[^']*'|[^\s"'\[{#][^:]*): +)?(?:[&!]\S* +)*(.?)`)

// hasTooManyValues refuses a document that would take too much memory, before it is parsed. The count is
// rough, but it takes a string of any length for one value. The JSON that comes of it is counted exactly.
func hasTooManyValues(text []byte) bool {
	const most = 2 * limit.ObjectValues
	if len(text) < most || countSeparators(text) <= most {
		return false
	}
	var flow flowCounter
	values := 0
	stringIndent := -1 // lines that are indented further than this go on with a string
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \r\n")
		switch {
		case flow.depth > 0:
			values += flow.count(line)
			continue
		case len(content) == 0, content[0] == '#', stringIndent >= 0 && len(line)-len(content) > stringIndent:
			continue
		}
		at := blockLine.FindSubmatchIndex(line)
		values += 2 + bytes.Count(line[at[4]:at[5]], []byte(" "))
		value, hasKey := line[at[8]:], at[6] >= 0
		stringIndent = -1
		switch {
		case bytes.HasPrefix(value, []byte("[")), bytes.HasPrefix(value, []byte("{")):
			values += flow.count(value)
		case len(bytes.TrimSpace(value)) == 0, value[0] == '#':
		case hasKey:
			stringIndent = at[6]
		case at[5] > at[4] && !bytes.HasSuffix(bytes.TrimSpace(value), []byte(":")):
			stringIndent = at[4]
		}
	}
	return values > most || bytes.Count(text, []byte("\r")) > most+bytes.Count(text, newline)
}

// countSeparators is never less than the number of values. It is quick, and enough for nearly all documents.
func countSeparators(text []byte) int {
	count := 0
	for _, separator := range []string{"\n", "\r", ",", "[", "{", "- ", ": ", "? "} {
		count += bytes.Count(text, []byte(separator))
	}
	return count
}

// flowCounter counts the values within brackets, line by line.
type flowCounter struct {
	depth int
	// quote is the quote that opened the current string, or 0.
	quote byte
}

func (f *flowCounter) count(line []byte) (values int) {
	startsValue := true
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case f.quote == '"' && c == '\\':
			i++
		case f.quote != 0:
			if c == f.quote {
				f.quote = 0
			}
		case (c == '"' || c == '\'') && startsValue:
			f.quote = c
		case c == '[' || c == '{':
			f.depth++
			fallthrough
		case c == ',' || c == ':':
			values++
			startsValue = true
		case c == ']' || c == '}':
			f.depth--
		case c != ' ':
			startsValue = false
		}
	}
	return values
}

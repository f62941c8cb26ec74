package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	goyaml "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"
)

// A YAML parser needs some fifty times a document's size in memory, so a long
// list is cut between its items and parsed in pieces. A shorter one is parsed
// whole, which lets its items share anchors.
const yamlPieceBytes = mebibyte

var (
	topLevelKey = regexp.MustCompile(`^([A-Za-z]\w*):(?:\s+["']?([\w./-]+))?`)
	startsItem  = regexp.MustCompile(`^ *-(\s|$)`)
	hasAlias    = regexp.MustCompile(`(?m)(^|[:,\[{?-])\s*\*[^\s*]`)
	errorLine   = regexp.MustCompile(`line (\d+): `)
	helmAction  = regexp.MustCompile(`\{\{[^}]*(\.Values|\.Release|\.Chart|include |template |toYaml|\bend\b)`)

	errTemplate = errors.New("this is a Helm template, not a manifest; render it first: helm template CHART | kubectl es-services explain -f -")
)

// yamlText is a document as far as it has been read, less the pieces already parsed.
type yamlText struct {
	list
	text []byte
	// line is where text would start, were it whole.
	line     int
	firstKey string
	// itemsAt is where the unparsed items start in text, or -1 outside a list.
	itemsAt, itemsLine int
	// dash is what starts an item: its indentation and the dash.
	dash []byte
}

func (s *scanner) yamlDocument() error {
	doc := &yamlText{list: list{fromYAML: true}, line: s.line, itemsAt: -1}
	for {
		ahead, err := s.in.Peek(128)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		line, _, _ := bytes.Cut(ahead, []byte("\n"))
		if len(ahead) == 0 || len(doc.text) > 0 && doc.endsBefore(line) {
			return s.parseYAML(doc.text, doc.line, &doc.list, false)
		}
		if len(line) > 0 && line[0] > '-' && s.isChatter(line) {
			doc.text, err = append(doc.text, '\n'), s.skipLine()
		} else if err = s.track(doc, bytes.Clone(line)); err == nil {
			doc.text, err = s.readLine(doc.text)
		}
		if err != nil {
			return err
		}
	}
}

// endsBefore also ends a document where its first key comes again: the outputs
// of two kubectl commands were joined, and YAML would silently keep only the last.
func (doc *yamlText) endsBefore(line []byte) bool {
	return isMarker(line) || bytes.HasPrefix(line, logStart) || bytes.HasPrefix(line, byteOrderMark) || bytes.HasPrefix(line, codeFence) ||
		(doc.firstKey == "apiVersion" || doc.firstKey == "kind") && bytes.HasPrefix(line, []byte(doc.firstKey+":"))
}

// track follows the top level of the document, and parses a piece when one is full.
func (s *scanner) track(doc *yamlText, line []byte) error {
	if len(line) > 0 && line[0] > '-' {
		if key := topLevelKey.FindSubmatch(line); key != nil {
			doc.noteKey(string(key[1]), string(key[2]))
			return nil
		}
	}
	if doc.dash == nil && (doc.itemsAt >= 0 || len(doc.text) == 0) && startsItem.Match(line) {
		doc.dash, doc.itemsAt, doc.itemsLine = line[:bytes.IndexByte(line, '-')+1], len(doc.text), s.line
	}
	if doc.itemsAt < 0 || doc.dash == nil || len(doc.text)-doc.itemsAt < yamlPieceBytes || !bytes.HasPrefix(line, doc.dash) {
		return nil
	}
	err := s.parseYAML(doc.text[doc.itemsAt:], doc.itemsLine, &doc.list, true)
	doc.text, doc.line, doc.itemsLine = doc.text[:doc.itemsAt], doc.line+s.line-doc.itemsLine, s.line
	return err
}

func (doc *yamlText) noteKey(key, value string) {
	if doc.firstKey == "" {
		doc.firstKey = key
	}
	doc.itemsAt, doc.dash = -1, nil
	switch key {
	case "items":
		doc.itemsAt = len(doc.text)
	case "kind":
		doc.Kind = value
	case "apiVersion":
		doc.APIVersion = value
	}
}

// parseYAML reads a document, or a piece: some items of a list that goes on.
func (s *scanner) parseYAML(text []byte, line int, into *list, piece bool) error {
	data, err := s.yamlToJSON(text, line)
	if err == nil {
		converted := s.within(item{data, line})
		switch {
		case piece:
			err = converted.jsonItems(into, 0)
		case data[0] == '{' || data[0] == '[':
			err = converted.jsonDocument(into, 0)
		case string(data) != "null":
			s.passOver(line)
		}
	}
	if _, limit := errors.AsType[limitError](err); err != nil && !limit && helmAction.Match(text) && !bytes.Contains(text, []byte("# Source: ")) {
		return fmt.Errorf("%w (%w)", errTemplate, err)
	}
	return err
}

// yamlToJSON converts as kubectl does, so `yes` is a boolean here too.
func (s *scanner) yamlToJSON(text []byte, line int) ([]byte, error) {
	text = bytes.ToValidUTF8(text, []byte("\uFFFD")) // a comment saved in a Windows code page
	if err := checkYAMLSize(text); err != nil {
		return nil, s.errorAt(line, err)
	}
	data, strictErr := yaml.YAMLToJSONStrict(text)
	if strictErr == nil {
		return data, nil
	}
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, errors.New(placeError(err, line) + invisibleCause(text))
	}
	if !bytes.Contains(text, []byte("<<")) { // a merge key repeats keys on purpose
		s.remarks.add("repeated key", "%s: %s; the last value counts.", s.from.name, placeError(strictErr, line))
	}
	return data, nil
}

// placeError rewords the parser's first complaint, with the line in the file.
func placeError(err error, start int) string {
	message, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:\n  "), "\n")
	line := start
	if match := errorLine.FindStringSubmatch(message); match != nil {
		offset, _ := strconv.Atoi(match[1])
		line, message = start+offset-1, strings.Replace(message, match[0], "", 1)
	}
	return fmt.Sprintf("line %d: invalid YAML: %.200s", line, message)
}

// invisibleCause names what breaks YAML and does not show in an editor.
func invisibleCause(text []byte) string {
	switch {
	case bytes.Contains(text, []byte("\u00a0")):
		return "; the document has a non-breaking space, as text copied from a web page does"
	case bytes.Contains(text, []byte("\n\t")):
		return "; YAML is indented with spaces, not tabs"
	}
	return ""
}

// checkYAMLSize refuses a document that would swell in memory, before it does.
func checkYAMLSize(text []byte) error {
	values := 0
	for _, separator := range []string{"\n", ",", "[", "{", "- ", ": ", "? "} {
		values += bytes.Count(text, []byte(separator))
	}
	if values > 2*maxObjectValues { // the count is rough; the JSON that it becomes is counted exactly
		return errValues
	}
	if !bytes.Contains(text, []byte("&")) || !hasAlias.Match(text) {
		return nil
	}
	// The parser limits how many values aliases add, but not how long they are.
	var tree any
	if goyaml.Unmarshal(text, &tree) == nil && expandedSize(tree) > maxObjectBytes {
		return sizeLimit("one object with its aliases expanded", maxObjectBytes)
	}
	return nil
}

func expandedSize(value any) int {
	size := 1
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, element := range value {
			size += expandedSize(element)
		}
	case map[any]any:
		for key, element := range value {
			size += expandedSize(key) + expandedSize(element)
		}
	}
	return size
}

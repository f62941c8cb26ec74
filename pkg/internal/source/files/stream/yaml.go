package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/files/limit"
)

// A YAML parser needs some fifty times a document's size in memory, so a list is cut between
// its items, and the pieces are parsed side by side. Items that may share anchors stay together for longer.
const (
	pieceBytes         = 32 << 10
	anchoredPieceBytes = limit.Mebibyte
)

var (
	topLevelKey   = regexp.MustCompile(`^([A-Za-z]\w*):(?:\s+["']?([\w./-]+))?`)
	startsItem    = regexp.MustCompile(`^ *-(\s|$)`)
	startsYAML    = regexp.MustCompile(`^[#\[\]{}"'?&!]|^-(\s|$)|:(\s|$)`)
	anchor        = regexp.MustCompile(`[\s\[{,]&[\w-]`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)'`)
	errorLine     = regexp.MustCompile(`line (\d+): `)

	// kubectl get -o kyaml opens its items with the first of these lines, and separates them with the second.
	kyamlItems   = []byte("  items: [{")
	kyamlBetween = []byte("  }, {")
)

// yamlText is a document as far as it has been read, without the pieces that were taken out.
type yamlText struct {
	list
	text []byte
	// line is where text would start, were it whole.
	line int
	keys []topKey
	// itemsAt is where the unparsed items start in text, or -1 outside a list.
	itemsAt, itemsLine int
	// between starts the line at which the list can be cut: an item's indentation and dash, or kyamlBetween.
	between []byte
	// isCut is true once a piece has been taken out, and hasAnchor once a line may have defined an anchor.
	isCut, hasAnchor bool
}

// topKey is a key at the top level of a document. It starts at an offset of the text, and on a line of the file.
type topKey struct {
	name, value  string
	offset, line int
}

func newYAMLText(line int) *yamlText {
	return &yamlText{list: list{fromYAML: true}, line: line, itemsAt: -1}
}

func (s *scanner) readYAML() error {
	doc := newYAMLText(s.line)
	for len(doc.text) <= limit.ObjectBytes {
		ahead, err := s.peek(128)
		if err != nil {
			return err
		}
		line := firstLine(ahead)
		atTopLevel := len(line) > 0 && line[0] > ' '
		switch {
		case len(ahead) == 0, atTopLevel && len(doc.text) > 0 && s.endsDocument(line):
			return s.parseRest(doc)
		case bytes.HasPrefix(line, []byte("apiVersion:")) && doc.isWholeObject():
			next := doc.cutOffNext(s.line)
			err = s.parseRest(doc)
			doc = next
		case isToolMessage(line):
			doc.text = append(doc.text, '\n')
			err = s.skipMessage(line)
		case doc.isFullBefore(line):
			err = s.parsePiece(doc)
		default:
			doc.track(line, s.line)
			start := len(doc.text)
			doc.text, err = s.appendLine(doc.text)
			doc.hasAnchor = doc.hasAnchor || err == nil && mayDefineAnchor(doc.text[start:])
		}
		if err != nil {
			return err
		}
	}
	return s.stopAt(doc.text, AtLine(doc.line, errObjectSize))
}

func (s *scanner) endsDocument(line []byte) bool {
	for _, start := range [][]byte{logStart, byteOrderMark, codeFence} {
		if bytes.HasPrefix(line, start) {
			return true
		}
	}
	return isMarker(line) || s.isHelmHeading(line) || isPrompt(line)
}

// isWholeObject reports whether another apiVersion can only start another object. That happens where
// the outputs of two kubectl commands were joined. YAML would silently keep only the last.
func (doc *yamlText) isWholeObject() bool {
	return hasKey(doc.keys, "apiVersion") && (hasKey(doc.keys, "metadata") || hasKey(doc.keys, "items"))
}

func hasKey(keys []topKey, name string) bool {
	return slices.ContainsFunc(keys, func(key topKey) bool { return key.name == name })
}

// cutOffNext returns the start of the next object, whose apiVersion is on a line. It takes along the keys
// that came before that: those that this object has already, and those that kubectl sorts to the front.
func (doc *yamlText) cutOffNext(line int) *yamlText {
	const mostMoved = 8
	keys, text := doc.keys, doc.text
	own := len(keys)
	for own > max(1, len(keys)-mostMoved) && startsNext(keys[own-1].name, keys[:own-1]) {
		own--
	}
	if own == len(keys) {
		return newYAMLText(line)
	}
	start := keys[own]
	next := newYAMLText(start.line)
	next.text = bytes.Clone(text[start.offset:])
	for _, key := range keys[own:] {
		key.offset -= start.offset
		next.noteKey(key)
	}
	doc.text, doc.keys, doc.TypeMeta = text[:start.offset], nil, metav1.TypeMeta{}
	for _, key := range keys[:own] {
		doc.noteKey(key)
	}
	return next
}

func startsNext(name string, before []topKey) bool {
	if hasKey(before, name) {
		return name != "items" // some may have been parsed already
	}
	isSlice := slices.ContainsFunc(before, func(key topKey) bool { return key.value == "EndpointSlice" })
	return name < "apiVersion" && (name != "addressType" || !isSlice)
}

// track follows the top level of the document, to know where its items are.
func (doc *yamlText) track(line []byte, number int) {
	switch {
	case len(line) > 0 && line[0] > '-' && topLevelKey.Match(line):
		key := topLevelKey.FindSubmatch(line)
		doc.noteKey(topKey{name: string(key[1]), value: string(key[2]), offset: len(doc.text), line: number})
	case doc.between != nil:
	case bytes.Equal(bytes.TrimRight(line, "\r"), kyamlItems) && len(doc.keys) == 0:
		doc.between = kyamlBetween
		doc.itemsAt = len(doc.text) + len(line) + len(newline)
		doc.itemsLine = number + 1
	case (doc.itemsAt >= 0 || len(doc.text) == 0) && startsItem.Match(line):
		doc.between = bytes.Clone(line[:bytes.IndexByte(line, '-')+1])
		doc.itemsAt = len(doc.text)
		doc.itemsLine = number
	}
}

func (doc *yamlText) noteKey(key topKey) {
	const mostKeys = 100 // no object has as many, and each apiVersion searches them
	if len(doc.keys) < mostKeys {
		doc.keys = append(doc.keys, key)
	}
	doc.itemsAt = -1
	doc.between = nil
	switch key.name {
	case "items":
		doc.itemsAt = key.offset
	case "kind":
		doc.Kind = key.value
	case "apiVersion":
		doc.APIVersion = key.value
	}
}

func mayDefineAnchor(line []byte) bool { return bytes.IndexByte(line, '&') >= 0 && anchor.Match(line) }

// isFullBefore reports whether the unparsed items make a piece, and the line starts another item.
func (doc *yamlText) isFullBefore(line []byte) bool {
	full := pieceBytes
	if doc.hasAnchor {
		full = anchoredPieceBytes
	}
	return doc.between != nil && len(doc.text)-doc.itemsAt >= full && bytes.HasPrefix(line, doc.between)
}

// parsePiece has the items parsed that have been read, and takes them out of the document.
func (s *scanner) parsePiece(doc *yamlText) error {
	piece, line := bytes.Clone(doc.text[doc.itemsAt:]), doc.itemsLine
	if bytes.Equal(doc.between, kyamlBetween) {
		piece = slices.Concat([]byte("[{\n"), piece, []byte("}]"))
		line--
		if err := s.skipLine(); err != nil {
			return err
		}
	}
	doc.text = doc.text[:doc.itemsAt]
	doc.line += s.line - doc.itemsLine
	doc.itemsLine = s.line
	doc.isCut, doc.hasAnchor = true, false

	parser, items := s.forWork(), &list{TypeMeta: doc.TypeMeta}
	return s.add(len(piece), func() inorder.Step {
		err := parser.parseYAML(piece, line, items, parser.readItems)
		parser.steps = append(parser.steps, func() error { return doc.addItems(items) })
		return parser.collected(err)
	})
}

// addItems takes over the count of a piece's items, and those that wait for the kind of the list.
func (l *list) addItems(piece *list) error {
	l.items += piece.items
	for _, item := range piece.waiting {
		if err := l.hold(item); err != nil {
			return err
		}
	}
	return nil
}

// parseRest has a document parsed, or what is left of it after its pieces.
func (s *scanner) parseRest(doc *yamlText) error {
	if doc.isCut {
		if err := s.queue.Wait(); err != nil {
			return err
		}
	}
	parser := s.forWork()
	return s.add(len(doc.text), func() inorder.Step {
		return parser.collected(parser.parseYAML(doc.text, doc.line, &doc.list, parser.readValue))
	})
}

// forWork returns a scanner for a part of the text that is read on another goroutine.
func (s *scanner) forWork() *scanner {
	s.documents++
	return &scanner{handler: s.handler, releaseNamespace: s.releaseNamespace, helmTemplate: s.helmTemplate}
}

// parseYAML turns a text that starts on a line into JSON, and gives that to read.
func (s *scanner) parseYAML(text []byte, line int, into *list, read func(*decoder, *list) error) error {
	if hasTooManyValues(text) {
		return s.invalid(text, AtLine(line, errValues))
	}
	if !utf8.Valid(text) { // a comment may be in another encoding
		text = bytes.ToValidUTF8(text, []byte(string(utf8.RuneError)))
	}
	parser := yaml.NewDecoder(bytes.NewReader(text))
	for { // only where lines end in a lone CR does a text hold several documents
		var root yaml.Node
		err := parser.Decode(&root)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return s.invalid(text, explainYAML(err, text, line))
		}
		data, err := toJSON(&root, line, len(text), s.note)
		switch {
		case err != nil:
			return s.invalid(text, err)
		case bytes.ContainsAny(bytes.TrimSpace(data)[:1], "{["):
			err = read(decoderOf(data, line), into)
		default:
			err = s.addDocument(Document{JSON: bytes.TrimSpace(data), Line: line})
		}
		if err != nil {
			return err
		}
	}
}

// explainYAML rewords the parser's failure, with the line in the file and the likely cause.
func explainYAML(err error, text []byte, start int) error {
	if found := unquotedPlaceholder(text, start); found != nil {
		return found
	}
	if found := breakingVariable(text, start); found != nil {
		return found
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	// The name of the anchor is not repeated, since it may be a password that starts with a star.
	if name := unknownAnchor.FindStringSubmatch(message); name != nil {
		before, _, _ := bytes.Cut(text, []byte("*"+name[1]))
		return AtLine(start+bytes.Count(before, newline),
			errors.New("invalid YAML: a value starts with * and names no anchor; if it is text, put it in quotes"))
	}
	line := start
	if match := errorLine.FindStringSubmatch(message); match != nil {
		offset, _ := strconv.Atoi(match[1]) // it is digits
		line += offset - 1
		message = strings.Replace(message, match[0], "", 1)
	}
	cause := likelyCause(text)
	if stray := strayLine(text); cause == "" && stray >= 0 && start+stray <= line {
		return AtLine(start+stray, errors.New("this line is not YAML; if it is a heading or a remark, start it with #"))
	}
	return AtLine(line, fmt.Errorf("invalid YAML: %.200s%s", message, cause))
}

// strayLine returns the index of the first line that is plain text at the top level, or -1.
// The parser complains only of the line after it.
func strayLine(text []byte) int {
	return slices.IndexFunc(bytes.Split(text, newline), func(line []byte) bool {
		return len(line) > 0 && line[0] > ' ' && !startsYAML.Match(line)
	})
}

// likelyCause names what breaks YAML and looks fine in an editor.
func likelyCause(text []byte) string {
	switch {
	case bytes.Contains(text, []byte("\u00a0")):
		return "; the document has a non-breaking space, as text copied from a web page does"
	case bytes.HasPrefix(text, []byte("//")), bytes.HasPrefix(text, []byte("/*")):
		return "; JSON has no comments"
	case bytes.Contains(text, []byte("\n\t")):
		return "; YAML is indented with spaces, not tabs"
	}
	return ""
}

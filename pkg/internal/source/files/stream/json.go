package stream

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/files/limit"
)

var errRepeatedMetadata = errors.New("metadata comes a second time in one object, and would hide the first")

// list is a List, a typed list or an array that is being read.
type list struct {
	metav1.TypeMeta
	items int
	// waiting are items without a kind, held until the list names its own.
	waiting      []Document
	waitingBytes int
	// fromYAML is true if the list's end cannot be seen in its syntax.
	fromYAML bool
	// depth counts the lists around this one.
	depth int
}

// itemType is the type of the items of a typed list, such as a PodList.
func (l *list) itemType() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: l.APIVersion, Kind: strings.TrimSuffix(l.Kind, "List")}
}

// readJSON reads the JSON document that the text goes on with.
func (s *scanner) readJSON(ahead []byte) error {
	head := bytes.Clone(ahead)
	d := newDecoder(s.in, s.line)
	err := s.readValue(d, &list{})
	if invalid, ok := errors.AsType[invalidJSON](err); ok {
		return s.stopAt(slices.Concat(head, newline, invalid.text), invalid.error)
	}
	s.line = d.line()
	d.finish()
	return err
}

// decoderOf decodes JSON that is already in memory.
func decoderOf(data []byte, line int) *decoder {
	return newDecoder(bufio.NewReaderSize(bytes.NewReader(data), min(len(data), 4096)), line)
}

// readValue reads an object, a list or an array.
func (s *scanner) readValue(d *decoder, into *list) error {
	if into.depth > limit.ListNesting {
		return AtLine(d.line(), limit.Count("lists inside each other", limit.ListNesting))
	}
	if d.PeekKind() == '[' {
		if err := s.readItems(d, into); err != nil {
			return err
		}
		return s.endList(into)
	}
	object, isList, err := s.readFields(d, into)
	switch {
	case err != nil:
		return err
	case !isList:
		object.TypeMeta = into.TypeMeta
		return s.addDocument(object)
	case into.fromYAML && into.APIVersion != "" && into.Kind == "":
		return AtLine(object.Line,
			errors.New("the input is cut short: this list has items but no kind, which kubectl writes last"))
	}
	return s.endList(into)
}

// readFields reads an object. If it is a list, its items go to into. The other fields are returned.
func (s *scanner) readFields(d *decoder, into *list) (object Document, isList bool, err error) {
	if err := d.skipToken(); err != nil {
		return object, false, err
	}
	object = Document{JSON: []byte("{"), Line: d.line()}
	line := object.Line
	hasMetadata := false
	for d.PeekKind() != '}' {
		quoted, _, err := d.value()
		if err != nil {
			return object, false, err
		}
		name := string(quoted)
		next := d.PeekKind()
		// eck-diagnostics writes its Secrets under "Items".
		holdsItems := strings.EqualFold(name, `"items"`) && (into.Kind == "" || isListKind(into.Kind))
		isList = isList || holdsItems && (next == '[' || next == 'n')
		if holdsItems && next == '[' {
			if err := s.readItems(d, into); err != nil {
				return object, false, err
			}
			continue
		}
		field, fieldLine, err := d.value()
		if err != nil {
			return object, false, err
		}
		if name == `"metadata"` && hasMetadata {
			return object, false, invalidJSON{AtLine(fieldLine, errRepeatedMetadata), object.JSON}
		}
		hasMetadata = hasMetadata || name == `"metadata"`
		noteType(&into.TypeMeta, name, field)
		if !isList {
			object.JSON = appendField(object.JSON, name, fieldLine-line, field)
			line = d.line()
		}
	}
	object.JSON = append(object.JSON, '}')
	return object, isList, d.skipToken()
}

func appendField(object []byte, name string, linesDown int, field []byte) []byte {
	if len(object) > len("{") {
		object = append(object, ',')
	}
	object = append(object, bytes.Repeat(newline, linesDown)...)
	object = append(object, name...)
	object = append(object, ':')
	return append(object, field...)
}

func (s *scanner) readItems(d *decoder, into *list) error {
	if err := d.skipToken(); err != nil {
		return err
	}
	for d.PeekKind() != ']' {
		value, line, err := d.value()
		if err != nil {
			return err
		}
		item := Document{JSON: s.copyOf(value), Line: line, TypeMeta: s.types.typeOf(value)}
		if err := s.takeItem(into, item); err != nil {
			return err
		}
		d.startObject()
	}
	return d.skipToken()
}

func (s *scanner) takeItem(into *list, item Document) error {
	into.items++
	switch {
	case item.JSON[0] == '[', isListKind(item.Kind):
		return s.readValue(decoderOf(item.JSON, item.Line), &list{depth: into.depth + 1})
	case item.Kind != "":
		return s.addDocument(item)
	case into.Kind != "" && into.APIVersion != "" || !bytes.Contains(item.JSON, []byte(`"metadata"`)):
		item.TypeMeta = into.itemType()
		return s.addDocument(item)
	}
	return into.hold(item)
}

// hold keeps an item until the list names its kind.
func (l *list) hold(item Document) error {
	const overhead = 64
	l.waitingBytes += len(item.JSON) + overhead
	if l.waitingBytes > limit.HeldBytes {
		return AtLine(item.Line, limit.Size("a list that names the kind of its items only at its end", limit.HeldBytes))
	}
	l.waiting = append(l.waiting, item)
	return nil
}

func (s *scanner) endList(l *list) error {
	for _, item := range l.waiting {
		if l.Kind != "" {
			item.TypeMeta = l.itemType()
		}
		if err := s.addDocument(item); err != nil {
			return err
		}
	}
	if l.items > 0 {
		return nil
	}
	s.documents++
	return s.then(0, func() error {
		s.handler.EmptyList(l.TypeMeta)
		return nil
	})
}

func (s *scanner) addDocument(document Document) error {
	s.documents++
	document.ReleaseNamespace = s.releaseNamespace
	document.HelmTemplate = s.helmTemplate
	handler := s.handler
	return s.add(len(document.JSON), func() inorder.Step {
		if err := checkShape(document.JSON); err != nil {
			return func() error { return handler.Invalid(document.JSON, AtLine(document.Line, err)) }
		}
		step := handler.Decode(document)
		return func() error {
			defer s.reuse(document.JSON)
			return step()
		}
	})
}

func (s *scanner) copyOf(value []byte) []byte {
	var memory []byte
	if last := len(s.spare) - 1; last >= 0 {
		memory, s.spare = s.spare[last], s.spare[:last]
	}
	return append(memory[:0], value...)
}

func (s *scanner) reuse(memory []byte) {
	const most, largest = 1024, 32 << 10
	if len(s.spare) < most && cap(memory) <= largest {
		s.spare = append(s.spare, memory)
	}
}

// ReadJSON gives the handler the documents of JSON that is in memory, and that starts on a line of some file.
func ReadJSON(data []byte, line int, handler Handler) error {
	if len(data) == 0 {
		return nil
	}
	s := &scanner{handler: handler}
	return s.collected(s.readValue(decoderOf(data, line), &list{}))()
}

// collected returns one step for all that a scanner without a queue has read, up to the error that stopped it.
func (s *scanner) collected(err error) inorder.Step {
	return inorder.Steps(append(s.steps, func() error { return err }))
}

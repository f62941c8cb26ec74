package files

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// This file only finds where JSON values begin and end, so that a list of any
// length is taken an item at a time. The values are parsed by the library.

var errCutShort = errors.New("the input is cut short in the middle of a JSON value")

// list is a List, a typed list or an array that is being read.
type list struct {
	metav1.TypeMeta
	items int
	// waiting are items without a kind, held until the list names its own.
	waiting      []item
	waitingBytes int
	// fromYAML is true if the list's end cannot be told from its syntax.
	fromYAML bool
}

type item struct {
	data []byte
	line int
}

// nextByte returns the next byte that is not white space, and leaves it unread.
func (s *scanner) nextByte() (byte, error) {
	for range maxObjectBytes {
		b, err := s.readByte()
		if err != nil {
			return 0, err
		}
		if b > ' ' || b == 0 {
			return b, s.in.UnreadByte()
		}
	}
	return 0, s.errorAt(s.line, errObjectSize)
}

func (s *scanner) readByte() (byte, error) {
	b, err := s.in.ReadByte()
	if err != nil && errors.Is(err, io.EOF) {
		return 0, s.errorAt(s.line, errCutShort)
	}
	if b == '\n' && !s.fixedLine {
		s.line++
	}
	return b, err
}

// expect consumes the next byte, which must be one of those allowed.
func (s *scanner) expect(allowed string) (byte, error) {
	b, err := s.nextByte()
	if err == nil && strings.IndexByte(allowed, b) < 0 {
		return 0, s.errorAt(s.line, fmt.Errorf("invalid JSON: found %q where one of %q belongs", b, allowed))
	}
	if err == nil {
		_, err = s.in.Discard(1)
	}
	return b, err
}

// appendValue appends the next value without its indentation. Newlines stay, for error messages.
func (s *scanner) appendValue(value []byte) ([]byte, error) {
	if _, err := s.nextByte(); err != nil {
		return nil, err
	}
	line, depth, values := s.line, 0, 0
	var inString, escaped, indenting bool
	for size := len(value); size < maxObjectBytes; size++ {
		b, err := s.readByte()
		switch {
		case err != nil:
			return nil, err
		case inString:
			inString, escaped = escaped || b != '"', !escaped && b == '\\'
			if !inString && depth == 0 {
				return append(value, b), nil
			}
		case indenting && b == ' ':
			continue
		case depth == 0 && (b == ',' || b == '}' || b == ']'): // ends a number or a word
			return value, s.in.UnreadByte()
		case b == '"':
			inString = true
		case b == '{' || b == '[':
			if depth++; depth > maxNesting {
				return nil, s.errorAt(line, errNesting)
			}
		case b == '}' || b == ']':
			if depth--; depth == 0 {
				return append(value, b), nil
			}
		case b == ',':
			if values++; values > maxObjectValues {
				return nil, s.errorAt(line, errValues)
			}
		}
		value, indenting = append(value, b), b == '\n'
	}
	return nil, s.errorAt(line, errObjectSize)
}

// eachElement calls read for each element of the array or object that starts next.
func (s *scanner) eachElement(open, end byte, read func() error) error {
	if _, err := s.expect(string(open)); err != nil {
		return err
	}
	for {
		b, err := s.nextByte()
		if err == nil && b != end {
			err = read()
		}
		if err == nil {
			b, err = s.expect("," + string(end))
		}
		if err != nil || b == end {
			return err
		}
	}
}

func (s *scanner) jsonItems(into *list, depth int) error {
	var buffer []byte
	return s.eachElement('[', ']', func() (err error) {
		line := s.line
		if buffer, err = s.appendValue(buffer[:0]); err != nil {
			return err
		}
		return s.takeItem(into, item{buffer, line}, depth)
	})
}

// jsonDocument reads an object, a list or an array.
func (s *scanner) jsonDocument(into *list, depth int) error {
	first, err := s.nextByte()
	line := s.line
	switch {
	case err != nil:
		return err
	case depth > maxListNesting:
		return s.errorAt(line, countLimit("lists inside each other", maxListNesting))
	case first == '[':
		if err := s.jsonItems(into, depth); err != nil {
			return err
		}
		return s.endList(into, line, depth)
	}
	object, isList, err := s.jsonFields(into, depth)
	switch {
	case err != nil:
		return err
	case !isList:
		return s.takeObject(item{object, line}, metav1.TypeMeta{}, depth)
	case into.fromYAML && into.APIVersion != "" && into.Kind == "":
		return s.errorAt(line, errors.New("the input is cut short: this list has items but no kind, which kubectl writes last"))
	}
	return s.endList(into, line, depth)
}

// jsonFields reads an object. Its items, if it is a list, go to into; the other fields are returned.
func (s *scanner) jsonFields(into *list, depth int) (object []byte, isList bool, err error) {
	object, line := []byte("{"), s.line
	err = s.eachElement('{', '}', func() error {
		key, err := s.appendValue(nil)
		if err == nil {
			_, err = s.expect(":")
		}
		next, _ := s.nextByte()
		if err != nil {
			return err
		}
		// eck-diagnostics writes its Secrets under "Items".
		if strings.EqualFold(string(key), `"items"`) && (into.Kind == "" || strings.HasSuffix(into.Kind, "List")) && (next == '[' || next == 'n') {
			if isList = true; next == '[' {
				return s.jsonItems(into, depth)
			}
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(object, bytes.Repeat([]byte("\n"), min(s.line-line, lookAhead))...)
		object = append(append(object, key...), ':')
		start := len(object)
		if object, err = s.appendValue(object); err != nil {
			return err
		}
		line = s.line
		// A value that is no string is left for takeObject to report.
		switch string(key) {
		case `"kind"`:
			_ = json.Unmarshal(object[start:], &into.Kind)
		case `"apiVersion"`:
			_ = json.Unmarshal(object[start:], &into.APIVersion)
		}
		return nil
	})
	if err == nil && bytes.Count(object, []byte(",")) > maxObjectValues && len(object) > 2*mebibyte {
		err = s.errorAt(line, errValues)
	}
	return append(object, '}'), isList, err
}

// within returns a scanner for JSON that was already taken from this one.
func (s *scanner) within(part item) *scanner {
	return &scanner{collector: s.collector, from: s.from, in: bufio.NewReader(bytes.NewReader(part.data)), line: part.line, fixedLine: true}
}

package ingest

import (
	"iter"
	"reflect"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file takes protobuf messages apart without decoding them.

// wireField is a field of a protobuf message.
type wireField struct {
	number protowire.Number
	// whole includes the tag. value is set only for a string or a message.
	whole, value []byte
}

func firstField(message []byte) (field wireField, found bool) {
	number, kind, tagLength := protowire.ConsumeTag(message)
	if tagLength < 0 {
		return field, false
	}
	var length int
	if kind == protowire.BytesType {
		field.value, length = protowire.ConsumeBytes(message[tagLength:])
	} else {
		length = protowire.ConsumeFieldValue(number, kind, message[tagLength:])
	}
	if length < 0 {
		return field, false
	}
	field.number, field.whole = number, message[:tagLength+length]
	return field, true
}

// fieldsIn returns the fields of a message. From a field that does not parse, the rest comes
// as one field without a number, so that a decoder which is given it reports the fault.
func fieldsIn(message []byte) iter.Seq[wireField] {
	return func(yield func(wireField) bool) {
		for rest := message; len(rest) > 0; {
			field, found := firstField(rest)
			if !found {
				field = wireField{whole: rest}
			}
			rest = rest[len(field.whole):]
			if !yield(field) {
				return
			}
		}
	}
}

// protobufNumber reads a tag such as "bytes,2,opt,name=spec".
func protobufNumber(field reflect.StructField) (number int, found bool) {
	_, rest, _ := strings.Cut(field.Tag.Get("protobuf"), ",")
	text, _, _ := strings.Cut(rest, ",")
	number, err := strconv.Atoi(text)
	return number, err == nil
}

// reaching makes a table long enough to have an entry for a field number.
func reaching[Table ~[]Entry, Entry any](table Table, number int) Table {
	return append(table, make(Table, max(0, number+1-len(table)))...)
}

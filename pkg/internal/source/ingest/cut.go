package ingest

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// containerSources are the fields of a container that settings come from, though they are not kept.
var containerSources = []string{
	"command", "args", "env", "envFrom", "readinessProbe.exec", "livenessProbe.exec", "startupProbe.exec",
}

// pathsRead returns the fields that Trim looks at.
func pathsRead(descriptor *kinds.Descriptor) []string {
	paths := slices.Concat(kinds.Metadata, []string{"metadata.annotations"}, descriptor.Keep, descriptor.Sources)
	for _, path := range descriptor.Keep {
		if container, found := strings.CutSuffix(path, "env.name"); found {
			for _, source := range containerSources {
				paths = append(paths, container+source)
			}
		}
	}
	return paths
}

// cut drops from a protobuf message what Trim would never look at, so that it need not be built.
// It holds a rule for each field number. A field without one stays as it is.
type cut []cutRule

type cutRule struct {
	drop   bool
	inside cut
}

// cutOf returns the cut for a Go type, or nil if nothing can be dropped from it.
func cutOf(goType reflect.Type, read *tree) cut {
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
		goType = goType.Elem()
	}
	if goType.Kind() != reflect.Struct || read.whole {
		return nil
	}
	var rules cut
	for field := range goType.Fields() {
		number, encoded := protobufNumber(field)
		if !encoded {
			continue
		}
		node := read // if its fields stand inline
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			node = read.below[name]
		}
		rule := cutRule{drop: node == nil}
		if node != nil {
			rule.inside = cutOf(field.Type, node)
		}
		if rule.drop || rule.inside != nil {
			rules = append(rules, make(cut, max(0, number+1-len(rules)))...)
			rules[number] = rule
		}
	}
	return rules
}

// protobufNumber reads a tag such as "bytes,2,opt,name=spec".
func protobufNumber(field reflect.StructField) (number int, found bool) {
	_, rest, _ := strings.Cut(field.Tag.Get("protobuf"), ",")
	text, _, _ := strings.Cut(rest, ",")
	number, err := strconv.Atoi(text)
	return number, err == nil
}

// apply shortens a message in place. From a field that does not parse, it leaves the rest to the decoder.
func (c cut) apply(message []byte) []byte {
	kept := message[:0]
	for len(message) > 0 {
		field, found := firstField(message)
		if !found {
			return append(kept, message...)
		}
		message = message[len(field.whole):]
		var rule cutRule
		if int(field.number) < len(c) {
			rule = c[field.number]
		}
		switch {
		case rule.drop:
		case rule.inside == nil || field.value == nil:
			kept = append(kept, field.whole...)
		default:
			inner := rule.inside.apply(field.value)
			kept = protowire.AppendTag(kept, field.number, protowire.BytesType)
			kept = protowire.AppendBytes(kept, inner)
		}
	}
	return kept
}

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

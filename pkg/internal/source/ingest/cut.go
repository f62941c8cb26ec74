package ingest

import (
	"reflect"
	"slices"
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
		if name := JSONName(field); name != "" {
			node = read.below[name]
		}
		rule := cutRule{drop: node == nil}
		if node != nil {
			rule.inside = cutOf(field.Type, node)
		}
		if rule.drop || rule.inside != nil {
			rules = reaching(rules, number)
			rules[number] = rule
		}
	}
	return rules
}

// apply shortens a message in place.
func (c cut) apply(message []byte) []byte {
	kept := message[:0]
	for field := range fieldsIn(message) {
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

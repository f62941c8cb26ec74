package ingest

import (
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// fieldFilter drops the fields and annotations of an object that its descriptor does not name.
// It is built on first use, since most runs meet few kinds.
type fieldFilter struct {
	annotations []string
	keepsNames  bool
	paths       func() *tree
	typed       func() trimmer
}

func newFieldFilter(descriptor *kinds.Descriptor, keep []string) *fieldFilter {
	s := &fieldFilter{annotations: slices.Concat(kinds.CommonAnnotations, descriptor.Annotations)}
	s.keepsNames = descriptor.AnnotationNames
	s.paths = sync.OnceValue(func() *tree {
		return treeOf(slices.Concat(kinds.Metadata, []string{"metadata.annotations"}, keep))
	})
	s.typed = sync.OnceValue(func() trimmer { return trimmerOf(reflect.TypeOf(descriptor.Type), s.paths()) })
	return s
}

func (s *fieldFilter) apply(object snapshot.Object) {
	annotations := object.GetAnnotations()
	for key := range annotations {
		switch {
		case kinds.NamesAnnotation(s.annotations, key):
		case s.keepsNames:
			annotations[key] = ""
		default:
			delete(annotations, key)
		}
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)

	if custom, ok := object.(*unstructured.Unstructured); ok {
		s.paths().keepIn(custom.Object)
	} else {
		s.typed()(reflect.ValueOf(object))
	}
}

// trimmer zeroes the fields of a Go value that are not kept. The names of fields are
// looked up once, when it is made; for each object it only goes through their indexes.
type trimmer func(reflect.Value)

func trimmerOf(goType reflect.Type, keep *tree) trimmer {
	switch goType.Kind() {
	case reflect.Pointer:
		trim := trimmerOf(goType.Elem(), keep)
		return func(pointer reflect.Value) {
			if !pointer.IsNil() {
				trim(pointer.Elem())
			}
		}
	case reflect.Slice:
		trim := trimmerOf(goType.Elem(), keep)
		return func(slice reflect.Value) {
			for i := range slice.Len() {
				trim(slice.Index(i))
			}
		}
	case reflect.Map:
		return func(entries reflect.Value) {
			for _, key := range entries.MapKeys() {
				if keep.at(key.String()) == nil {
					entries.SetMapIndex(key, reflect.Value{})
				}
			}
		}
	case reflect.Struct:
		return structTrimmerOf(goType, keep)
	default:
		return reflect.Value.SetZero
	}
}

func structTrimmerOf(goType reflect.Type, keep *tree) trimmer {
	type step struct {
		index int
		trim  trimmer
	}
	var steps []step
	for i := range goType.NumField() {
		field := goType.Field(i)
		name := JSONName(field)
		switch node := keep.below[name]; {
		case name == "": // its fields stand inline
			steps = append(steps, step{i, trimmerOf(field.Type, keep)})
		case node == nil:
			steps = append(steps, step{i, reflect.Value.SetZero})
		case !node.whole:
			steps = append(steps, step{i, trimmerOf(field.Type, node)})
		}
	}
	return func(object reflect.Value) {
		for _, s := range steps {
			s.trim(object.Field(s.index))
		}
	}
}

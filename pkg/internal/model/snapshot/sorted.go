package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// objectsByKind holds objects by kind and then by namespace, sorted by name.
type objectsByKind map[kinds.Kind]map[string][]Object

// sortedList is a list of objects, and the same objects sorted.
type sortedList struct {
	list   []Object
	byKind objectsByKind
}

// SortOnce lets all snapshots of these contents, and of their copies, share one sorting of the objects.
// It counts for as long as Objects has the same entries.
func (c *Contents) SortOnce() { c.sorted = &sortedList{slices.Clone(c.Objects), c.sortedObjects()} }

func (c Contents) sortedObjects() objectsByKind {
	if c.sorted != nil && slices.Equal(c.sorted.list, c.Objects) {
		return c.sorted.byKind
	}
	byKind := objectsByKind{}
	for _, object := range c.Objects {
		kind, namespace := KindOf(object), object.GetNamespace()
		byNamespace := byKind[kind]
		if byNamespace == nil {
			byNamespace = map[string][]Object{}
			byKind[kind] = byNamespace
		}
		byNamespace[namespace] = append(byNamespace[namespace], object)
	}
	var scratch []named
	for _, byNamespace := range byKind {
		for namespace, objects := range byNamespace {
			scratch = slices.Grow(scratch[:0], len(objects))
			byNamespace[namespace] = sortKeepingLast(objects, scratch)
		}
	}
	return byKind
}

// named keeps the name beside its object, which makes sorting faster.
type named struct {
	name     string
	position int
	object   Object
}

// sortKeepingLast sorts objects by name, in place, and keeps the last one of each name.
func sortKeepingLast(objects []Object, entries []named) []Object {
	for i, object := range objects {
		entries = append(entries, named{object.GetName(), i, object})
	}
	slices.SortFunc(entries, func(a, b named) int {
		return cmp.Or(strings.Compare(a.name, b.name), b.position-a.position)
	})
	entries = slices.CompactFunc(entries, func(a, b named) bool { return a.name == b.name })
	for i, entry := range entries {
		objects[i] = entry.object
	}
	return objects[:len(entries)]
}

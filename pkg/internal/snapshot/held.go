package snapshot

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/kinds"
)

// Held is what a snapshot file says that it kept of one kind.
type Held struct {
	// Fields are dotted paths, as a descriptor has them.
	Fields []string `json:"fields,omitempty"`
	// Annotations are those that kept their value. A * ends a prefix.
	Annotations []string `json:"annotations,omitempty"`
	// Events are the reasons of the Events about such objects.
	Events []string `json:"events,omitempty"`
	// Derived are the derivations that were made from its containers.
	Derived []Derivation `json:"derived,omitempty"`
}

// Holds reports whether a field, as a dotted path, was read. It was not if the objects come from
// a snapshot file that left it out: then its being empty proves nothing.
func (s *Snapshot) Holds(kind kinds.Kind, path string) bool {
	held, recorded := s.Held[kind]
	return !recorded || slices.ContainsFunc(held.Fields, func(field string) bool {
		steps, emptied := strings.CutSuffix(field, kinds.Emptied)
		return path == steps || !emptied && strings.HasPrefix(path, steps+".")
	})
}

// HoldsAnnotation is Holds for the value of an annotation.
func (s *Snapshot) HoldsAnnotation(kind kinds.Kind, key string) bool {
	held, recorded := s.Held[kind]
	return !recorded || kinds.NamesAnnotation(held.Annotations, key)
}

// HoldsEvents is Holds for the Events with a reason about objects of a kind.
func (s *Snapshot) HoldsEvents(kind kinds.Kind, eventType, reason string) bool {
	held, recorded := s.Held[kind]
	return !recorded || kinds.NamesEvent(held.Events, eventType, reason)
}

// HoldsDerived is Holds for a derivation.
func (s *Snapshot) HoldsDerived(name Derivation) bool {
	held, recorded := s.Held[kinds.Pod]
	return !recorded || slices.Contains(held.Derived, name)
}

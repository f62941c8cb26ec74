package snapshot

import (
	"maps"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// A snapshot file lacks what is private, and whatever the build that wrote it did not keep.
// So an empty field in such a file proves nothing. A check calls Holds before it relies on
// an empty field. If the answer is no, the report gets a note.

// Held is what a snapshot file says that it kept of one kind.
type Held struct {
	// Fields are dotted paths, as a descriptor has them.
	Fields []string `json:"fields,omitempty"`
	// Annotations are those that kept their value, and KeysOnly those that kept only their key. A * ends a prefix.
	Annotations []string `json:"annotations,omitempty"`
	KeysOnly    []string `json:"keysOnly,omitempty"`
	// Events are the reasons of the Events about such objects.
	Events []string `json:"events,omitempty"`
	// Settings are the fields of Settings that were filled in. The entry for Pods applies to all kinds.
	Settings []Setting `json:"derived,omitempty"`
	// Unknown is true if the build that wrote the file did not know the kind at all.
	Unknown bool `json:"unknown,omitempty"`
}

// Covers reports whether a field, as a dotted path, was kept with all that is below it.
func (h Held) Covers(path string) bool {
	return slices.ContainsFunc(h.Fields, func(field string) bool {
		steps, emptied := strings.CutSuffix(field, kinds.Emptied)
		return path == field || path == steps || !emptied && isBelow(path, steps)
	})
}

func isBelow(path, parent string) bool {
	rest, found := strings.CutPrefix(path, parent)
	return found && (strings.HasPrefix(rest, ".") || rest == kinds.Emptied)
}

// And returns what both snapshot files hold.
func (h Held) And(other Held) Held {
	keysOf := func(held Held) []string { return slices.Concat(held.Annotations, held.KeysOnly) }
	both := Held{
		Fields:      common(h.Fields, other.Fields, coversField),
		Annotations: common(h.Annotations, other.Annotations, kinds.NamesAnnotation),
		Events:      common(h.Events, other.Events, coversEvents),
		Settings:    common(h.Settings, other.Settings, slices.Contains[[]Setting]),
		Unknown:     h.Unknown || other.Unknown,
	}
	both.KeysOnly = lists.Filter(common(keysOf(h), keysOf(other), kinds.NamesAnnotation), func(key string) bool {
		return !kinds.NamesAnnotation(both.Annotations, key)
	})
	return both
}

// common returns the items of each list that the other covers, sorted.
func common[T ~string](a, b []T, covers func(list []T, item T) bool) []T {
	return lists.Distinct(slices.Concat(
		lists.Filter(a, func(item T) bool { return covers(b, item) }),
		lists.Filter(b, func(item T) bool { return covers(a, item) })))
}

func coversField(fields []string, path string) bool { return Held{Fields: fields}.Covers(path) }

// coversEvents ignores the type of an Event, which a list of reasons does not say.
func coversEvents(reasons []string, reason string) bool {
	return slices.Contains(reasons, reason) || slices.Contains(reasons, kinds.AnyEvent)
}

// Holds reports whether the snapshot has all the fields that the plugin reads at or below a dotted path of a
// kind.
func (s *Snapshot) Holds(kind kinds.Kind, path string) bool {
	return s.holds(kind, path, func(held Held) bool {
		below := lists.Filter(kinds.OrCustom(kind).Keep, func(kept string) bool { return isBelow(kept, path) })
		return held.Covers(path) || len(below) > 0 && lists.Every(below, held.Covers)
	})
}

// HoldsAnnotation is Holds for the value of an annotation.
func (s *Snapshot) HoldsAnnotation(kind kinds.Kind, key string) bool {
	return s.holds(kind, "the value of "+key, func(held Held) bool {
		return kinds.NamesAnnotation(held.Annotations, key)
	})
}

// HoldsAnnotationKey is Holds for whether an annotation is set at all.
func (s *Snapshot) HoldsAnnotationKey(kind kinds.Kind, key string) bool {
	return s.holds(kind, "annotation "+key, func(held Held) bool {
		return kinds.NamesAnnotation(held.Annotations, key) || kinds.NamesAnnotation(held.KeysOnly, key)
	})
}

// HoldsEvents is Holds for the Events with a reason about objects of a kind.
func (s *Snapshot) HoldsEvents(kind kinds.Kind, eventType, reason string) bool {
	return s.holds(kind, reason+" Events", func(held Held) bool {
		return kinds.NamesEvent(held.Events, eventType, reason)
	})
}

// HoldsSetting is Holds for a field of Settings.
func (s *Snapshot) HoldsSetting(name Setting) bool {
	held, recorded := s.Held[kinds.Pod]
	if !recorded || slices.Contains(held.Settings, name) {
		return true
	}
	s.parts[part{kinds.Pod, "the arguments and environment"}] = false
	return false
}

// Predates reports whether a snapshot file is from a build that did not know a kind.
func (s *Snapshot) Predates(kind kinds.Kind) bool { return s.Held[kind].Unknown }

// part is something of a kind that a check asked for, in the words of a note.
type part struct {
	kind kinds.Kind
	name string
}

func (s *Snapshot) holds(kind kinds.Kind, name string, test func(Held) bool) bool {
	held, recorded := s.Held[kind]
	if !recorded {
		return true
	}
	answer, asked := s.parts[part{kind, name}]
	if !asked {
		answer = test(held)
		s.parts[part{kind, name}] = answer
	}
	return answer
}

// missingFieldNotes names what checks asked for and a snapshot file does not have.
func (s *Snapshot) missingFieldNotes() []string {
	names := map[string][]string{}
	for asked, held := range s.parts {
		if !held && !s.Predates(asked.kind) {
			names[kinds.Plural(asked.kind)] = append(names[kinds.Plural(asked.kind)], asked.name)
		}
	}
	var lacking []string
	for _, plural := range slices.Sorted(maps.Keys(names)) {
		slices.Sort(names[plural])
		lacking = append(lacking, prose.Few(names[plural])+" of "+plural)
	}
	var unknown []string
	for scope := range s.missed {
		if s.Predates(scope.Kind) {
			unknown = append(unknown, kinds.Plural(scope.Kind))
		}
	}
	if len(unknown) > 0 {
		lacking = append(lacking, "newer kinds ("+prose.Few(lists.Distinct(unknown))+")")
	}
	if len(lacking) == 0 {
		return nil
	}
	return []string{"Not checked (not in the snapshot file): " + strings.Join(lacking, "; ") + "."}
}

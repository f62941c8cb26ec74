package snapshot

import (
	"cmp"
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// Scope is a set of objects that one request can read. An empty field means any.
type Scope struct {
	Kind      kinds.Kind
	Namespace string
	Name      string
	Selector  string
}

// In is the scope of a kind in a namespace, or everywhere if that is empty.
func In(kind kinds.Kind, namespace string) Scope { return Scope{Kind: kind, Namespace: namespace} }

// Enclosing returns the scope and those that contain it, narrowest first.
func (c Scope) Enclosing() [4]Scope {
	return [4]Scope{c, In(c.Kind, c.Namespace), {Kind: c.Kind, Selector: c.Selector}, In(c.Kind, "")}
}

// Widened returns the same scope for all namespaces and all names.
func (c Scope) Widened() Scope {
	if c.Namespace == "" {
		return In(c.Kind, "")
	}
	return Scope{Kind: c.Kind, Selector: c.Selector}
}

// Compare orders scopes, each after those that contain it.
func (c Scope) Compare(other Scope) int {
	return cmp.Or(cmp.Compare(c.Kind.Group, other.Kind.Group), cmp.Compare(c.Kind.Kind, other.Kind.Kind),
		cmp.Compare(c.Namespace, other.Namespace), cmp.Compare(c.Name, other.Name),
		cmp.Compare(c.Selector, other.Selector))
}

// Access is the outcome of reading a scope.
type Access struct {
	// Problem says why the scope was not read. It is empty if it was.
	Problem string
	// Unserved is true if the server has no such kind. No such object can exist then.
	Unserved bool
	// Listed is true if a file says that it holds the whole scope, as an empty list does.
	Listed bool
}

// These two problems are not failures. Any other problem means that a read failed.
const (
	// Forbidden means that the user may not read the scope.
	Forbidden = "forbidden"
	// NotInInput means that whoever made the files left the scope out.
	NotInInput = "not in the input"
)

// Gap is a scope that was read only in part, as when a file with some of its objects was skipped.
type Gap struct {
	Scope   Scope
	Problem string
}

func (g Gap) overlaps(scope Scope) bool {
	overlap := func(a, b string) bool { return a == "" || b == "" || a == b }
	return g.Scope.Kind == scope.Kind && overlap(g.Scope.Namespace, scope.Namespace) &&
		overlap(g.Scope.Name, scope.Name)
}

// Access returns what is known about the narrowest scope that contains this one.
func (s *Snapshot) Access(scope Scope) (access Access, attempted bool) {
	for _, enclosing := range scope.Enclosing() {
		access, attempted = s.Coverage[enclosing]
		if attempted {
			break
		}
	}
	return access, attempted
}

// WasRead reports whether a scope has been read, without asking for it.
func (s *Snapshot) WasRead(scope Scope) bool {
	access, attempted := s.Access(scope)
	return attempted && access.Problem == ""
}

// interest says how much a check needs a scope. The zero value is the lowest.
type interest int

const (
	prefetched interest = iota
	tried
	wanted
	needed
)

// Need reports whether a scope was read. If not, the snapshot remembers the question: a live
// reader then fetches the scope and has the checks run again. That is how evidence is fetched
// only where a check calls for it. AllNotes and Unread report what still could not be read.
func (s *Snapshot) Need(scope Scope) bool {
	// Nobody expects manifests to hold every kind.
	if s.OnlyManifests && scope.Kind != kinds.Service && scope.Kind != kinds.Pod {
		return s.Want(scope)
	}
	return s.ask(scope, needed)
}

// Want is Need for a scope that files often lack. If they do, the report gets no note.
func (s *Snapshot) Want(scope Scope) bool { return s.ask(scope, wanted) }

// Try is Want for a scope that many users may not read. If it is forbidden, the note is shorter.
func (s *Snapshot) Try(scope Scope) bool { return s.ask(scope, tried) }

// Prefetch asks for a scope in case a check needs it later. If the read fails, the report gets no note.
func (s *Snapshot) Prefetch(scope Scope) { s.ask(scope, prefetched) }

func (s *Snapshot) ask(scope Scope, level interest) bool {
	if !s.WasRead(scope) {
		s.missed[scope] = max(s.missed[scope], level)
		return false
	}
	for _, gap := range s.Gaps {
		if level > prefetched && gap.overlaps(scope) {
			s.gapsMet[gap] = true
		}
	}
	return true
}

// Missed returns the scopes that were asked for and not read, sorted.
func (s *Snapshot) Missed() []Scope { return slices.SortedFunc(maps.Keys(s.missed), Scope.Compare) }

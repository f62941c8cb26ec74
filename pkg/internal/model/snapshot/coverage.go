package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/prose"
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

// Widened returns the scope that stands for this one and its like, all over the cluster.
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
	// Unserved is true if the server has no such kind. There are then truly none.
	Unserved bool
	// Listed is true if a file says that it holds the whole scope, as an empty list does.
	Listed bool
}

// Access returns what is known about the narrowest scope that contains this one.
func (s *Snapshot) Access(scope Scope) (access Access, tried bool) {
	for _, enclosing := range scope.Enclosing() {
		access, tried = s.Coverage[enclosing]
		if tried {
			break
		}
	}
	return access, tried
}

// Need reports whether a scope was read, so that an object missing from it is
// truly absent. If not, the snapshot remembers the question: a live reader then
// fetches the scope and has the checks run again, and AllNotes owns up to the rest.
// That is how evidence is fetched only where a check calls for it.
func (s *Snapshot) Need(scope Scope) bool { return s.ask(scope, true) }

// Want is Need for a scope whose absence from files deserves no note.
func (s *Snapshot) Want(scope Scope) bool { return s.ask(scope, false) }

// Try is Need for a scope whose absence never deserves a note, even where it was refused.
func (s *Snapshot) Try(scope Scope) bool {
	access, tried := s.Access(scope)
	if _, asked := s.missed[scope]; !asked && !tried {
		s.missed[scope] = false
	}
	return tried && access.Problem == ""
}

func (s *Snapshot) ask(scope Scope, noteworthy bool) bool {
	access, tried := s.Access(scope)
	if tried && access.Problem == "" {
		return true
	}
	if s.OnlyManifests && scope.Kind != kinds.Service && scope.Kind != kinds.Pod {
		noteworthy = false
	}
	s.missed[scope] = s.missed[scope] || noteworthy || tried
	return false
}

// Missed returns the scopes that were asked for and not read, sorted.
func (s *Snapshot) Missed() []Scope { return slices.SortedFunc(maps.Keys(s.missed), Scope.Compare) }

// AllNotes returns the notes, and one for each reason why something was not read.
func (s *Snapshot) AllNotes() []string {
	places := map[string]map[string][]string{} // by problem, then by kind
	readIn := s.namespacesRead()
	for _, scope := range s.Missed() {
		if !s.missed[scope] || s.Predates(scope.Kind) {
			continue
		}
		access, tried := s.Access(scope)
		problem, kind, place := cmp.Or(access.Problem, "not in the input"), kinds.Plural(scope.Kind), scope.Namespace
		if scope.Kind == kinds.Secret {
			kind = "Secret " + scope.Name
		}
		if read := readIn[scope.Kind]; !tried && len(read) > 0 && scope.Selector == "" {
			kind, place = kind+" outside "+prose.Few(read), ""
		} else if wide, _ := s.Access(scope.Widened()); wide == access {
			place = ""
		}
		if places[problem] == nil {
			places[problem] = map[string][]string{}
		}
		if scope.Selector != "" && scope.Namespace == "" {
			kind += " in other namespaces"
		}
		places[problem][kind] = append(places[problem][kind], place)
	}
	notes := append([]string{}, s.Notes...)
	for _, problem := range slices.Sorted(maps.Keys(places)) {
		notes = append(notes, fmt.Sprintf("Not checked (%s): %s.", problem, describeKinds(places[problem])))
	}
	return append(notes, s.unheldNotes()...)
}

// namespacesRead returns the namespaces in which each kind was read on its own, sorted.
func (s *Snapshot) namespacesRead() map[kinds.Kind][]string {
	read := map[kinds.Kind][]string{}
	for scope, access := range s.Coverage {
		if scope.Namespace != "" && scope == In(scope.Kind, scope.Namespace) && access.Problem == "" {
			read[scope.Kind] = append(read[scope.Kind], scope.Namespace)
		}
	}
	for _, namespaces := range read {
		slices.Sort(namespaces)
	}
	return read
}

func describeKinds(places map[string][]string) string {
	var described []string
	for _, kind := range slices.Sorted(maps.Keys(places)) {
		if namespaces := slices.Compact(places[kind]); namespaces[0] != "" {
			kind += " in " + prose.Few(namespaces)
		}
		described = append(described, kind)
	}
	return prose.List(described)
}

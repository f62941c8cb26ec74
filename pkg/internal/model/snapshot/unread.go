package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file reports what the checks asked for and did not get: to people as notes,
// and to the exit status as a list of what could change the answer.

// CouldNotCheck records something that was not read, could change the answer, and is not a scope. An example
// is the objects beyond one of our limits. The report gets a note, and does not pass.
func (s *Snapshot) CouldNotCheck(what, why string) {
	s.AddUnread(report.Unread{What: what, Why: why})
}

// AddUnread adds what another snapshot could not read. Use it if the report depends on that snapshot too.
func (s *Snapshot) AddUnread(unread ...report.Unread) {
	s.unchecked = append(s.unchecked, unread...)
}

// Unread returns what was not read and could change the answer.
func (s *Snapshot) Unread() []report.Unread {
	lacking := s.unreadThatMatters(func(kinds.Kind) bool { return true })
	s.addGaps(lacking)
	return lacking.addedTo(slices.Clone(s.unchecked))
}

// UnreadOf is Unread for an answer that depends on only some kinds.
func (s *Snapshot) UnreadOf(wanted ...kinds.Kind) []report.Unread {
	return s.unreadThatMatters(func(kind kinds.Kind) bool { return slices.Contains(wanted, kind) }).addedTo(nil)
}

func (s *Snapshot) unreadThatMatters(matters func(kinds.Kind) bool) omissions {
	lacking := omissions{}
	for _, scope := range s.Missed() {
		if matters(scope.Kind) && s.couldChangeAnswer(scope) {
			s.addScope(lacking, scope)
		}
	}
	return lacking
}

func (o omissions) addedTo(unread []report.Unread) []report.Unread {
	for problem, places := range o {
		for _, what := range describeKinds(places) {
			unread = append(unread, report.Unread{What: what, Why: problem, Forbidden: problem == Forbidden})
		}
	}
	slices.SortFunc(unread, func(a, b report.Unread) int {
		return cmp.Or(cmp.Compare(a.Why, b.Why), cmp.Compare(a.What, b.What))
	})
	return slices.Compact(unread)
}

// couldChangeAnswer reports whether a scope that was not read could change the answer.
func (s *Snapshot) couldChangeAnswer(scope Scope) bool {
	access, attempted := s.Access(scope)
	switch {
	case !attempted, access.Problem == NotInInput, s.missed[scope] == prefetched:
		return false
	case scope.Kind == kinds.Event, isSearchByName(scope): // these only add to a finding that is there anyway
		return false
	case access.Problem == Forbidden:
		// No request depends on a monitor, and few roles include them.
		return s.isAskedAbout(scope) && kinds.OrCustom(scope.Kind).Role != kinds.Scrapes
	}
	return true
}

// isSearchByName reports whether a scope looks for an object of the same name in other namespaces.
func isSearchByName(scope Scope) bool {
	return scope.Name != "" && scope.Namespace == "" && !kinds.IsClusterScoped(scope.Kind)
}

// isAskedAbout reports whether a scope lies in a namespace that the user asked about.
func (s *Snapshot) isAskedAbout(scope Scope) bool {
	if s.AskedAbout != "" || kinds.IsClusterScoped(scope.Kind) {
		return scope.Namespace != "" && scope.Namespace == s.AskedAbout
	}
	return scope.Namespace != "" || scope == In(scope.Kind, "") && len(s.namespacesRead(scope.Kind)) == 0
}

// AllNotes returns the notes, and one for each reason why something was not read.
func (s *Snapshot) AllNotes() []string {
	lacking := omissions{}
	for _, scope := range s.Missed() {
		access, attempted := s.Access(scope)
		switch level := s.missed[scope]; {
		case s.Predates(scope.Kind):
		case level == needed, level == wanted && attempted, s.couldChangeAnswer(scope):
			s.addScope(lacking, scope)
		case level == tried && access.Problem == Forbidden && !isSearchByName(scope) && !s.isAskedAbout(scope):
			lacking.add(Forbidden, shortName(scope), "")
		}
	}
	s.addGaps(lacking)
	for _, unread := range s.unchecked {
		lacking.add(unread.Why, unread.What, "")
	}
	notes := append([]string{}, s.Notes...)
	for _, problem := range slices.Sorted(maps.Keys(lacking)) {
		what := lists.Distinct(describeKinds(lacking[problem]))
		notes = append(notes, fmt.Sprintf("Not checked (%s): %s.", problem, prose.List(what)))
	}
	return append(notes, s.missingFieldNotes()...)
}

// shortName keeps the note short for a user who has rights in one namespace only.
func shortName(scope Scope) string {
	switch descriptor := kinds.OrCustom(scope.Kind); {
	case !descriptor.ClusterScoped:
		return "other namespaces"
	case descriptor.Role == kinds.Admits:
		return "webhooks"
	}
	return kinds.Plural(scope.Kind)
}

// omissions holds the namespaces in which something was not read: by problem, then by what it is.
// The empty namespace stands for all.
type omissions map[string]map[string][]string

func (o omissions) add(problem, what, namespace string) {
	if o[problem] == nil {
		o[problem] = map[string][]string{}
	}
	o[problem][what] = append(o[problem][what], namespace)
}

func (s *Snapshot) addScope(lacking omissions, scope Scope) {
	access, attempted := s.Access(scope)
	what, namespace := kinds.Plural(scope.Kind), scope.Namespace
	if scope.Kind == kinds.Secret {
		what = "Secret " + scope.Name
	}
	wide, _ := s.Access(scope.Widened())
	switch {
	case scope.Selector != "" && scope.Namespace == "":
		what += " in other namespaces"
	case !attempted && scope.Selector == "" && len(s.namespacesRead(scope.Kind)) > 0:
		what += " outside " + prose.Few(s.namespacesRead(scope.Kind))
		namespace = ""
	case wide == access:
		namespace = ""
	}
	lacking.add(cmp.Or(access.Problem, NotInInput), what, namespace)
}

func (s *Snapshot) addGaps(lacking omissions) {
	for gap := range s.gapsMet {
		lacking.add(gap.Problem, "some "+kinds.Plural(gap.Scope.Kind), gap.Scope.Namespace)
	}
}

// namespacesRead returns the namespaces in which a kind was read on its own, sorted.
func (s *Snapshot) namespacesRead(kind kinds.Kind) []string {
	if s.readIn == nil {
		s.readIn = map[kinds.Kind][]string{}
		for _, scope := range slices.SortedFunc(maps.Keys(s.Coverage), Scope.Compare) {
			if scope.Namespace != "" && scope == In(scope.Kind, scope.Namespace) && s.Coverage[scope].Problem == "" {
				s.readIn[scope.Kind] = append(s.readIn[scope.Kind], scope.Namespace)
			}
		}
	}
	return s.readIn[kind]
}

func describeKinds(places map[string][]string) []string {
	var described []string
	for what, namespaces := range places {
		slices.Sort(namespaces)
		if namespaces[0] != "" {
			what += " in " + prose.Few(slices.Compact(namespaces))
		}
		described = append(described, what)
	}
	return described
}

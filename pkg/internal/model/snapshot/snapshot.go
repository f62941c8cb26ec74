// Package snapshot holds the objects that were read, indexed and read-only, with
// when they were read and what could not be. A Snapshot is for one goroutine.
package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Contents is what a reader found.
type Contents struct {
	// Objects may hold an object twice. The last one counts.
	Objects  []Object
	Coverage map[Scope]Access
	// Gaps are the scopes of which some objects were not read, though Coverage has them.
	Gaps []Gap
	// RestsOn are the scopes that a prediction was made from. Unchecked is what else could not be read for
	// it. Both count as if a check had asked for them.
	RestsOn   []Scope
	Unchecked []report.Unread
	// AskedAbout is the namespace that the user asked about. It is empty for all.
	AskedAbout string
	Release    Release
	// Time is the snapshot's "now".
	Time time.Time
	Live bool
	// Probing is true if the topics of probing may be asked about.
	Probing bool
	// WasLive is true of a snapshot file that was taken from a server.
	WasLive bool
	// TakenOf is the one namespace that a snapshot file is about. Of other namespaces it has only a few objects.
	TakenOf string
	// OnlyManifests is true if no object was ever on a server. Manifests usually lack many kinds.
	OnlyManifests bool
	// Proposed is true if manifests have taken the place of objects that are deployed.
	Proposed bool
	// Undeployed maps each object that never was on a server to its file.
	Undeployed map[Key]string
	// Lines has the line on which each of those starts.
	Lines map[Key]int
	// PatchedBy has the kustomization that changed the spec of one. Its file alone does not show that spec.
	PatchedBy map[Key]string
	// NoNamespace has the manifests that name no namespace and were given none. They are put in "default".
	NoNamespace map[Key]bool
	// StandIns are objects made up for what a deployment would create, and the
	// Services whose endpoints it would change.
	StandIns map[Key]bool
	// Deleted are the objects that proposed manifests would remove. Objects no longer has them.
	Deleted map[Key]bool
	// ReplacedVersions has, for the manifest of an ECK resource, the version that it would upgrade from.
	ReplacedVersions map[Key]string
	// InFlux are the Services whose endpoints changed while they were read.
	InFlux map[Key]bool
	// Held is what a snapshot file kept of each kind. It is empty for any other source.
	Held map[kinds.Kind]Held
	// Answers are logs, sockets and the like. They never enter a snapshot file.
	Answers map[Question]Answer
	Notes   []string

	// sorted is set by SortOnce.
	sorted *sortedList
}

// FromServer reports whether the objects were read from a server, now or for a snapshot
// file. Then the time is exact, and each list is complete. For a dump, neither is known.
func (c Contents) FromServer() bool { return c.Live || c.WasLive }

// Snapshot is Contents with indexes.
type Snapshot struct {
	Contents

	objects    objectsByKind
	kinds      []kinds.Kind // those of objects, sorted
	namespaces map[string]*Namespace
	rules      map[Object][]kinds.Rule
	uses       *useIndex
	missed     map[Scope]interest // asked for and not read
	gapsMet    map[Gap]bool
	unchecked  []report.Unread
	readIn     map[kinds.Kind][]string // the answers of namespacesRead
	parts      map[part]bool           // asked for by Holds; true if held
	deployed   map[Scope]bool          // the answers of hasDeployed
	unanswered []Question
	asked      map[Question]bool
	built      map[any]any // the results of Once, by their type
}

// Once returns the value of type T that belongs to a snapshot, and builds it on first use. It is for a search or
// an index that many checks need. T should be a type of the caller's own, because it is also the key.
func Once[T any](s *Snapshot, build func(*Snapshot) T) T {
	key := (*T)(nil)
	value, found := s.built[key].(T)
	if !found {
		value = build(s)
		s.built[key] = value
	}
	return value
}

// New indexes contents.
func New(contents Contents) *Snapshot {
	s := &Snapshot{
		Contents:   contents,
		objects:    contents.sortedObjects(),
		namespaces: map[string]*Namespace{},
		rules:      map[Object][]kinds.Rule{},
		missed:     map[Scope]interest{},
		gapsMet:    map[Gap]bool{},
		parts:      map[part]bool{},
		deployed:   map[Scope]bool{},
		asked:      map[Question]bool{},
		built:      map[any]any{},
	}
	s.kinds = slices.SortedFunc(maps.Keys(s.objects), func(a, b kinds.Kind) int {
		return cmp.Compare(a.String(), b.String())
	})
	s.AddUnread(contents.Unchecked...)
	for _, scope := range contents.RestsOn {
		s.Try(scope)
	}
	return s
}

// Kinds returns the kinds of which the snapshot holds an object, sorted.
func (s *Snapshot) Kinds() []kinds.Kind { return slices.Clone(s.kinds) }

// NamespacesWith returns the namespaces that hold an object of the kinds, sorted.
func (s *Snapshot) NamespacesWith(wantedKinds ...kinds.Kind) []string {
	var names []string
	for _, kind := range wantedKinds {
		names = slices.AppendSeq(names, maps.Keys(s.objects[kind]))
	}
	return lists.Distinct(names)
}

// List returns the objects of a kind, sorted. An empty namespace means all.
func List[T Object](s *Snapshot, kind kinds.Kind, namespace string) []T {
	namespaces := []string{namespace}
	if namespace == "" {
		namespaces = s.NamespacesWith(kind)
	}
	var list []T
	for _, name := range namespaces {
		list = slices.Grow(list, s.Count(kind, name))
		for _, object := range s.objects[kind][name] {
			if typed, ok := object.(T); ok {
				list = append(list, typed)
			}
		}
	}
	return list
}

// Count returns how many objects of a kind a namespace has.
func (s *Snapshot) Count(kind kinds.Kind, namespace string) int {
	return len(s.objects[kind][namespace])
}

// Get returns one object, or nil.
func Get[T Object](s *Snapshot, kind kinds.Kind, namespace, name string) T {
	objects := s.objects[kind][namespace]
	i, found := slices.BinarySearchFunc(objects, name, func(o Object, name string) int {
		return cmp.Compare(o.GetName(), name)
	})
	var typed T
	if found {
		typed, _ = objects[i].(T)
	}
	return typed
}

// IsUndeployed reports whether an object is a manifest, or stands in for what one would create.
func (s *Snapshot) IsUndeployed(object Object) bool {
	if len(s.Undeployed) == 0 && len(s.StandIns) == 0 {
		return false
	}
	key := KeyOf(object)
	_, undeployed := s.Undeployed[key]
	return undeployed || s.StandIns[key]
}

// Note adds a remark for the reader of the report, once.
func (s *Snapshot) Note(text string) {
	if !slices.Contains(s.Notes, text) {
		s.Notes = append(slices.Clip(s.Notes), text)
	}
}

// Service returns a Service, or nil if the snapshot does not have it.
func (s *Snapshot) Service(namespace, name string) *corev1.Service {
	return Get[*corev1.Service](s, kinds.Service, namespace, name)
}

// ByKey returns an object of any kind, or nil.
func (s *Snapshot) ByKey(key Key) Object { return Get[Object](s, key.Kind, key.Namespace, key.Name) }

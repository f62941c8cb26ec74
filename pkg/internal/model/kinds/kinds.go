// Package kinds has one descriptor for each kind of object that the plugin reads.
// What is requested, kept and saved, and the role in the manual, follow from them.
package kinds

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/text/lists"
)

// Kind is a kind of object, whatever its API version.
type Kind = schema.GroupKind

// Descriptor says how a kind is read, what is kept of it, and how it uses Services.
type Descriptor struct {
	Kind Kind
	// Resource is the kind's name in URLs and in RBAC rules.
	Resource string
	// Plural is its name in a sentence.
	Plural     string
	ShortNames []string
	// Versions are those that can be read, best first.
	Versions      []string
	ClusterScoped bool
	// Type is an empty object of a built-in kind. Without one, objects are held unstructured.
	Type runtime.Object
	// Standard is true of a kind that every server has, though it has no Type here.
	Standard bool
	Reading  Reading
	// Bulky is true for a kind that is so large that it is listed only when a check needs it, even for a
	// snapshot.
	Bulky bool

	// Keep are the dotted paths of the fields that are kept, beside those of Metadata.
	// A path runs through lists as if they were not there, and keeps all below its end.
	// One that ends in Emptied keeps only that the field is set.
	Keep []string
	// Sources are the paths of fields that are read to derive something, and then dropped.
	Sources []string
	// Annotations are those that are kept, beside CommonAnnotations. A * ends a prefix.
	Annotations []string
	// AnnotationNames is true if the other annotations are kept too, without their values.
	// They never enter a snapshot file.
	AnnotationNames bool
	// Private are the kept paths and annotations that never enter a snapshot file.
	// Such a field is left out, and such an annotation has its value hidden.
	Private []string
	// Events are the reasons of the Events about such an object that are kept.
	// AnyWarning and AnyEvent stand for many.
	Events []string

	// Role says how such an object uses Services, if it does.
	Role Role
	// Rules returns the Services that an object sends requests to, and which requests.
	Rules func(Object) []Rule
	// CrossesNamespaces is true if it can use a Service of another namespace.
	CrossesNamespaces bool
}

// Reading says when a kind is requested from a server.
type Reading int

const (
	// OnDemand kinds are listed when a check asks for them, and for a snapshot.
	OnDemand Reading = iota
	// Always kinds are needed even to call a Service healthy.
	Always
	// ByName kinds are never listed or watched. A check asks for single objects.
	ByName
)

// Marks within the lists of a Descriptor.
const (
	Emptied    = "{}"
	AnyWarning = "(any warning)"
	AnyEvent   = "(any event)"
)

// Metadata is what is kept of every object. Annotations are filtered separately, by name.
var Metadata = slices.Concat(
	[]string{"apiVersion", "kind"},
	under("metadata.", "name", "generateName", "namespace", "uid", "resourceVersion", "generation", "labels",
		"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences", "finalizers"),
)

// IgnoreAnnotation lists the codes whose findings are left out where they name the object.
const IgnoreAnnotation = "es-services/ignore"

// The labels and annotations by which Helm, Argo CD and Flux mark their objects.
const (
	HelmRelease          = "meta.helm.sh/release-name"
	HelmReleaseNamespace = "meta.helm.sh/release-namespace"
	HelmHook             = "helm.sh/hook"
	HelmHookWeight       = "helm.sh/hook-weight"
	HelmHookDeletion     = "helm.sh/hook-delete-policy"
	HelmPolicy           = "helm.sh/resource-policy"
	ArgoHook             = "argocd.argoproj.io/hook"
	ArgoTrackingID       = "argocd.argoproj.io/tracking-id"
	ArgoInstance         = "argocd.argoproj.io/instance"
	ArgoOptions          = "argocd.argoproj.io/sync-options"
	FluxName             = "kustomize.toolkit.fluxcd.io/name"
	FluxNamespace        = "kustomize.toolkit.fluxcd.io/namespace"
	FluxPrune            = "kustomize.toolkit.fluxcd.io/prune"
)

// CommonAnnotations say which tool deploys an object and when, and which findings to ignore for it.
var CommonAnnotations = []string{
	IgnoreAnnotation,
	HelmRelease, HelmReleaseNamespace, HelmHook, HelmPolicy, ArgoTrackingID, ArgoHook, ArgoOptions, FluxPrune,
}

var (
	described = map[Kind]*Descriptor{}
	// inOrder has the same descriptors, sorted by group and name.
	inOrder []*Descriptor
)

// describe makes a kind known, and returns its name.
func describe(descriptor Descriptor) Kind {
	described[descriptor.Kind] = &descriptor
	place, _ := slices.BinarySearchFunc(inOrder, descriptor.Kind, func(d *Descriptor, kind Kind) int {
		return cmp.Or(cmp.Compare(d.Kind.Group, kind.Group), cmp.Compare(d.Kind.Kind, kind.Kind))
	})
	inOrder = slices.Insert(inOrder, place, &descriptor)
	return descriptor.Kind
}

// Of returns the descriptor of a kind, or nil if the plugin does not read it.
func Of(kind Kind) *Descriptor { return described[kind] }

// OrCustom is Of, with CustomWorkload for a kind that has no descriptor.
func OrCustom(kind Kind) *Descriptor { return cmp.Or(Of(kind), CustomWorkload) }

// All returns every descriptor, sorted by group and name.
func All() []*Descriptor { return slices.Clone(inOrder) }

// Where returns the kinds whose descriptor passes a test. Service comes first,
// since no report on Services can do without it.
func Where(test func(*Descriptor) bool) []Kind {
	var found []Kind
	for _, descriptor := range lists.Filter(inOrder, test) {
		if descriptor.Kind == Service {
			found = slices.Insert(found, 0, Service)
		} else {
			found = append(found, descriptor.Kind)
		}
	}
	return found
}

// AlwaysRead returns the kinds that are needed even to call a Service healthy.
func AlwaysRead() []Kind { return Where(func(d *Descriptor) bool { return d.Reading == Always }) }

// Saved returns the kinds that a snapshot lists whether or not a check asks for them.
func Saved() []Kind {
	return Where(func(d *Descriptor) bool { return d.Reading != ByName && !d.Bulky })
}

// Plural returns the name of a kind in a sentence.
func Plural(kind Kind) string {
	if descriptor := Of(kind); descriptor != nil {
		return descriptor.Plural
	}
	return kind.Kind + " objects"
}

// IsClusterScoped reports whether objects of a kind are known to have no namespace.
func IsClusterScoped(kind Kind) bool { return Of(kind) != nil && Of(kind).ClusterScoped }

// Named returns the kind that a user means by a word, as kubectl reads it:
// deploy, deployment, Deployments or deployments.apps. Built-in kinds come first.
func Named(word string) (kind Kind, found bool) {
	matches := AllNamed(word)
	if len(matches) == 0 {
		return Kind{}, false
	}
	builtIn := slices.IndexFunc(matches, func(kind Kind) bool { return Of(kind).BuiltIn() })
	return matches[max(builtIn, 0)], true
}

// AllNamed returns every kind that a word may mean.
func AllNamed(word string) []Kind {
	name, group, _ := strings.Cut(strings.ToLower(word), ".")
	return Where(func(d *Descriptor) bool {
		called := name == d.Resource || name == strings.ToLower(d.Kind.Kind) || slices.Contains(d.ShortNames, name)
		return called && strings.HasPrefix(d.Kind.Group, group)
	})
}

// BuiltIn reports whether the kind is held as a Go type, and so is read as protobuf.
func (d *Descriptor) BuiltIn() bool { return d.Type != nil }

// AddOn reports whether only discovery can tell if a server has the kind.
func (d *Descriptor) AddOn() bool { return !d.BuiltIn() && !d.Standard }

// under puts a prefix before each path.
func under(prefix string, paths ...string) []string { return each([]string{prefix}, paths...) }

// each puts each prefix before each path.
func each(prefixes []string, paths ...string) []string {
	var joined []string
	for _, prefix := range prefixes {
		for _, path := range paths {
			joined = append(joined, prefix+path)
		}
	}
	return joined
}

var v1 = []string{"v1"}

// conditions are the fields of a usual list of conditions at a path.
func conditions(path string) []string {
	return under(path+".", "type", "status", "reason", "message", "lastTransitionTime")
}

// NamesAnnotation reports whether a list of annotations, in which a * ends a prefix, names a key.
func NamesAnnotation(names []string, key string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		prefix, open := strings.CutSuffix(name, "*")
		return key == name || open && strings.HasPrefix(key, prefix)
	})
}

// NamesEvent reports whether a list of reasons, as a descriptor has it, names an Event.
func NamesEvent(reasons []string, eventType, reason string) bool {
	return slices.Contains(reasons, reason) || slices.Contains(reasons, AnyEvent) ||
		eventType != corev1.EventTypeNormal && slices.Contains(reasons, AnyWarning)
}

// IsReadByName reports whether a kind is never listed, so that having one object says nothing of the others.
func IsReadByName(kind Kind) bool { return Of(kind) != nil && Of(kind).Reading == ByName }

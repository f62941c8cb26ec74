// Package ingest turns an object from a server or a file into what a snapshot
// holds: one API version of each kind, cut down to the fields that checks use.
package ingest

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	eventsv1 "k8s.io/api/events/v1"
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
)

// API says how a kind is served.
type API struct {
	Kind     kinds.Kind
	Resource string
	// Versions are those that can be read, best first.
	Versions      []string
	ClusterScoped bool
	// typed makes an empty object of a built-in kind. It is nil for add-ons.
	typed func() snapshot.Object
}

func builtIn[T any, P interface {
	*T
	snapshot.Object
}](kind kinds.Kind, olderVersions ...string) *API {
	api := addOn(kind, append([]string{"v1"}, olderVersions...)...)
	api.typed = func() snapshot.Object { return P(new(T)) }
	return api
}

func addOn(kind kinds.Kind, versions ...string) *API {
	return &API{
		Kind: kind, Resource: strings.ToLower(prose.Plural(kind.Kind)), Versions: versions,
		ClusterScoped: kind == kinds.Node || slices.Contains(kinds.OtherClusterPolicies, kind),
	}
}

// APIs are the kinds that checks can ask for.
var APIs = func() []*API {
	apis := []*API{
		builtIn[corev1.Service](kinds.Service), builtIn[corev1.Endpoints](kinds.Endpoints),
		builtIn[corev1.Pod](kinds.Pod), builtIn[corev1.Node](kinds.Node), builtIn[corev1.Event](kinds.Event),
		builtIn[corev1.PersistentVolumeClaim](kinds.Claim), builtIn[corev1.Secret](kinds.Secret),
		builtIn[corev1.ReplicationController](kinds.ReplicationController),
		builtIn[appsv1.Deployment](kinds.Deployment), builtIn[appsv1.StatefulSet](kinds.StatefulSet),
		builtIn[appsv1.DaemonSet](kinds.DaemonSet), builtIn[appsv1.ReplicaSet](kinds.ReplicaSet),
		builtIn[batchv1.Job](kinds.Job), builtIn[networkingv1.NetworkPolicy](kinds.NetworkPolicy),
		// In the fields that are used, these two betas have the names and protobuf numbers of v1.
		builtIn[discoveryv1.EndpointSlice](kinds.EndpointSlice, "v1beta1"), builtIn[batchv1.CronJob](kinds.CronJob, "v1beta1"),
		builtIn[networkingv1.Ingress](kinds.Ingress, "v1beta1"),
		addOn(kinds.ScaledObject, "v1alpha1"),
	}
	for _, kind := range kinds.GatewayRoutes {
		apis = append(apis, addOn(kind, "v1", "v1beta1", "v1alpha3", "v1alpha2"))
	}
	for _, kind := range slices.Concat(kinds.OtherPolicies, kinds.OtherClusterPolicies) {
		apis = append(apis, addOn(kind, "v2", "v1", "v1alpha1"))
	}
	for _, product := range eck.Products {
		apis = append(apis, &API{Kind: product.Kind, Resource: product.Resource, Versions: []string{product.Version, "v1beta1"}})
	}
	return apis
}()

// APIOf returns the API of a kind, or nil if no check asks for it.
func APIOf(kind kinds.Kind) *API {
	for _, api := range APIs {
		if api.Kind == kind {
			return api
		}
	}
	return nil
}

// Recognize returns the API of an object's type, or nil. It follows the kinds
// that are, or were, served in a second group.
func Recognize(gvk schema.GroupVersionKind) *API {
	kind := gvk.GroupKind()
	switch kind.Group {
	case "extensions":
		if api := APIOf(kinds.Kind{Group: kinds.Deployment.Group, Kind: kind.Kind}); api != nil {
			return api
		}
		kind.Group = kinds.Ingress.Group
	case eventsv1.GroupName:
		kind.Group = kinds.Event.Group
	case "projectcalico.org":
		kind.Group = "crd." + kind.Group
	}
	return APIOf(kind)
}

// BuiltIn reports whether the kind is part of Kubernetes, and so is served as protobuf.
func (a *API) BuiltIn() bool { return a.typed != nil }

// Retired reports whether current releases no longer serve the kind under this apiVersion.
func (a *API) Retired(apiVersion schema.GroupVersion) bool {
	return a.BuiltIn() && (apiVersion.Version != a.Versions[0] || apiVersion.Group == "extensions")
}

// NewAs is New for any apiVersion that Recognize accepts.
func (a *API) NewAs(apiVersion schema.GroupVersion) snapshot.Object {
	if apiVersion.Group == eventsv1.GroupName {
		return &eventsv1.Event{}
	}
	return a.New(apiVersion.Version)
}

// New returns an empty object to decode one version of the kind into.
func (a *API) New(version string) snapshot.Object {
	switch {
	case a.Kind == kinds.Ingress && version != "v1":
		return &networkingv1beta1.Ingress{}
	case a.BuiltIn():
		return a.typed()
	}
	return &unstructured.Unstructured{}
}

// Keep returns what a snapshot holds of a decoded object, which it may change.
func (a *API) Keep(object snapshot.Object, version string) snapshot.Object {
	switch other := object.(type) {
	case *networkingv1beta1.Ingress:
		object = upgradeIngress(other)
	case *eventsv1.Event:
		object = coreEvent(other)
	}
	if a.BuiltIn() {
		version = a.Versions[0]
	}
	object.GetObjectKind().SetGroupVersionKind(a.Kind.WithVersion(version))
	Trim(object)
	return object
}

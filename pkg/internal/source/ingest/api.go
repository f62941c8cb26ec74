// Package ingest turns an object from a server or a file into what a snapshot
// holds: one API version of each kind, cut down to what its descriptor names.
package ingest

import (
	"reflect"
	"sync"

	eventsv1 "k8s.io/api/events/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// API decodes and trims the objects of one kind.
type API struct {
	*kinds.Descriptor
	fieldFilter *fieldFilter
	cut         func() cut
}

// APIs are the kinds that checks can ask for.
var APIs = lists.Map(kinds.All(), func(descriptor *kinds.Descriptor) *API {
	return &API{
		Descriptor:  descriptor,
		fieldFilter: newFieldFilter(descriptor, descriptor.Keep),
		cut: sync.OnceValue(func() cut {
			return cutOf(reflect.TypeOf(descriptor.Type), treeOf(pathsRead(descriptor)))
		}),
	}
})

var apiByKind = func() map[kinds.Kind]*API {
	byKind := map[kinds.Kind]*API{}
	for _, api := range APIs {
		byKind[api.Kind] = api
	}
	return byKind
}()

// APIOf returns the API of a kind, or nil if no check asks for it.
func APIOf(kind kinds.Kind) *API { return apiByKind[kind] }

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
		object, _ := reflect.New(reflect.TypeOf(a.Type).Elem()).Interface().(snapshot.Object)
		return object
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

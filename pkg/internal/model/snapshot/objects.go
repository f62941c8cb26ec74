package snapshot

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/report"
)

// Object is any Kubernetes object, with its apiVersion and kind set.
type Object = kinds.Object

// Key identifies an object.
type Key struct {
	Kind      kinds.Kind
	Namespace string
	Name      string
}

// Scope returns the scope that has this object alone.
func (k Key) Scope() Scope { return Scope{Kind: k.Kind, Namespace: k.Namespace, Name: k.Name} }

// Compare orders keys by kind, namespace and name.
func (k Key) Compare(other Key) int { return k.Scope().Compare(other.Scope()) }

// KindOf returns the kind of an object.
func KindOf(object Object) kinds.Kind {
	apiVersion, kind := typeOf(object)
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		group = ""
	}
	return kinds.Kind{Group: group, Kind: kind}
}

// typeOf runs several times for every object. GroupVersionKind would parse the text, and Ref join it again.
func typeOf(object Object) (apiVersion, kind string) {
	if meta, isTyped := object.GetObjectKind().(*metav1.TypeMeta); isTyped {
		return meta.APIVersion, meta.Kind
	}
	return object.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
}

// KeyOf returns the key of an object.
func KeyOf(object Object) Key { return Key{KindOf(object), object.GetNamespace(), object.GetName()} }

// Ref names an object in a report.
func Ref(object Object) report.Object {
	apiVersion, kind := typeOf(object)
	return report.Object{APIVersion: apiVersion, Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Refs names objects in a report.
func Refs[T Object](objects []T) []report.Object {
	refs := make([]report.Object, len(objects))
	for i, object := range objects {
		refs[i] = Ref(object)
	}
	return refs
}

// Names returns the names of objects.
func Names[T Object](objects []T) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.GetName()
	}
	return names
}

// OwnerRef names the owner of an object in a namespace.
func OwnerRef(namespace string, owner *metav1.OwnerReference) report.Object {
	return report.Object{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: namespace, Name: owner.Name}
}

// Field returns the value at a path of an unstructured object, or nil.
func Field(object map[string]any, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	return value
}

// Text returns the string at a path, or "".
func Text(object map[string]any, path ...string) string {
	text, _ := Field(object, path...).(string)
	return text
}

// Maps returns the objects in the list at a path, or the one object that is there.
func Maps(object map[string]any, path ...string) []map[string]any {
	var objects []map[string]any
	switch value := Field(object, path...).(type) {
	case map[string]any:
		objects = append(objects, value)
	case []any:
		for _, item := range value {
			if fields, ok := item.(map[string]any); ok {
				objects = append(objects, fields)
			}
		}
	}
	return objects
}

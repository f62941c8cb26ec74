package fakeapi

import (
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
)

// write is one change to an object.
type write struct {
	Type   watch.EventType            `json:"type"`
	Object *unstructured.Unstructured `json:"object"`
}

// Put creates or replaces objects.
func (s *Server) Put(objects ...runtime.Object) { s.record(watch.Modified, objects) }

// Delete deletes objects.
func (s *Server) Delete(objects ...runtime.Object) { s.record(watch.Deleted, objects) }

func (s *Server) record(change watch.EventType, objects []runtime.Object) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, object := range objects {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.DeepCopyObject())
		utilruntime.Must(err)
		kinds, _, err := scheme.Scheme.ObjectKinds(object)
		utilruntime.Must(err)
		stored := &unstructured.Unstructured{Object: fields}
		stored.SetGroupVersionKind(kinds[0])
		stored.SetResourceVersion(strconv.Itoa(len(s.history) + 1))
		s.history = append(s.history, write{change, stored})
	}
	close(s.written)
	s.written = make(chan struct{})
}

func (s *Server) writes() []write {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clip(s.history)
}

// objectsAfter returns the objects that a request selects as some writes left them, sorted.
func objectsAfter(writes []write, q query) []*unstructured.Unstructured {
	byName := map[string]*unstructured.Unstructured{}
	for _, w := range writes {
		if w.Object.GroupVersionKind() != q.kind {
			continue
		}
		name := w.Object.GetNamespace() + "/" + w.Object.GetName()
		delete(byName, name)
		if w.Type != watch.Deleted && q.selects(w.Object) {
			byName[name] = w.Object
		}
	}
	var objects []*unstructured.Unstructured
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		objects = append(objects, byName[name])
	}
	return objects
}

// servedKinds are the built-in kinds, and any other of which an object was put.
func (s *Server) servedKinds() []schema.GroupVersionKind {
	served := map[schema.GroupVersionKind]bool{
		{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"}:             true,
		{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}: true,
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		served[kind] = true
	}
	for _, w := range s.writes() {
		served[w.Object.GroupVersionKind()] = true
	}
	return slices.Collect(maps.Keys(served))
}

func (s *Server) kindOf(apiVersion schema.GroupVersion, resource string) (schema.GroupVersionKind, bool) {
	for _, kind := range s.servedKinds() {
		if kind.GroupVersion() != apiVersion {
			continue
		}
		plural, singular := meta.UnsafeGuessKindToResource(kind)
		if slices.Contains([]string{plural.Resource, singular.Resource + "s", singular.Resource + "es"}, resource) {
			return kind, true
		}
	}
	return schema.GroupVersionKind{}, false
}

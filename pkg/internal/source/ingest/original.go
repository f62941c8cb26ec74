package ingest

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// Original is an object before anything was dropped from it. It may hold secrets, so it
// never enters a snapshot or a report. It serves to work out what applying a manifest does.
type Original struct {
	Type schema.GroupVersionKind
	// JSON is only the outline of a Secret, without its values.
	JSON []byte
	// IsManifest is true if the object was never on a server.
	IsManifest bool
	// File and Line say where it starts, and HelmTemplate which template it was rendered from.
	File         string
	Line         int
	HelmTemplate string
}

// Originals holds each Original under the key that a snapshot would have for it.
type Originals map[snapshot.Key]Original

// Decode returns what a snapshot holds of the JSON of an object.
func Decode(gvk schema.GroupVersionKind, data []byte) (snapshot.Object, error) {
	api := Recognize(gvk)
	if api == nil {
		object := &unstructured.Unstructured{}
		_, err := DecodeJSON(data, object)
		Trim(object)
		return object, err
	}
	object := api.NewAs(gvk.GroupVersion())
	if _, err := DecodeJSON(data, object); err != nil {
		return nil, err
	}
	return api.Keep(object, gvk.Version), nil
}

package files

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// This file makes an object of a document. It runs on all cores, so it uses nothing but the options.

// decoded is what became of a document.
type decoded struct {
	// object is cut down to what checks read. It is nil if there is nothing to keep.
	object snapshot.Object
	// api is nil for a kind that has no descriptor.
	api      *ingest.API
	deployed bool
	// noNamespace is true if neither the document nor the options name a namespace.
	noNamespace bool
	// isRecord is true of the item in which a snapshot file describes itself.
	isRecord bool
	unknown  unknownFields
	// err says why there is no object, and invalid why the API server would refuse the object.
	err, invalid error
}

// decodeObject takes a document that has an apiVersion and a kind.
func decodeObject(doc stream.Document, options *Options) decoded {
	gvk := doc.GroupVersionKind()
	if gvk.Kind == kinds.ConfigMap.Kind && headerOf(doc).Metadata.Name == snapfile.RecordName {
		return decoded{isRecord: true}
	}
	api := ingest.Recognize(gvk)
	if api == nil {
		object, deployed, err := decodeOther(doc, options)
		return decoded{object: object, deployed: deployed, err: err}
	}
	d := decoded{api: api}
	if api.Retired(gvk.GroupVersion()) && headerOf(doc).Metadata.Name == nil { // from before objects had metadata
		return d
	}
	object := api.NewAs(gvk.GroupVersion())
	unknownPaths, err := unmarshal(doc.JSON, object)
	if err == nil {
		d.noNamespace = object.GetNamespace() == "" && options.Namespace == ""
		err = place(object, doc, api.ClusterScoped, options)
	}
	if err != nil {
		return decoded{api: api, err: err}
	}
	d.deployed = object.GetUID() != "" || headerOf(doc).deployed()
	if !d.deployed || options.AsManifests {
		d.invalid = validate(object, api.Kind, gvk)
	}
	d.unknown = describeUnknownFields(object, api, unknownPaths, d.deployed)
	d.object = api.Keep(object, gvk.Version)
	return d
}

// decodeOther returns an object of an unknown kind if it makes Pods, or may. Otherwise it returns nil.
func decodeOther(doc stream.Document, options *Options) (kept snapshot.Object, deployed bool, err error) {
	gvk, h := doc.GroupVersionKind(), headerOf(doc)
	deployed = h.deployed()
	if !strings.Contains(gvk.Group, ".") || scheme.Scheme.IsGroupRegistered(gvk.Group) {
		return nil, deployed, checkBuiltInKind(gvk, deployed)
	}
	if h.Metadata.Name == nil || deployed && !bytes.Contains(doc.JSON, []byte(`"containers"`)) {
		return nil, deployed, nil
	}
	object := &unstructured.Unstructured{}
	if _, err := unmarshal(doc.JSON, object); err != nil {
		return nil, deployed, err
	}
	object.SetGroupVersionKind(gvk)
	if deployed && snapshot.CustomTemplate(object) == nil {
		return nil, deployed, nil
	}
	if err := cmp.Or(place(object, doc, false, options), validateCustomTemplate(object)); err != nil {
		return nil, deployed, err
	}
	ingest.Trim(object)
	return object, deployed, nil
}

// place gives an object the name and the namespace that it would have on a server.
func place(object snapshot.Object, doc stream.Document, clusterScoped bool, options *Options) error {
	if object.GetName() == "" {
		if object.GetGenerateName() == "" {
			return errors.New("metadata.name is missing")
		}
		object.SetName(object.GetGenerateName())
	}
	switch {
	case clusterScoped:
		object.SetNamespace("")
	case object.GetNamespace() != "":
	case doc.ReleaseNamespace != "" && doc.ReleaseNamespace != metav1.NamespaceDefault: // which nobody chose
		object.SetNamespace(doc.ReleaseNamespace)
	default:
		object.SetNamespace(cmp.Or(options.Namespace, metav1.NamespaceDefault))
	}
	return nil
}

// header is the part of a document that says what it is. The fields are loosely
// typed because the document may be anything.
type header struct {
	Metadata struct {
		Name              any `json:"name"`
		GenerateName      any `json:"generateName"`
		UID               any `json:"uid"`
		ResourceVersion   any `json:"resourceVersion"`
		CreationTimestamp any `json:"creationTimestamp"`
	} `json:"metadata"`
	Status any `json:"status"`
	// Sops is what SOPS adds to a file that it has encrypted.
	Sops any `json:"sops"`
}

func headerOf(doc stream.Document) header {
	var h header
	_ = json.Unmarshal(doc.JSON, &h, stream.AsKubernetes) // another shape only means that this is not an object
	return h
}

// name returns nil if there is none.
func (h header) name() any {
	if h.Metadata.Name != nil {
		return h.Metadata.Name
	}
	return h.Metadata.GenerateName
}

// deployed reports whether the object has been on a server. Generators write an
// empty status and a null timestamp into manifests, which do not count.
func (h header) deployed() bool {
	return hasContent([]any{h.Metadata.UID, h.Metadata.ResourceVersion, h.Metadata.CreationTimestamp, h.Status})
}

func hasContent(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, hasContent)
	case map[string]any:
		for _, field := range value {
			if hasContent(field) {
				return true
			}
		}
		return false
	}
	return value != nil && value != "" && value != 0.0 && value != false
}

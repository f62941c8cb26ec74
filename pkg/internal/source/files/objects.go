package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// exactly decodes an object that has nothing to remark on, and skips the bulky record of who set which field.
var exactly = json.JoinOptions(stream.AsKubernetes, json.RejectUnknownMembers(true), json.WithUnmarshalers(
	json.JoinUnmarshalers(
		json.UnmarshalFromFunc(func(in *jsontext.Decoder, _ *[]metav1.ManagedFieldsEntry) error {
			return in.SkipValue()
		}),
		json.UnmarshalFromFunc(func(in *jsontext.Decoder, into *metav1.Time) error {
			err := json.UnmarshalDecode(in, &into.Time)
			into.Time = into.Local()
			return err
		}),
	)))

// decode fills an empty object, and returns the paths of the fields that its type lacks.
func decode(data []byte, into snapshot.Object) (unknownFields []string, err error) {
	if _, custom := into.(*unstructured.Unstructured); !custom {
		if json.Unmarshal(data, into, exactly) == nil {
			return nil, nil
		}
		reflect.ValueOf(into).Elem().SetZero()
	}
	// The API server's own decoder is slower, and goes on to list all that is odd. kubectl sends it 80 for 80.0.
	sent := jsontext.Value(bytes.Clone(data))
	if err := sent.Format(stream.AsKubernetes, jsontext.CanonicalizeRawFloats(true)); err != nil {
		return nil, err
	}
	unknownFields, err = ingest.DecodeJSON(sent, into)
	if err != nil {
		return nil, explainMismatch(data, into, err)
	}
	return unknownFields, nil
}

// takeObject keeps what checks read of a document that has an apiVersion and a kind.
func (r *fileReader) takeObject(doc stream.Document) error {
	gvk := doc.GroupVersionKind()
	if gvk.Kind == kinds.ConfigMap.Kind && headerOf(doc).Metadata.Name == snapfile.RecordName {
		return r.takeRecord(doc.JSON)
	}
	api := ingest.Recognize(gvk)
	if api == nil {
		return r.takeOther(doc)
	}
	if r.isBare(api.Kind) {
		return nil
	}
	if api.Retired(gvk.GroupVersion()) {
		r.Remark("retired", fmt.Sprintf("apiVersion %s is retired for %s; it was read as far as its shape allows.",
			doc.APIVersion, doc.Kind))
		if headerOf(doc).Metadata.Name == nil { // from before objects had metadata
			return nil
		}
	}
	object := api.NewAs(gvk.GroupVersion())
	unknown, err := decode(doc.JSON, object)
	if err != nil {
		return err
	}
	if err := r.place(object, doc, api.ClusterScoped); err != nil {
		return err
	}
	deployed := object.GetUID() != "" || headerOf(doc).deployed()
	// What a snapshot holds was accepted once, and must open whatever later builds refuse.
	if (!deployed || r.options.AsManifests) && !r.isSnapshot() {
		if err := validate(object, api.Kind, gvk); err != nil {
			return err
		}
	}
	r.noteUnknownFields(object, api, unknown, deployed)
	return r.keep(api.Keep(object, gvk.Version), deployed, doc.Line)
}

// takeOther keeps an object of an unknown kind if it makes Pods, or may.
func (r *fileReader) takeOther(doc stream.Document) error {
	gvk, h := doc.GroupVersionKind(), headerOf(doc)
	if !strings.Contains(gvk.Group, ".") || scheme.Scheme.IsGroupRegistered(gvk.Group) {
		return checkBuiltInKind(gvk, h.deployed())
	}
	if h.Metadata.Name == nil || h.deployed() && !bytes.Contains(doc.JSON, []byte(`"containers"`)) {
		return nil
	}
	object := &unstructured.Unstructured{}
	if _, err := decode(doc.JSON, object); err != nil {
		return err
	}
	object.SetGroupVersionKind(gvk)
	if h.deployed() && snapshot.CustomTemplate(object) == nil {
		return nil
	}
	if err := cmp.Or(r.place(object, doc, false), validateCustomTemplate(object)); err != nil {
		return err
	}
	ingest.Trim(object)
	return r.keep(object, h.deployed(), doc.Line)
}

// place gives an object the name and the namespace that it would have on a server.
func (r *fileReader) place(object snapshot.Object, doc stream.Document, clusterScoped bool) error {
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
		object.SetNamespace(cmp.Or(r.options.Namespace, metav1.NamespaceDefault))
	}
	return nil
}

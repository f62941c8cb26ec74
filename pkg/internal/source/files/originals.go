package files

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// rarelyApplied are the kinds that make up much of a dump, and that no prediction needs whole.
var rarelyApplied = []kinds.Kind{kinds.ReplicaSet, kinds.Event, kinds.Endpoints, kinds.EndpointSlice}

// onlyForChanges are the kinds that a prediction needs, and that no snapshot holds.
var onlyForChanges = []kinds.Kind{kinds.ServiceAccount, kinds.ResourceQuota, kinds.StorageClass}

// keepOriginal keeps a document whole, for laying a change over what it replaces.
func (r *fileReader) keepOriginal(doc stream.Document, d decoded) {
	kind := doc.GroupVersionKind().GroupKind()
	if d.api != nil {
		kind = d.api.Kind
	}
	isRead := d.object != nil || slices.Contains(onlyForChanges, kind)
	isManifest := r.options.AsManifests || isRead && !d.deployed
	isNeeded := isManifest || isRead && !slices.Contains(rarelyApplied, kind)
	if r.originals == nil || !isNeeded || r.isSnapshot() && !r.options.AsManifests {
		return
	}
	var named struct {
		Metadata struct {
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"metadata"`
	}
	_ = json.Unmarshal(doc.JSON, &named, stream.AsKubernetes) // without a name, it replaces nothing
	object := &metav1.PartialObjectMetadata{}
	object.Name, object.Namespace = named.Metadata.Name, named.Metadata.Namespace
	isClusterScoped := kinds.IsClusterScoped(kind) || kind == kinds.StorageClass // which has no descriptor
	if place(object, doc, isClusterScoped, &r.options) != nil {
		return
	}
	key := snapshot.Key{Kind: kind, Namespace: object.Namespace, Name: object.Name}
	if r.originals[key].IsManifest && !isManifest {
		return // a manifest is a change to the deployed object, whichever comes first
	}
	original := ingest.Original{
		Type: doc.GroupVersionKind(), IsManifest: isManifest,
		File: r.name, Line: doc.Line, HelmTemplate: doc.HelmTemplate,
	}
	switch {
	case kind == kinds.Secret:
		original.JSON = ingest.OutlineOf(doc.JSON)
	case d.err == nil:
		original.JSON = bytes.Clone(doc.JSON)
	}
	r.originals[key] = original
}

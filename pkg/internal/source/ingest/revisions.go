package ingest

import (
	"encoding/json"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// This file keeps what is needed to say what a rollout changed, and who started it.

// noteLastWriter keeps two facts of a workload's managedFields: when its spec was last
// written, and whether kubectl did that. Writes to the status or the scale do not count.
func noteLastWriter(object snapshot.Object) {
	var last time.Time
	byKubectl := false
	for _, entry := range object.GetManagedFields() {
		isController := entry.Manager == "kube-controller-manager" // old releases do not name the subresource
		if entry.Subresource == "" && !isController && entry.Time != nil && !entry.Time.Time.Before(last) {
			last = entry.Time.Time
			byKubectl = strings.HasPrefix(entry.Manager, "kubectl")
		}
	}
	if last.IsZero() {
		return
	}
	meta := metav1.ObjectMeta{Annotations: object.GetAnnotations()}
	metav1.SetMetaDataAnnotation(&meta, kinds.WrittenAt, last.UTC().Format(time.RFC3339))
	if byKubectl {
		metav1.SetMetaDataAnnotation(&meta, kinds.WrittenByKubectl, "true")
	}
	object.SetAnnotations(meta.Annotations)
}

// shortenControllerRevision keeps of a revision's Pod template what is kept of a ReplicaSet's.
// Operators store other data in this kind, and that is dropped.
func shortenControllerRevision(revision *appsv1.ControllerRevision) {
	template := snapshot.TemplateOfRevision(revision)
	revision.Data = runtime.RawExtension{}
	if template == nil {
		return
	}
	set := &appsv1.ReplicaSet{Spec: appsv1.ReplicaSetSpec{Template: *template}}
	set.SetGroupVersionKind(kinds.ReplicaSet.WithVersion("v1"))
	Trim(set)
	annotations := set.Spec.Template.Annotations
	fingerprints := annotations[kinds.FingerprintsAnnotation]
	metav1.SetMetaDataAnnotation(&revision.ObjectMeta, kinds.FingerprintsAnnotation, fingerprints)
	delete(annotations, kinds.FingerprintsAnnotation)
	data := map[string]any{"spec": map[string]any{"template": set.Spec.Template}}
	revision.Data.Raw, _ = json.Marshal(data) // it was decoded from JSON
}

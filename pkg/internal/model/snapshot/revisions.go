package snapshot

import (
	"cmp"
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// TemplateOfRevision returns the Pod template in a revision of a StatefulSet or a DaemonSet, or nil.
func TemplateOfRevision(revision *appsv1.ControllerRevision) *corev1.PodTemplateSpec {
	var data struct {
		Spec struct{ Template corev1.PodTemplateSpec }
	}
	if json.Unmarshal(revision.Data.Raw, &data) != nil || len(data.Spec.Template.Spec.Containers) == 0 {
		return nil
	}
	return &data.Spec.Template
}

// Fingerprint stands for the value of one field of a Pod template. It shows that
// two revisions differ there, without keeping a value that may be a secret.
type Fingerprint struct {
	// Container is empty for a field of the Pod as a whole.
	Container string `json:"c,omitempty"`
	// Field is a name such as "affinity", "args" or "env DB_HOST".
	Field string `json:"f"`
	Hash  uint32 `json:"h"`
}

// Fingerprints are those of one template. A hash of a short secret can be guessed,
// so they never enter a snapshot file.
type Fingerprints []Fingerprint

// FingerprintsOf returns the fingerprints of a revision's template, sorted.
func FingerprintsOf(template *corev1.PodTemplateSpec) Fingerprints {
	var all Fingerprints
	if json.Unmarshal([]byte(template.Annotations[kinds.FingerprintsAnnotation]), &all) != nil {
		return nil
	}
	return all
}

// SetOn stores the fingerprints in a template.
func (f Fingerprints) SetOn(template *corev1.PodTemplateSpec) {
	slices.SortFunc(f, func(a, b Fingerprint) int {
		return cmp.Or(cmp.Compare(a.Container, b.Container), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Hash, b.Hash))
	})
	text, _ := json.Marshal(f) // strings and numbers always encode
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, kinds.FingerprintsAnnotation, string(text))
}

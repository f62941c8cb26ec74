package snapshot

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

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
	if fingerprints := revision.Annotations[kinds.FingerprintsAnnotation]; fingerprints != "" {
		metav1.SetMetaDataAnnotation(&data.Spec.Template.ObjectMeta, kinds.FingerprintsAnnotation, fingerprints)
	}
	return &data.Spec.Template
}

// Fingerprint stands for the value of one field of a Pod template. It shows that
// two revisions differ there, without keeping a value that may be a secret.
type Fingerprint struct {
	// Container is empty for a field of the Pod as a whole.
	Container string
	// Field is a name such as "affinity", "args" or "env DB_HOST".
	Field string
	Hash  uint32
}

// Compare orders fingerprints by their place.
func (f Fingerprint) Compare(other Fingerprint) int {
	return cmp.Or(
		cmp.Compare(f.Container, other.Container), cmp.Compare(f.Field, other.Field), cmp.Compare(f.Hash, other.Hash))
}

// Fingerprints are those of one template. A hash of a short secret can be guessed,
// so they never enter a snapshot file.
type Fingerprints []Fingerprint

// FingerprintsOf returns the fingerprints of a revision's template, sorted.
func FingerprintsOf(template *corev1.PodTemplateSpec) Fingerprints {
	var all Fingerprints
	container := ""
	for line := range strings.Lines(template.Annotations[kinds.FingerprintsAnnotation]) {
		first, field, hasField := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if !hasField {
			container = first
		} else if hash, err := strconv.ParseUint(first, hashBase, 32); err == nil {
			all = append(all, Fingerprint{Container: container, Field: field, Hash: uint32(hash)})
		}
	}
	slices.SortFunc(all, Fingerprint.Compare)
	return all
}

const hashBase = 36

// SetOn stores the fingerprints in a template. The format is compact, because there are many. Each is a line
// of "HASH FIELD". A line of one word names the container of the lines after it.
func (f Fingerprints) SetOn(template *corev1.PodTemplateSpec) {
	text := make([]byte, 0, 1024)
	container := ""
	for _, each := range f {
		if each.Container != container {
			container = each.Container
			text = append(append(text, container...), '\n')
		}
		text = strconv.AppendUint(text, uint64(each.Hash), hashBase)
		text = append(append(append(text, ' '), each.Field...), '\n')
	}
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, kinds.FingerprintsAnnotation, string(text))
}

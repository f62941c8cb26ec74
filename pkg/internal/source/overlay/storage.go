package overlay

import (
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Storage is what a new claim can get a volume from.
type Storage struct {
	classes    []string
	hasDefault bool
	volumes    []corev1.PersistentVolumeSpec
}

// Add takes a whole StorageClass or PersistentVolume.
func (s *Storage) Add(object runtime.Object) {
	switch object := object.(type) {
	case *storagev1.StorageClass:
		s.classes = append(s.classes, object.Name)
		s.hasDefault = s.hasDefault || object.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" ||
			object.Annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
	case *corev1.PersistentVolume:
		// A bound one counts too, since it may be bound to the claim of an earlier install.
		s.volumes = append(s.volumes, object.Spec)
	}
}

func (s *Storage) serves(claim corev1.PersistentVolumeClaimSpec) bool {
	class := ptr.Deref(claim.StorageClassName, "")
	if claim.StorageClassName == nil && s.hasDefault || slices.Contains(s.classes, class) {
		return true
	}
	return slices.ContainsFunc(s.volumes, func(volume corev1.PersistentVolumeSpec) bool {
		isLargeEnough := volume.Capacity.Storage().Cmp(*claim.Resources.Requests.Storage()) >= 0
		return volume.StorageClassName == class && isLargeEnough
	})
}

// NeedsStorage reports whether the change creates claims. They are judged if TakeStorage is called.
func (c *Change) NeedsStorage() bool {
	for key := range c.originals {
		if key.Kind == kinds.StorageClass || key.Kind == kinds.Volume {
			return false // it brings its own
		}
	}
	return slices.ContainsFunc(c.withOperated(), func(m manifest) bool { return len(c.newClaimsOf(m)) > 0 })
}

// TakeStorage gives the prediction all StorageClasses and PersistentVolumes of the cluster.
func (c *Change) TakeStorage(storage *Storage) { c.storage = storage }

// newClaimsOf returns the claims that are created for a workload.
func (c *Change) newClaimsOf(m manifest) []corev1.PersistentVolumeClaim {
	var claims []corev1.PersistentVolumeClaim
	if set, ok := m.object.(*appsv1.StatefulSet); ok && m.oldTemplate == nil {
		claims = append(claims, set.Spec.VolumeClaimTemplates...)
	}
	for _, n := range needsOf(m.object.GetNamespace(), m.template) {
		var claim corev1.PersistentVolumeClaim
		_, existed := c.earlier[n.object]
		if n.object.Kind == kinds.Claim && !existed && json.Unmarshal(c.originals[n.object].JSON, &claim) == nil {
			claims = append(claims, claim)
		}
	}
	return claims
}

// unservedClaim returns the finding for a workload whose new claim can get no volume.
func (c *Change) unservedClaim(m manifest) (report.Finding, bool) {
	for _, claim := range c.newClaimsOf(m) {
		namesClassTheOldWay := claim.Annotations[corev1.BetaStorageClassAnnotation] != ""
		if c.storage == nil || namesClassTheOldWay || c.storage.serves(claim.Spec) {
			continue
		}
		why := "it names no StorageClass, and no class is the default"
		if class := claim.Spec.StorageClassName; class != nil {
			why = fmt.Sprintf("there is no StorageClass %q", *class)
		}
		finding := report.Finding{
			Code:    report.ClaimUnbound,
			Message: fmt.Sprintf("claim %s can get no volume, because %s", claim.Name, why),
			Fix:     &report.Fix{Summary: "Name a StorageClass that exists, or create a PersistentVolume that fits."},
		}
		if len(c.storage.classes) > 0 {
			finding.Facts = []report.Fact{findings.Fact("the classes are", prose.Few(c.storage.classes))}
		}
		return finding, true
	}
	return report.Finding{}, false
}

// forbidsGrowth reports whether a StorageClass is known not to let volumes grow, once the change is made.
func (c *Change) forbidsGrowth(class snapshot.Key) bool {
	whole := parse(c.earlier[class].JSON)
	if _, isInChange := c.originals[class]; isInChange {
		whole, _ = c.merged(class)
	}
	return whole != nil && whole["allowVolumeExpansion"] != true
}

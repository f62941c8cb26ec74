package overlay

import (
	"encoding/json"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// classesOf returns the StorageClasses of the claims that are created for a workload, unless the change
// brings the class or a volume of it.
func (c *Change) classesOf(m manifest) []snapshot.Key {
	var claims []corev1.PersistentVolumeClaim
	if set, ok := m.object.(*appsv1.StatefulSet); ok && m.oldTemplate == nil {
		claims = append(claims, set.Spec.VolumeClaimTemplates...)
	}
	for _, n := range needsOf(m.object.GetNamespace(), m.template) {
		if _, existed := c.earlier[n.object]; n.object.Kind == kinds.Claim && !existed {
			var claim corev1.PersistentVolumeClaim
			_ = json.Unmarshal(c.originals[n.object].JSON, &claim) // one that the change lacks names no class
			claims = append(claims, claim)
		}
	}
	var classes []snapshot.Key
	for _, claim := range claims {
		class := ptr.Deref(claim.Spec.StorageClassName, "")
		if class != "" && !c.bringsStorage(class) {
			classes = append(classes, snapshot.Key{Kind: kinds.StorageClass, Name: class})
		}
	}
	return classes
}

func (c *Change) bringsStorage(class string) bool {
	for key, manifest := range c.originals {
		if (key.Kind == kinds.StorageClass || key.Kind == kinds.Volume) && mentions(manifest, class) {
			return true
		}
	}
	return false
}

// missingClass returns the finding for a workload whose new claims can get no volume.
func (c *Change) missingClass(m manifest) (report.Finding, bool) {
	for _, class := range c.classesOf(m) {
		if c.absent[class] {
			return report.Finding{
				Code:    report.ClaimUnbound,
				Message: fmt.Sprintf("they need a volume of class %s, and the cluster has no such class", class.Name),
				Fix:     &report.Fix{Summary: "Name a StorageClass that exists, or leave it out to get the default."},
			}, true
		}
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

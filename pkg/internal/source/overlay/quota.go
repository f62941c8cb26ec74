package overlay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// quotasAfter returns the quotas as the change leaves them.
func (c *Change) quotasAfter(before map[snapshot.Key]*corev1.ResourceQuota) map[snapshot.Key]*corev1.ResourceQuota {
	quotas := maps.Clone(before)
	for key := range c.originals {
		quota := &corev1.ResourceQuota{}
		if key.Kind == kinds.ResourceQuota &&
			runtime.DefaultUnstructuredConverter.FromUnstructured(c.applicable(key), quota) == nil {
			quotas[key] = quota
		}
	}
	return quotas
}

// quotasIn returns the quotas that count every Pod of a namespace.
func (s surroundings) quotasIn(namespace string) []*corev1.ResourceQuota {
	if s.change.capacity == nil {
		return nil
	}
	all := s.change.capacity.quotas
	if s.isAfter {
		all = s.change.quotas
	}
	var quotas []*corev1.ResourceQuota
	for key, quota := range all {
		if key.Namespace == namespace && len(quota.Spec.Scopes) == 0 && quota.Spec.ScopeSelector == nil {
			quotas = append(quotas, quota)
		}
	}
	slices.SortFunc(quotas, func(a, b *corev1.ResourceQuota) int { return cmp.Compare(a.Name, b.Name) })
	return quotas
}

// unsetResource finds a container that does not say how much it takes of what a quota counts.
// The server refuses such a Pod, unless a LimitRange fills in a default.
func (s surroundings) unsetResource(namespace string, spec *corev1.PodSpec) (obstacle, bool) {
	quotas := s.quotasIn(namespace)
	if len(quotas) == 0 || spec.Resources != nil || s.change.mayHaveDefaults(namespace) {
		return obstacle{}, false
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		set := demandOf(&corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{container}}}).amounts
		for _, quota := range quotas {
			counted := amountsOf(quota.Spec.Hard)
			for _, name := range []string{"requests.cpu", "requests.memory", "limits.cpu", "limits.memory"} {
				_, isCounted := counted[name]
				if _, isSet := set[name]; !isCounted || isSet {
					continue
				}
				message := fmt.Sprintf("ResourceQuota %s needs %s, which container %s does not set",
					quota.Name, name, container.Name)
				return obstacle{cause: message, Finding: report.Finding{
					Code: report.PodCreationFailed, Message: message,
					Fix: &report.Fix{Summary: "Set it in every container, or add a LimitRange with a default."},
				}}, true
			}
		}
	}
	return obstacle{}, false
}

func (c *Change) mayHaveDefaults(namespace string) bool {
	for key := range c.originals {
		if key.Kind == kinds.LimitRange && key.Namespace == namespace {
			return true
		}
	}
	return !c.capacity.WithoutLimitRange[namespace]
}

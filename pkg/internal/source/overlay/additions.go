package overlay

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// carryOverAdditions gives each new Pod what an old one had beyond its template, such as
// an injected sidecar or a leader's label. Whoever added that will add it again.
func (d *draft) carryOverAdditions() {
	made := map[report.Object]int{}
	for _, object := range d.contents.Objects {
		pod, isPod := object.(*corev1.Pod)
		owner := metav1.GetControllerOfNoCopy(object)
		if !isPod || owner == nil || !d.contents.StandIns[snapshot.KeyOf(pod)] {
			continue
		}
		ref := snapshot.OwnerRef(pod.Namespace, owner)
		if old := d.replaced[ref]; old != nil && old.Template != nil {
			addFrom(pod, old.Pods[made[ref]%len(old.Pods)], old.Template)
			made[ref]++
		}
	}
}

func addFrom(pod, old *corev1.Pod, oldTemplate *corev1.PodTemplateSpec) {
	added := maps.Clone(old.Labels)
	maps.DeleteFunc(added, func(key, _ string) bool {
		_, fromTemplate := oldTemplate.Labels[key]
		return fromTemplate || strings.HasSuffix(key, "-hash") // a revision's, which is new each time
	})
	if len(old.Status.PodIPs) == 1 { // the cluster has that family only
		isIPv6 := func(address corev1.PodIP) bool { return strings.Contains(address.IP, ":") }
		pod.Status.PodIPs = lists.Filter(pod.Status.PodIPs, func(address corev1.PodIP) bool {
			return isIPv6(address) == isIPv6(old.Status.PodIPs[0])
		})
	}
	pod.Labels = merged(added, pod.Labels)
	pod.Spec.Containers = withInjected(pod.Spec.Containers, old.Spec.Containers, oldTemplate.Spec.Containers)
	pod.Spec.InitContainers = withInjected(
		pod.Spec.InitContainers, old.Spec.InitContainers, oldTemplate.Spec.InitContainers)
	written := snapshot.SettingsOf(oldTemplate)
	injected := lists.Filter(snapshot.SettingsOf(old), func(settings snapshot.Settings) bool {
		return written.Of(settings.Container).Container == ""
	})
	append(snapshot.SettingsOf(pod), injected...).SetOn(pod)
}

func withInjected(own, old, oldTemplate []corev1.Container) []corev1.Container {
	written := slices.Concat(own, oldTemplate)
	return slices.Concat(own, lists.Filter(old, func(container corev1.Container) bool {
		return !slices.ContainsFunc(written, func(other corev1.Container) bool { return other.Name == container.Name })
	}))
}

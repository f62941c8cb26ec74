package rollout

import (
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
)

// This file follows a port of the Pods from one revision to another.

func portsOf(spec *corev1.PodSpec, protocol corev1.Protocol) []corev1.ContainerPort {
	hasProtocol := func(port corev1.ContainerPort) bool { return port.Protocol == protocol }
	return lists.Filter(traits.DeclaredPorts(spec), hasProtocol)
}

// declaredTarget returns the port of a container that a port of a Service leads to.
func declaredTarget(spec *corev1.PodSpec, port corev1.ServicePort, sidecars bool) (corev1.ContainerPort, bool) {
	number, resolves := resolve.TargetOn(spec, port, sidecars)
	return lists.Find(portsOf(spec, port.Protocol), func(declared corev1.ContainerPort) bool {
		return resolves && declared.ContainerPort == number
	})
}

// counterpart finds a port of one revision in another: the one with its number, the one with its name, or the only one.
func counterpart(port corev1.ContainerPort, own, other *corev1.PodSpec) (corev1.ContainerPort, bool) {
	ports := portsOf(other, port.Protocol)
	hasNumber := func(candidate corev1.ContainerPort) bool { return candidate.ContainerPort == port.ContainerPort }
	if same, found := lists.Find(ports, hasNumber); found {
		return same, true
	}
	isOnlyOne := len(ports) == 1 && len(portsOf(own, port.Protocol)) == 1
	return lists.Find(ports, func(candidate corev1.ContainerPort) bool {
		return isOnlyOne || candidate.Name != "" && candidate.Name == port.Name
	})
}

// MovedTarget returns the port that has taken the place of a Service's numeric target, and the last revision
// that declared the target. The revision is 0 if the history shows no such move.
func MovedTarget(
	snap *snapshot.Snapshot, w *snapshot.Workload, port corev1.ServicePort,
) (now corev1.ContainerPort, lastRevision int) {
	revisions := revisionsOf(snap, w)
	for _, earlier := range revisions {
		old, declared := declaredTarget(&earlier.template.Spec, port, true)
		if !declared {
			continue
		}
		now, found := counterpart(old, &earlier.template.Spec, &revisions[0].template.Spec)
		if found && now.ContainerPort != old.ContainerPort {
			return now, earlier.number
		}
		break
	}
	return corev1.ContainerPort{}, 0
}

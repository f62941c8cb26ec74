package snapshot

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// Condition returns a condition of a Pod, or nil.
func Condition(pod *corev1.Pod, kind corev1.PodConditionType) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if pod.Status.Conditions[i].Type == kind {
			return &pod.Status.Conditions[i]
		}
	}
	return nil
}

// IsReady reports whether a Pod's Ready condition is true.
func IsReady(pod *corev1.Pod) bool {
	ready := Condition(pod, corev1.PodReady)
	return ready != nil && ready.Status == corev1.ConditionTrue
}

// IsFinished reports whether a Pod has succeeded, failed or been evicted.
func IsFinished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// IsActive reports whether a Pod is neither finished nor terminating.
func IsActive(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && !IsFinished(pod) }

// IsSidecar reports whether an init container runs beside the others.
func IsSidecar(init *corev1.Container) bool {
	return init.RestartPolicy != nil && *init.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// LongRunning returns the containers of a Pod, then its sidecars.
func LongRunning(spec *corev1.PodSpec) []*corev1.Container {
	containers := make([]*corev1.Container, 0, len(spec.Containers))
	for i := range spec.Containers {
		containers = append(containers, &spec.Containers[i])
	}
	for i := range spec.InitContainers {
		if IsSidecar(&spec.InitContainers[i]) {
			containers = append(containers, &spec.InitContainers[i])
		}
	}
	return containers
}

// NodeCondition returns the Ready condition of a Node, or nil.
func NodeCondition(node *corev1.Node) *corev1.NodeCondition {
	for i := range node.Status.Conditions {
		if node.Status.Conditions[i].Type == corev1.NodeReady {
			return &node.Status.Conditions[i]
		}
	}
	return nil
}

// NodeOf returns the Node of a Pod. If that is nil, known says whether it is
// truly gone, or could not be read.
func (s *Snapshot) NodeOf(pod *corev1.Pod) (node *corev1.Node, known bool) {
	if pod.Spec.NodeName == "" || s.IsUndeployed(pod) {
		return nil, false
	}
	key := Key{Kind: kinds.Node, Name: pod.Spec.NodeName}
	known = s.Need(key.Scope()) && s.Presence(key) != Unknown
	return Get[*corev1.Node](s, key.Kind, "", key.Name), known
}

// StartAllowance is how long a Pod may take to start before that is a fault.
const StartAllowance = 2 * time.Minute

// WasLost reports whether a run ended with its Node or its runtime, and not by a fault of its own.
func WasLost(end *corev1.ContainerStateTerminated) bool {
	return end != nil && (end.Reason == "Unknown" || end.Reason == "ContainerStatusUnknown")
}

// HasShortRuns reports whether a container has ended often, and the last time soon after its start.
func HasShortRuns(status corev1.ContainerStatus) bool {
	last := status.LastTerminationState.Terminated
	return status.RestartCount > 1 && last != nil && !WasLost(last) && !last.StartedAt.IsZero() &&
		last.FinishedAt.Sub(last.StartedAt.Time) < StartAllowance
}

// Probes returns the probes that a container has.
func Probes(container *corev1.Container) []*corev1.Probe {
	all := []*corev1.Probe{container.ReadinessProbe, container.LivenessProbe, container.StartupProbe}
	return slices.DeleteFunc(all, func(probe *corev1.Probe) bool { return probe == nil })
}

package ingest

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// needsExplaining is false of most Pods, of which less is kept.
func needsExplaining(pod *corev1.Pod) bool {
	return !snapshot.IsReady(pod) || slices.ContainsFunc(pod.Status.ContainerStatuses, snapshot.HasShortRuns)
}

func shortenPod(pod *corev1.Pod) {
	shortenPodSpec(&pod.ObjectMeta, &pod.Spec)
	if !needsExplaining(pod) {
		return
	}
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return !mayBeMissing(volume)
	})
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		// The kubelet's words for a hook that failed can hold its command.
		if waiting := status.State.Waiting; waiting != nil && waiting.Reason != "CrashLoopBackOff" {
			waiting.Message = safeMessage(waiting.Message)
		}
	}
}

// mayBeMissing reports whether a volume names another object, for which its Pod may be waiting.
func mayBeMissing(volume corev1.Volume) bool {
	// Every Pod has a projected volume for its service account's token.
	projected := volume.Projected != nil && !strings.HasPrefix(volume.Name, "kube-api-access-")
	return projected || volume.PersistentVolumeClaim != nil || volume.Ephemeral != nil ||
		volume.Secret != nil || volume.ConfigMap != nil
}

func shortenPodSpec(meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	noteSettings(meta, spec)
	for i := range spec.InitContainers {
		shortenContainer(&spec.InitContainers[i])
	}
	for i := range spec.Containers {
		shortenContainer(&spec.Containers[i])
	}
}

func shortenContainer(container *corev1.Container) {
	container.Env = keptEnv(container)
	for i := range container.Ports {
		port := &container.Ports[i]
		port.Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP)
	}
	for _, probe := range snapshot.Probes(container) {
		if probe.HTTPGet != nil {
			probe.HTTPGet.Path, _, _ = strings.Cut(probe.HTTPGet.Path, "?") // a query may hold a token
		}
	}
}

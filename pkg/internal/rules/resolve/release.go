package resolve

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// noteAssumedRelease adds a note if the release was guessed, and another one could give another answer.
func (s *Service) noteAssumedRelease(snap *snapshot.Snapshot) {
	if snap.Release.Assumed && !snap.Live && (len(s.Differences) > 0 || s.dependsOnRelease()) {
		snap.Note(fmt.Sprintf("Kubernetes %s is assumed. Use --kube-version if that is wrong.", snap.Release))
	}
}

// dependsOnRelease reports whether the Service or its Pods have any of the few things that releases treat differently.
func (s *Service) dependsOnRelease() bool {
	tolerate, isSet := Annotation(s.Object)
	if isSet && tolerate != s.Object.Spec.PublishNotReadyAddresses {
		return true
	}
	return slices.ContainsFunc(s.Pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(pod.Spec.InitContainers, s.targetsSidecar) ||
			s.Object.Spec.PublishNotReadyAddresses && snapshot.IsFinished(pod)
	})
}

func (s *Service) targetsSidecar(container corev1.Container) bool {
	if !snapshot.IsSidecar(&container) {
		return false
	}
	return slices.ContainsFunc(container.Ports, func(declared corev1.ContainerPort) bool {
		return declared.Name != "" && slices.ContainsFunc(s.Object.Spec.Ports, func(port corev1.ServicePort) bool {
			return port.TargetPort.StrVal == declared.Name
		})
	})
}

package files

import (
	"maps"
	"reflect"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/snapshot"
)

// shareWithSibling has a Pod use those parts of the Pod before it that are equal. A dump lists the Pods
// of a workload together, so this saves a third of their memory. Objects are not changed once they are kept.
func (c *collector) shareWithSibling(object snapshot.Object) {
	pod, isPod := object.(*corev1.Pod)
	if !isPod {
		return
	}
	sibling := c.lastPod
	c.lastPod = pod
	if sibling == nil || !reflect.DeepEqual(pod.OwnerReferences, sibling.OwnerReferences) {
		return
	}
	pod.OwnerReferences = sibling.OwnerReferences
	if maps.Equal(pod.Labels, sibling.Labels) {
		pod.Labels = sibling.Labels
	}
	if reflect.DeepEqual(pod.Spec.Containers, sibling.Spec.Containers) {
		pod.Spec.Containers = sibling.Spec.Containers
	}
}

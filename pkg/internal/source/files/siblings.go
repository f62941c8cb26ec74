package files

import (
	"maps"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// shareFrom is the number of objects from which memory is worth the time that comparing takes.
// A smaller input is read before the garbage collector has freed much.
const shareFrom = 30_000

// siblings lets objects use the equal parts of those before them. A dump lists the objects of a workload
// together, and they repeat its labels and containers. Sharing those saves a third of the memory.
// Objects are not changed once they are kept.
type siblings struct {
	// labels are the last few that differed, with the newest first.
	labels     [4]map[string]string
	containers []corev1.Container
	owners     []metav1.OwnerReference
}

func (s *siblings) share(object snapshot.Object) {
	switch object := object.(type) {
	case *corev1.Pod:
		s.shareMetadata(&object.ObjectMeta)
		s.shareContainers(&object.Spec)
	case *appsv1.Deployment:
		s.shareMetadata(&object.ObjectMeta)
		s.shareTemplate(object.Spec.Selector, &object.Spec.Template)
	case *appsv1.ReplicaSet:
		s.shareMetadata(&object.ObjectMeta)
		s.shareTemplate(object.Spec.Selector, &object.Spec.Template)
	case *discoveryv1.EndpointSlice:
		object.Endpoints = slices.Clone(object.Endpoints) // the decoder leaves room for up to twice as many
	case *corev1.Service:
		s.shareMetadata(&object.ObjectMeta)
		object.Spec.Selector = s.shareLabels(object.Spec.Selector)
	}
}

func (s *siblings) shareMetadata(meta *metav1.ObjectMeta) {
	meta.Labels = s.shareLabels(meta.Labels)
	if slices.EqualFunc(meta.OwnerReferences, s.owners, isSameOwner) && len(s.owners) > 0 {
		meta.OwnerReferences = s.owners
	}
	s.owners = meta.OwnerReferences
}

func isSameOwner(a, b metav1.OwnerReference) bool {
	return a.UID == b.UID && a.Name == b.Name && a.Kind == b.Kind && a.APIVersion == b.APIVersion &&
		ptr.Equal(a.Controller, b.Controller) && ptr.Equal(a.BlockOwnerDeletion, b.BlockOwnerDeletion)
}

func (s *siblings) shareLabels(labels map[string]string) map[string]string {
	if len(labels) == 0 {
		return labels
	}
	for _, earlier := range s.labels {
		if maps.Equal(labels, earlier) {
			return earlier
		}
	}
	copy(s.labels[1:], s.labels[:])
	s.labels[0] = labels
	return labels
}

func (s *siblings) shareTemplate(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	template.Labels = s.shareLabels(template.Labels)
	if selector != nil {
		selector.MatchLabels = s.shareLabels(selector.MatchLabels)
	}
	s.shareContainers(&template.Spec)
}

func (s *siblings) shareContainers(spec *corev1.PodSpec) {
	if reflect.DeepEqual(spec.Containers, s.containers) {
		spec.Containers = s.containers
	}
	s.containers = spec.Containers
}

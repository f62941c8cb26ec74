package files

import (
	"maps"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// siblings lets objects use the equal parts of those before them. A dump lists the Pods of a workload together,
// and a workload repeats its labels, so this saves a third of their memory. Objects are not changed once they are kept.
type siblings struct {
	pod    *corev1.Pod
	labels map[string]string
}

func (s *siblings) share(object snapshot.Object) {
	switch object := object.(type) {
	case *corev1.Pod:
		object.Labels = s.shareLabels(object.Labels)
		s.sharePod(object)
	case *appsv1.Deployment:
		object.Labels = s.shareLabels(object.Labels)
		s.shareTemplate(object.Spec.Selector, &object.Spec.Template)
	case *appsv1.ReplicaSet:
		object.Labels = s.shareLabels(object.Labels)
		s.shareTemplate(object.Spec.Selector, &object.Spec.Template)
	}
}

func (s *siblings) shareLabels(labels map[string]string) map[string]string {
	if len(labels) == 0 {
		return labels
	}
	if !maps.Equal(labels, s.labels) {
		s.labels = labels
	}
	return s.labels
}

func (s *siblings) shareTemplate(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	template.Labels = s.shareLabels(template.Labels)
	if selector != nil {
		selector.MatchLabels = s.shareLabels(selector.MatchLabels)
	}
}

func (s *siblings) sharePod(pod *corev1.Pod) {
	sibling := s.pod
	s.pod = pod
	if sibling == nil || !reflect.DeepEqual(pod.OwnerReferences, sibling.OwnerReferences) {
		return
	}
	pod.OwnerReferences = sibling.OwnerReferences
	if reflect.DeepEqual(pod.Spec.Containers, sibling.Spec.Containers) {
		pod.Spec.Containers = sibling.Spec.Containers
	}
}

package ingest

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

var (
	readyPodFieldFilter       = newFieldFilter(kinds.Of(kinds.Pod), kinds.ReadyPod)
	customWorkloadFieldFilter = newFieldFilter(kinds.CustomWorkload, kinds.CustomWorkload.Keep)
	metadataFieldFilter       = newFieldFilter(&kinds.Descriptor{}, nil)
)

// Trim cuts an object down to what its descriptor names. That keeps memory small,
// and no field reaches a report or a file unless someone has chosen it.
func Trim(object snapshot.Object) {
	api := APIOf(snapshot.KindOf(object))
	if api == nil {
		trimUnknown(object)
		return
	}
	shorten(object)
	if pod, ok := object.(*corev1.Pod); ok && !needsExplaining(pod) {
		pod.Status.Conditions = []corev1.PodCondition{*snapshot.Condition(pod, corev1.PodReady)}
		readyPodFieldFilter.apply(pod)
		return
	}
	api.fieldFilter.apply(object)
}

// shorten does what a list of fields cannot say: it keeps a part of a value, or some items of a list.
func shorten(object snapshot.Object) {
	switch o := object.(type) {
	case *appsv1.Deployment, *appsv1.StatefulSet, *appsv1.DaemonSet:
		noteLastWriter(o)
	case *appsv1.ReplicaSet:
		noteFingerprints(&o.Spec.Template)
	}
	switch o := object.(type) {
	case *corev1.Pod:
		shortenPod(o)
	case *corev1.Node:
		o.Status.Conditions = slices.DeleteFunc(o.Status.Conditions, func(condition corev1.NodeCondition) bool {
			return condition.Type != corev1.NodeReady
		})
	case *appsv1.ControllerRevision:
		shortenControllerRevision(o)
	case *corev1.Event:
		shortenEvent(o)
	case *corev1.ConfigMap:
		noteConfigMap(o)
	case *corev1.Secret:
		noteCertificateNames(o)
	case *unstructured.Unstructured:
		if eck.ProductOf(snapshot.KindOf(o)) != nil {
			shortenElastic(o)
		}
	default:
		if workload := snapshot.AsWorkload(object); workload != nil {
			shortenPodSpec(&workload.Template.ObjectMeta, &workload.Template.Spec)
		}
	}
}

// trimUnknown keeps the metadata of a kind that has no descriptor, and its Pod template if it has one.
func trimUnknown(object snapshot.Object) {
	custom, ok := object.(*unstructured.Unstructured)
	if ok && shortenCustomTemplate(custom) {
		customWorkloadFieldFilter.apply(object)
		return
	}
	metadataFieldFilter.apply(object)
}

func shortenCustomTemplate(object *unstructured.Unstructured) (hasTemplate bool) {
	template := snapshot.CustomTemplate(object)
	if template == nil {
		return false
	}
	shortenPodSpec(&template.ObjectMeta, &template.Spec)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(template)
	if err != nil {
		return false
	}
	return unstructured.SetNestedField(object.Object, fields, "spec", "template") == nil
}

// Useful reports whether any check could use an object.
func Useful(object snapshot.Object) bool {
	switch o := object.(type) {
	case *corev1.Event:
		return isWanted(o)
	case *corev1.Secret:
		return eck.IsPublicCertificate(o.Name) && o.Annotations[eck.CertificateNamesAnnotation] != ""
	}
	// Most CRDs and APIServices have nothing to do with any Service.
	kind := snapshot.KindOf(object)
	return kind != kinds.CustomResourceDefinition && kind != kinds.APIService || len(kinds.RulesOf(object)) > 0
}

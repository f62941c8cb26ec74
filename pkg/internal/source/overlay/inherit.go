package overlay

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// applied returns a manifest as a server would hold it, with what applying leaves as it was in old, which may be nil.
func applied(manifest, old snapshot.Object) snapshot.Object {
	object, _ := manifest.DeepCopyObject().(snapshot.Object)
	switch object := object.(type) {
	case *corev1.Service:
		defaultService(object)
	case *networkingv1.NetworkPolicy:
		defaultPolicyTypes(&object.Spec)
	}
	if old == nil {
		return object
	}
	object.SetUID(old.GetUID())
	object.SetCreationTimestamp(old.GetCreationTimestamp())
	object.SetOwnerReferences(old.GetOwnerReferences())
	// Others add to these, and nothing that was read says who set which.
	object.SetLabels(merged(old.GetLabels(), object.GetLabels()))
	object.SetAnnotations(merged(old.GetAnnotations(), object.GetAnnotations()))
	inherit(object, old, inheritAddresses)
	// A manifest without a count leaves that to an autoscaler.
	inherit(object, old, func(object, old *appsv1.Deployment) {
		object.Spec.Replicas = cmp.Or(object.Spec.Replicas, old.Spec.Replicas)
	})
	inherit(object, old, func(object, old *appsv1.StatefulSet) {
		object.Spec.Replicas = cmp.Or(object.Spec.Replicas, old.Spec.Replicas)
	})
	inherit(object, old, func(object, old *appsv1.DaemonSet) {
		object.Status.DesiredNumberScheduled = old.Status.DesiredNumberScheduled
	})
	inherit(object, old, func(object, old *networkingv1.Ingress) {
		object.Spec.IngressClassName = cmp.Or(object.Spec.IngressClassName, old.Spec.IngressClassName)
		if ptr.Equal(object.Spec.IngressClassName, old.Spec.IngressClassName) { // its controller keeps it
			object.Status = old.Status
		}
	})
	inherit(object, old, func(object, old *unstructured.Unstructured) {
		spec, hasSpec := object.Object["spec"].(map[string]any)
		replicas := snapshot.Field(old.Object, "spec", "replicas")
		if hasSpec && spec["replicas"] == nil && replicas != nil {
			spec["replicas"] = replicas
		}
	})
	return object
}

// inherit calls take if the objects are of its type.
func inherit[T snapshot.Object](object, old snapshot.Object, take func(object, old T)) {
	typed, fits := object.(T)
	typedOld, oldFits := old.(T)
	if fits && oldFits {
		take(typed, typedOld)
	}
}

func inheritAddresses(service, old *corev1.Service) {
	spec := &service.Spec
	if spec.Type == corev1.ServiceTypeExternalName {
		return
	}
	spec.ClusterIP = cmp.Or(spec.ClusterIP, old.Spec.ClusterIP)
	spec.IPFamilyPolicy = cmp.Or(spec.IPFamilyPolicy, old.Spec.IPFamilyPolicy)
	if len(spec.ClusterIPs) == 0 && spec.ClusterIP == old.Spec.ClusterIP {
		spec.ClusterIPs = old.Spec.ClusterIPs
	}
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = old.Spec.IPFamilies
	}
	if spec.Type == old.Spec.Type {
		service.Status = old.Status
	}
}

func defaultPolicyTypes(spec *networkingv1.NetworkPolicySpec) {
	if len(spec.PolicyTypes) > 0 {
		return
	}
	spec.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}
	if len(spec.Egress) > 0 {
		spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
	}
}

// immutable are the starts of the fields that the API server lets nobody change, by kind.
var immutable = map[string][]string{
	"Deployment":  {"spec.selector"},
	"ReplicaSet":  {"spec.selector"},
	"DaemonSet":   {"spec.selector"},
	"StatefulSet": {"spec.selector", "spec.serviceName", "spec.podManagementPolicy"},
}

// refused returns those of the differences for which the API server refuses an update.
func refused(object, old snapshot.Object, differences []Difference) []Difference {
	kind := snapshot.KindOf(object)
	if kind == kinds.Service {
		// An address comes and goes with the type ExternalName, but one that is there stays.
		return lists.Filter(differences, func(d Difference) bool {
			exposesHeadless := d.Field == "spec.type" && isExposedAndHeadless(object)
			return exposesHeadless || d.Field == "spec.clusterIP" && d.After != "" && !isExternalName(old)
		})
	}
	if kind.Group != appsv1.GroupName {
		return nil
	}
	return lists.Filter(differences, func(d Difference) bool {
		if strings.HasPrefix(d.Field, "spec.selector") && !hasSelector(object, old) {
			return false
		}
		if set, ok := old.(*appsv1.StatefulSet); ok && strings.HasPrefix(d.Field, "spec.volumeClaimTemplates") {
			return len(set.Spec.VolumeClaimTemplates) > 0 // or a dump may just lack them
		}
		return slices.ContainsFunc(immutable[kind.Kind], func(start string) bool {
			return strings.HasPrefix(d.Field, start)
		})
	})
}

func isExternalName(object snapshot.Object) bool {
	service, ok := object.(*corev1.Service)
	return ok && service.Spec.Type == corev1.ServiceTypeExternalName
}

// hasSelector is false of a workload that was written by hand, or for a retired API that derived the selector.
func hasSelector(workloads ...snapshot.Object) bool {
	return lists.Every(workloads, func(object snapshot.Object) bool {
		return len(snapshot.AsWorkload(object).Selector) > 0
	})
}

// isExposedAndHeadless is true of a Service that needs a cluster IP for its new type, and cannot get one.
func isExposedAndHeadless(object snapshot.Object) bool {
	service, ok := object.(*corev1.Service)
	return ok && service.Spec.ClusterIP == corev1.ClusterIPNone &&
		(service.Spec.Type == corev1.ServiceTypeNodePort || service.Spec.Type == corev1.ServiceTypeLoadBalancer)
}

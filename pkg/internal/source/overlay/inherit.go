package overlay

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// applied returns a manifest as a server would hold it, with what applying leaves as it was in old, which may be nil.
func (m manifest) applied(old snapshot.Object) snapshot.Object {
	object, _ := m.object.DeepCopyObject().(snapshot.Object)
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
	if !m.isMerged { // others add to these, and nothing says who set which
		object.SetLabels(merged(old.GetLabels(), object.GetLabels()))
		object.SetAnnotations(merged(old.GetAnnotations(), object.GetAnnotations()))
	}
	inherit(object, old, inheritAddresses)
	inherit(object, old, func(object, old *corev1.Service) {
		if !m.knowsOwners && object.Spec.Type == corev1.ServiceTypeLoadBalancer { // a cloud's webhook may have set it
			object.Spec.LoadBalancerClass = cmp.Or(object.Spec.LoadBalancerClass, old.Spec.LoadBalancerClass)
		}
	})
	// A manifest without a count leaves that to an autoscaler. If the old manifest had one, it goes back to 1.
	if !m.knowsOwners {
		inherit(object, old, func(object, old *appsv1.Deployment) {
			object.Spec.Replicas = cmp.Or(object.Spec.Replicas, old.Spec.Replicas)
		})
		inherit(object, old, func(object, old *appsv1.StatefulSet) {
			object.Spec.Replicas = cmp.Or(object.Spec.Replicas, old.Spec.Replicas)
		})
	}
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

package ingest

import (
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"

	"kubectl-es-services/pkg/internal/snapshot"
)

func upgradeIngress(old *networkingv1beta1.Ingress) *networkingv1.Ingress {
	var backends []networkingv1.IngressBackend
	add := func(backend *networkingv1beta1.IngressBackend) {
		if backend != nil && backend.ServiceName != "" {
			port := networkingv1.ServiceBackendPort{Name: backend.ServicePort.StrVal, Number: backend.ServicePort.IntVal}
			backends = append(backends, networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: backend.ServiceName, Port: port}})
		}
	}
	add(old.Spec.Backend)
	for _, rule := range old.Spec.Rules {
		if rule.HTTP != nil {
			for _, path := range rule.HTTP.Paths {
				add(&path.Backend)
			}
		}
	}
	return &networkingv1.Ingress{ObjectMeta: old.ObjectMeta, Spec: specWith(backends)}
}

// trimIngress keeps the backends. Hosts, paths and addresses are nobody's business.
func trimIngress(ingress *networkingv1.Ingress) {
	ingress.Spec, ingress.Status = specWith(snapshot.IngressBackends(ingress)), networkingv1.IngressStatus{}
}

func specWith(backends []networkingv1.IngressBackend) networkingv1.IngressSpec {
	http := &networkingv1.HTTPIngressRuleValue{}
	for _, backend := range backends {
		http.Paths = append(http.Paths, networkingv1.HTTPIngressPath{Backend: backend})
	}
	return networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{IngressRuleValue: networkingv1.IngressRuleValue{HTTP: http}}}}
}

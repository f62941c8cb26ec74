package ingest

import (
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
)

// upgradeIngress converts the fields that are kept of an Ingress from before v1.
func upgradeIngress(old *networkingv1beta1.Ingress) *networkingv1.Ingress {
	ingress := &networkingv1.Ingress{ObjectMeta: old.ObjectMeta}
	ingress.Spec.IngressClassName = old.Spec.IngressClassName
	if old.Spec.Backend != nil {
		ingress.Spec.DefaultBackend = new(upgradeBackend(*old.Spec.Backend))
	}
	for _, tls := range old.Spec.TLS {
		ingress.Spec.TLS = append(ingress.Spec.TLS, networkingv1.IngressTLS(tls))
	}
	for _, rule := range old.Spec.Rules {
		ingress.Spec.Rules = append(ingress.Spec.Rules, upgradeRule(rule))
	}
	balancer := &ingress.Status.LoadBalancer
	for _, address := range old.Status.LoadBalancer.Ingress {
		upgraded := networkingv1.IngressLoadBalancerIngress{IP: address.IP, Hostname: address.Hostname}
		balancer.Ingress = append(balancer.Ingress, upgraded)
	}
	return ingress
}

func upgradeRule(old networkingv1beta1.IngressRule) networkingv1.IngressRule {
	rule := networkingv1.IngressRule{Host: old.Host}
	if old.HTTP == nil {
		return rule
	}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{}
	for _, path := range old.HTTP.Paths {
		rule.HTTP.Paths = append(rule.HTTP.Paths, networkingv1.HTTPIngressPath{
			Path: path.Path, PathType: (*networkingv1.PathType)(path.PathType), Backend: upgradeBackend(path.Backend),
		})
	}
	return rule
}

func upgradeBackend(old networkingv1beta1.IngressBackend) networkingv1.IngressBackend {
	if old.ServiceName == "" {
		return networkingv1.IngressBackend{Resource: old.Resource}
	}
	port := networkingv1.ServiceBackendPort{Name: old.ServicePort.StrVal, Number: old.ServicePort.IntVal}
	return networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: old.ServiceName, Port: port}}
}

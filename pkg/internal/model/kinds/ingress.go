package kinds

import (
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// Annotations on an Ingress.
const (
	// IngressClassAnnotation names the class in the way that came before spec.ingressClassName.
	IngressClassAnnotation = "kubernetes.io/ingress.class"
	// NginxPrefix starts the annotations of ingress-nginx.
	NginxPrefix = "nginx.ingress.kubernetes.io/"
	// NginxAlias has more hosts for which ingress-nginx serves the Ingress.
	NginxAlias = NginxPrefix + "server-alias"
	// NginxAuthURL is a server that ingress-nginx asks whether to let each request in.
	NginxAuthURL = NginxPrefix + "auth-url"
	// ALBTargetType says whether AWS's load balancer sends to Nodes or to Pods.
	ALBTargetType = "alb.ingress.kubernetes.io/target-type"
	// TraefikRouter starts Traefik's annotations on an Ingress, and TraefikService those on a Service.
	TraefikRouter  = "traefik.ingress.kubernetes.io/router."
	TraefikService = "traefik.ingress.kubernetes.io/service."
)

// nginxFreeText are annotations of which checks read only that they are set.
var nginxFreeText = under(NginxPrefix,
	"rewrite-target", "permanent-redirect", "temporal-redirect", "configuration-snippet", "server-snippet")

// Ingress is the kind of Ingresses.
var Ingress = describe(Descriptor{
	Kind:     Kind{Group: "networking.k8s.io", Kind: "Ingress"},
	Resource: "ingresses", Plural: "Ingresses", ShortNames: []string{"ing"},
	Versions: []string{"v1", "v1beta1"}, Type: &networkingv1.Ingress{}, Reading: Always,
	Keep: slices.Concat(
		under("spec.", "ingressClassName", "defaultBackend", "tls.hosts", "tls.secretName", "rules.host"),
		under("spec.rules.http.paths.", "path", "pathType", "backend"),
		under("status.loadBalancer.ingress.", "ip", "hostname"),
	),
	Annotations: slices.Concat(
		[]string{IngressClassAnnotation, "nginx.org/ssl-services", ALBTargetType, NginxAlias, NginxAuthURL},
		under(NginxPrefix, "backend-protocol", "ssl-passthrough", "use-regex", "canary"),
		under(TraefikRouter, "entrypoints", "tls", "priority", "middlewares"),
		nginxFreeText,
	),
	AnnotationNames: true,
	Private: slices.Concat(
		under("spec.", "tls.hosts", "tls.secretName", "rules.host", "rules.http.paths.path"),
		under("status.loadBalancer.ingress.", "ip", "hostname"),
		nginxFreeText, []string{NginxAlias, NginxAuthURL},
	),
	Role: Routes, Rules: ingressRules,
})

// IngressClass says which controller takes an Ingress.
var IngressClass = describe(Descriptor{
	Kind:     Kind{Group: "networking.k8s.io", Kind: "IngressClass"},
	Resource: "ingressclasses", Plural: "IngressClasses",
	Versions: []string{"v1", "v1beta1"}, ClusterScoped: true, Type: &networkingv1.IngressClass{}, Reading: Always,
	Keep:        []string{"spec.controller"},
	Annotations: []string{networkingv1.AnnotationIsDefaultIngressClass},
})

func ingressRules(object Object) []Rule {
	ingress, ok := object.(*networkingv1.Ingress)
	if !ok {
		return nil
	}
	var rules []Rule
	for i, rule := range ingress.Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		for j, path := range rule.HTTP.Paths {
			at := fmt.Sprintf("/spec/rules/%d/http/paths/%d/backend", i, j)
			found := ingressRule(ingress, path.Backend, at)
			found.Hosts = nonEmpty(rule.Host)
			found.Path = path.Path
			found.Match = ingressMatch(path.PathType)
			rules = append(rules, found)
		}
	}
	if backend := ingress.Spec.DefaultBackend; backend != nil {
		found := ingressRule(ingress, *backend, "/spec/defaultBackend")
		found.Default = true
		rules = append(rules, found)
	}
	return rules
}

func ingressMatch(pathType *networkingv1.PathType) PathMatch {
	switch ptr.Deref(pathType, "") {
	case networkingv1.PathTypeExact:
		return Exact
	case networkingv1.PathTypePrefix:
		return Prefix
	default:
		return ControllerSpecific
	}
}

func ingressRule(ingress *networkingv1.Ingress, backend networkingv1.IngressBackend, at string) Rule {
	service := backend.Service
	// With this port name, AWS's controller takes the backend from an annotation.
	if service == nil || service.Port.Name == "use-annotation" {
		return Rule{Elsewhere: true}
	}
	found := Backend{
		Namespace: ingress.Namespace, Name: service.Name, NameAt: at + "/service/name",
		Port: intstr.FromInt32(service.Port.Number), PortAt: at + "/service/port/number",
	}
	if service.Port.Name != "" {
		found.Port = intstr.FromString(service.Port.Name)
		found.PortAt = at + "/service/port/name"
	}
	redirects := metav1.HasAnnotation(ingress.ObjectMeta, NginxPrefix+"permanent-redirect") ||
		metav1.HasAnnotation(ingress.ObjectMeta, NginxPrefix+"temporal-redirect")
	found.Unused = redirects
	return Rule{Backends: []Backend{found}, Elsewhere: redirects}
}

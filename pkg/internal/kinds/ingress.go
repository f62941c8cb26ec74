package kinds

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
)

// Annotations on an Ingress.
const (
	// IngressClassAnnotation names the class in the way that came before spec.ingressClassName.
	IngressClassAnnotation = "kubernetes.io/ingress.class"
	// NginxPrefix starts the annotations of ingress-nginx.
	NginxPrefix = "nginx.ingress.kubernetes.io/"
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
		under("spec.", "ingressClassName", "defaultBackend", "tls.hosts", "rules.host"),
		under("spec.rules.http.paths.", "path", "pathType", "backend"),
		under("status.loadBalancer.ingress.", "ip", "hostname"),
	),
	Annotations: slices.Concat(
		[]string{IngressClassAnnotation, "nginx.org/ssl-services"},
		under(NginxPrefix, "backend-protocol", "ssl-passthrough", "use-regex", "canary"),
		nginxFreeText,
	),
	Private: slices.Concat(
		under("spec.", "tls.hosts", "rules.host", "rules.http.paths.path"),
		under("status.loadBalancer.ingress.", "ip", "hostname"),
		nginxFreeText,
	),
})

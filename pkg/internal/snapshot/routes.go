package snapshot

import (
	"cmp"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/report"
)

// Route is one way in which an Ingress or a Gateway API route uses a Service.
type Route struct {
	Ref     report.Object
	Service Key
	// Port is a number, a name, or zero if the route names none.
	Port intstr.IntOrString
}

// RoutesTo returns the routes that lead to a Service.
func (s *Snapshot) RoutesTo(service Key) []Route {
	if s.routes == nil {
		s.routes = map[Key][]Route{}
		for _, route := range s.Routes("") {
			s.routes[route.Service] = append(s.routes[route.Service], route)
		}
	}
	s.Need(In(kinds.Ingress, service.Namespace))
	for _, kind := range kinds.GatewayRoutes {
		s.Want(In(kind, service.Namespace))
	}
	return s.routes[service]
}

// Routes returns the routes that are defined in a namespace, or in all.
func (s *Snapshot) Routes(namespace string) []Route {
	var routes []Route
	for _, ingress := range List[*networkingv1.Ingress](s, kinds.Ingress, namespace) {
		routes = append(routes, ingressRoutes(ingress)...)
	}
	for _, kind := range kinds.GatewayRoutes {
		for _, route := range List[*unstructured.Unstructured](s, kind, namespace) {
			routes = append(routes, gatewayRoutes(route)...)
		}
	}
	return routes
}

func appendNew(routes []Route, route Route) []Route {
	if slices.Contains(routes, route) {
		return routes
	}
	return append(routes, route)
}

// IngressBackends returns the default backend of an Ingress and those of its rules.
func IngressBackends(ingress *networkingv1.Ingress) []networkingv1.IngressBackend {
	var backends []networkingv1.IngressBackend
	if ingress.Spec.DefaultBackend != nil {
		backends = append(backends, *ingress.Spec.DefaultBackend)
	}
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP != nil {
			for _, path := range rule.HTTP.Paths {
				backends = append(backends, path.Backend)
			}
		}
	}
	return backends
}

func ingressRoutes(ingress *networkingv1.Ingress) []Route {
	var routes []Route
	for _, backend := range IngressBackends(ingress) {
		// With this port name, AWS's controller takes the backend from an annotation.
		if backend.Service == nil || backend.Service.Port.Name == "use-annotation" {
			continue
		}
		port := intstr.FromInt32(backend.Service.Port.Number)
		if backend.Service.Port.Name != "" {
			port = intstr.FromString(backend.Service.Port.Name)
		}
		routes = appendNew(routes, Route{Ref(ingress), Key{kinds.Service, ingress.Namespace, backend.Service.Name}, port})
	}
	return routes
}

func gatewayRoutes(route *unstructured.Unstructured) []Route {
	var routes []Route
	for _, rule := range Maps(route.Object, "spec", "rules") {
		for _, backend := range Maps(rule, "backendRefs") {
			if Text(backend, "group") != "" || cmp.Or(Text(backend, "kind"), kinds.Service.Kind) != kinds.Service.Kind {
				continue
			}
			port, _, _ := unstructured.NestedInt64(backend, "port")
			service := Key{kinds.Service, cmp.Or(Text(backend, "namespace"), route.GetNamespace()), Text(backend, "name")}
			routes = appendNew(routes, Route{Ref(route), service, intstr.FromInt32(int32(port))})
		}
	}
	return routes
}

package kinds

import "slices"

// GatewayGroup is the API group of the Gateway API.
const GatewayGroup = "gateway.networking.k8s.io"

var gatewayVersions = []string{"v1", "v1beta1", "v1alpha3", "v1alpha2"}

// The routes of the Gateway API.
var (
	HTTPRoute = gatewayRoute("HTTPRoute", "httproutes")
	GRPCRoute = gatewayRoute("GRPCRoute", "grpcroutes")
	TLSRoute  = gatewayRoute("TLSRoute", "tlsroutes")
	TCPRoute  = gatewayRoute("TCPRoute", "tcproutes")
	UDPRoute  = gatewayRoute("UDPRoute", "udproutes")

	GatewayRoutes = []Kind{HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute}
)

func gatewayRoute(name, resource string) Kind {
	// The value that a header or a parameter must have can be a secret.
	matches := under("spec.rules.matches.", "path", "method", "headers.name", "queryParams.name")
	return describe(Descriptor{
		Kind: Kind{Group: GatewayGroup, Kind: name}, Resource: resource, Plural: name + "s",
		Versions: gatewayVersions, Reading: Always,
		Keep: slices.Concat(
			matches, under("spec.", "hostnames", "rules.filters.type"),
			under("spec.rules.backendRefs.", "group", "kind", "namespace", "name", "port", "weight"),
			each([]string{"spec.parentRefs.", "status.parents.parentRef."},
				"group", "kind", "namespace", "name", "sectionName", "port"),
			conditions("status.parents.conditions"), []string{"status.parents.conditions.observedGeneration"},
		),
		Private: slices.Concat(matches, []string{"spec.hostnames", "status.parents.conditions.message"}),
	})
}

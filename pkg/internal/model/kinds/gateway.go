package kinds

import (
	"cmp"
	"slices"
)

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
		Role:    Routes, Rules: gatewayRules, CrossesNamespaces: true,
	})
}

// What a route needs in order to be accepted.
var (
	Gateway = describe(Descriptor{
		Kind:     Kind{Group: GatewayGroup, Kind: "Gateway"},
		Resource: "gateways", Plural: "Gateways", ShortNames: []string{"gtw"}, Versions: gatewayVersions,
		Reading: Always,
		Keep: slices.Concat(
			[]string{"spec.gatewayClassName"},
			under("spec.listeners.", "name", "hostname", "port", "protocol", "allowedRoutes"),
			under("status.conditions.", "type", "status", "reason"),
		),
		Private: []string{"spec.listeners.hostname"},
	})
	ReferenceGrant = describe(Descriptor{
		Kind:     Kind{Group: GatewayGroup, Kind: "ReferenceGrant"},
		Resource: "referencegrants", Plural: "ReferenceGrants", Versions: gatewayVersions,
		Keep: under("spec.", "from.group", "from.kind", "from.namespace", "to.group", "to.kind", "to.name"),
	})
)

var gatewayMatches = map[string]PathMatch{"Exact": Exact, "RegularExpression": Pattern}

// gatewayRules returns a Rule for each match of each of the route's rules.
func gatewayRules(route Object) []Rule {
	spec := fieldsOf(route).at("spec")
	var rules []Rule
	for _, rule := range spec.list("rules") {
		base := Rule{Hosts: spec.texts("hostnames"), Path: "/", Match: Prefix}
		for _, ref := range rule.list("backendRefs") {
			if ref.text("group") != "" || cmp.Or(ref.text("kind"), Service.Kind) != Service.Kind {
				base.Elsewhere = true
				continue
			}
			backend := ref.backend(route)
			backend.Unused = ref.weighsNothing()
			base.Backends = append(base.Backends, backend)
		}
		for _, filter := range rule.list("filters") {
			kind := filter.text("type")
			answers := kind == "RequestRedirect" || kind == "ExtensionRef" && base.Backends == nil
			base.Elsewhere = base.Elsewhere || answers
		}
		matches := rule.list("matches")
		if len(matches) == 0 {
			rules = append(rules, base)
		}
		for _, match := range matches {
			found := base
			found.Path = cmp.Or(match.at("path").text("value"), "/")
			found.Match = cmp.Or(gatewayMatches[match.at("path").text("type")], Prefix)
			found.OnlyGET = match.text("method") == "GET"
			found.Conditional = match.has("method") && !found.OnlyGET ||
				match.has("headers") || match.has("queryParams")
			rules = append(rules, found)
		}
	}
	return rules
}

package kinds

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// GatewayGroup is the API group of the Gateway API.
const GatewayGroup = gatewayv1.GroupName

var gatewayVersions = []string{"v1", "v1beta1", "v1alpha3", "v1alpha2"}

// The routes of the Gateway API.
var (
	HTTPRoute = gatewayRoute("HTTPRoute", "httproutes", httpRules)
	GRPCRoute = gatewayRoute("GRPCRoute", "grpcroutes", grpcRules)
	// The fields of the other three are a part of those of an HTTPRoute.
	TLSRoute = gatewayRoute("TLSRoute", "tlsroutes", httpRules)
	TCPRoute = gatewayRoute("TCPRoute", "tcproutes", httpRules)
	UDPRoute = gatewayRoute("UDPRoute", "udproutes", httpRules)

	GatewayRoutes = []Kind{HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute}
)

func gatewayRoute(name, resource string, rules func(Object) []Rule) Kind {
	private := slices.Concat(
		under("spec.", "hostnames", "rules.matches.path", "rules.matches.method"),
		each(under("spec.rules.matches.", "headers.", "queryParams."), "type", "name", "value"),
		under("spec.rules.filters.", "requestRedirect", "urlRewrite.path"),
	)
	return describe(Descriptor{
		Kind: Kind{Group: GatewayGroup, Kind: name}, Resource: resource, Plural: name + "s",
		Versions: gatewayVersions, Reading: Always,
		Keep: slices.Concat(
			private, under("spec.", "useDefaultGateways", "rules.filters.type"),
			under("spec.rules.backendRefs.", "group", "kind", "namespace", "name", "port", "weight", "filters.type"),
			each([]string{"spec.parentRefs.", "status.parents.parentRef."},
				"group", "kind", "namespace", "name", "sectionName", "port"),
			conditions("status.parents.conditions"),
			under("status.parents.", "controllerName", "conditions.observedGeneration"),
		),
		AnnotationNames: true,
		Private:         slices.Concat(private, []string{"status.parents.conditions.message"}),
		Role:            Routes, Rules: rules, CrossesNamespaces: true,
	})
}

var (
	privateListenerFields = []string{
		"spec.listeners.hostname", "spec.listeners.tls.certificateRefs.name", "status.listeners.conditions.message",
	}
	listenerFields = slices.Concat(
		privateListenerFields,
		under("spec.listeners.", "name", "port", "protocol", "allowedRoutes"),
		each([]string{"status.conditions.", "status.listeners.conditions."}, "type", "status", "reason"),
		[]string{"status.listeners.name"},
	)
)

// What a route needs in order to be accepted.
var (
	Gateway = describe(Descriptor{
		Kind:     Kind{Group: GatewayGroup, Kind: "Gateway"},
		Resource: "gateways", Plural: "Gateways", ShortNames: []string{"gtw"}, Versions: gatewayVersions,
		Reading: Always,
		Keep: slices.Concat(
			listenerFields, under("spec.", "gatewayClassName", "allowedListeners", "defaultScope"),
			[]string{"status.addresses.value"},
		),
		Private: slices.Concat(privateListenerFields, []string{"status.addresses.value"}),
	})
	ListenerSet = describe(Descriptor{
		Kind:     Kind{Group: GatewayGroup, Kind: "ListenerSet"},
		Resource: "listenersets", Plural: "ListenerSets", Versions: v1,
		Keep:    slices.Concat(listenerFields, []string{"spec.parentRef"}),
		Private: privateListenerFields,
	})
	ReferenceGrant = describe(Descriptor{
		Kind:     Kind{Group: GatewayGroup, Kind: "ReferenceGrant"},
		Resource: "referencegrants", Plural: "ReferenceGrants", Versions: gatewayVersions,
		Keep: under("spec.", "from.group", "from.kind", "from.namespace", "to.group", "to.kind", "to.name"),
	})
)

var invalidSpec = []Rule{{Unknown: "a spec that the API server would refuse", Elsewhere: true}}

// httpRules returns a Rule for each match of each of the route's rules.
func httpRules(route Object) []Rule {
	spec, err := Decode[gatewayv1.HTTPRouteSpec](route, "spec")
	if err != nil {
		return invalidSpec
	}
	var rules []Rule
	for i, written := range spec.Rules {
		rule := Rule{Hosts: hostnames(spec.Hostnames), Path: "/", Match: Prefix}
		for j, ref := range written.BackendRefs {
			rule.addBackend(route, ref.BackendRef, i, j)
			for _, filter := range ref.Filters {
				rule.addFilter(gatewayv1.HTTPRouteFilter{Type: filter.Type})
			}
		}
		for _, filter := range written.Filters {
			rule.addFilter(filter)
		}
		if len(written.Matches) == 0 {
			rules = append(rules, rule)
		}
		for _, match := range written.Matches {
			rules = append(rules, withHTTPMatch(rule, match))
		}
	}
	return rules
}

func withHTTPMatch(rule Rule, match gatewayv1.HTTPRouteMatch) Rule {
	path := ptr.Deref(match.Path, gatewayv1.HTTPPathMatch{})
	rule.Path = ptr.Deref(path.Value, "/")
	switch ptr.Deref(path.Type, gatewayv1.PathMatchPathPrefix) {
	case gatewayv1.PathMatchExact:
		rule.Match = Exact
	case gatewayv1.PathMatchRegularExpression:
		rule.Match = Pattern
	}
	rule.Method = string(ptr.Deref(match.Method, ""))
	for _, header := range match.Headers {
		rule.Headers = addMatch(rule.Headers, strings.ToLower(string(header.Name)), header.Value, header.Type)
	}
	for _, parameter := range match.QueryParams {
		rule.Query = addMatch(rule.Query, string(parameter.Name), parameter.Value, parameter.Type)
	}
	rule.Conditional = cmp.Or(rule.Method, "GET") != "GET" || len(rule.Headers)+len(rule.Query) > 0
	return rule
}

// addMatch ignores a second match for one name, as the Gateway API asks.
func addMatch[T ~string](matches []ValueMatch, name, value string, matchType *T) []ValueMatch {
	if slices.ContainsFunc(matches, func(match ValueMatch) bool { return match.Name == name }) {
		return matches
	}
	return append(matches, ValueMatch{name, value, isPattern(matchType)})
}

func isPattern[T ~string](matchType *T) bool { return ptr.Deref(matchType, "") == "RegularExpression" }

func grpcRules(route Object) []Rule {
	spec, err := Decode[gatewayv1.GRPCRouteSpec](route, "spec")
	if err != nil {
		return invalidSpec
	}
	var rules []Rule
	for i, written := range spec.Rules {
		rule := Rule{Hosts: hostnames(spec.Hostnames), Path: "/", Match: Prefix}
		filters := written.Filters
		for j, ref := range written.BackendRefs {
			rule.addBackend(route, ref.BackendRef, i, j)
			filters = append(filters, ref.Filters...)
		}
		for _, filter := range filters {
			rule.addFilter(gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterType(filter.Type)})
		}
		if len(written.Matches) == 0 {
			rules = append(rules, rule)
		}
		for _, match := range written.Matches {
			rules = append(rules, withGRPCMatch(rule, match))
		}
	}
	return rules
}

// withGRPCMatch turns a service and a method into a path, since a gRPC call is a request for /SERVICE/METHOD.
func withGRPCMatch(rule Rule, match gatewayv1.GRPCRouteMatch) Rule {
	const anyName = "[^/]+"
	named := ptr.Deref(match.Method, gatewayv1.GRPCMethodMatch{})
	service, method := ptr.Deref(named.Service, ""), ptr.Deref(named.Method, "")
	switch {
	case isPattern(named.Type):
		rule.Match = Pattern
		rule.Path = fmt.Sprintf("/(?:%s)/(?:%s)", cmp.Or(service, anyName), cmp.Or(method, anyName))
	case method == "":
		rule.Path = "/" + service
	case service == "":
		rule.Match = Pattern
		rule.Path = "/" + anyName + "/" + regexp.QuoteMeta(method)
	default:
		rule.Match = Exact
		rule.Path = "/" + service + "/" + method
	}
	for _, header := range match.Headers {
		rule.Headers = addMatch(rule.Headers, strings.ToLower(string(header.Name)), header.Value, header.Type)
	}
	rule.Conditional = len(rule.Headers) > 0
	return rule
}

func hostnames(written []gatewayv1.Hostname) []string {
	var hosts []string
	for _, host := range written {
		hosts = append(hosts, string(host))
	}
	return hosts
}

func (r *Rule) addBackend(route Object, ref gatewayv1.BackendRef, ruleIndex, refIndex int) {
	isUnused := ptr.Deref(ref.Weight, 1) == 0
	if ptr.Deref(ref.Group, "") != "" || string(ptr.Deref(ref.Kind, "Service")) != Service.Kind {
		r.Elsewhere = r.Elsewhere || !isUnused
		kind := Kind{Group: string(ptr.Deref(ref.Group, "")), Kind: string(ptr.Deref(ref.Kind, "Service"))}
		r.OtherBackend = kind.String() + "/" + string(ref.Name)
		return
	}
	at := fmt.Sprintf("/spec/rules/%d/backendRefs/%d", ruleIndex, refIndex)
	r.Backends = append(r.Backends, Backend{
		Namespace: cmp.Or(string(ptr.Deref(ref.Namespace, "")), route.GetNamespace()),
		Name:      string(ref.Name), NameAt: at + "/name",
		Port: intstr.FromInt32(ptr.Deref(ref.Port, 0)), PortAt: at + "/port",
		Unused: isUnused,
	})
}

func (r *Rule) addFilter(filter gatewayv1.HTTPRouteFilter) {
	switch {
	case filter.Type == gatewayv1.HTTPRouteFilterRequestHeaderModifier,
		filter.Type == gatewayv1.HTTPRouteFilterResponseHeaderModifier, filter.Type == gatewayv1.HTTPRouteFilterCORS:
		// These do not change where the request goes.
	case filter.Type == gatewayv1.HTTPRouteFilterRequestMirror:
		r.Mirrors = true
	case filter.URLRewrite != nil:
		r.Rewrite = filter.URLRewrite.Path
	case filter.RequestRedirect != nil:
		r.Redirect = filter.RequestRedirect
		r.Elsewhere = true
	default:
		r.Unknown = "a filter of type " + string(filter.Type)
		r.Elsewhere = r.Elsewhere || len(r.Backends) == 0
	}
}

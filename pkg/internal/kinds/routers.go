package kinds

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// OpenShiftRoute is the kind of OpenShift's Routes.
var OpenShiftRoute = describe(Descriptor{
	Kind: Kind{Group: "route.openshift.io", Kind: "Route"}, Resource: "routes", Plural: "OpenShift Routes",
	Versions: v1, Reading: Always,
	Keep: slices.Concat(
		under("spec.", "host", "path", "port.targetPort", "tls.termination"),
		each([]string{"spec.to.", "spec.alternateBackends."}, "kind", "name", "weight"),
	),
	Private: []string{"spec.host", "spec.path"},
	Role:    Routes, Rules: openShiftRules,
})

func openShiftRules(route Object) []Rule {
	spec := fieldsOf(route).at("spec")
	rule := Rule{Hosts: nonEmpty(spec.text("host")), Path: spec.text("path"), Match: Prefix}
	speaks := PlainHTTP
	if ending := strings.ToLower(spec.at("tls").text("termination")); ending == "passthrough" || ending == "reencrypt" {
		speaks = TLS
	}
	for _, to := range append([]fields{spec.at("to")}, spec.list("alternateBackends")...) {
		rule.Backends = append(rule.Backends, Backend{
			Namespace: route.GetNamespace(), Name: to.text("name"), NameAt: to.pointer + "/name",
			Port: spec.at("port").port("targetPort"), PortAt: "/spec/port/targetPort", PodPort: true,
			Speaks: speaks, Unused: to.weighsNothing(),
		})
	}
	return []Rule{rule}
}

// TraefikRoutes are Traefik's kinds, in the group of version 3 and in the one before.
var TraefikRoutes = []Kind{
	traefikRoute("traefik.io", "IngressRoute", "ingressroutes"),
	traefikRoute("traefik.io", "IngressRouteTCP", "ingressroutetcps"),
	traefikRoute("traefik.io", "IngressRouteUDP", "ingressrouteudps"),
	traefikRoute("traefik.containo.us", "IngressRoute", "ingressroutes"),
	traefikRoute("traefik.containo.us", "IngressRouteTCP", "ingressroutetcps"),
	traefikRoute("traefik.containo.us", "IngressRouteUDP", "ingressrouteudps"),
}

func traefikRoute(group, name, resource string) Kind {
	return describe(Descriptor{
		Kind: Kind{Group: group, Kind: name}, Resource: resource, Plural: name + "s",
		Versions: []string{"v1alpha1"}, Reading: Always,
		Keep: slices.Concat(
			[]string{"spec.routes.match", "spec.routes.middlewares.name"},
			under("spec.routes.services.", "kind", "namespace", "name", "port", "scheme", "weight"),
		),
		Private: []string{"spec.routes.match"},
		Role:    Routes, Rules: traefikRules, CrossesNamespaces: true,
	})
}

var (
	traefikMatcher  = regexp.MustCompile(`(\w+)\(([^()]*)\)`)
	traefikArgument = regexp.MustCompile("[`\"]([^`\"]*)[`\"]")
	traefikSchemes  = map[string]Protocol{"http": PlainHTTP, "h2c": PlainHTTP, "https": TLS}
)

func traefikRules(object Object) []Rule {
	var rules []Rule
	for _, route := range fieldsOf(object).at("spec").list("routes") {
		rule := traefikMatch(route.text("match"))
		for _, service := range route.list("services") {
			// A name such as api@internal is that of one of Traefik's own providers.
			isOwn := strings.Contains(service.text("name"), "@")
			if isOwn || cmp.Or(service.text("kind"), Service.Kind) != Service.Kind {
				rule.Elsewhere = true
				continue
			}
			backend := service.backend(object)
			backend.Speaks = traefikSchemes[service.text("scheme")]
			backend.Unused = service.weighsNothing()
			rule.Backends = append(rule.Backends, backend)
		}
		rules = append(rules, rule)
	}
	return rules
}

// traefikMatch reads hosts and a path from an expression. Anything more makes the rule conditional.
func traefikMatch(expression string) Rule {
	rule := Rule{Match: TextPrefix, Conditional: strings.Contains(expression, "!")}
	for _, matcher := range traefikMatcher.FindAllStringSubmatch(expression, -1) {
		var arguments []string
		for _, quoted := range traefikArgument.FindAllStringSubmatch(matcher[2], -1) {
			arguments = append(arguments, quoted[1])
		}
		switch name := matcher[1]; {
		case name == "Host", name == "HostSNI":
			rule.Hosts = append(rule.Hosts, slices.DeleteFunc(arguments, isAnyHost)...)
		case name == "PathPrefix" && rule.Path == "" && len(arguments) == 1:
			rule.Path = arguments[0]
		case name == "Path" && rule.Path == "" && len(arguments) == 1:
			rule.Path = arguments[0]
			rule.Match = Exact
		default:
			rule.Conditional = true
		}
	}
	return rule
}

func isAnyHost(host string) bool { return host == "*" }

// VirtualService is the kind of Istio's routes.
var VirtualService = describe(Descriptor{
	Kind:     Kind{Group: "networking.istio.io", Kind: "VirtualService"},
	Resource: "virtualservices", Plural: "VirtualServices", ShortNames: []string{"vs"},
	Versions: []string{"v1", "v1beta1", "v1alpha3"}, Reading: Always,
	Keep: slices.Concat(
		under("spec.", "hosts", "gateways", "http.match.uri", "http.match.headers"+Emptied),
		each(under("spec.", "http.route.", "tcp.route.", "tls.route."),
			"destination.host", "destination.port.number", "weight"),
	),
	Private: []string{"spec.hosts", "spec.http.match.uri"},
	Role:    Routes, Rules: istioRules, CrossesNamespaces: true,
})

func istioRules(object Object) []Rule {
	spec := fieldsOf(object).at("spec")
	var rules []Rule
	for _, entry := range slices.Concat(spec.list("http"), spec.list("tcp"), spec.list("tls")) {
		base := Rule{Hosts: slices.DeleteFunc(spec.texts("hosts"), isAnyHost), Match: TextPrefix}
		routes := entry.list("route")
		for _, route := range routes {
			if backend, inCluster := istioDestination(object, route.at("destination")); inCluster {
				backend.Unused = len(routes) > 1 && (route.weighsNothing() || !route.has("weight"))
				base.Backends = append(base.Backends, backend)
			}
		}
		base.Elsewhere = len(routes) == 0 || len(base.Backends) < len(routes)
		matches := entry.list("match")
		if len(matches) == 0 {
			rules = append(rules, base)
		}
		for _, match := range matches {
			rules = append(rules, istioMatch(base, match))
		}
	}
	return rules
}

func istioMatch(rule Rule, match fields) Rule {
	uri := match.at("uri")
	rule.Path = cmp.Or(uri.text("exact"), uri.text("regex"), uri.text("prefix"))
	rule.Conditional = rule.Path == "" || match.has("headers")
	if uri.has("exact") {
		rule.Match = Exact
	} else if uri.has("regex") {
		rule.Match = Pattern
	}
	return rule
}

// istioDestination reads a host as Istio does: a name without a dot is in the
// route's own namespace, and any other is taken as it stands.
func istioDestination(route Object, destination fields) (backend Backend, inCluster bool) {
	backend = Backend{
		Namespace: route.GetNamespace(), Name: destination.text("host"), NameAt: destination.pointer + "/host",
		Port: destination.at("port").port("number"), PortAt: destination.pointer + "/port/number",
		MayBeForeign: true, // a ServiceEntry or another cluster of the mesh can supply it
	}
	labels := strings.Split(backend.Name, ".")
	if len(labels) > 3 && labels[2] == "svc" {
		backend.Name = labels[0]
		backend.Namespace = labels[1]
		backend.NameAt = ""
		return backend, true
	}
	return backend, len(labels) == 1
}

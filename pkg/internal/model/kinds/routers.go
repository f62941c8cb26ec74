package kinds

import (
	"cmp"
	"slices"
	"strings"
)

// OpenShiftRoute is the kind of OpenShift's Routes.
var OpenShiftRoute = describe(Descriptor{
	Kind: Kind{Group: "route.openshift.io", Kind: "Route"}, Resource: "routes", Plural: "OpenShift Routes",
	Versions: v1, Reading: Always,
	Keep: slices.Concat(
		under("spec.", "host", "path", "wildcardPolicy", "port.targetPort"),
		under("spec.tls.", "termination", "insecureEdgeTerminationPolicy"),
		conditions("status.ingress.conditions"),
		each([]string{"spec.to.", "spec.alternateBackends."}, "kind", "name", "weight"),
	),
	AnnotationNames: true,
	Private:         []string{"spec.host", "spec.path", "status.ingress.conditions.message"},
	Role:            Routes, Rules: openShiftRules,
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
			Speaks: speaks, Unused: to.hasZeroWeight(),
		})
	}
	return []Rule{rule}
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
				backend.Unused = len(routes) > 1 && (route.hasZeroWeight() || !route.has("weight"))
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

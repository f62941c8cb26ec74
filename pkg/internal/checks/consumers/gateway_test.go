package consumers_test

import "testing"

const gatewayAPI = "gateway.networking.k8s.io/v1"

func gateway(id, listener string) string {
	return object(gatewayAPI, "Gateway", id, "spec: {listeners: [{name: web, port: 80, protocol: HTTP, "+listener+"}]}")
}

func route(id, parent string) string {
	return object(gatewayAPI, "HTTPRoute", id, "spec: {parentRefs: ["+parent+"], hostnames: [a.example.com], "+
		"rules: [{backendRefs: [{name: web, namespace: shop, port: 80}]}]}")
}

func judged(route, condition string) string {
	return with(route, "status: {parents: [{parentRef: {name: main}, conditions: [{"+condition+"}]}]}")
}

func TestListeners(t *testing.T) {
	const refused = "web error RouteNotAccepted"
	site := route("site", "{name: main}")
	outsider := route("site", "{name: main, namespace: edge}")
	bySelector := gateway("edge/main",
		"allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {open: a}}}}")
	among := func(objects ...string) []string { return append(objects, web, pod) }
	run(t, []scenario{
		{name: "a wildcard", objects: among(gateway("main", "hostname: '*.example.com'"), site)},
		{
			name: "another host", want: refused, mention: "b.example.com",
			objects: among(gateway("main", "hostname: b.example.com"), site),
		},
		{
			name: "another section", want: refused, mention: "NoListener",
			objects: among(gateway("main", ""), route("site", "{name: main, sectionName: tls}")),
		},
		{
			name: "another kind", want: refused,
			objects: among(gateway("main", "allowedRoutes: {kinds: [{kind: GRPCRoute}]}"), site),
		},
		{name: "its own namespace by default", objects: among(gateway("edge/main", ""), outsider), want: refused},
		{
			name:    "all namespaces",
			objects: among(gateway("edge/main", "allowedRoutes: {namespaces: {from: All}}"), outsider),
		},
		{name: "labels that are not known", objects: among(bySelector, outsider)},
		{
			name: "labels that do not match", want: refused,
			objects: among(bySelector, outsider, object("v1", "Namespace", "shop", "")),
		},
		{
			name: "one of two parents", want: "web warning RouteNotAccepted",
			objects: among(gateway("main", ""), route("site", "{name: main}, {name: main, port: 443}")),
		},
		{name: "a Gateway that is installed separately", objects: among(gateway("other", ""), site)},
		{
			name: "a Gateway that is in another namespace", want: refused, mention: "edge/main",
			objects: deployed(among(gateway("other", ""), gateway("edge/main", ""), site)...),
		},
	})
}

func TestStatusOfRoutes(t *testing.T) {
	const no = "type: Accepted, status: 'False', reason: UnsupportedValue, observedGeneration: 1"
	const unresolved = "type: ResolvedRefs, status: 'False', reason: BackendNotFound"
	site := route("site", "{name: main}")
	run(t, []scenario{
		{
			name: "refused", want: "web error RouteNotAccepted", mention: "UnsupportedValue",
			objects: deployed(web, pod, judged(site, no)),
		},
		{
			name:    "about an earlier spec",
			objects: deployed(web, pod, judged(route("site, generation: 2", "{name: main}"), no)),
		},
		{name: "about an earlier parent", objects: deployed(web, pod, judged(route("site", "{name: next}"), no))},
		{
			name: "the controller's word counts",
			objects: deployed(
				web, pod, gateway("main", "hostname: b.example.com"), judged(site, "type: Accepted, status: 'True'"),
			),
		},
		{
			name: "told once", want: "HTTPRoute/site error ServiceMissing",
			objects: deployed(service("other", webPort), pod, judged(site, unresolved)),
		},
	})
}

func TestReferenceGrants(t *testing.T) {
	site := route("edge/site", "{name: main}")
	grant := func(from, to string) string {
		return object(gatewayAPI+"beta1", "ReferenceGrant", "grant",
			"spec: {to: [{group: '', kind: Service, "+to+"}], "+
				"from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: "+from+"}]}")
	}
	refused := deployed(web, pod, judged(site, "type: ResolvedRefs, status: 'False', reason: RefNotPermitted"))
	run(t, []scenario{
		{name: "none", objects: []string{web, pod, site}, want: "web warning RouteNotAccepted", isFixed: true},
		{name: "for all Services", objects: []string{web, pod, site, grant("edge", "")}},
		{
			name: "for another Service", want: "web warning RouteNotAccepted", isFixed: true,
			objects: []string{web, pod, site, grant("edge", "name: db")},
		},
		{
			name: "for another namespace", want: "web warning RouteNotAccepted", isFixed: true,
			objects: []string{web, pod, site, grant("blog", "")},
		},
		{name: "a mesh needs none", objects: []string{web, pod, route("edge/site", "{kind: Service, name: web}")}},
		{
			name:    "the Service is installed separately",
			objects: []string{service("edge/x", webPort), podWith("edge/x", ""), site},
		},
	})
	run(t, []scenario{
		{
			name: "from the Service's side", namespace: "shop", want: "web error RouteNotAccepted",
			mention: "GrantMissing", isFixed: true,
			objects: refused,
		},
		{
			name: "from the route's side", namespace: "edge", want: "HTTPRoute/site error RouteNotAccepted",
			mention: "GrantMissing", isFixed: true,
			objects: refused,
		},
	})
}

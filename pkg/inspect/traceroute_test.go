package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
)

const (
	noRoute = "blocked: NoRouteMatches"
	// atEmpty is the verdict on a request that is routed to Service empty, and not to web.
	atEmpty = "blocked: SelectorMismatch"
)

func onPort80(name string) string { return "{service: {name: " + name + ", port: {number: 80}}}" }

func ingressPath(pathType, path, service string) string {
	return fmt.Sprintf("{pathType: %s, path: '%s', backend: %s}", pathType, path, onPort80(service))
}

func ingressOfClass(class, name, metadata, spec string) string {
	return object("networking.k8s.io/v1", "Ingress", name, metadata,
		"spec: {ingressClassName: "+class+", "+spec+"}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}")
}

func forHost(host string, paths ...string) string {
	return "rules: [{host: '" + host + "', http: {paths: [" + strings.Join(paths, ", ") + "]}}]"
}

// sites has routes to Service web, which works, and to Service empty, which does not.
func sites(more ...any) []any {
	return shop(append([]any{
		service("empty", "app=wbe", toHTTP),
		object("networking.k8s.io/v1", "IngressClass", "nginx", "", "spec: {controller: k8s.io/ingress-nginx}"),
		object("networking.k8s.io/v1", "IngressClass", "alb", "", "spec: {controller: ingress.k8s.aws/alb}"),
		ingressOfClass("nginx", "a", "", forHost("a.example.com", ingressPath("Prefix", "/", "empty"),
			ingressPath("Prefix", "/cart/", "web"), ingressPath("Exact", "/cart/x", "empty"))),
		ingressOfClass("nginx", "any", "", forHost("*.example.com", ingressPath("Prefix", "/shop", "web"))),
	}, more...)...)
}

func TestTraceMatchesAnIngress(t *testing.T) {
	fallback := func(class, rules string) []any {
		return sites(ingressOfClass(class, "rest", "", rules+"defaultBackend: "+onPort80("web")))
	}
	pattern := func(class, metadata, path string) []any {
		rules := forHost("z.test", ingressPath("ImplementationSpecific", path, "web"))
		return sites(ingressOfClass(class, "z", metadata, rules))
	}
	nginx := func(annotation string) string { return "annotations: {nginx.ingress.kubernetes.io/" + annotation + "}" }
	useRegex := nginx("use-regex: 'true'")
	twin := ingressOfClass("alb", "twin", "", forHost("a.example.com", ingressPath("Prefix", "/", "web")))
	runWays(t, "", []way{
		{"the longest path", "https://a.example.com/cart", sites(), "reachable", "/cart/"},
		{"whole segments", "https://a.example.com/carts", sites(), atEmpty, ""},
		{"a path has a case", "https://A.example.com./Cart", sites(), atEmpty, ""},
		{"exact wins", "a.example.com/cart/x?y=z", sites(), atEmpty, "exactly"},
		{"an exact host wins", "https://a.example.com/shop", sites(), atEmpty, ""},
		{"a wildcard", "https://b.example.com/shop/1", sites(), "reachable", "*.example.com"},
		{"is one label", "https://c.b.example.com/shop", sites(), noRoute, "No route has the host"},
		{"and not none", "https://example.com/shop", sites(), noRoute, "No route has the host"},
		{"no path", "https://b.example.com/x", sites(), noRoute, "/shop"},
		{"a typo", "https://a.exmaple.com/", sites(), noRoute, "a.example.com"},
		{"a pattern", "https://z.test/V2/x", pattern("nginx", useRegex, "/v[12]/"), "reachable", ""},
		{"that is not turned on", "https://z.test/v2/x", pattern("nginx", "", "/v[12]/"), "unknown", "use-regex"},
		{"a glob", "https://z.test/v/x", pattern("alb", "", "/v/*"), "unknown", "up to the controller"},
		{"that starts otherwise", "https://z.test/x", pattern("alb", "", "/v/*"), noRoute, ""},
		{"a default backend", "https://other.test/", fallback("nginx", ""), "reachable", "default backend"},
		{"of another class", "https://b.example.com/x", fallback("alb", ""), noRoute, ""},
		{"beside other hosts", "https://other.test/",
			fallback("nginx", forHost("z.test", ingressPath("Exact", "/", "web"))+", "), "unknown", "other hosts"},
		{"two classes", "https://a.example.com/", sites(twin), "partial: SelectorMismatch", "class alb"},
		{"an alias", "https://y.test/", pattern("nginx", nginx("server-alias: 'x.test, y.test'"), "/"), "unknown",
			"server-alias"},
		{"www", "https://www.z.test/", pattern("nginx", nginx("from-to-www-redirect: 'true'"), "/"), "unknown",
			"redirect"},
		{"no routes were read", "https://a.example.com/", shop(), "unknown", "no routes"},
	})
}

func TestTraceGoesOnFromTheController(t *testing.T) {
	nginx := func(pods ...string) string {
		const labels = "app.kubernetes.io/name=ingress-nginx,app.kubernetes.io/component=controller"
		return placedIn("edge", app{name: "nginx", labels: labels, pods: pods})
	}
	balancer := placedIn("edge", service("nginx", "app.kubernetes.io/name=ingress-nginx", toHTTP))
	ownOnly := networkPolicy("in", "podSelector: {}, ingress: [{from: [{podSelector: {}}]}]")
	const url = "a.example.com/cart"
	runWays(t, "", []way{
		{"closed to all", url, sites(networkPolicy("in", "podSelector: {}")), "blocked: NetworkPolicyBlocksPort", ""},
		{"open to some", url, sites(ownOnly), "unknown", "controller's Pods are not known"},
		{"closed to the controller", url, sites(ownOnly, nginx(ready)), "blocked: PolicyDeniesIngress",
			"Admit Deployment/nginx on 8080/TCP, and no one else. Then reachable."},
		{"it crashes", url, sites(nginx(crashing), balancer), "blocked: ControllerDown", "ContainerCrashing"},
		{"its Service has a wrong port", "http://" + url,
			sites(nginx(ready), strings.Replace(balancer, "8080", "htp", 1)),
			"blocked: NamedPortUnresolved", "edge/nginx"},
		{"no one may connect to it", "http://" + url,
			sites(nginx(ready), balancer, placedIn("edge", networkPolicy("in", "podSelector: {}"))),
			"blocked: NetworkPolicyBlocksPort", "edge/nginx"},
		{"one of two crashes", url, sites(nginx(crashing, ready), balancer), "reachable", ""},
		{"headless", url, sites(service("web", "app=web", "clusterIP: None, "+toHTTP)), "reachable", ""},
	})
}

const (
	gatewayAPI     = "gateway.networking.k8s.io/v1"
	toWeb, toEmpty = "backendRefs: [{name: web, port: 80}]", "backendRefs: [{name: empty, port: 80}]"
	plainListener  = "{name: http, port: 80, protocol: HTTP, hostname: '*.example.com'}"
	secureListener = "{name: https, port: 443, protocol: HTTPS, hostname: '*.example.com'}"
)

func routeOn(section, name, spec string) string {
	parent := "{name: edge, sectionName: " + section + "}"
	return object(gatewayAPI, "HTTPRoute", name, "", "spec: {parentRefs: ["+parent+"], "+spec+"}")
}

func behindGateway(listeners string, routes ...any) []any {
	gateway := object(gatewayAPI, "Gateway", "edge", "", "spec: {listeners: ["+listeners+"]}")
	return shop(append(routes, service("empty", "app=wbe", toHTTP), gateway)...)
}

func TestTraceMatchesAGatewayRule(t *testing.T) {
	with := func(rules ...string) []any {
		return behindGateway(plainListener, routeOn("http", "site", "rules: [{"+strings.Join(rules, "}, {")+"}]"))
	}
	split := func(weight string) []any {
		return with("backendRefs: [{name: web, port: 80}, {name: empty, port: 80, weight: " + weight + "}]")
	}
	when := func(match string) string { return "matches: [{" + match + "}], " }
	byHeader, byPattern := when("headers: [{name: h, value: v}]"), when("path: {type: RegularExpression, value: /x.*}")
	const url = "http://c.b.example.com/x"
	runWays(t, "", []way{
		{"a wildcard is many labels", url, with(toWeb), "reachable", ""},
		{"the first of equals", url, with(toEmpty, toWeb), atEmpty, ""},
		{"the longest prefix", url, with(toEmpty, when("path: {value: /x}")+toWeb), "reachable", ""},
		{"a plain request has no header", url, with(byHeader+toEmpty, toWeb), "reachable", "another rule"},
		{"only with a header", url, with(byHeader + toWeb), noRoute, "with header h"},
		{"it is a GET", url, with(toWeb, when("method: GET")+toEmpty), atEmpty, ""},
		{"and no POST", url, with(toWeb, when("method: POST")+toEmpty), "reachable", ""},
		{"a pattern", url, with(toWeb, byPattern+toEmpty), atEmpty, ""},
		{"has no set place", url, with(when("path: {value: /x}")+toWeb, byPattern+toEmpty),
			"unknown: SelectorMismatch", "comes first"},
		{"a share", url, split("1"), "partial: SelectorMismatch", ""},
		{"no share", url, split("0"), "reachable", ""},
		{"a redirect", url, with("filters: [{type: RequestRedirect, requestRedirect: {hostname: z.test}}]"),
			"reachable", "302 to http://z.test/x"},
		{"no backend", url, with(""), noRoute, "no Service"},
	})
}

func TestTraceTakesAGatewayListener(t *testing.T) {
	const host = "hostnames: [a.example.com], "
	both := plainListener + ", " + secureListener
	const toHTTPS = host + "rules: [{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}]"
	redirect, loop := routeOn("http", "a-redirect", toHTTPS), routeOn("https", "loop", toHTTPS)
	plain := routeOn("http", "site", host+"rules: [{"+toWeb+"}]")
	secure := routeOn("https", "site", host+"rules: [{"+toWeb+"}]")
	const label = "gateway.networking.k8s.io/gateway-name=edge"
	withService := behindGateway(plainListener, plain, app{name: "proxy", labels: label, pods: []string{ready}},
		service("proxy", label, "type: NodePort, ports: [{port: 80, targetPort: 8080, nodePort: 30080}]"))
	const anyHost = "{name: https, port: 443, protocol: HTTPS}"
	const redirectTo = "rules: [{filters: [{type: RequestRedirect, requestRedirect: "
	anyLoop := routeOn("https", "loop", redirectTo+"{scheme: https}}]}]")
	toPort := routeOn("https", "port", redirectTo+"{port: 8443}}]}]")
	const own = ", {name: own, port: 80, protocol: HTTP, hostname: a.example.com}"
	runWays(t, "", []way{
		{"by the scheme", "https://a.example.com", behindGateway(both, redirect, secure), "reachable", ""},
		{"the other scheme", "http://a.example.com", behindGateway(both, redirect, secure), "reachable",
			"302 to https://a.example.com/; there, HTTPRoute/site"},
		{"a redirect to nothing", "http://a.example.com", behindGateway(both, redirect), noRoute, "302"},
		{"a loop", "http://a.example.com", behindGateway(both, redirect, loop), noRoute, "RedirectLoop"},
		{"no scheme", "a.example.com", behindGateway(both, redirect, secure), "reachable", ""},
		{"not on it", "https://a.example.com", behindGateway(both, plain), noRoute, "listener https"},
		{"TLS may end before", "https://a.example.com", behindGateway(plainListener, plain), "unknown", "ends TLS"},
		{"another port", "http://a.example.com:9999", behindGateway(plainListener, plain), "reachable", "port 9999"},
		{"that its Service maps", "http://a.example.com:30080", withService, "reachable", ""},
		{"or lacks", "http://a.example.com:9999", withService, "unknown", "Service proxy has port 9999"},
		{"a loop for any host", "https://a.test", behindGateway(anyHost, anyLoop), noRoute, "RedirectLoop"},
		{"is none on another port", "https://a.test", behindGateway(anyHost, toPort), "reachable", "a.test:8443"},
		{"a closer one", "http://a.example.com", behindGateway(plainListener+own, plain), noRoute, "listener own"},
		{"a host that it lacks", "http://a.test", behindGateway(both, routeOn("http", "site", "rules: [{"+toWeb+"}]")),
			noRoute, "*.example.com"},
	})
}

func TestTraceOfAServiceWithoutAClient(t *testing.T) {
	const noted = "No client was named"
	runWays(t, "", []way{
		{"a name", "web", shop(), "reachable", noted},
		{"a URL", "http://web.default.svc/", shop(), "reachable", noted},
		{"a workload", "deploy/web", shop(), "reachable", `"name":"web"`},
		{"a wrong port", "web.default:81", shop(), "blocked: PortNotOffered", noted},
		{"a policy", "default/web", shop(admitOnly("client")), "unknown", "it depends on the client"},
		{"a cluster IP", "10.96.0.7:80", shop(), "reachable", "is Service default/web"},
	})
	_, err := open(t, "1.34", shop()...).Trace(t.Context(), inspect.TraceQuery{Target: "db:5432"})
	if err == nil || !strings.Contains(err.Error(), "--from") {
		t.Errorf("a name that only a client can resolve: got %v", err)
	}
}

func TestTraceStopsAtTheFaultsOfARoute(t *testing.T) {
	site := func(class, metadata string, paths ...string) []any {
		return sites(ingressOfClass(class, "z", metadata, forHost("z.test", paths...)))
	}
	good, missing := ingressPath("Prefix", "/", "web"), ingressPath("Prefix", "/x", "wbe")
	onPort := func(number string) string { return strings.Replace(good, "80", number, 1) }
	unclaimed := object("networking.k8s.io/v1", "Ingress", "stale", "",
		"spec: {ingressClassName: haproxy, "+forHost("z.test", good)+"}")
	const secure = "annotations: {nginx.ingress.kubernetes.io/backend-protocol: HTTPS}"
	elastic := []any{
		app{name: "es", labels: "common.k8s.elastic.co/type=elasticsearch,ES/cluster-name=logs",
			container: "ports: [{name: https, containerPort: 9200}]"},
		service("web", "ES/cluster-name=logs", "ports: [{name: https, port: 80, targetPort: 9200}]"),
	}
	refused := object(gatewayAPI, "HTTPRoute", "a-refused", "", "spec: {parentRefs: [{name: edge}], rules: [{"+toEmpty+
		"}]}, status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'False'}]}]}")
	const url, gatewayURL = "https://z.test/x", "http://a.example.com"
	runWays(t, "", []way{
		{"no such Service", url, site("nginx", "", good, missing), "blocked: ServiceMissing", ""},
		{"on another path", "https://z.test/", site("nginx", "", good, missing), "reachable", ""},
		{"no such port", url, site("nginx", "", onPort("81")), "blocked: RoutePortMissing", ""},
		{"ingress-nginx takes the Pods' port", url, site("nginx", "", onPort("8080")), "reachable", ""},
		{"others do not", url, site("alb", "", onPort("8080")), "blocked: RoutePortMissing", ""},
		{"no such class", url, sites(unclaimed), "blocked: IngressClassMissing", ""},
		{"beside one that is served", url, append(site("nginx", "", good), unclaimed), "reachable", ""},
		{"plain to TLS", url, append(site("nginx", "", good), elastic...), "blocked: BackendProtocolMismatch", ""},
		{"TLS to TLS", url, append(site("nginx", secure, good), elastic...), "reachable", ""},
		{"refused", gatewayURL, behindGateway(plainListener, refused), "blocked: RouteNotAccepted", ""},
		{"it hides no other", gatewayURL,
			behindGateway(plainListener, refused, routeOn("http", "site", "rules: [{"+toWeb+"}]")), "reachable", ""},
		{"no such listener", gatewayURL, behindGateway(plainListener, routeOn("htp", "site", "rules: [{"+toWeb+"}]")),
			"blocked: RouteNotAccepted", ""},
	})
}

func TestTraceFromOtherRouters(t *testing.T) {
	openShift := func(more string) []any {
		byName := service("web", "app=web", "ports: [{port: 80, targetPort: http}]")
		return shop(byName, object("route.openshift.io/v1", "Route", "z", "",
			"spec: {host: z.test, to: {name: web}"+more+"}"))
	}
	istio := func(gateway string) string {
		return object("networking.istio.io/v1", "VirtualService", "y", "",
			"spec: {hosts: [y.test], gateways: ["+gateway+
				"], http: [{route: [{destination: {host: web}}]}, {match: [{uri: {prefix: /a}}], route: []}]}")
	}
	runWays(t, "", []way{
		{"OpenShift", "z.test", openShift(""), "reachable", ""},
		{"by the Pods' port", "z.test", openShift(", port: {targetPort: 8080}"), "reachable", ""},
		{"no TLS", "https://z.test", openShift(""), "unknown", "only plain HTTP"},
		{"only TLS", "http://z.test", openShift(", tls: {termination: edge}"), "unknown", "only HTTPS"},
		{"both", "http://z.test", openShift(", tls: {termination: edge, insecureEdgeTerminationPolicy: Allow}"),
			"reachable", ""},
		{"Istio takes the first rule", "y.test/a", shop(istio("edge")), "unknown", "→ web, but Istio's Gateways"},
		{"not for the mesh", "y.test/a", shop(istio("mesh")), noRoute, ""},
	})
}

func TestTraceReadsTraefiksExpressions(t *testing.T) {
	rule := func(match, service, more string) string {
		match = strings.NewReplacer("<", "(`", ">", "`)").Replace(match)
		return fmt.Sprintf("{match: '%s', services: [{name: %s, port: 80}], %s}", match, service, more)
	}
	route := func(name, spec string, rules ...string) string {
		return object("traefik.io/v1alpha1", "IngressRoute", name, "",
			"spec: {routes: ["+strings.Join(rules, ", ")+"], "+spec+"}")
	}
	with := func(rules ...string) []any { return sites(route("z", "", rules...)) }
	notAdmin := with(rule("Host<z.test> && !PathPrefix</admin>", "web", ""))
	either := with(rule("Host<z.test> || (Host<y.test> && PathPrefix</a>)", "web", ""))
	long := rule("Host<z.test> || Host<www.z.test> || Host<old.z.test>", "empty", "")
	const api = "Host<z.test> && PathPrefix</a>"
	bySchemes := sites(
		route("a", "entryPoints: [web]", rule(api, "empty", "")), route("b", "tls: {}", rule(api, "web", "")))
	runWays(t, "", []way{
		{"a prefix of text", "z.test/ab", with(rule(api, "web", "")), "reachable", ""},
		{"beside what is left out", "z.test/cart", notAdmin, "reachable", ""},
		{"what is left out", "z.test/admin", notAdmin, noRoute, ""},
		{"one host without a path", "z.test/cart", either, "reachable", ""},
		{"the other with it", "y.test/cart", either, noRoute, ""},
		{"the longest text wins", "z.test/a", with(rule(api, "web", ""), long), atEmpty, ""},
		{"unless a priority is set", "z.test/a", with(rule(api, "web", "priority: 99"), long), "reachable", ""},
		{"the route for HTTPS", "https://z.test/a", bySchemes, "reachable", ""},
		{"the route for HTTP", "http://z.test/a", bySchemes, atEmpty, ""},
		{"a header", "z.test/", with(rule("Host<z.test> && Header<a>", "web", "")), "unknown", "matcher Header"},
		{"no expression", "z.test/", with(rule("Host<z.test> &&", "web", "")), "unknown", "unusual form"},
	})
}

func TestAnUnresolvedReferenceStopsOnlyItsOwnRequests(t *testing.T) {
	const (
		url      = "http://a.example.com"
		bucket   = "{group: store.test, kind: Bucket, name: files}"
		onFiles  = "matches: [{path: {value: /files}}, {path: {value: /more}}], "
		toBucket = onFiles + "backendRefs: [" + bucket + "]"
		filter   = "filters: [{type: ExtensionRef, extensionRef: {group: auth.test, kind: Login, name: a}}], "
		refused  = "blocked: RouteNotAccepted"
	)
	with := func(reason string, rules ...string) []any {
		spec := "spec: {parentRefs: [{name: edge}], rules: [{" + strings.Join(rules, "}, {") + "}]}"
		if reason != "" {
			spec += ", status: {parents: [{parentRef: {name: edge}, conditions: " +
				"[{type: ResolvedRefs, status: 'False', reason: " + reason + "}]}]}"
		}
		return behindGateway(plainListener, object(gatewayAPI, "HTTPRoute", "site", "", spec))
	}
	redirect := onFiles + "filters: [{type: RequestRedirect, requestRedirect: {hostname: z.test}}]"
	runWays(t, "", []way{
		{"another kind", url + "/files", with("", toWeb, toBucket), "unknown", "Bucket.store.test/files"},
		{"that the controller refuses", url + "/files", with("InvalidKind", toWeb, toBucket), refused, "500"},
		{"or does not find", url + "/files", with("BackendNotFound", toWeb, toBucket), refused, "500"},
		{"the other rule", url, with("InvalidKind", toWeb, toBucket), "reachable", ""},
		{"a share", url, with("InvalidKind", "backendRefs: [{name: web, port: 80}, "+bucket+"]"),
			"partial: RouteNotAccepted", ""},
		{"a filter", url + "/files", with("InvalidKind", toWeb, onFiles+filter+toWeb), refused, ""},
		{"of another rule", url, with("InvalidKind", toWeb, onFiles+filter+toWeb), "reachable", ""},
		{"one of two", url, with("InvalidKind", filter+toWeb, toBucket), "unknown: RouteNotAccepted", ""},
		{"a redirect", url + "/files", with("UnsupportedProtocol", toWeb, redirect), "reachable", "302"},
	})
}

func TestAnUnknownWayToCallTheBackendIsNamed(t *testing.T) {
	const fastCGI = "annotations: {nginx.ingress.kubernetes.io/backend-protocol: FCGI}"
	byNginx := sites(ingressOfClass("nginx", "z", fastCGI, forHost("z.test", ingressPath("Prefix", "/", "web"))))
	byTraefik := shop(object("traefik.io/v1alpha1", "IngressRoute", "z", "",
		`spec: {routes: [{match: 'Host("z.test")', services: [{name: web, port: 80, healthCheck: {path: /up}}]}]}`))
	runWays(t, "", []way{
		{"a protocol", "http://z.test", byNginx, "unknown", "backend-protocol"},
		{"a health check", "http://z.test", byTraefik, "unknown", "healthCheck"},
	})
}

package inspect_test

import (
	"encoding/json"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
)

// behindTraefik has an Ingress for z.test that was made at a time of day, and a Traefik with a log.
func behindTraefik(created string, lines ...string) []any {
	const labels = "app.kubernetes.io/name=traefik"
	const pod = "container app of pod edge/traefik-0"
	return shop(
		object("networking.k8s.io/v1", "IngressClass", "traefik", "",
			"spec: {controller: traefik.io/ingress-controller}"),
		placedIn("edge", app{name: "traefik", labels: labels, pods: []string{ready}}),
		placedIn("edge", service("traefik", labels, toHTTP)),
		ingressOfClass("traefik", "site", "creationTimestamp: '2036-01-01T"+created+"Z'",
			"tls: [{hosts: [z.test], secretName: cert}], "+forHost("z.test", ingressPath("Prefix", "/app", "web"))),
		"==== START logs for "+pod+" ====\n"+strings.Join(lines, "\n")+"\n==== END logs for "+pod+" ====\n")
}

func TestTraceReadsTheLogOfTheController(t *testing.T) {
	const (
		url      = "https://z.test/app"
		rejects  = "unknown: ControllerRejectsRoute"
		noon     = "2036-01-01T12:00:00Z "
		anHourOn = "2036-01-01T13:00:00Z INF Still running"
		noSecret = noon + `ERR Error configuring TLS error="secret default/cert does not exist" ` +
			`ingress=site namespace=default`
		restored = noon + `I0101 12:00:00.1 7 ssl.go:67] "Adding secret to local store" name="default/cert"`
		tooBig   = noon + `[error] upstream sent too big header, server: z.test, request: "GET /app/x HTTP/1.1"`
		refused  = noon + `ERR failed to list: services is forbidden: User "a" cannot list resource "services"`
	)
	logged := func(lines ...string) []any { return behindTraefik("11:00:00", lines...) }
	callsNothing := []any{
		service("empty", "app=wbe", toHTTP),
		app{name: "web", labels: "app=web", container: httpPort + ", env: [{name: API_URL, value: 'http://empty:80'}]"},
	}
	runWays(t, "", []way{
		{"a missing Secret", url, logged(noSecret, anHourOn), "unknown: CertificateInvalid", "SecretMissing"},
		{"is nothing to plain HTTP", "http://z.test/app", logged(noSecret), "reachable", ""},
		{"nor once the routes were loaded again", url, behindTraefik("12:30:00", noSecret), "reachable", ""},
		{"or the Secret was loaded", url, logged(noSecret, restored), "reachable", ""},
		{"unless it is lost again", url, logged(restored, noSecret), "unknown: CertificateInvalid", "SecretMissing"},
		{"a fault behind it comes first", url, append(logged(noSecret), callsNothing...),
			"unknown: SelectorMismatch", "SecretMissing"},
		{"another Secret", url, logged(strings.Replace(noSecret, "/cert", "/cert-2", 1)), "reachable", ""},
		{"a request that failed", url, logged(tooBig), rejects, "too big header"},
		{"long ago", url, logged(tooBig, anHourOn), "reachable", ""},
		{"for another host", url, logged(strings.Replace(tooBig, "z.test", "a.z.test", 1)), "reachable", ""},
		{"for another path", url, logged(strings.Replace(tooBig, "/app", "/blog", 1)), "reachable", ""},
		{"to an earlier Pod", url, logged(tooBig + `, upstream: "http://10.9.9.9:8080/app/x"`), "reachable", ""},
		{"lost rights", url, logged(refused), rejects, "ServiceAccount"},
		{"what objects show", url, logged(noon + `ERR error="no servers found for default/web"`), "reachable", ""},
		{"a status that was not written", url,
			logged(noon + `ERR Error while updating ingress status ingress=site namespace=default`), "reachable", ""},
		{"the route by name", url, logged(noon + `ERR Bad rule ingress=site namespace=default`), rejects, "Bad rule"},
		{"another route to the Service", url,
			logged(noon + `ERR Cannot load Service/default/web: no grant http_route=r6 namespace=r2`), "reachable", ""},
		{"another route", url, logged(noon + `ERR Bad rule ingress=site-2 namespace=default`), "reachable", ""},
	})
}

func TestTraceNeverPrintsTheValueOfAHeader(t *testing.T) {
	const value = "blue-whale"
	byHeader := routeOn("http", "site", "rules: [{matches: [{headers: [{name: key, value: "+value+"}]}], "+toWeb+"}]")
	logged := behindTraefik("11:00:00", "2036-01-01T12:00:00Z ERR z.test refused "+value)
	for _, c := range []struct {
		url, header, says string
		objects           []any
	}{
		{"http://a.example.com/", "Key: " + value, `"verdict":"reachable"`, behindGateway(plainListener, byHeader)},
		{"http://a.example.com/", "Key: other", "with header key", behindGateway(plainListener, byHeader)},
		{"http://z.test/app", "Key: " + value, "z.test refused ***", logged},
	} {
		query := inspect.TraceQuery{Target: c.url, Headers: []string{c.header}}
		result, err := open(t, "1.34", c.objects...).Trace(t.Context(), query)
		printed, _ := json.Marshal(result)
		if err != nil || strings.Contains(string(printed), value) || !strings.Contains(string(printed), c.says) {
			t.Errorf("%s, want %q: %v, %s", c.header, c.says, err, printed)
		}
	}
}

func TestDoubtAboutARouteDoesNotHideABackendThatIsDown(t *testing.T) {
	site := func(paths ...string) []any {
		const snippet = "annotations: {nginx.ingress.kubernetes.io/server-snippet: x}"
		return sites(ingressOfClass("nginx", "z", snippet, forHost("z.test", paths...)))
	}
	down, up := ingressPath("Prefix", "/x", "empty"), ingressPath("Prefix", "/", "web")
	runWays(t, "", []way{
		{"the only backend", "z.test/x", site(down), atEmpty, "server-snippet"},
		{"one of two", "z.test/x", site(down, up), "unknown: SelectorMismatch", "server-snippet"},
	})
}

func TestExplainKnowsTheController(t *testing.T) {
	const labels = "app.kubernetes.io/name=ingress-nginx"
	onlyItself := networkPolicy("in",
		"podSelector: {matchLabels: {app: web}}, ingress: [{from: [{podSelector: {matchLabels: {app: web}}}]}]")
	for want, objects := range map[string][]any{
		"error ControllerDown": sites(
			placedIn("edge", app{name: "nginx", labels: labels, pods: []string{crashing}}),
			placedIn("edge", service("nginx", labels, toHTTP))),
		"warning PolicyDeniesIngress": sites(onlyItself),
	} {
		if got := gist(explain(t, "web", objects...).Findings); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachPortOfARouteIsCheckedForItsProtocol(t *testing.T) {
	objects := shop(
		app{name: "web", labels: "app=web", container: httpPort + ", readinessProbe: {httpGet: {port: 8080}}"},
		service("web", "app=web",
			"ports: [{name: a, port: 443, targetPort: 8080}, {name: https, port: 81, targetPort: 8080}]"),
		object("traefik.io/v1alpha1", "IngressRoute", "z", "", `spec: {routes: [
			{match: 'Host("a.test")', services: [{name: web, port: 443}]},
			{match: 'Host("b.test")', services: [{name: web, port: 81}]}]}`))
	runWays(t, "", []way{
		{"by its number", "http://a.test", objects, "unknown: BackendProtocolMismatch", "speaks TLS to port 443"},
		{"by its name", "http://b.test", objects, "unknown: BackendProtocolMismatch", "speaks TLS to port 81"},
	})
}

func TestAServiceThatTwoBackendsCallIsOneFault(t *testing.T) {
	calling := func(name, env string) app {
		return app{name: name, labels: "app=" + name, container: httpPort + ", env: [" + env + "]"}
	}
	const toDB, toAPI = "{name: DB_URL, value: 'http://db:80'}", "{name: API_URL, value: 'http://api:80'}"
	objects := shop(calling("web", toDB+", "+toAPI), calling("api", toDB), service("api", "app=api", toHTTP),
		app{name: "db", labels: "app=db", pods: []string{crashing}}, service("db", "app=db", toHTTP))
	found := traceOf(t, "", way{target: "web", objects: objects}).Findings
	if len(found) != 1 || found[0].Code != "ContainerCrashing" {
		t.Errorf("got %s, want one ContainerCrashing", gist(found))
	}
}

func TestTraceChecksWhatTheControllerNeeds(t *testing.T) {
	const url = "https://z.test/app"
	const wasMissing = `2036-01-01T12:00:00Z ERR error="middleware \"default-auth@kubernetescrd\" does not exist" ` +
		`routerName=default-site-z-test@kubernetes`
	const noUsers = `2036-01-01T12:00:00Z ERR Error while reading basic auth middleware ` +
		`error="secret 'default/users' not found" middlewareName=default-auth providerName=kubernetescrd`
	withMiddleware := func(spec string, log ...string) []any {
		const annotation = "annotations: {traefik.ingress.kubernetes.io/router.middlewares: default-auth@kubernetescrd}"
		return append(behindTraefik("11:00:00", log...),
			ingressOfClass("traefik", "site", annotation, forHost("z.test", ingressPath("Prefix", "/app", "web"))),
			object("traefik.io/v1alpha1", "Middleware", "auth", "", "spec: {"+spec+"}"))
	}
	withAuth := func(pods ...string) []any {
		return append(withMiddleware("forwardAuth: {address: 'http://auth.default/check'}", wasMissing),
			service("auth", "app=auth", toHTTP),
			app{name: "auth", labels: "app=auth", pods: append([]string{}, pods...)})
	}
	with := func(object string) []any { return append(behindTraefik("11:00:00"), object) }
	balancer := placedIn("edge", service("traefik", "app.kubernetes.io/name=traefik", "type: LoadBalancer, "+toHTTP))
	onlyUDP := service("web", "app=web", "ports: [{port: 80, targetPort: 8080, protocol: UDP}]")
	ofOlderGroup := object("traefik.containo.us/v1alpha1", "Middleware", "zip", "", "spec: {compress: {}}")
	withoutNamespace := append(withAuth(), ofOlderGroup, ingressOfClass("traefik", "site",
		"annotations: {traefik.ingress.kubernetes.io/router.middlewares: auth@kubernetescrd}",
		forHost("z.test", ingressPath("Prefix", "/app", "web"))))
	pattern := ingressOfClass("traefik", "site", "", forHost("z.test", ingressPath("Prefix", "/app(/|$)(.*)", "web")))
	runWays(t, "", []way{
		{"a Middleware without its namespace", url, withoutNamespace, "blocked: ControllerRejectsRoute",
			"Write default-auth@kubernetescrd"},
		{"a pattern for ingress-nginx", url, with(pattern), "blocked: NoRouteMatches", "as plain text"},
		{"the server for logins is down", url, withAuth(), "blocked: ScaledToZero", "first asks auth.default"},
		{"a Middleware that cannot be loaded", url, withMiddleware("basicAuth: {secret: users}", noUsers),
			"unknown: ControllerRejectsRoute", "default/users"},
		{"a list of client addresses", url, withMiddleware("ipAllowList: {sourceRange: [127.0.0.1/32]}"),
			"unknown", "only some client addresses"},
		{"the server for logins runs", url, withAuth(ready), "unknown", "whether to let the request in"},
		{"the load balancer has the port", "http://z.test/app", with(balancer), "reachable", ""},
		{"it lacks the port", url, with(balancer), "unknown", "edge/traefik has no port 443"},
		{"a backend's port is for UDP", url, with(onlyUDP), "unknown: RoutePortMissing", "all the same"},
	})
}

func TestExplainSearchesTheLogForEveryRouteOfAService(t *testing.T) {
	objects := append(behindTraefik("11:00:00", "2036-01-01T12:00:00Z ERR Bad rule ingress=zoo namespace=default"),
		ingressOfClass("traefik", "zoo", "", forHost("zoo.test", ingressPath("Prefix", "/", "web"))))
	got := explain(t, "web", objects...)
	if gist(got.Findings) != "warning ControllerRejectsRoute" || got.Findings[0].Subject.Name != "zoo" {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestTraceNamesARewriteThatTraefikIgnores(t *testing.T) {
	rewriting := ingressOfClass("traefik", "site", "annotations: {nginx.ingress.kubernetes.io/rewrite-target: /}",
		forHost("z.test", ingressPath("Prefix", "/app", "web")))
	runWays(t, "", []way{
		{"a note", "http://z.test/app", append(behindTraefik("11:00:00"), rewriting), "reachable", "Traefik ignores"},
	})
}

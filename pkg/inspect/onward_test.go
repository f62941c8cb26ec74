package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// logOf is the log of a Pod of the namespace default, as a dump has it.
func logOf(pod string, lines ...string) string {
	return fmt.Sprintf("==== START logs for container app of pod default/%s ====\n%s\n"+
		"==== END logs for container app of pod default/%[1]s ====\n", pod, strings.Join(lines, "\n"))
}

// chain is a client that calls web, which calls api, which calls db.
func chain(more ...any) []any {
	db := service("db", "app=db", "clusterIP: 10.96.0.9, ports: [{port: 5432, targetPort: 8080}]")
	return shop(append([]any{
		callerOf("web", "http://api"), callerOf("api", "postgres://db:5432"), service("api", "app=api", toHTTP),
		app{name: "db", labels: "app=db", pods: []string{}}, db,
	}, more...)...)
}

const (
	webFails = "2026-01-01T11:59:00Z ERROR GET /cart 502: GET http://api/items: 502 Bad Gateway"
	apiFails = "2026-01-01T11:59:00Z ERROR GET /items 502: dial tcp 10.96.0.9:5432: connect: connection refused"
)

func TestTraceGoesOnToTheRoot(t *testing.T) {
	dbUp := app{name: "db", labels: "app=db"}
	loadsHosts := app{name: "web", labels: "app=web", container: "envFrom: [{configMapRef: {name: hosts}}]"}
	old := strings.NewReplacer("11:59", "11:00").Replace
	const secretHost = "ERROR GET /items 500: dial tcp: lookup db.dta on 10.96.0.10:53: no such host"
	const crash = "ERROR GET /items 500: panic: nil pointer, password=hunter2"
	runWays(t, "deploy/client", []way{
		{"without logs, a fault further down is only a finding", "", chain(), "reachable: ScaledToZero",
			`"path":[{"apiVersion":"v1","kind":"Service","namespace":"default","name":"web"},`},
		{"logs on the whole way prove it", "", chain(logOf("web-0", webFails), logOf("api-0", apiFails)),
			"blocked: ScaledToZero", "web → api → db"},
		{"the first hop gets by without it", "", chain(logOf("api-0", apiFails)), "reachable: ScaledToZero", ""},
		{"old errors", "", chain(logOf("web-0", old(webFails)), logOf("api-0", old(apiFails))),
			"reachable: ScaledToZero", "no recent log shows"},
		{"errors before a recovery", "",
			chain(logOf("web-0", webFails), logOf("api-0", apiFails, "INFO connected to the database")),
			"reachable: ScaledToZero", "no recent log shows"},
		{"telemetry", "", chain(logOf("web-0", "ERROR failed to export spans: dial tcp db:5432: refused")),
			"reachable: ScaledToZero", "no recent log shows"},
		{"an error that is of no request", "", chain(logOf("web-0", "ERROR dial tcp db:5432: connection refused")),
			"partial: ScaledToZero", "web → db"},
		{"a host that only the log has", "", chain(dbUp, logOf("web-0", webFails), logOf("api-0", secretHost)),
			"blocked: NameNotResolved", "Use db.default"},
		{"errors that no object explains", "", chain(dbUp, logOf("web-0", webFails), logOf("api-0", crash)),
			"reachable: RequestsFail", `"severity":"info","message":"Pod default/api-0`},
		{"the name of a Pod, under a Service that works", "",
			chain(dbUp, callerOf("web", "postgres://db-0.db:5432"),
				logOf("web-0", "ERROR GET / 500: dial tcp: lookup db-0.db on 10.96.0.10:53: server misbehaving")),
			"blocked: NameNotResolved", "no Pod has the name db-0"},
		{"a ConfigMap that was corrected after the Pods started", "",
			chain(loadsHosts, object("v1", "ConfigMap", "hosts", "", "data: {API_URL: 'http://api'}"),
				logOf("web-0", "ERROR GET / 502: dial tcp: lookup apii on 10.96.0.10:53: no such host")),
			"blocked: NameNotResolved", "rollout restart deployment/web"},
		{"the cluster IP of a Service that is gone", "",
			chain(dbUp, logOf("web-0", "ERROR GET / 502: upstream http://10.96.94.65:80")),
			"reachable: RequestsFail", "no Service has this cluster IP"},
		{"a call that goes to an HTTP proxy", "",
			chain(dbUp, app{name: "web", labels: "app=web", container: "env: [{name: http_proxy, value: a.b.c}]"},
				logOf("web-0", "ERROR GET / 502: http://api/items gave 400")),
			"reachable: RequestsFail", "NO_PROXY does not cover api"},
		{"all is well", "", chain(dbUp), "reachable", "nothing stops the 2 known calls"},
	})
	leaky := traceOf(t, "deploy/client", way{objects: chain(dbUp, logOf("web-0", crash))})
	if text := asJSON(leaky); strings.Contains(text, "hunter2") || !strings.Contains(text, "nil pointer") {
		t.Errorf("the log is not quoted with its password masked: %s", text)
	}
}

func TestAPublicHostInALogIsACallOnlyIfItGaveNoAnswer(t *testing.T) {
	closed := func(line string) []any {
		return shop(logOf("web-0", line), networkPolicy("out",
			"podSelector: {matchLabels: {app: web}}, policyTypes: [Egress], egress: [{to: [{namespaceSelector: {}}]}]"))
	}
	runWays(t, "deploy/client", []way{
		{"no answer", "", closed(`ERROR POST /pay 502: Post "https://pay.example.com/": i/o timeout`),
			"blocked: PolicyDeniesEgress", "web → pay.example.com"},
		{"its own URL", "", closed("ERROR GET https://shop.example.com/cart 500"), "reachable: RequestsFail", ""},
		{"a referrer", "", closed(`[error] GET /cart: connect() to 127.0.0.1:9000 failed, from https://example.com/`),
			"reachable: RequestsFail", ""},
	})
}

func TestExplainReadsReadyLogsOnlyForANamedService(t *testing.T) {
	objects := chain(logOf("web-0", webFails), logOf("api-0", apiFails))
	named := explain(t, "web", objects...)
	if gist(named.Findings) != "error RequestsFail" || named.Findings[0].CausedBy.Name != "db" ||
		!strings.Contains(named.Findings[0].Fix.Command, "scale deployment/db") {
		t.Errorf("named: %s", asJSON(named))
	}
	if whole, _ := explainWeb(t, open(t, "1.34", objects...)); whole.Status != report.StatusHealthy {
		t.Errorf("in a whole namespace: %s", asJSON(whole))
	}
}

func TestExplainReadsTheLogsOfANamedWorkloadWithoutAService(t *testing.T) {
	worker := app{name: "worker", labels: "role=worker", container: "args: [work]"}
	source := open(t, "1.34", shop(worker, logOf("worker-0", "ERROR dial tcp: lookup wbe: no such host"))...)
	result, err := source.Explain(t.Context(), inspect.Query{Objects: []string{"deploy/worker"}})
	if err != nil || len(result.Others) != 1 || result.Others[0].Findings[0].Code != report.NameNotResolved {
		t.Errorf("got %s, %v", asJSON(result), err)
	}
}

// The Pods of kube-system can be thousands, and a call that no policy restricts does not depend on them.
func TestJudgingACallReadsLittleOfKubeSystem(t *testing.T) {
	withCluster(t, "a healthy call", func(c liveCluster) {
		c.Put(fakeapi.App("shop", "web", true)...)
		dns := fakeapi.App("kube-system", "kube-dns", true)
		for _, object := range dns {
			switch object := object.(type) {
			case *corev1.Service:
				object.Spec.Ports[0].Port, object.Spec.Ports[0].Protocol = 53, corev1.ProtocolUDP
			case *discoveryv1.EndpointSlice:
				object.Ports[0].Protocol = new(corev1.ProtocolUDP)
			}
		}
		c.Put(dns...)
		caller := fakeapi.Pod("shop", "api", 0, true)
		caller.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "WEB_HOST", Value: "web"}}
		c.Put(caller)
		result, _ := c.explain(shopWeb)
		requests := strings.Join(c.Requests("kube-system"), "\n")
		if verdictOf(result.Services[0]) != "healthy" || len(result.Notes) > 0 ||
			!strings.Contains(requests, "endpointslices") || strings.Contains(requests, "/pods") {
			c.t.Errorf("got %s after\n%s", asJSON(result), requests)
		}
	})
}

func TestExplainFindsACallToAMissingName(t *testing.T) {
	other := placedIn("data", service("cache", "app=cache", "ports: [{port: 6379}]"))
	for url, want := range map[string]string{
		"http://wbe":            "error NameNotResolved",
		"redis://cache:6379":    "error NameNotResolved",
		"http://nothing-alike":  "warning NameNotResolved",
		"https://a.example.com": "",
	} {
		_, result := explainWeb(t, open(t, "1.34", shop(other, callerOf("api", url))...))
		got := ""
		for _, caller := range result.Others {
			got += gist(caller.Findings)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestAPortThatIsNotOfferedIsAnErrorUnlessAnotherWorks(t *testing.T) {
	for urls, want := range map[string]string{
		"http://web:8080":             "error PortNotOffered",
		"http://web,https://web:8443": "info PortNotOffered",
	} {
		if got := gist(explain(t, "web", shop(callerOf("api", urls))...).Findings); got != want {
			t.Errorf("%s: got %q, want %q", urls, got, want)
		}
	}
}

func TestOneFixForAMistakeThatStopsManyClients(t *testing.T) {
	egress := func(rules string) string {
		return networkPolicy("out", "podSelector: {}, policyTypes: [Egress], egress: ["+rules+"]")
	}
	toTeam := func(team string) []any {
		rules := "{ports: [{port: 53, protocol: UDP}]}, " +
			"{to: [{namespaceSelector: {matchLabels: {team: " + team + "}}}]}"
		return shop(object("v1", "Namespace", "default", "", "status: {phase: Active}"), egress(rules))
	}
	runWays(t, "deploy/client", []way{
		{"a lost label", "", toTeam("default"), "blocked: PolicyDeniesEgress", "kubectl patch namespace default"},
		{"the label of another namespace", "", toTeam("pay"), "blocked: PolicyDeniesEgress", "apply -f -"},
		{"DNS over TCP only", "", shop(egress("{ports: [{port: 8080}]}, {ports: [{port: 53}]}")),
			"blocked: DNSUnreachable", "/spec/egress/1/ports/-"},
	})
}

func TestExplainTakesAURL(t *testing.T) {
	site := object("networking.k8s.io/v1", "Ingress", "site", "", "spec: {rules: [{host: shop.example.com, http: "+
		"{paths: [{path: /cart, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}")
	source := open(t, "1.34", shop(site)...)
	found, err := source.Explain(t.Context(), inspect.Query{Objects: []string{"http://shop.example.com/cart"}})
	if err != nil || len(found.Services) != 1 || found.Services[0].Name != "web" || len(found.Others) > 0 {
		t.Errorf("a URL with a route: %s, %v", asJSON(found), err)
	}
	lost, err := source.Explain(t.Context(), inspect.Query{Objects: []string{"http://shop.example.com/pay"}})
	if err != nil || len(lost.Others) != 1 || gist(lost.Others[0].Findings) != "error NoRouteMatches" {
		t.Errorf("a URL without one: %s, %v", asJSON(lost), err)
	}
}

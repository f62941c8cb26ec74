package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

func callerOf(name, url string) app {
	return app{name: name, labels: "app=" + name, container: "env: [{name: URL, value: '" + url + "'}]"}
}

func admitOnly(name string) string {
	return networkPolicy("in",
		"podSelector: {matchLabels: {app: web}}, ingress: [{from: [{podSelector: {matchLabels: {app: "+name+"}}}]}]")
}

func explainWeb(t *testing.T, source *inspect.Source) (report.Service, *report.Services) {
	t.Helper()
	result, err := source.Explain(t.Context(), inspect.Query{Namespace: "default"})
	if err != nil {
		t.Fatal(err)
	}
	for _, service := range result.Services {
		if service.Name == "web" {
			return service, result
		}
	}
	t.Fatal("no Service web")
	return report.Service{}, nil
}

func summarise(found []report.Finding) string {
	var words []string
	for _, finding := range found {
		words = append(words, fmt.Sprint(finding.Severity, " ", finding.Code))
	}
	return strings.Join(words, ", ")
}

func TestAMissingServiceInAConfigMapCountsIfOnlyOneWorkloadLoadsIt(t *testing.T) {
	loader := func(name string) app {
		return app{name: name, labels: "app=" + name, container: "envFrom: [{configMapRef: {name: hosts}}]"}
	}
	hosts := object("v1", "ConfigMap", "hosts", "", "data: {LEDGER_URL: 'http://ledger:80'}")
	for want, objects := range map[string][]any{
		"warning NameNotResolved": shop(hosts, loader("api")), "": shop(hosts, loader("api"), loader("cart")),
	} {
		result, err := open(t, "1.34", objects...).Explain(t.Context(), inspect.Query{Namespace: "default"})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, other := range result.Others {
			got += gist(other.Findings)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestExplainFindsACallerThatIsShutOut(t *testing.T) {
	const denied = "error PolicyDeniesIngress"
	api := callerOf("api", "http://web")
	idle := callerOf("api", "http://web")
	idle.pods = []string{}
	hosts := object("v1", "ConfigMap", "hosts", "", "data: {WEB_URL: 'http://web'}")
	heir := func(name string) app {
		return app{name: name, labels: "app=" + name, container: "envFrom: [{configMapRef: {name: hosts}}]"}
	}
	egress := func(rules string) string {
		return networkPolicy("out",
			"podSelector: {matchLabels: {app: api}}, policyTypes: [Egress], egress: ["+rules+"]")
	}
	anyPort := app{name: "api", labels: "app=api", container: "env: [{name: WEB_HOST, value: web}]"}
	twoPorts := service("web", "app=web", "ports: [{name: a, port: 80, targetPort: 8080}, {name: b, port: 90}]")
	second := networkPolicy("b", "podSelector: {}, ingress: [{ports: [{port: 90}]}]")
	cilium := object("cilium.io/v2", "CiliumNetworkPolicy", "c", "", "spec: {endpointSelector: {}}")
	crowd := shop(admitOnly("client"))
	for i := range 5 {
		crowd = append(crowd, callerOf(fmt.Sprint("api", i), "http://web"))
	}
	for _, test := range []way{
		{"admitted", "", shop(api, admitOnly("api")), "", ""},
		{"not admitted", "", shop(api, admitOnly("client")), denied, "Admit Deployment/api on 8080/TCP"},
		{"and nobody else is", "", shop(api, admitOnly("gone")), denied, "admits app=gone"},
		{"in another namespace", "", shop(placedIn("far", callerOf("api", "http://web.default")), admitOnly("api"),
			api),
			denied, "is in namespace far"},
		{"not let out", "", shop(api, egress("{ports: [{port: 53, protocol: UDP}]}")), "error PolicyDeniesEgress",
			""},
		{"without DNS", "", shop(api, egress("{ports: [{port: 8080}]}")), "error DNSUnreachable", "Then reachable"},
		{"scaled to zero", "", shop(idle, admitOnly("client")), "", ""},
		{"one port is enough", "", shop(anyPort, admitOnly("client"), twoPorts, second), "", ""},
		{"Cilium may admit it", "", shop(api, admitOnly("client"), cilium), "", ""},
		{"a shared ConfigMap", "", shop(hosts, heir("api"), heir("mail"), admitOnly("api")),
			"info PolicyDeniesIngress", "Deployment/mail"},
		{"of no use to any", "", shop(hosts, heir("api"), admitOnly("client")), "warning PolicyDeniesIngress",
			""},
		{"many", "", crowd, denied + ", " + denied + ", " + denied, "Deployment/api3 and Deployment/api4"},
	} {
		t.Run(test.name, func(t *testing.T) {
			web, _ := explainWeb(t, open(t, "1.34", test.objects...))
			isDegraded := web.Status == report.StatusDegraded
			if summarise(web.Findings) != test.want || !strings.Contains(asJSON(web), test.mention) ||
				isDegraded != (test.want != "" && !strings.HasPrefix(test.want, "info")) {
				t.Errorf("want %q with %q in\n%s", test.want, test.mention, asJSON(web))
			}
		})
	}
}

// withChange lays manifests over objects. A Pod among them is left out, as a chart has none.
func withChange(t *testing.T, objects []any, manifests ...any) *inspect.Source {
	t.Helper()
	var change strings.Builder
	for document := range strings.SplitSeq(fmt.Sprint(manifests...), "---\n") {
		if !strings.Contains(document, "kind: Pod,") {
			change.WriteString("---\n" + document)
		}
	}
	options := inspect.FileOptions{Stdin: strings.NewReader(change.String()), Namespace: "default"}
	source, err := open(t, "1.34", objects...).With([]string{"-"}, options)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestChangeNamesTheCallersThatLoseTheirWay(t *testing.T) {
	api := callerOf("api", "http://web")
	unresolving := api
	unresolving.podSpec = "dnsPolicy: Default"
	moved := service("web", "app=web", "ports: [{port: 81, targetPort: 8080}]")
	far := placedIn("far", callerOf("api", "http://web.default"))
	for _, test := range []struct {
		name           string
		before, change []any
		want           string
		isWorse        bool
	}{
		{"a policy", shop(api), []any{admitOnly("client")}, "error PolicyDeniesIngress", true},
		{"that admits it", shop(api), []any{admitOnly("api")}, "", false},
		{"in another namespace", shop(far), []any{admitOnly("client")}, "error PolicyDeniesIngress", true},
		{"shut out already", shop(api, admitOnly("client")), []any{admitOnly("web")},
			"error PolicyDeniesIngress", false},
		{"the port moves", shop(api), []any{moved}, "error PortNotOffered", true},
		{"and the caller with it", shop(api), []any{moved, callerOf("api", "http://web:81")},
			"error OutageDuringRollout", true},
		{"the caller alone moves", shop(api), []any{callerOf("api", "http://web:81")}, "error PortNotOffered", true},
		{"its resolver changes", shop(api), []any{unresolving}, "error NameNotResolved", true},
		{"the Service empties", shop(api), []any{service("web", "app=wbe", toHTTP)}, "error SelectorMismatch", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			web, _ := explainWeb(t, withChange(t, test.before, test.change...))
			if summarise(web.Findings) != test.want || (web.Effect == report.EffectWorse) != test.isWorse {
				t.Errorf("want %q in\n%s", test.want, asJSON(web))
			}
		})
	}
}

func TestChangeNamesACallerOfAnotherNamespace(t *testing.T) {
	before := shop(callerOf("api", "http://db.data"),
		placedIn("data", app{name: "db", labels: "app=db"}), placedIn("data", service("db", "app=db", toHTTP)))
	closed := networkPolicy("out",
		"podSelector: {}, policyTypes: [Egress], egress: [{ports: [{port: 53, protocol: UDP}]}]")
	_, result := explainWeb(t, withChange(t, before, closed))
	if len(result.Others) != 1 || result.Others[0].Name != "api" || !result.Others[0].Findings[0].New ||
		summarise(result.Others[0].Findings) != "error PolicyDeniesEgress" {
		t.Errorf("got %s", asJSON(result.Others))
	}
}

func TestTraceWithAChange(t *testing.T) {
	relabelled := app{name: "client", labels: "app=shopper"}
	guarded := shop(admitOnly("client"))
	for _, test := range []struct {
		name           string
		before, change []any
		want           string
	}{
		{"it breaks", shop(), []any{admitOnly("web")}, "reachable, then blocked: error PolicyDeniesIngress"},
		{"it fixes", shop(admitOnly("web")), []any{admitOnly("client")}, "blocked, then reachable: "},
		{"old Pods lose their way", guarded, []any{relabelled, admitOnly("shopper")},
			"reachable, then partial: error OutageDuringRollout"},
		{"the client is new", shop()[1:], []any{clientWith("")}, ", then reachable: "},
		{"a dump without policies", withoutDNS()[:3], []any{admitOnly("web")},
			"unknown, then blocked: error PolicyDeniesIngress"},
	} {
		query := inspect.TraceQuery{Target: "web:80", From: "deploy/client"}
		trace, err := withChange(t, test.before, test.change...).Trace(t.Context(), query)
		if err != nil {
			t.Fatal(test.name, err)
		}
		if got := fmt.Sprintf("%s, then %s: %s", trace.Before, trace.Verdict,
			summarise(trace.Findings)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// Applied before the change, the fix would itself isolate the Pods.
func TestFixForAProposedPolicyHasNoCommand(t *testing.T) {
	query := inspect.TraceQuery{Target: "web:80", From: "deploy/client"}
	trace, err := withChange(t, shop(), admitOnly("web")).Trace(t.Context(), query)
	if err != nil || trace.Findings[0].Fix.Command != "" || trace.Findings[0].Fix.Manifest == "" {
		t.Errorf("got %s, %v", asJSON(trace), err)
	}
}

package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

// manifests returns Deployments with a Service each, and further objects.
func manifests(t *testing.T, more string, apps ...string) Tracer {
	t.Helper()
	const app = `
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME}, spec: {replicas: 2,
  selector: {matchLabels: {app: NAME}},
  template: {metadata: {labels: {app: NAME}}, spec: {containers: [{name: app, image: app}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: NAME},
  spec: {selector: {app: NAME}, ports: [{name: http, port: 80, targetPort: 8080}]}}`
	for _, name := range apps {
		more += strings.ReplaceAll(app, "NAME", name)
	}
	input, err := files.Read([]string{"-"}, files.Options{Stdin: strings.NewReader(more)})
	if err != nil {
		t.Fatal(err)
	}
	snap := snapshot.New(input.Completed)
	return New(snap, diagnose.New(snap, kubectl.Writer{}, nil), Options{})
}

func (t Tracer) deployment(name string) Client {
	return t.clientFor(t.Snap.Namespace("default").Workload("Deployment", name))
}

func ingressPolicy(rule string) string {
	return "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: in}, " +
		"spec: {podSelector: {matchLabels: {app: db}}, ingress: [" + rule + "]}}"
}

func TestJudgeSaysWhereACallStops(t *testing.T) {
	tracer := manifests(t, ingressPolicy("{from: [{podSelector: {matchLabels: {app: api}}}]}"), "web", "api", "db")
	for _, test := range []struct {
		client string
		target Target
		want   string
	}{
		{"api", Target{Host: "db", Port: 80}, "reachable"},
		{"web", Target{Host: "db", Port: 80}, "blocked ingress PolicyDeniesIngress"},
		{"api", Target{Host: "db", Port: 8080}, "blocked port PortNotOffered"},
		{"api", Target{Host: "dbb", Port: 80}, "blocked name NameNotResolved"},
		{"api", Target{Host: "_http._tcp.db"}, "reachable"},
		{"api", Target{Host: "_grpc._tcp.db"}, "blocked name NameNotResolved"},
		{"api", Target{Host: "example.com", Port: 80}, "unknown"},
	} {
		call := tracer.Judge(tracer.deployment(test.client), test.target)
		if got := strings.TrimSpace(fmt.Sprint(call.Verdict, " ", call.StoppedAt, " ", call.Code())); got != test.want {
			t.Errorf("%s → %s: got %q, want %q", test.client, test.target, got, test.want)
		}
		if again := tracer.Judge(tracer.deployment(test.client), test.target); again != call {
			t.Errorf("%s → %s was judged twice", test.client, test.target)
		}
	}
}

func TestPodsAreJudgedTogetherOnlyIfPoliciesCannotTellThemApart(t *testing.T) {
	tracer := manifests(t, ingressPolicy("{from: [{podSelector: {matchLabels: {app: api}}}]}"), "web", "api", "db")
	mixed := tracer.deployment("api")
	mixed.Pods = slices.Concat(mixed.Pods, tracer.deployment("web").Pods)
	call := tracer.Judge(mixed, Target{Host: "db"})
	clients, backends := call.walk().groupAlike()
	if call.Verdict != report.VerdictPartial || len(clients) != 2 || len(backends) != 1 {
		t.Errorf("got %s, with %d groups of clients and %d of backends", call.Verdict, len(clients), len(backends))
	}
	if message := call.Cause().Message; !strings.Contains(message, "for 2 of 4 client Pods") {
		t.Errorf("the Pods of a group are not all counted: %s", message)
	}
}

func TestClientsShareAResultOnlyIfTheyAreAlike(t *testing.T) {
	const local = `
---
{apiVersion: v1, kind: Service, metadata: {name: agent},
  spec: {selector: {app: api}, internalTrafficPolicy: Local, ports: [{port: 80, targetPort: 8080}]}}`
	policy := ingressPolicy("{from: [{podSelector: {matchLabels: {app: api}}}]}")
	tracer := manifests(t, policy+local, "web", "cart", "api", "db")
	judge := func(client, host string) *Call { return tracer.Judge(tracer.deployment(client), Target{Host: host}) }
	web, cart := judge("web", "db"), judge("cart", "db")
	if web.result != cart.result {
		t.Error("two clients that no policy tells apart were each judged")
	}
	if message := cart.Cause().Message; !strings.Contains(message, "the client has app=cart") {
		t.Errorf("the cause is that of another client: %s", message)
	}
	if got := judge("api", "db").Verdict; got != report.VerdictReachable {
		t.Errorf("the client that the policy admits is %s", got)
	}
	if judge("web", "agent").result == judge("cart", "agent").result {
		t.Error("a result that depends on the client's Node is shared")
	}
	if judge("web", "cart").result == judge("cart", "cart").result {
		t.Error("a result is shared with a client that is its own backend")
	}
}

func TestThroughProxy(t *testing.T) {
	tracer := manifests(t, "", "web")
	service := tracer.Snap.Service("default", "web")
	for port, want := range map[string]report.Verdict{
		"http": report.VerdictReachable, "80": report.VerdictReachable,
		"": report.VerdictBlocked, "8080": report.VerdictBlocked,
	} {
		if got := tracer.ThroughProxy(service, Target{}, targets.Proxied{Port: port}).Verdict; got != want {
			t.Errorf("port %q: got %s, want %s", port, got, want)
		}
	}
}

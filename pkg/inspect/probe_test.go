package inspect_test

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/report"
)

// socketTables is the answer of a Pod with listeners such as "80 127.0.0.1:81 53/UDP".
func socketTables(listeners string) snapshot.Answer {
	var sockets []listener.Socket
	for word := range strings.FieldsSeq(listeners) {
		text, protocol, _ := strings.Cut(word, "/")
		if !strings.Contains(text, ":") {
			text = "0.0.0.0:" + text
		}
		endpoint := netip.MustParseAddrPort(text)
		sockets = append(sockets, listener.Socket{
			Protocol: corev1.Protocol(cmp.Or(protocol, "TCP")), Address: endpoint.Addr(), Port: int32(endpoint.Port()),
		})
	}
	return snapshot.Answer{Value: sockets}
}

func explainProbed(t *testing.T, sockets func(pod string) snapshot.Answer, documents ...any) *report.Services {
	t.Helper()
	query := inspect.Query{Names: []string{"web"}, Probe: true}
	result, err := open(t, "1.34", documents...).Probed(sockets).Explain(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// probedGist is the status, and the reason and the patch of each fault.
func probedGist(service report.Service) string {
	text := string(service.Status)
	for _, finding := range service.Findings {
		if finding.Severity == report.SeverityInfo {
			continue
		}
		text += " " + string(finding.Reason)
		if finding.Fix != nil && finding.Fix.Patch != nil {
			change, _, _ := strings.Cut(finding.Fix.Summary, ".")
			text += ": " + change + "."
		}
	}
	return text
}

func TestProbingPatchesOnlyTowardsWhatIsMeant(t *testing.T) {
	const (
		undeclared = "env: []"
		noPatch    = "down OtherPort"
		to3000     = "down OtherPort: Set targetPort to 3000."
	)
	declaring := func(name string, number int) string {
		return fmt.Sprintf("ports: [{name: %s, containerPort: %d}]", name, number)
	}
	for _, test := range []struct{ name, spec, container, listeners, want string }{
		{"all is well", toHTTP, undeclared, "8080 9102", "healthy"},
		{"only the declaration is wrong", toHTTP, declaring("http", 3000), "8080", "healthy"},
		{"the declaration agrees, and both are wrong", toHTTP, httpPort, "3000", to3000},
		{"one listener beside metrics", toHTTP, undeclared, "3000 9102", to3000},
		{"one listener beside one on loopback", toHTTP, undeclared, "3000 127.0.0.1:4000", to3000},
		{"a target that looks like metrics", "ports: [{port: 80, targetPort: 9090}]", undeclared, "3000", to3000},
		{"a main port with the number of an exporter", toHTTP, declaring("http", 9090), "9090",
			"down OtherPort: Set targetPort to 9090."},
		{"a setting overrules the declaration", toHTTP, httpPort + ", args: [--port=3000]", "3000", to3000},
		{"settings for both", toHTTP, "args: [--port=8080, --grpc-port=3000]", "3000", noPatch},
		{"a probed port beside the declared one", toHTTP, httpPort + ", livenessProbe: {tcpSocket: {port: 3000}}",
			"3000", noPatch},
		{"metrics by a setting", toHTTP, "args: ['--metrics-addr=:3000']", "3000", noPatch},
		{"admin by a variable", toHTTP, "env: [{name: MANAGEMENT_SERVER_PORT, value: '3000'}]", "3000", noPatch},
		{"two listeners", toHTTP, undeclared, "3000 4000", noPatch},
		{"metrics by number", toHTTP, undeclared, "9102", noPatch},
		{"metrics by name", toHTTP, declaring("http-metrics", 3000), "3000", noPatch},
		{"admin by name", toHTTP, declaring("admin", 3000), "3000", noPatch},
		{"a debugger", toHTTP, undeclared, "5005", noPatch},
		{"a database behind port 80", toHTTP, undeclared, "5432", noPatch},
		{"TLS behind port 80", toHTTP, undeclared, "8443", noPatch},
		{"a metrics port stays one", "ports: [{name: metrics, port: 8080}]", undeclared, "3000", noPatch},
		{"nor is one known by its number", "ports: [{port: 9102}]", undeclared, "3000", noPatch},
		{"another port of the Service leads there", "ports: [{name: a, port: 8080}, {name: b, port: 3000}]",
			undeclared, "3000", "degraded OtherPort"},
		{"another port, on loopback", toHTTP, undeclared, "127.0.0.1:3000", noPatch},
		{"loopback", toHTTP, httpPort, "127.0.0.1:8080", "down LoopbackOnly"},
		{"nothing", toHTTP, httpPort, "", "down NothingListens"},
		{"UDP", "ports: [{port: 8125}]", undeclared, "8125/UDP", "down OtherProtocol: Set the port's protocol to UDP."},
		{"the port of a headless Service is for show", "clusterIP: None, " + toHTTP, undeclared, "3000", "unknown"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := explainProbed(t, func(string) snapshot.Answer { return socketTables(test.listeners) },
				service("web", "app=web", test.spec), app{name: "web", labels: "app=web", container: test.container})
			if got := probedGist(result.Services[0]); got != test.want {
				t.Errorf("got %q, want %q:\n%s", got, test.want, asJSON(result.Services[0].Findings))
			}
		})
	}
}

func TestProbingSeveralPods(t *testing.T) {
	listening := socketTables("8080")
	elsewhere := socketTables("3000")
	garbled := snapshot.Answer{Problem: "cat did not print the socket tables"}
	for _, test := range []struct {
		name          string
		pods          int
		first, others snapshot.Answer
		want          string
		ready         int
		note          string
	}{
		{"one of three refuses", 3, elsewhere, listening, "degraded OtherPort", 2, ""},
		{"they disagree", 2, elsewhere, socketTables("4000"), "down OtherPort", 0, ""},
		{"a sample stands for all", 40, elsewhere, elsewhere, "down OtherPort: Set targetPort to 3000.", 0, ""},
		{"a sample is called one", 40, listening, listening, "healthy", 40, "only 8 Pods of a Service are tried"},
		{"one that is not known may serve", 2, elsewhere, garbled, "degraded OtherPort", 1, "Not fully probed"},
		{"a failed probe is no finding", 2, garbled, garbled, "healthy", 2, "Not fully probed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			sockets := func(pod string) snapshot.Answer {
				if pod == "web-0" {
					return test.first
				}
				return test.others
			}
			web := app{name: "web", labels: "app=web", pods: slices.Repeat([]string{ready}, test.pods)}
			result := explainProbed(t, sockets, service("web", "app=web", toHTTP), web)
			got := result.Services[0]
			if probedGist(got) != test.want || got.ReadyAddresses != test.ready || got.Ports[0].Ready != test.ready {
				t.Errorf("want %q with %d ready, got %s", test.want, test.ready, asJSON(got))
			}
			if !strings.Contains(asJSON(result.Notes), test.note) {
				t.Errorf("the notes lack %q: %q", test.note, result.Notes)
			}
		})
	}
}

func TestProbingANamedTarget(t *testing.T) {
	sockets := func(pod string) snapshot.Answer {
		return socketTables(map[string]string{"web-0": "127.0.0.1:8080", "web-1": "8080"}[pod])
	}
	web := app{name: "web", labels: "app=web"}
	byName := service("web", "app=web", "ports: [{port: 80, targetPort: http}]")
	got := explainProbed(t, sockets, byName, web).Services[0]
	if got.Ports[0].Listening != 1 || !strings.Contains(asJSON(got.Findings), "targetPort http") {
		t.Errorf("got %s", asJSON(got))
	}
}

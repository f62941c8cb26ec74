package outage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

func down(name string, found ...report.Finding) report.Service {
	return report.Service{Namespace: "shop", Name: name, Status: report.StatusDown, Findings: found}
}

func crashing(pod string) report.Finding {
	return report.Finding{
		Code: report.ContainerCrashing, Severity: report.SeverityError,
		Pods: []report.Object{{Kind: "Pod", Namespace: "shop", Name: pod}},
	}
}

func waitsFor(service string) report.Finding {
	finding := crashing("client-of-" + service)
	finding.CausedBy = &report.Object{Kind: "Service", Namespace: "shop", Name: service}
	return finding
}

func onNode(name string) report.Finding {
	node := report.Object{Kind: "Node", Name: name}
	return report.Finding{
		Code: report.NodeNotReady, Severity: report.SeverityError, Objects: []report.Object{node},
		Facts: []report.Fact{{Label: "state", Value: name + " is off", About: node}, {Label: "Pods", Value: "web-0"}},
	}
}

func fixedBy(patch string) report.Finding {
	return report.Finding{
		Code: report.PolicyDeniesEgress, Severity: report.SeverityError,
		Fix: &report.Fix{Target: &report.Object{Kind: "Namespace", Name: "data"}, Patch: []byte(patch)},
	}
}

func deniedBy(policy string) report.Finding {
	return report.Finding{
		Code: report.DNSUnreachable, Severity: report.SeverityError,
		Objects: []report.Object{{Kind: "NetworkPolicy", Namespace: "shop", Name: policy}},
	}
}

func atZero(name, app string) report.Service {
	service := down(name, report.Finding{Code: report.ScaledToZero, Severity: report.SeverityError})
	service.Selector = map[string]string{"app": app}
	return service
}

func ofRoute(service string, more ...report.Object) report.Finding {
	route := report.Object{Kind: "HTTPRoute", Namespace: "shop", Name: "site"}
	return report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Subject: route, Message: "about " + service,
		Objects: append([]report.Object{down(service).Ref(), route}, more...),
	}
}

// summarize writes an outage as its root, then each affected name with its steps.
func summarize(outages []report.Outage) []string {
	var lines []string
	for _, outage := range outages {
		line := outage.Root.String() + ":"
		for _, affected := range outage.Affected {
			line += fmt.Sprintf(" %s+%d", affected.Name, affected.Steps)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestFind(t *testing.T) {
	type services = []report.Service
	db, api, web := down("db", crashing("db-0")), down("api", waitsFor("db")), down("web", waitsFor("api"))
	for name, test := range map[string]struct {
		result report.Services
		want   []string
	}{
		"a chain": {report.Services{Services: services{api, db, web}}, []string{"Service/db: api+1 web+2"}},
		"a root outside the query": {
			report.Services{Services: services{web}, Causes: services{api, db}}, []string{"Service/db: web+2 api+1"},
		},
		"a missing root": {report.Services{Services: services{api, web}}, []string{"Service/api: web+1"}},
		"a root without findings": {
			report.Services{Services: services{api, down("db")}}, []string{"Service/db: api+1"},
		},
		"a circle, beside a chain": {
			report.Services{Services: services{down("a", waitsFor("b")), down("b", waitsFor("a")), api, db}},
			[]string{"Service/db: api+1"},
		},
		"one Pod under two Services": {
			report.Services{Services: services{db, down("b", crashing("db-0")), down("c", crashing("c-0"))}},
			[]string{"Service/db: b+0"},
		},
		"a Service and its headless twin": {
			report.Services{Services: services{atZero("db", "db"), atZero("db-hl", "db"), atZero("web", "web")}},
			[]string{"Service/db: db-hl+0"},
		},
		"the same policy stops several callers": {
			report.Services{Services: services{
				down("a", deniedBy("deny")), down("b", deniedBy("deny")), down("c", deniedBy("c-in")),
			}},
			[]string{"Namespace/shop: a+0 b+0"},
		},
		"Nodes, and what waits for their Pods": {
			report.Services{Services: services{down("cart", onNode("n1")), down("db", onNode("n2")), api}},
			[]string{"Node/n1: cart+0 db+0 api+1"},
		},
		"one route, whatever the messages say": {
			report.Services{Services: services{
				down("a", ofRoute("a")), down("b", ofRoute("b")), down("c", ofRoute("c", report.Object{Name: "other"})),
			}},
			[]string{"HTTPRoute/site: a+0 b+0"},
		},
		"two alike faults of one route": {
			report.Services{Services: services{down("a", ofRoute("a"), ofRoute("a"))}}, nil,
		},
		"one patch, also for a caller": {
			report.Services{
				Services: services{down("a", fixedBy("{}")), down("b", fixedBy("[]"))},
				Others:   []report.Other{{Kind: "Deployment", Name: "job", Findings: []report.Finding{fixedBy("{}")}}},
			},
			[]string{"Namespace/data: a+0 job+0"},
		},
	} {
		if got := summarize(Find(&test.result)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTheFindingOfAnOutageNamesAllNodes(t *testing.T) {
	found := Find(&report.Services{Services: []report.Service{down("a", onNode("n1")), down("b", onNode("n2"))}})
	if message := found[0].Finding.Message; !strings.HasPrefix(message, "Nodes n1 and n2 are not ready") {
		t.Errorf("got %q", message)
	}
	if got := found[0].Finding.Evidence; !slices.Equal(got, []string{"state: n1 is off", "state: n2 is off"}) {
		t.Errorf("got evidence %q", got)
	}
}

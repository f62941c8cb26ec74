package render

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

// failing is a Service that is down for a fault of a Pod, which may wait for another Service.
func failing(name, pod, waitsFor string) report.Service {
	finding := report.Finding{
		Code: report.ContainerCrashing, Severity: report.SeverityError, Message: "Fault of " + pod + ".",
		Pods: []report.Object{{Kind: "Pod", Namespace: "shop", Name: pod}},
		Fix:  &report.Fix{Summary: "Cure " + pod + "."},
	}
	if waitsFor != "" {
		finding.CausedBy = &report.Object{Kind: "Service", Namespace: "shop", Name: waitsFor}
	}
	return report.Service{Namespace: "shop", Name: name, Status: report.StatusDown, Findings: []report.Finding{finding}}
}

func TestEachOutageIsToldOnce(t *testing.T) {
	type services = []report.Service
	db, api, web := failing("db", "db-0", ""), failing("api", "api-0", "db"), failing("web", "web-0", "api")
	web.UsedBy = []report.Object{{Kind: "Ingress", Name: "site"}}
	for _, c := range []struct {
		name             string
		services, causes services
		named            bool
		once, never      []string
	}{
		{
			name: "a chain", services: services{api, db, web},
			once:  []string{"Cure db-0", "because of this: shop/api, and through it shop/web (Ingress/site)", "3 down"},
			never: []string{"api-0", "web-0"},
		},
		{
			name: "its far end, by name", services: services{web}, causes: services{api, db}, named: true,
			once:  []string{"Fault of web-0", "shop/web → shop/api → shop/db", "Cure db-0"},
			never: []string{"Cure web-0", "api-0"},
		},
		{
			name: "a circle", services: services{failing("a", "a-0", "b"), failing("b", "b-0", "a")},
			once: []string{"Cure a-0", "Cure b-0"},
		},
		{
			name: "a missing root", services: services{api, web},
			once: []string{"Cure api-0", "because of this: shop/web"}, never: []string{"web-0"},
		},
		{
			name:     "one Pod under three Services",
			services: services{db, failing("b", "db-0", ""), failing("c", "db-0", "")},
			once:     []string{"Fault of db-0", "with the same Pods: shop/b, shop/c"},
		},
	} {
		text := Style{}.Report(&report.Services{Services: c.services, Causes: c.causes}, c.named)
		flowing := strings.Join(strings.Fields(text), " ")
		for times, parts := range [][]string{c.never, c.once} {
			for _, part := range parts {
				if got := strings.Count(flowing, part); got != times {
					t.Errorf("%s: %q is there %d times, want %d:\n%s", c.name, part, got, times, text)
				}
			}
		}
	}
}

func TestTheRootOfAnOutageLeads(t *testing.T) {
	services := []report.Service{failing("alone", "alone-0", ""), failing("web", "web-0", "db")}
	text := Style{}.Report(&report.Services{Services: services, Causes: []report.Service{failing("db", "db-0", "")}},
		false)
	if !strings.HasPrefix(text, "shop/db ") {
		t.Errorf("got:\n%s", text)
	}
}

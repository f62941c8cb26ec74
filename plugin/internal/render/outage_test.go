package render

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

// failing is a Service that is down for a fault of its own, or because it waits for another Service.
func failing(name, waitsFor string) report.Service {
	finding := report.Finding{
		Code: report.ContainerCrashing, Severity: report.SeverityError, Message: "Fault of " + name + ".",
		Fix: &report.Fix{Summary: "Repair " + name + "."},
	}
	if waitsFor != "" {
		finding.CausedBy = &report.Object{Kind: "Service", Namespace: "shop", Name: waitsFor}
	}
	return report.Service{Namespace: "shop", Name: name, Status: report.StatusDown, Findings: []report.Finding{finding}}
}

func affected(service report.Service, steps int) report.Affected {
	return report.Affected{Object: service.Ref(), Status: service.Status, Steps: steps}
}

func TestEachOutageIsDrawnOnce(t *testing.T) {
	type services = []report.Service
	alone, db, api, web := failing("alone", ""), failing("db", ""), failing("api", "db"), failing("web", "api")
	web.UsedBy = []report.Object{{Kind: "Ingress", Name: "site"}}
	chain := report.Outage{Root: db.Ref(), Affected: []report.Affected{affected(api, 1), affected(web, 2)}}
	samePods := report.Outage{Root: db.Ref(), Affected: []report.Affected{affected(alone, 0)}}
	node := report.Outage{
		Root: report.Object{Kind: "Node", Name: "n1"}, Finding: &failing("n1", "").Findings[0],
		Affected: []report.Affected{affected(alone, 0), affected(db, 0), affected(api, 1)},
	}
	for _, c := range []struct {
		name             string
		services, causes services
		outage           report.Outage
		named            bool
		first            string
		once, never      []string
	}{
		{
			name: "a chain", services: services{alone, api, db, web}, outage: chain, first: "shop/db ",
			once:  []string{"Repair db", "because of this: shop/api, and through it shop/web (Ingress/site)", "4 down"},
			never: []string{"Fault of api", "Fault of web"},
		},
		{
			name: "its far end, by name", services: services{web}, causes: services{api, db}, outage: chain,
			named: true, first: "shop/web ",
			once:  []string{"Fault of web", "shop/web → shop/api → shop/db", "Repair db"},
			never: []string{"Repair web", "Fault of api"},
		},
		{
			name: "the same Pods", services: services{db, alone}, outage: samePods, first: "shop/db ",
			once: []string{"Fault of db", "with the same Pods: shop/alone"}, never: []string{"Fault of alone"},
		},
		{
			name: "a Node", services: services{alone, api, db}, outage: node, first: "Node n1  ERROR",
			once:  []string{"Repair n1", "Down because of this: shop/alone, shop/db, and through them shop/api"},
			never: []string{"Fault of db", "Fault of api"},
		},
	} {
		result := &report.Services{Services: c.services, Causes: c.causes, Outages: []report.Outage{c.outage}}
		text := Style{}.Report(result, c.named)
		if !strings.HasPrefix(text, c.first) {
			t.Errorf("%s: it does not start with %q:\n%s", c.name, c.first, text)
		}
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

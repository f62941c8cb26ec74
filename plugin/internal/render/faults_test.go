package render

import (
	"fmt"
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestAnOutageIsOneFault(t *testing.T) {
	service := func(name string, isNew bool) report.Service {
		finding := report.Finding{
			Severity: report.SeverityError, Message: name + " fails", New: isNew,
			Locations: []report.Location{{File: name + ".yaml"}},
		}
		return report.Service{Namespace: "shop", Name: name, Findings: []report.Finding{finding}}
	}
	db, api, web, mail := service("db", false), service("api", false), service("web", true), service("mail", false)
	result := &report.Services{
		Services: []report.Service{api, db, mail, web},
		Outages: []report.Outage{{
			Root: db.Ref(), Finding: &db.Findings[0],
			Affected: []report.Affected{{Object: api.Ref()}, {Object: web.Ref()}},
		}},
	}
	got := ""
	for _, fault := range distinctFaults(result) {
		got += fmt.Sprintf("%s %v at %d; ", fault.subject.Name, fault.affected, len(fault.finding.Locations))
	}
	// The fault of web is new, so it must not be hidden under an old one.
	if want := "db [Service/api] at 2; mail [] at 1; web [] at 1; "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

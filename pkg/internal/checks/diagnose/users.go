package diagnose

import (
	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file has the checks of what uses a Service: routes, webhooks, APIServices and monitors.

// Consumers returns the checker of what uses the Services in the snapshot.
func (d *Checker) Consumers() *consumers.Checker {
	return once(d, "", func() *consumers.Checker { return consumers.New(d.snap, d.commands) })
}

func (f *facts) uses() []snapshot.Use { return f.snap.UsesOf(snapshot.KeyOf(f.service)) }

func faultyUsers(f *facts) []report.Finding {
	found := lists.Filter(f.Consumers().FaultsOfUsers(f.service), func(finding report.Finding) bool {
		return finding.Code != report.APIServiceUnavailable || !f.isDown() // that only follows from the outage
	})
	return append(found, f.Consumers().MissedBy(f.service)...)
}

// breaksOf says what fails because the Service has no endpoints.
func breaksOf(f *facts, status report.Status) []string {
	if !f.hasEmptyPort || status != report.StatusDown && status != report.StatusDegraded {
		return nil
	}
	return f.Consumers().Breaks(f.service, f.emptyPorts)
}

package diagnose

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file reports symptoms whose cause could not be read.

// unexplained reports a port without endpoints whose cause no check has found. Without a finding, the exit
// status would be 0.
func unexplained(f *facts) report.Finding {
	finding := report.Finding{
		Code: report.NoReadyEndpoints, Severity: report.SeverityError, Objects: f.with(),
		Outlook: report.OutlookLagging,
		Message: "A port has no ready address, and nothing that was read says why.",
		Facts:   []report.Fact{publishedFact(f)},
		Fix:     seeNotes(f),
	}
	switch {
	case f.snap.InFlux[snapshot.KeyOf(f.service)]:
		finding.Message = "A port has no ready address just now, but the endpoints are changing."
		finding.Fix = advice("Run this again in a moment.")
	case !f.endpoints.HasSelector():
		finding.Message = "The hand-written endpoints are marked not ready."
		finding.Fix.Summary = "Check whatever writes them."
	case !f.endpoints.PodsRead:
		finding.Message = "A port has no ready address. The Pods could not be read, so the cause is unknown."
		finding.Facts = append(finding.Facts, findings.Fact("selector", prose.Labels(f.service.Spec.Selector)))
	}
	return finding
}

// unreadyEndpoints reports unready addresses when the Pods cannot be read. Otherwise such a Service would look
// healthy.
func unreadyEndpoints(f *facts) []report.Finding {
	unready := unreadyBackends(f)
	if len(unready) == 0 || f.hasEmptyPort {
		return nil
	}
	return one(report.Finding{
		Code: report.EndpointsNotReady, Severity: report.SeverityWarning, Objects: f.with(), Fix: seeNotes(f),
		Message: fmt.Sprintf("%s %s not ready. The Pods could not be read, so the cause is unknown.",
			prose.Count(len(unready), "address"), prose.Agree(len(unready), "is", "are")),
		Facts: []report.Fact{publishedFact(f), findings.Fact("not ready", prose.Few(unready))},
	})
}

// unreadyBackends leaves out those that are terminating, which is no fault.
func unreadyBackends(f *facts) []string {
	unready := map[string]bool{}
	for _, address := range f.addresses {
		if !address.Ready {
			unready[address.Backend()] = true
		}
	}
	for _, slice := range f.endpoints.SliceObjects {
		for _, endpoint := range slice.Endpoints {
			if endpoint.TargetRef == nil {
				continue
			}
			// With publishNotReadyAddresses every endpoint is ready, so only "serving" shows the state of the
			// Pod.
			if !ptr.Deref(endpoint.Conditions.Serving, true) && !resolve.IsHeadless(f.service) {
				unready[endpoint.TargetRef.Name] = true
			}
			if ptr.Deref(endpoint.Conditions.Terminating, false) {
				delete(unready, endpoint.TargetRef.Name)
			}
		}
	}
	return slices.Sorted(maps.Keys(unready))
}

func publishedFact(f *facts) report.Fact {
	count := prose.Count(len(f.addresses.ByBackend()), "address")
	return findings.Factf(string(f.endpoints.Basis), "%s, %d ready", count, f.addresses.Ready())
}

func seeNotes(f *facts) *report.Fix {
	return &report.Fix{
		Summary:         "See the notes for what could not be read.",
		InvestigateLine: f.commands.On("describe", f.ref()),
	}
}

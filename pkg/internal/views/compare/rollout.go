package compare

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/overlay"
	"kubectl-es-services/pkg/report"
)

// AddOutages adds a finding to each Service that works before a change and after it,
// but not at the moment of applying, when its Pods are still the old ones.
func AddOutages(before, moment, end State, ignore []report.Code) {
	earlier, during := before.byKey(), moment.byKey()
	for i := range end.Report.Services {
		service := &end.Report.Services[i]
		old, existed := earlier[keyOf(*service)]
		passing := during[keyOf(*service)]
		if !existed || old.ReadyAddresses == 0 || service.Status == report.StatusDown {
			continue
		}
		cause, found := passingCause(old, passing, *service)
		if found {
			AddFindings(service, findings.ArrangeIn(end.Snapshot, []report.Finding{outage(*service, cause)}, ignore))
		}
	}
}

// passingCause returns the error that a Service has only during a rollout, if that costs it traffic which it had.
func passingCause(old, passing, end report.Service) (cause report.Finding, found bool) {
	// A port that the change adds has no clients yet.
	gainsPort := slices.ContainsFunc(passing.Ports, func(port report.Port) bool {
		return !slices.ContainsFunc(old.Ports, func(was report.Port) bool { return was.Port == port.Port })
	})
	keepsPorts := !losesPort(old, passing) && len(droppedPorts(old, passing)) == 0
	if gainsPort && keepsPorts && passing.Status != report.StatusDown {
		return cause, false
	}
	for _, finding := range passing.Findings {
		isLasting := slices.ContainsFunc(slices.Concat(old.Findings, end.Findings), func(other report.Finding) bool {
			return other.Code == finding.Code
		})
		if !isLasting && finding.Severity.AtLeast(report.SeverityWarning) {
			return finding, true
		}
	}
	return cause, false
}

func outage(service report.Service, cause report.Finding) report.Finding {
	ref := report.Object{APIVersion: "v1", Kind: "Service", Namespace: service.Namespace, Name: service.Name}
	return Outage([]report.Object{ref}, cause)
}

// Outage returns the finding for a cause that holds only while the Pods are still the old ones.
func Outage(objects []report.Object, cause report.Finding) report.Finding {
	advice := "Apply it in two steps: first roll out Pods that suit both the old and the new settings, " +
		"then change the rest."
	if cause.Code == report.SelectorMismatch || cause.Code == report.NoMatchingPods {
		advice += " Keep labels that change with each release out of selectors."
	}
	return report.Finding{
		Code: report.OutageDuringRollout, Severity: cause.Severity, Objects: objects,
		Message: "The change suits the new Pods but not the running ones, " +
			"so traffic fails from the moment of applying until new Pods are ready.",
		Facts: []report.Fact{findings.Factf("meanwhile", "%s [%s]", cause.Message, cause.Code)},
		Fix:   &report.Fix{Summary: advice},
	}
}

// Refusals returns a finding for each manifest that the API server will refuse.
func Refusals(refused []overlay.Refusal, change *snapshot.Snapshot, ignore []report.Code) []report.Other {
	var others []report.Other
	for _, refusal := range refused {
		ref := snapshot.Ref(refusal.Manifest)
		finding := report.Finding{
			Code: report.ChangeRefused, Severity: report.SeverityError, Objects: []report.Object{ref},
			Message: fmt.Sprintf("The API server will refuse %s: the change is to an immutable field. "+
				"The other manifests would be applied without it.", ref),
			Fix: &report.Fix{Summary: "Keep the field as it is, or create the object under a new name " +
				"and delete the old one once the new one serves."},
		}
		if snapshot.KindOf(refusal.Manifest) == kinds.Elasticsearch {
			finding.Message = fmt.Sprintf("ECK will refuse %s: a claim template can only be given more storage.", ref)
			finding.Fix.Summary = "Keep the claim templates as they are, or rename the node set as well. " +
				"ECK then moves the data to new nodes."
		}
		for _, field := range refusal.Fields {
			finding.Facts = append(finding.Facts,
				findings.Factf("changes", "%s from %s to %s", field.Field, orNothing(field.Before),
					orNothing(field.After)))
		}
		others = appendOther(others, ref, findings.ArrangeIn(change, []report.Finding{finding}, ignore))
	}
	return others
}

func orNothing(value string) string {
	if value == "" {
		return "nothing"
	}
	return value
}

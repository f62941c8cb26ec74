package compare

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file finds the callers that are left without their Service.

// AddRemoved adds a finding for each Service of the earlier report that no longer exists. That finding replaces
// those about callers that cannot resolve the Service's name.
func AddRemoved(before, now State, ignore []report.Code) {
	var others []report.Other
	explained := map[report.Object]bool{}
	for _, old := range before.Report.Services {
		// The later state counts as complete, even if it was read from manifests.
		wasRead := now.Snapshot.Want(snapshot.In(kinds.Service, old.Namespace))
		if !wasRead || now.Snapshot.Presence(keyOf(old)) == snapshot.Present {
			continue
		}
		ref := old.Ref()
		finding := report.Finding{
			Code: report.ServiceRemoved, Severity: report.SeverityWarning, Objects: []report.Object{ref},
			Message: fmt.Sprintf("%s was %s in the earlier state, and is gone.", ref, old.Status),
			Fix:     &report.Fix{Summary: "If anything still calls it, deploy it again."},
		}
		callers := runningCallers(calls.In(now.Snapshot), keyOf(old))
		if len(callers) > 0 && (old.ReadyAddresses > 0 || old.Status == report.StatusExternal) {
			finding.Severity = report.SeverityError
			names := lists.Map(callers, report.Object.String)
			finding.Facts = []report.Fact{findings.Fact("still named by", prose.Few(names))}
			finding.Objects = append(finding.Objects, callers...)
			for _, caller := range callers {
				explained[withoutVersion(caller)] = true
			}
			finding.Fix.Summary = "Deploy it again, or change the settings of its callers."
		}
		goesWithOwner := len(now.Snapshot.Deleted) > 0 && !now.Snapshot.Deleted[keyOf(old)]
		if goesWithOwner && !findings.IsError(finding) {
			continue // the owner is listed as deleted
		}
		if len(now.Snapshot.Deleted) > 0 {
			finding.Message = fmt.Sprintf("The change deletes %s, which is %s now.", ref, old.Status)
			finding.Fix.Summary = "Keep it in the manifests until nothing calls it. " +
				"If they are only a part of the release, use --prune=false."
		}
		others = appendOther(others, ref, findings.ArrangeIn(now.Snapshot, []report.Finding{finding}, ignore))
	}
	replaceUnresolved(now.Report, explained, others)
}

func runningCallers(called *calls.Index, service snapshot.Key) []report.Object {
	running := lists.Filter(called.Callers(service), func(caller calls.Caller) bool {
		return caller.Workload.Wanted > 0
	})
	return slices.Compact(lists.Map(running, func(caller calls.Caller) report.Object { return caller.Workload.Ref }))
}

// AddMisdirected adds an error for each workload that named a Service, and now names one that does not exist.
// In one state alone such a name proves little, since the feature that uses it may be switched off.
func AddMisdirected(before, now State, ignore []report.Code) {
	var found []report.Finding
	explained := map[report.Object]bool{}
	for _, caller := range calls.In(now.Snapshot).All() {
		ref := caller.Workload.Ref
		old := before.Snapshot.Namespace(ref.Namespace).Workload(ref.Kind, ref.Name)
		isCovered := now.Snapshot.AskedAbout == "" || now.Snapshot.AskedAbout == ref.Namespace
		if !isCovered || old == nil || caller.Workload.Wanted == 0 || !now.Snapshot.IsAbsent(caller.Service) {
			continue
		}
		earlier, current := calls.In(before.Snapshot).MadeBy(old), calls.In(now.Snapshot).MadeBy(caller.Workload)
		replaced, isReplaced := lists.Find(earlier, func(call calls.Caller) bool {
			return before.Snapshot.Presence(call.Service) == snapshot.Present && !callsTo(current, call.Service)
		})
		if isReplaced && !callsTo(earlier, caller.Service) {
			explained[withoutVersion(ref)] = true
			found = append(found, report.Finding{
				Code: report.NameNotResolved, Severity: report.SeverityError,
				Subject: ref, Caller: ref, Objects: []report.Object{ref},
				Message: fmt.Sprintf("%s named Service %s, and now names %s, which does not exist in namespace %s.",
					ref, replaced.Service.Name, caller.Service.Name, caller.Service.Namespace),
				Fix: &report.Fix{Summary: "Correct the name, or create the Service first."},
			})
		}
	}
	replaceUnresolved(now.Report, explained, findings.Others(now.Snapshot, found, ignore))
}

func callsTo(made []calls.Caller, service snapshot.Key) bool {
	return slices.ContainsFunc(made, func(call calls.Caller) bool { return call.Service == service })
}

// replaceUnresolved removes the NameNotResolved findings of some callers, and adds better findings that were
// made by comparing the two states.
func replaceUnresolved(result *report.Services, callers map[report.Object]bool, better []report.Other) {
	isUnresolved := func(finding report.Finding) bool { return finding.Code == report.NameNotResolved }
	for _, other := range result.Others {
		if callers[other.Ref()] {
			other.Findings = slices.DeleteFunc(other.Findings, isUnresolved)
		}
		better = appendOther(better, other.Ref(), other.Findings)
	}
	result.Others = better
}

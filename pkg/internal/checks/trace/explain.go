package trace

import (
	"cmp"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file turns the verdicts on known calls into findings of explain.

// callersShown is how many callers of one Service get a finding. The rest are only named.
const callersShown = 3

// Explain returns the verdict on a Service: its own faults, what its failing Pods wait for,
// and the known calls that do not get through to it.
func (t Tracer) Explain(service *resolve.Service) report.Service {
	key := snapshot.KeyOf(service.Object)
	if t.memo.resolved[service.Object] == nil && len(t.Checker.Calls().Callers(key)) == 0 {
		// In a large cluster most Services are never looked at again, and remembering them would take much memory.
		defer delete(t.memo.resolved, service.Object)
		defer delete(t.memo.examined, service.Object)
	}
	t.memo.resolved[service.Object] = service
	verdict := t.examine(service)
	verdict.Findings = slices.Clone(verdict.Findings)
	for i := range verdict.Findings {
		if finding := &verdict.Findings[i]; !t.addDependency(finding) {
			t.addDeadlock(service, finding)
		}
	}
	var found []report.Finding
	if verdict.Status != report.StatusIdle {
		found = findingsOn(append(t.ControllerCalls(service), t.CallsTo(key)...))
		found = slices.Concat(found, t.controllerFaults(service), t.closedDNS(service))
	}
	t.Checker.AddFindings(&verdict, found)
	return verdict
}

// IsGuarded reports whether policies isolate a Service's Pods, so that it matters who calls it.
func (t Tracer) IsGuarded(service *resolve.Service) bool {
	return len(service.Pods) > 0 && len(t.Checker.Policies().Isolating(netpol.Ingress, service.Pods[0])) > 0
}

// findingsOn returns the findings on the calls to one Service that fail on the way there.
func findingsOn(all []KnownCall) []report.Finding {
	running := lists.Filter(all, KnownCall.isRunning)
	failing := lists.Filter(running, func(k KnownCall) bool { return k.FailsOnTheWay() && k.Severity() != "" })
	var found []report.Finding
	for _, alike := range lists.GroupBy(failing, KnownCall.Severity) {
		found = append(found, firstFindings(alike)...)
	}
	// Some caller must use the Service, even if each of them only loads a ConfigMap that names it.
	isShared := func(k KnownCall) bool { return k.Source == calls.FromSharedSetting && k.Service != nil }
	if len(failing) == len(running) && lists.Every(failing, isShared) {
		for i := range found {
			found[i].Severity = report.SeverityWarning
		}
	}
	return found
}

// firstFindings returns the findings on the first few calls. The last one names the other callers.
func firstFindings(failing []KnownCall) []report.Finding {
	shown := callersShown
	if lists.Every(failing, KnownCall.findsNoDNS) {
		shown = 1 // it would be the same finding for each
	}
	found := lists.Map(lists.First(failing, shown), KnownCall.finding)
	if len(failing) > shown {
		rest := lists.Map(failing[shown:], func(k KnownCall) string { return k.Client.Ref.String() })
		last := &found[len(found)-1]
		last.Facts = append(last.Facts, findings.Fact("also stopped", prose.Few(slices.Compact(rest))))
	}
	return found
}

// OutgoingFaults returns the findings on the calls of some workloads that fail on the way, each with the
// caller as its Subject. It leaves out the calls to the Services of a report, which Explain has covered.
func (t Tracer) OutgoingFaults(workloads []*snapshot.Workload, reported []report.Service) []report.Finding {
	isReported := map[snapshot.Key]bool{}
	for _, service := range reported {
		isReported[snapshot.Key{Kind: kinds.Service, Namespace: service.Namespace, Name: service.Name}] = true
	}
	var callers []calls.Caller
	for _, workload := range workloads {
		for _, call := range t.Checker.Calls().MadeBy(workload) {
			if !isReported[call.Service] {
				callers = append(callers, call)
			}
		}
	}
	var unexplained []KnownCall
	for _, call := range t.judgeAll(callers) {
		if !t.memo.explained[call.explainedKey()] {
			unexplained = append(unexplained, call)
		}
		if call.StoppedAt == report.StepDNS && call.Source != calls.FromSharedSetting {
			t.markExplained(call)
		}
	}
	var found []report.Finding
	for _, toOne := range lists.GroupBy(unexplained, func(k KnownCall) snapshot.Key { return k.Named }) {
		found = append(found, findingsOn(toOne)...)
	}
	for i := range found {
		found[i].Subject = cmp.Or(found[i].Subject, found[i].Caller)
	}
	return found
}

// explainedKey is a workload and a Service that it calls, by whatever name.
type explainedKey struct {
	workload *snapshot.Workload
	service  snapshot.Key
}

// explainedKey has no Service for a workload that cannot use DNS, since that stops all its calls alike.
func (k KnownCall) explainedKey() explainedKey {
	if k.StoppedAt == report.StepDNS {
		return explainedKey{workload: k.Workload}
	}
	return explainedKey{k.Workload, k.Named}
}

func (t Tracer) markExplained(k KnownCall) { t.memo.explained[k.explainedKey()] = true }

// findsNoDNS reports whether the cluster's DNS itself fails, as opposed to a policy on the way to it.
func (k KnownCall) findsNoDNS() bool {
	return k.StoppedAt == report.StepDNS && !k.isDenial
}

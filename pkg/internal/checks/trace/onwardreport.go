package trace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file puts the faults that lie behind a Service into the reports of trace and explain.

// chain returns the names on the way to a fault, as each caller has them.
func (f Fault) chain(start string) string {
	names := []string{start}
	for _, call := range f.Way {
		name := call.Target.Host
		if call.Named.Name != "" && (call.Service != nil || call.NamesNoService()) {
			name = strings.TrimSuffix(call.Named.Name+"."+call.Named.Namespace, "."+call.Client.Ref.Namespace)
		}
		names = append(names, name)
	}
	return strings.Join(names, " → ")
}

// addOnward adds the step "calls" to a trace, with the faults behind its backends and the path to the first.
func (w *walk) addOnward(trace *report.Trace) {
	step := report.Step{Step: report.StepCalls, Result: report.StepSkipped, Summary: "not reached"}
	var faults []Fault
	switch call := w.asCall(); {
	case call.StoppedAt == report.StepEndpoints && call.Verdict == report.VerdictBlocked:
		fault := w.throughDependencies(Fault{Finding: w.stop().findings[0], Verdict: report.VerdictBlocked})
		if len(fault.Way) > 0 {
			faults = []Fault{fault}
		}
	case call.Verdict != report.VerdictBlocked && len(call.readyPods) > 0 && !w.WillSend:
		onward := w.behind(call.readyPods, time.Time{})
		faults = lists.First(onward.Faults, faultsShown)
		step.Result, step.Summary = summarizeCalls(onward.Calls)
	}
	if trace.Service != nil {
		trace.Path = []report.Object{*trace.Service}
	}
	if len(faults) > 0 {
		w.addFaults(trace, &step, faults)
	}
	trace.Steps = append(trace.Steps, step)
}

func summarizeCalls(made []KnownCall) (report.StepResult, string) {
	open := len(lists.Filter(made, func(k KnownCall) bool { return k.Verdict == report.VerdictReachable }))
	switch {
	case len(made) == 0:
		return report.StepSkipped, "no call of the backends is known"
	case open < len(made):
		return report.StepUnknown, fmt.Sprintf("%d of %s behind it could not be judged",
			len(made)-open, prose.Count(len(made), "known call"))
	}
	return report.StepOK, "nothing stops the " + prose.Count(len(made), "known call") + " behind it"
}

func (w *walk) addFaults(trace *report.Trace, step *report.Step, faults []Fault) {
	var proven, others []report.Finding
	for _, fault := range faults {
		finding := fault.Finding
		finding.Step = report.StepCalls
		if fault.Verdict != "" {
			proven = append(proven, finished(finding)...)
		} else {
			others = append(others, finished(finding)...)
		}
	}
	trace.Findings = slices.Concat(proven, trace.Findings, others)
	root := faults[0]
	trace.Path = append(trace.Path, root.Path()...)
	switch chain := root.chain(w.serverName()); {
	case root.Verdict != "":
		step.Result, step.Summary = report.StepFailed, chain
		if isWorse(root.Verdict, trace.Verdict) {
			trace.Verdict = root.Verdict
		}
	case root.Finding.Code == report.RequestsFail:
		step.Result, step.Summary = report.StepUnknown, chain+": recent logs show errors, which may be over"
	default:
		step.Result = report.StepUnknown
		step.Summary = chain + " fails, but no recent log shows that requests fail because of it"
	}
}

// Path returns the Services on the way to a fault.
func (f Fault) Path() []report.Object {
	var path []report.Object
	for _, call := range f.Way {
		if call.Service != nil {
			path = append(path, snapshot.Ref(call.Service))
		}
	}
	return path
}

// AddLoggedFault adds to the verdict on a Service the fault behind it that the logs of its ready Pods show.
func (t Tracer) AddLoggedFault(service *resolve.Service, verdict *report.Service) {
	receiving := service.Effective.Receiving(service.Object)
	pods := lists.Filter(service.Pods, func(pod *corev1.Pod) bool { return receiving[pod.Name] })
	t.Checker.AddFindings(verdict, t.LoggedFault(snapshot.Ref(service.Object), pods))
}

// LoggedFault returns the finding, if any, on the fault behind the ready Pods of an object that their logs show.
func (t Tracer) LoggedFault(owner report.Object, pods []*corev1.Pod) []report.Finding {
	// In most cases the logs are clean, and nothing behind the Pods needs to be read.
	isTroubled := func(here visit) bool { return len(t.recentTroubles(here, time.Time{})) > 0 }
	if len(lists.Filter(t.visitsTo(pods, nil), isTroubled)) == 0 {
		return nil
	}
	fault, found := lists.Find(t.behind(pods, time.Time{}).Faults, func(fault Fault) bool {
		return fault.Verdict != "" || fault.Finding.Code == report.RequestsFail
	})
	if !found {
		return nil
	}
	finding := fault.Finding
	if len(fault.Way) > 0 {
		first, last := fault.Way[0], fault.Way[len(fault.Way)-1]
		if last.findsServiceDown() {
			finding = t.failsBecauseOf(owner, first, last)
		}
		finding.Facts = append(slices.Clip(finding.Facts), findings.Fact("calls", fault.chain(owner.Name)))
		t.markExplained(last)
	}
	if fault.Verdict != "" {
		finding.Severity = severityOf(fault.Verdict == report.VerdictPartial)
	}
	return []report.Finding{finding}
}

// failsBecauseOf returns the finding for Pods whose requests fail because a Service is down.
func (t Tracer) failsBecauseOf(owner report.Object, first, last KnownCall) report.Finding {
	name := last.Service.Namespace + "/" + last.Service.Name
	return report.Finding{
		Code: report.RequestsFail, CausedBy: ptr.To(snapshot.Ref(last.Service)),
		Message: "Its Pods are ready, and their requests fail because Service " + name + " does not answer.",
		Facts:   t.quoteWithPod(*first.logged),
		Objects: []report.Object{owner, snapshot.Ref(first.logged.Pod)},
		Fix: &report.Fix{
			Summary:         "Fix Service " + name + " first.",
			InvestigateLine: t.Commands.Plugin(last.Service.Namespace, "explain", last.Service.Name),
		},
	}
}

package trace

import (
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file finds the callers that get through in one state of a cluster, and not in the next.

// Failing returns the known calls to and from a namespace that fail on the way.
// A Service that has no endpoints, or that is missing, has a finding of its own.
func (t Tracer) Failing(namespace string) []KnownCall {
	near := lists.Filter(t.Checker.Calls().All(), func(caller calls.Caller) bool {
		isNear := namespace == "" || caller.Service.Namespace == namespace || caller.Workload.Ref.Namespace == namespace
		return isNear && t.Snap.Presence(caller.Service) == snapshot.Present
	})
	return lists.Filter(t.judgeAll(near), func(k KnownCall) bool {
		return k.isRunning() && (k.FailsOnTheWay() || k.Code() == report.NoLocalEndpoints)
	})
}

// WorksBetter reports whether a call that fails in another snapshot is made in this one, and fails less.
func (t Tracer) WorksBetter(call KnownCall) bool {
	caller := call.Workload.Ref
	for _, kind := range kinds.Workloads {
		if kind.Kind == caller.Kind {
			t.Snap.Try(snapshot.In(kind, caller.Namespace))
		}
	}
	workload := t.Snap.Namespace(caller.Namespace).Workload(caller.Kind, caller.Name)
	if workload == nil {
		return false
	}
	t.Checker.Calls().Want(workload)
	callers := lists.Filter(t.Checker.Calls().MadeBy(workload), func(caller calls.Caller) bool {
		return caller.Service == call.Named
	})
	made := lists.Filter(t.judgeAll(callers), func(k KnownCall) bool { return k.Service != nil && k.isRunning() })
	// A call to another port stands for this one only if the port is what has changed.
	if samePort := lists.Filter(made, func(k KnownCall) bool { return k.Port == call.Port }); len(samePort) > 0 {
		made = samePort
	}
	return slices.ContainsFunc(made, func(here KnownCall) bool {
		return isWorse(call.Verdict, here.Verdict) && here.walk().hasPoliciesOf(here.Client.Pods[0])
	})
}

// Lost returns the findings on calls to one Service that got through before a change. Each is an error.
func Lost(lost []KnownCall) []report.Finding {
	found := firstFindings(lost)
	for i := range found {
		found[i].Severity = report.SeverityError
	}
	return found
}

// IsReportedBy reports whether a finding is about this call's caller and has its cause.
func (k KnownCall) IsReportedBy(finding report.Finding) bool {
	return finding.Caller == k.Client.Ref && finding.Code == k.Code()
}

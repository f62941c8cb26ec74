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

// FailedCall is a known call that does not get through, or not always.
type FailedCall struct {
	Service snapshot.Key
	Caller  report.Object
	walk    *walk
}

// Failing returns the known calls to and from a namespace that fail. It leaves out
// those to a Service without endpoints, whose own findings say that.
func (c Callers) Failing(namespace string) []FailedCall {
	var failing []FailedCall
	for _, caller := range c.Checker.Calls().All() {
		isNear := namespace == "" || caller.Service.Namespace == namespace || caller.Workload.Ref.Namespace == namespace
		if !isNear || caller.Missing || !isRunning(caller) {
			continue
		}
		walked := c.follow(caller)
		if walked.fails() && walked.findings()[0].Code != report.NoReadyEndpoints {
			failing = append(failing, FailedCall{caller.Service, caller.Workload.Ref, walked})
		}
	}
	return failing
}

func (w *walk) fails() bool {
	return w.verdict() == report.VerdictBlocked || w.verdict() == report.VerdictPartial
}

// WorksBetter reports whether a call that fails in another snapshot is made in this one, and fails less.
func (c Callers) WorksBetter(call FailedCall) bool {
	home := call.Caller.Namespace
	for _, kind := range kinds.Workloads {
		if kind.Kind == call.Caller.Kind {
			c.Snap.Try(snapshot.In(kind, home))
		}
	}
	workload := c.Snap.Namespace(home).Workload(call.Caller.Kind, call.Caller.Name)
	if workload == nil {
		return false
	}
	calls.Want(c.Snap, home, calls.SettingsOf(workload))
	made := lists.Filter(calls.Of(c.Snap, workload), func(each calls.Call) bool {
		return each.Service == call.Service && !each.Missing && isRunning(calls.Caller{Workload: workload})
	})
	// A call to another port stands for this one only if the port is what has changed.
	samePort := lists.Filter(made, func(each calls.Call) bool { return each.Port == call.walk.target.Port })
	if len(samePort) > 0 {
		made = samePort
	}
	return slices.ContainsFunc(made, func(each calls.Call) bool {
		here := c.follow(calls.Caller{Workload: workload, Call: each})
		isBetter := slices.Index(worstFirst, here.verdict()) > slices.Index(worstFirst, call.walk.verdict())
		return isBetter && here.hasPoliciesOf(here.client.Pods[0])
	})
}

// Causes returns the findings on calls that were lost.
func Causes(lost []FailedCall) []report.Finding {
	return causesOf(lists.Map(lost, func(call FailedCall) *walk { return call.walk }), report.SeverityError)
}

// OnCaller returns the finding on a call that was lost, as one about the caller.
func (f FailedCall) OnCaller() report.Finding {
	finding := f.walk.cause(report.SeverityError)
	finding.Subject = f.Caller
	others := lists.Filter(finding.Objects, func(object report.Object) bool { return object != f.Caller })
	finding.Objects = append([]report.Object{f.Caller}, others...)
	return finding
}

// Repeats reports whether ShutOut made a finding about the same caller.
func (f FailedCall) Repeats(finding report.Finding) bool {
	return finding.Code.Class() == report.ClassDenial && slices.Contains(finding.Objects, f.Caller)
}

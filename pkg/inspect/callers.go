package inspect

import (
	"context"
	"slices"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/views/compare"
	"kubectl-es-services/pkg/report"
)

// This file traces the workloads whose settings name a Service.

func (n *session) callers(snap *snapshot.Snapshot, checker *diagnose.Checker) trace.Callers {
	return trace.Tracer{Snap: snap, Checker: checker, Commands: n.commands()}.Callers()
}

// newChecker returns a Checker that also finds the callers which policies shut out.
func (n *session) newChecker(snap *snapshot.Snapshot) *diagnose.Checker {
	checker := diagnose.New(snap, n.commands(), n.query.Ignore)
	callers := n.callers(snap, checker)
	checker.AddCheck(func(service *resolve.Service) []report.Finding {
		if slices.Contains(n.query.Names, service.Object.Name) && callers.IsGuarded(service) {
			checker.Calls().WantCallersIn(service.Object.Namespace)
		}
		return callers.ShutOut(service)
	})
	return checker
}

// addLostCallers adds to a report the known callers that get through in the state before, and not now.
func (n *session) addLostCallers(ctx context.Context, before provider, now compare.State) error {
	var failing, lost []trace.FailedCall
	snap, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		checker := diagnose.New(snap, n.commands(), nil)
		n.wantCallers(snap, checker)
		failing = n.callers(snap, checker).Failing(n.query.Namespace)
	})
	if err != nil {
		return err
	}
	for _, note := range snap.Notes {
		now.Snapshot.Note(note)
	}
	now.Snapshot.AddUnread(snap.Unread()...)
	_, err = n.over(before).answer(ctx, func(snap *snapshot.Snapshot) {
		lost = lists.Filter(failing, n.callers(snap, diagnose.New(snap, n.commands(), nil)).WorksBetter)
	})
	n.reportLost(snap, lost, now.Report)
	return err
}

// callerKinds are the workloads that last. Their templates show whom they call.
var callerKinds = []kinds.Kind{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.CronJob}

// wantCallers looks into all namespaces, since a policy most often cuts off a caller in another.
func (n *session) wantCallers(snap *snapshot.Snapshot, checker *diagnose.Checker) {
	for _, kind := range callerKinds {
		snap.Try(snapshot.In(kind, ""))
	}
	if access, _ := snap.Access(snapshot.In(kinds.Deployment, "")); snap.Live && access.Problem != "" {
		snap.Note("The workloads of other namespaces could not be read, so callers there were not traced.")
	}
	for _, namespace := range append(n.ChangedNamespaces(), n.query.Namespace) {
		if namespace != "" {
			checker.Calls().WantCalleesOf(namespace)
		}
	}
	checker.Calls().WantAllCallers("")
}

// reportLost puts a lost call under its Service, or under the caller if the Service is in another namespace.
func (n *session) reportLost(snap *snapshot.Snapshot, lost []trace.FailedCall, result *report.Services) {
	byService := map[snapshot.Key][]trace.FailedCall{}
	var outward []report.Finding
	isWhole := len(n.query.Names) == 0 && n.query.Selector == ""
	for _, call := range lost {
		if n.query.Namespace == "" || call.Service.Namespace == n.query.Namespace {
			byService[call.Service] = append(byService[call.Service], call)
		} else if isWhole {
			outward = append(outward, call.OnCaller())
		}
	}
	result.Others = append(result.Others, findings.Others(snap, outward, n.query.Ignore)...)
	for i := range result.Services {
		service := &result.Services[i]
		own := byService[snapshot.Key{Kind: kinds.Service, Namespace: service.Namespace, Name: service.Name}]
		service.Findings = slices.DeleteFunc(service.Findings, func(finding report.Finding) bool {
			return slices.ContainsFunc(own, func(call trace.FailedCall) bool { return call.Repeats(finding) })
		})
		compare.AddFindings(service, findings.ArrangeIn(snap, trace.Causes(own), n.query.Ignore))
	}
}

package inspect

import (
	"context"
	"slices"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/checks/subjects"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/views/compare"
	"kubectl-es-services/pkg/report"
)

// This file asks package trace about the calls that workloads are known to make.

// newTracer returns the Tracer, and with it the Checker, for one pass over a snapshot.
func (n *session) newTracer(snap *snapshot.Snapshot, ignore []report.Code, options trace.Options) trace.Tracer {
	options.Commands = n.commands
	options.AssumesDNS = n.assumesDNS
	options.FollowsLogs = slices.Contains(n.topics, snapshot.RecentLog)
	return trace.New(snap, diagnose.New(snap, n.commands, ignore), options)
}

// explainService returns the verdict on a Service. If the user named it, this also reads the logs of its
// ready Pods, and looks for callers that a policy blocks.
func (n *session) explainService(tracer trace.Tracer, service *resolve.Service) report.Service {
	isNamed := n.query.hasTargets()
	if isNamed && tracer.IsGuarded(service) || n.query.coversAll() && n.query.Namespace != "" {
		tracer.Checker.Calls().WantCallersIn(service.Object.Namespace)
	}
	if n.query.coversAll() && n.query.Namespace == "" {
		tracer.Checker.Calls().WantCertainCallers()
	}
	verdict := tracer.Explain(service)
	if isNamed {
		tracer.AddLoggedFault(service, &verdict)
		tracer.AddControllerLogs(service, &verdict)
	}
	// A fault of the Service or its Pods matters more than a hint. An error in a controller's log may come from one.
	isOwnFault := func(finding report.Finding) bool {
		return findings.IsFault(finding) && !finding.MayBeOver
	}
	if n.query.Hints && verdict.ReadyAddresses > 0 && !slices.ContainsFunc(verdict.Findings, isOwnFault) {
		tracer.Checker.AddFindings(&verdict, tracer.Checker.Hints(service))
	}
	return verdict
}

// outgoingFaults returns the findings on the calls that the query's workloads make to Services outside it.
func (e examination) outgoingFaults() []report.Finding {
	var workloads []*snapshot.Workload
	if e.query.coversAll() {
		workloads = lists.Filter(e.checker.Calls().Workloads(), func(w *snapshot.Workload) bool {
			return e.query.Namespace == "" || w.Ref.Namespace == e.query.Namespace
		})
		return e.tracer.OutgoingFaults(workloads, e.services)
	}
	var logged []report.Finding
	for _, subject := range e.subjects(e.snap) {
		workloads = append(workloads, subject.Workloads...)
		if len(subjects.Selecting(e.snap, subject)) > 0 { // its Service has what the logs show
			continue
		}
		for _, finding := range e.tracer.LoggedFault(subject.Ref, lists.Filter(subject.Pods, snapshot.IsReady)) {
			finding.Subject = subject.Ref
			logged = append(logged, finding)
		}
	}
	for _, service := range e.services {
		namespace := e.snap.Namespace(service.Namespace)
		workloads = append(workloads, namespace.WorkloadsOf(namespace.PodsMatching(service.Selector))...)
	}
	var distinct []*snapshot.Workload
	for _, same := range lists.GroupBy(workloads, func(w *snapshot.Workload) *snapshot.Workload { return w }) {
		e.checker.Calls().Want(same[0])
		distinct = append(distinct, same[0])
	}
	return append(logged, e.tracer.OutgoingFaults(distinct, e.services)...)
}

// addLostCallers adds to a report the known callers that get through in the state before, and not now.
func (n *session) addLostCallers(ctx context.Context, before provider, now compare.State) error {
	var failing, lost []trace.KnownCall
	snap, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		tracer := n.newTracer(snap, nil, trace.Options{})
		n.wantCallers(snap, tracer.Checker)
		failing = tracer.Failing(n.query.Namespace)
	})
	if err != nil {
		return err
	}
	for _, note := range snap.Notes {
		now.Snapshot.Note(note)
	}
	now.Snapshot.AddUnread(snap.Unread()...)
	_, err = n.over(before).answer(ctx, func(snap *snapshot.Snapshot) {
		lost = lists.Filter(failing, n.newTracer(snap, nil, trace.Options{}).WorksBetter)
	})
	n.reportLost(snap, lost, now.Report)
	return err
}

// callerKinds are the long-lived kinds of workload. Their Pod templates show which Services they call.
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
func (n *session) reportLost(snap *snapshot.Snapshot, lost []trace.KnownCall, result *report.Services) {
	byService := map[snapshot.Key][]trace.KnownCall{}
	var toOtherNamespaces []report.Finding
	isWhole := len(n.query.Names) == 0 && n.query.Selector == ""
	for _, call := range lost {
		if n.query.Namespace == "" || call.Named.Namespace == n.query.Namespace {
			byService[call.Named] = append(byService[call.Named], call)
		} else if isWhole && !isAlreadyReported(call, result.Others) {
			finding := trace.Lost([]trace.KnownCall{call})[0]
			finding.Subject = finding.Caller
			toOtherNamespaces = append(toOtherNamespaces, finding)
		}
	}
	result.Others = append(result.Others, findings.Others(snap, toOtherNamespaces, n.query.Ignore)...)
	for i := range result.Services {
		service := &result.Services[i]
		own := byService[snapshot.Key{Kind: kinds.Service, Namespace: service.Namespace, Name: service.Name}]
		service.Findings = slices.DeleteFunc(service.Findings, func(finding report.Finding) bool {
			return slices.ContainsFunc(own, func(call trace.KnownCall) bool { return call.IsReportedBy(finding) })
		})
		findings.AddTo(service, findings.ArrangeIn(snap, trace.Lost(own), n.query.Ignore))
	}
}

// isAlreadyReported reports whether a report already has an error about a call.
func isAlreadyReported(call trace.KnownCall, others []report.Other) bool {
	return slices.ContainsFunc(others, func(other report.Other) bool {
		return slices.ContainsFunc(other.Findings, func(finding report.Finding) bool {
			return call.IsReportedBy(finding) && finding.Severity == report.SeverityError
		})
	})
}

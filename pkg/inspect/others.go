package inspect

import (
	"slices"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// examination is one pass over a snapshot, for the faults that belong to no existing Service.
type examination struct {
	*session
	snap    *snapshot.Snapshot
	checker *diagnose.Checker
	tracer  trace.Tracer
	// services are the verdicts on the Services of the query.
	services []report.Service
	// named are the objects whose own faults were asked for.
	named []report.Object
}

// others runs the checks if the query covers a namespace as a whole, or names objects that are no Services.
func (e examination) others() []report.Other {
	whole := e.query.coversAll()
	if !whole && len(e.named) == 0 {
		return findings.Others(e.snap, e.faultsOfRequests(), e.query.Ignore)
	}
	namespace := e.query.Namespace
	if slices.ContainsFunc(e.named, func(ref report.Object) bool { return ref.Namespace != namespace }) {
		namespace = ""
	}
	// Each check returns the faults of a namespace, or of all if that is empty. Each finding has a Subject.
	found := slices.Concat(
		e.checker.Consumers().Others(namespace, e.services),
		e.stuckResources(namespace),
		stack.WorkloadFaults(e.snap, e.commands, namespace),
		e.unselectedObjects(),
	)
	if !whole {
		found = lists.Filter(found, func(finding report.Finding) bool { return e.isNamed(finding.Subject) })
	}
	return findings.Others(e.snap, append(found, e.faultsOfRequests()...), e.query.Ignore)
}

// faultsOfRequests are reported for any query: those of its URLs, and of the calls that its workloads make.
func (e examination) faultsOfRequests() []report.Finding {
	return append(e.faultsOfURLs(), e.outgoingFaults()...)
}

func (e examination) isNamed(object report.Object) bool {
	return slices.ContainsFunc(e.named, func(ref report.Object) bool {
		return ref.Kind == object.Kind && ref.Namespace == object.Namespace && ref.Name == object.Name
	})
}

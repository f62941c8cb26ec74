package inspect

import (
	"slices"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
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
		return findings.Others(e.snap, append(e.versionsBehind(), e.faultsOfRequests()...), e.query.Ignore)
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

// kindsToExplain adds ECK's kinds if the query covers a whole namespace, so that the checks need not run
// twice. A kind that the server does not have costs no request.
func kindsToExplain(query Query) []kinds.Kind {
	if !query.coversAll() {
		return explainKinds
	}
	return slices.Concat(explainKinds, eck.Kinds())
}

// stuckResources returns the faults of ECK resources that their Services do not show.
func (e examination) stuckResources(namespace string) []report.Finding {
	resources := eck.TryAll(e.snap, namespace)
	if len(resources) == 0 {
		return nil
	}
	shown := shownBy(e.services)
	owners := map[report.Object]bool{}
	for _, service := range e.services {
		if service.Owner != nil {
			owners[unversioned(*service.Owner)] = true
		}
	}
	var found []report.Finding
	for _, resource := range resources {
		ref := resource.Ref()
		if !e.isNamed(ref) && (len(e.named) > 0 || e.snap.FromServer() && stack.LooksSettled(e.snap, resource)) {
			continue
		}
		faults := stack.Faults(e.snap, e.commands, resource.ID, connectionFaults(e.tracer, resource))
		if len(faults) == 0 && !owners[unversioned(ref)] {
			faults = stack.NotStarted(e.snap, resource)
		}
		for _, fault := range faults {
			// A call that is blocked is reported with the other calls.
			if shown.has(ref, fault) || fault.Caller.Name != "" {
				continue
			}
			fault.Subject = ref
			if !slices.Contains(fault.Objects, ref) {
				fault.Objects = append([]report.Object{ref}, fault.Objects...)
			}
			found = append(found, fault)
		}
	}
	return found
}

// versionsBehind returns the faults in the Elastic versions of the workloads whose Pods fail in these Services.
func (e examination) versionsBehind() []report.Finding {
	var failing []report.Object
	for _, service := range e.services {
		for _, finding := range service.Findings {
			if pod, _ := e.checker.FailingPod(finding); pod != nil {
				failing = append(failing, unversioned(e.snap.Namespace(pod.Namespace).WorkloadOf(pod).Ref))
			}
		}
	}
	if len(failing) == 0 {
		return nil
	}
	faults := stack.WorkloadFaults(e.snap, e.commands, e.query.Namespace)
	return lists.Filter(faults, func(finding report.Finding) bool {
		return slices.Contains(failing, unversioned(finding.Subject))
	})
}

// connectionFaults returns the policies and Services that keep the operator from a resource,
// or the resource from those that it refers to.
func connectionFaults(tracer trace.Tracer, resource *eck.Resource) []report.Finding {
	snap := tracer.Snap
	hasPolicies := !snap.Live && len(snap.NamespacesWith(kinds.NetworkPolicy)) > 0
	if !hasPolicies && !stack.MayBeCutOff(resource) {
		return nil
	}
	found := lists.Filter(tracer.FaultsOfResource(resource.ID), func(finding report.Finding) bool {
		return finding.Code.Class() == report.ClassDenial
	})
	if len(resource.UnreadyLinks()) == 0 {
		return found
	}
	for _, ref := range resource.References() {
		snap.Want(snapshot.In(kinds.Service, ref.Target.Namespace))
		service := snap.Service(ref.Target.Namespace, ref.Service)
		if service != nil {
			found = append(found, tracer.Checker.AssociationFaults(resolve.Resolve(snap, service))...)
		}
	}
	return found
}

func unversioned(object report.Object) report.Object {
	object.APIVersion = ""
	return object
}

// shownFindings are the findings of Services, by each object that they name.
type shownFindings map[report.Object][]report.Finding

func shownBy(services []report.Service) shownFindings {
	shown := shownFindings{}
	for _, service := range services {
		for _, finding := range service.Findings {
			for _, object := range finding.Objects {
				shown[unversioned(object)] = append(shown[unversioned(object)], finding)
			}
		}
	}
	return shown
}

// has reports whether a Service already shows a resource's fault, either as the same finding or as a finding
// about the same Pod or workload.
func (s shownFindings) has(resource report.Object, fault report.Finding) bool {
	isNamed := func(object report.Object) bool { return len(s[unversioned(object)]) > 0 }
	if slices.ContainsFunc(fault.Pods, isNamed) || fault.Subject != resource && isNamed(fault.Subject) {
		return true
	}
	return slices.ContainsFunc(s[unversioned(resource)], func(shown report.Finding) bool {
		return shown.Code == fault.Code && shown.Reason == fault.Reason
	})
}

package inspect

import (
	"slices"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// kindsToExplain adds ECK's kinds where a whole namespace is examined, which spares
// the checks a second pass. A kind that the server lacks costs no request.
func kindsToExplain(query Query) []kinds.Kind {
	if !query.coversAll() {
		return explainKinds
	}
	products := lists.Map(eck.Products, func(product *eck.Product) kinds.Kind { return product.Kind })
	return slices.Concat(explainKinds, products)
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
		if !e.isNamed(ref) && (len(e.named) > 0 || e.snap.FromServer() && stack.LooksSettled(resource)) {
			continue
		}
		faults := stack.Faults(e.snap, e.commands, resource.ID, faultsOnTheWay(e.tracer, resource))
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

// faultsOnTheWay returns the policies and Services that keep the operator from a resource,
// or the resource from those that it refers to.
func faultsOnTheWay(tracer trace.Tracer, resource *eck.Resource) []report.Finding {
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

// has reports whether a Service tells of a resource's fault: as the same finding, or of the same Pod or workload.
func (s shownFindings) has(resource report.Object, fault report.Finding) bool {
	isNamed := func(object report.Object) bool { return len(s[unversioned(object)]) > 0 }
	if slices.ContainsFunc(fault.Pods, isNamed) || fault.Subject != resource && isNamed(fault.Subject) {
		return true
	}
	return slices.ContainsFunc(s[unversioned(resource)], func(shown report.Finding) bool {
		return shown.Code == fault.Code && shown.Reason == fault.Reason
	})
}

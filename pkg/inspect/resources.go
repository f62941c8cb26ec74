package inspect

import (
	"slices"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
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
func stuckResources(e examination, namespace string) []report.Finding {
	resources := eck.TryAll(e.snap, namespace)
	if len(resources) == 0 {
		return nil
	}
	byOwner := map[report.Object][]report.Service{}
	for _, service := range e.services {
		if service.Owner != nil {
			owner := unversioned(*service.Owner)
			byOwner[owner] = append(byOwner[owner], service)
		}
	}
	var found []report.Finding
	for _, resource := range resources {
		ref := resource.Ref()
		named := e.isNamed(ref)
		if !named && (len(e.named) > 0 || e.snap.FromServer() && stack.LooksSettled(resource)) {
			continue
		}
		services := byOwner[unversioned(ref)]
		faults := stack.Faults(e.snap, e.commands(), resource)
		if len(faults) == 0 && len(services) == 0 {
			faults = stack.NotStarted(e.snap, resource)
		}
		for _, fault := range faults {
			if isShownBy(services, fault) {
				continue
			}
			if fault.Subject != ref {
				fault.Subject = ref
				fault.Objects = append([]report.Object{ref}, fault.Objects...)
			}
			found = append(found, fault)
		}
	}
	return found
}

func unversioned(object report.Object) report.Object {
	object.APIVersion = ""
	return object
}

// isShownBy reports whether a resource's Services tell of a fault: as the same finding, or of the same Pod or workload.
func isShownBy(services []report.Service, fault report.Finding) bool {
	return slices.ContainsFunc(services, func(service report.Service) bool {
		subject := unversioned(fault.Subject)
		aboutResource := subject == unversioned(*service.Owner)
		return slices.ContainsFunc(service.Findings, func(shown report.Finding) bool {
			if aboutResource {
				return shown.Code == fault.Code && shown.Reason == fault.Reason && shown.Subject == fault.Subject
			}
			return slices.Contains(lists.Map(shown.Objects, unversioned), subject)
		})
	})
}

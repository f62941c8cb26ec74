package diagnose

import (
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
)

// manyEmpty is how many empty Services make it certain that all Nodes will be read.
const manyEmpty = 8

// LikelyEvidence uses only the EndpointSlices to guess what the checks will ask for, so that it can be read
// early. A wrong guess costs time, but never changes the result.
func LikelyEvidence(snap *snapshot.Snapshot, services []*corev1.Service) []snapshot.Scope {
	var scopes []snapshot.Scope
	empty := 0
	for _, service := range services {
		written := snap.Namespace(service.Namespace).SlicesOf(service.Name)
		if len(service.Spec.Selector) == 0 || len(written) == 0 {
			continue
		}
		switch addresses := resolve.FromSlices(written); {
		case len(addresses) == 0:
			empty++
			scopes = append(scopes, snapshot.WorkloadScopes(service.Namespace)...)
		case addresses.Ready() == 0:
			scopes = append(scopes, snapshot.In(kinds.Event, service.Namespace))
		}
	}
	if empty >= manyEmpty {
		scopes = append(scopes, snapshot.In(kinds.Node, ""))
	}
	return scopes
}

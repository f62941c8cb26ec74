package calls

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// mostConfigMaps bounds the requests of WantAllCallers. Each ConfigMap costs one.
const mostConfigMaps = 5000

// WantAllCallers asks for every ConfigMap that a workload loads, in a namespace or in all, since
// any of them may name a Service. It is for an answer that one unseen caller would make wrong.
func (x *Index) WantAllCallers(namespace string) {
	namespaces := []string{namespace}
	if namespace == "" {
		namespaces = x.snap.NamespacesWith(append(slices.Clip(kinds.Workloads), kinds.Pod)...)
	}
	asked := map[snapshot.Scope]bool{}
	for _, home := range namespaces {
		for _, w := range x.snap.Namespace(home).Workloads() {
			for _, scope := range configMapsOf(home, SettingsOf(w)) {
				asked[scope] = true
				if len(asked) > mostConfigMaps && x.snap.Live {
					x.snap.CouldNotCheck("some ConfigMaps", fmt.Sprintf("only %d are read", mostConfigMaps))
					return
				}
				x.snap.Want(scope)
				if _, attempted := x.snap.Access(scope); !attempted && x.snap.WasLive && !x.snap.Predates(scope.Kind) {
					x.snap.CouldNotCheck("ConfigMaps in "+home, "not in the snapshot file")
				}
			}
		}
	}
}

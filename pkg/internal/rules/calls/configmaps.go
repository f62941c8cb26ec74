package calls

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// mostConfigMaps bounds the requests of WantAllCallers. Each ConfigMap costs one.
const mostConfigMaps = 5000

// WantAllCallers asks for every ConfigMap that a workload loads, in a namespace or in all, since
// any of them may name a Service. It is for an answer that one unseen caller would make wrong.
func (x *Index) WantAllCallers(namespace string) {
	x.wantConfigMaps(namespace, func(snapshot.ConfigMapRef) bool { return true })
}

// WantCertainCallers asks, in all namespaces, for the ConfigMaps from which a workload takes a single key.
// A host in one that is loaded whole may not be used, so its call is never a fault.
func (x *Index) WantCertainCallers() {
	if x.snap.Live && !x.wanted[""] {
		x.wanted[""] = true
		x.wantConfigMaps("", func(loaded snapshot.ConfigMapRef) bool { return loaded.Key != "" })
	}
}

func (x *Index) wantConfigMaps(namespace string, isWanted func(snapshot.ConfigMapRef) bool) {
	namespaces := []string{namespace}
	if namespace == "" {
		namespaces = x.snap.NamespacesWith(append(slices.Clip(kinds.Workloads), kinds.Pod)...)
	}
	asked := map[snapshot.Scope]bool{}
	for _, home := range namespaces {
		for _, w := range x.snap.Namespace(home).Workloads() {
			settings := slices.Clone(SettingsOf(w))
			for i := range settings {
				settings[i].ConfigMaps = lists.Filter(settings[i].ConfigMaps, isWanted)
			}
			for _, scope := range configMapsOf(home, settings) {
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

package ingest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
)

// derivation takes facts from a container's command, arguments and environment,
// which are dropped right after. Checks read them with snapshot.Derived.
type derivation struct {
	name snapshot.Derivation
	// derive runs for every container of every Pod, so it must be quick. What it
	// returns enters snapshot files, so it must be safe to share, and hold no space.
	// From a cluster it sees only the fields that are kept, and containerSources.
	derive func(*corev1.Container) []string
}

var derivations = []derivation{
	{nearmiss.ToldPorts, nearmiss.DeriveToldPorts},
	{calls.Named, calls.DeriveNamed},
	{calls.Awaited, calls.DeriveAwaited},
	{calls.Loaded, calls.DeriveLoaded},
	{podstate.Heap, podstate.DeriveHeap},
}

// keptVariables are the variables whose values are kept as they are.
var keptVariables = slices.Concat(eck.ClusterNameVariables, eck.RoleVariables)

// keptEnv returns the variables that are kept, and one for each derivation that found something.
// As variables, the facts go wherever their container does: into stand-in Pods, and into files.
func keptEnv(container *corev1.Container) []corev1.EnvVar {
	var kept []corev1.EnvVar
	for _, variable := range container.Env {
		if slices.Contains(keptVariables, variable.Name) {
			kept = append(kept, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
		}
	}
	for _, d := range derivations {
		facts := snapshot.Derived(container, d.name) // from a snapshot file, which lacks their sources
		if len(facts) == 0 {
			facts = d.derive(container)
		}
		if len(facts) > 0 {
			kept = append(kept, corev1.EnvVar{Name: string(d.name), Value: strings.Join(facts, " ")})
		}
	}
	return kept
}

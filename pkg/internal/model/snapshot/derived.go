package snapshot

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Derivation names a list of facts that ingest took from a container's command,
// arguments and environment before it dropped them. Names start with "es-services.".
// They are written into snapshot files, so they never change.
type Derivation string

// Derived returns the facts of one derivation about a container.
func Derived(container *corev1.Container, name Derivation) []string {
	for _, variable := range container.Env {
		if variable.Name == string(name) {
			return strings.Fields(variable.Value)
		}
	}
	return nil
}

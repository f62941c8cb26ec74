package consumers

import (
	"path"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file writes the patches to a reference. Each first tests the name at its
// place in a list, so that it fails rather than change an entry that has moved there.

var listIndex = regexp.MustCompile(`/(\d+)`)

func jsonPatch(operations []fixes.Operation) fixes.Patch {
	field := listIndex.ReplaceAllString(operations[1].Path, "[$1]")
	return fixes.JSON(strings.ReplaceAll(field[1:], "/", "."), operations)
}

// canPatch returns false if the field holds more than a name, or has another path on the server.
func (c *Checker) canPatch(use snapshot.Use) bool {
	const firstWithIngressV1 = 19
	// The first format of snapshot files, which lacks these fields, did not keep rules in their places.
	switch kind := snapshot.KindOf(use.User); {
	case kind == kinds.Ingress:
		return c.snap.Release.Minor >= firstWithIngressV1 && c.snap.Holds(kind, "spec.defaultBackend")
	case kind.Group == kinds.GatewayGroup:
		return c.snap.Holds(kind, "spec.parentRefs")
	}
	return use.Backend.NameAt != ""
}

// rename returns the fix that points some references of one object at another Service.
func (c *Checker) rename(summary string, uses []snapshot.Use, name string) *report.Fix {
	return c.patchEach(summary, uses, func(backend kinds.Backend) fixes.Operation {
		return fixes.Replace(backend.NameAt, name)
	})
}

// Repoint returns the fix that points some references of one object at another port.
func (c *Checker) Repoint(summary string, uses []snapshot.Use, port intstr.IntOrString) *report.Fix {
	isIngress := snapshot.KindOf(uses[0].User) == kinds.Ingress
	return c.patchEach(summary, uses, func(backend kinds.Backend) fixes.Operation {
		switch {
		case !isIngress || port.Type == backend.Port.Type:
			return fixes.Add(backend.PortAt, port)
		case port.Type == intstr.Int: // an Ingress has one field for a number and another for a name
			return fixes.Add(path.Dir(backend.PortAt), map[string]any{"number": port})
		}
		return fixes.Add(path.Dir(backend.PortAt), map[string]any{"name": port})
	})
}

func (c *Checker) patchEach(
	summary string, uses []snapshot.Use, change func(kinds.Backend) fixes.Operation,
) *report.Fix {
	var operations []fixes.Operation
	// A rule with several matches gives several uses of one field.
	for _, same := range lists.GroupBy(uses, func(use snapshot.Use) string { return use.Backend.NameAt }) {
		if !c.canPatch(same[0]) {
			return advice(summary)
		}
		backend := same[0].Backend
		operations = append(operations, fixes.Test(backend.NameAt, backend.Name), change(backend))
	}
	return c.fixes().Patch(summary, uses[0].User, jsonPatch(operations))
}

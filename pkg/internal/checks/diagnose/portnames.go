package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// portNameMismatch finds hand-written endpoints whose ports the proxy cannot join to the Service's.
func portNameMismatch(f *facts) []report.Finding {
	unjoined := lists.Filter(f.emptyPorts, func(port corev1.ServicePort) bool {
		return !slices.ContainsFunc(f.addresses, func(address resolve.Address) bool { return address.Serves(port) })
	})
	if len(unjoined) == 0 || resolve.IsHeadless(f.service) {
		return nil
	}
	published := f.addresses.Listing().Ports
	wanted := lists.Map(unjoined, func(port corev1.ServicePort) string {
		return fmt.Sprintf("%d/%s named %q", port.Port, port.Protocol, port.Name)
	})
	have := lists.Map(published, func(port resolve.Port) string {
		return fmt.Sprintf("%d/%s named %q", port.Port, port.Protocol, port.Name)
	})
	fix, written := renamePorts(f, renames(f, unjoined, published))
	return one(report.Finding{
		Code: report.EndpointPortNameMismatch, Severity: report.SeverityError, Objects: f.with(written...),
		Message: "The proxy joins a Service port to an endpoint port by name and protocol, and finds none for " +
			prose.List(wanted) + ".",
		Facts: []report.Fact{
			findings.Fact("Service", prose.Few(wanted)),
			findings.Fact("endpoints", cmp.Or(prose.Few(have), "no ports")),
		},
		Fix: cmp.Or(fix, advice("Give the endpoints' port the name and protocol of the Service's.")),
	})
}

// renames pairs stray endpoint ports with the names of the Service ports that are clearly meant for them.
func renames(f *facts, unjoined []corev1.ServicePort, published []resolve.Port) map[resolve.Port]string {
	stray := lists.Filter(published, func(p resolve.Port) bool {
		return lists.Every(f.service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name != p.Name })
	})
	names := map[resolve.Port]string{}
	claimed := map[resolve.Port]bool{}
	for _, port := range unjoined {
		meant := lists.Filter(stray, func(p resolve.Port) bool {
			sameNumber := p.Port == port.TargetPort.IntVal || p.Port == port.Port
			sameTLS := traits.SuggestsTLS(port.Name, 0) == traits.SuggestsTLS(p.Name, 0)
			onlyPair := len(stray) == 1 && len(unjoined) == 1 && sameTLS
			return p.Protocol == string(port.Protocol) && (sameNumber || onlyPair)
		})
		for _, p := range meant {
			if len(meant) == 1 && !claimed[p] {
				names[p] = port.Name
			} else { // two Service ports may be meant for it, and it can have only one name
				delete(names, p)
			}
			claimed[p] = true
		}
	}
	return names
}

// renamePorts returns a patch, if one object holds all the ports, and the objects that were written by hand.
func renamePorts(f *facts, names map[resolve.Port]string) (*report.Fix, []report.Object) {
	const summary = "Name the endpoints' port as the Service does."
	var operations []operation
	rename := func(path string, port resolve.Port) {
		if name, ok := names[port]; ok {
			operations = append(operations,
				operation{"test", path + "/port", port.Port},
				operation{"add", path + "/name", name})
		}
	}
	endpoints, written := f.endpoints.EndpointsObject, f.endpoints.SliceObjects
	switch {
	case len(names) == 0:
		return nil, nil
	case len(f.endpoints.Published.Endpoints) > 0 && resolve.Mirrorable(endpoints):
		for i, subset := range endpoints.Subsets {
			for j, port := range subset.Ports {
				rename(fmt.Sprintf("/subsets/%d/ports/%d", i, j), resolve.PortOf(port))
			}
		}
		objects := []report.Object{snapshot.Ref(endpoints)}
		if len(operations) == 0 {
			return nil, objects
		}
		return patchEndpoints(f, summary, patch{"json", operations, "subsets[].ports[].name"}), objects
	case len(written) == 1 && len(written[0].Ports) == len(f.addresses[0].Ports):
		for j, port := range f.addresses[0].Ports {
			rename(fmt.Sprintf("/ports/%d", j), port)
		}
		return patchSlice(f, summary, written[0], patch{"json", operations, "ports[].name"}), sample(written)
	}
	return nil, sample(written)
}

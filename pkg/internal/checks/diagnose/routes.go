package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

func brokenRoutes(f *facts) [][]snapshot.Use {
	return f.Consumers().UsesOfMissingPorts(f.uses(), f.service)
}

func routePorts(f *facts) []report.Finding {
	var found []report.Finding
	for _, uses := range brokenRoutes(f) {
		finding := f.Consumers().MissingPort(uses, f.service)
		finding.Objects = f.with(uses[0].Ref())
		if fix := fixRoute(f, uses); fix != nil && finding.Fix.Patch == nil && finding.Reason == "" {
			finding.Fix = fix
		}
		found = append(found, finding)
	}
	return found
}

// fixRoute returns the fix that the Pods suggest, or nil.
func fixRoute(f *facts, uses []snapshot.Use) *report.Fix {
	use, asked := uses[0], uses[0].Backend.Port
	declared, found := lists.Find(sharedPorts(f), func(p corev1.ContainerPort) bool {
		return asked == intstr.FromInt32(p.ContainerPort) || asked == intstr.FromString(p.Name)
	})
	isTarget := func(port corev1.ServicePort) bool { return port.TargetPort == asked }
	switch {
	case slices.ContainsFunc(f.service.Spec.Ports, isTarget):
		return nil
	case !found:
		return toOnlyPort(f, uses)
	case len(f.service.Spec.Ports) > 0 && f.owned == nil:
		return toPortOf(f, uses, declared)
	}
	ports := []corev1.ServicePort{servicePortFor(declared)}
	if fixes.OperatorOf(f.service) != "" {
		lead := "The operator would undo an added port, so point " + use.Ref().String() + " at a new"
		return clientService(f, lead, ports)
	}
	summary := "Give the Service port " + servicePortText(ports[0]) + ", which its Pods declare."
	return patchService(f, summary, fixes.Merge(ports, "spec", "ports"), nil)
}

// toPortOf points a route that names a container's port at the Service's port for it, if there is one.
func toPortOf(f *facts, uses []snapshot.Use, declared corev1.ContainerPort) *report.Fix {
	indexes := portsTo(f.service, f.servers[0], declared.ContainerPort)
	if len(indexes) != 1 {
		return nil
	}
	return repoint(f, uses, f.service.Spec.Ports[indexes[0]], "which leads to that port of the Pods")
}

// toOnlyPort points a route at the Service's one port, where its Pods have no other either.
func toOnlyPort(f *facts, uses []snapshot.Use) *report.Fix {
	ports, declared := f.service.Spec.Ports, sharedPorts(f)
	if len(ports) != 1 || len(declared) != 1 || len(portsTo(f.service, f.servers[0], declared[0].ContainerPort)) == 0 {
		return nil
	}
	// A route that also names the right port meant something else by this one.
	isRight := func(other snapshot.Use) bool {
		return other.User == uses[0].User && f.Consumers().Fits(other, f.service)
	}
	if traits.IsMetrics(ports[0].Name) || slices.ContainsFunc(f.uses(), isRight) {
		return nil
	}
	return repoint(f, uses, ports[0], "the only one that the Service and its Pods have")
}

func repoint(f *facts, uses []snapshot.Use, port corev1.ServicePort, why string) *report.Fix {
	to := consumers.ReferenceTo(uses[0], port)
	if !f.Consumers().WouldFit(uses[0], to, f.service) {
		return nil
	}
	return f.Consumers().Repoint(fmt.Sprintf("Change the route to port %s, %s.", to.String(), why), uses, to)
}

// sharedPorts returns the application's ports that every server declares.
func sharedPorts(f *facts) []corev1.ContainerPort {
	servers := f.servers
	if len(servers) == 0 {
		return nil
	}
	return lists.Filter(traits.OwnPorts(&servers[0].Spec), func(port corev1.ContainerPort) bool {
		return lists.Every(servers, func(pod *corev1.Pod) bool {
			return slices.Contains(traits.OwnPorts(&pod.Spec), port)
		})
	})
}

func headlessWithoutPorts(f *facts) []report.Finding {
	if !resolve.IsHeadless(f.service) || len(f.service.Spec.Ports) > 0 || len(f.addresses) == 0 {
		return nil
	}
	finding := report.Finding{
		Code: report.HeadlessWithoutPorts, Severity: report.SeverityInfo, Objects: f.with(),
		Message: "The Service is headless and has no ports. " +
			"DNS gives its addresses; an Ingress, or anything else that needs a port, cannot use it.",
		Facts: []report.Fact{
			findings.Factf("published", "%s, no ports", prose.Count(f.addresses.Ready(), "ready address")),
		},
	}
	if f.owned != nil {
		finding.Facts = append(finding.Facts,
			findings.Fact("by design", "ECK before 1.2 made one like this for each node set, to name its Pods"))
	}
	if len(brokenRoutes(f)) > 0 { // that finding has the fix
		return one(finding)
	}
	finding.Fix = advice("Nothing is wrong if it only names Pods. For traffic, use a Service that has a port.")
	declared := sharedPorts(f)
	if id, ok := selectedResource(f); ok {
		declared = lists.Filter(declared, func(port corev1.ContainerPort) bool {
			return port.ContainerPort == id.Product.HTTPPort
		})
	}
	if len(declared) > 0 {
		var ports []corev1.ServicePort
		for _, port := range declared {
			if port.Name == "" && len(declared) > 1 { // several ports must all have names
				port.Name = fmt.Sprintf("port-%d", len(ports)+1)
			}
			ports = append(ports, servicePortFor(port))
		}
		finding.Fix = clientService(f, "Nothing is wrong if it only names Pods. For traffic, create", ports)
	}
	return one(finding)
}

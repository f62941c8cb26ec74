package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/match"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// RouteFits reports whether a Service has the port that a route names.
func RouteFits(route snapshot.Route, service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeExternalName || route.Port == intstr.FromInt32(0) ||
		slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool {
			return route.Port == intstr.FromInt32(port.Port) || route.Port == intstr.FromString(port.Name)
		})
}

func brokenRoutes(f *facts) []snapshot.Route {
	return lists.Filter(f.snap.RoutesTo(snapshot.KeyOf(f.service)), func(route snapshot.Route) bool { return !RouteFits(route, f.service) })
}

func routePorts(f *facts) []report.Finding {
	var found []report.Finding
	for _, route := range brokenRoutes(f) {
		var has []string
		for _, port := range f.service.Spec.Ports {
			has = append(has, servicePortText(port))
		}
		if len(has) == 0 {
			has = []string{"no ports"}
		}
		found = append(found, report.Finding{
			Code: report.RoutePortMissing, Severity: report.SeverityError, Objects: f.with(route.Ref), Fix: mendRoute(f, route),
			Message: fmt.Sprintf("%s sends traffic to port %s, which the Service does not have.", route.Ref, route.Port.String()),
			Facts:   []report.Fact{findings.Fact(route.Ref.String(), "port "+route.Port.String()), findings.Fact(f.ref().String(), prose.Few(has))},
		})
	}
	return found
}

func mendRoute(f *facts, route snapshot.Route) *report.Fix {
	for _, port := range f.service.Spec.Ports {
		if port.TargetPort == route.Port {
			return advice(fmt.Sprintf("Change the route to port %d. %s is the Pods' port, and a route names the Service's.", port.Port, route.Port.String()))
		}
	}
	declared := sharedPorts(f)
	i := slices.IndexFunc(declared, func(p corev1.ContainerPort) bool {
		return route.Port == intstr.FromInt32(p.ContainerPort) || route.Port == intstr.FromString(p.Name)
	})
	switch {
	case i < 0 || len(f.service.Spec.Ports) > 0 && f.owned == nil:
		return advice("Name one of the Service's ports in the route, or add the port to the Service.")
	case operatorOf(f.service) != "":
		return clientService(f, "The operator would undo an added port, so point "+route.Ref.String()+" at a new", []corev1.ServicePort{servicePortFor(declared[i])})
	}
	ports := []corev1.ServicePort{servicePortFor(declared[i])}
	return patchService(f, "Give the Service port "+servicePortText(ports[0])+", which its Pods declare.", mergePatch(ports, "spec", "ports"), nil)
}

// sharedPorts returns the application's ports that every server declares.
func sharedPorts(f *facts) []corev1.ContainerPort {
	servers := f.servers
	if len(servers) == 0 {
		return nil
	}
	return lists.Filter(match.OwnPorts(&servers[0].Spec), func(port corev1.ContainerPort) bool {
		return !slices.ContainsFunc(servers, func(pod *corev1.Pod) bool { return !slices.Contains(match.OwnPorts(&pod.Spec), port) })
	})
}

func headlessWithoutPorts(f *facts) []report.Finding {
	if !resolve.IsHeadless(f.service) || len(f.service.Spec.Ports) > 0 || len(f.addresses) == 0 {
		return nil
	}
	finding := report.Finding{
		Code: report.HeadlessWithoutPorts, Severity: report.SeverityInfo, Objects: f.with(),
		Message: "The Service is headless and has no ports. DNS gives its addresses; an Ingress, or anything else that needs a port, cannot use it.",
		Facts:   []report.Fact{findings.Factf("published", "%s, no ports", prose.Count(f.addresses.Ready(), "ready address"))},
	}
	if f.owned != nil {
		finding.Facts = append(finding.Facts, findings.Fact("by design", "ECK before 1.2 made one like this for each node set, to name its Pods"))
	}
	if len(brokenRoutes(f)) > 0 { // that finding has the fix
		return one(finding)
	}
	finding.Fix = advice("Nothing is wrong if it only names Pods. For traffic, use a Service that has a port.")
	declared := sharedPorts(f)
	if id, ok := frontedResource(f); ok {
		declared = lists.Filter(declared, func(port corev1.ContainerPort) bool { return port.ContainerPort == id.Product.HTTPPort })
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

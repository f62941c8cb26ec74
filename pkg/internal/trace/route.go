package trace

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/netpol"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// route finds whether the route that takes the request works, and leads to a Service.
func (w *walk) route() outcome {
	e := w.entrance
	if e.stop != nil {
		return *e.stop
	}
	ref := snapshot.Ref(e.match.route)
	summary := fmt.Sprintf("%s in %s: %s → %s", ref, ref.Namespace, e.match.routeRule, e.backend.Name)
	if len(e.match.Backends) > 1 {
		summary += fmt.Sprintf(", one of %d backends", len(e.match.Backends))
	}
	w.Snap.Need(snapshot.In(kinds.Service, e.backend.Namespace))
	service := snapshot.Get[*corev1.Service](w.Snap, kinds.Service, e.backend.Namespace, e.backend.Name)
	if service != nil {
		w.arriveAt(service)
		w.to.byRoute = true
	}
	if e.match.doubt != "" {
		return unknown(summary + ", but " + e.match.doubt).asDeadEnd()
	}
	if cause, down := w.controllerDown(); down {
		return failed(fmt.Sprintf("%s, but its controller %s has no ready Pod", summary, w.client.Ref), cause).asDeadEnd()
	}
	switch {
	case service == nil:
		return unknown(summary + ", a Service that is not among those that were read").asDeadEnd()
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		return unknown(summary + ", an ExternalName for " + service.Spec.ExternalName +
			", which not every controller follows").asDeadEnd()
	}
	return passed(summary)
}

// routePort finds the Service's port that the route names.
func (w *walk) routePort() outcome {
	named := w.entrance.backend
	ports := w.to.service.Object.Spec.Ports
	port, found := lists.Find(ports, func(port corev1.ServicePort) bool {
		if port.Protocol != corev1.ProtocolTCP {
			return false
		}
		if named.PodPort && slices.Contains(w.targetsOf(port), netpol.Port{Number: named.Port.IntVal, Protocol: port.Protocol}) {
			return true
		}
		return named.Port == intstr.FromInt32(0) || named.Port == intstr.FromString(port.Name) ||
			!named.PodPort && named.Port == intstr.FromInt32(port.Port)
	})
	if found {
		w.servicePort = port
		w.dialled = w.numberOf(port)
		return passed(w.dialled.String() + " → " + port.TargetPort.String())
	}
	summary := fmt.Sprintf("%s is not among %s", named.Port.String(), portsText(lists.Map(ports, w.numberOf)))
	if explained := lists.Filter(w.examined(report.RoutePortMissing), w.isAboutRoute); len(explained) > 0 {
		return failed(summary, explained[0]).asDeadEnd()
	}
	return unknown(summary + ", though some controllers take it for the Pods' port").asDeadEnd()
}

func (w *walk) isAboutRoute(finding report.Finding) bool {
	return slices.Contains(finding.Objects, snapshot.Ref(w.entrance.match.route))
}

package trace

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// use returns the reference to a Service by which the request goes on.
func (e *entrance) use() snapshot.Use {
	return snapshot.Use{User: e.match.route, Role: kinds.Routes, Rule: e.match.Rule, Backend: e.backend}
}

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
	faults := w.routeFaults(report.IngressClassMissing, report.RouteNotAccepted, report.ServiceMissing)
	if cause, found := lists.Find(faults, w.stopsThisRequest); found {
		return failed(summary, cause).asDeadEnd()
	}
	if cause, down := w.controllerDown(); down {
		summary += fmt.Sprintf(", but its controller %s has no ready Pod", w.client.Ref)
		return failed(summary, cause).asDeadEnd()
	}
	found := passed(summary)
	switch {
	case service == nil:
		found = unknown(summary + ", a Service that is not among those that were read").asDeadEnd()
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		found = unknown(summary + ", an ExternalName for " + service.Spec.ExternalName +
			", which not every controller follows").asDeadEnd()
	case len(faults) > 0:
		found = unknown(summary + ", but the route may not be served")
	case e.match.kind() == kinds.VirtualService:
		found = unknown(summary + ", but Istio's Gateways and DestinationRules are not evaluated")
	default:
		w.noteUnclaimed()
	}
	found.findings = faults
	return found
}

// routeFaults returns the route's findings with these codes, less those that are about its other Services.
func (w *walk) routeFaults(codes ...report.Code) []report.Finding {
	return lists.Filter(w.Checker.Consumers().FaultsOf(w.entrance.match.route), func(fault report.Finding) bool {
		namesNoService := len(fault.Objects) == 1
		return slices.Contains(codes, fault.Code) && (namesNoService || w.namesBackend(fault))
	})
}

func (w *walk) namesBackend(fault report.Finding) bool {
	backend := w.entrance.backend
	return slices.ContainsFunc(fault.Objects, func(object report.Object) bool {
		return object.Kind == kinds.Service.Kind && object.Namespace == backend.Namespace && object.Name == backend.Name
	})
}

func (w *walk) stopsThisRequest(fault report.Finding) bool {
	return fault.Severity == report.SeverityError && w.namesBackend(fault)
}

// isRefused reports whether no controller takes a route at all, so that it hides no other.
func (t Tracer) isRefused(match ruleMatch) bool {
	return slices.ContainsFunc(t.Checker.Consumers().FaultsOf(match.route), func(fault report.Finding) bool {
		byStatus := len(fault.Facts) > 0 && slices.Contains([]string{"Accepted", "Admitted"}, fault.Facts[0].Label)
		unattached := fault.Reason == report.ReasonNoListener || fault.Reason == report.ReasonGatewayMissing
		return fault.Severity == report.SeverityError &&
			(fault.Code == report.IngressClassMissing || byStatus || unattached)
	})
}

// noteUnclaimed is no doubt, since not every controller publishes an address.
func (w *walk) noteUnclaimed() {
	ingress, isIngress := w.entrance.match.route.(*networkingv1.Ingress)
	if isIngress && len(ingress.Status.LoadBalancer.Ingress) == 0 && !w.Snap.IsUndeployed(ingress) {
		w.Snap.Note(fmt.Sprintf("No controller has published an address for %s, so none may be serving it.",
			snapshot.Ref(ingress)))
	}
}

// routePort finds the Service's port that the route names, and whether they speak the same protocol.
func (w *walk) routePort() outcome {
	service, use := w.to.service.Object, w.entrance.use()
	port, found := w.Checker.Consumers().PortOf(use, service)
	if !found {
		port, found = w.likelyPort(use.Backend)
	}
	if !found {
		offered := portsText(lists.Map(service.Spec.Ports, w.numberOf))
		summary := fmt.Sprintf("%s is not among %s", use.Backend.Port.String(), offered)
		if w.Checker.Consumers().Fits(use, service) {
			return unknown("it is not known which of " + offered + " the route means").asDeadEnd()
		}
		return failed(summary, w.Checker.Consumers().MissingPort([]snapshot.Use{use}, service)).asDeadEnd()
	}
	w.servicePort = port
	w.dialled = w.numberOf(port)
	summary := w.dialled.String() + " → " + port.TargetPort.String()
	mismatch, found := lists.Find(w.examined(report.BackendProtocolMismatch), func(finding report.Finding) bool {
		return finding.Subject == use.Ref() && slices.Contains(finding.Ports, port.Port)
	})
	switch {
	case !found:
		return passed(summary)
	case mismatch.Severity == report.SeverityError:
		return failed(summary+", which speaks another protocol than the route", mismatch).asDeadEnd()
	}
	doubted := unknown(summary + ", which may speak another protocol than the route")
	doubted.findings = []report.Finding{mismatch}
	return doubted
}

// likelyPort is for an OpenShift Route, which names a port of the Pods, or else takes the first.
func (w *walk) likelyPort(backend kinds.Backend) (port corev1.ServicePort, found bool) {
	return lists.Find(w.to.service.Object.Spec.Ports, func(port corev1.ServicePort) bool {
		isNamed := backend.Port.String() == "0"
		for _, target := range w.targetsOf(port) {
			isNamed = isNamed || target.Number == backend.Port.IntVal
		}
		return backend.PodPort && port.Protocol == corev1.ProtocolTCP && isNamed
	})
}

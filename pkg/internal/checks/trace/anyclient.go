package trace

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file follows a request whose client is not named, or is not a Pod: one to a Service, to an
// IP address, or through the API server's proxy. Policies are judged where they treat all clients alike.

// walkWithoutClient takes the steps of such a request. The first two say where it leads.
func (t Tracer) walkWithoutClient(namespace string, target Target, name, port func(*walk) outcome) *walk {
	steps := []step{
		{report.StepHostName, name}, {report.StepPort, port}, {report.StepEndpoints, (*walk).endpoints},
		{report.StepIngress, (*walk).controllerIngress}, {report.StepListener, (*walk).listener},
	}
	anyClient := Client{Ref: report.Object{Namespace: namespace}}
	return request{Tracer: t, steps: steps, target: target, client: anyClient}.walk(t.Checker.Policies())
}

// walkToService follows a request from any client to a Service.
func (t Tracer) walkToService(service *corev1.Service, target Target) *walk {
	name := func(w *walk) outcome { return w.follow(t.zone.Alias(service)) }
	return t.walkWithoutClient(service.Namespace, target, name, (*walk).port)
}

// AddressOf returns the name that a Service has from any namespace.
func (t Tracer) AddressOf(service *corev1.Service) Target {
	return Target{Host: service.Name + "." + service.Namespace + ".svc." + t.zone.Domain()}
}

// ToService follows a request that some client in the cluster sends to a Service.
func (t Tracer) ToService(service *corev1.Service, target Target) report.Trace {
	result := t.walkToService(service, target).report()
	// They are not this request, and so do not change its verdict.
	for _, finding := range findingsOn(t.CallsTo(snapshot.KeyOf(service))) {
		finding.Step = report.StepCalls
		result.Findings = append(result.Findings, finished(finding)...)
	}
	t.Snap.Note("No client was named, so DNS and egress were not checked. Name one with --from KIND/NAME.")
	return result
}

// ToAddress follows a request to an IP address. byRoute is what the routes make of it. It stands if the
// address is not known, or may be that of the routes' controller.
func (t Tracer) ToAddress(namespace string, target Target, byRoute report.Trace) report.Trace {
	ip, _ := netip.ParseAddr(target.Host)
	name := func(w *walk) outcome { return w.address(ip) }
	w := t.walkWithoutClient(namespace, target, name, (*walk).port)
	isKnown := w.to.service != nil || w.to.pod != nil || w.to.node != ""
	if !isKnown || byRoute.Service != nil && w.mayBeControllerFor(*byRoute.Service) {
		return byRoute
	}
	return w.report()
}

// mayBeControllerFor reports whether the request may have come to the controller of a route to a Service.
func (w *walk) mayBeControllerFor(backend report.Object) bool {
	if w.to.service == nil {
		return w.to.pod == nil // a controller may listen on its Node's own address
	}
	key := snapshot.Key{Kind: kinds.Service, Namespace: backend.Namespace, Name: backend.Name}
	return slices.ContainsFunc(w.Snap.UsesOf(key), func(use snapshot.Use) bool {
		if use.Role != kinds.Routes {
			return false
		}
		controller := w.routes().ControllerOf(use.User, w.routes().ProxyOf(use.User))
		if len(controller.Pods) == 0 {
			return w.to.external && snapshot.KeyOf(w.to.service.Object) != key
		}
		return slices.Contains(w.to.service.Pods, controller.Pods[0])
	})
}

// ThroughProxy follows a request that the API server's proxy passes on to a Service.
func (t Tracer) ThroughProxy(service *corev1.Service, target Target, proxied targets.Proxied) report.Trace {
	name := func(w *walk) outcome {
		w.arriveAt(service)
		w.to.byRoute = true // the API server picks an endpoint itself
		return passed(fmt.Sprintf("the API server's proxy to Service %s/%s", service.Namespace, service.Name))
	}
	port := func(w *walk) outcome { return w.proxiedPort(proxied) }
	return t.walkWithoutClient(service.Namespace, target, name, port).report()
}

// proxiedPort finds a port as the API server does: by number or by name. No name matches only a port without one.
func (w *walk) proxiedPort(proxied targets.Proxied) outcome {
	service := w.to.service.Object
	port, found := lists.Find(service.Spec.Ports, func(port corev1.ServicePort) bool {
		return port.Name == proxied.Port || strconv.Itoa(int(port.Port)) == proxied.Port
	})
	if found {
		return passed(w.usePort(port))
	}
	summary := "the URL names the port " + proxied.Port + ", which the Service does not have"
	if proxied.Port == "" {
		summary = "the URL names no port, which matches only a port without a name"
	}
	forms := lists.Map(service.Spec.Ports, func(port corev1.ServicePort) string {
		return utilnet.JoinSchemeNamePort(proxied.Scheme, service.Name, cmp.Or(port.Name, strconv.Itoa(int(port.Port))))
	})
	advice := "Give the Service a port."
	if len(forms) > 0 {
		advice = "After /services/, write " + strings.Join(lists.First(forms, servicesShown), " or ") + "."
	}
	finding := w.portFinding("The API server's proxy answers 503: "+summary+".", advice)
	return failed(summary, finding).asDeadEnd()
}

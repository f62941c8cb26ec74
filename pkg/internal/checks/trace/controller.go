package trace

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file is about the route's controller, which is the client of a request from outside.

func (w *walk) controllerEgress() outcome {
	if len(w.client.Pods) == 0 {
		return skipped("the controller's Pods are not known")
	}
	return w.egress()
}

// controllerIngress can judge without the controller's Pods where the port is open to all, or to none.
func (w *walk) controllerIngress() outcome {
	if len(w.client.Pods) > 0 {
		return w.ingress()
	}
	if w.entrance != nil && lists.Every(w.backends, w.admitsOnlyItself) {
		return w.closedToOthers()
	}
	worst := netpol.Decision{Answer: netpol.Yes}
	closed := 0
	for _, b := range w.backends {
		decision := w.decideForAnyone(b)
		if decision.Answer == netpol.No {
			closed++
		}
		if decision.Answer < worst.Answer || worst.Answer == netpol.Yes && worst.Policy == nil {
			worst = decision
		}
	}
	if closed == 0 {
		return w.judge(directionResult{gap: &netpol.Gap{Direction: netpol.Ingress}, shown: worst}, w.serverName())
	}
	summary := forSome(closed, len(w.backends), "backend") + "no rule admits the port from anywhere"
	cause := report.Finding{Code: report.NetworkPolicyBlocksPort, Message: "NetworkPolicies admit no one to the port."}
	if explained := w.aboutThisPort(w.examined(report.NetworkPolicyBlocksPort)); len(explained) > 0 {
		cause = explained[0]
	}
	return failedFor(closed < len(w.backends), summary, cause)
}

func (w *walk) decideForAnyone(b backend) netpol.Decision {
	if b.Pod == nil && b.name != "" {
		return w.towardsUnreadPod(netpol.Ingress, netpol.Decision{Answer: netpol.Yes})
	}
	decision := w.decide(netpol.Ingress, netpol.Connection{Server: b.End, Port: b.port})
	if mesh := w.policies.MeshOf(b.Pod); mesh != "" {
		return maybe(mesh + " has rules of its own, which are not evaluated")
	}
	rules := w.policies.Isolating(netpol.Ingress, b.Pod).FirstRulesFor(b.Pod, b.port)
	if decision.Answer == netpol.Yes || len(rules) == 0 {
		return decision
	}
	if w.entrance == nil {
		return maybe("NetworkPolicy/" + rules[0].Policy.Name + " admits " + rules[0].PeersText() +
			", so it depends on the client")
	}
	return maybe(fmt.Sprintf("NetworkPolicy/%s admits %s, and the controller's Pods are not known; trace %s.%s:%d "+
		"--from them", rules[0].Policy.Name, rules[0].PeersText(), w.serverName(), b.Pod.Namespace, w.dialed.Number))
}

// admitsOnlyItself reports whether policies let only the Pods of the same Service connect to a backend.
func (w *walk) admitsOnlyItself(b backend) bool {
	if b.Pod == nil || w.policies.MeshOf(b.Pod) != "" || w.policies.Other(netpol.Ingress, b.Pod) != "" {
		return false
	}
	namespace, own := w.Snap.Namespace(b.Pod.Namespace), w.to.service.Object.Spec.Selector
	admitsSome := false
	for rule := range w.policies.Isolating(netpol.Ingress, b.Pod).RulesFor(b.Pod, b.port) {
		isOwn := func(peer netpol.Peer) bool {
			if peer.NamespaceSelector != nil || peer.PodSelector == nil || len(peer.PodSelector.MatchLabels) == 0 {
				return false
			}
			labels := peer.PodSelector.MatchLabels
			isOther := func(pod *corev1.Pod) bool { return !snapshot.Matches(own, pod.Labels) }
			return !namespace.HasPodMatching(labels, isOther) && len(namespace.PodsMatching(labels)) > 0
		}
		if len(rule.Peers) == 0 || !lists.Every(rule.Peers, isOwn) {
			return false
		}
		admitsSome = true
	}
	return admitsSome
}

func (w *walk) closedToOthers() outcome {
	b := w.backends[0]
	policy := w.policies.Isolating(netpol.Ingress, b.Pod).FirstRulesFor(b.Pod, b.port)[0]
	summary := fmt.Sprintf("NetworkPolicy/%s admits only %s, the Service's own Pods",
		policy.Policy.Name, policy.PeersText())
	route := snapshot.Ref(w.entrance.match.Route)
	return failed(summary, report.Finding{
		Code: report.PolicyDeniesIngress, Severity: report.SeverityError,
		Objects: w.objects(route, snapshot.Ref(policy.Policy)),
		Message: fmt.Sprintf("The controller of %s cannot connect to port %s: %s.", route, b.port, summary),
		Fix:     &report.Fix{Summary: "Admit the controller's namespace and Pods on that port."},
	})
}

// controllerOfHost returns the controller that would answer a request which no rule takes.
func (t Tracer) controllerOfHost(selection routes.Selection) routes.Controller {
	match, found := lists.Find(selection.All, routes.Match.NamesHost)
	if !found {
		return routes.Controller{}
	}
	return t.routes().ControllerOf(match.Route, match.Proxy)
}

// controllerDown returns why nothing answers for a route, if its controller has no ready Pod.
func (w *walk) controllerDown() (finding report.Finding, isDown bool) {
	controller := w.entrance.controller
	if !controller.IsFound() || slices.ContainsFunc(controller.Pods, snapshot.IsReady) {
		return finding, false
	}
	workload := controller.Workload
	finding = report.Finding{
		Code: report.ControllerDown, Severity: report.SeverityError, Subject: workload,
		Objects: []report.Object{workload},
		Message: fmt.Sprintf("The route's controller, %s in %s, has no ready Pod.", workload, workload.Namespace),
		Fix: &report.Fix{
			Summary:         "Find out why its Pods are not ready.",
			InvestigateLine: w.Commands.On("describe", workload),
		},
	}
	if controller.Service == nil {
		return finding, true
	}
	service := w.Resolve(controller.Service)
	if service.Basis == "" || w.examine(service).Status == report.StatusUnknown {
		return finding, len(controller.Pods) > 0 // the input lacks its Pods
	}
	finding.Objects = append(finding.Objects, snapshot.Ref(controller.Service))
	if cause, found := w.causeOfEmpty(service, ""); found {
		finding.Reason = report.Reason(cause.Code)
		finding.Message += " " + cause.Message
		finding.Facts, finding.Fix, finding.Since = cause.Facts, cause.Fix, cause.Since
	}
	return finding, true
}

// controllerPort returns the port of the controller's Service that the URL names, if that Service is known.
func (e *entrance) controllerPort() (port corev1.ServicePort, found bool) {
	if e.controller.Service == nil {
		return port, false
	}
	return tcpPortOf(e.controller.Service, e.selection.Request.Port)
}

// tcpPortOf returns the port of a Service that has a number, as its own or as its node port.
func tcpPortOf(service *corev1.Service, number int32) (corev1.ServicePort, bool) {
	return lists.Find(service.Spec.Ports, func(port corev1.ServicePort) bool {
		return number != 0 && port.Protocol == corev1.ProtocolTCP && (port.Port == number || port.NodePort == number)
	})
}

// controllerUnreachable returns why no request gets to a controller that runs: the port of its Service
// has no endpoints, or policies admit no one to it.
func (w *walk) controllerUnreachable() (cause report.Finding, isUnreachable bool) {
	port, found := w.entrance.controllerPort()
	if !found {
		return cause, false
	}
	service := w.Resolve(w.entrance.controller.Service)
	if service.Basis == "" || len(w.entrance.controller.Pods) == 0 {
		return cause, false
	}
	pods := w.backendsOn(service, port, netip.Addr{})
	switch {
	case len(pods) == 0:
		cause, isUnreachable = w.causeOfEmpty(service, "")
	case lists.Every(pods, func(b backend) bool { return w.decideForAnyone(b).Answer == netpol.No }):
		cause, isUnreachable = lists.Find(w.examine(service).Findings, func(f report.Finding) bool {
			return f.Code == report.NetworkPolicyBlocksPort && slices.Contains(f.TargetPorts, pods[0].port.Number)
		})
	}
	cause.Severity = report.SeverityError
	return cause, isUnreachable
}

package trace

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file is the policy steps for a request from outside, whose client is the route's controller.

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
		return w.judge(gate{gap: &netpol.Gap{Direction: netpol.Ingress}, shown: worst}, w.serverName())
	}
	summary := share(closed, len(w.backends), "backend") + "no rule admits the port from anywhere"
	partly := closed < len(w.backends)
	cause := report.Finding{Code: report.NetworkPolicyBlocksPort, Message: "NetworkPolicies admit no one to the port."}
	if explained := w.aboutThisPort(w.examined(report.NetworkPolicyBlocksPort)); len(explained) > 0 {
		cause = explained[0]
	}
	cause.Severity = severityOf(partly)
	found := failed(summary, cause)
	found.partly = partly
	return found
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
	return maybe(fmt.Sprintf("NetworkPolicy/%s admits %s, and the controller's Pods are not known; trace %s.%s:%d "+
		"--from them", rules[0].Policy.Name, rules[0].PeersText(), w.serverName(), b.Pod.Namespace, w.dialled.Number))
}

const nginxController = "k8s.io/ingress-nginx"

var (
	nginxPods = map[string]string{
		"app.kubernetes.io/name": "ingress-nginx", "app.kubernetes.io/component": "controller",
	}
	traefikPods = map[string]string{"app.kubernetes.io/name": "traefik"}
	// controllerPods are the labels that the charts of ingress controllers give their Pods.
	controllerPods = map[string]map[string]string{
		nginxController: nginxPods, "traefik.io/ingress-controller": traefikPods,
	}
)

// controllerOf returns the Pods that send a rule's requests on, if they are beyond doubt.
func (t Tracer) controllerOf(rule routeRule) Client {
	var pods []*corev1.Pod
	for _, place := range placesOfController(rule) {
		selector := labels.Set(place.labels).String()
		t.Snap.Try(snapshot.Scope{Kind: kinds.Pod, Namespace: place.namespace, Selector: selector})
		matching := t.Snap.Namespace(place.namespace).PodsMatching(place.labels)
		pods = append(pods, lists.Filter(matching, snapshot.IsActive)...)
	}
	if len(pods) == 0 {
		return Client{}
	}
	namespace := t.Snap.Namespace(pods[0].Namespace)
	workload := namespace.WorkloadOf(pods[0])
	if !lists.Every(pods, func(pod *corev1.Pod) bool { return namespace.WorkloadOf(pod) == workload }) {
		return Client{}
	}
	return Client{workload.Ref, pods}
}

// podPlace is where some Pods are looked for. An empty namespace means all.
type podPlace struct {
	namespace string
	labels    map[string]string
}

func placesOfController(rule routeRule) []podPlace {
	gateway := rule.door.gateway
	switch {
	case slices.Contains(kinds.TraefikRoutes, rule.kind()):
		return []podPlace{{"", traefikPods}}
	case controllerPods[rule.door.controller] != nil:
		return []podPlace{{"", controllerPods[rule.door.controller]}}
	case gateway.Name == "" || len(validation.IsValidLabelValue(gateway.Name)) > 0:
		return nil
	}
	const envoy = "gateway.envoyproxy.io/owning-gateway-"
	return []podPlace{
		{gateway.Namespace, map[string]string{kinds.GatewayGroup + "/gateway-name": gateway.Name}},
		{"", map[string]string{envoy + "name": gateway.Name, envoy + "namespace": gateway.Namespace}},
	}
}

// controllerDown returns why nothing answers for a route, if its controller has no ready Pod.
func (w *walk) controllerDown() (cause report.Finding, down bool) {
	if len(w.client.Pods) == 0 || slices.ContainsFunc(w.client.Pods, snapshot.IsReady) {
		return cause, false
	}
	pod := w.client.Pods[0]
	w.Snap.Try(snapshot.In(kinds.Service, pod.Namespace))
	cause = report.Finding{
		Code: report.NoReadyEndpoints, Objects: []report.Object{w.client.Ref},
		Message: fmt.Sprintf("The route's controller, %s in %s, has no ready Pod.", w.client.Ref, pod.Namespace),
	}
	if services := w.Snap.Namespace(pod.Namespace).ServicesSelecting(pod); len(services) > 0 {
		if explained, found := w.causeOfEmpty(w.Resolve(services[0]), pod.Name); found {
			cause = explained
		}
	}
	cause.Severity = report.SeverityError
	return cause, true
}

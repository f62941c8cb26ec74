package trace

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/report"
)

// This file finds the calls that no setting names: those of a route's controller to its
// backends, and those of the ECK operator to its clusters.

// ControllerCalls returns the calls of controllers to a Service. To find a controller costs requests,
// so this looks for one only where a policy may stop it.
func (t Tracer) ControllerCalls(service *resolve.Service) []KnownCall {
	access, tried := t.Snap.Access(snapshot.In(kinds.Pod, ""))
	hasAllPods := tried && access.Problem == ""
	mayBeStopped := t.IsGuarded(service) || hasAllPods && t.hasPolicies()
	if !mayBeStopped {
		return nil
	}
	var known []KnownCall
	for _, use := range t.Snap.UsesOf(snapshot.KeyOf(service.Object)) {
		call, found := t.callOfRoute(use)
		if !found {
			continue
		}
		i := slices.IndexFunc(known, func(other KnownCall) bool { return other.Call == call.Call })
		if i < 0 {
			known, i = append(known, call), len(known)
		}
		known[i].Uses = append(known[i].Uses, use)
	}
	return append(known, t.operatorCalls(service.Object)...)
}

func (t Tracer) hasPolicies() bool {
	if t.memo.hasPolicies == nil {
		t.memo.hasPolicies = ptr.To(len(t.Snap.NamespacesWith(kinds.NetworkPolicy)) > 0)
	}
	return *t.memo.hasPolicies
}

// callOfRoute returns the call that a route's controller makes to one backend, if the controller is known.
func (t Tracer) callOfRoute(use snapshot.Use) (call KnownCall, found bool) {
	key := use.Service()
	service := snapshot.Get[*corev1.Service](t.Snap, key.Kind, key.Namespace, key.Name)
	isCalled := service != nil && service.Spec.Type != corev1.ServiceTypeExternalName
	if !isCalled || use.Role != kinds.Routes || !consumers.IsLive(use) {
		return KnownCall{}, false
	}
	port, offered := t.Checker.Consumers().PortOf(use, service)
	client := t.ControllerOf(use)
	if !offered || len(client.Pods) == 0 {
		return KnownCall{}, false
	}
	// No setting has this scheme, so the call is not mistaken for one that needs DNS.
	target := Target{Scheme: "route", Host: key.Name + "." + key.Namespace, Port: port.Port}
	judged := t.callsOfClient(client).calls
	if judged[target] == nil {
		arrive := func(w *walk) outcome {
			w.arriveAt(service)
			w.to.byRoute = true
			w.servicePort = port
			w.dialled = w.numberOf(port)
			return passed(w.dialled.String())
		}
		steps := []step{
			{report.StepPort, arrive}, {report.StepEndpoints, (*walk).endpoints},
			{report.StepEgress, (*walk).egress}, {report.StepIngress, (*walk).ingress},
		}
		r := request{Tracer: t, steps: steps, client: client, target: target}
		judged[target] = r.walk(t.Checker.Policies()).asCall()
	}
	return t.asControllerCall(judged[target], key, port.Port), true
}

func (t Tracer) asControllerCall(call *Call, service snapshot.Key, port int32) KnownCall {
	pod := call.Client.Pods[0]
	return KnownCall{
		Call: call, Workload: t.Snap.Namespace(pod.Namespace).WorkloadOf(pod),
		Named: service, Port: port, Source: calls.FromController,
	}
}

// operatorCalls returns the call of the ECK operator, if a Service is the one by which it reaches a cluster.
func (t Tracer) operatorCalls(service *corev1.Service) []KnownCall {
	owned := eck.Owned(service)
	if owned == nil || service != t.serviceForOperator(owned.Owner) {
		return nil
	}
	pod := stack.OperatorPod(t.Snap)
	if pod == nil {
		return nil
	}
	t.Snap.Try(snapshot.In(kinds.Pod, pod.Namespace))
	operator := t.clientFor(t.Snap.Namespace(pod.Namespace).WorkloadOf(pod))
	call := t.judgeAnyPort(operator, t.AddressOf(service))
	return []KnownCall{t.asControllerCall(call, snapshot.KeyOf(service), 0)}
}

// serviceForOperator returns nil for a resource that is not Elasticsearch. Old operators have no internal Service.
func (t Tracer) serviceForOperator(id eck.ID) *corev1.Service {
	if id.Product != eck.Elasticsearch {
		return nil
	}
	return cmp.Or(
		snapshot.Get[*corev1.Service](t.Snap, kinds.Service, id.Namespace, id.Prefix()+"internal-http"),
		snapshot.Get[*corev1.Service](t.Snap, kinds.Service, id.Namespace, id.HTTPService()))
}

// FaultsOfResource returns the findings on the calls of an ECK resource that fail on the way: that of
// the operator to it, and those that its Pods make to the resources that it refers to.
func (t Tracer) FaultsOfResource(id eck.ID) []report.Finding {
	t.Snap.Try(snapshot.In(kinds.Service, id.Namespace))
	t.Snap.Try(snapshot.In(kinds.Pod, id.Namespace))
	var known []KnownCall
	if service := t.serviceForOperator(id); service != nil {
		known = t.operatorCalls(service)
	}
	namespace := t.Snap.Namespace(id.Namespace)
	for _, workload := range namespace.WorkloadsOf(namespace.PodsMatching(id.Selector())) {
		for _, call := range t.Checker.Calls().MadeBy(workload) {
			if call.Source == calls.FromReference {
				t.Snap.Try(snapshot.In(kinds.Service, call.Service.Namespace))
				known = append(known, t.judgeAll([]calls.Caller{call})...)
			}
		}
	}
	return findingsOn(known)
}

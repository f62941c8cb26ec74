package trace

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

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
	for _, e := range t.entrancesTo(service.Object) {
		if call, found := t.callOf(e, service); found {
			known = append(known, call)
		}
	}
	return append(known, t.operatorCalls(service.Object)...)
}

// hasPolicies reports whether any NetworkPolicy was read.
func (t Tracer) hasPolicies() bool {
	type hasPolicies bool
	return bool(snapshot.Once(t.Snap, func(snap *snapshot.Snapshot) hasPolicies {
		return len(snap.NamespacesWith(kinds.NetworkPolicy)) > 0
	}))
}

// callOf returns the call that a route's controller makes to a Service, if the controller and the port are known.
func (t Tracer) callOf(e *entrance, service *resolve.Service) (call KnownCall, found bool) {
	port, isOffered := t.Checker.Consumers().PortOf(e.use(), service.Object)
	if !isOffered || len(e.controller.Pods) == 0 || service.IsExternal() {
		return KnownCall{}, false
	}
	w := e.walkAt(t, service)
	w.target = Target{Host: service.Object.Name + "." + service.Object.Namespace, Port: port.Port}
	w.usePort(port)
	w.take([]step{
		{report.StepEndpoints, (*walk).endpoints}, {report.StepEgress, (*walk).egress},
		{report.StepIngress, (*walk).ingress},
	})
	call = t.asControllerCall(w.asCall(), snapshot.KeyOf(service.Object), port.Port)
	call.Uses = e.uses
	return call, true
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
		t.Snap.Service(id.Namespace, id.Prefix()+"internal-http"),
		t.Snap.Service(id.Namespace, id.HTTPService()))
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

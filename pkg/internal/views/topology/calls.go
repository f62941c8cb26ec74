package topology

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/report"
)

// AddCalls adds what the workloads in the graph call, and who calls its Services. It comes last.
func (b *Builder) AddCalls(checker *diagnose.Checker) {
	index := checker.Calls()
	var callers []calls.Caller
	for _, id := range slices.Sorted(maps.Keys(b.nodes)) {
		node := b.nodes[id]
		if node.Layer == report.LayerService && len(b.only) == 0 {
			index.WantCallersIn(node.Namespace)
			key := snapshot.Key{Kind: kinds.Service, Namespace: node.Namespace, Name: node.Name}
			callers = append(callers, index.Callers(key)...)
		}
		w := b.workloads[id]
		if w == nil {
			continue
		}
		index.WantCallersIn(node.Namespace)
		calls.WantServices(b.snap, node.Namespace, calls.SettingsOf(w))
		for _, call := range calls.Of(b.snap, w) {
			callers = append(callers, calls.Caller{Workload: w, Call: call})
		}
	}
	drawn := map[calls.Caller]bool{}
	for _, caller := range callers {
		if !drawn[caller] {
			drawn[caller] = true
			b.addCall(checker, caller)
		}
	}
}

func (b *Builder) addCall(checker *diagnose.Checker, caller calls.Caller) {
	key := caller.Service
	callee := nodeFor(report.LayerService, report.Object{Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name})
	inGraph, found := b.nodes[callee.ID]
	service := snapshot.Get[*corev1.Service](b.snap, key.Kind, key.Namespace, key.Name)
	// Manifests may leave out a Service that is installed apart from them.
	undeployed := caller.Workload.Object != nil && b.snap.IsUndeployed(caller.Workload.Object)
	switch {
	case found:
		callee = inGraph
	case service != nil:
		callee = serviceNode(service, checker.Examine(resolve.Resolve(b.snap, service)))
		callee.OnlyCalled = true
	case !caller.Qualified && !b.awaited[callee.ID]:
		return // it may be an outside host
	case caller.Missing && !undeployed:
		callee.Missing = true
		callee.OnlyCalled = true
	default:
		callee.Status = report.StatusUnknown
		callee.OnlyCalled = true
	}
	edge := report.Edge{
		Kind: report.EdgeCalls, From: b.addWorkload(caller.Workload), To: b.add(callee), Link: report.LinkOK,
	}
	if caller.Port != 0 {
		edge.Port = strconv.Itoa(int(caller.Port))
	}
	if callee.Missing || callee.Status == report.StatusDown {
		edge.Link = report.LinkBroken
		edge.Cause = callee.Cause
	} else if service != nil && lacksPort(service, caller.Port) {
		edge.Link = report.LinkBroken
		edge.Cause = report.PortNotOffered
	}
	b.edges = append(b.edges, edge)
}

// lacksPort is false where the client dials the backend itself, whatever ports the Service lists.
func lacksPort(service *corev1.Service, port int32) bool {
	direct := service.Spec.ClusterIP == corev1.ClusterIPNone || service.Spec.Type == corev1.ServiceTypeExternalName
	if port == 0 || direct {
		return false
	}
	return !slices.ContainsFunc(service.Spec.Ports, func(own corev1.ServicePort) bool { return own.Port == port })
}

// noteAwaited remembers the Services that findings wait for, which are no outside hosts even if they are missing.
func (b *Builder) noteAwaited(verdict report.Service) {
	for _, finding := range verdict.Findings {
		if finding.CausedBy != nil {
			b.awaited[nodeFor(report.LayerService, *finding.CausedBy).ID] = true
		}
	}
}

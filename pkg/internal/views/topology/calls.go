package topology

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// AddCalls adds the calls from the workloads in the graph, and the calls to its Services. Call it after all
// Services have been added.
func (b *Builder) AddCalls(tracer trace.Tracer) {
	index := tracer.Checker.Calls()
	var known []trace.KnownCall
	for _, id := range slices.Sorted(maps.Keys(b.nodes)) {
		node := b.nodes[id]
		if node.Layer == report.LayerService && len(b.only) == 0 {
			index.WantCallersIn(node.Namespace)
			key := snapshot.Key{Kind: kinds.Service, Namespace: node.Namespace, Name: node.Name}
			known = append(known, tracer.CallsTo(key)...)
		}
		if w := b.workloads[id]; w != nil {
			index.WantCallersIn(node.Namespace)
			known = append(known, tracer.CallsFrom(w)...)
		}
	}
	b.markRoutes(tracer)
	drawn := map[*trace.Call]bool{}
	for _, call := range known {
		if !drawn[call.Call] {
			drawn[call.Call] = true
			b.addCall(tracer, call)
		}
	}
}

// markRoutes breaks the edge from a route to a Service, if the route's controller does not get through.
func (b *Builder) markRoutes(tracer trace.Tracer) {
	causes := map[[3]string]report.Code{}
	for _, service := range b.services {
		to := nodeFor(report.LayerService, snapshot.Ref(service)).ID
		for _, call := range lists.Filter(tracer.ControllerCalls(tracer.Resolve(service)), isStopped) {
			for _, use := range call.Uses {
				edge := b.edgeOf(use, to)
				causes[[3]string{edge.From, to, edge.Port}] = call.Code()
			}
		}
	}
	for i, edge := range b.edges {
		if cause := causes[[3]string{edge.From, edge.To, edge.Port}]; cause != "" && edge.Cause == "" {
			b.edges[i].Link, b.edges[i].Cause = report.LinkBroken, cause
		}
	}
}

func isStopped(call trace.KnownCall) bool { return call.FailsOnTheWay() }

func (b *Builder) addCall(tracer trace.Tracer, call trace.KnownCall) {
	key := call.Named
	callee := nodeForService(key)
	inGraph, found := b.nodes[callee.ID]
	service := b.snap.Service(key.Namespace, key.Name)
	switch {
	case found:
		callee = inGraph
	case service != nil:
		callee = serviceNode(service, tracer.Explain(tracer.Resolve(service)))
		callee.OnlyCalled = true
	case !strings.Contains(call.Target.Host, ".svc.") && call.Severity() == "" && !b.waitedFor[callee.ID]:
		return // it may be an outside host
	case call.NamesNoService():
		callee.Missing = true
		callee.OnlyCalled = true
	default:
		callee.Status = report.StatusUnknown
		callee.OnlyCalled = true
	}
	edge := report.Edge{
		Kind: report.EdgeCalls, From: b.addWorkload(call.Workload), To: b.add(callee), Link: report.LinkOK,
		Verdict: call.Verdict,
	}
	if call.Port != 0 {
		edge.Port = strconv.Itoa(int(call.Port))
	}
	if call.Fails() {
		edge.Link = report.LinkBroken
		edge.Cause = call.Code()
	}
	b.edges = append(b.edges, edge)
}

// noteWaitedFor remembers the Services that findings name as their cause. Such a name is known to be a Service
// and not an external host, even if the Service does not exist.
func (b *Builder) noteWaitedFor(verdict report.Service) {
	for _, finding := range verdict.Findings {
		if finding.CausedBy != nil {
			b.waitedFor[nodeFor(report.LayerService, *finding.CausedBy).ID] = true
		}
	}
}

package render

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// This file draws the edges from a workload to the Services that it calls.

// addCalls puts a line under a workload for each Service that it calls.
func (g graph) addCalls(line *branch, workload report.Node) {
	for _, edge := range g.calls[workload.ID] {
		callee := g.nodes[edge.To]
		name := callee.Name
		if callee.Namespace != workload.Namespace {
			name += "." + callee.Namespace
		}
		state := ""
		if callee.Missing {
			state = "NO SUCH SERVICE"
		} else if callee.Status != report.StatusHealthy && callee.Status != report.StatusExternal {
			state = strings.ToUpper(string(callee.Status))
		}
		line.add(edge.Link, words("calls "+joined(":", name, edge.Port), state, bracketed(edge.Cause)))
	}
}

// addCallers puts one line under a Service for all that call it.
func (s Style) addCallers(g graph, root *branch, service report.Node) {
	var names []string
	for _, edge := range g.callers[service.ID] {
		caller := g.nodes[edge.From]
		name := caller.Kind + "/" + caller.Name
		if caller.Namespace != service.Namespace {
			name += " in " + caller.Namespace
		}
		names = append(names, name)
	}
	if len(names) > 0 {
		root.add(g.callers[service.ID][0].Link, Text("called by "+s.few(slices.Compact(names), 2)))
	}
}

func (p *painter) addCallArrows() {
	for _, edge := range p.Edges {
		if edge.Kind == report.EdgeCalls {
			p.arrows = append(p.arrows, arrow{
				from: p.ids[edge.From], to: p.ids[edge.To], link: edge.Link,
				label: joined(" ", "calls", edge.Port), leadsBack: true,
			})
		}
	}
}

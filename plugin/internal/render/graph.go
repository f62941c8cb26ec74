package render

import (
	"cmp"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// graph is a topology that can be walked, with the words that trees and pictures share.
type graph struct {
	*report.Topology
	nodes    map[string]report.Node
	from, to map[string][]report.Edge
	// calls and callers are from and to for calls, which are kept apart from the way of a request.
	calls, callers map[string][]report.Edge
}

func newGraph(topology *report.Topology) graph {
	type edges = map[string][]report.Edge
	g := graph{topology, map[string]report.Node{}, edges{}, edges{}, edges{}, edges{}}
	for _, node := range topology.Nodes {
		g.nodes[node.ID] = node
	}
	for _, edge := range topology.Edges {
		from, to := g.from, g.to
		if edge.Kind == report.EdgeCalls {
			from, to = g.calls, g.callers
		}
		from[edge.From] = append(from[edge.From], edge)
		to[edge.To] = append(to[edge.To], edge)
	}
	return g
}

func (g graph) layer(layer report.Layer) []report.Node {
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(node report.Node) bool { return node.Layer != layer })
}

func (g graph) podsOf(workload string) []string {
	var pods []string
	for _, edge := range g.from[workload] {
		pods = append(pods, edge.To)
	}
	return pods
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func bracketed(code report.Code) string {
	if code == "" {
		return ""
	}
	return "[" + string(code) + "]"
}

func (s Style) servicePorts(service report.Node) string {
	var ports []string
	for _, port := range service.Ports {
		ports = append(ports, portName(port))
	}
	return cmp.Or(s.few(ports, 3), "no ports")
}

func workloadTitle(workload report.Node) string {
	switch {
	case workload.NodeSet != "":
		return "node set " + workload.NodeSet
	case workload.Kind == "Pods":
		return "Pods without an owner"
	}
	return workload.Kind + "/" + workload.Name
}

func roles(workload report.Node) string {
	const allButVotingOnly = 11
	switch {
	case len(workload.Roles) >= allButVotingOnly:
		return "(all roles)"
	case len(workload.Roles) == 0 && workload.NodeSet != "":
		return "(coordinating)"
	case len(workload.Roles) == 0:
		return ""
	}
	return "(" + strings.Join(workload.Roles, ", ") + ")"
}

func readiness(pod report.Node) string {
	if isTrue(pod.Ready) {
		return "ready"
	}
	return joined(" ", "not ready", bracketed(pod.Cause))
}

// alike groups Pods whose state reads the same, and keeps their order.
func (g graph) alike(ids []string, state func(report.Node) string) [][]report.Node {
	var groups [][]report.Node
	index := map[string]int{}
	for _, id := range ids {
		pod := g.nodes[id]
		key := state(pod) + " " + pod.Version
		if _, seen := index[key]; !seen {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], pod)
	}
	return groups
}

// spread says where a group of Pods runs.
func (s Style) spread(pods []report.Node) string {
	var nodes, zones []string
	for _, pod := range pods {
		nodes = append(nodes, pod.NodeName)
		zones = append(zones, pod.Zone)
	}
	distinct := func(names []string, noun string) string {
		slices.Sort(names)
		names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
		if len(names) > 1 {
			return count(len(names), noun)
		}
		return strings.Join(names, "")
	}
	return joined(", ", distinct(nodes, "Node"), distinct(zones, "zone"))
}

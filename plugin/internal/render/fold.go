package render

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// This file folds the Services of a large topology that have nothing wrong into a row each.

// treesOfFineServices is how many such Services still get a tree.
const treesOfFineServices = 5

// isBroken reports whether a link anywhere below a line carries no traffic.
func (b *branch) isBroken() bool {
	return slices.ContainsFunc(b.children, func(child *branch) bool {
		return child.link != report.LinkOK || child.isBroken()
	})
}

// urgency puts a Service that does not exist first, and the others worst first.
func urgency(service report.Node) int { return slices.Index(worstFirst, service.Status) }

// canFold is false for Elasticsearch, whose node sets and roles are what people come to see.
func (s Style) canFold(g graph, service report.Node) bool {
	isFine := urgency(service) >= slices.Index(worstFirst, report.StatusHealthy)
	hasRoles := slices.ContainsFunc(g.from[service.ID], func(edge report.Edge) bool {
		return g.nodes[edge.To].NodeSet != "" || len(g.nodes[edge.To].Roles) > 0
	})
	return isFine && !hasRoles && !s.serviceTree(g, service, map[string]bool{}).isBroken()
}

// fold parts the Services into those that get a tree and those that get a row.
func (s Style) fold(g graph, services []report.Node) (trees, rows []report.Node) {
	for _, service := range services {
		if !s.Wide && s.canFold(g, service) {
			rows = append(rows, service)
		} else {
			trees = append(trees, service)
		}
	}
	if len(rows) <= treesOfFineServices {
		return services, nil
	}
	return trees, rows
}

func (s Style) foldedRows(g graph, services []report.Node) string {
	rows := [][]string{{"SERVICE", "PORTS", "REACHES", "LINKS"}}
	for _, service := range services {
		rows = append(rows, []string{
			cell(service.Namespace + "/" + service.Name),
			cell(s.servicePorts(service)),
			cell(s.reach(g, service)),
			cell(s.links(g, service)),
		})
	}
	heading := "No fault was found in " + count(len(services), "Service") + ". -o wide draws them in full."
	return s.paint(faint, heading) + "\n" + table(rows, true, "")
}

// reach names the workloads behind a Service. One that has the Service's name goes by its kind alone.
func (s Style) reach(g graph, service report.Node) string {
	if service.Status != report.StatusHealthy {
		return string(service.Status)
	}
	var workloads []string
	addresses := 0
	for _, edge := range g.from[service.ID] {
		target := g.nodes[edge.To]
		if target.Layer == report.LayerAddress {
			addresses++
			continue
		}
		title := strings.TrimSuffix(workloadTitle(target), "/"+service.Name)
		workloads = append(workloads, title+", "+count(len(edge.Serving), "Pod"))
	}
	if addresses > 0 {
		workloads = append(workloads, count(addresses, "address"))
	}
	return s.few(workloads, 1)
}

// links names the routes that lead to a Service, and the Services that its workloads call.
func (s Style) links(g graph, service report.Node) string {
	var routes, callees []string
	for _, edge := range g.to[service.ID] {
		routes = append(routes, g.nodes[edge.From].Kind+"/"+g.nodes[edge.From].Name)
	}
	for _, edge := range g.from[service.ID] {
		for _, call := range g.calls[edge.To] {
			callees = append(callees, g.nodes[call.To].Name)
		}
	}
	listed := func(lead string, names []string) string {
		if len(names) == 0 {
			return ""
		}
		slices.Sort(names)
		return lead + s.few(slices.Compact(names), 2)
	}
	return joined("; ", listed("from ", routes), listed("calls ", callees))
}

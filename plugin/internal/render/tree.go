package render

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// branch is a line of a tree, already safe, and the lines below it.
type branch struct {
	link     report.Link
	text     string
	children []*branch
}

func (b *branch) add(link report.Link, text string) *branch {
	child := &branch{link: link, text: text}
	b.children = append(b.children, child)
	return child
}

// The link is told by its shape, so that it reads without color.
func (s Style) stroke(link report.Link) string {
	switch link {
	case report.LinkBroken:
		return s.paint(red, "─✗ ")
	case report.LinkNearMiss:
		return s.paint(yellow, "╌╌ ")
	}
	return "── "
}

func (s Style) draw(out *strings.Builder, b *branch, prefix string) {
	out.WriteString(b.text + "\n")
	for i, child := range b.children {
		corner, below := "├", "│   "
		if i == len(b.children)-1 {
			corner, below = "└", "    "
		}
		out.WriteString(prefix + corner + s.stroke(child.link))
		s.draw(out, child, prefix+below)
	}
}

func (s Style) forest(roots []*branch) string {
	var out strings.Builder
	for i, root := range roots {
		if i > 0 {
			out.WriteString("\n")
		}
		s.draw(&out, root, "")
	}
	return out.String()
}

func words(parts ...string) string { return Text(joined("  ", parts...)) }

func (s Style) serviceLine(service report.Node) string {
	name := s.paint(bold, Text(service.Namespace+"/"+service.Name))
	if service.Missing {
		return name + "  " + s.paint(red, "NO SUCH SERVICE")
	}
	ports := s.servicePorts(service)
	if service.Address != "" {
		ports = "→ " + service.Address
	}
	return name + "  " + s.status(service.Status) + "  " + words(ports, bracketed(service.Cause))
}

func (g graph) addRoutes(to *branch, service string) {
	for _, edge := range g.to[service] {
		route, port := g.nodes[edge.From], ""
		if edge.Port != "" {
			port = "to port " + edge.Port
		}
		name := route.Kind + "/" + route.Name
		if route.Namespace != "" && route.Namespace != g.nodes[service].Namespace {
			name += " in " + route.Namespace
		}
		to.add(edge.Link, words("from "+name, port, bracketed(edge.Cause)))
	}
}

// Tree draws each Service, worst first, with the routes that lead to it and the Pods that it reaches.
func (s Style) Tree(topology *report.Topology) string {
	g := newGraph(topology)
	services := slices.DeleteFunc(g.layer(report.LayerService), func(node report.Node) bool { return node.OnlyCalled })
	slices.SortStableFunc(services, func(a, b report.Node) int { return urgency(a) - urgency(b) })
	drawn, folded := s.fold(g, services)
	var roots []*branch
	shown := map[string]bool{}
	for _, service := range drawn {
		roots = append(roots, s.serviceTree(g, service, shown))
	}
	if len(folded) == 0 {
		return s.forest(roots)
	}
	return joined("\n", s.forest(roots), s.foldedRows(g, folded))
}

// serviceTree adds the Pods that it lists to shown.
func (s Style) serviceTree(g graph, service report.Node, shown map[string]bool) *branch {
	root := &branch{text: s.serviceLine(service)}
	g.addRoutes(root, service.ID)
	s.addCallers(g, root, service)
	groups := map[string]*branch{}
	var addresses []string
	for _, edge := range g.from[service.ID] {
		target, parent := g.nodes[edge.To], root
		if target.Layer == report.LayerAddress {
			addresses = append(addresses, edge.To)
			continue
		}
		if target.Group != "" {
			if groups[target.Group] == nil {
				groups[target.Group] = root.add(edge.Link, Text(target.Group))
			}
			parent = groups[target.Group]
			if edge.Link == report.LinkOK {
				parent.link = report.LinkOK
			}
		}
		s.addWorkload(g, parent, service, edge, shown)
	}
	s.addAddresses(g, root, service, addresses)
	if len(g.from[service.ID]) == 0 && service.Status == report.StatusDown {
		root.add(report.LinkBroken, "reaches nothing")
	}
	return root
}

// podsListed is how many like Pods get a line each.
const podsListed = 3

func (s Style) addWorkload(g graph, parent *branch, service report.Node, edge report.Edge, shown map[string]bool) {
	workload, pods, remark := g.nodes[edge.To], edge.Selected, bracketed(edge.Cause)
	if edge.Link == report.LinkNearMiss {
		pods, remark = g.podsOf(workload.ID), "near miss"
	}
	if workload.Namespace != service.Namespace {
		remark += " in " + workload.Namespace
	}
	line := parent.add(edge.Link, words(workloadTitle(workload), roles(workload), remark))
	serving := map[string]bool{}
	for _, id := range edge.Serving {
		serving[id] = true
	}
	state := func(pod report.Node) string {
		switch {
		case serving[pod.ID] && !isTrue(pod.Ready):
			return readiness(pod) + ", gets traffic"
		case !serving[pod.ID] && isTrue(pod.Ready) && edge.Link == report.LinkOK:
			return "ready, gets no traffic"
		}
		return readiness(pod)
	}
	groups := g.alike(pods, state)
	for _, group := range groups {
		first, link := group[0], report.LinkOK
		if !serving[first.ID] && edge.Link != report.LinkNearMiss {
			link = report.LinkBroken
		}
		// Pods that an earlier Service has listed are only counted.
		seen := !slices.ContainsFunc(group, func(pod report.Node) bool { return !shown[pod.ID] })
		switch {
		case seen && len(groups) == 1 && !s.Wide:
			line.text += "  " + words(count(len(group), "Pod")+" "+state(first), first.Version)
		case (seen || len(group) > podsListed) && len(group) > 1 && !s.Wide:
			line.add(link, words(count(len(group), "Pod"), state(first), s.spread(group), first.Version))
		default:
			for _, pod := range group {
				line.add(link, words(pod.Name, state(pod), pod.Address, pod.NodeName, pod.Zone, pod.Version))
				shown[pod.ID] = true
			}
		}
	}
	if !shown[workload.ID] || s.Wide {
		g.addCalls(line, workload)
	}
	shown[workload.ID] = true
}

func (s Style) addAddresses(g graph, root *branch, service report.Node, ids []string) {
	for _, group := range g.alike(ids, readiness) {
		link := report.LinkOK
		if !isTrue(group[0].Ready) || service.Status == report.StatusDown {
			link = report.LinkBroken
		}
		var addresses []string
		for _, address := range group {
			addresses = append(addresses, address.Address)
		}
		root.add(link, words(s.few(addresses, podsListed), readiness(group[0])))
	}
}

// PodTree draws a Pod, and the Services that select it or nearly do.
func (s Style) PodTree(topology *report.Topology) string {
	g := newGraph(topology)
	var roots []*branch
	for _, pod := range g.layer(report.LayerPod) {
		workload := g.nodes[g.to[pod.ID][0].From]
		name := s.paint(bold, Text(pod.Namespace+"/"+pod.Name))
		root := &branch{text: name + "  " + words(readiness(pod), pod.Address, pod.NodeName, pod.Zone, pod.Version)}
		if workload.Kind != "Pods" {
			root.text += "\n│  " + words("of "+joined(", ", workload.Group, workloadTitle(workload)), roles(workload))
		}
		selected := false
		for _, edge := range slices.Concat(g.to[workload.ID], g.to["Address/"+pod.Namespace+"/"+pod.Name]) {
			service, effect := g.nodes[edge.From], "sends it traffic"
			switch edge.Link {
			case report.LinkNearMiss:
				effect = "nearly selects it"
			case report.LinkBroken:
				effect = "selects it, sends no traffic"
			}
			selected = selected || edge.Link != report.LinkNearMiss
			line := words("Service/"+service.Name, s.servicePorts(service), effect, bracketed(edge.Cause))
			g.addRoutes(root.add(edge.Link, line), service.ID)
		}
		if !selected {
			root.add(report.LinkBroken, "no Service selects it")
		}
		g.addCalls(root, workload)
		roots = append(roots, root)
	}
	return s.forest(roots)
}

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

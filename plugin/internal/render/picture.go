package render

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// picture is a topology folded down to what a drawing shows. Its IDs are made
// up, so that names appear only as labels.
type picture struct {
	// boxes are by the ID of their frame, which is empty for those outside any.
	boxes  map[string][]box
	frames []*frame
	arrows []arrow
}

type box struct {
	id    string
	layer report.Layer
	lines []string
	// trouble is down, degraded or empty.
	trouble report.Status
	frame   string
}

// frame surrounds the workloads and Pods of one ECK resource.
type frame struct {
	id, title string
	workloads int
}

type arrow struct {
	from, to string
	// frame is set if the arrow stands for one to each workload of a frame.
	frame string
	link  report.Link
	label string
	// leadsBack is true of an arrow from a workload to a Service, against the run of the drawing.
	leadsBack bool
}

type painter struct {
	graph
	picture
	ids map[string]string
	// frameOf is by the ID of a workload in the topology.
	frameOf      map[string]*frame
	frameByTitle map[string]*frame
	boxCount     int
	namespaces   int
}

func newPicture(topology *report.Topology) picture {
	p := &painter{
		graph: newGraph(topology), picture: picture{boxes: map[string][]box{}},
		ids: map[string]string{}, frameOf: map[string]*frame{}, frameByTitle: map[string]*frame{},
	}
	namespaces := map[string]bool{}
	for _, node := range topology.Nodes {
		namespaces[node.Namespace] = true
	}
	p.namespaces = len(namespaces)
	for _, node := range p.layer(report.LayerWorkload) {
		p.addWorkload(node)
	}
	for _, node := range p.layer(report.LayerService) {
		p.addService(node)
	}
	for _, node := range p.layer(report.LayerRoute) {
		p.ids[node.ID] = p.addBox(box{layer: node.Layer, lines: []string{node.Kind, p.name(node, node.Name)}})
		for _, edge := range p.from[node.ID] {
			p.addArrow(edge, "")
		}
	}
	p.addCallArrows()
	return p.picture
}

func (p *painter) name(node report.Node, name string) string {
	if p.namespaces > 1 {
		return name + " in " + node.Namespace
	}
	return name
}

func (p *painter) addBox(b box) string {
	b.id = fmt.Sprintf("n%d", p.boxCount)
	p.boxCount++
	b.lines = slices.DeleteFunc(b.lines, func(line string) bool { return line == "" })
	p.boxes[b.frame] = append(p.boxes[b.frame], b)
	return b.id
}

func (p *painter) addArrow(edge report.Edge, frame string) {
	label := edge.Port
	switch edge.Link {
	case report.LinkBroken:
		label = joined(" ", "broken:", edge.Port, string(edge.Cause))
	case report.LinkNearMiss:
		label = "near miss"
	}
	p.arrows = append(p.arrows, arrow{
		from: p.ids[edge.From], to: p.ids[edge.To], frame: frame, link: edge.Link,
		label: strings.TrimSuffix(label, ":"),
	})
}

func (p *painter) addWorkload(node report.Node) {
	b := box{layer: node.Layer, lines: []string{p.name(node, workloadTitle(node)), roles(node)}}
	if node.Group != "" {
		around := p.frameCalled(p.name(node, node.Group))
		around.workloads++
		p.frameOf[node.ID] = around
		b.frame = around.id
	}
	p.ids[node.ID] = p.addBox(b)
	p.addLeaves(p.ids[node.ID], p.podsOf(node.ID), b.frame, false)
}

func (p *painter) frameCalled(title string) *frame {
	found := p.frameByTitle[title]
	if found == nil {
		found = &frame{id: fmt.Sprintf("cluster%d", len(p.frames)), title: title}
		p.frames = append(p.frames, found)
		p.frameByTitle[title] = found
	}
	return found
}

// addLeaves adds Pods or addresses, a box for those that are alike.
func (p *painter) addLeaves(from string, ids []string, frame string, broken bool) {
	for _, group := range p.alike(ids, readiness) {
		first := group[0]
		lines := []string{first.Name, joined(", ", readiness(first), first.Version), Style{}.spread(group)}
		b := box{layer: report.LayerPod, frame: frame, lines: lines}
		if len(group) > 1 {
			nouns := map[report.Layer]string{report.LayerPod: "Pod", report.LayerAddress: "address"}
			b.lines[0] = count(len(group), nouns[first.Layer])
		}
		if !isTrue(first.Ready) {
			b.trouble = report.StatusDegraded
		}
		leaf := arrow{from: from, to: p.addBox(b), link: report.LinkOK}
		if broken {
			leaf.link, leaf.label = report.LinkBroken, "broken"
		}
		p.arrows = append(p.arrows, leaf)
	}
}

func (p *painter) addService(node report.Node) {
	b := box{layer: node.Layer, lines: []string{joined("  ", p.name(node, node.Name), Style{}.servicePorts(node))}}
	switch {
	case node.Missing:
		b.lines, b.trouble = []string{p.name(node, node.Name), "NO SUCH SERVICE"}, report.StatusDown
	case node.Status != report.StatusHealthy:
		b.lines = append(b.lines, joined(": ", strings.ToUpper(string(node.Status)), string(node.Cause)))
		b.trouble = node.Status
	}
	p.ids[node.ID] = p.addBox(b)
	edges := p.from[node.ID]
	if whole := p.wholeFrame(edges); whole != nil {
		p.addArrow(edges[len(edges)/2], whole.id)
		p.arrows[len(p.arrows)-1].label = "all"
		return
	}
	var addresses []string
	for _, edge := range edges {
		if p.nodes[edge.To].Layer == report.LayerAddress {
			addresses = append(addresses, edge.To)
		} else {
			p.addArrow(edge, "")
		}
	}
	p.addLeaves(p.ids[node.ID], addresses, "", node.Status == report.StatusDown)
}

// wholeFrame returns the frame of several workloads that the edges reach, each and only.
func (p *painter) wholeFrame(edges []report.Edge) *frame {
	if len(edges) < 2 {
		return nil
	}
	whole := p.frameOf[edges[0].To]
	leavesFrame := func(edge report.Edge) bool { return edge.Link != report.LinkOK || p.frameOf[edge.To] != whole }
	if whole == nil || whole.workloads != len(edges) || slices.ContainsFunc(edges, leavesFrame) {
		return nil
	}
	return whole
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

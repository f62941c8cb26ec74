package render

import (
	"fmt"
	"strings"

	"kubectl-es-services/pkg/report"
)

// Graphviz reads backslash escapes and HTML entities in a label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

func dotLabel(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = dotEscapes.Replace(Text(line))
	}
	return `label="` + strings.Join(escaped, `\n`) + `"`
}

// Each state has a shape or a line of its own beside its color.
var (
	dotShapes = map[report.Layer]string{
		report.LayerRoute: `shape=hexagon`, report.LayerService: `style="rounded,filled"`,
		report.LayerWorkload: `shape=box3d`, report.LayerPod: `color="#888888", fontsize=10`,
	}
	dotTroubles = map[report.Status]string{
		report.StatusDown:     `, color="#b00020", fillcolor="#fde7e9", peripheries=2`,
		report.StatusDegraded: `, color="#9a6700", fillcolor="#fff4d6", penwidth=2.5`,
	}
	dotLinks = map[report.Link]string{
		report.LinkBroken:   `, color="#b00020", fontcolor="#b00020", penwidth=2.5, arrowhead=tee`,
		report.LinkNearMiss: `, style=dashed, arrowhead=empty`,
	}
)

// DOT draws a topology for Graphviz.
func DOT(topology *report.Topology) string {
	p := newPicture(topology)
	var out strings.Builder
	out.WriteString(`digraph topology {
  graph [rankdir=LR, compound=true, fontname=Helvetica, nodesep=0.2, ranksep=0.7];
  node [shape=box, style=filled, fillcolor=white, fontname=Helvetica, fontsize=11, margin="0.15,0.06", height=0.3];
  edge [fontname=Helvetica, fontsize=10, color="#555555"];
`)
	writeBoxes := func(frame, indent string) {
		for _, b := range p.boxes[frame] {
			fmt.Fprintf(&out, "%s%s [%s, %s%s];\n",
				indent, b.id, dotLabel(b.lines...), dotShapes[b.layer], dotTroubles[b.trouble])
		}
	}
	for _, f := range p.frames {
		fmt.Fprintf(&out, "  subgraph %s {\n    graph [%s, style=\"rounded,filled\", fillcolor=\"#f3f5f7\"];\n",
			f.id, dotLabel(f.title))
		writeBoxes(f.id, "    ")
		out.WriteString("  }\n")
	}
	writeBoxes("", "  ")
	var services []string
	for _, b := range p.boxes[""] {
		if b.layer == report.LayerService {
			services = append(services, b.id)
		}
	}
	fmt.Fprintf(&out, "  {rank=same; %s}\n", strings.Join(services, "; "))
	for _, a := range p.arrows {
		attributes := dotLabel(a.label) + dotLinks[a.link]
		if a.leadsBack {
			attributes += ", style=dotted, constraint=false"
		}
		if a.frame != "" {
			attributes += ", lhead=" + a.frame
		}
		fmt.Fprintf(&out, "  %s -> %s [%s];\n", a.from, a.to, attributes)
	}
	return out.String() + "}\n"
}

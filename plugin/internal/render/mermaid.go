package render

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"kubectl-es-services/pkg/report"
)

// mermaidLabel writes all but plain characters as entities, since a label may hold HTML and Markdown.
func mermaidLabel(lines ...string) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteString("<br>")
		}
		previous := ' '
		for _, r := range Text(line) {
			inWord := r == '_' && unicode.IsLetter(previous) // as in data_hot, where it is no emphasis
			if inWord || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -./,()", r) {
				out.WriteRune(r)
			} else {
				fmt.Fprintf(&out, "#%d;", r)
			}
			previous = r
		}
	}
	return `"` + out.String() + `"`
}

var (
	mermaidShapes = map[report.Layer]string{
		report.LayerRoute: "{{%s}}", report.LayerService: "(%s)", report.LayerWorkload: "[[%s]]",
		report.LayerPod: "[%s]",
	}
	mermaidLinks = map[report.Link]string{report.LinkOK: "-->", report.LinkBroken: "--x", report.LinkNearMiss: "-.->"}
)

// Mermaid draws a topology as a Mermaid flowchart.
func Mermaid(topology *report.Topology) string {
	p := newPicture(topology)
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	writeBoxes := func(frame, indent string) {
		for _, b := range p.boxes[frame] {
			class := ""
			if b.trouble == report.StatusDown || b.trouble == report.StatusDegraded {
				class = ":::" + string(b.trouble)
			}
			shape := fmt.Sprintf(mermaidShapes[b.layer], mermaidLabel(b.lines...))
			out.WriteString(indent + b.id + shape + class + "\n")
		}
	}
	for _, f := range p.frames {
		fmt.Fprintf(&out, "  subgraph %s[%s]\n", f.id, mermaidLabel(f.title))
		writeBoxes(f.id, "    ")
		out.WriteString("  end\n")
	}
	writeBoxes("", "  ")
	for _, a := range p.arrows {
		label := ""
		if a.label != "" {
			label = "|" + mermaidLabel(a.label) + "|"
		}
		fmt.Fprintf(&out, "  %s %s%s %s\n", a.from, mermaidLinks[a.link], label, cmp.Or(a.frame, a.to))
	}
	return out.String() + "  classDef down stroke:#b00020,stroke-width:4px\n" +
		"  classDef degraded stroke:#9a6700,stroke-width:2px\n"
}

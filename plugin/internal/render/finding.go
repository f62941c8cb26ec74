package render

import (
	"fmt"
	"strings"

	"kubectl-es-services/pkg/report"
)

const (
	textIndent   = "         "
	detailIndent = textIndent + "  "

	// The limits that keep one Service on one screen. -o wide lifts them.
	findingsShown  = 3
	evidenceShown  = 8
	evidenceLength = 400
)

// block is a labelled paragraph.
func (s Style) block(label string, colour ink, text string) string {
	padded := fmt.Sprintf("  %-7s", label)
	return strings.Replace(wrap(padded, textIndent, text), label, s.paint(colour, label), 1)
}

// findings draws the root cause, then the others.
func (s Style) findings(findings []report.Finding) string {
	var out strings.Builder
	for i, finding := range findings {
		if i == findingsShown && !s.Wide && len(findings) > findingsShown+1 {
			var codes []string
			for _, rest := range findings[i:] {
				if !strings.Contains(strings.Join(codes, " "), string(rest.Code)) {
					codes = append(codes, string(rest.Code))
				}
			}
			out.WriteString("\n" + s.block("Also", bold, fmt.Sprintf("%d more, which -o wide shows: %s", len(findings)-i, strings.Join(codes, ", "))))
			break
		}
		label := "Also"
		if finding.Severity == report.SeverityInfo {
			label = "Note"
		} else if i == 0 {
			label = "Cause"
		}
		out.WriteString("\n" + s.block(label, bold, finding.Message+" ["+string(finding.Code)+"]") + s.evidence(finding.Evidence))
		if finding.Fix != nil {
			out.WriteString("\n" + s.fix(finding))
		}
	}
	return out.String()
}

// evidence aligns what follows the "label: " that starts each line.
func (s Style) evidence(lines []string) string {
	const longestLabel = 28
	if !s.Wide && len(lines) > evidenceShown+1 {
		lines = append(lines[:evidenceShown:evidenceShown], fmt.Sprintf("and %d more", len(lines)-evidenceShown))
	}
	aligned := 0
	for _, line := range lines {
		if label, _, ok := strings.Cut(Text(line), ": "); ok && columns(label) <= longestLabel {
			aligned = max(aligned, columns(label))
		}
	}
	var out strings.Builder
	for _, line := range lines {
		line = Text(line)
		if runes := []rune(line); len(runes) > evidenceLength && !s.Wide {
			line = string(runes[:evidenceLength]) + "..."
		}
		label, value, ok := strings.Cut(line, ": ")
		hanging := detailIndent + strings.Repeat(" ", aligned+2)
		if ok && columns(label) <= aligned && columns(hanging)+longestWord(value) <= width {
			out.WriteString(wrap(fmt.Sprintf("%s%-*s  ", detailIndent, aligned, label), hanging, value))
		} else {
			out.WriteString(wrap(detailIndent, detailIndent+"  ", line))
		}
	}
	return out.String()
}

func longestWord(text string) (longest int) {
	for word := range strings.FieldsSeq(text) {
		longest = max(longest, columns(word))
	}
	return longest
}

func (s Style) fix(finding report.Finding) string {
	fix, label := finding.Fix, "Fix"
	if finding.Severity == report.SeverityInfo {
		label = "Tip"
	}
	out := s.block(label, green, fix.Summary)
	switch {
	case fix.Manifest != "":
		out += manifest(fix)
	case fix.Command != "":
		out += command(fix.Command)
	case fix.Patch != nil:
		out += wrap(detailIndent, detailIndent+"  ", "as a "+fix.PatchType+" patch: "+string(fix.Patch))
	}
	if fix.Investigate != "" {
		out += command(fix.Investigate)
	}
	for _, warning := range fix.Warnings {
		out += wrap(textIndent, textIndent, warning)
	}
	return out
}

// manifest indents the YAML, which YAML allows, but not the word that ends it, which a shell does not.
func manifest(fix *report.Fix) string {
	var body strings.Builder
	for line := range strings.Lines(fix.Manifest) {
		body.WriteString(detailIndent + Lines(line))
	}
	opening, closing, isCommand := strings.Cut(fix.Command, "\n"+fix.Manifest)
	if !isCommand {
		return body.String()
	}
	return command(opening) + body.String() + closing + "\n"
}

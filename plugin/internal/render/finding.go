package render

import (
	"fmt"
	"slices"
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
func (s Style) block(label string, color ink, text string) string {
	padded := fmt.Sprintf("  %-7s", label)
	return strings.Replace(wrap(padded, textIndent, text), label, s.paint(color, label), 1)
}

// findings draws the root cause, then the others.
func (s Style) findings(findings []report.Finding) string {
	var out strings.Builder
	for i, finding := range findings {
		if i == findingsShown && !s.Wide && len(findings) > findingsShown+1 {
			var codes []string
			for _, rest := range findings[i:] {
				if !slices.Contains(codes, string(rest.Code)) {
					codes = append(codes, string(rest.Code))
				}
			}
			more := fmt.Sprintf("%d more, which -o wide shows: %s", len(findings)-i, strings.Join(codes, ", "))
			out.WriteString("\n" + s.block("Also", bold, more))
			break
		}
		label := "Also"
		if finding.Severity == report.SeverityInfo {
			label = "Note"
		} else if i == 0 {
			label = "Cause"
		}
		out.WriteString("\n" + s.block(label, bold, finding.Message+" ["+string(finding.Code)+"]"))
		out.WriteString(s.evidence(finding.Facts))
		if finding.Fix != nil {
			out.WriteString("\n" + s.fix(finding))
		}
	}
	return out.String()
}

// evidence aligns the values of facts, where they then still fit the width.
func (s Style) evidence(facts []report.Fact) string {
	const longestLabel = 28
	if !s.Wide && len(facts) > evidenceShown+1 {
		more := report.Fact{Value: fmt.Sprintf("and %d more", len(facts)-evidenceShown)}
		facts = append(slices.Clip(facts[:evidenceShown]), more)
	}
	aligned := 0
	for _, fact := range facts {
		if length := columns(Text(fact.Label)); length <= longestLabel {
			aligned = max(aligned, length)
		}
	}
	hanging := detailIndent + strings.Repeat(" ", aligned+2)
	var out strings.Builder
	for _, fact := range facts {
		fact = report.Fact{Label: s.shortened(Text(fact.Label)), Value: s.shortened(Text(fact.Value))}
		fits := columns(fact.Label) <= aligned && columns(hanging)+longestWord(fact.Value) <= width
		if fact.Label != "" && fits {
			out.WriteString(wrap(fmt.Sprintf("%s%-*s  ", detailIndent, aligned, fact.Label), hanging, fact.Value))
		} else {
			out.WriteString(wrap(detailIndent, detailIndent+"  ", fact.String()))
		}
	}
	return out.String()
}

func (s Style) shortened(text string) string {
	if runes := []rune(text); len(runes) > evidenceLength && !s.Wide {
		return string(runes[:evidenceLength]) + "..."
	}
	return text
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
	case fix.Command != "":
		out += command(fix.CommandLine)
	case fix.Manifest != "":
		out += manifest(fix.Manifest)
	case fix.Patch != nil:
		out += wrap(detailIndent, detailIndent+"  ", "as a "+fix.PatchType+" patch: "+string(fix.Patch))
	}
	if fix.Investigate != "" {
		out += command(fix.InvestigateLine)
	}
	for _, warning := range fix.Warnings {
		out += wrap(textIndent, textIndent, warning)
	}
	return out
}

// manifest indents YAML, which YAML allows.
func manifest(text string) string {
	var body strings.Builder
	for line := range strings.Lines(text) {
		body.WriteString(detailIndent + Lines(line))
	}
	return body.String()
}

package render

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

var (
	verdictInk = map[report.Verdict]ink{
		report.VerdictReachable: green, report.VerdictBlocked: red,
		report.VerdictPartial: yellow, report.VerdictUnknown: yellow,
	}
	stepInk = map[report.StepResult]ink{
		report.StepOK: green, report.StepFailed: red, report.StepUnknown: yellow, report.StepSkipped: faint,
	}
	stepMark = map[report.StepResult]string{
		report.StepOK: "✓", report.StepFailed: "✗", report.StepUnknown: "?", report.StepSkipped: "-",
	}
)

// Trace draws the verdict, one line for each step that says something, and the fix.
func (s Style) Trace(trace *report.Trace) string {
	way := trace.Target
	if trace.From != nil {
		way = trace.From.Namespace + "/" + trace.From.Name + " → " + way
	}
	gap := "  "
	summary := ""
	if trace.Summary != "" {
		summary = "  " + Text(trace.Summary)
	}
	if columns(Text(way))+len(gap)+len(trace.Verdict)+columns(summary) > width {
		gap = "\n  "
	}
	var out strings.Builder
	out.WriteString(s.paint(bold, Text(way)) + gap)
	out.WriteString(s.paint(verdictInk[trace.Verdict], strings.ToUpper(string(trace.Verdict))) + summary + "\n")
	if trace.Before != "" {
		fmt.Fprintf(&out, "  That is with the change. Without it: %s.\n", trace.Before)
	}
	out.WriteString("\n")
	for _, step := range s.stepsShown(trace) {
		mark := stepMark[step.Result]
		line := wrap(fmt.Sprintf("  %s %-11s", mark, step.Step), strings.Repeat(" ", 15), step.Summary)
		out.WriteString(strings.Replace(line, mark, s.paint(stepInk[step.Result], mark), 1))
	}
	var rest []report.Finding
	for _, finding := range trace.Findings {
		if !isDenial(finding) || s.Wide {
			rest = append(rest, finding)
		} else if finding.Fix != nil {
			out.WriteString("\n" + s.fix(finding))
		}
	}
	return out.String() + s.traceFindings(rest, trace)
}

// isDenial includes a policy that keeps the client from DNS, and not a DNS that is down.
// Of a denial further down, or one that only sending showed, no step has said why.
func isDenial(finding report.Finding) bool {
	isTold := finding.Step != report.StepCalls && finding.Step != report.StepAnswer
	return finding.Code.Class() == report.ClassDenial && finding.CausedBy == nil && isTold
}

// traceFindings calls a finding the cause only if it is.
func (s Style) traceFindings(findings []report.Finding, trace *report.Trace) string {
	text := s.findings(findings)
	stopped := trace.Verdict == report.VerdictBlocked || trace.Verdict == report.VerdictPartial
	if len(findings) == 0 || stopped && findings[0].Code == trace.Findings[0].Code {
		return text
	}
	return strings.Replace(text, s.paint(bold, "Cause"), s.paint(bold, "Also")+" ", 1)
}

// withUnsent keeps "reachable" from being taken for more than it is. Its line replaces the one about --probe.
func withUnsent(steps []report.Step) []report.Step {
	tried := slices.DeleteFunc(slices.Clone(steps), func(step report.Step) bool { return step.Untried })
	unsent := report.Step{Step: report.StepAnswer, Result: report.StepSkipped, Untried: true}
	unsent.Summary = "no request was sent; use --send on a cluster"
	if len(tried) < len(steps) {
		unsent.Summary = "no request was sent; use --send or --probe on a cluster"
	}
	return append(tried, unsent)
}

// stepsShown leaves out what is fine or does not apply, and puts the endpoints on the port's line.
func (s Style) stepsShown(trace *report.Trace) []report.Step {
	steps := trace.Steps
	if trace.Verdict == report.VerdictReachable && !trace.Sent {
		steps = withUnsent(steps)
	}
	if s.Wide {
		return steps
	}
	var shown []report.Step
	for _, step := range steps {
		last := len(shown) - 1
		closedToo := slices.ContainsFunc(trace.Findings, func(f report.Finding) bool {
			return isDenial(f) && f.Step == step.Step
		})
		switch {
		case step.Result == report.StepSkipped && !closedToo && !step.Untried:
		case step.Result == report.StepOK && step.Step == report.StepDNS:
		case step.Result == report.StepOK && step.Step == report.StepEndpoints && last >= 0 &&
			shown[last].Result == report.StepOK:
			shown[last].Summary += ", " + step.Summary
		default:
			shown = append(shown, step)
		}
	}
	return shown
}

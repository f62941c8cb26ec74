package render

import (
	"cmp"
	"fmt"
	"strings"

	"kubectl-es-services/pkg/report"
)

const aboutOrder = "Each step must go to a release that came out after the one that it leaves. " +
	"The plugin knows no release dates, so check that."

// plan draws the steps as a table, and then each with its commands.
func (s Style) plan(plan *report.Plan) string {
	out := s.paint(bold, Text("The way to "+plan.Target)) + "\n"
	if len(plan.Blockers) > 0 {
		out += "\n"
	}
	for _, blocker := range plan.Blockers {
		out += s.block("Stop", red, blocker)
	}
	switch {
	case len(plan.Steps) == 0 && len(plan.Blockers) > 0:
		return out
	case len(plan.Steps) == 0:
		return out + "\n  There is nothing to upgrade.\n"
	}
	rows := [][]string{{"STEP", "NAMESPACE", "RESOURCE", "FROM", "TO"}}
	reached := map[report.Object]string{}
	for i, step := range plan.Steps {
		from := cmp.Or(reached[step.Resource], step.From)
		to := destination(step)
		reached[step.Resource] = to
		if step.Stop {
			to += " (a stop)"
		}
		rows = append(rows, []string{
			fmt.Sprint(i + 1), cell(step.Resource.Namespace), cell(step.Resource.String()), cell(from), cell(to),
		})
	}
	out += "\n" + table(rows, true, "  ")
	out += wrap("  ", "  ", aboutOrder)
	for i, step := range plan.Steps {
		out += s.step(i+1, step)
	}
	for _, warning := range plan.Warnings {
		out += "\n" + wrap("  ", "  ", Text(warning))
	}
	return out
}

// destination writes a stop whose release has yet to be chosen as 8.19.x.
func destination(step report.PlanStep) string {
	if step.Open {
		return strings.TrimSuffix(step.To, "0") + "x"
	}
	return step.To
}

func (s Style) step(number int, step report.PlanStep) string {
	if step.GateLine == nil {
		return ""
	}
	text := fmt.Sprintf("%s to %s. %s", step.Resource, destination(step), step.Advice)
	out := "\n" + s.block(fmt.Sprint(number), bold, text)
	if step.CommandLine != nil {
		out += command(*step.CommandLine)
	}
	return out + command(*step.GateLine)
}

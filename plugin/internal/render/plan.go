package render

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/report"
)

const aboutStops = "A new major is reached only through such a stop. " +
	"Each step must go to a release that came out after the one that it leaves."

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
	for i, step := range plan.Steps {
		to := step.To
		if step.Stop {
			to += " (a stop)"
		}
		rows = append(rows, []string{
			fmt.Sprint(i + 1), cell(step.Resource.Namespace), cell(step.Resource.String()), cell(step.From), cell(to),
		})
	}
	out += "\n" + table(rows, true, "  ")
	if slices.ContainsFunc(plan.Steps, func(step report.PlanStep) bool { return step.Stop }) {
		out += wrap("  ", "  ", aboutStops)
	}
	for i, step := range plan.Steps {
		out += s.step(i+1, step)
	}
	return out
}

func (s Style) step(number int, step report.PlanStep) string {
	if step.GateLine == nil {
		return ""
	}
	out := "\n" + s.block(fmt.Sprint(number), bold, fmt.Sprintf("%s to %s. %s", step.Resource, step.To, step.Advice))
	if step.CommandLine != nil {
		out += command(*step.CommandLine)
	}
	return out + command(*step.GateLine)
}

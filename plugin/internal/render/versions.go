package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

var stateInk = map[report.UpgradeState]ink{report.UpgradeStateSteady: green, report.UpgradeStateUpgrading: yellow, report.UpgradeStateHeldBack: yellow}

// upgraded is the Pods at the wanted version, out of all.
func upgraded(resource report.Resource) string {
	var done, all int
	for _, pods := range resource.Pods {
		if all += pods.Count; pods.Version == resource.Desired {
			done = pods.Count
		}
	}
	if resource.Desired == "" {
		return fmt.Sprint(all)
	}
	return fmt.Sprintf("%d/%d", done, all)
}

func podsPerVersion(resource report.Resource) string {
	var parts []string
	for _, pods := range resource.Pods {
		parts = append(parts, fmt.Sprintf("%d at %s", pods.Count, pods.Version))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// Versions draws a row for each resource, then what holds those that are not steady, and ends with the lowest.
func (s Style) Versions(result *report.Versions, withNamespace bool) string {
	var sections []string
	for _, resources := range [][]report.Resource{result.Resources, result.OpenSearch} {
		if len(resources) > 0 {
			sections = append(sections, s.versionTable(resources, withNamespace))
		}
	}
	for _, resource := range slices.Concat(result.Resources, result.OpenSearch) {
		moving := resource.State == report.UpgradeStateUpgrading || resource.State == report.UpgradeStateHeldBack
		if moving || len(resource.Findings) > 0 || s.Wide {
			sections = append(sections, s.resourceDetail(resource))
		}
	}
	if result.Plan != nil {
		sections = append(sections, s.plan(result.Plan))
	}
	if result.Lowest != "" {
		sections = append(sections, s.lowest(result))
	}
	return strings.Join(sections, "\n")
}

func (s Style) versionTable(resources []report.Resource, withNamespace bool) string {
	rows := [][]string{{"NAMESPACE", "RESOURCE", "LOWEST", "LIVE", "DESIRED", "REPORTED", "PODS", "STATE"}}
	for _, r := range resources {
		rows = append(rows, []string{
			cell(r.Namespace), cell(r.Kind + "/" + r.Name), cell(r.Lowest), cell(r.LowestLive), cell(r.Desired), cell(r.Reported),
			upgraded(r), s.paint(stateInk[r.State], string(r.State)),
		})
	}
	return table(rows, withNamespace, "")
}

func (s Style) resourceDetail(r report.Resource) string {
	out := s.paint(bold, Text(r.Namespace+" "+r.Kind+"/"+r.Name)) + "  " + s.paint(stateInk[r.State], strings.ToUpper(string(r.State)))
	if r.Desired != "" && r.State != report.UpgradeStateSteady {
		out += "  " + Text(upgraded(r)+" upgraded to "+r.Desired)
	}
	out += "\n\n" + s.block("Pods", bold, podsPerVersion(r))
	if len(r.HeldBy) > 0 {
		var holders []string
		for _, holder := range r.HeldBy {
			holders = append(holders, holder.String())
		}
		out += s.block("Lowest", bold, r.Lowest+", held by "+s.few(holders, 6))
	}
	return out + s.findings(r.Findings)
}

func (s Style) lowest(result *report.Versions) string {
	var holders []string
	for _, r := range result.Resources {
		if r.Lowest == result.Lowest {
			holders = append(holders, r.Kind+"/"+r.Name)
		}
	}
	text := "Lowest in the stack: " + result.Lowest
	if len(holders) < len(result.Resources) {
		text += " (" + s.few(holders, 2) + ")"
	}
	if len(result.OpenSearch) > 0 {
		text += ". OpenSearch is not counted."
	}
	return wrap("", "  ", text)
}

func (s Style) plan(plan *report.Plan) string {
	out := s.paint(bold, Text("The way to "+plan.Target)) + "\n"
	if len(plan.Blockers) > 0 {
		out += "\n"
	}
	for _, blocker := range plan.Blockers {
		out += s.block("Stop", red, blocker)
	}
	if len(plan.Steps) == 0 {
		return out + "\n  There is nothing to upgrade.\n"
	}
	rows := [][]string{{"STEP", "NAMESPACE", "RESOURCE", "FROM", "TO"}}
	stops := false
	for i, step := range plan.Steps {
		to := step.To
		if step.Stop {
			to, stops = to+" or later", true
		}
		rows = append(rows, []string{fmt.Sprint(i + 1), cell(step.Resource.Namespace), cell(step.Resource.String()), cell(step.From), cell(to)})
	}
	out += "\n" + table(rows, true, "  ")
	if stops {
		out += wrap("  ", "  ", "A new major is reached only from the end of the one before. At such a stop, take the newest release of that major.")
	}
	return out
}

package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/report"
)

var stateInk = map[report.UpgradeState]ink{
	report.UpgradeStateSteady: green, report.UpgradeStateUpgrading: yellow,
	report.UpgradeStateHeldBack: yellow, report.UpgradeStateIncomplete: yellow,
}

var conditionInk = map[report.Condition]ink{
	report.ConditionReady: green, report.ConditionApplying: yellow,
	report.ConditionStuck: red, report.ConditionUnhealthy: red,
}

// upgraded is the Pods at the desired version, out of those that there are or should be.
func upgraded(pods []report.VersionCount, wanted int, desired string) string {
	var done, existing int
	for _, group := range pods {
		existing += group.Count
		if group.Version == desired {
			done = group.Count
		}
	}
	switch {
	case desired != "":
		return fmt.Sprintf("%d/%d", done, max(existing, wanted))
	case existing < wanted:
		return fmt.Sprintf("%d/%d", existing, wanted)
	}
	return fmt.Sprint(existing)
}

func podsCell(r report.Resource) string {
	if len(r.Pods) == 0 && r.ReadyPods > 0 { // they have no version
		return fmt.Sprint(r.ReadyPods)
	}
	return upgraded(r.Pods, r.WantedPods, r.Desired)
}

func podsPerVersion(pods []report.VersionCount, wanted int) string {
	var parts []string
	for _, group := range pods {
		parts = append(parts, fmt.Sprintf("%d at %s", group.Count, group.Version))
		wanted -= group.Count
	}
	if wanted > 0 {
		parts = append(parts, fmt.Sprintf("%d missing", wanted))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// resourceName adds the kind of workload where two rows would otherwise look the same.
func resourceName(r report.Resource, all []report.Resource) string {
	hasTwin := r.Workload != nil && slices.ContainsFunc(all, func(other report.Resource) bool {
		sameRow := other.Kind == r.Kind && other.Name == r.Name && other.Namespace == r.Namespace &&
			other.Context == r.Context
		return sameRow && (other.Workload == nil || other.Workload.Kind != r.Workload.Kind)
	})
	if hasTwin {
		return r.Kind + "/" + r.Name + " (" + r.Workload.Kind + ")"
	}
	return r.Kind + "/" + r.Name
}

// Versions draws a row for each resource, then what holds those that are not steady, and ends with the lowest.
func (s Style) Versions(result *report.Versions, withNamespace bool) string {
	var sections []string
	for _, resources := range [][]report.Resource{result.Resources, result.OpenSearch} {
		if len(resources) > 0 {
			sections = append(sections, s.versionTable(resources, withNamespace))
		}
	}
	all := slices.Concat(result.Resources, result.OpenSearch)
	for _, resource := range all {
		atRest := isAtRest(resource.State) && resource.Condition != report.ConditionApplying
		if !atRest || len(resource.Findings) > 0 || len(resource.Operator) > 0 || resource.Cluster != nil || s.Wide {
			sections = append(sections, s.resourceDetail(resource, resourceName(resource, all)))
		}
	}
	if result.Plan != nil {
		sections = append(sections, s.plan(result.Plan))
	}
	for _, plan := range result.Plans {
		sections = append(sections, s.Cluster(plan.Context, s.plan(&plan)))
	}
	if result.Lowest != "" {
		sections = append(sections, s.lowest(result))
	}
	return strings.Join(sections, "\n")
}

func (s Style) versionTable(resources []report.Resource, withNamespace bool) string {
	rows := [][]string{{"NAMESPACE", "RESOURCE", "LOWEST", "LIVE", "DESIRED", "REPORTED", "PODS", "STATE", "HEALTH"}}
	for _, r := range resources {
		rows = append(rows, []string{
			cell(r.Namespace), cell(resourceName(r, resources)),
			cell(r.Lowest), cell(r.LowestLive), cell(r.Desired), cell(r.Reported),
			podsCell(r), s.paint(stateInk[r.State], string(r.State)), s.health(r),
		})
	}
	// The first two columns say what a row is about, and always stay.
	for column := len(rows[0]) - 1; column > 1; column-- {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != cell("") }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	return tableOfClusters(rows, withNamespace, func(i int) string { return resources[i].Context })
}

// health is the color that ECK reports, and the condition where that says more.
func (s Style) health(r report.Resource) string {
	color := r.Health
	if color == "unknown" {
		color = ""
	}
	text := joined(", ", string(r.Condition), color)
	if r.Condition == report.ConditionReady && color != "" {
		text = color
	}
	if text == "" {
		return cell("")
	}
	if text == "yellow" {
		return s.paint(yellow, text)
	}
	return s.paint(conditionInk[r.Condition], cell(text))
}

// stateOf is the state of the versions, and the condition where that says more.
func (s Style) stateOf(r report.Resource) string {
	state := s.paint(stateInk[r.State], strings.ToUpper(string(r.State)))
	condition := s.paint(conditionInk[r.Condition], strings.ToUpper(string(r.Condition)))
	switch {
	case r.Condition == "" || r.Condition == report.ConditionReady:
		return state
	case isAtRest(r.State):
		return condition
	case r.Condition == report.ConditionApplying:
		return state
	}
	return state + ", " + condition
}

func isAtRest(state report.UpgradeState) bool {
	return state == report.UpgradeStateSteady || state == report.UpgradeStateUnknown
}

func (s Style) resourceDetail(r report.Resource, name string) string {
	title := s.paint(bold, Text(joined(" ", r.Context, r.Namespace, name)))
	out := strings.TrimSpace(title+"  "+s.stateOf(r)+"  "+Text(progress(r))) + "\n\n"
	out += s.block("Pods", bold, podsPerVersion(r.Pods, r.WantedPods))
	if len(r.NodeSets) > 1 && (r.State != report.UpgradeStateSteady || s.Wide) {
		out += nodeSetTable(r)
	}
	if len(r.HeldBy) > 0 && (r.Lowest != r.Desired || s.Wide) {
		var holders []string
		for _, holder := range r.HeldBy {
			holders = append(holders, holder.String())
		}
		out += s.block("Lowest", bold, r.Lowest+", held by "+s.few(holders, 6))
	}
	if r.Cluster != nil {
		out += s.block("Asked", bold, clusterState(r.Cluster))
	}
	// A finding quotes what matters of the operator's words.
	hasCause := r.Condition == report.ConditionStuck || r.Condition == report.ConditionUnhealthy
	if !hasCause || s.Wide {
		for _, said := range r.Operator {
			out += s.block("ECK", bold, s.shortened(said))
		}
	}
	return out + s.findings(r.Findings)
}

func clusterState(cluster *report.Cluster) string {
	parts := []string{"health " + cmp.Or(cluster.Health, "unknown")}
	if cluster.UnassignedShards > 0 {
		parts = append(parts, count(cluster.UnassignedShards, "unassigned shard"))
	}
	if cluster.MovingShards > 0 {
		parts = append(parts, count(cluster.MovingShards, "shard")+" on the move")
	}
	nodes := map[string]int{}
	for _, node := range cluster.Nodes {
		nodes[node.Version]++
	}
	for _, version := range slices.Sorted(maps.Keys(nodes)) {
		parts = append(parts, count(nodes[version], "node")+" at "+version)
	}
	return strings.Join(parts, ", ")
}

// progress ends the headline of a resource.
func progress(r report.Resource) string {
	refused := slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
		return f.Reason == report.ReasonRollbackRefused
	})
	pods := upgraded(r.Pods, r.WantedPods, r.Desired)
	switch {
	case refused:
		return "the rollback to " + r.Desired + " is refused"
	case r.State == report.UpgradeStateIncomplete:
		return pods + " Pods"
	case isAtRest(r.State) && r.ReadyPods < r.WantedPods && r.Condition != "":
		return fmt.Sprintf("%d/%d Pods ready", r.ReadyPods, r.WantedPods)
	case r.Desired == "" || isAtRest(r.State):
		return ""
	case len(r.Pods) > 0 && isAbove(r.Pods[len(r.Pods)-1].Version, r.Desired):
		return pods + " back at " + r.Desired
	}
	return pods + " upgraded to " + r.Desired
}

func isAbove(version, other string) bool {
	a, errA := semver.Parse(version)
	b, errB := semver.Parse(other)
	return errA == nil && errB == nil && a.GT(b)
}

func nodeSetTable(r report.Resource) string {
	var rows [][]string
	for _, set := range r.NodeSets {
		remark := ""
		if set.Next {
			remark = "next"
		} else if isAbove(set.Template, r.Desired) {
			remark = "new Pods get " + set.Template
		}
		rows = append(rows, []string{
			cell(set.Name), fmt.Sprintf("%d ready", set.ReadyPods), cell(podsPerVersion(set.Pods, set.WantedPods)),
			remark,
		})
	}
	return table(rows, true, detailIndent)
}

func (s Style) lowest(result *report.Versions) string {
	spansNamespaces := slices.ContainsFunc(result.Resources, func(r report.Resource) bool {
		return r.Namespace != result.Resources[0].Namespace
	})
	var holders []string
	for _, r := range result.Resources {
		place := r.Context
		if spansNamespaces {
			place = joined(" of ", r.Namespace, r.Context)
		}
		if r.Lowest == result.Lowest {
			holders = append(holders, joined(" in ", resourceName(r, result.Resources), place))
		}
	}
	text := "Lowest in the stack: " + result.Lowest
	if len(holders) < len(result.Resources) {
		text += " (" + s.few(holders, 2) + ")"
	}
	var uncounted []string
	if len(result.OpenSearch) > 0 {
		uncounted = append(uncounted, "OpenSearch is not counted.")
	}
	for _, cluster := range result.Unanswered {
		uncounted = append(uncounted, "Context "+cluster.Context+" is not counted.")
	}
	if len(uncounted) > 0 {
		text += ". " + strings.Join(uncounted, " ")
	}
	return wrap("", "  ", text)
}

package render

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

var rolloutInk = map[report.RolloutState]ink{
	report.RolloutComplete: green, report.RolloutProgressing: yellow, report.RolloutFailed: red,
}

// Rollouts draws a verdict for each workload and for its Services, and why a rollout is not complete.
func (s Style) Rollouts(result *report.Services) string {
	var out strings.Builder
	// A Service is drawn in full only if no fault of its workload was drawn.
	inFull := map[report.Object]bool{}
	concerned := map[report.Object]bool{}
	worstFirst := []report.RolloutState{report.RolloutFailed, report.RolloutProgressing, report.RolloutComplete}
	sorted := slices.SortedStableFunc(slices.Values(result.Rollouts), func(a, b report.Rollout) int {
		return slices.Index(worstFirst, a.State) - slices.Index(worstFirst, b.State)
	})
	for _, rollout := range sorted {
		out.WriteString(s.rolloutHeadline(rollout))
		isExplained := rollout.State != report.RolloutComplete && len(rollout.Findings) > 0
		if isExplained {
			out.WriteString(s.findings(rollout.Findings) + "\n")
		}
		for _, service := range rollout.Services {
			key := report.Object{Namespace: service.Namespace, Name: service.Name}
			concerned[key] = true
			inFull[key] = inFull[key] || !isExplained
		}
	}
	troubled := report.Services{Causes: result.Causes}
	for _, service := range result.Services {
		key := report.Object{Namespace: service.Namespace, Name: service.Name}
		if inFull[key] && slices.ContainsFunc(service.Findings, isFault) {
			troubled.Services = append(troubled.Services, service)
		} else if concerned[key] {
			service.RollingOut = false // the line of its workload says how far that is
			out.WriteString(s.headline(service))
		}
	}
	if len(troubled.Services) > 0 {
		out.WriteString("\n" + s.Report(&troubled, true))
	}
	if len(concerned) > 0 && sorted[0].State == report.RolloutComplete {
		out.WriteString("No request was sent: trace --send shows whether the new Pods answer well.\n")
	}
	return out.String()
}

func (s Style) rolloutHeadline(rollout report.Rollout) string {
	name := Text(rollout.Namespace + " " + rollout.String())
	situation := fmt.Sprintf("%d of %d new Pods are ready", rollout.ReadyPods, rollout.WantedPods)
	if rollout.Waiting != "" {
		situation = rollout.Waiting
	}
	if rollout.Revision > 0 && rollout.State == report.RolloutComplete {
		situation = fmt.Sprintf("revision %d, %s", rollout.Revision, situation)
	}
	state := strings.ToUpper(string(rollout.State))
	head := s.paint(bold, name) + "  " + s.paint(rolloutInk[rollout.State], state)
	if columns(name)+len(state)+columns(situation)+4 > width {
		return head + "\n" + wrap("  ", "  ", situation)
	}
	return head + "  " + Text(situation) + "\n"
}

package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/match"
	"kubectl-es-services/pkg/internal/podstate"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// podStates returns the state of each selected Pod that does not serve.
func podStates(f *facts) map[*corev1.Pod]podstate.State {
	states := map[*corev1.Pod]podstate.State{}
	for _, outcome := range f.endpoints.Predicted.Outcomes {
		state := podstate.Of(f.snap, outcome.Pod)
		omitted := outcome.NodeGone && len(outcome.Slices.Addresses) == 0 && f.endpoints.Rules.ProxyReadsSlices
		if omitted && (state.Code == "" || f.endpoints.Predicted.Frozen) {
			state = podstate.NodeGone(outcome.Pod)
		}
		if state.Code != "" {
			states[outcome.Pod] = state
		}
	}
	return states
}

// podGroup is Pods that fail alike.
type podGroup struct {
	state    podstate.State
	severity report.Severity
	pods     []*corev1.Pod
}

// unreadyPods reports the selected Pods that do not serve, one finding for those that fail alike.
func unreadyPods(f *facts) []report.Finding {
	if len(f.states) == 0 {
		return nil
	}
	type likeness struct {
		problem  string
		severity report.Severity
	}
	var groups []*podGroup
	byLikeness := map[likeness]*podGroup{}
	severityOf := podSeverity(f)
	for _, pod := range f.pods {
		state, failing := f.states[pod]
		if !failing {
			continue
		}
		key := likeness{state.Problem, severityOf(pod, state)}
		group := byLikeness[key]
		if group == nil {
			group = &podGroup{state: state, severity: key.severity}
			groups, byLikeness[key] = append(groups, group), group
		}
		group.add(pod, state)
	}
	slices.SortStableFunc(groups, func(a, b *podGroup) int { return len(b.pods) - len(a.pods) })
	var found []report.Finding
	for _, group := range groups {
		found = append(found, podFinding(f, group))
	}
	return found
}

// add keeps the first Pod's evidence, and that of others only where it is about other objects.
func (g *podGroup) add(pod *corev1.Pod, state podstate.State) {
	const shown = 3
	if len(g.pods) > 0 && len(state.Related) > 0 && !slices.Contains(g.state.Related, state.Related[0]) {
		if len(g.state.Related) < shown {
			g.state.Facts = append(g.state.Facts, lists.Filter(state.Facts, func(line report.Fact) bool { return !slices.Contains(g.state.Facts, line) })...)
		}
		g.state.Related = append(g.state.Related, state.Related...)
	}
	g.pods = append(g.pods, pod)
}

func podSeverity(f *facts) func(*corev1.Pod, podstate.State) report.Severity {
	servers := f.servers
	serving := lists.Filter(servers, func(pod *corev1.Pod) bool { return f.states[pod].Code == "" })
	leaderServes := slices.ContainsFunc(serving, func(pod *corev1.Pod) bool { return match.IsLeader(pod.Labels) })
	onlyJobs := len(servers) > 0 && isJobPod(servers[0])
	return func(pod *corev1.Pod, state podstate.State) report.Severity {
		switch {
		case state.Code == report.NodeMissing && f.endpoints.Predicted.Frozen:
			return impact(f.starved)
		case !snapshot.IsActive(pod):
			if len(servers) == 0 && f.starved && !f.idle {
				return report.SeverityError
			}
			return report.SeverityInfo
		case isJobPod(pod) && !onlyJobs:
			return report.SeverityInfo
		case f.starved && (len(serving) == 0 || wouldFillEmptyPort(f, pod)):
			return report.SeverityError
		case len(serving) == 0 && !state.Starting:
			return report.SeverityWarning
		case state.Starting, leaderServes && state.FailsOnReadinessAlone() && !match.IsLeader(pod.Labels):
			return report.SeverityInfo
		}
		return report.SeverityWarning
	}
}

func wouldFillEmptyPort(f *facts, pod *corev1.Pod) bool {
	return slices.ContainsFunc(f.emptyPorts, func(port corev1.ServicePort) bool {
		_, resolves := resolve.TargetOn(&pod.Spec, port, f.endpoints.Rules.ProxySeesSidecars())
		return resolves
	})
}

func podFinding(f *facts, group *podGroup) report.Finding {
	state, pods := group.state, group.pods
	who, verb := fmt.Sprintf("%d of %d Pods", len(pods), len(f.pods)), prose.Agree(len(pods), "is", "are")
	if len(pods) == 1 {
		who = "Pod " + pods[0].Name
	}
	finding := report.Finding{
		Code: state.Code, Severity: group.severity, Facts: state.Facts, Reason: state.Reason, Since: state.Since, Objects: append(sample(pods), state.Related...),
		Message: fmt.Sprintf("%s %s not ready: %s.", who, verb, state.Problem),
	}
	switch state.Code {
	case report.PodsTerminating:
		finding.Message = fmt.Sprintf("%s %s terminating.", who, verb)
		if group.severity == report.SeverityError && slices.ContainsFunc(pods, snapshot.IsReady) {
			finding.Facts = append(finding.Facts, findings.Fact("meanwhile", "a recent kube-proxy falls back on Pods that still serve"))
		}
	case report.PodsFinished:
		finding.Message = fmt.Sprintf("%s %s %s.", who, prose.Agree(len(pods), "has", "have"), state.Problem)
	case report.NodeMissing:
		finding.Message = fmt.Sprintf("%s %s on a Node that no longer exists.", who, verb)
		if f.endpoints.Predicted.Frozen {
			finding.Facts = append(finding.Facts, findings.Fact("on "+f.snap.Release.String(), "that freezes the slices for all Pods of the Service"))
		}
	}
	if len(pods) > 1 {
		finding.Facts = append(finding.Facts, findings.Fact("Pods", prose.Few(snapshot.Names(pods))))
	}
	if group.severity != report.SeverityInfo {
		finding.Fix = &report.Fix{Summary: state.Advice, InvestigateLine: state.Investigate(f.commands, pods[0])}
	}
	return finding
}

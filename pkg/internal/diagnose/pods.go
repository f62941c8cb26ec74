package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/podstate"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

func (s *subject) assessPods() {
	s.states = map[*corev1.Pod]podstate.State{}
	for _, outcome := range s.Predicted.Outcomes {
		state := podstate.Of(s.snap, outcome.Pod)
		omitted := outcome.NodeGone && len(outcome.Slices.Addresses) == 0 && s.Rules.ProxyReadsSlices
		if omitted && (state.Code == "" || s.Predicted.Frozen) {
			state = podstate.NodeGone(outcome.Pod)
		}
		if state.Code != "" {
			s.states[outcome.Pod] = state
		}
	}
}

// podGroup is Pods that fail alike.
type podGroup struct {
	state    podstate.State
	severity report.Severity
	pods     []*corev1.Pod
}

// unreadyPods reports the selected Pods that do not serve, one finding for those that fail alike.
func unreadyPods(s *subject) []report.Finding {
	if len(s.states) == 0 {
		return nil
	}
	type likeness struct {
		problem  string
		severity report.Severity
	}
	var groups []*podGroup
	byLikeness := map[likeness]*podGroup{}
	severityOf := s.podSeverity()
	for _, pod := range s.Pods {
		state, failing := s.states[pod]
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
		found = append(found, s.podFinding(group))
	}
	return found
}

// add keeps the first Pod's evidence, and that of others only where it is about other objects.
func (g *podGroup) add(pod *corev1.Pod, state podstate.State) {
	const shown = 3
	if len(g.pods) > 0 && len(state.Related) > 0 && !slices.Contains(g.state.Related, state.Related[0]) {
		if len(g.state.Related) < shown {
			g.state.Evidence = append(g.state.Evidence, lists.Filter(state.Evidence, func(line string) bool { return !slices.Contains(g.state.Evidence, line) })...)
		}
		g.state.Related = append(g.state.Related, state.Related...)
	}
	g.pods = append(g.pods, pod)
}

func (s *subject) podSeverity() func(*corev1.Pod, podstate.State) report.Severity {
	servers := s.servers()
	serving := lists.Filter(servers, func(pod *corev1.Pod) bool { return s.states[pod].Code == "" })
	leaderServes := slices.ContainsFunc(serving, func(pod *corev1.Pod) bool { return isLeader(pod.Labels) })
	onlyJobs := len(servers) > 0 && isJobPod(servers[0])
	return func(pod *corev1.Pod, state podstate.State) report.Severity {
		switch {
		case state.Code == report.NodeMissing && s.Predicted.Frozen:
			return impact(s.starved)
		case !snapshot.IsActive(pod):
			if len(servers) == 0 && s.starved && s.verdict == "" && !s.isIdle() {
				return report.SeverityError
			}
			return report.SeverityInfo
		case isJobPod(pod) && !onlyJobs:
			return report.SeverityInfo
		case s.starved && (len(serving) == 0 || s.wouldFillEmptyPort(pod)):
			return report.SeverityError
		case len(serving) == 0 && !state.Starting:
			return report.SeverityWarning
		case state.Starting, leaderServes && state.FailsOnReadinessAlone() && !isLeader(pod.Labels):
			return report.SeverityInfo
		}
		return report.SeverityWarning
	}
}

func (s *subject) wouldFillEmptyPort(pod *corev1.Pod) bool {
	return slices.ContainsFunc(s.emptyPorts, func(port corev1.ServicePort) bool {
		_, resolves := resolve.TargetOn(&pod.Spec, port, s.Rules.ProxySeesSidecars())
		return resolves
	})
}

func (s *subject) podFinding(group *podGroup) report.Finding {
	state, pods := group.state, group.pods
	who, verb := fmt.Sprintf("%d of %d Pods", len(pods), len(s.Pods)), prose.Agree(len(pods), "is", "are")
	if len(pods) == 1 {
		who = "Pod " + pods[0].Name
	}
	finding := report.Finding{
		Code: state.Code, Severity: group.severity, Evidence: state.Evidence, Objects: append(snapshot.Refs(pods), state.Related...),
		Message: fmt.Sprintf("%s %s not ready: %s.", who, verb, state.Problem),
	}
	switch state.Code {
	case report.PodsTerminating:
		finding.Message = fmt.Sprintf("%s %s terminating.", who, verb)
		if group.severity == report.SeverityError && slices.ContainsFunc(pods, snapshot.IsReady) {
			finding.Evidence = append(finding.Evidence, "meanwhile: a recent kube-proxy falls back on Pods that still serve")
		}
	case report.PodsFinished:
		finding.Message = fmt.Sprintf("%s %s %s.", who, prose.Agree(len(pods), "has", "have"), state.Problem)
	case report.NodeMissing:
		finding.Message = fmt.Sprintf("%s %s on a Node that no longer exists.", who, verb)
		if s.Predicted.Frozen {
			finding.Evidence = append(finding.Evidence, fmt.Sprintf("on %s: that freezes the slices for all Pods of the Service", s.snap.Release))
		}
	}
	if len(pods) > 1 {
		finding.Evidence = append(finding.Evidence, "Pods: "+prose.Few(snapshot.Names(pods)))
	}
	if group.severity != report.SeverityInfo {
		finding.Fix = &report.Fix{Summary: state.Advice, InvestigateLine: state.Investigate(s.commands, pods[0])}
	}
	return finding
}

package diagnose

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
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

// podGroup is Pods that fail in the same way.
type podGroup struct {
	state    podstate.State
	severity report.Severity
	pods     []*corev1.Pod
}

// unreadyPods reports the selected Pods that do not serve. Pods that fail in the same way share one finding.
func unreadyPods(f *facts) []report.Finding {
	if len(f.states) == 0 {
		return nil
	}
	severityOf := podSeverity(f)
	return reportPods(f, func(pod *corev1.Pod) (podstate.State, report.Severity) {
		state, failing := f.states[pod]
		if !failing {
			return state, ""
		}
		return state, severityOf(pod, state)
	})
}

// podsBetweenCrashes reports the Pods that are ready between two crashes.
func podsBetweenCrashes(f *facts) []report.Finding {
	reported := map[string]bool{} // for Pods that are not ready just now
	for _, state := range f.states {
		reported[state.GroupKey()] = true
	}
	return reportPods(f, func(pod *corev1.Pod) (podstate.State, report.Severity) {
		state := podstate.MayBeBetweenCrashes(f.snap, pod)
		switch {
		case state.Code == "" || isJobPod(pod) || reported[state.GroupKey()]:
			return podstate.State{}, ""
		case !f.snap.FromServer():
			state.Outlook = ""
			return state, report.SeverityInfo
		}
		return state, report.SeverityWarning
	})
}

// reportPods groups the Pods in which judge finds a fault, and reports the largest group first.
func reportPods(f *facts, judge func(*corev1.Pod) (podstate.State, report.Severity)) []report.Finding {
	type groupKey struct {
		state    string
		severity report.Severity
	}
	var groups []*podGroup
	byKey := map[groupKey]*podGroup{}
	for _, pod := range f.pods {
		state, severity := judge(pod)
		if state.Code == "" {
			continue
		}
		key := groupKey{state.GroupKey(), severity}
		if byKey[key] == nil {
			byKey[key] = &podGroup{state: state, severity: severity}
			groups = append(groups, byKey[key])
		}
		byKey[key].add(pod, state)
	}
	slices.SortStableFunc(groups, func(a, b *podGroup) int { return len(b.pods) - len(a.pods) })
	return lists.Map(groups, func(group *podGroup) report.Finding { return podFinding(f, group) })
}

// add keeps the first Pod's evidence, and that of others only where it is about other objects.
func (g *podGroup) add(pod *corev1.Pod, state podstate.State) {
	const shown = 3
	g.pods = append(g.pods, pod)
	if !state.Since.IsZero() && state.Since.Before(g.state.Since) {
		g.state.Since = state.Since
	}
	// The group has the worst outlook of its Pods.
	if state.Outlook == report.OutlookFinal || g.state.Outlook == report.OutlookPassing {
		g.state.Outlook = state.Outlook
	}
	related := g.state.Related
	if len(state.Related) == 0 || len(related) >= sampleSize || slices.Contains(related, state.Related[0]) {
		return
	}
	if len(related) < shown {
		isNew := func(fact report.Fact) bool { return !slices.Contains(g.state.Facts, fact) }
		g.state.Facts = slices.Concat(g.state.Facts, lists.Filter(state.Facts, isNew))
	}
	g.state.Related = slices.Concat(related, state.Related)
}

func podSeverity(f *facts) func(*corev1.Pod, podstate.State) report.Severity {
	servers := f.servers
	serving := lists.Filter(servers, func(pod *corev1.Pod) bool { return f.states[pod].Code == "" })
	leaderServes := slices.ContainsFunc(serving, func(pod *corev1.Pod) bool { return nearmiss.IsLeader(pod.Labels) })
	getTraffic := len(publishesUnready(f)) > 0 // although they are not ready
	onlyJobs := len(servers) > 0 && isJobPod(servers[0])
	return func(pod *corev1.Pod, state podstate.State) report.Severity {
		switch {
		case state.Code == report.NodeMissing && f.endpoints.Predicted.Frozen:
			return errorIf(f.hasEmptyPort)
		case !snapshot.IsActive(pod) && len(servers) == 0 && f.hasEmptyPort && !f.idle:
			return report.SeverityError
		case blocksReplacement(f, pod, state):
			return report.SeverityWarning
		case !snapshot.IsActive(pod):
			return report.SeverityInfo
		case isJobPod(pod) && !onlyJobs:
			return report.SeverityInfo
		case f.hasEmptyPort && (len(serving) == 0 || wouldFillEmptyPort(f, pod)):
			return report.SeverityError
		case len(serving) == 0 && getTraffic:
			return report.SeverityError
		case len(serving) == 0 && !state.Starting:
			return report.SeverityWarning
		case state.Starting, leaderServes && state.FailsOnReadinessAlone() && !nearmiss.IsLeader(pod.Labels):
			return report.SeverityInfo
		}
		return report.SeverityWarning
	}
}

// blocksReplacement reports whether a Pod is stuck terminating, and keeps the name that its StatefulSet needs for a
// new Pod.
func blocksReplacement(f *facts, pod *corev1.Pod, state podstate.State) bool {
	if pod.DeletionTimestamp == nil || state.Outlook == report.OutlookPassing {
		return false
	}
	w := f.namespace.WorkloadOf(pod)
	return w.Ref.Kind == kinds.StatefulSet.Kind && len(lists.Filter(w.Pods, snapshot.IsActive)) < w.Wanted
}

func wouldFillEmptyPort(f *facts, pod *corev1.Pod) bool {
	return slices.ContainsFunc(f.emptyPorts, func(port corev1.ServicePort) bool { return f.resolves(pod, port) })
}

// podFinding returns the finding for a group. If the group is a fault, it reads the log of the first Pod.
func podFinding(f *facts, group *podGroup) report.Finding {
	isFault := group.severity != report.SeverityInfo
	first, state := group.pods[0], group.state
	if isFault {
		state = state.WithLog(f.snap, first)
	}
	finding := report.Finding{
		Code: state.Code, Reason: state.Reason, Severity: group.severity, Since: state.Since,
		Outlook: state.Outlook,
		Message: podMessage(f, group, state.Problem),
		Facts:   slices.Concat(state.Facts, consequences(f, group)),
		Objects: append(sample(group.pods), state.Related...), Pods: sample(group.pods),
	}
	if isFault {
		finding.Fix = state.Fix(f.commands, first)
		f.failingPods[snapshot.Ref(first)] = failingPod{first, state}
		explainByRollout(f, group, &finding)
		finding.Facts = append(finding.Facts, sinceFact(f, state.Since)...)
	}
	if len(group.pods) > 1 {
		finding.Facts = append(finding.Facts, findings.Fact("Pods", prose.Few(snapshot.Names(group.pods))))
	}
	return finding
}

func podMessage(f *facts, group *podGroup, problem string) string {
	count := len(group.pods)
	who := fmt.Sprintf("%d of %d Pods", count, len(f.pods))
	if count == 1 {
		who = "Pod " + group.pods[0].Name
	}
	are := prose.Agree(count, "is", "are")
	switch code := group.state.Code; {
	case code == report.PodsTerminating:
		return fmt.Sprintf("%s %s %s.", who, are, problem)
	case code == report.PodsFinished:
		return fmt.Sprintf("%s %s %s.", who, prose.Agree(count, "has", "have"), problem)
	case code == report.NodeMissing:
		return fmt.Sprintf("%s %s on a Node that no longer exists.", who, are)
	case code == report.ContainerCrashing && snapshot.IsReady(group.pods[0]) && !f.snap.FromServer():
		return fmt.Sprintf("%s %s ready, but container %s has crashed again and again. "+
			"A dump does not show whether that is over.", who, are, group.state.Container)
	case code == report.ContainerCrashing && snapshot.IsReady(group.pods[0]):
		return fmt.Sprintf("%s %s ready for the moment, but %s.", who, are, problem)
	}
	return fmt.Sprintf("%s %s not ready: %s.", who, are, problem)
}

// consequences explains what the state of the Pods means for the Service, if that is not obvious.
func consequences(f *facts, group *podGroup) []report.Fact {
	switch code := group.state.Code; {
	case code == report.PodsTerminating && group.severity == report.SeverityError &&
		slices.ContainsFunc(group.pods, snapshot.IsReady):
		return []report.Fact{findings.Fact("meanwhile", "a recent kube-proxy falls back on Pods that still serve")}
	case code == report.NodeMissing && f.endpoints.Predicted.Frozen:
		release := "on " + f.snap.Release.String()
		return []report.Fact{findings.Fact(release, "that freezes the slices for all Pods of the Service")}
	}
	return nil
}

func sinceFact(f *facts, since time.Time) []report.Fact {
	if since.IsZero() {
		return nil
	}
	text := prose.Time(since)
	if age := f.snap.Time.Sub(since); age >= time.Minute {
		text += ", " + duration.ShortHumanDuration(age) + " ago"
	}
	return []report.Fact{findings.Fact("since", text)}
}

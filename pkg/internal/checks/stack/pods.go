package stack

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/checks/rollout"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// isUpgraded reports whether the upgrade has already replaced a Pod.
func (m *member) isUpgraded(h holder) bool {
	return h.version != nil && (same(h.version, m.desired) || !same(h.version, m.lowest(unfinished)))
}

// isLeaving reports whether a Pod is being deleted, and has not been for too long.
func (m *member) isLeaving(pod *corev1.Pod) bool {
	// The deletion time is the end of the grace period.
	return pod.DeletionTimestamp != nil && !m.lasted(pod.DeletionTimestamp.Time, podDelay)
}

// isHeldByFinalizer reports whether a Pod has stopped after it was deleted, and still exists. A StatefulSet cannot
// replace it until it is gone.
func (m *member) isHeldByFinalizer(h holder) bool {
	return !unfinished(h) && len(h.pod.Finalizers) > 0 &&
		h.pod.DeletionTimestamp != nil && m.lasted(h.pod.DeletionTimestamp.Time, m.zeroForDump(operatorDelay))
}

// isInTransition reports whether a Pod is starting or stopping normally.
func (m *member) isInTransition(pod *corev1.Pod, state podstate.State) bool {
	switch {
	case state.Code == report.PodsTerminating && !snapshot.IsFinished(pod):
		return m.isLeaving(pod)
	case state.Code == report.PodUnschedulable && m.snap.Live:
		// The scheduler may still count the Pod that this one replaces.
		return state.Starting || !m.lasted(pod.CreationTimestamp.Time, schedulerDelay)
	}
	return state.Starting
}

// hasPodInTransition reports whether some Pod is starting or stopping. It is normal for the health to be worse then.
func (m *member) hasPodInTransition() bool {
	return slices.ContainsFunc(m.pods(), func(h holder) bool {
		return m.isInTransition(h.pod, podstate.Of(m.snap, h.pod))
	})
}

// lastPodChange returns when a Pod was last made, or turned ready or unready.
func (m *member) lastPodChange() time.Time {
	var last time.Time
	for _, h := range m.pods() {
		last = latest(last, h.pod.CreationTimestamp.Time)
		if ready := snapshot.Condition(h.pod, corev1.PodReady); ready != nil {
			last = latest(last, ready.LastTransitionTime.Time)
		}
	}
	return last
}

// podProblems says why Pods fail or are missing. With probeExplained, it is known already why they fail their probe.
func (m *member) podProblems(state report.UpgradeState, probeExplained bool) []problem {
	upgrading := state == report.UpgradeStateUpgrading
	found := m.failingPods(upgrading, probeExplained)
	switch {
	case upgrading:
		return append(found, m.refusedPods(report.UpgradeStalled)...)
	case m.isDeployed():
		return slices.Concat(found, m.missingPods(), m.onNoNode())
	}
	return found
}

// failingPods returns one problem for each way in which Pods fail.
func (m *member) failingPods(upgrading, probeExplained bool) []problem {
	var found []problem
	byKey := map[string]int{}
	pods := m.pods()
	if m.lacksPods() {
		pods = append(pods, lists.Filter(m.holders, m.isHeldByFinalizer)...)
	}
	for _, h := range pods {
		state := podstate.Of(m.snap, h.pod)
		if state.Code == "" {
			state = podstate.ReadyBetweenCrashes(m.snap, h.pod)
		}
		if state.Code == "" || m.isInTransition(h.pod, state) || probeExplained && state.FailsOnReadinessAlone() {
			continue
		}
		i, seen := byKey[state.GroupKey()]
		if !seen {
			i = len(found)
			byKey[state.GroupKey()] = i
			found = append(found, m.failingPod(h, state.WithLog(m.snap, h.pod), upgrading))
		}
		found[i].Pods = append(found[i].Pods, snapshot.Ref(h.pod))
		found[i].Objects = found[i].Pods
	}
	return found
}

// failingPod describes the fault of a Pod in the same way as explain. If the Pod blocks a change, it says that
// instead.
func (m *member) failingPod(h holder, state podstate.State, upgrading bool) problem {
	finding := m.problem(state.Code, fmt.Sprintf("Pod %s is not ready: %s.", h.pod.Name, state.Problem), state.Facts...)
	finding.Reason = state.Reason
	finding.Since = state.Since
	finding.Fix = state.Fix(m.commands, h.pod)
	isElasticsearch := m.runs(eck.Elasticsearch)
	switch {
	case upgrading && m.isUpgraded(h) && unfinished(h):
		finding.Code = report.UpgradeStalled
		finding.Message = fmt.Sprintf("Pod %s does not get ready at %s: %s.",
			h.pod.Name, versionText(h.version), state.Problem)
	case m.hasHeldRestarts() || upgrading && isElasticsearch && m.resource != nil:
		finding.Code = stalled(upgrading)
		finding.Message = fmt.Sprintf("ECK waits for Pod %s, which is not ready: %s.", h.pod.Name, state.Problem)
	case len(m.pods()) > m.wantedPods() && m.wantedPods() > 0: // the Pod is new, and it blocks a rollout
	case isElasticsearch || !slices.ContainsFunc(m.holders, isReady):
		finding.effect = fails
	default:
		finding.effect = degrades
	}
	return finding
}

// stalled returns the code for a change that makes no progress.
func stalled(upgrading bool) report.Code {
	if upgrading {
		return report.UpgradeStalled
	}
	return report.ReconciliationStalled
}

func (m *member) refusedPods(code report.Code) []problem {
	if m.workload == nil && m.id.Product != eck.Elasticsearch {
		m.snap.Want(snapshot.In(kinds.Deployment, m.ref.Namespace))
	}
	var refused []report.Object
	var reason string
	for _, w := range m.workloads() {
		if refusal := podstate.Refusal(m.snap, w); refusal != "" {
			refused = append(refused, w.Ref)
			reason = cmp.Or(reason, refusal)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	names := prose.Few(lists.Map(refused, report.Object.String))
	finding := m.problem(code, "The API server refuses the Pods of "+names+".", quoted("refusal", reason))
	finding.Subject = refused[0]
	finding.Objects = refused
	finding.Fix = advice(podstate.RefusalAdvice)
	return one(finding)
}

// missingPods says why a resource that is not being upgraded has too few Pods.
func (m *member) missingPods() []problem {
	if !m.lacksPods() {
		return nil
	}
	if refused := m.refusedPods(report.ReconciliationStalled); len(refused) > 0 {
		return refused
	}
	sets := lists.Filter(m.holders, func(h holder) bool { return h.pod == nil && h.isMaster() })
	if len(sets) == 0 || slices.ContainsFunc(m.pods(), holder.isMaster) {
		return nil
	}
	// The Pod is missing for a moment when it is new, and when ECK restarts it.
	_, rolled := m.resource.HeldRestarts()
	if !m.lasted(latest(rolled, sets[0].object.GetCreationTimestamp().Time), operatorDelay) {
		return nil
	}
	finding := m.problem(report.ReconciliationStalled,
		m.ref.String()+" has no master-eligible Pod, so it has no cluster.",
		findings.Fact("without Pods", prose.Few(names(sets))))
	finding.Reason = report.ReasonNoMaster
	finding.Objects = append(finding.Objects, refs(sets)...)
	finding.Fix = &report.Fix{
		Summary:         "Bring the master back with its volume. A master with an empty disk starts another cluster.",
		InvestigateLine: m.commands.On("describe", snapshot.Ref(sets[0].object)),
	}
	return one(finding)
}

// onNoNode reports a Beat or an Agent whose DaemonSet matches no Node.
func (m *member) onNoNode() []problem {
	if !m.podsRead || len(m.pods()) > 0 || m.id.Product != eck.Beat && m.id.Product != eck.Agent {
		return nil
	}
	m.tryWorkloads()
	for _, w := range m.workloads() {
		set, isDaemonSet := w.Object.(*appsv1.DaemonSet)
		if !isDaemonSet || set.Status.ObservedGeneration == 0 || w.Wanted > 0 {
			continue
		}
		finding := m.problem(report.ScaledToZero, fmt.Sprintf("%s runs nowhere: no Node matches %s.", m.ref, w.Ref))
		if selector := set.Spec.Template.Spec.NodeSelector; len(selector) > 0 {
			finding.Facts = []report.Fact{findings.Fact("nodeSelector", prose.Labels(selector))}
		}
		finding.Fix = advice("Label a Node for it, or check the affinity and the tolerations in its podTemplate.")
		return one(finding.with(fails))
	}
	return nil
}

// hasNothingYet reports whether the operator has yet to make the first Pod or workload that the spec asks for.
func (m *member) hasNothingYet() bool {
	if !m.isDeployed() || !m.podsRead || m.id.Product == eck.AutoOps { // which may select no cluster
		return false
	}
	wanted, known := m.resource.WantedPods()
	if known && wanted == 0 || m.resource.Reported() != "" || len(m.holders) > 0 {
		return false
	}
	m.tryWorkloads()
	return len(m.workloads()) == 0
}

// neverStarted reports a resource that has long been without Pods, for no cause that is known.
func (m *member) neverStarted() []problem {
	since := m.lastEdited()
	// Before ECK 1.3 no status has a version, and before 2.1 none says that the operator has looked.
	if m.resource.Observed() == 0 || !m.lasted(since, podDelay) || !m.hasNothingYet() {
		return nil
	}
	message := fmt.Sprintf("ECK has made no Pods for %s%s.", m.ref, m.forHowLong(since))
	finding := m.problem(report.ReconciliationStalled, message, m.operatorMessages()...)
	finding.Since = since
	finding.Fix = m.seeOperatorLog("The operator's log says what it waits for.")
	return one(finding)
}

// stuckRollout says what keeps a workload from replacing its Pods.
func (m *member) stuckRollout() []problem {
	keepsVersion := m.desired != nil && !same(m.lowest(unfinished), m.desired)
	var found []report.Finding
	for _, w := range m.workloads() {
		found = append(found, rollout.Stuck(m.snap, m.commands, w)...)
	}
	return lists.Map(found, func(finding report.Finding) problem {
		// A rollout may be held on purpose, which matters only if it holds a version. These two never are.
		isFailure := finding.Reason == report.ReasonHookFailed || finding.Reason == report.ReasonPodMustBeDeleted
		if keepsVersion || isFailure {
			return problem{finding, blocks}
		}
		return problem{finding, informs}
	})
}

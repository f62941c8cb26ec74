package stack

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// isUpgraded reports whether a Pod is one that the upgrade has brought.
func (m *member) isUpgraded(h holder) bool {
	return h.version != nil && (same(h.version, m.desired) || !same(h.version, m.lowest(unfinished)))
}

// isUnderWay reports whether a Pod is on its way up or down, and nothing has gone wrong.
func (m *member) isUnderWay(pod *corev1.Pod, state podstate.State) bool {
	if state.Code == report.PodsTerminating {
		return !m.lasted(pod.DeletionTimestamp.Time, patience) // which is the end of its grace period
	}
	return state.Starting
}

// isMoving reports whether some Pod is under way. Health dips then as a matter of course.
func (m *member) isMoving() bool {
	return slices.ContainsFunc(m.pods(), func(h holder) bool { return m.isUnderWay(h.pod, podstate.Of(m.snap, h.pod)) })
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

// failingPods returns one finding for each way in which the Pods that count fail.
func (m *member) failingPods(code report.Code, counts func(holder) bool) []report.Finding {
	var found []report.Finding
	byProblem := map[string]int{}
	for _, h := range m.pods() {
		if isReady(h) || !counts(h) {
			continue
		}
		state := podstate.Of(m.snap, h.pod)
		if state.Code == "" || m.isUnderWay(h.pod, state) {
			continue
		}
		if i, seen := byProblem[state.Likeness()]; seen {
			found[i].Objects = append(found[i].Objects, snapshot.Ref(h.pod))
			continue
		}
		byProblem[state.Likeness()] = len(found)
		state = state.WithLog(m.snap, h.pod)
		message := fmt.Sprintf("Pod %s does not get ready at %s: %s.", h.pod.Name, text(h.version), state.Problem)
		if code != report.UpgradeStalled || !m.isUpgraded(h) {
			message = fmt.Sprintf("ECK waits for Pod %s, which is not ready: %s.", h.pod.Name, state.Problem)
		}
		found = append(found, report.Finding{
			Code: code, Severity: report.SeverityError, Message: message, Objects: []report.Object{snapshot.Ref(h.pod)},
			Subject: snapshot.Ref(h.pod), Facts: state.Facts, Reason: state.Reason, Since: state.Since,
			Fix: &report.Fix{Summary: state.Advice, InvestigateLine: state.Investigate(m.commands, h.pod)},
		})
	}
	return found
}

const removeRefusal = "Remove the cause of the refusal. The controller then tries again."

func (m *member) refusedPods(code report.Code) []report.Finding {
	if m.workload == nil && m.id.Product != eck.Elasticsearch {
		m.snap.Want(snapshot.In(kinds.Deployment, m.ref.Namespace))
	}
	var refused []report.Object
	var names []string
	var reason string
	for _, w := range m.workloads() {
		if refusal := podstate.Refusal(m.snap, w); refusal != "" {
			refused = append(refused, w.Ref)
			names = append(names, w.Ref.String())
			reason = cmp.Or(reason, refusal)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	finding := m.finding(code, "The API server refuses the Pods of "+prose.Few(names)+".", quoted("refusal", reason))
	finding.Subject, finding.Objects = refused[0], refused
	finding.Fix = advice(removeRefusal)
	return one(finding)
}

// missingPods says why a resource that is not being upgraded has too few Pods.
func (m *member) missingPods() []report.Finding {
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
	if !m.lasted(latest(rolled, sets[0].object.GetCreationTimestamp().Time), moment) {
		return nil
	}
	finding := m.finding(report.ReconciliationStalled,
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
func (m *member) neverStarted() []report.Finding {
	since := latest(m.resource.Changed(), m.resource.Object.GetCreationTimestamp().Time)
	// Before ECK 1.3 no status has a version, and before 2.1 none says that the operator has looked.
	if m.resource.Observed() == 0 || !m.lasted(since, patience) || !m.hasNothingYet() {
		return nil
	}
	message := fmt.Sprintf("ECK has made no Pods for %s%s.", m.ref, m.forHowLong(since))
	finding := m.finding(report.ReconciliationStalled, message, m.lastWords()...)
	if !m.snap.Holds(m.id.Product.Kind, "status.associationStatus") {
		finding.Facts = append(finding.Facts, findings.Fact("not checked", "its status, of which the file lacks parts"))
	}
	finding.Since = since
	finding.Fix = m.seeOperatorLog("The operator's log says what it waits for.")
	return one(finding)
}

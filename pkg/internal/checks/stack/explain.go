package stack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file holds what `explain` and `wait` ask about an ECK resource.

// WhyNoPods says why the operator has made no Pods for a resource, where that is known.
// The cause is nil if it is not known. The others are further faults of the resource.
func WhyNoPods(
	snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID,
) (cause *report.Finding, others []report.Finding) {
	m := eckMember(snap, commands, id)
	if m.resource == nil {
		return nil, nil
	}
	assessed := m.assess(nil)
	found := lists.Filter(slices.Concat(assessed.waiting, assessed.problems), func(p problem) bool {
		return p.effect != fails
	})
	// A warning does not stop the operator, except for these two.
	stopsOperator := func(p problem) bool {
		return p.effect == blocks || p.Code == report.UpgradeHeldBack || p.Code == report.OperatorNotObserving
	}
	slices.SortStableFunc(found, func(a, b problem) int { return cmp.Compare(a.effect, b.effect) })
	i := slices.IndexFunc(found, stopsOperator)
	if i < 0 {
		return nil, nil
	}
	all := asFindings(found)
	return &all[i], slices.Concat(all[:i], all[i+1:])
}

// SettingFaults returns the settings of a resource that may keep its Pods from getting ready,
// and whether one of them is known to.
func SettingFaults(snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID) (_ []report.Finding, known bool) {
	found := eckMember(snap, commands, id).settingProblems()
	return asFindings(found), anyHasEffect(found, fails)
}

// LooksSettled reports whether a resource's own status shows it running as specified.
// What only its Events or the operator's Pod would tell is then not worth a request.
func LooksSettled(snap *snapshot.Snapshot, resource *eck.Resource) bool {
	// The status shows neither a missing content tier nor an image of another version.
	if len(tiersWithoutContent(snap, resource)) > 0 || resource.Text("spec", "image") != "" {
		return false
	}
	unhealthy := resource.Health() == "red" || resource.Health() == "yellow" && resource.Product != eck.Elasticsearch
	applying := resource.Product == eck.Elasticsearch && resource.Phase() != eck.PhaseReady
	return resource.Reported() == resource.Desired() && !unhealthy && !applying && !resource.Lags() &&
		len(resource.UnreadyLinks()) == 0 && resource.PausedBy() == "" && len(resource.RemoteClusters()) == 0
}

// MayBeCutOff reports whether a resource's status shows a connection that fails. Only then
// is it worth reading the policies.
func MayBeCutOff(resource *eck.Resource) bool {
	if resource.Product == eck.Elasticsearch {
		// With one ready address, ECK may call a cluster reachable although its requests fail.
		unfinished := resource.Condition(eck.ReconciliationComplete)
		retries := unfinished.False && strings.Contains(unfinished.Message, "re-queuing")
		return retries || resource.Condition(eck.ElasticsearchIsReachable).False
	}
	return resource.Health() != "green" || len(resource.UnreadyLinks()) > 0
}

// Faults returns why a resource does not reach its spec, or does not work. A normal rolling restart has no
// faults. The caller passes in the faults of Services and policies that block its connections.
func Faults(
	snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID, connectionFaults []report.Finding,
) []report.Finding {
	m := eckMember(snap, commands, id)
	m.connectionFaults = connectionFaults
	assessed := m.assess(nil)
	assessed.problems = append(assessed.problems, m.imageMismatch()...)
	if len(m.pods()) > 0 && !m.waitsForever() { // it runs, and at most waits for its turn
		return asFindings(assessed.problems)
	}
	return asFindings(slices.Concat(assessed.waiting, assessed.problems))
}

// Rollout says whether ECK has applied the spec of a resource. Its workloads cannot show that: they are complete
// as long as ECK has not changed them.
func Rollout(snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID, ignore []report.Code) report.Rollout {
	m := eckMember(snap, commands, id)
	assessed := m.assess(nil)
	found := slices.DeleteFunc(slices.Concat(assessed.waiting, assessed.problems), func(p problem) bool {
		return slices.Contains(ignore, p.Code)
	})
	isNew := func(h holder) bool { return isReady(h) && (m.desired == nil || same(h.version, m.desired)) }
	progress := report.Rollout{
		Object: m.ref, State: report.RolloutComplete, Services: []report.Object{},
		WantedPods: m.wantedPods(), ReadyPods: len(lists.Filter(m.pods(), isNew)),
	}
	// The rollouts of its workloads show the faults of Pods.
	own := lists.Filter(found, func(p problem) bool { return len(p.Pods) == 0 })
	progress.Findings = findings.ArrangeIn(snap, asFindings(own), nil)
	isFinal := func(finding report.Finding) bool {
		return finding.Outlook == report.OutlookFinal && findings.IsError(finding)
	}
	switch condition := m.condition(assessed.state, found); {
	case slices.ContainsFunc(progress.Findings, isFinal):
		progress.State, progress.Waiting = report.RolloutFailed, "ECK does not apply its spec"
	case condition == report.ConditionUnhealthy:
		progress.State, progress.Waiting = report.RolloutProgressing, "it is unhealthy"
	case condition != report.ConditionReady:
		progress.State, progress.Waiting = report.RolloutProgressing, "ECK has not finished applying its spec"
	}
	return progress
}

// NotStarted returns an info finding for a deployed resource that has no Pods yet.
func NotStarted(snap *snapshot.Snapshot, resource *eck.Resource) []report.Finding {
	m := eckMember(snap, kubectl.Writer{}, resource.ID)
	if !m.hasNothingYet() {
		return nil
	}
	finding := m.problem(report.NoMatchingPods, fmt.Sprintf("ECK has made no Pods for %s yet.",
		m.ref), m.operatorMessages()...)
	return asFindings(one(finding.with(informs)))
}

// OperatorMessages returns the latest messages of the operator about a resource. They help when no fault is known.
func OperatorMessages(snap *snapshot.Snapshot, resource *eck.Resource) []report.Fact {
	return eckMember(snap, kubectl.Writer{}, resource.ID).operatorMessages()
}

func (m *member) operatorMessages() []report.Fact {
	facts := lists.Map(m.operatorSays(), func(said string) report.Fact { return findings.Fact("ECK says", said) })
	for _, link := range m.resource.UnreadyLinks() {
		facts = append(facts, linkFact(link))
	}
	if !m.snap.Holds(m.id.Product.Kind, "status.associationStatus") {
		facts = append(facts,
			findings.Fact("not checked", "its conditions and associations; the snapshot file lacks them"))
	}
	if events := m.warnings(eventReconciliation, eventAssociation, eventUnexpected, eventDelayed); len(events) > 0 {
		facts = append(facts, quoted("Event", events[0].Message))
	}
	return facts
}

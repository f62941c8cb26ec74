package stack

import (
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/kubectl"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// How long a state that every normal change passes through may last before it is a fault.
const (
	// moment is for what the operator does as soon as it looks.
	moment = time.Minute
	// patience is for what waits on a Pod, or on a request to Elasticsearch.
	patience = 5 * time.Minute
	// recovery is for what waits on shards.
	recovery = 10 * time.Minute
)

// obstacles says what keeps a member from being as it is specified. It returns
// nothing for a normal roll.
func (m *member) obstacles(state report.UpgradeState) []report.Finding {
	changing := state == report.UpgradeStateUpgrading
	var found []report.Finding
	if m.resource != nil {
		found = slices.Concat(m.refusals(), m.unsupportedPath(), m.probeMismatch())
	}
	if m.isDeployed() {
		found = append(found, m.notObserved(changing)...)
	}
	// Nothing else happens to a resource that is refused or not looked at, and its status is stale.
	stopped := slices.ContainsFunc(found, func(f report.Finding) bool { return f.Severity == report.SeverityError })
	if changing {
		found = slices.Concat(found, m.pausedInUpgrade(), m.failingPods(report.UpgradeStalled, m.isUpgraded))
		found = append(found, m.refusedPods(report.UpgradeStalled)...)
	} else if m.isDeployed() {
		found = append(found, m.missingPods()...)
	}
	if m.isDeployed() && !stopped && m.resource.PausedBy() == "" && !m.resource.Lags() {
		found = append(found, m.stalledReconciliation(state, len(found) > 0)...)
	}
	return found
}

// refusals are the faults in the resource itself.
func (m *member) refusals() []report.Finding { return slices.Concat(m.invalid(), m.missingRefs()) }

// WhyNoPods says why the operator has made no Pods for a resource, where that is known.
func WhyNoPods(snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID) []report.Finding {
	m := eckMember(snap, commands, id)
	if m.resource == nil {
		return nil
	}
	held := m.heldBack()
	if len(held) > 0 {
		return append(held, m.obstacles(report.UpgradeStateHeldBack)...)
	}
	return m.obstacles(report.UpgradeStateUnknown)
}

// Faults returns what is wrong with a resource that has Pods, as far as its own
// object shows. It reads nothing more about one that is in order.
func Faults(snap *snapshot.Snapshot, commands kubectl.Writer, resource *eck.Resource) []report.Finding {
	suspect := snap.IsUndeployed(resource.Object) || resource.Phase() == eck.PhaseInvalid ||
		resource.Lags() || len(resource.UnreadyLinks()) > 0
	if !suspect {
		return nil
	}
	m := eckMember(snap, commands, resource.ID)
	if m.resource.Lags() {
		return append(m.refusals(), m.notObserved(false)...)
	}
	return m.refusals()
}

// LastWords returns what the operator last said of a resource, for when no fault is known.
func LastWords(snap *snapshot.Snapshot, resource *eck.Resource) []report.Fact {
	m := eckMember(snap, kubectl.Writer{}, resource.ID)
	facts := lists.Map(m.operatorSays(), func(said string) report.Fact { return findings.Fact("ECK says", said) })
	for _, link := range resource.UnreadyLinks() {
		facts = append(facts, linkFact(link))
	}
	if events := m.warnings(eventReconciliation, eventAssociation, eventUnexpected, eventDelayed); len(events) > 0 {
		facts = append(facts, quoted("Event", events[0].Message))
	}
	return facts
}

package stack

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file holds what `explain` says of an ECK resource.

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

// LooksSettled reports whether a resource's own status shows it running as specified.
// What only its Events or the operator's Pod would tell is then not worth a request.
func LooksSettled(resource *eck.Resource) bool {
	if resource.Product == eck.Elasticsearch && resource.Phase() != eck.PhaseReady {
		return false
	}
	return resource.Reported() == resource.Desired() && resource.Health() != "red" &&
		!resource.Lags() && len(resource.UnreadyLinks()) == 0
}

// Faults returns what keeps a resource from being as it is specified. A normal roll has none.
func Faults(snap *snapshot.Snapshot, commands kubectl.Writer, resource *eck.Resource) []report.Finding {
	m := eckMember(snap, commands, resource.ID)
	held := m.heldBack()
	if len(held) == 0 {
		return m.obstacles(m.state(nil))
	}
	found := m.obstacles(report.UpgradeStateHeldBack)
	switch {
	case m.awaitsInVain() && len(m.pods()) == 0:
		held[0].Severity = report.SeverityError
	case !m.awaitsInVain() && len(m.pods()) > 0: // it runs, and waits for its turn
		return found
	}
	return append(held, found...)
}

// awaitsInVain reports whether the member waits for a resource whose own spec stays below its version.
func (m *member) awaitsInVain() bool {
	return slices.ContainsFunc(m.resource.References(), func(ref eck.Reference) bool {
		if ref.Target.Name == "" {
			return false
		}
		target, _ := eck.Read(m.snap, ref.Target)
		return target != nil && parse(target.Desired()) != nil && !eck.Allows(target.Desired(), m.resource.Desired())
	})
}

// NotStarted returns a remark on a resource that is on a server, and of which nothing has run yet.
func NotStarted(snap *snapshot.Snapshot, resource *eck.Resource) []report.Finding {
	m := eckMember(snap, kubectl.Writer{}, resource.ID)
	if !m.hasNothingYet() {
		return nil
	}
	finding := m.finding(report.NoMatchingPods, fmt.Sprintf("ECK has made no Pods for %s yet.",
		m.ref), m.lastWords()...)
	finding.Severity = report.SeverityInfo
	return one(finding)
}

// LastWords returns what the operator last said of a resource, for when no fault is known.
func LastWords(snap *snapshot.Snapshot, resource *eck.Resource) []report.Fact {
	return eckMember(snap, kubectl.Writer{}, resource.ID).lastWords()
}

func (m *member) lastWords() []report.Fact {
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

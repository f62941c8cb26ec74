package stack

import (
	"slices"
	"time"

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
		found = slices.Concat(m.refusals(), m.unsupportedPath(), m.removedRoleFlags(), m.probeMismatch())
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
		if len(found) == 0 && state != report.UpgradeStateHeldBack {
			return m.neverStarted()
		}
	}
	return found
}

// refusals are the faults in the resource itself.
func (m *member) refusals() []report.Finding { return slices.Concat(m.invalid(), m.missingRefs()) }

package stack

import (
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// How long a state that every normal change passes through may last before it is a fault.
const (
	// instant is for what the scheduler tries again at once.
	instant = 20 * time.Second
	// moment is for what the operator does as soon as it looks.
	moment = time.Minute
	// patience is for what waits on a Pod, or on a request to Elasticsearch.
	patience = 5 * time.Minute
	// recovery is for what waits on shards.
	recovery = 10 * time.Minute
)

// assessment is what every command says of a member.
type assessment struct {
	state report.UpgradeState
	// waiting is ECK's hold on a version, and problems are all the others. A normal roll has none of those.
	waiting  []problem
	problems []problem
}

// assess works out which version the member runs, and what keeps it from its spec or from working.
func (m *member) assess(previous []report.Resource) assessment {
	a := assessment{state: m.state(previous), waiting: m.heldBack()}
	if len(a.waiting) > 0 {
		a.state = report.UpgradeStateHeldBack
	}
	if m.workload != nil {
		a.problems = slices.Concat(m.versionProblems(), m.stuckRollout(), m.podProblems(a.state, false))
	} else {
		a.problems = m.resourceProblems(a.state)
	}
	return a
}

// resourceProblems goes from the spec, over the operator, to the Pods.
func (m *member) resourceProblems(state report.UpgradeState) []problem {
	if m.resource == nil {
		return m.podProblems(state, false)
	}
	settings := m.settingProblems()
	found := slices.Concat(m.invalid(), m.missingRefs(), m.unsupportedPath(), m.removedRoleFlags(), m.noContentTier())
	if !m.isDeployed() {
		return slices.Concat(found, settings, m.podProblems(state, false))
	}
	changing := state == report.UpgradeStateUpgrading
	found = slices.Concat(found, m.notObserved(changing), m.paused(changing))
	// Nothing else happens to a resource that is refused or not looked at, and its status is stale.
	stopped := anyHas(found, holds) || m.resource.PausedBy() != "" || m.resource.Lags()
	found = slices.Concat(found, settings, m.cutOff(), m.podProblems(state, anyHas(settings, fails)))
	if !stopped {
		found = append(found, m.stalledReconciliation(state, anyHas(found, holds, fails))...)
		if len(found) == 0 && state != report.UpgradeStateHeldBack {
			found = m.neverStarted()
		}
	}
	return append(found, m.red()...)
}

// cutOff returns what was found on the way from the operator to the member, or from the member to what it refers to.
func (m *member) cutOff() []problem {
	return lists.Map(m.onTheWay, func(finding report.Finding) problem {
		finding.Subject = m.ref
		return problem{Finding: finding}
	})
}

// red reports an Elasticsearch that lacks a primary shard. For the other products, red only says that no Pod is ready.
func (m *member) red() []problem {
	if m.id.Product != eck.Elasticsearch || m.resource.Health() != "red" || m.resource.IsUnmanaged() {
		return nil
	}
	finding := m.problem(report.ClusterHealthRed,
		m.ref.String()+" is red: some primary shards are unassigned, so requests for their data fail.",
		findings.Fact("status.health", "red"))
	finding.Fix = m.askAboutShards("Find out which shard is unassigned, and why: GET _cluster/allocation/explain.")
	// An index without a replica is red in every normal roll.
	if m.isMoving() && (m.isApplying() || !same(m.lowest(unfinished), m.desired)) {
		finding.Fix.Summary = "ECK is restarting a Pod, and its shards may come back with it. " + finding.Fix.Summary
		return one(finding.with(degrades))
	}
	if m.hasHeldRestarts() {
		finding.Message += " ECK restarts no healthy Pod meanwhile."
		return one(finding)
	}
	return one(finding.with(fails))
}

// askAboutShards is advice, with the command that asks Elasticsearch if that has yet to be tried.
func (m *member) askAboutShards(summary string) *report.Fix {
	fix := advice(summary)
	if m.snap.Live && !m.asks {
		fix.InvestigateLine = m.commands.Plugin(m.ref.Namespace, "versions", m.shortName(), "--ask-elasticsearch")
	}
	return fix
}

// condition says whether the member works, given all its problems.
func (m *member) condition(state report.UpgradeState, found []problem) report.Condition {
	undeployed := m.resource != nil && !m.isDeployed() ||
		slices.ContainsFunc(m.pods(), func(h holder) bool { return m.snap.IsUndeployed(h.pod) })
	switch {
	case undeployed:
		return ""
	case anyHas(found, holds):
		return report.ConditionStuck
	case anyHas(found, fails, degrades):
		return report.ConditionUnhealthy
	case !m.podsRead:
		return ""
	case state == report.UpgradeStateUpgrading, state == report.UpgradeStateHeldBack, !m.allReady():
		return report.ConditionApplying
	case m.resource != nil && m.isApplying():
		return report.ConditionApplying
	}
	return report.ConditionReady
}

// isApplying reports whether the operator's own status shows work that is left.
func (m *member) isApplying() bool {
	phase := m.resource.Phase()
	return m.resource.Lags() || m.isUnseen() || phase != "" && phase != eck.PhaseReady
}

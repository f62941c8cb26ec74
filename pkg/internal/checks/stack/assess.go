package stack

import (
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Every normal change passes through some states that look like faults. These limits say how long such a state
// may last.
const (
	// schedulerDelay applies when the scheduler tries again at once.
	schedulerDelay = 20 * time.Second
	// operatorDelay applies to what the operator does as soon as it sees a change.
	operatorDelay = time.Minute
	// errorDelay applies to an error that the operator keeps repeating in the same words.
	errorDelay = 2 * time.Minute
	// podDelay applies when the operator waits for a Pod, or for an answer from Elasticsearch.
	podDelay = 5 * time.Minute
	// shardDelay applies when the operator waits for shards.
	shardDelay = 10 * time.Minute
)

// assessment is the state and the problems of a member. All commands share it.
type assessment struct {
	state report.UpgradeState
	// waiting says that ECK delays the upgrade until another resource is upgraded. problems has everything else,
	// and is empty in a normal rolling restart.
	waiting  []problem
	problems []problem
}

// assess works out which version the member runs, and why it does not reach its spec or does not work.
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

// resourceProblems checks the spec first, then the operator, and then the Pods.
func (m *member) resourceProblems(state report.UpgradeState) []problem {
	if m.resource == nil {
		return m.podProblems(state, false)
	}
	settings := m.settingProblems()
	found := slices.Concat(m.invalid(), m.missingRefs(), m.unsupportedPath(), m.removedRoleFlags(), m.noContentTier())
	found = final(found)
	if !m.isDeployed() {
		return slices.Concat(found, settings, m.podProblems(state, false))
	}
	changing := state == report.UpgradeStateUpgrading
	found = slices.Concat(found, m.notObserved(changing), final(m.paused(changing)))
	// If the operator refuses or ignores a resource, it does nothing more with it, and the status is out of
	// date.
	stopped := anyHasEffect(found, blocks) || m.resource.PausedBy() != "" || m.resource.Lags()
	if len(m.connectionFaults) > 0 && len(m.pods()) == 0 { // the settings matter only once ECK makes Pods
		settings = lists.Map(settings, func(p problem) problem { return p.with(warns) })
	}
	if changing && m.id.Product != eck.Elasticsearch { // ECK replaces only the Pods of Elasticsearch itself
		m.tryWorkloads()
		found = append(found, m.stuckRollout()...)
	}
	found = slices.Concat(found, settings, m.connectionProblems(), m.podProblems(state, anyHasEffect(settings, fails)))
	if !stopped {
		found = append(found, m.stalledReconciliation(state, anyHasEffect(found, blocks, fails))...)
		if len(found) == 0 && state != report.UpgradeStateHeldBack {
			found = m.neverStarted()
		}
	}
	return append(found, m.red()...)
}

// connectionProblems returns the faults that stop the operator from reaching the member, or the member from
// reaching the resources that it refers to.
func (m *member) connectionProblems() []problem {
	return lists.Map(m.connectionFaults, func(finding report.Finding) problem {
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
	// An index without a replica is red during every rolling restart.
	if m.hasPodInTransition() && (m.isApplying() || !same(m.lowest(unfinished), m.desired)) {
		finding.Fix.Summary = "ECK is restarting a Pod, and its shards may come back with it. " + finding.Fix.Summary
		return one(finding.with(degrades))
	}
	if m.hasHeldRestarts() {
		finding.Message += " ECK restarts no healthy Pod meanwhile."
		return one(finding)
	}
	return one(finding.with(fails))
}

// askAboutShards returns advice. It adds the command that asks Elasticsearch, unless that was already done.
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
	case anyHasEffect(found, blocks):
		return report.ConditionStuck
	case anyHasEffect(found, fails, degrades):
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
	return m.resource.Lags() || m.isUnobserved() || phase != "" && phase != eck.PhaseReady
}

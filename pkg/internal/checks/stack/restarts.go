package stack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// healthPredicates are ECK's checks that delay a restart because of the health of Elasticsearch. Its other
// checks are about the change budget and the order of restarts. They delay most Pods in every normal rolling
// restart.
var healthPredicates = map[string]string{
	"only_restart_healthy_node_if_green_or_yellow":                    "the health is red or unknown",
	"if_yellow_only_restart_upgrading_nodes_with_unassigned_replicas": "the cluster is yellow",
	"require_started_replica":                                         "a primary shard has no started replica",
}

const budgetPredicate = "do_not_restart_healthy_node_if_MaxUnavailable_reached"

// mainHeldRestart returns the delayed restart that most likely causes the other delays.
func mainHeldRestart(held []eck.HeldRestart) eck.HeldRestart {
	for _, restart := range held {
		if healthPredicates[restart.Predicate] != "" {
			return restart
		}
	}
	restart, found := lists.Find(held, func(h eck.HeldRestart) bool { return h.Predicate == budgetPredicate })
	if found {
		return restart
	}
	return held[0]
}

// heldRestart reports a rolling restart that one of ECK's checks has delayed for a long time, while no Pod
// changed.
func (m *member) heldRestart(code report.Code) []problem {
	held, since := m.resource.HeldRestarts()
	if len(held) == 0 {
		return nil
	}
	predicate := mainHeldRestart(held).Predicate
	why, byHealth := healthPredicates[predicate]
	allowance := shardDelay
	// If no Pod has restarted for long, the roll has not caused the bad health, and will not end it.
	if byHealth && m.lasted(m.lastPodChange(), shardDelay) {
		allowance = m.zeroForDump(operatorDelay)
	}
	if since.IsZero() && !byHealth || !since.IsZero() && !m.lasted(latest(since, m.lastPodChange()), allowance) {
		return nil
	}
	fix := m.askAboutShards("If shards are still recovering, wait. Otherwise fix what keeps them unassigned.")
	switch {
	case predicate == budgetPredicate:
		why = "no more Pods may be unavailable"
		fix.Summary = "Look for a Pod that has not joined the cluster. ECK counts that as unavailable."
	case !byHealth:
		why = "a safety check holds it"
		fix.Summary = "Look for a node that is ready and has not joined the cluster."
	}
	finding := m.problem(code, fmt.Sprintf("ECK has not restarted the next Pod%s: %s.", m.forHowLong(since), why))
	var pods []string
	for _, restart := range held {
		if restart.Predicate == predicate {
			pods = append(pods, restart.Pod)
			finding.Objects = append(finding.Objects,
				report.Object{APIVersion: "v1", Kind: kinds.Pod.Kind, Namespace: m.ref.Namespace, Name: restart.Pod})
		}
	}
	finding.Facts = []report.Fact{
		findings.Fact("health", cmp.Or(m.resource.Health(), "unknown")),
		findings.Fact("predicate", predicate), findings.Fact("waiting", prose.Few(pods)),
	}
	finding.Reason = report.ReasonRestartHeld
	finding.Since = since
	finding.Fix = fix
	return one(finding)
}

// idleRestart reports a rolling restart in which no Pod has changed for a long time, although no check delays it.
func (m *member) idleRestart(since time.Time) []problem {
	finding := m.problem(report.ReconciliationStalled,
		fmt.Sprintf("ECK has not restarted the next Pod%s, and names no check that holds it.", m.forHowLong(since)),
		quoted("ECK says", m.resource.Condition(eck.ReconciliationComplete).Message))
	finding.Since = since
	finding.Fix = m.seeOperatorLog("ECK waits until Elasticsearch has prepared a node for its restart. " +
		"GET _nodes/shutdown says what is left to do.")
	return one(finding)
}

func (m *member) stalledShutdown(code report.Code) []problem {
	// When a node set is renamed, shards have nowhere to go until its new nodes are up.
	if m.resource.Phase() != eck.PhaseStalled || m.hasPodInTransition() || !m.lasted(m.lastPodChange(), operatorDelay) {
		return nil
	}
	finding := m.problem(code, "A node cannot shut down, so the resource is in phase Stalled.")
	for _, node := range m.resource.Maps("status", "inProgressOperations", "downscale", "nodes") {
		status := snapshot.Text(node, "shutdownStatus") + " " + snapshot.Text(node, "explanation")
		finding.Facts = append(finding.Facts, quoted(snapshot.Text(node, "name"), strings.TrimSpace(status)))
	}
	finding.Reason = report.ReasonShutdownStalled
	finding.Fix = advice("Add a node or disk space for its shards. GET _nodes/shutdown says which are stuck.")
	return one(finding)
}

// paused reports a change that is not applied because an annotation has paused the resource.
func (m *member) paused(upgrading bool) []problem {
	pause := m.resource.PausedBy()
	changesVersion := upgrading && !same(m.lowest(unfinished), m.desired)
	if pause == "" || m.resource.IsUnmanaged() && !changesVersion { // notObserved reports the rest
		return nil
	}
	wanted, known := m.resource.WantedPods()
	scales := m.podsRead && known && wanted != len(m.pods()) && !m.hasPodInTransition()
	// After any roll, ECK 3.5 never says whether changes are pending. It then stays in this phase until it is resumed.
	said := m.resource.Condition(eck.OrchestrationPaused).Message
	waits := strings.Contains(said, "changes are pending") ||
		said != "" && m.resource.Phase() == eck.PhaseApplying && m.allReady()
	if !changesVersion && !scales && !waits {
		return nil
	}
	finding := m.problem(stalled(changesVersion), "The resource is paused, so ECK does not finish applying its spec.",
		findings.Fact("annotation", pause))
	if changesVersion {
		finding.Message = "The resource is paused in the middle of an upgrade."
	}
	finding.Reason = report.ReasonPaused
	finding.Fix = m.unpause()
	return one(finding)
}

func (m *member) unpause() *report.Fix {
	key, _, _ := strings.Cut(m.resource.PausedBy(), "=")
	return m.annotate("Find out who paused it and why, then remove the annotation.", key, nil)
}

func (m *member) hasHeldRestarts() bool {
	if m.resource == nil {
		return false
	}
	held, _ := m.resource.HeldRestarts()
	return len(held) > 0
}

// noBudget reports a change that the change budget never lets ECK make. It is reported at once, because waiting
// does not help.
func (m *member) noBudget(code report.Code) []problem {
	if !m.resource.HasNoBudget(eck.MaxUnavailable) {
		return nil
	}
	held, since := m.resource.HeldRestarts()
	isHeldByBudget := func(h eck.HeldRestart) bool { return h.Predicate == budgetPredicate }
	var finding problem
	switch {
	case slices.ContainsFunc(held, isHeldByBudget):
		finding = m.problem(code, "ECK must restart Pods, but maxUnavailable is 0, so it never will.",
			budgetFact(eck.MaxUnavailable), findings.Fact("predicate", budgetPredicate))
		finding.Since = since
		finding.Fix = m.patch("Let ECK restart one Pod at a time.", allowOne(eck.MaxUnavailable))
		finding.Fix.Warnings = append(finding.Fix.Warnings,
			"An index without a replica is unavailable while its node restarts.")
	case m.resource.HasNoBudget(eck.MaxSurge) && m.mustReplaceNodes():
		finding = m.problem(code,
			"ECK must replace Pods, but maxSurge and maxUnavailable are both 0, so it never will.",
			budgetFact(eck.MaxSurge), budgetFact(eck.MaxUnavailable))
		finding.Fix = m.patch("Let ECK add one Pod before it removes one.", allowOne(eck.MaxSurge))
	default:
		return nil
	}
	finding.Reason = report.ReasonRestartHeld
	return final(one(finding))
}

func budgetFact(limit string) report.Fact {
	return findings.Fact(strings.Join(eck.BudgetPath(limit), "."), "0")
}

func allowOne(limit string) fixes.Patch { return fixes.Merge(1, eck.BudgetPath(limit)...) }

// mustReplaceNodes reports whether a node set lacks Pods, while the cluster has exactly as many as it wants.
func (m *member) mustReplaceNodes() bool {
	lacksPods := func(set *nodeSet) bool { return len(set.pods) < set.wanted }
	return len(m.pods()) == m.wantedPods() && slices.ContainsFunc(m.groupByNodeSet(), lacksPods)
}

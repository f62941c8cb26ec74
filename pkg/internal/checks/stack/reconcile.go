package stack

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/report"
)

// stalledReconciliation reports the errors in the status and the Events of a resource. If explained is true, a
// fault is already known, and errors that may only follow from it are left out.
func (m *member) stalledReconciliation(state report.UpgradeState, explained bool) []problem {
	found := slices.Concat(m.missingSecureSettings(), m.unlicensedRemoteClusters())
	if state == report.UpgradeStateHeldBack {
		return found
	}
	if len(m.connectionFaults) == 0 && m.snap.Holds(m.id.Product.Kind, "status.associationStatus") {
		found = append(found, m.unreadyLinks()...)
	}
	if m.id.Product != eck.Elasticsearch {
		return append(found, m.failingByEvents()...)
	}
	m.snap.Holds(kinds.Elasticsearch, "status.conditions.status") // if not, none is False, and a note says why
	code := stalled(state == report.UpgradeStateUpgrading)
	found = slices.Concat(found, m.stalledShutdown(code), m.noBudget(code))
	condition := m.resource.Condition(eck.ReconciliationComplete)
	if !condition.False && len(m.resource.Maps("status", "conditions")) == 0 { // before ECK 2.1
		found = append(found, m.failingByEvents()...)
	}
	if condition.False && m.lastingError(condition.Message) != nil {
		return append(found, m.failingReconcile("ECK says", condition.Message, condition.Since))
	}
	if explained || anyHasEffect(found, blocks) || !condition.False && !m.hasHeldRestarts() || m.hasPodInTransition() {
		return found
	}
	// Only the most exact cause is reported.
	if cause := m.unreachable(); len(cause) > 0 {
		return append(found, cause...)
	}
	if cause := m.heldRestart(code); len(cause) > 0 {
		return append(found, cause...)
	}
	return append(found, m.failingForLong()...)
}

// These match the operator's messages about work in progress.
var (
	movingData = regexp.MustCompile(`(?i)downscale|migrat`)
	rolling    = regexp.MustCompile(`(?i)upgrade in progress|still upgrading`)
	// waiting is any other message in which it says that it waits, or will try again.
	waiting = regexp.MustCompile(`(?i)re-?queu|in progress|wait|expect|not reconciled|\byet\b`)
)

// isDraining reports whether data is being moved off a node, which may take hours.
func (m *member) isDraining() bool {
	leaving := m.resource.Maps("status", "inProgressOperations", "downscale", "nodes")
	return len(leaving) > 0 || movingData.MatchString(m.resource.Condition(eck.ReconciliationComplete).Message)
}

// unfinishedSince returns when the operator began the work that it has not finished.
func (m *member) unfinishedSince() time.Time {
	since := m.resource.Condition(eck.ReconciliationComplete).Since
	// That time is reset by each new message, and an error may name another Pod or port on each try.
	upgrade := m.resource.Condition(eck.RunningDesiredVersion)
	if upgrade.False && upgrade.Since.Before(since) {
		return latest(upgrade.Since, m.resource.Changed())
	}
	return since
}

// failingForLong reports any other message of the operator's that has lasted, while no Pod changed.
func (m *member) failingForLong() []problem {
	condition := m.resource.Condition(eck.ReconciliationComplete)
	quietSince := latest(m.unfinishedSince(), m.lastPodChange())
	allowance := shardDelay
	isProgress := waiting.MatchString(condition.Message) || rolling.MatchString(condition.Message)
	if !isProgress && m.lasted(condition.Since, errorDelay) {
		allowance = errorDelay
	}
	switch {
	case !condition.False || !m.lasted(quietSince, allowance):
		return nil
	case movingData.MatchString(condition.Message):
		return nil
	case rolling.MatchString(condition.Message) && (m.hasHeldRestarts() || m.isDraining()):
		return nil
	case rolling.MatchString(condition.Message):
		return m.idleRestart(quietSince)
	}
	finding := m.failingReconcile("ECK says", condition.Message, m.unfinishedSince())
	if events := m.stillCurrent(m.warnings(eventUnexpected, eventReconciliation, eventAssociation)); len(events) > 0 {
		finding.Facts = append(finding.Facts, quoted("Event", events[0].Message))
	}
	return one(finding)
}

// unreachable reports an Elasticsearch whose Pods are ready and that does not answer the operator.
func (m *member) unreachable() []problem {
	condition := m.resource.Condition(eck.ElasticsearchIsReachable)
	if !condition.False || len(m.pods()) == 0 || !m.lasted(m.lastPodChange(), podDelay) {
		return nil
	}
	if !m.lasted(condition.Since, m.zeroForDump(operatorDelay)) {
		return nil
	}
	finding := m.problem(report.ReconciliationStalled,
		fmt.Sprintf("ECK has not reached %s%s, and restarts no node until it does.",
			m.ref, m.forHowLong(condition.Since)),
		quoted("ECK says", condition.Message))
	if last := m.resource.Condition(eck.ReconciliationComplete); last.False {
		finding.Facts = append(finding.Facts, quoted("last try", last.Message))
	}
	finding.Reason = report.ReasonUnreachable
	finding.Since = condition.Since
	finding.Fix = m.seeOperatorLog("The operator's log says whether its requests time out, fail on the certificate, " +
		"or are refused.")
	if events := m.stillCurrent(m.warnings(eventUnexpected, eventReconciliation)); len(events) > 0 {
		finding.Facts = append(finding.Facts, quoted("Event", events[0].Message))
		if known, found := errorIn(requestErrors, events[0].Message); found {
			finding.Fix.Summary = known.advice
		}
	}
	return one(finding)
}

// hasWorkLeft reports whether the Pods visibly differ from the spec.
func (m *member) hasWorkLeft() bool {
	wanted, known := m.resource.WantedPods()
	if !m.podsRead || known && wanted == 0 {
		return false
	}
	return !same(m.lowest(unfinished), m.desired) || m.lacksPods()
}

// operatorSays returns the operator's words about what it has not finished, as plain evidence.
func (m *member) operatorSays() []string {
	var said []string
	if m.isUnobserved() {
		return []string{"The operator has not written a status yet. If that lasts, check that it runs."}
	}
	if m.resource.Lags() {
		return []string{fmt.Sprintf("It has not seen generation %d yet.", m.resource.Object.GetGeneration())}
	}
	if m.resource.Phase() == eck.PhaseInvalid { // the conditions are from before
		return nil
	}
	for _, kind := range []string{eck.ElasticsearchIsReachable, eck.ReconciliationComplete} {
		if condition := m.resource.Condition(kind); condition.False && condition.Message != "" {
			said = append(said, mask.Text(condition.Message)+m.inBrackets(condition.Since))
		}
	}
	if held, since := m.resource.HeldRestarts(); len(held) > 0 {
		first := mainHeldRestart(held)
		said = append(said, fmt.Sprintf("%s waits on %s%s", first.Pod, first.Predicate, m.inBrackets(since)))
	}
	return said
}

func (m *member) inBrackets(since time.Time) string {
	if long := m.forHowLong(since); long != "" {
		return " (" + strings.TrimSpace(long) + ")"
	}
	return ""
}

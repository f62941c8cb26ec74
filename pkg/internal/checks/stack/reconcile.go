package stack

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/report"
)

// stalledReconciliation reads what the operator says of a resource that it works on.
// With explained, a fault is known already, and what merely follows from one is left out.
func (m *member) stalledReconciliation(state report.UpgradeState, explained bool) []report.Finding {
	found := m.missingSecureSettings()
	if m.id.Product != eck.Elasticsearch {
		if state == report.UpgradeStateHeldBack {
			return found
		}
		if m.snap.Holds(m.id.Product.Kind, "status.associationStatus") {
			found = append(found, m.unreadyLinks()...)
		}
		return append(found, m.failingByEvents()...)
	}
	m.snap.Holds(kinds.Elasticsearch, "status.conditions.status") // if not, none is False, and a note says why
	code := report.ReconciliationStalled
	if state == report.UpgradeStateUpgrading {
		code = report.UpgradeStalled
	}
	found = append(found, m.stalledShutdown(code)...)
	condition := m.resource.Condition(eck.ReconciliationComplete)
	if !condition.False && len(m.resource.Maps("status", "conditions")) == 0 { // before ECK 2.1
		found = append(found, m.failingByEvents()...)
	}
	if condition.False && m.lastingError(condition.Message) != nil {
		return append(found, m.failingReconcile(quoted("ECK says", condition.Message), condition.Since))
	}
	held, _ := m.resource.HeldRestarts()
	if explained || !condition.False && len(held) == 0 || m.isMoving() {
		return found
	}
	// From the deepest cause to the vaguest.
	for _, check := range []func() []report.Finding{
		func() []report.Finding { return m.failingPods(code, anyHolder) },
		m.unreachable,
		func() []report.Finding { return m.heldRestart(code) },
		m.failingForLong,
	} {
		if cause := check(); len(cause) > 0 {
			return append(found, cause...)
		}
	}
	return found
}

// knownError is an error of the operator's that no waiting fixes.
type knownError struct {
	pattern *regexp.Regexp
	advice  string
}

var (
	missingObject = regexp.MustCompile(`(?:Secret|ConfigMap|StorageClass\S*) "([^"]+)" not found`)
	knownErrors   = []knownError{
		{
			regexp.MustCompile(`volume expansion|storage size is not supported|support resize`),
			"Put the storage request back as it was. To change it, add a node set under a new name and remove " +
				"this one; a volume grows in place only where its StorageClass has allowVolumeExpansion.",
		},
		{
			regexp.MustCompile(`updates to statefulset spec for fields other than`),
			"Put the volumeClaimTemplates back as they were. To change them, rename the node set.",
		},
		{missingObject, "Create what is missing, or correct its name in the spec. ECK then goes on by itself."},
		{
			regexp.MustCompile(`has incompatible version|unsupported version`),
			"Set spec.version to one that this operator supports, and that the running Pods can go to.",
		},
		{
			regexp.MustCompile(`is forbidden|denied the request|is invalid|` +
				`(?i:enterprise (feature|license))|can't find .* in `),
			"Remove the cause that ECK names. It then goes on by itself.",
		},
	}
)

// lastingError returns what is known of an error, or nil if it may pass by itself.
func (m *member) lastingError(message string) *knownError {
	// What the operator has just made takes a moment to show in its own cache.
	if match := missingObject.FindStringSubmatch(message); match != nil && m.resource.MakesSecret(match[1]) {
		return nil
	}
	for i, known := range knownErrors {
		if known.pattern.MatchString(message) {
			return &knownErrors[i]
		}
	}
	return nil
}

func (m *member) failingReconcile(words report.Fact, since time.Time) report.Finding {
	finding := m.finding(report.ReconciliationStalled,
		fmt.Sprintf("ECK has failed to apply %s%s.", m.ref, m.forHowLong(since)), words)
	finding.Reason = report.ReasonReconcileFails
	finding.Since = since
	if known := m.lastingError(words.Value); known != nil {
		finding.Fix = advice(known.advice)
	} else {
		finding.Fix = m.seeOperatorLog("Remove the cause that ECK names. It tries again by itself.")
	}
	return finding
}

// The operator's words for work in progress.
var (
	movingData = regexp.MustCompile(`(?i)downscale|migrat`)
	rolling    = regexp.MustCompile(`(?i)upgrade in progress|still upgrading`)
)

// isDraining reports whether data is on its way off some node, which may take hours.
func (m *member) isDraining() bool {
	leaving := m.resource.Maps("status", "inProgressOperations", "downscale", "nodes")
	return len(leaving) > 0 || movingData.MatchString(m.resource.Condition(eck.ReconciliationComplete).Message)
}

// unfinishedSince returns when the operator began the work that it has not finished.
func (m *member) unfinishedSince() time.Time {
	since := m.resource.Condition(eck.ReconciliationComplete).Since
	// That time starts anew with each new message, and an error may name another Pod or port on each try.
	upgrade := m.resource.Condition(eck.RunningDesiredVersion)
	if upgrade.False && upgrade.Since.Before(since) {
		return latest(upgrade.Since, m.resource.Changed())
	}
	return since
}

// failingForLong reports any other message that has stood while no Pod changed.
func (m *member) failingForLong() []report.Finding {
	condition := m.resource.Condition(eck.ReconciliationComplete)
	quietSince := latest(m.unfinishedSince(), m.lastPodChange())
	held, _ := m.resource.HeldRestarts()
	switch {
	case !condition.False || !m.lasted(quietSince, recovery):
		return nil
	case movingData.MatchString(condition.Message):
		return nil
	case rolling.MatchString(condition.Message) && (len(held) > 0 || m.isDraining()):
		return nil
	case rolling.MatchString(condition.Message):
		return m.idleRoll(quietSince)
	}
	finding := m.failingReconcile(quoted("ECK says", condition.Message), m.unfinishedSince())
	if events := m.standing(m.warnings(eventUnexpected, eventReconciliation, eventAssociation)); len(events) > 0 {
		finding.Facts = append(finding.Facts, quoted("Event", events[0].Message))
	}
	return one(finding)
}

// unreachable reports an Elasticsearch whose Pods are ready and that does not answer the operator.
func (m *member) unreachable() []report.Finding {
	condition := m.resource.Condition(eck.ElasticsearchIsReachable)
	if !condition.False || len(m.pods()) == 0 || !m.lasted(latest(condition.Since, m.lastPodChange()), patience) {
		return nil
	}
	finding := m.finding(report.ReconciliationStalled,
		fmt.Sprintf("ECK has not reached %s%s, and restarts no node until it does.",
			m.ref, m.forHowLong(condition.Since)),
		quoted("ECK says", condition.Message))
	if last := m.resource.Condition(eck.ReconciliationComplete); last.False {
		finding.Facts = append(finding.Facts, quoted("last try", last.Message))
	}
	finding.Reason = report.ReasonUnreachable
	finding.Since = condition.Since
	finding.Fix = m.seeOperatorLog("Check that the cluster has a master, and that no NetworkPolicy or mesh keeps " +
		"the operator from port 9200 of the Pods.")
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

// failingByEvents is for the kinds that have no conditions, and tell of errors only in Events.
func (m *member) failingByEvents() []report.Finding {
	events := lists.Filter(m.standing(m.warnings(eventReconciliation, eventLicense)), func(event *corev1.Event) bool {
		return !strings.Contains(event.Message, isInvalid) || !strings.Contains(event.Message, ".k8s.elastic.co ")
	})
	if len(events) == 0 {
		return nil
	}
	since, last := firstSeen(events), snapshot.EventTime(events[0])
	finding := m.failingReconcile(quoted("Event", events[0].Message), since)
	repeats := last.Sub(since) >= moment
	lasting := m.lastingError(events[0].Message) != nil || events[0].Reason == eventLicense
	switch {
	case m.hasWorkLeft() && (lasting || repeats || len(m.pods()) == 0 && m.lasted(since, moment)):
		return one(finding)
	case repeats && !m.lasted(last, longestRetry):
		finding.Severity = report.SeverityWarning // nothing shows whether the last try went through
		return one(finding)
	}
	return nil
}

// longestRetry is a little more than the operator ever waits before it tries again.
const longestRetry = 20 * time.Minute

// operatorSays returns the operator's words about what it has not finished, as plain evidence.
func (m *member) operatorSays() []string {
	var said []string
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
		first := mainHold(held)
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

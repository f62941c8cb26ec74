package stack

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/internal/text/prose"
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

// knownError is an error of the operator's, and what to do about it.
type knownError struct {
	pattern *regexp.Regexp
	advice  string
}

var (
	missingObject = regexp.MustCompile(`(?:Secret|ConfigMap|StorageClass\S*) "([^"]+)" not found`)
	aboutClaims   = regexp.MustCompile(
		`volume expansion|storage size is not supported|support resize|updates to statefulset spec for fields`)
	// knownErrors are the errors that do not end by themselves.
	knownErrors = []knownError{
		{
			aboutClaims,
			"Make the volumeClaimTemplates as they are in the StatefulSet. Only a storage request can be raised, and " +
				"only where the StorageClass has allowVolumeExpansion. For any other change, rename the node set.",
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
	if known, found := errorIn(knownErrors, message); found {
		return &known
	}
	return nil
}

// failingReconcile reports an error of the operator's. The label says where its words were read.
func (m *member) failingReconcile(label, words string, since time.Time) problem {
	finding := m.problem(report.ReconciliationStalled,
		fmt.Sprintf("ECK has failed to apply %s%s.", m.ref, m.forHowLong(since)), quoted(label, words))
	finding.Reason = report.ReasonReconcileFails
	finding.Since = since
	known := m.lastingError(words)
	if known == nil {
		finding.Fix = m.seeOperatorLog("Remove the cause that ECK names. It tries again by itself.")
		return finding
	}
	finding.Fix = advice(known.advice)
	finding.Outlook = report.OutlookFinal
	if known.pattern == aboutClaims {
		m.compareClaims(&finding)
	}
	return finding
}

// compareClaims names the claim templates in which the spec differs from the StatefulSets. ECK's error does not.
func (m *member) compareClaims(finding *problem) {
	if !m.snap.Holds(m.id.Product.Kind, "spec.nodeSets.volumeClaimTemplates") {
		return
	}
	var changes []eck.ClaimChange
	for _, set := range m.resource.NodeSets() {
		running := m.resource.StatefulSetOf(m.snap, set)
		if running == nil {
			continue
		}
		for _, change := range eck.ClaimChanges(running.Spec.VolumeClaimTemplates, set.WantedClaims()) {
			changes = append(changes, change)
			finding.Facts = append(finding.Facts, findings.Factf("differs", "%s is %s in the spec, and %s in %s",
				change.Field, change.After, change.Before, snapshot.Ref(running)))
		}
	}
	const move = "To have other volumes, rename the node set: ECK then moves the data to new nodes."
	if refused := lists.Filter(changes, func(c eck.ClaimChange) bool { return !c.Grows }); len(refused) > 0 {
		fields := lists.Map(refused, func(c eck.ClaimChange) string { return c.Field })
		finding.Fix = advice(fmt.Sprintf("In the node set's volumeClaimTemplates, make %s as in the StatefulSet. %s",
			prose.List(slices.Compact(fields)), move))
	} else if len(changes) > 0 {
		finding.Fix = advice("Put the storage request back to " + changes[0].Before +
			", or give the StorageClass allowVolumeExpansion if its driver can grow a volume. " + move)
	}
}

// These match the operator's messages about work in progress.
var (
	movingData = regexp.MustCompile(`(?i)downscale|migrat`)
	rolling    = regexp.MustCompile(`(?i)upgrade in progress|still upgrading`)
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
	switch {
	case !condition.False || !m.lasted(quietSince, shardDelay):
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

// requestErrors are the ways in which a request of the operator's fails.
var requestErrors = []knownError{
	{
		regexp.MustCompile(`401 Unauthorized|security_exception`),
		"Elasticsearch refuses the operator's user. Check that the spec leaves the file realm turned on.",
	},
	{
		regexp.MustCompile(`x509:`),
		"The operator does not trust the certificate. One of your own needs its CA, as ca.crt, in its Secret.",
	},
	{
		regexp.MustCompile(`master_not_discovered`),
		"The cluster has no master. The log of a master Pod says why.",
	},
	{
		regexp.MustCompile(`i/o timeout|deadline exceeded`),
		"Its requests time out. Check the load of the nodes, and what stands between the operator and port 9200.",
	},
}

func errorIn(table []knownError, message string) (knownError, bool) {
	return lists.Find(table, func(known knownError) bool { return known.pattern.MatchString(message) })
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

// The reasons of the operator's Events.
const (
	eventValidation     = "Validation"
	eventReconciliation = "ReconciliationError"
	eventAssociation    = "AssociationError"
	eventUnexpected     = "Unexpected"
	eventDelayed        = "Delayed"
	eventLicense        = "InvalidLicense"
)

// warnings returns the resource's warning Events with one of the reasons, newest
// first. Those from before its last edit are about another spec, and are left out.
func (m *member) warnings(reasons ...string) []*corev1.Event {
	if !m.isDeployed() || !m.snap.Try(snapshot.In(kinds.Event, m.ref.Namespace)) {
		return nil
	}
	return lists.Filter(m.snap.Namespace(m.ref.Namespace).EventsOf(m.resource.Object), func(event *corev1.Event) bool {
		return event.Type == corev1.EventTypeWarning && slices.Contains(reasons, event.Reason) &&
			!snapshot.EventTime(event).Before(m.resource.Changed())
	})
}

// stillCurrent leaves out the Events about errors that are over. An Event stays for
// an hour, but a Pod or StatefulSet that was created after it shows that ECK went on.
func (m *member) stillCurrent(events []*corev1.Event) []*corev1.Event {
	var made time.Time
	for _, h := range m.holders {
		made = latest(made, h.object.GetCreationTimestamp().Time)
	}
	return lists.Filter(events, func(event *corev1.Event) bool { return snapshot.EventTime(event).After(made) })
}

// firstSeen returns when the message of the first Event was first reported.
func firstSeen(events []*corev1.Event) time.Time {
	first := snapshot.EventTime(events[0])
	for _, event := range events {
		for _, began := range []time.Time{event.FirstTimestamp.Time, event.EventTime.Time, snapshot.EventTime(event)} {
			if event.Message == events[0].Message && !began.IsZero() && began.Before(first) {
				first = began
			}
		}
	}
	return first
}

// failingByEvents is for the kinds that have no conditions, and report errors only in Events.
func (m *member) failingByEvents() []problem {
	current := m.stillCurrent(m.warnings(eventReconciliation, eventLicense))
	events := lists.Filter(current, func(event *corev1.Event) bool {
		return !strings.Contains(event.Message, isInvalid) || !strings.Contains(event.Message, ".k8s.elastic.co ")
	})
	if len(events) == 0 {
		return nil
	}
	since, last := firstSeen(events), snapshot.EventTime(events[0])
	finding := m.failingReconcile("Event", events[0].Message, since)
	repeats := last.Sub(since) >= operatorDelay
	lasting := m.lastingError(events[0].Message) != nil || events[0].Reason == eventLicense
	switch {
	case m.hasWorkLeft() && (lasting || repeats || len(m.pods()) == 0 && m.lasted(since, operatorDelay)):
		return one(finding)
	case repeats && !m.lasted(last, longestRetry):
		finding.effect = warns // nothing shows whether the last try went through
		return one(finding)
	}
	return nil
}

// longestRetry is a little more than the operator ever waits before it tries again.
const longestRetry = 20 * time.Minute

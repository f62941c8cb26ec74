package stack

import (
	"fmt"
	"strings"
	"time"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// invalid reports a spec that the operator refuses, or will.
func (m *member) invalid() []problem {
	refusals := m.resource.Refusals(m.snap)
	events := m.refusalEvents()
	marked := m.resource.Phase() == eck.PhaseInvalid && !m.resource.Lags()
	// If the operator has checked this spec, we trust its result. Its release may have other rules than ours.
	judged := m.isDeployed() && m.resource.Phase() != "" && !m.resource.Lags()
	if !marked && (judged || len(refusals) == 0 && len(events) == 0) {
		return nil
	}
	finding := m.problem(report.ResourceInvalid, fmt.Sprintf("ECK refuses %s, and applies none of its spec.", m.ref))
	finding.Fix = advice("Fix what ECK names in the spec. It then goes on by itself.")
	if len(refusals) > 0 {
		verb := "will refuse"
		if marked || len(events) > 0 {
			verb = "refuses"
		}
		finding.Message = fmt.Sprintf("ECK %s %s: %s.", verb, m.ref, refusals[0].Problem)
		finding.Fix = advice(refusals[0].Advice)
	}
	condition := m.resource.Condition(eck.ReconciliationComplete)
	switch {
	case len(events) > 0:
		finding.Facts = append(finding.Facts, quoted("Event", withoutSubject(events[0].Message)))
		finding.Since = firstSeen(events)
	case marked && condition.False:
		finding.Facts = append(finding.Facts, quoted("ECK says", condition.Message))
	case len(refusals) == 0:
		finding.Facts = append(finding.Facts,
			findings.Fact("status.phase", "Invalid; no Event with the reason was read"))
		finding.Fix = m.seeOperatorLog("The operator logs what it refuses.")
	}
	if len(finding.Facts) == 0 || len(refusals) > 1 {
		for _, refusal := range refusals {
			finding.Facts = append(finding.Facts, findings.Fact(refusal.Field, refusal.Problem))
		}
	}
	return one(finding)
}

const isInvalid = " is invalid: "

// refusalEvents returns the Events by which the operator refused the present spec.
func (m *member) refusalEvents() []*corev1.Event {
	if m.resource.Lags() {
		return nil
	}
	events := m.warnings(eventValidation)
	// ECK uses the same reason for warnings, such as one about a deprecated version.
	refusing := lists.Filter(events, func(event *corev1.Event) bool {
		return strings.Contains(event.Message, isInvalid)
	})
	switch {
	case m.resource.Phase() == eck.PhaseInvalid && len(refusing) == 0:
		return events
	case m.resource.Phase() == eck.PhaseInvalid, !m.resource.Changed().IsZero():
		return refusing
	case m.hasWorkLeft(): // only Elasticsearch has a phase, and the time of the last edit is not known
		return m.stillCurrent(refusing)
	}
	if current := m.stillCurrent(refusing); len(current) > 0 && m.id.Product != eck.Elasticsearch {
		m.snap.Note(fmt.Sprintf("ECK refused a spec of %s at %s: %s. To tell whether that is the present one, "+
			"dump it with --show-managed-fields.", m.ref, snapshot.EventTime(current[0]).UTC().Format(time.RFC3339),
			withoutSubject(current[0].Message)))
	}
	return nil
}

// withoutSubject drops the long name of the resource with which a refusal starts.
func withoutSubject(message string) string {
	if subject, rest, found := strings.Cut(message, isInvalid); found && strings.Contains(subject, ".k8s.elastic.co ") {
		return rest
	}
	return message
}

// withoutRoleFlags is the first major version that rejects node.master and similar settings.
const withoutRoleFlags = 8

// roleFlags returns, for each node set that has any, its role settings from before node.roles.
func (m *member) roleFlags() []report.Fact {
	if m.resource == nil {
		return nil
	}
	var facts []report.Fact
	for _, set := range m.resource.NodeSets() {
		flags := set.RoleFlags()
		// The operator itself refuses a mix of both ways.
		if len(flags) > 0 && set.Count > 0 && set.Settings["node.roles"] == nil {
			facts = append(facts, findings.Fact("node set "+set.Name, prose.List(flags)))
		}
	}
	return facts
}

// removedRoleFlags reports a spec that ECK applies, and with which Elasticsearch does not start.
func (m *member) removedRoleFlags() []problem {
	flags := m.roleFlags()
	if len(flags) == 0 || m.desired == nil || m.desired.Major < withoutRoleFlags {
		return nil
	}
	// Pods that are ready show that the image is another one than the version says.
	arrived := lists.Every(m.pods(), func(h holder) bool { return isReady(h) && same(h.version, m.desired) })
	if m.isDeployed() && len(m.pods()) > 0 && arrived {
		return nil
	}
	finding := m.problem(report.ResourceInvalid,
		fmt.Sprintf("Elasticsearch %s does not start with these role settings: they ended with 7.x.", m.desired),
		flags...)
	finding.Reason = report.UnknownSetting
	finding.Fix = advice("Replace them with a list of the same roles in node.roles.")
	return one(finding)
}

// beforeLosingRoleFlags returns what to do before a step that ends the use of role flags, or "".
func (m *member) beforeLosingRoleFlags(from, to semver.Version) string {
	if from.Major >= withoutRoleFlags || to.Major < withoutRoleFlags || len(m.roleFlags()) == 0 {
		return ""
	}
	return "Replace node.master and the like with node.roles in spec.nodeSets, or no node will start."
}

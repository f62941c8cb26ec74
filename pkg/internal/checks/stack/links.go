package stack

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// unreadyLinks reports associations that keep the operator from touching the workload.
func (m *member) unreadyLinks() []report.Finding {
	links := m.resource.UnreadyLinks()
	failed := slices.ContainsFunc(links, func(link eck.Link) bool { return link.Status == "Failed" })
	since := latest(m.resource.Changed(), m.resource.Object.GetCreationTimestamp().Time)
	if len(links) == 0 || !failed && !m.lasted(since, patience) {
		return nil
	}
	finding := m.finding(report.ReconciliationStalled,
		fmt.Sprintf("ECK cannot connect %s to what it refers to.", m.ref))
	finding.Reason = report.ReasonAssociationPending
	for _, link := range links {
		finding.Facts = append(finding.Facts, linkFact(link))
	}
	events := m.warnings(eventAssociation)
	if len(events) > 0 {
		// That it is not configured is what every Event says but the one with the cause.
		telling := max(0, slices.IndexFunc(events, func(event *corev1.Event) bool {
			return !strings.HasSuffix(event.Message, "is not configured")
		}))
		finding.Facts = append(finding.Facts, quoted("Event", events[telling].Message))
	}
	finding.Fix = m.seeOperatorLog("Check that each target runs, and that its Service has a port named https, " +
		"or http without TLS.")
	for _, ref := range m.resource.References() {
		if ref.Target.Name == "" {
			finding.Fix.Summary = "Check that the Secret in spec." + ref.Field + " exists, and that its url and " +
				"credentials work from the operator's Pod."
		}
	}
	return one(finding)
}

// missingSecureSettings reports a Secret that the operator leaves out of the keystore, and goes on without.
func (m *member) missingSecureSettings() []report.Finding {
	const words = "Secure settings secret not found"
	event, found := lists.Find(m.standing(m.warnings(eventUnexpected)), func(event *corev1.Event) bool {
		return strings.HasPrefix(event.Message, words)
	})
	if !found {
		return nil
	}
	finding := m.finding(report.RefMissing, m.ref.String()+" runs without a Secret of its secureSettings.",
		quoted("Event", event.Message))
	finding.Severity = report.SeverityWarning
	finding.Fix = advice("Create the Secret, or correct its name. ECK then restarts the Pods with it.")
	return one(finding)
}

func linkFact(link eck.Link) report.Fact {
	return findings.Factf("association", "%s (%s)", link.Status, link.Field)
}

package stack

import (
	"slices"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/fixes"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/kubectl"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// ProbeMismatch reports a Kibana that its own config keeps from passing ECK's probe.
func ProbeMismatch(snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID) []report.Finding {
	return eckMember(snap, commands, id).probeMismatch()
}

func (m *member) probeMismatch() []report.Finding {
	if m.id.Product != eck.Kibana || m.resource == nil || m.resource.Scheme() == "http" {
		return nil
	}
	// Pods that are ready show that something else, such as a variable, has the last word.
	works := m.isDeployed() && len(m.pods()) > 0 && lists.Every(m.pods(), isReady)
	if works || !m.snap.Holds(kinds.Kibana, "spec.config") || !m.resource.TurnsTLSOff() {
		return nil
	}
	if slices.ContainsFunc(m.resource.Containers(), hasOwnPlainProbe) {
		return nil
	}
	finding := m.finding(report.ReadinessProbeFailing,
		"Kibana's config turns TLS off, but ECK probes it with HTTPS, so it never gets ready.",
		findings.Fact("spec.config", "server.ssl.enabled: false"),
		findings.Fact("spec.http.tls", "on; ECK goes by this alone"))
	finding.Reason = report.ProbeScheme
	finding.Fix = advice("Remove server.ssl.enabled from spec.config, or the certificate from spec.http.tls.")
	if m.resource.CustomCertificate() == "" {
		finding.Fix = m.patch("Turn TLS off for ECK too, or else remove server.ssl.enabled.",
			fixes.Merge(true, "spec", "http", "tls", "selfSignedCertificate", "disabled"))
		finding.Fix.Warnings = append(finding.Fix.Warnings,
			"Kibana then speaks plain HTTP, and the port of "+m.id.HTTPService()+" is renamed from https to http.")
	}
	return one(finding)
}

func hasOwnPlainProbe(container map[string]any) bool {
	return container["readinessProbe"] != nil &&
		snapshot.Text(container, "readinessProbe", "httpGet", "scheme") != "HTTPS"
}

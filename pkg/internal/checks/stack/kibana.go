package stack

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// ProbeMismatch reports a Kibana that its own config keeps from passing ECK's probe.
func ProbeMismatch(snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID) []report.Finding {
	return eckMember(snap, commands, id).probeMismatch()
}

func (m *member) probeMismatch() []report.Finding {
	if m.id.Product != eck.Kibana || m.resource == nil {
		return nil
	}
	// Pods that are ready show that something else has the last word.
	works := m.isDeployed() && len(m.pods()) > 0 && lists.Every(m.pods(), isReady)
	if works || !m.snap.Holds(kinds.Kibana, "spec.config") {
		return nil
	}
	return append(m.probedOnOtherPort(), m.probedWithTLS()...)
}

func (m *member) probedOnOtherPort() []report.Finding {
	port, usual := m.resource.ConfiguredPort(), int(eck.Kibana.HTTPPort)
	hasOwnProbe := func(container map[string]any) bool { return container["readinessProbe"] != nil }
	if port == 0 || port == usual || slices.ContainsFunc(m.resource.Containers(), hasOwnProbe) {
		return nil
	}
	finding := m.finding(report.ReadinessProbeFailing,
		fmt.Sprintf("Kibana's config moves it to port %d, but ECK probes %d, so it never gets ready.", port, usual),
		findings.Factf("spec.config", "server.port: %d", port))
	finding.Reason = report.ProbePort
	finding.Fix = advice("Remove server.port from spec.config. Clients can get another port in spec.http.service.")
	return one(finding)
}

func (m *member) probedWithTLS() []report.Finding {
	field, setting := m.resource.TLSOffIn()
	if field == "" || m.resource.Scheme() == "http" || slices.ContainsFunc(m.resource.Containers(), hasOwnPlainProbe) {
		return nil
	}
	finding := m.finding(report.ReadinessProbeFailing,
		"Kibana's config turns TLS off, but ECK probes it with HTTPS, so it never gets ready.",
		findings.Fact(field, setting+": false"),
		findings.Fact("spec.http.tls", "on; ECK goes by this alone"))
	finding.Reason = report.ProbeScheme
	finding.Fix = advice(fmt.Sprintf("Remove %s from %s, or the certificate from spec.http.tls.", setting, field))
	if m.resource.CustomCertificate() == "" {
		finding.Fix = m.patch("Turn TLS off for ECK too, or else remove "+setting+".",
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

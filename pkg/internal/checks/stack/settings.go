package stack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// settingProblems returns the settings that keep the member's Pods from getting ready.
func (m *member) settingProblems() []problem {
	switch {
	case m.resource == nil:
		return nil
	case m.id.Product == eck.Elasticsearch:
		return slices.Concat(m.twoClusterNames(), m.overriddenSettings())
	case m.id.Product != eck.Kibana:
		return nil
	}
	// If the Pods are ready, some setting that we do not see overrides these.
	if m.isDeployed() && len(m.pods()) > 0 && lists.Every(m.pods(), isReady) {
		return nil
	}
	found := m.kibanaWithoutContentTier()
	if m.snap.Holds(kinds.Kibana, "spec.config.server.port") {
		found = slices.Concat(found, m.probedOnOtherPort(), m.probedWithTLS(), m.probedOutsideBasePath())
	}
	return lists.Map(found, func(p problem) problem { return p.with(fails) })
}

// failsItsProbe reports whether a Pod runs, has had time to start, and is not ready.
func (m *member) failsItsProbe() bool {
	return slices.ContainsFunc(m.pods(), func(h holder) bool {
		state := podstate.Of(m.snap, h.pod)
		return state.FailsOnReadinessAlone() && !state.Starting
	})
}

// twoClusterNames reports node sets that can never join each other.
func (m *member) twoClusterNames() []problem {
	var facts []report.Fact
	names := map[string]bool{}
	for _, set := range m.resource.NodeSets() {
		name := cmp.Or(set.Setting(eck.ClusterName), m.ref.Name)
		if set.Count > 0 && !strings.Contains(name, "$") {
			names[name] = true
			facts = append(facts, findings.Fact("node set "+set.Name, eck.ClusterName+": "+name))
		}
	}
	if len(names) < 2 {
		return nil
	}
	finding := m.problem(report.ResourceInvalid,
		fmt.Sprintf("The node sets of %s have different cluster names, so they cannot join each other.", m.ref),
		facts...)
	finding.Reason = report.ReasonClusterNameDiffers
	finding.Fix = advice("Give every node set the cluster.name that the masters have. ECK's own is " + m.ref.Name + ".")
	return one(finding.with(fails))
}

// overriddenSettings reports settings that ECK manages. Many clusters work with some, so they count only
// in one that does not. Turning off security or HTTPS is then known to be a cause; the others may be one.
func (m *member) overriddenSettings() []problem {
	var breaking, others []report.Fact
	for _, set := range m.resource.NodeSets() {
		for _, key := range set.Overrides() {
			value := set.Setting(key)
			wrongScheme := value == "false" && m.resource.Scheme() == "https" ||
				value == "true" && m.resource.Scheme() == "http"
			if key == eck.SecurityEnabled && value == "false" || key == eck.HTTPSEnabled && wrongScheme {
				breaking = append(breaking, findings.Fact("node set "+set.Name, key+": "+value))
			} else if key != eck.ClusterName && value != "true" {
				others = append(others, findings.Fact("node set "+set.Name, key))
			}
		}
	}
	if len(breaking)+len(others) == 0 || !m.isDeployed() || !m.failsItsProbe() && len(m.unreachable()) == 0 {
		return nil
	}
	finding := m.problem(report.ResourceInvalid, "The spec overrides settings that ECK manages.", others...)
	finding.Reason = report.ReasonManagedSetting
	finding.Fix = advice("Remove them from spec.nodeSets[].config, unless you know that they are not the cause.")
	if len(breaking) == 0 {
		return one(finding.with(warns))
	}
	finding.Message = "The spec overrides a security setting that ECK's probe and its requests depend on."
	finding.Facts = breaking
	finding.Fix = advice("Remove it from spec.nodeSets[].config. For plain HTTP, set " +
		"spec.http.tls.selfSignedCertificate.disabled. For requests without a password, allow anonymous access.")
	return one(finding.with(fails))
}

// tiersWithoutContent lists the data tiers of each node set, if none of them is the content tier.
func tiersWithoutContent(snap *snapshot.Snapshot, resource *eck.Resource) []report.Fact {
	var facts []report.Fact
	for _, set := range resource.AutoscaledNodeSets(snap) {
		isPlaceholder := strings.Contains(set.Setting("node.roles"), "$")
		if set.HasRole("data") || set.HasRole("data_content") || isPlaceholder {
			return nil
		}
		if tiers := lists.Filter(eck.Tiers, set.HasRole); len(tiers) > 0 {
			facts = append(facts, findings.Fact("node set "+set.Name, prose.List(tiers)))
		}
	}
	return facts
}

// noContentTier reports a cluster with data tiers that has nowhere to put ordinary and system indices.
func (m *member) noContentTier() []problem {
	facts := tiersWithoutContent(m.snap, m.resource)
	if len(facts) == 0 {
		return nil
	}
	finding := m.problem(report.ResourceInvalid, fmt.Sprintf("No node of %s has the role data_content, "+
		"so indices outside data streams, such as Kibana's, have nowhere to go.", m.ref), facts...)
	finding.Reason = report.ReasonNoContentTier
	finding.Fix = advice("Add data_content to node.roles of a node set, usually the one with data_hot.")
	if m.resource.Health() == "red" {
		return one(finding.with(fails))
	}
	return one(finding.with(warns))
}

// kibanaWithoutContentTier blames the Elasticsearch of a Kibana that cannot make its indices.
func (m *member) kibanaWithoutContentTier() []problem {
	for _, ref := range m.resource.References() {
		if ref.Field != "elasticsearchRef" || ref.Target.Name == "" || !m.failsItsProbe() {
			continue
		}
		if target := eckMember(m.snap, m.commands, ref.Target); target.resource != nil {
			return target.noContentTier()
		}
	}
	return nil
}

func (m *member) probedOnOtherPort() []problem {
	port, usual := m.resource.ConfiguredPort(), int(eck.Kibana.HTTPPort)
	if port == 0 || port == usual || m.hasOwnProbe() {
		return nil
	}
	finding := m.problem(report.ReadinessProbeFailing,
		fmt.Sprintf("Kibana's config moves it to port %d, but ECK probes %d, so it never gets ready.", port, usual),
		findings.Factf("spec.config", "server.port: %d", port))
	finding.Reason = report.ProbePort
	finding.Fix = advice("Remove server.port from spec.config. Clients can get another port in spec.http.service.")
	return one(finding)
}

func (m *member) probedWithTLS() []problem {
	tls := m.resource.KibanaSetting(eck.KibanaTLS)
	field, setting := tls.Field, tls.Name
	if tls.Value != "false" || m.resource.Scheme() == "http" ||
		slices.ContainsFunc(m.resource.Containers(), hasOwnPlainProbe) {
		return nil
	}
	finding := m.problem(report.ReadinessProbeFailing,
		"Kibana's config turns TLS off, but ECK probes it with HTTPS, so it never gets ready.",
		findings.Fact(field, setting+": false"),
		findings.Fact("spec.http.tls", "on; ECK reads only this"))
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

func (m *member) hasOwnProbe() bool {
	hasProbe := func(container map[string]any) bool { return container["readinessProbe"] != nil }
	return slices.ContainsFunc(m.resource.Containers(), hasProbe)
}

// probedOutsideBasePath reports a Kibana that serves only below its base path, and is probed elsewhere.
func (m *member) probedOutsideBasePath() []problem {
	base, rewrite := m.resource.KibanaSetting(eck.BasePath), m.resource.KibanaSetting(eck.RewriteBasePath)
	if !strings.HasPrefix(base.Value, "/") || rewrite.Value != "true" {
		return nil
	}
	// ECK sees the base path only if both settings are made in the same place.
	split := base.Field != rewrite.Field
	probed := ""
	if m.isDeployed() {
		probed = m.probedPath()
	} else if split && !m.hasOwnProbe() {
		probed = "/login"
	}
	if probed == "" || strings.HasPrefix(probed, base.Value) {
		return nil
	}
	finding := m.problem(report.ReadinessProbeFailing,
		fmt.Sprintf("Kibana serves only below %s, but is probed at %s, so it never gets ready.", base.Value, probed),
		findings.Fact(base.Field, base.String()), findings.Fact(rewrite.Field, rewrite.String()))
	finding.Reason = report.ProbePath
	finding.Fix = advice(fmt.Sprintf("In spec.podTemplate, give the container kibana a readinessProbe for %s%s.",
		base.Value, probed))
	if split && !m.hasOwnProbe() {
		finding.Fix.Summary += " Or make both settings in one place, so that a current ECK sees them."
	}
	return one(finding)
}

// probedPath returns the path of the readiness probe of the newest Pod, if that is not ready. Otherwise it returns "".
func (m *member) probedPath() string {
	if len(m.pods()) == 0 {
		return ""
	}
	newest := slices.MaxFunc(m.pods(), func(a, b holder) int {
		return a.pod.CreationTimestamp.Compare(b.pod.CreationTimestamp.Time)
	})
	for _, container := range newest.pod.Spec.Containers {
		probe := container.ReadinessProbe
		if container.Name == m.id.Product.Container && probe != nil && probe.HTTPGet != nil && !isReady(newest) {
			return probe.HTTPGet.Path
		}
	}
	return ""
}

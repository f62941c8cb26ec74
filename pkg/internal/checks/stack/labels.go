package stack

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// labelFindings are the ways in which ECK's version labels mislead.
func (m *member) labelFindings() []report.Finding {
	return slices.Concat(m.unparsable(), m.imageMismatch(), m.leftovers(), m.staleStatus())
}

func (m *member) unparsable() []report.Finding {
	bad := lists.Filter(m.holders, func(h holder) bool { return h.version == nil })
	if len(bad) == 0 || m.id.Product == eck.AutoOps {
		return nil
	}
	label := "no label " + m.id.Product.VersionLabel()
	if bad[0].source != "" {
		label = m.id.Product.VersionLabel() + "=" + bad[0].source
	}
	return one(report.Finding{
		Code: report.UnparsableVersion, Severity: report.SeverityWarning, Objects: refs(bad),
		Message: fmt.Sprintf("%s %s no usable version label, so ECK stops updating status.version.",
			prose.Few(names(bad)), prose.Agree(len(bad), "has", "have")),
		Facts: []report.Fact{findings.Fact(names(bad)[0], label)},
		Fix: advice("Remove the label from the podTemplate, where it overrides ECK's. " +
			"A Pod that is not ECK's should not carry " + m.id.Product.NameLabel() + "."),
	})
}

func (m *member) imageMismatch() []report.Finding {
	if m.id.Product == eck.PackageRegistry { // ECK raises its tag to a floor
		return nil
	}
	wrong := lists.Filter(m.pods(), func(h holder) bool {
		if h.version == nil {
			return false
		}
		running := mainImage(m.id.Product, &h.pod.Spec)
		// A home-made image, under a name of its own, may number itself. Then only
		// a tag of the same major is taken for a stack version.
		return running.exact && running.version.FinalizeVersion() != h.version.FinalizeVersion() &&
			(running.kind != "" || running.version.Major == h.version.Major)
	})
	if len(wrong) == 0 {
		return nil
	}
	running := mainImage(m.id.Product, &wrong[0].pod.Spec)
	return one(report.Finding{
		Code: report.ImageVersionMismatch, Severity: report.SeverityWarning, Objects: refs(wrong),
		Message: fmt.Sprintf("The version label says %s; the image says %s.", wrong[0].version, running.version),
		Facts: []report.Fact{
			findings.Fact("image", running.reference), findings.Fact("Pods", prose.Few(names(wrong))),
		},
		Fix: advice("Make spec.image and spec.version agree. " +
			"ECK goes by the label, and copies that from spec.version."),
	})
}

func (m *member) staleStatus() []report.Finding {
	lowest := m.lowest(anyHolder)
	if m.resource == nil || lowest == nil || m.resource.Reported() == "" {
		return nil
	}
	reported := parse(m.resource.Reported())
	if same(reported, lowest) || reported != nil && reported.LT(*lowest) && m.statusMayTrail() {
		return nil
	}
	finding := m.finding(report.StatusVersionStale,
		fmt.Sprintf("status.version says %s; the labels say %s.", m.resource.Reported(), lowest))
	finding.Severity = report.SeverityWarning
	if pause := m.resource.PausedBy(); pause != "" {
		finding.Facts = append(finding.Facts, findings.Fact("annotation", pause))
	}
	finding.Facts = append(finding.Facts, findings.Fact("at "+lowest.String(), prose.Few(names(m.holdersAt(lowest)))))
	finding.Fix = advice("Check that the operator runs and reconciles this resource. Others wait on status.version.")
	return one(finding)
}

// statusMayTrail reports whether there is a good reason for status.version to be below the labels.
func (m *member) statusMayTrail() bool {
	if m.id.Product == eck.Elasticsearch && !m.snap.Need(snapshot.In(kinds.StatefulSet, m.ref.Namespace)) {
		return true // a StatefulSet that was not read may hold it there
	}
	// The operator writes it a moment after the last old Pod has gone.
	return !m.resource.IsUnmanaged() && (m.lacksPods() || !m.lasted(m.lastPodChange(), patience))
}

package stack

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/kubectl"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// labelFindings are the ways in which ECK's version labels mislead.
func (m *member) labelFindings(snap *snapshot.Snapshot, commands kubectl.Writer) []report.Finding {
	return slices.Concat(m.unparsable(), m.imageMismatch(), m.leftovers(commands), m.staleStatus(snap))
}

func warning(code report.Code, message string, evidence []string, objects []report.Object, advice string) []report.Finding {
	return []report.Finding{{Code: code, Severity: report.SeverityWarning, Message: message, Evidence: evidence, Objects: objects, Fix: &report.Fix{Summary: advice}}}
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
	return warning(report.UnparsableVersion,
		fmt.Sprintf("%s no usable version label, so ECK stops updating status.version.", prose.Few(names(bad))+prose.Agree(len(bad), " has", " have")),
		[]string{names(bad)[0] + ": " + label}, refs(bad),
		"Remove the label from the podTemplate, where it overrides ECK's. A Pod that is not ECK's should not carry "+m.id.Product.NameLabel()+".")
}

func (m *member) imageMismatch() []report.Finding {
	if m.id.Product == eck.PackageRegistry { // ECK raises its tag to a floor
		return nil
	}
	wrong := lists.Filter(m.holders, func(h holder) bool {
		if h.pod == nil || h.version == nil || !unfinished(h) {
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
	return warning(report.ImageVersionMismatch,
		fmt.Sprintf("The version label says %s; the image says %s.", wrong[0].version, running.version),
		[]string{"image: " + running.reference, "Pods: " + prose.Few(names(wrong))}, refs(wrong),
		"Make spec.image and spec.version agree. ECK goes by the label, and copies that from spec.version.")
}

func (m *member) staleStatus(snap *snapshot.Snapshot) []report.Finding {
	lowest := m.lowest(anyHolder)
	if m.resource == nil || lowest == nil || m.resource.Reported() == "" || same(parse(m.resource.Reported()), lowest) {
		return nil
	}
	reported := parse(m.resource.Reported())
	if m.id.Product == eck.Elasticsearch && reported != nil && reported.LT(*lowest) && !snap.Need(snapshot.In(kinds.StatefulSet, m.ref.Namespace)) {
		return nil // a StatefulSet that was not read may hold it there
	}
	var evidence []string
	if pause := m.resource.PausedBy(); pause != "" {
		evidence = append(evidence, "annotation: "+pause)
	}
	return warning(report.StatusVersionStale,
		fmt.Sprintf("status.version says %s; the labels say %s.", m.resource.Reported(), lowest),
		append(evidence, "at "+lowest.String()+": "+prose.Few(names(m.holdersAt(lowest)))), []report.Object{m.ref},
		"If it lasts, check that the operator runs and reconciles this resource. Others wait on status.version.")
}

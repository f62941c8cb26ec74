package stack

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// labelFindings are the ways in which ECK's version labels mislead.
func (m *member) labelFindings() []problem {
	return slices.Concat(m.unparsable(), m.imageMismatch(), m.leftovers(), m.staleStatus())
}

func (m *member) unparsable() []problem {
	bad := lists.Filter(m.holders, func(h holder) bool { return h.version == nil })
	if len(bad) == 0 || m.id.Product == eck.AutoOps {
		return nil
	}
	label := "no label " + m.id.Product.VersionLabel()
	if bad[0].source != "" {
		label = m.id.Product.VersionLabel() + "=" + bad[0].source
	}
	message := fmt.Sprintf("%s %s no usable version label, so ECK stops updating status.version.",
		prose.Few(names(bad)), prose.Agree(len(bad), "has", "have"))
	finding := m.warningOn(bad, report.UnparsableVersion, message, findings.Fact(names(bad)[0], label))
	finding.Fix = advice("Remove the label from the podTemplate, where it overrides ECK's. " +
		"A Pod that is not ECK's should not carry " + m.id.Product.NameLabel() + ".")
	return one(finding)
}

func (m *member) imageOf(h holder) image { return mainImage(m.id.Product, &h.pod.Spec) }

func (m *member) withOtherImage() []holder { return lists.Filter(m.pods(), m.hasOtherImage) }

// hasOtherImage reports whether the image of a Pod of an ECK resource has another version than its label.
func (m *member) hasOtherImage(h holder) bool {
	// ECK may give the Package Registry a newer image than its version.
	if m.workload != nil || m.id.Product == eck.PackageRegistry || h.version == nil {
		return false
	}
	running := m.imageOf(h)
	// A custom image with its own name may have its own version numbers. So its tag counts as a stack
	// version only if the major version is the same.
	return running.exact && running.version.FinalizeVersion() != h.version.FinalizeVersion() &&
		(running.kind != "" || running.version.Major == h.version.Major)
}

func (m *member) imageMismatch() []problem {
	wrong := m.withOtherImage()
	if len(wrong) == 0 {
		return nil
	}
	running := m.imageOf(wrong[0])
	finding := m.warningOn(wrong, report.ImageVersionMismatch,
		fmt.Sprintf("The version label says %s; the image says %s.", wrong[0].version, running.version),
		findings.Fact("image", running.reference), findings.Fact("Pods", prose.Few(names(wrong))))
	finding.Fix = advice("Make spec.image and spec.version agree. " +
		"ECK uses the label, which it copies from spec.version.")
	return one(finding)
}

func (m *member) staleStatus() []problem {
	lowest := m.lowest(anyHolder)
	if m.resource == nil || lowest == nil || m.resource.Reported() == "" {
		return nil
	}
	reported := parseVersion(m.resource.Reported())
	if same(reported, lowest) || reported != nil && reported.LT(*lowest) && m.statusMayLag() {
		return nil
	}
	finding := m.problem(report.StatusVersionStale,
		fmt.Sprintf("status.version says %s; the labels say %s.", m.resource.Reported(), lowest))
	finding.effect = warns
	if pause := m.resource.PausedBy(); pause != "" {
		finding.Facts = append(finding.Facts, findings.Fact("annotation", pause))
	}
	finding.Facts = append(finding.Facts, findings.Fact("at "+lowest.String(), prose.Few(names(m.holdersAt(lowest)))))
	finding.Fix = advice("Check that the operator runs and reconciles this resource. " +
		"Other resources wait for status.version.")
	return one(finding)
}

// statusMayLag reports whether there is a good reason for status.version to be below the labels.
func (m *member) statusMayLag() bool {
	if m.id.Product == eck.Elasticsearch && !m.snap.Need(snapshot.In(kinds.StatefulSet, m.ref.Namespace)) {
		return true // a StatefulSet that was not read may hold it there
	}
	// The operator writes it a moment after the last old Pod has gone.
	return !m.resource.IsUnmanaged() && (m.lacksPods() || !m.lasted(m.lastPodChange(), podDelay))
}

// leftovers reports the finished Pods that alone hold the lowest version.
func (m *member) leftovers() []problem {
	lowest, otherwise := m.lowest(anyHolder), m.lowest(unfinished)
	if otherwise == nil || same(lowest, otherwise) {
		return nil
	}
	left := lists.Filter(m.holders, func(h holder) bool {
		// A Pod that is being replaced is in a finished phase for a moment.
		return h.version != nil && h.version.LT(*otherwise) && !m.isLeaving(h.pod) && !m.isHeldByFinalizer(h)
	})
	if len(left) == 0 {
		return nil
	}
	fix := advice("Delete what has finished. ECK counts Pods in every phase.")
	// Never by name: a StatefulSet gives the name to a new Pod, which may be running by now.
	if selector, err := m.selectorOf(left); err == nil {
		fix.CommandLine = m.commands.Command(m.ref.Namespace,
			"delete", "pods", "-l", selector.String(), "--field-selector", finishedPhases(left))
		fix.Warnings = m.commands.Warnings()
	}
	message := fmt.Sprintf("%s %s the version at %s; everything else is at %s or later.",
		prose.Count(len(left), "finished Pod"), prose.Agree(len(left), "holds", "hold"), lowest, otherwise)
	finding := m.warningOn(left, report.LeftoverPodPinsVersion, message,
		findings.Fact("finished", prose.Few(names(left))))
	finding.Fix = fix
	return one(finding)
}

// selectorOf selects the member's Pods that are at these holders' versions. It
// fails on a label that no server would hold.
func (m *member) selectorOf(holders []holder) (labels.Selector, error) {
	selector, err := labels.ValidatedSelectorFromSet(m.nameLabel())
	if err != nil {
		return nil, err
	}
	versions := lists.Distinct(lists.Map(holders, func(h holder) string { return h.source }))
	if slices.Contains(versions, "") { // the version came from an image
		return selector, nil
	}
	atVersions, err := labels.NewRequirement(m.id.Product.VersionLabel(), selection.In, versions)
	if err != nil {
		return nil, err
	}
	return selector.Add(*atVersions), nil
}

func finishedPhases(finished []holder) string {
	phase := finished[0].pod.Status.Phase
	if slices.ContainsFunc(finished, func(h holder) bool { return h.pod.Status.Phase != phase }) {
		return "status.phase!=Pending,status.phase!=Running,status.phase!=Unknown" // a field selector has no "or"
	}
	return "status.phase=" + string(phase)
}

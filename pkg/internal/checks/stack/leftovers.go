package stack

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// leftovers reports the finished Pods that alone hold the lowest version.
func (m *member) leftovers() []report.Finding {
	lowest, otherwise := m.lowest(anyHolder), m.lowest(unfinished)
	if otherwise == nil || same(lowest, otherwise) {
		return nil
	}
	left := lists.Filter(m.holders, func(h holder) bool { return h.version != nil && h.version.LT(*otherwise) })
	fix := advice("Delete what has finished. ECK counts Pods in every phase.")
	// Never by name: a StatefulSet gives the name to a new Pod, which may be running by now.
	if selector, err := m.selectorOf(left); err == nil {
		fix.CommandLine = m.commands.Command(m.ref.Namespace,
			"delete", "pods", "-l", selector.String(), "--field-selector", finishedPhases(left))
		fix.Warnings = m.commands.Warnings()
	}
	return one(report.Finding{
		Code: report.LeftoverPodPinsVersion, Severity: report.SeverityWarning, Objects: refs(left), Fix: fix,
		Message: fmt.Sprintf("%s %s the version at %s; everything else is at %s or later.",
			prose.Count(len(left), "finished Pod"), prose.Agree(len(left), "holds", "hold"), lowest, otherwise),
		Facts: []report.Fact{findings.Fact("finished", prose.Few(names(left)))},
	})
}

// selectorOf selects the member's Pods that are at these holders' versions. It
// fails on a label that no server would hold.
func (m *member) selectorOf(holders []holder) (labels.Selector, error) {
	selector, err := labels.ValidatedSelectorFromSet(m.nameLabel())
	if err != nil {
		return nil, err
	}
	var versions []string
	for _, h := range holders {
		versions = append(versions, h.source)
	}
	if slices.Contains(versions, "") { // the version came from an image
		return selector, nil
	}
	slices.Sort(versions)
	atVersions, err := labels.NewRequirement(m.id.Product.VersionLabel(), selection.In, slices.Compact(versions))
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

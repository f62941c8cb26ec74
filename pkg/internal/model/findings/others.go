package findings

import (
	"cmp"
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// Others files each finding under its Subject, arranged as ArrangeIn does.
func Others(snap *snapshot.Snapshot, found []report.Finding, ignore []report.Code) []report.Other {
	byObject := map[report.Object][]report.Finding{}
	for _, finding := range found {
		ref := finding.Subject
		ref.APIVersion = ""
		byObject[ref] = append(byObject[ref], finding)
	}
	var others []report.Other
	for _, ref := range slices.SortedFunc(maps.Keys(byObject), compareObjects) {
		arranged := ArrangeIn(snap, byObject[ref], ignore)
		if len(arranged) > 0 {
			other := report.Other{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Findings: arranged}
			others = append(others, other)
		}
	}
	return others
}

func compareObjects(a, b report.Object) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

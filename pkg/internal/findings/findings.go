// Package findings puts findings in the order in which they are reported.
package findings

import (
	"cmp"
	"slices"

	"kubectl-es-services/pkg/report"
)

var rank = func() map[report.Code]int {
	ranks := map[report.Code]int{}
	for i, info := range report.Catalogue() {
		ranks[info.Code] = i
	}
	return ranks
}()

var severities = []report.Severity{report.SeverityError, report.SeverityWarning, report.SeverityInfo}

// Arrange drops the ignored codes and puts the root cause first.
// Lists come out empty, never nil, so that JSON has no null for them.
func Arrange(found []report.Finding, ignore []report.Code) []report.Finding {
	arranged := []report.Finding{}
	for _, finding := range found {
		if !slices.Contains(ignore, finding.Code) {
			finding.Evidence = append([]string{}, finding.Evidence...)
			finding.Objects = append([]report.Object{}, finding.Objects...)
			arranged = append(arranged, finding)
		}
	}
	slices.SortStableFunc(arranged, func(a, b report.Finding) int {
		return cmp.Or(slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity), rank[a.Code]-rank[b.Code])
	})
	return arranged
}

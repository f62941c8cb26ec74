// Package findings finishes what checks return: it words the evidence and the
// commands, and puts the root cause first.
package findings

import (
	"cmp"
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/text/lists"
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
func Arrange(found []report.Finding, ignore []report.Code) []report.Finding {
	arranged := []report.Finding{}
	for _, finding := range found {
		if !slices.Contains(ignore, finding.Code) {
			arranged = append(arranged, finish(finding))
		}
	}
	slices.SortStableFunc(arranged, func(a, b report.Finding) int {
		bySeverity := slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
		return cmp.Or(bySeverity, rank[a.Code]-rank[b.Code])
	})
	return arranged
}

// Fact returns one line of evidence.
func Fact(label, value string) report.Fact { return report.Fact{Label: label, Value: value} }

// Factf is Fact with a formatted value.
func Factf(label, format string, args ...any) report.Fact {
	return Fact(label, fmt.Sprintf(format, args...))
}

// finish joins the facts and the commands into the strings that JSON has.
// Lists come out empty, never nil, so that JSON has no null for them.
func finish(finding report.Finding) report.Finding {
	finding.Evidence = append([]string{}, lists.Map(finding.Facts, report.Fact.String)...)
	finding.Objects = append([]report.Object{}, finding.Objects...)
	if finding.Fix != nil {
		fix := *finding.Fix
		fix.Command = fix.CommandLine.String()
		fix.Investigate = fix.InvestigateLine.String()
		finding.Fix = &fix
	}
	return finding
}

package findings

import (
	"slices"
	"testing"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

func TestSeverityComesBeforeRank(t *testing.T) {
	arranged := Arrange([]report.Finding{
		{Code: report.SelectorMismatch, Severity: report.SeverityWarning},
		{Code: report.ContainerCrashing, Severity: report.SeverityError},
		{Code: report.ScaledToZero, Severity: report.SeverityError},
		{Code: report.NodeNotReady, Severity: report.SeverityError},
	}, []report.Code{report.ScaledToZero})
	got := lists.Map(arranged, func(finding report.Finding) report.Code { return finding.Code })
	want := []report.Code{report.NodeNotReady, report.ContainerCrashing, report.SelectorMismatch}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFactsAndCommandsAreJoined(t *testing.T) {
	got := Arrange([]report.Finding{{
		Facts: []report.Fact{Factf("port", "%d", 80), Fact("", "bare")},
		Fix:   &report.Fix{CommandLine: report.CommandLine{Words: []string{"kubectl", "get"}}},
	}}, nil)[0]
	if !slices.Equal(got.Evidence, []string{"port: 80", "bare"}) || got.Objects == nil {
		t.Errorf("got %+v", got)
	}
	if got.Fix.Command != "kubectl get" || got.Fix.Investigate != "" {
		t.Errorf("got %+v", got.Fix)
	}
}

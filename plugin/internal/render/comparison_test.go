package render

import (
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestAComparisonCallsAWarningAWarning(t *testing.T) {
	for severity, want := range map[report.Severity]string{
		report.SeverityWarning: "New warnings: Ingress/site.\n",
		report.SeverityError:   "New faults beyond Services: Ingress/site.\n",
	} {
		other := report.Other{Findings: []report.Finding{{Severity: severity, New: true}}}
		other.Kind, other.Name = "Ingress", "site"
		result := &report.Services{Others: []report.Other{other}}
		if got := (Style{}).Comparison(result, "with this change"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

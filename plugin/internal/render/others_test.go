package render

import (
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestOthersAreDrawnAndCounted(t *testing.T) {
	fault := report.Finding{Code: report.ChangeRefused, Severity: report.SeverityError, Message: "Refused."}
	remark := report.Finding{Code: report.ChangeRefused, Severity: report.SeverityInfo, Message: "Fine."}
	result := &report.Services{
		Services: []report.Service{{Status: report.StatusHealthy}, {Status: report.StatusHealthy}},
		Others: []report.Other{
			{Kind: "Ingress", Namespace: "shop", Name: "site", Findings: []report.Finding{fault}},
			{Kind: "APIService", Name: "quiet", Findings: []report.Finding{remark}},
		},
	}
	want := "Ingress shop/site  ERROR\n\n  Cause  Refused. [ChangeRefused]\n\n" +
		"0 down, 0 degraded, 2 healthy; 1 other object at fault\n"
	if got := (Style{}).Report(result, false); got != want {
		t.Errorf("explain draws\n%s\nwant\n%s", got, want)
	}
	want = "OTHER             SEVERITY  CAUSE\nIngress/site      error     ChangeRefused\n" +
		"APIService/quiet  info      (ChangeRefused)\n"
	if got := (Style{}).ListOthers(result.Others, false); got != want {
		t.Errorf("list draws\n%s\nwant\n%s", got, want)
	}
}

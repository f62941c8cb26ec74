package plugin

import (
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestAFailedProbeDoesNotEndTheWait(t *testing.T) {
	refusal := []report.Finding{{Code: report.PortNotListening}}
	refused := refusals{}
	for _, step := range []struct {
		name      string
		port      report.Port
		findings  []report.Finding
		isPending bool
	}{
		{"no Pod yet", report.Port{}, nil, false},
		{"never probed", report.Port{Ready: 1}, nil, false},
		{"refusing", report.Port{}, refusal, false},
		{"the probe failed", report.Port{Ready: 1}, nil, true},
		{"listening", report.Port{Ready: 1, Listening: 1}, nil, false},
	} {
		service := report.Service{Name: "web", Ports: []report.Port{step.port}, Findings: step.findings}
		if pending := refused.unconfirmed([]report.Service{service}); (len(pending) > 0) != step.isPending {
			t.Errorf("%s: got %q", step.name, pending)
		}
	}
}

func TestProbeHint(t *testing.T) {
	healthy := report.Service{Status: report.StatusHealthy, SelectedPods: 1, Basis: report.BasisEndpointSlices}
	if probeHint([]report.Service{healthy}, &sourceFlags{}) == "" {
		t.Error("a healthy Service gets no hint")
	}
	for name, change := range map[string]func(*report.Service){
		"down":         func(s *report.Service) { s.Status = report.StatusDown },
		"without Pods": func(s *report.Service) { s.SelectedPods = 0 },
		"predicted":    func(s *report.Service) { s.Basis = report.BasisPrediction },
	} {
		service := healthy
		change(&service)
		if hint := probeHint([]report.Service{service}, &sourceFlags{}); hint != "" {
			t.Errorf("%s: got %q", name, hint)
		}
	}
}

package plugin

import (
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestWhyNotAtVersion(t *testing.T) {
	for _, test := range []struct {
		version, want string
		change        func(*report.Resource)
	}{
		{"8.19.4", "", func(*report.Resource) {}},
		{"8.19", "", func(*report.Resource) {}},
		{"8.1", "has 0 of 2 Pods at 8.1", func(*report.Resource) {}},
		{"8.19.3", "has 0 of 2 Pods at 8.19.3", func(*report.Resource) {}},
		{"8.19.4", "has 2 of 3 Pods at 8.19.4", func(r *report.Resource) { r.WantedPods = 3 }},
		{"8.19.4", "has no Pods", func(r *report.Resource) { *r = report.Resource{} }},
		{"8.19.4", "has 1 of 2 Pods ready", func(r *report.Resource) { r.ReadyPods = 1 }},
		{"8.19", "is still upgrading", func(r *report.Resource) { r.State = report.UpgradeStateUpgrading }},
		{"8.19.4", "still has status.version 8.18.0", func(r *report.Resource) { r.Reported = "8.18.0" }},
		{"8.19.4", "runs an image of another version than its spec.version", func(r *report.Resource) {
			r.Findings = []report.Finding{{Code: report.ImageVersionMismatch}}
		}},
		{"8.19.4", "is red", func(r *report.Resource) { r.Health = "red" }},
	} {
		resource := report.Resource{
			Pods: []report.VersionCount{{Version: "8.19.4", Count: 2}}, WantedPods: 2, ReadyPods: 2, Reported: "8.19.4",
		}
		test.change(&resource)
		if got := whyNotAtVersion(resource, test.version); got != test.want {
			t.Errorf("%+v for %s: got %q, want %q", resource, test.version, got, test.want)
		}
	}
}

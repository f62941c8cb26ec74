package ingest

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

func TestFingerprintsDifferOnlyWhereTemplatesDo(t *testing.T) {
	fingerprints := func(container, pod string) snapshot.Fingerprints {
		var template corev1.PodTemplateSpec
		text := "spec: {nodeSelector: {a: b, c: d}, containers: [{name: app, " + container + "}], " + pod + "}"
		if err := yaml.UnmarshalStrict([]byte(text), &template); err != nil {
			t.Fatal(err)
		}
		noteFingerprints(&template)
		return snapshot.FingerprintsOf(&template)
	}
	for _, test := range []struct{ before, after, pod, want string }{
		{"args: [a, b]", "args: [b, a]", "", "app args"},
		{"env: [{name: A, value: x}, {name: B}]", "env: [{name: B}, {name: A, value: z}]", "", "app env A"},
		{"securityContext: {}", "securityContext: {privileged: false}", "", "app securityContext"},
		{"resources: {limits: {cpu: 1}}", "resources: {limits: {cpu: 2}}", "", "app resources"},
		{"resources: {limits: {cpu: 1}}", "resources: {limits: {cpu: 1000m}}", "volumes: [{name: a}]", " volume a"},
	} {
		before := fingerprints(test.before, "")
		var changed []string
		for _, after := range fingerprints(test.after, test.pod) {
			if !slices.Contains(before, after) {
				changed = append(changed, after.Container+" "+after.Field)
			}
		}
		if !slices.Equal(changed, []string{test.want}) {
			t.Errorf("from %s to %s: got %q, want %q", test.before, test.after, changed, test.want)
		}
	}
}

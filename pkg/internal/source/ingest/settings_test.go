package ingest

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

func TestSettingsAreTheSameFromTheirSourcesAndFromFormat2(t *testing.T) {
	want := snapshot.PodSettings{{
		Container: "app", Ports: []int32{8080, 9090}, UpkeepPorts: []int32{9090},
		Hosts: []string{"db:5432"}, WaitsFor: []string{"db:5432"}, Heap: 1 << 30,
		ConfigMaps: []snapshot.ConfigMapRef{{Name: "all"}, {Name: "one", Key: "url"}},
	}}
	whole := &corev1.ConfigMapEnvSource{}
	whole.Name = "all"
	single := &corev1.ConfigMapKeySelector{Key: "url"}
	single.Name = "one"
	for name, container := range map[string]corev1.Container{
		"sources": {
			Command: []string{"sh", "-c", "until nc -z db 5432; do sleep 1; done; app --metrics-port=9090"},
			EnvFrom: []corev1.EnvFromSource{{ConfigMapRef: whole}},
			Env: []corev1.EnvVar{
				{Name: "PORT", Value: "8080"}, {Name: "JAVA_OPTS", Value: "-Xmx1g"},
				{Name: "URL", ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: single}},
			},
		},
		"format 2": {Env: []corev1.EnvVar{
			{Name: "es-services.ports", Value: "8080 9090 upkeep:9090"},
			{Name: "es-services.calls", Value: "db:5432"}, {Name: "es-services.waits", Value: "db:5432"},
			{Name: "es-services.configmaps", Value: "all one/url"}, {Name: "es-services.heap", Value: "1073741824"},
		}},
	} {
		container.Name = "app"
		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{container}}}
		// The second time, the Pod is as a snapshot file of today's format has it.
		for range 2 {
			APIOf(kinds.Pod).Keep(pod, "v1")
			if diff := cmp.Diff(want, snapshot.SettingsOf(pod)); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
		if kept := pod.Spec.Containers[0]; len(kept.Env)+len(kept.Command) > 0 {
			t.Errorf("%s: the sources were kept: %v", name, kept)
		}
	}
}

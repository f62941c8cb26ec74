package traits

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestLifetimeOfLabels(t *testing.T) {
	for _, test := range []struct {
		key, value string
		want       Lifetime
	}{
		{"app", "api", Lasting},
		{"app", "build", Lasting},
		{"app.kubernetes.io/instance", "shop-2", Lasting},
		{"tier", "facade", Lasting},
		{"build", "canary", Lasting},
		{"version", "v2", MayChange},
		{"build-number", "1412", MayChange},
		{"release", "2026-03-01", MayChange},
		{"example.com/source", "main-3f9a1c7", MayChange},
		{"git-sha", "3f9a1c7", PerDeploy},
		{"example.com/gitCommit", "3f9a1c7", PerDeploy},
		{"build", "1412", PerDeploy},
		{"app.kubernetes.io/version", "1.4.2", PerDeploy},
		{"helm.sh/chart", "shop-1.4.2", PerDeploy},
		{"pod-template-hash", "6d4b", PerDeploy},
		{"statefulset.kubernetes.io/pod-name", "db-0", PerPod},
		{"job-name", "backup-29000000", PerPod},
	} {
		if got := LifetimeOf(test.key, test.value); got != test.want {
			t.Errorf("%s=%s has the lifetime %d, want %d", test.key, test.value, got, test.want)
		}
	}
}

func TestProxies(t *testing.T) {
	for _, test := range []struct {
		containers   []string
		mesh         string
		behindProxy  bool
		applications int
	}{
		{[]string{"app"}, "", false, 1},
		{[]string{"app", "envoy-sidecar"}, "Consul", true, 1},
		{[]string{"istio-proxy"}, "Istio", false, 1},
		{[]string{"app", "envoy"}, "", true, 2},
		{[]string{"app", "daprd"}, "", false, 1},
	} {
		spec := &corev1.PodSpec{}
		for _, name := range test.containers {
			spec.Containers = append(spec.Containers, corev1.Container{Name: name})
		}
		mesh, behindProxy, applications := MeshOf(spec), IsBehindProxy(spec), len(Applications(spec))
		if mesh != test.mesh || behindProxy != test.behindProxy || applications != test.applications {
			t.Errorf("got %q, %t and %d, want %+v", mesh, behindProxy, applications, test)
		}
	}
}

func TestSuggestsTLS(t *testing.T) {
	if !SuggestsTLS("https-web", 0) || !SuggestsTLS("", 9443) || SuggestsTLS("http", 8080) {
		t.Error("https-web and 9443 suggest TLS, and http on 8080 does not")
	}
}

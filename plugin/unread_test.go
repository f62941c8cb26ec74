package plugin_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/internal/fakeapi"
)

func TestWhatWasNotReadDoesNotPass(t *testing.T) {
	const policy = `{"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "other"},
		"spec": {"podSelector": {"matchLabels": {"app": "web"}}, "ingress": [{}]}}`
	failing, forbidden := fakeapi.Refuse(http.StatusInternalServerError), fakeapi.Refuse(http.StatusForbidden)
	for name, c := range map[string]struct {
		line, path string
		fault      fakeapi.Fault
		status     int
		says       string
	}{
		"a report, failed":        {"explain", "/networkpolicies", failing, 2, "--allow-unknown accepts that"},
		"a report, allowed":       {"explain --allow-unknown", "/networkpolicies", failing, 0, "NetworkPolicies"},
		"a report, forbidden":     {"explain", "/networkpolicies", forbidden, 0, "(forbidden): NetworkPolicies"},
		"a report, webhooks":      {"explain", "webhookconf", forbidden, 0, "Not checked (forbidden): webhooks."},
		"a list, failed":          {"list", "webhookconf", failing, 2, "500 Internal Server Error"},
		"a trace, failed":         {"trace web --from pod/web-0", "/networkpolicies", failing, 2, "NetworkPolicies"},
		"a trace, not concerned":  {"trace web --from pod/web-0", "/horizontalpod", failing, 0, "REACHABLE"},
		"a change, forbidden":     {"explain --with -", "/networkpolicies", forbidden, 2, "could change the answer"},
		"a change, allowed":       {"explain --with - --allow-unknown", "/networkpolicies", forbidden, 0, "forbidden"},
		"a change, webhooks":      {"explain --with -", "webhookconf", forbidden, 0, "webhooks"},
		"a change, other callers": {"explain --with -", "v1/statefulsets", failing, 2, "StatefulSets"},
		"a wait, forbidden":       {"wait web --for healthy", "/networkpolicies", forbidden, 2, "NetworkPolicies"},
		"a wait for addresses":    {"wait web", "/networkpolicies", forbidden, 0, "1 ready address"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := fakeapi.OnLoopback(t)
			server.Put(fakeapi.App("shop", "web", true)...)
			server.Break(c.path, c.fault)
			result := run(t, policy, inShop(server, c.line)...)
			if result.status != c.status || !strings.Contains(strings.ToLower(result.stdout+result.stderr),
				strings.ToLower(c.says)) {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestACallerBehindAConfigMapIsFoundInAnyNamespace(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	server.Put(fakeapi.App("shop", "web", true)...)
	for i := range 60 {
		name, host := fmt.Sprint("job-", i), "none"
		if i == 59 {
			host = "http://web.shop.svc:81"
		}
		pod := fakeapi.Pod("batch", name, 0, true)
		pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "WEB_URL", ValueFrom: &corev1.EnvVarSource{
			ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: name}, Key: "WEB_URL",
			},
		}}}
		server.Put(pod, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "batch", Name: name}, Data: map[string]string{"WEB_URL": host},
		})
	}
	result := run(t, "", "explain", "-A", "--server", server.Config.Host)
	if result.status != 1 || !strings.Contains(result.stdout, "job-59") {
		t.Errorf("got %+v", result)
	}
}

package plugin_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/report"
)

// shop starts a cluster with a Service web that selects a label, and Elasticsearch at a version.
func shop(t *testing.T, namespace, selected, version string) *fakeapi.Server {
	t.Helper()
	objects := fakeapi.App(namespace, "web", true)
	if selected != "web" {
		objects = append(fakeapi.Service(namespace, "web"), fakeapi.Pod(namespace, "web", 0, true))
		objects[0].(*corev1.Service).Spec.Selector["app"] = selected
	}
	search := fakeapi.Pod(namespace, "search", 1, true)
	search.Spec.Containers[0].Image = "elasticsearch:" + version
	server := fakeapi.OnLoopback(t)
	server.Put(append(objects, search)...)
	server.Break("/endpoints", fakeapi.Refuse(http.StatusForbidden))
	return server
}

// fleet writes a kubeconfig with a sound cluster, a broken one, and one that does not answer.
func fleet(t *testing.T) string {
	t.Helper()
	config := clientcmdapi.NewConfig()
	add := func(name, namespace string, server *fakeapi.Server) {
		config.Clusters[name] = &clientcmdapi.Cluster{Server: server.Config.Host}
		config.Contexts[name] = &clientcmdapi.Context{Cluster: name, Namespace: namespace}
	}
	add("eu", "shop", shop(t, "shop", "web", "8.19.4"))
	add("us", "store", shop(t, "store", "wbe", "8.9.0"))
	gone := shop(t, "shop", "web", "7.17.0")
	gone.Break("/", fakeapi.Refuse(http.StatusUnauthorized))
	add("gone", "shop", gone)
	file := filepath.Join(t.TempDir(), "kubeconfig")
	if err := clientcmd.WriteToFile(*config, file); err != nil {
		t.Fatal(err)
	}
	return file
}

func runOnFleet(t *testing.T, stdin, line string) outcome {
	t.Helper()
	return run(t, stdin, append(strings.Fields(line), "--kubeconfig", fleet(t))...)
}

func TestFixesCarryTheirContext(t *testing.T) {
	result := runOnFleet(t, "", "explain --contexts us,eu,us -o json")
	var services report.Services
	decode(t, result, &services)
	var rows []string
	for _, service := range services.Services {
		rows = append(rows, fmt.Sprint(service.Context, " ", service.Namespace, " ", service.Status))
	}
	if want := []string{"us store down", "eu shop healthy"}; !slices.Equal(rows, want) || result.status != 1 {
		t.Fatalf("got %q and status %d, want %q and 1", rows, result.status, want)
	}
	if command := services.Services[0].Findings[0].Fix.Command; !strings.Contains(command, "--context us ") {
		t.Errorf("the fix does not name its context: %s", command)
	}
}

func TestManyContexts(t *testing.T) {
	wrongSelector := `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
		"spec": {"selector": {"app": "wbe"}, "ports": [{"port": 80}]}}`
	for _, c := range []struct {
		line, stdin string
		status      int
		says        []string
	}{
		{"explain --contexts eu", "", 0, []string{"== eu ==\nshop/web  HEALTHY"}},
		{"explain --contexts eu,gone", "", 2, []string{"shop/web  HEALTHY", "error: context gone: "}},
		{"explain --all-contexts", "", 1, []string{"== us ==\nstore/web  DOWN", "error: context gone: "}},
		{"explain wbe --contexts eu", "", 2, []string{`error: context eu: no Service "wbe"`}},
		{"explain --contexts us,eu --with -", wrongSelector, 1, []string{"shop/web: healthy -> down"}},
		{"list --contexts eu,us", "", 0, []string{"CONTEXT", "NAMESPACE"}},
		{"list --contexts eu,us -A", "", 0, []string{"eu, us: Not checked"}},
		{"list --contexts eu,gone -o json", "", 2, []string{`"unanswered"`, `"context": "gone"`}},
		{"versions --contexts eu,us", "", 0, []string{"the stack: 8.9.0 (Elasticsearch/search-1 in store of us)"}},
		{"versions --contexts eu,gone", "", 2, []string{"8.19.4. Context gone is not counted."}},
		{"versions --contexts eu,us --min 8.19.0", "", 1, []string{"BelowMinimumVersion"}},
		{"versions --contexts eu,us --target 8.19.4", "", 0, []string{"== eu ==", "== us =="}},
		{"list --contexts eu,ue", "", 2, []string{`context "ue" does not exist; the kubeconfig has eu, gone, us`}},
		{"list --contexts=", "", 2, []string{"--contexts names no context"}},
		{"list --all-contexts --token secret", "", 2, []string{"cannot go with --token"}},
		{"list --all-contexts --watch", "", 2, []string{"cannot go with --watch"}},
		{"list --all-contexts -o name", "", 2, []string{"cannot go with -o name"}},
		{"list --all-contexts --ignore Nonsense", "", 2, []string{"error: --ignore"}},
	} {
		t.Run(c.line, func(t *testing.T) {
			result := runOnFleet(t, c.stdin, c.line)
			if result.status != c.status {
				t.Errorf("status %d, want %d: %+v", result.status, c.status, result)
			}
			for _, text := range c.says {
				if !strings.Contains(result.stdout+result.stderr, text) {
					t.Errorf("does not say %q: %+v", text, result)
				}
			}
		})
	}
}

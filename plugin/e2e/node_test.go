//go:build e2e && node

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"kubectl-es-services/plugin/e2e/controlplane"
)

// TestNode holds all that needs a kubelet, so that one cluster serves it.
func TestNode(t *testing.T) {
	l := startNodeLab(t)
	l.run("cases", testLiveCases)
	l.run("probe", testProbe)
	l.run("rollouts", testRollouts)
	l.run("policies", testRandomPolicies)
	l.run("traefik", testTraefikServes)
	l.run("traefik-rules", testTraefikRules)
	l.run("drill", testDrill)
}

func startNodeLab(t *testing.T) *lab {
	t.Helper()
	node, err := controlplane.StartNode(newest, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(node.Stop)
	return &lab{
		Plane: node.Plane, cluster: node, t: t, home: t.TempDir(),
		client: kubernetes.NewForConfigOrDie(node.Config), dynamic: dynamic.NewForConfigOrDie(node.Config),
	}
}

// nodePatience is long because a kubelet backs off, and because the machine may be busy. Only a failure uses it up.
const nodePatience = 2 * time.Minute

// await is eventually for a real Node, which needs the processor more than the test does.
func (l *lab) await(check func() string) {
	l.t.Helper()
	deadline := time.Now().Add(nodePatience)
	for complaint := check(); complaint != ""; complaint = check() {
		if time.Now().After(deadline) {
			l.t.Fatal(complaint)
		}
		time.Sleep(time.Second)
	}
}

// stage applies manifests, whose objects go to a namespace unless they name another. Its
// workloads and policies are deleted at the end of the test, as they would slow down the rest.
func (l *lab) stage(namespace, manifests string) {
	l.t.Helper()
	l.addNamespace(namespace)
	// kubectl refuses --namespace with objects of another one, but takes a default from a kubeconfig.
	config, err := clientcmd.LoadFromFile(l.Kubeconfig)
	l.must(err)
	config.Contexts[config.CurrentContext].Namespace = namespace
	kubeconfig := filepath.Join(l.t.TempDir(), "kubeconfig")
	l.must(clientcmd.WriteToFile(*config, kubeconfig))
	command := l.kubectlCommand("--kubeconfig", kubeconfig, "apply", "--validate=false", "-f", "-")
	command.Stdin = strings.NewReader(manifests)
	l.succeed(command)
	l.t.Cleanup(func() { l.kubectl("-n", namespace, "delete", "deployments,networkpolicies", "--all", "--wait=false") })
}

func (l *lab) awaitAvailable(namespace string) {
	l.t.Helper()
	l.kubectl("-n", namespace, "wait", "--for=condition=Available", "deployments", "--all",
		"--timeout="+nodePatience.String())
}

// awaitTraffic makes real requests from a client, until one has the outcome that is wanted.
func (l *lab) awaitTraffic(namespace, client, target string, flows bool) {
	l.t.Helper()
	if !strings.Contains(target, "://") {
		target = "http://" + target
	}
	l.await(func() string {
		// The last word tells a request that failed from an exec that did.
		script := `timeout 3 wget -qO- "$0" || echo failed`
		result := l.finish(l.kubectlCommand("-n", namespace, "exec", client, "--", "sh", "-c", script, target))
		want := map[bool]string{true: "ok\n", false: "failed\n"}[flows]
		return complain(result.stdout == want, "from %s to %s, want %q: %s", client, target, want, result)
	})
}

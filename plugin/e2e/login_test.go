//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The credential plugin hangs until the test removes its folder. Reading our output to its end must not wait for it.
func TestAHangingCredentialPluginDoesNotOutlastTheTimeout(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	const config = `{apiVersion: v1, kind: Config, current-context: a,
  contexts: [{name: a, context: {cluster: a, user: a}}],
  clusters: [{name: a, cluster: {server: %q, insecure-skip-tls-verify: true}}],
  users: [{name: a, user: {exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: sh,
    args: [-c, 'echo logging in >&2; for i in $(seq 120); do [ -e "$0" ] || exit; sleep 1; done; rm "$0"', %q]}}}]}`
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, fmt.Appendf(nil, config, server.URL, kubeconfig), 0o600); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(pluginDir, "kubectl-es_services")
	command := exec.Command(program, "wait", "web", "--timeout", "1s", "--kubeconfig", kubeconfig)
	output, _ := command.CombinedOutput()
	if _, err := os.Stat(kubeconfig); err != nil {
		t.Error("it waited for the credential plugin to end")
	}
	saysWhy := strings.Contains(string(output), "logging in") && strings.Contains(string(output), "before the time-out")
	if command.ProcessState.ExitCode() != 2 || !saysWhy {
		t.Errorf("got %s: %s", command.ProcessState, output)
	}
}

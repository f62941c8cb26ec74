//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

const (
	newest   = "1.34.3"
	testdata = "../../testdata"
)

// pluginDir holds the built plugin, and is put on PATH for kubectl to find it.
var pluginDir string

func TestMain(m *testing.M) {
	var err error
	if pluginDir, err = os.MkdirTemp("", "es-services-e2e"); err != nil {
		panic(err)
	}
	status := 1
	build := exec.Command("go", "build", "-o", pluginDir, "../../cmd/kubectl-es_services")
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Printf("cannot build the plugin: %v\n%s", err, output)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(pluginDir)
	os.Exit(status)
}

// lab is a control plane for one test.
type lab struct {
	*controlplane.Plane
	// cluster is set for a lab with a kubelet.
	cluster *controlplane.Node
	t       *testing.T
	home    string
	client  kubernetes.Interface
	dynamic dynamic.Interface
}

func startLab(t *testing.T, release string) *lab {
	t.Helper()
	plane, err := controlplane.Start(release, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(plane.Stop)
	l := &lab{Plane: plane, t: t, home: t.TempDir(), client: kubernetes.NewForConfigOrDie(plane.Config),
		dynamic: dynamic.NewForConfigOrDie(plane.Config)}
	l.addNodes("node-a", "node-b")
	return l
}

// run starts a subtest with its own view of the lab.
func (l *lab) run(name string, test func(*lab)) {
	l.t.Run(name, func(t *testing.T) {
		sub := *l
		sub.t = t
		test(&sub)
	})
}

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

type outcome struct {
	stdout, stderr string
	status         int
	took           time.Duration
}

func (o outcome) String() string {
	return fmt.Sprintf("exit %d after %s\n%s%s", o.status, o.took, o.stdout, o.stderr)
}

// command knows only the lab's own kubeconfig.
func (l *lab) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = []string{"HOME=" + l.home, "KUBECONFIG=" + l.Kubeconfig,
		"PATH=" + strings.Join([]string{pluginDir, l.Bin, "/usr/bin", "/bin"}, ":")}
	return command
}

func (l *lab) finish(command *exec.Cmd) outcome {
	l.t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	started := time.Now()
	if err := command.Run(); command.ProcessState == nil {
		l.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode(), time.Since(started)}
}

func (l *lab) kubectlCommand(args ...string) *exec.Cmd {
	return l.command(filepath.Join(l.Bin, "kubectl"), args...)
}

func (l *lab) pluginCommand(args ...string) *exec.Cmd {
	return l.kubectlCommand(append([]string{"es-services"}, args...)...)
}

func (l *lab) plugin(args ...string) outcome {
	l.t.Helper()
	return l.finish(l.pluginCommand(args...))
}

// succeed runs a command that must exit 0, and returns its output.
func (l *lab) succeed(command *exec.Cmd) string {
	l.t.Helper()
	result := l.finish(command)
	if result.status != 0 {
		l.t.Fatalf("%v: %s", command.Args, result)
	}
	return result.stdout
}

func (l *lab) kubectl(args ...string) string {
	l.t.Helper()
	return l.succeed(l.kubectlCommand(args...))
}

func (l *lab) apply(namespace, manifest string) {
	l.t.Helper()
	l.addNamespace(namespace)
	command := l.kubectlCommand("apply", "--validate=false", "-n", namespace, "-f", "-")
	command.Stdin = strings.NewReader(manifest)
	l.succeed(command)
}

func (l *lab) report(into any, args ...string) outcome {
	l.t.Helper()
	result := l.plugin(append(args, "-o", "json")...)
	if err := json.Unmarshal([]byte(result.stdout), into); err != nil {
		l.t.Fatalf("%v gave no report: %s", args, result)
	}
	return result
}

func (l *lab) explain(namespace, name string, args ...string) report.Service {
	l.t.Helper()
	var result report.Services
	l.report(&result, append([]string{"explain", "-n", namespace, name}, args...)...)
	return result.Services[0]
}

// eventually gives the controllers time: it retries until check has no complaint.
func (l *lab) eventually(check func() string) {
	l.t.Helper()
	deadline := time.Now().Add(60 * time.Second)
	for complaint := check(); complaint != ""; complaint = check() {
		if time.Now().After(deadline) {
			l.t.Fatal(complaint)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func complain(ok bool, format string, args ...any) string {
	if ok {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func (l *lab) read(path string) string {
	l.t.Helper()
	data, err := os.ReadFile(path)
	l.must(err)
	return string(data)
}

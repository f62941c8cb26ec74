package controlplane

import (
	"bufio"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// Image is the only one that the Node has: busybox, with "ok" in /www/index.html.
	Image = "example.test/toolbox:1"
	// PodRange holds the address of every Pod.
	PodRange = "10.244.0.0/22"

	nodeAddress  = "192.0.2.10"
	serviceRange = "10.96.0.0/16"
)

//go:embed node
var nodeFiles embed.FS

// Node is a whole cluster on one Node: containers run, probes fire and packets flow. It is
// sealed in namespaces of its own, and only its API server is relayed to loopback.
type Node struct {
	*Plane
	prefix string
	seal   *exec.Cmd
	// lifeline is the seal's input. When it is closed, or this process dies, the cluster ends.
	lifeline io.Closer
	started  []*exec.Cmd
}

// StartNode installs what is not cached, and starts a cluster with its state in dir.
func StartNode(release, dir string) (*Node, error) {
	if _, err := exec.LookPath("apt-get"); err != nil || os.Geteuid() != 0 {
		return nil, errors.New("a cluster with a Node needs root on Debian or Ubuntu")
	}
	parsed, err := version.ParseSemantic(release)
	if err != nil {
		return nil, err
	}
	n := &Node{Plane: &Plane{Minor: int(parsed.Minor()), Kubeconfig: filepath.Join(dir, "kubeconfig"), dir: dir}}
	for _, step := range []func() error{
		func() error { return n.install(release) }, n.startSeal, n.startControlPlane, n.startKubelet, n.startDNS,
	} {
		if err := step(); err != nil {
			n.Stop()
			return nil, fmt.Errorf("the cluster did not start: %w\n%s", err, n.LogTails())
		}
	}
	return n, nil
}

func (n *Node) install(release string) error {
	tools, err := toolsDir()
	if err != nil {
		return err
	}
	n.prefix = filepath.Join(tools, "kubernetes-node-"+release)
	n.Bin, err = install(release, n.Minor)
	if err != nil {
		return err
	}
	if err := n.writeFiles(); err != nil {
		return err
	}
	return finish(exec.Command("bash", n.path("install.sh"), n.prefix, release, Image))
}

// writeFiles copies the folder node into the state folder, and fills in what its files leave open.
func (n *Node) writeFiles() error {
	values := strings.NewReplacer("${PREFIX}", n.prefix, "${DIR}", n.dir, "${IMAGE}", Image, "${PODS}", PodRange)
	files, err := nodeFiles.ReadDir("node")
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := nodeFiles.ReadFile("node/" + file.Name())
		if err != nil {
			return err
		}
		if err := os.WriteFile(n.path(file.Name()), []byte(values.Replace(string(text))), 0o700); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) environment() []string {
	return []string{"HOME=" + n.dir, "KUBECONFIG=" + n.Kubeconfig,
		"PATH=" + n.Bin + ":" + n.prefix + "/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
}

func (n *Node) startSeal() error {
	seal := exec.Command("unshare", "--net", "--mount", "--pid", "--uts", "--ipc", "--fork", "--kill-child",
		"--mount-proc", "bash", n.path("seal.sh"), nodeAddress)
	seal.Env = n.environment()
	lifeline, err := seal.StdinPipe()
	if err != nil {
		return err
	}
	output, err := seal.StdoutPipe()
	if err != nil {
		return err
	}
	var complaints strings.Builder
	seal.Stderr = &complaints
	if err := seal.Start(); err != nil {
		return err
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		_ = lifeline.Close()
		return fmt.Errorf("cannot seal it: %w: %s", seal.Wait(), &complaints)
	}
	n.seal = seal
	n.lifeline = lifeline
	return nil
}

// inside returns a command that runs on the Node.
func (n *Node) inside(args ...string) *exec.Cmd {
	pid := n.seal.Process.Pid
	enter := []string{
		fmt.Sprint("--target=", pid), "--net", "--mount", "--uts", "--ipc",
		fmt.Sprintf("--pid=/proc/%d/ns/pid_for_children", pid),
	}
	command := exec.Command("nsenter", append(enter, args...)...)
	command.Env = n.environment()
	return command
}

func (n *Node) spawn(name string, command *exec.Cmd) error {
	log, err := os.Create(n.path(name + ".log"))
	if err != nil {
		return err
	}
	command.Stdout = log
	command.Stderr = log
	err = command.Start()
	if err == nil {
		n.started = append(n.started, command)
	}
	return errors.Join(err, log.Close())
}

func (n *Node) spawnInside(program string, args ...string) error {
	return n.spawn(program, n.inside(append([]string{program}, args...)...))
}

func finish(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

// retry runs a command on the Node until it succeeds.
func (n *Node) retry(args ...string) error {
	var last error
	_ = wait.PollUntilContextTimeout(context.Background(), 250*time.Millisecond, 3*time.Minute, true,
		func(context.Context) (bool, error) {
			last = finish(n.inside(args...))
			return last == nil, nil
		})
	return last
}

// Stop ends every process of the cluster, and returns when they are gone.
func (n *Node) Stop() {
	if n.seal == nil {
		return
	}
	_ = n.lifeline.Close()
	_ = n.seal.Wait()
	for _, command := range n.started {
		_ = command.Process.Kill() // only the relay is left
		_ = command.Wait()
	}
}

// LogTails returns the end of each program's log.
func (n *Node) LogTails() string {
	var tails strings.Builder
	logs, _ := filepath.Glob(n.path("*.log"))
	for _, path := range logs {
		log, _ := os.ReadFile(path)
		fmt.Fprintf(&tails, "--- %s\n%s\n", filepath.Base(path), log[max(0, len(log)-1000):])
	}
	return tails.String()
}

package controlplane

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

const (
	// Image is on every Node: busybox, with "ok" in /www/index.html.
	Image = "example.test/toolbox:1"
	// PodRange holds the address of every Pod.
	PodRange = "10.244.0.0/21"
	// SecondNodeTaint keeps Pods off the second Node, unless they tolerate it or name the Node.
	SecondNodeTaint = "example.test/second"

	serviceRange = "10.96.0.0/16"
)

// Node is a whole cluster: containers run, probes fire and packets flow. It starts with one
// machine and can get a second. It has no link to the outside, but for the relays that it starts.
type Node struct {
	*Plane
	// First runs the control plane. Second is nil until AddSecond is called.
	First, Second *Machine

	prefix  string
	apiPort int
	relay   *exec.Cmd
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
	n.First = &Machine{Name: "node-1", Address: "192.0.2.10", Pods: "10.244.0.0/22", cluster: n}
	if err := n.install(release); err != nil {
		return nil, err
	}
	steps := []func() error{n.First.seal, n.addLink, n.startControlPlane, n.First.startKubelet, n.startDNS}
	for _, step := range steps {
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
	if err := n.First.writeFiles(); err != nil {
		return err
	}
	return finish(exec.Command("bash", n.First.path("install.sh"), n.prefix, release, Image))
}

// addLink gives the first machine a link with both ends inside it, so that no packet can leave.
func (n *Node) addLink() error {
	if err := n.First.Run("ip link add eth0 type veth peer nowhere; ip link set nowhere up"); err != nil {
		return err
	}
	return n.First.configureLink()
}

// AddSecond starts the second Node, unless it runs. It gets the loose end of the first one's link.
func (n *Node) AddSecond() error {
	if n.Second != nil {
		return nil
	}
	second := &Machine{Name: "node-2", Address: "192.0.2.11", Pods: "10.244.4.0/22", cluster: n}
	n.Second = second
	connect := func() error {
		moveLink := exec.Command("nsenter", fmt.Sprint("--target=", n.First.init.Process.Pid), "--net",
			"ip", "link", "set", "nowhere", "netns", fmt.Sprint(second.init.Process.Pid), "name", "eth0")
		moveLink.Env = second.environment()
		return errors.Join(finish(moveLink), second.configureLink(),
			n.First.AddRouteTo(second), second.AddRouteTo(n.First),
			second.spawn("socat", n.apiRelayArgs()...))
	}
	awaitReady := func() error { return second.retry("kubectl wait node/node-2 --for=condition=Ready") }
	for _, step := range []func() error{second.writeFiles, second.seal, connect, second.startKubelet, awaitReady} {
		if err := step(); err != nil {
			return fmt.Errorf("the second Node did not start: %w\n%s", err, n.LogTails())
		}
	}
	return nil
}

// Stop ends every process of the cluster, and returns when they are gone.
func (n *Node) Stop() {
	if n.Second != nil {
		n.Second.stop()
	}
	n.First.stop()
	if n.relay != nil {
		_ = n.relay.Process.Kill() // it may have died by itself
		_ = n.relay.Wait()
	}
}

// LogTails returns the end of each program's log.
func (n *Node) LogTails() string {
	var tails strings.Builder
	logs, _ := filepath.Glob(n.path("*/*.log"))
	for _, path := range logs {
		log, _ := os.ReadFile(path)
		fmt.Fprintf(&tails, "--- %s\n%s\n", strings.TrimPrefix(path, n.dir), log[max(0, len(log)-1000):])
	}
	return tails.String()
}

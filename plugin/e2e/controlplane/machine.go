package controlplane

import (
	"bufio"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

//go:embed node
var nodeFiles embed.FS

// Machine is one Node of a cluster. It is sealed in network, mount and PID namespaces of its own.
type Machine struct {
	Name, Address string
	// Pods is the range of its Pods' addresses.
	Pods string

	cluster *Node
	init    *exec.Cmd
	// lifeline is the input of init. When it is closed, or this process dies, the machine ends.
	lifeline io.Closer
	started  []*exec.Cmd
}

func (m *Machine) path(name string) string { return filepath.Join(m.cluster.dir, m.Name, name) }

// writeFiles copies the folder node into the machine's folder, and fills in what its files leave open.
func (m *Machine) writeFiles() error {
	values := strings.NewReplacer(
		"${PREFIX}", m.cluster.prefix, "${DIR}", m.path(""), "${IMAGE}", Image, "${PODS}", m.Pods)
	files, err := nodeFiles.ReadDir("node")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(m.path(""), 0o700); err != nil {
		return err
	}
	for _, file := range files {
		text, err := nodeFiles.ReadFile("node/" + file.Name())
		if err != nil {
			return err
		}
		if err := os.WriteFile(m.path(file.Name()), []byte(values.Replace(string(text))), 0o700); err != nil {
			return err
		}
	}
	return nil
}

func (m *Machine) environment() []string {
	return []string{"HOME=" + m.path(""), "KUBECONFIG=" + m.cluster.Kubeconfig,
		"PATH=" + m.cluster.Bin + ":" + m.cluster.prefix + "/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
}

func (m *Machine) seal() error {
	seal := exec.Command("unshare", "--net", "--mount", "--pid", "--uts", "--ipc", "--fork", "--kill-child",
		"--mount-proc", "bash", m.path("seal.sh"), m.Name)
	seal.Env = m.environment()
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
	m.init = seal
	m.lifeline = lifeline
	return nil
}

func (m *Machine) configureLink() error {
	return m.Run("ip address add " + m.Address + "/24 dev eth0; ip link set eth0 up; ip route add default dev eth0")
}

// AddRouteTo tells the machine the way to the Pods of another.
func (m *Machine) AddRouteTo(other *Machine) error {
	return m.Run("ip route replace " + other.Pods + " via " + other.Address)
}

// inside returns a command that runs on the machine.
func (m *Machine) inside(args ...string) *exec.Cmd {
	pid := m.init.Process.Pid
	enter := []string{
		fmt.Sprint("--target=", pid), "--net", "--mount", "--uts", "--ipc",
		fmt.Sprintf("--pid=/proc/%d/ns/pid_for_children", pid),
	}
	command := exec.Command("nsenter", append(enter, args...)...)
	command.Env = m.environment()
	return command
}

// Run runs a shell script on the machine.
func (m *Machine) Run(script string) error { return finish(m.inside("sh", "-ec", script)) }

// Signal sends a signal, such as STOP or CONT, to a program of the machine, such as kubelet or kube-proxy.
func (m *Machine) Signal(program, signal string) error {
	return m.Run(fmt.Sprintf(`kill -%s "$(cat /run/%s.pid)"`, signal, program))
}

// Dial opens a TCP connection that starts on the machine. It fits http.Transport.
func (m *Machine) Dial(_ context.Context, _, address string) (net.Conn, error) {
	near, far := net.Pipe()
	relay := m.inside("socat", "-", "TCP:"+address+",connect-timeout=10")
	relay.Stdout = far
	input, err := relay.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := relay.Start(); err != nil {
		return nil, err
	}
	go func() {
		_, _ = io.Copy(input, far)
		_ = input.Close()
	}()
	go func() {
		_ = relay.Wait() // a failure shows as the end of the connection
		_ = far.Close()
	}()
	return near, nil
}

// spawn starts a program on the machine. The shell around it records its process ID for Signal.
func (m *Machine) spawn(program string, args ...string) error {
	log, err := os.Create(m.path(program + ".log"))
	if err != nil {
		return err
	}
	command := m.inside(append([]string{"sh", "-c", `"$0" "$@" & echo $! >"/run/$0.pid"; wait`, program}, args...)...)
	command.Stdout = log
	command.Stderr = log
	err = command.Start()
	if err == nil {
		m.started = append(m.started, command)
	}
	return errors.Join(err, log.Close())
}

func finish(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

// retry runs a shell script on the machine until it succeeds.
func (m *Machine) retry(script string) error {
	var last error
	_ = wait.PollUntilContextTimeout(context.Background(), 500*time.Millisecond, 4*time.Minute, true,
		func(context.Context) (bool, error) {
			last = m.Run(script)
			return last == nil, nil
		})
	return last
}

func (m *Machine) stop() {
	if m.init == nil {
		return
	}
	_ = m.lifeline.Close()
	_ = m.init.Wait()
	for _, command := range m.started {
		_ = command.Wait() // it was killed with the machine
	}
}

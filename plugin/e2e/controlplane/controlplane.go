// Package controlplane runs a real Kubernetes control plane on loopback, for tests.
// A Plane has no kubelet: whoever uses it creates Nodes and writes Pod status. A Node has one.
package controlplane

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const (
	etcd              = "etcd"
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"

	// Admin may do anything. Viewer may do nothing until a binding says so.
	// Each is also the name of a context in the kubeconfig, of which Admin is current.
	Admin  = "admin"
	Viewer = "viewer"
)

// Plane is a running control plane.
type Plane struct {
	Minor int
	// Bin holds this release's kubectl.
	Bin        string
	Kubeconfig string
	// Config is the admin's, without a rate limit.
	Config *rest.Config

	// serverName is the name in the API server's certificate, where that lacks its address.
	serverName string

	dir     string
	args    map[string][]string
	running map[string]*exec.Cmd
}

// Start installs a release, such as 1.34.3, unless it is cached, and starts it with its state in dir.
func Start(release, dir string) (*Plane, error) {
	parsed, err := version.ParseSemantic(release)
	if err != nil {
		return nil, err
	}
	p := &Plane{Minor: int(parsed.Minor()), Kubeconfig: filepath.Join(dir, "kubeconfig"), dir: dir,
		running: map[string]*exec.Cmd{}}
	p.Bin, err = install(release, p.Minor)
	if err != nil {
		return nil, err
	}
	err = p.configure()
	if err == nil {
		err = errors.Join(p.start(etcd), p.StartAPIServer())
	}
	if err == nil {
		err = errors.Join(p.StartControllers(), p.start(scheduler))
	}
	if err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func freePorts(count int) ([]int, error) {
	var ports []int
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() //nolint:errcheck // held to the end, so that the ports differ
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

func (p *Plane) path(name string) string { return filepath.Join(p.dir, name) }

func (p *Plane) configure() error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	clients, peers := fmt.Sprintf("http://127.0.0.1:%d", ports[0]), fmt.Sprintf("http://127.0.0.1:%d", ports[1])
	p.args = map[string][]string{
		etcd: {
			"--data-dir=" + p.path("etcd"), "--unsafe-no-fsync", "--listen-client-urls=" + clients,
			"--advertise-client-urls=" + clients,
			"--listen-peer-urls=" + peers, "--initial-advertise-peer-urls=" + peers,
			"--initial-cluster=default=" + peers,
		},
		apiServer: p.apiServerArgs(clients, ports[2]),
		// Without kubelets, these two would evict every Pod, and collect those on missing Nodes.
		controllerManager: append(p.componentArgs(),
			"--controllers=*,-nodelifecycle,-podgc", "--service-account-private-key-file="+p.path("sa.key")),
		scheduler: p.componentArgs(),
	}
	return p.writeCredentials(fmt.Sprintf("https://127.0.0.1:%d", ports[2]))
}

// componentArgs are those that the controller manager and the scheduler share.
func (p *Plane) componentArgs() []string {
	args := []string{
		"--kubeconfig=" + p.Kubeconfig, "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=500", "--kube-api-burst=1000",
	}
	if p.Minor < 23 {
		args = append(args, "--port=0")
	}
	return args
}

func (p *Plane) apiServerArgs(etcdURL string, port int) []string {
	args := []string{
		"--etcd-servers=" + etcdURL, "--bind-address=127.0.0.1", fmt.Sprintf("--secure-port=%d", port),
		"--cert-dir=" + p.path("certs"),
		"--advertise-address=192.0.2.1", // only ever written into default/kubernetes, which refuses loopback
		"--token-auth-file=" + p.path("tokens.csv"), "--authorization-mode=RBAC",
		"--service-account-key-file=" + p.path("sa.key"),
		"--enable-aggregator-routing", // a webhook without endpoints then fails at once, and no cluster IP is dialled
		"--allow-privileged", "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
	}
	if p.Minor >= 20 {
		args = append(args, "--service-account-signing-key-file="+p.path("sa.key"),
			"--service-account-issuer=https://kubernetes.default.svc")
	} else {
		args = append(args, "--insecure-port=0")
	}
	if p.DualStack() {
		return append(args, "--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112")
	}
	return append(args, "--service-cluster-ip-range=10.96.0.0/16")
}

// DualStack reports whether Services may be IPv6.
func (p *Plane) DualStack() bool { return p.Minor >= 23 }

func (p *Plane) writeCredentials(server string) error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	config := clientcmdapi.NewConfig()
	config.Clusters["test"] = &clientcmdapi.Cluster{
		Server: server, TLSServerName: p.serverName, CertificateAuthority: p.path("certs/apiserver.crt"),
	}
	for _, user := range []string{Admin, Viewer} {
		config.AuthInfos[user] = &clientcmdapi.AuthInfo{Token: rand.Text()}
		config.Contexts[user] = &clientcmdapi.Context{Cluster: "test", AuthInfo: user}
	}
	config.CurrentContext = Admin
	p.Config = &rest.Config{
		Host: server, BearerToken: config.AuthInfos[Admin].Token, QPS: -1, WarningHandler: rest.NoWarnings{},
		TLSClientConfig: rest.TLSClientConfig{CAFile: config.Clusters["test"].CertificateAuthority,
			ServerName: p.serverName},
	}
	tokens := fmt.Sprintf("%s,%s,1,system:masters\n%s,%s,2\n", config.AuthInfos[Admin].Token, Admin,
		config.AuthInfos[Viewer].Token, Viewer)
	return errors.Join(
		os.WriteFile(p.path("sa.key"), pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY",
			Bytes: x509.MarshalPKCS1PrivateKey(key)}), 0o600),
		os.WriteFile(p.path("tokens.csv"), []byte(tokens), 0o600),
		clientcmd.WriteToFile(*config, p.Kubeconfig))
}

func (p *Plane) start(program string) error {
	log, err := os.Create(p.path(program + ".log"))
	if err != nil {
		return err
	}
	command := exec.Command(filepath.Join(p.Bin, program), p.args[program]...)
	command.Stdout, command.Stderr, command.SysProcAttr = log, log, diesWithParent
	err = command.Start()
	if err == nil {
		p.running[program] = command
	}
	return errors.Join(err, log.Close())
}

func (p *Plane) stop(program string) {
	if command := p.running[program]; command != nil {
		_ = command.Process.Kill() // it may have died by itself
		_ = command.Wait()
		delete(p.running, program)
	}
}

// StartAPIServer starts the API server and waits until it serves.
func (p *Plane) StartAPIServer() error {
	if err := p.start(apiServer); err != nil {
		return err
	}
	err := wait.PollUntilContextTimeout(context.Background(), 100*time.Millisecond, 2*time.Minute, true,
		func(ctx context.Context) (bool, error) {
			client, err := kubernetes.NewForConfig(p.Config) // fails until the server has written its certificate
			return err == nil && client.Discovery().RESTClient().Get().AbsPath("/healthz").Do(ctx).Error() == nil, nil
		})
	if err != nil {
		log, _ := os.ReadFile(p.path(apiServer + ".log"))
		return fmt.Errorf("the API server did not start: %w\n%s", err, log[max(0, len(log)-2000):])
	}
	return nil
}

// StopAPIServer kills the API server. Its state stays in etcd.
func (p *Plane) StopAPIServer() { p.stop(apiServer) }

// StartControllers starts kube-controller-manager.
func (p *Plane) StartControllers() error { return p.start(controllerManager) }

// StopControllers kills kube-controller-manager.
func (p *Plane) StopControllers() { p.stop(controllerManager) }

// Stop kills every process of the control plane.
func (p *Plane) Stop() {
	for _, program := range []string{scheduler, controllerManager, apiServer, etcd} {
		p.stop(program)
	}
}

package controlplane

import (
	"errors"
	"fmt"
	"os/exec"
)

func (n *Node) startControlPlane() error {
	ports, err := freePorts(1)
	if err != nil {
		return err
	}
	// With the same port on both sides of the seal, one kubeconfig serves both.
	port := ports[0]
	n.apiPort = port
	n.serverName = "kubernetes"
	if err := n.writeCredentials(fmt.Sprintf("https://127.0.0.1:%d", port)); err != nil {
		return err
	}
	key := n.path("sa.key")
	err = errors.Join(
		n.First.spawn(etcd, "--data-dir=/var/lib/etcd", "--unsafe-no-fsync"),
		n.First.spawn(apiServer, "--etcd-servers=http://127.0.0.1:2379", "--advertise-address="+n.First.Address,
			fmt.Sprint("--secure-port=", port), "--cert-dir="+n.path("certs"), "--allow-privileged",
			"--token-auth-file="+n.path("tokens.csv"), "--authorization-mode=RBAC",
			"--service-cluster-ip-range="+serviceRange, "--kubelet-preferred-address-types=InternalIP",
			"--service-account-key-file="+key, "--service-account-signing-key-file="+key,
			"--service-account-issuer=https://kubernetes.default.svc"),
		n.startRelay())
	if err != nil {
		return err
	}
	if err := n.First.retry("kubectl get --raw=/readyz"); err != nil {
		return err
	}
	return errors.Join(
		n.First.spawn(controllerManager, append(n.componentArgs(),
			"--service-account-private-key-file="+key, "--root-ca-file="+n.path("certs/apiserver.crt"),
			"--flex-volume-plugin-dir="+n.path("volume-plugins"))...), // or it makes one in /usr/libexec
		n.First.spawn(scheduler, n.componentArgs()...))
}

// startRelay carries the API server's port across the seal, through a socket in the file system.
func (n *Node) startRelay() error {
	relay := exec.Command("socat", n.apiRelayArgs()...)
	relay.SysProcAttr = diesWithParent
	if err := relay.Start(); err != nil {
		return err
	}
	n.relay = relay
	return n.First.spawn("socat", "UNIX-LISTEN:"+n.path("api.sock")+",fork,backlog=128",
		fmt.Sprintf("TCP:127.0.0.1:%d,nodelay", n.apiPort))
}

// apiRelayArgs make socat offer the API server on the loopback of wherever it runs.
func (n *Node) apiRelayArgs() []string {
	return []string{
		fmt.Sprintf("TCP-LISTEN:%d,bind=127.0.0.1,fork,nodelay,backlog=128", n.apiPort),
		"UNIX-CONNECT:" + n.path("api.sock"),
	}
}

// LoadImage imports an archive in the format of `docker save`.
func (m *Machine) LoadImage(archive string) error {
	return m.retry(fmt.Sprintf("ctr --namespace=k8s.io images import '%s'", archive))
}

func (m *Machine) startKubelet() error {
	if err := m.spawn("containerd", "--config="+m.path("containerd.toml")); err != nil {
		return err
	}
	if err := m.LoadImage(m.cluster.prefix + "/image.tar"); err != nil {
		return err
	}
	kubeconfig := "--kubeconfig=" + m.cluster.Kubeconfig
	args := []string{kubeconfig, "--config=" + m.path("kubelet.yaml"), "--node-ip=" + m.Address}
	if m == m.cluster.Second {
		args = append(args, "--register-with-taints="+SecondNodeTaint+"=:NoSchedule")
	}
	if err := m.spawn("kubelet", args...); err != nil {
		return err
	}
	if err := m.retry("kubectl get node " + m.Name); err != nil {
		return err
	}
	return errors.Join(
		// The size of the connection table is the machine's, so kube-proxy is told to leave it.
		m.spawn("kube-proxy", kubeconfig, "--cluster-cidr="+PodRange, "--conntrack-max-per-core=0",
			"--oom-score-adj=0"),
		m.spawn("kube-router", kubeconfig, "--run-router=false", "--run-service-proxy=false",
			"--service-cluster-ip-range="+serviceRange))
}

func (n *Node) startDNS() error {
	apply := fmt.Sprintf("kubectl --namespace=kube-system apply --filename='%s'", n.First.path("dns.yaml"))
	if err := n.First.retry(apply); err != nil {
		return err
	}
	return n.First.Run("kubectl --namespace=kube-system rollout status deploy/coredns --timeout=4m")
}

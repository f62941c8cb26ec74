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
	n.serverName = "kubernetes"
	if err := n.writeCredentials(fmt.Sprintf("https://127.0.0.1:%d", port)); err != nil {
		return err
	}
	key := n.path("sa.key")
	err = errors.Join(
		n.spawnInside(etcd, "--data-dir=/var/lib/etcd", "--unsafe-no-fsync"),
		n.spawnInside(apiServer, "--etcd-servers=http://127.0.0.1:2379", "--advertise-address="+nodeAddress,
			fmt.Sprint("--secure-port=", port), "--cert-dir="+n.path("certs"), "--allow-privileged",
			"--token-auth-file="+n.path("tokens.csv"), "--authorization-mode=RBAC",
			"--service-cluster-ip-range="+serviceRange, "--kubelet-preferred-address-types=InternalIP",
			"--service-account-key-file="+key, "--service-account-signing-key-file="+key,
			"--service-account-issuer=https://kubernetes.default.svc"),
		n.spawnInside("containerd", "--config="+n.path("containerd.toml")),
		n.startRelay(port))
	if err != nil {
		return err
	}
	if err := n.retry("ctr", "--namespace=k8s.io", "images", "import", n.prefix+"/image.tar"); err != nil {
		return err
	}
	if err := n.retry("kubectl", "get", "--raw=/readyz"); err != nil {
		return err
	}
	return errors.Join(
		n.spawnInside(controllerManager, append(n.componentArgs(),
			"--service-account-private-key-file="+key, "--root-ca-file="+n.path("certs/apiserver.crt"),
			"--flex-volume-plugin-dir="+n.path("volume-plugins"))...), // or it makes one in /usr/libexec
		n.spawnInside(scheduler, n.componentArgs()...))
}

// startRelay carries the API server's port across the seal, through a socket in the file system.
func (n *Node) startRelay(port int) error {
	socket := n.path("api.sock")
	outside := exec.Command("socat", fmt.Sprintf("TCP-LISTEN:%d,bind=127.0.0.1,fork,nodelay,backlog=128", port),
		"UNIX-CONNECT:"+socket)
	outside.SysProcAttr = diesWithParent
	return errors.Join(
		n.spawnInside("socat", "UNIX-LISTEN:"+socket+",fork,backlog=128",
			fmt.Sprintf("TCP:127.0.0.1:%d,nodelay", port)),
		n.spawn("relay", outside))
}

func (n *Node) startKubelet() error {
	kubeconfig := "--kubeconfig=" + n.Kubeconfig
	err := n.spawnInside("kubelet", kubeconfig, "--config="+n.path("kubelet.yaml"), "--node-ip="+nodeAddress)
	if err != nil {
		return err
	}
	if err := n.retry("kubectl", "get", "node", "node-1"); err != nil {
		return err
	}
	return errors.Join(
		// The size of the connection table is the machine's, so kube-proxy is told to leave it.
		n.spawnInside("kube-proxy", kubeconfig, "--cluster-cidr="+PodRange, "--conntrack-max-per-core=0",
			"--oom-score-adj=0"),
		n.spawnInside("kube-router", kubeconfig, "--run-router=false", "--run-service-proxy=false",
			"--service-cluster-ip-range="+serviceRange))
}

func (n *Node) startDNS() error {
	if err := n.retry("kubectl", "--namespace=kube-system", "apply", "--filename="+n.path("dns.yaml")); err != nil {
		return err
	}
	return finish(n.inside("kubectl", "--namespace=kube-system", "rollout", "status", "deploy/coredns", "--timeout=3m"))
}

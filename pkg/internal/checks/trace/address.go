package trace

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
)

// address finds whose an address is. It looks in the client's namespace before it reads all.
func (w *walk) address(ip netip.Addr) outcome {
	w.to.ip = ip.Unmap()
	if ip.IsLoopback() {
		return unknown(ip.String() + " never leaves the client's Pod").asDeadEnd()
	}
	read := true
	for _, namespace := range []string{w.client.Ref.Namespace, ""} {
		read = w.Snap.Need(snapshot.In(kinds.Service, namespace))
		if found, ok := w.serviceAt(namespace); ok {
			return found
		}
		read = read && w.Snap.Need(snapshot.In(kinds.Pod, namespace))
		w.to.pod = w.podAt(w.to.ip, namespace)
		if w.to.pod != nil {
			return passed(fmt.Sprintf("%s is Pod %s/%s", ip, w.to.pod.Namespace, w.to.pod.Name))
		}
	}
	if found, ok := w.nodePort(); ok {
		return found
	}
	if !read || !w.Snap.FromServer() && ip.IsPrivate() {
		return unknown(ip.String() + " is no Service or Pod among those that were read").asDeadEnd()
	}
	return unknown(ip.String() + " is no Service's or Pod's address")
}

func (w *walk) isDialled(address string) bool {
	ip, err := netip.ParseAddr(address)
	return err == nil && ip == w.to.ip
}

func (w *walk) serviceAt(namespace string) (found outcome, ok bool) {
	var sharing []*corev1.Service // Services may share an external address, on different ports
	for _, service := range snapshot.List[*corev1.Service](w.Snap, kinds.Service, namespace) {
		if w.isDialled(service.Spec.ClusterIP) || slices.ContainsFunc(service.Spec.ClusterIPs, w.isDialled) {
			w.arriveAt(service)
			return passed(fmt.Sprintf("%s is Service %s/%s", w.to.ip, service.Namespace, service.Name)), true
		}
		balancers := lists.Map(service.Status.LoadBalancer.Ingress, func(i corev1.LoadBalancerIngress) string {
			return i.IP
		})
		if slices.ContainsFunc(slices.Concat(service.Spec.ExternalIPs, balancers), w.isDialled) {
			sharing = append(sharing, service)
		}
	}
	service, ok := lists.Find(sharing, func(service *corev1.Service) bool {
		isTarget := func(port corev1.ServicePort) bool { return port.Port == w.target.Port }
		return slices.ContainsFunc(service.Spec.Ports, isTarget)
	})
	if !ok {
		return outcome{}, false
	}
	w.arriveAt(service)
	w.to.external = true
	summary := fmt.Sprintf("%s is an external address of Service %s/%s", w.to.ip, service.Namespace, service.Name)
	return passed(summary), true
}

// podAt leaves out host-network Pods, which share their Node's address.
func (w *walk) podAt(ip netip.Addr, namespace string) *corev1.Pod {
	pod, _ := lists.Find(snapshot.List[*corev1.Pod](w.Snap, kinds.Pod, namespace), func(pod *corev1.Pod) bool {
		return !pod.Spec.HostNetwork && !snapshot.IsFinished(pod) && !w.Snap.IsUndeployed(pod) &&
			slices.Contains(resolve.PodIPs(pod), ip.String())
	})
	return pod
}

func (w *walk) nodePort() (found outcome, ok bool) {
	isTarget := func(port corev1.ServicePort) bool { return port.NodePort == w.target.Port && port.NodePort != 0 }
	service, ok := lists.Find(snapshot.List[*corev1.Service](w.Snap, kinds.Service, ""), func(s *corev1.Service) bool {
		return slices.ContainsFunc(s.Spec.Ports, isTarget)
	})
	if !ok {
		return outcome{}, false
	}
	if !w.Snap.Need(snapshot.In(kinds.Node, "")) || !w.Snap.Holds(kinds.Node, "status.addresses") {
		return unknown(w.to.ip.String() + " may be a Node's address, but those were not read").asDeadEnd(), true
	}
	node, ok := lists.Find(snapshot.List[*corev1.Node](w.Snap, kinds.Node, ""), func(node *corev1.Node) bool {
		isDialled := func(address corev1.NodeAddress) bool { return w.isDialled(address.Address) }
		return slices.ContainsFunc(node.Status.Addresses, isDialled)
	})
	if !ok {
		return outcome{}, false
	}
	w.arriveAt(service)
	w.to.node = node.Name
	w.to.external = true
	return passed(fmt.Sprintf("a node port of Service %s/%s on %s", service.Namespace, service.Name, node.Name)), true
}

package trace

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file is the name step for a target that is an IP address.

// addressIndex finds whose an address is.
type addressIndex struct {
	services map[netip.Addr]*corev1.Service
	// external has the addresses of load balancers, and externalIPs. Services may share one, on different ports.
	external map[netip.Addr][]*corev1.Service
	// pods leaves out host-network Pods, which have their Node's address.
	pods map[netip.Addr]*corev1.Pod
	// networks are the ranges that the known cluster IPs are in.
	networks map[netip.Prefix]bool
}

func (t Tracer) addresses() *addressIndex { return snapshot.Once(t.Snap, indexAddresses) }

func indexAddresses(snap *snapshot.Snapshot) *addressIndex {
	x := &addressIndex{
		services: map[netip.Addr]*corev1.Service{}, external: map[netip.Addr][]*corev1.Service{},
		pods: map[netip.Addr]*corev1.Pod{}, networks: map[netip.Prefix]bool{},
	}
	for _, service := range snapshot.List[*corev1.Service](snap, kinds.Service, "") {
		for _, ip := range parseIPs(append([]string{service.Spec.ClusterIP}, service.Spec.ClusterIPs...)) {
			x.services[ip] = service
			x.networks[networkOf(ip)] = true
		}
		external := slices.Clone(service.Spec.ExternalIPs)
		for _, point := range service.Status.LoadBalancer.Ingress {
			external = append(external, point.IP)
		}
		for _, ip := range parseIPs(external) {
			x.external[ip] = append(x.external[ip], service)
		}
	}
	for _, pod := range snapshot.List[*corev1.Pod](snap, kinds.Pod, "") {
		if !pod.Spec.HostNetwork && !snapshot.IsFinished(pod) && !snap.IsUndeployed(pod) {
			for _, ip := range parseIPs(resolve.PodIPs(pod)) {
				x.pods[ip] = pod
			}
		}
	}
	return x
}

func parseIPs(texts []string) []netip.Addr {
	var ips []netip.Addr
	for _, text := range texts {
		if ip, err := netip.ParseAddr(text); err == nil {
			ips = append(ips, ip)
		}
	}
	return ips
}

// networkOf returns the widest range that the API server hands out cluster IPs from.
func networkOf(ip netip.Addr) netip.Prefix {
	const hostBits = 20
	network, _ := ip.Prefix(ip.BitLen() - hostBits)
	return network
}

// serviceWithIP looks in other namespaces only for an address that is near the cluster IPs that are known.
func (t Tracer) serviceWithIP(ip netip.Addr) *corev1.Service {
	service := t.addresses().services[ip]
	if service == nil && t.addresses().networks[networkOf(ip)] {
		t.Snap.Want(snapshot.In(kinds.Service, ""))
	}
	return service
}

// address finds whose an address is. It looks in the client's namespace before it reads all.
func (w *walk) address(ip netip.Addr) outcome {
	w.to.ip = ip.Unmap()
	if ip.IsLoopback() {
		return unknown(ip.String() + " never leaves the client's Pod").asDeadEnd()
	}
	read := true
	for _, namespace := range []string{w.client.Ref.Namespace, ""} {
		if found, ok := w.serviceAt(); ok {
			return found
		}
		read = w.Snap.Need(snapshot.In(kinds.Service, namespace)) && w.Snap.Need(snapshot.In(kinds.Pod, namespace))
		if w.to.pod = w.addresses().pods[w.to.ip]; w.to.pod != nil {
			return passed(fmt.Sprintf("%s is Pod %s/%s", ip, w.to.pod.Namespace, w.to.pod.Name))
		}
	}
	if found, ok := w.nodeAddress(); ok {
		return found
	}
	// The address is known to be no Node's, on which a program could have the port.
	if services := w.addresses().external[w.to.ip]; len(services) > 0 && read && w.knowsNodes() {
		return w.arriveFromOutside(services[0])
	}
	if !read || ip.IsPrivate() && !w.Snap.HasAll(snapshot.In(kinds.Pod, "")) {
		return unknown(ip.String() + " belongs to no Service or Pod that was read").asDeadEnd()
	}
	return unknown(ip.String() + " is not the address of a Service or a Pod")
}

func (w *walk) serviceAt() (found outcome, ok bool) {
	if service := w.addresses().services[w.to.ip]; service != nil {
		w.arriveAt(service)
		return passed(fmt.Sprintf("%s is Service %s/%s", w.to.ip, service.Namespace, service.Name)), true
	}
	service, ok := lists.Find(w.addresses().external[w.to.ip], func(service *corev1.Service) bool {
		_, offered := portNumbered(service, w.target.Port)
		return offered
	})
	if !ok {
		return outcome{}, false
	}
	return w.arriveFromOutside(service), true
}

func (w *walk) arriveFromOutside(service *corev1.Service) outcome {
	w.arriveAt(service)
	w.to.external = true
	return passed(fmt.Sprintf("%s is an external address of Service %s/%s", w.to.ip, service.Namespace, service.Name))
}

func (w *walk) knowsNodes() bool {
	return w.Snap.Need(snapshot.In(kinds.Node, "")) && w.Snap.Holds(kinds.Node, "status.addresses")
}

func portNumbered(service *corev1.Service, number int32) (corev1.ServicePort, bool) {
	return lists.Find(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Port == number })
}

// withNodePort returns the Service that has a node port, and that port.
func withNodePort(services []*corev1.Service, number int32) (*corev1.Service, corev1.ServicePort) {
	for _, service := range services {
		for _, port := range service.Spec.Ports {
			if port.NodePort == number && number != 0 {
				return service, port
			}
		}
	}
	return nil, corev1.ServicePort{}
}

// nodeAddress is for an address that may be a Node's.
func (w *walk) nodeAddress() (found outcome, ok bool) {
	service, _ := withNodePort(snapshot.List[*corev1.Service](w.Snap, kinds.Service, ""), w.target.Port)
	if service == nil && w.target.Port == 0 {
		return outcome{}, false
	}
	if service != nil && !w.knowsNodes() {
		return unknown(w.to.ip.String() + " may be a Node's address, but those were not read").asDeadEnd(), true
	}
	w.Snap.Try(snapshot.In(kinds.Node, ""))
	node, ok := lists.Find(snapshot.List[*corev1.Node](w.Snap, kinds.Node, ""), func(node *corev1.Node) bool {
		listed := lists.Map(node.Status.Addresses, func(address corev1.NodeAddress) string { return address.Address })
		return slices.Contains(parseIPs(listed), w.to.ip)
	})
	switch {
	case !ok:
		return outcome{}, false
	case service == nil:
		return w.noNodePort(node), true
	}
	w.arriveAt(service)
	w.to.node = node.Name
	w.to.external = true
	return passed(fmt.Sprintf("a node port of Service %s/%s on %s", service.Namespace, service.Name, node.Name)), true
}

// noNodePort is for a port of a Node that no Service has. A program on the Node may still listen there.
func (w *walk) noNodePort(node *corev1.Node) outcome {
	number := w.target.Port
	w.to.node = node.Name
	summary := fmt.Sprintf("%s is Node %s, and no Service has the node port %d", w.to.ip, node.Name, number)
	found := unknown(summary + "; a program on the Node may still listen there")
	found.deadEnd = len(w.client.Pods) == 0 // a client's egress can still be judged
	services := lists.Filter(snapshot.List[*corev1.Service](w.Snap, kinds.Service, ""), func(s *corev1.Service) bool {
		_, offered := portNumbered(s, number)
		return offered && (w.client.Ref.Namespace == "" || s.Namespace == w.client.Ref.Namespace)
	})
	if len(services) == 0 {
		return found
	}
	finding := report.Finding{
		Code: report.PortNotOffered, Severity: report.SeverityWarning, Objects: []report.Object{snapshot.Ref(node)},
		Message: fmt.Sprintf("A Service is open on a Node's address only at a node port, and %d is not one.", number),
		Fix: &report.Fix{Summary: "Use a node port. A Service of type ClusterIP has none: make it a NodePort " +
			"or a LoadBalancer, put a route in front of it, or use kubectl port-forward."},
	}
	for _, service := range lists.First(services, servicesShown) {
		port, _ := portNumbered(service, number)
		text := fmt.Sprintf("has the port %d, and is of type ClusterIP", number)
		if port.NodePort != 0 {
			text = fmt.Sprintf("has the port %d, with the node port %d", number, port.NodePort)
		}
		finding.Facts = append(finding.Facts, findings.Fact("Service "+service.Namespace+"/"+service.Name, text))
		finding.Objects = append(finding.Objects, snapshot.Ref(service))
	}
	found.findings = []report.Finding{finding}
	return found
}

// servicesShown is how many of the Services that have a port a finding lists.
const servicesShown = 3

// nodePortElsewhere is for a node port on the address of a Pod or a Service, where it does not exist.
func (w *walk) nodePortElsewhere(services []*corev1.Service, whose string) (found outcome, ok bool) {
	service, port := withNodePort(services, w.dialed.Number)
	if service == nil {
		return outcome{}, false
	}
	summary := fmt.Sprintf("%d is a node port, which exists only on the address of a Node", w.dialed.Number)
	return failed(summary, report.Finding{
		Code: report.PortNotOffered, Severity: report.SeverityError, Objects: w.objects(),
		Message: fmt.Sprintf("%d is a node port of Service %s. It exists on the address of each Node, and %s is %s.",
			port.NodePort, service.Name, w.target.Host, whose),
		Fix: &report.Fix{Summary: fmt.Sprintf("Inside the cluster, use %s.%s:%d. From outside, use a Node's address.",
			service.Name, service.Namespace, port.Port)},
	}).asDeadEnd(), true
}

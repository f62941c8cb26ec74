package listener

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// State is what became of traffic to one port of one Pod.
type State int

// The states. A Pod is pending until the provider has answered.
const (
	pending State = iota
	Unknown
	Listening
	Refusing
)

// Observation is what was found out about one port of one Pod.
type Observation struct {
	Pod *corev1.Pod
	// Target is where the Service sends the traffic.
	Target Socket
	State  State
	// Why says why the state is Unknown.
	Why string
	// Reason is set for a Pod that is Refusing.
	Reason report.Reason
	// Sockets are those of a refusing Pod's application, as far as they were seen.
	Sockets []Socket
	// FromTables is true if the socket tables were read, so that Sockets is complete.
	FromTables bool
}

func (o Observation) unknown(why string) Observation {
	o.State = Unknown
	o.Why = why
	return o
}

func (o Observation) listening() Observation {
	o.State = Listening
	return o
}

func (o Observation) refusing(reason report.Reason, sockets []Socket) Observation {
	o.State = Refusing
	o.Reason = reason
	o.Sockets = sockets
	return o
}

// observe finds the state of a target: from the socket tables if they can be read, or else by connecting.
func observe(snap *snapshot.Snapshot, o Observation, servicePort corev1.ServicePort) Observation {
	tables, tried := askForTables(snap, o.Pod)
	switch {
	case !tried:
		return o
	case o.Target.Protocol == corev1.ProtocolSCTP:
		return o.unknown("SCTP cannot be probed")
	case runsVirtualMachine(o.Pod):
		return o.unknown("the listener is inside a virtual machine")
	case tables.Problem != "":
		return judgeByConnecting(snap, o, servicePort, "exec: "+tables.Problem)
	}
	return judgeSockets(o, snapshot.ValueOf[[]Socket](tables))
}

// containersTried bounds the search for a container that has cat.
const containersTried = 4

func askForTables(snap *snapshot.Snapshot, pod *corev1.Pod) (snapshot.Answer, bool) {
	ask := func(container *corev1.Container) (snapshot.Answer, bool) {
		return snap.Ask(snapshot.Question{
			Topic: snapshot.Sockets, Namespace: pod.Namespace, Pod: pod.Name, Container: container.Name,
		})
	}
	containers := lists.First(snapshot.LongRunning(&pod.Spec), containersTried)
	if len(containers) == 0 {
		return snapshot.Answer{}, false
	}
	answer, tried := ask(containers[0])
	if !answer.TryAnother {
		return answer, tried
	}
	for _, container := range containers[1:] {
		other, otherTried := ask(container)
		if otherTried && other.Problem == "" {
			return other, true
		}
		tried = tried && otherTried
	}
	return answer, tried
}

// firstEphemeralPort starts the range from which Linux gives ports to clients.
const firstEphemeralPort = 32768

func judgeSockets(o Observation, sockets []Socket) Observation {
	o.FromTables = true
	target := o.Target
	onPort := lists.Filter(sockets, func(s Socket) bool {
		return s.Port == target.Port && s.Protocol == target.Protocol
	})
	arrives := func(s Socket) bool { return s.Accepts(target.Address) || s.Address == asBigEndian(target.Address) }
	if slices.ContainsFunc(onPort, arrives) {
		return o.listening()
	}
	own := lists.Filter(sockets, func(s Socket) bool { return s.Port == target.Port || belongsToApplication(s, o.Pod) })
	isLoopback := func(s Socket) bool { return s.Address.IsLoopback() }
	switch {
	case traits.IsBehindProxy(&o.Pod.Spec) && (len(onPort) > 0 || slices.ContainsFunc(own, isLoopback)):
		return o.unknown("the application listens on loopback, where its mesh sidecar may deliver")
	case len(onPort) > 0 && lists.Every(onPort, isLoopback):
		return o.refusing(report.ReasonLoopbackOnly, onPort)
	case len(onPort) > 0:
		return o.refusing(report.ReasonOtherAddress, onPort)
	case slices.ContainsFunc(own, func(s Socket) bool { return s.Port == target.Port && arrives(s) }):
		return o.refusing(report.ReasonOtherProtocol, own)
	case len(own) > 0:
		return o.refusing(report.ReasonOtherPort, own)
	}
	return o.refusing(report.ReasonNothingListens, nil)
}

// belongsToApplication is false for the sockets of a mesh, of a client and of the Node.
func belongsToApplication(socket Socket, pod *corev1.Pod) bool {
	declared := slices.ContainsFunc(traits.OwnPorts(&pod.Spec), func(port corev1.ContainerPort) bool {
		return port.ContainerPort == socket.Port && port.Protocol == socket.Protocol
	})
	switch {
	case declared:
		return true
	case pod.Spec.HostNetwork, traits.IsMeshPort(socket.Port):
		return false
	}
	return socket.Protocol == corev1.ProtocolTCP || socket.Port < firstEphemeralPort
}

// Reachable returns the sockets that traffic to the Pod's address would arrive at.
func (o Observation) Reachable() []Socket {
	return lists.Filter(o.Sockets, func(s Socket) bool { return s.Accepts(o.Target.Address) })
}

func loopbackFor(address netip.Addr) netip.Addr {
	if address.Is4() {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return netip.IPv6Loopback()
}

// runsVirtualMachine recognizes KubeVirt, whose Pod passes traffic on to a kernel that has tables of its own.
func runsVirtualMachine(pod *corev1.Pod) bool { return pod.Labels["kubevirt.io"] == "virt-launcher" }

package listener

import (
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// If the socket tables cannot be read, we connect to the port. There are two ways, and neither is
// enough alone. Port-forward sends nothing, but it connects to localhost in the Pod. The API server's
// proxy connects to the Pod's address, as a client does, but it sends HTTP and NetworkPolicies apply to it.

// connections are the results of both ways. A way that was not used has neither a state nor a problem.
type connections struct {
	loopback snapshot.Answer
	address  snapshot.Answer
	tried    bool
}

func connectTo(snap *snapshot.Snapshot, pod *corev1.Pod, port int32, scheme string) connections {
	question := snapshot.Question{Topic: snapshot.LoopbackPort, Namespace: pod.Namespace, Pod: pod.Name}
	question.Port = port
	var both connections
	both.loopback, both.tried = snap.Ask(question)
	if scheme == "" || traits.IsBehindProxy(&pod.Spec) { // a sidecar accepts whether the application does or not
		return both
	}
	question.Topic = snapshot.HTTPPort
	question.Scheme = scheme
	var tried bool
	both.address, tried = snap.Ask(question)
	both.tried = both.tried && tried
	return both
}

// judgeByConnecting judges a target without the socket tables. noTables says why they were not read.
func judgeByConnecting(
	snap *snapshot.Snapshot, o Observation, servicePort corev1.ServicePort, noTables string,
) Observation {
	if o.Target.Protocol != corev1.ProtocolTCP {
		return o.unknown(noTables + "; nothing else shows a UDP listener")
	}
	both := connectTo(snap, o.Pod, o.Target.Port, traits.Scheme(&o.Pod.Spec, o.Target.Port, servicePort))
	switch {
	case !both.tried:
		return o
	case both.address.Port == snapshot.PortOpen:
		return o.listening()
	case both.address.Port != snapshot.PortClosed || both.loopback.Problem != "":
		return o.unknown(noTables + "; " + both.doubt())
	case mayBeFiltered(snap, o.Pod):
		return o.unknown(noTables + "; the API server was refused, which a NetworkPolicy may do")
	case both.loopback.Port == snapshot.PortOpen:
		socket := o.Target
		socket.Address = loopbackFor(socket.Address)
		return o.refusing(report.ReasonLoopbackOnly, []Socket{socket})
	}
	return findDeclaredListener(snap, o)
}

// doubt says what the connections showed, when that is not enough.
func (both connections) doubt() string {
	var doubt string
	switch both.loopback.Port {
	case snapshot.PortOpen:
		doubt = "the port is open on localhost"
	case snapshot.PortClosed:
		doubt = "the port is closed on localhost"
	default:
		doubt = "port-forward: " + both.loopback.Problem
	}
	switch {
	case both.address.Problem != "":
		return doubt + "; proxy: " + both.address.Problem
	case both.address.Port == snapshot.PortClosed:
		return doubt + "; the API server was refused at the Pod's address"
	case both.loopback.Problem == "":
		return doubt + ", and the Pod's address was not tried"
	}
	return doubt
}

// mostOtherPorts bounds how many other ports of a Pod are tried.
const mostOtherPorts = 4

// findDeclaredListener looks for the listener on the ports that a refusing Pod declares.
func findDeclaredListener(snap *snapshot.Snapshot, o Observation) Observation {
	others := lists.Filter(traits.OwnPorts(&o.Pod.Spec), func(port corev1.ContainerPort) bool {
		return port.Protocol == corev1.ProtocolTCP && port.ContainerPort != o.Target.Port
	})
	var open []Socket
	for _, port := range lists.First(others, mostOtherPorts) {
		socket := Socket{Protocol: corev1.ProtocolTCP, Port: port.ContainerPort}
		both := connectTo(snap, o.Pod, socket.Port, traits.Scheme(&o.Pod.Spec, socket.Port, corev1.ServicePort{}))
		switch {
		case both.address.Port == snapshot.PortOpen:
			socket.Address = o.Target.Address
			open = append(open, socket)
		case both.loopback.Port == snapshot.PortOpen:
			open = append(open, socket)
		}
	}
	if len(open) > 0 {
		return o.refusing(report.ReasonOtherPort, open)
	}
	return o.refusing(report.ReasonNothingListens, nil)
}

// mayBeFiltered reports whether a policy may be what refused the API server.
// Some network plugins reject a connection in the same way as a closed port.
func mayBeFiltered(snap *snapshot.Snapshot, pod *corev1.Pod) bool {
	if pod.Spec.HostNetwork {
		return false
	}
	if !snap.Need(snapshot.In(kinds.NetworkPolicy, pod.Namespace)) {
		return true
	}
	return len(snapshot.Once(snap, netpol.New).Isolating(netpol.Ingress, pod)) > 0
}

package listener

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Without the tables there are two ways to a port, and each sees half. Port-forward
// dials localhost in the Pod and sends nothing. The API server's proxy dials the
// Pod's address, as a client does, but sends HTTP and is subject to NetworkPolicy.

// knocks are the answers from both ways. One that was not asked has neither a state nor a problem.
type knocks struct {
	loopback snapshot.Answer
	address  snapshot.Answer
	tried    bool
}

func knockOn(snap *snapshot.Snapshot, pod *corev1.Pod, port int32, scheme string) knocks {
	question := snapshot.Question{Topic: snapshot.LoopbackPort, Namespace: pod.Namespace, Pod: pod.Name}
	question.Port = port
	var k knocks
	k.loopback, k.tried = snap.Ask(question)
	if scheme == "" || traits.IsBehindProxy(&pod.Spec) { // a sidecar accepts whether the application does or not
		return k
	}
	question.Topic = snapshot.HTTPPort
	question.Scheme = scheme
	var tried bool
	k.address, tried = snap.Ask(question)
	k.tried = k.tried && tried
	return k
}

// knock judges a target without the tables. noTables says why there are none.
func knock(snap *snapshot.Snapshot, o Observation, servicePort corev1.ServicePort, noTables string) Observation {
	if o.Target.Protocol != corev1.ProtocolTCP {
		return o.unknown(noTables + "; nothing else shows a UDP listener")
	}
	k := knockOn(snap, o.Pod, o.Target.Port, traits.Scheme(&o.Pod.Spec, o.Target.Port, servicePort))
	switch {
	case !k.tried:
		return o
	case k.address.Port == snapshot.PortOpen:
		return o.listening()
	case k.address.Port != snapshot.PortClosed || k.loopback.Problem != "":
		return o.unknown(noTables + "; " + k.doubt())
	case mayBeFiltered(snap, o.Pod):
		return o.unknown(noTables + "; the API server was refused, which a NetworkPolicy may do")
	case k.loopback.Port == snapshot.PortOpen:
		socket := o.Target
		socket.Address = loopbackFor(socket.Address)
		return o.refusing(report.ReasonLoopbackOnly, []Socket{socket})
	}
	return knockOnDeclared(snap, o)
}

// doubt says what the knocks showed, when that is not enough.
func (k knocks) doubt() string {
	var doubt string
	switch k.loopback.Port {
	case snapshot.PortOpen:
		doubt = "the port is open on localhost"
	case snapshot.PortClosed:
		doubt = "the port is closed on localhost"
	default:
		doubt = "port-forward: " + k.loopback.Problem
	}
	switch {
	case k.address.Problem != "":
		return doubt + "; proxy: " + k.address.Problem
	case k.address.Port == snapshot.PortClosed:
		return doubt + "; the API server was refused at the Pod's address"
	case k.loopback.Problem == "":
		return doubt + ", and the Pod's address was not tried"
	}
	return doubt
}

// declaredTried bounds the other ports that are knocked on.
const declaredTried = 4

// knockOnDeclared looks for the listener on the ports that a refusing Pod declares.
func knockOnDeclared(snap *snapshot.Snapshot, o Observation) Observation {
	others := lists.Filter(traits.OwnPorts(&o.Pod.Spec), func(port corev1.ContainerPort) bool {
		return port.Protocol == corev1.ProtocolTCP && port.ContainerPort != o.Target.Port
	})
	var open []Socket
	for _, port := range lists.First(others, declaredTried) {
		socket := Socket{Protocol: corev1.ProtocolTCP, Port: port.ContainerPort}
		k := knockOn(snap, o.Pod, socket.Port, traits.Scheme(&o.Pod.Spec, socket.Port, corev1.ServicePort{}))
		switch {
		case k.address.Port == snapshot.PortOpen:
			socket.Address = o.Target.Address
			open = append(open, socket)
		case k.loopback.Port == snapshot.PortOpen:
			open = append(open, socket)
		}
	}
	if len(open) > 0 {
		return o.refusing(report.ReasonOtherPort, open)
	}
	return o.refusing(report.ReasonNothingListens, nil)
}

// mayBeFiltered reports whether a policy may be what refused the API server.
// Some enforcers reject as a closed port does.
func mayBeFiltered(snap *snapshot.Snapshot, pod *corev1.Pod) bool {
	if pod.Spec.HostNetwork {
		return false
	}
	if !snap.Need(snapshot.In(kinds.NetworkPolicy, pod.Namespace)) {
		return true
	}
	policies := snapshot.List[*networkingv1.NetworkPolicy](snap, kinds.NetworkPolicy, pod.Namespace)
	return slices.ContainsFunc(policies, func(policy *networkingv1.NetworkPolicy) bool {
		selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
		return err != nil || selector.Matches(labels.Set(pod.Labels))
	})
}

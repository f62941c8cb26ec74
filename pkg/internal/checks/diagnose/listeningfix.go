package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/rules/settings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file suggests a fix for a port on which ready Pods do not listen.

// listeningFix fixes the port at an index, on which some Pods refuse.
func listeningFix(f *facts, index int) *report.Fix {
	outcome := f.listeners[index]
	first := outcome.In(listener.Refusing)[0]
	if edit, summary, clear := meantEdit(f, index); clear {
		fix := patchPorts(f, summary, []portEdit{edit})
		for other, outcome := range f.listeners {
			if other != index && outcome.AllRefuse() {
				warning := fmt.Sprintf("Port %d is refused too, and stays so.", outcome.Port.Port)
				fix.Warnings = append(fix.Warnings, warning)
			}
		}
		return fix
	}
	var fix *report.Fix
	switch {
	case first.Reason == report.ReasonLoopbackOnly, first.Reason == report.ReasonOtherAddress:
		return advice("Make the application listen on all addresses (" + wildcardFor(first) +
			"). That is a setting of its own, often called host, bind or listen.")
	case isPlaceholder(f, outcome):
		return advice("If clients take the port from this headless Service, list one that the Pods listen on.")
	case first.Reason == report.ReasonOtherProtocol:
		return advice("Give the Service's port the protocol that the application speaks.")
	case len(outcome.In(listener.Listening)) > 0:
		fix = advice("Other Pods do listen there. Make these do the same, or take them out of the selector.")
	case first.Reason == report.ReasonOtherPort:
		fix = advice("Make the application listen on that port. Change targetPort only if an open one is meant.")
	default:
		fix = advice("The server has not opened its port. A readiness probe would hold traffic back until it does.")
	}
	container := traits.Applications(&first.Pod.Spec)[0]
	fix.InvestigateLine = f.commands.Logs(first.Pod.Namespace, first.Pod.Name, container.Name, false)
	return fix
}

func wildcardFor(o listener.Observation) string {
	if o.Target.Address.Is4() {
		return "0.0.0.0"
	}
	return "::"
}

func otherProtocolOf(protocol corev1.Protocol) corev1.Protocol {
	if protocol == corev1.ProtocolTCP {
		return corev1.ProtocolUDP
	}
	return corev1.ProtocolTCP
}

// meantEdit returns the change that leads the port to a listener, if every Pod agrees on one.
func meantEdit(f *facts, index int) (edit portEdit, summary string, clear bool) {
	outcome := f.listeners[index]
	// The clients of a headless Service connect directly to the Pods, so changing its ports would not help.
	if !outcome.AllRefuse() || resolve.IsHeadless(f.service) {
		return edit, "", false
	}
	port := outcome.Port
	meant, clear := meantSocket(f, port, outcome.Seen[0])
	agrees := func(o listener.Observation) bool {
		socket, clear := meantSocket(f, port, o)
		return clear && socket == meant
	}
	switch {
	case !clear || !lists.Every(outcome.Seen, agrees) || isMeantTwice(f, outcome, meant):
		return edit, "", false
	case meant.Protocol == port.Protocol:
		return portEdit{index, "targetPort", meant.Port}, fmt.Sprintf("Set targetPort to %d.", meant.Port), true
	case port.TargetPort.Type == intstr.String: // the name would no longer resolve
		return edit, "", false
	}
	summary = fmt.Sprintf("Set the port's protocol to %s.", meant.Protocol)
	return portEdit{index, "protocol", meant.Protocol}, summary, true
}

// isMeantTwice reports whether a port of the Service with another target could be meant for the same listener.
func isMeantTwice(f *facts, outcome listener.Outcome, meant listener.Socket) bool {
	return slices.ContainsFunc(f.listeners, func(other listener.Outcome) bool {
		if other.Port.TargetPort == outcome.Port.TargetPort || !other.AllRefuse() {
			return false
		}
		socket, _ := meantSocket(f, other.Port, other.Seen[0])
		return socket == meant
	})
}

// meantSocket returns the one listener of a Pod that a port may have meant, without its address.
func meantSocket(f *facts, port corev1.ServicePort, o listener.Observation) (listener.Socket, bool) {
	if o.Reason == report.ReasonOtherProtocol {
		protocol := otherProtocolOf(port.Protocol)
		return listener.Socket{Protocol: protocol, Port: o.Target.Port}, !f.match.Offers(port.Port, protocol)
	}
	if o.Reason != report.ReasonOtherPort || leadsToAuxiliary(f.service, port, o.Target.Port) {
		return listener.Socket{}, false
	}
	var candidates []listener.Socket
	for _, socket := range o.Reachable() {
		socket = listener.Socket{Protocol: socket.Protocol, Port: socket.Port}
		fits := socket.Protocol == port.Protocol && !hasOtherPurpose(f, port, o, socket)
		if fits && !slices.Contains(candidates, socket) {
			candidates = append(candidates, socket)
		}
	}
	if len(candidates) != 1 {
		return listener.Socket{}, false
	}
	meant := candidates[0]
	wantsTLS := traits.SuggestsTLS(port.Name, port.Port)
	speaksTLS := traits.SuggestsTLS(traits.PortName(&o.Pod.Spec, meant.Port), meant.Port)
	return meant, wantsTLS == speaksTLS || meant.Port == port.Port
}

// leadsToAuxiliary reports whether a Service's port is itself for metrics or the like, and not for the application.
func leadsToAuxiliary(service *corev1.Service, port corev1.ServicePort, target int32) bool {
	return isNamedAuxiliary(service, port) || isAuxiliaryPort(target) && !isForWebClients(port)
}

func isNamedAuxiliary(service *corev1.Service, port corev1.ServicePort) bool {
	return traits.IsAuxiliary(port.Name) || traits.IsMetrics(service.Name)
}

// isAuxiliaryOn reports whether a port of a Pod is for metrics, debugging or the like. It looks at the port's
// name and at the Pod's settings. It also looks at the number, unless the name is a usual one for the main port.
func isAuxiliaryOn(pod *corev1.Pod, number int32) bool {
	name := traits.PortName(&pod.Spec, number)
	isMain := slices.Contains([]string{"http", "https", "web", "grpc"}, name)
	return traits.IsAuxiliary(name) || settings.IsToldAsAuxiliary(pod, number) || isAuxiliaryPort(number) && !isMain
}

// hasOtherPurpose reports whether a listener is, or may be, for something else than a port's traffic.
func hasOtherPurpose(f *facts, port corev1.ServicePort, o listener.Observation, socket listener.Socket) bool {
	pod := o.Pod
	declared := corev1.ContainerPort{ContainerPort: socket.Port, Protocol: socket.Protocol}
	switch {
	case isAuxiliaryOn(pod, socket.Port):
		return true
	case nearmiss.Targets(f.service, pod, declared), isTargetedAsAuxiliary(f, pod, socket.Port):
		return true
	case isForWebClients(port) && traits.IsDataPort(&pod.Spec, socket.Port):
		return true
	case isConfiguredForBoth(pod, port, o.Target.Port, socket):
		return true
	}
	// The socket tables do not say which container listens. We assume that the first container is the
	// application.
	applications := traits.Applications(&pod.Spec)
	declaredByFirst := slices.ContainsFunc(applications[0].Ports, func(p corev1.ContainerPort) bool {
		return p.ContainerPort == socket.Port
	})
	return len(applications) > 1 && !declaredByFirst
}

// isConfiguredForBoth reports whether a Pod is configured both for a listening port and for the target port. Then the
// target port may still open later. A setting counts for more than a declared port, because port declarations
// are often copied from other manifests.
func isConfiguredForBoth(pod *corev1.Pod, port corev1.ServicePort, target int32, socket listener.Socket) bool {
	asTarget := corev1.ServicePort{Protocol: socket.Protocol, TargetPort: intstr.FromInt32(socket.Port)}
	if settings.IsTold(pod, socket.Port) {
		declaresBoth := nearmiss.Declares(&pod.Spec, port) && nearmiss.Declares(&pod.Spec, asTarget)
		return declaresBoth || settings.IsTold(pod, target)
	}
	return nearmiss.Declares(&pod.Spec, port) && showsPort(pod, asTarget)
}

// isTargetedAsAuxiliary reports whether some Service leads to a port under a name such as "metrics".
func isTargetedAsAuxiliary(f *facts, pod *corev1.Pod, number int32) bool {
	for _, service := range f.namespace.ServicesSelecting(pod) {
		for _, port := range service.Spec.Ports {
			target, _ := resolve.TargetOn(&pod.Spec, port, true)
			if target == number && isNamedAuxiliary(service, port) {
				return true
			}
		}
	}
	return false
}

// auxiliaryPorts are the usual ones of SSH, JMX, debuggers, profilers, metrics and admin consoles.
var auxiliaryPorts = []int32{
	22, 1099, 1777, 2019, 2112, 2345, 4369, 5005, 5066, 5678, 6060, 7199, 8222, 9010, 9090, 9091, 10249, 10254, 13133,
	15672, 15692, 19000, 25672, 55679,
}

// isAuxiliaryPort also includes 9100 to 9999, which Prometheus exporters use. The exceptions are 9200 for
// Elasticsearch and 9443 for webhooks.
func isAuxiliaryPort(number int32) bool {
	ofExporters := number >= 9100 && number <= 9999 && number != 9200 && number != 9443
	return ofExporters || slices.Contains(auxiliaryPorts, number)
}

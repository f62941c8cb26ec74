package nearmiss

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file decides which port of a Pod a named targetPort was meant to reach.

// MeantPort returns the declared port that a Service port, whose named target does
// not resolve, was clearly meant for on every Pod. Its protocol may be another.
func (s Service) MeantPort(port corev1.ServicePort, pods []*corev1.Pod) (meant corev1.ContainerPort, found bool) {
	for i, pod := range pods {
		onPod := s.meantOn(port, pod)
		if len(onPod) != 1 || s.MaySelectByAccident(pod) {
			return corev1.ContainerPort{}, false
		}
		if i > 0 && (onPod[0].ContainerPort != meant.ContainerPort || onPod[0].Protocol != meant.Protocol) {
			return corev1.ContainerPort{}, false
		}
		meant = onPod[0]
	}
	return meant, len(pods) > 0
}

// meantOn returns the ports of one Pod that may be meant. If there are several, the caller suggests none.
func (s Service) meantOn(port corev1.ServicePort, pod *corev1.Pod) []corev1.ContainerPort {
	name := port.TargetPort.StrVal
	declared := traits.DeclaredPorts(&pod.Spec)
	withSameName, exists := lists.Find(declared, func(p corev1.ContainerPort) bool { return p.Name == name })
	switch {
	case exists && withSameName.Protocol == port.Protocol: // on a sidecar, which older releases do not see
		return []corev1.ContainerPort{withSameName}
	case exists:
		return s.acrossProtocols(port, withSameName, declared)
	}
	renamed := s.renamed(port, pod)
	if len(renamed) == 1 && !s.suitsAllPorts(port, renamed[0], pod) {
		return nil
	}
	return renamed
}

// suitsAllPorts judges the ports of the Service together. Those that share the target all move to
// the new port, so it must suit each of them. A port with another target is for something else,
// so it must not end up there too.
func (s Service) suitsAllPorts(port corev1.ServicePort, meant corev1.ContainerPort, pod *corev1.Pod) bool {
	return lists.Every(s.object.Spec.Ports, func(other corev1.ServicePort) bool {
		switch {
		case other.TargetPort == port.TargetPort:
			return keepsTLS(other, meant, pod)
		case isVariantOf(meant.Name, port.TargetPort.StrVal):
			return true
		case other.TargetPort.Type == intstr.String && !Declares(&pod.Spec, other):
			return !slices.Contains(s.renamed(other, pod), meant)
		}
		return !leadsTo(other, &pod.Spec, meant)
	})
}

// acrossProtocols is for a port that has the right name and another protocol.
func (s Service) acrossProtocols(
	port corev1.ServicePort, withSameName corev1.ContainerPort, declared []corev1.ContainerPort,
) []corev1.ContainerPort {
	withSameNumber := lists.Filter(declared, func(p corev1.ContainerPort) bool {
		return p.ContainerPort == withSameName.ContainerPort && p.Protocol == port.Protocol
	})
	if s.Offers(port.Port, withSameName.Protocol) { // as DNS does, so the protocol is meant and the name is wrong
		return withSameNumber
	}
	if withSameName.Protocol == corev1.ProtocolTCP && SuggestsUDP(port) {
		return nil // more likely the Pod left its protocol out
	}
	return append(withSameNumber, withSameName)
}

// Offers reports whether the Service has a port.
func (s Service) Offers(number int32, protocol corev1.Protocol) bool {
	return slices.ContainsFunc(s.object.Spec.Ports, func(port corev1.ServicePort) bool {
		return port.Port == number && port.Protocol == protocol
	})
}

// renamed returns the ports that may once have had the name that a Service port targets.
func (s Service) renamed(port corev1.ServicePort, pod *corev1.Pod) []corev1.ContainerPort {
	name := port.TargetPort.StrVal
	own := traits.OwnPorts(&pod.Spec)
	free := lists.Filter(own, func(p corev1.ContainerPort) bool {
		return p.Protocol == port.Protocol && (isTypo(name, p.Name) || !s.isTaken(p, port, pod))
	})
	hinted := lists.Filter(free, func(p corev1.ContainerPort) bool {
		return isVariantOf(p.Name, name) || s.hasNumberFor(port.TargetPort, p)
	})
	// Services are on 80 and 443 whatever their Pods listen on, so those numbers rule out no other port.
	if len(hinted) == 1 && !isVariantOf(hinted[0].Name, name) && isWebPort(hinted[0].ContainerPort) {
		others := lists.Filter(s.Untargeted(pod), func(p corev1.ContainerPort) bool {
			return p != hinted[0] && p.Protocol == port.Protocol && !traits.IsAuxiliary(p.Name)
		})
		return append(hinted, others...)
	}
	if len(hinted) > 0 {
		return hinted
	}
	if len(own) == 1 && onlyPortMayBeMeant(own[0], port, pod) {
		return free
	}
	return nil
}

// onlyPortMayBeMeant reports whether it is safe to assume that a Pod's only declared port is the one that is meant.
// The Pod may also listen on a port that it does not declare.
func onlyPortMayBeMeant(only corev1.ContainerPort, port corev1.ServicePort, pod *corev1.Pod) bool {
	name := port.TargetPort.StrVal
	if isTypo(name, only.Name) {
		return true
	}
	isGeneral := func(word string) bool { return generalWords[word] || webWords[word] }
	wantsHTTP := webWords.HasAny(spelling.Words(name + "-" + port.Name))
	return slices.Contains(traits.Applications(&pod.Spec)[0].Ports, only) &&
		lists.Every(spelling.Words(only.Name), isGeneral) && !traits.IsAuxiliary(name) &&
		(!wantsHTTP || !traits.IsDataPort(&pod.Spec, only.ContainerPort))
}

var (
	webWords = spelling.SetOf("http https web www ui")
	// generalWords name a port without saying what it is for.
	generalWords = spelling.SetOf("main app server service default port tcp udp")
)

// isTaken reports whether some Service uses a port of a Pod for another purpose than a given
// Service port has. It does so if it finds the port by its name, since then that name is not new,
// or if it offers the port under another name and another number.
func (s Service) isTaken(declared corev1.ContainerPort, port corev1.ServicePort, pod *corev1.Pod) bool {
	for _, service := range s.namespace.ServicesSelecting(pod) {
		for _, other := range service.Spec.Ports {
			isAlike := other.TargetPort.Type == intstr.Int && (other.Name == port.Name || other.Port == port.Port)
			isRenamed := other.TargetPort.Type == intstr.Int && isVariantOf(declared.Name, port.TargetPort.StrVal)
			if leadsTo(other, &pod.Spec, declared) && !isAlike && !isRenamed {
				return true
			}
		}
	}
	return false
}

// hasNumberFor reports whether a port of the Service with this target has the declared number.
func (s Service) hasNumberFor(target intstr.IntOrString, declared corev1.ContainerPort) bool {
	return slices.ContainsFunc(s.object.Spec.Ports, func(port corev1.ServicePort) bool {
		return port.TargetPort == target && port.Port == declared.ContainerPort
	})
}

// genericPortWords are parts of a port's name that do not say what it is for.
var genericPortWords = spelling.SetOf("tcp udp port")

// isVariantOf reports whether two port names mean the same. For example, tcp-webhook and webhook-port are
// variants of webhook, but http-shutdown is not a variant of http.
func isVariantOf(have, want string) bool {
	if spelling.Fold(have) == spelling.Fold(want) {
		return true
	}
	overlap := spelling.HasWords(have, want) || spelling.HasWords(want, have)
	return overlap && lists.Every(wordsInOnlyOne(have, want), func(word string) bool { return genericPortWords[word] })
}

const httpPort, httpsPort = 80, 443

func isWebPort(number int32) bool { return number == httpPort || number == httpsPort }

// keepsTLS is false if clients that speak TLS would be sent to a port that may not, or the reverse.
func keepsTLS(port corev1.ServicePort, meant corev1.ContainerPort, pod *corev1.Pod) bool {
	name := port.TargetPort.StrVal
	wantsTLS := traits.SuggestsTLS(name, 0) || traits.SuggestsTLS(port.Name, port.Port)
	if wantsTLS == traits.SuggestsTLS(meant.Name, 0) || isVariantOf(meant.Name, name) {
		return true
	}
	if id, ofECK := eck.Identify(pod.Namespace, pod.Labels); ofECK && eck.Scheme(id.Product, pod) == meant.Name {
		return true // TLS was switched on or off, which renames the port
	}
	return meant.ContainerPort == port.Port && !slices.Contains(spelling.Words(meant.Name), "http")
}

var (
	udpWords = spelling.SetOf(`udp statsd dogstatsd dns syslog gossip gelf snmp ntp collectd quic http3 h3 stun
		turn sip rtp radius tftp dhcp netflow sflow wireguard openvpn vpn compact binary serf memberlist`)
	udpNumbers = []int32{53, 67, 69, 123, 161, 162, 500, 514, 1194, 3478, 4500, 5775, 6831, 6832, 8125, 9125, 51820}
)

// SuggestsUDP reports whether the name or the number of a port is a usual one for UDP. A container port without
// a protocol defaults to TCP, but can still receive UDP.
func SuggestsUDP(port corev1.ServicePort) bool {
	return udpWords.HasAny(spelling.Words(port.Name+"-"+port.TargetPort.StrVal)) ||
		slices.Contains(udpNumbers, port.Port) || slices.Contains(udpNumbers, port.TargetPort.IntVal)
}

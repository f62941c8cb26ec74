package nearmiss

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file says which ports of a Pod a Service leads to.

var (
	usualPortNames = spelling.SetOf("http https web api grpc tcp udp metrics http-metrics webhook")
)

// DeclaredPorts returns the ports of all containers that keep running.
func DeclaredPorts(spec *corev1.PodSpec) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, container := range snapshot.LongRunning(spec) {
		ports = append(ports, container.Ports...)
	}
	return ports
}

// Declares reports whether a Pod declares what a Service port targets.
func Declares(spec *corev1.PodSpec, port corev1.ServicePort) bool {
	return slices.ContainsFunc(DeclaredPorts(spec), func(declared corev1.ContainerPort) bool {
		return leadsTo(port, spec, declared)
	})
}

func leadsTo(port corev1.ServicePort, spec *corev1.PodSpec, declared corev1.ContainerPort) bool {
	if port.Protocol != declared.Protocol {
		return false
	}
	number, resolves := resolve.TargetOn(spec, port, true)
	return resolves && number == declared.ContainerPort
}

// Targets reports whether some port of a Service leads to a port of a Pod.
func Targets(service *corev1.Service, pod *corev1.Pod, declared corev1.ContainerPort) bool {
	return slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool {
		return leadsTo(port, &pod.Spec, declared)
	})
}

// Untargeted returns the application's ports of a Pod that no Service leads to.
func (s Service) Untargeted(pod *corev1.Pod) []corev1.ContainerPort {
	services := s.namespace.ServicesSelecting(pod)
	return lists.Filter(traits.OwnPorts(&pod.Spec), func(declared corev1.ContainerPort) bool {
		return !slices.ContainsFunc(services, func(other *corev1.Service) bool { return Targets(other, pod, declared) })
	})
}

func (s Service) declaresEveryTarget(spec *corev1.PodSpec) bool {
	ports := s.object.Spec.Ports
	return len(ports) > 0 && lists.Every(ports, func(port corev1.ServicePort) bool { return Declares(spec, port) })
}

func (s Service) declaresAnyTarget(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(s.object.Spec.Ports, func(port corev1.ServicePort) bool { return Declares(spec, port) })
}

// lacksEveryNamedTarget is true if no traffic at all would reach such a Pod.
func (s Service) lacksEveryNamedTarget(spec *corev1.PodSpec) bool {
	ports := s.object.Spec.Ports
	return len(ports) > 0 && lists.Every(ports, func(port corev1.ServicePort) bool {
		return port.TargetPort.Type == intstr.String && !Declares(spec, port)
	})
}

package nearmiss

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// Service is a Service among the workloads of its namespace.
type Service struct {
	object    *corev1.Service
	selector  map[string]string
	namespace *snapshot.Namespace
	owned     *eck.OwnedService // nil unless ECK made it
}

// For returns a Service to ask questions about.
func For(service *corev1.Service, namespace *snapshot.Namespace) Service {
	return Service{service, service.Spec.Selector, namespace, eck.Owned(service)}
}

// isNamedAfter reports whether the Service has a workload's name, or ECK made both for one resource.
func (s Service) isNamedAfter(w *snapshot.Workload) bool {
	if s.owned != nil {
		return Application(w) == s.owned.Owner.String()
	}
	return hasName(w, s.object.Name)
}

// hasName reports whether a workload has a name. Pods without an owner that are called web-0 and web-1 count as
// web.
func hasName(w *snapshot.Workload, name string) bool {
	if coreName(w.Ref.Name) == coreName(name) {
		return true
	}
	unnumbered := strings.TrimRight(w.Ref.Name, "-0123456789")
	return w.Ref.Kind == kinds.Pod.Kind && coreName(unnumbered) == coreName(name)
}

// isNamedAfterLabel reports whether a workload has the same name as the application in its labels.
func isNamedAfterLabel(c Candidate) bool {
	for key, value := range c.Labels {
		if isNameKey(key) && hasName(c.Workload, value) {
			return true
		}
	}
	return false
}

func (s Service) isNamed(value string) bool { return coreName(value) == coreName(s.object.Name) }

func (s Service) nameRepeats(value string) bool {
	return s.isNamed(value) || spelling.HasWords(s.object.Name, value)
}

// hasOwnService reports whether some Service does select a workload's Pods.
func (s Service) hasOwnService(w *snapshot.Workload) bool {
	return len(w.Pods) > 0 && len(s.namespace.ServicesSelecting(w.Pods[0])) > 0
}

// MaySelectByAccident reports whether the Service selects a Pod only by a general label, such as a team or an
// environment.
func (s Service) MaySelectByAccident(pod *corev1.Pod) bool {
	specific := maps.Clone(s.selector)
	delete(specific, "tier") // it tells the parts of one application apart, but alone it names none
	if !OnlySharedLabels(specific) {
		return false
	}
	w := s.namespace.WorkloadOf(pod)
	return !s.isNamedAfter(w) && !s.nameRepeats(w.Ref.Name) && !spelling.HasWords(w.Ref.Name, s.object.Name)
}

// ServiceNamedIn returns the name that an EndpointSlice has without its last
// part, or "" if that part picks a peer: db-primary is not a slice of db.
func ServiceNamedIn(sliceName string) string {
	last := strings.LastIndex(sliceName, "-")
	if last < 0 || peerValueWords[sliceName[last+1:]] {
		return ""
	}
	return sliceName[:last]
}

// Declares reports whether a Pod declares what a Service port targets.
func Declares(spec *corev1.PodSpec, port corev1.ServicePort) bool {
	return slices.ContainsFunc(traits.DeclaredPorts(spec), func(declared corev1.ContainerPort) bool {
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

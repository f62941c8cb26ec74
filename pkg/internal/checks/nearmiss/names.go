package nearmiss

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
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

// NamedAfter reports whether the Service has a workload's name, or ECK made both for one resource.
func (s Service) NamedAfter(w *snapshot.Workload) bool {
	if s.owned != nil {
		return Application(w) == s.owned.Owner.String()
	}
	return hasName(w, s.object.Name)
}

// hasName takes web-0 and web-1, without an owner, for a workload called web.
func hasName(w *snapshot.Workload, name string) bool {
	if coreName(w.Ref.Name) == coreName(name) {
		return true
	}
	unnumbered := strings.TrimRight(w.Ref.Name, "-0123456789")
	return w.Ref.Kind == kinds.Pod.Kind && coreName(unnumbered) == coreName(name)
}

// namesItself reports whether a candidate is called what its labels call the application.
func namesItself(c Candidate) bool {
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

// CaughtByAccident reports whether nothing but a label of a whole team or
// environment ties the Service to a Pod that it selects.
func (s Service) CaughtByAccident(pod *corev1.Pod) bool {
	specific := maps.Clone(s.selector)
	delete(specific, "tier") // it tells the parts of one application apart, but alone it names none
	if !OnlySharedLabels(specific) {
		return false
	}
	w := s.namespace.WorkloadOf(pod)
	return !s.NamedAfter(w) && !s.nameRepeats(w.Ref.Name) && !spelling.HasWords(w.Ref.Name, s.object.Name)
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

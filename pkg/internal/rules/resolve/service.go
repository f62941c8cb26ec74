package resolve

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// Service is a Service with its prediction, what was published, and how they compare.
type Service struct {
	Object *corev1.Service
	Rules  Rules
	// Pods are those that the selector matches, if PodsRead.
	Pods      []*corev1.Pod
	PodsRead  bool
	Predicted Prediction
	// Undeployed is true if the Service or one of its Pods is not on a server
	// yet, so that only the prediction applies.
	Undeployed bool

	EndpointsObject *corev1.Endpoints
	SliceObjects    []*discoveryv1.EndpointSlice
	// Known says which APIs were read and are in use on this release.
	Known     ByAPI[bool]
	Published ByAPI[Addresses]

	// Effective is what carries traffic, and Basis where that was taken from.
	// Basis is empty if nothing that would tell could be read.
	Effective Addresses
	Basis     report.Basis

	// Compared says which APIs were compared with the prediction.
	Compared    ByAPI[bool]
	Differences []Difference
}

// HasSelector reports whether controllers, not people, write the endpoints.
func (s *Service) HasSelector() bool { return len(s.Object.Spec.Selector) > 0 }

// IsExternal reports whether the Service is an ExternalName.
func (s *Service) IsExternal() bool { return s.Object.Spec.Type == corev1.ServiceTypeExternalName }

// Resolve works out one Service.
func Resolve(snap *snapshot.Snapshot, service *corev1.Service) *Service {
	s := &Service{Object: service, Rules: RulesOf(snap.Release.Minor), Undeployed: snap.IsUndeployed(service)}
	if s.HasSelector() {
		s.PodsRead = snap.Need(snapshot.In(kinds.Pod, service.Namespace))
		if s.PodsRead {
			s.Pods = snap.Namespace(service.Namespace).PodsMatching(service.Spec.Selector)
		}
		if !s.PodsRead && snap.OnlyManifests {
			snap.Note("The input has no workload, so it does not show which Pods its Services will select. " +
				"Add the workloads' manifests, or the output of helm template for a chart.")
		}
		isUndeployed := func(pod *corev1.Pod) bool { return snap.IsUndeployed(pod) }
		s.Undeployed = s.Undeployed || slices.ContainsFunc(s.Pods, isUndeployed)
	}
	if !s.Undeployed || !s.HasSelector() {
		s.readPublished(snap)
	}
	if s.PodsRead && s.podsWereLeftOut(snap) {
		s.Pods, s.PodsRead = nil, false
	}
	s.predictAndCompare(snap)
	if len(s.Differences) > 0 {
		s.tryOtherRules(snap)
	}
	if snap.InFlux[snapshot.KeyOf(service)] {
		s.Differences, s.Compared = nil, ByAPI[bool]{}
	}
	s.chooseBasis(snap)
	s.noteAssumedRelease(snap)
	return s
}

func (s *Service) readPublished(snap *snapshot.Snapshot) {
	namespace, name := s.Object.Namespace, s.Object.Name
	s.EndpointsObject = snapshot.Get[*corev1.Endpoints](snap, kinds.Endpoints, namespace, name)
	s.SliceObjects = snap.Namespace(namespace).SlicesOf(name)
	s.Published = ByAPI[Addresses]{FromEndpoints(s.EndpointsObject), FromSlices(s.SliceObjects)}
	if s.Undeployed { // manifests are taken to hold all hand-written endpoints
		if s.EndpointsObject != nil && Mirrorable(s.EndpointsObject) {
			s.Published.Slices = append(s.Published.Slices, s.Published.Endpoints...)
		}
		s.Known = ByAPI[bool]{true, s.Rules.ProxyReadsSlices}
		return
	}
	s.Known.Endpoints = snap.Need(snapshot.In(kinds.Endpoints, namespace))
	if s.Rules.ProxyReadsSlices || len(s.SliceObjects) > 0 {
		scope := snapshot.In(kinds.EndpointSlice, namespace)
		access, _ := snap.Access(scope)
		s.Known.Slices = snap.Need(scope) && !access.Unserved
	}
	if s.Known.Endpoints && !s.Known.Slices && s.mayLackEndpointsController(snap) {
		s.Known.Endpoints = false
		snap.Note("No Service in " + namespace + " has Endpoints from the Endpoints controller, which may be " +
			"switched off. Without EndpointSlices, addresses are predicted from the Pods.")
	}
}

// mayLackEndpointsController reports whether the Service may have no Endpoints only because the
// cluster runs without their controller. While it runs, it writes one for each Service with a selector.
func (s *Service) mayLackEndpointsController(snap *snapshot.Snapshot) bool {
	if !s.Rules.endpointsOptional || !s.HasSelector() || s.EndpointsObject != nil {
		return false
	}
	all := snapshot.List[*corev1.Endpoints](snap, kinds.Endpoints, s.Object.Namespace)
	return !slices.ContainsFunc(all, func(endpoints *corev1.Endpoints) bool {
		service := snapshot.Get[*corev1.Service](snap, kinds.Service, endpoints.Namespace, endpoints.Name)
		return service != nil && len(service.Spec.Selector) > 0
	})
}

func (s *Service) predictAndCompare(snap *snapshot.Snapshot) {
	// Nodes are read only for Pods that the slices lack. One that they still
	// hold gets traffic, whatever became of its Node.
	listed := make(map[string]bool, len(s.Published.Slices))
	for _, address := range s.Published.Slices {
		listed[address.Pod] = true
	}
	slicesMatter := s.Known.Slices || !s.Known.Endpoints && s.Rules.SlicesFilled
	s.Predicted = Predict(s.Rules, s.Object, s.Pods, func(pod *corev1.Pod) bool {
		return slicesMatter && !listed[pod.Name] && nodeGone(snap, pod)
	})
	s.compare(snap)
	isInSlices := func(d Difference) bool { return d.API == report.BasisEndpointSlices }
	if !s.Rules.SurvivesLostNode && slices.ContainsFunc(s.Differences, isInSlices) {
		// Frozen slices may still list the very Pod that froze them.
		s.Predicted = Predict(s.Rules, s.Object, s.Pods, func(pod *corev1.Pod) bool { return nodeGone(snap, pod) })
		s.compare(snap)
	}
}

func (s *Service) tryOtherRules(snap *snapshot.Snapshot) {
	for _, rules := range alternatives(snap.Release) {
		other := *s
		other.Rules = rules
		other.predictAndCompare(snap)
		if len(other.Differences) == 0 {
			*s = other
			return
		}
	}
}

func nodeGone(snap *snapshot.Snapshot, pod *corev1.Pod) bool {
	node, known := snap.NodeOf(pod)
	return known && node == nil
}

func (s *Service) chooseBasis(snap *snapshot.Snapshot) {
	slicesAccess, _ := snap.Access(snapshot.In(kinds.EndpointSlice, s.Object.Namespace))
	slicesUnread := s.Rules.ProxyReadsSlices && !s.Known.Slices && !slicesAccess.Unserved
	switch {
	case s.Known.Slices && s.Rules.ProxyReadsSlices:
		s.Basis, s.Effective = report.BasisEndpointSlices, Usable(s.Object, s.Published.Slices)
	case !s.HasSelector() && slicesUnread && s.EndpointsObject == nil:
		// A hand-written slice needs no Endpoints, so their absence proves nothing.
	case s.Known.Endpoints:
		s.Basis, s.Effective = report.BasisEndpoints, s.Published.Endpoints
	case s.PodsRead:
		s.Basis, s.Effective = report.BasisPrediction, s.Expected()
	}
	if s.Undeployed && s.Basis != "" {
		s.Basis = report.BasisPrediction
	}
}

// Expected returns the prediction for the API that the proxy reads.
func (s *Service) Expected() Addresses { return s.Rules.forProxy(s.Predicted.ByAPI) }

// ProxySeesSidecars reports whether a named port on a sidecar gets traffic.
func (r Rules) ProxySeesSidecars() bool { return r.Sidecar.Slices }

func (r Rules) forProxy(both ByAPI[Addresses]) Addresses {
	if r.ProxyReadsSlices {
		return both.Slices
	}
	return both.Endpoints
}

// Simulate returns what the proxy would see for a changed or new Service with a
// selector, and the Pods that it would select.
func Simulate(snap *snapshot.Snapshot, rules Rules, service *corev1.Service) (Addresses, []*corev1.Pod) {
	pods := snap.Namespace(service.Namespace).PodsMatching(service.Spec.Selector)
	prediction := Predict(rules, service, pods, func(pod *corev1.Pod) bool {
		return rules.ProxyReadsSlices && nodeGone(snap, pod)
	})
	if prediction.Frozen {
		return nil, pods
	}
	return rules.forProxy(prediction.ByAPI), pods
}

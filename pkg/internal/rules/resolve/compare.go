package resolve

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// Difference is a backend that one API holds otherwise than predicted.
type Difference struct {
	API     report.Basis
	Backend string
}

// fact is the smallest statement that an API can make. A set of them does not depend on
// how addresses are packed into subsets or slices, or on one standing in two.
type fact struct {
	backend, ip string
	ready       bool
	port        Port
}

func factsOf(list Addresses) map[fact]bool {
	facts := make(map[fact]bool, len(list))
	for _, address := range list {
		if len(address.Ports) == 0 {
			facts[fact{address.Backend(), address.IP, address.Ready, Port{}}] = true
		}
		for _, port := range address.Ports {
			facts[fact{address.Backend(), address.IP, address.Ready, port}] = true
		}
	}
	return facts
}

// differing returns the backends of the facts that only one side has.
// If published was cut short, what it lacks does not count.
func differing(predicted, published map[fact]bool, cutShort bool) []string {
	var backends []string
	for f := range published {
		if !predicted[f] {
			backends = append(backends, f.backend)
		}
	}
	for f := range predicted {
		if !published[f] && !cutShort {
			backends = append(backends, f.backend)
		}
	}
	slices.Sort(backends)
	return slices.Compact(backends)
}

// differingAddresses is differing, with a shortcut for what nearly every Service is: small and in sync.
func differingAddresses(predicted, published Addresses, cutShort bool) []string {
	const small = 32
	lacking := func(in, of Addresses) bool {
		return slices.ContainsFunc(of, func(a Address) bool {
			return !slices.ContainsFunc(in, func(b Address) bool {
				return a.IP == b.IP && a.Pod == b.Pod && a.Ready == b.Ready && slices.Equal(a.Ports, b.Ports)
			})
		})
	}
	areFew := len(predicted) == len(published) && len(predicted) <= small
	if areFew && !lacking(predicted, published) && !lacking(published, predicted) {
		return nil
	}
	return differing(factsOf(predicted), factsOf(published), cutShort)
}

// Truncated reports whether the controller cut the Endpoints object at its capacity.
func (s *Service) Truncated() bool {
	return s.Rules.truncates && s.EndpointsObject != nil &&
		s.EndpointsObject.Annotations[corev1.EndpointsOverCapacity] == "truncated"
}

func (s *Service) compare(snap *snapshot.Snapshot) {
	s.Differences, s.Compared = nil, ByAPI[bool]{}
	if !s.PodsRead || s.IsExternal() {
		return
	}
	// The Endpoints controller may be switched off where the API is deprecated.
	switchedOff := s.EndpointsObject == nil && s.Rules.endpointsOptional && s.Known.Slices
	s.Compared.Endpoints = s.Known.Endpoints && !switchedOff
	var offInEndpoints []string
	if s.Compared.Endpoints {
		offInEndpoints = differingAddresses(s.Predicted.Endpoints, s.Published.Endpoints, s.Truncated())
		for _, backend := range offInEndpoints {
			s.Differences = append(s.Differences, Difference{report.BasisEndpoints, backend})
		}
	}
	s.Compared.Slices = s.Known.Slices && !s.Predicted.Frozen
	if !s.Compared.Slices {
		return
	}
	written := s.controllerSlices()
	// The controller creates no slice for a Service that is being deleted, so addresses may be missing.
	isBeingDeleted := s.Object.DeletionTimestamp != nil
	for _, backend := range differingAddresses(s.Predicted.Slices, written, isBeingDeleted) {
		_, alsoOff := slices.BinarySearch(offInEndpoints, backend)
		if alsoOff || !s.nodeMayExplain(snap, backend, written) {
			s.Differences = append(s.Differences, Difference{report.BasisEndpointSlices, backend})
		}
	}
}

// controllerSlices leaves out what meshes and people add under the Service's name.
func (s *Service) controllerSlices() Addresses {
	if written := ManagedBy(s.SliceObjects, SliceController); len(written) < len(s.SliceObjects) {
		return FromSlices(written)
	}
	return s.Published.Slices
}

// nodeMayExplain reports whether a Node that could not be read may be why the slices lack a Pod.
func (s *Service) nodeMayExplain(snap *snapshot.Snapshot, backend string, written Addresses) bool {
	pod := snapshot.Get[*corev1.Pod](snap, kinds.Pod, s.Object.Namespace, backend)
	listed := slices.ContainsFunc(written, func(a Address) bool { return a.Pod == backend })
	if pod == nil || s.Rules.SurvivesLostNode && listed {
		return false
	}
	_, known := snap.NodeOf(pod)
	return !known
}

// Drift reports whether an API differs from its prediction, or nil if none was compared.
func (s *Service) Drift() *bool {
	if !s.Compared.Endpoints && !s.Compared.Slices {
		return nil
	}
	return ptr.To(len(s.Differences) > 0)
}

// APIsDisagree reports whether the two APIs differ in the ready address-and-port
// pairs that both can hold, or nil if there are not two to compare.
func (s *Service) APIsDisagree() *bool {
	if !s.Known.Endpoints || !s.Known.Slices || s.EndpointsObject == nil || s.IsExternal() || s.Undeployed {
		return nil
	}
	inSlices := s.Published.Slices
	if s.HasSelector() {
		inSlices = s.controllerSlices()
	} else if mirrored := ManagedBy(s.SliceObjects, MirrorController); len(mirrored) > 0 {
		inSlices = FromSlices(mirrored)
	}
	families := Families(s.Object)
	if len(families) == 0 && len(s.Published.Endpoints) > 0 {
		families = []corev1.IPFamily{FamilyOf(s.Published.Endpoints[0].IP)}
	}
	pairs := func(list Addresses) map[fact]bool {
		kept := map[fact]bool{}
		for f := range maps.Keys(factsOf(list)) {
			firstFamily := len(families) == 0 || FamilyOf(f.ip) == families[0]
			if f.ready && firstFamily && (f.port != Port{} || len(s.Object.Spec.Ports) == 0) {
				kept[fact{ip: f.ip, port: f.port}] = true
			}
		}
		return kept
	}
	cutShort := s.Truncated() || len(s.Published.Endpoints) > EndpointsCapacity // mirroring has the same cap
	inBoth := ByAPI[map[fact]bool]{pairs(s.Published.Endpoints), pairs(inSlices)}
	if cutShort && !s.HasSelector() {
		inBoth.Endpoints, inBoth.Slices = inBoth.Slices, inBoth.Endpoints
	}
	return ptr.To(len(differing(inBoth.Slices, inBoth.Endpoints, cutShort)) > 0)
}

// Mismatches returns a fingerprint of each way in which the Service's objects
// disagree. One that is the same in two reads was not a change in progress:
// neither the Pod nor what was published moved in between.
func (s *Service) Mismatches(snap *snapshot.Snapshot) []string {
	unmirrored := !s.HasSelector() && s.EndpointsObject != nil && Mirrorable(s.EndpointsObject)
	disagree := (unmirrored || s.HasSelector() && !s.PodsRead) && ptr.Deref(s.APIsDisagree(), false)
	if len(s.Differences) == 0 && !disagree {
		return nil
	}
	published := s.Object.ResourceVersion
	if s.EndpointsObject != nil {
		published += " " + s.EndpointsObject.ResourceVersion
	}
	for _, slice := range s.SliceObjects {
		published += " " + slice.ResourceVersion
	}
	var prints []string
	if disagree {
		prints = append(prints, published)
	}
	for _, difference := range s.Differences {
		pod := cmp.Or(snapshot.Get[*corev1.Pod](snap, kinds.Pod, s.Object.Namespace, difference.Backend), &corev1.Pod{})
		prints = append(prints, published+" "+string(difference.API)+" "+difference.Backend+" "+pod.ResourceVersion)
	}
	return prints
}

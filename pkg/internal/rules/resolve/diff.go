package resolve

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// Diff sets the prediction beside what was published, backend by backend.
func (s *Service) Diff(snap *snapshot.Snapshot) report.ServiceDiff {
	diff := report.ServiceDiff{
		Namespace: s.Object.Namespace, Name: s.Object.Name, Selector: s.Object.Spec.Selector, SelectedPods: len(s.Pods),
		ResolvesTo: s.Effective.Resolution(), Drift: s.Drift(), Backends: s.backends(snap),
		PodsUnread: s.HasSelector() && !s.PodsRead, Ports: []report.PortDiff{},
		ReadyAddresses: s.Effective.Ready(), ListedAddresses: len(s.Effective.ByBackend()),
	}
	if s.IsExternal() {
		diff.ExternalName = s.Object.Spec.ExternalName
	}
	for _, port := range s.Object.Spec.Ports {
		diff.Ports = append(diff.Ports, s.diffOfPort(port))
	}
	if s.Basis == "" && !s.IsExternal() {
		diff.ResolvesTo = report.ResolvesToUnknown
	}
	if !snap.InFlux[snapshot.KeyOf(s.Object)] {
		diff.APIsDisagree = s.APIsDisagree()
	}
	return diff
}

func (s *Service) diffOfPort(port corev1.ServicePort) report.PortDiff {
	diff := report.PortDiff{
		Name: port.Name, Port: port.Port, Protocol: string(port.Protocol), TargetPort: port.TargetPort,
		ResolvesTo: []int32{},
	}
	var listed Addresses
	for _, address := range s.Effective {
		target, serves := address.PortFor(port)
		// The clients of a headless Service connect to hand-written addresses themselves, on any port.
		if serves || IsHeadless(s.Object) && !s.HasSelector() {
			listed = append(listed, address)
		}
		if serves && !slices.Contains(diff.ResolvesTo, target.Port) {
			diff.ResolvesTo = append(diff.ResolvesTo, target.Port)
		}
	}
	slices.Sort(diff.ResolvesTo)
	diff.Ready, diff.Listed = listed.Ready(), len(listed.ByBackend())
	return diff
}

// side is what is known of one API, by backend.
type side struct {
	api                report.Basis
	predictable, known bool
	published          map[string]Addresses
}

func (s *Service) backends(snap *snapshot.Snapshot) []report.Backend {
	outcomes := map[string]Outcome{}
	for _, outcome := range s.Predicted.Outcomes {
		outcomes[outcome.Pod.Name] = outcome
	}
	drifted := map[Difference]bool{}
	for _, difference := range s.Differences {
		drifted[difference] = true
	}
	slicesPredicted := s.PodsRead && s.Rules.SlicesFilled
	sides := ByAPI[side]{
		side{report.BasisEndpoints, s.PodsRead, s.Known.Endpoints, s.Published.Endpoints.ByBackend()},
		side{report.BasisEndpointSlices, slicesPredicted, s.Known.Slices, s.Published.Slices.ByBackend()},
	}
	names := slices.Collect(maps.Keys(outcomes))
	names = slices.AppendSeq(names, maps.Keys(sides.Endpoints.published))
	names = slices.AppendSeq(names, maps.Keys(sides.Slices.published))
	slices.Sort(names)

	backends := []report.Backend{}
	for _, name := range slices.Compact(names) {
		backend := report.Backend{Pod: name, Addresses: []string{}}
		outcome, selected := outcomes[name]
		madeUp := selected && snap.IsUndeployed(outcome.Pod)
		if !selected {
			outcome.Endpoints = leftOut("no such Pod is selected")
			outcome.Slices = outcome.Endpoints
			listed := slices.Concat(sides.Endpoints.published[name], sides.Slices.published[name])
			backend = report.Backend{Pod: listed[0].Pod, Addresses: listed.Listing().Addresses}
		} else if !madeUp {
			backend.Addresses = append(backend.Addresses, PodIPs(outcome.Pod)...)
		}
		backend.Endpoints = sides.Endpoints.compare(name, outcome.Endpoints, madeUp, drifted)
		backend.EndpointSlices = sides.Slices.compare(name, outcome.Slices, madeUp, drifted)
		backends = append(backends, backend)
	}
	return backends
}

func (s side) compare(backend string, verdict Verdict, madeUp bool, drifted map[Difference]bool) report.Comparison {
	comparison := report.Comparison{Drift: drifted[Difference{s.api, backend}]}
	if s.predictable {
		comparison.Predicted = verdict.Addresses.Listing()
		comparison.Predicted.Reasons = verdict.Reasons
		if madeUp {
			comparison.Predicted.Addresses = nil
		}
	}
	if s.known {
		comparison.Published = s.published[backend].Listing()
	}
	return comparison
}

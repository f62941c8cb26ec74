package resolve

import (
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// Diff sets the prediction beside what was published, backend by backend.
func (s *Service) Diff(snap *snapshot.Snapshot) report.ServiceDiff {
	diff := report.ServiceDiff{
		Namespace: s.Object.Namespace, Name: s.Object.Name, Selector: s.Object.Spec.Selector, SelectedPods: len(s.Pods),
		ResolvesTo: s.Effective.Resolution(), Drift: s.Drift(), Backends: s.backends(snap),
		PodsUnread: s.HasSelector() && !s.PodsRead,
	}
	if s.Basis == "" && !s.IsExternal() {
		diff.ResolvesTo = report.ResolvesToUnknown
	}
	if !snap.InFlux[snapshot.KeyOf(s.Object)] {
		diff.APIsDisagree = s.APIsDisagree()
	}
	return diff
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
	published := ByAPI[map[string]Addresses]{s.Published.Endpoints.ByBackend(), s.Published.Slices.ByBackend()}
	names := slices.Concat(slices.Collect(maps.Keys(outcomes)), slices.Collect(maps.Keys(published.Endpoints)), slices.Collect(maps.Keys(published.Slices)))
	slices.Sort(names)

	backends := []report.Backend{}
	for _, name := range slices.Compact(names) {
		outcome, selected := outcomes[name]
		if !selected {
			outcome.Endpoints, outcome.Slices = leftOut("no such Pod is selected"), leftOut("no such Pod is selected")
		}
		side := func(api report.Basis, verdict Verdict, predictable bool, listed Addresses, known bool) report.Comparison {
			comparison := report.Comparison{Drift: drifted[Difference{api, name}]}
			if predictable {
				comparison.Predicted = verdict.Addresses.Listing()
				comparison.Predicted.Reasons = verdict.Reasons
				if selected && snap.IsUndeployed(outcome.Pod) {
					comparison.Predicted.Addresses = nil // made up
				}
			}
			if known {
				comparison.Published = listed.Listing()
			}
			return comparison
		}
		backend := report.Backend{
			Addresses:      []string{},
			Endpoints:      side(report.BasisEndpoints, outcome.Endpoints, s.PodsRead, published.Endpoints[name], s.Known.Endpoints),
			EndpointSlices: side(report.BasisEndpointSlices, outcome.Slices, s.PodsRead && s.Rules.SlicesFilled, published.Slices[name], s.Known.Slices),
		}
		if listed := slices.Concat(published.Endpoints[name], published.Slices[name]); !selected {
			backend.Pod, backend.Addresses = listed[0].Pod, listed.Listing().Addresses
		} else if backend.Pod = name; !snap.IsUndeployed(outcome.Pod) {
			backend.Addresses = append(backend.Addresses, PodIPs(outcome.Pod)...)
		}
		backends = append(backends, backend)
	}
	return backends
}

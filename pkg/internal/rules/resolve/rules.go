// Package resolve predicts what the Endpoints and EndpointSlice controllers of a
// release publish for a Service, and compares that with what they did publish.
// docs/reference/rules.md lists the rules and the releases that they were proven on.
package resolve

import "kubectl-es-services/pkg/internal/model/snapshot"

// The releases from which the controllers behave in each way.
const (
	slicesFilledSince      = 18
	proxyReadsSlicesSince  = 19
	dualStackSince         = 21
	listsTerminatingSince  = 22
	truncatesSince         = 22
	annotationIgnoredSince = 24
	dropsFinishedSince     = 24
	survivesLostNodeSince  = 24
	skipsExternalNameSince = 28
	endpointsSidecarSince  = 32
	slicesSidecarSince     = 33
	endpointsOptionalSince = 33
)

// EndpointsCapacity is where the Endpoints controller cuts its list.
const EndpointsCapacity = 1000

// Rules are the ways in which releases differ.
type Rules struct {
	// SlicesFilled: a controller writes EndpointSlices. 1.17 serves the API and leaves it empty.
	SlicesFilled bool
	// ProxyReadsSlices: slices carry the traffic, and hand-written Endpoints are mirrored into them.
	ProxyReadsSlices bool
	// HonorsAnnotation: the Endpoints controller obeys the tolerate-unready annotation.
	HonorsAnnotation bool
	// SurvivesLostNode: a Pod whose Node is gone is skipped. Before, it stopped the whole sync.
	SurvivesLostNode bool
	// Sidecar says in which API a named port on a sidecar resolves.
	Sidecar ByAPI[bool]

	dualStack, listsTerminating, truncates, dropsFinished, skipsExternalName, endpointsOptional bool
}

// ByAPI holds one value for each of the two APIs.
type ByAPI[T any] struct{ Endpoints, Slices T }

// RulesOf returns the rules of a minor release.
func RulesOf(minor int) Rules {
	return Rules{
		SlicesFilled:      minor >= slicesFilledSince,
		ProxyReadsSlices:  minor >= proxyReadsSlicesSince,
		HonorsAnnotation:  minor < annotationIgnoredSince,
		SurvivesLostNode:  minor >= survivesLostNodeSince,
		Sidecar:           ByAPI[bool]{minor >= endpointsSidecarSince, minor >= slicesSidecarSince},
		dualStack:         minor >= dualStackSince,
		listsTerminating:  minor >= listsTerminatingSince,
		truncates:         minor >= truncatesSince,
		dropsFinished:     minor >= dropsFinishedSince,
		skipsExternalName: minor >= skipsExternalNameSince,
		endpointsOptional: minor >= endpointsOptionalSince,
	}
}

// alternatives returns other rules that a cluster of this release may follow.
// What one of them explains is not drift.
func alternatives(release snapshot.Release) []Rules {
	var others []Rules
	if release.Assumed {
		changes := []int{
			slicesSidecarSince, endpointsSidecarSince, annotationIgnoredSince, listsTerminatingSince, dualStackSince,
		}
		for _, since := range changes {
			others = append(others, RulesOf(since-1))
		}
	}
	// Both changes of 1.24 came as fixes in patch releases, one back to 1.22.
	if release.Minor >= listsTerminatingSince && release.Minor <= dropsFinishedSince {
		for _, fixed := range [][2]bool{{false, false}, {true, false}, {true, true}} {
			rules := RulesOf(release.Minor)
			rules.dropsFinished, rules.SurvivesLostNode = fixed[0], fixed[1]
			others = append(others, rules)
		}
	}
	return others
}

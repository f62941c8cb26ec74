package diagnose

import (
	"slices"

	"kubectl-es-services/pkg/report"
)

// check looks for one family of faults. It changes nothing, so the order of
// checks does not matter: that of findings comes from the catalogue.
type check func(f *facts) []report.Finding

// checksWithPods run on a Service with a selector, if the Pods were read.
var checksWithPods = []check{
	associationPort,
	backendProtocols,
	certificateNames,
	elasticSettings,
	governingService,
	localEndpoints,
	missingPods,
	namedPorts,
	networkPolicies,
	outOfSync,
	overwrittenEndpoints,
	peerDiscovery,
	podFamilies,
	productPorts,
	publishesUnready,
	relapsingPods,
	selectorTooBroad,
	selfBlocking,
	stuckRollouts,
	toleratesUnready,
	undeclaredTargets,
	unmatchedSelector,
	unreadyPods,
}

// checksWithoutPods run on a Service with a selector, if the Pods could not be read.
var checksWithoutPods = []check{
	annotationAlone,
	unreadyEndpoints,
}

var checksWithoutSelector = []check{
	handWritten,
	staleEndpoints,
}

// checksForAll run on every Service that is no ExternalName.
var checksForAll = []check{
	faultyUsers,
	headlessWithoutPorts,
	localForOutsiders,
	notListening,
	otherProxy,
	pendingLoadBalancer,
	routePorts,
	terminatingService,
	truncatedEndpoints,
}

func checksFor(f *facts) []check {
	switch {
	case f.endpoints.IsExternal():
		return []check{danglingAlias, terminatingService}
	case f.service.DeletionTimestamp != nil && f.isDown(): // a fix to anything else would not last
		return []check{terminatingService}
	case !f.endpoints.HasSelector():
		return slices.Concat(checksWithoutSelector, checksForAll)
	case f.endpoints.PodsRead:
		return slices.Concat(checksWithPods, checksForAll)
	}
	return slices.Concat(checksWithoutPods, checksForAll)
}

// firstOf returns the findings of the first check that has any. It is for
// explanations of one symptom, of which only the most telling is wanted.
func firstOf(f *facts, checks ...check) []report.Finding {
	for _, run := range checks {
		if found := run(f); len(found) > 0 {
			return found
		}
	}
	return nil
}

// impact is the severity of most findings.
func impact(leavesPortEmpty bool) report.Severity {
	if leavesPortEmpty {
		return report.SeverityError
	}
	return report.SeverityWarning
}

func advice(summary string) *report.Fix { return &report.Fix{Summary: summary} }

func one(finding report.Finding) []report.Finding { return []report.Finding{finding} }

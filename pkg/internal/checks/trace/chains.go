package trace

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/report"
)

// Follow goes from each finding that waits for a Service to the root of its chain, and
// puts the root's fix into it. It returns the Services on the way that were not among those given.
func (t Tracer) Follow(services []report.Service) (causes []report.Service) {
	all := slices.Clip(services)
	known := map[report.Object]bool{}
	for _, service := range services {
		known[report.Object{Namespace: service.Namespace, Name: service.Name}] = true
	}
	for i := 0; i < len(all); i++ { // it grows on the way
		for _, finding := range all[i].Findings {
			if finding.CausedBy == nil {
				continue
			}
			ref := report.Object{Namespace: finding.CausedBy.Namespace, Name: finding.CausedBy.Name}
			service := t.Snap.Service(ref.Namespace, ref.Name)
			if service != nil && !known[ref] {
				known[ref] = true
				all = append(all, t.Explain(t.Resolve(service)))
			}
		}
	}
	chains := report.NewChains(all)
	// They are put in last, so that each is made from a root's own fix.
	rootFixes := map[*report.Finding]*report.Fix{}
	for _, service := range all {
		for i, finding := range service.Findings {
			if root, _, circular := chains.Root(service, finding); root != nil || circular {
				rootFixes[&service.Findings[i]] = fixAtRoot(finding, root)
			}
		}
	}
	for finding, fix := range rootFixes {
		finding.Fix = fix
	}
	return all[len(services):]
}

// fixAtRoot is given no root if the chain runs in a circle.
func fixAtRoot(finding report.Finding, root *report.Service) *report.Fix {
	fix := report.Fix{}
	if finding.Fix != nil {
		fix = *finding.Fix
	}
	switch {
	case root == nil:
		fix.Summary = "The Services on this chain wait for each other, so none can start. " +
			"Let one of them start without the others."
	case fix.Command != "" || fix.Manifest != "": // it has a way out of its own
	case root.RootCause() == nil || root.RootCause().Fix == nil:
		fix.Summary = fmt.Sprintf("Bring up Service %s/%s, which is %s.", root.Namespace, root.Name, root.Status)
	default:
		atRoot := root.RootCause().Fix
		fix.Summary = fmt.Sprintf("Fix Service %s/%s first. %s", root.Namespace, root.Name, atRoot.Summary)
		fix.Command = atRoot.Command
		fix.CommandLine = atRoot.CommandLine
		fix.Warnings = atRoot.Warnings
	}
	return &fix
}

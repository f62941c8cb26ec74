package outage

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// cause identifies a fault that is in no Service, and that findings under many Services can share.
type cause struct {
	// nodes is true for Nodes that are not ready. They count as one fault, since they often fail together.
	nodes bool
	// object is at fault otherwise, and detail tells its faults apart.
	object report.Object
	detail string
}

// causeOf returns the cause of a finding, if others can have the same one.
func causeOf(finding *report.Finding) (shared cause, found bool) {
	fix, policies := finding.Fix, objectsOf(*finding, kinds.NetworkPolicy)
	switch {
	case finding.Code == report.NodeNotReady && len(objectsOf(*finding, kinds.Node)) > 0:
		return cause{nodes: true}, true
	case fix != nil && fix.Patch != nil && fix.Target != nil && fix.Target.Kind != kinds.Service.Kind:
		// One patch fixes them all, as when a namespace has lost a label that policies select.
		return cause{object: *fix.Target, detail: string(fix.Patch)}, true
	case finding.Code.Class() == report.ClassDenial && len(policies) > 0:
		// The same policies stop many callers, as when the one that allowed DNS is gone.
		namespace := report.Object{APIVersion: "v1", Kind: kinds.Namespace.Kind, Name: policies[0].Namespace}
		return cause{object: namespace, detail: fmt.Sprint(finding.Code, policies)}, true
	case finding.Subject != (report.Object{}):
		// The same finding stands under each backend of a route that no controller takes.
		return cause{object: finding.Subject, detail: finding.Message}, true
	}
	return cause{}, false
}

func objectsOf(finding report.Finding, kind kinds.Kind) []report.Object {
	return lists.Filter(finding.Objects, func(object report.Object) bool { return object.Kind == kind.Kind })
}

// describe returns the root, and one finding that stands for all those with this cause.
func (c cause) describe(all []report.Finding) (root report.Object, finding report.Finding) {
	finding, isError := lists.Find(all, func(one report.Finding) bool { return one.Severity == report.SeverityError })
	if !isError {
		finding = all[0]
	}
	if c.nodes {
		finding = aboutNodes(finding, all)
		return finding.Subject, finding
	}
	var callers []string
	for _, one := range all {
		if one.Caller != (report.Object{}) {
			callers = append(callers, one.Caller.String())
		}
	}
	callers = slices.Compact(slices.Sorted(slices.Values(callers)))
	if len(callers) > 1 {
		finding.Facts = append(slices.Clip(finding.Facts), findings.Fact("all callers", prose.Few(callers)))
	}
	hasOtherFix := func(one report.Finding) bool { return one.Fix != nil && one.Fix.Manifest != finding.Fix.Manifest }
	if finding.Fix != nil && slices.ContainsFunc(all, hasOtherFix) {
		fix := *finding.Fix
		fix.Summary = "The same policies stop several calls. If a policy that allowed them was deleted, restore it. " +
			"Otherwise each call needs a new one, and -o wide prints them all. For this call: " + fix.Summary
		finding.Fix = &fix
	}
	return c.object, findings.Arrange([]report.Finding{finding}, nil)[0]
}

// aboutNodes turns a finding on the Pods of one Service into one on the Nodes of all.
func aboutNodes(first report.Finding, all []report.Finding) report.Finding {
	finding := report.Finding{Code: first.Code, Severity: first.Severity, Fix: first.Fix, Since: first.Since}
	var names []string
	for _, one := range slices.Concat([]report.Finding{first}, all) {
		finding.New = finding.New || one.New
		for _, node := range objectsOf(one, kinds.Node) {
			if slices.Contains(finding.Objects, node) {
				continue
			}
			finding.Objects, names = append(finding.Objects, node), append(names, node.Name)
			isOfNode := func(fact report.Fact) bool { return fact.Label == node.String() }
			finding.Facts = append(finding.Facts, lists.Filter(one.Facts, isOfNode)...)
		}
	}
	if !finding.Since.IsZero() {
		since := finding.Since.UTC().Format("2006-01-02 15:04 MST")
		finding.Facts = append(finding.Facts, findings.Fact("since", since))
	}
	finding.Subject = finding.Objects[0]
	finding.Message = fmt.Sprintf("Node %s is not ready, so the Pods on it get no traffic.", names[0])
	if len(names) > 1 {
		finding.Message = fmt.Sprintf("Nodes %s are not ready, so the Pods on them get no traffic.", prose.Few(names))
	}
	return findings.Arrange([]report.Finding{finding}, nil)[0]
}

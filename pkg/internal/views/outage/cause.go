package outage

import (
	"cmp"
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file tells which findings have one cause, and describes a cause that is in no Service.

// fault is equal for the findings that describe one fault under several Services.
type fault struct {
	code   report.Code
	reason report.Reason
	// objects leaves out the Service. It and targetPorts are text, because a list cannot be a part of a key.
	objects, targetPorts string
	// manifest is what the fix creates, which may be for one Service alone.
	manifest string
}

func faultAt(p place) fault {
	finding := p.finding
	isOther := func(object report.Object) bool { return object != p.Object }
	return fault{
		code: finding.Code, reason: finding.Reason, objects: fmt.Sprint(lists.Filter(finding.Objects, isOther)),
		targetPorts: fmt.Sprint(finding.TargetPorts), manifest: cmp.Or(finding.Fix, &report.Fix{}).Manifest,
	}
}

// cause identifies a fault that is in no Service, and that findings under many Services can share.
type cause struct {
	// nodes is true for Nodes that are not ready. They count as one fault, since they often fail together.
	nodes bool
	// object is the object at fault, if nodes is false.
	object report.Object
	// One of these separates the different faults of that object.
	patch, policies string
	fault           fault
}

// causeOf returns the cause of a finding, if others can have the same one.
func causeOf(p place) (shared cause, found bool) {
	finding := p.finding
	fix, policies := finding.Fix, objectsOf(*finding, kinds.NetworkPolicy)
	switch {
	case finding.Code == report.NodeNotReady && len(objectsOf(*finding, kinds.Node)) > 0:
		return cause{nodes: true}, true
	case fix != nil && fix.Patch != nil && fix.Target != nil && fix.Target.Kind != kinds.Service.Kind:
		// One patch fixes them all, as when a namespace has lost a label that policies select.
		return cause{object: *fix.Target, patch: string(fix.Patch)}, true
	case finding.Code.Class() == report.ClassDenial && len(policies) > 0:
		// The same policies stop many callers, as when the one that allowed DNS is gone.
		namespace := report.Object{APIVersion: "v1", Kind: kinds.Namespace.Kind, Name: policies[0].Namespace}
		return cause{object: namespace, policies: fmt.Sprint(finding.Code, policies)}, true
	case finding.Subject != (report.Object{}) && finding.Subject != finding.Caller && len(finding.Ports) == 0:
		// For example, each backend of a route gets the same finding if no controller accepts the route.
		// A fault of one call, or on a port, concerns one Service alone.
		return cause{object: finding.Subject, fault: faultAt(p)}, true
	}
	return cause{}, false
}

func objectsOf(finding report.Finding, kind kinds.Kind) []report.Object {
	return lists.Filter(finding.Objects, func(object report.Object) bool { return object.Kind == kind.Kind })
}

// describe returns the object at fault, and one finding that summarizes all findings with this cause.
func (c cause) describe(all []report.Finding) (root report.Object, finding report.Finding) {
	finding, isError := lists.Find(all, findings.IsError)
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
	callers = lists.Distinct(callers)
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
	seen := map[report.Object]bool{}
	for _, one := range slices.Concat([]report.Finding{first}, all) {
		finding.New = finding.New || one.New
		for _, node := range objectsOf(one, kinds.Node) {
			if seen[node] {
				continue
			}
			seen[node] = true
			finding.Subject = cmp.Or(finding.Subject, node)
			finding.Objects = append(finding.Objects, node)
			names = append(names, node.Name)
			isOfNode := func(fact report.Fact) bool { return fact.About == node }
			finding.Facts = append(finding.Facts, lists.Filter(one.Facts, isOfNode)...)
		}
	}
	if !finding.Since.IsZero() {
		finding.Facts = append(finding.Facts, findings.Fact("since", prose.Time(finding.Since)))
	}
	finding.Message = fmt.Sprintf("Node %s is not ready, so the Pods on it get no traffic.", names[0])
	if len(names) > 1 {
		finding.Message = fmt.Sprintf("Nodes %s are not ready, so the Pods on them get no traffic.", prose.Few(names))
	}
	return findings.Arrange([]report.Finding{finding}, nil)[0]
}

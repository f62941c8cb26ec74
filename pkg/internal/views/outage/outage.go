// Package outage decides which findings of a report are one outage, and what its root is.
// Every output format shows this grouping.
package outage

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// place is a finding and its position in the report.
type place struct {
	report.Affected
	finding *report.Finding
	// selector is that of the Service, as text. It is empty if there is none.
	selector string
}

// group is the findings that have one cause.
type group struct {
	// shared is the cause if that is an object outside the Services. Otherwise it is empty.
	shared cause
	// direct are the findings about the fault itself. waiting are those of Pods that depend on a Service with
	// that fault.
	direct, waiting []place
}

// grouper sorts the findings of one report into groups.
type grouper struct {
	groups     []*group
	byCause    map[cause]*group
	byPod      map[podFault]*group
	bySelector map[selectorFault]*group
	// ofService has the group of each Service's first finding.
	ofService map[report.Object]*group
}

type podFault struct {
	pod  report.Object
	code report.Code
}

// selectorFault is the same finding under Services with the same selector. For example, a StatefulSet often has a
// normal Service and a headless one.
type selectorFault struct{ namespace, selector, message string }

// Find returns the outages of a report: the faults that show in more than one finding.
func Find(result *report.Services) []report.Outage {
	g := &grouper{
		byCause: map[cause]*group{}, byPod: map[podFault]*group{}, bySelector: map[selectorFault]*group{},
		ofService: map[report.Object]*group{},
	}
	chains := report.NewChains(result.Services, result.Causes)
	var waiting []place
	var roots []*report.Service
	for _, p := range placesIn(result) {
		own := report.Service{}
		if p.Kind == kinds.Service.Kind {
			own = report.Service{Namespace: p.Namespace, Name: p.Name}
		}
		root, steps, _ := chains.Root(own, *p.finding)
		if root == nil {
			g.addDirect(p)
			continue
		}
		p.Steps = steps
		waiting, roots = append(waiting, p), append(roots, root)
	}
	for i, p := range waiting {
		rootGroup := g.groupOfRoot(roots[i])
		rootGroup.waiting = append(rootGroup.waiting, p)
	}
	isOutage := func(found *group) bool { return len(found.direct)+len(found.waiting) > 1 }
	return lists.Map(lists.Filter(g.groups, isOutage), (*group).outage)
}

// placesIn returns the errors and warnings of a report. Those of Services that are down
// come first, so that such a Service is the root where several have the same failing Pods.
func placesIn(result *report.Services) []place {
	var places []place
	add := func(object report.Affected, selector labels.Set, found []report.Finding) {
		for i := range found {
			if findings.IsFault(found[i]) {
				object.Finding = i
				places = append(places, place{object, &found[i], selector.String()})
			}
		}
	}
	isDown := func(service report.Service) bool { return service.Status == report.StatusDown }
	isUp := func(service report.Service) bool { return !isDown(service) }
	down, up := lists.Filter(result.Services, isDown), lists.Filter(result.Services, isUp)
	for _, service := range slices.Concat(down, up, result.Causes) {
		add(report.Affected{Object: service.Ref(), Status: service.Status}, service.Selector, service.Findings)
	}
	for _, other := range result.Others {
		add(report.Affected{Object: other.Ref()}, nil, other.Findings)
	}
	return places
}

// addDirect puts a finding that waits for no Service into the group of its cause.
func (g *grouper) addDirect(p place) {
	shared, isShared := causeOf(p.finding)
	found := g.byCause[shared]
	sameSelector := selectorFault{p.Namespace, p.selector, p.finding.Message}
	if !isShared {
		found = g.groupOfPods(p)
	}
	if other := g.bySelector[sameSelector]; !isShared && other != nil && other.direct[0].Object != p.Object {
		found = other
		fix := other.direct[0].finding.Fix
		if fix != nil && fix.Target != nil && fix.Target.Kind == kinds.Service.Kind {
			fix.Warnings = append(fix.Warnings, "Service "+p.Name+" needs the same change.")
		}
	}
	if found == nil {
		found = &group{shared: shared}
		g.groups = append(g.groups, found)
	}
	if isShared {
		g.byCause[shared] = found
	}
	// A fault that lies in the selector itself must be fixed in each Service, unless one change caused it in all.
	if p.selector != "" && (isAboutBackends(p.finding) || p.finding.New) {
		g.bySelector[sameSelector] = found
	}
	found.direct = append(found.direct, p)
	for _, pod := range p.finding.Pods {
		if fault := (podFault{pod, p.finding.Code}); g.byPod[fault] == nil {
			g.byPod[fault] = found
		}
	}
	if p.Finding == 0 {
		g.ofService[p.Object] = found
	}
}

// isAboutBackends reports whether a fault lies in the workloads of a Service, or in the policies on them.
func isAboutBackends(finding *report.Finding) bool {
	class := finding.Code.Class()
	return class == report.ClassWorkload || class == report.ClassDenial ||
		finding.Code == report.PolicyAdmitsNoPod || finding.Code == report.NetworkPolicyBlocksPort
}

// groupOfPods returns the group of another Service that already reports all the Pods of a finding, or nil.
func (g *grouper) groupOfPods(p place) *group {
	var found *group
	for _, pod := range p.finding.Pods {
		found = g.byPod[podFault{pod, p.finding.Code}]
		if found == nil || found.direct[0].Object == p.Object {
			return nil
		}
	}
	return found
}

// groupOfRoot returns the group of the Service at the end of a chain. An idle Service has no error, so its group
// is created here.
func (g *grouper) groupOfRoot(root *report.Service) *group {
	found := g.ofService[root.Ref()]
	if found == nil {
		own := place{Affected: report.Affected{Object: root.Ref(), Status: root.Status}}
		if len(root.Findings) > 0 {
			own.finding = &root.Findings[0]
		}
		found = &group{direct: []place{own}}
		g.groups = append(g.groups, found)
		g.ofService[root.Ref()] = found
	}
	return found
}

func (g *group) outage() report.Outage {
	affected := lists.Map(slices.Concat(g.direct, g.waiting), func(p place) report.Affected { return p.Affected })
	if g.shared == (cause{}) || len(g.direct) == 1 {
		return report.Outage{Root: g.direct[0].Object, Finding: g.direct[0].finding, Affected: affected[1:]}
	}
	root, finding := g.shared.describe(lists.Map(g.direct, func(p place) report.Finding { return *p.finding }))
	return report.Outage{Root: root, Finding: &finding, Affected: affected}
}

// cause identifies a fault that is in no Service, and that findings under many Services can share.
type cause struct {
	// nodes is true for Nodes that are not ready. They count as one fault, since they often fail together.
	nodes bool
	// object is the object at fault, if nodes is false. detail separates the different faults of that object.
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
		// For example, each backend of a route gets the same finding if no controller accepts the route.
		return cause{object: finding.Subject, detail: finding.Message}, true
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
	for _, one := range slices.Concat([]report.Finding{first}, all) {
		finding.New = finding.New || one.New
		for _, node := range objectsOf(one, kinds.Node) {
			if slices.Contains(finding.Objects, node) {
				continue
			}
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

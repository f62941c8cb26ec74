// Package outage decides which findings of a report are one outage, and what its root is.
// Every output format shows this grouping.
package outage

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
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
type selectorFault struct {
	namespace, selector string
	fault               fault
}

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
	shared, isShared := causeOf(p)
	found := g.byCause[shared]
	if found != nil && shared.fault != (fault{}) && found.direct[len(found.direct)-1].Object == p.Object {
		found = nil // two findings under one object are two faults, however alike they are
	}
	sameSelector := selectorFault{p.Namespace, p.selector, faultAt(p)}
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
		own := place{Affected: report.Affected{Object: root.Ref(), Status: root.Status}, finding: root.RootCause()}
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

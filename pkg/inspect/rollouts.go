package inspect

import (
	"slices"

	"kubectl-es-services/pkg/internal/checks/rollout"
	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// addRollouts adds to a report the rollouts that its query covers. It keeps only those entries of Unread
// that could change the state of a rollout.
func (n *session) addRollouts(result *report.Services, snap *snapshot.Snapshot, tracer trace.Tracer) {
	verdicts := map[string]map[string]report.Service{} // by namespace and name
	for _, service := range result.Services {
		if verdicts[service.Namespace] == nil {
			verdicts[service.Namespace] = map[string]report.Service{}
		}
		verdicts[service.Namespace][service.Name] = service
	}
	workloads, workloadKinds := n.workloadsAskedFor(snap, result)
	result.Rollouts = nil
	seen := map[*snapshot.Workload]bool{}
	for _, w := range workloads {
		if rollout.HasRollouts(w) && !seen[w] {
			seen[w] = true
			progress := tracer.Checker.Rollout(w, verdicts[w.Ref.Namespace], tracer.AddDependencies)
			result.Rollouts = append(result.Rollouts, progress)
		}
	}
	for _, resource := range n.resourcesAskedFor(snap, workloads) {
		result.Rollouts = append(result.Rollouts, stack.Rollout(snap, n.commands, resource.ID, n.query.Ignore))
	}
	workloadKinds = append(workloadKinds, eck.Kinds()...)
	result.Unread = snap.UnreadOf(append(workloadKinds, kinds.Service, kinds.Pod, kinds.EndpointSlice, kinds.Job)...)
}

// resourcesAskedFor returns the ECK resources that the query covers, and those that its workloads belong to.
func (n *session) resourcesAskedFor(snap *snapshot.Snapshot, workloads []*snapshot.Workload) []*eck.Resource {
	if n.query.coversAll() {
		return eck.TryAll(snap, n.query.Namespace)
	}
	var resources []*eck.Resource
	add := func(resource *eck.Resource) {
		isSame := func(other *eck.Resource) bool { return other.ID == resource.ID }
		if resource != nil && !slices.ContainsFunc(resources, isSame) {
			resources = append(resources, resource)
		}
	}
	for _, subject := range n.subjects(snap) {
		add(eck.AsResource(subject.Object))
	}
	for _, w := range workloads {
		if id, ofECK := eck.Identify(w.Ref.Namespace, w.TemplateLabels()); ofECK {
			add(eck.Read(snap, id))
		}
	}
	return resources
}

// workloadsAskedFor returns the workloads that the query names, and those behind the Services and
// routes that it names. It also returns the kinds that must be read to be sure of having them all.
func (n *session) workloadsAskedFor(
	snap *snapshot.Snapshot, result *report.Services,
) (workloads []*snapshot.Workload, neededKinds []kinds.Kind) {
	services := lists.Map(n.query.Names, func(name string) report.Object {
		return report.Object{Namespace: n.query.Namespace, Name: name}
	})
	services = append(services, snapshot.Refs(n.servicesOfURLs(snap))...)
	for _, subject := range n.subjects(snap) {
		workloads = append(workloads, subject.Workloads...)
		if len(subject.Workloads) > 0 {
			continue
		}
		for _, named := range result.Named {
			if named.Object == subject.Ref {
				services = append(services, named.Services...)
			}
		}
	}
	for _, name := range n.objects {
		neededKinds = append(neededKinds, name.Kinds...)
	}
	if n.query.coversAll() || len(services) > 0 {
		neededKinds = append(neededKinds, rollout.Kinds...)
		for _, kind := range rollout.Kinds {
			snap.Need(snapshot.In(kind, n.query.Namespace))
		}
	}
	if n.query.coversAll() {
		for _, namespace := range snap.NamespacesWith(rollout.Kinds...) {
			if n.query.Namespace == "" || namespace == n.query.Namespace {
				workloads = append(workloads, snap.Namespace(namespace).Workloads()...)
			}
		}
	}
	for _, ref := range services {
		service := snap.Service(ref.Namespace, ref.Name)
		if service != nil && len(service.Spec.Selector) > 0 {
			namespace, selector := snap.Namespace(ref.Namespace), service.Spec.Selector
			workloads = slices.Concat(workloads,
				namespace.WorkloadsOf(namespace.PodsMatching(selector)), namespace.TemplatesMatching(selector))
		}
	}
	return workloads, neededKinds
}

package overlay

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file works out whether a rollout has room to end. While it runs, old and new Pods share Nodes and quotas.

// NamespacesWithNewPods returns where the change will create Pods. Their room is judged if TakeCapacity is called.
func (c *Change) NamespacesWithNewPods(base snapshot.Contents) []string {
	before := snapshot.New(base)
	var namespaces []string
	for _, m := range c.manifests {
		createsPods := func(w manifest) bool { return w.operatedOver(before).createsPods() }
		if m.template != nil && m.over(before).createsPods() || slices.ContainsFunc(m.operated, createsPods) {
			namespaces = append(namespaces, m.object.GetNamespace())
		}
	}
	for key := range c.originals {
		if key.Kind == kinds.ResourceQuota { // it may keep the Pods that run from starting again
			namespaces = append(namespaces, key.Namespace)
		}
	}
	return lists.Distinct(namespaces)
}

// TakeCapacity makes the prediction judge whether new Pods have room.
func (c *Change) TakeCapacity(capacity *Capacity) {
	c.capacity = capacity
	c.quotas = c.quotasAfter(capacity.quotas)
}

// createsPods reports whether a workload that runs for good gets a new template or more replicas.
func (u update) createsPods() bool {
	wanted := snapshot.AsWorkload(u.object)
	if wanted == nil || wanted.IsBatch() {
		return false
	}
	return u.changes("spec.template") || wanted.Wanted > snapshot.AsWorkload(u.old).Wanted
}

// replacement is a rollout, as far as room goes.
type replacement struct {
	pod *demand
	// old are the ready Pods that are replaced. The controller keeps enough of them to have fewest ready in all.
	old            []*demand
	wanted, fewest int
	// nodes is nil if the room on Nodes is not judged. It and used count every Pod but the old ones.
	nodes  *placer
	quotas []*corev1.ResourceQuota
	used   amounts
	// spare is what all Nodes together have left, after the other rollouts of the change.
	spare amounts
}

// shortage is the point at which a rollout stops.
type shortage struct {
	report.Finding
	// kept old Pods and made new ones are ready then.
	kept, made int
}

// shortageOf returns where the rollout of a workload stops for lack of room.
func (d *draft) shortageOf(u update, running *snapshot.Workload) (shortage, bool) {
	if d.change.capacity == nil || u.template == nil || !u.createsPods() || lackedRoom(u, running) {
		return shortage{}, false
	}
	r, stay := d.replacementOf(u, running)
	stop, found := r.run()
	if found && stop.Code == report.PodUnschedulable && d.autoscalerMayHelp(u, r) {
		d.awaitNodes = append(d.awaitNodes, snapshot.Ref(u.object).String())
		r.nodes = nil
		stop, found = r.run()
	}
	if !found {
		r.used.add(r.pod.amounts, r.wanted)
		d.occupants.added.add(r.used, 1)
		d.occupants.added.add(d.occupants.usedIn(r.pod.key.Namespace), -1)
		d.occupants.used[r.pod.key.Namespace] = r.used
		return shortage{}, false
	}
	switch _, isDeployment := u.object.(*appsv1.Deployment); {
	case r.limit(nil).made < r.wanted:
	case surges(u.object):
		stop.Fix.Summary = "The new Pods would fit without the old ones. Set maxSurge to 0 and maxUnavailable to 1."
	case isDeployment:
		stop.Fix.Summary = "The new Pods would fit without the old ones. Raise maxUnavailable, " +
			"so that old Pods stop first, or make room for more Pods."
	}
	stop.kept += stay
	return stop, true
}

// lackedRoom reports whether a workload already waits for room, and will not ask for more.
func lackedRoom(u update, running *snapshot.Workload) bool {
	if u.oldTemplate == nil || u.old == nil {
		return false
	}
	before := snapshot.AsWorkload(u.old).Wanted
	old, pod := u.demands()
	placed := lists.Filter(running.Pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" })
	return len(placed) < before && snapshot.AsWorkload(u.object).Wanted <= before && !pod.amounts.exceeds(old.amounts)
}

// replacementOf also returns how many Pods of the workload stay as they are.
func (d *draft) replacementOf(u update, running *snapshot.Workload) (r replacement, stay int) {
	if d.occupants == nil {
		d.occupants = d.occupantsAfter()
	}
	namespace, wanted := u.object.GetNamespace(), snapshot.AsWorkload(u.object).Wanted
	stay = min(partitionOf(u.object), len(running.Pods))
	if !u.changes("spec.template") {
		stay = len(running.Pods)
	}
	r = replacement{
		pod: d.newDemand(u, running), used: maps.Clone(d.occupants.usedIn(namespace)),
		quotas: d.after.quotasIn(namespace),
		wanted: wanted - stay, fewest: wanted - stay - maxUnavailable(u.object),
	}
	own := map[*demand]bool{}
	var staying []*demand
	for i, runningPod := range byOrdinal(running.Pods) {
		pod := d.change.capacity.pods[snapshot.KeyOf(runningPod)]
		if pod == nil {
			continue
		}
		own[pod] = true
		if d.occupants.pods[pod.key] != nil {
			r.used.add(pod.amounts, -1)
		}
		switch {
		case i < stay:
			staying = append(staying, pod)
			r.used.add(pod.amounts, 1)
		case snapshot.IsReady(runningPod):
			r.old = append(r.old, pod)
		}
	}
	allowed, _, _ := nodesFor(&u.template.Spec, d.change.capacity.nodes)
	exclusions := exclusionsOf(r.pod, &u.template.Spec)
	if _, isDaemonSet := u.object.(*appsv1.DaemonSet); isDaemonSet {
		isOwn := func(other *demand) bool { return other == r.pod || own[other] && !surges(u.object) }
		exclusions = append(exclusions, exclusion{reason: "one of its Pods already", conflicts: isOwn})
		r.wanted, r.fewest = len(allowed), len(allowed)-maxUnavailable(u.object)
	}
	if len(allowed) > 0 && usesDefaultScheduler(&u.template.Spec) && hasAllNodes(d.before) {
		r.nodes = d.occupants.placerFor(r.pod, exclusions, allowed, own).with(staying)
		r.spare = d.occupants.spareFor(r.pod.priority)
		r.spare.add(d.occupants.usedIn(namespace), 1)
		r.spare.add(r.used, -1)
	}
	return r, stay
}

func usesDefaultScheduler(spec *corev1.PodSpec) bool {
	return spec.SchedulerName == "" || spec.SchedulerName == corev1.DefaultSchedulerName
}

// newDemand returns what each new Pod of a workload takes.
func (d *draft) newDemand(u update, running *snapshot.Workload) *demand {
	pod := cmp.Or(u.admitted, &corev1.Pod{ObjectMeta: u.template.ObjectMeta, Spec: u.template.Spec})
	result := demandOf(pod)
	result.key.Namespace = u.object.GetNamespace()
	priority, isKnown := d.occupants.priorities[result.priorityClass]
	switch {
	case pod.Spec.Priority != nil:
	case isKnown:
		result.priority = priority
	case result.priorityClass != "" || len(running.Pods) > 0: // a class that no Pod has, or a default class
		result.priority = math.MaxInt32
	}
	return result
}

// autoscalerMayHelp reports whether new Nodes could take the Pods. They are assumed to be like the present ones.
func (d *draft) autoscalerMayHelp(u update, r replacement) bool {
	capacity := d.change.capacity
	if _, isDaemonSet := u.object.(*appsv1.DaemonSet); isDaemonSet || !capacity.mayGrow() {
		return false
	}
	empty := placer{pod: r.pod, allowed: r.nodes.allowed, free: d.occupants.freeFor(math.MaxInt32)}
	onEmptyNodes, _ := empty.count()
	return onEmptyNodes > 0 || capacity.makesNodesToFit()
}

// run follows the controller: it makes the new Pods that fit, and then stops the old ones that it may.
func (r replacement) run() (shortage, bool) {
	old := r.old
	for isSorted := false; ; isSorted = true {
		stop := r.limit(old)
		keep := max(0, r.fewest-stop.made)
		switch {
		case stop.made >= r.wanted:
			return shortage{}, false
		case keep >= len(old):
			return stop, true
		case !isSorted:
			old = r.leastUsefulFirst(old)
		}
		old = old[:keep]
	}
}

// leastUsefulFirst orders Pods by the room that stopping each one makes. Which one a controller stops first is
// not known, so the best one is assumed.
func (r replacement) leastUsefulFirst(old []*demand) []*demand {
	if r.nodes == nil {
		return old
	}
	gain := map[*demand]int{}
	for _, neighbours := range lists.GroupBy(old, func(pod *demand) string { return pod.node }) {
		node := r.nodes.nodes[neighbours[0].node]
		if !slices.Contains(r.nodes.allowed, node) {
			continue
		}
		before, _ := r.nodes.with(neighbours).countOn(node)
		after, _ := r.nodes.countOn(node)
		for _, pod := range neighbours {
			gain[pod] = (after - before) * len(old) / len(neighbours)
		}
	}
	return slices.SortedStableFunc(slices.Values(old), func(a, b *demand) int { return cmp.Compare(gain[a], gain[b]) })
}

// limit returns how many new Pods fit beside some old ones, and what keeps out the next.
func (r replacement) limit(old []*demand) shortage {
	stop := shortage{kept: len(old), made: math.MaxInt32}
	if r.nodes != nil {
		var reasons map[string]int
		stop.made, reasons = r.nodes.with(old).count()
		spare := maps.Clone(r.spare)
		for _, pod := range old {
			spare.add(pod.amounts, -1)
		}
		isRequest := func(name string) bool { return strings.HasPrefix(name, requested) }
		if fits, scarcest := timesWithin(r.pod.amounts, spare, isRequest); fits < stop.made {
			reason := "too little " + strings.TrimPrefix(scarcest, requested) + " for all new Pods of the change"
			stop.made, reasons = fits, map[string]int{reason: len(r.nodes.nodes)}
		}
		stop.Finding = r.nodesAreFull(reasons)
	}
	for _, quota := range r.quotas {
		hard := amountsOf(quota.Spec.Hard)
		free := maps.Clone(hard)
		free.add(r.used, -1)
		for _, pod := range old {
			free.add(pod.amounts, -1)
		}
		fits, scarcest := timesWithin(r.pod.amounts, free, func(name string) bool {
			_, isLimited := hard[name]
			return isLimited
		})
		if fits <= stop.made && scarcest != "" { // a quota refuses a Pod before the scheduler sees it
			stop.made, stop.Finding = fits, r.quotaIsFull(quota.Name, scarcest, hard, free)
		}
	}
	return stop
}

func (r replacement) nodesAreFull(reasons map[string]int) report.Finding {
	finding := report.Finding{
		Code: report.PodUnschedulable, Message: "the Nodes have no room for them",
		Fix: &report.Fix{Summary: "Ask for less, or add a Node." + autoscalerAdvice},
	}
	var requests []string
	for _, name := range slices.Sorted(maps.Keys(r.pod.amounts)) {
		if resource, isRequest := strings.CutPrefix(name, requested); isRequest {
			requests = append(requests, resource+" "+describeAmount(name, r.pod.amounts[name]))
		}
	}
	if len(requests) > 0 {
		finding.Facts = append(finding.Facts, findings.Fact("each requests", strings.Join(requests, ", ")))
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		count := reasons[reason]
		finding.Facts = append(finding.Facts,
			findings.Fact(prose.Count(count, "Node")+prose.Agree(count, " has", " have"), reason))
	}
	return finding
}

func (r replacement) quotaIsFull(quota, resource string, hard, free amounts) report.Finding {
	return report.Finding{
		Code: report.PodCreationFailed, Message: "ResourceQuota " + quota + " has no room for them",
		Facts: []report.Fact{findings.Fact(resource, fmt.Sprintf("each needs %s; other Pods use %s of %s",
			describeAmount(resource, r.pod.amounts[resource]),
			describeAmount(resource, hard[resource]-free[resource]), describeAmount(resource, hard[resource])))},
		Fix: &report.Fix{Summary: "Ask for less, or raise the quota."},
	}
}

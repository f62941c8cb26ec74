package overlay

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// occupants are the Pods that stay where they are, whichever workload rolls out first.
type occupants struct {
	pods map[snapshot.Key]*demand
	// used is what the Pods of each namespace take, with the rollouts that were judged so far.
	used map[string]amounts
	// added is what those rollouts take in addition, on whichever Nodes they get.
	added amounts
	// priorities has the priority of each class that a Pod has.
	priorities map[string]int32
	nodes      map[string]*corev1.Node
	// free remembers the results of freeFor.
	free map[int32]map[string]amounts
}

// occupantsAfter leaves out the Pods that the change deletes, and those that may make room as they are replaced.
func (d *draft) occupantsAfter() *occupants {
	o := &occupants{
		pods: maps.Clone(d.change.capacity.pods), used: map[string]amounts{}, priorities: map[string]int32{},
		nodes: map[string]*corev1.Node{}, free: map[int32]map[string]amounts{}, added: amounts{},
	}
	for _, node := range d.change.capacity.nodes {
		o.nodes[node.Name] = node
	}
	for _, m := range d.change.manifests {
		ref := snapshot.Ref(m.object)
		running := d.before.Namespace(ref.Namespace).Workload(ref.Kind, ref.Name)
		if running != nil && m.template != nil && m.over(d.before).mayMakeRoom() {
			for _, pod := range running.Pods {
				delete(o.pods, snapshot.KeyOf(pod))
			}
		}
	}
	for key, pod := range d.change.capacity.pods {
		if highest, isKnown := o.priorities[pod.priorityClass]; !isKnown || pod.priority > highest {
			o.priorities[pod.priorityClass] = pod.priority
		}
		if d.pruned[key] {
			delete(o.pods, key)
		}
		if o.pods[key] != nil {
			o.usedIn(key.Namespace).add(pod.amounts, 1)
		}
	}
	return o
}

func (o *occupants) usedIn(namespace string) amounts {
	if o.used[namespace] == nil {
		o.used[namespace] = amounts{}
	}
	return o.used[namespace]
}

// freeFor returns what each Node has left for a Pod of some priority.
func (o *occupants) freeFor(priority int32) map[string]amounts {
	if o.free[priority] != nil {
		return o.free[priority]
	}
	free := map[string]amounts{}
	for name, node := range o.nodes {
		free[name] = amountsOf(node.Status.Allocatable)
	}
	for _, pod := range o.pods {
		if free[pod.node] != nil && pod.priority >= priority {
			free[pod.node].add(pod.amounts, -1)
		}
	}
	o.free[priority] = free
	return free
}

// spareFor returns what all Nodes together have left for a Pod of some priority.
func (o *occupants) spareFor(priority int32) amounts {
	spare := amounts{}
	for _, free := range o.freeFor(priority) {
		for name, amount := range free {
			spare[name] += max(0, amount)
		}
	}
	spare.add(o.added, -1)
	return spare
}

// placerFor returns a placer that counts all occupants but those of one workload.
func (o *occupants) placerFor(
	pod *demand, exclusions []exclusion, allowed []*corev1.Node, own map[*demand]bool,
) *placer {
	p := &placer{
		pod: pod, exclusions: exclusions, allowed: allowed, nodes: o.nodes,
		free: o.freeFor(pod.priority), changes: map[string]amounts{},
		taken: lists.Map(exclusions, func(exclusion) map[string]bool { return map[string]bool{} }),
	}
	for other := range own {
		if o.pods[other.key] != nil {
			p.use(other, -1)
		}
	}
	if len(exclusions) == 0 {
		return p
	}
	for _, other := range o.pods {
		if !own[other] {
			p.avoid(other)
		}
	}
	return p
}

// demands returns what a Pod of the old template takes, and one of the new. Both templates must be known.
func (u update) demands() (old, pod *demand) {
	return demandOf(&corev1.Pod{Spec: u.oldTemplate.Spec}), demandOf(&corev1.Pod{Spec: u.template.Spec})
}

// mayMakeRoom reports whether a workload will have fewer Pods, smaller ones, or ones on other Nodes.
func (u update) mayMakeRoom() bool {
	if u.old == nil || u.oldTemplate == nil {
		return u.old != nil
	}
	old, pod := u.demands()
	moves := slices.ContainsFunc([]string{"nodeSelector", "affinity", "tolerations"}, func(field string) bool {
		return u.changes("spec.template.spec." + field)
	})
	return moves || old.amounts.exceeds(pod.amounts) || !slices.Equal(old.hostPorts, pod.hostPorts) ||
		snapshot.AsWorkload(u.object).Wanted < snapshot.AsWorkload(u.old).Wanted
}

package overlay

import (
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/text/lists"
)

// This file counts how many Pods fit on the Nodes. Where it cannot follow the scheduler, it assumes that they fit.

// exclusion keeps a Pod away from other Pods, as an anti-affinity or a host port does.
type exclusion struct {
	// label names the groups of Nodes that the Pods may not share. Without one, each Node is its own group.
	label     string
	conflicts func(other *demand) bool
	// reason ends the sentence "The Node has ...".
	reason string
}

// groupOf returns false if the exclusion does not apply on a Node.
func (e exclusion) groupOf(node *corev1.Node) (string, bool) {
	if e.label == "" {
		return node.Name, true
	}
	group, has := node.Labels[e.label]
	return group, has
}

func exclusionsOf(pod *demand, spec *corev1.PodSpec) []exclusion {
	var exclusions []exclusion
	for _, port := range pod.hostPorts {
		exclusions = append(exclusions, exclusion{
			reason:    "host port " + port + " in use",
			conflicts: func(other *demand) bool { return slices.Contains(other.hostPorts, port) },
		})
	}
	apart := ptr.Deref(ptr.Deref(spec.Affinity, corev1.Affinity{}).PodAntiAffinity, corev1.PodAntiAffinity{})
	for _, term := range apart.RequiredDuringSchedulingIgnoredDuringExecution {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		if err != nil || term.NamespaceSelector != nil || len(term.MatchLabelKeys)+len(term.MismatchLabelKeys) > 0 {
			continue
		}
		namespaces := term.Namespaces
		if len(namespaces) == 0 {
			namespaces = []string{pod.key.Namespace}
		}
		exclusions = append(exclusions, exclusion{
			label: term.TopologyKey, reason: "a Pod that their anti-affinity avoids",
			conflicts: func(other *demand) bool {
				return slices.Contains(namespaces, other.key.Namespace) && selector.Matches(labels.Set(other.labels))
			},
		})
	}
	return exclusions
}

// placer counts how many Pods of one template the Nodes have room for.
type placer struct {
	pod        *demand
	exclusions []exclusion
	allowed    []*corev1.Node
	nodes      map[string]*corev1.Node
	// free is what each Node has left. It is shared, so changes has what differs for this placer.
	free, changes map[string]amounts
	// taken has, for each exclusion, the groups of Nodes that it rules out.
	taken []map[string]bool
}

// with returns the placer as it is while some more Pods run.
func (p *placer) with(running []*demand) *placer {
	next := *p
	next.changes = map[string]amounts{}
	for node, change := range p.changes {
		next.changes[node] = maps.Clone(change)
	}
	next.taken = lists.Map(p.taken, maps.Clone[map[string]bool])
	for _, other := range running {
		next.use(other, 1)
		next.avoid(other)
	}
	return &next
}

// use takes the resources of a Pod from its Node, or gives them back if times is -1.
func (p *placer) use(other *demand, times int) {
	if other.priority < p.pod.priority { // the scheduler evicts such a Pod
		return
	}
	if p.changes[other.node] == nil {
		p.changes[other.node] = amounts{}
	}
	p.changes[other.node].add(other.amounts, -times)
}

// avoid rules out the Nodes that new Pods may not share with a Pod.
func (p *placer) avoid(other *demand) {
	for i, rule := range p.exclusions {
		if other.priority < p.pod.priority || !rule.conflicts(other) || p.nodes[other.node] == nil {
			continue
		}
		if group, applies := rule.groupOf(p.nodes[other.node]); applies {
			p.taken[i][group] = true
		}
	}
}

// count returns how many Pods fit, and how many Nodes have each reason for taking no more.
func (p *placer) count() (int, map[string]int) {
	total, reasons := 0, map[string]int{}
	var open []*corev1.Node
	for _, node := range p.allowed {
		fits, reason := p.countOn(node)
		total += fits
		reasons[reason]++
		if fits > 0 {
			open = append(open, node)
		}
	}
	for _, rule := range p.exclusions {
		groups, appliesToAll := map[string]bool{}, true
		for _, node := range open {
			group, applies := rule.groupOf(node)
			groups[group], appliesToAll = true, appliesToAll && applies
		}
		if appliesToAll && rule.conflicts(p.pod) && len(groups) < total {
			total, reasons = len(groups), map[string]int{rule.reason: len(p.allowed)}
		}
	}
	return total, reasons
}

func (p *placer) countOn(node *corev1.Node) (fits int, reason string) {
	for i, rule := range p.exclusions {
		if group, applies := rule.groupOf(node); applies && p.taken[i][group] {
			return 0, rule.reason
		}
	}
	free := p.free[node.Name]
	if change := p.changes[node.Name]; change != nil {
		free = maps.Clone(free)
		free.add(change, 1)
	}
	fits, scarcest := timesWithin(p.pod.amounts, free, func(name string) bool {
		_, isLimited := node.Status.Allocatable[corev1.ResourcePods]
		return strings.HasPrefix(name, requested) || name == podCount && isLimited
	})
	if scarcest == podCount {
		return fits, "as many Pods as it allows"
	}
	return fits, "too little " + strings.TrimPrefix(scarcest, requested) + " free"
}

// timesWithin returns how many times a demand fits into what is free, and the resource that runs out first.
func timesWithin(demand, free amounts, counts func(name string) bool) (times int, scarcest string) {
	times = math.MaxInt32
	for name, amount := range demand {
		if amount <= 0 || !counts(name) {
			continue
		}
		fits := int(min(max(0, free[name]/amount), math.MaxInt32))
		if fits < times || fits == times && name < scarcest {
			times, scarcest = fits, name
		}
	}
	return times, scarcest
}

package overlay

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file says which Nodes would take a Pod, and how many such Pods. Where it cannot follow the scheduler,
// it assumes that the Pod fits.

const autoscalerAdvice = " If an autoscaler will add a Node, give the workload the annotation " +
	kinds.IgnoreAnnotation + ": PodUnschedulable."

// choosesNodes reports whether a Pod may run on some Nodes only.
func choosesNodes(spec *corev1.PodSpec) bool {
	affinity := ptr.Deref(ptr.Deref(spec.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
	return len(spec.NodeSelector) > 0 || affinity.RequiredDuringSchedulingIgnoredDuringExecution != nil
}

// nodesFor returns the Nodes that a Pod may run on. If there are none, it says why and what to do.
func nodesFor(spec *corev1.PodSpec, nodes []*corev1.Node) (allowed []*corev1.Node, problem, advice string) {
	// Kubernetes' own taints follow the state of a Node, so they come and go.
	lasts := func(taint *corev1.Taint) bool {
		isOwn := strings.HasPrefix(taint.Key, "node.kubernetes.io/")
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !isOwn
	}
	problem, advice = "no Node matches the required node affinity", "Correct the affinity, or label a Node."
	isSelected := func(node *corev1.Node) bool { return snapshot.Matches(spec.NodeSelector, node.Labels) }
	if len(spec.NodeSelector) > 0 && !slices.ContainsFunc(nodes, isSelected) {
		problem = "no Node matches the nodeSelector " + prose.Labels(spec.NodeSelector)
		advice = "Correct the nodeSelector, or label a Node."
	}
	required := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: *spec})
	for _, node := range nodes {
		if matches, _ := required.Match(node); !matches { // the server refuses a term that cannot be parsed
			continue
		}
		taint, repels := scheduling.FindMatchingUntoleratedTaint(
			klog.Logger{}, node.Spec.Taints, spec.Tolerations, lasts, true)
		switch label := missingTopologyLabel(spec, node); {
		case repels:
			problem = "each Node that matches has a taint that they do not tolerate, such as " + taint.ToString()
			advice = "Add a toleration, or choose another Node."
		case label != "":
			problem = "they must be spread by the label " + label + ", which no Node that matches has"
			advice = "Correct the topologyKey, or label the Nodes."
		default:
			allowed = append(allowed, node)
		}
	}
	return allowed, problem, advice
}

func missingTopologyLabel(spec *corev1.PodSpec, node *corev1.Node) string {
	for _, constraint := range spec.TopologySpreadConstraints {
		if _, has := node.Labels[constraint.TopologyKey]; !has && constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			return constraint.TopologyKey
		}
	}
	return ""
}

// noNode returns the obstacle of a Pod that may run on none of the Nodes, however empty they are.
func (s surroundings) noNode(spec *corev1.PodSpec) (obstacle, bool) {
	nodes := snapshot.List[*corev1.Node](s.state, kinds.Node, "")
	// Files may hold only a few Nodes, so they are judged only for a Pod that asks for certain ones.
	if len(nodes) == 0 || !s.state.Live && !choosesNodes(spec) || !hasAllNodes(s.state) {
		return obstacle{}, false
	}
	allowed, problem, advice := nodesFor(spec, nodes)
	if len(allowed) > 0 {
		return obstacle{}, false
	}
	return obstacle{cause: problem, Finding: report.Finding{
		Code: report.PodUnschedulable, Message: problem, Facts: labelsOfNodes(nodes, spec.NodeSelector),
		Fix: &report.Fix{Summary: advice + autoscalerAdvice},
	}}, true
}

func hasAllNodes(state *snapshot.Snapshot) bool {
	// A snapshot file of one namespace has only the Nodes that its Pods run on.
	return state.TakenOf == "" && state.HasAll(snapshot.In(kinds.Node, ""))
}

func labelsOfNodes(nodes []*corev1.Node, selector map[string]string) []report.Fact {
	var facts []report.Fact
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		var values []string
		for _, node := range nodes {
			if value, has := node.Labels[key]; has {
				values = append(values, key+"="+value)
			}
		}
		if len(values) == 0 {
			values = []string{"no label " + key}
		}
		facts = append(facts, findings.Fact("Nodes have", prose.Few(lists.Distinct(values))))
	}
	return facts
}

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
	// free is what each allowed Node has left, and taken the groups that each exclusion rules out.
	free  map[string]amounts
	taken []map[string]bool
}

func newPlacer(pod *demand, exclusions []exclusion, allowed, all []*corev1.Node) *placer {
	p := &placer{
		pod: pod, exclusions: exclusions, allowed: allowed,
		nodes: map[string]*corev1.Node{}, free: map[string]amounts{},
	}
	for _, node := range all {
		p.nodes[node.Name] = node
	}
	for _, node := range allowed {
		p.free[node.Name] = amountsOf(node.Status.Allocatable)
	}
	for range exclusions {
		p.taken = append(p.taken, map[string]bool{})
	}
	return p
}

// with returns the placer as it is while some Pods run.
func (p *placer) with(running []*demand) *placer {
	next := *p
	next.free = maps.Clone(p.free)
	next.taken = lists.Map(p.taken, maps.Clone[map[string]bool])
	isCopied := map[string]bool{}
	for _, other := range running {
		node := p.nodes[other.node]
		if node == nil || other.priority < p.pod.priority { // the scheduler evicts a Pod of lower priority
			continue
		}
		if next.free[node.Name] != nil {
			if !isCopied[node.Name] {
				next.free[node.Name], isCopied[node.Name] = maps.Clone(p.free[node.Name]), true
			}
			next.free[node.Name].add(other.amounts, -1)
		}
		for i, rule := range p.exclusions {
			if group, applies := rule.groupOf(node); applies && rule.conflicts(other) {
				next.taken[i][group] = true
			}
		}
	}
	return &next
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
	fits, scarcest := timesWithin(p.pod.amounts, p.free[node.Name], func(name string) bool {
		_, isLimited := node.Status.Allocatable[corev1.ResourcePods]
		return strings.HasPrefix(name, requested) || name == podCount && isLimited
	})
	if scarcest == podCount {
		return fits, "as many Pods as it allows"
	}
	return fits, fmt.Sprintf("too little %s free", strings.TrimPrefix(scarcest, requested))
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

package overlay

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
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

// This file says which Nodes a Pod may run on, however full they are.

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

// missingCompanion returns the finding for a Pod that must run beside a Pod which will not exist.
func (d *draft) missingCompanion(m manifest) (report.Finding, bool) {
	namespace := m.object.GetNamespace()
	if !d.before.Live || len(d.change.makers[namespace]) > 0 { // an operator may create the companion
		return report.Finding{}, false
	}
	for _, term := range companionsOf(m.template) {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		isOld := slices.ContainsFunc(companionsOf(m.oldTemplate), func(old corev1.PodAffinityTerm) bool {
			return equality.Semantic.DeepEqual(old, term)
		})
		if err != nil || isOld || term.NamespaceSelector != nil || len(term.Namespaces) > 0 {
			continue
		}
		runs := func(pod *corev1.Pod) bool { return selector.Matches(labels.Set(pod.Labels)) }
		comes := func(other manifest) bool {
			return other.template != nil && selector.Matches(labels.Set(other.template.Labels))
		}
		isMissing := d.before.HasPodsOf(namespace) && !slices.ContainsFunc(d.before.Namespace(namespace).Pods, runs)
		if isMissing && !slices.ContainsFunc(d.change.manifests, comes) {
			return report.Finding{
				Code:    report.PodUnschedulable,
				Message: "they must run beside a Pod with " + selector.String() + ", and there is none",
				Fix:     &report.Fix{Summary: "Correct the Pod affinity, or deploy that Pod first."},
			}, true
		}
	}
	return report.Finding{}, false
}

// companionsOf returns the required Pod affinities of a template, which may be nil.
func companionsOf(template *corev1.PodTemplateSpec) []corev1.PodAffinityTerm {
	if template == nil || template.Spec.Affinity == nil || template.Spec.Affinity.PodAffinity == nil {
		return nil
	}
	return template.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

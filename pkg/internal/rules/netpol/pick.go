package netpol

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
)

// withoutControllerLabels returns the labels that a Pod has from its template.
func withoutControllerLabels(labels map[string]string) map[string]string {
	kept := maps.Clone(labels)
	maps.DeleteFunc(kept, func(key, _ string) bool { return traits.IsSetByController(key) })
	return kept
}

// picker finds selectors for some Pods of a namespace that match no other Pod.
type picker struct {
	namespace *snapshot.Namespace
	// usual are the labels that people already select the Pods by, if any.
	usual map[string]string
	// mayMatch reports whether it does no harm to match another Pod too.
	mayMatch func(*corev1.Pod) bool
}

// selectors returns selectors that together match the Pods. If labels cannot
// tell one of them from another Pod, it returns that Pod instead.
func (p picker) selectors(pods []*corev1.Pod) (picked []selector, stuck *corev1.Pod) {
	for _, pod := range pods {
		if slices.ContainsFunc(picked, func(s selector) bool { return s.matches(pod.Labels) }) {
			continue
		}
		next := p.selectorFor(pod)
		if next == nil {
			return nil, pod
		}
		picked = append(picked, next)
	}
	return picked, nil
}

// selectorFor starts from the usual labels, and adds requirements until no other Pod is left.
// It uses only labels that last, because a policy that stops matching after a deploy is the next outage.
func (p picker) selectorFor(pod *corev1.Pod) selector {
	lasting := p.lastingLabels(pod)
	start := p.startingLabels(pod, lasting)
	if len(start) == 0 {
		return nil
	}
	picked := selectorOf(&metav1.LabelSelector{MatchLabels: start})
	otherPods := p.otherPods(pod, start)
	for len(otherPods) > 0 {
		next, found := distinguishing(pod.Labels, lasting, otherPods[0])
		if !found {
			return nil
		}
		picked = append(picked, next)
		otherPods = lists.Filter(otherPods, picked.matches)
	}
	return picked
}

// lastingLabels returns the labels that a Pod will still have after the next deploy.
func (p picker) lastingLabels(pod *corev1.Pod) map[string]string {
	workload := p.namespace.WorkloadOf(pod)
	lasting := maps.Clone(pod.Labels)
	maps.DeleteFunc(lasting, func(key, value string) bool {
		switch traits.LifetimeOf(key, value) {
		case traits.Lasting:
			return false
		case traits.MayChange: // unless it is in the workload's selector, which cannot be changed
			return workload == nil || workload.Selector[key] != value
		case traits.PerPod: // unless it is the name of a StatefulSet's Pod, or of a Job
			return value != pod.Name && (workload == nil || value != workload.Ref.Name)
		}
		return true
	})
	return lasting
}

// startingLabels returns the labels to start from: the usual ones, the workload's selector, or all that last.
func (p picker) startingLabels(pod *corev1.Pod, lasting map[string]string) map[string]string {
	choices := []map[string]string{p.usual}
	if workload := p.namespace.WorkloadOf(pod); workload != nil {
		choices = append(choices, workload.Selector)
	}
	for _, choice := range append(choices, withoutControllerLabels(lasting), lasting) {
		start := maps.Clone(choice)
		maps.DeleteFunc(start, func(key, _ string) bool {
			_, lasts := lasting[key]
			return !lasts
		})
		if len(start) > 0 && snapshot.Matches(choice, pod.Labels) {
			return start
		}
	}
	return nil
}

// otherPods returns the labels of each Pod that the starting labels match by mistake. It includes workloads
// that have no Pod at the moment.
func (p picker) otherPods(pod *corev1.Pod, start map[string]string) []map[string]string {
	var otherPods []map[string]string
	for _, other := range p.namespace.PodsMatching(start) {
		if !other.Spec.HostNetwork && !snapshot.IsFinished(other) && !p.mayMatch(other) {
			otherPods = append(otherPods, other.Labels)
		}
	}
	for _, workload := range p.namespace.TemplatesMatching(start) {
		idle := !slices.ContainsFunc(workload.Pods, snapshot.IsActive)
		if idle && workload != p.namespace.WorkloadOf(pod) && !p.mayMatch(PodOf(workload)) {
			otherPods = append(otherPods, workload.TemplateLabels())
		}
	}
	return otherPods
}

// PodOf returns a Pod as a workload would make it. The workload must have a template.
func PodOf(workload *snapshot.Workload) *corev1.Pod {
	owner := metav1.OwnerReference{Kind: workload.Ref.Kind, Name: workload.Ref.Name}
	return &corev1.Pod{Spec: workload.Template.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: workload.Ref.Namespace, Labels: workload.Template.Labels, Annotations: workload.Template.Annotations,
		OwnerReferences: []metav1.OwnerReference{owner},
	}}
}

// distinguishing returns a requirement that holds for a Pod's own labels and not for the other ones.
// It prefers a label of the template to one that names a single Pod.
func distinguishing(own, lasting, other map[string]string) (requirement, bool) {
	var choices []requirement
	for _, key := range slices.Sorted(maps.Keys(lasting)) {
		choices = append(choices, equals(key, own[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(other)) {
		choices = append(choices, requirement{Key: key, Operator: metav1.LabelSelectorOpDoesNotExist})
	}
	choices = lists.Filter(choices, func(r requirement) bool { return holds(r, own) && !holds(r, other) })
	if best, found := lists.Find(choices, func(r requirement) bool { return !traits.IsSetByController(r.Key) }); found {
		return best, true
	}
	if len(choices) == 0 {
		return requirement{}, false
	}
	return choices[0], true
}

// LabelsOf returns the labels that a workload gives its Pods.
func LabelsOf(workload *snapshot.Workload) map[string]string {
	if workload.Template == nil && len(workload.Pods) > 0 {
		return withoutControllerLabels(workload.Pods[0].Labels)
	}
	return workload.TemplateLabels()
}

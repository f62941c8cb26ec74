package netpol

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// passingLabels are set by controllers, and differ from one Pod or rollout to the next.
var passingLabels = []string{
	appsv1.DefaultDeploymentUniqueLabelKey, appsv1.ControllerRevisionHashLabelKey, appsv1.StatefulSetPodNameLabel,
	appsv1.PodIndexLabel, batchv1.ControllerUidLabel, batchv1.JobNameLabel, batchv1.JobCompletionIndexAnnotation,
	"controller-uid", "job-name", "pod-template-generation", "rollouts-pod-template-hash",
}

// releaseLabels change with an upgrade, so they are used only where no other label will do.
var releaseLabels = []string{"app.kubernetes.io/version", "helm.sh/chart", "chart", "version"}

func lasting(labels map[string]string) map[string]string {
	kept := maps.Clone(labels)
	maps.DeleteFunc(kept, func(key, _ string) bool { return slices.Contains(passingLabels, key) })
	return kept
}

// isPassing reports whether a selector would stop matching after a rollout.
func (s selector) isPassing() bool {
	return slices.ContainsFunc(s, func(r requirement) bool {
		return !isNegative(r) && r.Key != appsv1.StatefulSetPodNameLabel && slices.Contains(passingLabels, r.Key)
	})
}

// picker finds selectors for some Pods of a namespace that match no stranger.
type picker struct {
	namespace *snapshot.Namespace
	// usual are the labels that people already select the Pods by, if any.
	usual map[string]string
	// mayMatch reports whether it does no harm to match another Pod too.
	mayMatch func(*corev1.Pod) bool
}

// selectors returns selectors that together match the Pods. If labels cannot
// tell one of them from a stranger, it returns that Pod instead.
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

// selectorFor starts from the usual labels, and adds requirements until no stranger is left.
func (p picker) selectorFor(pod *corev1.Pod) selector {
	seed := p.seed(pod)
	if len(seed) == 0 {
		return nil
	}
	picked := selectorOf(&metav1.LabelSelector{MatchLabels: seed})
	strangers := p.strangers(pod, seed)
	for len(strangers) > 0 {
		next, found := telling(pod.Labels, strangers[0])
		if !found {
			return nil
		}
		picked = append(picked, next)
		strangers = lists.Filter(strangers, picked.matches)
	}
	return picked
}

func (p picker) seed(pod *corev1.Pod) map[string]string {
	choices := []map[string]string{p.usual}
	if workload := p.namespace.WorkloadOf(pod); workload != nil {
		choices = append(choices, lasting(workload.Selector))
	}
	seed, _ := lists.Find(append(choices, lasting(pod.Labels), pod.Labels), func(labels map[string]string) bool {
		return len(labels) > 0 && snapshot.Matches(labels, pod.Labels)
	})
	return seed
}

// strangers returns the labels of what a seed matches and must not, be it a Pod
// or a workload that has none just now.
func (p picker) strangers(pod *corev1.Pod, seed map[string]string) []map[string]string {
	var strangers []map[string]string
	for _, other := range p.namespace.PodsMatching(seed) {
		if !other.Spec.HostNetwork && !snapshot.IsFinished(other) && !p.mayMatch(other) {
			strangers = append(strangers, other.Labels)
		}
	}
	for _, workload := range p.namespace.TemplatesMatching(seed) {
		idle := !slices.ContainsFunc(workload.Pods, snapshot.IsActive)
		if idle && workload != p.namespace.WorkloadOf(pod) && !p.mayMatch(PodOf(workload)) {
			strangers = append(strangers, workload.TemplateLabels())
		}
	}
	return strangers
}

// PodOf returns a Pod as a workload would make it. The workload must have a template.
func PodOf(workload *snapshot.Workload) *corev1.Pod {
	owner := metav1.OwnerReference{Kind: workload.Ref.Kind, Name: workload.Ref.Name}
	return &corev1.Pod{Spec: workload.Template.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: workload.Ref.Namespace, Labels: workload.Template.Labels,
		OwnerReferences: []metav1.OwnerReference{owner},
	}}
}

// telling returns the most lasting requirement that holds for own and not for other.
func telling(own, other map[string]string) (requirement, bool) {
	var choices []requirement
	for _, key := range slices.Sorted(maps.Keys(own)) {
		choices = append(choices, equals(key, own[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(other)) {
		choices = append(choices, requirement{Key: key, Operator: metav1.LabelSelectorOpDoesNotExist})
	}
	choices = lists.Filter(choices, func(r requirement) bool { return holds(r, own) && !holds(r, other) })
	if len(choices) == 0 {
		return requirement{}, false
	}
	return slices.MinFunc(choices, func(a, b requirement) int { return frailty(a) - frailty(b) }), true
}

func frailty(r requirement) int {
	switch {
	case r.Key == appsv1.StatefulSetPodNameLabel:
		return 2
	case slices.Contains(passingLabels, r.Key):
		return 3
	case slices.Contains(releaseLabels, r.Key):
		return 1
	}
	return 0
}

package subjects

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// NearMiss is a Service that does not select a subject, and may have been meant to.
type NearMiss struct {
	Service *corev1.Service
	// Labels are those of the subject's Pods.
	Labels map[string]string
	// Empty is true if it selects nothing else either.
	Empty bool
}

// NearMisses returns them, the empty ones first. One that selects other Pods counts only
// if it has the workload's name, or is one label away: it may have been switched on purpose.
func NearMisses(snap *snapshot.Snapshot, subject Subject) []NearMiss {
	if !subject.RunsPods() {
		return nil
	}
	namespace := snap.Namespace(subject.Ref.Namespace)
	own := slices.Concat(subject.Workloads, namespace.WorkloadsOf(subject.Pods))
	isOwn := func(miss nearmiss.NearMiss) bool { return slices.Contains(own, miss.Workload) }
	selecting := Selecting(snap, subject)
	index := nearmiss.NewIndex(namespace)
	var empty, others []NearMiss
	for _, service := range neighbours(snap, subject) {
		selector := service.Spec.Selector
		hasSelector := len(selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName
		if !hasSelector || slices.Contains(selecting, service) {
			continue
		}
		selects := len(namespace.PodsMatching(selector)) > 0 || len(namespace.TemplatesMatching(selector)) > 0
		if selects && len(selecting) > 0 {
			continue
		}
		around := nearmiss.For(service, namespace).Neighbours(index)
		miss, near := lists.Find(around.Closest(), isOwn)
		namesake := around.Namesake != nil && slices.Contains(own, around.Namesake.Workload)
		found := NearMiss{Service: service, Labels: labelsOf(subject), Empty: !selects}
		switch {
		case !selects && (near || namesake):
			empty = append(empty, found)
		case namesake, near && len(miss.Gaps) == 1 && len(selector) > 1:
			others = append(others, found)
		}
	}
	return append(empty, others...)
}

func labelsOf(subject Subject) map[string]string {
	if len(subject.Pods) > 0 {
		return subject.Pods[0].Labels
	}
	return subject.Workloads[0].TemplateLabels()
}

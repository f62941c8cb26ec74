package resolve

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// A dump does not say what it leaves out. This file finds the signs that it lacks some Pods of a Service.

// PodsMissingFromFiles returns the Pods that the Service's endpoints list as ready, and that
// the input files do not hold. Either the files leave them out, or the endpoints are out of date.
func (s *Service) PodsMissingFromFiles(snap *snapshot.Snapshot) []string {
	if access, _ := snap.Access(snapshot.In(kinds.Pod, s.Object.Namespace)); snap.FromServer() || access.Listed {
		return nil
	}
	var missing []string
	for _, address := range slices.Concat(s.Published.Endpoints, s.Published.Slices) {
		pod := snapshot.Get[*corev1.Pod](snap, kinds.Pod, s.Object.Namespace, address.Pod)
		if address.Ready && address.Pod != "" && pod == nil {
			missing = append(missing, address.Pod)
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// podsWereLeftOut reports whether a dump that has some Pods lacks those of the Service, and adds a note if so.
func (s *Service) podsWereLeftOut(snap *snapshot.Snapshot) bool {
	if snap.FromServer() {
		return false
	}
	namespace := snap.Namespace(s.Object.Namespace)
	if len(s.Pods) == 0 {
		for _, w := range namespace.TemplatesMatching(s.Object.Spec.Selector) {
			if w.Reported > 0 && len(w.Pods) == 0 {
				snap.Note(fmt.Sprintf("Not checked (not in the input): the Pods of %s, which reports %d.",
					w.Ref, w.Reported))
				return true
			}
		}
	}
	missing := s.PodsMissingFromFiles(snap)
	if len(missing) == 0 {
		return false
	}
	label, isFiltered := s.filterLabel(namespace)
	if isFiltered {
		snap.Note(fmt.Sprintf("Not checked (not in the input): the Pods of %s/%s. Its endpoints list %s, "+
			"and the input seems to hold only objects with the label %s.",
			s.Object.Namespace, s.Object.Name, prose.Few(missing), label))
	}
	return isFiltered
}

// filterLabel returns a label by which a dump may have been filtered, as by kubectl get -l.
// The Service and every Pod in the dump have it, and a Pod of the Service does not need to.
func (s *Service) filterLabel(namespace *snapshot.Namespace) (label string, found bool) {
	workloads := namespace.TemplatesMatching(s.Object.Spec.Selector)
	for _, key := range slices.Sorted(maps.Keys(s.Object.Labels)) {
		filter := map[string]string{key: s.Object.Labels[key]}
		isInTemplate := func(w *snapshot.Workload) bool { return snapshot.Matches(filter, w.TemplateLabels()) }
		isOnItsPods := snapshot.Matches(filter, s.Object.Spec.Selector) ||
			len(workloads) > 0 && lists.Every(workloads, isInTemplate)
		if !isOnItsPods && len(namespace.PodsMatching(filter)) == len(namespace.Pods) {
			return prose.Labels(filter), true
		}
	}
	return "", false
}

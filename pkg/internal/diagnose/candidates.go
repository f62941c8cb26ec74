package diagnose

import (
	"maps"
	"slices"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/spelling"
)

// candidate is one set of labels that the Pods of a workload have, or would have.
type candidate struct {
	workload *snapshot.Workload
	labels   map[string]string
	spec     *corev1.PodSpec
}

// application identifies whose Pods these are. All node sets of an ECK cluster are one.
func application(w *snapshot.Workload) string {
	labels := w.TemplateLabels()
	if len(w.Pods) > 0 {
		labels = w.Pods[0].Labels
	}
	if id, ok := eck.Identify(w.Ref.Namespace, labels); ok {
		return id.String()
	}
	return w.Ref.String()
}

// candidateIndex finds the few workloads that are worth comparing with a
// selector, so that a namespace of broken Services does not cost Services times workloads.
type candidateIndex struct {
	all    []candidate
	byClue map[string][]int32
}

// crowd is the number of candidates past which a clue tells none of them apart.
const crowd = 32

func (d *Doctor) candidatesIn(namespace *snapshot.Namespace) *candidateIndex {
	if index := d.candidates[namespace.Name]; index != nil {
		return index
	}
	index := &candidateIndex{byClue: map[string][]int32{}}
	for _, w := range namespace.Workloads() {
		if !w.IsBatch() {
			for _, c := range variants(w) {
				index.add(c)
			}
		}
	}
	d.candidates[namespace.Name] = index
	return index
}

// variants returns the distinct label sets of a workload's Pods, or its template's.
func variants(w *snapshot.Workload) []candidate {
	var found []candidate
	seen := map[string]bool{}
	for _, pod := range lists.Filter(w.Pods, snapshot.IsActive) {
		if len(found) > 0 && maps.Equal(pod.Labels, found[len(found)-1].labels) {
			continue
		}
		shared := maps.Clone(pod.Labels)
		maps.DeleteFunc(shared, func(key, _ string) bool { return podKeys[keyName(key)] })
		if text := prose.Labels(shared); !seen[text] {
			seen[text], found = true, append(found, candidate{w, pod.Labels, &pod.Spec})
		}
	}
	if len(found) == 0 && w.Template != nil {
		found = append(found, candidate{w, w.Template.Labels, &w.Template.Spec})
	}
	return found
}

func (x *candidateIndex) add(c candidate) {
	id := int32(len(x.all))
	x.all = append(x.all, c)
	for _, clue := range cluesOf(c.workload.Ref.Name, c.labels) {
		if have := x.byClue[clue]; len(have) <= crowd && (len(have) == 0 || have[len(have)-1] != id) {
			x.byClue[clue] = append(have, id)
		}
	}
}

// cluesOf returns strings of which two near values always share one: the value,
// the value less any one letter, its words, and its first letters.
func cluesOf(name string, labels map[string]string) []string {
	clues := []string{coreName(name)}
	for key, value := range labels {
		if changesWithRelease(key, value) || podKeys[keyName(key)] {
			continue
		}
		folded := spelling.Fold(value)
		clues = append(append(clues, folded, folded[:min(3, len(folded))]), spelling.Words(value)...)
		for i, r := range folded {
			if !unicode.IsDigit(r) {
				clues = append(clues, folded[:i]+folded[i+1:])
			}
		}
	}
	return clues
}

// near returns the candidates that share a telling clue with a Service. Without
// any, it returns a sample of those that share its labels, and crowded is true.
func (x *candidateIndex) near(service *corev1.Service) (found []candidate, crowded bool) {
	var telling, common []int32
	for _, clue := range cluesOf(service.Name, service.Spec.Selector) {
		if ids := x.byClue[clue]; len(ids) <= crowd {
			telling = append(telling, ids...)
		}
	}
	for key, value := range service.Spec.Selector {
		if isNameKey(key) {
			common = append(common, x.byClue[spelling.Fold(value)]...)
		}
	}
	ids := telling
	if len(ids) == 0 {
		ids, crowded = common, true
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		found = append(found, x.all[id])
	}
	return found, crowded
}

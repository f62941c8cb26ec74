// Package nearmiss works out what a Service was meant to reach: the workload that
// its selector nearly matches, or the port that its target nearly names. It also
// says whether that is proof enough for a patch. docs/reference/rules.md has the rules.
package nearmiss

import (
	"maps"
	"slices"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// Candidate is one set of labels that the Pods of a workload have, or would have.
type Candidate struct {
	Workload *snapshot.Workload
	Labels   map[string]string
	Spec     *corev1.PodSpec
}

// Application identifies whose Pods these are. All node sets of an ECK cluster are one.
func Application(w *snapshot.Workload) string {
	labels := w.TemplateLabels()
	if len(w.Pods) > 0 {
		labels = w.Pods[0].Labels
	}
	if id, ok := eck.Identify(w.Ref.Namespace, labels); ok {
		return id.String()
	}
	return w.Ref.String()
}

// Index finds the few workloads that are worth comparing with a selector. Without it, each broken Service would
// be compared with every workload of its namespace.
type Index struct {
	all        []Candidate
	byFragment map[string][]int
}

// tooMany is the number of candidates above which a fragment is too common to help.
const tooMany = 32

// NewIndex indexes the workloads of a namespace that keep running.
func NewIndex(namespace *snapshot.Namespace) *Index {
	index := &Index{byFragment: map[string][]int{}}
	for _, w := range namespace.Workloads() {
		if w.IsBatch() {
			continue
		}
		for _, c := range variants(w) {
			index.add(c)
		}
	}
	return index
}

// variants returns the distinct label sets of a workload's Pods, or its template's.
func variants(w *snapshot.Workload) []Candidate {
	pods := slices.Clone(lists.Filter(w.Pods, snapshot.IsActive))
	pods = slices.CompactFunc(pods, func(a, b *corev1.Pod) bool { return maps.Equal(a.Labels, b.Labels) })
	if len(pods) == 0 && w.Template != nil {
		return []Candidate{fromTemplate(w)}
	}
	if len(pods) > 1 {
		pods = lists.Map(lists.GroupBy(pods, sharedLabels), func(alike []*corev1.Pod) *corev1.Pod { return alike[0] })
	}
	return lists.Map(pods, func(pod *corev1.Pod) Candidate { return Candidate{w, pod.Labels, &pod.Spec} })
}

// sharedLabels returns the labels of a Pod as text, without those that name it alone.
func sharedLabels(pod *corev1.Pod) string {
	shared := maps.Clone(pod.Labels)
	maps.DeleteFunc(shared, func(key, _ string) bool { return namesOnePod(key) })
	return prose.Labels(shared)
}

func fromTemplate(w *snapshot.Workload) Candidate {
	return Candidate{w, w.Template.Labels, &w.Template.Spec}
}

func (x *Index) add(c Candidate) {
	id := len(x.all)
	x.all = append(x.all, c)
	for _, fragment := range fragmentsOf(c.Workload.Ref.Name, c.Labels) {
		have := x.byFragment[fragment]
		if len(have) <= tooMany && (len(have) == 0 || have[len(have)-1] != id) {
			x.byFragment[fragment] = append(have, id)
		}
	}
}

// fragmentsOf returns the keys under which a name and labels are indexed. Two similar values always share a key.
// The keys are the value, the value with any one letter removed, its words, and its first letters.
func fragmentsOf(name string, labels map[string]string) []string {
	fragments := []string{coreName(name)}
	for _, value := range traits.LastingLabels(labels) {
		folded := spelling.Fold(value)
		fragments = append(fragments, folded, folded[:min(3, len(folded))])
		fragments = append(fragments, spelling.Words(value)...)
		for i, r := range folded {
			if !unicode.IsDigit(r) {
				fragments = append(fragments, folded[:i]+folded[i+1:])
			}
		}
	}
	return fragments
}

// near returns the candidates that share a rare fragment with a Service. Without
// any, it returns a sample of those that share its labels, and tooManyAlike is true.
func (x *Index) near(service *corev1.Service) (found []Candidate, tooManyAlike bool) {
	var ids []int
	for _, fragment := range fragmentsOf(service.Name, service.Spec.Selector) {
		if len(x.byFragment[fragment]) <= tooMany {
			ids = append(ids, x.byFragment[fragment]...)
		}
	}
	tooManyAlike = len(ids) == 0
	for key, value := range service.Spec.Selector {
		if tooManyAlike && isNameKey(key) {
			ids = append(ids, x.byFragment[spelling.Fold(value)]...)
		}
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		found = append(found, x.all[id])
	}
	return found, tooManyAlike
}

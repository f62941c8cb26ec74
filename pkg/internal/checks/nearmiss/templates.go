package nearmiss

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file compares a selector with the Pod templates of workloads.

// Mislabeled is a workload that has a selector's labels itself, while its Pods do not.
type Mislabeled struct {
	Workload *snapshot.Workload
	// Missing are the labels that its Pod template lacks.
	Missing map[string]string
	// Selector reaches its Pods. It is nil unless that is surely meant.
	Selector map[string]string
}

// Mislabeled returns the workload of that sort that the Service likely means, or nil.
func (s Service) Mislabeled(neighbors Neighbors) *Mislabeled {
	labeled := lists.Filter(s.namespace.WorkloadsLabelled(s.selector), func(w *snapshot.Workload) bool {
		return !w.IsBatch() && !snapshot.Matches(s.selector, w.TemplateLabels())
	})
	w, sure := s.meantAmong(labeled, neighbors)
	if w == nil {
		return nil
	}
	found := &Mislabeled{Workload: w, Missing: map[string]string{}}
	fixed := traits.LastingLabels(w.Selector)
	for key, value := range s.selector {
		if w.Template.Labels[key] == value {
			fixed[key] = value
			continue
		}
		found.Missing[key] = value
		sure = sure && !selectsSomePeers(key, value) && !setAtRunTime(w, key)
	}
	if sure && s.WhyTooBroad(w, fixed) == "" {
		found.Selector = fixed
	}
	return found
}

func (s Service) meantAmong(labeled []*snapshot.Workload, neighbors Neighbors) (w *snapshot.Workload, sure bool) {
	if named := lists.Filter(labeled, s.isNamedAfter); len(named) == 1 {
		return named[0], true
	}
	sameNameIsClose := len(neighbors.Misses) > 0 && neighbors.Misses[0].sameName
	if len(labeled) == 0 || OnlySharedLabels(s.selector) || sameNameIsClose {
		return nil, false
	}
	w = labeled[0]
	return w, len(labeled) == 1 && s.couldServe(fromTemplate(w), s.selector) && !s.hasOwnService(w)
}

// LabelOnlyOf returns the key of a lasting label that all servers have and none of the others, or "".
func (s Service) LabelOnlyOf(servers, others []*corev1.Pod) string {
	workloads := s.namespace.WorkloadsOf(servers)
	for _, w := range s.namespace.TemplatesMatching(s.selector) {
		if len(w.Pods) == 0 && !w.IsBatch() { // scaled to zero now, it must still be selected later
			workloads = append(workloads, w)
		}
	}
	labels := traits.LastingLabels(servers[0].Labels)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		value := labels[key]
		has := func(pod *corev1.Pod) bool { return pod.Labels[key] == value }
		comesFromTemplate := func(w *snapshot.Workload) bool {
			if w.Template == nil { // then only a well-known key is surely not one that a webhook adds
				return partKeys[keyName(key)] || isNameKey(key)
			}
			return w.Template.Labels[key] == value
		}
		lasts := value != "" && !selectsSomePeers(key, value) && lists.Every(workloads, comesFromTemplate)
		if lasts && lists.Every(servers, has) && !slices.ContainsFunc(others, has) {
			return key
		}
	}
	return ""
}

var usualPortNames = spelling.SetOf("http https web api grpc tcp udp metrics http-metrics webhook")

// MayLabelItself returns a workload that may give its Pods the selector's labels
// while they run, or nil. The labels must be a product's own, and the workload
// must declare each of the Service's ports under an unusual name.
func (s Service) MayLabelItself() *snapshot.Workload {
	keys := slices.Collect(maps.Keys(s.selector))
	unusuallyNamed := func(port corev1.ServicePort) bool {
		return port.TargetPort.Type == intstr.String && !usualPortNames[port.TargetPort.StrVal]
	}
	if !lists.Every(keys, hasOwnPrefix) || !lists.Every(s.object.Spec.Ports, unusuallyNamed) {
		return nil
	}
	w, _ := lists.Find(s.namespace.Workloads(), func(w *snapshot.Workload) bool {
		isSet := func(key string) bool { return w.TemplateLabels()[key] != "" }
		return w.Template != nil && !slices.ContainsFunc(keys, isSet) && s.declaresEveryTarget(&w.Template.Spec)
	})
	return w
}

package podstate

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

func (e examination) outOfMemory(state *State, c container) {
	state.restate(report.OutOfMemory, "runs out of memory (OOMKilled)")
	state.log = logRequest{}
	limit, limited := c.spec.Resources.Limits[corev1.ResourceMemory]
	if !limited {
		state.Advice = "It has no memory limit, so its Node ran short. Request the memory that it needs, " +
			"or make it use less."
		return
	}
	state.add("memory limit", limit.String())
	state.Advice = "Give it more memory, or make it use less."
	heap := e.heapOf(c.spec)
	if heap > 0 {
		state.add("Java heap", resource.NewQuantity(heap, resource.BinarySI).String()+", set by -Xmx or -Xms")
	}
	if heap <= limit.Value()/2 {
		return
	}
	if e.heapExceedsLimit(c.spec) {
		state.restate(report.OutOfMemory, "has a Java heap that does not fit in its memory limit")
	}
	state.Advice = "Lower -Xms and -Xmx to half of the memory limit, or raise the limit: " +
		"Java needs room beside its heap."
	if madeByECK(e.pod) {
		state.Advice = "In the podTemplate, lower -Xms and -Xmx to half of the memory limit, or raise the limit. " +
			"Without them, Elasticsearch 7.11 and later sizes its heap by the limit."
	}
}

func (e examination) heapExceedsLimit(spec *corev1.Container) bool {
	limit, limited := spec.Resources.Limits[corev1.ResourceMemory]
	return limited && limit.Value() > 0 && e.heapOf(spec) >= limit.Value()
}

// heapOf returns 0 where the heap is not set.
func (e examination) heapOf(spec *corev1.Container) int64 {
	return snapshot.SettingsOf(e.pod).Of(spec.Name).Heap
}

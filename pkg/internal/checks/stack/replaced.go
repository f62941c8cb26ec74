package stack

import (
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// recently is how long after the last Pod was replaced a failure is put down to the upgrade.
const recently = 24 * time.Hour

// justReplaced reports whether an upgrade is unfinished though no old Pod is left.
// Kibana, and Elasticsearch with one or two masters, replace all their Pods at once.
func (m *member) justReplaced() bool {
	if m.resource == nil || m.desired == nil {
		return false
	}
	// A status that a finished Pod pins low says nothing about now.
	reported := parse(m.resource.Reported())
	if reported != nil && reported.LT(*m.desired) && len(m.holdersAt(reported)) == 0 {
		return true
	}
	if m.id.Product == eck.Elasticsearch {
		return m.lastPodIsNotBack()
	}
	if slices.ContainsFunc(m.holders, isReady) && m.lasted(m.lastPodChange(), patience) {
		return false
	}
	m.snap.Want(snapshot.In(kinds.Deployment, m.ref.Namespace))
	m.snap.Want(snapshot.In(kinds.ReplicaSet, m.ref.Namespace))
	return slices.ContainsFunc(m.workloads(), func(w *snapshot.Workload) bool {
		n := len(w.ReplicaSets)
		if n < 2 || m.lasted(w.ReplicaSets[n-1].GetCreationTimestamp().Time, recently) {
			return false
		}
		before := parse(snapshot.AsWorkload(w.ReplicaSets[n-2]).Template.Labels[m.id.Product.VersionLabel()])
		return before != nil && before.LT(*m.desired)
	})
}

// lastPodIsNotBack goes by the condition that turns true when the last old Pod
// is replaced. An unready Pod that was made at that moment is that Pod.
func (m *member) lastPodIsNotBack() bool {
	turned := m.resource.Condition(eck.RunningDesiredVersion).Since
	if turned.Sub(m.started()) < moment || m.lasted(turned, recently) { // it also turns true in a new cluster
		return false
	}
	return !m.lasted(turned, patience) || slices.ContainsFunc(m.pods(), func(h holder) bool {
		return !isReady(h) && h.pod.CreationTimestamp.Sub(turned).Abs() < moment
	})
}

// started returns when the operator first made something for an Elasticsearch.
func (m *member) started() time.Time {
	var first time.Time
	for _, h := range m.holders {
		made := h.object.GetCreationTimestamp().Time
		if h.pod == nil && (first.IsZero() || made.Before(first)) {
			first = made
		}
	}
	return latest(first, m.resource.Object.GetCreationTimestamp().Time)
}

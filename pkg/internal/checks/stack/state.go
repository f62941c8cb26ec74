package stack

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// recently is how long after the last Pod was replaced a failure is put down to the upgrade.
const recently = 24 * time.Hour

// state leaves finished Pods aside: one that lingers is no upgrade in progress.
func (m *member) state(previous []report.Resource) report.UpgradeState {
	lowest := m.lowest(unfinished)
	switch {
	case lowest != nil && !same(lowest, m.highest()):
		return report.UpgradeStateUpgrading
	case lowest != nil && m.desired != nil && !same(lowest, m.desired):
		return report.UpgradeStateUpgrading
	case !m.allReady() && (m.justReplaced() || slices.ContainsFunc(previous, m.wasUpgrading)):
		return report.UpgradeStateUpgrading
	case lowest == nil:
		return report.UpgradeStateUnknown
	case m.lacksPods():
		return report.UpgradeStateIncomplete
	case m.desired == nil && m.workload == nil: // an upgrade may have been asked for
		return report.UpgradeStateUnknown
	}
	return report.UpgradeStateSteady
}

func (m *member) wasUpgrading(row report.Resource) bool {
	isMember := row.Kind == m.ref.Kind && row.Namespace == m.ref.Namespace && row.Name == m.ref.Name &&
		ptr.Deref(row.Workload, report.Object{}).Kind == m.workloadKind()
	return isMember && row.State == report.UpgradeStateUpgrading
}

// justReplaced reports whether an upgrade is unfinished though no old Pod is left.
// Kibana, and Elasticsearch with one or two masters, replace all their Pods at once.
func (m *member) justReplaced() bool {
	if m.resource == nil || m.desired == nil || m.resource.Object.GetGeneration() == 1 { // it was never edited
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

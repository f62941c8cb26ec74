package podstate

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// A container without a readiness probe is ready from its start to its crash.
// This file keeps a look in that moment from calling a crash loop healthy.

// Relapsing returns the state of a ready Pod with a container that has yet to outlast
// the run before, which ended in a crash loop. Its Code is empty for any other Pod.
func Relapsing(snap *snapshot.Snapshot, pod *corev1.Pod) State {
	// The time of a dump is its newest timestamp, which may be the very start of a run that has lasted for days.
	if !snap.FromServer() || !snapshot.IsReady(pod) || !snapshot.IsActive(pod) {
		return State{}
	}
	e := examination{snap, pod}
	for i := range pod.Spec.Containers {
		c := e.withStatus(&pod.Spec.Containers[i])
		if !snapshot.HasShortRuns(c.status) || !c.isRunning() {
			continue
		}
		const margin = 3 * time.Second
		last := c.status.LastTerminationState.Terminated
		if e.within(c.status.State.Running.StartedAt.Time, last.FinishedAt.Sub(last.StartedAt.Time)+margin) {
			return e.crashing(c)
		}
	}
	return State{}
}

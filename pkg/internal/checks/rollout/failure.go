package rollout

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Failure is a rollout in which no Pod of the newest revision serves, and which has an earlier revision to go
// back to.
type Failure struct {
	snap            *snapshot.Snapshot
	workload        *snapshot.Workload
	newest, earlier revision
	// isPrevious is true if no other revision came between the two.
	isPrevious bool
	// stillReady counts the ready Pods of the earlier revision.
	stillReady int
	// began is when the template was changed.
	began time.Time
}

// FailureOf returns nil unless the newest revision of a workload can be the cause of its trouble.
func FailureOf(snap *snapshot.Snapshot, w *snapshot.Workload) *Failure {
	revisions := revisionsOf(snap, w)
	serves := func(pod *corev1.Pod) bool { return serves(snap, pod) }
	if len(revisions) < 2 || slices.ContainsFunc(revisions[0].pods, serves) {
		return nil
	}
	changed, older := revisions[0], revisions[1:]
	earlier, found := lists.Find(older, func(r revision) bool { return slices.ContainsFunc(r.pods, serves) })
	if !found {
		// Pods that crash after they got ready, or the strategy Recreate, leave none of the old ones.
		// Old Pods that are there and fail show that the rollout is not the cause.
		if slices.ContainsFunc(older, func(r revision) bool { return len(r.pods) > 0 }) {
			return nil
		}
		// Skip revisions that differ only by a restart. Going back to one would give the same template again.
		for len(older) > 0 && changed.isRestartOf(older[0]) {
			changed, older = older[0], older[1:]
		}
		if len(older) == 0 {
			return nil
		}
		earlier = older[0]
	}
	return &Failure{
		snap: snap, workload: w, newest: revisions[0], earlier: earlier, began: changed.created,
		isPrevious: earlier.hash == revisions[1].hash, stillReady: len(lists.Filter(earlier.pods, serves)),
	}
}

// serves is false for a Pod that is only ready between two crashes.
func serves(snap *snapshot.Snapshot, pod *corev1.Pod) bool {
	return snapshot.IsReady(pod) && podstate.ReadyBetweenCrashes(snap, pod).Code == ""
}

func (r revision) isRestartOf(other revision) bool {
	restarted := r.template.Annotations[kinds.RestartedAt] != other.template.Annotations[kinds.RestartedAt]
	return restarted && len(changes(other, r)) == 0
}

// Caused reports whether a Pod's fault, which began at a time, came with the rollout.
func (f *Failure) Caused(pod *corev1.Pod, since time.Time) bool {
	const soonAfter = 10 * time.Minute
	cameWithIt := !f.began.IsZero() && !since.IsZero() && since.Sub(f.began) < soonAfter
	return hashOf(pod.Labels) == f.newest.hash && (f.stillReady > 0 || cameWithIt)
}

// HasNoNewPod reports whether the earlier revision still serves, and the newest has no Pod at all.
func (f *Failure) HasNoNewPod() bool { return f.stillReady > 0 && len(f.newest.pods) == 0 }

// KeepsAllOldPods reports whether the rollout has only added Pods, as it does while maxUnavailable comes to zero.
func (f *Failure) KeepsAllOldPods() bool { return f.stillReady >= f.workload.Wanted }

// Facts say why the rollout is suspected, and what it changed.
func (f *Failure) Facts() []report.Fact {
	earlier := "the revision before"
	if f.earlier.number > 0 {
		earlier = fmt.Sprint("revision ", f.earlier.number)
	}
	why := "the fault began when it replaced " + earlier
	if f.stillReady > 0 {
		why = fmt.Sprintf("only the newest revision fails; %s has %s", earlier, prose.Count(f.stillReady, "ready Pod"))
	}
	changed := changes(f.earlier, f.newest)
	switch {
	case len(changed) > 0:
	case f.newest.isRestartOf(f.earlier):
		changed = []string{"nothing, it was restarted; new Pods read their images, Secrets and ConfigMaps again"}
	default:
		changed = []string{"not the images, ports or probes; the other fields were not read"}
	}
	facts := []report.Fact{findings.Fact("rollout", why)}
	for _, change := range changed {
		facts = append(facts, findings.Fact("changed", change))
	}
	return facts
}

package rollout

import (
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// Kinds are the workloads that have rollouts.
var Kinds = []kinds.Kind{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet}

// counts are what the status of a workload says, in the same words for each kind.
type counts struct {
	// observed is true once the controller has seen the newest spec. Until then the rest is about an older one.
	observed                bool
	all, updated, available int
}

func countsOf(w *snapshot.Workload) counts {
	of := func(observed int64, all, updated, available int32) counts {
		return counts{observed >= w.Object.GetGeneration(), int(all), int(updated), int(available)}
	}
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		status := object.Status
		return of(status.ObservedGeneration, status.Replicas, status.UpdatedReplicas, status.AvailableReplicas)
	case *appsv1.StatefulSet:
		status := object.Status
		available := status.ReadyReplicas // older releases have no availableReplicas
		if object.Spec.MinReadySeconds > 0 {
			available = status.AvailableReplicas
		}
		return of(status.ObservedGeneration, status.Replicas, status.UpdatedReplicas, available)
	case *appsv1.DaemonSet:
		status := object.Status
		return of(status.ObservedGeneration, status.CurrentNumberScheduled, status.UpdatedNumberScheduled,
			status.NumberAvailable)
	}
	return counts{}
}

func (c counts) isComplete(wanted int) bool {
	return c.observed && c.updated >= wanted && c.all <= c.updated && c.available >= wanted
}

// HasRollouts reports whether a workload is a Deployment, a StatefulSet or a DaemonSet that was read.
func HasRollouts(w *snapshot.Workload) bool {
	return w.Object != nil && slices.Contains(Kinds, snapshot.KindOf(w.Object))
}

// Progress is how far a workload has come with its newest revision.
type Progress struct {
	// Revision is the number of that revision, or 0 if it is not known.
	Revision int
	// Pods are the active Pods of that revision, and Ready counts those that serve.
	Pods  []*corev1.Pod
	Ready int
	// Waiting says what is still to come. It is empty once the rollout is complete.
	Waiting string
}

// ProgressOf needs a workload for which HasRollouts is true.
func ProgressOf(snap *snapshot.Snapshot, w *snapshot.Workload) Progress {
	status := countsOf(w)
	if !status.observed {
		return Progress{Waiting: "its controller has not seen the change yet"}
	}
	var p Progress
	p.Revision, p.Pods = newestPods(snap, w)
	p.Ready = len(lists.Filter(p.Pods, func(pod *corev1.Pod) bool { return serves(snap, pod) }))
	if !snap.Need(snapshot.In(kinds.Pod, w.Ref.Namespace)) {
		p.Ready = min(status.updated, status.available)
	}
	old := max(status.all-status.updated, len(activePods(w))-len(p.Pods))
	hooks := upgradeHooks(snap, w)
	switch {
	case len(hooks) > 0:
		p.Waiting = fmt.Sprintf("the pre-upgrade hook %s has not succeeded", snapshot.Ref(hooks[0]))
	case p.Ready < w.Wanted:
		p.Waiting = fmt.Sprintf("%d of %d new Pods are ready", p.Ready, w.Wanted)
	case old > 0:
		p.Waiting = prose.Count(old, "old Pod") + prose.Agree(old, " is", " are") + " still running"
	case !status.isComplete(w.Wanted):
		p.Waiting = fmt.Sprintf("%d of %d new Pods are available", min(status.available, status.updated), w.Wanted)
	case slices.ContainsFunc(p.Pods, func(pod *corev1.Pod) bool { return hasJustStartedWithoutProbe(snap, pod) }):
		p.Waiting = "the new Pods have no readiness probe, so they must keep running for " + minimumRunTime.String()
	}
	return p
}

// newestPods returns no Pods where it is not known which are the newest. After a
// rollback, the youngest Pods are not, and their faults must not count.
func newestPods(snap *snapshot.Snapshot, w *snapshot.Workload) (number int, pods []*corev1.Pod) {
	pods = activePods(w)
	status := countsOf(w)
	switch object := w.Object.(type) {
	case *appsv1.StatefulSet:
		isNewest := func(pod *corev1.Pod) bool { return hashOf(pod.Labels) == object.Status.UpdateRevision }
		return 0, lists.Filter(pods, isNewest)
	case *appsv1.Deployment:
		number = numberOf(object)
		if status.updated == 0 { // as when it is paused, and the new template has no revision yet
			return number, nil
		}
	}
	if status.updated >= status.all && status.updated >= len(pods) && !areMixed(pods) {
		return number, pods
	}
	newest, _ := newestStored(snap, w)
	return number, newest.pods
}

// areMixed reports whether Pods are of more than one revision.
func areMixed(pods []*corev1.Pod) bool {
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return hashOf(pod.Labels) != hashOf(pods[0].Labels) })
}

// minimumRunTime is how long a Pod without a probe must run. It is ready from its
// start on, so Kubernetes calls a rollout complete even if it crashes a moment later.
const minimumRunTime = 5 * time.Second

func hasJustStartedWithoutProbe(snap *snapshot.Snapshot, pod *corev1.Pod) bool {
	ready := snapshot.Condition(pod, corev1.PodReady)
	return !podstate.HasProbe(&pod.Spec) && ready != nil &&
		snap.Time.Sub(ready.LastTransitionTime.Time) < minimumRunTime
}

func writtenAt(w *snapshot.Workload) time.Time {
	written, _ := time.Parse(time.RFC3339, w.Object.GetAnnotations()[kinds.WrittenAt])
	return written
}

// IsUnderWay reports whether a workload is between two revisions. It asks for nothing to be read.
func IsUnderWay(snap *snapshot.Snapshot, w *snapshot.Workload) bool {
	if !HasRollouts(w) || snap.IsUndeployed(w.Object) {
		return false
	}
	status := countsOf(w)
	if status.isComplete(w.Wanted) {
		// The status no longer counts the old Pods that are shutting down.
		return areMixed(lists.Filter(w.Pods, func(pod *corev1.Pod) bool { return !snapshot.IsFinished(pod) }))
	}
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		for _, condition := range object.Status.Conditions {
			// This reason stays from the end of one rollout until the next has a ReplicaSet.
			isBetween := condition.Reason == "NewReplicaSetAvailable"
			if condition.Type == appsv1.DeploymentProgressing && status.observed && !isBetween {
				return condition.Status == corev1.ConditionTrue
			}
		}
		if status.updated == 0 && object.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
			return true // it makes that ReplicaSet only when the old Pods are gone
		}
	case *appsv1.StatefulSet:
		if object.Status.CurrentRevision != object.Status.UpdateRevision && !isOnDelete(w) {
			return true
		}
	}
	const lastPodAllowance = 5 * time.Minute
	return !status.observed || status.updated < status.all && !isOnDelete(w) ||
		snap.Time.Sub(writtenAt(w)) < lastPodAllowance
}

// LastMoved returns when a workload was last written, or one of its Pods was
// created, became ready or unready, or began to shut down.
func LastMoved(w *snapshot.Workload) time.Time {
	times := []time.Time{{}}
	if w.Object != nil {
		times = append(times, writtenAt(w))
	}
	if deployment, ok := w.Object.(*appsv1.Deployment); ok {
		for _, condition := range deployment.Status.Conditions {
			times = append(times, condition.LastUpdateTime.Time)
		}
	}
	for _, pod := range w.Pods {
		times = append(times, pod.CreationTimestamp.Time)
		if ready := snapshot.Condition(pod, corev1.PodReady); ready != nil {
			times = append(times, ready.LastTransitionTime.Time)
		}
		if pod.DeletionTimestamp != nil && pod.DeletionGracePeriodSeconds != nil {
			grace := time.Duration(*pod.DeletionGracePeriodSeconds) * time.Second
			times = append(times, pod.DeletionTimestamp.Add(-grace))
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

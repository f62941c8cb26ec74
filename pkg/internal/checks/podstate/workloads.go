package podstate

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Existing counts the Pods of a workload that count towards its replicas.
func Existing(w *snapshot.Workload) int {
	if w.Ref.Kind == kinds.StatefulSet.Kind { // a name is taken until its Pod is gone
		return len(w.Pods)
	}
	return len(lists.Filter(w.Pods, snapshot.IsActive))
}

// Blocker returns the unready Pod that an OrderedReady StatefulSet waits on
// before it creates the rest, or nil.
func Blocker(w *snapshot.Workload) *corev1.Pod {
	set, ok := w.Object.(*appsv1.StatefulSet)
	if !ok || set.Spec.PodManagementPolicy == appsv1.ParallelPodManagement || Existing(w) >= w.Wanted {
		return nil
	}
	pod, _ := lists.Find(w.Pods, func(pod *corev1.Pod) bool { return snapshot.IsActive(pod) && !snapshot.IsReady(pod) })
	return pod
}

// RefusalAdvice says what to do about a refusal.
const RefusalAdvice = "Remove the cause of the refusal. The controller then tries again."

// Refusal returns why the API server refuses the Pods that a workload lacks, or "".
func Refusal(snap *snapshot.Snapshot, w *snapshot.Workload) string {
	// In a rollout the old Pods are all there, while the new ones are refused.
	deployment, isDeployment := w.Object.(*appsv1.Deployment)
	lacksNewPods := isDeployment && int(deployment.Status.UpdatedReplicas) < w.Wanted
	if w.CreateFailure != "" && (Existing(w) < w.Wanted || lacksNewPods) {
		return w.CreateFailure
	}
	if Existing(w) >= w.Wanted || Blocker(w) != nil {
		return ""
	}
	// A refusal from before the newest Pod was made no longer applies.
	var newestPod time.Time
	if pod := w.YoungestPod(); pod != nil {
		newestPod = pod.CreationTimestamp.Time
	}
	if w.Ref.Kind == kinds.Deployment.Kind {
		snap.Want(snapshot.In(kinds.ReplicaSet, w.Ref.Namespace))
	}
	creators := w.ReplicaSets
	if w.Object != nil {
		creators = append(slices.Clip(creators), w.Object)
	}
	for _, creator := range slices.Backward(creators) {
		for _, event := range snap.Namespace(w.Ref.Namespace).EventsOf(creator) {
			if event.Reason == "FailedCreate" && !snapshot.EventTime(event).Before(newestPod) {
				return event.Message
			}
		}
	}
	return ""
}

// OfJob says why a Job has failed, or why its Pod will never start. The Code is empty for any other
// Job. The Pod is the one that shows the cause, and is nil if none is left.
func OfJob(snap *snapshot.Snapshot, job *batchv1.Job) (*corev1.Pod, State) {
	var pod *corev1.Pod
	if w := snap.Namespace(job.Namespace).Workload(kinds.Job.Kind, job.Name); w != nil {
		pod = w.YoungestPod()
	}
	failure, hasFailed := lists.Find(job.Status.Conditions, func(condition batchv1.JobCondition) bool {
		return condition.Type == batchv1.JobFailed && condition.Status == corev1.ConditionTrue
	})
	if !hasFailed {
		if pod == nil {
			return nil, State{}
		}
		// A Job tries again after a crash, and fails by itself when it has tried enough.
		if state := Of(snap, pod); state.Outlook == report.OutlookFinal && state.Code != report.ContainerCrashing {
			return pod, state
		}
		return nil, State{}
	}
	state := State{
		Code: report.PodsFinished, Problem: "none of its Pods is left", Advice: "Run it again, and read its log.",
	}
	if pod != nil {
		state = OfFailed(snap, pod)
	}
	state.Since = failure.LastTransitionTime.Time
	state.quote("Job", cmp.Or(failure.Message, failure.Reason))
	return pod, state
}

// OfFailed says why a Pod that was meant to run to its end has failed.
func OfFailed(snap *snapshot.Snapshot, pod *corev1.Pod) State {
	e := examination{snap, pod}
	state := State{Problem: "it was stopped", Advice: "See what its status and its Events say."}
	for _, spec := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		c := e.withStatus(&spec)
		if end := lastEnd(c.status); end != nil && end.ExitCode != 0 && !snapshot.WasLost(end) {
			state = e.crashing(c)
			break
		}
	}
	state.Code = report.PodsFinished
	state.quote("status", pod.Status.Message)
	return state
}

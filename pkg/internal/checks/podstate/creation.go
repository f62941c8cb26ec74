package podstate

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Existing counts the Pods of a workload that fill one of its places.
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

// Refusal returns why the API server refuses the Pods that a workload lacks, or "".
func Refusal(snap *snapshot.Snapshot, w *snapshot.Workload) string {
	// In a rollout the old Pods fill all places, while the new ones are refused.
	deployment, isDeployment := w.Object.(*appsv1.Deployment)
	lacksNewPods := isDeployment && int(deployment.Status.UpdatedReplicas) < w.Wanted
	if w.CreateFailure != "" && (Existing(w) < w.Wanted || lacksNewPods) {
		return w.CreateFailure
	}
	if Existing(w) >= w.Wanted || Blocker(w) != nil {
		return ""
	}
	// A refusal from before the newest Pod was made has been overcome.
	var newestPod time.Time
	for _, pod := range w.Pods {
		if pod.CreationTimestamp.After(newestPod) {
			newestPod = pod.CreationTimestamp.Time
		}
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

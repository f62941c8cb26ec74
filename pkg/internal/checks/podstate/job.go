package podstate

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// OfJob says why a Job has failed, or why its Pod will never start. The Code is empty for any other
// Job. The Pod is the one that shows the cause, and is nil if none is left.
func OfJob(snap *snapshot.Snapshot, job *batchv1.Job) (*corev1.Pod, State) {
	var pod *corev1.Pod
	if w := snap.Namespace(job.Namespace).Workload(kinds.Job.Kind, job.Name); w != nil && len(w.Pods) > 0 {
		pod = slices.MaxFunc(w.Pods, func(a, b *corev1.Pod) int {
			return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
		})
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

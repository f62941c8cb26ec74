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
	state, found := State{}, false
	if pod != nil {
		state, found = examination{snap, pod}.failedContainer()
	}
	if !found {
		pod = nil
		state = State{Problem: "it has failed", Advice: "No log of it is left. Run it again, and read its log."}
	}
	state.Code, state.Since = report.PodsFinished, failure.LastTransitionTime.Time
	state.quote("Job", cmp.Or(failure.Message, failure.Reason))
	return pod, state
}

func (e examination) failedContainer() (state State, found bool) {
	for _, spec := range slices.Concat(e.pod.Spec.InitContainers, e.pod.Spec.Containers) {
		c := e.withStatus(&spec)
		if end := lastEnd(c.status); end != nil && end.ExitCode != 0 {
			return e.crashing(c), true
		}
	}
	return State{}, false
}

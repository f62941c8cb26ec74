package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Helm changes no object of a release until its pre-upgrade hooks have succeeded. After
// one has failed, the workloads look complete and healthy, and still run the old version.

// upgradeHooks returns the Jobs that Helm started for an upgrade which has not reached the workload.
func upgradeHooks(snap *snapshot.Snapshot, w *snapshot.Workload) []*batchv1.Job {
	release := helmRelease(w.Object)
	if release == "" {
		return nil
	}
	snap.Try(snapshot.In(kinds.Job, w.Ref.Namespace))
	return lists.Filter(snapshot.Once(snap, findOpenHooks)[w.Ref.Namespace], func(job *batchv1.Job) bool {
		return isOfRelease(job, release) && !job.CreationTimestamp.Time.Before(lastDeployed(snap, w))
	})
}

// openHooks are the pre-upgrade hooks that have not succeeded, by namespace.
type openHooks map[string][]*batchv1.Job

func findOpenHooks(snap *snapshot.Snapshot) openHooks {
	hooks := openHooks{}
	for _, job := range snapshot.List[*batchv1.Job](snap, kinds.Job, "") {
		isHook := strings.Contains(job.Annotations[kinds.HelmHook], "pre-upgrade")
		if isHook && job.DeletionTimestamp == nil && !hasSucceeded(job) {
			hooks[job.Namespace] = append(hooks[job.Namespace], job)
		}
	}
	return hooks
}

// isOfRelease uses the labels and names that charts usually set, because Helm does not mark a hook with its
// release.
func isOfRelease(job *batchv1.Job, release string) bool {
	named := helmRelease(job)
	for _, labels := range []map[string]string{job.Labels, job.Spec.Template.Labels} {
		named = cmp.Or(named, labels["app.kubernetes.io/instance"], labels["release"])
	}
	return named == release || named == "" && strings.HasPrefix(job.Name, release+"-")
}

func hasSucceeded(job *batchv1.Job) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(condition batchv1.JobCondition) bool {
		return condition.Type == batchv1.JobComplete && condition.Status == corev1.ConditionTrue
	})
}

// lastDeployed returns when a workload was last changed, as far as that is known.
func lastDeployed(snap *snapshot.Snapshot, w *snapshot.Workload) time.Time {
	if written := writtenAt(w); !written.IsZero() {
		return written
	}
	if newest, known := newestStored(snap, w); known {
		return newest.created
	}
	return w.Object.GetCreationTimestamp().Time
}

// failedHook reports a hook that has failed, or whose Pod cannot run.
func (c stuckCheck) failedHook() []report.Finding {
	for _, job := range upgradeHooks(c.snap, c.workload) {
		pod, state := podstate.OfJob(c.snap, job)
		if state.Code == "" {
			continue
		}
		ref, release := snapshot.Ref(job), helmRelease(c.workload.Object)
		finding := c.finding(report.ReasonHookFailed, fmt.Sprintf(
			"The upgrade of Helm release %s stopped at its pre-upgrade hook %s: %s.", release, ref, state.Problem))
		finding.Severity = report.SeverityWarning
		finding.Since = job.CreationTimestamp.Time
		finding.Objects = append(finding.Objects, ref)
		finding.Fix = &report.Fix{InvestigateLine: c.commands.On("describe", ref)}
		if pod != nil {
			state = state.WithLog(c.snap, pod)
			finding.Pods = []report.Object{snapshot.Ref(pod)}
			finding.Fix.InvestigateLine = state.Fix(c.commands, pod).InvestigateLine
		}
		finding.Facts = append(slices.Clip(state.Facts),
			report.Fact{Label: "not upgraded", Value: c.workload.Ref.String()})
		finding.Fix.Summary = state.Advice + " Then run helm upgrade again. To give up the upgrade, delete the Job."
		return []report.Finding{finding}
	}
	return nil
}

package diagnose

import (
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/checks/rollout"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file is about what a rollout means for a Service.

func workloadKey(w *snapshot.Workload) string { return w.Ref.Namespace + "/" + w.Ref.String() }

func (d *Checker) failedRollout(w *snapshot.Workload) *rollout.Failure {
	return once(d, workloadKey(w), func() *rollout.Failure { return rollout.FailureOf(d.snap, w) })
}

// explainByRollout says what changed, if the Pods of a finding came with a rollout, and how to take that back.
func explainByRollout(f *facts, group *podGroup, finding *report.Finding) {
	ofTheNode := finding.Reason == report.SandboxFailed || finding.Reason == report.VolumeAttach
	if finding.Code.Class() != report.ClassPodTemplate || ofTheNode || !group.state.HasFailed() {
		return
	}
	failure := f.failedRollout(f.namespace.WorkloadOf(group.pods[0]))
	if failure == nil || !failure.Caused(group.pods[0], finding.Since) {
		return
	}
	finding.Facts = append(finding.Facts, failure.Facts()...)
	if group.state.ConflictsWithPods && failure.KeepsAllOldPods() {
		finding.Fix.Summary = "The old Pods may hold the places that the new ones need, and the rollout stops " +
			"none before a new one is ready. If so, set maxSurge: 0 and maxUnavailable: 1, or add a Node."
	}
	if finding.Reason != report.DataTooNew { // an older version cannot read the data either
		failure.OfferRollback(f.commands, finding.Fix)
	}
}

// explainRefusalByRollout is explainByRollout for new Pods that the API server refuses.
func explainRefusalByRollout(f *facts, w *snapshot.Workload, finding *report.Finding) {
	if finding.CausedBy != nil || finding.Fix.CommandLine.Words != nil {
		return
	}
	if failure := f.failedRollout(w); failure != nil && failure.HasNoNewPod() {
		finding.Facts = append(finding.Facts, failure.Facts()...)
		failure.OfferRollback(f.commands, finding.Fix)
	}
}

func (d *Checker) whyStuck(w *snapshot.Workload) []report.Finding {
	return once(d, workloadKey(w), func() []report.Finding { return rollout.Stuck(d.snap, d.commands, w) })
}

// stuckRollouts reports the rollouts that will not end by themselves.
func stuckRollouts(f *facts) []report.Finding {
	var found []report.Finding
	for _, w := range f.workloads {
		for _, finding := range f.aboutService(f.whyStuck(w)) {
			if finding.Reason == report.ReasonPodMustBeDeleted {
				finding.Severity = errorIf(f.hasEmptyPort)
			}
			found = append(found, finding)
		}
	}
	return found
}

// settlingTime is how long the controllers may take to catch up with a step of a rollout.
const settlingTime = 30 * time.Second

// isRollingOut reports whether a Service is in a rollout in which nothing has gone wrong. It is false for a
// dump: we do not know when a dump was taken, so the rollout may be stuck.
func isRollingOut(f *facts, found []report.Finding) bool {
	if !f.snap.FromServer() {
		return false
	}
	isUnderWay := func(w *snapshot.Workload) bool { return rollout.IsUnderWay(f.snap, w) }
	underWay := slices.ContainsFunc(f.workloads, isUnderWay)
	if !underWay && len(f.endpoints.Differences) == 0 {
		return false
	}
	isMoving := slices.ContainsFunc(f.workloads, func(w *snapshot.Workload) bool {
		return f.snap.Time.Sub(rollout.LastMoved(w)) < settlingTime
	})
	return (underWay || isMoving) && lists.Every(found, func(finding report.Finding) bool {
		switch finding.Outlook {
		case report.OutlookPassing:
			return true
		case report.OutlookLagging:
			return isMoving
		case report.OutlookFinal:
			return false
		}
		return finding.Severity == report.SeverityInfo
	})
}

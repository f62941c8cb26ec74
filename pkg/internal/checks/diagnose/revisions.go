package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/report"
)

// offerUndo says what changed, if the Pods of a finding came with a rollout, and how to take that back.
func offerUndo(f *facts, group *podGroup, finding *report.Finding) {
	ofTheNode := finding.Reason == report.SandboxFailed || finding.Reason == report.VolumeAttach
	if finding.Code.Class() != report.ClassPodTemplate || ofTheNode {
		return
	}
	w := f.namespace.WorkloadOf(group.pods[0])
	// Several groups, under several Services, may be of one workload.
	rollout := once(f.Checker, fmt.Sprint(w.Ref.Namespace, w.Ref), func() *podstate.Rollout {
		return podstate.FailedRollout(f.snap, w)
	})
	if rollout == nil || !rollout.Brought(group.pods[0], finding.Since) {
		return
	}
	finding.Facts = append(finding.Facts, findings.Fact("rollout", rollout.Summary()))
	for _, change := range rollout.Changes {
		finding.Facts = append(finding.Facts, findings.Fact("changed", change))
	}
	// An operator would put its own template back, and Elasticsearch cannot go back at all.
	if w.Object == nil || fixes.OperatorOf(w.Object) != "" || rollout.IsOneWay || finding.Reason == report.DataTooNew {
		return
	}
	args := []string{"rollout", "undo", strings.ToLower(w.Ref.Kind) + "/" + w.Ref.Name}
	if rollout.Earlier != "" {
		args = append(args, "--to-revision="+rollout.Earlier)
	}
	fix := finding.Fix
	fix.Summary += " Or take the rollout back."
	fix.CommandLine = f.commands.Command(w.Ref.Namespace, args...)
	fix.Warnings = slices.Concat(f.commands.Warnings(), fixes.SourceWarnings(w.Object))
	if rollout.StillReady == 0 {
		fix.Warnings = append(fix.Warnings, "No Pod of the earlier revision is left to show that it still works.")
	}
	if rollout.Paused {
		fix.Warnings = append(fix.Warnings, "The rollout is paused, and kubectl undoes it only once it is resumed.")
	}
	if w.Ref.Kind == kinds.StatefulSet.Kind {
		fix.Warnings = append(fix.Warnings, "Then delete the failing Pods: a StatefulSet waits for them to get ready.")
	}
}

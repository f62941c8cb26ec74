package rollout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Stuck says why the rollout of a workload will not end by itself. A finding is info if the
// rollout may be held on purpose, and a warning otherwise.
func Stuck(snap *snapshot.Snapshot, commands kubectl.Writer, w *snapshot.Workload) []report.Finding {
	if w.Object == nil || snap.IsUndeployed(w.Object) {
		return nil
	}
	// ECK leaves the Pods of all products but Elasticsearch to Kubernetes.
	id, ofECK := eck.Identify(w.Ref.Namespace, w.TemplateLabels())
	if fixes.OperatorOf(w.Object) != "" && isHeld(w) && (!ofECK || id.Product == eck.Elasticsearch) {
		return nil // an operator deletes the Pods, or lowers the partition, at its own pace
	}
	c := stuckCheck{snap, commands, w}
	found := c.failedHook()
	if !countsOf(w).observed {
		return found
	}
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		return append(found, c.paused(object)...)
	case *appsv1.StatefulSet:
		return append(found, c.statefulSet(object)...)
	case *appsv1.DaemonSet:
		if isOnDelete(w) && int(object.Status.UpdatedNumberScheduled) < w.Wanted {
			newest, _ := newestStored(snap, w)
			return append(found, c.onDelete(int(object.Status.UpdatedNumberScheduled), c.outdated(newest.hash))...)
		}
	}
	return found
}

type stuckCheck struct {
	snap     *snapshot.Snapshot
	commands kubectl.Writer
	workload *snapshot.Workload
}

func (c stuckCheck) finding(reason report.Reason, message string, facts ...report.Fact) report.Finding {
	ref := c.workload.Ref
	return report.Finding{
		Code: report.RolloutStuck, Reason: reason, Severity: report.SeverityInfo, Message: message, Facts: facts,
		Subject: ref, Objects: []report.Object{ref}, Outlook: report.OutlookFinal,
	}
}

func (c stuckCheck) fix(summary string, command report.CommandLine) *report.Fix {
	return &report.Fix{Summary: summary, CommandLine: command, Warnings: c.commands.Warnings()}
}

// isHeld reports whether a workload is set to update only when it is told to.
func isHeld(w *snapshot.Workload) bool {
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		return object.Spec.Paused
	case *appsv1.StatefulSet:
		return isOnDelete(w) || partitionOf(object) > 0
	}
	return isOnDelete(w)
}

func partitionOf(set *appsv1.StatefulSet) int {
	if rolling := set.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		return int(ptr.Deref(rolling.Partition, 0))
	}
	return 0
}

func isOnDelete(w *snapshot.Workload) bool {
	switch object := w.Object.(type) {
	case *appsv1.StatefulSet:
		return object.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	case *appsv1.DaemonSet:
		return object.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
	}
	return false
}

// keepsFailingPods reports whether a workload's controller leaves an unready Pod in place when its
// template changes. An OrderedReady StatefulSet updates nothing until all its Pods are ready.
func keepsFailingPods(w *snapshot.Workload) bool {
	set, isSet := w.Object.(*appsv1.StatefulSet)
	return isOnDelete(w) || isSet && set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
}

func deletePods(commands kubectl.Writer, pods []*corev1.Pod) report.CommandLine {
	if len(pods) == 1 {
		return commands.On("delete", snapshot.Ref(pods[0]))
	}
	names := lists.Map(pods, func(pod *corev1.Pod) string { return "pod/" + pod.Name })
	return commands.Command(pods[0].Namespace, append([]string{"delete"}, names...)...)
}

// outdated returns the active Pods that are not of a revision.
func (c stuckCheck) outdated(newest string) []*corev1.Pod {
	return lists.Filter(activePods(c.workload), func(pod *corev1.Pod) bool {
		return newest != "" && hashOf(pod.Labels) != "" && hashOf(pod.Labels) != newest
	})
}

// allPodsAreReady reports whether all Pods are there and ready. Until then, the next step is to wait or to fix one.
func (c stuckCheck) allPodsAreReady() bool {
	pods := activePods(c.workload)
	return len(pods) >= c.workload.Wanted && lists.Every(pods, snapshot.IsReady)
}

func (c stuckCheck) paused(deployment *appsv1.Deployment) []report.Finding {
	status, w := deployment.Status, c.workload
	if !deployment.Spec.Paused || status.UpdatedReplicas >= status.Replicas && int(status.Replicas) >= w.Wanted {
		return nil
	}
	finding := c.finding(report.ReasonPaused, fmt.Sprintf("The rollout of %s is paused, with %d of %d Pods updated.",
		w.Ref, status.UpdatedReplicas, w.Wanted))
	finding.Fix = c.fix("Resume it, unless it is paused on purpose.",
		c.commands.Command(w.Ref.Namespace, "rollout", "resume", "deployment/"+w.Ref.Name))
	return []report.Finding{finding}
}

func (c stuckCheck) statefulSet(set *appsv1.StatefulSet) []report.Finding {
	outdated := c.outdated(set.Status.UpdateRevision)
	if len(outdated) == 0 {
		return nil
	}
	// The controller updates from the highest ordinal down.
	outdated = slices.SortedFunc(slices.Values(outdated), func(a, b *corev1.Pod) int {
		return ordinalOf(b) - ordinalOf(a)
	})
	partition := partitionOf(set)
	first := int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	due := lists.Filter(outdated, func(pod *corev1.Pod) bool { return ordinalOf(pod)-first >= partition })
	switch found := c.mustBeDeleted(set, due); {
	case len(found) > 0:
		return found
	case isOnDelete(c.workload):
		return c.onDelete(max(c.workload.Wanted-len(outdated), 0), outdated)
	case len(due) == 0 && c.allPodsAreReady():
		return c.partitioned(partition, outdated)
	}
	return nil
}

func ordinalOf(pod *corev1.Pod) int {
	ordinal, _ := strconv.Atoi(pod.Name[strings.LastIndex(pod.Name, "-")+1:])
	return ordinal
}

// mustBeDeleted finds the Pods that fail with a template which has since been replaced.
func (c stuckCheck) mustBeDeleted(set *appsv1.StatefulSet, outdated []*corev1.Pod) []report.Finding {
	w := c.workload
	if !keepsFailingPods(w) {
		return nil
	}
	works := map[string]bool{} // by revision
	for _, pod := range activePods(w) {
		works[hashOf(pod.Labels)] = works[hashOf(pod.Labels)] || serves(c.snap, pod)
	}
	failing := lists.Filter(outdated, func(pod *corev1.Pod) bool {
		state := podstate.Of(c.snap, pod)
		hash := hashOf(pod.Labels)
		// If another Pod with the same old template works, the template is not the cause.
		isSuspect := hash != set.Status.CurrentRevision || !works[hash]
		// After a rollback, nobody wants this Pod to get ready any more.
		isRolledBack := set.Status.CurrentRevision == set.Status.UpdateRevision
		hasFailed := state.HasFailed() || isRolledBack && !state.IsJustStarted
		return state.Code.Class() == report.ClassPodTemplate && hasFailed && isSuspect
	})
	if len(failing) == 0 {
		return nil
	}
	count, pod := len(failing), failing[0]
	it := prose.Agree(count, "it", "them")
	finding := c.finding(report.ReasonPodMustBeDeleted,
		fmt.Sprintf("%s %s %s with an old template, and %s will not replace %s.", prose.Agree(count, "Pod", "Pods"),
			prose.Few(snapshot.Names(failing)), prose.Agree(count, "fails", "fail"), w.Ref, it),
		findings.Fact("the Pod has", hashOf(pod.Labels)),
		findings.Fact("it should have", set.Status.UpdateRevision),
		findings.Fact("its fault", podstate.Of(c.snap, pod).Problem))
	if isOnDelete(w) {
		finding.Facts = append(finding.Facts, findings.Fact("updateStrategy", "OnDelete"))
	} else {
		finding.Facts = append(finding.Facts,
			findings.Fact("OrderedReady", "no Pod is updated until all are ready"))
	}
	finding.Severity = report.SeverityWarning
	finding.Pods = snapshot.Refs(failing)
	finding.Objects = append(finding.Objects, finding.Pods...)
	finding.Fix = c.fix(fmt.Sprintf("Delete the %s. The StatefulSet creates %s again from its present template.",
		prose.Agree(count, "Pod", "Pods"), it), deletePods(c.commands, failing))
	return []report.Finding{finding}
}

// onDelete reports a workload that updates a Pod only when it is deleted. outdated is empty if we do not know
// which Pods are old.
func (c stuckCheck) onDelete(updated int, outdated []*corev1.Pod) []report.Finding {
	if !c.allPodsAreReady() {
		return nil
	}
	finding := c.finding(report.ReasonOnDelete,
		fmt.Sprintf("%s has %d of %d Pods updated, and updates a Pod only when it is deleted.",
			c.workload.Ref, updated, c.workload.Wanted),
		findings.Fact("updateStrategy", "OnDelete"))
	finding.Fix = &report.Fix{
		Summary: "Delete the old Pods one at a time, and let each new one get ready. " +
			"Or set the update strategy to RollingUpdate.",
	}
	if len(outdated) > 0 {
		finding.Facts = append(finding.Facts, findings.Fact("old Pods", prose.Few(snapshot.Names(outdated))))
		finding.Fix = c.fix(finding.Fix.Summary, deletePods(c.commands, outdated[:1]))
	}
	return []report.Finding{finding}
}

func (c stuckCheck) partitioned(partition int, outdated []*corev1.Pod) []report.Finding {
	w := c.workload
	finding := c.finding(report.ReasonPartition,
		fmt.Sprintf("%s has %d of %d Pods updated, and its partition holds back the rest.",
			w.Ref, max(w.Wanted-len(outdated), 0), w.Wanted),
		findings.Factf("partition", "%d", partition),
		findings.Fact("old Pods", prose.Few(snapshot.Names(outdated))))
	finding.Fix = fixes.Writer{Snap: c.snap, Commands: c.commands}.Patch(
		"Lower the partition, unless the rollout is held on purpose.", w.Object,
		fixes.Merge(0, "spec", "updateStrategy", "rollingUpdate", "partition"))
	return []report.Finding{finding}
}

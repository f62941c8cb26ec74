package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// This file decides which Pods a changed workload keeps, and which new ones it gets.

// update is a manifest that changes an object, or creates one.
type update struct {
	manifest
	// old is nil for a new object.
	old         snapshot.Object
	differences []Difference
}

// changes reports whether a field whose path has a prefix differs.
func (u update) changes(prefix string) bool {
	return u.old == nil || slices.ContainsFunc(u.differences, func(d Difference) bool {
		return strings.HasPrefix(d.Field, prefix)
	})
}

// changesMoreThanLabels reports whether new Pods could behave differently from the old ones.
func (u update) changesMoreThanLabels() bool {
	return u.changes("spec.template.spec") || u.changes("spec.template.settings") ||
		u.changes("spec.template.metadata.annotations")
}

// rollOut removes the Pods that a changed object replaces. finish makes the new ones.
func (d *draft) rollOut(u update) {
	key := snapshot.KeyOf(u.object)
	if eck.ProductOf(key.Kind) != nil {
		if u.changes("spec") && !d.operatorStops(key) {
			d.predictOperated(u)
			d.removeOperatorOutput(key)
			d.newPods = true
		}
		return
	}
	wanted := snapshot.AsWorkload(u.object)
	running := d.before.Namespace(key.Namespace).Workload(key.Kind.Kind, key.Name)
	if running == nil {
		running = &snapshot.Workload{Ref: wanted.Ref}
	}
	held := heldPods(u.object, running)
	switch {
	case len(running.Pods) > 0 && !u.changes("spec.template") && !u.changes("spec.replicas"):
		d.predictRestart(u.manifest)
	case len(held) > 0 && wanted.Wanted > 0:
		d.holdBack(u, running, held)
	case d.stalls(u, running):
	case len(running.Pods) == 0:
		d.newPods = d.newPods || wanted.Wanted > 0
		d.planDaemonPods(u)
	case !u.changesMoreThanLabels() && wanted.Wanted > 0 && !slices.ContainsFunc(running.Pods, snapshot.IsReady):
		d.relabel(running, wanted) // the same containers would fail in the same way
	default:
		d.removePodsOf(running)
		d.replaced[running.Ref] = running
		d.newPods = d.newPods || wanted.Wanted > 0
		d.planDaemonPods(u)
		d.predictDowntime(u, running)
	}
}

// planDaemonPods gives a DaemonSet a Pod for each Node that it may run on, if all Nodes are known.
func (d *draft) planDaemonPods(u update) {
	set, ok := u.object.(*appsv1.DaemonSet)
	nodes := snapshot.List[*corev1.Node](d.before, kinds.Node, "")
	if !ok || u.template == nil || !d.before.Live || len(nodes) == 0 {
		return
	}
	allowed, _, _ := nodesFor(&u.template.Spec, nodes)
	set.Status.DesiredNumberScheduled = int32(len(allowed))
	d.plans[snapshot.KeyOf(set)] = podPlan{count: len(allowed)}
	d.newPods = d.newPods || len(allowed) > 0
}

// holdBack keeps some Pods as they are. A StatefulSet replaces those from its partition up.
func (d *draft) holdBack(u update, running *snapshot.Workload, held []*corev1.Pod) {
	wanted, partition := snapshot.AsWorkload(u.object).Wanted, partitionOf(u.object)
	switch {
	case partition == 0 && u.changes("spec.template"):
		reason, why := report.ReasonOnDelete, "its update strategy is OnDelete"
		if _, isDeployment := u.object.(*appsv1.Deployment); isDeployment {
			reason, why = report.ReasonPaused, "it is paused"
		}
		d.predict(u.object, report.Finding{
			Code: report.RolloutStuck, Reason: reason, Severity: report.SeverityInfo,
			Message: fmt.Sprintf("No Pod of %s will be replaced: %s.", running.Ref, why),
			Fix:     &report.Fix{Summary: "Change that, unless the rollout is held on purpose."},
		})
	case partition == 0:
	case partition < wanted:
		if !d.stalls(u, running) {
			d.replaceFrom(u.object, running, podPlan{first: len(held), count: wanted - len(held)})
			d.newPods = true
		}
	case u.changes("spec.template"):
		d.predict(u.object, report.Finding{
			Code: report.RolloutStuck, Reason: report.ReasonPartition, Severity: report.SeverityInfo,
			Message: fmt.Sprintf("No Pod of %s will be replaced: its partition is %d, and it has %d replicas.",
				running.Ref, partition, wanted),
			Fix: &report.Fix{Summary: "Lower the partition, unless the rollout is held on purpose."},
		})
	}
}

// replaceFrom keeps the Pods before the first one of a plan. The plan's Pods replace the rest.
func (d *draft) replaceFrom(object snapshot.Object, running *snapshot.Workload, plan podPlan) {
	for _, pod := range byOrdinal(running.Pods)[plan.first:] {
		d.remove(pod)
	}
	d.plans[snapshot.KeyOf(object)] = plan
	if len(running.Pods) > 0 {
		d.replaced[running.Ref] = running
	}
}

// predictDowntime says so if a Deployment stops all its Pods before it has a new one.
func (d *draft) predictDowntime(u update, running *snapshot.Workload) {
	deployment, ok := u.object.(*appsv1.Deployment)
	stopsAll := ok && maxUnavailable(deployment) >= snapshot.AsWorkload(deployment).Wanted
	serves := slices.ContainsFunc(running.Pods, snapshot.IsReady) && snapshot.AsWorkload(u.object).Wanted > 0
	if !stopsAll || !serves || !u.changes("spec.template") {
		return
	}
	strategy := "its maxUnavailable allows that"
	if deployment.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		strategy = "its strategy is Recreate"
	}
	d.predict(deployment, report.Finding{
		Code: report.OutageDuringRollout, Reason: report.ReasonRecreate, Severity: report.SeverityInfo,
		Message: fmt.Sprintf("%s will have no ready Pod for a while: it stops all old Pods first, as %s.",
			running.Ref, strategy),
		Fix: &report.Fix{Summary: "Deploy when a gap is acceptable. If two versions can run at once, " +
			"use RollingUpdate with maxUnavailable 0."},
	})
}

// predict records a finding about a workload, and returns false if the user has chosen to ignore it.
func (d *draft) predict(workload snapshot.Object, finding report.Finding) bool {
	finding.Subject = snapshot.Ref(workload)
	finding.Objects = []report.Object{finding.Subject}
	own := snapshot.New(snapshot.Contents{Objects: []snapshot.Object{workload}})
	if len(findings.ArrangeIn(own, []report.Finding{finding}, d.change.options.Ignore)) == 0 {
		return false
	}
	d.predicted = append(d.predicted, finding)
	return true
}

// stillFailing names the workloads of the change whose Pods all fail, and are left as they are.
func (d *draft) stillFailing() []string {
	var names []string
	for _, m := range d.change.manifests {
		ref := snapshot.Ref(m.object)
		running := d.before.Namespace(ref.Namespace).Workload(ref.Kind, ref.Name)
		if running == nil || d.replaced[running.Ref] != nil {
			continue
		}
		isStarted := func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning }
		if slices.ContainsFunc(running.Pods, isStarted) && !slices.ContainsFunc(running.Pods, snapshot.IsReady) {
			names = append(names, ref.String())
		}
	}
	return names
}

func (d *draft) removePodsOf(workload *snapshot.Workload) {
	for _, pod := range workload.Pods {
		d.remove(pod)
	}
	for _, replicaSet := range workload.ReplicaSets {
		d.remove(replicaSet)
	}
}

func (d *draft) relabel(running, wanted *snapshot.Workload) {
	for _, pod := range running.Pods {
		d.remove(pod)
		pod = pod.DeepCopy()
		maps.DeleteFunc(pod.Labels, func(key, _ string) bool {
			_, fromTemplate := running.TemplateLabels()[key]
			return fromTemplate
		})
		pod.Labels = merged(pod.Labels, wanted.TemplateLabels())
		d.added = append(d.added, pod)
	}
}

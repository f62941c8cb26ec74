package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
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

// heldPods returns the Pods that a workload will not replace by itself.
func heldPods(object snapshot.Object, running *snapshot.Workload) []*corev1.Pod {
	holdsAll := false
	switch object := object.(type) {
	case *appsv1.Deployment:
		holdsAll = object.Spec.Paused
	case *appsv1.DaemonSet:
		holdsAll = object.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
	case *appsv1.StatefulSet:
		holdsAll = object.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
		if !holdsAll {
			return lists.First(byOrdinal(running.Pods), min(partitionOf(object), snapshot.AsWorkload(object).Wanted))
		}
	}
	if holdsAll {
		return running.Pods
	}
	return nil
}

func partitionOf(object snapshot.Object) int {
	if set, ok := object.(*appsv1.StatefulSet); ok && set.Spec.UpdateStrategy.RollingUpdate != nil {
		return max(0, int(ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate.Partition, 0)))
	}
	return 0
}

// byOrdinal sorts the Pods of a StatefulSet, whose names differ only in a number at the end.
func byOrdinal(pods []*corev1.Pod) []*corev1.Pod {
	return slices.SortedStableFunc(slices.Values(pods), func(a, b *corev1.Pod) int { return len(a.Name) - len(b.Name) })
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

// stalls reports whether the rollout cannot end. It then leaves the rollout where it will stop.
func (d *draft) stalls(u update, running *snapshot.Workload) bool {
	wanted := snapshot.AsWorkload(u.object)
	_, isDaemonSet := u.object.(*appsv1.DaemonSet)
	finding, found := d.newObstacle(u.manifest)
	stop := shortage{Finding: finding, kept: min(len(running.Pods), max(0, wanted.Wanted-maxUnavailable(u.object)))}
	switch {
	case wanted.Wanted == 0 && !isDaemonSet:
		return false
	case found && isDaemonSet && finding.Code == report.PodUnschedulable && len(running.Pods) == 0:
		return false // it waits for its Nodes, and no Pod is pending
	case found && isDaemonSet && finding.Code == report.PodUnschedulable:
		stop.kept = 0 // it stops the Pods on the Nodes that it no longer chooses
	case !found:
		if stop, found = d.shortageOf(u, running); !found {
			return false
		}
	}
	finding = stop.Finding
	finding.Severity = report.SeverityError
	which := "The new Pods"
	if stop.made > 0 {
		which = "Some new Pods"
		finding.Facts = append(finding.Facts, findings.Fact("there is room for", prose.Count(stop.made, "new Pod")))
	}
	finding.Message = fmt.Sprintf("%s of %s will not become ready: %s.", which, wanted.Ref, finding.Message)
	if len(running.Pods) > 0 {
		finding.Facts = append(finding.Facts,
			findings.Factf("the rollout stops", "with %d of %d old Pods left", stop.kept, len(running.Pods)))
	}
	if !d.predict(u.object, finding) {
		return false
	}
	waiting := max(1, wanted.Wanted-stop.kept-stop.made)
	d.replaceFrom(u.object, running, podPlan{first: stop.kept, count: stop.made + waiting, unready: waiting})
	return true
}

// newObstacle returns what keeps the new Pods from becoming ready, unless the old template has the same
// problem. An old problem is either reported already, or solved in a way that we cannot see.
func (d *draft) newObstacle(m manifest) (report.Finding, bool) {
	if m.template == nil || snapshot.AsWorkload(m.object).IsBatch() {
		return report.Finding{}, false
	}
	namespace := m.object.GetNamespace()
	var old []obstacle
	if m.oldTemplate != nil {
		old = surroundings{change: d.change, state: d.before}.obstacles(namespace, m.oldTemplate)
	}
	for _, o := range d.after.obstacles(namespace, m.template) {
		if !slices.ContainsFunc(old, func(was obstacle) bool { return was.cause == o.cause }) {
			return o.Finding, true
		}
	}
	if finding, found := d.change.unservedClaim(m); found {
		return finding, true
	}
	if finding, found := d.missingCompanion(m); found {
		return finding, true
	}
	if m.podRefusal != "" {
		return podRefused(m.podRefusal), true
	}
	if m.oldTemplate != nil {
		return probeLeftBehind(&m.oldTemplate.Spec, &m.template.Spec)
	}
	return report.Finding{}, false
}

// predictRestart warns of a workload that stays as it is, and loses something that its Pods need in order to start.
func (d *draft) predictRestart(m manifest) {
	if finding, found := d.newObstacle(m); found && m.oldTemplate != nil {
		finding.Severity = report.SeverityWarning
		finding.Message = fmt.Sprintf("The Pods of %s will not start again: %s.",
			snapshot.Ref(m.object), finding.Message)
		d.predict(m.object, finding)
	}
}

// maxUnavailable returns how many Pods a workload may lack before it waits for a new one.
func maxUnavailable(object snapshot.Object) int {
	wanted := snapshot.AsWorkload(object).Wanted
	deployment, ok := object.(*appsv1.Deployment)
	switch {
	case surges(object):
		return 0
	case !ok:
		return 1
	case deployment.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType:
		return wanted
	}
	scaled := func(value *intstr.IntOrString, roundUp bool) int {
		value = intstr.ValueOrDefault(value, intstr.FromString("25%"))
		count, _ := intstr.GetScaledValueFromIntOrPercent(value, wanted, roundUp) // the server checks it
		return count
	}
	rolling := ptr.Deref(deployment.Spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
	if scaled(rolling.MaxSurge, true) == 0 { // the rollout could not start otherwise
		return max(1, scaled(rolling.MaxUnavailable, false))
	}
	return scaled(rolling.MaxUnavailable, false)
}

// surges reports whether an object is a DaemonSet that starts a new Pod beside each old one.
func surges(object snapshot.Object) bool {
	set, ok := object.(*appsv1.DaemonSet)
	if !ok || set.Spec.UpdateStrategy.RollingUpdate == nil {
		return false
	}
	surge := intstr.ValueOrDefault(set.Spec.UpdateStrategy.RollingUpdate.MaxSurge, intstr.FromInt32(0))
	count, _ := intstr.GetScaledValueFromIntOrPercent(surge, 100, true) // the server checks it
	return count > 0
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

// carryOverAdditions gives each new Pod what an old one had beyond its template, such as
// an injected sidecar or a leader's label. Whoever added that will add it again.
func (d *draft) carryOverAdditions() {
	made := map[report.Object]int{}
	for _, object := range d.contents.Objects {
		pod, isPod := object.(*corev1.Pod)
		owner := metav1.GetControllerOfNoCopy(object)
		if !isPod || owner == nil || !d.contents.StandIns[snapshot.KeyOf(pod)] {
			continue
		}
		ref := snapshot.OwnerRef(pod.Namespace, owner)
		if old := d.replaced[ref]; old != nil && old.Template != nil {
			addFrom(pod, old.Pods[made[ref]%len(old.Pods)], old.Template)
			made[ref]++
		}
	}
}

func addFrom(pod, old *corev1.Pod, oldTemplate *corev1.PodTemplateSpec) {
	added := maps.Clone(old.Labels)
	maps.DeleteFunc(added, func(key, _ string) bool {
		_, fromTemplate := oldTemplate.Labels[key]
		return fromTemplate || strings.HasSuffix(key, "-hash") // a revision's, which is new each time
	})
	if len(old.Status.PodIPs) == 1 { // the cluster has that family only
		isIPv6 := func(address corev1.PodIP) bool { return strings.Contains(address.IP, ":") }
		pod.Status.PodIPs = lists.Filter(pod.Status.PodIPs, func(address corev1.PodIP) bool {
			return isIPv6(address) == isIPv6(old.Status.PodIPs[0])
		})
	}
	pod.Labels = merged(added, pod.Labels)
	pod.Spec.Containers = withInjected(pod.Spec.Containers, old.Spec.Containers, oldTemplate.Spec.Containers)
	pod.Spec.InitContainers = withInjected(
		pod.Spec.InitContainers, old.Spec.InitContainers, oldTemplate.Spec.InitContainers)
	written := snapshot.SettingsOf(oldTemplate)
	injected := lists.Filter(snapshot.SettingsOf(old), func(settings snapshot.Settings) bool {
		return written.Of(settings.Container).Container == ""
	})
	append(snapshot.SettingsOf(pod), injected...).SetOn(pod)
}

func withInjected(own, old, oldTemplate []corev1.Container) []corev1.Container {
	written := slices.Concat(own, oldTemplate)
	return slices.Concat(own, lists.Filter(old, func(container corev1.Container) bool {
		return !slices.ContainsFunc(written, func(other corev1.Container) bool { return other.Name == container.Name })
	}))
}

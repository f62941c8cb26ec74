package overlay

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file finds the rollouts that cannot end, and the Pods that could not start again.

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

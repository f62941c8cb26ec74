package diagnose

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/rollout"
	"kubectl-es-services/pkg/internal/checks/subjects"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file judges a rollout for wait --for rollout: is it complete, and can it still become so?

// Rollout says whether the newest revision of a workload is complete, and whether its
// Services have its Pods as ready addresses. The verdicts are those on the Services, by name.
// addDependencies marks the findings on Pods that wait for another Service, which package trace knows.
func (d *Checker) Rollout(
	w *snapshot.Workload, verdicts map[string]report.Service, addDependencies func([]report.Finding),
) report.Rollout {
	progress := rollout.ProgressOf(d.snap, w)
	result := report.Rollout{
		Object: w.Ref, Revision: progress.Revision, State: report.RolloutProgressing, Waiting: progress.Waiting,
		WantedPods: w.Wanted, ReadyPods: progress.Ready, Services: []report.Object{},
	}
	// Only the newest Pods count. The faults of the others end with them.
	found := d.faultsOfPods(subjects.Subject{Ref: w.Ref, Pods: progress.Pods, Workloads: []*snapshot.Workload{w}})
	addDependencies(found)
	for i := range found {
		if isFinal(found[i]) { // whatever it means for a Service, it ends the rollout
			found[i].Severity = report.SeverityError
		}
	}
	result.Findings = findings.ArrangeIn(d.snap, found, d.ignore)
	hasFailed := slices.ContainsFunc(result.Findings, isFinal)

	for _, service := range d.servicesOfRollout(w, verdicts) {
		result.Services = append(result.Services, snapshot.Ref(service))
		if result.Waiting != "" {
			continue
		}
		verdict := verdicts[service.Name]
		result.Waiting = d.notServed(service, verdict, progress.Pods)
		// One apply writes the Service and the workload one after the other.
		isSettled := d.snap.Time.Sub(rollout.LastMoved(w)) >= 5*time.Second
		hasFailed = hasFailed || result.Waiting != "" && isSettled && slices.ContainsFunc(verdict.Findings, missesPods)
	}
	switch {
	case result.Waiting == "":
		result.State = report.RolloutComplete
	case hasFailed:
		result.State = report.RolloutFailed
	}
	return result
}

// isFinal is false for a Pod that fails because a Service is down, since that Service may be starting too.
func isFinal(finding report.Finding) bool {
	return finding.Outlook == report.OutlookFinal && finding.CausedBy == nil
}

// missesPods reports whether a mistake in the Service's spec stops it from reaching its Pods.
func missesPods(finding report.Finding) bool {
	lacksPort := finding.Code == report.NamedPortUnresolved && finding.Reason != report.ReasonOptionalPort
	return findings.IsFault(finding) && (finding.Code.Class() == report.ClassNearMiss || lacksPort) ||
		hasWrongTarget(finding)
}

// hasWrongTarget reports whether ready addresses have a port on which the Pods do not seem to listen.
func hasWrongTarget(finding report.Finding) bool {
	return findings.IsFault(finding) && finding.Code == report.TargetPortUndeclared
}

// servicesOfRollout returns the Services that select the Pods of a workload, or were meant to.
func (d *Checker) servicesOfRollout(w *snapshot.Workload, verdicts map[string]report.Service) []*corev1.Service {
	namespace := d.snap.Namespace(w.Ref.Namespace)
	meant := once(d, w.Ref.Namespace, func() map[report.Object][]string { return nearMissesByWorkload(verdicts) })
	names := slices.Clone(meant[w.Ref])
	// The template stands in for Pods that do not exist yet.
	for _, pod := range append([]*corev1.Pod{{ObjectMeta: w.Template.ObjectMeta}}, w.Pods...) {
		names = append(names, snapshot.Names(namespace.ServicesSelecting(pod))...)
	}
	var services []*corev1.Service
	for _, name := range lists.Distinct(names) {
		service := d.snap.Service(w.Ref.Namespace, name)
		if _, asked := verdicts[name]; asked && service.Spec.Type != corev1.ServiceTypeExternalName {
			services = append(services, service)
		}
	}
	return services
}

func nearMissesByWorkload(verdicts map[string]report.Service) map[report.Object][]string {
	meant := map[report.Object][]string{}
	for name, verdict := range verdicts {
		for _, finding := range verdict.Findings {
			if finding.Code.Class() != report.ClassNearMiss {
				continue
			}
			for _, object := range finding.Objects {
				meant[object] = append(meant[object], name)
			}
		}
	}
	return meant
}

// notServed says why a Service does not yet send its traffic to the Pods. It returns "" if it does.
func (d *Checker) notServed(service *corev1.Service, verdict report.Service, pods []*corev1.Pod) string {
	if len(pods) == 0 { // it is scaled to zero
		return ""
	}
	resolved := resolve.Resolve(d.snap, service)
	if resolved.Basis == "" || resolved.Basis == report.BasisPrediction {
		return "" // the report says what was not read
	}
	selected := lists.Filter(pods, func(pod *corev1.Pod) bool {
		return snapshot.Matches(service.Spec.Selector, pod.Labels)
	})
	if len(selected) == 0 && verdict.ReadyAddresses == 0 {
		return "Service " + service.Name + " selects none of the new Pods"
	}
	// Among several ports, one that nothing uses must not fail each deploy.
	wrong, found := lists.Find(verdict.Findings, hasWrongTarget)
	if found && len(selected) > 0 && (findings.IsError(wrong) || len(service.Spec.Ports) == 1) {
		return "Service " + service.Name + " targets a port that the new Pods do not declare"
	}
	listed := resolved.Effective.ByBackend()
	isOptional := slices.ContainsFunc(verdict.Findings, func(finding report.Finding) bool {
		return finding.Reason == report.ReasonOptionalPort
	})
	for i, port := range service.Spec.Ports {
		// A Service can stand in front of several workloads, each with ports of its own.
		wanted := lists.Filter(selected, func(pod *corev1.Pod) bool {
			_, resolves := resolve.TargetOn(&pod.Spec, port, resolved.Rules.ProxySeesSidecars())
			return resolves
		})
		ready := lists.Filter(wanted, func(pod *corev1.Pod) bool { return listed[pod.Name].ReadyOn(port) > 0 })
		name := fmt.Sprintf("port %d/%s of Service %s", port.Port, port.Protocol, service.Name)
		switch {
		case len(ready) < len(wanted):
			return fmt.Sprintf("%s has %d of the %s", name, len(ready), prose.Count(len(wanted), "new Pod"))
		case verdict.Ports[i].Ready == 0 && (len(wanted) > 0 || !isOptional):
			return name + " has no ready address"
		}
	}
	for _, pod := range selected {
		if listed[pod.Name].Ready() == 0 {
			return "Service " + service.Name + " does not have Pod " + pod.Name + " as a ready address"
		}
	}
	return ""
}

package trace

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file finds the call that a failing Pod waits for. That needs evidence in its log or its
// command: it is not enough that its settings name a Service that is broken.

// dependency is a call that fails, and that a Pod waits for.
type dependency struct {
	KnownCall
	// evidence says how that is known.
	evidence string
	// isDown is true if the call gets to a Service that has no Pod to answer it.
	isDown bool
}

// dependencyOf returns what the Pod of a finding waits for.
func (t Tracer) dependencyOf(finding report.Finding) (found dependency, ok bool) {
	pod, state := t.Checker.FailingPod(finding)
	if pod == nil {
		return dependency{}, false
	}
	workload := t.Snap.Namespace(pod.Namespace).WorkloadOf(pod)
	suspects, evidence := t.callsIn(calls.ComplaintIn(state.LogLines), workload), "its log names it"
	if len(suspects) == 0 && state.MayBeWaiting { // of several loops, only the log tells which one runs
		evidence = "a loop in its command names it"
		for _, host := range calls.WaitedForBy(pod, state.Container) {
			suspects = append(suspects, t.loggedCall(workload, t.targetOf(host)))
		}
	}
	for _, suspect := range suspects {
		found = dependency{KnownCall: suspect, evidence: evidence}
		if ip, err := netip.ParseAddr(suspect.Target.Host); err == nil {
			found.evidence = "its log names the cluster IP " + ip.String()
		}
		found.isDown = suspect.Service != nil && t.Checker.ServesNothing(snapshot.KeyOf(suspect.Service), suspect.Port)
		// Manifests may leave out a Service that is installed separately.
		isStopped := suspect.FailsOnTheWay() && suspect.Verdict == report.VerdictBlocked && !t.Snap.IsUndeployed(pod)
		if !suspect.isToItself() && (found.isDown || isStopped) {
			return found, true
		}
	}
	return dependency{}, false
}

// AddDependencies puts what failing Pods wait for into the findings on them.
func (t Tracer) AddDependencies(found []report.Finding) {
	for i := range found {
		t.addDependency(&found[i])
	}
}

// addDependency reports whether the Pod waits for anything. Follow adds the fix of a Service that is down.
func (t Tracer) addDependency(finding *report.Finding) bool {
	waited, found := t.dependencyOf(*finding)
	if !found {
		return false
	}
	key, fix := waited.Named, *finding.Fix
	finding.Facts = slices.Clip(finding.Facts)
	switch {
	case waited.isDown:
		key = snapshot.KeyOf(waited.Service)
		finding.CausedBy = ptr.To(serviceRef(key))
		finding.Message += fmt.Sprintf(" It waits for Service %s/%s, which is down.", key.Namespace, key.Name)
		// To undo a rollout would not help.
		fix = report.Fix{InvestigateLine: fix.InvestigateLine}
		fix.Summary = fmt.Sprintf("Fix Service %s/%s first.", key.Namespace, key.Name)
	case waited.NamesNoService():
		finding.CausedBy = ptr.To(serviceRef(key))
		finding.Message += fmt.Sprintf(" It waits for Service %s/%s, which does not exist.", key.Namespace, key.Name)
		fix.Summary = waited.answer.Advice
		if len(fix.CommandLine.Words) > 0 {
			fix.Summary += " Or undo the rollout."
		}
		t.markExplained(waited.KnownCall)
	default:
		cause := waited.Cause()
		finding.CausedBy = cause.CausedBy
		finding.Message += fmt.Sprintf(" It cannot reach %s. %s", waited.Target, cause.Message)
		if cause.Fix != nil {
			fix = *cause.Fix
		}
		t.markExplained(waited.KnownCall)
	}
	finding.Fix = &fix
	name := cmp.Or(key.Name, waited.Target.Host)
	finding.Facts = append(finding.Facts, findings.Fact("waits for", name+"; "+waited.evidence))
	return true
}

// addDeadlock is for a Pod that gets ready only once its own Service lists a ready Pod.
func (t Tracer) addDeadlock(own *resolve.Service, finding *report.Finding) {
	pod, state := t.Checker.FailingPod(*finding)
	service := own.Object
	if pod == nil || service.Spec.PublishNotReadyAddresses || own.Effective.Ready() > 0 {
		return
	}
	evidence, waits := t.waitsForItself(pod, state, service)
	if !waits {
		return
	}
	finding.Reason = report.ReasonWaitsForOwnService
	finding.Message += " It waits for its own Service, which lists only ready Pods, so none can get ready."
	isNew := func(fact report.Fact) bool { return !slices.Contains(finding.Facts, fact) }
	finding.Facts = slices.Concat(lists.Filter(evidence, isNew), finding.Facts)
	if !resolve.IsHeadless(service) {
		finding.Fix = &report.Fix{Summary: "Let the Pods get ready without this Service, or let them find each " +
			"other through a headless Service with publishNotReadyAddresses."}
		return
	}
	const summary = "Set publishNotReadyAddresses, so that the Pods find each other before they are ready."
	finding.Fix = t.fixes().Patch(summary, service, fixes.Merge(true, "spec", "publishNotReadyAddresses"))
}

// waitsForItself decides by the end of the log of a container that keeps running, or by a loop in its command.
func (t Tracer) waitsForItself(
	pod *corev1.Pod, state podstate.State, service *corev1.Service,
) (evidence []report.Fact, waits bool) {
	isOwn := func(name string) bool {
		meant, inside := dns.ServiceMeant(t.Snap, pod.Namespace, name)
		return inside && meant == snapshot.KeyOf(service)
	}
	if !state.MayBeWaiting && !state.FailsOnReadinessAlone() {
		return nil, false
	}
	const lastMessages = 2
	messages := logline.AlreadyRead(t.Snap, pod, state.Container)
	for _, message := range messages[max(0, len(messages)-lastMessages):] {
		complaint := calls.ComplaintIn(message.Lines())
		names := append(lists.Map(complaint.Hosts, Target.CanonicalHost), complaint.Words...)
		if slices.ContainsFunc(names, isOwn) {
			return t.quote(message), true
		}
	}
	loops := calls.WaitedForBy(pod, state.Container)
	if state.MayBeWaiting && len(loops) == 1 && isOwn(loops[0].Name) {
		return []report.Fact{findings.Fact("waits for", service.Name+"; a loop in its command names it")}, true
	}
	return nil, false
}

func (t Tracer) fixes() fixes.Writer { return fixes.Writer{Snap: t.Snap, Commands: t.Commands} }

func serviceRef(key snapshot.Key) report.Object {
	return report.Object{APIVersion: "v1", Kind: kinds.Service.Kind, Namespace: key.Namespace, Name: key.Name}
}

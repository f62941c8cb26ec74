package podstate

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

func (e examination) unscheduled() State {
	if gates := e.pod.Spec.SchedulingGates; len(gates) > 0 {
		var names []string
		for _, gate := range gates {
			names = append(names, gate.Name)
		}
		return State{
			Code: report.PodUnschedulable, Problem: "held by scheduling gate " + prose.List(names),
			Advice: "Check the controller that should remove the gate.", Starting: e.young(0),
		}
	}
	scheduled := snapshot.Condition(e.pod, corev1.PodScheduled)
	if scheduled == nil || scheduled.Status == corev1.ConditionTrue {
		return State{
			Code: report.PodUnschedulable, Problem: "no scheduler has looked at it",
			Advice: "Check that the scheduler named in spec.schedulerName runs.", Starting: e.young(0),
		}
	}
	// What follows is about preemption, and doubles the length without naming a cause.
	message := cmp.Or(scheduled.Message, e.event("", "", "FailedScheduling"))
	for _, aside := range []string{" no new claims to deallocate", " preemption: "} {
		message, _, _ = strings.Cut(message, aside)
	}
	evidence := appendText(nil, "scheduler", message)
	// A claim that waits for its first consumer is unbound because of the Pod,
	// not the other way round. The scheduler's message tells which it is.
	if strings.Contains(strings.ToLower(message), "persistentvolumeclaim") || strings.Contains(message, "binding volumes") {
		return e.claim(evidence)
	}
	return State{
		Code: report.PodUnschedulable, Problem: "no Node fits", Evidence: evidence,
		Advice: "Add capacity, or relax the requests and constraints that the scheduler names.",
	}
}

func (e examination) claim(scheduler []string) State {
	state := State{
		Code: report.ClaimUnbound, Problem: "a volume claim is not bound",
		Advice: "Provide the claim, or the storage class or volume that it asks for.",
	}
	read := e.snap.Need(snapshot.In(kinds.Claim, e.pod.Namespace))
	for _, volume := range e.pod.Spec.Volumes {
		name := e.pod.Name + "-" + volume.Name // that of an ephemeral volume
		if volume.PersistentVolumeClaim != nil {
			name = volume.PersistentVolumeClaim.ClaimName
		}
		claim := snapshot.Get[*corev1.PersistentVolumeClaim](e.snap, kinds.Claim, e.pod.Namespace, name)
		switch {
		case claim == nil && read:
			state.Problem = "a volume claim does not exist"
			state.Evidence = append(state.Evidence, "claim: "+name+", not found")
		case claim == nil:
			state.Evidence = append(state.Evidence, "claim: "+name+", not read")
		case claim.DeletionTimestamp != nil:
			state.Problem = "a volume claim is being deleted"
			state.Evidence = append(state.Evidence, "claim: "+name+", terminating")
		case claim.Status.Phase != corev1.ClaimBound:
			e.describeClaim(&state, claim)
		}
	}
	if len(state.Related) == 0 {
		state.Evidence = append(state.Evidence, scheduler...)
	}
	return state
}

func (e examination) describeClaim(state *State, claim *corev1.PersistentVolumeClaim) {
	class := "no storage class"
	if name := ptr.Deref(claim.Spec.StorageClassName, ""); name != "" {
		class = "storage class " + name
	}
	state.Related = append(state.Related, snapshot.Ref(claim))
	state.Evidence = append(state.Evidence, "claim: "+claim.Name+", "+string(claim.Status.Phase)+", "+class)
	events := e.snap.Namespace(claim.Namespace).EventsOf(claim)
	if warnings := lists.Filter(events, func(event *corev1.Event) bool { return event.Type == corev1.EventTypeWarning }); len(warnings) > 0 {
		events = warnings
	}
	if len(events) > 0 {
		state.Evidence = appendText(state.Evidence, "event", events[0].Message)
		// A provisioner at work on a new claim is part of starting.
		state.Starting = e.young(0) && strings.HasSuffix(events[0].Reason, "Provisioning")
	}
}

package podstate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// volumeProblem is something that the scheduler says about volumes.
type volumeProblem struct {
	// words are the scheduler's, in lower case.
	words           []string
	code            report.Code
	problem, advice string
}

// unboundClaim is the scheduler's most general complaint. The claims themselves say more.
var unboundClaim = &volumeProblem{
	[]string{"persistentvolumeclaim", "binding volumes"},
	report.ClaimUnbound, "a volume claim is not bound",
	"Provide the claim, or the storage class or volume that it asks for.",
}

// volumeProblems are tried in order. The scheduler checks volumes last. So if it rejects a Node because of a
// volume, that Node fits in every other way.
var volumeProblems = []*volumeProblem{
	{
		[]string{"volume node affinity conflict", "persistentvolume's node affinity", "no available volume zone"},
		report.PodUnschedulable, "no Node fits where its volume is",
		"The volume is tied to a zone or a Node. Make room there, or bring a Node back there.",
	},
	{
		[]string{"readwriteoncepod", "no available disk"},
		report.PodUnschedulable, "another Pod holds its volume",
		"Stop the Pod that uses the volume, or give this one a volume of its own.",
	},
	{
		[]string{"exceed max volume count"},
		report.PodUnschedulable, "no Node can attach another volume",
		"Add a Node, or move Pods with volumes off one.",
	},
	{
		[]string{"bound to non-existent p", `persistentvolume "`},
		report.ClaimUnbound, "the volume of a claim no longer exists",
		"Restore the PersistentVolume. Deleting the claim and the Pod starts again with an empty one.",
	},
	{
		[]string{"persistent volumes to bind"},
		report.ClaimUnbound, "no volume fits its claim",
		"Create a PersistentVolume of the claim's class, size and access mode, on a Node where the Pod may run.",
	},
	{
		[]string{"did not have enough free storage"},
		report.ClaimUnbound, "no Node has the storage that its claim asks for",
		"Add storage of the claim's class, or ask for less.",
	},
	unboundClaim,
}

func (e examination) unscheduled() State {
	if gates := e.pod.Spec.SchedulingGates; len(gates) > 0 {
		names := lists.Map(gates, func(gate corev1.PodSchedulingGate) string { return gate.Name })
		return State{
			Code: report.PodUnschedulable, Problem: "held by scheduling gate " + prose.List(names),
			Advice: "Check the controller that should remove the gate.", Starting: e.isYoung(0),
		}
	}
	scheduled := snapshot.Condition(e.pod, corev1.PodScheduled)
	if scheduled == nil || scheduled.Status == corev1.ConditionTrue {
		return State{
			Code: report.PodUnschedulable, Problem: "no scheduler has looked at it",
			Advice: "Check that the scheduler named in spec.schedulerName runs.", Starting: e.isYoung(0),
		}
	}
	// The end of the message is about preemption. It is long and names no cause, so it is cut off.
	message := cmp.Or(scheduled.Message, messageOf(e.event("", "", "FailedScheduling")))
	for _, suffix := range []string{" no new claims to deallocate", " preemption: "} {
		message, _, _ = strings.Cut(message, suffix)
	}
	state := State{
		Code: report.PodUnschedulable, Problem: "no Node fits",
		Advice:            "Add capacity, or relax the requests and constraints that the scheduler names.",
		ConflictsWithPods: spelling.ContainsAny(message, "free ports", "anti-affinity"),
	}
	// A claim that waits for its first consumer is unbound because of the Pod,
	// not the other way round. The scheduler's message tells which it is.
	verdict, aboutVolumes := lists.Find(volumeProblems, func(v *volumeProblem) bool {
		return spelling.ContainsAny(strings.ToLower(message), v.words...)
	})
	if aboutVolumes {
		state = State{Code: verdict.code, Problem: verdict.problem, Advice: verdict.advice}
	}
	if state.Code == report.ClaimUnbound {
		allBound := e.describeClaims(&state)
		if allBound && verdict == unboundClaim && e.isYoung(0) { // the scheduler has not tried again yet
			state.Starting = true
		}
	}
	if len(state.Related) == 0 || verdict != unboundClaim {
		state.add("scheduler", message)
	}
	return state
}

func (e examination) describeClaims(state *State) (allBound bool) {
	read := e.snap.Need(snapshot.In(kinds.Claim, e.pod.Namespace))
	allBound = true
	for _, volume := range e.pod.Spec.Volumes {
		name := e.pod.Name + "-" + volume.Name // that of an ephemeral volume
		if volume.PersistentVolumeClaim != nil {
			name = volume.PersistentVolumeClaim.ClaimName
		} else if volume.Ephemeral == nil {
			continue
		}
		claim := snapshot.Get[*corev1.PersistentVolumeClaim](e.snap, kinds.Claim, e.pod.Namespace, name)
		switch {
		case claim == nil && read:
			state.Problem = "a volume claim does not exist"
			state.add("claim", name+", not found")
		case claim == nil:
			state.add("claim", name+", not read")
		case claim.DeletionTimestamp != nil:
			state.Problem = "a volume claim is being deleted"
			state.add("claim", name+", terminating")
		case claim.Status.Phase != corev1.ClaimBound:
			e.describeClaim(state, claim)
		default:
			continue
		}
		allBound = false
	}
	return allBound
}

func (e examination) describeClaim(state *State, claim *corev1.PersistentVolumeClaim) {
	class := "no storage class"
	if name := ptr.Deref(claim.Spec.StorageClassName, ""); name != "" {
		class = "storage class " + name
	}
	state.Related = append(state.Related, snapshot.Ref(claim))
	state.add("claim", claim.Name+", "+string(claim.Status.Phase)+", "+class)
	events := e.snap.Namespace(claim.Namespace).EventsOf(claim)
	if len(events) == 0 {
		return
	}
	isWarning := func(event *corev1.Event) bool { return event.Type == corev1.EventTypeWarning }
	event := events[max(0, slices.IndexFunc(events, isWarning))]
	state.quote("event", event.Message)
	// It is normal for a new Pod to wait while its volume is provisioned.
	state.Starting = e.isYoung(0) && strings.HasSuffix(event.Reason, "Provisioning")
}

func (e examination) node() State {
	node, known := e.snap.NodeOf(e.pod)
	if node == nil {
		if known {
			return NodeGone(e.pod)
		}
		return State{}
	}
	ready := snapshot.NodeCondition(node)
	if ready == nil || ready.Status == corev1.ConditionTrue {
		return State{}
	}
	ref := snapshot.Ref(node)
	state := State{
		Code: report.NodeNotReady, Problem: "the Node is not ready", Related: []report.Object{ref},
		Advice: "Bring the Node back, or move its Pods. Until then, what they report about themselves is stale.",
		Since:  ready.LastTransitionTime.Time,
	}
	condition := fmt.Sprintf("Ready=%s%s. %s", ready.Status, e.forHowLong(state.Since), ready.Message)
	state.Facts = []report.Fact{{Label: ref.String(), Value: strings.TrimSpace(condition), About: ref}}
	return state
}

// NodeGone is the state of a Pod whose Node object no longer exists.
func NodeGone(pod *corev1.Pod) State {
	state := State{
		Code: report.NodeMissing, Problem: "the Node no longer exists",
		Advice: "Delete the Pod, so that it is made again on a Node that exists.",
	}
	state.add("Node/"+pod.Spec.NodeName, "not found, so EndpointSlices leave its Pods out")
	return state
}

// unexplained is the state of an unready Pod whose containers are all ready. Only the node controller causes
// that, when a Node stops reporting.
func (e examination) unexplained() State {
	state := State{
		Code: report.NodeNotReady, Problem: "the Node has probably stopped reporting",
		Advice: "Check the Node and its kubelet.",
	}
	state.add("containers", "all ready, yet the Pod is marked not ready")
	node, _ := e.snap.NodeOf(e.pod)
	if node == nil {
		state.add("Node/"+e.pod.Spec.NodeName, "could not be read")
		return state
	}
	state.add("Node/"+node.Name, "ready now")
	state.Problem = "the kubelet has not marked it ready"
	state.Advice = "This follows a Node that was briefly unreachable. If it lasts, restart the kubelet or the Pod."
	state.Starting = e.isYoung(0)
	return state
}

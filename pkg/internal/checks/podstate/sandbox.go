package podstate

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// The reasons of Events on the way to a Pod's first container, which goes: volumes, sandbox, image.
var (
	volumeFailures      = []string{"FailedAttachVolume", "FailedMount", "FailedMapVolume"}
	sandboxFailures     = []string{"FailedCreatePodSandBox", "NetworkNotReady", "FailedCreatePodContainer"}
	reasonsAfterSandbox = []string{"Pulling", "Pulled", "Created", "Started"}
)

// pullAllowance is how much longer a Pod may take while it pulls an image.
const pullAllowance = 8 * time.Minute

// repeatPeriod is a little more than the time after which the kubelet repeats the Event of a failure.
const repeatPeriod = 6 * time.Minute

// lostSandbox catches a Pod whose containers ran before and now cannot, as after a
// reboot. How they last ended does not matter then.
func (e examination) lostSandbox() State {
	statuses := e.statuses()
	hasRun := func(status corev1.ContainerStatus) bool { return lastEnd(status) != nil }
	if slices.ContainsFunc(statuses, runs) || !slices.ContainsFunc(statuses, hasRun) {
		return State{}
	}
	blocking := e.blockingEvent()
	if blocking == nil {
		return State{}
	}
	endedSince := func(status corev1.ContainerStatus) bool {
		end := lastEnd(status)
		return end != nil && !snapshot.WasLost(end) && !end.FinishedAt.Time.Before(snapshot.EventTime(blocking))
	}
	if slices.ContainsFunc(statuses, endedSince) {
		return State{}
	}
	return e.notStarted()
}

// blockingEvent returns the Event that says what keeps the containers from starting, or nil.
func (e examination) blockingEvent() *corev1.Event {
	current := lists.Filter(e.events(), func(event *corev1.Event) bool {
		isFailure := slices.Contains(volumeFailures, event.Reason) || slices.Contains(sandboxFailures, event.Reason)
		return isFailure && !e.wasResolved(event)
	})
	// The kubelet's Event about a timeout says less than the Event about the failure behind it, so prefer that
	// one.
	if event, found := lists.Find(current, func(event *corev1.Event) bool { return !isWaitForVolumes(event) }); found {
		return event
	}
	if len(current) > 0 {
		return current[0]
	}
	return nil
}

func isWaitForVolumes(event *corev1.Event) bool {
	return spelling.ContainsAny(event.Message, "Unable to attach or mount volumes", "Unable to mount volumes") &&
		spelling.ContainsAny(event.Message, "timed out waiting", "context deadline exceeded", "timeout expired")
}

// wasResolved reports whether the Pod got further after a failure.
func (e examination) wasResolved(failure *corev1.Event) bool {
	failed := snapshot.EventTime(failure)
	sandbox := snapshot.Condition(e.pod, corev1.PodReadyToStartContainers)
	if sandbox != nil && sandbox.Status == corev1.ConditionTrue {
		if made := sandbox.LastTransitionTime; made.IsZero() || !made.Time.Before(failed) {
			return true
		}
	}
	return slices.ContainsFunc(e.events(), func(later *corev1.Event) bool {
		if snapshot.EventTime(later).Before(failed) {
			return false
		}
		if later.Reason == "SuccessfulAttachVolume" {
			return isWaitForVolumes(failure) || failure.Reason == "FailedAttachVolume" && sameVolume(failure, later)
		}
		return slices.Contains(reasonsAfterSandbox, later.Reason)
	})
}

// mayBeResolved is true if a failure no longer repeats, and a snapshot file lacks the Events that would show why.
func (e examination) mayBeResolved(failure *corev1.Event) bool {
	sandbox := snapshot.Condition(e.pod, corev1.PodReadyToStartContainers)
	isCurrent := e.within(snapshot.EventTime(failure), repeatPeriod) ||
		sandbox != nil && sandbox.Status == corev1.ConditionFalse
	return !isCurrent && !e.snap.HoldsEvents(kinds.Pod, corev1.EventTypeNormal, "Pulling")
}

// sameVolume reports whether two Events name the same volume, or one of them names none.
func sameVolume(a, b *corev1.Event) bool {
	volumeOf := func(event *corev1.Event) string {
		_, rest, _ := strings.Cut(event.Message, `volume "`)
		name, _, _ := strings.Cut(rest, `"`)
		return name
	}
	return volumeOf(a) == volumeOf(b) || volumeOf(a) == "" || volumeOf(b) == ""
}

// notStarted is the state of a Pod that has a Node and no fault in a container.
func (e examination) notStarted() State {
	state := State{Code: report.PodStarting, Problem: "the containers have not started", Starting: e.isYoung(0)}
	state.add("scheduled", "to "+e.pod.Spec.NodeName+e.forHowLong(e.startTime()))
	lost, wasLost := lists.Find(lists.Map(e.statuses(), lastEnd), snapshot.WasLost)
	if wasLost {
		state.Problem = "the containers have not started again"
		state.add("stopped", "from outside, as when the Node or its runtime restarts")
		state.Starting = e.within(lost.FinishedAt.Time, snapshot.StartAllowance)
	}
	blocking := e.blockingEvent()
	switch {
	case blocking != nil:
		e.describeBlockingEvent(&state, blocking)
	case e.isPulling():
		state.Problem = "an image is still being pulled"
		state.quote("event", messageOf(e.event("", "", "Pulling")))
		state.Starting = e.isYoung(pullAllowance)
		state.Advice = "If it takes too long, check the image's size and the Node's connection to the registry."
	case state.Starting:
		state.Advice = "Give it a moment."
	default:
		state.Advice = "Check the Pod's Events, and the Node's network and storage drivers."
	}
	return state
}

func (e examination) isPulling() bool {
	pulling, done := e.event("", "", "Pulling"), e.event("", "", "Pulled", "Created", "Started")
	return pulling != nil && (done == nil || snapshot.EventTime(done).Before(snapshot.EventTime(pulling)))
}

func (e examination) describeBlockingEvent(state *State, event *corev1.Event) {
	state.quote("event", event.Message)
	if e.mayBeResolved(event) {
		state.add("not checked", "whether it got further since; the snapshot file lacks those Events")
	}
	// These errors are common during a rollout, and usually end by themselves.
	passing := spelling.ContainsAny(event.Message, "Multi-Attach error", "failed to sync secret cache",
		"failed to sync configmap cache")
	state.Starting = state.Starting && passing
	node := e.pod.Spec.NodeName
	switch {
	case e.nameWhatIsMissing(state, event.Message):
	case slices.Contains(sandboxFailures, event.Reason):
		state.Reason = report.SandboxFailed
		state.Advice = "The fault is on Node " + node + ", not in the Pod. Check its network plugin and its runtime."
	case strings.Contains(event.Message, "Multi-Attach error"):
		state.Reason = report.VolumeAttach
		state.Advice = "The volume is still attached to another Node. Stop the Pod that uses it there. " +
			"A Deployment with such a volume needs the strategy Recreate."
	case event.Reason == "FailedAttachVolume", isWaitForVolumes(event),
		spelling.ContainsAny(event.Message, "MountDevice failed", "WaitForAttach failed"):
		state.Reason = report.VolumeAttach
		state.Advice = "Check the volume, and its storage driver on Node " + node + "."
	default:
		state.Advice = "Correct the volume that the Event names, in the Pod template or on Node " + node + "."
	}
}

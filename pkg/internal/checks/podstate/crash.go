package podstate

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// backOffCeiling is the longest that the kubelet waits before a restart.
const backOffCeiling = 5 * time.Minute

// The exit codes that have a meaning of their own.
const (
	exitNotFound   = 127
	exitKilled     = 137
	exitTerminated = 143
)

const commandAdvice = "Correct the container's command, or use an image that has it."

// isBetweenCrashes catches a crash loop while the container runs.
func (e examination) isBetweenCrashes(c container) bool {
	last := c.status.LastTerminationState.Terminated
	if last == nil || !e.within(last.FinishedAt.Time, backOffCeiling+time.Minute) {
		return false
	}
	// Without a probe, only a crash can make a running container unready.
	return c.status.RestartCount > 1 || !isProbed(c.spec) || e.killingProbe(c, last) != nil
}

func (e examination) crashing(c container) State {
	state := c.state(report.ContainerCrashing, "keeps exiting")
	if c.status.RestartCount == 0 {
		state = c.state(report.ContainerCrashing, "has exited")
	}
	state.Since = e.crashingSince(c)
	if c.status.RestartCount >= crashLoop {
		state.Outlook = report.OutlookFinal
	}
	restarts := prose.Count(int(c.status.RestartCount), "restart")
	end := lastEnd(c.status)
	if end == nil {
		end = &corev1.ContainerStateTerminated{ExitCode: -1}
		state.add("container", restarts)
	} else {
		state.add("last exit", fmt.Sprintf("%s, code %d, %s", cmp.Or(end.Reason, "no reason"), end.ExitCode, restarts))
		state.add("image", c.spec.Image)
	}
	state.Advice = "The log of its last run should say why."
	state.log = logRequest{
		kind: endedLog, previous: c.status.State.Terminated == nil, terminationMessage: end.Message,
		groupKey: fmt.Sprint(c.spec.Image, " ", end.ExitCode), advice: "Fix what its log names.",
	}
	e.explainEnd(&state, c, end)
	return state
}

// crashingSince returns when the crashes began. It also looks at Events, because a container without a probe
// resets the Ready condition in each run.
func (e examination) crashingSince(c container) time.Time {
	since := e.unreadySince()
	backOff := e.event(c.spec.Name, "restarting failed container", "BackOff")
	if backOff == nil || backOff.FirstTimestamp.IsZero() || !e.within(snapshot.EventTime(backOff), 2*backOffCeiling) {
		return since
	}
	if first := backOff.FirstTimestamp.Time; since.IsZero() || first.Before(since) {
		return first
	}
	return since
}

// explainEnd gives a crash its reason, if the status and the Events show one.
func (e examination) explainEnd(state *State, c container, end *corev1.ContainerStateTerminated) {
	killing := e.killingProbe(c, end)
	switch {
	case end.Reason == "OOMKilled", end.ExitCode == exitKilled && e.heapExceedsLimit(c.spec):
		e.outOfMemory(state, c)
	case e.hookFailed(c, end):
		e.postStartFailed(state, c)
	case end.Reason == "StartError", end.Reason == "ContainerCannotRun", c.waiting().Reason == "RunContainerError":
		startFailed(state, cmp.Or(end.Message, c.waiting().Message))
	case killing != nil:
		e.killedByProbe(state, c, killing)
	case e.mayBeKilledByProbe(c, end):
		liveness := ProbeOf("liveness", c.spec.LivenessProbe)
		state.add("liveness probe", liveness.String())
		state.Advice = "It ended when its liveness probe would have stopped it. The Events of the Pod say " +
			"whether that is so, and none was read. If it is, correct the probe, or add a startupProbe."
		state.log.kind, state.log.advice = runningLog, ""
	case end.ExitCode == 0:
		state.setCause(report.ExitsCleanly, "ends without an error, and a server must not end")
		state.Advice = "Keep the server in the foreground, and check the command and its arguments. " +
			"Work that is meant to end belongs in a Job."
		state.log.advice = ""
	case end.ExitCode == exitNotFound:
		state.setCause(report.CommandNotFound, "lacks a command or a library")
		state.Advice = commandAdvice
		state.log.advice = ""
	case end.ExitCode == exitKilled:
		state.log.kind = runningLog
		state.Advice = "Code 137 means that it was killed. Check its memory, and its Events for a probe that failed."
		state.log.advice = ""
	}
}

// setCause gives the state of a container a reason, and a problem that completes "container app ".
func (s *State) setCause(reason report.Reason, problem string) {
	s.Reason = reason
	s.Problem = "container " + s.Container + " " + problem
}

// hookFailed reports whether the kubelet ended the last run because of its postStart hook.
func (e examination) hookFailed(c container, end *corev1.ContainerStateTerminated) bool {
	failure := e.event(c.spec.Name, "", "FailedPostStartHook")
	return c.waiting().Reason == "PostStartHookError" || killEndedRun(failure, end, 0)
}

// killEndedRun reports whether a run was ended by the kill in an Event. The kubelet stops sending
// Events for a Pod that has had many, so an older Event counts too if the run looks like a killed one.
func killEndedRun(kill *corev1.Event, end *corev1.ContainerStateTerminated, shortestRun time.Duration) bool {
	if kill == nil {
		return false
	}
	timed := !end.StartedAt.IsZero() && !end.FinishedAt.IsZero()
	if timed && end.FinishedAt.Sub(end.StartedAt.Time) < shortestRun {
		return false
	}
	signalled := end.ExitCode == exitKilled || end.ExitCode == exitTerminated
	return signalled || end.ExitCode == 0 && !timed || timed && !snapshot.EventTime(kill).Before(end.StartedAt.Time)
}

func (e examination) postStartFailed(state *State, c container) {
	state.setCause(report.PostStartHook, "is killed because its postStart hook fails")
	state.Advice = "Correct or remove lifecycle.postStart. The hook starts together with the server, " +
		"so it must wait for whatever it needs."
	state.log = logRequest{}
	// What comes before this is the hook's command, which may hold a secret.
	message := c.waiting().Message + "\n" + messageOf(e.event(c.spec.Name, "", "FailedPostStartHook"))
	if _, outcome, found := strings.Cut(message, "' exited with "); found {
		outcome, _, _ = strings.Cut(outcome, ", message: ")
		state.quote("hook", "exited with "+strings.TrimRight(outcome, ": \n"))
	}
}

// startFailed describes a failure of the runtime. The program never ran, so there is no log.
func startFailed(state *State, message string) {
	state.log = logRequest{}
	for _, wrapper := range []string{"runtime create failed: ", "unable to start container process: "} {
		if _, cause, found := strings.Cut(message, wrapper); found {
			message = cause
		}
	}
	state.quote("runtime", strings.TrimSuffix(message, ": unknown"))
	switch {
	case lacksCommand(message):
		state.setCause(report.CommandNotFound, "has a command that is not in its image")
		state.Advice = commandAdvice
	case strings.Contains(strings.ToLower(message), "exec format error"):
		state.setCause(report.WrongArchitecture, logline.WrongArchitecture.Problem)
		state.Advice = logline.WrongArchitecture.Advice
	default:
		state.setCause("", "cannot be started")
		state.Advice = "Correct what the runtime names, in the Pod template or the image."
	}
}

// lacksCommand recognizes the error messages of runc and of crun.
func lacksCommand(message string) bool {
	return strings.Contains(message, "executable file") && strings.Contains(message, "not found") ||
		strings.Contains(message, `exec: "`) && strings.Contains(message, "no such file or directory")
}

func (e examination) outOfMemory(state *State, c container) {
	state.setCause(report.OutOfMemory, "runs out of memory (OOMKilled)")
	state.log = logRequest{}
	limit, limited := c.spec.Resources.Limits[corev1.ResourceMemory]
	if !limited {
		state.Advice = "It has no memory limit, so its Node ran out of memory. Request the memory that it needs, " +
			"or make it use less."
		return
	}
	state.add("memory limit", limit.String())
	state.Advice = "Give it more memory, or make it use less."
	heap := e.heapOf(c.spec)
	if heap > 0 {
		state.add("Java heap", resource.NewQuantity(heap, resource.BinarySI).String()+", set by -Xmx or -Xms")
	}
	if heap <= limit.Value()/2 {
		return
	}
	if e.heapExceedsLimit(c.spec) {
		state.setCause(report.OutOfMemory, "has a Java heap that does not fit in its memory limit")
	}
	state.Advice = "Lower -Xms and -Xmx to half of the memory limit, or raise the limit: " +
		"Java needs room beside its heap."
	if madeByECK(e.pod) {
		state.Advice = "In the podTemplate, lower -Xms and -Xmx to half of the memory limit, or raise the limit. " +
			"Without them, Elasticsearch 7.11 and later sizes its heap by the limit."
	}
}

func (e examination) heapExceedsLimit(spec *corev1.Container) bool {
	limit, limited := spec.Resources.Limits[corev1.ResourceMemory]
	return limited && limit.Value() > 0 && e.heapOf(spec) >= limit.Value()
}

// heapOf returns 0 where the heap is not set.
func (e examination) heapOf(spec *corev1.Container) int64 {
	return snapshot.SettingsOf(e.pod).Of(spec.Name).Heap
}

// A container without a readiness probe is ready from its start to its crash.
// A crash loop must not be called healthy because it was read at such a moment.

// ReadyBetweenCrashes returns the state of a ready Pod that is in a crash loop, and whose container
// has not yet run for longer than it did the last time. Its Code is empty for any other Pod.
func ReadyBetweenCrashes(snap *snapshot.Snapshot, pod *corev1.Pod) State {
	if !snap.FromServer() {
		return State{}
	}
	return MayBeBetweenCrashes(snap, pod)
}

// MayBeBetweenCrashes is ReadyBetweenCrashes for dumps too, where it proves nothing. The time of a dump
// is its newest timestamp, which may be the very start of a run that has lasted for days.
func MayBeBetweenCrashes(snap *snapshot.Snapshot, pod *corev1.Pod) State {
	if !snapshot.IsReady(pod) || !snapshot.IsActive(pod) {
		return State{}
	}
	e := examination{snap, pod}
	for i := range pod.Spec.Containers {
		c := e.withStatus(&pod.Spec.Containers[i])
		if !snapshot.HasShortRuns(c.status) || !c.isRunning() {
			continue
		}
		const margin = 3 * time.Second
		last := c.status.LastTerminationState.Terminated
		if e.within(c.status.State.Running.StartedAt.Time, last.FinishedAt.Sub(last.StartedAt.Time)+margin) {
			return e.crashing(c)
		}
	}
	return State{}
}

package podstate

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

// container is the spec and the status of one container.
type container struct {
	spec   *corev1.Container
	status corev1.ContainerStatus
}

func (e examination) statuses() []corev1.ContainerStatus {
	return slices.Concat(e.pod.Status.InitContainerStatuses, e.pod.Status.ContainerStatuses)
}

func (e examination) withStatus(spec *corev1.Container) container {
	for _, status := range e.statuses() {
		if status.Name == spec.Name {
			return container{spec, status}
		}
	}
	return container{spec: spec}
}

// state starts a State that is about the container. The problem completes "container app ".
func (c container) state(code report.Code, problem string) State {
	return State{Code: code, Container: c.spec.Name, Problem: "container " + c.spec.Name + " " + problem}
}

func (c container) waiting() *corev1.ContainerStateWaiting {
	return cmp.Or(c.status.State.Waiting, &corev1.ContainerStateWaiting{})
}

func (c container) isRunning() bool { return runs(c.status) }

func runs(status corev1.ContainerStatus) bool { return status.State.Running != nil }

// lastEnd returns how the container's latest finished run ended, or nil.
func lastEnd(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
}

// suspendContainer keeps running while ECK's suspend annotation names the Pod.
const suspendContainer = "elastic-internal-suspend"

// initContainers checks the init containers, even if the Pod is initialized. They all run again in a new
// sandbox, for example after a reboot, while the Initialized condition stays true.
func (e examination) initContainers() State {
	if slices.ContainsFunc(e.pod.Status.ContainerStatuses, runs) {
		return State{}
	}
	condition := snapshot.Condition(e.pod, corev1.PodInitialized)
	initialized := condition != nil && condition.Status == corev1.ConditionTrue
	for i := range e.pod.Spec.InitContainers {
		c := e.withStatus(&e.pod.Spec.InitContainers[i])
		sidecar := snapshot.IsSidecar(c.spec)
		if end := c.status.State.Terminated; end != nil && end.ExitCode == 0 && !sidecar || sidecar && initialized {
			continue
		}
		state := e.fault(c)
		switch {
		case state.Code == report.ContainerCrashing && !sidecar:
			state.Code = report.InitContainerBlocked
			state.Problem = "init " + state.Problem
			return state
		case state.Code != "":
			return state
		case !c.isRunning() && !initialized:
			return e.notStarted()
		case c.isRunning() && !sidecar:
			return e.initRunning(c)
		case c.isRunning() && c.status.Started != nil && !*c.status.Started:
			return e.failingProbe(c)
		}
	}
	return State{}
}

func (e examination) initRunning(c container) State {
	state := c.state(report.InitContainerBlocked, "has not finished")
	state.Problem = "init " + state.Problem
	state.Starting = e.isYoung(0) && c.status.RestartCount == 0
	state.MayBeWaiting = true
	state.add("state", "running"+e.forHowLong(c.status.State.Running.StartedAt.Time))
	state.add("image", c.spec.Image)
	if c.spec.Name == suspendContainer {
		return e.suspended(state)
	}
	state.Advice = "Its log shows what it waits for."
	state.log = logRequest{kind: runningLog, groupKey: c.spec.Image, advice: "Give it what it waits for."}
	return state
}

// suspended adds a fix if the ECK resource has suspended the Pod. The resource must be checked, because the
// suspend container runs for a short time in every Pod.
func (e examination) suspended(state State) State {
	state.Advice = "ECK suspended the Pod on request. Take it out of the annotation " + eck.Suspend + "."
	id, madeByECK := eck.Identify(e.pod.Namespace, e.pod.Labels)
	if !madeByECK {
		return state
	}
	resource := eck.Read(e.snap, id)
	if resource == nil || !slices.Contains(resource.Suspended(), e.pod.Name) {
		return state
	}
	state.Problem = "ECK has suspended it"
	state.Starting = false
	var others any // nil removes the annotation
	names := slices.DeleteFunc(resource.Suspended(), func(name string) bool { return name == e.pod.Name })
	if len(names) > 0 {
		others = strings.Join(names, ",")
	}
	state.patch = func(commands kubectl.Writer) *report.Fix {
		resume := fixes.Merge(others, "metadata", "annotations", eck.Suspend)
		return fixes.Writer{Snap: e.snap, Commands: commands}.Resource(state.Advice, id, resume)
	}
	return state
}

func (e examination) containers() State {
	// someone removed the statuses from the dump
	if e.pod.Status.Phase == corev1.PodRunning && len(e.pod.Status.ContainerStatuses) == 0 {
		if gate := e.gates(); gate.Code != "" {
			return gate
		}
		return State{
			Code: report.ReadinessProbeFailing, Problem: "it runs, and no container status says more",
			Advice: "Check its readiness probe.",
		}
	}
	var unready []container
	for _, spec := range snapshot.LongRunning(&e.pod.Spec) {
		if c := e.withStatus(spec); !c.status.Ready {
			unready = append(unready, c)
		}
	}
	// A container that cannot run explains a neighbor whose probe fails.
	for _, c := range unready {
		if state := e.fault(c); state.Code != "" {
			return state
		}
	}
	switch {
	case len(unready) == 0:
		return State{}
	case slices.ContainsFunc(unready, func(c container) bool { return !c.isRunning() }):
		return e.notStarted()
	}
	return e.failingProbe(unready[0])
}

// fault returns the state of a container that cannot start or keeps exiting.
func (e examination) fault(c container) State {
	reason := c.waiting().Reason
	switch {
	case slices.Contains(pullFailures, reason):
		return e.pullFailed(c)
	case slices.Contains(creationFailures, reason):
		return e.notCreated(c)
	case reason == "RunContainerError", reason == "PostStartHookError":
		return e.crashing(c)
	case snapshot.WasLost(lastEnd(c.status)):
		return State{}
	case reason == "CrashLoopBackOff", c.status.State.Terminated != nil, e.isBetweenCrashes(c):
		return e.crashing(c)
	}
	return State{}
}

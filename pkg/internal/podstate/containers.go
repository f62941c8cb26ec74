package podstate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// container is the spec and the status of one container.
type container struct {
	spec   *corev1.Container
	status corev1.ContainerStatus
}

func withStatus(spec *corev1.Container, pod *corev1.Pod) container {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.Name == spec.Name {
			return container{spec, status}
		}
	}
	return container{spec: spec}
}

// suspendContainer keeps running while ECK's suspend annotation names the Pod.
const suspendContainer = "elastic-internal-suspend"

func (e examination) initContainers() State {
	if done := snapshot.Condition(e.pod, corev1.PodInitialized); done != nil && done.Status == corev1.ConditionTrue {
		return State{}
	}
	for i := range e.pod.Spec.InitContainers {
		c := withStatus(&e.pod.Spec.InitContainers[i], e.pod)
		current, sidecar := c.status.State, snapshot.IsSidecar(c.spec)
		if current.Terminated != nil && current.Terminated.ExitCode == 0 && !sidecar {
			continue
		}
		state := e.fault(c)
		switch {
		case state.Code == report.ContainerCrashing && !sidecar:
			state.Code, state.Problem = report.InitContainerBlocked, "init "+state.Problem
			return state
		case state.Code != "":
			return state
		case current.Running == nil:
			return e.sandbox()
		case sidecar && c.status.Started != nil && !*c.status.Started:
			return e.probe(c)
		case !sidecar:
			return e.initRunning(c)
		}
	}
	return State{}
}

func (e examination) initRunning(c container) State {
	state := State{
		Code: report.InitContainerBlocked, Problem: "init container " + c.spec.Name + " has not finished",
		Evidence: []string{"state: running" + e.forHowLong(c.status.State.Running.StartedAt.Time), "image: " + c.spec.Image},
		Advice:   "Its log shows what it waits for.", logOf: c.spec.Name, Starting: e.young(0) && c.status.RestartCount == 0,
	}
	if c.spec.Name == suspendContainer {
		state.Advice = "ECK suspended the Pod on request. Take it out of the annotation eck.k8s.elastic.co/suspend."
	}
	return state
}

func (e examination) containers() State {
	if e.pod.Status.Phase == corev1.PodRunning && len(e.pod.Status.ContainerStatuses) == 0 { // cut from a dump
		if gate := e.gates(); gate.Code != "" {
			return gate
		}
		return State{Code: report.ReadinessProbeFailing, Problem: "it runs, and no container status says more", Advice: "Check its readiness probe."}
	}
	var unready []container
	for _, spec := range snapshot.LongRunning(&e.pod.Spec) {
		if c := withStatus(spec, e.pod); !c.status.Ready {
			unready = append(unready, c)
		}
	}
	// A container that cannot run explains a neighbour whose probe fails.
	for _, c := range unready {
		if state := e.fault(c); state.Code != "" {
			return state
		}
	}
	switch {
	case len(unready) == 0:
		return State{}
	case slices.ContainsFunc(unready, func(c container) bool { return c.status.State.Running == nil }):
		return e.sandbox()
	}
	return e.probe(unready[0])
}

// fault returns the state of a container that cannot start or keeps exiting.
func (e examination) fault(c container) State {
	waiting := cmp.Or(c.status.State.Waiting, &corev1.ContainerStateWaiting{})
	switch waiting.Reason {
	case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed":
		return State{
			Code: report.ImagePullFailed, Problem: "image " + c.spec.Image + " cannot be pulled",
			Evidence: appendText([]string{"container: " + c.spec.Name}, "kubelet", cmp.Or(e.event(c.spec.Name, "pull image", "Failed"), waiting.Message, waiting.Reason)),
			Advice:   "Check the image's name and tag, and the pull secret.",
		}
	case "CreateContainerConfigError", "CreateContainerError":
		return State{
			Code: report.ContainerConfigError, Problem: "container " + c.spec.Name + " cannot be created",
			Evidence: appendText(nil, "kubelet", cmp.Or(waiting.Message, e.event(c.spec.Name, "", "Failed"), waiting.Reason)),
			Advice:   "Create what is missing, or correct the Pod template.",
		}
	case "CrashLoopBackOff", "RunContainerError", "PostStartHookError":
		return e.crashing(c)
	}
	// A crash loop is also caught between two crashes, while the container runs.
	last := c.status.LastTerminationState.Terminated
	if c.status.State.Terminated != nil || last != nil && c.status.RestartCount > 1 && e.since(last.FinishedAt.Time) < backOffCeiling+time.Minute {
		return e.crashing(c)
	}
	return State{}
}

// backOffCeiling is the longest that the kubelet waits before a restart.
const backOffCeiling = 5 * time.Minute

func (e examination) crashing(c container) State {
	state := State{
		Code: report.ContainerCrashing, Problem: "container " + c.spec.Name + " keeps exiting",
		Advice: "The log of its last run should say why.", logOf: c.spec.Name, previousRun: c.status.State.Terminated == nil,
	}
	if c.status.RestartCount == 0 {
		state.Problem = "container " + c.spec.Name + " has exited"
	}
	restarts := prose.Count(int(c.status.RestartCount), "restart")
	end := cmp.Or(c.status.State.Terminated, c.status.LastTerminationState.Terminated)
	if end == nil {
		state.Evidence = appendText([]string{"container: " + restarts}, "kubelet", c.status.State.Waiting.Message)
		return state
	}
	state.Evidence = []string{fmt.Sprintf("last exit: %s, code %d, %s", cmp.Or(end.Reason, "no reason"), end.ExitCode, restarts), "image: " + c.spec.Image}
	state.Evidence = appendText(state.Evidence, "runtime", end.Message)
	if end.Reason == "OOMKilled" {
		state.Problem = "container " + c.spec.Name + " runs out of memory (OOMKilled)"
		state.Advice = "Give it more memory, or make it use less."
		if limit, ok := c.spec.Resources.Limits[corev1.ResourceMemory]; ok {
			state.Evidence = append(state.Evidence, "memory limit: "+limit.String())
		}
	} else if end.ExitCode == 0 || end.ExitCode > 128 { // it may have been told to stop
		killer := cmp.Or(e.event(c.spec.Name, "Liveness probe", "Unhealthy"), e.event(c.spec.Name, "Startup probe", "Unhealthy"))
		state.Evidence = appendText(state.Evidence, "event", killer)
	}
	return state
}

func (e examination) sandbox() State {
	trouble := e.event("", "", "FailedCreatePodSandBox", "FailedMount", "FailedAttachVolume", "FailedMapVolume", "NetworkNotReady", "FailedCreatePodContainer")
	started := cmp.Or(e.pod.Status.StartTime, &e.pod.CreationTimestamp)
	state := State{
		Code: report.PodStarting, Problem: "the containers have not started", Starting: trouble == "" && e.young(0),
		Evidence: appendText([]string{"scheduled: to " + e.pod.Spec.NodeName + e.forHowLong(started.Time)}, "event", trouble),
		Advice:   "Check the Pod's Events, and the Node's network and storage drivers.",
	}
	if state.Starting {
		state.Advice = "Give it a moment."
	}
	return state
}

func (e examination) probe(c container) State {
	kind, probe := "readiness", c.spec.ReadinessProbe
	if c.spec.StartupProbe != nil && c.status.Started != nil && !*c.status.Started {
		kind, probe = "startup", c.spec.StartupProbe
	}
	state := State{
		Code: report.ReadinessProbeFailing, Problem: "container " + c.spec.Name + " fails its " + kind + " probe",
		Advice: "Its log should say why. Check the probe's port and path too.", logOf: c.spec.Name,
	}
	var allowance time.Duration
	if probe != nil {
		state.Evidence = appendText(nil, "probe", describeProbe(probe))
		allowance = time.Duration(probe.InitialDelaySeconds) * time.Second
		if kind == "startup" {
			allowance += time.Duration(probe.PeriodSeconds) * time.Duration(probe.FailureThreshold) * time.Second
		}
	}
	state.Evidence = appendText(state.Evidence, "last failure", e.event(c.spec.Name, kind[1:]+" probe", "Unhealthy"))
	if c.status.RestartCount > 0 {
		state.Evidence = append(state.Evidence, "container: "+prose.Count(int(c.status.RestartCount), "restart"))
	}
	// The container's own start counts, since a large image takes long to pull.
	running := c.status.State.Running.StartedAt
	state.Starting = c.status.RestartCount == 0 && (e.young(allowance) || !running.IsZero() && e.since(running.Time) < startAllowance+allowance)
	if state.Starting {
		state.Problem = "container " + c.spec.Name + " has not passed its " + kind + " probe yet"
	}
	return state
}

func describeProbe(probe *corev1.Probe) string {
	switch {
	case probe.HTTPGet != nil:
		scheme := strings.ToUpper(string(cmp.Or(probe.HTTPGet.Scheme, corev1.URISchemeHTTP)))
		return fmt.Sprintf("%s GET %s on port %s", scheme, cmp.Or(probe.HTTPGet.Path, "/"), probe.HTTPGet.Port.String())
	case probe.TCPSocket != nil:
		return "TCP connect to port " + probe.TCPSocket.Port.String()
	case probe.GRPC != nil:
		return fmt.Sprintf("gRPC health check on port %d", probe.GRPC.Port)
	}
	return "runs a command"
}

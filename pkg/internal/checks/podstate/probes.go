package podstate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// Probe is one probe of a container, with how it last failed.
type Probe struct {
	// kind is "readiness", "liveness" or "startup".
	kind string
	// spec is never nil, but may be empty.
	spec    *corev1.Probe
	failure *corev1.Event
}

func (e examination) probe(c container, kind string, spec *corev1.Probe) Probe {
	// Events have the kind with a capital.
	return Probe{kind, cmp.Or(spec, &corev1.Probe{}), e.event(c.spec.Name, kind[1:]+" probe", "Unhealthy")}
}

// HasProbe reports whether a probe keeps a Pod unready until its application answers. That of a proxy does not count.
func HasProbe(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(traits.Applications(spec), isProbed)
}

func isProbed(c *corev1.Container) bool { return c.ReadinessProbe != nil || c.StartupProbe != nil }

// ProbeOf returns a probe of a template. The spec may be nil.
func ProbeOf(kind string, spec *corev1.Probe) Probe {
	return Probe{kind: kind, spec: cmp.Or(spec, &corev1.Probe{})}
}

// Timeout is how long one try may take.
func (p Probe) Timeout() time.Duration { return seconds(cmp.Or(p.spec.TimeoutSeconds, 1)) }

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }

// TimeToFail is how long the probe may fail from the container's start on. The numbers are the API's defaults.
func (p Probe) TimeToFail() time.Duration {
	return seconds(p.spec.InitialDelaySeconds) + p.period()*time.Duration(cmp.Or(p.spec.FailureThreshold, 3))
}

// shortestRun is how long a container runs at least, before the probe can have it killed.
func (p Probe) shortestRun() time.Duration { return p.TimeToFail() - p.period() - time.Second }

func (p Probe) period() time.Duration { return seconds(cmp.Or(p.spec.PeriodSeconds, 10)) }

func (e examination) failingProbe(c container) State {
	p := e.probe(c, "readiness", c.spec.ReadinessProbe)
	allowance := seconds(p.spec.InitialDelaySeconds)
	if c.spec.StartupProbe != nil && c.status.Started != nil && !*c.status.Started {
		p = e.probe(c, "startup", c.spec.StartupProbe)
		allowance = p.TimeToFail()
	}
	// The container's own start counts, since a large image takes long to pull.
	startedLately := e.within(c.status.State.Running.StartedAt.Time, snapshot.StartAllowance+allowance)
	starting := c.status.RestartCount == 0 && (e.isYoung(allowance) || startedLately) ||
		snapshot.WasLost(lastEnd(c.status)) && startedLately
	state := c.state(report.ReadinessProbeFailing, "fails its "+p.kind+" probe")
	if starting {
		state = c.state(report.ReadinessProbeFailing, "has not passed its "+p.kind+" probe yet")
	}
	state.Starting = starting
	// The container may run a script that waits before it starts the server. Only a closed port is a sign of
	// that.
	state.MayBeWaiting = strings.Contains(messageOf(p.failure), "connection refused")
	state.Reason, state.Advice = e.judgeProbe(&state, c, p)
	if c.status.RestartCount > 0 {
		state.add("container", prose.Count(int(c.status.RestartCount), "restart"))
	}
	switch {
	case traits.UnknownProbePort(c.spec, p.spec) != "", state.Reason == report.CommandNotFound:
		// The kubelet cannot even try this probe, so the Pod's age does not matter.
		state.setCause(state.Reason, "can never pass its "+p.kind+" probe")
		state.Starting, state.Outlook = false, report.OutlookFinal
	case starting && e.within(c.status.State.Running.StartedAt.Time, justStarted+seconds(p.spec.InitialDelaySeconds)):
		state.IsJustStarted = true
		state.Reason, state.Advice = "", "It has only just started, so wait a moment and ask again."
		state.log = logRequest{kind: runningLog, groupKey: c.spec.Image}
		return state
	}
	if state.Reason == report.ProbePath || state.Reason == report.ProbeScheme ||
		state.Reason == report.CommandNotFound {
		return state // the fault is the probe's, so the log has nothing to add
	}
	state.log = logRequest{kind: runningLog, groupKey: c.spec.Image}
	if state.Advice != "" {
		return state
	}
	check := p.whatToCheck()
	state.Advice = "Its log should say why. Otherwise check " + check + "."
	state.log.advice = "Fix what its log names. If that is not the cause, check " + check + "."
	state.log.adviceIfSilent = "Its log does not say why. Check " + check + ", and how long the server needs to start."
	if p.spec.Exec != nil && p.failure != nil {
		state.Advice = "Fix what the probe's command reports in its last failure."
		state.log.advice, state.log.adviceIfSilent = "", ""
	}
	return state
}

// whatToCheck names only what this kind of probe has.
func (p Probe) whatToCheck() string {
	failure := messageOf(p.failure)
	switch {
	case p.spec.Exec != nil:
		return "the probe's command"
	case p.spec.HTTPGet != nil && strings.Contains(failure, "statuscode: 5"):
		return "what the server needs to answer " + cmp.Or(p.spec.HTTPGet.Path, "/")
	case p.spec.TCPSocket != nil, p.spec.GRPC != nil, strings.Contains(failure, "connection refused"):
		return "the probe's port"
	}
	return "the probe's port and path"
}

// killingProbe returns the probe for which the kubelet ended a run, or nil.
func (e examination) killingProbe(c container, end *corev1.ContainerStateTerminated) *Probe {
	var killing *Probe
	var latest time.Time
	for _, p := range []Probe{
		e.probe(c, "startup", c.spec.StartupProbe), e.probe(c, "liveness", c.spec.LivenessProbe),
	} {
		kill := e.event(c.spec.Name, "failed "+p.kind+" probe", "Killing")
		// A probe also fails on a server that is dying by itself, so that alone proves no kill.
		if kill == nil && wasStopped(end) {
			kill = p.failure
		}
		if killEndedRun(kill, end, p.shortestRun()) && !snapshot.EventTime(kill).Before(latest) {
			killing = &p
			latest = snapshot.EventTime(kill)
		}
	}
	return killing
}

// mayBeKilledByProbe reports whether a run looks like one that its liveness probe ended, where no Event can tell.
// A server that is told to stop often exits with code 0.
func (e examination) mayBeKilledByProbe(c container, end *corev1.ContainerStateTerminated) bool {
	const gracePeriod = 30 * time.Second
	p, run := ProbeOf("liveness", c.spec.LivenessProbe), end.FinishedAt.Sub(end.StartedAt.Time)
	isInTime := run >= p.shortestRun() && run <= p.TimeToFail()+p.period()+gracePeriod
	return c.spec.LivenessProbe != nil && wasStopped(end) && isInTime && len(e.events()) == 0
}

// wasStopped reports whether a run ended in the way that it does when the kubelet stops it.
func wasStopped(end *corev1.ContainerStateTerminated) bool {
	return end.ExitCode == 0 || end.ExitCode == exitKilled || end.ExitCode == exitTerminated
}

func (e examination) killedByProbe(state *State, c container, p *Probe) {
	reason := report.LivenessProbe
	advice := fmt.Sprintf("It is killed if it does not answer within about %s of its start. If it needs longer, "+
		"add a startupProbe. If it hangs later, fix that or raise failureThreshold.", p.TimeToFail())
	switch {
	case p.kind == "startup":
		reason = report.StartupProbe
		advice = fmt.Sprintf("It gets about %s to start. If it needs longer, raise the startupProbe's "+
			"failureThreshold.", p.TimeToFail())
	case c.spec.StartupProbe != nil:
		advice = "It passes its startupProbe and then stops answering. Fix that, or raise the livenessProbe's " +
			"failureThreshold."
	}
	state.setCause(reason, "is killed because it fails its "+p.kind+" probe")
	probeFault, fix := e.judgeProbe(state, c, *p)
	switch probeFault {
	case "":
		state.Advice = advice
	case report.ProbeTimeout:
		state.Advice = fix + " " + advice
	default:
		state.Advice = fix
	}
	state.log.kind = runningLog
	state.log.advice = ""
}

// judgeProbe adds the facts of a probe to a state, and says what is wrong with the probe itself, if that shows.
func (e examination) judgeProbe(state *State, c container, p Probe) (probeFault report.Reason, advice string) {
	failure := messageOf(p.failure)
	state.add("probe", p.String())
	state.quote("last failure", failure)
	field := "the " + p.kind + "Probe"
	port, hasPort := traits.ProbedPort(p.spec)
	declared, isDeclared := e.declaredPort(c, port)
	ports := prose.Few(lists.Map(c.spec.Ports, DescribePort))
	// A name that is not declared never resolves. A number may still be listened on.
	refused := strings.Contains(failure, "connection refused") || strings.Contains(failure, "failed to connect service")
	if hasPort && !isDeclared && (port.Type == intstr.String || ports != "" && (refused || failure == "")) {
		state.add("declared", cmp.Or(ports, "no ports"))
		if port.Type == intstr.String || refused {
			return report.ProbePort, fmt.Sprintf("Point %s at the port that the server listens on. "+
				"It tries %s, and the container declares %s.", field, port.String(), cmp.Or(ports, "none"))
		}
	}
	get := p.spec.HTTPGet
	plainToTLS := get != nil && get.Scheme != corev1.URISchemeHTTPS &&
		traits.SuggestsTLS(declared.Name, declared.ContainerPort)
	switch {
	case !hasPort && spelling.ContainsAny(failure, "executable file") && spelling.ContainsAny(failure, "not found"):
		return report.CommandNotFound, "The image lacks the program that " + field + " runs. " +
			"Name one that it has, or probe by HTTP or TCP."
	case spelling.ContainsAny(failure, "server gave HTTP response to HTTPS client"):
		return report.ProbeScheme, "The port speaks plain HTTP. Set the scheme of " + field + " to HTTP."
	case spelling.ContainsAny(failure, `malformed HTTP response "\x15\x03`, "HTTP request to an HTTPS server"),
		plainToTLS && spelling.ContainsAny(failure, "statuscode: 400", ": EOF", "connection reset"):
		return report.ProbeScheme, "The port speaks TLS. Set the scheme of " + field + " to HTTPS."
	case get != nil && spelling.ContainsAny(failure, "statuscode: 404", "statuscode: 405"):
		return report.ProbePath, fmt.Sprintf("The server answers, but has no %s. Point %s at a path that it has.",
			cmp.Or(get.Path, "/"), field)
	case get != nil && spelling.ContainsAny(failure, "statuscode: 401", "statuscode: 403"):
		return report.ProbePath, fmt.Sprintf("The server answers, but does not let the kubelet see %s. "+
			"Point %s at a path that needs no login.", cmp.Or(get.Path, "/"), field)
	case !refused && p.timedOut():
		return report.ProbeTimeout, fmt.Sprintf("It does not answer within %s. If it is only slow, raise "+
			"timeoutSeconds of %s, or give it more CPU.", p.Timeout(), field)
	}
	return "", ""
}

// timedOut reports a timeout of the kubelet. One that the probe's own command prints does not count.
func (p Probe) timedOut() bool {
	failure := messageOf(p.failure)
	if _, hasPort := traits.ProbedPort(p.spec); !hasPort {
		return spelling.ContainsAny(failure, "command timed out", `" timed out`,
			"failed to exec in container: timeout")
	}
	return spelling.ContainsAny(failure, "deadline exceeded", "Client.Timeout", "i/o timeout",
		"did not complete within")
}

// declaredPort finds a name among the container's own ports, and a number among those of the whole Pod.
func (e examination) declaredPort(c container, port intstr.IntOrString) (corev1.ContainerPort, bool) {
	if number := port.IntValue(); number > 0 {
		hasNumber := func(declared corev1.ContainerPort) bool { return int(declared.ContainerPort) == number }
		return lists.Find(traits.DeclaredPorts(&e.pod.Spec), hasNumber)
	}
	return lists.Find(c.spec.Ports, func(declared corev1.ContainerPort) bool { return declared.Name == port.StrVal })
}

// DescribePort returns a port as "8080 (http)".
func DescribePort(port corev1.ContainerPort) string {
	number := strconv.Itoa(int(port.ContainerPort))
	if port.Name == "" {
		return number
	}
	return number + " (" + port.Name + ")"
}

// String says what the probe tries, or returns "" if there is none.
func (p Probe) String() string {
	port, _ := traits.ProbedPort(p.spec)
	switch {
	case p.spec.HTTPGet != nil:
		scheme := strings.ToUpper(string(cmp.Or(p.spec.HTTPGet.Scheme, corev1.URISchemeHTTP)))
		return fmt.Sprintf("%s GET %s on port %s", scheme, cmp.Or(p.spec.HTTPGet.Path, "/"), port.String())
	case p.spec.TCPSocket != nil:
		return "TCP connect to port " + port.String()
	case p.spec.GRPC != nil:
		return "gRPC health check on port " + port.String()
	case p.spec.Exec != nil:
		return "runs a command"
	}
	return ""
}

// Package podstate says why a Pod is not ready.
// It looks at containers, logs, Events, volume claims and the Node.
package podstate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// State is why one Pod does not serve. Its Code is empty if the Pod does.
type State struct {
	Code report.Code
	// Reason is the finer cause, where one is known.
	Reason report.Reason
	// Problem completes "The Pod is not ready: ".
	Problem string
	Facts   []report.Fact
	Advice  string
	// Related are the objects, other than the Pod, that are at fault.
	Related []report.Object
	// Since is when the fault began, where the objects say.
	Since time.Time
	// Starting is true if the Pod is young and nothing has gone wrong yet.
	Starting bool
	// IsJustStarted is true if it is starting, and only seconds old.
	IsJustStarted bool
	// Outlook says whether waiting helps, where that is known.
	Outlook report.Outlook
	// Container is the one at fault, if one is.
	Container string
	// MayBeWaiting is true if the container runs and may not have begun its work, as in a loop that waits.
	MayBeWaiting bool
	// ConflictsWithPods is true if other Pods keep it off a Node, by a host port or by anti-affinity.
	ConflictsWithPods bool
	// LogLines are the lines of the container's log that are about the fault. WithLog sets it.
	LogLines []string

	log logRequest
	// patch writes the fix, where that is a change to another object.
	patch func(kubectl.Writer) *report.Fix
}

// GroupKey is the same for Pods that fail in the same way, so that they can share one finding.
func (s State) GroupKey() string { return s.Problem + "\n" + string(s.Reason) + "\n" + s.log.groupKey }

// FailsOnReadinessAlone reports whether the Pod runs, and only its readiness keeps traffic from it.
func (s State) FailsOnReadinessAlone() bool {
	return s.Code == report.ReadinessProbeFailing || s.Code == report.ReadinessGateUnmet
}

// Fix returns the advice for the state of a Pod, with the command that follows it or that shows more.
func (s State) Fix(commands kubectl.Writer, pod *corev1.Pod) *report.Fix {
	if s.patch != nil {
		return s.patch(commands)
	}
	if s.Code != report.NodeMissing {
		return &report.Fix{Summary: s.Advice, InvestigateLine: s.investigate(commands, pod)}
	}
	return &report.Fix{
		Summary: s.Advice, CommandLine: commands.On("delete", snapshot.Ref(pod), "--force"),
		Warnings: append(commands.Warnings(),
			"No kubelet is left to confirm it, so it needs --force. Be sure that the machine is off."),
	}
}

// investigate returns a command that shows more about the state.
func (s State) investigate(commands kubectl.Writer, pod *corev1.Pod) report.CommandLine {
	switch {
	case s.log.kind != noLog:
		return commands.Logs(pod.Namespace, pod.Name, s.Container, s.log.previous)
	case len(s.Related) > 0:
		return commands.On("describe", s.Related[0])
	}
	return commands.On("describe", snapshot.Ref(pod))
}

// add adds a fact, unless its value is empty.
func (s *State) add(label, value string) {
	value = strings.TrimSpace(value)
	if value != "" {
		s.Facts = append(s.Facts, report.Fact{Label: label, Value: value})
	}
}

// quote adds a fact that comes from the cluster, with any credentials in it hidden.
func (s *State) quote(label, text string) { s.add(label, mask.Text(text)) }

// Of returns the state of a Pod. It reads no log: see WithLog.
func Of(snap *snapshot.Snapshot, pod *corev1.Pod) State {
	e := examination{snap, pod}
	state := e.state()
	if state.Code != "" && state.Since.IsZero() {
		state.Since = e.unreadySince()
	}
	state.IsJustStarted = state.IsJustStarted || state.Starting && e.within(e.startTime(), justStarted)
	state.Outlook = e.outlook(state)
	return state
}

func (e examination) state() State {
	pod := e.pod
	switch {
	case pod.DeletionTimestamp != nil:
		return e.terminating()
	case snapshot.IsFinished(pod):
		return e.finished()
	case snapshot.IsReady(pod) && pod.Status.PodIP == "" && len(pod.Status.PodIPs) == 0:
		return State{
			Code: report.PodStarting, Problem: "it has no IP address",
			Advice: "Check the Node's network plugin.", Starting: e.isYoung(0),
		}
	case snapshot.IsReady(pod):
		return State{}
	case pod.Spec.NodeName == "" && len(pod.Status.ContainerStatuses) == 0:
		return e.unscheduled()
	}
	for _, check := range []func() State{e.node, e.lostSandbox, e.initContainers, e.containers, e.gates} {
		if state := check(); state.Code != "" {
			return state
		}
	}
	return e.unexplained()
}

func (e examination) finished() State {
	state := State{
		Code: report.PodsFinished, Problem: "completed",
		Advice: "A finished Pod never serves again. Run the server in a workload that restarts it.",
	}
	if e.pod.Status.Phase == corev1.PodFailed {
		state.Problem = "failed"
		if e.pod.Status.Reason != "" {
			state.Problem += " (" + e.pod.Status.Reason + ")"
		}
	}
	state.quote("status", e.pod.Status.Message)
	return state
}

func (e examination) terminating() State {
	state := State{Code: report.PodsTerminating, Problem: "terminating", Outlook: report.OutlookPassing}
	overdue := e.since(e.pod.DeletionTimestamp.Time) // that is the end of the grace period
	isStuck, hasStopped := overdue >= time.Minute, snapshot.IsFinished(e.pod)
	switch {
	case isStuck && !hasStopped && e.node().Code == report.NodeNotReady:
		state = e.node()
		state.Advice = "Bring the Node back. If its machine is off for good, delete the Node, which frees its Pods."
	case len(e.pod.Finalizers) > 0 && (isStuck || hasStopped):
		state.Advice = "A finalizer holds it. Check why the controller that owns the finalizer does not remove it."
	case isStuck:
		state.Advice = "The kubelet on Node " + e.pod.Spec.NodeName + " has not removed it. Check that kubelet."
	default:
		state.Advice = "Check that something creates a replacement."
	}
	if isStuck {
		state.Problem, state.Outlook = "stuck terminating", ""
		if state.Code == report.NodeNotReady {
			state.Problem = "the Node is not ready, so the Pod is stuck terminating"
		}
		state.add("grace period", "ended "+duration.HumanDuration(overdue)+" ago")
	}
	state.add("finalizers", strings.Join(e.pod.Finalizers, ", "))
	return state
}

func (e examination) gates() State {
	state := State{
		Code: report.ReadinessGateUnmet, Starting: e.isYoung(0),
		Advice: "The containers are ready. Check the controller that sets the gate, often a load balancer's.",
	}
	var unmet []string
	for _, gate := range e.pod.Spec.ReadinessGates {
		condition := snapshot.Condition(e.pod, gate.ConditionType)
		detail := "no controller has set it"
		if condition != nil {
			if condition.Status == corev1.ConditionTrue {
				continue
			}
			detail = fmt.Sprintf("%s %s %s", condition.Status, condition.Reason, condition.Message)
		}
		unmet = append(unmet, string(gate.ConditionType))
		state.quote("gate", string(gate.ConditionType)+", "+detail)
	}
	if len(unmet) == 0 {
		return State{}
	}
	state.Problem = "readiness gate " + prose.List(unmet) + " is not met"
	return state
}

// examination works out the state of one Pod.
type examination struct {
	snap *snapshot.Snapshot
	pod  *corev1.Pod
}

func (e examination) startTime() time.Time {
	return cmp.Or(e.pod.Status.StartTime, &e.pod.CreationTimestamp).Time
}

func (e examination) isYoung(extra time.Duration) bool {
	return e.within(e.startTime(), snapshot.StartAllowance+extra)
}

// within reports whether a time is known, and less than a span ago.
func (e examination) within(then time.Time, span time.Duration) bool {
	return !then.IsZero() && e.since(then) < span
}

func (e examination) since(then time.Time) time.Duration { return e.snap.Time.Sub(then) }

func (e examination) forHowLong(then time.Time) string { return prose.ForHowLong(then, e.snap.Time) }

// unreadySince returns when the Pod last served or was made, or the zero time.
func (e examination) unreadySince() time.Time {
	for _, kind := range []corev1.PodConditionType{corev1.PodReady, corev1.PodScheduled} {
		if c := snapshot.Condition(e.pod, kind); c != nil && c.Status != corev1.ConditionTrue {
			return c.LastTransitionTime.Time
		}
	}
	return time.Time{}
}

func (e examination) events() []*corev1.Event {
	return e.snap.Namespace(e.pod.Namespace).EventsOf(e.pod)
}

// event returns the Pod's newest Event that has one of the reasons and holds text, or nil.
// With a container, Events of other containers are skipped.
func (e examination) event(container, text string, reasons ...string) *corev1.Event {
	for _, event := range e.events() {
		path := event.InvolvedObject.FieldPath
		elsewhere := container != "" && path != "" && !strings.HasSuffix(path, "{"+container+"}")
		if slices.Contains(reasons, event.Reason) && strings.Contains(event.Message, text) && !elsewhere {
			return event
		}
	}
	return nil
}

// messageOf returns the message of an Event, or "" for nil.
func messageOf(event *corev1.Event) string {
	if event == nil {
		return ""
	}
	return event.Message
}

// Package podstate says why a Pod is not ready, as deep as the API shows:
// container, Event, volume claim, Node.
package podstate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"kubectl-es-services/pkg/internal/kubectl"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// State is why one Pod does not serve. Its Code is empty if the Pod does.
type State struct {
	Code report.Code
	// Problem completes "The Pod is not ready: ". Pods that fail alike have the same one.
	Problem string
	// Reason is the finer cause, where one is known.
	Reason report.Reason
	// Since is when the fault began, where the objects say.
	Since time.Time
	Facts []report.Fact
	// Evidence is Facts as lines. It is on its way out: read Facts.
	Evidence []string
	Advice   string
	// Related are the objects, other than the Pod, that are at fault.
	Related []report.Object
	// Starting is true if the Pod is young and nothing has gone wrong yet.
	Starting bool

	// logOf is the container whose log says more, and previousRun which run of it.
	logOf       string
	previousRun bool
}

// FailsOnReadinessAlone reports whether the Pod runs, and would serve if it were let.
func (s State) FailsOnReadinessAlone() bool {
	return s.Code == report.ReadinessProbeFailing || s.Code == report.ReadinessGateUnmet
}

// Investigate returns a command that shows more about the state.
func (s State) Investigate(commands kubectl.Writer, pod *corev1.Pod) report.CommandLine {
	switch {
	case s.logOf != "":
		return commands.Logs(pod.Namespace, pod.Name, s.logOf, s.previousRun)
	case len(s.Related) > 0:
		return commands.On("describe", s.Related[0])
	}
	return commands.On("describe", snapshot.Ref(pod))
}

// examination is one Pod under study.
type examination struct {
	snap *snapshot.Snapshot
	pod  *corev1.Pod
}

// Of returns the state of a Pod.
func Of(snap *snapshot.Snapshot, pod *corev1.Pod) State { return withFacts(of(snap, pod)) }

func withFacts(state State) State {
	for _, line := range state.Evidence {
		label, value, _ := strings.Cut(line, ": ")
		state.Facts = append(state.Facts, report.Fact{Label: label, Value: value})
	}
	return state
}

func of(snap *snapshot.Snapshot, pod *corev1.Pod) State {
	e := examination{snap, pod}
	switch {
	case snapshot.IsFinished(pod):
		return e.finished()
	case pod.DeletionTimestamp != nil:
		return e.terminating()
	case snapshot.IsReady(pod) && pod.Status.PodIP == "" && len(pod.Status.PodIPs) == 0:
		return State{Code: report.PodStarting, Problem: "it has no IP address", Advice: "Check the Node's network plugin.", Starting: e.young(0)}
	case snapshot.IsReady(pod):
		return State{}
	case pod.Spec.NodeName == "" && len(pod.Status.ContainerStatuses) == 0:
		return e.unscheduled()
	}
	for _, check := range []func() State{e.node, e.initContainers, e.containers, e.gates} {
		if state := check(); state.Code != "" {
			return state
		}
	}
	return e.unexplained()
}

func (e examination) finished() State {
	state := State{Code: report.PodsFinished, Problem: "completed", Advice: "A finished Pod never serves again. Run the server in a workload that restarts it."}
	if e.pod.Status.Phase == corev1.PodFailed {
		state.Problem = "failed"
		if e.pod.Status.Reason != "" {
			state.Problem += " (" + e.pod.Status.Reason + ")"
		}
	}
	state.Evidence = appendText(nil, "status", e.pod.Status.Message)
	return state
}

func (e examination) terminating() State {
	state := State{Code: report.PodsTerminating, Problem: "terminating", Advice: "Check that something creates a replacement."}
	if overdue := e.since(e.pod.DeletionTimestamp.Time); overdue > time.Minute {
		state.Evidence = []string{"grace period: ended " + duration.HumanDuration(overdue) + " ago"}
		state.Evidence = append(state.Evidence, e.node().Evidence...)
	}
	state.Evidence = appendText(state.Evidence, "finalizers", strings.Join(e.pod.Finalizers, ", "))
	return state
}

func (e examination) node() State {
	node, known := e.snap.NodeOf(e.pod)
	name := e.pod.Spec.NodeName
	if node == nil {
		if known {
			return nodeGone(e.pod)
		}
		return State{}
	}
	ready := snapshot.NodeCondition(node)
	if ready == nil || ready.Status == corev1.ConditionTrue {
		return State{}
	}
	return State{
		Code: report.NodeNotReady, Problem: "the Node is not ready", Related: []report.Object{snapshot.Ref(node)},
		Evidence: []string{strings.TrimSpace(fmt.Sprintf("Node/%s: Ready=%s%s. %s", name, ready.Status, e.forHowLong(ready.LastTransitionTime.Time), ready.Message))},
		Advice:   "Bring the Node back, or move its Pods. Until then, what they report about themselves is stale.",
	}
}

// NodeGone is the state of a Pod whose Node object no longer exists.
func NodeGone(pod *corev1.Pod) State {
	return withFacts(nodeGone(pod))
}

func nodeGone(pod *corev1.Pod) State {
	return State{
		Code: report.NodeMissing, Problem: "the Node no longer exists",
		Evidence: []string{"Node/" + pod.Spec.NodeName + ": not found, so EndpointSlices leave its Pods out"},
		Advice:   "Delete the Pod, so that it is made again on a Node that exists.",
	}
}

func (e examination) gates() State {
	var unmet, evidence []string
	for _, gate := range e.pod.Spec.ReadinessGates {
		condition := snapshot.Condition(e.pod, gate.ConditionType)
		detail := "no controller has set it"
		if condition != nil {
			if condition.Status == corev1.ConditionTrue {
				continue
			}
			detail = strings.TrimSpace(fmt.Sprintf("%s %s %s", condition.Status, condition.Reason, condition.Message))
		}
		unmet, evidence = append(unmet, string(gate.ConditionType)), append(evidence, "gate: "+string(gate.ConditionType)+", "+detail)
	}
	if len(unmet) == 0 {
		return State{}
	}
	return State{
		Code: report.ReadinessGateUnmet, Problem: "readiness gate " + prose.List(unmet) + " is not met", Evidence: evidence,
		Advice: "The containers are ready. Check the controller that sets the gate, often a load balancer's.", Starting: e.young(0),
	}
}

// unexplained is left when every container is ready and the Pod is not. Only
// the node controller does that, when a Node stops reporting.
func (e examination) unexplained() State {
	evidence := []string{"containers: all ready, yet the Pod is marked not ready", "Node/" + e.pod.Spec.NodeName + ": could not be read"}
	state := State{Code: report.NodeNotReady, Problem: "the Node has probably stopped reporting", Advice: "Check the Node and its kubelet."}
	if node, _ := e.snap.NodeOf(e.pod); node != nil {
		evidence[1] = "Node/" + node.Name + ": ready now"
		state.Problem = "the kubelet has not marked it ready"
		state.Advice = "This follows a Node that was briefly unreachable. If it lasts, restart the kubelet or the Pod."
		state.Starting = e.young(0)
	}
	state.Evidence = evidence
	return state
}

// startAllowance is how long a Pod may take to start before that is a fault.
const startAllowance = 2 * time.Minute

func (e examination) young(extra time.Duration) bool {
	started := cmp.Or(e.pod.Status.StartTime, &e.pod.CreationTimestamp)
	return !started.IsZero() && e.since(started.Time) < startAllowance+extra
}

func (e examination) since(then time.Time) time.Duration { return e.snap.Time.Sub(then) }

func (e examination) forHowLong(then time.Time) string {
	if then.IsZero() || e.since(then) < time.Minute {
		return ""
	}
	return " for " + duration.ShortHumanDuration(e.since(then))
}

// event returns the message of the Pod's newest Event that has one of the
// reasons and holds text. With a container, Events of other containers are skipped.
func (e examination) event(container, text string, reasons ...string) string {
	for _, event := range e.snap.Namespace(e.pod.Namespace).EventsOf(e.pod) {
		path := event.InvolvedObject.FieldPath
		elsewhere := container != "" && path != "" && !strings.HasSuffix(path, "{"+container+"}")
		if slices.Contains(reasons, event.Reason) && strings.Contains(event.Message, text) && !elsewhere {
			return event.Message
		}
	}
	return ""
}

func appendText(evidence []string, label, text string) []string {
	if text = strings.TrimSpace(text); text == "" {
		return evidence
	}
	return append(evidence, label+": "+text)
}

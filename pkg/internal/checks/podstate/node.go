package podstate

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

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
	state := State{
		Code: report.NodeNotReady, Problem: "the Node is not ready", Related: []report.Object{snapshot.Ref(node)},
		Advice: "Bring the Node back, or move its Pods. Until then, what they report about themselves is stale.",
		Since:  ready.LastTransitionTime.Time,
	}
	state.add("Node/"+node.Name, fmt.Sprintf("Ready=%s%s. %s", ready.Status, e.forHowLong(state.Since), ready.Message))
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

// unexplained is left when every container is ready and the Pod is not. Only
// the node controller does that, when a Node stops reporting.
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

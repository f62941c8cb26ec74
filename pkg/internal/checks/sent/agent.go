package sent

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// An agent is the Pod that programs the network of one Node. These lists only
// add evidence to a finding, so an agent that they miss changes no verdict.
var (
	// networkAgentNames and proxyNames are what the names of such Pods start with, the likeliest first.
	networkAgentNames = []string{
		"calico-node", "canal", "cilium", "kube-flannel", "aws-node", "azure-cns", "antrea-agent", "weave-net",
		"kube-router", "kindnet", "anetd", "ovnkube-node",
	}
	proxyNames      = []string{"kube-proxy", "cilium", "anetd", "calico-node", "kube-router", "ovnkube-node"}
	agentNamespaces = []string{metav1.NamespaceSystem, "calico-system", "kube-flannel", "openshift-ovn-kubernetes"}
)

func nodeRef(name string) report.Object {
	return report.Object{APIVersion: "v1", Kind: kinds.Node.Kind, Name: name}
}

// addAgent adds the state and the last error of a Node's agent to a finding, if that agent runs as a Pod.
func (j Judge) addAgent(finding *report.Finding, node string, names []string) {
	var pods []*corev1.Pod
	for _, namespace := range agentNamespaces {
		j.Snap.Try(snapshot.In(kinds.Pod, namespace))
		pods = append(pods, j.Snap.Namespace(namespace).Pods...)
	}
	for _, name := range names {
		agents := lists.Filter(pods, func(pod *corev1.Pod) bool {
			// A DaemonSet's Pod has one more part in its name, unlike cilium-operator-… or cilium-envoy-….
			rest, found := strings.CutPrefix(pod.Name, name+"-")
			return found && (!strings.Contains(strings.TrimPrefix(rest, "ds-"), "-") || rest == pod.Spec.NodeName)
		})
		if len(agents) == 0 {
			continue
		}
		agent, found := lists.Find(agents, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == node })
		if !found {
			finding.Facts = append(finding.Facts, findings.Factf(name, "has Pods on other Nodes, and none on %s", node))
			return
		}
		state := "is not ready"
		if snapshot.IsReady(agent) {
			state = "is ready"
		}
		finding.Objects = append(finding.Objects, snapshot.Ref(agent))
		finding.Facts = append(finding.Facts, findings.Factf("Pod/"+agent.Name, "on %s, %s", node, state))
		finding.Facts = append(finding.Facts, lastError(logline.Recent(j.Snap, agent))...)
		if len(finding.Fix.InvestigateLine.Words) == 0 || !snapshot.IsReady(agent) {
			finding.Fix.InvestigateLine = j.logsCommand(agent)
		}
		return
	}
}

// lastError quotes the last message that speaks of trouble, if there is one.
func lastError(messages []logline.Message) []report.Fact {
	for _, message := range slices.Backward(messages) {
		if message.IsTrouble() {
			return lists.Map(message.Quote(), func(line string) report.Fact { return findings.Fact("log", line) })
		}
	}
	return nil
}

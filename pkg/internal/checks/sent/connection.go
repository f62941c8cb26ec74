package sent

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file finds why a client cannot connect.

func isCutOff(b send.ObservedBackend) bool { return b.FromClient.FailsToConnect() }

// connectionFault returns why the client of a leg does not get a connection, or nil if it does or was not tried.
func (j Judge) connectionFault(leg Leg) *report.Finding {
	if lookupFails(leg.Seen.Lookup) {
		return j.lookupFault(leg)
	}
	cutOff := lists.Filter(leg.Seen.Backends, isCutOff)
	failed := leg.failedConnections()
	switch {
	case leg.dialsAnotherAddress() && (len(failed) > 0 || len(leg.Logged) > 0):
		return wrongAddress(leg)
	case len(cutOff) == 0 && len(failed) == 0:
		return nil
	case leg.Cause != nil:
		return leg.Cause
	case len(cutOff) > 0:
		return j.backendsCutOff(leg, cutOff)
	case leg.bypassWorks(len(failed)):
		return j.proxyNotForwarding(leg)
	}
	return &report.Finding{
		Code: report.RequestsFail, Reason: report.ReasonNoConnection, Objects: leg.objects(),
		Message: fmt.Sprintf("%s cannot connect to %s.", leg.Caller, leg.Target),
		Facts:   append([]report.Fact{leg.clientFact(), leg.dialedFact()}, backendFacts(leg.Seen.Backends)...),
		Fix:     &report.Fix{Summary: "Check that something listens there, and that no firewall is in the way."},
	}
}

// failedConnections returns the attempts at the dialed address that did not connect. A Pod that calls its own
// Service is left out if it merely times out: without hairpin mode, it cannot reach itself that way.
func (l Leg) failedConnections() []send.Attempt {
	callsItself := l.Hop.Client != nil && slices.ContainsFunc(l.Hop.Backends, func(b send.Backend) bool {
		return b.Pod != nil && snapshot.KeyOf(b.Pod) == snapshot.KeyOf(l.Hop.Client)
	})
	return lists.Filter(l.Seen.Attempts, func(a send.Attempt) bool {
		isHairpin := callsItself && a.Outcome == send.TimedOut && l.Hop.Request == nil
		return a.FailsToConnect() && l.Hop.ControllerPort == 0 && !isHairpin
	})
}

func (l Leg) dialedFact() report.Fact {
	return findings.Fact(l.Seen.Dialed.String(), describeAll(l.Seen.Attempts))
}

// bypassWorks reports whether the client reaches the Pods behind a cluster IP at their own addresses.
// If only a sample of them was tried, the others may be what fails, unless every connection does.
func (l Leg) bypassWorks(failures int) bool {
	if l.Service == nil || !slices.Contains(l.Service.Spec.ClusterIPs, l.Seen.Dialed.Addr().String()) {
		return false
	}
	backends := l.Seen.Backends
	connects := func(b send.ObservedBackend) bool { return b.FromClient.Connects() }
	isConclusive := len(backends) < listener.SampleSize || failures == len(l.Seen.Attempts)
	return len(backends) > 0 && lists.Every(backends, connects) && isConclusive
}

func (j Judge) proxyNotForwarding(leg Leg) *report.Finding {
	node := leg.Hop.Client.Spec.NodeName
	finding := &report.Finding{
		Code: report.ProxyNotForwarding, Objects: leg.objects(nodeRef(node)),
		Message: fmt.Sprintf("On Node %s, the cluster IP of Service %s/%s does not lead to its Pods, "+
			"although they accept connections.", node, leg.Service.Namespace, leg.Service.Name),
		Facts: append([]report.Fact{leg.clientFact(), leg.dialedFact()}, backendFacts(leg.Seen.Backends)...),
		Fix: &report.Fix{Summary: fmt.Sprintf("Restart kube-proxy on %s, or what replaces it there. "+
			"Its rules are missing or out of date.", node)},
	}
	j.addAgent(finding, node, proxyNames)
	return finding
}

// backendsCutOff finds why a client cannot connect to some backends, although the objects say that it can.
func (j Judge) backendsCutOff(leg Leg, cutOff []send.ObservedBackend) *report.Finding {
	port := int32(cutOff[0].Address.Port())
	if cutOff[0].FromClient.Outcome == send.Refused && leg.Service != nil {
		notListening, found := lists.Find(j.Probe(leg.Service), func(f report.Finding) bool {
			return f.Code == report.PortNotListening && slices.Contains(f.TargetPorts, port)
		})
		if found {
			return &notListening
		}
	}
	listens := lists.Every(cutOff, func(b send.ObservedBackend) bool { return b.Forwarded.Connects() })
	if nodes := leg.nodesCutOff(cutOff); len(nodes) > 0 && listens && leg.Predicted == report.VerdictReachable {
		return j.nodeNetworkBroken(leg, nodes)
	}
	finding := &report.Finding{
		Code: report.RequestsFail, Reason: report.ReasonNoConnection,
		Message: fmt.Sprintf("%s cannot connect to %s on port %d.", leg.Caller, nameAll(cutOff), port),
		Facts:   append([]report.Fact{leg.clientFact()}, backendFacts(leg.Seen.Backends)...),
		Objects: leg.objects(snapshot.Refs(podsOf(cutOff))...),
		Fix:     &report.Fix{},
	}
	switch first := cutOff[0]; {
	case first.Pod == nil:
		finding.Fix.Summary = "Check that the Service's endpoints are still right, and that no firewall is in the way."
	case first.Forwarded.Outcome == send.Refused:
		finding.Code = report.PortNotListening
		finding.Reason = report.ReasonNothingListens
		finding.Message = fmt.Sprintf("Nothing listens on port %d in %s.", port, nameAll(cutOff))
		finding.Fix.Summary = "Target the port that the application listens on, or find why it has stopped listening."
		finding.Fix.InvestigateLine = j.logsCommand(first.Pod)
	case listens && leg.Predicted == report.VerdictReachable:
		finding.Fix.Summary = "The port is open, and NetworkPolicies allow the connection. Look for a firewall " +
			"rule on the Node or in the Pod, or a policy that the network plugin has not updated."
		j.addAgent(finding, first.Pod.Spec.NodeName, networkAgentNames)
	case listens:
		finding.Fix.Summary = "The port is open, so something in between stops the connection. " +
			"Start with the step that is unknown in this trace:"
		finding.Fix.InvestigateLine = j.traceCommand(leg)
	default:
		finding.Fix.Summary = "Check that the Pod's Node still runs, and that the Pod has its network."
		finding.Fix.InvestigateLine = j.Commands.On("describe", nodeRef(first.Pod.Spec.NodeName))
	}
	return finding
}

func (j Judge) traceCommand(leg Leg) report.CommandLine {
	return j.Commands.Plugin(leg.Hop.Client.Namespace, "trace", leg.Target, "--from", "pod/"+leg.Hop.Client.Name)
}

// nodesCutOff returns the Nodes of the backends that are cut off, if the Node is what sets those apart:
// none is on the client's own Node, and none shares its Node with a backend that works.
func (l Leg) nodesCutOff(cutOff []send.ObservedBackend) []string {
	nodeOf := func(b send.ObservedBackend) string {
		if b.Pod == nil {
			return ""
		}
		return b.Pod.Spec.NodeName
	}
	nodes := lists.Distinct(lists.Map(cutOff, nodeOf))
	working := lists.Filter(l.Seen.Backends, func(b send.ObservedBackend) bool { return b.FromClient.Connects() })
	for _, node := range append(lists.Map(working, nodeOf), l.Hop.Client.Spec.NodeName, "") {
		if slices.Contains(nodes, node) {
			return nil
		}
	}
	return nodes
}

func (j Judge) nodeNetworkBroken(leg Leg, nodes []string) *report.Finding {
	own := leg.Hop.Client.Spec.NodeName
	finding := &report.Finding{
		Code: report.NodeNetworkBroken, Objects: leg.objects(lists.Map(append(slices.Clip(nodes), own), nodeRef)...),
		Message: fmt.Sprintf("Connections from Node %s do not reach the Pods of %s on %s, although those listen "+
			"and NetworkPolicies allow it.", own, leg.name(), prose.Few(nodes)),
		Facts: append([]report.Fact{leg.clientFact()}, backendFacts(leg.Seen.Backends)...),
		Fix: &report.Fix{Summary: "Check the routes and the firewall between these Nodes, " +
			"and restart the network plugin's agent on them."},
	}
	j.addAgent(finding, own, networkAgentNames)
	j.addAgent(finding, nodes[0], networkAgentNames)
	return finding
}

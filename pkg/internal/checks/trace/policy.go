package trace

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// policyResults is what policies do to the connections from every client Pod to every backend.
type policyResults struct {
	egress, ingress directionResult
	// reached are the backends, by name, that some request may get to.
	reached map[string]bool
}

// directionResult sums up the decisions in one direction.
type directionResult struct {
	gap *netpol.Gap
	// shown is the decision to speak of, if none is a denial.
	shown netpol.Decision
	// passesSome is true if some request that got this far may pass.
	passesSome bool
}

// note takes a decision that does not deny the connection.
func (side *directionResult) note(decision netpol.Decision) {
	saysMore := side.shown.Policy == nil && (side.shown.Answer == netpol.No || decision.Reason != netpol.Itself)
	if side.shown.Answer != netpol.Maybe && (decision.Answer == netpol.Maybe || saysMore) {
		side.shown = decision
	}
}

// judgePairs judges each client Pod against each backend. Pods that policies cannot tell apart are judged once.
func (w *walk) judgePairs() *policyResults {
	p := &policyResults{reached: map[string]bool{}}
	p.egress.gap = w.newGap(netpol.Egress)
	p.ingress.gap = w.newGap(netpol.Ingress)
	clientGroups, backendGroups := w.groupAlike()
	for _, clients := range clientGroups {
		for _, backends := range backendGroups {
			if client, b, found := pairOfTwoPods(clients, backends); found && w.mayPick(client, b) {
				w.judgePair(p, w.connection(client, b), clients, backends)
			}
		}
	}
	for _, b := range w.ownBackends() {
		w.judgePair(p, w.connection(b.Pod, b), []*corev1.Pod{b.Pod}, []backend{b})
	}
	return p
}

// judgePair judges one connection, and counts the result for all the Pods that it stands for.
func (w *walk) judgePair(p *policyResults, connection netpol.Connection, clients []*corev1.Pod, backends []backend) {
	out := w.decideFor(backends[0].name, netpol.Egress, connection)
	in := w.decideFor(backends[0].name, netpol.Ingress, connection)
	record := func(side *directionResult, decision netpol.Decision) {
		if decision.Answer != netpol.No {
			side.note(decision)
			return
		}
		side.gap.Add(connection)
		for _, client := range clients {
			side.gap.Add(w.connection(client, backends[0]))
		}
		for _, b := range backends {
			side.gap.Add(w.connection(clients[0], b))
		}
	}
	record(&p.egress, out)
	record(&p.ingress, in)
	// Where DNS stops every client, the rest is judged as if it did not.
	resolves := !w.withoutDNS[clients[0]] || len(w.withoutDNS) == len(w.client.Pods)
	leaves := resolves && out.Answer != netpol.No
	p.egress.passesSome = p.egress.passesSome || leaves
	if leaves && in.Answer != netpol.No {
		p.ingress.passesSome = true
		for _, b := range backends {
			p.reached[b.name] = true
		}
	}
}

// groupAlike puts together the client Pods, and the backends, that are the same for every policy on the way.
func (w *walk) groupAlike() (clients [][]*corev1.Pod, backends [][]backend) {
	type likeness struct {
		toPolicies, node, portNames string
		port                        netpol.Port
		isUnnamed, lacksDNS         bool
		// isBoth is true for a Pod that is a client and a backend.
		isBoth bool
	}
	nodeMatters := w.to.isLocal() || slices.ContainsFunc(w.client.Pods, func(pod *corev1.Pod) bool {
		return pod.Spec.HostNetwork
	})
	isBoth := map[*corev1.Pod]bool{}
	for _, b := range w.ownBackends() {
		isBoth[b.Pod] = true
	}
	likenessOf := func(end netpol.End, node string) likeness {
		if !nodeMatters {
			node = ""
		}
		return likeness{toPolicies: w.policies.Likeness(end), node: node, isBoth: isBoth[end.Pod]}
	}
	clients = lists.GroupBy(w.client.Pods, func(pod *corev1.Pod) likeness {
		key := likenessOf(w.policies.EndOf(pod, w.backends[0].IP.Is6()), pod.Spec.NodeName)
		key.lacksDNS = w.withoutDNS[pod]
		return key
	})
	backends = lists.GroupBy(w.backends, func(b backend) likeness {
		key := likenessOf(b.End, b.node)
		key.port = b.port
		key.portNames = strings.Join(netpol.PortNames(b.Pod, b.port), " ")
		key.isUnnamed = b.name == ""
		return key
	})
	return clients, backends
}

// pairOfTwoPods returns a client and a backend that are not the same Pod.
func pairOfTwoPods(clients []*corev1.Pod, backends []backend) (*corev1.Pod, backend, bool) {
	for _, client := range lists.First(clients, 2) {
		if b, found := lists.Find(backends, func(b backend) bool { return b.Pod != client }); found {
			return client, b, true
		}
	}
	return nil, backend{}, false
}

// ownBackends returns the backends that are Pods of the client.
func (w *walk) ownBackends() []backend {
	isClient := map[*corev1.Pod]bool{}
	for _, client := range w.client.Pods {
		isClient[client] = true
	}
	return lists.Filter(w.backends, func(b backend) bool { return isClient[b.Pod] })
}

func (w *walk) newGap(direction netpol.Direction) *netpol.Gap {
	gap := &netpol.Gap{Direction: direction, Server: w.serverName()}
	if w.to.service != nil {
		gap.Selector = w.to.service.Object.Spec.Selector
	}
	w.gaps = append(w.gaps, gap)
	return gap
}

func (w *walk) serverName() string {
	switch {
	case w.to.service != nil:
		return w.to.service.Object.Name
	case w.to.pod != nil:
		return w.to.pod.Name
	}
	return w.target.Host
}

func (w *walk) connection(client *corev1.Pod, b backend) netpol.Connection {
	return netpol.Connection{Client: w.policies.EndOf(client, b.IP.Is6()), Server: b.End, Port: b.port}
}

func maybe(doubt string) netpol.Decision { return netpol.Decision{Answer: netpol.Maybe, Doubt: doubt} }

// decideFor adds what depends on the way to the backend of a name.
func (w *walk) decideFor(name string, direction netpol.Direction, connection netpol.Connection) netpol.Decision {
	server := connection.Server.Pod
	if server == connection.Client.Pod && w.reachesItself(connection) {
		return netpol.Decision{Answer: netpol.Yes, Reason: netpol.Itself}
	}
	decision := w.decide(direction, connection)
	subject, _ := connection.Sides(direction)
	isolation := w.policies.Isolating(direction, subject.Pod)
	mesh := w.policies.MeshOf(subject.Pod)
	switch {
	case server == nil && name != "":
		return w.towardsUnreadPod(direction, decision)
	case w.to.external && len(isolation) > 0:
		return maybe("the way through a node port or a load balancer may change the addresses that policies see")
	case decision.Answer == netpol.Yes && mesh != "":
		return maybe("NetworkPolicies let it pass, but " + mesh + " has rules of its own, which are not evaluated")
	case decision.Answer == netpol.No && w.mayTunnel(direction, connection):
		return maybe("NetworkPolicies deny the port, but admit the tunnel of the service mesh")
	}
	return decision
}

// reachesItself is for a client that is its own backend. By the specification, no policy keeps a Pod
// from itself. But through a cluster IP the connection does fail, if both directions deny it.
func (w *walk) reachesItself(connection netpol.Connection) bool {
	return w.to.isDirect() || w.policies.Decide(netpol.Egress, connection).Answer != netpol.No ||
		w.policies.Decide(netpol.Ingress, connection).Answer != netpol.No
}

// towardsUnreadPod decides for a backend whose labels are not known.
func (w *walk) towardsUnreadPod(direction netpol.Direction, byAddress netpol.Decision) netpol.Decision {
	namespace := w.to.service.Object.Namespace
	open := byAddress.Answer == netpol.Yes
	if direction == netpol.Ingress {
		open = w.Snap.Need(snapshot.In(kinds.NetworkPolicy, namespace)) &&
			w.Snap.Count(kinds.NetworkPolicy, namespace) == 0
	}
	if open {
		return byAddress
	}
	return maybe("the Service's Pods were not read, so it is not known which policies select them")
}

func (w *walk) mayTunnel(direction netpol.Direction, connection netpol.Connection) bool {
	isMeshed := w.policies.MeshOf(connection.Server.Pod) != ""
	return isMeshed && slices.ContainsFunc(netpol.TunnelPorts, func(port netpol.Port) bool {
		connection.Port = port
		return w.policies.Decide(direction, connection).Answer != netpol.No
	})
}

// decide returns the answer of NetworkPolicies, or Maybe if something else could change it.
func (w *walk) decide(direction netpol.Direction, connection netpol.Connection) netpol.Decision {
	subjectEnd, peerEnd := connection.Sides(direction)
	subject, peer := subjectEnd.Pod, peerEnd.Pod
	decision := w.policies.Decide(direction, connection)
	if subject == nil || subject.Spec.HostNetwork {
		return decision
	}
	if !w.hasPoliciesOf(subject) {
		return maybe("the NetworkPolicies of namespace " + subject.Namespace + " were not read")
	}
	if other := w.policies.Other(direction, subject); other != "" {
		return maybe(other + " may allow or deny it; only NetworkPolicies are evaluated")
	}
	if decision.Answer == netpol.Yes && decision.Reason == netpol.ByAddress && peer != nil && w.policies.RunsCilium() {
		return maybe("NetworkPolicy/" + decision.Policy.Name +
			" has only an ipBlock for it, by which Cilium matches no Pod")
	}
	return decision
}

// hasPoliciesOf reports whether all policies that may select a Pod are known.
func (w *walk) hasPoliciesOf(pod *corev1.Pod) bool {
	return w.Snap.HasPolicies(pod.Namespace, !w.isDeployed(pod))
}

// isDeployed decides by the client's workload for a Pod that was made from its template.
func (w *walk) isDeployed(pod *corev1.Pod) bool {
	if pod.Name != "" {
		return !w.Snap.IsUndeployed(pod)
	}
	workload := w.Snap.Namespace(pod.Namespace).Workload(w.client.Ref.Kind, w.client.Ref.Name)
	return workload == nil || workload.Object == nil || !w.Snap.IsUndeployed(workload.Object)
}

func (w *walk) egress() outcome {
	w.policyResults = w.judgePairs()
	return w.judge(w.policyResults.egress, "the client")
}

func (w *walk) ingress() outcome {
	if !slices.ContainsFunc(w.backends, func(b backend) bool { return b.name != "" }) {
		return skipped("the address does not belong to a Pod")
	}
	side := w.policyResults.ingress
	if !w.policyResults.egress.passesSome { // nothing gets this far, so say what would happen
		side.passesSome = len(side.gap.Servers) < len(w.backends) || len(side.gap.Clients) < len(w.client.Pods)
	}
	return w.judge(side, w.serverName())
}

func (w *walk) judge(side directionResult, subject string) outcome {
	switch shown := side.shown; {
	case !side.gap.IsEmpty():
		return w.denied(side)
	case shown.Answer == netpol.Maybe:
		return unknown(shown.Doubt)
	case shown.Policy != nil && side.gap.Direction == netpol.Egress:
		return passed("NetworkPolicy/" + shown.Policy.Name + " allows it")
	case shown.Policy != nil:
		return passed("NetworkPolicy/" + shown.Policy.Name + " admits it")
	case shown.Reason == netpol.OwnNode:
		return passed("the client is on the host network of the same Node, which no policy stops")
	case shown.Reason == netpol.Itself:
		return passed("the client is its own backend")
	}
	return passed("no policy isolates " + subject)
}

func (w *walk) denied(side directionResult) outcome {
	dialed := netpol.Dialed{Port: w.dialed, Server: w.serverName()}
	if !w.to.isDirect() {
		dialed.End.IP, _ = netip.ParseAddr(w.to.service.Object.Spec.ClusterIP)
	}
	denial := w.policies.Explain(side.gap.Direction, side.gap.First, dialed)
	some := cmp.Or(forSome(len(side.gap.Clients), len(w.client.Pods), "client Pod"),
		forSome(len(side.gap.Servers), len(w.backends), "backend"))
	finding := report.Finding{
		Code: report.PolicyDeniesIngress, Facts: denial.Facts,
		Objects: w.objects(denial.Policies...),
		Message: fmt.Sprintf("%s is not admitted to %s on %s: %s%s.",
			w.client.Ref, dialed.Server, side.gap.First.Port, some, denial.Summary),
	}
	if side.gap.Direction == netpol.Egress {
		finding.Code = report.PolicyDeniesEgress
		finding.Message = fmt.Sprintf("%s may not connect to %s on %s: %s%s.",
			w.client.Ref, dialed.Server, side.gap.First.Port, some, denial.Summary)
	}
	return failedFor(side.passesSome, some+denial.Summary, finding)
}

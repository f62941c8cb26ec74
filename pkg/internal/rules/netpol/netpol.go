// Package netpol decides what NetworkPolicies do to a connection, says why, and
// writes the smallest policy that would let a denied one through.
package netpol

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
)

// Direction is the end of a connection at which policies are applied.
type Direction = networkingv1.PolicyType

// The directions. A connection must pass both.
const (
	Egress  = networkingv1.PolicyTypeEgress
	Ingress = networkingv1.PolicyTypeIngress
)

// Answer is ordered so that max is "or" and min is "and".
type Answer int

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

func answerOf(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// End is one end of a connection.
type End struct {
	// Pod is nil for an address that is no Pod's.
	Pod *corev1.Pod
	// IP is the unspecified address of its family for a Pod whose address is not
	// known, and the zero value for an unknown address outside the cluster.
	IP netip.Addr
}

// selectable reports whether selectors can match the end. Network plugins commonly treat a host-network Pod
// as its Node, which only an ipBlock can match.
func (e End) selectable() bool { return e.Pod != nil && !e.Pod.Spec.HostNetwork }

// Port is a port of the server itself. Policies never see a Service's.
type Port struct {
	Number   int32
	Protocol corev1.Protocol
}

// Connection is one client's way to one port of one server.
type Connection struct {
	Client, Server End
	Port           Port
}

// Sides returns the end whose policies apply, and the end that their rules must name.
func (c Connection) Sides(direction Direction) (subject, peer End) {
	if direction == Egress {
		return c.Client, c.Server
	}
	return c.Server, c.Client
}

// Reason is why a connection passes.
type Reason int

// The reasons.
const (
	NotIsolated Reason = iota
	OwnNode            // a Node can always reach its Pods
	Itself             // the connection stays inside one Pod
	BySelector         // or by a rule that names no peer
	ByAddress
)

// Decision is what the policies of one direction do to a connection.
type Decision struct {
	Answer Answer
	// Reason and Policy say why it passes, or may.
	Reason Reason
	Policy *networkingv1.NetworkPolicy
	// Doubt says what was not known, if the answer is Maybe.
	Doubt string
}

// Index holds the policies of a snapshot. Each namespace is indexed on first use.
// It assumes that the policies which were read are all that exist.
type Index struct {
	snap *snapshot.Snapshot
	sets map[scope]*policySet
	// added are the policies of a fix that is being tried.
	added map[scope]*policySet
	// relabeled are the labels that namespaces have in such a fix.
	relabeled map[string]map[string]string

	// The rest remembers what was worked out for a Pod, a namespace or a rule.
	unused     map[string][]*networkingv1.NetworkPolicy
	likenesses map[End]string
	keys       map[*corev1.Pod][]indexKey
	others     map[string][]otherPolicy
	namesNoPod map[*Rule]bool
}

type scope struct {
	namespace string
	direction Direction
}

// New returns the index of a snapshot.
func New(snap *snapshot.Snapshot) *Index {
	return &Index{
		snap: snap, sets: map[scope]*policySet{}, others: map[string][]otherPolicy{}, namesNoPod: map[*Rule]bool{},
		keys: map[*corev1.Pod][]indexKey{}, unused: map[string][]*networkingv1.NetworkPolicy{},
		likenesses: map[End]string{},
	}
}

// With returns the index as it would be with more policies.
func (x *Index) With(policies []*networkingv1.NetworkPolicy) *Index {
	byNamespace := map[string][]*networkingv1.NetworkPolicy{}
	for _, policy := range policies {
		byNamespace[policy.Namespace] = append(byNamespace[policy.Namespace], policy)
	}
	changed := *x
	changed.added = map[scope]*policySet{}
	for namespace, added := range byNamespace {
		changed.added[scope{namespace, Egress}] = newPolicySet(added, Egress)
		changed.added[scope{namespace, Ingress}] = newPolicySet(added, Ingress)
	}
	return &changed
}

// Isolating returns the policies that isolate a Pod, which may be nil, in a direction.
func (x *Index) Isolating(direction Direction, pod *corev1.Pod) Isolation {
	if !(End{Pod: pod}).selectable() {
		return nil
	}
	at := scope{pod.Namespace, direction}
	if x.sets[at] == nil {
		policies := snapshot.List[*networkingv1.NetworkPolicy](x.snap, kinds.NetworkPolicy, pod.Namespace)
		x.sets[at] = newPolicySet(policies, direction)
	}
	isolation := x.sets[at].selecting(pod)
	if added := x.added[at]; added != nil {
		isolation = append(isolation, added.selecting(pod)...)
	}
	return isolation
}

// Decide applies the policies of one direction to a connection.
func (x *Index) Decide(direction Direction, connection Connection) Decision {
	subject, peer := connection.Sides(direction)
	isolation := x.Isolating(direction, subject.Pod)
	if len(isolation) == 0 {
		return Decision{Answer: Yes, Reason: NotIsolated}
	}
	var best Decision
	if direction == Ingress {
		best = fromOwnNode(peer.Pod, subject.Pod)
	}
	for rule := range isolation.rulesNaming(x.keysOfEnd(peer), connection.Server.Pod, connection.Port) {
		if best.Answer == Yes && best.Reason != ByAddress {
			break
		}
		// A selector is the safer reason, because not every plugin matches a Pod by address.
		decision := x.admits(rule, peer)
		if decision.Answer > best.Answer || decision.Answer == Yes {
			best = decision
		}
	}
	return best
}

// keysOfEnd returns the index keys under which to look for the rules that may name an end.
func (x *Index) keysOfEnd(end End) []indexKey {
	if !end.selectable() {
		return []indexKey{{}}
	}
	if x.keys[end.Pod] == nil {
		x.keys[end.Pod] = append(keysOfLabels(end.Pod.Labels), indexKey{})
	}
	return x.keys[end.Pod]
}

func fromOwnNode(client, server *corev1.Pod) Decision {
	switch {
	case client == nil || !client.Spec.HostNetwork:
		return Decision{}
	case client.Spec.NodeName == "" || server.Spec.NodeName == "":
		doubt := "the client is on the host network, and passes if it runs on the server's Node"
		return Decision{Answer: Maybe, Reason: OwnNode, Doubt: doubt}
	}
	return Decision{Answer: answerOf(client.Spec.NodeName == server.Spec.NodeName), Reason: OwnNode}
}

// EndOf returns a Pod as an end of a connection in one IP family.
func (x *Index) EndOf(pod *corev1.Pod, ipv6 bool) End {
	end := End{Pod: pod, IP: netip.IPv4Unspecified()}
	if ipv6 {
		end.IP = netip.IPv6Unspecified()
	}
	if x.snap.IsUndeployed(pod) {
		return end // its address is made up
	}
	for _, listed := range resolve.PodIPs(pod) {
		if ip, err := netip.ParseAddr(listed); err == nil && ip.Is6() == ipv6 {
			end.IP = ip
		}
	}
	return end
}

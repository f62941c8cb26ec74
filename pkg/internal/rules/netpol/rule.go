package netpol

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Rule is an ingress or an egress rule. No ports means any port, and no peers any peer.
type Rule struct {
	Policy *networkingv1.NetworkPolicy
	Ports  []networkingv1.NetworkPolicyPort
	Peers  []Peer
	// position is its index among the policy's rules of one direction.
	position int
}

// Peer is an entry of a rule's from or to.
type Peer struct {
	networkingv1.NetworkPolicyPeer
	pods, namespaces selector
}

func rulesOf(policy *networkingv1.NetworkPolicy, direction Direction) []*Rule {
	var rules []*Rule
	if direction == Ingress {
		for i, rule := range policy.Spec.Ingress {
			rules = append(rules, &Rule{policy, rule.Ports, lists.Map(rule.From, peerOf), i})
		}
		return rules
	}
	for i, rule := range policy.Spec.Egress {
		rules = append(rules, &Rule{policy, rule.Ports, lists.Map(rule.To, peerOf), i})
	}
	return rules
}

func peerOf(written networkingv1.NetworkPolicyPeer) Peer {
	return Peer{written, selectorOf(written.PodSelector), selectorOf(written.NamespaceSelector)}
}

func protocolOf(port networkingv1.NetworkPolicyPort) corev1.Protocol {
	return cmp.Or(ptr.Deref(port.Protocol, ""), corev1.ProtocolTCP)
}

func isWide(port networkingv1.NetworkPolicyPort) bool { return port.Port == nil || port.EndPort != nil }

// covers reports whether the rule is for a port that the server declares under these names.
func (r *Rule) covers(port Port, names []string) bool {
	return len(r.Ports) == 0 || slices.ContainsFunc(r.Ports, func(listed networkingv1.NetworkPolicyPort) bool {
		switch {
		case protocolOf(listed) != port.Protocol:
			return false
		case listed.Port == nil:
			return true
		case listed.Port.Type == intstr.String:
			return slices.Contains(names, listed.Port.StrVal)
		}
		return listed.Port.IntVal <= port.Number && port.Number <= ptr.Deref(listed.EndPort, listed.Port.IntVal)
	})
}

// admits decides whether one of a rule's peers is this end.
func (x *Index) admits(rule *Rule, end End) Decision {
	if len(rule.Peers) == 0 {
		return Decision{Answer: Yes, Reason: BySelector, Policy: rule.Policy}
	}
	var best Decision
	for _, peer := range rule.Peers {
		decision := Decision{Reason: BySelector, Policy: rule.Policy}
		if peer.IPBlock != nil {
			decision.Answer = inBlock(peer.IPBlock, end.IP)
			decision.Reason = ByAddress
		} else {
			decision.Answer = x.selects(peer, rule.Policy.Namespace, end)
		}
		if decision.Answer > best.Answer || decision.Answer == Yes && decision.Reason == BySelector {
			best = decision
		}
	}
	switch {
	case best.Answer != Maybe:
	case best.Reason == BySelector && end.Pod.Spec.HostNetwork:
		best.Doubt = "NetworkPolicy/" + rule.Policy.Name + " has a label by which OpenShift admits the host network"
	case best.Reason == ByAddress:
		best.Doubt = "NetworkPolicy/" + rule.Policy.Name + " selects by address, and the address is not known"
	default:
		best.Doubt = "NetworkPolicy/" + rule.Policy.Name + " selects by the labels of namespace " + end.Pod.Namespace +
			", which were not read"
	}
	return best
}

func (x *Index) selects(peer Peer, policyNamespace string, end End) Answer {
	switch {
	case end.Pod != nil && end.Pod.Spec.HostNetwork && slices.ContainsFunc(peer.namespaces, isOpenShiftGroup):
		return Maybe
	case !end.selectable() || !peer.pods.matches(end.Pod.Labels):
		return No
	case peer.NamespaceSelector != nil:
		return x.namespaceMatches(peer.namespaces, end.Pod.Namespace)
	}
	// A peer with neither selector is refused by the API.
	return answerOf(peer.PodSelector != nil && end.Pod.Namespace == policyNamespace)
}

// isOpenShiftGroup recognizes the labels of the namespace in which OpenShift puts host-network Pods for
// policies.
func isOpenShiftGroup(r requirement) bool {
	return strings.HasPrefix(r.Key, "policy-group.network.openshift.io/") ||
		r.Key == "network.openshift.io/policy-group"
}

// namespaceMatches reads the Namespace only if its name is not enough to decide.
func (x *Index) namespaceMatches(wanted selector, name string) Answer {
	byName := map[string]string{corev1.LabelMetadataName: name}
	var rest selector
	for _, r := range wanted {
		if r.Key != corev1.LabelMetadataName {
			rest = append(rest, r)
		} else if !holds(r, byName) {
			return No
		}
	}
	if len(rest) == 0 {
		return Yes
	}
	labels, known := x.namespaceLabels(name)
	if !known {
		return Maybe
	}
	return answerOf(rest.matches(labels))
}

func (x *Index) namespaceLabels(name string) (labels map[string]string, known bool) {
	if labels, changed := x.relabeled[name]; changed {
		return labels, true
	}
	namespace := snapshot.Get[snapshot.Object](x.snap, kinds.Namespace, "", name)
	if namespace == nil {
		x.snap.Want(snapshot.Scope{Kind: kinds.Namespace, Name: name})
		return nil, false
	}
	return namespace.GetLabels(), true
}

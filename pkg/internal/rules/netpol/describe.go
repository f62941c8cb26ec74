package netpol

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// policiesNamed is how many policies a finding names.
const policiesNamed = 3

func (p Port) String() string { return fmt.Sprintf("%d/%s", p.Number, p.Protocol) }

// Named returns the policies that a finding names.
func (i Isolation) Named() []*networkingv1.NetworkPolicy { return i.Sample(policiesNamed) }

// String names the first few policies, and counts the rest.
func (i Isolation) String() string {
	names := snapshot.Names(i.Named())
	if more := i.Count() - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return prose.Agree(i.Count(), "NetworkPolicy/", "NetworkPolicies ") + prose.List(names)
}

// PortsAdmitted says which ports the ingress rules of a policy cover.
func PortsAdmitted(policy *networkingv1.NetworkPolicy) string {
	var ports []string
	for _, rule := range policy.Spec.Ingress {
		ports = append(ports, lists.Map(rule.Ports, portText)...)
	}
	return cmp.Or(prose.Few(ports), "nothing")
}

func portText(port networkingv1.NetworkPolicyPort) string {
	text := "any"
	if port.Port != nil {
		text = port.Port.String()
	}
	if port.EndPort != nil {
		text += fmt.Sprintf("-%d", *port.EndPort)
	}
	return text + "/" + string(protocolOf(port))
}

// PortsText says which ports the rule covers.
func (r *Rule) PortsText() string {
	return cmp.Or(prose.Few(lists.Map(r.Ports, portText)), "any port")
}

// PeersText says whom the rule names.
func (r *Rule) PeersText() string {
	return cmp.Or(prose.Few(lists.Map(r.Peers, Peer.String)), "anyone")
}

func (p Peer) String() string {
	switch {
	case p.IPBlock != nil && len(p.IPBlock.Except) > 0:
		return p.IPBlock.CIDR + " except " + prose.Few(p.IPBlock.Except)
	case p.IPBlock != nil:
		return p.IPBlock.CIDR
	case p.NamespaceSelector == nil:
		return cmp.Or(p.pods.String(), "the Pods of its own namespace")
	}
	pods := cmp.Or(p.pods.String(), "any Pod")
	if names := p.namespaceNames(); names != nil && len(p.namespaces) == 1 {
		return pods + " in namespace " + strings.Join(names, " or ")
	}
	if len(p.namespaces) == 0 {
		return pods + " in any namespace"
	}
	return pods + " in namespaces with " + p.namespaces.String()
}

// namespaceNames returns the only namespaces that the peer's selector can match, or nil.
func (p Peer) namespaceNames() []string {
	byName, _ := lists.Find(p.namespaces, func(r requirement) bool {
		return r.Key == corev1.LabelMetadataName && !isNegative(r)
	})
	return byName.Values
}

// failing says what labels have in place of what a selector asks for.
func (s selector) failing(labels map[string]string) string {
	var has []string
	for _, r := range s {
		value, present := labels[r.Key]
		switch {
		case holds(r, labels):
		case present:
			has = append(has, r.Key+"="+value)
		default:
			has = append(has, "no label "+r.Key)
		}
	}
	return prose.Few(slices.Compact(has))
}

// FirstRulesFor returns as many of RulesFor as a finding names.
func (i Isolation) FirstRulesFor(server *corev1.Pod, port Port) []*Rule {
	return slices.Compact(first(i.RulesFor(server, port), policiesNamed))
}

package netpol

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Gap is the connections from one client workload to one Service that one direction denies.
type Gap struct {
	Direction Direction
	// Server names the Service in a policy's name, and Selector is its selector, if it has one.
	Server   string
	Selector map[string]string
	// ForAll is true if the fix is to admit every Pod, and not only these clients. It is for Ingress alone.
	ForAll bool

	Clients, Servers []End
	Ports            []Port
	// First is the first connection that was added.
	First Connection

	clientSet, serverSet map[End]bool
}

// Add adds a denied connection.
func (g *Gap) Add(connection Connection) {
	if g.IsEmpty() {
		g.First = connection
		g.clientSet = map[End]bool{}
		g.serverSet = map[End]bool{}
	}
	if !g.clientSet[connection.Client] {
		g.clientSet[connection.Client] = true
		g.Clients = append(g.Clients, connection.Client)
	}
	if !g.serverSet[connection.Server] {
		g.serverSet[connection.Server] = true
		g.Servers = append(g.Servers, connection.Server)
	}
	if !slices.Contains(g.Ports, connection.Port) {
		g.Ports = append(g.Ports, connection.Port)
	}
}

// IsEmpty reports whether nothing is denied.
func (g *Gap) IsEmpty() bool { return len(g.Clients) == 0 }

// Opening is the smallest set of new policies that lets some denied connections through.
type Opening struct {
	Policies []*networkingv1.NetworkPolicy
	// Obstacle says why there are no policies, and what to do about it.
	Obstacle string
	Warnings []string
}

// Open returns policies that let the connections of the gaps through, and no
// other client. They select only Pods that are isolated already.
func (x *Index) Open(client string, gaps []*Gap) Opening {
	o := &opener{Index: x, client: client}
	for _, gap := range lists.Filter(gaps, func(gap *Gap) bool { return !gap.IsEmpty() }) {
		o.open(gap)
	}
	if o.Obstacle != "" {
		return Opening{Obstacle: o.Obstacle}
	}
	for _, policy := range o.Policies {
		policy.Name = uniqueName(policy)
	}
	return o.Opening
}

type opener struct {
	*Index
	Opening
	client string
}

func (o *opener) open(gap *Gap) {
	subjects, peers := o.clientSide(gap), o.serverSide(gap)
	client := o.client
	if gap.Direction == Ingress {
		subjects, peers = peers, subjects
	}
	policyNamespace := subjects.ends[0].Pod.Namespace
	belongs := subjects.mayMatch
	subjects.mayMatch = func(pod *corev1.Pod) bool { return belongs(pod) && len(o.Isolating(gap.Direction, pod)) > 0 }
	var named []networkingv1.NetworkPolicyPeer
	if gap.ForAll {
		client = "all"
		everything := &metav1.LabelSelector{}
		named = append(named, networkingv1.NetworkPolicyPeer{PodSelector: everything, NamespaceSelector: everything})
	} else {
		named = o.peersFor(peers, policyNamespace)
	}
	ports := lists.Map(gap.Ports, func(port Port) networkingv1.NetworkPolicyPort {
		return networkingv1.NetworkPolicyPort{Protocol: &port.Protocol, Port: ptr.To(intstr.FromInt32(port.Number))}
	})
	for _, selected := range o.pick(subjects) {
		policy := o.policyFor(policyNamespace, selected, gap.Direction)
		policy.Name = "allow-" + client + "-to-" + gap.Server
		if gap.Direction == Egress {
			rule := networkingv1.NetworkPolicyEgressRule{To: named, Ports: ports}
			policy.Spec.Egress = append(policy.Spec.Egress, rule)
		} else {
			rule := networkingv1.NetworkPolicyIngressRule{From: named, Ports: ports}
			policy.Spec.Ingress = append(policy.Spec.Ingress, rule)
		}
	}
}

// side is the clients or the servers of a gap.
type side struct {
	ends     []End
	usual    map[string]string
	mayMatch func(*corev1.Pod) bool
}

// clientSide treats all Pods of the client's workload as the client.
func (o *opener) clientSide(gap *Gap) side {
	own := gap.Clients[0].Pod
	namespace := o.snap.Namespace(own.Namespace)
	workloadOf := func(pod *corev1.Pod) *snapshot.Workload {
		if workload := namespace.WorkloadOf(pod); workload != nil || len(pod.OwnerReferences) == 0 {
			return workload
		}
		return namespace.Workload(pod.OwnerReferences[0].Kind, pod.OwnerReferences[0].Name) // see PodOf
	}
	return side{ends: gap.Clients, mayMatch: func(pod *corev1.Pod) bool {
		return workloadOf(pod) == workloadOf(own) ||
			slices.ContainsFunc(gap.Clients, func(client End) bool { return client.Pod == pod })
	}}
}

func (o *opener) serverSide(gap *Gap) side {
	return side{ends: gap.Servers, usual: gap.Selector, mayMatch: func(pod *corev1.Pod) bool {
		if len(gap.Selector) > 0 {
			return snapshot.Matches(gap.Selector, pod.Labels)
		}
		namespace := o.snap.Namespace(pod.Namespace)
		return slices.ContainsFunc(gap.Servers, func(server End) bool {
			return server.Pod != nil && namespace.WorkloadOf(server.Pod) == namespace.WorkloadOf(pod)
		})
	}}
}

// pick returns selectors for the ends that selectors can see. They are all in one namespace.
func (o *opener) pick(s side) []selector {
	pods := lists.Map(lists.Filter(s.ends, End.selectable), func(end End) *corev1.Pod { return end.Pod })
	if len(pods) == 0 {
		return nil
	}
	namespace := o.snap.Namespace(pods[0].Namespace)
	picked, stuck := picker{namespace, s.usual, s.mayMatch}.selectors(pods)
	if stuck != nil {
		name := "the client"
		if workload := namespace.WorkloadOf(stuck); workload != nil {
			name = workload.Ref.String()
		}
		o.Obstacle = fmt.Sprintf("No label tells %s from other Pods in %s and stays the same after a deploy. "+
			"Give it one of its own, and trace again.", name, namespace.Name)
	}
	return picked
}

func (o *opener) peersFor(s side, policyNamespace string) []networkingv1.NetworkPolicyPeer {
	var peers []networkingv1.NetworkPolicyPeer
	for _, selected := range o.pick(s) {
		peer := networkingv1.NetworkPolicyPeer{PodSelector: selected.written()}
		if end, _ := lists.Find(s.ends, End.selectable); end.Pod.Namespace != policyNamespace {
			peer.NamespaceSelector = selector{equals(corev1.LabelMetadataName, end.Pod.Namespace)}.written()
		}
		peers = append(peers, peer)
	}
	listed := map[netip.Addr]bool{}
	for _, end := range s.ends {
		switch {
		case end.selectable() || listed[end.IP]:
			continue
		case !end.IP.IsValid() || end.IP.IsUnspecified():
			o.Obstacle = "Add a rule for this port with an ipBlock, since the peer is " + endText(end) +
				". Which one is not known here."
			continue
		case end.Pod != nil:
			o.warn("A host-network Pod is named by its Node's address, which all else on that Node shares.")
		}
		listed[end.IP] = true
		block := &networkingv1.IPBlock{CIDR: netip.PrefixFrom(end.IP, end.IP.BitLen()).String()}
		peers = append(peers, networkingv1.NetworkPolicyPeer{IPBlock: block})
	}
	return peers
}

// policyFor returns the new policy for these Pods, so that DNS and a Service share one.
func (o *opener) policyFor(namespace string, selected selector, direction Direction) *networkingv1.NetworkPolicy {
	for _, policy := range o.Policies {
		same := selectorOf(&policy.Spec.PodSelector).String() == selectorOf(selected.written()).String()
		if same && policy.Namespace == namespace && policy.Spec.PolicyTypes[0] == direction {
			return policy
		}
	}
	policy := &networkingv1.NetworkPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: networkingv1.SchemeGroupVersion.String(), Kind: "NetworkPolicy"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace},
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: *selected.written(), PolicyTypes: []Direction{direction},
		},
	}
	o.Policies = append(o.Policies, policy)
	return policy
}

func (o *opener) warn(warning string) {
	if !slices.Contains(o.Warnings, warning) {
		o.Warnings = append(o.Warnings, warning)
	}
}

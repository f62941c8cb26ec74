package netpol

import (
	"fmt"
	"net/netip"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// This file tells which Pods policies treat alike, so that one of them can be judged for all.

// distinctions are all that the policies which were read can see of a Pod's labels and address.
type distinctions struct {
	labels map[indexKey]bool
	blocks map[netip.Prefix]bool
}

// Likeness returns a text that is the same for two ends, if only the names of their ports can tell them apart.
func (x *Index) Likeness(end End) string {
	if likeness, known := x.likenesses[end]; known {
		return likeness
	}
	seen := snapshot.Once(x.snap, readDistinctions)
	likeness := fmt.Sprintln(end.IP.Is6(), end.IP.IsUnspecified(), seen.narrowestBlock(end.IP))
	if pod := end.Pod; pod != nil {
		labels := lists.Filter(keysOfLabels(pod.Labels), func(label indexKey) bool { return seen.labels[label] })
		likeness += fmt.Sprintln(pod.Namespace, pod.Spec.HostNetwork, x.MeshOf(pod), labels)
	}
	x.likenesses[end] = likeness
	return likeness
}

// narrowestBlock decides which of all the blocks hold an address, since two blocks that overlap are nested.
func (d distinctions) narrowestBlock(ip netip.Addr) netip.Prefix {
	for bits := ip.BitLen(); bits >= 0 && len(d.blocks) > 0; bits-- {
		if block, _ := ip.Prefix(bits); d.blocks[block] {
			return block
		}
	}
	return netip.Prefix{}
}

func readDistinctions(snap *snapshot.Snapshot) distinctions {
	d := distinctions{labels: map[indexKey]bool{}, blocks: map[netip.Prefix]bool{}}
	for _, policy := range snapshot.List[*networkingv1.NetworkPolicy](snap, kinds.NetworkPolicy, "") {
		d.addSelector(selectorOf(&policy.Spec.PodSelector))
		for _, rule := range slices.Concat(rulesOf(policy, Ingress), rulesOf(policy, Egress)) {
			for _, peer := range rule.Peers {
				d.addPeer(peer)
			}
		}
	}
	for _, kind := range slices.Concat(kinds.OtherPolicies, kinds.OtherClusterPolicies) {
		for _, policy := range snapshot.List[*unstructured.Unstructured](snap, kind, "") {
			d.addSelector(readOther(policy).pods)
		}
	}
	return d
}

func (d distinctions) addSelector(s selector) {
	for _, r := range s {
		for _, label := range keysOfRequirement(r) {
			d.labels[label] = true
		}
	}
}

func (d distinctions) addPeer(peer Peer) {
	d.addSelector(peer.pods)
	if peer.IPBlock != nil {
		for _, block := range prefixes(append([]string{peer.IPBlock.CIDR}, peer.IPBlock.Except...)...) {
			d.blocks[block.Masked()] = true
		}
	}
}

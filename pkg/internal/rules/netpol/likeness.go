package netpol

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// This file tells which Pods policies treat alike, so that one of them can be judged for all.

// distinctions are all that the policies of one namespace can see of a Pod, beyond its namespace and its ports.
type distinctions struct {
	labelKeys map[string]bool
	blocks    map[netip.Prefix]bool
}

// Likeness returns a text that is the same for two ends, if the policies of some namespaces cannot tell them apart.
func (x *Index) Likeness(end End, namespaces ...string) string {
	var likeness strings.Builder
	for _, namespace := range namespaces {
		seen := x.distinctionsIn(namespace)
		fmt.Fprintln(&likeness, end.IP.Is6(), end.IP.IsUnspecified(), seen.narrowestBlock(end.IP))
		if end.Pod == nil {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(end.Pod.Labels)) {
			if seen.labelKeys[key] {
				fmt.Fprintln(&likeness, key, end.Pod.Labels[key])
			}
		}
	}
	if pod := end.Pod; pod != nil {
		fmt.Fprintln(&likeness, pod.Namespace, pod.Spec.HostNetwork, x.MeshOf(pod))
		for _, container := range snapshot.LongRunning(&pod.Spec) {
			fmt.Fprintln(&likeness, container.Ports)
		}
	}
	return likeness.String()
}

// narrowestBlock decides which of all the blocks hold an address, since two blocks that overlap are nested.
func (d *distinctions) narrowestBlock(ip netip.Addr) netip.Prefix {
	for bits := ip.BitLen(); bits >= 0 && len(d.blocks) > 0; bits-- {
		if block, _ := ip.Prefix(bits); d.blocks[block] {
			return block
		}
	}
	return netip.Prefix{}
}

func (x *Index) distinctionsIn(namespace string) *distinctions {
	if known := x.distinctions[namespace]; known != nil {
		return known
	}
	d := &distinctions{labelKeys: map[string]bool{}, blocks: map[netip.Prefix]bool{}}
	for _, policy := range snapshot.List[*networkingv1.NetworkPolicy](x.snap, kinds.NetworkPolicy, namespace) {
		d.addSelector(selectorOf(&policy.Spec.PodSelector))
		for _, rule := range slices.Concat(rulesOf(policy, Ingress), rulesOf(policy, Egress)) {
			for _, peer := range rule.Peers {
				d.addPeer(peer)
			}
		}
	}
	for _, other := range x.othersFor(namespace) {
		d.addSelector(other.pods)
	}
	x.distinctions[namespace] = d
	return d
}

func (d *distinctions) addSelector(s selector) {
	for _, r := range s {
		d.labelKeys[r.Key] = true
	}
}

func (d *distinctions) addPeer(peer Peer) {
	d.addSelector(peer.pods)
	if peer.IPBlock != nil {
		for _, block := range prefixes(append([]string{peer.IPBlock.CIDR}, peer.IPBlock.Except...)...) {
			d.blocks[block.Masked()] = true
		}
	}
}

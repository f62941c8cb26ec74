package netpol

import (
	"net/netip"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/text/lists"
)

// The ranges in which Pods and Nodes usually have their addresses. They are used if an address is not known.
var (
	usualIPv4 = prefixes("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")
	usualIPv6 = prefixes("fc00::/7", "2000::/3")
	// We assume that a block within one of these ranges is meant for the cluster.
	rareIPv4 = prefixes("100.64.0.0/10", "240.0.0.0/4")
)

// prefixes leaves out what does not parse, and so would be refused by the API.
func prefixes(cidrs ...string) []netip.Prefix {
	var parsed []netip.Prefix
	for _, cidr := range cidrs {
		if prefix, err := netip.ParsePrefix(cidr); err == nil {
			parsed = append(parsed, prefix)
		}
	}
	return parsed
}

// inBlock decides whether an address, as End has it, is in a block.
func inBlock(block *networkingv1.IPBlock, ip netip.Addr) Answer {
	cidr, err := netip.ParsePrefix(block.CIDR)
	if err != nil {
		return No
	}
	if !ip.IsValid() {
		return Maybe
	}
	except := prefixes(block.Except...)
	if !ip.IsUnspecified() {
		return rangeInBlock(netip.PrefixFrom(ip, ip.BitLen()), cidr, except)
	}
	usual := usualIPv6
	if ip.Is4() {
		usual = usualIPv4
	}
	answers := lists.Map(usual, func(addresses netip.Prefix) Answer { return rangeInBlock(addresses, cidr, except) })
	rare := ip.Is4() && slices.ContainsFunc(rareIPv4, func(outer netip.Prefix) bool { return encloses(outer, cidr) })
	if rare || slices.Min(answers) != slices.Max(answers) {
		return Maybe
	}
	return answers[0]
}

// rangeInBlock is Yes if all of a range is in the block, and No if none is.
func rangeInBlock(addresses, cidr netip.Prefix, except []netip.Prefix) Answer {
	excepted := slices.ContainsFunc(except, func(outer netip.Prefix) bool { return encloses(outer, addresses) })
	switch {
	case excepted || !cidr.Overlaps(addresses):
		return No
	case encloses(cidr, addresses) && !slices.ContainsFunc(except, addresses.Overlaps):
		return Yes
	}
	return Maybe
}

func encloses(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

// Package dns works out what a name means to a Pod: by its hosts file, its
// resolver's search path, and the records that the cluster's DNS makes of Services.
package dns

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/text/lists"
)

// defaultDomain is the domain of nearly every cluster.
const defaultDomain = "cluster.local"

// clusterNdots is what the kubelet sets for a Pod that uses the cluster's DNS.
const clusterNdots = 5

// Config is a Pod's resolv.conf, as the kubelet writes it.
type Config struct {
	// Policy is the one in effect: ClusterFirst, Default or None.
	Policy corev1.DNSPolicy
	// Nameservers are those of dnsConfig. They come after the policy's own.
	Nameservers []string
	// Search leaves out the Node's own domains, which are not known.
	Search []string
	Ndots  int
	// Protocol is what queries are sent by.
	Protocol corev1.Protocol
}

// forExternalName is how the target of an ExternalName is resolved: as a full name, without a search path.
var forExternalName = Config{}

func (c Config) isForExternalName() bool { return c.Policy == "" }

// ConfigOf returns the resolv.conf of a Pod.
func ConfigOf(pod *corev1.Pod, domain string) Config {
	config := Config{Policy: policyOf(&pod.Spec), Ndots: 1, Protocol: corev1.ProtocolUDP}
	if config.Policy == corev1.DNSClusterFirst {
		config.Search = []string{pod.Namespace + ".svc." + domain, "svc." + domain, domain}
		config.Ndots = clusterNdots
	}
	own := ptr.Deref(pod.Spec.DNSConfig, corev1.PodDNSConfig{})
	config.Nameservers = own.Nameservers
	for _, suffix := range own.Searches {
		suffix = canonical(suffix)
		if suffix != "" && !slices.Contains(config.Search, suffix) {
			config.Search = append(config.Search, suffix)
		}
	}
	for _, option := range own.Options {
		ndots, err := strconv.Atoi(ptr.Deref(option.Value, ""))
		switch {
		case option.Name == "ndots" && err == nil:
			config.Ndots = ndots
		case option.Name == "use-vc":
			config.Protocol = corev1.ProtocolTCP
		}
	}
	return config
}

// Likeness returns a text that is the same for two Pods, if they resolve all names but their own in the same way.
func Likeness(pod *corev1.Pod) string {
	likeness := fmt.Sprintln(pod.Namespace, pod.Spec.DNSPolicy, pod.Spec.HostNetwork, runsAlpine(pod))
	if pod.Spec.DNSConfig != nil || len(pod.Spec.HostAliases) > 0 {
		likeness += fmt.Sprintln(ConfigOf(pod, ""), pod.Spec.HostAliases)
	}
	return likeness
}

func policyOf(spec *corev1.PodSpec) corev1.DNSPolicy {
	switch policy := cmp.Or(spec.DNSPolicy, corev1.DNSClusterFirst); {
	case policy == corev1.DNSClusterFirstWithHostNet:
		return corev1.DNSClusterFirst
	case policy == corev1.DNSClusterFirst && spec.HostNetwork:
		return corev1.DNSDefault
	default:
		return policy
	}
}

func canonical(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

// Candidates returns the names that a resolver tries, in order.
func (c Config) Candidates(name string) []string {
	if strings.HasSuffix(name, ".") {
		return []string{canonical(name)}
	}
	var searched []string
	for _, suffix := range c.Search {
		searched = append(searched, canonical(name)+"."+suffix)
	}
	if c.triesAsIsFirst(name) {
		return append([]string{canonical(name)}, searched...)
	}
	return append(searched, canonical(name))
}

// triesAsIsFirst reports whether a name is tried before the search path. Alpine's resolver then tries nothing else.
func (c Config) triesAsIsFirst(name string) bool { return strings.Count(name, ".") >= c.Ndots }

// HostsEntry looks a name up in the hosts file that the kubelet writes. That file
// gives the Pod's own name its own address, whatever Service has that name too.
func HostsEntry(pod *corev1.Pod, name, domain string) (alias netip.Addr, own bool) {
	name = strings.ToLower(name)
	hostname := cmp.Or(pod.Spec.Hostname, pod.Name)
	full := hostname + "." + pod.Spec.Subdomain + "." + pod.Namespace + ".svc." + domain
	if !pod.Spec.HostNetwork && (name == hostname || name == full) {
		return netip.Addr{}, true
	}
	if name == "localhost" {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), false
	}
	for _, entry := range pod.Spec.HostAliases {
		listed := slices.Contains(lists.Map(entry.Hostnames, strings.ToLower), name)
		if ip, err := netip.ParseAddr(entry.IP); err == nil && listed {
			return ip, false
		}
	}
	return netip.Addr{}, false
}

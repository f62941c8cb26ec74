package resolve

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	netutils "k8s.io/utils/net"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Port is a port on a backend.
type Port = report.EndpointPort

// Address is one IP address as an API lists it.
type Address struct {
	// Pod is empty unless the address refers to a Pod of the Service's namespace.
	Pod   string
	IP    string
	Ready bool
	Ports []Port
}

// Backend identifies what is behind the address. Both addresses of a dual-stack Pod share it.
func (a Address) Backend() string { return cmp.Or(a.Pod, a.IP) }

// PortFor returns the port of the address to which the proxy sends the traffic of a Service port.
// It joins the two by name and protocol, never by number.
func (a Address) PortFor(port corev1.ServicePort) (target Port, serves bool) {
	return lists.Find(a.Ports, func(p Port) bool { return p.Name == port.Name && p.Protocol == string(port.Protocol) })
}

// Serves reports whether the proxy would use the address for a Service port.
func (a Address) Serves(port corev1.ServicePort) bool {
	_, serves := a.PortFor(port)
	return serves
}

// Addresses is the content of one API for one Service. An address may stand in it twice.
type Addresses []Address

// Ready counts the distinct ready backends, with or without ports.
func (list Addresses) Ready() int { return list.count(func(Address) bool { return true }) }

// ReadyOn counts the distinct backends that are ready on a Service port.
func (list Addresses) ReadyOn(port corev1.ServicePort) int {
	return list.count(func(a Address) bool { return a.Serves(port) })
}

// ReadyOnEvery returns the count on the emptiest port of a Service.
func (list Addresses) ReadyOnEvery(service *corev1.Service) int {
	least := list.Ready()
	for _, port := range service.Spec.Ports {
		least = min(least, list.ReadyOn(port))
	}
	return least
}

func (list Addresses) count(counts func(Address) bool) int {
	backends := map[string]bool{}
	for _, address := range list {
		if address.Ready && counts(address) {
			backends[address.Backend()] = true
		}
	}
	return len(backends)
}

// Receiving returns the backends that get traffic from a Service.
func (list Addresses) Receiving(service *corev1.Service) map[string]bool {
	backends := make(map[string]bool, len(list))
	for _, address := range list {
		if address.Ready && (len(address.Ports) > 0 || len(service.Spec.Ports) == 0) {
			backends[address.Backend()] = true
		}
	}
	return backends
}

// ByBackend groups the addresses by what is behind them.
func (list Addresses) ByBackend() map[string]Addresses {
	grouped := make(map[string]Addresses, len(list))
	for _, address := range list {
		grouped[address.Backend()] = append(grouped[address.Backend()], address)
	}
	return grouped
}

// Resolution says what the addresses amount to, ready or not.
func (list Addresses) Resolution() report.Resolution {
	switch {
	case slices.ContainsFunc(list, func(a Address) bool { return len(a.Ports) > 0 }):
		return report.ResolvesToAddressesAndPorts
	case len(list) > 0:
		return report.ResolvesToAddressesOnly
	}
	return report.ResolvesToNothing
}

// Listing sums up the addresses of one backend.
func (list Addresses) Listing() *report.Listing {
	listing := &report.Listing{Presence: report.PresenceAbsent}
	for _, address := range list {
		if address.Ready {
			listing.Presence = report.PresenceReady
		} else if listing.Presence == report.PresenceAbsent {
			listing.Presence = report.PresenceNotReady
		}
		listing.Addresses = append(listing.Addresses, address.IP)
		listing.Ports = append(listing.Ports, address.Ports...)
	}
	slices.Sort(listing.Addresses)
	slices.SortFunc(listing.Ports, func(a, b Port) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Protocol, b.Protocol))
	})
	listing.Addresses, listing.Ports = slices.Compact(listing.Addresses), slices.Compact(listing.Ports)
	return listing
}

// FamilyOf returns the family of an IP address.
func FamilyOf(ip string) corev1.IPFamily {
	if strings.Contains(ip, ":") {
		return corev1.IPv6Protocol
	}
	return corev1.IPv4Protocol
}

// Families returns the IP families of a Service, first one first, or nil if it takes any.
func Families(service *corev1.Service) []corev1.IPFamily {
	if len(service.Spec.IPFamilies) == 0 && service.Spec.ClusterIP != "" && !IsHeadless(service) {
		return []corev1.IPFamily{FamilyOf(service.Spec.ClusterIP)}
	}
	return service.Spec.IPFamilies
}

// IsHeadless reports whether a Service has no cluster IP.
func IsHeadless(service *corev1.Service) bool { return service.Spec.ClusterIP == corev1.ClusterIPNone }

// PodIPs returns the addresses of a Pod, its primary one first.
func PodIPs(pod *corev1.Pod) []string {
	var ips []string
	for _, ip := range pod.Status.PodIPs {
		ips = append(ips, canonical(ip.IP))
	}
	if len(ips) == 0 && pod.Status.PodIP != "" {
		return []string{canonical(pod.Status.PodIP)}
	}
	return ips
}

// canonical returns the spelling in which the controllers write an address. People may
// write 2001:0db8:0:0:0:0:0:10 where the controllers write 2001:db8::10.
func canonical(ip string) string {
	if strict, err := netip.ParseAddr(ip); err == nil && strict.Is4() { // which has only one spelling
		return ip
	}
	if parsed := netutils.ParseIPSloppy(ip); parsed != nil {
		return parsed.String()
	}
	return ip
}

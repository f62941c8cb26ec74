package dns

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
)

// Zone is the records of a cluster.
type Zone struct {
	Snap *snapshot.Snapshot
	// Domain is the cluster's domain, or empty if that is not known.
	Domain string
}

// AssumedDomain returns the cluster's domain, or the usual one.
func (z Zone) AssumedDomain() string { return cmp.Or(z.Domain, DefaultDomain) }

// Record is what a full name stands for.
type Record struct {
	Name    string
	Service *corev1.Service
	// Backend is the Pod, or else the address, that a name under a Service picks out.
	Backend string
	// IP is set for a name that spells out an address, as 10-0-0-1.shop.pod.cluster.local does.
	IP netip.Addr
}

// lookUp returns the record of a full name.
func (z Zone) lookUp(name string) (record Record, found bool) {
	record = Record{Name: name}
	if rest, ok := strings.CutSuffix(name, ".pod."+z.AssumedDomain()); ok && strings.Count(rest, ".") == 1 {
		dashed, _, _ := strings.Cut(rest, ".")
		record.IP = undashed(dashed)
		return record, record.IP.IsValid()
	}
	rest, ok := strings.CutSuffix(name, ".svc."+z.AssumedDomain())
	labels := strings.Split(rest, ".")
	switch {
	case ok && len(labels) == 2:
		record.Service = z.service(labels[1], labels[0])
		return record, record.Service != nil
	case ok && len(labels) == 3:
		record.Service = z.service(labels[2], labels[1])
		record.Backend = z.hostsUnder(record.Service)[labels[0]]
		return record, record.Backend != ""
	}
	return record, false
}

func (z Zone) service(namespace, name string) *corev1.Service {
	if len(validation.IsDNS1123Label(namespace)) > 0 {
		return nil
	}
	// Most of the names on a search path are idle tries, not worth a note.
	z.Snap.Try(snapshot.In(kinds.Service, namespace))
	return snapshot.Get[*corev1.Service](z.Snap, kinds.Service, namespace, name)
}

// hostsUnder returns the backends of a Service, which may be nil, by their names
// under it. Those that are not ready are among them, though DNS leaves them out.
func (z Zone) hostsUnder(service *corev1.Service) map[string]string {
	if service == nil || service.Spec.Type == corev1.ServiceTypeExternalName {
		return nil
	}
	for _, kind := range []kinds.Kind{kinds.Pod, kinds.EndpointSlice, kinds.Endpoints} {
		z.Snap.Try(snapshot.In(kind, service.Namespace))
	}
	hosts := map[string]string{}
	add := func(hostname, ip string, target *corev1.ObjectReference) {
		backend := ip
		if target != nil && target.Kind == kinds.Pod.Kind {
			backend = target.Name
		}
		hosts[cmp.Or(hostname, dashed(ip))] = backend
	}
	namespace := z.Snap.Namespace(service.Namespace)
	for _, slice := range namespace.SlicesOf(service.Name) {
		for _, endpoint := range slice.Endpoints {
			if len(endpoint.Addresses) > 0 {
				add(ptr.Deref(endpoint.Hostname, ""), endpoint.Addresses[0], endpoint.TargetRef)
			}
		}
	}
	written := snapshot.Get[*corev1.Endpoints](z.Snap, kinds.Endpoints, service.Namespace, service.Name)
	if written != nil {
		for _, subset := range written.Subsets {
			for _, address := range slices.Concat(subset.Addresses, subset.NotReadyAddresses) {
				add(address.Hostname, address.IP, address.TargetRef)
			}
		}
	}
	for _, pod := range namespace.PodsMatching(service.Spec.Selector) {
		hostname, subdomain := z.hostnameOf(pod)
		if hostname != "" && subdomain == service.Name {
			hosts[hostname] = pod.Name
		} else if ips := resolve.PodIPs(pod); len(ips) > 0 && !z.Snap.IsUndeployed(pod) {
			hosts[dashed(ips[0])] = pod.Name
		}
	}
	return hosts
}

// hostnameOf fills in what a StatefulSet's controller would, for a Pod that stands in for a real one.
func (z Zone) hostnameOf(pod *corev1.Pod) (hostname, subdomain string) {
	owner := metav1.GetControllerOfNoCopy(pod)
	if pod.Spec.Subdomain == "" && owner != nil && owner.Kind == kinds.StatefulSet.Kind {
		if set := snapshot.Get[*appsv1.StatefulSet](z.Snap, kinds.StatefulSet, pod.Namespace, owner.Name); set != nil {
			return pod.Name, set.Spec.ServiceName
		}
	}
	return pod.Spec.Hostname, pod.Spec.Subdomain
}

func dashed(ip string) string { return strings.NewReplacer(".", "-", ":", "-").Replace(ip) }

func undashed(label string) netip.Addr {
	ip, err := netip.ParseAddr(strings.ReplaceAll(label, "-", "."))
	if err != nil {
		ip, _ = netip.ParseAddr(strings.ReplaceAll(label, "-", ":"))
	}
	return ip
}

// Server returns the Service of the cluster's DNS, or nil if it is not to be seen.
func (z Zone) Server() *corev1.Service {
	for _, namespace := range []string{metav1.NamespaceSystem, "openshift-dns"} {
		if !z.Snap.Try(snapshot.In(kinds.Service, namespace)) {
			return nil
		}
		for _, name := range serverNames {
			if service := snapshot.Get[*corev1.Service](z.Snap, kinds.Service, namespace, name); service != nil {
				return service
			}
		}
	}
	return nil
}

var serverNames = []string{"kube-dns", "coredns", "rke2-coredns-rke2-coredns", "dns-default"}

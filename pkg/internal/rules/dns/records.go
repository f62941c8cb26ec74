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

// Record is what a full name stands for.
type Record struct {
	Name    string
	Service *corev1.Service
	// Backend is the Pod, or else the address, that a name under a Service picks out.
	Backend string
	// IP is set for a name that spells out an address, as 10-0-0-1.shop.pod.cluster.local does.
	IP netip.Addr
	// Port is set for an SRV record, such as _http._tcp.web.shop.svc.cluster.local.
	Port *corev1.ServicePort
}

// lookUp returns the record of a full name.
func (z *Zone) lookUp(name string) (record Record, found bool) {
	record = Record{Name: name}
	if rest, ok := strings.CutSuffix(name, ".pod."+z.Domain()); ok && strings.Count(rest, ".") == 1 {
		dashed, _, _ := strings.Cut(rest, ".")
		record.IP = addressFromDashes(dashed)
		return record, record.IP.IsValid()
	}
	rest, ok := strings.CutSuffix(name, ".svc."+z.Domain())
	labels := strings.Split(rest, ".")
	switch {
	case ok && len(labels) == 2:
		record.Service = z.service(labels[1], labels[0])
		return record, record.Service != nil
	case ok && len(labels) == 3:
		record.Service = z.service(labels[2], labels[1])
		record.Backend = z.hostsUnder(record.Service)[labels[0]]
		return record, record.Backend != ""
	case ok && len(labels) == 4:
		record.Service = z.service(labels[3], labels[2])
		record.Port = portOfSRV(record.Service, labels[0]+"."+labels[1])
		return record, record.Port != nil
	}
	return record, false
}

// portOfSRV returns the port of a Service, which may be nil, that a prefix such as _http._tcp names.
func portOfSRV(service *corev1.Service, prefix string) *corev1.ServicePort {
	if service == nil {
		return nil
	}
	for i, port := range service.Spec.Ports {
		if port.Name != "" && prefix == srvPrefix(port) {
			return &service.Spec.Ports[i]
		}
	}
	return nil
}

func srvPrefix(port corev1.ServicePort) string {
	return "_" + port.Name + "._" + strings.ToLower(string(port.Protocol))
}

func (z *Zone) service(namespace, name string) *corev1.Service {
	service := z.snap.Service(namespace, name)
	if service == nil && !z.passive && len(validation.IsDNS1123Label(namespace)) == 0 {
		// Most names on a search path are not expected to exist, so this needs no note.
		z.snap.Try(snapshot.In(kinds.Service, namespace))
	}
	return service
}

// hostsUnder returns the backends of a Service, which may be nil, by their names
// under it. Those that are not ready are among them, though DNS leaves them out.
func (z *Zone) hostsUnder(service *corev1.Service) map[string]string {
	if service == nil || service.Spec.Type == corev1.ServiceTypeExternalName {
		return nil
	}
	if hosts, known := z.hosts[service]; known {
		return hosts
	}
	for _, kind := range []kinds.Kind{kinds.Pod, kinds.EndpointSlice, kinds.Endpoints} {
		z.snap.Try(snapshot.In(kind, service.Namespace))
	}
	hosts := map[string]string{}
	z.hosts[service] = hosts
	add := func(hostname, ip string, target *corev1.ObjectReference) {
		backend := ip
		if target != nil && target.Kind == kinds.Pod.Kind {
			backend = target.Name
		}
		hosts[cmp.Or(hostname, dashed(ip))] = backend
	}
	namespace := z.snap.Namespace(service.Namespace)
	for _, slice := range namespace.SlicesOf(service.Name) {
		for _, endpoint := range slice.Endpoints {
			if len(endpoint.Addresses) > 0 {
				add(ptr.Deref(endpoint.Hostname, ""), endpoint.Addresses[0], endpoint.TargetRef)
			}
		}
	}
	written := snapshot.Get[*corev1.Endpoints](z.snap, kinds.Endpoints, service.Namespace, service.Name)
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
		} else if ips := resolve.PodIPs(pod); len(ips) > 0 && !z.snap.IsUndeployed(pod) {
			hosts[dashed(ips[0])] = pod.Name
		}
	}
	return hosts
}

// hostnameOf fills in what a StatefulSet's controller would, for a Pod that stands in for a real one.
func (z *Zone) hostnameOf(pod *corev1.Pod) (hostname, subdomain string) {
	owner := metav1.GetControllerOfNoCopy(pod)
	if pod.Spec.Hostname != pod.Name && owner != nil && owner.Kind == kinds.StatefulSet.Kind {
		if set := snapshot.Get[*appsv1.StatefulSet](z.snap, kinds.StatefulSet, pod.Namespace, owner.Name); set != nil {
			return pod.Name, set.Spec.ServiceName
		}
	}
	return pod.Spec.Hostname, pod.Spec.Subdomain
}

func dashed(ip string) string { return strings.NewReplacer(".", "-", ":", "-").Replace(ip) }

func addressFromDashes(label string) netip.Addr {
	ip, err := netip.ParseAddr(strings.ReplaceAll(label, "-", "."))
	if err != nil {
		ip, _ = netip.ParseAddr(strings.ReplaceAll(label, "-", ":"))
	}
	return ip
}

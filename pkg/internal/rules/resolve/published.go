package resolve

import (
	"cmp"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"
)

// The values of a slice's managed-by label that Kubernetes' own controllers set.
const (
	SliceController  = "endpointslice-controller.k8s.io"
	MirrorController = "endpointslicemirroring-controller.k8s.io"
)

// ManagedBy returns the slices that a controller wrote.
func ManagedBy(all []*discoveryv1.EndpointSlice, controller string) []*discoveryv1.EndpointSlice {
	return lists.Filter(all, func(slice *discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] == controller
	})
}

// FromEndpoints returns the addresses in an Endpoints object, which may be nil.
func FromEndpoints(endpoints *corev1.Endpoints) Addresses {
	if endpoints == nil {
		return nil
	}
	var list Addresses
	for _, subset := range endpoints.Subsets {
		var ports []Port
		for _, port := range subset.Ports {
			ports = append(ports, PortOf(port))
		}
		for i, address := range slices.Concat(subset.Addresses, subset.NotReadyAddresses) {
			ready := i < len(subset.Addresses)
			list = append(list, newAddress(endpoints.Namespace, address.TargetRef, address.IP, ready, ports))
		}
	}
	return list
}

// PortOf returns a port of an Endpoints object.
func PortOf(port corev1.EndpointPort) Port {
	return Port{Name: port.Name, Port: port.Port, Protocol: string(cmp.Or(port.Protocol, corev1.ProtocolTCP))}
}

// FromSlices returns the addresses in EndpointSlices.
func FromSlices(all []*discoveryv1.EndpointSlice) Addresses {
	var list Addresses
	for _, slice := range all {
		if slice.AddressType == discoveryv1.AddressTypeFQDN { // the proxy ignores these
			continue
		}
		var ports []Port
		for _, port := range slice.Ports {
			if port.Port != nil {
				protocol := ptr.Deref(port.Protocol, corev1.ProtocolTCP)
				name := ptr.Deref(port.Name, "")
				ports = append(ports, Port{Name: name, Port: *port.Port, Protocol: string(protocol)})
			}
		}
		for _, endpoint := range slice.Endpoints {
			if len(endpoint.Addresses) > 0 { // the proxy uses only the first
				ready := ptr.Deref(endpoint.Conditions.Ready, true)
				address := newAddress(slice.Namespace, endpoint.TargetRef, endpoint.Addresses[0], ready, ports)
				list = append(list, address)
			}
		}
	}
	return list
}

func newAddress(namespace string, target *corev1.ObjectReference, ip string, ready bool, ports []Port) Address {
	address := Address{IP: canonical(ip), Ready: ready, Ports: ports}
	if target != nil && target.Kind == kinds.Pod.Kind && cmp.Or(target.Namespace, namespace) == namespace {
		address.Pod = target.Name
	}
	return address
}

// Mirrorable reports whether the mirroring controller copies an Endpoints object into slices.
func Mirrorable(endpoints *corev1.Endpoints) bool {
	return endpoints.Labels[discoveryv1.LabelSkipMirror] != "true" && !IsElectionLock(endpoints)
}

// LeaderAnnotation holds the lock of a leader election.
const LeaderAnnotation = "control-plane.alpha.kubernetes.io/leader"

// IsElectionLock reports whether Endpoints are used for leader election. They
// change every few seconds, so the mirroring controller skips them.
func IsElectionLock(endpoints *corev1.Endpoints) bool {
	_, locked := endpoints.Annotations[LeaderAnnotation]
	return locked
}

// Usable returns the addresses of the families that a Service has.
func Usable(service *corev1.Service, list Addresses) Addresses {
	families := Families(service)
	if len(families) == 0 {
		return list
	}
	return lists.Filter(list, func(a Address) bool { return slices.Contains(families, FamilyOf(a.IP)) })
}

//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// This file reads what the controllers published without the plugin's help.

// entry is one address of one API.
type entry struct {
	pod, ip string
	ready   bool
	ports   []string
}

func portKey(name string, number int32, protocol string) string {
	return fmt.Sprintf("%s:%s:%d", name, protocol, number)
}

func podOf(target *corev1.ObjectReference) string {
	return cmp.Or(target, &corev1.ObjectReference{}).Name
}

func (l *lab) endpoints(namespace string) map[string][]entry {
	l.t.Helper()
	list, err := l.client.CoreV1().Endpoints(namespace).List(l.t.Context(), metav1.ListOptions{})
	l.must(err)
	byService := map[string][]entry{}
	for _, endpoints := range list.Items {
		byService[endpoints.Name] = nil
		for _, subset := range endpoints.Subsets {
			var ports []string
			for _, port := range subset.Ports {
				ports = append(ports, portKey(port.Name, port.Port, string(port.Protocol)))
			}
			for i, address := range slices.Concat(subset.Addresses, subset.NotReadyAddresses) {
				byService[endpoints.Name] = append(byService[endpoints.Name],
					entry{podOf(address.TargetRef), address.IP, i < len(subset.Addresses), ports})
			}
		}
	}
	return byService
}

func (l *lab) slices(namespace string) map[string][]entry {
	l.t.Helper()
	version := "v1"
	if l.Minor < 21 {
		version = "v1beta1"
	}
	data, err := l.client.Discovery().RESTClient().Get().AbsPath("/apis/discovery.k8s.io", version, "namespaces",
		namespace, "endpointslices").DoRaw(l.t.Context())
	l.must(err)
	var list discoveryv1.EndpointSliceList
	l.must(json.Unmarshal(data, &list))
	byService := map[string][]entry{}
	for _, slice := range list.Items {
		var ports []string
		for _, port := range slice.Ports {
			ports = append(ports, portKey(*port.Name, *port.Port, string(*port.Protocol)))
		}
		name := slice.Labels[discoveryv1.LabelServiceName]
		entries := byService[name]
		for _, endpoint := range slice.Endpoints {
			entries = append(entries,
				entry{
					podOf(endpoint.TargetRef), endpoint.Addresses[0], ptr.Deref(endpoint.Conditions.Ready, true), ports,
				})
		}
		byService[name] = entries
	}
	return byService
}

// readyOnEveryPort counts as kube-proxy would.
func (l *lab) readyOnEveryPort(namespace, name string) int {
	l.t.Helper()
	service, err := l.client.CoreV1().Services(namespace).Get(l.t.Context(), name, metav1.GetOptions{})
	l.must(err)
	published := l.endpoints
	if l.Minor >= 19 {
		published = l.slices
	}
	entries := published(namespace)[name]
	count := func(prefix string) int {
		backends := map[string]bool{}
		for _, e := range entries {
			if e.ready && (prefix == "" || slices.ContainsFunc(e.ports, func(port string) bool {
				return strings.HasPrefix(port, prefix)
			})) {
				backends[cmp.Or(e.pod, e.ip)] = true
			}
		}
		return len(backends)
	}
	least := count("")
	for _, port := range service.Spec.Ports {
		least = min(least, count(port.Name+":"+string(port.Protocol)+":"))
	}
	return least
}

func (l *lab) awaitReady(namespace, name string, want int) {
	l.t.Helper()
	l.eventually(func() string {
		got := l.readyOnEveryPort(namespace, name)
		return complain(got == want, "%s/%s has %d ready addresses on every port, want %d", namespace, name, got, want)
	})
}

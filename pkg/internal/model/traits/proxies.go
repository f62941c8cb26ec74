// Package traits tells what a container, a label or a port is for, by the names
// and numbers that are in common use. Each question has one table here, so that
// all checks give the same answer to it.
package traits

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// proxy describes a container that runs beside an application and passes traffic on.
type proxy struct {
	// intercepts is true if it may take over the Pod's incoming traffic.
	intercepts bool
	// mesh names the service mesh that it belongs to, if any.
	mesh string
	// mayBeApplication is true if the name is also common for a Pod's main container.
	mayBeApplication bool
}

// proxies are known by the name of their container.
var proxies = map[string]proxy{
	"istio-proxy":                  {intercepts: true, mesh: "Istio"},
	"linkerd-proxy":                {intercepts: true, mesh: "Linkerd"},
	"consul-dataplane":             {intercepts: true, mesh: "Consul"},
	"consul-connect-envoy-sidecar": {intercepts: true, mesh: "Consul"},
	"envoy-sidecar":                {intercepts: true, mesh: "Consul"},
	"kuma-sidecar":                 {intercepts: true, mesh: "Kuma"},
	"envoy":                        {intercepts: true, mayBeApplication: true},
	"daprd":                        {},
	"queue-proxy":                  {},
	"vault-agent":                  {},
	"cloud-sql-proxy":              {},
	"cloudsql-proxy":               {},
}

// isProxy reports whether a container is certainly a proxy, so that its ports are not the application's.
func isProxy(container *corev1.Container) bool {
	known, found := proxies[container.Name]
	return found && !known.mayBeApplication
}

func intercepts(container *corev1.Container) bool { return proxies[container.Name].intercepts }

// MeshOf names the service mesh whose proxy runs in a Pod, or returns "".
func MeshOf(spec *corev1.PodSpec) string {
	for _, container := range snapshot.LongRunning(spec) {
		if mesh := proxies[container.Name].mesh; mesh != "" {
			return mesh
		}
	}
	return ""
}

// IsBehindProxy reports whether a proxy may take connections before the application gets them.
// A Pod that has only the proxy is a gateway, and the proxy is its application.
func IsBehindProxy(spec *corev1.PodSpec) bool {
	containers := snapshot.LongRunning(spec)
	return len(containers) > 1 && slices.ContainsFunc(containers, intercepts)
}

// Applications returns the containers of a Pod that keep running and are not proxies.
// If it has only proxies, it returns those.
func Applications(spec *corev1.PodSpec) []*corev1.Container {
	containers := snapshot.LongRunning(spec)
	own := lists.Filter(containers, func(container *corev1.Container) bool { return !isProxy(container) })
	if len(own) == 0 {
		return containers
	}
	return own
}

// IsMeshPort reports whether a port is one that Istio, Kuma or Linkerd opens for itself.
// Istio's ambient mode does so in a Pod that has no proxy container.
func IsMeshPort(number int32) bool {
	return number >= 15000 && number < 15100 || slices.Contains([]int32{4140, 4143, 4190, 4191}, number)
}

package netpol

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// TunnelPorts are where Istio's ambient mode and Linkerd may deliver the traffic of any port.
var TunnelPorts = []Port{{15008, corev1.ProtocolTCP}, {4143, corev1.ProtocolTCP}}

// mesh is how a service mesh shows on a Pod.
type mesh struct {
	name, container string
	// label, with one of values, on a Pod or its namespace asks for the mesh.
	label  string
	values []string
	// sidecarless meshes leave the Pod as it is, so the label is all there is to see.
	sidecarless bool
}

var meshes = []mesh{
	{name: "Istio", container: "istio-proxy", label: "istio-injection", values: []string{"enabled"}},
	{name: "Istio", label: "istio.io/dataplane-mode", values: []string{"ambient"}, sidecarless: true},
	{name: "Linkerd", container: "linkerd-proxy"},
	{name: "Consul", container: "consul-dataplane"},
	{name: "Kuma", container: "kuma-sidecar", label: "kuma.io/sidecar-injection", values: []string{"enabled"}},
}

// MeshOf names the service mesh that carries a Pod's traffic, or returns "".
func (x *Index) MeshOf(pod *corev1.Pod) string {
	if !(End{Pod: pod}).selectable() {
		return ""
	}
	var namespaceLabels map[string]string
	if namespace := snapshot.Get[snapshot.Object](x.snap, kinds.Namespace, "", pod.Namespace); namespace != nil {
		namespaceLabels = namespace.GetLabels()
	}
	containers := snapshot.LongRunning(&pod.Spec)
	for _, m := range meshes {
		isProxy := func(c *corev1.Container) bool { return c.Name == m.container }
		if !m.sidecarless && slices.ContainsFunc(containers, isProxy) {
			return m.name
		}
		value, own := pod.Labels[m.label]
		if !own {
			value = namespaceLabels[m.label]
		}
		// A Pod that runs has its sidecar, if it ever got one.
		if slices.Contains(m.values, value) && (m.sidecarless || x.snap.IsUndeployed(pod)) {
			return m.name
		}
	}
	return ""
}

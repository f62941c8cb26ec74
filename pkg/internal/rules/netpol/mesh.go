package netpol

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
)

// TunnelPorts are where Istio's ambient mode and Linkerd may deliver the traffic of any port.
var TunnelPorts = []Port{{15008, corev1.ProtocolTCP}, {4143, corev1.ProtocolTCP}}

// meshLabel is a label on a Pod or its namespace that asks for a service mesh.
type meshLabel struct {
	// An empty value stands for any.
	mesh, key, value string
	// sidecarless meshes leave the Pod as it is, so the label is all there is to see.
	sidecarless bool
}

var meshLabels = []meshLabel{
	{mesh: "Istio", key: "istio-injection", value: "enabled"},
	{mesh: "Istio", key: "istio.io/rev"},
	{mesh: "Istio", key: "sidecar.istio.io/inject", value: "true"},
	{mesh: "Istio", key: "istio.io/dataplane-mode", value: "ambient", sidecarless: true},
	{mesh: "Kuma", key: "kuma.io/sidecar-injection", value: "enabled"},
}

// MeshOf names the service mesh that carries a Pod's traffic, or returns "".
func (x *Index) MeshOf(pod *corev1.Pod) string {
	if !(End{Pod: pod}).selectable() {
		return ""
	}
	if mesh := traits.MeshOf(&pod.Spec); mesh != "" {
		return mesh
	}
	var namespaceLabels map[string]string
	if namespace := snapshot.Get[snapshot.Object](x.snap, kinds.Namespace, "", pod.Namespace); namespace != nil {
		namespaceLabels = namespace.GetLabels()
	}
	for _, m := range meshLabels {
		value, own := pod.Labels[m.key]
		if !own {
			value = namespaceLabels[m.key]
		}
		// A Pod that runs has its sidecar, if it ever got one.
		if value != "" && value == cmp.Or(m.value, value) && (m.sidecarless || x.snap.IsUndeployed(pod)) {
			return m.mesh
		}
	}
	return ""
}

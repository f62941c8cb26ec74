package consumers_test

import (
	"strings"
	"testing"
)

func TestLoadBalancers(t *testing.T) {
	const balanced = webPort + ", type: LoadBalancer"
	const pending = "web warning LoadBalancerPending"
	young := service("web, creationTimestamp: '"+now+"'", balanced)
	event := func(kind, reason string) string {
		return object("v1", "Event", "e, creationTimestamp: '"+now+"'", "type: "+kind+", reason: "+reason+
			", message: no addresses left, involvedObject: {kind: Service, name: web, uid: u}")
	}
	local := with(service("web", balanced+", externalTrafficPolicy: Local"),
		"status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}")
	node := func(label string) string { return object("v1", "Node", "node-a, labels: {"+label+": ''}", "") }
	run(t, []scenario{
		{name: "no provider", objects: deployed(service("web", balanced), pod), want: pending, mention: "MetalLB"},
		{name: "not deployed", objects: []string{service("web", balanced), pod}},
		{name: "new", objects: deployed(young, pod)},
		{
			name: "new and refused", want: pending, mention: "no addresses left",
			objects: deployed(young, pod, event("Warning", "AllocationFailed")),
		},
		{name: "another's warning", objects: deployed(young, pod, event("Warning", "FailedToUpdateEndpointSlices"))},
		{
			name:    "newly of that type",
			objects: deployed(service("web", balanced), pod, event("Normal", "EnsuringLoadBalancer")),
		},
		{name: "local", objects: deployed(local, pod, node("worker"))},
		{
			name: "local, on a Node that is left out", want: "web warning NoLocalEndpoints", isFixed: true,
			objects: deployed(local, pod, node("node.kubernetes.io/exclude-from-external-load-balancers")),
		},
		{
			name: "a local node port", want: "web info NoLocalEndpoints", mention: "node-a",
			objects: deployed(strings.Replace(local, "LoadBalancer", "NodePort", 1), pod, node("worker")),
		},
	})
}

func TestExternalNames(t *testing.T) {
	alias := func(target string) []string {
		spec := "spec: {type: ExternalName, externalName: " + target + "}"
		return deployed(web, pod, object("v1", "Service", "alias", spec))
	}
	run(t, []scenario{
		{name: "outside", objects: alias("db.example.com"), mention: `"externalName":"db.example.com"`},
		{name: "inside", objects: alias("web.shop.svc.cluster.local.")},
		{
			name: "gone", want: "alias error NameNotResolved", mention: `"status":"down"`,
			objects: alias("db.shop.svc.cluster.local"),
		},
		{name: "in a namespace that the dump lacks", objects: alias("db.data.svc.cluster.local")},
		{name: "not a full name", objects: alias("web.shop"), want: "alias warning NameNotResolved"},
		{name: "a host of the network", objects: alias("mainframe")},
	})
}

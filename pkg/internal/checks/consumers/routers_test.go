package consumers_test

import "testing"

const (
	notServed     = "web error RouteNotAccepted"
	maybeUnserved = "web warning RouteNotAccepted"
)

func TestGatewaysThatDoNotWork(t *testing.T) {
	site := judged(route("site", "{name: main}"), "type: Accepted, status: 'True'")
	saying := func(id, condition string) []string {
		return deployed(web, pod, site, with(gateway(id, ""), "status: {conditions: [{"+condition+"}]}"))
	}
	const noAddress = "type: Programmed, status: 'False', reason: AddressNotAssigned"
	elsewhere := []string{web, pod, route("site", "{name: main}"), gateway("edge/main", "")}
	run(t, []scenario{
		{name: "programmed", objects: saying("main", "type: Programmed, status: 'True'")},
		{name: "no address", objects: saying("main", noAddress), want: maybeUnserved, mention: "AddressNotAssigned"},
		{
			name: "new", objects: saying("main, creationTimestamp: '"+now+"'", noAddress),
			want: "web info RouteNotAccepted",
		},
		{
			name: "no controller", objects: saying("main", "type: Programmed, status: Unknown, reason: Pending"),
			want: maybeUnserved,
		},
		{name: "refused", objects: saying("main", "type: Accepted, status: 'False'"), want: notServed},
		{name: "a forgotten namespace", objects: deployed(elsewhere...), want: notServed, mention: "edge/main"},
		{name: "the same in manifests", objects: elsewhere, want: maybeUnserved, mention: "GatewayMissing"},
	})
}

func TestOpenShiftAdmission(t *testing.T) {
	const (
		admitted = "{conditions: [{type: Admitted, status: 'True'}]}"
		rejected = "{conditions: [{type: Admitted, status: 'False', reason: HostAlreadyClaimed}]}"
	)
	by := func(routers string) []string {
		return deployed(web, pod, object("route.openshift.io/v1", "Route", "site",
			"spec: {host: a.test, to: {name: web}}, status: {ingress: ["+routers+"]}"))
	}
	run(t, []scenario{
		{name: "admitted", objects: by(admitted)},
		{name: "rejected", objects: by(rejected), want: notServed, mention: "HostAlreadyClaimed"},
		{name: "by one of two", objects: by(admitted + ", " + rejected), want: maybeUnserved},
	})
}

func TestLoadBalancerThatSendsToNodes(t *testing.T) {
	targets := func(kind string) string {
		return ", annotations: {alb.ingress.kubernetes.io/target-type: " + kind + "}"
	}
	to := func(service, class, kind string) []string {
		return []string{service, pod, ingress("site"+targets(kind), "ingressClassName: "+class, "web:80")}
	}
	run(t, []scenario{
		{name: "no node port", objects: to(web, "alb", "instance"), want: notServed, mention: "NoNodePort"},
		{name: "a node port", objects: to(service("web", "type: NodePort, "+webPort), "alb", "instance")},
		{name: "to Pods", objects: to(web, "alb", "ip")},
		{name: "the Service says so", objects: to(service("web"+targets("ip"), webPort), "alb", "instance")},
		{name: "another controller", objects: to(web, "nginx", "instance")},
	})
}

func TestOpenShiftRouteToHandWrittenEndpoints(t *testing.T) {
	to := func(port string) []string {
		return deployed(
			object("v1", "Service", "web", "spec: {ports: [{port: 8080, targetPort: 80}]}"),
			object("v1", "Endpoints", "web", "subsets: [{addresses: [{ip: 192.0.2.10}], ports: [{port: 8080}]}]"),
			openShift("host: a.test, port: {targetPort: "+port+"}"))
	}
	run(t, []scenario{
		{name: "the port of the endpoints", objects: to("8080"), mention: `"kind":"Route"`},
		{name: "the unused targetPort", objects: to("80"), want: "web error RoutePortMissing", mention: "port 8080"},
	})
}

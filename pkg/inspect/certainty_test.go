package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestTraceIsCertainOnlyOfWhatItUnderstands(t *testing.T) {
	corefile := func(domain, plugin, more string) []any {
		text := ".:53 {\n kubernetes " + domain + "\n " + plugin + "\n}\n" + more
		config := object("v1", "ConfigMap", "coredns", "", fmt.Sprintf("data: {Corefile: %q}", text))
		return shop(placedIn("kube-system", config))
	}
	const usual = "cluster.local"
	antrea := object("crd.antrea.io/v1beta1", "ClusterNetworkPolicy", "deny", "", "spec: {priority: 1}")
	meshed := pod("client-0", "app=client", owner("apps/v1", "Deployment", "client"),
		"containers: [{name: app, image: app}, {name: istio-proxy, image: proxyv2}]", ready)
	onHost := clientWith("hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet, nodeName: node-b")
	fromGroup := func(key string) string {
		return networkPolicy("in", "podSelector: {matchLabels: {app: web}}, "+
			"ingress: [{from: [{namespaceSelector: {matchLabels: {"+key+": ''}}}]}]")
	}
	runWays(t, "deploy/client", []way{
		{"a usual Corefile", "wbe", corefile(usual, "cache 30", ""), "blocked: NameNotResolved", ""},
		{"another plugin", "wbe", corefile(usual, "etcd", ""), "unknown", "the Corefile has etcd"},
		{"a stub zone", "ldap.dc1", corefile(usual, "", "dc1 {\n}"), "unknown", "end in dc1"},
		{"a name outside that zone", "wbe", corefile(usual, "", "dc1 {\n}"), "blocked: NameNotResolved", ""},
		{"a typo in the domain", "", corefile("cluster.locl", "", ""), "blocked: DNSMisconfigured", "cluster.locl"},
		{"another domain on purpose", "", corefile("cluster2.local", "", ""), "reachable", "svc.cluster2.local"},
		{"a search domain", "ldap", shop(clientWith("dnsConfig: {searches: [corp.example]}")), "unknown",
			"ldap.corp.example is tried too"},
		{"a mesh", "billing", shop(meshed), "unknown", "Istio may answer"},
		{"Antrea", "", shop(antrea), "unknown", "crd.antrea.io"},
		{"OpenShift's host network", "", shop(onHost, fromGroup("policy-group.network.openshift.io/host-network")),
			"unknown", "OpenShift"},
		{"any other label", "", shop(onHost, fromGroup("routers")), "blocked: PolicyDeniesIngress", ""},
	})
}

func TestTraceFindsCommonMistakes(t *testing.T) {
	mistyped := networkPolicy("web-in", "podSelector: {matchLabels: {app: wbe}}, ingress: [{}]")
	nodePort := service("web", "app=web", "type: NodePort, ports: [{port: 80, targetPort: 8080, nodePort: 30080}]")
	webPod := object("v1", "Pod", "lone", "labels: {app: web}",
		"spec: {containers: [{name: app, image: app, "+httpPort+"}]}, status: {podIP: 10.9.9.9, "+ready+"}")
	host := object("v1", "Node", "node-a", "", "status: {addresses: [{type: InternalIP, address: 192.0.2.1}]}")
	job := app{name: "migrate", kind: "Job", labels: "app=web", container: "args: [migrate]", pods: []string{ready}}
	runWays(t, "deploy/client", []way{
		{"a typo in a podSelector", "", shop(mistyped, admitOnly("api")), "blocked: PolicyDeniesIngress",
			"web-in selects app=wbe, not app=web"},
		{"a node port of a Pod", "10.9.9.9:30080", shop(nodePort, webPod), "blocked: PortNotOffered",
			"use web.default:80"},
		{"a node port of a name", "web:30080", shop(nodePort), "blocked: PortNotOffered", "is a node port"},
		{"a node port", "192.0.2.1:30080", shop(nodePort, host), "reachable", "a node port of Service default/web"},
		{"a Service's port on a Node", "192.0.2.1:80", shop(host), "unknown: PortNotOffered", "of type ClusterIP"},
		{"a Job among the backends", "", shop(job), "partial: SelectorTooBroad", "of which 1 cannot answer"},
	})
}

func TestAPodThatWaitsForItsOwnService(t *testing.T) {
	web := app{name: "web", labels: "app=web", container: "readinessProbe: {tcpSocket: {port: 8080}}"}
	web.pods = []string{unready}
	for line, want := range map[string]report.Reason{
		"waiting for web":                    report.ReasonWaitsForOwnService,
		"web: waiting for a license to load": "",
	} {
		headless := service("web", "app=web", "clusterIP: None, "+toHTTP)
		finding := explain(t, "web", web, headless, logOf("web-0", line)).Findings[0]
		isPatched := strings.Contains(string(finding.Fix.Patch), "publishNotReadyAddresses")
		if finding.Code != report.ReadinessProbeFailing || finding.Reason != want || isPatched != (want != "") {
			t.Errorf("%s: got %s", line, asJSON(finding))
		}
	}
}

func TestAPodThatAPolicyKeepsFromItsDatabase(t *testing.T) {
	api := app{name: "api", labels: "app=api", pods: []string{crashing}}
	objects := shop(api, service("api", "app=api", toHTTP), admitOnly("client"),
		logOf("api-0", "FATAL dial tcp 10.96.0.7:80: i/o timeout"))
	finding := explain(t, "api", objects...).Findings[0]
	if finding.Code != report.ContainerCrashing || !strings.Contains(finding.Fix.Summary, "Admit Deployment/api") {
		t.Errorf("explain: %s", asJSON(finding))
	}
	runWays(t, "deploy/client", []way{{"trace", "api", objects, "blocked: PolicyDeniesIngress", "api → web"}})
}

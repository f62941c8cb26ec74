package plugin_test

import "testing"

func TestPortsAndCountsOfECKManifests(t *testing.T) {
	resource := func(group, kind, spec string) string {
		return manifest(group+".k8s.elastic.co/v1", kind, "name: a", "spec: {version: 8.17.4, "+spec+"}")
	}
	exposing := func(port string) string { return "http: {service: {spec: {ports: [{name: https, " + port + "}]}}}" }
	fleet := func(port string) string {
		spec := "spec: {version: 8.17.4, fleetServerEnabled: true, deployment: {}, " + exposing(port) + "}"
		return manifest("agent.k8s.elastic.co/v1alpha1", "Agent", "name: a", spec)
	}
	apm := func(config string) string {
		return resource("apm", "ApmServer", "count: 1, config: {"+config+"}, "+exposing("port: 8300"))
	}
	learning := resource("elasticsearch", "Elasticsearch",
		"nodeSets: [{name: d, count: 1}, {name: ml, config: {node.roles: [ml]}}]")
	autoscaler := manifest("autoscaling.k8s.elastic.co/v1alpha1", "ElasticsearchAutoscaler", "name: a",
		"spec: {elasticsearchRef: {name: a}, policies: [{roles: [ml], resources: {nodeCount: {min: 0, max: 3}}}]}")
	for name, test := range map[string]struct{ input, service, want string }{
		"Fleet on 443":        {fleet("port: 443"), "a-agent-http", "degraded"},
		"an input of Fleet's": {fleet("port: 443, targetPort: 8200"), "a-agent-http", "healthy"},
		"APM on another port": {apm(""), "a-apm-http", "degraded"},
		"as its config says":  {apm("apm-server.host: '0.0.0.0:8300'"), "a-apm-http", "healthy"},
		"an empty node set":   {learning, "a-es-ml", "down"},
		"that is autoscaled":  {learning + autoscaler, "a-es-ml", "idle"},
	} {
		got := run(t, test.input, "explain", test.service, "-f", "-", "-o", "jsonpath={.services[0].status}")
		if got.stdout != test.want {
			t.Errorf("%s: got %+v, want %s", name, got, test.want)
		}
	}
}

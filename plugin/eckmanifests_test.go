package plugin_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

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
	toML := manifest("v1", "Service", "name: ml",
		"spec: {selector: {elasticsearch.k8s.elastic.co/statefulset-name: a-es-ml}, ports: [{port: 9200}]}")
	autoscaler := manifest("autoscaling.k8s.elastic.co/v1alpha1", "ElasticsearchAutoscaler", "name: a",
		"spec: {elasticsearchRef: {name: a}, policies: [{roles: [ml], resources: {nodeCount: {min: 0, max: 3}}}]}")
	for name, test := range map[string]struct{ input, service, want string }{
		"Fleet on 443":         {fleet("port: 443"), "a-agent-http", "degraded"},
		"an input of Fleet's":  {fleet("port: 443, targetPort: 8200"), "a-agent-http", "healthy"},
		"APM on another port":  {apm(""), "a-apm-http", "degraded"},
		"as its config says":   {apm("apm-server.host: '0.0.0.0:8300'"), "a-apm-http", "healthy"},
		"an empty node set":    {learning, "a-es-ml", "idle"},
		"and your own Service": {learning + toML, "ml", "down"},
		"which is autoscaled":  {learning + toML + autoscaler, "ml", "idle"},
		"that is autoscaled":   {learning + autoscaler, "a-es-ml", "idle"},
	} {
		got := run(t, test.input, "explain", test.service, "-f", "-", "-o", "jsonpath={.services[0].status}")
		if got.stdout != test.want {
			t.Errorf("%s: got %+v, want %s", name, got, test.want)
		}
	}
}

func TestChangesThatECKWillNotFinish(t *testing.T) {
	const (
		masters   = "{name: m, count: 3, config: {node.roles: [master]}}"
		data      = "{name: d, count: 2, config: {node.roles: [data_hot, data_content]}}"
		noRestart = "updateStrategy: {changeBudget: {maxUnavailable: 0}}"
		noChange  = "updateStrategy: {changeBudget: {maxUnavailable: 0, maxSurge: 0}}"
		stalled   = "ReconciliationStalled"
	)
	cluster := func(more string, edits ...string) string {
		spec := "spec: {version: 8.18.3, nodeSets: [" + masters + ", " + data + "], " + more + "}"
		text := manifest("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "name: logs", spec)
		return strings.NewReplacer(edits...).Replace(text)
	}
	kibana := func(version string) string {
		return manifest("kibana.k8s.elastic.co/v1", "Kibana", "name: ui",
			"spec: {version: "+version+", count: 1, elasticsearchRef: {name: logs}}")
	}
	old, dump := cluster(""), cluster("", "name: logs", deployedMark+"name: logs")
	moreMemory := "name: d, podTemplate: {spec: {containers: [" +
		"{name: elasticsearch, resources: {limits: {memory: 8Gi}}}]}},"
	storage := func(size string) string {
		return cluster("", "name: d,", "name: d, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, "+
			"spec: {storageClassName: disk, resources: {requests: {storage: "+size+"}}}}],")
	}
	class := func(body string) string { return manifest("storage.k8s.io/v1", "StorageClass", "name: disk", body) }
	fixed, growing := class("provisioner: a"), class("allowVolumeExpansion: true")
	paused := "name: logs, annotations: {eck.k8s.elastic.co/pause-orchestration: 'true'}"
	for name, test := range map[string]struct {
		before, change string
		status         int
		code           string
	}{
		"an upgrade without a budget": {old, cluster(noRestart, "8.18.3", "8.19.1"), 1, stalled},
		"more memory without one":     {cluster(noRestart), cluster(noRestart, "name: d,", moreMemory), 1, stalled},
		"more memory":                 {old, cluster("", "name: d,", moreMemory), 0, ""},
		"only the budget":             {old, cluster(noRestart), 0, ""},
		"more nodes":                  {old, cluster(noChange, "count: 2", "count: 4"), 0, ""},
		"a new name, with a surge":    {old, cluster(noRestart, "name: d,", "name: e,"), 0, ""},
		"a new name, without":         {old, cluster(noChange, "name: d,", "name: e,"), 1, stalled},
		"one master restarts at once": {
			cluster("", "count: 3", "count: 1"), cluster(noRestart, "count: 3", "count: 1", "8.18.3", "8.19.1"), 0, "",
		},
		"an upgrade behind a pause": {old, cluster("", "8.18.3", "8.19.1", "name: logs", paused), 0, "RolloutStuck"},
		"monitoring goes nowhere": {
			dump, cluster("monitoring: {metrics: {elasticsearchRefs: [{name: watch}]}}"), 1, "RefMissing",
		},
		"the content tier goes": {old, cluster("", ", data_content", ""), 1, "ResourceInvalid"},
		"it was never there": {
			cluster("", ", data_content", ""), cluster("", ", data_content", "", "count: 2", "count: 4"), 0, "",
		},
		"the data nodes go": {old, cluster("", ", "+data, ""), 1, stalled},
		"the image stays behind": {
			cluster("image: 'elasticsearch:8.18.3'"),
			cluster("image: 'elasticsearch:8.18.3'", "version: 8.18.3", "version: 8.19.1"), 1, "ImageVersionMismatch",
		},
		"a volume grows":         {storage("1Gi") + growing, storage("2Gi"), 0, ""},
		"a volume cannot":        {storage("1Gi") + fixed, storage("2Gi"), 1, stalled},
		"the change lets it":     {storage("1Gi") + fixed, storage("2Gi") + growing, 0, ""},
		"its class is not known": {storage("1Gi"), storage("2Gi"), 0, ""},
		"a typo in a container's name": {
			old, cluster("", "name: d,", strings.Replace(moreMemory, "elasticsearch", "es", 1)), 1, "PodCreationFailed",
		},
		"Kibana goes first":   {old + kibana("8.18.3"), kibana("8.19.1"), 1, "UpgradeHeldBack"},
		"Kibana goes with it": {old + kibana("8.18.3"), cluster("", "8.18.3", "8.19.1") + kibana("8.19.1"), 0, ""},
	} {
		result := explainWith(t, test.before, test.change)
		if got := comparison(t, result); result.status != test.status || !strings.Contains(got, test.code) {
			t.Errorf("%s: got %q, want exit %d with %q", name, got, test.status, test.code)
		}
	}
}

// The demo's cluster is on its way from 8.9.2 to 8.10.4, and one node has started at 8.10.4.
func TestARollbackInTheMiddleOfAnUpgrade(t *testing.T) {
	const sets = "nodeSets: [{name: master, count: 3, config: {node.roles: [master]}}, " +
		"{name: hot, count: 2, config: {node.roles: [data_hot, data_content]}}, " +
		"{name: ingest, count: 1, config: {node.roles: [ingest]}}]"
	for annotations, want := range map[string]string{
		"": "ECK does not downgrade from 8.10.4 to 8.9.2",
		"eck.k8s.elastic.co/disable-downgrade-validation: 'true'": "does not start with that data at 8.9.2",
	} {
		change := manifest("elasticsearch.k8s.elastic.co/v1", "Elasticsearch",
			"namespace: upgrade, name: logs, annotations: {"+annotations+"}", "spec: {version: 8.9.2, "+sets+"}")
		got := explainWith(t, readFile(t, "testdata/demo.yaml"), change)
		if got.status != 1 || !strings.Contains(got.stdout, want) {
			t.Errorf("with {%s}: got %s, want %q", annotations, comparison(t, got), want)
		}
	}
}

func TestATypoInTheVersionCanBeCorrected(t *testing.T) {
	const labels = "common.k8s.elastic.co/type: elasticsearch, elasticsearch.k8s.elastic.co/cluster-name: logs, " +
		"elasticsearch.k8s.elastic.co/version: 8.19.44"
	dump := strings.Replace(elasticsearch("8.19.44", "master"), "name: logs", deployedMark+"name: logs", 1) +
		manifest("v1", "Pod", deployedMark+"name: logs-es-a-0, labels: {"+labels+"}",
			"spec: {containers: [{name: elasticsearch}]}, status: {phase: Pending}")
	corrected := elasticsearch("8.19.4", "master")
	if got := explainWith(t, dump, corrected); got.status != 1 || !strings.Contains(got.stdout, "add the annotation") {
		t.Errorf("without the annotation: got %s", got.stdout)
	}
	const allowed = "annotations: {eck.k8s.elastic.co/disable-downgrade-validation: 'true'}, name: logs"
	if got := explainWith(t, dump, strings.Replace(corrected, "name: logs", allowed, 1)); got.status != 0 {
		t.Errorf("with it: got %s", comparison(t, got))
	}
}

func TestAChangeOfAResourceIsListedAsItWasWritten(t *testing.T) {
	got := explainWith(t, elasticsearch("8.18.3", "master"), elasticsearch("8.19.1", "master"))
	var result report.Services
	decode(t, got, &result)
	changes := result.Services[0].Changes
	if len(changes) != 1 || changes[0].Object.Kind != "Elasticsearch" || changes[0].Field != "spec.version" {
		t.Errorf("got %+v", changes)
	}
}

func TestThePodTemplatesOfAResource(t *testing.T) {
	cluster := func(metadata, podSpec string) string {
		return manifest("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", metadata+"name: logs",
			"spec: {version: 8.18.3, nodeSets: [{name: a, count: 2, podTemplate: {spec: {"+podSpec+"}}}]}")
	}
	const probe = "containers: [{name: elasticsearch, readinessProbe: {tcpSocket: {port: %s}}}]"
	const memory = "containers: [{name: elasticsearch, resources: {limits: {memory: %s}}}]"
	dump := cluster(deployedMark, "") +
		manifest("v1", "ServiceAccount", deployedMark+"namespace: default, name: default", "secrets: []") +
		manifest("v1", "Node", deployedMark+"name: n1", "spec: {}") +
		manifest("v1", "ResourceQuota", deployedMark+"namespace: default, name: all",
			"spec: {hard: {limits.memory: 6Gi}}")
	for podSpec, want := range map[string]string{
		"serviceAccountName: search":   "they need ServiceAccount search",
		"nodeSelector: {pool: search}": "no Node matches",
		fmt.Sprintf(probe, "web"):      "names port web",
		fmt.Sprintf(probe, "https"):    "",
		fmt.Sprintf(memory, "4Gi"):     "ResourceQuota all has no room",
		fmt.Sprintf(memory, "3Gi"):     "",
	} {
		got := explainWith(t, dump, cluster("", podSpec))
		if (got.status == 1) != (want != "") || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %s, want %q", podSpec, comparison(t, got), want)
		}
	}
}

func TestASecretThatAResourceOnlyNamesIsNotMadeByIt(t *testing.T) {
	const (
		secret  = "{apiVersion: v1, kind: Secret, metadata: {name: search-tls}, stringData: {tls.crt: x}}"
		cluster = `{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: logs}, spec: {
  version: 8.18.3, http: {tls: {certificate: {secretName: search-tls}}}, nodeSets: [{name: a, count: 1}]}}`
	)
	upgraded := strings.Replace(cluster, "8.18.3", "8.19.1", 1)
	verdict, text := gate(t, rendered(cluster, secret), rendered(upgraded))
	if !strings.HasPrefix(verdict, "exit 1") || !strings.Contains(text, "Secret search-tls, which the change deletes") {
		t.Errorf("got %s: %s", verdict, text)
	}
}

func TestTheServiceOfANodeSetComesBeforeItsPods(t *testing.T) {
	labels := func(set string) string {
		return "{common.k8s.elastic.co/type: elasticsearch, elasticsearch.k8s.elastic.co/cluster-name: logs, " +
			"elasticsearch.k8s.elastic.co/statefulset-name: logs-es-" + set + "}"
	}
	const owner = "ownerReferences: [{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, name: logs}]"
	dump := manifest("v1", "Service", deployedMark+"name: logs-es-new, "+owner+", labels: "+labels("new"),
		"spec: {clusterIP: None, selector: "+labels("new")+", ports: [{port: 9200}]}") +
		manifest("v1", "Pod", deployedMark+"name: logs-es-old-0, labels: "+labels("old"),
			"spec: {containers: [{name: elasticsearch}]}, status: {phase: Running, podIP: 10.0.0.1}")
	got := run(t, dump, "explain", "-f", "-", "-o", "jsonpath={.services[0].findings[0].message}")
	if want := "ECK has made no Pods for node set new of Elasticsearch/logs."; got.stdout != want {
		t.Errorf("got %+v, want %q", got, want)
	}
}

package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

func elasticsearch(name, metadata, spec, status string) string {
	return object("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", name, metadata,
		"spec: {"+spec+"}, status: {"+status+"}")
}

func esPod(name, version, status string) string {
	return barePod(name, "ES/cluster-name=logs,ES/version="+version, status)
}

func nodeSet(name, roles string) app {
	return app{
		name: "logs-es-" + name, kind: "StatefulSet", container: "ports: [{name: https, containerPort: 9200}]",
		labels: "ES/cluster-name=logs,ES/version=8.1.0,ES/statefulset-name=logs-es-" + name + ",ES/node-" +
			strings.ReplaceAll(roles, ",", ",ES/node-"),
	}
}

func TestRoleSelectors(t *testing.T) {
	asking := func(roles string) string {
		return service("web", "ES/cluster-name=logs,ES/node-"+roles, "ports: [{name: https, port: 9200}]")
	}
	const none = "down: error NoNodeWithRole"
	hot, warm := nodeSet("hot", "data=false,data_hot=true"), nodeSet("warm", "data=false,data_warm=true")
	runScenarios(t, []scenario{
		{
			"data, on two tiers", []any{asking("data=true"), hot, warm}, none,
			`No single label covers all these data nodes."}`,
		},
		{
			"a tier, on plain data nodes", []any{asking("data_hot=true"), nodeSet("data", "data=true,data_hot=false")},
			none, `node-data":"true"`,
		},
		{
			"hot is not warm", []any{asking("data_warm=true"), nodeSet("hot", "data_hot=true,data_warm=false")}, none,
			`select one that exists."}`,
		},
		{"a label that the stack is too old for", []any{asking("transform=false"), hot}, none, "needs stack 7.7.0"},
		{"no such role", []any{asking("coordinating=true"), hot}, none, "ECK has no such label"},
		{
			"a typo in the cluster's name",
			[]any{service("web", "ES/cluster-name=lgos,ES/node-data=false", "ports: [{port: 9200}]"), hot, warm},
			"down: error SelectorMismatch", `"readyAddressesAfter":4`,
		},
	})
}

func TestCertificateNames(t *testing.T) {
	with := func(tls string) []any {
		return []any{
			service("web", "ES/cluster-name=logs", "ports: [{name: https, port: 9200}]"), nodeSet("a", "data=true"),
			elasticsearch("logs", "", "http: {tls: {"+tls+"}}", ""),
		}
	}
	altName := func(name string) []any {
		return with("selfSignedCertificate: {subjectAltNames: [{dns: '" + name + "'}]}")
	}
	const missing = "degraded: warning CertificateNameMissing"
	runScenarios(t, []scenario{
		{"the bare name", altName("web"), "healthy", ""},
		{"another cluster domain", altName("web.default.svc.k8s.example"), "healthy", ""},
		{"a wildcard", altName("*.default.svc"), "healthy", ""},
		{"a wildcard covers one label", altName("*.svc"), missing, `[{"dns":"*.svc"},{"dns":"web.default.svc"}]`},
		{"TLS off", with("selfSignedCertificate: {disabled: true}"), "healthy", ""},
		{"an unread custom certificate", with("certificate: {secretName: mine}"), "healthy", ""},
		{
			"the transport port",
			[]any{
				service("web", "ES/cluster-name=logs", "ports: [{port: 9300}]"), with("")[2],
				app{name: "a", labels: "ES/cluster-name=logs", container: "ports: []"},
			}, "healthy", "",
		},
		{
			"a portless Service is offered one with the name it needs",
			[]any{service("web", "ES/cluster-name=logs", "clusterIP: None"), with("")[1], with("")[2]},
			"healthy: info HeadlessWithoutPorts", "web-client.default.svc",
		},
	})
}

func versions(t *testing.T, query inspect.VersionsQuery, documents ...any) *report.Versions {
	t.Helper()
	result, err := open(t, "", documents...).Versions(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestUpgrades(t *testing.T) {
	rolling := func(metadata, status, newPod string) []any {
		return []any{
			elasticsearch("logs", metadata, "version: 8.10.4", "version: 8.9.2, "+status), esPod("a", "8.9.2", ready),
			esPod("b", "8.10.4", newPod),
		}
	}
	predicate := func(name string) string {
		return "health: red, inProgressOperations: {upgrade: {nodes: [{name: a, predicate: " + name + "}]}}"
	}
	steady := func(desired, running string) []any {
		return []any{elasticsearch("logs", "", "version: "+desired, "version: "+running), esPod("a", running, ready)}
	}
	kibana := func(metadata, spec string, more ...any) []any {
		return append(more,
			object("kibana.k8s.elastic.co/v1", "Kibana", "logs", metadata, "spec: {version: 8.10.4, "+spec+"}"),
			barePod("kb", "kibana.k8s.elastic.co/name=logs,kibana.k8s.elastic.co/version=8.9.2", ready))
	}
	external := func(conf string) []any {
		return kibana("annotations: {association.k8s.elastic.co/es-conf: '"+conf+"'}",
			"elasticsearchRef: {secretName: cloud}")
	}
	replaced := func(when string) []any {
		resource := elasticsearch("logs", "", "version: 8.10.4",
			"version: 8.10.4, conditions: [{type: RunningDesiredVersion, lastTransitionTime: '"+when+"'}]")
		return []any{strings.Replace(resource, now, "2025-01-01T00:00:00Z", 1), esPod("a", "8.10.4", crashing)}
	}
	recreated := func(before string) []any {
		labels := "kibana.k8s.elastic.co/name=logs,kibana.k8s.elastic.co/version="
		replicaSet := func(name, version string) string {
			return object("apps/v1", "ReplicaSet", name, owner("apps/v1", "Deployment", "kb"),
				"spec: {replicas: 0, template: {metadata: {labels: "+set(labels+version)+"}}}")
		}
		return []any{
			object("kibana.k8s.elastic.co/v1", "Kibana", "logs", "",
				"spec: {version: 8.10.4}, status: {version: 8.10.4}"),
			app{name: "kb", labels: labels + "8.10.4", pods: []string{crashing}},
			strings.Replace(replicaSet("old", before), now, longAgo, 1), replicaSet("new", "8.10.4"),
		}
	}
	tests := map[string]struct {
		objects []any
		// want is the last resource's lowest version, state and findings.
		want string
	}{
		"red in a roll": {rolling("", predicate("one_master_at_a_time"), ready),
			"8.9.2 upgrading error ClusterHealthRed"},
		"a new Pod is starting": {
			rolling("", predicate("only_restart_healthy_node_if_green_or_yellow"), starting),
			"8.9.2 upgrading warning ClusterHealthRed",
		},
		"a new Pod crashes": {rolling("", "", crashing), "8.9.2 upgrading error UpgradeStalled"},
		"health blocks": {
			rolling("", predicate("only_restart_healthy_node_if_green_or_yellow"), ready),
			"8.9.2 upgrading error UpgradeStalled, error ClusterHealthRed",
		},
		"paused": {
			rolling("annotations: {eck.k8s.elastic.co/pause-orchestration: 'true'}", "", ready),
			"8.9.2 upgrading error UpgradeStalled",
		},
		"paused at rest": {
			[]any{
				elasticsearch("logs", "annotations: {eck.k8s.elastic.co/managed: 'false'}", "version: 8.9.2", ""),
				esPod("a", "8.9.2", ready),
			}, "8.9.2 steady",
		},
		"the last Pod does not come back": {replaced(justNow), "8.10.4 upgrading error UpgradeStalled"},
		"a crash long after an upgrade": {
			replaced("2025-06-01T00:00:00Z"), "8.10.4 steady error ContainerCrashing",
		},
		"Kibana crashes once recreated": {recreated("8.9.2"), "8.10.4 upgrading error UpgradeStalled"},
		"Kibana crashes at the same version": {
			recreated("8.10.4"), "8.10.4 steady error ContainerCrashing",
		},
		"a major from too far back": {
			steady("9.0.0", "8.17.4"), "8.17.4 upgrading error UnsupportedUpgradePath",
		},
		"a major from its gateway": {steady("9.0.0", "8.18.0"), "8.18.0 upgrading"},
		"a downgrade":              {steady("8.9.1", "8.9.2"), "8.9.2 upgrading error UnsupportedUpgradePath"},
		"a stale status": {
			[]any{elasticsearch("logs", "", "version: 8.10.4", "version: 8.9.2"), nodeSet("a", "data=true")},
			"8.1.0 upgrading warning StatusVersionStale",
		},
		"StatefulSets were not read": {
			[]any{elasticsearch("logs", "", "version: 8.10.4", "version: 8.9.2"), esPod("a", "8.10.4", ready)},
			"8.10.4 steady",
		},
		"a bad label": {
			append(steady("8.9.2", "8.9.2"), esPod("b", "v8.1", ready)), "8.9.2 steady warning UnparsableVersion",
		},
		"a snapshot sorts lower": {
			[]any{esPod("a", "8.15.0", ready), esPod("b", "8.15.0-SNAPSHOT", ready)}, "8.15.0-SNAPSHOT upgrading",
		},
		"no resource to ask": {[]any{esPod("a", "8.15.0", ready)}, "8.15.0 unknown"},
		"a patch level never holds": {
			kibana("", "elasticsearchRef: {name: logs}", steady("8.10.0", "8.10.0")...), "8.9.2 upgrading",
		},
		"a monitoring cluster elsewhere": {
			kibana("", "monitoring: {logs: {elasticsearchRefs: [{name: mon, namespace: a}]}}",
				elasticsearch("mon", "namespace: a", "version: 8.9.2", "version: 8.9.2")),
			"8.9.2 held-back error UpgradeHeldBack",
		},
		"a cluster outside ECK": {external(`{"version": "8.9.0"}`), "8.9.2 held-back warning UpgradeHeldBack"},
		"a serverless one":      {external(`{"version": "8.9.0", "serverless": true}`), "8.9.2 upgrading"},
		"AutoOps has no label": {
			[]any{
				pod("a", "autoops.k8s.elastic.co/policy-name=p,ES/name=logs", "",
					"containers: [{name: autoops-agent, image: 'elastic-agent/elastic-otel-collector-wolfi:9.2.1'}]",
					ready),
			},
			"9.2.1 unknown",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			resources := versions(t, inspect.VersionsQuery{}, test.objects...).Resources
			last := resources[len(resources)-1]
			if got := strings.TrimSpace(fmt.Sprintln(last.Lowest, last.State, gist(last.Findings))); got != test.want {
				t.Errorf("got %q, want %q\n%s", got, test.want, asJSON(last))
			}
		})
	}
}

// A StatefulSet reuses names, so by the time the command runs, a name may be that of a running node.
func TestLeftoverPodsAreNeverDeletedByName(t *testing.T) {
	const ours = "-l 'elasticsearch.k8s.elastic.co/cluster-name=logs,elasticsearch.k8s.elastic.co/version in "
	for want, finished := range map[string][]any{
		ours + "(8.9.2)' --field-selector status.phase=Failed": {
			esPod("b", "8.9.2", "phase: Failed"), esPod("c", "8.10.4", "phase: Succeeded"),
		},
		ours + "(8.1.0,8.9.2)' --field-selector 'status.phase!=Pending,status.phase!=Running,status.phase!=Unknown'": {
			esPod("b", "8.9.2", "phase: Failed"), esPod("c", "8.9.2", "phase: Failed"),
			esPod("d", "8.1.0", "phase: Succeeded"),
		},
	} {
		fix := versions(t, inspect.VersionsQuery{},
			append(finished, esPod("a", "8.10.4", ready))...).Resources[0].Findings[0].Fix
		if fix.Command != "kubectl -n default delete pods "+want ||
			!strings.Contains(asJSON(fix.Warnings), "current context") {
			t.Errorf("got %s\nwant %s", asJSON(fix), want)
		}
	}
}

func TestFloatingTagInATemplate(t *testing.T) {
	for tag, want := range map[string]string{
		"8.19": "steady ", "8.20": "upgrading 8.20.0", "8.19.5": "upgrading 8.19.5",
	} {
		objects := strings.Replace(app{name: "x", image: "kibana:8.19.4"}.String(), "kibana:8.19.4", "kibana:"+tag, 1)
		resource := versions(t, inspect.VersionsQuery{}, objects).Resources[0]
		if got := fmt.Sprint(resource.State, " ", resource.Desired); got != want || resource.Lowest != "8.19.4" {
			t.Errorf("%s: got %q at %s, want %q at 8.19.4", tag, got, resource.Lowest, want)
		}
	}
}

func TestVersionsFromImages(t *testing.T) {
	for image, want := range map[string]string{
		"docker.elastic.co/elasticsearch/elasticsearch:8.9.2": "Elasticsearch 8.9.2",
		"elasticsearch:1.0": "Elasticsearch 1.0.0",
		"bitnamilegacy/elasticsearch:8.17.4-debian-12-r4":              "Elasticsearch 8.17.4",
		"registry.example:5000/kibana-oss:v7.10.2@sha256:abc":          "Kibana 7.10.2",
		"docker.elastic.co/beats/filebeat-wolfi:9.0.0-SNAPSHOT":        "Beat 9.0.0-SNAPSHOT",
		"docker.elastic.co/elastic-agent/elastic-agent-ubi8:8.1.0-rc1": "Agent 8.1.0-rc1",
		"registry.example:5000/elasticsearch":                          "Elasticsearch ",
		"elasticsearch:latest":                                         "Elasticsearch ",
		"elasticsearch:20240101":                                       "Elasticsearch ",
		"logstash:142":                                                 "Logstash ",
		"elasticsearch@sha256:1234":                                    "Elasticsearch ",
		"fluentd-elasticsearch:2.4.0":                                  "",
		"prometheuscommunity/elasticsearch-exporter:v1.7.0":            "",
		"example/heartbeat:1.0.0":                                      "",
		"opensearchproject/opensearch:2.19.1":                          "",
	} {
		got := ""
		for _, resource := range versions(t, inspect.VersionsQuery{}, app{name: "x", image: image}).Resources {
			got += resource.Kind + " " + resource.Lowest
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", image, got, want)
		}
	}
}

func TestPlan(t *testing.T) {
	product := func(group, kind, label, name, version, spec string) string {
		return object(group+".k8s.elastic.co/v1", kind, name, "", "spec: {version: "+version+", "+spec+"}") +
			barePod(kind+name,
				fmt.Sprintf("%[1]s.k8s.elastic.co/%s=%s,%[1]s.k8s.elastic.co/version=%[4]s", group, label, name,
					version), ready)
	}
	stack := []any{
		product("kibana", "Kibana", "name", "a", "7.17.3", ""),
		product("elasticsearch", "Elasticsearch", "cluster-name", "a", "7.10.0",
			"monitoring: {metrics: {elasticsearchRefs: [{name: mon}]}}"),
		product("elasticsearch", "Elasticsearch", "cluster-name", "mon", "8.19.0", ""),
		product("enterprisesearch", "EnterpriseSearch", "name", "a", "7.17.0", ""),
	}
	plan := versions(t, inspect.VersionsQuery{Target: "9.1.3"}, stack...).Plan
	var steps []string
	for _, step := range plan.Steps {
		steps = append(steps, step.Resource.String()+" "+step.To)
	}
	want := "Elasticsearch/a 7.17.0, Elasticsearch/a 8.19.0, Kibana/a 8.19.0, Elasticsearch/mon 9.1.3, " +
		"Elasticsearch/a 9.1.3, Kibana/a 9.1.3"
	got := strings.Join(steps, ", ")
	if got != want || len(plan.Blockers) != 1 || !strings.Contains(plan.Blockers[0], "Enterprise Search ends") {
		t.Errorf("got %s with %q\nwant %s", got, plan.Blockers, want)
	}
	blockers := versions(t, inspect.VersionsQuery{Target: "8.18"}, stack...).Plan.Blockers
	if len(blockers) != 1 || !strings.Contains(blockers[0], "downgrade") {
		t.Errorf("got %q, want the downgrade of mon", blockers)
	}
}

func TestManifestsOfAWholeStack(t *testing.T) {
	resource := func(group, kind, spec string) string {
		return fmt.Sprintf("---\n{apiVersion: %s.k8s.elastic.co/v1, kind: %s, metadata: {name: a}, spec: {%s}}\n",
			group, kind, spec)
	}
	result, err := open(t, "1.34",
		resource("elasticsearch", "Elasticsearch", "version: 8.18.3, nodeSets: [{name: all, count: 3}]"),
		resource("kibana", "Kibana", "version: 8.19.4, count: 1, elasticsearchRef: {name: a}"),
		resource("apm", "ApmServer", "version: 8.18.4, count: 2, elasticsearchRef: {name: a}"),
		resource("agent", "Agent", "version: 8.18.3, fleetServerEnabled: true, deployment: {replicas: 4}"),
		resource("beat", "Beat", "version: 8.18.3, type: filebeat, daemonSet: {}"),
		resource("logstash", "Logstash",
			"version: 8.18.3, count: 1, services: [{name: beats, service: {spec: {ports: [{port: 5044}]}}}]"),
	).Explain(t.Context(), inspect.Query{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, service := range result.Services {
		got = append(got, strings.TrimSpace(fmt.Sprintln(service.Name, service.ReadyAddresses, gist(service.Findings))))
	}
	want := "a-agent-http 4; a-apm-http 2; a-es-all 3; a-es-http 3; a-es-internal-http 3; a-es-transport 3; " +
		"a-kb-http 0 error UpgradeHeldBack; a-ls-api 1; a-ls-beats 1"
	if strings.Join(got, "; ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "; "), want)
	}
}

// The Pods and Services that are predicted for a resource are those that the real operator made of it.
func TestStandInsEqualTheOperators(t *testing.T) {
	graph := func(path string) map[string]string {
		source, err := inspect.Files([]string{"../../testdata/cases/" + path}, inspect.FileOptions{})
		if err != nil {
			t.Fatal(err)
		}
		result, err := source.Explain(t.Context(), inspect.Query{})
		if err != nil {
			t.Fatal(err)
		}
		services := map[string]string{}
		for _, s := range result.Services {
			services[s.Name] = asJSON([]any{s.Selector, s.Ports, s.Purpose, s.Status})
		}
		return services
	}
	predicted, real := graph("manifests-eck-before-deploy/stack.yaml"), graph("eck-role-services/objects.yaml")
	if len(predicted) != 8 {
		t.Errorf("%d Services are predicted, want 8", len(predicted))
	}
	for name, got := range predicted {
		if got != real[name] {
			t.Errorf("%s:\npredicted %s\nreal      %s", name, got, real[name])
		}
	}
}

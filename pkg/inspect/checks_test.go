package inspect_test

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
)

var web = service("web", "app=web", toHTTP)

func webWith(pods ...string) []any {
	return []any{web, app{name: "web", labels: "app=web", pods: pods}}
}

func TestPodsBesideServingOnes(t *testing.T) {
	terminating := pod("old", "app=web", "deletionTimestamp: '"+now+"'", "containers: [{name: app}]", ready)
	runScenarios(t, []scenario{
		{"starting", webWith(ready, starting), "healthy: info ReadinessProbeFailing", "yet"},
		{"starting alone", webWith(starting), "down: error ReadinessProbeFailing", ""},
		{"unready for long", webWith(ready, unready), "degraded: warning ReadinessProbeFailing", ""},
		{"within a long startup probe", []any{web, app{
			name: "web", labels: "app=web",
			container: httpPort + ", startupProbe: {tcpSocket: {port: 8080}, periodSeconds: 60, failureThreshold: 180}",
			pods:      []string{ready, inState("running: {startedAt: '"+longAgo+"'}", "started: false")},
		}}, "healthy: info ReadinessProbeFailing", "startup probe"},
		{"evicted", webWith(ready, "phase: Failed, reason: Evicted"), "healthy: info PodsFinished", "Evicted"},
		{"terminating", append(webWith(ready), terminating), "healthy: info PodsTerminating", ""},
		{
			"terminating beside a crash", append(webWith(crashing), terminating),
			"down: error ContainerCrashing, info PodsTerminating", "",
		},
		{
			"standbys",
			[]any{
				web, barePod("a", "app=web,vault-active=true", ready),
				barePod("b", "app=web,vault-active=false", unready),
			}, "healthy: info ReadinessProbeFailing", "",
		},
		{
			"a crashing standby",
			[]any{web, barePod("a", "app=web,role=master", ready), barePod("b", "app=web,role=replica", crashing)},
			"degraded: warning ContainerCrashing", "",
		},
		{
			"an unready Job",
			append(webWith(ready), app{name: "job", kind: "Job", labels: "app=web", pods: []string{unready}}),
			"healthy: info ReadinessProbeFailing", "",
		},
		{
			"two faults, the commoner first", webWith(ready, unready, crashing, crashing),
			"degraded: warning ContainerCrashing, warning ReadinessProbeFailing", "2 of 4 Pods",
		},
		{
			"between two crashes",
			webWith(inState("running: {}",
				"restartCount: 5, lastState: {terminated: {exitCode: 1, finishedAt: '"+justNow+"'}}")),
			"down: error ContainerCrashing", "5 restarts",
		},
		{
			"a crash long past",
			webWith(inState("running: {}",
				"restartCount: 5, lastState: {terminated: {exitCode: 1, finishedAt: '"+longAgo+"'}}")),
			"down: error ReadinessProbeFailing", "",
		},
	})
}

func TestEventsAreOnlyEvidence(t *testing.T) {
	set := app{name: "web", kind: "StatefulSet", labels: "app=web", pods: []string{ready}}
	short, blocked := set, set
	short.missing, blocked.missing, blocked.pods = 1, 1, []string{unready}
	refusal := event("StatefulSet", "web", "web", "FailedCreate", "exceeded quota")
	runScenarios(t, []scenario{
		{
			"of a state that is over",
			append(webWith(ready), event("Pod", "web-0", "web-0", "Unhealthy", "Readiness probe failed")), "healthy",
			"",
		},
		{
			"of this Pod",
			append(webWith(unready), event("Pod", "web-0", "web-0", "Unhealthy", "Readiness probe failed: 503")),
			"down: error ReadinessProbeFailing", "503",
		},
		{"from events.k8s.io", append(webWith(unready), object("events.k8s.io/v1", "Event", "e", "",
			"type: Warning, reason: Unhealthy, note: 'Readiness probe failed: 503', deprecatedLastTimestamp: '"+now+
				"', regarding: {kind: Pod, name: web-0, uid: web-0}")), "down: error ReadinessProbeFailing", "503"},
		{
			"of an earlier Pod of that name",
			append(webWith(unready), event("Pod", "web-0", "other", "Unhealthy", "Readiness probe failed: 503")),
			"down: error ReadinessProbeFailing", `"evidence":[]`,
		},
		{"a refusal that was overcome", []any{web, set, refusal}, "healthy", ""},
		{"a refusal that stands", []any{web, short, refusal}, "degraded: warning PodCreationFailed", "exceeded quota"},
		{"short of a Pod for a moment", []any{web, short}, "healthy", ""},
		{
			"short because of the order", []any{web, blocked, refusal},
			"down: error ReadinessProbeFailing, error OrderedStartBlocked", "",
		},
	})
}

func TestScheduling(t *testing.T) {
	pending := func(message string) string {
		return object("v1", "Pod", "db-0", "labels: {app: web}",
			"spec: {containers: [{name: app}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]},"+
				"status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', message: '"+message+"'}]}")
	}
	claim := func(name string) string {
		return object("v1", "PersistentVolumeClaim", name, "", "status: {phase: Pending}")
	}
	runScenarios(t, []scenario{
		{
			"a claim that waits for its Pod", []any{web, pending("3 Insufficient cpu."), claim("data")},
			"down: error PodUnschedulable", "Insufficient cpu",
		},
		{
			"a claim that does not exist",
			[]any{web, pending(`persistentvolumeclaim "data" not found`), claim("other")}, "down: error ClaimUnbound",
			"does not exist",
		},
		{"a Node that is gone", append(webWith(ready), node("node-b", "", "True")), "down: error NodeMissing",
			"node-a"},
	})
}

func TestIdle(t *testing.T) {
	scaler := func(spec string) string {
		return object("keda.sh/v1alpha1", "ScaledObject", "web", "", "spec: {scaleTargetRef: {name: web}, "+spec+"}")
	}
	zero := app{name: "web", labels: "app=web", pods: []string{}}
	runScenarios(t, []scenario{
		{
			"Knative", []any{web, app{name: "web", labels: "app=web,serving.knative.dev/revision=a", pods: []string{}}},
			"idle: info ScaledToZero", "Knative",
		},
		{"KEDA", []any{web, zero, scaler("")}, "idle: info ScaledToZero", "KEDA"},
		{
			"KEDA that is not ready",
			[]any{web, zero, scaler("}, status: {conditions: [{type: Ready, status: 'False', reason: CheckFailed}]")},
			"down: error ScaledToZero", "CheckFailed",
		},
		{"KEDA with a floor", []any{web, zero, scaler("minReplicaCount: 2")}, "down: error ScaledToZero", ""},
		{
			"KEDA's label, and a floor",
			[]any{
				web, app{name: "web", labels: "app=web,scaledobject.keda.sh/name=web", pods: []string{}},
				scaler("minReplicaCount: 2"),
			}, "down: error ScaledToZero", "",
		},
		{
			"one of two at zero", append(webWith(ready), app{name: "green", labels: "app=web", pods: []string{}}),
			"healthy", "",
		},
	})
}

func TestPorts(t *testing.T) {
	named := func(ports string) string { return service("web", "app=web", "ports: ["+ports+"]") }
	with := func(name, container, podSpec string) app {
		return app{name: name, labels: "app=web", container: container, podSpec: podSpec}
	}
	const down = "down: error NamedPortUnresolved"
	const onlyAdvice = `listens on."}` // the fix ends with its summary, so it has no patch
	runScenarios(t, []scenario{
		{
			"the same number",
			[]any{
				named("{port: 9090, targetPort: x}"),
				with("web", "ports: [{name: a, containerPort: 1}, {name: b, containerPort: 9090}]", ""),
			}, down, `"value":"b"`,
		},
		{
			"no clear port",
			[]any{
				named("{port: 80, targetPort: x}"),
				with("web", "ports: [{name: a, containerPort: 1}, {name: b, containerPort: 2}]", ""),
			}, down, onlyAdvice,
		},
		{
			"https to http", []any{named("{port: 8080, targetPort: https}"), with("web", httpPort, "")}, down,
			onlyAdvice,
		},
		{
			"https to http, with TLS off",
			[]any{
				named("{port: 8080, targetPort: https}"),
				app{name: "web", labels: "app=web,ES/cluster-name=a,ES/http-scheme=http"},
			}, down, `"value":"http"`,
		},
		{
			"the port for https to http", []any{named("{port: 443, targetPort: web}"), with("web", httpPort, "")}, down,
			onlyAdvice,
		},
		{
			"only a port for health checks",
			[]any{
				named("{port: 80, targetPort: http}"), with("web", "ports: [{name: health, containerPort: 8080}]", ""),
			}, down, onlyAdvice,
		},
		{
			"a plain init container",
			[]any{
				named("{port: 80, targetPort: x}"),
				with("web", "ports: []", "initContainers: [{name: setup, ports: [{name: x, containerPort: 1}]}]"),
			}, down, "no sidecar",
		},
		{
			"on some Pods",
			[]any{
				named("{port: 80, targetPort: http}"), with("web", httpPort, ""),
				with("new", "ports: [{name: web, containerPort: 8080}]", ""),
			}, "degraded: warning NamedPortUnresolved", `"value":8080`,
		},
		{"each port has its own Pods", []any{
			named("{name: a, port: 80, targetPort: http}, {name: b, port: 81, targetPort: grpc}"),
			with("web", httpPort, ""), with("rpc", "ports: [{name: grpc, containerPort: 9}]", ""),
		}, "healthy: info NamedPortUnresolved", ""},
		{
			"an undeclared port that a probe uses",
			[]any{named("{port: 3000}"), with("web", httpPort+", readinessProbe: {httpGet: {port: 3000}}", "")},
			"healthy", "",
		},
		{
			"only the metrics port is declared",
			[]any{named("{port: 3000}"), with("web", "ports: [{name: metrics, containerPort: 9090}]", "")}, "healthy",
			"",
		},
	})
}

func TestRoutes(t *testing.T) {
	ingress := func(port string) string {
		return object("networking.k8s.io/v1", "Ingress", "in", "",
			"spec: {defaultBackend: {service: {name: web, port: {"+port+"}}}}")
	}
	const broken = "degraded: error RoutePortMissing"
	runScenarios(t, []scenario{
		{"by name", append(webWith(ready), ingress("name: http")), broken, "port http"},
		{"use-annotation", append(webWith(ready), ingress("name: use-annotation")), "healthy", ""},
		{
			"v1beta1 default backend",
			append(webWith(ready),
				object("networking.k8s.io/v1beta1", "Ingress", "in", "",
					"spec: {backend: {serviceName: web, servicePort: 81}}")), broken, "port 81",
		},
		{"from another namespace",
			append(webWith(ready), object("gateway.networking.k8s.io/v1", "GRPCRoute", "rpc", "namespace: edge",
				"spec: {rules: [{backendRefs: [{name: web, namespace: default, port: 9}]}]}")), broken,
			"GRPCRoute/rpc"},
	})
}

func TestNetworkPolicies(t *testing.T) {
	policy := func(spec string) []any {
		return append(webWith(ready),
			object("networking.k8s.io/v1", "NetworkPolicy", "p", "", "spec: {podSelector: {}, "+spec+"}"))
	}
	const blocked = "degraded: warning NetworkPolicyBlocksPort"
	runScenarios(t, []scenario{
		{"deny all", policy(""), blocked, "admits nothing"},
		{"egress only", policy("policyTypes: [Egress]"), "healthy", ""},
		{"any port", policy("ingress: [{from: [{podSelector: {}}]}]"), "healthy", ""},
		{"by name", policy("ingress: [{ports: [{port: http}]}]"), "healthy", ""},
		{"in a range", policy("ingress: [{ports: [{port: 8000, endPort: 9000}]}]"), "healthy", ""},
		{"the other protocol", policy("ingress: [{ports: [{port: 8080, protocol: UDP}]}]"), blocked, "8080/UDP"},
		{
			"beside Cilium's", append(policy(""), object("cilium.io/v2", "CiliumNetworkPolicy", "c", "", "spec: {}")),
			"healthy: info NetworkPolicyBlocksPort", "Cilium",
		},
		{
			"a mesh tunnel", policy("ingress: [{ports: [{port: 15008}]}]"), "healthy: info NetworkPolicyBlocksPort",
			"tunnel",
		},
		{
			"host network",
			[]any{web, policy("")[2], app{name: "web", labels: "app=web", podSpec: "hostNetwork: true"}}, "healthy", "",
		},
	})
}

func TestLocalTrafficPolicy(t *testing.T) {
	with := func(podSpec, otherNode string) []any {
		return []any{
			service("web", "app=web", toHTTP+", internalTrafficPolicy: Local"), node("node-a", "", "True"), otherNode,
			app{name: "web", kind: "DaemonSet", labels: "app=web", podSpec: podSpec, pods: []string{ready}},
		}
	}
	tainted := node("node-b", "taints: [{key: gpu, effect: NoSchedule}]", "True")
	const gap = "degraded: warning NoLocalEndpoints"
	runScenarios(t, []scenario{
		{"a Node that it may run on", with("", node("node-b", "", "True")), gap, "node-b"},
		{"a Node that is down", with("", node("node-b", "", "Unknown")), "healthy", ""},
		{"a taint", with("", tainted), "healthy", ""},
		{"a tolerated taint", with("tolerations: [{operator: Exists}]", tainted), gap, "node-b"},
		{
			"affinity",
			with(
				"affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "+
					"[{matchExpressions: [{key: name, operator: In, values: [node-a]}]}]}}}",
				node("node-b", "", "True")), "healthy", "",
		},
	})
}

func TestReadinessOverrides(t *testing.T) {
	annotated := object("v1", "Service", "web",
		"annotations: {service.alpha.kubernetes.io/tolerate-unready-endpoints: 'true'}",
		"spec: {selector: {app: web}, "+toHTTP+"}")
	headless := func(name, more string) string { return service(name, "app=web", toHTTP+", clusterIP: None, "+more) }
	peers := app{name: "web", kind: "StatefulSet", labels: "app=web", pods: []string{unready, unready}}
	runScenarios(t, []scenario{
		{
			"the annotation before crashing Pods", []any{annotated, webWith(crashing)[1]},
			"down: error ContainerCrashing, warning TolerateUnreadyAnnotation", `remove the annotation."}`,
		},
		{
			"the annotation before ready Pods", []any{annotated, webWith(ready)[1]},
			"degraded: warning TolerateUnreadyAnnotation", "cluster IP",
		},
		{
			"peers that cannot meet", []any{headless("web", ""), peers},
			"down: error PeerDiscoveryBlocked, error ReadinessProbeFailing", `"readyAddressesAfter":2`,
		},
		{
			"peers that meet elsewhere",
			[]any{headless("web", ""), headless("peers", "publishNotReadyAddresses: true"), peers},
			"down: error ReadinessProbeFailing", "",
		},
		{
			"published by design", []any{headless("web", "publishNotReadyAddresses: true"), peers},
			"degraded: warning ReadinessProbeFailing", "",
		},
	})
}

func TestNarrowerSelectors(t *testing.T) {
	job := app{name: "job", kind: "Job", labels: "app=web", pods: []string{ready}}
	server := func(labels string) string {
		return pod("a", labels, owner("apps/v1", "Deployment", "web"), "containers: [{name: app}]", ready)
	}
	member := func(name string) app {
		return app{
			name: name, kind: "StatefulSet", labels: "app=web,set=" + name,
			spec: "serviceName: " + name + ", selector: {matchLabels: {set: " + name + "}}",
		}
	}
	const broad = "degraded: warning SelectorTooBroad"
	runScenarios(t, []scenario{
		{
			"by a label of an unread template", []any{web, job, server("app=web,component=server")}, broad,
			`{"component":"server"}`,
		},
		{
			"not by one that a webhook may have added", []any{web, job, server("app=web,injected=a")}, broad,
			`select that too."}`,
		},
		{
			"a governing Service is for one StatefulSet",
			[]any{service("web", "app=web", toHTTP+", clusterIP: None"), member("web"), member("b")},
			"degraded: warning GoverningServiceMismatch", `"readyAddressesAfter":2`,
		},
	})
}

func TestNotReadIsNotAbsent(t *testing.T) {
	endpoints := func(subsets string) string { return object("v1", "Endpoints", "web", "", "subsets: ["+subsets+"]") }
	serving := endpoints("{addresses: [{ip: 10.1.1.1, targetRef: {kind: Pod, name: web-0}}], ports: [{port: 8080}]}")
	running := object("apps/v1", "Deployment", "web", "",
		"spec: {replicas: 2, template: {metadata: {labels: {app: web}}}}, status: {replicas: 2}")
	elsewhere := strings.Replace(barePod("x", "app=x", ready), "metadata: {", "metadata: {namespace: other, ", 1)
	runScenarios(t, []scenario{
		{"a Service alone", []any{web}, "unknown", ""},
		{
			"no Pods, as an empty list says", []any{web, "---\n{apiVersion: v1, kind: PodList, items: []}"},
			"down: error NoMatchingPods", "",
		},
		{"no Pods, as the Endpoints agree", []any{web, endpoints("")}, "down: error NoMatchingPods", ""},
		{"Pods were not saved", []any{web, serving}, "healthy", ""},
		{"only another namespace's were", []any{web, serving, elsewhere}, "healthy", ""},
		{
			"a workload reports Pods", []any{web, endpoints(""), running}, "down: error NoReadyEndpoints",
			"could not be read",
		},
		{"only another workload's were", []any{web, running, barePod("x", "app=x", ready)}, "unknown", ""},
		{
			"a hand-written slice may exist",
			[]any{service("web", "", toHTTP), object("v1", "Endpoints", "other", "", "")}, "unknown", "",
		},
	})
}

// The input was recorded on 1.23. Without a release, what an older one explains is no drift.
func TestAssumedRelease(t *testing.T) {
	for _, test := range []struct {
		release           string
		drifts, isAssumed bool
	}{{"", false, true}, {"1.34", true, false}} {
		source, err := inspect.Files([]string{"../../testdata/cases/tolerate-unready-1-23/objects.yaml"},
			inspect.FileOptions{KubeVersion: test.release})
		if err != nil {
			t.Fatal(err)
		}
		diff, err := source.Diff(t.Context(), inspect.Query{Names: []string{"annotated"}})
		if err != nil {
			t.Fatal(err)
		}
		isAssumed := strings.Contains(asJSON(diff.Notes), "is assumed")
		if *diff.Services[0].Drift != test.drifts || isAssumed != test.isAssumed {
			t.Errorf("release %q: got %s", test.release, asJSON(diff))
		}
	}
}

func TestExternalNameWithSelector(t *testing.T) {
	for release, want := range map[string]string{
		"1.25": `"presence":"ready"`, "1.29": "an ExternalName Service has no endpoints",
	} {
		source := open(t, release, service("web", "app=web", toHTTP+", type: ExternalName"), webWith(ready)[1])
		if diff, err := source.Diff(t.Context(), inspect.Query{}); err != nil || !strings.Contains(asJSON(diff), want) {
			t.Errorf("on %s: got %s, %v", release, asJSON(diff), err)
		}
	}
}

func TestManifestsThatCannotBePredicted(t *testing.T) {
	manifest := func(selector string) string {
		return "---\n{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: " + set(selector) +
			", ports: [{port: 80}]}}\n"
	}
	deployment := "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, " +
		"spec: {template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db}]}}}}\n"
	custom := func(apiVersion, kind string) string {
		return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: x}, spec: {}}\n"
	}
	testPod := "---\n{apiVersion: v1, kind: Pod, metadata: {name: test, labels: {app: web}, " +
		"annotations: {helm.sh/hook: test}}, spec: {containers: [{name: wget}]}}\n"
	runScenarios(t, []scenario{
		{
			"an operator may make the Pods",
			[]any{manifest("app=web"), deployment, custom("kafka.strimzi.io/v1", "Kafka")}, "unknown", "",
		},
		{
			"a ServiceMonitor makes none",
			[]any{manifest("app=web"), deployment, custom("monitoring.coreos.com/v1", "ServiceMonitor")},
			"down: error NoMatchingPods", "",
		},
		{"a leader is elected later", []any{manifest("app=db,role=primary"), deployment}, "unknown", ""},
		{
			"a chart's test Pod is no server", []any{manifest("app=web"), deployment, testPod},
			"down: error NoMatchingPods", "",
		},
		{
			"the fix names the file", []any{manifest("name=db"), deployment}, "down: error SelectorMismatch",
			`"file":"standard input"`,
		},
	})
}

package inspect_test

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestTheRootIsWhatEmptiesThePort(t *testing.T) {
	ingress := object("networking.k8s.io/v1", "Ingress", "site", "",
		"spec: {defaultBackend: {service: {name: web, port: {number: 81}}}}")
	headless := service("web", "app=web", "clusterIP: None, "+toHTTP)
	peers := func(status string) app {
		return app{
			name: "web", kind: "StatefulSet", labels: "app=web", pods: []string{status, status},
			container: httpPort + ", readinessProbe: {httpGet: {port: 8080, path: /up}}",
		}
	}
	const notFound = "Readiness probe failed: HTTP probe failed with statuscode: 404"
	runScenarios(t, []scenario{
		{
			"a crash, and a route with a wrong port", append(webWith(crashing), ingress),
			"down: error ContainerCrashing, error RoutePortMissing", "",
		},
		{
			"peers whose probe has a wrong path",
			[]any{
				headless, peers(unready), event("Pod", "web-0", "web-0", "Unhealthy", notFound),
				event("Pod", "web-1", "web-1", "Unhealthy", notFound),
			},
			"down: error ReadinessProbeFailing", "has no /up",
		},
		{
			"a crash behind publishNotReadyAddresses",
			[]any{
				service("web", "app=web", "publishNotReadyAddresses: true, "+toHTTP), barePod("a", "app=web", crashing),
			},
			"degraded: error ContainerCrashing, error PublishesUnreadyPods", "",
		},
		{
			"a start behind publishNotReadyAddresses",
			[]any{
				service("web", "app=web", "publishNotReadyAddresses: true, "+toHTTP), barePod("a", "app=web", starting),
			},
			"degraded: error ReadinessProbeFailing, error PublishesUnreadyPods", "",
		},
		{"peers that are starting", []any{headless, peers(starting)}, "down: error ReadinessProbeFailing", "moment"},
	})
}

func TestAPodThatIsStuckTerminating(t *testing.T) {
	stuck := func(kind, metadata, nodeReady string) []any {
		metadata = "deletionTimestamp: '" + longAgo + "', " + metadata + owner("apps/v1", kind, "web")
		return []any{
			web, app{name: "web", kind: kind, labels: "app=web", pods: []string{ready}, missing: 1},
			pod("web-1", "app=web", metadata, "nodeName: node-b, containers: [{name: app}]", unready),
			node("node-a", "", "True"), node("node-b", "", nodeReady),
		}
	}
	runScenarios(t, []scenario{
		{"on a lost Node", stuck("StatefulSet", "", "Unknown"), "degraded: warning NodeNotReady", "stuck terminating"},
		{
			"by a finalizer", stuck("StatefulSet", "finalizers: [example.com/backup], ", "True"),
			"degraded: warning PodsTerminating", "A finalizer holds it",
		},
		{
			"after its containers have ended",
			append(webWith(ready), pod("old", "app=web", "finalizers: [a.example/b], deletionTimestamp: '"+longAgo+"'",
				"containers: [{name: app}]", "phase: Succeeded")),
			"healthy: info PodsTerminating", "a.example/b",
		},
		{"of a Deployment", stuck("Deployment", "", "True"), "healthy: info PodsTerminating", "stuck terminating"},
	})
}

func TestADumpMayHaveCaughtAPodBetweenCrashes(t *testing.T) {
	status := ready + ", containerStatuses: [{name: app, ready: true, restartCount: 40, " +
		"state: {running: {startedAt: '" + justNow + "'}}, lastState: {terminated: {exitCode: 137, " +
		"reason: OOMKilled, startedAt: '2026-01-01T11:54:00Z', finishedAt: '2026-01-01T11:54:50Z'}}}]"
	runScenarios(t, []scenario{{"no proof", webWith(status), "healthy: info ContainerCrashing", "OOMKilled"}})
}

func TestTheAdviceForAFailedPull(t *testing.T) {
	failing := func(message string, more ...any) []any {
		return append(webWith(inState("waiting: {reason: ErrImagePull, message: '"+message+"'}", "")), more...)
	}
	noSecret := event("Pod", "web-0", "web-0", "FailedToRetrieveImagePullSecret",
		"Unable to retrieve some image pull secrets (registry); attempting to pull the image may not succeed.")
	const want = "down: error ImagePullFailed"
	runScenarios(t, []scenario{
		{"no such tag", failing("app:2: not found", noSecret), want, "does not have this image"},
		{"no pull secret", failing("401 Unauthorized", noSecret), want, "secrets (registry)"},
		{"a wrong login", failing("401 Unauthorized"), want, "valid login"},
		{"no such registry", failing("dial tcp: lookup hub: no such host"), want, "Node node-a can reach it"},
	})
}

func TestATargetPortOfPodsThatDeclareNone(t *testing.T) {
	const probe = "readinessProbe: {httpGet: {port: 3000}}"
	with := func(ports, container string) []any {
		return []any{service("web", "app=web", ports), app{name: "web", labels: "app=web", container: container}}
	}
	const warned = "degraded: warning TargetPortUndeclared"
	runScenarios(t, []scenario{
		{"a setting agrees", with(toHTTP, probe+", env: [{name: PORT, value: '3000'}]"), warned, "targetPort to 3000"},
		{"the ports are swapped", with("ports: [{port: 3000, targetPort: 80}]", probe), warned, "targetPort to 3000"},
		{"only a probe", with(toHTTP, probe), "healthy", ""},
		{"a port for probes", with(toHTTP, probe+", env: [{name: HEALTH_PORT, value: '3000'}]"), "healthy", ""},
	})
}

func TestAReleaseThatWasReplacedIsNotStartedAgain(t *testing.T) {
	fixFor := func(selected, running string) string {
		got := explain(t, "web", service("web", "app=web,"+selected, toHTTP),
			app{name: "web-old", labels: "app=web," + selected, pods: []string{}},
			app{name: "web-new", labels: "app=web," + running})
		return asJSON(got.Findings[0].Fix)
	}
	for _, labels := range [][2]string{{"slot=blue", "slot=green"}, {"version=v1", "version=v2"}} {
		fix := fixFor(labels[0], labels[1])
		if !strings.Contains(fix, "selector to "+labels[1]) || strings.Contains(fix, "--replicas") {
			t.Errorf("got %s", fix)
		}
	}
	if fix := fixFor("role=primary", "role=replica"); !strings.Contains(fix, "--replicas") {
		t.Errorf("got %s", fix)
	}
}

func TestPeersAreBlamedOnlyIfTheLogAllowsIt(t *testing.T) {
	objects := service("web", "app=web", "clusterIP: None, "+toHTTP) +
		app{name: "web", kind: "StatefulSet", labels: "app=web", pods: []string{unready, unready}}.String()
	for log, want := range map[string]report.Code{
		"ERROR lookup web-1.web: no such host": report.PeerDiscoveryBlocked,
		"starting":                             report.PeerDiscoveryBlocked,
		"ERROR the license has expired":        report.ReadinessProbeFailing,
	} {
		if got := explain(t, "web", dumpWithLog(t, objects, "web-0", log)).RootCause(); got.Code != want {
			t.Errorf("%q gives %s", log, got.Code)
		}
	}
}

func TestAManifestWhoseProbeNamesNoPort(t *testing.T) {
	manifests := func(probed string) []any {
		return []any{`
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ` + toHTTP + `}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}},
  spec: {containers: [{name: app, ` + httpPort + `, readinessProbe: {httpGet: {port: ` + probed + `}}}]}}}}`}
	}
	runScenarios(t, []scenario{
		{"another name", manifests("web"), "degraded: error ReadinessProbeFailing", "never be ready"},
		{"its name", manifests("http"), "healthy", ""},
		{"a number that is not declared", manifests("9000"), "healthy", ""},
	})
}

func TestPodsOfAnotherInstallationAreNotMeant(t *testing.T) {
	inStaging := strings.NewReplacer("uid:", "namespace: staging, uid:").Replace
	here := strings.Replace(web, "uid:", "namespace: default, uid:", 1)
	there := inStaging(barePod("a", "app=web", ready))
	local := strings.Replace(barePod("b", "app=db", ready), "uid:", "namespace: default, uid:", 1)
	runScenarios(t, []scenario{
		{"without a Service", []any{here, local, there}, "down: error PodsInOtherNamespace", "staging"},
		{"with their own Service", []any{here, local, there, inStaging(web)}, "down: error NoMatchingPods", ""},
	})
}

func TestAServiceForAPodThatWasScaledAway(t *testing.T) {
	db := app{name: "db", kind: "StatefulSet", labels: "app=db"}
	const third = "statefulset.kubernetes.io/pod-name=db-2"
	runScenarios(t, []scenario{
		{"by name", []any{service("web", third, toHTTP), db}, "down: error NoMatchingPods", "has db-0 and db-1"},
		{"and label", []any{service("web", "app=db,"+third, toHTTP), db}, "down: error NoMatchingPods", "Pod db-2"},
	})
}

func TestAnEndpointThatIsAClusterIP(t *testing.T) {
	leadingTo := func(address string, more ...any) []any {
		return append(more,
			service("web", "", "clusterIP: 10.96.0.7, "+toHTTP), service("api", "", "clusterIP: 10.100.0.8, "+toHTTP),
			object("discovery.k8s.io/v1", "EndpointSlice", "web-1", "labels: {kubernetes.io/service-name: web}",
				"addressType: IPv4, ports: [{port: 80}], endpoints: [{addresses: ["+address+"]}]"))
	}
	ingress := object("networking.k8s.io/v1", "Ingress", "site", "",
		"spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}")
	runScenarios(t, []scenario{
		{"for Pods", leadingTo("10.100.0.8"), "degraded: error EndpointIsClusterIP", "Service default/api"},
		{"for a route", leadingTo("10.100.0.8", ingress), "healthy: info EndpointIsClusterIP", ""},
		{"another address", leadingTo("10.100.0.9"), "healthy", ""},
	})
}

func TestAWebhookOnAPlainPort(t *testing.T) {
	probedBy := func(scheme string) []any {
		probe := ", readinessProbe: {httpGet: {port: 8080, scheme: " + scheme + "}}"
		return []any{
			web, app{name: "web", labels: "app=web", container: httpPort + probe},
			object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "check", "",
				"webhooks: [{name: a.example.com, rules: [{operations: [CREATE], resources: [secrets]}], "+
					"clientConfig: {service: {namespace: default, name: web, port: 80}}}]"),
		}
	}
	runScenarios(t, []scenario{
		{"plain", probedBy("HTTP"), "degraded: warning BackendProtocolMismatch", "speaks only TLS"},
		{"TLS", probedBy("HTTPS"), "healthy", ""},
	})
}

func TestPublishingPeersIsNotAlwaysEnough(t *testing.T) {
	first := app{name: "web", kind: "StatefulSet", labels: "app=web", pods: []string{unready}, missing: 2}
	before := explain(t, "web", service("web", "app=web", "clusterIP: None, "+toHTTP), first)
	if summary := before.RootCause().Fix.Summary; !strings.Contains(summary, "podManagementPolicy: Parallel") {
		t.Errorf("got %q", summary)
	}
	patched := service("web", "app=web", "clusterIP: None, publishNotReadyAddresses: true, "+toHTTP)
	if !explain(t, "web", patched, first).OnlyUnreadyPods {
		t.Error("wait would end while the only Pod is not ready")
	}
}

package plugin_test

import (
	"fmt"
	"strings"
	"testing"
)

// The parts of a small release. META stands for further metadata, and SPEC for more of a Pod's spec.
const (
	apiService = `{apiVersion: v1, kind: Service, metadata: {name: api, META},
  spec: {selector: {app: api}, ports: [{port: 80, targetPort: http}]}}`
	apiDeployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: api, META}, spec: {replicas: 2,
  selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}},
  spec: {SPEC containers: [{name: a, image: "a:1", ports: [{name: http, containerPort: 8080}]}]}}}}`
	apiCaller = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
  spec: {containers: [{name: a, image: a, env: [{name: API_URL, value: "http://api"}]}]}}}}`
	ofHelm = "annotations: {meta.helm.sh/release-name: api}"
)

// manifests joins documents, and fills in their metadata.
func manifests(metadata string, documents ...string) string {
	return strings.NewReplacer("META", metadata, "SPEC", "").Replace(strings.Join(documents, "\n---\n") + "\n---\n")
}

func rendered(documents ...string) string {
	const head = "---\n# Source: api/templates/all.yaml\n"
	return head + strings.ReplaceAll(manifests("", documents...), "---\n", head)
}

// gate returns the comparison of a change, and the text of its report.
func gate(t *testing.T, before, change string, flags ...string) (verdict, text string) {
	t.Helper()
	args := append([]string{"explain", "-f", saved(t, "before.yaml", before), "--with", "-"}, flags...)
	result := run(t, change, args...)
	text = strings.Join(strings.Fields(result.stdout+result.stderr), " ")
	return comparison(t, run(t, change, append(args, "-o", "json")...)), text
}

func TestWhatAChangeDeletes(t *testing.T) {
	const (
		removed = "exit 1; Service/api ServiceRemoved"
		kept    = "exit 0; api healthy>healthy"
		ofArgo  = "annotations: {argocd.argoproj.io/tracking-id: 'api:/Service:default/api'}"
		ofFlux  = "labels: {kustomize.toolkit.fluxcd.io/name: api}"
	)
	release := func(metadata string) string { return manifests(metadata, apiService, apiDeployment, apiCaller) }
	marked := func(annotation string) string {
		own := "annotations: {meta.helm.sh/release-name: api, " + annotation + "}"
		return manifests(own, apiService) + manifests(ofHelm, apiDeployment, apiCaller)
	}
	plain := manifests("", apiDeployment, apiCaller)
	for name, test := range map[string]struct{ before, change, flag, want, says string }{
		"a render": {release(ofHelm), rendered(apiDeployment), "", removed, "in default: Service/api"},
		"a part of a render": {
			release(ofHelm), rendered(apiDeployment), "--prune=false", kept, "have Service default/api",
		},
		"an older render": {
			rendered(apiService, apiDeployment, apiCaller), rendered(apiDeployment, apiCaller), "", removed, "",
		},
		"told to keep": {marked("helm.sh/resource-policy: keep"), rendered(apiDeployment), "", kept, ""},
		"a hook":       {marked("helm.sh/hook: pre-install"), rendered(apiDeployment), "", kept, ""},
		"another release": {
			manifests("annotations: {meta.helm.sh/release-name: other}", apiService) + manifests(ofHelm, apiDeployment),
			rendered(apiDeployment), "", kept, "",
		},
		"plain manifests": {release(ofHelm), plain, "", kept, "have Service default/api"},
		"against the old": {release(""), plain, "--prune", removed, "still named by Deployment/web"},
		"by Argo CD's owner": {
			release(ofArgo), manifests("", apiDeployment), "--prune", removed, "default: Service/api",
		},
		"by Flux's owner": {
			release(ofFlux), manifests("", apiDeployment), "--prune", removed, "default: Service/api",
		},
		"a Service by name": {
			release(ofHelm), rendered(apiDeployment), "api", removed, "The change deletes Service/api",
		},
		"nothing to prune by": {release("uid: u"), manifests("", apiDeployment), "--prune", "exit 2", "what to prune"},
		"a workload under a new name": {
			release(ofHelm), rendered(apiService, strings.Replace(apiDeployment, "name: api", "name: next", 1)), "",
			"exit 1; api healthy>degraded worse OutageDuringRollout", "deletes Deployment/api at once",
		},
		"a workload": {
			release(ofHelm), rendered(apiService), "", "exit 1; api healthy>down worse", "in default: Deployment/api",
		},
	} {
		got, text := gate(t, test.before, test.change, strings.Fields(test.flag)...)
		if !strings.HasPrefix(got, test.want) || !strings.Contains(text, test.says) {
			t.Errorf("%s: got %q, want %q and %q in: %s", name, got, test.want, test.says, text)
		}
	}
}

func TestAnEmptyRenderIsRefused(t *testing.T) {
	for _, empty := range []string{"", rendered(), "{apiVersion: v1, kind: List, items: []}"} {
		result := run(t, empty, "explain", "-f", released, "--with", "-")
		if result.status != 2 || result.stdout != "" || !strings.Contains(result.stderr, "error: ") {
			t.Errorf("%q gave %+v", empty, result)
		}
	}
}

func TestWhatIsForeseenOfNewPods(t *testing.T) {
	const cluster = `{apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1, labels: {pool: a}}}
---
{apiVersion: v1, kind: Node, metadata: {name: n2, uid: n2, labels: {pool: gpu}},
  spec: {taints: [{key: gpu, effect: NoSchedule}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: there, uid: v}, status: {phase: Bound}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, uid: c}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: there, uid: d}}
---
`
	edit := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	inContainer := func(fields string) string { return edit(apiDeployment, "name: a,", "name: a, "+fields+",") }
	inSpec := func(fields string) string { return edit(apiDeployment, "SPEC", fields+",") }
	recreating := func(text string) string {
		return edit(text, "replicas: 2", "replicas: 2, strategy: {type: Recreate}")
	}
	requiring := func(pool string) string {
		return inSpec("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {" +
			"nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [" + pool + "]}]}]}}}")
	}
	claiming := func(name string) string {
		return inSpec("volumes: [{name: v, persistentVolumeClaim: {claimName: " + name + "}}]")
	}
	reading := func(key string) string {
		return inContainer("env: [{name: A, valueFrom: {configMapKeyRef: {name: new, key: "+key+"}}}]") +
			"\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: new}, data: {a: b}}"
	}
	mounting := func(key string) string {
		return edit(inContainer("volumeMounts: [{name: v, mountPath: /c, subPath: c}]"),
			"SPEC", "volumes: [{name: v, configMap: {name: new}}],") +
			"\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: new}, data: {" + key + ": b}}"
	}
	set := edit(apiDeployment, "Deployment", "StatefulSet")
	partitioned := func(partition string) string {
		return edit(set, "http", "web",
			"replicas: 2", "replicas: 2, updateStrategy: {rollingUpdate: {partition: "+partition+"}}")
	}
	const (
		fine  = "exit 0; api healthy>healthy"
		stuck = "exit 1; api healthy>degraded worse "
		down  = "exit 1; api healthy>down worse "
	)
	for name, test := range map[string]struct{ before, change, want, says string }{
		"a Node that exists": {apiDeployment, inSpec("nodeSelector: {pool: a}"), fine, "New Pods are taken"},
		"no such Node": {
			apiDeployment, inSpec("nodeSelector: {pool: b}"), stuck + "PodUnschedulable", "Nodes have pool=a",
		},
		"no such Node, and Recreate": {
			apiDeployment, recreating(inSpec("nodeSelector: {pool: b}")), down + "PodUnschedulable", "0 of 2 old Pods",
		},
		"a Node that an autoscaler adds": {
			apiDeployment, edit(inSpec("nodeSelector: {pool: b}"),
				"META", "annotations: {es-services/ignore: PodUnschedulable}"),
			fine, "New Pods are taken",
		},
		"an affinity that fits":  {apiDeployment, requiring("a"), fine, ""},
		"an affinity that fails": {apiDeployment, requiring("b"), stuck + "PodUnschedulable", "node affinity"},
		"a taint":                {apiDeployment, requiring("gpu"), stuck + "PodUnschedulable", "gpu:NoSchedule"},
		"a toleration": {
			apiDeployment, inSpec("nodeSelector: {pool: gpu}, tolerations: [{operator: Exists}]"), fine, "",
		},
		"a claim that exists": {apiDeployment, claiming("there"), fine, ""},
		"no such claim":       {apiDeployment, claiming("gone"), stuck + "ClaimUnbound", "Claim gone"},
		"a key that exists":   {apiDeployment, reading("a"), fine, ""},
		"no such key":         {apiDeployment, reading("c"), stuck + "ContainerConfigError", "key c"},
		"no such ConfigMap": {
			apiDeployment, inContainer("envFrom: [{configMapRef: {name: gone}}]"),
			stuck + "ContainerConfigError", "ConfigMap gone",
		},
		"a ConfigMap of the cluster": {
			apiDeployment, inContainer("envFrom: [{configMapRef: {name: there}}]"), fine, "",
		},
		"an optional ConfigMap": {
			apiDeployment, inContainer("envFrom: [{configMapRef: {name: gone, optional: true}}]"), fine, "",
		},
		"a ConfigMap of the change": {
			apiDeployment, inContainer("envFrom: [{configMapRef: {name: new}}]") +
				"\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}", fine, "",
		},
		"a probe without its port": {
			apiDeployment, inContainer("readinessProbe: {tcpSocket: {port: web}}"),
			stuck + "ReadinessProbeFailing", "port web",
		},
		"a probe that stays on a port that moves": {
			apiDeployment, edit(inContainer("readinessProbe: {tcpSocket: {port: 8080}}"), "Port: 8080", "Port: 9090"),
			stuck + "ReadinessProbeFailing", "still probed on 8080",
		},
		"a liveness probe that stays there": {
			apiDeployment, edit(inContainer("livenessProbe: {tcpSocket: {port: 8080}}"), "Port: 8080", "Port: 9090"),
			stuck + "ContainerCrashing", "still probed on 8080",
		},
		"a DaemonSet that leaves all Nodes": {
			edit(apiDeployment, "Deployment", "DaemonSet", "replicas: 2,", ""),
			edit(inSpec("nodeSelector: {pool: b}"), "Deployment", "DaemonSet", "replicas: 2,", ""),
			down + "PodUnschedulable", "0 of 1 old Pods",
		},
		"a limit of half a byte": {
			apiDeployment, inContainer("resources: {limits: {memory: 512m}}"), stuck + "ContainerConfigError", "512m",
		},
		"root where that is forbidden": {
			apiDeployment, edit(inContainer("securityContext: {runAsUser: 0}"),
				"SPEC", "securityContext: {runAsNonRoot: true},"),
			stuck + "ContainerConfigError", "runAsUser 0",
		},
		"a subPath that never was a key": {apiDeployment, mounting("a"), fine, "New Pods are taken"},
		"a subPath that loses its key": {
			mounting("c"), mounting("a"), stuck + "ContainerConfigError", "key c",
		},
		"a probe on another port": {apiDeployment, inContainer("readinessProbe: {tcpSocket: {port: 81}}"), fine, ""},
		"OnDelete": {
			set, edit(set, "a:1", "a:2", "replicas: 2", "replicas: 2, updateStrategy: {type: OnDelete}"),
			fine + " RolloutStuck", "its update strategy is OnDelete",
		},
		"a liveness probe without it": {
			apiDeployment, inContainer("livenessProbe: {tcpSocket: {port: web}}"), fine, "",
		},
		"only a variable, and Recreate": {
			recreating(apiDeployment), recreating(inContainer("env: [{name: A, value: b}]")),
			fine + " OutageDuringRollout", "its strategy is Recreate",
		},
		"only a default, and Recreate": {
			recreating(apiDeployment), recreating(inContainer("imagePullPolicy: IfNotPresent")),
			fine, "No Service is worse",
		},
		"a partition over all Pods": {
			set, partitioned("2"), fine + " RolloutStuck", "No Pod of StatefulSet/api will be",
		},
		"a partition over some Pods": {set, partitioned("1"), stuck + "NamedPortUnresolved", "on 1 of 2 Pods"},
	} {
		got, text := gate(t, cluster+manifests("", apiService, test.before), manifests("", test.change))
		if got != test.want || !strings.Contains(text, test.says) {
			t.Errorf("%s: got %q, want %q and %q in: %s", name, got, test.want, test.says, text)
		}
	}
}

func TestWhatTheAPIServerRefusesOfAService(t *testing.T) {
	for _, test := range []struct {
		before, after string
		refused       bool
	}{
		{"type: LoadBalancer, loadBalancerClass: a/a", "type: LoadBalancer, loadBalancerClass: a/b", true},
		{"type: LoadBalancer", "type: LoadBalancer, loadBalancerClass: a/b", true},
		{"type: ClusterIP", "type: LoadBalancer, loadBalancerClass: a/b", false},
		{"ipFamilies: [IPv4]", "ipFamilies: [IPv6]", true},
		{"ipFamilies: [IPv4]", "ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv4, IPv6]", false},
		{"clusterIP: None, ipFamilies: [IPv4]", "clusterIP: None, ipFamilies: [IPv6]", false},
	} {
		with := func(fields string) string { return strings.Replace(apiService, "spec: {", "spec: {"+fields+", ", 1) }
		got, _ := gate(t, manifests("", with(test.before), apiDeployment), manifests("", with(test.after)))
		if strings.Contains(got, "Service/api ChangeRefused") != test.refused ||
			!strings.Contains(got, "api healthy>") {
			t.Errorf("from %s to %s: %s", test.before, test.after, got)
		}
	}
}

func TestSinceFailsOnWhatWithDoes(t *testing.T) {
	const policy = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: %s}"
	twin := strings.NewReplacer("name: api", "name: twin", "spec: {", "spec: {clusterIP: None, ").Replace(apiService)
	before := manifests("", apiService, twin, apiDeployment, fmt.Sprintf(policy, "{ingress: [{}]}"))
	after := manifests("", apiService, twin, apiDeployment, fmt.Sprintf(policy, "{podSelector: {}}"))
	with, _ := gate(t, before, after)
	args := []string{"explain", "-f", "-", "--since", saved(t, "before.yaml", before)}
	since := comparison(t, run(t, after, append(args, "-o", "json")...))
	if since != with || !strings.HasPrefix(with, "exit 1") {
		t.Errorf("--since gives %q, and --with %q", since, with)
	}
	text := run(t, after, args...).stdout
	if strings.Count(text, "Cause") != 1 || strings.Count(text, "NetworkPolicy/a ingress[0]") != 1 {
		t.Errorf("the twins do not share their blocks:\n%s", text)
	}
}

func TestAFixForOneTwinNamesTheOther(t *testing.T) {
	twin := strings.NewReplacer("name: api", "name: twin", "spec: {", "spec: {clusterIP: None, ").Replace(apiService)
	renamed := strings.Replace(apiDeployment, "name: http", "name: web", 1)
	_, text := gate(t, manifests("", apiService, twin, apiDeployment), manifests("", apiService, twin, renamed))
	if strings.Count(text, "Cause") != 1 || !strings.Contains(text, "Service twin needs the same change") {
		t.Error(text)
	}
}

// runningNode is a Pod of StatefulSet es.
func runningNode(name, version, ready string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, uid: %[1]s, labels: {app: es},
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: es, uid: s, controller: true}]},
  spec: {nodeName: n1, containers: [{name: es, image: "elasticsearch:%s"}]},
  status: {phase: Running, podIP: 10.0.0.1, conditions: [{type: Ready, status: "%s"}], containerStatuses: [
    {name: es, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}}]}}`, name, version, ready)
}

func TestANamedServiceTellsOfADowngrade(t *testing.T) {
	dump := manifests("uid: s", runningNode("es-0", "8.15.0", "True"), runningNode("es-1", "8.14.0", "False"),
		`{apiVersion: v1, kind: Service, metadata: {name: es, META},
  spec: {selector: {app: es}, ports: [{port: 9200}]}}`,
		`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: es, META}, spec: {replicas: 2, template: {
  metadata: {labels: {app: es}}, spec: {containers: [{name: es, image: "elasticsearch:8.14.0"}]}}}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: kb}, spec: {template: {spec: {containers: [
  {name: kb, image: "kibana:8.15.0", env: [{name: ELASTICSEARCH_HOSTS, value: "http://es:9200"}]}]}}}}`)
	for _, target := range []string{"es", "-A"} {
		result := run(t, dump, "explain", target, "-f", "-")
		if !strings.Contains(result.stdout, "UnsupportedUpgradePath") ||
			strings.Contains(result.stdout, "VersionSkew") {
			t.Errorf("explain %s gave %+v", target, result)
		}
	}
}

func TestAChangeThatOnlyDeletes(t *testing.T) {
	const published = `{apiVersion: v1, kind: Pod, metadata: {name: api-0, uid: p, labels: {app: api},
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: api, uid: u, controller: true}]},
  spec: {containers: [{name: a, ports: [{name: http, containerPort: 8080}]}]},
  status: {phase: Running, podIP: 10.0.0.1, conditions: [{type: Ready, status: "True"}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: other, uid: o}, status: {phase: Running}}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: api, uid: e}, subsets: [{ports: [{port: 8080, protocol: TCP}],
  addresses: [{ip: 10.0.0.1, targetRef: {kind: Pod, name: api-0, uid: p}}]}]}`
	got, text := gate(t, manifests("uid: u, "+ofHelm, apiService, apiDeployment, published), rendered(apiService))
	if !strings.HasPrefix(got, "exit 1; api healthy>down worse") {
		t.Errorf("got %q: %s", got, text)
	}
}

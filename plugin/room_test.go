package plugin_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/internal/fakeapi"
)

// placedPod is a ready Pod of a Deployment that requests some CPU on a Node. more is further fields of its spec.
func placedPod(app string, node int, cpu, more string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %[1]s-%[2]d, uid: u, labels: {app: %[1]s},
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: %[1]s, uid: u, controller: true}]},
  spec: {nodeName: n%[2]d, %[4]s containers: [{name: a, ports: [{name: http, containerPort: 8080}],
    resources: {requests: {cpu: %[3]s}}}]},
  status: {phase: Running, podIP: 10.0.0.%[2]d, conditions: [{type: Ready, status: "True"}]}}`, app, node, cpu, more)
}

func TestRoomForNewPods(t *testing.T) {
	edit := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	// Each of two Nodes has 4 CPUs, and a Pod of api that requests 1.
	nodes := func(spec string) string {
		const node = "{apiVersion: v1, kind: Node, metadata: {name: n%d, uid: n%[1]d, " +
			"labels: {host: n%[1]d, zone: a}}, spec: {%s}, status: {allocatable: {cpu: 4, pods: 110}}}"
		return manifests("", fmt.Sprintf(node, 1, spec), fmt.Sprintf(node, 2, spec))
	}
	fixed, cloud := nodes(""), nodes("providerID: 'aws:///a/i-1'")
	requesting := func(cpu string) string {
		return edit(apiDeployment, "name: a,", "name: a, resources: {requests: {cpu: "+cpu+"}},")
	}
	old := requesting("1")
	next := edit(old, "a:1", "a:2")
	batch := func(more string) string {
		return manifests("uid: u", edit(requesting("2500m"), ": api", ": batch"),
			placedPod("batch", 1, "2500m", more), placedPod("batch", 2, "2500m", more))
	}
	full := batch("")
	quota := func(cpu string) string {
		return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, META}, spec: {hard: {cpu: " + cpu + "}}}\n"
	}
	apart := func(label string) string {
		return edit(next, "SPEC", "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ["+
			"{topologyKey: "+label+", labelSelector: {matchLabels: {app: api}}}]}},")
	}
	oneFewer := func(text string) string {
		return edit(text, "replicas: 2", "replicas: 2, strategy: {rollingUpdate: {maxUnavailable: 1}}")
	}
	const (
		fine          = ""
		unschedulable = "PodUnschedulable"
		refused       = "PodCreationFailed"
	)
	for name, test := range map[string]struct{ cluster, change, want, says string }{
		"there is room":         {fixed, next, fine, "New Pods are taken"},
		"larger than any Node":  {fixed, requesting("5"), unschedulable, "2 Nodes have too little cpu free"},
		"a limit is a request":  {fixed, edit(requesting("5"), "requests", "limits"), unschedulable, "cpu 5"},
		"a resource of no Node": {fixed, edit(old, "cpu: 1", "a.b/gpu: 1"), unschedulable, "too little a.b/gpu"},
		"no room for one more":  {fixed + full, next, unschedulable, "Raise maxUnavailable"},
		"an old Pod goes first": {fixed + full, oneFewer(next), fine, "New Pods are taken"},
		"nothing changes":       {fixed + full, old, fine, "No Service is worse"},
		"others are evicted":    {fixed + batch("priority: -1,"), next, fine, "New Pods are taken"},
		"others shrink too": {
			fixed + full, next + "\n---\n" + edit(requesting("100m"), ": api", ": batch"), fine, "New Pods are taken",
		},
		"a cloud may add a Node": {cloud + full, next, fine, "an autoscaler is assumed to add one"},
		"too large for a cloud":  {cloud, requesting("5"), unschedulable, "If an autoscaler will add a Node"},
		"as many as fit":         {fixed, edit(old, "replicas: 2", "replicas: 8"), fine, "New Pods are taken"},
		"more than fit":          {fixed, edit(old, "replicas: 2", "replicas: 9"), unschedulable, "for 6 new Pods"},
		"one on each Node":       {fixed, apart("host"), unschedulable, "a Pod that their anti-affinity avoids"},
		"one on each, in turn":   {fixed, oneFewer(apart("host")), fine, "New Pods are taken"},
		"one in each zone":       {fixed, oneFewer(apart("zone")), unschedulable, "1 of 2 old Pods left"},
		"a host port": {
			fixed, edit(old, "replicas: 2", "replicas: 3", "8080}", "8080, hostPort: 80}"),
			unschedulable, "host port 80/TCP in use",
		},
		"another scheduler":  {fixed, edit(requesting("5"), "SPEC", "schedulerName: own,"), fine, "New Pods are taken"},
		"a quota with room":  {fixed + manifests("uid: q", quota("3")), next, fine, "New Pods are taken"},
		"a full quota":       {cloud + manifests("uid: q", quota("2")), next, refused, "other Pods use 2 of 2"},
		"a quota that grows": {fixed + manifests("uid: q", quota("2")), next + "\n---\n" + quota("3"), fine, ""},
		"two that fit only alone": {
			fixed, edit(old, "replicas: 2", "replicas: 6") + "\n---\n" + edit(requesting("2"), ": api", ": extra"),
			unschedulable, "too little cpu for all new Pods",
		},
		"two that fit together": {
			fixed, edit(old, "replicas: 2", "replicas: 6") + "\n---\n" + edit(old, ": api", ": extra"), fine, "",
		},
		"two that share a quota": {
			fixed + manifests("uid: q", quota("3")), next + "\n---\n" + edit(old, ": api", ": extra"), refused, "team",
		},
	} {
		running := manifests("uid: u", apiService, old, placedPod("api", 1, "1", ""), placedPod("api", 2, "1", ""))
		got, text := gate(t, test.cluster+running, manifests("", test.change))
		passes := strings.HasPrefix(got, "exit 0")
		if passes != (test.want == fine) || !strings.Contains(got, test.want) || !strings.Contains(text, test.says) {
			t.Errorf("%s: got %q, want %q and %q in: %s", name, got, test.want, test.says, text)
		}
	}
}

func TestADaemonSetGetsAPodOnEachOfItsNodes(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	server.Put(fakeapi.App("shop", "web", true)...)
	server.Put(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "second", Labels: map[string]string{"pool": "a"}}})
	set := strings.NewReplacer("Deployment", "DaemonSet", "replicas: 2,", "").Replace(apiDeployment)
	for selector, want := range map[string]string{
		"{}": "2 ready addresses", "{pool: a}": "1 ready address", "{pool: b}": "shop/api  DOWN",
	} {
		change := manifests("", apiService, strings.Replace(set, "SPEC", "nodeSelector: "+selector+",", 1))
		result := run(t, change, inShop(server, "explain api --with -")...)
		if !strings.Contains(result.stdout, want) {
			t.Errorf("with %s, want %q in %+v", selector, want, result)
		}
	}
}

package overlay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/internal/source/overlay"
)

// The manifests, and what a server makes of them.
const (
	service = `{apiVersion: v1, kind: Service, metadata: {name: web},
  spec: {selector: {app: web}, ports: [{port: 80}]}}`
	workload = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web, chart: v1}},
  spec: {containers: [{name: a, image: "a:1", readinessProbe: {httpGet: {port: 80}}}]}}}}`
	deployed = `{apiVersion: v1, kind: Service, metadata: {name: web, uid: s}, spec: {selector: {app: web},
  type: ClusterIP, clusterIP: 10.96.0.9, clusterIPs: [10.96.0.9], ipFamilies: [IPv4], sessionAffinity: None,
  internalTrafficPolicy: Cluster, ports: [{port: 80, targetPort: 80, protocol: TCP}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, uid: d}, spec: {replicas: 2,
  progressDeadlineSeconds: 600,
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}},
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web, chart: v1}},
  spec: {dnsPolicy: ClusterFirst, restartPolicy: Always, containers: [{name: a, image: "a:1", readinessProbe: {
    httpGet: {port: 80, path: /, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, failureThreshold: 3}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: old, uid: p, labels: {app: web, chart: v1, pod-template-hash: h},
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-h, uid: r, controller: true}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`
)

func read(t *testing.T, text string) *files.Input {
	t.Helper()
	input, err := files.Read([]string{"-"}, files.Options{Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	return input
}

func summary(outcome overlay.Outcome) string {
	end := snapshot.New(outcome.End)
	var words []string
	for _, pod := range end.Namespace("default").Pods {
		words = append(words, pod.Name+"@"+pod.Labels["chart"])
	}
	if end.IsUndeployed(end.Service("default", "web")) {
		words = append(words, "predicted")
	}
	if outcome.Moment != nil {
		words = append(words, fmt.Sprint("meanwhile", snapshot.Names(snapshot.New(*outcome.Moment).Namespace("").Pods)))
	}
	for _, refusal := range outcome.Refused {
		words = append(words, "refused:"+refusal.Fields[0].Field)
	}
	return strings.Join(words, " ")
}

func TestNewPodsGetWhatWasAddedToTheOld(t *testing.T) {
	base := strings.NewReplacer("pod-template-hash: h", "pod-template-hash: h, role: leader",
		"  status: {", "  spec: {containers: [{name: a}, {name: proxy}]}, status: {podIPs: [{ip: 10.0.0.1}], ",
	).Replace(deployed)
	change := strings.NewReplacer("a:1", "a:2", ", chart: v1", "").Replace(workload)
	outcome, err := overlay.Apply(read(t, base).Completed, read(t, change).Written)
	if err != nil {
		t.Fatal(err)
	}
	pod := snapshot.New(outcome.End).Namespace("default").Pods[0]
	got := fmt.Sprint(pod.Labels, len(pod.Spec.Containers), pod.Status.PodIPs)
	if got != "map[app:web role:leader] 2 [{198.18.0.1}]" {
		t.Error(got)
	}
}

func TestApply(t *testing.T) {
	edit := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	newChart := edit(workload, "chart: v1", "chart: v2")
	failing := edit(deployed, `"True"`, `"False"`)
	for name, test := range map[string]struct{ base, change, want string }{
		"the same manifests": {deployed, service + "\n---\n" + workload, "old@v1"},
		"a new image":        {deployed, edit(workload, "a:1", "a:2"), "web-0@v1 web-1@v1 predicted"},
		"no probe any more": {deployed, edit(workload, "readinessProbe: {httpGet: {port: 80}}", ""),
			"web-0@v1 web-1@v1 predicted"},
		"scaled to zero":   {deployed, edit(workload, "spec: {\n", "spec: {replicas: 0,\n"), "predicted"},
		"paused":           {deployed, edit(newChart, "spec: {\n", "spec: {paused: true,\n"), "old@v1"},
		"only the Service": {deployed, edit(service, "80", "81"), "old@v1 predicted"},
		"both": {deployed, edit(service, "80", "81") + "\n---\n" + newChart,
			"web-0@v2 web-1@v2 predicted meanwhile[old]"},
		"labels fix nothing": {failing, newChart, "old@v2 predicted"},
		"an image may":       {failing, edit(workload, "a:1", "a:2"), "web-0@v1 web-1@v1 predicted"},
		"over manifests":     {service + "\n---\n" + workload, newChart, "web-0@v2 predicted"},
		"another selector": {deployed, edit(workload, "app: web", "app: www"),
			"old@v1 refused:spec.selector.matchLabels.app"},
		"made headless": {deployed, edit(service, "spec: {", "spec: {clusterIP: None, "),
			"old@v1 refused:spec.clusterIP"},
		"a hook to uninstall": {deployed, edit(workload, "name: web}",
			"name: h, annotations: {helm.sh/hook: 'pre-delete, test'}}"), "old@v1"},
		"a hook to install": {
			deployed, edit(workload, "name: web}",
				"name: h, annotations: {helm.sh/hook: 'pre-delete,pre-install'}}"), "h-0@v1 old@v1",
		},
	} {
		base := read(t, test.base).Completed
		outcome, err := overlay.Apply(base, read(t, test.change).Written)
		if got := summary(outcome); err != nil || got != test.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, test.want)
		}
		onlyExported := cmpopts.IgnoreUnexported(snapshot.Contents{})
		if diff := cmp.Diff(read(t, test.base).Completed, base, onlyExported); diff != "" {
			t.Errorf("%s: the base was changed: %s", name, diff)
		}
	}
}

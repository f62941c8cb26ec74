package inspect_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

func routeTo(namespace, name, backendNamespace string) runtime.Object {
	route := fakeapi.Custom("gateway.networking.k8s.io/v1", "HTTPRoute", namespace, name)
	backend := map[string]any{"namespace": backendNamespace, "name": "web", "port": int64(80)}
	route.Object["spec"] = map[string]any{"rules": []any{map[string]any{"backendRefs": []any{backend}}}}
	return route
}

// shopBeside has namespace shop, a route into it, a namespace that has nothing to do with it, and DNS.
func shopBeside(t *testing.T, dnsIsReady bool) *inspect.Source {
	t.Helper()
	server := fakeapi.OnLoopback(t)
	server.Put(fakeapi.App("shop", "web", true)...)
	server.Put(fakeapi.App("bystander", "web", true)...)
	server.Put(routeTo("edge", "leads-in", "shop"), routeTo("bystander", "own", "bystander"))
	for _, name := range []string{"shop", "edge", "bystander"} {
		server.Put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	server.Put(fakeapi.App("kube-system", "kube-dns", dnsIsReady)...)
	server.Put(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "coredns"},
		Data:       map[string]string{"Corefile": ".:53 {\n kubernetes corp.test in-addr.arpa {\n }\n}"},
	})
	return inspect.Cluster(server.Config, inspect.ClusterOptions{})
}

func traceFromWeb(t *testing.T, source *inspect.Source) *report.Trace {
	t.Helper()
	result, err := source.Trace(t.Context(), inspect.TraceQuery{
		Query: inspect.Query{Namespace: "shop"}, Target: "web.shop.svc.corp.test:80", From: "pod/web-0",
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSnapshotOfANamespaceHasWhatBearsOnItAndNoMore(t *testing.T) {
	file := savedFrom(t, shopBeside(t, true), "shop")
	for text, want := range map[string]bool{"leads-in": true, "bystander": false, "kube-dns": false} {
		if strings.Contains(string(file), text) != want {
			t.Errorf("holding %q is %t", text, !want)
		}
	}
	if got := traceFromWeb(t, reopened(t, file)); got.Verdict != "reachable" {
		t.Errorf("under the cluster's own domain: %+v", got)
	}
	if got := traceFromWeb(t, reopened(t, asFormat1(t, file))); got.Verdict != "unknown" {
		t.Errorf("without the client's DNS settings: %+v", got)
	}
}

func TestSnapshotKeepsDNSThatIsDown(t *testing.T) {
	source := reopened(t, savedFrom(t, shopBeside(t, false), "shop"))
	if got := traceFromWeb(t, source); len(got.Findings) == 0 || got.Findings[0].Code != report.DNSUnreachable {
		t.Errorf("got %+v", got)
	}
	result, err := source.Explain(t.Context(), inspect.Query{})
	if err != nil || len(result.Services) != 1 {
		t.Errorf("want only the Service of shop, got %+v, %v", result, err)
	}
}

// What format 1 lacks of a workload must not pass for a change, whose new Pods would be taken to be ready.
func TestUnchangedManifestOverFormat1ReplacesNoPod(t *testing.T) {
	const spec = "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: " +
		"{dnsPolicy: Default, containers: [{name: app, image: a, args: [--port=8080]}]}}"
	dump := service("web", "app=web", toHTTP) + object("apps/v1", "Deployment", "web", "", "spec: {"+spec+"}") +
		object("v1", "Pod", "web-0", "labels: {app: web}, "+owner("apps/v1", "Deployment", "web"),
			"spec: {nodeName: a, containers: [{name: app}]}, status: {"+crashing+"}")
	old := reopened(t, asFormat1(t, savedFrom(t, reopened(t, []byte(dump)), "")))
	manifest := "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {" + spec + "}}"
	changed, err := old.With([]string{"-"}, inspect.FileOptions{Stdin: strings.NewReader(manifest)})
	if err != nil {
		t.Fatal(err)
	}
	result, err := changed.Explain(t.Context(), inspect.Query{})
	if err != nil || result.Services[0].Status != report.StatusDown {
		t.Errorf("got %+v, %v", result, err)
	}
}

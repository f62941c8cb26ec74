//go:build e2e && linux

package e2e

import (
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

const (
	elasticPassword = "only-for-this-test"
	// askedCluster wants two Pods, labelled with a version that the one real node does not run.
	askedCluster = `
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: logs}
spec: {version: 8.19.4, nodeSets: [{name: all, count: 2}]}
status: {version: 8.19.4, phase: Ready}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: logs-es-all}
spec:
  replicas: 2
  podManagementPolicy: Parallel
  selector: {matchLabels: {elasticsearch.k8s.elastic.co/cluster-name: logs}}
  template:
    metadata:
      labels: {elasticsearch.k8s.elastic.co/cluster-name: logs, elasticsearch.k8s.elastic.co/version: 8.19.4}
    spec: {containers: [{name: elasticsearch, image: search}]}
---
apiVersion: v1
kind: Secret
metadata: {name: logs-es-elastic-user}
stringData: {elastic: %s}
---
apiVersion: v1
kind: Secret
metadata: {name: logs-es-http-certs-public}
stringData: {tls.crt: %q}
`
)

// secured puts TLS and a password in front of the node, as ECK would, and lets only GET through.
func (o *openSearch) secured() *httptest.Server {
	upstream, err := url.Parse(o.url)
	o.must(err)
	node := httputil.NewSingleHostReverseProxy(upstream)
	front := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != elasticPassword || r.Method != http.MethodGet {
			o.t.Errorf("%s %s is no GET with the password", r.Method, r.URL)
			return
		}
		node.ServeHTTP(w, r)
	}))
	o.t.Cleanup(front.Close)
	return front
}

// forwardingTo plays the kubelet's part in a port-forward.
func forwardingTo(address string) fault {
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/portforward") {
			pass.ServeHTTP(w, r)
			return
		}
		if _, err := httpstream.Handshake(r, w, []string{"portforward.k8s.io"}); err != nil {
			return
		}
		spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, replied <-chan struct{}) error {
			go func() {
				<-replied
				if stream.Headers().Get(corev1.StreamType) == corev1.StreamTypeData {
					connect(stream, address)
				}
				_ = stream.Close()
			}()
			return nil
		})
	}
}

func connect(stream io.ReadWriter, address string) {
	node, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(node, stream)
		_ = node.Close()
	}()
	_, _ = io.Copy(stream, node)
}

func reasonsOf(result report.Versions) string {
	var found []string
	for _, finding := range result.Resources[0].Findings {
		found = append(found, strings.TrimSuffix(string(finding.Code)+"/"+string(finding.Reason), "/"))
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestAskOpenSearch(t *testing.T) {
	l := startLab(t, newest)
	node := l.startOpenSearch("logs-es-all-0")
	front := node.secured()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})
	l.installCRD("elasticsearch.k8s.elastic.co", "v1", "Elasticsearch")
	l.kubectl("wait", "--for=condition=Established", "crd", "--all")
	l.apply("asked", fmt.Sprintf(askedCluster, elasticPassword, certificate))
	l.eventually(func() string {
		l.startPods("asked")
		running := l.kubectl("get", "-n", "asked", "pods", "--field-selector=status.phase=Running", "-o", "name")
		return complain(len(strings.Fields(running)) == 2, "only these Pods run: %s", running)
	})
	l.succeed(l.pluginCommand("wait", "-n", "asked", "es/logs", "--for", "version=8.19"))

	kubelet := l.startProxy(forwardingTo(front.Listener.Addr().String()))
	l.plugin("versions", "-n", "asked", kubelet.flag())
	seen := strings.Join(kubelet.seen(), "\n")
	if strings.Contains(seen, "secrets") || strings.Contains(seen, "portforward") {
		t.Errorf("without the flag, it requested\n%s", seen)
	}
	expect := func(more, mention string) {
		t.Helper()
		l.eventually(func() string {
			var result report.Versions
			got := l.report(&result, "versions", "-n", "asked", "--ask-elasticsearch", kubelet.flag())
			if strings.Contains(got.String(), elasticPassword) {
				t.Fatalf("the password was printed: %s", got)
			}
			want := strings.TrimSpace("NodeNotJoined NodeVersionMismatch " + more)
			return complain(reasonsOf(result) == want && strings.Contains(got.stdout, mention), "want %s: %s", want,
				got)
		})
	}
	addIndex := func(name string, replicas int) {
		node.call(http.MethodPut, "/"+name+"?wait_for_active_shards=0",
			fmt.Sprintf(`{"settings": {"number_of_replicas": %d}}`, replicas))
	}
	set := func(settings string) {
		node.call(http.MethodPut, "/_cluster/settings",
			`{"persistent": {"cluster.routing.allocation": {`+settings+`}}}`)
	}

	expect("", "logs-es-all-0 runs "+controlplane.OpenSearchVersion)

	addIndex("replicated", 1)
	expect("ShardsUnassigned", "has a copy already")
	node.call(http.MethodDelete, "/replicated", "")

	set(`"enable": "none"`)
	addIndex("waiting", 0)
	expect("ShardsUnassigned/AllocationOff", "cluster.routing.allocation.enable=none")
	l.checkArchiveOf(node, "NodeNotJoined NodeVersionMismatch ShardsUnassigned/AllocationOff")

	set(`"disk": {"threshold_enabled": true, "watermark": {"low": "900tb", "high": "800tb", "flood_stage": "1b"}}`)
	node.call(http.MethodPut, "/_cluster/settings", `{"persistent": {"cluster.info.update.interval": "10s"}}`)
	expect("ShardsUnassigned/AllocationOff", "disk_threshold") // once the node has measured its disk
	set(`"enable": null`)
	expect("ShardsUnassigned/DiskWatermark", "watermark")

	refused := l.plugin("versions", "-n", "asked", "--ask-elasticsearch", l.grant("reader", "", "secrets"))
	if refused.status != 0 || !strings.Contains(refused.stderr, "was not asked") {
		t.Errorf("without the right to read Secrets, want a note: %s", refused)
	}
}

// checkArchiveOf lays the node's responses out as eck-diagnostics does, and expects the same findings without a flag.
func (l *lab) checkArchiveOf(node *openSearch, want string) {
	dir := l.t.TempDir()
	l.must(os.MkdirAll(filepath.Join(dir, "asked", "elasticsearch", "logs"), 0o755))
	files := map[string]string{"manifest.json": `{"diagType": "eck-diagnostics"}`}
	for _, kind := range []string{"elasticsearch", "statefulsets", "pods"} {
		files["asked/"+kind+".json"] = l.kubectl("get", "-n", "asked", kind, "-o", "json")
	}
	for file, path := range map[string]string{
		"nodes.json":              "/_nodes?pretty&human",
		"cluster_health.json":     "/_cluster/health?pretty",
		"allocation_explain.json": "/_cluster/allocation/explain?pretty",
	} {
		files["asked/elasticsearch/logs/"+file] = node.call(http.MethodGet, path, "")
	}
	for name, text := range files {
		l.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var result report.Versions
	if got := l.report(&result, "versions", "-f", dir); reasonsOf(result) != want {
		l.t.Errorf("from the archive, want %s: %s", want, got)
	}
}

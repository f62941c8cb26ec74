//go:build e2e && node

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/report"
)

func (s *stackLab) setConfig(key, value string) {
	s.t.Helper()
	const operation = `[{"op": "add", "path": "/spec/nodeSets/0/config/%s", "value": %q}]`
	s.patch("es/logs", "json", fmt.Sprintf(operation, key, value))
}

func testWhatHoldsAChange(s *stackLab) {
	const noBudget = "updateStrategy: {changeBudget: {maxUnavailable: 0}}, "
	s.apply(s.namespace, elasticsearch(stopVersion, noBudget+s.oneNode()))
	s.awaitReady("es/logs")

	s.setConfig("node.attr.round", "1")
	s.repair("es/logs", s.awaitCause("es/logs", report.ReconciliationStalled, "maxUnavailable is 0"))

	s.kubectl("-n", s.namespace, "annotate", "es/logs", "eck.k8s.elastic.co/pause-orchestration=true")
	s.setConfig("node.attr.round", "2")
	s.repair("es/logs", s.awaitCause("es/logs", report.ReconciliationStalled, "pause-orchestration"))

	s.kubectl("-n", s.namespace, "annotate", "es/logs", "eck.k8s.elastic.co/suspend=logs-es-all-0")
	s.repair("es/logs", s.awaitCause("es/logs", report.InitContainerBlocked, "suspend"))
}

// expectGate checks what explain --with says to a change.
func (s *stackLab) expectGate(manifests string, status int, words string) {
	s.t.Helper()
	change := filepath.Join(s.t.TempDir(), "change.yaml")
	s.must(os.WriteFile(change, []byte(manifests), 0o644))
	got := s.plugin("explain", "-n", s.namespace, "--with", change)
	if got.status != status || !strings.Contains(got.stdout, words) {
		s.t.Errorf("want exit %d with %q: %s", status, words, got)
	}
}

// testNoBudgetToRename holds the gate, the wait and the fix against what the operator really does.
func testNoBudgetToRename(s *stackLab) {
	cluster := func(dataNodes string) string {
		sets := s.nodeSet("master", 1, "master") + ", " + s.nodeSet(dataNodes, 1, "data")
		return elasticsearch(stopVersion,
			"updateStrategy: {changeBudget: {maxUnavailable: 0, maxSurge: 0}}, nodeSets: ["+sets+"]")
	}
	expectWait := func(status int, words string) {
		got := s.plugin("wait", "es/logs", "-n", s.namespace, "--for=rollout", "--timeout="+operatorPatience.String())
		if got.status != status || !strings.Contains(got.stdout, words) {
			s.t.Errorf("want exit %d with %q: %s", status, words, got)
		}
	}
	s.apply(s.namespace, cluster("old"))
	expectWait(0, "Elasticsearch/logs  COMPLETE")
	s.expectGate(cluster("old"), 0, "No Service is worse")
	s.expectGate(cluster("new"), 1, "maxSurge")

	s.apply(s.namespace, cluster("new"))
	expectWait(1, "Elasticsearch/logs  FAILED")
	s.repair("es/logs", s.awaitCause("es/logs", report.ReconciliationStalled, "maxSurge"))
	expectWait(0, "StatefulSet/logs-es-new  COMPLETE")
}

func testFaultsOfTheCluster(s *stackLab) {
	healthy := elasticsearch(stopVersion, s.oneNode())
	s.apply(s.namespace, healthy)
	s.awaitReady("es/logs")

	red := filepath.Join(s.shared, "red")
	s.must(os.WriteFile(red, []byte("yes"), 0o644))
	s.awaitCause("es/logs", report.ClusterHealthRed, "red")
	s.await(func() string {
		var result report.Versions
		got := s.report(&result, "versions", "-n", s.namespace, "--ask-elasticsearch", "--target", lastVersion)
		found := result.Resources[0].Findings
		return complain(len(found) > 0 && found[0].Code == report.ShardsUnassigned && len(result.Plan.Blockers) == 1 &&
			result.Plan.Steps[0].Command == "", "want the shard, and a plan without commands: %s", got)
	})
	s.must(os.Remove(red))

	claimed := strings.Replace(healthy, "count: 1,", "count: 1, volumeClaimTemplates: [{metadata: "+
		"{name: elasticsearch-data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],", 1)
	s.expectGate(claimed, 1, "ChangeRefused")
	s.apply(s.namespace, claimed)
	s.awaitCause("es/logs", report.ReconciliationStalled, "elasticsearch-data is present in the spec")
	s.apply(s.namespace, healthy)
	s.awaitReady("es/logs")

	const monitoring = "monitoring: {logs: {elasticsearchRefs: [{name: gone}]}}, "
	s.expectGate(elasticsearch(stopVersion, monitoring+s.oneNode()), 1, "RefMissing")
	s.patch("es/logs", "merge", `{"spec": {"monitoring": {"logs": {"elasticsearchRefs": [{"name": "gone"}]}}}}`)
	s.awaitCause("es/logs", report.RefMissing, "Elasticsearch/gone")
}

// testPolicyStopsTheOperator has a policy that admits only the Pods of the namespace.
func testPolicyStopsTheOperator(s *stackLab) {
	s.apply(s.namespace, "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: inside}, "+
		"spec: {podSelector: {}, ingress: [{from: [{podSelector: {}}]}]}}")
	s.apply(s.namespace, elasticsearch(stopVersion, s.oneNode()))
	s.awaitRow("es/logs", "with its Pod ready", func(row report.Resource, _ int) bool { return row.ReadyPods == 1 })
	s.repair("es/logs", s.awaitCause("es/logs", report.PolicyDeniesIngress, "NetworkPolicy/inside"))
}

func testPatchesForKibana(s *stackLab) {
	const service = "http: {service: {spec: {selector: {app: search}, ports: [{name: api, port: 9200}]}}}, "
	s.apply(s.namespace, elasticsearch(stopVersion, service+s.oneNode())+
		kibana(stopVersion, "elasticsearchRef: {name: lgos}, config: {server.ssl.enabled: false}"))
	s.awaitReady("es/logs")
	s.repairService("es/logs", "logs-es-http", report.SelectorMismatch)

	// Each fix uncovers the next fault.
	s.succeed(s.command("sh", "-c", s.awaitCause("kb/logs", report.RefMissing, "lgos").Command))
	s.repair("es/logs", s.awaitCause("kb/logs", report.AssociationPortName, "https"))
	s.repair("kb/logs", s.awaitCause("kb/logs", report.ReadinessProbeFailing, "turns TLS off"))

	s.apply(s.namespace, "{apiVersion: v1, kind: Service, metadata: {name: mine}, "+
		"spec: {selector: {elasticsearch.k8s.elastic.co/cluster-name: logs}, ports: [{name: https, port: 9200}]}}")
	s.repairService("es/logs", "mine", report.CertificateNameMissing)
	s.awaitCertified("logs-es-http-certs-public", "mine."+s.namespace+".svc")
}

// awaitCertified waits until the operator has issued a certificate for a name.
func (s *stackLab) awaitCertified(secretName, host string) {
	s.t.Helper()
	s.await(func() string {
		secret, err := s.client.CoreV1().Secrets(s.namespace).Get(s.t.Context(), secretName, metav1.GetOptions{})
		s.must(err)
		block, _ := pem.Decode(secret.Data["tls.crt"])
		leaf, err := x509.ParseCertificate(block.Bytes)
		s.must(err)
		return complain(leaf.VerifyHostname(host) == nil, "the certificate is for %v", leaf.DNSNames)
	})
}

func testPatchesForLogstash(s *stackLab) {
	s.apply(s.namespace, manifest("logstash.k8s.elastic.co/v1alpha1", "Logstash", stopVersion, `count: 1,
		services: [
			{name: other, service: {spec: {selector: {app: shipper}, ports: [{port: 5044}]}}},
			{name: beats, service: {spec: {ports: [{name: beats, port: 5044, targetPort: beat}]}}}],
		volumeClaimTemplates: [],
		podTemplate: {spec: {volumes: [{name: logstash-data, emptyDir: {}}],
			containers: [{name: logstash, `+small+`, ports: [{name: beats, containerPort: 5044}],
				readinessProbe: {tcpSocket: {port: 9600}, periodSeconds: 2, timeoutSeconds: 10}}]}}`))
	s.awaitReady("ls/logs")
	s.repairService("ls/logs", "logs-ls-beats", report.NamedPortUnresolved)
	s.repairService("ls/logs", "logs-ls-other", report.SelectorMismatch)

	s.apply(s.namespace, "{apiVersion: v1, kind: Service, metadata: {name: mine}, "+
		"spec: {selector: {logstash.k8s.elastic.co/name: logs}, ports: [{port: 9600}]}}")
	s.repairService("ls/logs", "mine", report.CertificateNameMissing)
	s.awaitCertified("logs-ls-http-certs-public", "mine."+s.namespace+".svc")
}

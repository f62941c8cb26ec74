//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

// ownedService is a Service as ECK makes it for the resource "main", with its kind, its name and its spec.
const ownedService = `
---
apiVersion: v1
kind: Service
metadata:
  name: main-%[3]s
  ownerReferences: [{apiVersion: %[1]s, kind: %[2]s, name: main, uid: %[4]s}]
spec: {%[5]s}
`

// productPod has the labels of the resource "main" of a product, a version and some ports.
const productPod = `
---
apiVersion: v1
kind: Pod
metadata:
  name: main-%[1]s
  labels: {common.k8s.elastic.co/type: %[1]s, %[1]s.k8s.elastic.co/name: main, %[1]s.k8s.elastic.co/version: %[2]s}
spec: {containers: [{name: %[1]s, image: app, ports: [%[3]s]}]}
`

// No operator runs here. Each printed command goes to a real API server, and must leave the spec that ECK needs.
func TestPatchesToECKResources(t *testing.T) {
	l := startLab(t, newest)
	const logstashAPI, kibanaAPI = "logstash.k8s.elastic.co/v1alpha1", "kibana.k8s.elastic.co/v1"
	l.installCRD("logstash.k8s.elastic.co", "v1alpha1", "Logstash")
	l.installCRD("kibana.k8s.elastic.co", "v1", "Kibana")
	l.installCRD("elasticsearch.k8s.elastic.co", "v1", "Elasticsearch")
	l.kubectl("wait", "--for=condition=Established", "crd", "--all")
	stage := func(l *lab, namespace, api, kind, spec, suffix, service, ports string) {
		l.apply(namespace, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: main}, "+
			"spec: {version: 8.19.4, count: 1, %s}, status: {version: 8.19.4}}", api, kind, spec))
		uid := l.kubectl("get", "-n", namespace, kind, "main", "-o", "jsonpath={.metadata.uid}")
		l.apply(namespace, fmt.Sprintf(ownedService, api, kind, suffix, uid, service)+
			fmt.Sprintf(productPod, strings.ToLower(kind), "8.19.4", ports))
		l.startPods(namespace)
	}
	expect := func(l *lab, namespace, kind, command, path, want string) {
		l.t.Helper()
		l.succeed(l.command("sh", "-c", command))
		if got := l.kubectl("get", "-n", namespace, kind, "main", "-o", "jsonpath={"+path+"}"); got != want {
			l.t.Errorf("after %s\n%s is %s, want %s", command, path, got, want)
		}
	}
	const logstashSelector = "selector: {common.k8s.elastic.co/type: logstash, logstash.k8s.elastic.co/name: main}"

	l.run("a Logstash input", func(l *lab) {
		const ports = "ports: [{name: beats, port: 5044, targetPort: beat}]"
		stage(l, "input", logstashAPI, "Logstash",
			"services: [{name: other}, {name: beats, service: {metadata: {labels: {a: b}}, spec: {"+ports+"}}}]",
			"ls-beats", logstashSelector+", "+ports, "{name: beats, containerPort: 5044}")
		fix := l.awaitFinding("input", "main-ls-beats", report.NamedPortUnresolved, report.SeverityError).Fix
		expect(l, "input", "Logstash", fix.Command, ".spec.services", `[{"name":"other"},{"name":"beats","service":{`+
			`"metadata":{"labels":{"a":"b"}},`+
			`"spec":{"ports":[{"name":"beats","port":5044,"protocol":"TCP","targetPort":5044}]}}}]`)
	})

	l.run("a Logstash selector and certificate", func(l *lab) {
		const service = "selector: {app: shipper}, ports: [{port: 5044}]"
		stage(l, "shipper", logstashAPI, "Logstash", "services: [{name: beats, service: {spec: {"+service+"}}}]",
			"ls-beats", service, "{name: http, containerPort: 9600}")
		fix := l.awaitFinding("shipper", "main-ls-beats", report.SelectorMismatch, report.SeverityError).Fix
		expect(l, "shipper", "Logstash", fix.Command, ".spec.services[0].service.spec", `{"ports":[{"port":5044}]}`)

		l.apply("shipper", "{apiVersion: v1, kind: Service, metadata: {name: mine}, spec: {"+logstashSelector+
			", ports: [{port: 9600}]}}")
		fix = l.awaitFinding("shipper", "mine", report.CertificateNameMissing, report.SeverityWarning).Fix
		expect(l, "shipper", "Logstash", fix.Command, ".spec.services[1]", `{"name":"api",`+
			`"service":{"spec":{"clusterIP":"None","ports":[{"name":"api","port":9600}]}},`+
			`"tls":{"selfSignedCertificate":{"subjectAltNames":[{"dns":"mine.shipper.svc"}]}}}`)
	})

	l.run("Kibana", func(l *lab) {
		const selector = "selector: {app: dashboards}"
		stage(l, "ui", kibanaAPI, "Kibana",
			"elasticsearchRef: {name: logs-es}, http: {service: {spec: {type: NodePort, "+selector+"}}}",
			"kb-http", selector+", ports: [{name: https, port: 5601}]", "{name: https, containerPort: 5601}")
		fix := l.awaitFinding("ui", "main-kb-http", report.SelectorMismatch, report.SeverityError).Fix
		expect(l, "ui", "Kibana", fix.Command, ".spec.http.service.spec", `{"type":"NodePort"}`)

		l.apply("ui", "{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: logs}}")
		var result report.Versions
		l.report(&result, "versions", "-n", "ui", "kb/main", "--target", "8.19.5")
		expect(l, "ui", "Kibana", result.Resources[0].Findings[0].Fix.Command, ".spec.elasticsearchRef.name", "logs")

		step := result.Plan.Steps[0]
		expect(l, "ui", "Kibana", step.Command, ".spec.version", "8.19.5")
		early := l.finish(l.command("sh", "-c", step.Gate+" --timeout 0"))
		if early.status != 1 || !strings.Contains(early.stderr, "has 0 of 1 Pods at 8.19.5") {
			l.t.Errorf("the gate must hold while the Pod is old: %s", early)
		}
		gate := l.command("sh", "-c", step.Gate+" --timeout 1m")
		l.must(gate.Start())
		l.kubectl("label", "-n", "ui", "pod", "main-kibana", "--overwrite", "kibana.k8s.elastic.co/version=8.19.5")
		l.kubectl("patch", "-n", "ui", "kibana", "main", "--type", "merge", "-p", `{"status":{"version":"8.19.5"}}`)
		l.must(gate.Wait())
	})
}

func TestExplainShowsAStuckECKResource(t *testing.T) {
	l := startLab(t, newest)
	requestsOf := func(result *report.Services) string {
		recorder := l.startProxy(nil)
		l.report(result, "explain", "-n", "ui", recorder.flag())
		return strings.Join(recorder.seen(), "\n")
	}
	l.addNamespace("ui")
	if seen := requestsOf(&report.Services{}); strings.Contains(seen, "elastic") {
		t.Errorf("without ECK, it requested\n%s", seen)
	}

	l.installCRD("kibana.k8s.elastic.co", "v1", "Kibana")
	l.installCRD("elasticsearch.k8s.elastic.co", "v1", "Elasticsearch")
	l.kubectl("wait", "--for=condition=Established", "crd", "--all")
	l.apply("ui", "{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: logs}, "+
		"spec: {version: 8.19.4}, status: {version: 8.19.4, phase: Ready}}")
	if seen := requestsOf(&report.Services{}); strings.Contains(seen, "events") || strings.Contains(seen, "operator") {
		t.Errorf("for a resource at rest, it requested\n%s", seen)
	}

	l.apply("ui", "{apiVersion: kibana.k8s.elastic.co/v1, kind: Kibana, metadata: {name: main}, "+
		"spec: {version: 8.19.4, count: 1, elasticsearchRef: {name: lgos}}, status: {associationStatus: Pending}}")
	l.eventually(func() string {
		var result report.Services
		got := l.report(&result, "explain", "-n", "ui")
		found := len(result.Others) == 1 && result.Others[0].Findings[0].Code == report.RefMissing
		return complain(found && got.status == 1, "want RefMissing under others: %s", got)
	})
}

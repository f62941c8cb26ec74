//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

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

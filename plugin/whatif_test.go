package plugin_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

const (
	deployedMark = "uid: u, "
	anyTemplate  = "template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: a, %[2]s}]}}"
)

func manifest(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n", apiVersion, kind, metadata, rest)
}

func workloadNamed(kind, name, container, more string) string {
	spec := fmt.Sprintf("selector: {matchLabels: {app: %[1]s}}, "+anyTemplate, name, container)
	return manifest("apps/v1", kind, "name: "+name, "spec: {"+spec+", "+more+"}")
}

func webService(port int, more string) string {
	spec := fmt.Sprintf("selector: {app: web}, ports: [{port: %d, targetPort: http}], %s", port, more)
	return manifest("v1", "Service", "name: web", "spec: {"+spec+"}")
}

func callerOf(url string) string {
	return workloadNamed("Deployment", "api", "env: [{name: URL, value: '"+url+"'}]", "")
}

var webPods = workloadNamed("Deployment", "web", "ports: [{name: http, containerPort: 8080}]", "")

func elasticsearch(version, roles string) string {
	return manifest("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "name: logs", fmt.Sprintf(
		"spec: {version: %s, nodeSets: [{name: a, count: 1, config: {node.roles: [%s]}}]}", version, roles))
}

func explainWith(t *testing.T, before, change string) outcome {
	t.Helper()
	return run(t, change, "explain", "-f", saved(t, "before.yaml", before), "--with", "-", "-o", "json")
}

func TestWithSeesWhatCannotBeAppliedAtOnce(t *testing.T) {
	claiming := func(size string) string {
		return workloadNamed("StatefulSet", "db", "image: db",
			"volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: "+size+"}}}}]")
	}
	for name, test := range map[string]struct{ before, change, want string }{
		"a larger claim":        {claiming("1Gi"), claiming("5Gi"), "exit 1; StatefulSet/db ChangeRefused"},
		"the same in new words": {claiming("1Gi"), claiming("1024Mi"), "exit 0"},
		"a headless load balancer": {
			webPods + webService(80, "clusterIP: None"), webService(80, "type: LoadBalancer"),
			"exit 1; web healthy>healthy; Service/web ChangeRefused",
		},
		"a port and its caller move together": {
			webPods + webService(80, "") + callerOf("http://web:80"), webService(81, "") + callerOf("http://web:81"),
			"exit 1; web healthy>degraded worse OutageDuringRollout",
		},
	} {
		if got := comparison(t, explainWith(t, test.before, test.change)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

// The patch suits Pods that do not run yet. Run now, it would take the Service down.
func TestWithPrintsNoCommandForTheStateAfter(t *testing.T) {
	live := strings.ReplaceAll(webService(80, "")+webPods, "metadata: {name", "metadata: {"+deployedMark+"name")
	var result report.Services
	decode(t, explainWith(t, live, strings.Replace(webPods, "name: http", "name: web", 1)), &result)
	if fix := result.Services[0].Findings[0].Fix; fix.Patch == nil || fix.Command != "" {
		t.Errorf("want a patch without a command, got %+v", fix)
	}
}

func TestWithJudgesECKResources(t *testing.T) {
	kibana := func(ref string) string {
		return manifest("kibana.k8s.elastic.co/v1", "Kibana", "name: ui",
			"spec: {version: 8.18.3, count: 1, elasticsearchRef: {name: "+ref+"}}")
	}
	old := elasticsearch("8.18.3", "master")
	dump := strings.Replace(old, "name: logs", deployedMark+"name: logs", 1)
	for name, test := range map[string]struct{ before, change, want string }{
		"one step":           {old, elasticsearch("8.19.1", "master"), ""},
		"a skipped stop":     {old, elasticsearch("9.1.0", "master"), "UnsupportedUpgradePath"},
		"a downgrade":        {old, elasticsearch("8.17.0", "master"), "UnsupportedUpgradePath"},
		"a ref":              {dump, kibana("logs"), ""},
		"a ref to nothing":   {dump, kibana("search"), "RefMissing"},
		"that may yet exist": {old, kibana("search"), ""},
	} {
		got := comparison(t, explainWith(t, test.before, test.change))
		if strings.HasPrefix(got, "exit 1") != (test.want != "") || !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestWithKeepsWhatRunsUnderARefusedSpec(t *testing.T) {
	change := strings.Replace(elasticsearch("8.10.4", "data"), "name: logs", "namespace: upgrade, name: logs", 1)
	got := comparison(t, explainWith(t, readFile(t, "testdata/demo.yaml"), change))
	if !strings.Contains(got, "logs-es-http healthy>") || !strings.Contains(got, "ResourceInvalid") ||
		strings.Contains(got, "healthy>down") {
		t.Errorf("got %q", got)
	}
}

func TestSinceFailsOnARemovedServiceThatIsStillCalled(t *testing.T) {
	other := manifest("v1", "Service", "name: other", "spec: {clusterIP: None}")
	earlier := saved(t, "earlier.yaml", webPods+webService(80, "")+other)
	for url, want := range map[string]int{"http://web:80": 1, "https://example.com": 0} {
		got := run(t, webPods+other+callerOf(url), "explain", "-f", "-", "--since", earlier)
		if got.status != want || !strings.Contains(got.stdout, "ServiceRemoved") {
			t.Errorf("with a caller of %s: got %+v", url, got)
		}
	}
}

func TestAPlanOwnsUpToWhatItLeavesOut(t *testing.T) {
	const line = "versions -f testdata/demo.yaml -n upgrade --target 8.17.0 "
	if got := run(t, "", words(t, line+"kb/logs")...); strings.Contains(got.stdout, " patch ") ||
		!strings.Contains(got.stdout, "ECK would hold Kibana/logs back") {
		t.Errorf("Kibana alone: %+v", got)
	}
	if got := run(t, "", words(t, line+"es/logs")...); !strings.Contains(got.stderr, "Kibana/logs refers to") {
		t.Errorf("Elasticsearch alone: %+v", got)
	}
	if got := run(t, "", words(t, line)...); strings.Contains(got.stdout+got.stderr, "together") {
		t.Errorf("both: %+v", got)
	}
}

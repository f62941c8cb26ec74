package inspect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
)

func TestStuckResourcesAreToldOnce(t *testing.T) {
	source, err := inspect.Files([]string{"../../testdata/reported/resources-without-services/input.yaml"},
		inspect.FileOptions{})
	if err != nil {
		t.Fatal(err)
	}
	others := func(query inspect.Query) string {
		result, err := source.Explain(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		var all []string
		for _, other := range result.Others {
			all = append(all, fmt.Sprintf("%s/%s %s", other.Kind, other.Name, gist(other.Findings)))
		}
		return strings.Join(all, "\n")
	}
	// Elasticsearch/nocert is stuck too, and its Services say so.
	const want = `Elasticsearch/keystore error ResourceInvalid
Elasticsearch/nomaster error ResourceInvalid
Elasticsearch/ok error UpgradeStalled
Kibana/nosvc error RefMissing
Kibana/typo error RefMissing`
	if got := others(inspect.Query{}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := others(inspect.Query{Names: []string{"ok-es-http"}}); got != "" {
		t.Errorf("for one Service, got\n%s", got)
	}
}

func TestAnswersOfAnArchiveNeedNoFlag(t *testing.T) {
	dir := t.TempDir()
	answers := filepath.Join("default", "elasticsearch", "logs")
	if err := os.MkdirAll(filepath.Join(dir, answers), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"manifest.json":                  `{"diagType": "eck-diagnostics"}`,
		"default/pods.yaml":              esPod("a", "8.19.4", ready),
		answers + "/cluster_health.json": `{"status": "green"}`,
		answers + "/nodes.json":          `{"nodes": {"x": {"name": "a", "version": "8.18.3"}}}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source, err := inspect.Files([]string{dir}, inspect.FileOptions{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := source.Versions(t.Context(), inspect.VersionsQuery{})
	if err != nil {
		t.Fatal(err)
	}
	if got := gist(result.Resources[0].Findings); got != "warning NodeVersionMismatch" {
		t.Errorf("got %q in %s", got, asJSON(result))
	}
}

func TestAProposedVersionIsHeldAgainstTheRunningOne(t *testing.T) {
	const resource = "{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: logs%s}, " +
		"spec: {version: %s, nodeSets: [{name: all, count: 1}]}%s}"
	running := "---\n" + fmt.Sprintf(resource, ", uid: logs", "8.18.3", ", status: {version: 8.18.3}") + "\n"
	for version, refused := range map[string]bool{"8.19.4": false, "9.0.3": false, "9.1.3": true, "8.18.2": true} {
		path := filepath.Join(t.TempDir(), "change.yaml")
		if err := os.WriteFile(path, fmt.Appendf(nil, resource, "", version, ""), 0o600); err != nil {
			t.Fatal(err)
		}
		source, err := open(t, "1.34", running, esPod("a", "8.18.3", ready)).With([]string{path}, inspect.FileOptions{})
		if err != nil {
			t.Fatal(err)
		}
		result, err := source.Explain(t.Context(), inspect.Query{})
		if err != nil {
			t.Fatal(err)
		}
		if got := asJSON(result.Others); strings.Contains(got, "UnsupportedUpgradePath") != refused {
			t.Errorf("to %s: got %s", version, got)
		}
	}
}

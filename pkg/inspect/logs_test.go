package inspect_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/inspect"
)

// dumpWithLog writes objects and the log of one Pod as kubectl cluster-info dump does.
func dumpWithLog(t *testing.T, objects, pod, log string) string {
	t.Helper()
	var dump bytes.Buffer
	for _, document := range strings.Split(objects, "---\n")[1:] {
		data, err := yaml.YAMLToJSON([]byte(document))
		if err == nil {
			err = json.Indent(&dump, append(data, '\n'), "", "    ")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	const frame = "==== %s logs for container app of pod default/%s ====\n"
	return dump.String() + fmt.Sprintf(frame, "START", pod) + log + "\n" + fmt.Sprintf(frame, "END", pod)
}

func TestOneLogStandsForPodsThatFailAlike(t *testing.T) {
	objects := service("web", "app=web", toHTTP) +
		app{name: "web", labels: "app=web", pods: []string{crashing, crashing, crashing}}.String()
	dump := dumpWithLog(t, objects, "web-0", "FATAL no licence\nbye")
	found := explain(t, "web", dump).Findings
	if len(found) != 1 || found[0].Evidence[0] != "log: FATAL no licence" {
		t.Errorf("got %s", asJSON(found))
	}
	saved, err := open(t, "1.34", dump).Snapshot(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := saved.Encode(&file); err != nil || strings.Contains(file.String(), "licence") {
		t.Errorf("the log is in the snapshot, or that failed: %v", err)
	}
}

func TestAStalledUpgradeQuotesTheLog(t *testing.T) {
	const labels = "common.k8s.elastic.co/type=elasticsearch,ES/cluster-name=logs,ES/version="
	objects := object("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "logs", "",
		"spec: {version: 8.19.4, nodeSets: [{name: d, count: 2}]}, status: {version: 8.18.3}") +
		barePod("logs-es-d-0", labels+"8.18.3", ready) + barePod("logs-es-d-1", labels+"8.19.4", crashing)
	dump := dumpWithLog(t, objects, "logs-es-d-1", "java.lang.IllegalArgumentException: unknown setting [node.ml]")
	result, err := open(t, "1.34", dump).Versions(t.Context(), inspect.VersionsQuery{})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"reason":"UnknownSetting"`, "[node.ml]", "spec.nodeSets[].config"} {
		if got := asJSON(result.Resources[0].Findings); !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}

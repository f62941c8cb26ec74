package eck

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

func parsed(t *testing.T, apiVersion, kind, fields string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	text := fmt.Appendf(nil, "{apiVersion: %s, kind: %s, %s}", apiVersion, kind, fields)
	if err := yaml.Unmarshal(text, object); err != nil {
		t.Fatal(err)
	}
	return object
}

func elasticsearch(t *testing.T, fields string) *Resource {
	t.Helper()
	object := parsed(t, Elasticsearch.Group+"/v1", "Elasticsearch", fields)
	return &Resource{ID{Elasticsearch, "", "logs"}, object}
}

func TestRefusals(t *testing.T) {
	sets := func(entries string) string { return "version: 8.19.4, nodeSets: [" + entries + "]" }
	with := func(config string) string { return sets("{name: a, count: 1, config: {" + config + "}}") }
	const noMaster = "no node is master-eligible"
	for spec, want := range map[string]string{
		with(""):                                                                 "",
		with("node: {roles: [master]}"):                                          "",
		with("node.roles: [data]"):                                               noMaster,
		with("node.roles: []"):                                                   noMaster,
		with("node.master: false"):                                               noMaster,
		with("node.roles: [master, voting_only]"):                                noMaster,
		with("node.roles: [master], node.ml: false"):                             "node.roles is mixed with node.ml",
		sets("{name: data_hot, count: 1}"):                                       "cannot be part",
		sets("{name: '${SET}', count: 1}"):                                       "",
		sets("{name: a}"):                                                        noMaster,
		sets("{name: a, count: 1}, {name: a}"):                                   "two node sets are called a",
		sets("{count: 1, name: " + strings.Repeat("a", 23) + "}"):                "",
		sets("{count: 1, name: " + strings.Repeat("a", 24) + "}"):                "more than 23",
		"version: 7.8.0, nodeSets: [{count: 1, config: {node.roles: [master]}}]": "needs Elasticsearch 7.9",
		"version: '8.19'":                                                        "not of the form",
		"version: '${VERSION}'":                                                  "",
		"version: 8.19.4":                                                        "",
	} {
		refusals := elasticsearch(t, "spec: {"+spec+"}").Refusals(snapshot.New(snapshot.Contents{}))
		got := strings.Join(lists.Map(refusals, func(r Refusal) string { return r.Problem }), "; ")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestAutoscaledNodeSets(t *testing.T) {
	resource := elasticsearch(t, `spec: {nodeSets: [{config: {node.roles: [data, ingest]}},
		{config: {node.roles: [ingest, data]}}, {count: 4, config: {node.roles: [ml]}},
		{config: {node.roles: [data]}}]}`)
	for target, want := range map[string]string{"logs": "[2 1 4 0]", "other": "[0 0 4 0]"} {
		autoscaler := parsed(t, "autoscaling.k8s.elastic.co/v1alpha1", "ElasticsearchAutoscaler",
			`spec: {elasticsearchRef: {name: `+target+`}, policies: [
			{roles: [data, ingest], resources: {nodeCount: {min: 3}}},
			{roles: [ml], resources: {nodeCount: {min: 1}}}]}`)
		sets := resource.AutoscaledNodeSets(snapshot.New(snapshot.Contents{Objects: []snapshot.Object{autoscaler}}))
		if got := fmt.Sprint(lists.Map(sets, func(set NodeSet) int { return set.Count })); got != want {
			t.Errorf("with an autoscaler of %s: got %s, want %s", target, got, want)
		}
	}
}

func TestPropagatedLabels(t *testing.T) {
	for list, want := range map[string]string{"*": "a=x, b=y", "b , c": "b=y", "": "no labels"} {
		resource := elasticsearch(t,
			fmt.Sprintf("metadata: {labels: {a: x, b: 'y'}, annotations: {%s: %q}}", PropagateLabels, list))
		if got := prose.Labels(resource.PropagatedLabels()); got != want {
			t.Errorf("%q: got %s, want %s", list, got, want)
		}
	}
}

func TestTypos(t *testing.T) {
	for _, test := range []struct {
		typed, existing string
		want            bool
	}{
		{"log", "logs", true},
		{"elasticsaerch", "elasticsearch", true},
		{"ok-es", "ok", true},
		{"ok-es-http", "ok", true},
		{"es1", "es2", false},
		{"logs-a", "logs-b", false},
		{"logs2", "logs", false},
		{"logs-monitoring", "logs", false},
	} {
		if got := isTypoFor(test.typed, ID{Elasticsearch, "", test.existing}); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestUnreadyLinks(t *testing.T) {
	for status, want := range map[string]string{
		"associationStatus: Pending":                                  "[{associationStatus Pending}]",
		"associationStatus: Pending, kibanaAssociationStatus: Failed": "[{kibanaAssociationStatus Failed}]",
		"elasticsearchAssociationsStatus: {a/b: Pending, a/c: Established}": "[{elasticsearchAssociationsStatus " +
			"of a/b Pending}]",
		"elasticsearchAssociationStatus: Established": "[]",
	} {
		if got := fmt.Sprint(elasticsearch(t, "status: {"+status+"}").UnreadyLinks()); got != want {
			t.Errorf("%s: got %s, want %s", status, got, want)
		}
	}
}

func TestAllows(t *testing.T) {
	for referenced, want := range map[string]bool{"8.19.0": true, "9.0.0": true, "8.18.9": false, "": false} {
		if got := Allows(referenced, "8.19.4"); got != want {
			t.Errorf("%q: got %v", referenced, got)
		}
	}
}

func TestChangesOfClaimsThatAreRefused(t *testing.T) {
	with := func(set, class, size string) *Resource {
		claims := fmt.Sprintf("{metadata: {name: elasticsearch-data}, spec: {accessModes: [ReadWriteOnce], "+
			"storageClassName: %s, resources: {requests: {storage: %s}}}}", class, size)
		if size == "" {
			claims = ""
		}
		return elasticsearch(t, fmt.Sprintf("spec: {nodeSets: [{name: %s, volumeClaimTemplates: [%s]}]}", set, claims))
	}
	old := with("a", "slow", "2Gi")
	for _, test := range []struct {
		name          string
		old, manifest *Resource
		want          string
	}{
		{"the same size in other words", old, with("a", "slow", "2048Mi"), ""},
		{"larger", old, with("a", "slow", "3Gi"), ""},
		{"smaller", old, with("a", "slow", "1Gi"), "elasticsearch-data.storage"},
		{"another class", old, with("a", "fast", "2Gi"), "elasticsearch-data.storageClassName"},
		{"under a new name", old, with("b", "fast", "1Gi"), ""},
		{"the default, written out", with("a", "", ""), with("a", "null", "1Gi"), "elasticsearch-data"},
		{"the default, as before", with("a", "", ""), with("a", "", ""), ""},
	} {
		changes := test.old.RefusedChanges(snapshot.New(snapshot.Contents{}), test.manifest)
		got := strings.Join(lists.Map(changes, func(change ClaimChange) string { return change.Field }), " ")
		if got = strings.TrimPrefix(got, "spec.nodeSets[a].volumeClaimTemplates."); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

package kinds_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/report"
)

const portals = `{"apiVersion": "made-up.example/v3", "kind": "PortalList", "items": [
	{"metadata": {"name": "front", "uid": "a"},
	 "spec": {"host": "private.example", "token": "unnamed", "to": {"namespace": "shop", "name": "web", "port": 80}}},
	{"metadata": {"name": "back", "uid": "b"}, "spec": {"to": {"namespace": "shop", "name": "gone", "port": 80}}}]}`

// clusterWithPortals serves the made-up kind at the one path that its descriptor leads to.
func clusterWithPortals(t *testing.T) *inspect.Source {
	t.Helper()
	usual := fakeapi.OnLoopback(t)
	usual.Put(append(fakeapi.App("shop", "web", true), fakeapi.Custom("made-up.example/v3", "Other", "shop", "a"))...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/apis/made-up.example/v3/portalen" {
			usual.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if _, err := w.Write([]byte(portals)); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return inspect.Cluster(&rest.Config{Host: server.URL}, inspect.ClusterOptions{})
}

func fromText(t *testing.T, text string) *inspect.Source {
	t.Helper()
	source, err := inspect.Files([]string{"-"}, inspect.FileOptions{Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestAKindIsOneDescriptor(t *testing.T) {
	live := clusterWithPortals(t)
	var file bytes.Buffer
	saved, err := live.Snapshot(t.Context(), "shop")
	if err == nil {
		_, err = saved.Encode(&file)
	}
	if err != nil {
		t.Fatal(err)
	}
	if text := file.String(); strings.Contains(text, "private.example") || strings.Contains(text, "unnamed") {
		t.Errorf("the snapshot holds what is private, or is not named:\n%s", text)
	}
	for name, source := range map[string]*inspect.Source{"live": live, "saved": fromText(t, file.String())} {
		query := inspect.Query{Namespace: "shop", Objects: []string{"pt/front", "portalen/back"}}
		result, err := source.Explain(t.Context(), query)
		if err != nil {
			t.Fatal(name, err)
		}
		isFront := func(user report.Object) bool { return user.String() == "Portal/front" && user.Namespace == "" }
		used := len(result.Services) == 1 && slices.ContainsFunc(result.Services[0].UsedBy, isFront)
		dangling := len(result.Others) == 1 && result.Others[0].Findings[0].Code == report.ServiceMissing
		if !used || !dangling {
			text, _ := json.Marshal(result)
			t.Errorf("%s: got %s", name, text)
		}
		graph, err := source.Topology(t.Context(), inspect.TopologyQuery{Query: inspect.Query{Namespace: "shop"}})
		drawsFront := func(node report.Node) bool { return node.Name == "front" }
		if err != nil || !slices.ContainsFunc(graph.Nodes, drawsFront) {
			t.Errorf("%s: the topology is %+v, %v", name, graph, err)
		}
	}
	if role := roleFor(kinds.All()); !strings.Contains(role, "[made-up.example]\n    resources: [portalen]") {
		t.Errorf("the role is\n%s", role)
	}
}

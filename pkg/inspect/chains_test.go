package inspect_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// dying is a Service whose Pod crashes with some last words.
func dying(name, words string) string {
	end := fmt.Sprintf("restartCount: 7, lastState: {terminated: {exitCode: 1, message: %q}}", words)
	status := inState("waiting: {reason: CrashLoopBackOff}", end)
	workload := app{name: name, labels: "app=" + name, pods: []string{status}}
	return service(name, "app="+name, toHTTP) + workload.String()
}

// database is the Service "db", which is down unless its selector is app=db.
func database(selector string) string {
	return service("db", selector, "clusterIP: 10.96.0.7, "+toHTTP) + app{name: "db", labels: "app=db"}.String()
}

func inDataNamespace(objects string) string {
	return strings.ReplaceAll(objects, "metadata: {name:", "metadata: {namespace: data, name:")
}

func waitingInLoop(command string) string {
	return service("web", "app=web", toHTTP) + app{
		name: "web", labels: "app=web",
		podSpec: fmt.Sprintf("initContainers: [{name: wait, image: sh, command: [sh, -c, %q]}]", command),
		pods:    []string{"phase: Pending, initContainerStatuses: [{name: wait, state: {running: {}}}]"},
	}.String()
}

func TestWhatAPodWaitsFor(t *testing.T) {
	down, up := database("app=dbb"), database("app=db")
	for _, c := range []struct{ name, objects, want, advice string }{
		{"by name", dying("web", "dial tcp db:80: connection refused") + down, "default/db", "Select Deployment/db"},
		{"by cluster IP", dying("web", "cannot connect to 10.96.0.7") + down, "default/db", ""},
		{"by a word", dying("web", "gave up waiting for db") + down, "default/db", ""},
		{"elsewhere", dying("web", "db.data:80 timed out") + inDataNamespace(down), "data/db", ""},
		{"elsewhere, by IP", dying("web", "10.96.0.7:80 refused") + inDataNamespace(down), "data/db", ""},
		{"missing", dying("web", "lookup dbs: no such host") + up, "default/dbs", "Use db.default,"},
		{"in the wrong namespace", dying("web", "bad address 'db'") + inDataNamespace(up), "default/db", "db.data"},
		{"in a loop", waitingInLoop("until nc -z db 80; do sleep 1; done") + down, "default/db", ""},
		{"in a circle", dying("web", "api:80 refused") + dying("api", "web:80 refused"), "default/api", "each other"},

		{"a Service that is up", dying("web", "dial tcp db:80: connection refused") + up, "", ""},
		{"another fault", dying("web", "ERROR db:80 refused\npanic: no template") + down, "", ""},
		{"a setting that is unset", dying("web", "Error: getaddrinfo ENOTFOUND undefined") + down, "", ""},
		{"a mere mention", dying("web", "FATAL db:80 is not a valid setting") + down, "", ""},
		{"an outside host", dying("web", "connect to db: lookup db.example.com: no such host") + down, "", ""},
		{"a name that resolves", dying("web", "mainframe:80 refused") + down, "", ""},
		{"its own Service", dying("web", "web:80 refused"), "", ""},
		{"no loop", waitingInLoop("migrate --url http://db") + down, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			first := explain(t, "web", c.objects).Findings[0]
			got := ""
			if first.CausedBy != nil {
				got = first.CausedBy.Namespace + "/" + first.CausedBy.Name
			}
			if got != c.want || !strings.Contains(first.Fix.Summary, c.advice) {
				t.Errorf("caused by %q, want %q with %q in\n%s", got, c.want, c.advice, asJSON(first))
			}
		})
	}
}

func TestAChainIsFollowedToItsRoot(t *testing.T) {
	source := open(t, "1.34", dying("web", "api:80 refused"), dying("api", "db.data:80 refused"),
		inDataNamespace(database("app=dbb")))
	result, err := source.Explain(t.Context(), inspect.Query{Namespace: "default", Names: []string{"web"}})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Services) != 1 || len(result.Causes) != 2 || result.Causes[1].Name != "db" {
		t.Fatalf("got %s", asJSON(result))
	}
	if fix := result.Services[0].Findings[0].Fix; !strings.Contains(fix.Command, "-n data patch service db") {
		t.Errorf("the fix is %s", asJSON(fix))
	}
}

var callingDatabase = []any{
	database("app=db"),
	app{
		name: "api", labels: "app=api",
		container: "env: [{name: A, value: 'postgres://u:hunter2@db:80/x'}, {name: B_HOST, value: mainframe}]",
	},
	app{name: "web", labels: "app=web", container: "envFrom: [{configMapRef: {name: web}}]"},
	app{name: "idle", labels: "app=idle", container: "env: [{name: USER, value: db}]"},
	object("v1", "ConfigMap", "web", "", "data: {DB_HOST: db, URL: 'https://hidden.dev', PIN: hunter2}"),
}

func TestCallersAreKnownAlsoFromASnapshot(t *testing.T) {
	saved, err := open(t, "1.34", callingDatabase...).Snapshot(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := saved.Encode(&file); err != nil {
		t.Fatal(err)
	}
	for _, private := range []string{"hunter2", "mainframe", "hidden"} {
		if strings.Contains(file.String(), private) {
			t.Errorf("the snapshot holds %q", private)
		}
	}
	for _, objects := range [][]any{callingDatabase, {file.String()}} {
		if got := fmt.Sprint(explain(t, "db", objects...).UsedBy); got != "[Deployment/api Deployment/web]" {
			t.Errorf("db is used by %s", got)
		}
	}
}

func TestCallsAreEdges(t *testing.T) {
	graph, err := open(t, "1.34", callingDatabase...).Topology(t.Context(), inspect.TopologyQuery{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, edge := range graph.Edges {
		if edge.Kind == report.EdgeCalls {
			got = append(got, edge.From+" "+edge.To+":"+edge.Port)
		}
	}
	want := "Deployment/default/api Service/default/db:80, Deployment/default/web Service/default/db:"
	if strings.Join(got, ", ") != want {
		t.Errorf("the calls are %q", got)
	}
}

func TestCallToAPortThatIsNotOffered(t *testing.T) {
	caller := app{name: "api", labels: "app=api", container: "env: [{name: DB_URL, value: 'http://db:8080'}]"}
	for spec, want := range map[string]report.Code{
		toHTTP:                       report.PortNotOffered,
		"ports: [{port: 8080}]":      "",
		"clusterIP: None, " + toHTTP: "",
	} {
		source := open(t, "1.34", service("db", "app=db", spec), app{name: "db", labels: "app=db"}, caller)
		graph, err := source.Topology(t.Context(), inspect.TopologyQuery{})
		if err != nil {
			t.Fatal(err)
		}
		call := slices.IndexFunc(graph.Edges, func(edge report.Edge) bool { return edge.Kind == report.EdgeCalls })
		if call < 0 || graph.Edges[call].Cause != want {
			t.Errorf("%s: got %+v, want a call with the cause %q", spec, graph.Edges, want)
		}
	}
}

func TestAChainToAServiceThatRefuses(t *testing.T) {
	for listens, want := range map[string]bool{"127.0.0.1:8080": true, "8080": false} {
		sockets := func(string) snapshot.Answer { return socketTables(listens) }
		result := explainProbed(t, sockets, dying("web", "cannot connect to 10.96.0.7"), database("app=db"))
		if got := result.Services[0].Findings[0].CausedBy; (got != nil) != want {
			t.Errorf("with a listener on %s, it is caused by %v", listens, got)
		}
	}
}

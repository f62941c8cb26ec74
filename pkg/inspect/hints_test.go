package inspect_test

import (
	"slices"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

const probedPort = httpPort + ", readinessProbe: {tcpSocket: {port: 8080}}"

func TestHints(t *testing.T) {
	bare := app{name: "web", labels: "app=web"}
	probed, paused, single := bare, bare, bare
	probed.container = probedPort
	paused.container = probedPort + ", lifecycle: {preStop: {sleep: {seconds: 10}}}"
	single.container, single.pods = probedPort, []string{ready}
	const grpc, balanced = "ports: [{name: grpc, port: 80, targetPort: 8080}]", "type: LoadBalancer, " + toHTTP
	for name, test := range map[string]struct {
		spec string
		app  app
		want []report.Reason
	}{
		"no readiness probe":      {toHTTP, bare, []report.Reason{report.ReasonNoReadinessProbe}},
		"no pause, but no proxy":  {toHTTP, probed, nil},
		"no pause behind a proxy": {balanced, probed, []report.Reason{report.ReasonNoPauseBeforeStop}},
		"a pause":                 {balanced, paused, nil},
		"gRPC":                    {grpc, probed, []report.Reason{report.ReasonGRPC}},
		"gRPC to one Pod":         {grpc, single, nil},
		"gRPC, headless":          {"clusterIP: None, " + grpc, probed, nil},
		"affinity, but no proxy":  {"sessionAffinity: ClientIP, " + toHTTP, paused, nil},
		"affinity behind a proxy": {
			"sessionAffinity: ClientIP, " + balanced, paused, []report.Reason{report.ReasonSessionAffinity},
		},
	} {
		source := open(t, "1.34", service("web", "app=web", test.spec), test.app)
		result, err := source.Explain(t.Context(), inspect.Query{Names: []string{"web"}, Hints: true})
		if err != nil {
			t.Fatal(err)
		}
		var got []report.Reason
		for _, finding := range result.Services[0].Findings {
			got = append(got, finding.Reason)
		}
		if status := result.Services[0].Status; status != report.StatusHealthy || !slices.Equal(got, test.want) {
			t.Errorf("%s: it is %s with %v, want healthy with %v", name, status, got, test.want)
		}
	}
}

func TestStrayPodWithoutReadinessProbe(t *testing.T) {
	web, stray := service("web", "app=web", toHTTP), barePod("debug", "app=web", ready)
	bare, probed := app{name: "web", labels: "app=web"}, app{name: "web", labels: "app=web", container: probedPort}
	runScenarios(t, []scenario{
		{"the others have one", []any{web, probed, stray}, "degraded: warning SelectorTooBroad", "Pod/debug"},
		{"no Pod has one", []any{web, bare, stray}, "healthy", ""},
		{"two workloads of a size", []any{web, probed, app{name: "next", labels: "app=web"}}, "healthy", ""},
	})
}

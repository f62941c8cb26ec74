package topology

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/internal/text/kubectl"
)

const shop = `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, env: [
    {name: A_URL, value: "http://api"}, {name: B_URL, value: "http://api:81"},
    {name: C_URL, value: "http://apii"}, {name: D_URL, value: "https://example.com"}]}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {selector: {matchLabels: {app: api}},
  template: {metadata: {labels: {app: api}}, spec: {containers: [{name: app, image: app}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: api}, spec: {selector: {app: api}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: wbe}, ports: [{port: 80}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: site},
  spec: {defaultBackend: {service: {name: api, port: {number: 8080}}}}}
`

func TestEachEdgeHasItsVerdict(t *testing.T) {
	input, err := files.Read([]string{"-"}, files.Options{Stdin: strings.NewReader(shop)})
	if err != nil {
		t.Fatal(err)
	}
	snap := snapshot.New(input.Completed)
	tracer := trace.New(snap, diagnose.New(snap, kubectl.Writer{}, nil), trace.Options{})
	builder := New(snap, tracer.Checker.Consumers(), nil)
	for _, service := range snapshot.List[*corev1.Service](snap, kinds.Service, "") {
		builder.AddService(tracer.Resolve(service), tracer.Explain(tracer.Resolve(service)))
	}
	builder.AddCalls(tracer)

	var got []string
	for _, edge := range builder.Graph().Edges {
		if !strings.HasPrefix(edge.To, "Pod/") {
			line := fmt.Sprintf("%s → %s:%s %s %s", edge.From, edge.To, edge.Port, edge.Link, edge.Cause)
			got = append(got, strings.TrimSpace(strings.ReplaceAll(line, "default/", "")))
		}
	}
	want := []string{
		"Deployment/web → Service/api:80 ok",
		"Deployment/web → Service/api:81 broken PortNotOffered",
		"Deployment/web → Service/apii:80 broken NameNotResolved",
		"Ingress/site → Service/api:8080 broken RoutePortMissing",
		"Service/api → Deployment/api: ok",
		"Service/web → Deployment/web: near-miss SelectorMismatch",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

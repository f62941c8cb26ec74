package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

// object returns a deployed object of the core group, as YAML.
func object(kind, name, metadata, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: %s, metadata: {name: %s, uid: %[2]s, %s}, %s}\n",
		kind, name, metadata, rest)
}

func web(metadata, spec string) string { return object("Service", "web", metadata, "spec: {"+spec+"}") }

func readyPod(name, labels, ports string) string {
	return object("Pod", name, "labels: {"+labels+"}", "spec: {containers: [{name: app, ports: ["+ports+"]}]}, "+
		"status: {phase: Running, podIP: 10.1.0.1, conditions: [{type: Ready, status: 'True'}]}")
}

// examine returns the verdict on the Service web.
func examine(t *testing.T, documents string) report.Service {
	t.Helper()
	input, err := files.Read([]string{"-"}, files.Options{Stdin: strings.NewReader(documents)})
	if err != nil {
		t.Fatal(err)
	}
	snap := snapshot.New(input.Completed)
	service := snap.Service("default", "web")
	return New(snap, kubectl.Writer{}, nil).Examine(resolve.Resolve(snap, service))
}

func TestVerdictsAndPatches(t *testing.T) {
	const (
		selects = "selector: {app: web}, "
		toHTTP  = "ports: [{port: 80, targetPort: http}]"
		http    = "{name: http, containerPort: 8080}"
		main    = "{name: main, containerPort: 8080}"
		deleted = "deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [example.com/hold]"
	)
	listsGonePod := object("Endpoints", "web", "", "subsets: [{ports: [{port: 8080}], "+
		"addresses: [{ip: 10.1.0.9, targetRef: {kind: Pod, name: web-9}}]}]")
	handWritten := object("Endpoints", "web", "",
		"subsets: [{ports: [{name: x, port: 80}], addresses: [{ip: 1.2.3.4}]}]")
	for name, test := range map[string]struct {
		documents string
		status    report.Status
		cause     report.Code
		patch     string
	}{
		"all is well": {web("", selects+toHTTP) + readyPod("web-0", "app: web", http), report.StatusHealthy, "", ""},
		"a typo in the selector": {
			web("", "selector: {app: wbe}, "+toHTTP) + readyPod("web-0", "app: web", http),
			report.StatusDown, report.SelectorMismatch, `{"spec":{"selector":{"app":"web"}}}`,
		},
		"a renamed port": {
			web("", selects+toHTTP) + readyPod("web-0", "app: web", main),
			report.StatusDown, report.NamedPortUnresolved,
			`[{"op":"test","path":"/spec/ports/0/port","value":80},` +
				`{"op":"add","path":"/spec/ports/0/targetPort","value":"main"}]`,
		},
		"two names for one port": {
			web("", selects+"ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 90, targetPort: rpc}]") +
				readyPod("web-0", "app: web", main),
			report.StatusDown, report.NamedPortUnresolved, "",
		},
		"one hand-written port for two of the Service": {
			web("", "ports: [{name: a, port: 80}, {name: b, port: 90, targetPort: 80}]") + handWritten,
			report.StatusDown, report.EndpointPortNameMismatch, "",
		},
		"a Service that is being deleted gets no patch": {
			web(deleted, selects+toHTTP) + readyPod("web-0", "app: web", main),
			report.StatusDown, report.ServiceTerminating, "",
		},
		"one that still serves is degraded": {
			web(deleted, selects+toHTTP) + readyPod("web-0", "app: web", http),
			report.StatusDegraded, report.ServiceTerminating, "",
		},
		"a dump that was filtered by a label": {
			web("labels: {team: a}", selects+toHTTP) + listsGonePod + readyPod("wbe-0", "app: wbe, team: a", http),
			report.StatusHealthy, "", "",
		},
		"a dump that lacks a listed Pod gets no patch": {
			web("", selects+toHTTP) + listsGonePod + readyPod("wbe-0", "app: wbe", http),
			report.StatusDegraded, report.EndpointsOutOfSync, "",
		},
	} {
		got := examine(t, test.documents)
		var cause report.Code
		var patch string
		if len(got.Findings) > 0 {
			cause, patch = got.Findings[0].Code, string(got.Findings[0].Fix.Patch)
		}
		if got.Status != test.status || cause != test.cause || patch != test.patch {
			t.Errorf("%s: got %s, %q and the patch %q; want %s, %q and %q",
				name, got.Status, cause, patch, test.status, test.cause, test.patch)
		}
	}
}

package inspect_test

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

func TestAdviceFitsTheEvidence(t *testing.T) {
	web := service("web", "app=web", toHTTP)
	probed := func(probe, status, failure string) []any {
		return []any{
			web, app{name: "web", labels: "app=web", container: httpPort + ", " + probe, pods: []string{status}},
			event("Pod", "web-0", "web-0", "Unhealthy", "Readiness probe failed: "+failure),
		}
	}
	const otherPort = "readinessProbe: {httpGet: {port: 9090}}"
	oldPod := pod("web-old", "app=web", owner("apps/v1", "Deployment", "web"),
		"containers: [{name: app, image: app}]", ready)
	lostPod := pod("web-0", "app=web", "", "nodeName: gone, containers: [{name: app, image: app}]", unready)
	for name, c := range map[string]struct {
		objects       []any
		says, saysNot string
	}{
		"an exec probe": {
			probed("readinessProbe: {exec: {command: [pg_isready]}}", unready, "no response"),
			"the probe's command reports", "port and path",
		},
		"a probe on the wrong port": {
			probed(otherPort, unready, "connection refused"), "Point the readinessProbe", "moment",
		},
		"the same, seconds old": {probed(otherPort, starting, "connection refused"), "wait a moment", "Probe"},
		"only the old Pod lacks the port": {
			[]any{
				service("web", "app=web", "ports: [{port: 80, targetPort: http}]"),
				app{name: "web", labels: "app=web", pods: []string{ready}}, oldPod,
			},
			"Only Pods of an old revision", "Declare",
		},
		"a Node that is gone": {
			[]any{web, lostPod, node("node-a", "", "True")}, "kubectl -n default delete pod web-0", "describe",
		},
	} {
		t.Run(name, func(t *testing.T) {
			fix := asJSON(explain(t, "web", c.objects...).Findings[0].Fix)
			if !strings.Contains(fix, c.says) || strings.Contains(fix, c.saysNot) {
				t.Errorf("want %q and not %q in %s", c.says, c.saysNot, fix)
			}
		})
	}
}

func TestAJobThatHasFailed(t *testing.T) {
	const exited = "phase: Failed, containerStatuses: [{name: app, state: {terminated: " +
		"{exitCode: 1, message: 'ERROR: relation users exists'}}}]"
	job := strings.Replace(app{name: "migrate", kind: "Job", labels: "app=migrate", pods: []string{exited}}.String(),
		"spec: {template", "status: {conditions: [{type: Failed, status: 'True'}]}, spec: {template", 1)
	for _, target := range []string{"job/migrate", "pod/migrate-0"} {
		source := open(t, "1.34", job, service("web", "app=web", toHTTP))
		result, err := source.Explain(t.Context(), inspect.Query{Namespace: "default", Objects: []string{target}})
		if err != nil {
			t.Fatal(err)
		}
		found := result.Others[0].Findings
		text := asJSON(found)
		if found[0].Severity != report.SeverityError || !strings.Contains(text, "relation users exists") ||
			strings.Contains(text, "Nothing is wrong") {
			t.Errorf("%s: got %s", target, text)
		}
	}
}

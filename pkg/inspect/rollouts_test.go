package inspect_test

import (
	"fmt"
	"strings"
	"testing"
)

// revision is a ReplicaSet of the Deployment "web", with its Pods.
func revision(number int, pods ...string) string {
	name, labels := fmt.Sprint("web-r", number), fmt.Sprint("app=web,pod-template-hash=r", number)
	spec := fmt.Sprintf("containers: [{name: app, image: 'app:%d', %s}]", number, httpPort)
	text := object("apps/v1", "ReplicaSet", name,
		fmt.Sprintf("annotations: {deployment.kubernetes.io/revision: '%d'}, %s",
			number, owner("apps/v1", "Deployment", "web")),
		fmt.Sprintf("spec: {replicas: %d, template: {metadata: {labels: %s}, spec: {%s}}}",
			len(pods), set(labels), spec))
	for i, status := range pods {
		text += pod(fmt.Sprint(name, "-", i), labels, owner("apps/v1", "ReplicaSet", name), spec, status)
	}
	return text
}

func TestARolloutThatFailsCanBeUndone(t *testing.T) {
	deployment := app{name: "web", labels: "app=web", pods: []string{}, missing: 1}.String()
	justCrashing := crashing + ", conditions: [{type: Ready, status: 'False', lastTransitionTime: '" + now + "'}]"
	laterCrashing := strings.Replace(justCrashing, now, "2026-01-01T15:00:00Z", 1)
	operated := strings.Replace(deployment, "uid:", owner("example.com/v1", "Shop", "web")+", uid:", 1)
	restarted := func(number int) string {
		const mark = "template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: x}, "
		same := strings.NewReplacer(fmt.Sprint("app:", number), "app:2", "template: {metadata: {", mark)
		return same.Replace(revision(number, justCrashing))
	}
	const undo = "kubectl -n default rollout undo deployment/web --to-revision=1"
	for _, c := range []struct{ name, objects, command, says string }{
		{"the old Pods serve", deployment + revision(1, ready) + revision(2, crashing), undo, "from app:1 to app:2"},
		{"two failures", deployment + revision(1, ready) + revision(2) + revision(3, crashing), undo, "app:3"},
		{"the old Pods are gone", deployment + revision(1) + revision(2, justCrashing), undo, "No Pod of the earlier"},
		{"and it was restarted", deployment + revision(1) + revision(2) + restarted(3), undo, "from app:1 to app:2"},
		{"a restart alone", deployment + revision(2) + restarted(3), "", ""},
		{"an operator's", operated + revision(1, ready) + revision(2, crashing), "", "from app:1 to app:2"},
		{"long after the rollout", deployment + revision(1) + revision(2, laterCrashing), "", ""},
		{"the old Pods fail too", deployment + revision(1, justCrashing) + revision(2, justCrashing), "", ""},
		{"a new Pod serves", deployment + revision(1, ready) + revision(2, crashing, ready), "", ""},
		{"only the old Pods fail", deployment + revision(1, crashing) + revision(2, ready), "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			first := explain(t, "web", service("web", "app=web", toHTTP), c.objects).Findings[0]
			if first.Fix.Command != c.command || !strings.Contains(asJSON(first), c.says) {
				t.Errorf("want %q and %q in\n%s", c.command, c.says, asJSON(first))
			}
		})
	}
}

func TestAHeapAboveTheLimit(t *testing.T) {
	killed := func(reason, heap string) []any {
		return []any{service("web", "app=web", toHTTP), app{
			name: "web", labels: "app=web",
			container: httpPort + ", resources: {limits: {memory: 2Gi}}, " +
				"env: [{name: ES_JAVA_OPTS, value: '" + heap + "'}]",
			pods: []string{inState("terminated: {exitCode: 137, reason: "+reason+"}", "")},
		}}
	}
	const want = "down: error ContainerCrashing"
	runScenarios(t, []scenario{
		{"killed by the kernel", killed("OOMKilled", "-Xms4g -Xmx4g"), want, "does not fit in its memory limit"},
		{"only its child was", killed("Error", "-Xmx2048m"), want, "Java heap: 2Gi"},
		{"a heap that fits", killed("OOMKilled", "-Xmx1g"), want, "Give it more memory"},
	})
}

func TestARolloutThatMovesThePort(t *testing.T) {
	deployment := app{name: "web", labels: "app=web", pods: []string{}, missing: 1}.String()
	moved := func(container string) []any {
		return []any{web, deployment, revision(1), strings.ReplaceAll(revision(2, ready), httpPort, container)}
	}
	const newPort = "ports: [{name: http, containerPort: 9090}]"
	runScenarios(t, []scenario{
		{
			"the probe passes there", moved(newPort + ", readinessProbe: {httpGet: {port: http}}"),
			"degraded: error TargetPortUndeclared", `"path":"/spec/ports/0/targetPort","value":9090`,
		},
		{"no probe", moved(newPort), "degraded: warning TargetPortUndeclared", "revision 1 had port 8080"},
	})
}

func TestOldPodsHoldThePlacesOfNewOnes(t *testing.T) {
	pending := func(message string) []any {
		status := "phase: Pending, startTime: '" + longAgo + "', " +
			"conditions: [{type: PodScheduled, status: 'False', message: '" + message + "'}]"
		return []any{
			web, app{name: "web", labels: "app=web", pods: []string{}, missing: 1}, revision(1, ready),
			strings.ReplaceAll(revision(2, status), "nodeName: node-a, ", ""),
		}
	}
	const want = "degraded: warning PodUnschedulable"
	runScenarios(t, []scenario{
		{"a host port", pending("1 node(s) had no free ports for the requested pod ports"), want, "maxSurge: 0"},
		{"a taint", pending("1 node(s) had untolerated taint"), want, "Add capacity"},
	})
}

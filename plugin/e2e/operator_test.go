//go:build e2e && node

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kubectl-es-services/pkg/report"
)

// The versions that have an image.
const (
	firstVersion = "8.18.3"
	stopVersion  = "8.19.5"
	lastVersion  = "9.1.5"
)

// operatorPatience is long because the operator backs off, and because the machine may be busy.
// Only a failure uses it up.
const operatorPatience = 8 * time.Minute

// TestOperator runs the real ECK operator, with a stand-in for the programs of the stack. Most
// of its time is spent waiting, so the scenarios run side by side, each in a namespace of its name.
func TestOperator(t *testing.T) {
	built := t.TempDir()
	build := exec.Command("bash", "operator/build.sh", built, firstVersion, stopVersion, lastVersion)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("cannot build the operator: %v\n%s", err, output)
	}
	l := startNodeLab(t)
	l.must(l.cluster.First.LoadImage(filepath.Join(built, "images.tar")))
	l.kubectl("create", "-f", filepath.Join(built, "crds.yaml"))
	l.kubectl("wait", "crd", "--all", "--for=condition=Established", "--timeout="+nodePatience.String())
	l.applyAll(strings.ReplaceAll(l.read("testdata/operator.yaml"), "${OPERATOR}", filepath.Join(built, "operator")))

	var running sync.WaitGroup
	for name, scenario := range map[string]func(*stackLab){
		"upgrade": testUpgradeByThePlan, "rollback": testRollback, "holds": testWhatHoldsAChange,
		"data": testFaultsOfTheCluster, "kibana": testPatchesForKibana, "logstash": testPatchesForLogstash,
		"policy": testPolicyStopsTheOperator, "budget": testNoBudgetToRename,
	} {
		running.Go(func() { l.run(name, func(l *lab) { scenario(newStackLab(l, name)) }) })
	}
	running.Wait()
}

// stackLab is a namespace for one Elasticsearch called logs, and what goes with it.
type stackLab struct {
	*lab
	namespace string
	// shared is the folder that its nodes share.
	shared string
}

func newStackLab(l *lab, namespace string) *stackLab {
	s := &stackLab{lab: l, namespace: namespace, shared: l.t.TempDir()}
	l.must(os.Chmod(s.shared, 0o777))
	l.addNamespace(namespace)
	// Otherwise the nodes could write to the folder while it is being removed.
	l.t.Cleanup(func() { l.kubectl("-n", namespace, "delete", "es,kb,ls,sts,deploy,pods", "--all", "--timeout=3m") })
	return s
}

// small stands in a podTemplate for ECK's requests, of which the Node could not hold many.
const small = "resources: {requests: {memory: 16Mi}}"

// nodeSet has a quicker probe than ECK's, and no volume claim.
func (s *stackLab) nodeSet(name string, count int, roles string) string {
	return fmt.Sprintf(`{name: %s, count: %d, config: {node.roles: [%s]}, podTemplate: {spec: {
		containers: [{name: elasticsearch, %s, volumeMounts: [{name: lab, mountPath: /lab}],
			readinessProbe: {tcpSocket: {port: 9200}, periodSeconds: 2, timeoutSeconds: 10, failureThreshold: 30}}],
		volumes: [{name: lab, hostPath: {path: %q}}, {name: elasticsearch-data, emptyDir: {}}]}}}`,
		name, count, roles, small, s.shared)
}

// manifest is a resource called logs.
func manifest(apiVersion, kind, version, spec string) string {
	text := fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: logs}, spec: {version: %s, %s}}\n",
		apiVersion, kind, version, spec)
	return strings.ReplaceAll(text, "\t", " ")
}

func elasticsearch(version, spec string) string {
	return manifest("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", version, spec)
}

func kibana(version, spec string) string {
	return manifest("kibana.k8s.elastic.co/v1", "Kibana", version,
		"count: 1, podTemplate: {spec: {containers: [{name: kibana, "+small+"}]}}, "+spec)
}

// oneNode is the node sets of a cluster with a single node.
func (s *stackLab) oneNode() string { return "nodeSets: [" + s.nodeSet("all", 1, "master, data") + "]" }

func (s *stackLab) patch(target, kind, patch string) {
	s.t.Helper()
	s.kubectl("-n", s.namespace, "patch", target, "--type", kind, "-p", patch)
}

func (s *stackLab) await(check func() string) {
	s.t.Helper()
	deadline := time.Now().Add(operatorPatience)
	for complaint := check(); complaint != ""; complaint = check() {
		if time.Now().After(deadline) {
			s.t.Fatal(complaint)
		}
		time.Sleep(3 * time.Second)
	}
}

// awaitRow waits until the row of a resource in `versions` is as wanted.
func (s *stackLab) awaitRow(target, want string, holds func(row report.Resource, status int) bool) report.Resource {
	s.t.Helper()
	var result report.Versions
	s.await(func() string {
		result = report.Versions{}
		got := s.plugin("versions", target, "-n", s.namespace, "-o", "json")
		ok := json.Unmarshal([]byte(got.stdout), &result) == nil && holds(result.Resources[0], got.status)
		return complain(ok, "want %s %s: %s", target, want, got)
	})
	return result.Resources[0]
}

func (s *stackLab) awaitReady(target string) {
	s.t.Helper()
	s.awaitRow(target, "ready", func(row report.Resource, status int) bool {
		return row.Condition == report.ConditionReady && len(row.Findings) == 0 && status == 0
	})
}

const anyCode report.Code = ""

// awaitCause waits until `versions` exits 1 with a first finding that has a code and some words.
// It then checks that `explain` gives the same fix, for the resource and for its namespace.
func (s *stackLab) awaitCause(target string, code report.Code, words string) *report.Fix {
	s.t.Helper()
	row := s.awaitRow(target, fmt.Sprintf("with %s and %q", code, words), func(row report.Resource, status int) bool {
		broken := row.Condition == report.ConditionStuck || row.Condition == report.ConditionUnhealthy
		return broken && status == 1 && (code == anyCode || row.Findings[0].Code == code) &&
			strings.Contains(fmt.Sprint(row.Findings[0].Message, row.Findings[0].Evidence), words)
	})
	fix := row.Findings[0].Fix
	for _, named := range [][]string{{target}, nil} {
		s.await(func() string {
			var result report.Services
			got := s.report(&result, append([]string{"explain", "-n", s.namespace}, named...)...)
			agrees := slices.ContainsFunc(findingsIn(result), func(finding report.Finding) bool {
				return finding.Fix != nil && finding.Fix.Summary == fix.Summary && finding.Fix.Command == fix.Command
			})
			return complain(agrees, "explain %v lacks the fix of versions, %+v: %s", named, fix, got)
		})
	}
	return fix
}

func findingsIn(result report.Services) []report.Finding {
	var all []report.Finding
	for _, service := range result.Services {
		all = append(all, service.Findings...)
	}
	for _, other := range result.Others {
		all = append(all, other.Findings...)
	}
	return all
}

// repair runs a fix as it is printed. The resource must get ready, and the operator must leave the change in place.
func (s *stackLab) repair(target string, fix *report.Fix) {
	s.t.Helper()
	if fix.Command == "" {
		s.t.Fatalf("the fix has no command: %+v", fix)
	}
	const fields = `{.spec}{.metadata.annotations.eck\.k8s\.elastic\.co/disable-downgrade-validation}`
	s.succeed(s.command("sh", "-c", fix.Command))
	patched := s.kubectl("-n", s.namespace, "get", target, "-o", "jsonpath="+fields)
	s.awaitReady(target)
	if now := s.kubectl("-n", s.namespace, "get", target, "-o", "jsonpath="+fields); now != patched {
		s.t.Errorf("after %s, the resource went from\n%s\nto\n%s", fix.Command, patched, now)
	}
}

// repairService waits for a finding on a Service, runs its fix, and waits until the operator has made that healthy.
func (s *stackLab) repairService(target, service string, code report.Code) {
	s.t.Helper()
	first := func() (report.Finding, string) {
		var result report.Services
		got := s.plugin("explain", service, "-n", s.namespace, "-o", "json")
		if json.Unmarshal([]byte(got.stdout), &result) != nil {
			return report.Finding{Code: "no report"}, got.String()
		}
		return append(findingsIn(result), report.Finding{})[0], got.String()
	}
	var found report.Finding
	s.await(func() (output string) {
		found, output = first()
		return complain(found.Code == code && found.Fix.Command != "", "want %s with a command: %s", code, output)
	})
	s.repair(target, found.Fix)
	s.await(func() string {
		left, output := first()
		return complain(left.Code == "", "after %s: %s", found.Fix.Command, output)
	})
}

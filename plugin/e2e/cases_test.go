//go:build e2e

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/cases"
)

func (l *lab) awaitCase(c cases.Case, eachTry func()) {
	l.t.Helper()
	l.eventually(func() string {
		eachTry()
		run := func(command string, into any) { l.report(into, command, "-n", c.Namespace) }
		return strings.Join(c.Check(run), "\n")
	})
}

// Each recorded fault is staged on its own release. It must get the same answers
// live, and from a snapshot of that; then every command that was printed is run.
func TestRecordedCasesLive(t *testing.T) {
	all, err := cases.Load(testdata + "/cases/*")
	if err != nil {
		t.Fatal(err)
	}
	byRelease := map[string][]cases.Case{}
	for _, c := range all {
		// The others are about file formats, or have a test of their own below.
		if c.KubeVersion != "" && c.Name != "controller-stopped" && c.Name != "selector-removed" {
			byRelease[c.KubeVersion] = append(byRelease[c.KubeVersion], c)
		}
	}
	for _, release := range slices.Sorted(maps.Keys(byRelease)) {
		t.Run(release, func(t *testing.T) {
			l := startLab(t, release)
			for _, c := range byRelease[release] {
				l.run(c.Name, func(l *lab) {
					l.replay(l.load(c.Input), "", func() { l.applyStage(c) })
					l.awaitCase(c, func() {})
					l.checkSnapshot(c.Namespace)
					l.runEveryFix(c.Namespace)
				})
			}
		})
	}
}

// applyStage adds what a recording does not hold, such as the quota that refused its Pods.
func (l *lab) applyStage(c cases.Case) {
	stage := filepath.Join(c.Dir, "stage.yaml")
	if _, err := os.Stat(stage); err != nil {
		return
	}
	l.apply(c.Namespace, l.read(stage))
	l.eventually(func() string { // a quota is enforced once its use has been counted
		quotas := l.kubectl("get", "resourcequota", "-n", c.Namespace, "-o",
			"go-template={{range .items}}{{.status.used}}{{end}}")
		return complain(!strings.Contains(quotas, "no value"), "the quota has no status")
	})
}

// What is predicted for manifests, in `make test`, comes true when they are deployed.
func TestManifestsLive(t *testing.T) {
	all, err := cases.Load(testdata + "/manifests/*")
	if err != nil {
		t.Fatal(err)
	}
	l := startLab(t, newest)
	l.installCRD("gateway.networking.k8s.io", "v1", "HTTPRoute")
	l.installCRD("keda.sh", "v1alpha1", "ScaledObject")
	l.kubectl("wait", "--for=condition=Established", "crd", "--all")
	for _, c := range all {
		l.run(c.Name, func(l *lab) {
			l.apply(c.Namespace, l.read(c.Input))
			l.awaitCase(c, func() { l.startPods(c.Namespace) })
			l.checkSnapshot(c.Namespace)
			l.runEveryFix(c.Namespace)
		})
	}
}

type fixFields report.Fix

func (l *lab) checkSnapshot(namespace string) {
	l.t.Helper()
	file := filepath.Join(l.t.TempDir(), "snapshot.json.gz")
	// Only the warning that a command goes to the current context may differ.
	ignore := cmp.Transformer("withoutFileWarning", func(fix report.Fix) fixFields {
		fix.Warnings = slices.DeleteFunc(append([]string{}, fix.Warnings...), func(text string) bool {
			return strings.HasPrefix(text, "Read from files")
		})
		return fixFields(fix)
	})
	l.eventually(func() string {
		l.succeed(l.pluginCommand("snapshot", "-n", namespace, file))
		var differences string
		for command, reports := range map[string][2]any{
			"explain": {&report.Services{}, &report.Services{}}, "diff": {&report.Diff{}, &report.Diff{}},
			"versions": {&report.Versions{}, &report.Versions{}}, "topology": {&report.Topology{}, &report.Topology{}},
		} {
			args := []string{command, "-n", namespace}
			if command != "diff" {
				args = append(args, "--logs=false") // a snapshot holds none
			}
			live := l.report(reports[0], args...)
			saved := l.report(reports[1], append(args, "-f", file)...)
			differences += cmp.Diff(reports[0], reports[1], ignore) + cmp.Diff(live.status, saved.status)
		}
		return differences
	})
}

func TestFaultsWithAHistory(t *testing.T) {
	l := startLab(t, newest)
	load := func(name string) cases.Case {
		found, err := cases.Load(testdata + "/cases/" + name)
		l.must(err)
		return found[0]
	}
	l.run("selector-removed", func(l *lab) {
		c := load("selector-removed")
		l.addNamespace(c.Namespace)
		l.must(l.addPod(c.Namespace, simplePod("web-1", "web"), readyStatus))
		l.must(l.addService(c.Namespace, simpleService("web", "web")))
		l.awaitReady(c.Namespace, "web", 1)
		l.kubectl("-n", c.Namespace, "patch", "service", "web", "--type", "merge", "-p", `{"spec":{"selector":null}}`)
		l.eventually(func() string {
			return complain(len(l.slices(c.Namespace)["web"]) == 2, "no mirrored slice has joined the old one")
		})
		l.kubectl("-n", c.Namespace, "delete", "pod", "web-1", "--force")
		l.awaitCase(c, func() {})
	})
	l.run("node-missing", func(l *lab) {
		l.addWeb("lost", 1)
		pod := simplePod("web-lost", "web")
		pod.Spec.NodeName = "node-gone"
		l.must(l.addPod("lost", pod, readyStatus))
		l.awaitFinding("lost", "web", report.NodeMissing, report.SeverityWarning)
	})
	l.run("truncated", func(l *lab) {
		l.addNamespace("huge")
		l.inParallel(1005, func(i int) error {
			return l.addPod("huge", simplePod(numbered("web", i), "web"), readyStatus)
		})
		l.must(l.addService("huge", simpleService("web", "web")))
		l.awaitReady("huge", "web", 1005)
		l.awaitFinding("huge", "web", report.EndpointsTruncated, report.SeverityInfo)
		if result := l.plugin("diff", "-n", "huge"); result.status != 0 {
			l.t.Errorf("truncation is no drift: %s", result)
		}
	})
	l.run("controller-stopped", func(l *lab) {
		c := load("controller-stopped")
		l.addWeb(c.Namespace, 1)
		l.must(l.setReady(c.Namespace, "web-0", false))
		l.awaitReady(c.Namespace, "web", 0)
		l.StopControllers()
		l.must(l.setReady(c.Namespace, "web-0", true))
		l.awaitCase(c, func() {})
	})
}

// Before 1.24, one Pod on a missing Node freezes the slices. That is NodeMissing, and not drift.
func TestMissingNodeFreezesSlices(t *testing.T) {
	l := startLab(t, "1.23.6")
	l.addWeb("frozen", 1)
	lost := simplePod("web-lost", "web")
	lost.Spec.NodeName = "node-gone"
	l.must(l.addPod("frozen", lost, readyStatus))
	l.must(l.addPod("frozen", simplePod("web-new", "web"), readyStatus))
	l.eventually(func() string { return complain(len(l.endpoints("frozen")["web"]) == 3, "Endpoints lacks Pods") })
	if got := l.readyOnEveryPort("frozen", "web"); got != 1 {
		t.Fatalf("the slices have %d ready addresses, want them frozen at 1", got)
	}
	if findings := l.explain("frozen", "web").Findings; len(findings) != 1 || findings[0].Code != report.NodeMissing {
		t.Errorf("got %+v, want NodeMissing alone", findings)
	}
}

func (l *lab) awaitFinding(namespace, name string, code report.Code, severity report.Severity) report.Finding {
	l.t.Helper()
	var findings []report.Finding
	l.eventually(func() string {
		findings = l.explain(namespace, name).Findings
		return complain(len(findings) > 0 && findings[0].Code == code && findings[0].Severity == severity,
			"got %+v, want %s %s first", findings, severity, code)
	})
	return findings[0]
}

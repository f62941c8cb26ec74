//go:build e2e && node

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/cases"
)

const liveClient = "deploy/client"

func testLiveCases(l *lab) {
	all, err := cases.Load(testdata + "/live/*")
	l.must(err)
	for _, c := range all {
		l.run(c.Name, func(l *lab) {
			l.stage(c.Namespace, l.read(filepath.Join(c.Dir, "apply.yaml")))
			l.t.Parallel() // all are staged before the first is judged
			l.judgeLiveCase(c)
		})
	}
}

// judgeLiveCase confirms the case's claims with real requests, then the plugin's answers, then its fixes.
func (l *lab) judgeLiveCase(c cases.Case) {
	// Until the Pods run, a request fails for the wrong reason.
	if len(c.Traffic)+len(c.Traces) > 0 {
		l.awaitAvailable(c.Namespace)
	}
	for url, flows := range c.Traffic {
		l.awaitTraffic(c.Namespace, liveClient, url, flows)
	}
	for _, trace := range c.Traces {
		l.awaitTraffic(c.Namespace, trace.From, trace.To, trace.Verdict == "reachable")
	}
	l.await(func() string { return strings.Join(l.liveFaults(c), "\n") })
	if *update && c.IsRecorded() {
		l.record(c)
	}
	for name, want := range c.Services {
		if want.FixRestores != "" {
			l.runFirstFix(func() []report.Finding { return l.explain(c.Namespace, name, c.Flags...).Findings })
			l.awaitTraffic(c.Namespace, liveClient, want.FixRestores, true)
		}
	}
	for _, trace := range c.Traces {
		if trace.FixRestores {
			l.runFirstFix(func() []report.Finding { return l.trace(c.Namespace, trace.From, trace.To).Findings })
			l.awaitTraffic(c.Namespace, trace.From, trace.To, true)
		}
		if trace.StillBlocked != "" {
			l.awaitTraffic(c.Namespace, trace.StillBlocked, trace.To, false)
		}
	}
}

func (l *lab) liveFaults(c cases.Case) []string {
	faults := c.Check(func(command string, into any) {
		args := []string{command, "-n", c.Namespace}
		if command == "explain" {
			args = append(args, c.Flags...)
		}
		l.report(into, args...)
	})
	for _, trace := range c.Traces {
		got := l.trace(c.Namespace, trace.From, trace.To)
		faults = append(faults, trace.Check(got)...)
	}
	return faults
}

func (l *lab) trace(namespace, from, to string, flags ...string) report.Trace {
	l.t.Helper()
	var result report.Trace
	// Hundreds are run, so the plugin is started without kubectl.
	args := append([]string{"trace", to, "--from", from, "-n", namespace, "-o", "json"}, flags...)
	printed := l.finish(l.command(filepath.Join(pluginDir, "kubectl-es_services"), args...))
	if err := json.Unmarshal([]byte(printed.stdout), &result); err != nil {
		l.t.Fatalf("%v gave no report: %s", args, printed)
	}
	return result
}

// runFirstFix asks until the first finding has a command, as a probe can time out on a busy machine.
func (l *lab) runFirstFix(ask func() []report.Finding) {
	l.t.Helper()
	var findings []report.Finding
	l.await(func() string {
		findings = ask()
		hasCommand := len(findings) > 0 && findings[0].Fix != nil && findings[0].Fix.Command != ""
		return complain(hasCommand, "the first finding has no command: %+v", findings)
	})
	l.succeed(l.command("sh", "-c", findings[0].Fix.Command))
}

// record replaces the dump of a case, at a moment when it gives the expected answers.
func (l *lab) record(c cases.Case) {
	l.t.Helper()
	l.await(func() string {
		l.must(os.RemoveAll(c.Dump()))
		l.kubectl("cluster-info", "dump", "--namespaces", c.Namespace, "-o", "yaml", "--output-directory", c.Dump())
		l.must(os.Remove(filepath.Join(c.Dump(), "nodes.yaml"))) // it describes the machine that ran the test
		endpoints := l.kubectl("-n", c.Namespace, "get", "endpointslices", "-o", "yaml")
		l.must(os.WriteFile(filepath.Join(c.Dump(), c.Namespace, "endpointslices.yaml"), []byte(endpoints), 0o644))
		faults := c.Check(func(command string, into any) { l.report(into, command, "-n", c.Namespace, "-f", c.Dump()) })
		return strings.Join(faults, "\n")
	})
}

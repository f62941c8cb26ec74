package cases

import (
	"path/filepath"

	"kubectl-es-services/pkg/report"
)

// Live holds the keys of a case that is staged on a cluster with a kubelet.
type Live struct {
	Topic string
	// Flags are added to explain.
	Flags []string
	// Traffic says whether a request from deploy/client to each URL succeeds before any fix.
	Traffic map[string]bool
	Traces  []Trace
}

// Trace is what must hold for one request.
type Trace struct {
	From, To string
	Verdict  report.Verdict
	Cause    report.Code
	Mentions []string
	// FixRestores is true if the first finding's command must make the request succeed.
	FixRestores bool
	// StillBlocked is another client, which that command must not let in.
	StillBlocked string
}

// Check returns the ways in which the answer of trace differs from what is expected.
func (t Trace) Check(got report.Trace) []string {
	var f faults
	name := t.From + " to " + t.To
	expect(&f, name+": the verdict", got.Verdict, &t.Verdict)
	Expectation{Cause: t.Cause, Mentions: t.Mentions}.checkFindings(&f, name, got.Findings)
	return f
}

// IsRecorded reports whether a live case has a Dump. Those have one whose answer lies in Pod status and logs.
func (c Case) IsRecorded() bool { return c.Topic == "causes" }

// Dump is the folder that `kubectl cluster-info dump` wrote.
func (c Case) Dump() string { return filepath.Join(c.Dir, "dump") }

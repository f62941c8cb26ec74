package cases

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// Run is a command, and what its exit status and its text must be.
type Run struct {
	Args []string
	// OwnSource is true if Args name the input, relative to the case's folder.
	OwnSource bool
	// Exit are the allowed statuses. The default is 0 and 1.
	Exit          []int
	Says, SaysNot []string
}

// Check returns the ways in which the outcome differs from what is expected.
// Line breaks do not count, since text is wrapped.
func (r Run) Check(status int, output string) []string {
	var f faults
	allowed := r.Exit
	if allowed == nil {
		allowed = []int{0, 1}
	}
	f.unless(slices.Contains(allowed, status), "%v: exit %d, want one of %v:\n%s", r.Args, status, allowed, output)
	said := strings.Join(strings.Fields(output), " ")
	for _, text := range r.Says {
		f.unless(strings.Contains(said, text), "%v does not say %q:\n%s", r.Args, text, output)
	}
	for _, text := range r.SaysNot {
		f.unless(!strings.Contains(said, text), "%v says %q:\n%s", r.Args, text, output)
	}
	return f
}

// checkAnywhere holds an expectation against all findings, whoever they belong to.
func (e Expectation) checkAnywhere(f *faults, run Runner) {
	var explained report.Services
	run("explain", &explained)
	var all []report.Finding
	for _, service := range explained.Services {
		all = append(all, service.Findings...)
	}
	for _, other := range explained.Others {
		all = append(all, other.Findings...)
	}
	e.checkFindings(f, "anywhere", all)
}

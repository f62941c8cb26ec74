package diagnose

import (
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/report"
)

// SetField returns a fix that sets one field of an object, by way of whoever owns it.
func (d *Checker) SetField(summary string, object snapshot.Object, value any, path ...string) *report.Fix {
	return patchObject(d, summary, object, mergePatch(value, path...))
}

// AddCheck has Examine run a check from a package that builds on this one.
func (d *Checker) AddCheck(run func(*resolve.Service) []report.Finding) {
	d.added = append(d.added, func(f *facts) []report.Finding { return run(f.endpoints) })
}

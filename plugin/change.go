package plugin

import (
	"slices"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// changeFlags name a second state, to answer for or to compare with.
type changeFlags struct {
	with  pathList
	since pathList
}

func (f *changeFlags) addWith(command *cobra.Command) {
	command.Flags().Var(&f.with, "with", "Answer as if the manifests at `PATH` were applied; nothing is sent")
}

func (f *changeFlags) addTo(command *cobra.Command) {
	f.addWith(command)
	command.Flags().Var(&f.since, "since", "Compare with the earlier snapshot or dump at `PATH`")
}

func (f *changeFlags) compares() bool { return len(f.with) > 0 || len(f.since) > 0 }

func (f *sourceFlags) checkChange() error {
	all := slices.Concat(f.files, f.change.with, f.change.since)
	switch first := slices.Index(all, "-"); {
	case len(f.change.with) > 0 && len(f.change.since) > 0:
		return usagef("give --with or --since, not both")
	case f.change.compares() && first >= 0 && slices.Contains(all[first+1:], "-"):
		return usagef("standard input can be read only once")
	}
	return nil
}

// openChange lays the second state over a source that has been opened.
func (a *app) openChange(f *sourceFlags, source *opened) (err error) {
	options := inspect.FileOptions{Stdin: a.In, Namespace: source.namespace, SkipLogs: true}
	switch {
	case len(f.change.with) > 0:
		source.Source, err = source.With(f.change.with, options)
	case len(f.change.since) > 0:
		source.Source, err = source.Since(f.change.since, options)
	}
	return err
}

// followChange has a report on a cluster cover the namespaces that the manifests name, unless -n or -A chose.
func (a *app) followChange(source *opened) {
	changed := source.ChangedNamespaces()
	switch {
	case *a.kube.Namespace != "" || source.namespace == "":
	case len(changed) == 1:
		source.namespace = changed[0]
	case len(changed) > 1:
		source.namespace = ""
	}
}

// comparisonText ends a report with what is worse and what is better.
func (f *changeFlags) comparisonText(style render.Style, result *report.Services) string {
	switch {
	case len(f.with) > 0:
		return "\n" + style.Comparison(result, "with this change")
	case len(f.since) > 0:
		return "\n" + style.Comparison(result, "than before")
	}
	return ""
}

// isBroken reports whether --with gives a Service that worked a new warning. A warning may be harmless where
// it has always been, but one that comes with a change, such as a policy that closes the port, is what CI asks about.
func (f *serviceFlags) isBroken(service report.Service) bool {
	worked := service.Before == report.StatusHealthy || service.Before == report.StatusDegraded
	if len(f.source.change.with) == 0 || f.judge.chosen || f.judge.failOn == failOnNone || !worked {
		return false
	}
	return slices.ContainsFunc(service.Findings, func(finding report.Finding) bool {
		return finding.New && finding.Severity.AtLeast(report.SeverityWarning)
	})
}

// counted returns the findings that decide the exit status. In a comparison those are the new ones.
func (f *changeFlags) counted(findings []report.Finding) []report.Finding {
	if !f.compares() {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding report.Finding) bool { return !finding.New })
}

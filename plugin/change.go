package plugin

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

const dryRunServer = "server"

// changeFlags name a second state: manifests to apply, or an earlier snapshot to compare with.
type changeFlags struct {
	with  pathList
	since pathList
	// prune is nil unless the flag is given.
	prune  *bool
	dryRun string
}

func (f *changeFlags) addWith(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(&f.with, "with", "Answer as if the manifests at `PATH` were applied; nothing is changed")
	flags.BoolFunc("prune", "With --with, treat what the manifests lack as deleted; the default for a Helm render",
		func(value string) error {
			prune, err := strconv.ParseBool(value)
			f.prune = &prune
			return err
		})
	flags.StringVar(&f.dryRun, "dry-run", "",
		"With --with and the `MODE` server, ask the API server and its webhooks too")
	completeFlag(command, "dry-run", cobra.FixedCompletions([]string{dryRunServer}, cobra.ShellCompDirectiveNoFileComp))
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
	case len(f.change.with) == 0 && (f.change.prune != nil || f.change.dryRun != ""):
		return usagef("--prune and --dry-run go with --with")
	case f.change.dryRun != "" && f.change.dryRun != dryRunServer:
		return usagef("--dry-run must be server, not %q; without the flag, nothing is sent", f.change.dryRun)
	case f.change.dryRun != "" && f.readsFiles():
		return usagef("--dry-run=server needs a cluster, so it cannot go with -f or -k")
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
		source.Source, err = source.WithChange(f.change.with, inspect.ChangeOptions{
			FileOptions: options, Prune: f.change.prune, DryRun: f.change.dryRun == dryRunServer,
		})
	case len(f.change.since) > 0:
		source.Source, err = source.Since(f.change.since, options)
	}
	return err
}

// followChange makes a report on a cluster cover the namespaces that the manifests name, unless the user
// gave -n or -A.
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

// countsNewWarnings reports whether some new warnings also fail the command. An old warning may be harmless.
// But CI should catch a warning that comes with a change, such as a policy that closes the port.
func (f *serviceFlags) countsNewWarnings() bool {
	return f.source.change.compares() && !f.judge.chosen && f.judge.failOn != failOnNone
}

func isNewFault(finding report.Finding) bool {
	return finding.New && finding.Severity.AtLeast(report.SeverityWarning)
}

// isBroken reports whether a Service that worked has a new warning.
func isBroken(service report.Service) bool {
	worked := service.Before == report.StatusHealthy || service.Before == report.StatusDegraded
	return worked && slices.ContainsFunc(service.Findings, isNewFault)
}

// isBrokenWorkload reports whether a workload has a new warning about its calls or its Pods, or a part of the
// Elastic Stack has one that will last.
func isBrokenWorkload(other report.Other) bool {
	return slices.ContainsFunc(other.Findings, func(finding report.Finding) bool {
		isCall := finding.Caller != report.Object{}
		class := finding.Code.Class()
		isInStack := class == report.ClassStack && finding.Outlook != report.OutlookPassing
		return isNewFault(finding) && (isCall || class == report.ClassPodTemplate || isInStack)
	})
}

// counted returns the findings that decide the exit status. In a comparison those are the new ones.
func (f *changeFlags) counted(findings []report.Finding) []report.Finding {
	if !f.compares() {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding report.Finding) bool { return !finding.New })
}

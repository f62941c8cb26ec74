package plugin

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// serviceFlags are the flags of the commands that judge Services.
type serviceFlags struct {
	source sourceFlags
	output output
	judge  judgeFlags
	watch  bool
	// problems leaves out the Services that are fine.
	problems     bool
	logs         bool
	allowUnknown bool
	probe        bool
	hints        bool
	contexts     contextFlags
}

func (a *app) explainCommand() *cobra.Command {
	f := &serviceFlags{}
	command := &cobra.Command{
		Use:   "explain [TARGET...]",
		Short: "Say why a Service lacks endpoints, and what fixes it",
		Long: argumentsHelp + `

Fixes are printed and never run. Each patch was first applied to a copy of what
was read, which is how the number of ready addresses is known.

Exits 1 if there is a finding at or above --fail-on, and 2 if it cannot tell.
With --with or --since, only what is new counts. Without --fail-on, so does
a new warning on a Service that worked.`,
		Example: `  # The cause, the evidence and the fix for one Service
  kubectl es-services explain web -n shop

  # The Services behind an Ingress, and the Ingress itself
  kubectl es-services explain ingress/site -n shop

  # Everything that is wrong in the cluster, worst first
  kubectl es-services explain -A

  # Check a chart before it is deployed
  helm template ./chart | kubectl es-services explain -f -

  # What would it break on this cluster?
  helm template ./chart | kubectl es-services explain -n shop --with -`,
		ValidArgsFunction: a.completeServices(&f.source),
		RunE: func(command *cobra.Command, args []string) error {
			f.hints = len(args) > 0 && !f.source.change.compares()
			return a.runServices(command, f, args, f.explainText)
		},
	}
	f.source.addTo(command)
	a.addContextFlags(command, &f.contexts)
	f.source.change.addTo(command)
	f.output.addTo(command, "wide", "name", "sarif")
	addAllowUnknown(command, &f.allowUnknown)
	f.judge.addTo(command)
	addLogsFlag(command, &f.logs)
	addProbeFlag(command, &f.probe)
	addWatchFlag(command, &f.watch)
	return command
}

// prepare checks the flags and opens the source.
func (a *app) prepare(ctx context.Context, f *serviceFlags, args []string) (*opened, inspect.Query, error) {
	ignore, err := f.judge.ignored()
	if err == nil {
		err = f.output.validate()
	}
	if err == nil {
		err = checkProbing(f.probe, &f.source)
	}
	if err == nil && f.watch {
		err = checkWatchable(&f.source, &f.output)
	}
	if err != nil {
		return nil, inspect.Query{}, err
	}
	f.source.skipLogs = !f.logs
	f.source.readyLogs = len(args) > 0
	source, query, err := a.openServices(ctx, &f.source, args)
	query.Ignore = ignore
	query.SkipLogs = !f.logs
	query.Probe = f.probe
	query.Hints = f.hints
	return source, query, err
}

// servicesText draws a report on Services.
type servicesText func(render.Style, *report.Services, inspect.Query) string

func (f *serviceFlags) explainText(style render.Style, result *report.Services, query inspect.Query) string {
	named := len(query.Names) > 0 || len(query.Objects) > 0
	text := style.Report(result, named)
	switch {
	case named && f.probe:
		text += probeSummary(result.Services)
	case named:
		text += insideHint(result.Services) + probeHint(result.Services, &f.source)
	}
	return text
}

// insideHint is for someone who has tried a healthy Service from outside the cluster.
func insideHint(services []report.Service) string {
	if len(services) != 1 {
		return ""
	}
	service := services[0]
	isInternal := service.Type == string(corev1.ServiceTypeClusterIP) && len(service.ExternalAddresses) == 0
	if !isInternal || !isWorthProbing(service) || len(service.UsedBy) > 0 {
		return ""
	}
	return "Its type is ClusterIP, so it can be reached only from inside the cluster.\n"
}

func (a *app) runServices(command *cobra.Command, f *serviceFlags, args []string, text servicesText) error {
	f.output.compares = f.source.change.compares()
	f.judge.chosen = command.Flags().Changed("fail-on")
	if f.contexts.given() {
		return a.runServicesOfClusters(command, f, args, text)
	}
	source, query, err := a.prepare(command.Context(), f, args)
	if err != nil {
		return err
	}
	defer source.progress.stop()
	if f.watch {
		return a.watchServices(command.Context(), source, query, &f.output, command.Name() == "explain")
	}
	result, err := source.Explain(command.Context(), query)
	source.progress.stop()
	if err != nil {
		return err
	}
	hasOtherFindings := len(query.Names)+len(query.Objects) > 0 && len(result.Others) > 0
	if len(result.Services) == 0 && !hasOtherFindings {
		a.announceEmpty("Services", query)
	} else if len(result.Services) > 0 && f.problems {
		a.keepProblems(result)
	}
	err = a.print(&f.output, result, result.Notes, func(style render.Style) string {
		return text(style, result, query) + f.source.change.comparisonText(style, result)
	})
	if err != nil {
		return err
	}
	return f.conclude(result)
}

func (f *serviceFlags) conclude(result *report.Services) error {
	var unknown bool
	failing := f.countsNewWarnings() &&
		(slices.ContainsFunc(result.Services, isBroken) || slices.ContainsFunc(result.Others, isBrokenWorkload))
	for _, service := range result.Services {
		failing = failing || f.judge.fails(f.source.change.counted(service.Findings))
		unknown = unknown || service.Status == report.StatusUnknown && service.Before != report.StatusUnknown
	}
	for _, other := range result.Others {
		failing = failing || f.judge.fails(f.source.change.counted(other.Findings))
	}
	return f.outcome(failing, unknown, result.Unread).conclude()
}

func (f *serviceFlags) outcome(failing, unknown bool, unread []report.Unread) outcome {
	return outcome{
		failing: failing, unknown: unknown, unread: unread,
		gate: f.source.change.compares(), allowUnknown: f.allowUnknown,
	}
}

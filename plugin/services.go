package plugin

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// This file has what the commands on Services share.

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

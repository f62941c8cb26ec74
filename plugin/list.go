package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

func (a *app) listCommand() *cobra.Command {
	f := &serviceFlags{}
	command := &cobra.Command{
		Use:        "list [TARGET...]",
		SuggestFor: []string{"get", "ls"},
		Short:      "Show one row for each Service: status, Pods, ports and cause",
		Long:       argumentsHelp,
		Example: `  # The Services of the current namespace
  kubectl es-services list

  # Only what is wrong, in the whole cluster
  kubectl es-services list -A --problems

  # With the selector, the owner, and what ECK made each one for
  kubectl es-services list -A -o wide

  # A line whenever a status, a cause or the number of ready addresses changes
  kubectl es-services list --watch`,
		ValidArgsFunction: a.completeServices(&f.source),
		RunE: func(command *cobra.Command, args []string) error {
			if f.problems && f.watch {
				return usagef("--problems cannot go with --watch, which must also show a Service that recovers")
			}
			return a.runServices(command, f, args, listText)
		},
	}
	f.source.addTo(command)
	a.addContextFlags(command, &f.contexts)
	f.source.change.addTo(command)
	f.output.addTo(command, "wide", "name")
	addAllowUnknown(command, &f.allowUnknown)
	f.judge.addIgnore(command)
	addLogsFlag(command, &f.logs)
	addProbeFlag(command, &f.probe)
	addWatchFlag(command, &f.watch)
	command.Flags().BoolVar(&f.problems, "problems", false, "Show only what is down, degraded or unknown")
	return command
}

func listText(style render.Style, result *report.Services, query inspect.Query) string {
	withNamespace := query.Namespace == ""
	tables := []string{
		style.List(result.Services, withNamespace),
		style.ListOthers(result.Others, withNamespace),
		style.ListOutages(result.Outages, withNamespace),
	}
	return strings.Join(slices.DeleteFunc(tables, func(table string) bool { return table == "" }), "\n")
}

// keepProblems removes the Services that are fine. If none is left, it says so, because empty output could
// also mean that there are no Services.
func (a *app) keepProblems(result *report.Services) {
	fine := []report.Status{report.StatusHealthy, report.StatusIdle, report.StatusExternal}
	examined := len(result.Services)
	result.Services = slices.DeleteFunc(result.Services, func(service report.Service) bool {
		return slices.Contains(fine, service.Status)
	})
	if len(result.Services) == 0 {
		a.say(fmt.Sprintf("No Service is down, degraded or unknown, of %d.", examined))
	}
}

package plugin

import (
	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

func (a *app) listCommand() *cobra.Command {
	f := &serviceFlags{}
	command := &cobra.Command{
		Use:        "list [SERVICE...]",
		SuggestFor: []string{"get", "ls"},
		Short:      "Show one row for each Service: status, Pods, ports and cause",
		Example: `  # The Services of the current namespace
  kubectl es-services list

  # With the selector, the owner, and what ECK made each one for
  kubectl es-services list -A -o wide

  # A line whenever a status or a cause changes
  kubectl es-services list --watch`,
		ValidArgsFunction: a.completeServices(&f.source),
		RunE: func(command *cobra.Command, args []string) error {
			return a.runServices(command, f, args, func(style render.Style, services []report.Service, query inspect.Query) string {
				return style.List(services, query.Namespace == "")
			})
		},
	}
	f.source.addTo(command)
	f.output.addTo(command, "wide")
	f.judge.addIgnore(command)
	addWatchFlag(command, &f.watch)
	return command
}

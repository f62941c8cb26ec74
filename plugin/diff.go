package plugin

import (
	"slices"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

func (a *app) diffCommand() *cobra.Command {
	f := &serviceFlags{judge: judgeFlags{failOn: failOnNone}}
	command := &cobra.Command{
		Use:   "diff [TARGET...]",
		Short: "Show what each selector and each port resolves to",
		Long: argumentsHelp + `

Each port is shown with its target and its ready addresses. Where the prediction,
Endpoints and EndpointSlices differ, and with -o wide, they are set side by side.

Exits 1 if an API differs from its prediction, or the two APIs disagree.`,
		Example: `  # Which selectors resolve to addresses, and which to ports too?
  kubectl es-services diff

  # One Service, Pod by Pod, with the reason for whatever is left out
  kubectl es-services diff web`,
		ValidArgsFunction: a.completeServices(&f.source),
		RunE:              func(command *cobra.Command, args []string) error { return a.runDiff(command, f, args) },
	}
	f.source.addTo(command)
	f.output.addTo(command, "wide", "name")
	addAllowUnknown(command, &f.allowUnknown)
	return command
}

func (a *app) runDiff(command *cobra.Command, f *serviceFlags, args []string) error {
	source, query, err := a.prepare(command.Context(), f, args)
	if err != nil {
		return err
	}
	result, err := source.Diff(command.Context(), query)
	source.progress.stop()
	if err != nil {
		return err
	}
	if len(result.Services) == 0 {
		a.announceEmpty("Services", query)
	}
	err = a.print(&f.output, result, result.Notes, func(style render.Style) string {
		return style.Diff(result.Services, len(args) > 0, query.Namespace == "")
	})
	if err != nil {
		return err
	}
	isUnknown := func(service report.ServiceDiff) bool { return service.ResolvesTo == report.ResolvesToUnknown }
	unknown := slices.ContainsFunc(result.Services, isUnknown)
	return f.outcome(slices.ContainsFunc(result.Services, render.Differs), unknown, result.Unread).conclude()
}

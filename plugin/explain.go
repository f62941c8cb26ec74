package plugin

import (
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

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

func (f *serviceFlags) explainText(style render.Style, result *report.Services, query inspect.Query) string {
	named := len(query.Names) > 0 || len(query.Objects) > 0
	text := style.Report(result, named)
	switch {
	case named && f.probe:
		text += probeSummary(result.Services)
	case named:
		text += insideHint(result.Services) + probeHint(result.Services, &f.source)
	case f.logs && !f.source.readsFiles() && !f.source.change.compares() &&
		slices.ContainsFunc(result.Services, isWorthProbing):
		text += "The logs of ready Pods were not read: name a Service to have them searched for failed calls.\n"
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

package plugin

import (
	"slices"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/report"
)

func addProbeFlag(command *cobra.Command, probe *bool) {
	command.Flags().BoolVar(probe, "probe", false,
		"Also find what the ready Pods listen on, by exec of cat or by port-forward")
}

func checkProbing(probe bool, source *sourceFlags) error {
	if probe && source.readsFiles() {
		return usagef("--probe looks into running Pods, so it needs a cluster and not files")
	}
	return nil
}

// probeHint keeps "healthy" from being taken for more than it is.
func probeHint(services []report.Service, source *sourceFlags) string {
	switch {
	case !slices.ContainsFunc(services, isWorthProbing):
		return ""
	case source.readsFiles():
		return "No connection was tried: use trace --from, or --probe on the cluster.\n"
	}
	return "No connection was tried: add --probe, or follow a client with trace --from.\n"
}

// isWorthProbing reports whether a Service looks healthy, and has running Pods to look into.
func isWorthProbing(service report.Service) bool {
	return service.Status == report.StatusHealthy && service.SelectedPods > 0 && service.Basis != report.BasisPrediction
}

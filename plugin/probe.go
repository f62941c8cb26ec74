package plugin

import (
	"fmt"
	"slices"
	"strings"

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

// probeHint says that "healthy" does not mean that a connection was tried.
func probeHint(services []report.Service, source *sourceFlags) string {
	switch {
	case !slices.ContainsFunc(services, isWorthProbing):
		return ""
	case source.readsFiles():
		return "No connection was tried: use trace --from, or --probe on the cluster.\n"
	}
	return "No connection was tried: add --probe, or follow a client with trace --from.\n"
}

// probeSummary says what probing has confirmed. The notes say what was not tried.
func probeSummary(services []report.Service) string {
	var text strings.Builder
	for _, service := range services {
		for _, port := range service.Ports {
			if service.Status != report.StatusHealthy || port.Listening == 0 {
				continue
			}
			pods := "1 Pod listens"
			if port.Listening > 1 {
				pods = fmt.Sprintf("%d Pods listen", port.Listening)
			}
			fmt.Fprintf(&text, "Probed: %s for %s:%d/%s.\n", pods, service.Name, port.Port, port.Protocol)
		}
	}
	return text.String()
}

// isWorthProbing reports whether a Service looks healthy, and has running Pods to look into.
func isWorthProbing(service report.Service) bool {
	return service.Status == report.StatusHealthy && service.SelectedPods > 0 && service.Basis != report.BasisPrediction
}

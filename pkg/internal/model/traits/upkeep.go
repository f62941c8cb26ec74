package traits

import "kubectl-es-services/pkg/internal/text/spelling"

var (
	metricsWords = spelling.SetOf("metrics metric prom prometheus exporter telemetry monitoring stats")
	upkeepWords  = spelling.SetOf(`health healthz healthcheck probe probes readiness liveness ready readyz livez
		admin management mgmt debug jdwp pprof profiling jmx shutdown drain reload reloader`)
)

// IsMetrics reports whether the name of a port says that it serves metrics.
func IsMetrics(portName string) bool { return metricsWords.HasAny(spelling.Words(portName)) }

// IsAuxiliary reports whether the name of a port says that it is not for the
// application's users, but for metrics, probes or upkeep.
func IsAuxiliary(portName string) bool {
	return IsMetrics(portName) || upkeepWords.HasAny(spelling.Words(portName))
}

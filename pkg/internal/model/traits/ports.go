package traits

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// DeclaredPorts returns the ports of all containers that keep running.
func DeclaredPorts(spec *corev1.PodSpec) []corev1.ContainerPort {
	return portsOf(snapshot.LongRunning(spec))
}

// OwnPorts returns the ports that the applications of a Pod declare, without those of proxies.
func OwnPorts(spec *corev1.PodSpec) []corev1.ContainerPort { return portsOf(Applications(spec)) }

func portsOf(containers []*corev1.Container) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, container := range containers {
		ports = append(ports, container.Ports...)
	}
	return ports
}

// PortName returns the name under which an application of a Pod declares a port, or "".
func PortName(spec *corev1.PodSpec, number int32) string {
	port, _ := lists.Find(OwnPorts(spec), func(port corev1.ContainerPort) bool { return port.ContainerPort == number })
	return port.Name
}

var tlsWords = spelling.SetOf("https tls ssl secure websecure grpcs wss")

// SuggestsTLS reports whether the name or the number of a port is a usual one for TLS,
// such as https, 443 or 8443. Pass "" or 0 for the one that must not count.
func SuggestsTLS(name string, number int32) bool {
	return tlsWords.HasAny(spelling.Words(name)) || number%1000 == 443
}

// Scheme returns "http" or "https" if a port of a Pod is known to speak it, or else "".
// Pass the Service's port that leads there, or the zero value if none does.
func Scheme(spec *corev1.PodSpec, number int32, servicePort corev1.ServicePort) string {
	if scheme := ProbedScheme(spec, number); scheme != "" {
		return scheme
	}
	// A Service that says "http" and leads to a database is one of the faults to find.
	if IsDataPort(spec, number) {
		return ""
	}
	for _, name := range []string{PortName(spec, number), ptr.Deref(servicePort.AppProtocol, servicePort.Name)} {
		first, _, _ := strings.Cut(strings.ToLower(name), "-")
		if first == "http" || first == "https" {
			return first
		}
	}
	return ""
}

// ProbedScheme returns "http" or "https" if the kubelet sends such requests to a port, or else "".
func ProbedScheme(spec *corev1.PodSpec, number int32) string {
	probe, found := lists.Find(probesOf(spec, number), func(probe *corev1.Probe) bool { return probe.HTTPGet != nil })
	switch {
	case !found:
		return ""
	case probe.HTTPGet.Scheme == corev1.URISchemeHTTPS:
		return "https"
	}
	return "http"
}

// IsProbed reports whether the kubelet connects to a port of a Pod for a probe.
func IsProbed(spec *corev1.PodSpec, number int32) bool { return len(probesOf(spec, number)) > 0 }

// ProbedPort returns the port that a probe connects to. The probe may be nil.
func ProbedPort(probe *corev1.Probe) (port intstr.IntOrString, has bool) {
	switch {
	case probe == nil:
	case probe.HTTPGet != nil:
		return probe.HTTPGet.Port, true
	case probe.TCPSocket != nil:
		return probe.TCPSocket.Port, true
	case probe.GRPC != nil:
		return intstr.FromInt32(probe.GRPC.Port), true
	}
	return port, false
}

// UnknownProbePort returns the name of a port that a probe has and its own container does not. The kubelet
// looks no further, so it cannot run that probe. For any other probe it returns "".
func UnknownProbePort(container *corev1.Container, probe *corev1.Probe) string {
	port, _ := ProbedPort(probe)
	hasName := func(declared corev1.ContainerPort) bool { return declared.Name == port.StrVal }
	if port.IntValue() > 0 || slices.ContainsFunc(container.Ports, hasName) {
		return ""
	}
	return port.StrVal
}

func probesOf(spec *corev1.PodSpec, number int32) []*corev1.Probe {
	names := []intstr.IntOrString{intstr.FromInt32(number), intstr.FromString(PortName(spec, number))}
	var found []*corev1.Probe
	for _, container := range snapshot.LongRunning(spec) {
		for _, probe := range snapshot.Probes(container) {
			if port, has := ProbedPort(probe); has && slices.Contains(names, port) {
				found = append(found, probe)
			}
		}
	}
	return found
}

// dataPorts and dataWords are usual for databases, queues and other servers that do not speak HTTP.
var (
	dataPorts = []int32{
		22, 25, 53, 389, 1433, 1521, 1883, 2181, 3306, 4222, 5044, 5432, 5671, 5672, 6379, 6432, 7687, 9042, 9092,
		9300, 11211, 26257, 26379, 27017,
	}
	dataWords = spelling.SetOf(`db sql postgres postgresql pg mysql mariadb mssql redis mongo mongodb memcache
		memcached kafka amqp cql transport tcp grpc`)
)

// IsDataPort reports whether the number or the name of a Pod's port says that it does not speak HTTP.
func IsDataPort(spec *corev1.PodSpec, number int32) bool {
	return slices.Contains(dataPorts, number) || dataWords.HasAny(spelling.Words(PortName(spec, number)))
}

// SpeaksGRPC reports whether a port of a Pod, or the Service's port that leads there, is named or probed as gRPC.
func SpeaksGRPC(spec *corev1.PodSpec, number int32, servicePort corev1.ServicePort) bool {
	names := PortName(spec, number) + " " + servicePort.Name + " " + ptr.Deref(servicePort.AppProtocol, "")
	isGRPC := func(probe *corev1.Probe) bool { return probe.GRPC != nil }
	return grpcWords.HasAny(spelling.Words(names)) || slices.ContainsFunc(probesOf(spec, number), isGRPC)
}

var grpcWords = spelling.SetOf("grpc grpcs h2c")

var (
	metricsWords     = spelling.SetOf("metrics metric prom prometheus exporter telemetry monitoring stats")
	maintenanceWords = spelling.SetOf(`health healthz healthcheck probe probes readiness liveness ready readyz livez
		admin management mgmt debug jdwp pprof profiling jmx shutdown drain reload reloader`)
)

// IsMetrics reports whether the name of a port says that it serves metrics.
func IsMetrics(portName string) bool { return metricsWords.HasAny(spelling.Words(portName)) }

// IsAuxiliary reports whether the name of a port says that it is not for the application's users, but for
// metrics, probes or administration.
func IsAuxiliary(portName string) bool {
	return IsMetrics(portName) || maintenanceWords.HasAny(spelling.Words(portName))
}

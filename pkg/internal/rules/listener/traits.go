package listener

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

// meshProxies are the containers that take over a Pod's incoming traffic.
var meshProxies = []string{
	"istio-proxy", "linkerd-proxy", "envoy", "envoy-sidecar", "consul-dataplane", "consul-connect-envoy-sidecar",
	"kuma-sidecar",
}

func isMeshProxy(container *corev1.Container) bool {
	return slices.Contains(meshProxies, container.Name)
}

// isMeshed reports whether a proxy stands before the application. A gateway is a proxy alone.
func isMeshed(pod *corev1.Pod) bool {
	containers := snapshot.LongRunning(&pod.Spec)
	return len(containers) > 1 && slices.ContainsFunc(containers, isMeshProxy)
}

// Applications returns the containers of a Pod that are not a mesh's.
func Applications(pod *corev1.Pod) []*corev1.Container {
	containers := snapshot.LongRunning(&pod.Spec)
	own := lists.Filter(containers, func(container *corev1.Container) bool { return !isMeshProxy(container) })
	if len(own) == 0 {
		return containers
	}
	return own
}

// isMeshPort knows the ports of Istio and Kuma, then Linkerd. Istio's ambient
// mode opens them in a Pod that has no sidecar.
func isMeshPort(port int32) bool {
	return port >= 15000 && port < 15100 || slices.Contains([]int32{4140, 4143, 4190, 4191}, port)
}

// holdsMachine recognises KubeVirt, whose Pod passes traffic on to a kernel that has tables of its own.
func holdsMachine(pod *corev1.Pod) bool { return pod.Labels["kubevirt.io"] == "virt-launcher" }

// dataPorts are the usual ports of databases, queues and other servers that do not speak HTTP.
var dataPorts = []int32{
	22, 25, 53, 389, 1433, 1521, 1883, 2181, 3306, 4222, 5044, 5432, 5671, 5672, 6379, 6432, 7687, 9042, 9092, 9300,
	11211, 26257, 26379, 27017,
}

var dataWords = []string{
	"db", "sql", "postgres", "postgresql", "pg", "mysql", "mariadb", "mssql", "redis", "mongo", "mongodb", "memcache",
	"memcached", "kafka", "amqp", "cql", "transport", "tcp", "grpc",
}

// IsDataPort reports whether the number or the name of a Pod's port says that it does not speak HTTP.
func IsDataPort(pod *corev1.Pod, number int32) bool {
	isDataWord := func(word string) bool { return slices.Contains(dataWords, word) }
	return slices.Contains(dataPorts, number) || slices.ContainsFunc(spelling.Words(NameOf(pod, number)), isDataWord)
}

// Declared returns the TCP and UDP ports that the applications of a Pod declare.
func Declared(pod *corev1.Pod) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, container := range Applications(pod) {
		ports = append(ports, container.Ports...)
	}
	return ports
}

// NameOf returns the name under which a Pod declares a port, or "".
func NameOf(pod *corev1.Pod, number int32) string {
	port, _ := lists.Find(Declared(pod), func(port corev1.ContainerPort) bool { return port.ContainerPort == number })
	return port.Name
}

// schemeOf returns "http" or "https" if a port of a Pod is known to speak it, or else "".
// The Service's port counts only if it leads there; pass the zero value otherwise.
func schemeOf(pod *corev1.Pod, number int32, servicePort corev1.ServicePort) string {
	if scheme := probedScheme(pod, number); scheme != "" {
		return scheme
	}
	// A Service that says "http" and leads to a database is one of the faults to find.
	if IsDataPort(pod, number) {
		return ""
	}
	for _, name := range []string{NameOf(pod, number), ptr.Deref(servicePort.AppProtocol, servicePort.Name)} {
		first, _, _ := strings.Cut(strings.ToLower(name), "-")
		if first == "http" || first == "https" {
			return first
		}
	}
	return ""
}

// probedScheme returns the scheme of the kubelet's own HTTP requests to a port, or "".
func probedScheme(pod *corev1.Pod, number int32) string {
	byName := intstr.FromString(NameOf(pod, number))
	for _, container := range Applications(pod) {
		probes := []*corev1.Probe{container.ReadinessProbe, container.LivenessProbe, container.StartupProbe}
		for _, probe := range probes {
			if probe == nil || probe.HTTPGet == nil {
				continue
			}
			if probe.HTTPGet.Port != intstr.FromInt32(number) && probe.HTTPGet.Port != byName {
				continue
			}
			if probe.HTTPGet.Scheme == corev1.URISchemeHTTPS {
				return "https"
			}
			return "http"
		}
	}
	return ""
}

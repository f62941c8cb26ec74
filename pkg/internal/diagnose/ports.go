package diagnose

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/spelling"
	"kubectl-es-services/pkg/report"
)

// injectedProxies are containers whose ports are not the application's.
var injectedProxies = wordsOf("istio-proxy linkerd-proxy envoy envoy-sidecar consul-dataplane consul-connect-envoy-sidecar kuma-sidecar daprd queue-proxy vault-agent cloud-sql-proxy cloudsql-proxy")

func declaredPorts(spec *corev1.PodSpec, withProxies bool) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	containers := snapshot.LongRunning(spec)
	for _, container := range containers {
		if withProxies || len(containers) == 1 || !injectedProxies[container.Name] {
			ports = append(ports, container.Ports...)
		}
	}
	return ports
}

func describePorts(ports []corev1.ContainerPort) string {
	if len(ports) == 0 {
		return "no ports"
	}
	var texts []string
	for _, port := range ports {
		texts = append(texts, portText(port.Name, port.ContainerPort, string(port.Protocol)))
	}
	return prose.Few(texts)
}

func portText(name string, number int32, protocol string) string {
	text := fmt.Sprintf("%d/%s", number, protocol)
	if name != "" {
		text += " (" + name + ")"
	}
	return text
}

func servicePortText(port corev1.ServicePort) string {
	return portText(port.Name, port.Port, string(port.Protocol))
}

// declares reports whether a Pod declares what a Service port targets.
func declares(spec *corev1.PodSpec, port corev1.ServicePort) bool {
	number, ok := resolve.TargetOn(spec, port, true)
	return ok && slices.ContainsFunc(declaredPorts(spec, true), func(p corev1.ContainerPort) bool { return p.ContainerPort == number && p.Protocol == port.Protocol })
}

func (s *subject) declaresEveryTarget(spec *corev1.PodSpec) bool {
	return len(s.service.Spec.Ports) > 0 && !slices.ContainsFunc(s.service.Spec.Ports, func(port corev1.ServicePort) bool { return !declares(spec, port) })
}

func (s *subject) resolves(pod *corev1.Pod, port corev1.ServicePort) bool {
	_, ok := resolve.TargetOn(&pod.Spec, port, s.Rules.ProxySeesSidecars())
	return ok
}

// namedPorts gives one finding for all unresolved names, so that one patch mends them together.
func namedPorts(s *subject) []report.Finding {
	servers := s.servers()
	finding := report.Finding{Code: report.NamedPortUnresolved, Severity: report.SeverityWarning}
	var lacking []*corev1.Pod
	var clauses, changes []string
	targets := map[int]any{}
	for i, port := range s.service.Spec.Ports {
		without := lists.Filter(servers, func(pod *corev1.Pod) bool { return !s.resolves(pod, port) })
		if len(without) == 0 {
			continue
		}
		where := fmt.Sprintf("%d of %d Pods", len(without), len(servers))
		if len(without) == len(servers) {
			where = "any Pod"
		}
		if s.Effective.ReadyOn(port) == 0 && !slices.ContainsFunc(servers, func(pod *corev1.Pod) bool { return s.resolves(pod, port) && !snapshot.IsReady(pod) }) {
			finding.Severity = report.SeverityError
		}
		clauses = append(clauses, fmt.Sprintf("%q does not resolve on %s", port.TargetPort.StrVal, where))
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("port %s: %s", servicePortText(port), resolve.WhyUnresolved(&without[0].Spec, port)))
		if len(without) > len(lacking) {
			lacking = without
		}
		if target, ok := s.retarget(port, servers); ok {
			targets[i], changes = target, append(changes, fmt.Sprintf("port %d to %s", port.Port, target.String()))
		}
	}
	if len(clauses) == 0 {
		return nil
	}
	finding.Message = "targetPort " + prose.List(clauses) + "."
	finding.Evidence = append(finding.Evidence, fmt.Sprintf("Pod/%s: %s", lacking[0].Name, describePorts(declaredPorts(&lacking[0].Spec, true))))
	finding.Objects = s.with(snapshot.Refs(lacking)...)
	switch {
	case finding.Severity != report.SeverityError && s.portsHaveOwnPods(servers):
		finding.Severity = report.SeverityInfo
	case len(targets) > 0:
		finding.Fix = s.patchPorts("Send "+prose.List(changes)+".", "targetPort", targets)
	default:
		finding.Fix = advice("Declare the port in the Pod template, with that name and protocol, or target the number that the application listens on.")
	}
	return one(finding)
}

// portsHaveOwnPods recognises one Service in front of several workloads, each on its own ports.
func (s *subject) portsHaveOwnPods(servers []*corev1.Pod) bool {
	served := map[*snapshot.Workload][]corev1.ServicePort{}
	for _, pod := range servers {
		ports := lists.Filter(s.service.Spec.Ports, func(port corev1.ServicePort) bool { return s.resolves(pod, port) })
		w := s.namespace.WorkloadOf(pod)
		if len(ports) == 0 || len(ports) == len(s.service.Spec.Ports) || served[w] != nil && !slices.Equal(served[w], ports) {
			return false
		}
		served[w] = ports
	}
	return len(served) > 1
}

// retarget returns a targetPort that reaches the same port on every Pod, if one is clearly meant.
func (s *subject) retarget(port corev1.ServicePort, servers []*corev1.Pod) (intstr.IntOrString, bool) {
	var chosen corev1.ContainerPort
	for i, pod := range servers {
		meant, ok := s.meantPort(port, pod)
		if !ok || i > 0 && meant.ContainerPort != chosen.ContainerPort {
			return intstr.IntOrString{}, false
		}
		chosen = meant
	}
	byName := port
	byName.TargetPort = intstr.FromString(chosen.Name)
	// ECK takes a name in its resource for "unset", and keeps the old value.
	if chosen.Name == "" || s.owned != nil || slices.ContainsFunc(servers, func(pod *corev1.Pod) bool { return !s.resolves(pod, byName) }) {
		return intstr.FromInt32(chosen.ContainerPort), true
	}
	return byName.TargetPort, true
}

func (s *subject) meantPort(port corev1.ServicePort, pod *corev1.Pod) (corev1.ContainerPort, bool) {
	name := port.TargetPort.StrVal
	for _, declared := range declaredPorts(&pod.Spec, true) {
		if declared.Name == name { // on a sidecar, or of another protocol
			return declared, declared.Protocol == port.Protocol
		}
	}
	own := declaredPorts(&pod.Spec, false)
	meant := lists.Filter(own, func(p corev1.ContainerPort) bool { return p.ContainerPort == port.Port && p.Protocol == port.Protocol })
	// The only port is not meant if another port of the Service leads there: metrics is not the website.
	if len(meant) == 0 && len(own) == 1 && own[0].Protocol == port.Protocol && !targets(s.service, pod, own[0]) && isAuxiliary(name) == isAuxiliary(own[0].Name) {
		meant = own
	}
	if len(meant) == 0 {
		return corev1.ContainerPort{}, false
	}
	id, ofECK := eck.Identify(pod.Namespace, pod.Labels)
	tlsOff := ofECK && eck.Scheme(id.Product, pod) == "http"
	wantsTLS := tlsWords.hasAny(spelling.Words(name+"-"+port.Name)) || port.Port == httpsPort
	return meant[0], tlsOff || !wantsTLS || tlsWords.hasAny(spelling.Words(meant[0].Name)) ||
		meant[0].ContainerPort == port.Port && !slices.Contains(spelling.Words(meant[0].Name), "http")
}

const httpsPort = 443

var (
	tlsWords     = wordsOf("https tls ssl secure websecure grpcs wss")
	metricsWords = wordsOf("metrics prom prometheus exporter telemetry monitoring")
	probeWords   = wordsOf("health healthz probe probes admin debug pprof jmx")
)

func isMetrics(portName string) bool { return metricsWords.hasAny(spelling.Words(portName)) }

func isAuxiliary(portName string) bool {
	return isMetrics(portName) || probeWords.hasAny(spelling.Words(portName))
}

// targets reports whether some port of a Service leads to a port of a Pod.
func targets(service *corev1.Service, pod *corev1.Pod, declared corev1.ContainerPort) bool {
	return slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool {
		number, ok := resolve.TargetOn(&pod.Spec, port, true)
		return ok && number == declared.ContainerPort && port.Protocol == declared.Protocol
	})
}

// undeclaredTargets warns only on a telling pair: a target that nobody declares
// beside a declared port that nobody targets. Declaring ports is optional.
func undeclaredTargets(s *subject) []report.Finding {
	servers := s.servers()
	if len(servers) == 0 || operatorOf(s.service) != "" {
		return nil
	}
	var found []report.Finding
	for _, port := range s.service.Spec.Ports {
		if port.TargetPort.Type != intstr.Int || slices.ContainsFunc(servers, func(pod *corev1.Pod) bool { return declares(&pod.Spec, port) || isProbed(pod, port.TargetPort) }) {
			continue
		}
		pod := servers[0]
		unused := lists.Filter(declaredPorts(&pod.Spec, false), func(declared corev1.ContainerPort) bool {
			// An application often declares just the port that Prometheus scrapes directly.
			return declared.Protocol == port.Protocol && (!isMetrics(declared.Name) || isMetrics(port.Name)) &&
				!slices.ContainsFunc(s.namespace.ServicesSelecting(pod), func(service *corev1.Service) bool { return targets(service, pod, declared) })
		})
		if len(unused) == 0 {
			continue
		}
		evidence := fmt.Sprintf("port %s: targetPort %d", servicePortText(port), port.TargetPort.IntVal)
		if port.TargetPort.IntVal == port.Port {
			evidence += ", as when it is not set"
		}
		found = append(found, report.Finding{
			Code: report.TargetPortUndeclared, Severity: report.SeverityWarning, Objects: s.with(snapshot.Refs(servers)...),
			Message:  fmt.Sprintf("Traffic goes to port %d, which the Pods do not declare. They declare %s, which no Service targets.", port.TargetPort.IntVal, describePorts(unused)),
			Evidence: []string{evidence, fmt.Sprintf("Pod/%s: %s", pod.Name, describePorts(declaredPorts(&pod.Spec, false)))},
			Fix:      advice("If connections are refused, set targetPort to " + strconv.Itoa(int(unused[0].ContainerPort)) + ". A process may listen on a port that it does not declare."),
		})
	}
	return found
}

// isProbed reports whether a probe uses a port, which shows that something listens there.
func isProbed(pod *corev1.Pod, port intstr.IntOrString) bool {
	for _, container := range snapshot.LongRunning(&pod.Spec) {
		for _, probe := range []*corev1.Probe{container.ReadinessProbe, container.LivenessProbe, container.StartupProbe} {
			if probe != nil && snapshot.IsReady(pod) && (probe.HTTPGet != nil && probe.HTTPGet.Port == port ||
				probe.TCPSocket != nil && probe.TCPSocket.Port == port || probe.GRPC != nil && probe.GRPC.Port == port.IntVal) {
				return true
			}
		}
	}
	return false
}

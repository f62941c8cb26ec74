package diagnose

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// undeclaredElasticsearchPorts are those of the readiness probe and the remote cluster server.
var undeclaredElasticsearchPorts = []int32{8080, 9443}

// productWithFixedPorts returns the ECK product behind the Service, if we know
// every port that its Pods listen on, or for one with inputs, that of its HTTP Service. Else it returns nil.
func productWithFixedPorts(f *facts) *eck.Product {
	id, selectsOne := selectedResource(f)
	if !selectsOne || id.Product.HTTPPort == 0 || hasInputs(id.Product) && !isHTTPService(f) {
		return nil
	}
	for _, container := range f.servers[0].Spec.Containers {
		isMonitoring := container.Name == "metricbeat" || container.Name == "filebeat"
		if container.Name != id.Product.Container && !isMonitoring && len(container.Ports) == 0 {
			return nil // a proxy of the user's may listen on anything
		}
	}
	return id.Product
}

// hasInputs is true of the products that also listen wherever their configuration says.
func hasInputs(product *eck.Product) bool { return product == eck.Logstash || product == eck.Agent }

// isMoved reports whether the resource's own config has it listen elsewhere than usual.
func isMoved(f *facts) bool {
	id, _ := selectedResource(f)
	resource, _ := eck.Read(f.snap, id)
	return resource != nil && !slices.Contains([]int{0, int(id.Product.HTTPPort)}, resource.ConfiguredPort())
}

// productPorts finds a target that an ECK product does not have, most often 443 without a targetPort.
func productPorts(f *facts) []report.Finding {
	product := productWithFixedPorts(f)
	if product == nil {
		return nil
	}
	finding := report.Finding{
		Code: report.TargetPortUndeclared, Reason: report.ReasonNotAProductPort,
		Severity: report.SeverityError, Objects: f.with(sample(f.servers)...),
	}
	var numbers []string
	var edits []portEdit
	for i, port := range f.service.Spec.Ports {
		target := port.TargetPort
		known := product == eck.Elasticsearch && slices.Contains(undeclaredElasticsearchPorts, target.IntVal)
		// APM Server can be told to open more ports, for Jaeger.
		known = known || product == eck.ApmServer && !isForWebClients(port)
		known = known || hasInputs(product) && target.IntVal != 80 && target.IntVal != 443
		if target.Type != intstr.Int || known || anyShowsPort(f.servers, port) || f.probed(port).AllListen() {
			continue
		}
		finding.Ports = append(finding.Ports, port.Port)
		finding.TargetPorts = append(finding.TargetPorts, target.IntVal)
		numbers = append(numbers, strconv.Itoa(int(target.IntVal)))
		finding.Facts = append(finding.Facts, targetFact(port))
		if isForWebClients(port) || len(f.service.Spec.Ports) == 1 && isHTTPService(f) {
			edits = append(edits, portEdit{i, "targetPort", product.HTTPPort})
		}
	}
	if len(numbers) == 0 || isMoved(f) {
		return nil
	}
	finding.Message = fmt.Sprintf("Traffic goes to port %s, and %s listens on %d.",
		prose.List(numbers), product.Name(), product.HTTPPort)
	finding.Facts = append(finding.Facts,
		findings.Fact("Pod/"+f.servers[0].Name, describePorts(nearmiss.DeclaredPorts(&f.servers[0].Spec))))
	finding.Fix = advice("Set targetPort to the port of " + product.Name() + " that is meant.")
	if len(edits) > 0 {
		finding.Fix = patchPorts(f, fmt.Sprintf("Set targetPort to %d.", product.HTTPPort), edits)
	}
	return one(finding)
}

func isHTTPService(f *facts) bool {
	return f.owned != nil && f.service.Name == f.owned.Owner.HTTPService()
}

func isForWebClients(port corev1.ServicePort) bool {
	named := port.Name == "http" || port.Name == "https"
	return port.Protocol == corev1.ProtocolTCP && (named || port.Port == 80 || port.Port == 443)
}

func anyShowsPort(pods []*corev1.Pod, port corev1.ServicePort) bool {
	_, found := lists.Find(pods, func(pod *corev1.Pod) bool { return showsPort(pod, port) })
	return found
}

// patchSelectorAndScheme is for a user's Service that would still be empty with the right selector: ECK
// calls the port of its Pods https, or http without TLS, and the Service asks for the other. Else it returns nil.
func patchSelectorAndScheme(f *facts, summary string, selector map[string]string) *report.Fix {
	pods := f.namespace.PodsMatching(selector)
	id, ofECK := resourceOf(pods)
	if !ofECK || f.owned != nil || len(f.service.Spec.Ports) != 1 {
		return nil
	}
	port, scheme := f.service.Spec.Ports[0], eck.Scheme(id.Product, pods[0])
	asksForScheme := port.TargetPort.StrVal == "http" || port.TargetPort.StrVal == "https"
	if _, resolves := f.targetOn(pods[0], port); resolves || !asksForScheme || scheme == "" {
		return nil
	}
	operations := []fixes.Operation{
		{"test", "/spec/ports/0/port", port.Port},
		{"add", "/spec/ports/0/targetPort", id.Product.HTTPPort},
		{"add", "/spec/selector", selector},
	}
	summary += fmt.Sprintf(" Set targetPort to %d too: on these Pods, that port is called %s.",
		id.Product.HTTPPort, scheme)
	return patchService(f, summary, fixes.JSON("spec.selector and spec.ports[].targetPort", operations), nil)
}

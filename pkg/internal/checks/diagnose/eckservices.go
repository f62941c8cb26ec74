package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// selectedResource returns the one ECK resource whose Pods the Service selects.
func selectedResource(f *facts) (eck.ID, bool) { return resourceOf(f.servers) }

func resourceOf(pods []*corev1.Pod) (eck.ID, bool) {
	var only eck.ID
	for i, pod := range pods {
		id, ok := eck.Identify(pod.Namespace, pod.Labels)
		if !ok || i > 0 && id != only {
			return eck.ID{}, false
		}
		only = id
	}
	return only, only.Product != nil
}

// portsTo returns the indexes of the Service's ports that lead to a port of a Pod.
func portsTo(service *corev1.Service, pod *corev1.Pod, target int32) []int {
	var indexes []int
	for i, port := range service.Spec.Ports {
		if number, ok := resolve.TargetOn(&pod.Spec, port, true); ok && number == target {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// waitsForOperator explains a Service that selects an ECK resource for which the operator has made no Pods.
func waitsForOperator(f *facts) []report.Finding {
	id, ok := eck.Identify(f.service.Namespace, f.service.Spec.Selector)
	switch {
	case !ok:
		return nil
	case len(f.namespace.PodsMatching(map[string]string{id.Product.NameLabel(): id.Name})) == 0:
		return noPodsFromOperator(f, id, id.String())
	case isOfNodeSet(f): // ECK makes this Service before the StatefulSet, and its selector is never wrong
		return noPodsFromOperator(f, id, describeNodeSet(id, f.service.Labels))
	}
	return nil
}

// isOfNodeSet reports whether ECK made the Service to give DNS names to the Pods of one node set.
func isOfNodeSet(f *facts) bool {
	return f.owned != nil && f.service.Labels[eck.StatefulSetLabel] == f.service.Name
}

func describeNodeSet(id eck.ID, labels map[string]string) string {
	return "node set " + eck.NodeSetOf(labels) + " of " + id.String()
}

// nodeSetHeldAtZero explains a StatefulSet without replicas, if the spec does want Pods in its node set.
func nodeSetHeldAtZero(f *facts) []report.Finding {
	for _, w := range f.workloads {
		id, ofECK := eck.Identify(w.Ref.Namespace, w.TemplateLabels())
		if !ofECK {
			continue
		}
		name := eck.NodeSetOf(w.TemplateLabels())
		if resource := eck.Read(f.snap, id); resource != nil && resource.NodeSet(name).Count > 0 {
			return noPodsFromOperator(f, id, describeNodeSet(id, w.TemplateLabels()))
		}
	}
	return nil
}

// namesEmptyNodeSet reports whether the Service only gives DNS names to a node set that the spec leaves empty.
func namesEmptyNodeSet(f *facts) bool {
	if !isOfNodeSet(f) || len(f.uses()) > 0 {
		return false
	}
	resource := eck.Read(f.snap, f.owned.Owner)
	if resource == nil {
		return false
	}
	set := resource.NodeSet(eck.NodeSetOf(f.service.Labels))
	return set.Name != "" && set.Count == 0
}

// noPodsFromOperator says why ECK has made no Pods for a resource, or for the part of it that subject names.
func noPodsFromOperator(f *facts, id eck.ID, subject string) []report.Finding {
	if cause, others := stack.WhyNoPods(f.snap, f.commands, id); cause != nil {
		cause.Severity = errorIf(f.hasEmptyPort)
		cause.Facts = append(cause.Facts, findings.Fact("meanwhile", "ECK makes no Pods for "+subject))
		return f.aboutService(append(one(*cause), others...))
	}

	resource := eck.Read(f.snap, id)
	hasOwnSelector := isOfNodeSet(f) || f.owned != nil && maps.Equal(f.service.Spec.Selector, f.owned.Owner.Selector())
	if resource == nil && !hasOwnSelector {
		return nil
	}
	evidence := []report.Fact{selectorFact(f)}
	if resource != nil && resource.PausedBy() != "" {
		evidence = append(evidence, findings.Fact("annotation", resource.PausedBy()))
	}
	fix := advice("It may create them soon. If not, the operator's log says what it waits for.")
	if resource != nil {
		evidence = append(evidence, stack.OperatorMessages(f.snap, resource)...)
		if wanted, known := resource.WantedPods(); known && wanted == 0 {
			evidence = append(evidence, findings.Fact("count", "0"))
			fix = advice("Raise the count in its spec.")
		}
	}
	return one(report.Finding{
		Code: report.NoMatchingPods, Severity: errorIf(f.hasEmptyPort), Facts: evidence, Objects: f.with(id.Ref()),
		Message: "ECK has made no Pods for " + subject + ".", Fix: fix,
	})
}

// unreadyPodsOrSettings reports unready Pods. If they fail their probe because of a setting of their ECK
// resource, it reports only that setting.
func unreadyPodsOrSettings(f *facts) []report.Finding {
	id, selectsOne := selectedResource(f)
	if !selectsOne || len(f.states) == 0 && !f.snap.IsUndeployed(f.servers[0]) {
		return unreadyPods(f)
	}
	found, explainsProbe := stack.SettingFaults(f.snap, f.commands, id)
	found = f.aboutService(found)
	if explainsProbe && len(failingOnlyReadiness(f)) == len(f.states) {
		return found
	}
	return append(found, unreadyPods(f)...)
}

// AssociationFaults returns what keeps ECK from connecting resources through a Service.
func (d *Checker) AssociationFaults(resolved *resolve.Service) []report.Finding {
	return associationPort(d.gather(resolved))
}

func associationPort(f *facts) []report.Finding {
	id, ok := selectedResource(f)
	if !ok || f.owned != nil && f.service.Name != id.HTTPService() {
		return nil
	}
	scheme := eck.Scheme(id.Product, f.servers[0])
	isNamed := func(port corev1.ServicePort) bool { return port.Name == scheme }
	if scheme == "" || slices.ContainsFunc(f.service.Spec.Ports, isNamed) {
		return nil
	}
	referrers, evidence := referrersThrough(f, id)
	if len(referrers) == 0 {
		return nil
	}
	ports := lists.Map(f.service.Spec.Ports, servicePortText)
	evidence = append(evidence,
		findings.Factf(f.ref().String(), "%s %s", prose.Count(len(ports), "port"), prose.Few(ports)))
	return one(report.Finding{
		Code: report.AssociationPortName, Severity: report.SeverityError, Objects: f.with(referrers...),
		Message: fmt.Sprintf("ECK cannot connect %s through this Service: it needs a port named %s.",
			referrers[0], scheme),
		Facts: evidence, Fix: namePort(f, id.Product, scheme),
	})
}

// referrersThrough returns the resources whose links to a target go through the Service.
func referrersThrough(f *facts, target eck.ID) (referrers []report.Object, evidence []report.Fact) {
	eck.ReadAll(f.snap, f.service.Namespace) // in case only this namespace may be read
	for _, resource := range eck.ReadAll(f.snap, "") {
		ref, found := lists.Find(resource.References(), func(ref eck.Reference) bool {
			return ref.Target == target && ref.Service == f.service.Name
		})
		if found {
			referrers = append(referrers, resource.Ref())
			evidence = append(evidence,
				findings.Factf(resource.String(), "%s goes through Service %s", ref.Field, ref.Service))
		}
	}
	return referrers, evidence
}

// namePort renames the port that leads to the product, unless a route refers to the old name.
func namePort(f *facts, product *eck.Product, scheme string) *report.Fix {
	if indexes := portsTo(f.service, f.servers[0], product.HTTPPort); len(indexes) == 1 {
		oldName := intstr.FromString(f.service.Spec.Ports[indexes[0]].Name)
		usesOldName := func(use snapshot.Use) bool { return use.Backend.Port == oldName }
		if !slices.ContainsFunc(f.uses(), usesOldName) {
			return patchPorts(f, "Name the port "+scheme+".", []portEdit{{indexes[0], "name", scheme}})
		}
	}
	return advice(fmt.Sprintf("Give the Service a port named %s that leads to %d.", scheme, product.HTTPPort))
}

// undeclaredElasticsearchPorts are those of the readiness probe and the remote cluster server.
var undeclaredElasticsearchPorts = []int32{8080, 9443}

// productWithFixedPorts returns the ECK product behind the Service, if we know every port that its Pods listen
// on. For a product with inputs, we know that only for its HTTP Service. Otherwise it returns nil.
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

// hasCustomPort reports whether the config of the resource changes the product's HTTP port.
func hasCustomPort(f *facts) bool {
	id, _ := selectedResource(f)
	resource := eck.Read(f.snap, id)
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
	if len(numbers) == 0 || hasCustomPort(f) {
		return nil
	}
	finding.Message = fmt.Sprintf("Traffic goes to port %s, and %s listens on %d.",
		prose.List(numbers), product.Name(), product.HTTPPort)
	finding.Facts = append(finding.Facts, allPortsFact(f.servers[0]))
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
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return showsPort(pod, port) })
}

// patchSelectorAndScheme fixes both the selector and the targetPort of a user's Service. ECK names the port of
// its Pods https, or http without TLS. If the Service uses the wrong one of these names, the right selector
// alone would leave it empty. In all other cases it returns nil.
func patchSelectorAndScheme(f *facts, summary string, selector map[string]string) *report.Fix {
	pods := f.namespace.PodsMatching(selector)
	id, ofECK := resourceOf(pods)
	if !ofECK || f.owned != nil || len(f.service.Spec.Ports) != 1 {
		return nil
	}
	port, scheme := f.service.Spec.Ports[0], eck.Scheme(id.Product, pods[0])
	asksForScheme := port.TargetPort.StrVal == "http" || port.TargetPort.StrVal == "https"
	if f.resolves(pods[0], port) || !asksForScheme || scheme == "" {
		return nil
	}
	operations := []fixes.Operation{
		fixes.Test("/spec/ports/0/port", port.Port),
		fixes.Add("/spec/ports/0/targetPort", id.Product.HTTPPort),
		fixes.Add("/spec/selector", selector),
	}
	summary += fmt.Sprintf(" Set targetPort to %d too: on these Pods, that port is called %s.",
		id.Product.HTTPPort, scheme)
	return patchService(f, summary, fixes.JSON("spec.selector and spec.ports[].targetPort", operations), nil)
}

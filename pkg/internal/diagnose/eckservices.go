package diagnose

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/stack"
	"kubectl-es-services/pkg/report"
)

// frontedResource returns the one ECK resource whose Pods the Service selects.
func frontedResource(f *facts) (eck.ID, bool) {
	var fronted eck.ID
	for i, pod := range f.servers {
		id, ok := eck.Identify(pod.Namespace, pod.Labels)
		if !ok || i > 0 && id != fronted {
			return eck.ID{}, false
		}
		fronted = id
	}
	return fronted, fronted.Product != nil
}

// httpPorts returns the indexes of the Service's ports that lead to a product's HTTP port.
func httpPorts(f *facts, product *eck.Product) []int {
	var indexes []int
	for i, port := range f.service.Spec.Ports {
		if number, ok := resolve.TargetOn(&f.servers[0].Spec, port, true); ok && number == product.HTTPPort {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// awaitsOperator explains a Service that selects an ECK resource for which the operator has made no Pods.
func awaitsOperator(f *facts) []report.Finding {
	id, ok := eck.Identify(f.service.Namespace, f.service.Spec.Selector)
	if !ok || len(f.namespace.PodsMatching(map[string]string{id.Product.NameLabel(): id.Name})) > 0 {
		return nil
	}
	if held := stack.HeldBack(f.snap, id); held != nil {
		held.Severity, held.Objects = impact(f.starved), f.with(held.Objects...)
		held.Facts = append(held.Facts, findings.Fact("meanwhile", "ECK makes the Service, but no Pods"))
		return one(*held)
	}
	resource, _ := eck.Read(f.snap, id)
	if resource == nil && (f.owned == nil || !maps.Equal(f.service.Spec.Selector, f.owned.Owner.Selector())) {
		return nil
	}
	evidence := []report.Fact{selectorFact(f)}
	if resource != nil && resource.PausedBy() != "" {
		evidence = append(evidence, findings.Fact("annotation", resource.PausedBy()))
	}
	return one(report.Finding{
		Code: report.NoMatchingPods, Severity: impact(f.starved), Facts: evidence, Objects: f.with(id.Ref()),
		Message: "ECK has made no Pods for " + id.String() + ".",
		Fix:     &report.Fix{Summary: "Its Events and the operator's log say why.", InvestigateLine: f.commands.On("describe", id.Ref())},
	})
}

func associationPort(f *facts) []report.Finding {
	id, ok := frontedResource(f)
	if !ok || f.owned != nil && f.service.Name != id.HTTPService() {
		return nil
	}
	scheme := eck.Scheme(id.Product, f.servers[0])
	if scheme == "" || slices.ContainsFunc(f.service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name == scheme }) {
		return nil
	}
	eck.ReadAll(f.snap, f.service.Namespace) // in case only this namespace may be read
	var referrers []report.Object
	var evidence []report.Fact
	for _, resource := range eck.ReadAll(f.snap, "") {
		for _, ref := range resource.References() {
			if ref.Target == id && ref.Service == f.service.Name && !slices.Contains(referrers, resource.Ref()) {
				referrers = append(referrers, resource.Ref())
				evidence = append(evidence, findings.Factf(resource.Ref().String(), "%s goes through Service %s", ref.Field, ref.Service))
			}
		}
	}
	if len(referrers) == 0 {
		return nil
	}
	ports := []string{}
	for _, port := range f.service.Spec.Ports {
		ports = append(ports, servicePortText(port))
	}
	fix := advice(fmt.Sprintf("Give the Service a port named %s that leads to %d.", scheme, id.Product.HTTPPort))
	if indexes := httpPorts(f, id.Product); len(indexes) == 1 {
		oldName := intstr.FromString(f.service.Spec.Ports[indexes[0]].Name)
		if !slices.ContainsFunc(f.snap.RoutesTo(snapshot.KeyOf(f.service)), func(route snapshot.Route) bool { return route.Port == oldName }) {
			fix = patchPorts(f, "Name the port "+scheme+".", []portEdit{{indexes[0], "name", scheme}})
		}
	}
	return one(report.Finding{
		Code: report.AssociationPortName, Severity: report.SeverityError, Objects: f.with(referrers...), Fix: fix,
		Message: fmt.Sprintf("ECK cannot connect %s through this Service: it needs a port named %s.", referrers[0], scheme),
		Facts:   append(evidence, findings.Factf(f.ref().String(), "%s %s", prose.Count(len(ports), "port"), prose.Few(ports))),
	})
}

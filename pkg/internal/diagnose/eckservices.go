package diagnose

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/stack"
	"kubectl-es-services/pkg/report"
)

// frontedResource returns the one ECK resource whose Pods the Service selects.
func (s *subject) frontedResource() (eck.ID, bool) {
	var fronted eck.ID
	for i, pod := range s.servers() {
		id, ok := eck.Identify(pod.Namespace, pod.Labels)
		if !ok || i > 0 && id != fronted {
			return eck.ID{}, false
		}
		fronted = id
	}
	return fronted, fronted.Product != nil
}

// httpPorts returns the indexes of the Service's ports that lead to a product's HTTP port.
func (s *subject) httpPorts(product *eck.Product) []int {
	var indexes []int
	for i, port := range s.service.Spec.Ports {
		if number, ok := resolve.TargetOn(&s.servers()[0].Spec, port, true); ok && number == product.HTTPPort {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// awaitsOperator explains a Service that selects an ECK resource for which the operator has made no Pods.
func awaitsOperator(s *subject) []report.Finding {
	id, ok := eck.Identify(s.service.Namespace, s.service.Spec.Selector)
	if !ok || len(s.namespace.PodsMatching(map[string]string{id.Product.NameLabel(): id.Name})) > 0 {
		return nil
	}
	if held := stack.HeldBack(s.snap, id); held != nil {
		held.Severity, held.Objects = impact(s.starved), s.with(held.Objects...)
		held.Evidence = append(held.Evidence, "meanwhile: ECK makes the Service, but no Pods")
		return one(*held)
	}
	resource, _ := eck.Read(s.snap, id)
	if resource == nil && (s.owned == nil || !maps.Equal(s.service.Spec.Selector, s.owned.Owner.Selector())) {
		return nil
	}
	evidence := []string{s.selectorEvidence()}
	if resource != nil && resource.PausedBy() != "" {
		evidence = append(evidence, "annotation: "+resource.PausedBy())
	}
	return one(report.Finding{
		Code: report.NoMatchingPods, Severity: impact(s.starved), Evidence: evidence, Objects: s.with(id.Ref()),
		Message: "ECK has made no Pods for " + id.String() + ".",
		Fix:     &report.Fix{Summary: "Its Events and the operator's log say why.", InvestigateLine: s.commands.On("describe", id.Ref())},
	})
}

func associationPort(s *subject) []report.Finding {
	id, ok := s.frontedResource()
	if !ok || s.owned != nil && s.service.Name != id.HTTPService() {
		return nil
	}
	scheme := eck.Scheme(id.Product, s.servers()[0])
	if scheme == "" || slices.ContainsFunc(s.service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name == scheme }) {
		return nil
	}
	eck.ReadAll(s.snap, s.service.Namespace) // in case only this namespace may be read
	var referrers []report.Object
	var evidence []string
	for _, resource := range eck.ReadAll(s.snap, "") {
		for _, ref := range resource.References() {
			if ref.Target == id && ref.Service == s.service.Name && !slices.Contains(referrers, resource.Ref()) {
				referrers = append(referrers, resource.Ref())
				evidence = append(evidence, fmt.Sprintf("%s: %s goes through Service %s", resource.Ref(), ref.Field, ref.Service))
			}
		}
	}
	if len(referrers) == 0 {
		return nil
	}
	ports := []string{}
	for _, port := range s.service.Spec.Ports {
		ports = append(ports, servicePortText(port))
	}
	fix := advice(fmt.Sprintf("Give the Service a port named %s that leads to %d.", scheme, id.Product.HTTPPort))
	if indexes := s.httpPorts(id.Product); len(indexes) == 1 {
		oldName := intstr.FromString(s.service.Spec.Ports[indexes[0]].Name)
		if !slices.ContainsFunc(s.snap.RoutesTo(snapshot.KeyOf(s.service)), func(route snapshot.Route) bool { return route.Port == oldName }) {
			fix = s.patchPorts("Name the port "+scheme+".", "name", map[int]any{indexes[0]: scheme})
		}
	}
	return one(report.Finding{
		Code: report.AssociationPortName, Severity: report.SeverityError, Objects: s.with(referrers...), Fix: fix,
		Message:  fmt.Sprintf("ECK cannot connect %s through this Service: it needs a port named %s.", referrers[0], scheme),
		Evidence: append(evidence, fmt.Sprintf("%s: %s %s", s.ref(), prose.Count(len(ports), "port"), prose.Few(ports))),
	})
}

package diagnose

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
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

// httpPorts returns the indexes of the Service's ports that lead to a product's HTTP port.
func httpPorts(f *facts, product *eck.Product) []int {
	return portsTo(f.service, f.servers[0], product.HTTPPort)
}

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
	if !ok || len(f.namespace.PodsMatching(map[string]string{id.Product.NameLabel(): id.Name})) > 0 {
		return nil
	}
	if found := stack.WhyNoPods(f.snap, f.commands, id); len(found) > 0 {
		found[0].Severity = impact(f.hasEmptyPort)
		found[0].Facts = append(found[0].Facts, findings.Fact("meanwhile", "ECK makes no Pods"))
		for i := range found {
			found[i].Objects = f.with(found[i].Objects...)
		}
		return found
	}
	resource, _ := eck.Read(f.snap, id)
	if resource == nil && (f.owned == nil || !maps.Equal(f.service.Spec.Selector, f.owned.Owner.Selector())) {
		return nil
	}
	evidence := []report.Fact{selectorFact(f)}
	if resource != nil && resource.PausedBy() != "" {
		evidence = append(evidence, findings.Fact("annotation", resource.PausedBy()))
	}
	fix := advice("It may be about to. If that lasts, the operator's log says what it waits for.")
	if resource != nil {
		evidence = append(evidence, stack.OperatorMessages(f.snap, resource)...)
		if wanted, known := resource.WantedPods(); known && wanted == 0 {
			evidence = append(evidence, findings.Fact("count", "0"))
			fix = advice("Raise the count in its spec.")
		}
	}
	return one(report.Finding{
		Code: report.NoMatchingPods, Severity: impact(f.hasEmptyPort), Facts: evidence, Objects: f.with(id.Ref()),
		Message: "ECK has made no Pods for " + id.String() + ".", Fix: fix,
	})
}

// unreadyPodsOrSettings is unreadyPods, but for Pods that fail their probe because of a setting
// of their ECK resource. That setting is then the one finding.
func unreadyPodsOrSettings(f *facts) []report.Finding {
	id, selectsOne := selectedResource(f)
	if !selectsOne || len(f.states) == 0 && !f.snap.IsUndeployed(f.servers[0]) {
		return unreadyPods(f)
	}
	found, explainsProbe := stack.SettingFaults(f.snap, f.commands, id)
	for i := range found {
		found[i].Objects = f.with(found[i].Objects...)
	}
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

// namePort renames the port that leads to the product, unless a route knows it by its old name.
func namePort(f *facts, product *eck.Product, scheme string) *report.Fix {
	if indexes := httpPorts(f, product); len(indexes) == 1 {
		oldName := intstr.FromString(f.service.Spec.Ports[indexes[0]].Name)
		usesOldName := func(use snapshot.Use) bool { return use.Backend.Port == oldName }
		if !slices.ContainsFunc(f.uses(), usesOldName) {
			return patchPorts(f, "Name the port "+scheme+".", []portEdit{{indexes[0], "name", scheme}})
		}
	}
	return advice(fmt.Sprintf("Give the Service a port named %s that leads to %d.", scheme, product.HTTPPort))
}

package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file is about a targetPort whose name some Pods do not have.

// unresolvedPort is a port of the Service whose named target some Pods lack.
type unresolvedPort struct {
	corev1.ServicePort
	lacking []*corev1.Pod
	// edit fixes the port, and change describes that edit. If no fix is known, change is empty.
	edit   portEdit
	change string
}

// namedPorts gives one finding for all unresolved names, so that one patch fixes them together.
func namedPorts(f *facts) []report.Finding {
	ports := unresolvedPorts(f)
	if len(ports) == 0 {
		return nil
	}
	finding := report.Finding{Code: report.NamedPortUnresolved}
	finding.Severity, finding.Reason = namedPortSeverity(f, ports)
	var lacking []*corev1.Pod
	var clauses, changes []string
	var edits []portEdit
	for _, port := range ports {
		where := fmt.Sprintf("%d of %d Pods", len(port.lacking), len(f.servers))
		if len(port.lacking) == len(f.servers) {
			where = "any Pod"
		}
		clauses = append(clauses, fmt.Sprintf("%q does not resolve on %s", port.TargetPort.StrVal, where))
		why := resolve.WhyUnresolved(&port.lacking[0].Spec, port.ServicePort)
		finding.Facts = append(finding.Facts, findings.Fact("port "+servicePortText(port.ServicePort), why))
		if len(port.lacking) > len(lacking) {
			lacking = port.lacking
		}
		if port.change != "" {
			changes = append(changes, port.change)
			edits = append(edits, port.edit)
		}
	}
	finding.Message = "targetPort " + prose.List(slices.Compact(clauses)) + "."
	finding.Facts = append(finding.Facts, allPortsFact(lacking[0]))
	finding.Objects = f.with(sample(lacking)...)
	onlyOldPods := lists.Every(ports, func(port unresolvedPort) bool { return onlyOldPodsLack(f, port) })
	if onlyOldPods {
		finding.Outlook = report.OutlookPassing
	}
	switch {
	case finding.Severity == report.SeverityInfo:
	case len(edits) > 0:
		finding.Fix = patchPorts(f, "Send "+prose.List(changes)+".", edits)
	case onlyOldPods:
		finding.Fix = advice("Only Pods of an old revision lack the port. This ends when the rollout replaces them.")
	case f.match.MaySelectByAccident(lacking[0]):
		finding.Fix = checkSelectorFirst(f)
	case finding.Reason == report.ReasonOptionalPort:
		finding.Fix = advice("If the port belongs to a feature that is off, nothing is wrong. " +
			"Otherwise declare it in the Pod template, with that name and protocol.")
	default:
		finding.Fix = advice("Declare the port in the Pod template, with that name and protocol, " +
			"or target the number that the application listens on.")
	}
	return one(finding)
}

// onlyOldPodsLack reports whether the templates have a port, so that new Pods get it.
func onlyOldPodsLack(f *facts, port unresolvedPort) bool {
	return lists.Every(f.namespace.WorkloadsOf(port.lacking), func(w *snapshot.Workload) bool {
		if w.Template == nil {
			return false
		}
		_, resolves := resolve.TargetOn(&w.Template.Spec, port.ServicePort, f.endpoints.Rules.ProxySeesSidecars())
		return resolves
	})
}

func unresolvedPorts(f *facts) []unresolvedPort {
	var ports []unresolvedPort
	for i, port := range f.service.Spec.Ports {
		lacking := lists.Filter(f.servers, func(pod *corev1.Pod) bool { return !f.resolves(pod, port) })
		if len(lacking) > 0 {
			edit, change := fixPort(f, i)
			ports = append(ports, unresolvedPort{port, lacking, edit, change})
		}
	}
	return ports
}

// fixPort returns the edit that makes a port reach the same port on every Pod, if one is clearly meant.
func fixPort(f *facts, index int) (edit portEdit, change string) {
	port := f.service.Spec.Ports[index]
	meant, found := f.match.MeantPort(port, f.servers)
	if !found {
		return portEdit{}, ""
	}
	if meant.Protocol != port.Protocol {
		return portEdit{index, "protocol", meant.Protocol}, fmt.Sprintf("port %d over %s", port.Port, meant.Protocol)
	}
	port.TargetPort = intstr.FromString(meant.Name)
	everyPodHasTheName := lists.Every(f.servers, func(pod *corev1.Pod) bool {
		number, resolves := f.targetOn(pod, port)
		return resolves && number == meant.ContainerPort
	})
	// ECK treats a port name in its resource as unset, and keeps the old value.
	if meant.Name == "" || f.owned != nil || !everyPodHasTheName {
		port.TargetPort = intstr.FromInt32(meant.ContainerPort)
	}
	change = fmt.Sprintf("port %d to %s", port.Port, port.TargetPort.String())
	return portEdit{index, "targetPort", port.TargetPort}, change
}

func namedPortSeverity(f *facts, ports []unresolvedPort) (report.Severity, report.Reason) {
	// A port that an unready Pod has is empty because of that Pod, not because of its name.
	emptied := lists.Filter(ports, func(port unresolvedPort) bool {
		wouldFill := func(pod *corev1.Pod) bool { return f.resolves(pod, port.ServicePort) && !snapshot.IsReady(pod) }
		return f.readyOn(port.ServicePort) == 0 && !slices.ContainsFunc(f.servers, wouldFill)
	})
	switch {
	case len(emptied) == 0 && portsHaveOwnPods(f):
		return report.SeverityInfo, ""
	case len(emptied) == 0:
		return report.SeverityWarning, ""
	case len(emptied) < len(f.service.Spec.Ports) && lists.Every(emptied, func(port unresolvedPort) bool {
		return mayBeOptional(f, port)
	}):
		return report.SeverityWarning, report.ReasonOptionalPort
	}
	return report.SeverityError, ""
}

// mayBeOptional recognizes the port of a feature that is switched off. Charts
// list such ports on the Services by which peers reach each other, and for exporters.
func mayBeOptional(f *facts, port unresolvedPort) bool {
	name := port.TargetPort.StrVal
	hasTheName := func(declared corev1.ContainerPort) bool { return declared.Name == name }
	if port.change != "" || slices.ContainsFunc(traits.DeclaredPorts(&port.lacking[0].Spec), hasTheName) {
		return false
	}
	forPeers := resolve.IsHeadless(f.service) || nearmiss.PicksOnePod(f.service.Spec.Selector)
	return forPeers || traits.IsMetrics(name)
}

// portsHaveOwnPods recognizes one Service in front of several workloads, each on its own ports.
func portsHaveOwnPods(f *facts) bool {
	served := map[*snapshot.Workload][]corev1.ServicePort{}
	for _, pod := range f.servers {
		ports := lists.Filter(f.service.Spec.Ports, func(port corev1.ServicePort) bool { return f.resolves(pod, port) })
		w := f.namespace.WorkloadOf(pod)
		differsWithinWorkload := served[w] != nil && !slices.Equal(served[w], ports)
		if len(ports) == 0 || len(ports) == len(f.service.Spec.Ports) || differsWithinWorkload {
			return false
		}
		served[w] = ports
	}
	return len(served) > 1
}

package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/checks/rollout"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/rules/settings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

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

// undeclaredTargets checks the numeric target ports that appear nowhere in the Pods. Declaring ports is
// optional, so it warns only if the Pods declare another port that may be meant.
func undeclaredTargets(f *facts) []report.Finding {
	if len(f.servers) == 0 || fixes.OperatorOf(f.service) != "" || productWithFixedPorts(f) != nil {
		return nil
	}
	var found []report.Finding
	for _, port := range f.service.Spec.Ports {
		if port.TargetPort.Type != intstr.Int || f.isProven(port) {
			continue
		}
		if other := otherProtocol(f, port); len(other) > 0 {
			found = append(found, other...)
		} else if !anyShowsPort(f.servers, port) {
			found = append(found, otherNumber(f, port)...)
		}
	}
	return found
}

func undeclaredTarget(f *facts, port corev1.ServicePort, message string, fix *report.Fix) report.Finding {
	return report.Finding{
		Code: report.TargetPortUndeclared, Severity: report.SeverityWarning, Message: message, Fix: fix,
		Facts: []report.Fact{targetFact(port), portsFact(f.servers[0])}, Objects: f.with(sample(f.servers)...),
		Ports: []int32{port.Port}, TargetPorts: []int32{port.TargetPort.IntVal},
	}
}

// otherProtocol finds a target whose number the Pods declare, but only for another protocol.
func otherProtocol(f *facts, port corev1.ServicePort) []report.Finding {
	pod := f.servers[0]
	declared, found := lists.Find(traits.DeclaredPorts(&pod.Spec), func(declared corev1.ContainerPort) bool {
		return declared.ContainerPort == port.TargetPort.IntVal
	})
	declares := func(pod *corev1.Pod) bool { return nearmiss.Declares(&pod.Spec, port) }
	if !found || slices.ContainsFunc(f.servers, declares) {
		return nil
	}
	// Charts declare a port once and offer it over both protocols, or leave out that it is UDP.
	offersBoth := f.match.Offers(port.Port, declared.Protocol)
	if offersBoth || declared.Protocol == corev1.ProtocolTCP && nearmiss.SuggestsUDP(port) {
		return nil
	}
	message := fmt.Sprintf("The Service sends %s to port %d, which the Pods declare as %s.",
		port.Protocol, declared.ContainerPort, declared.Protocol)
	fix := advice(fmt.Sprintf("If the application speaks %s there, set that protocol on the Service's port.",
		declared.Protocol))
	finding := undeclaredTarget(f, port, message, fix)
	finding.Reason = report.ReasonProtocolDiffers
	return one(finding)
}

// otherNumber reports a target port that no Pod declares, but only if the Pods declare another port that may be
// meant.
func otherNumber(f *facts, port corev1.ServicePort) []report.Finding {
	pod := f.servers[0]
	if resolve.IsHeadless(f.service) && port.Port == port.TargetPort.IntVal && otherPortWorks(f) {
		return nil // it lists every port that a peer may have
	}
	unused, usedElsewhere := sparePorts(f, port), false
	if len(unused) == 0 {
		unused, usedElsewhere = samePorts(f, port), true
	}
	if len(unused) == 0 {
		return otherProbedPort(f, port)
	}
	message := fmt.Sprintf("Traffic goes to port %d, which the Pods do not declare.", port.TargetPort.IntVal)
	if f.match.MaySelectByAccident(pod) {
		return one(undeclaredTarget(f, port, message, checkSelectorFirst(f)))
	}
	use := "no Service targets"
	if usedElsewhere {
		use = "another Service targets"
	}
	message += fmt.Sprintf(" They declare %s, which %s.", describePorts(unused), use)
	finding := undeclaredTarget(f, port, message, retargetAdvice(unused[0].ContainerPort))
	explainByMovedPort(f, port, &finding)
	if !f.snap.HoldsSetting(snapshot.SettingPorts) {
		finding.Facts = append(finding.Facts,
			findings.Fact("not checked", "whether their arguments name the port; the snapshot file lacks them"))
	}
	return one(finding)
}

// explainByMovedPort makes the finding certain if a rollout has moved the port, and the probes pass on the new one.
func explainByMovedPort(f *facts, port corev1.ServicePort, finding *report.Finding) {
	if len(f.workloads) != 1 || f.endpoints.Undeployed || resolve.IsHeadless(f.service) {
		return
	}
	now, revision := rollout.MovedTarget(f.snap, f.workloads[0], port)
	if revision == 0 {
		return
	}
	number := now.ContainerPort
	finding.Facts = append(finding.Facts, findings.Factf("rollout", "revision %d had port %d, and the newest has %d",
		revision, port.TargetPort.IntVal, number))
	answers := func(pod *corev1.Pod) bool { return snapshot.IsReady(pod) && traits.IsProbed(&pod.Spec, number) }
	if lists.Every(f.servers, answers) && !isAuxiliaryOn(f.servers[0], number) {
		edit := portEdit{slices.Index(f.service.Spec.Ports, port), "targetPort", number}
		finding.Severity = report.SeverityError
		finding.Fix = patchPorts(f, fmt.Sprintf("Set targetPort to %d.", number), []portEdit{edit})
	}
}

// otherProbedPort is otherNumber for Pods that declare no port at all. A probe alone may have a port of its own.
// So a setting of the Pods, or the Service's own port, must have the probed number too.
func otherProbedPort(f *facts, port corev1.ServicePort) []report.Finding {
	pod := f.servers[0]
	if len(traits.OwnPorts(&pod.Spec)) > 0 || len(f.service.Spec.Ports) > 1 || port.Protocol != corev1.ProtocolTCP {
		return nil
	}
	number, found := lists.Find(append(settings.ToldPorts(pod), port.Port), func(number int32) bool {
		return traits.IsProbed(&pod.Spec, number) && !isAuxiliaryOn(pod, number)
	})
	if !found || isNamedAuxiliary(f.service, port) || len(traits.Applications(&pod.Spec)) > 1 ||
		number == port.TargetPort.IntVal || f.match.MaySelectByAccident(pod) {
		return nil
	}
	message := fmt.Sprintf("Traffic goes to port %d, but the Pods are probed on port %d, and declare no port.",
		port.TargetPort.IntVal, number)
	return one(undeclaredTarget(f, port, message, retargetAdvice(number)))
}

func retargetAdvice(number int32) *report.Fix {
	return advice(fmt.Sprintf("If connections are refused, set targetPort to %d. "+
		"A process may listen on a port that it does not declare.", number))
}

// sparePorts returns the declared ports that no Service targets, and that a Service port could be meant for.
// Applications often declare just the ports that Prometheus or the kubelet connect to directly.
func sparePorts(f *facts, port corev1.ServicePort) []corev1.ContainerPort {
	pod := f.servers[0]
	return lists.Filter(f.match.Untargeted(pod), func(declared corev1.ContainerPort) bool {
		isProbed := traits.IsProbed(&pod.Spec, declared.ContainerPort)
		onlyForProbes := isProbed && declared.Name == "" && declared.ContainerPort != port.Port && otherPortWorks(f)
		sameUse := !traits.IsAuxiliary(declared.Name) || traits.IsAuxiliary(port.Name)
		return declared.Protocol == port.Protocol && sameUse && !onlyForProbes
	})
}

// samePorts returns the declared ports that have the number of the Service port, and that only other Services
// target. A similar number does not count, because many Pods use both 8080 and 8081.
func samePorts(f *facts, port corev1.ServicePort) []corev1.ContainerPort {
	pod := f.servers[0]
	return lists.Filter(traits.OwnPorts(&pod.Spec), func(declared corev1.ContainerPort) bool {
		isSame := declared.Protocol == port.Protocol && declared.ContainerPort == port.Port
		return isSame && !nearmiss.Targets(f.service, pod, declared)
	})
}

func otherPortWorks(f *facts) bool {
	return slices.ContainsFunc(f.service.Spec.Ports, func(port corev1.ServicePort) bool {
		return nearmiss.Declares(&f.servers[0].Spec, port)
	})
}

// checkSelectorFirst is the fix if the selector may match the wrong Pods. Their ports must then not be suggested.
func checkSelectorFirst(f *facts) *report.Fix {
	return advice(fmt.Sprintf("Check the selector first: %s is a label of many workloads, "+
		"so these may not be the Pods that are meant.", prose.Labels(f.service.Spec.Selector)))
}

func targetFact(port corev1.ServicePort) report.Fact {
	fact := findings.Factf("port "+servicePortText(port), "targetPort %s", port.TargetPort.String())
	if port.TargetPort.IntVal == port.Port {
		fact.Value += ", as when it is not set"
	}
	return fact
}

func portsFact(pod *corev1.Pod) report.Fact {
	return findings.Fact("Pod/"+pod.Name, describePorts(traits.OwnPorts(&pod.Spec)))
}

// listensUndeclared reports whether a probe or an argument shows that something listens on a numeric target.
func listensUndeclared(pod *corev1.Pod, port corev1.ServicePort) bool {
	target := port.TargetPort.IntVal
	return snapshot.IsReady(pod) && traits.IsProbed(&pod.Spec, target) || settings.IsTold(pod, target)
}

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

// This file is about a targetPort whose number the Pods do not seem to have.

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

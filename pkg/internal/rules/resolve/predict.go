package resolve

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// TolerateUnreadyAnnotation is the retired forerunner of publishNotReadyAddresses.
const TolerateUnreadyAnnotation = "service.alpha.kubernetes.io/tolerate-unready-endpoints"

// Verdict is what one controller makes of one Pod.
type Verdict struct {
	Addresses Addresses
	// Reasons say why the Pod, a port or its readiness is left out.
	Reasons []string
}

func leftOut(reason string) Verdict { return Verdict{Reasons: []string{reason}} }

// Outcome is what both controllers make of one selected Pod.
type Outcome struct {
	ByAPI[Verdict]
	Pod      *corev1.Pod
	NodeGone bool
}

// Prediction is what the controllers should publish for a Service.
type Prediction struct {
	ByAPI[Addresses]
	Outcomes []Outcome
	// Frozen is true if a missing Node stops the slice controller altogether.
	Frozen bool
}

// Predict applies the rules of a release to a Service and the Pods that it selects.
func Predict(rules Rules, service *corev1.Service, pods []*corev1.Pod, nodeGone func(*corev1.Pod) bool) Prediction {
	prediction := Prediction{
		Outcomes: make([]Outcome, len(pods)),
		ByAPI:    ByAPI[Addresses]{make(Addresses, 0, len(pods)), make(Addresses, 0, len(pods))},
	}
	for i, pod := range pods {
		outcome := Outcome{Pod: pod}
		if service.Spec.Type == corev1.ServiceTypeExternalName && rules.skipsExternalName {
			outcome.Endpoints = leftOut("an ExternalName Service has no endpoints")
			outcome.Slices = outcome.Endpoints
		} else {
			outcome.Endpoints, outcome.Slices = rules.inEndpoints(service, pod), rules.inSlices(service, pod)
		}
		outcome.NodeGone = len(outcome.Slices.Addresses) > 0 && nodeGone(pod)
		if outcome.NodeGone && (!rules.SurvivesLostNode || !service.Spec.PublishNotReadyAddresses) {
			outcome.Slices = leftOut("Node " + pod.Spec.NodeName + " is gone")
			prediction.Frozen = !rules.SurvivesLostNode
		}
		prediction.Outcomes[i] = outcome
		prediction.Endpoints = append(prediction.Endpoints, outcome.Endpoints.Addresses...)
		prediction.Slices = append(prediction.Slices, outcome.Slices.Addresses...)
	}
	return prediction
}

// Annotation returns the value of the tolerate-unready annotation, if it has a valid one.
func Annotation(service *corev1.Service) (tolerate, set bool) {
	text, ok := service.Annotations[TolerateUnreadyAnnotation]
	if !ok {
		return false, false
	}
	tolerate, err := strconv.ParseBool(text)
	return tolerate, err == nil
}

func (r Rules) inEndpoints(service *corev1.Service, pod *corev1.Pod) Verdict {
	tolerate := service.Spec.PublishNotReadyAddresses
	if annotated, set := Annotation(service); set && r.HonorsAnnotation {
		tolerate = annotated // even "false" beats the field
	}
	ready := tolerate || snapshot.IsReady(pod)
	switch {
	case r.isFinished(pod) && (r.dropsFinished || !ready):
		return leftOut(finishedReason(pod))
	case pod.DeletionTimestamp != nil && !tolerate:
		return leftOut("terminating")
	}
	families := Families(service)
	if !r.dualStack {
		families = nil
	}
	// Endpoints holds one family: the Service's first, else the Pod's.
	ips, reason := addressesOf(pod, families[:min(1, len(families))])
	if len(ips) == 0 {
		return leftOut(reason)
	}
	verdict := listPod(service, pod, ips[:1], ready, r.Sidecar.Endpoints)
	if tolerate != service.Spec.PublishNotReadyAddresses && !snapshot.IsReady(pod) {
		verdict.Reasons = append(verdict.Reasons, "only Endpoints obeys the tolerate-unready annotation")
	}
	if len(verdict.Addresses[0].Ports) == 0 && (len(service.Spec.Ports) > 0 || !IsHeadless(service)) {
		// Endpoints lists addresses under ports; only a portless headless Service is excused.
		verdict.Addresses = nil
		if len(service.Spec.Ports) == 0 {
			return leftOut("the Service has no ports and is not headless")
		}
	}
	return verdict
}

func (r Rules) inSlices(service *corev1.Service, pod *corev1.Pod) Verdict {
	tolerate, terminating := service.Spec.PublishNotReadyAddresses, pod.DeletionTimestamp != nil
	switch {
	case r.isFinished(pod):
		return leftOut(finishedReason(pod))
	case terminating && !tolerate && !r.listsTerminating:
		return leftOut("terminating")
	}
	ips, reason := addressesOf(pod, Families(service))
	if len(ips) == 0 {
		return leftOut(reason)
	}
	return listPod(service, pod, ips, tolerate || snapshot.IsReady(pod) && !terminating, r.Sidecar.Slices)
}

// isFinished is the controllers' own test. Before 1.24 it asked whether the
// restart policy rules out another run, which an evicted server's does not.
func (r Rules) isFinished(pod *corev1.Pod) bool {
	if r.dropsFinished || pod.Spec.RestartPolicy == corev1.RestartPolicyNever {
		return snapshot.IsFinished(pod)
	}
	return pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && pod.Status.Phase == corev1.PodSucceeded
}

func finishedReason(pod *corev1.Pod) string { return "phase is " + string(pod.Status.Phase) }

// addressesOf returns the Pod's addresses of the families, or why there are none.
func addressesOf(pod *corev1.Pod, families []corev1.IPFamily) (ips []string, reason string) {
	ips = PodIPs(pod)
	if len(ips) == 0 {
		return nil, "no IP address"
	}
	if len(families) == 0 {
		return ips, ""
	}
	ips = slices.DeleteFunc(ips, func(ip string) bool { return !slices.Contains(families, FamilyOf(ip)) })
	if len(ips) == 0 {
		return nil, "no " + string(families[0]) + " address"
	}
	return ips, ""
}

func listPod(service *corev1.Service, pod *corev1.Pod, ips []string, ready, sidecars bool) Verdict {
	var verdict Verdict
	switch {
	case ready:
	case pod.DeletionTimestamp != nil:
		verdict.Reasons = []string{"terminating"}
	default:
		verdict.Reasons = []string{"the Pod is not ready"}
	}
	var ports []Port
	for _, port := range service.Spec.Ports {
		if number, ok := TargetOn(&pod.Spec, port, sidecars); ok {
			ports = append(ports, Port{Name: port.Name, Port: number, Protocol: string(port.Protocol)})
		} else {
			verdict.Reasons = append(verdict.Reasons, WhyUnresolved(&pod.Spec, port))
		}
	}
	for _, ip := range ips {
		verdict.Addresses = append(verdict.Addresses, Address{Pod: pod.Name, IP: ip, Ready: ready, Ports: ports})
	}
	return verdict
}

// TargetOn returns the number that a Service port leads to on a Pod.
// A numeric target always resolves, declared or not.
func TargetOn(spec *corev1.PodSpec, port corev1.ServicePort, sidecars bool) (number int32, ok bool) {
	if port.TargetPort.Type == intstr.Int {
		return port.TargetPort.IntVal, true
	}
	containers := snapshot.LongRunning(spec)
	if !sidecars {
		containers = containers[:len(spec.Containers)]
	}
	for _, container := range containers {
		for _, declared := range container.Ports {
			if declared.Name == port.TargetPort.StrVal && declared.Protocol == port.Protocol {
				return declared.ContainerPort, true
			}
		}
	}
	return 0, false
}

// WhyUnresolved says why TargetOn found no number for a named target.
func WhyUnresolved(spec *corev1.PodSpec, port corev1.ServicePort) string {
	name := port.TargetPort.StrVal
	for i, container := range slices.Concat(spec.Containers, spec.InitContainers) {
		for _, declared := range container.Ports {
			switch {
			case declared.Name != name:
			case declared.Protocol != port.Protocol:
				return fmt.Sprintf("port %q is %s, not %s", name, declared.Protocol, port.Protocol)
			case snapshot.IsSidecar(&container):
				return fmt.Sprintf("port %q is on sidecar %s, "+
					"which Endpoints sees from 1.%d and EndpointSlices from 1.%d",
					name, container.Name, endpointsSidecarSince, slicesSidecarSince)
			case i >= len(spec.Containers):
				return fmt.Sprintf("port %q is on init container %s, which is no sidecar", name, container.Name)
			}
		}
	}
	return fmt.Sprintf("no port is named %q", name)
}

package trace

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// webPorts are taken for TCP when the target does not say, whatever the Service offers.
var webPorts = []int32{80, 443, 8080, 8443}

// port finds whether the port that the client dials leads anywhere.
func (w *walk) port() outcome {
	w.dialed = netpol.Port{Number: w.target.Port, Protocol: cmp.Or(w.target.Protocol, corev1.ProtocolTCP)}
	if w.to.isDirect() {
		return w.directPort()
	}
	service := w.to.service.Object
	offered := lists.Map(service.Spec.Ports, w.numberOf)
	i := w.choose(offered)
	if i < 0 {
		return w.notOffered()
	}
	mapping := w.usePort(service.Spec.Ports[i])
	return passed(mapping + w.untracedPorts(offered))
}

// usePort makes the request go to a port of the Service, and returns how that is mapped.
func (w *walk) usePort(port corev1.ServicePort) string {
	w.servicePort = port
	w.dialed = w.numberOf(port)
	return w.dialed.String() + " → " + port.TargetPort.String()
}

func (w *walk) numberOf(port corev1.ServicePort) netpol.Port {
	if w.to.node != "" {
		return netpol.Port{Number: port.NodePort, Protocol: port.Protocol}
	}
	return netpol.Port{Number: port.Port, Protocol: port.Protocol}
}

// choose picks a port and a protocol if the target names none. It returns the port's index, or -1.
func (w *walk) choose(offered []netpol.Port) int {
	if w.target.Port == 0 {
		fitting := lists.Filter(offered, func(p netpol.Port) bool {
			return w.target.Protocol == "" || p.Protocol == w.target.Protocol
		})
		w.dialed.Number = 80
		if len(fitting) > 0 && !slices.Contains(fitting, w.dialed) {
			w.dialed = fitting[0]
		}
	}
	other, sameNumber := lists.Find(offered, func(p netpol.Port) bool { return p.Number == w.dialed.Number })
	meansTCP := w.target.Protocol != "" || slices.Contains(webPorts, w.dialed.Number)
	if sameNumber && !meansTCP && !slices.Contains(offered, w.dialed) {
		w.dialed = other
	}
	return slices.Index(offered, w.dialed)
}

// untracedPorts names the ports that were not traced, if the target left the choice to us.
func (w *walk) untracedPorts(offered []netpol.Port) string {
	others := lists.Filter(offered, func(p netpol.Port) bool { return p != w.dialed })
	if w.target.Port != 0 || len(others) == 0 {
		return ""
	}
	return " (no port was given; not traced: " + portsText(others) + ")"
}

func portsText(ports []netpol.Port) string {
	return cmp.Or(prose.Few(lists.Map(ports, netpol.Port.String)), "no ports")
}

func (w *walk) notOffered() outcome {
	service := w.to.service.Object
	if found, ok := w.nodePortElsewhere([]*corev1.Service{service}, "the Service's own"); ok {
		return found
	}
	offered := portsText(lists.Map(service.Spec.Ports, w.numberOf))
	message := fmt.Sprintf("%s connects to %s; Service %s offers %s.", w.clientName(), w.dialed, service.Name, offered)
	finding := w.portFinding(message, "Use a port that the Service offers, or add this one to it.")
	for _, port := range service.Spec.Ports {
		switch {
		case port.Port == w.dialed.Number:
			finding.Fix.Summary = fmt.Sprintf("Port %d is %s. If the Pods speak %s, change its protocol.",
				port.Port, port.Protocol, w.dialed.Protocol)
		case slices.Contains(w.to.targetsOf(port), w.dialed):
			finding.Fix.Summary = fmt.Sprintf("Use %s:%d. %d is the Pods' port, and a client uses the Service's.",
				w.target.Host, port.Port, w.dialed.Number)
		}
	}
	return failed(fmt.Sprintf("%s is not among %s", w.dialed, offered), finding).asDeadEnd()
}

func (w *walk) clientName() string {
	if len(w.client.Pods) == 0 {
		return "The client"
	}
	return w.client.Ref.String()
}

func (w *walk) portFinding(message, advice string) report.Finding {
	finding := report.Finding{
		Code: report.PortNotOffered, Severity: report.SeverityError, Message: message, Objects: w.objects(),
		Fix: &report.Fix{Summary: advice},
	}
	for _, port := range w.to.service.Object.Spec.Ports {
		finding.Facts = append(finding.Facts, findings.Factf("port "+w.numberOf(port).String(), "leads to %s",
			port.TargetPort.String()))
	}
	return finding
}

// targetsOf returns the ports of the backends that a Service port leads to.
func (d destination) targetsOf(port corev1.ServicePort) []netpol.Port {
	var targets []netpol.Port
	add := func(number int32) {
		if target := (netpol.Port{Number: number, Protocol: port.Protocol}); !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	for _, address := range d.service.Effective {
		if published, ok := publishedPort(address, port); ok {
			add(published.Number)
		}
	}
	if len(targets) == 0 && port.TargetPort.Type == intstr.Int {
		add(port.TargetPort.IntVal)
	}
	return targets
}

// numberFor returns the number that a client dials for a port of the Service.
func (d destination) numberFor(port corev1.ServicePort) int32 {
	if !d.isDirect() {
		return port.Port
	}
	if targets := d.targetsOf(port); len(targets) > 0 {
		return targets[0].Number
	}
	return port.Port
}

// directPort judges a port that nothing remaps. The Pods may listen on one that nobody declares.
func (w *walk) directPort() outcome {
	known := w.knownPorts()
	if w.target.Port == 0 && w.to.service == nil && w.to.pod == nil {
		return skipped("no port was given").asDeadEnd()
	}
	if w.target.Port == 0 && len(known) == 0 {
		return unknown("no port was given, and none is declared; give one as NAME:PORT").asDeadEnd()
	}
	isKnown := w.choose(known) >= 0
	if pod := w.to.pod; pod != nil && !isKnown && !pod.Spec.HostNetwork {
		w.Snap.Try(snapshot.In(kinds.Service, pod.Namespace))
		if found, ok := w.nodePortElsewhere(w.Snap.Namespace(pod.Namespace).ServicesSelecting(pod), "a Pod's"); ok {
			return found
		}
	}
	if w.to.service == nil && (isKnown || len(known) == 0) {
		return passed(w.dialed.String() + w.untracedPorts(known))
	}
	if w.to.service == nil {
		return unknownUntilProbed(fmt.Sprintf("the Pod declares %s, not %s", portsText(known), w.dialed))
	}
	why := "a headless Service does not remap ports"
	if w.to.backend != "" {
		why = "a Pod's own name bypasses the Service's ports"
	}
	if isKnown || len(known) == 0 {
		return passed(w.dialed.String() + " on the Pods themselves" + w.untracedPorts(known))
	}
	for _, port := range w.to.service.Object.Spec.Ports {
		if targets := w.to.targetsOf(port); w.numberOf(port) == w.dialed && len(targets) > 0 {
			message := fmt.Sprintf("%s connects to %s, but %s: the Pods have %s.",
				w.clientName(), w.dialed, why, portsText(targets))
			finding := w.portFinding(message, fmt.Sprintf("Use %s:%d.", w.target.Host, targets[0].Number))
			return failed(w.dialed.String()+" is the Service's port, and "+why, finding).asDeadEnd()
		}
	}
	return unknownUntilProbed(fmt.Sprintf("%s, and the Pods declare %s, not %s", why, portsText(known), w.dialed))
}

func unknownUntilProbed(summary string) outcome {
	found := unknown(summary + "; use --probe to check it")
	found.untilProbed = true
	return found
}

// knownPorts returns the ports that the backends are said to have, by the Service or by themselves.
func (w *walk) knownPorts() []netpol.Port {
	var known []netpol.Port
	var pods []*corev1.Pod
	if w.to.pod != nil {
		pods = append(pods, w.to.pod)
	}
	if w.to.service != nil {
		pods = w.to.service.Pods
		for _, port := range w.to.service.Object.Spec.Ports {
			known = append(known, w.to.targetsOf(port)...)
		}
	}
	for _, pod := range pods {
		for _, container := range snapshot.LongRunning(&pod.Spec) {
			for _, declared := range container.Ports {
				port := netpol.Port{Number: declared.ContainerPort, Protocol: declared.Protocol}
				if !slices.Contains(known, port) {
					known = append(known, port)
				}
			}
		}
	}
	return known
}

// publishedPort returns the port of an address that the proxy joins to a Service port.
func publishedPort(address resolve.Address, port corev1.ServicePort) (netpol.Port, bool) {
	published, found := lists.Find(address.Ports, func(p resolve.Port) bool {
		return p.Name == port.Name && p.Protocol == string(port.Protocol)
	})
	return netpol.Port{Number: published.Port, Protocol: port.Protocol}, found
}

package consumers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// PortOf returns the port of a Service that a reference leads to, if that is known.
func (c *Checker) PortOf(use snapshot.Use, service *corev1.Service) (port corev1.ServicePort, found bool) {
	ports := usablePorts(use, service)
	if !namesPort(use) {
		return lists.Find(ports, func(corev1.ServicePort) bool { return len(ports) == 1 })
	}
	if namesPodPort(use) {
		// An OpenShift router compares the number with the endpoints. Without a selector, targetPort plays no part.
		name, isPublished := c.endpointPorts(service)[use.Backend.Port.IntVal]
		if isPublished || len(service.Spec.Selector) == 0 {
			return lists.Find(ports, func(port corev1.ServicePort) bool { return isPublished && port.Name == name })
		}
	}
	port, found = lists.Find(ports, func(port corev1.ServicePort) bool { return isNamedBy(use, port) })
	if found || !slices.ContainsFunc(ports, hasTarget(use.Backend.Port)) || !c.Routes.TakesTargetPort(use.User) {
		return port, found
	}
	return lists.Find(ports, hasTarget(use.Backend.Port))
}

// Fits reports whether a Service has the port that a reference names, or may have it.
func (c *Checker) Fits(use snapshot.Use, service *corev1.Service) bool {
	if service.Spec.Type == corev1.ServiceTypeExternalName || !namesPort(use) {
		return true
	}
	if namesPodPort(use) && len(service.Spec.Selector) == 0 {
		published := c.endpointPorts(service)
		_, isPublished := published[use.Backend.Port.IntVal]
		return isPublished || len(published) == 0
	}
	isByName := func(port corev1.ServicePort) bool { return port.TargetPort.Type == intstr.String }
	if namesPodPort(use) && slices.ContainsFunc(service.Spec.Ports, isByName) {
		return true // only the Pods know the number
	}
	_, found := c.PortOf(use, service)
	return found
}

// WouldFit is Fits for a reference with another port.
func (c *Checker) WouldFit(use snapshot.Use, port intstr.IntOrString, service *corev1.Service) bool {
	use.Backend.Port = port
	return c.Fits(use, service)
}

func namesPort(use snapshot.Use) bool { return use.Backend.Port != intstr.FromInt32(0) }

// namesPodPort reports whether a reference has the number of a port of the endpoints, and not of the Service.
func namesPodPort(use snapshot.Use) bool {
	return use.Backend.PodPort && use.Backend.Port.Type == intstr.Int
}

// endpointPorts returns the name of each port number that the endpoints of a Service have.
func (c *Checker) endpointPorts(service *corev1.Service) map[int32]string {
	names := map[int32]string{}
	for _, address := range resolve.Resolve(c.snap, service).Effective {
		for _, port := range address.Ports {
			names[port.Port] = port.Name
		}
	}
	return names
}

func isNamedBy(use snapshot.Use, port corev1.ServicePort) bool {
	switch named := use.Backend.Port; {
	case named.Type == intstr.String:
		return named.StrVal == port.Name
	case use.Backend.PodPort:
		return named == port.TargetPort
	default:
		return named.IntVal == port.Port
	}
}

func hasTarget(target intstr.IntOrString) func(corev1.ServicePort) bool {
	return func(port corev1.ServicePort) bool { return port.TargetPort == target }
}

func transportOf(use snapshot.Use) corev1.Protocol {
	if kind := use.Ref().Kind; kind == kinds.UDPRoute.Kind || kind == "IngressRouteUDP" {
		return corev1.ProtocolUDP
	}
	return corev1.ProtocolTCP
}

func usablePorts(use snapshot.Use, service *corev1.Service) []corev1.ServicePort {
	return lists.Filter(service.Spec.Ports, func(port corev1.ServicePort) bool {
		return cmp.Or(port.Protocol, corev1.ProtocolTCP) == transportOf(use)
	})
}

// UsesOfMissingPorts returns the references to ports that a Service lacks, grouped by user and port.
func (c *Checker) UsesOfMissingPorts(uses []snapshot.Use, service *corev1.Service) [][]snapshot.Use {
	type userAndPort struct {
		user report.Object
		port intstr.IntOrString
	}
	missing := lists.Filter(uses, func(use snapshot.Use) bool { return IsLive(use) && !c.Fits(use, service) })
	return lists.GroupBy(missing, func(use snapshot.Use) userAndPort {
		return userAndPort{use.Ref(), use.Backend.Port}
	})
}

func (c *Checker) missingPorts(uses []snapshot.Use) []report.Finding {
	var found []report.Finding
	for _, same := range lists.GroupBy(uses, snapshot.Use.Service) {
		if service := c.service(same[0].Service()); service != nil {
			for _, missing := range c.UsesOfMissingPorts(same, service) {
				found = append(found, c.MissingPort(missing, service))
			}
		}
	}
	return found
}

// MissingPort returns the finding for one group of UsesOfMissingPorts.
func (c *Checker) MissingPort(uses []snapshot.Use, service *corev1.Service) report.Finding {
	use := uses[0]
	asked := use.Backend.Port.String()
	finding := report.Finding{
		Code: report.RoutePortMissing, Severity: severityOf(uses), Objects: objectsOf(use.User, uses),
		Message: fmt.Sprintf("%s sends traffic to port %s, which the Service does not have.", NameOf(use), asked),
		Facts: []report.Fact{
			findings.Fact(use.Ref().String(), "port "+asked),
			findings.Fact(snapshot.Ref(service).String(), describePorts(service)),
		},
		Fix: advice("Name one of the Service's ports in " + use.Ref().String() + ", or add the port to the Service."),
	}
	mayBeNginx := snapshot.KindOf(use.User) == kinds.Ingress &&
		slices.ContainsFunc(service.Spec.Ports, hasTarget(use.Backend.Port))
	if mayBeNginx && !c.snap.Holds(kinds.Ingress, "spec.ingressClassName") {
		finding.Facts = append(finding.Facts, findings.Fact("not checked", "its class; ingress-nginx takes this port"))
	}
	other, isOfOtherProtocol := lists.Find(service.Spec.Ports, func(port corev1.ServicePort) bool {
		return isNamedBy(use, port)
	})
	if namesPodPort(use) && len(service.Spec.Selector) == 0 {
		numbers := lists.Map(slices.Sorted(maps.Keys(c.endpointPorts(service))), func(number int32) string {
			return fmt.Sprint(number)
		})
		finding.Message = fmt.Sprintf("%s sends traffic to port %s, which no endpoint has.", NameOf(use), asked)
		finding.Facts[1] = findings.Fact("endpoints", "port "+prose.Few(numbers))
		finding.Fix = advice("Set spec.port.targetPort to the port of the endpoints, or correct the endpoints.")
	} else if isOfOtherProtocol {
		finding.Reason = report.ReasonProtocolDiffers
		finding.Message = fmt.Sprintf("%s sends %s to port %s, which the Service has only for %s.",
			NameOf(use), transportOf(use), asked, other.Protocol)
		finding.Fix = advice(fmt.Sprintf("Give the Service a %s port, or use a kind of route that carries %s.",
			transportOf(use), other.Protocol))
		if c.Routes.ProxyOf(use.User).Product == routes.Traefik && transportOf(use) == corev1.ProtocolTCP {
			finding.Severity = report.SeverityWarning
			finding.Message += " Traefik may connect to the Pods by TCP all the same."
		}
	} else if meant, why := meantPort(use, service); why != "" {
		to := ReferenceTo(use, meant)
		finding.Fix = c.Repoint(fmt.Sprintf("Change the route to port %s. %s", to.String(), why), uses, to)
	}
	return finding
}

// meantPort returns the port that a reference was certainly meant for, and why.
func meantPort(use snapshot.Use, service *corev1.Service) (meant corev1.ServicePort, why string) {
	asked := use.Backend.Port
	only := func(holds func(corev1.ServicePort) bool) bool {
		found := lists.Filter(usablePorts(use, service), holds)
		if len(found) == 1 {
			meant = found[0]
		}
		return len(found) == 1
	}
	switch {
	case use.Backend.PodPort && only(func(port corev1.ServicePort) bool { return port.Port == asked.IntVal }):
		why = asked.String() + " is the Service's port, and an OpenShift Route names the Pods'."
	case asked.Type == intstr.String && only(func(port corev1.ServicePort) bool {
		return fmt.Sprint(port.Port) == asked.StrVal
	}):
		why = "A number in quotes is taken for a name."
	case only(hasTarget(asked)):
		why = asked.String() + " is the Pods' port, and a route names the Service's."
	case only(func(port corev1.ServicePort) bool { return spelling.IsTypo(asked.StrVal, port.Name) }):
		why = "The name is mistyped."
	}
	return meant, why
}

// ReferenceTo returns how a reference would name a port.
func ReferenceTo(use snapshot.Use, port corev1.ServicePort) intstr.IntOrString {
	switch {
	case port.Name != "" && (use.Backend.PodPort || use.Backend.Port.Type == intstr.String):
		return intstr.FromString(port.Name)
	case use.Backend.PodPort:
		return port.TargetPort
	}
	return intstr.FromInt32(port.Port)
}

func describePorts(service *corev1.Service) string {
	describe := func(port corev1.ServicePort) string { return prose.Port(port.Port, port.Protocol, port.Name) }
	return cmp.Or(prose.Few(lists.Map(service.Spec.Ports, describe)), "no ports")
}

package consumers

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file finds routes that are sound in themselves, and that their router does not serve.

// unreadyGateway reports a Gateway whose own status says that it does not work.
func (c *Checker) unreadyGateway(p parentRef, route snapshot.Object) []report.Finding {
	gateway, _ := c.gatewayOf(p)
	if gateway == nil || c.snap.IsUndeployed(gateway) {
		return nil
	}
	status, _ := fieldsOf(gateway)["status"].(fields)
	finding := report.Finding{
		Severity: report.SeverityError, Reason: report.ReasonGatewayNotReady,
		Message: fmt.Sprintf("%s attaches to %s, which its controller refuses.", snapshot.Ref(route), p),
		Fix:     advice("Fix the Gateway, or the controller of its GatewayClass."),
	}
	if accepted, isFalse := falseCondition(status, "Accepted"); isFalse && accepted.reason != "Pending" {
		finding.Facts = []report.Fact{accepted.fact()}
		return one(finding)
	}
	programmed, isUnprogrammed := lists.Find(snapshot.Maps(status, "conditions"), func(entry fields) bool {
		return entry["type"] == "Programmed" && entry["status"] != "True"
	})
	if !isUnprogrammed {
		return nil
	}
	finding.Severity = report.SeverityWarning // one without an address can still answer on a node port
	if c.snap.Time.Sub(gateway.GetCreationTimestamp().Time) < FairWait {
		finding.Severity = report.SeverityInfo
	}
	finding.Message = fmt.Sprintf("%s attaches to %s, which is not programmed.", snapshot.Ref(route), p)
	finding.Facts = []report.Fact{findings.Fact("Programmed", snapshot.Text(programmed, "reason"))}
	return one(finding)
}

// admission reports an OpenShift Route that a router has rejected.
func (c *Checker) admission(route snapshot.Object) []report.Finding {
	if snapshot.KindOf(route) != kinds.OpenShiftRoute || c.snap.IsUndeployed(route) {
		return nil
	}
	routers := snapshot.Maps(fieldsOf(route), "status", "ingress")
	var rejections []condition
	for _, router := range routers {
		if admitted, isFalse := falseCondition(router, "Admitted"); isFalse {
			rejections = append(rejections, admitted)
		}
	}
	if len(rejections) == 0 {
		return nil
	}
	finding := report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Since: rejections[0].since,
		Message: fmt.Sprintf("A router has rejected %s.", snapshot.Ref(route)),
		Facts:   lists.Map(rejections, condition.fact), Objects: objectsOf(route, liveUses(route)),
		Fix: advice("Fix what the router names. Of two Routes for one host and path, the older one wins."),
	}
	if len(rejections) < len(routers) { // another router carries it
		finding.Severity = report.SeverityWarning
	}
	return one(finding)
}

// nodeTargets reports an Ingress that tells AWS's load balancer to send to a node port that a Service lacks.
func (c *Checker) nodeTargets(user snapshot.Object) []report.Finding {
	ingress, ok := user.(*networkingv1.Ingress)
	if !ok || ingress.Annotations[kinds.ALBTargetType] != "instance" || !strings.Contains(classNameOf(ingress), "alb") {
		return nil
	}
	portless := lists.Filter(liveUses(ingress), func(use snapshot.Use) bool {
		service := c.service(use.Service())
		if service == nil {
			return false
		}
		_, overrides := service.Annotations[kinds.ALBTargetType]
		return !overrides && slices.Contains([]corev1.ServiceType{"", corev1.ServiceTypeClusterIP}, service.Spec.Type)
	})
	if len(portless) == 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Reason: report.ReasonNoNodePort,
		Message: fmt.Sprintf("%s has its load balancer send to Nodes, but Service %s has no node port.",
			snapshot.Ref(ingress), portless[0].Backend.Name),
		Facts:   []report.Fact{findings.Fact("annotation", kinds.ALBTargetType+": instance")},
		Objects: objectsOf(ingress, portless),
		Fix:     advice("Set the target type to ip, or make the Service a NodePort."),
	})
}

package routes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// This file has what is known of the AWS Load Balancer Controller, from its documentation.
// It does not run in our tests.

var albAnnotations = strings.Fields(
	"target-type scheme subnets tags load-balancer-name group.name certificate-arn ssl-policy healthcheck-*")

// albTargetType is empty if the controller's default applies. The Service's annotation comes first.
func albTargetType(ingress snapshot.Object, service *corev1.Service) string {
	return cmp.Or(service.Annotations[kinds.ALBTargetType], ingress.GetAnnotations()[kinds.ALBTargetType])
}

func hasNoNodePort(service *corev1.Service) bool {
	return cmp.Or(service.Spec.Type, corev1.ServiceTypeClusterIP) == corev1.ServiceTypeClusterIP
}

// LacksNodePort reports whether a route tells AWS's load balancer to send to a node port that a Service lacks.
func (x *Index) LacksNodePort(route snapshot.Object, service *corev1.Service) bool {
	return albTargetType(route, service) == "instance" && hasNoNodePort(service) && x.ProxyOf(route).Product == ALB
}

func albDoubtAbout(ingress snapshot.Object, service *corev1.Service) string {
	if albTargetType(ingress, service) == "" && hasNoNodePort(service) {
		return "the annotation " + kinds.ALBTargetType + " is not set, and its usual default needs a node port"
	}
	return ""
}

func albAddsHost(ingress snapshot.Object) (annotation string) {
	for _, key := range slices.Sorted(maps.Keys(ingress.GetAnnotations())) {
		if strings.HasPrefix(key, "alb.ingress.kubernetes.io/conditions.") {
			return key
		}
	}
	return ""
}

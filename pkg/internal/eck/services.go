package eck

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// OwnedService is a Service that the operator makes and keeps as it made it.
type OwnedService struct {
	Owner   ID
	Purpose string
	// Override is the path of the Service's spec in the resource, or nil if the
	// resource has none that a merge patch can reach.
	Override []string
}

// Owned says what a Service is to ECK, or returns nil if ECK did not make it.
// Labels alone do not tell, since people copy them onto their own Services.
func Owned(service *corev1.Service) *OwnedService {
	for _, owner := range service.OwnerReferences {
		product := ProductOf(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind())
		if product == nil {
			continue
		}
		owned := &OwnedService{Owner: ID{product, service.Namespace, owner.Name}}
		owned.classify(service)
		return owned
	}
	return nil
}

func (o *OwnedService) classify(service *corev1.Service) {
	suffix := strings.TrimPrefix(service.Name, o.Owner.Prefix())
	field := ""
	switch {
	case service.Labels[StatefulSetLabel] == service.Name:
		o.Purpose = "Pod identity of node set " + suffix
	case o.Owner.Product == Logstash && suffix == "api":
		o.Purpose = "monitoring API and Pod identity"
	case o.Owner.Product == Logstash:
		o.Purpose = "pipeline input " + suffix
	case suffix == "http":
		o.Purpose, field = "clients", "http"
	case suffix == "internal-http":
		o.Purpose = "the operator's own requests"
	case suffix == "transport":
		o.Purpose, field = "transport between nodes", "transport"
	case suffix == "remote-cluster":
		o.Purpose, field = "remote clusters", "remoteClusterServer"
	}
	if field != "" {
		o.Override = []string{"spec", field, "service", "spec"}
	}
}

// Scheme returns http or https for a Pod that ECK made, or "" if the Pod does not say.
func Scheme(product *Product, pod *corev1.Pod) string {
	if scheme := pod.Labels[SchemeLabel]; scheme != "" {
		return scheme
	}
	if product == Logstash { // its port is called http either way
		return ""
	}
	for _, container := range pod.Spec.Containers {
		for _, port := range container.Ports {
			if port.ContainerPort == product.HTTPPort && (port.Name == "http" || port.Name == "https") {
				return port.Name
			}
		}
	}
	return ""
}

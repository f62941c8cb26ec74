package eck

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// OwnedService is a Service that the operator makes and keeps as it made it.
type OwnedService struct {
	Owner   ID
	Purpose string
	// Override is the path of the Service's spec in the resource, or nil if it has no such place.
	Override []string
	// Entry is the name in spec.services of a Logstash's Service, which has no Override.
	Entry string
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
	inSpec := func(field string) []string { return []string{"spec", field, "service", "spec"} }
	switch {
	case service.Labels[StatefulSetLabel] == service.Name:
		o.Purpose = "Pod identity of node set " + suffix
	case o.Owner.Product == Logstash && suffix == LogstashAPI:
		o.Purpose = "monitoring API and Pod identity"
		o.Entry = suffix
	case o.Owner.Product == Logstash:
		o.Purpose = "pipeline input " + suffix
		o.Entry = suffix
	case suffix == "http":
		o.Purpose = "clients"
		o.Override = inSpec("http")
	case suffix == "internal-http":
		o.Purpose = "the operator's own requests"
	case suffix == "transport":
		o.Purpose = "transport between nodes"
		o.Override = inSpec("transport")
	case suffix == "remote-cluster":
		o.Purpose = "remote clusters"
		o.Override = inSpec("remoteClusterServer")
	}
}

// LogstashAPI is the name in spec.services of the Service that a Logstash always has.
const LogstashAPI = "api"

// ServicesPath is where a Logstash lists its Services.
var ServicesPath = []string{"spec", "services"}

// ServiceEntry returns an entry of a Logstash's spec.services and its index, or nil.
func (r *Resource) ServiceEntry(name string) (entry map[string]any, index int) {
	for i, entry := range r.Maps(ServicesPath...) {
		if snapshot.Text(entry, "name") == name {
			return entry, i
		}
	}
	return nil, 0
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

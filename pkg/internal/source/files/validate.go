package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/prose"
)

// validate refuses what the API server would, as far as it affects endpoints.
// A prediction for an object that cannot be created would be a wrong answer.
func validate(object snapshot.Object, kind kinds.Kind, written schema.GroupVersionKind) error {
	if err := validateLabels("metadata.labels", object.GetLabels()); err != nil {
		return err
	}
	if service, ok := object.(*corev1.Service); ok && written.Version == "v1" {
		return validateService(service)
	}
	if policy, ok := object.(*networkingv1.NetworkPolicy); ok {
		return validatePolicy(policy)
	}
	if custom, ok := object.(*unstructured.Unstructured); ok && eck.ProductOf(kind) != nil {
		return validateResource(custom)
	}
	w := snapshot.AsWorkload(object)
	if w == nil {
		return nil
	}
	if !snapshot.Matches(w.Selector, w.Template.Labels) {
		return fmt.Errorf("spec.selector (%s) does not match spec.template.metadata.labels (%s)",
			prose.Labels(w.Selector), prose.Labels(w.Template.Labels))
	}
	if w.Wanted < 0 {
		return errors.New("spec.replicas: must not be negative")
	}
	return validateLabels("spec.template.metadata.labels", w.Template.Labels)
}

// checkBuiltInKind refuses a misspelled kind, which would otherwise pass as one that no check needs.
func checkBuiltInKind(gvk schema.GroupVersionKind, deployed bool) error {
	if scheme.Scheme.Recognizes(gvk) {
		return nil
	}
	for _, api := range ingest.APIs {
		if api.BuiltIn() && isOneTypoFrom(gvk.Kind, api.Kind.Kind) {
			return fmt.Errorf("there is no kind %s in %s; write apiVersion: %s and kind: %s", gvk.Kind,
				gvk.GroupVersion(), api.Kind.WithVersion("v1").GroupVersion(), api.Kind.Kind)
		}
	}
	// OpenShift served its own kinds as v1, so only what cannot be a kind at all is refused.
	if !deployed && len(validation.IsCIdentifier(gvk.Kind)) > 0 {
		return fmt.Errorf("there is no kind %s in %s", gvk.Kind, gvk.GroupVersion())
	}
	return nil
}

func validateLabels(path string, labels map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if len(validation.IsQualifiedName(key)) > 0 {
			return fmt.Errorf("%s: %.80q is not a valid label key", path, key)
		}
		if len(validation.IsValidLabelValue(labels[key])) > 0 {
			return fmt.Errorf("%s.%s: %.80q is not a valid label value: "+
				"at most 63 letters, digits, and - _ . between them", path, key, labels[key])
		}
	}
	return nil
}

func validateService(service *corev1.Service) error {
	spec := service.Spec
	if len(validation.IsDNS1123Label(service.Name)) > 0 {
		return errors.New("metadata.name: must be at most 63 lower-case letters, digits and hyphens")
	}
	headless := spec.ClusterIP == corev1.ClusterIPNone || slices.Contains(spec.ClusterIPs, corev1.ClusterIPNone)
	if len(spec.Ports) == 0 && !headless && spec.Type != corev1.ServiceTypeExternalName {
		return errors.New("spec.ports: required, unless the Service is headless (clusterIP: None)")
	}
	names := map[string]bool{}
	for i, port := range spec.Ports {
		problem := ""
		switch target := port.TargetPort; {
		case len(validation.IsValidPortNum(int(port.Port))) > 0:
			problem = "port: must be from 1 to 65535"
		case len(spec.Ports) > 1 && (port.Name == "" || names[port.Name]):
			problem = "name: each of several ports needs a name of its own"
		case !slices.Contains([]corev1.Protocol{"", corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP},
			port.Protocol):
			problem = "protocol: must be TCP, UDP or SCTP"
		case isBadName(target):
			problem = fmt.Sprintf("targetPort: %.40q %s", target.StrVal, portRule)
		}
		if problem != "" {
			return fmt.Errorf("spec.ports[%d].%s", i, problem)
		}
		names[port.Name] = true
	}
	return validateLabels("spec.selector", spec.Selector)
}

const portRule = "must be a number without quotes, or a name of at most 15 lower-case letters, digits and hyphens"

func isBadName(port intstr.IntOrString) bool {
	return port.Type == intstr.String && port.StrVal != "" && len(validation.IsValidPortName(port.StrVal)) > 0
}

func validatePolicy(policy *networkingv1.NetworkPolicy) error {
	var ports []networkingv1.NetworkPolicyPort
	for _, rule := range policy.Spec.Ingress {
		ports = append(ports, rule.Ports...)
	}
	for _, rule := range policy.Spec.Egress {
		ports = append(ports, rule.Ports...)
	}
	for _, port := range ports {
		if port.Port != nil && isBadName(*port.Port) {
			return fmt.Errorf("port: %.40q %s", port.Port.StrVal, portRule)
		}
	}
	return nil
}

// fits checks a part of an unstructured object against a type.
func fits[T any](value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, new(T)); err != nil {
		return explainMismatch(data, new(T), err)
	}
	return nil
}

type labelledTemplate struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
}

func validateCustomTemplate(object *unstructured.Unstructured) error {
	if snapshot.Field(object.Object, "spec", "template", "spec", "containers") == nil {
		return nil
	}
	return fits[struct {
		Spec struct {
			Template labelledTemplate `json:"template"`
		} `json:"spec"`
	}](object.Object)
}

func validateResource(object *unstructured.Unstructured) error {
	type exposure struct {
		Service struct {
			Spec corev1.ServiceSpec `json:"spec"`
		} `json:"service"`
	}
	type pods struct {
		Count       int32            `json:"count"`
		PodTemplate labelledTemplate `json:"podTemplate"`
	}
	return fits[struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			pods
			Version   string     `json:"version"`
			HTTP      exposure   `json:"http"`
			Transport exposure   `json:"transport"`
			Services  []exposure `json:"services"`
			NodeSets  []pods     `json:"nodeSets"`
		} `json:"spec"`
	}](object.Object)
}

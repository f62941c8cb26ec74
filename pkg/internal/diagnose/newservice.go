package diagnose

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/report"
)

// createService returns a fix that creates a Service, checked by the prediction.
func (s *subject) createService(summary, name string, spec corev1.ServiceSpec) *report.Fix {
	manifest, err := yaml.Marshal(fields{
		"apiVersion": "v1", "kind": kinds.Service.Kind,
		"metadata": fields{"name": name, "namespace": s.service.Namespace}, "spec": spec,
	})
	if err != nil || len(validation.IsDNS1035Label(name)) > 0 {
		return advice(summary)
	}
	target := s.ref()
	target.Name = name
	fix := &report.Fix{Summary: summary, Target: &target, Manifest: string(manifest)}
	if !s.Undeployed {
		fix.CommandLine, fix.Warnings = s.commands.Create(target.Namespace, fix.Manifest), s.commands.Warnings()
	}
	return s.promise(fix, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: target.Namespace, Name: name}, Spec: spec})
}

// clientService returns a fix that creates a Service with a cluster IP and
// these ports in front of the same Pods.
func (s *subject) clientService(lead string, ports []corev1.ServicePort) *report.Fix {
	name := s.freeName("-client")
	fix := s.createService(fmt.Sprintf("%s Service %s.", lead, name), name,
		corev1.ServiceSpec{Selector: s.service.Spec.Selector, Ports: ports, IPFamilies: s.onlyIfIPv6()})
	if id, ok := s.frontedResource(); ok && eck.Scheme(id.Product, s.servers()[0]) != "http" {
		fix.Warnings = append(fix.Warnings, fmt.Sprintf("Clients that verify names need %s.%s.svc in the certificate: add it to %s of %s.",
			name, s.service.Namespace, strings.Join(eck.AltNamesPath, "."), id))
	}
	return fix
}

// onlyIfIPv6 returns the family to repeat on a new Service. IPv4 goes without saying.
func (s *subject) onlyIfIPv6() []corev1.IPFamily {
	if families := s.service.Spec.IPFamilies; len(families) > 0 && families[0] == corev1.IPv6Protocol {
		return families[:1]
	}
	return nil
}

func (s *subject) freeName(suffix string) string {
	for n := 1; ; n++ {
		ending := suffix
		if n > 1 {
			ending = fmt.Sprintf("%s-%d", suffix, n)
		}
		name := s.service.Name[:min(len(s.service.Name), validation.DNS1035LabelMaxLength-len(ending))] + ending
		if !s.serviceExists(name) {
			return name
		}
	}
}

func servicePortFor(declared corev1.ContainerPort) corev1.ServicePort {
	return corev1.ServicePort{Name: declared.Name, Port: declared.ContainerPort, Protocol: declared.Protocol, TargetPort: intstr.FromInt32(declared.ContainerPort)}
}

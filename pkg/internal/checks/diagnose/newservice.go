package diagnose

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/report"
)

// createService returns a fix that creates a Service, checked by the prediction.
func createService(f *facts, summary, name string, spec corev1.ServiceSpec) *report.Fix {
	manifest, err := yaml.Marshal(fields{
		"apiVersion": "v1", "kind": kinds.Service.Kind,
		"metadata": fields{"name": name, "namespace": f.service.Namespace}, "spec": spec,
	})
	if err != nil || len(validation.IsDNS1035Label(name)) > 0 {
		return advice(summary)
	}
	target := f.ref()
	target.Name = name
	fix := &report.Fix{Summary: summary, Target: &target, Manifest: string(manifest)}
	if !f.endpoints.Undeployed {
		fix.CommandLine = f.commands.Create(target.Namespace, fix.Manifest)
		fix.Warnings = f.commands.Warnings()
	}
	created := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: target.Namespace, Name: name}, Spec: spec}
	return promise(f, fix, created)
}

// clientService returns a fix that creates a Service with a cluster IP and
// these ports in front of the same Pods.
func clientService(f *facts, lead string, ports []corev1.ServicePort) *report.Fix {
	name := freeName(f, "-client")
	fix := createService(f, fmt.Sprintf("%s Service %s.", lead, name), name,
		corev1.ServiceSpec{Selector: f.service.Spec.Selector, Ports: ports, IPFamilies: onlyIfIPv6(f.service)})
	if id, ok := selectedResource(f); ok && eck.Scheme(id.Product, f.servers[0]) != "http" {
		fix.Warnings = append(fix.Warnings, fmt.Sprintf(
			"Clients that verify names need %s.%s.svc in the certificate: add it to %s of %s.",
			name, f.service.Namespace, strings.Join(eck.AltNamesPath, "."), id))
	}
	return fix
}

// onlyIfIPv6 returns the family to repeat on a new Service. IPv4 goes without saying.
func onlyIfIPv6(service *corev1.Service) []corev1.IPFamily {
	if families := service.Spec.IPFamilies; len(families) > 0 && families[0] == corev1.IPv6Protocol {
		return families[:1]
	}
	return nil
}

func freeName(f *facts, suffix string) string {
	for n := 1; ; n++ {
		ending := suffix
		if n > 1 {
			ending = fmt.Sprintf("%s-%d", suffix, n)
		}
		name := f.service.Name[:min(len(f.service.Name), validation.DNS1035LabelMaxLength-len(ending))] + ending
		if !f.hasService(name) {
			return name
		}
	}
}

func servicePortFor(declared corev1.ContainerPort) corev1.ServicePort {
	return corev1.ServicePort{
		Name: declared.Name, Port: declared.ContainerPort, Protocol: declared.Protocol,
		TargetPort: intstr.FromInt32(declared.ContainerPort),
	}
}

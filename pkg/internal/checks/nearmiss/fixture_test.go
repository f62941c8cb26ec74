package nearmiss

import (
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

func labelsOf(t *testing.T, text string) map[string]string {
	t.Helper()
	set, err := labels.ConvertSelectorToLabelsMap(text)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// splitPort reads "name:80" and "name:53/UDP".
func splitPort(text string) (name string, number int32, protocol corev1.Protocol) {
	text, udp := strings.CutSuffix(text, "/UDP")
	name, digits, _ := strings.Cut(text, ":")
	parsed, _ := strconv.ParseInt(digits, 10, 32)
	if udp {
		return name, int32(parsed), corev1.ProtocolUDP
	}
	return name, int32(parsed), corev1.ProtocolTCP
}

// newPod makes a Pod without an owner, which is a workload of its own.
func newPod(t *testing.T, name, podLabels, ports string) *corev1.Pod {
	t.Helper()
	container := corev1.Container{Name: "main"}
	for text := range strings.FieldsSeq(ports) {
		name, number, protocol := splitPort(text)
		container.Ports = append(container.Ports,
			corev1.ContainerPort{Name: name, ContainerPort: number, Protocol: protocol})
	}
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, Labels: labelsOf(t, podLabels)},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{container}},
	}
}

// newService takes ports as "target:port".
func newService(t *testing.T, name, selector, ports string) *corev1.Service {
	t.Helper()
	service := &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
		Spec:       corev1.ServiceSpec{Selector: labelsOf(t, selector)},
	}
	for text := range strings.FieldsSeq(ports) {
		target, number, protocol := splitPort(text)
		port := corev1.ServicePort{Port: number, Protocol: protocol, TargetPort: intstr.Parse(target)}
		service.Spec.Ports = append(service.Spec.Ports, port)
	}
	return service
}

func among(service *corev1.Service, others ...snapshot.Object) Service {
	snap := snapshot.New(snapshot.Contents{Objects: append(others, service)})
	return For(service, snap.Namespace(service.Namespace))
}

package fakeapi

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	port     = 8080
	nodeName = "node-a"
)

// longAgo is before the clock of synctest starts, so that nothing counts as starting.
var longAgo = metav1.Unix(900_000_000, 0)

// node is the one that every server has, and that every Pod runs on.
func node() *corev1.Node {
	ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: nodeName},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{ready}},
	}
}

// Pod returns the Pod of an app that has a number. It is running, and ready or not.
func Pod(namespace, app string, number int, ready bool) *corev1.Pod {
	pod := &corev1.Pod{}
	pod.Namespace, pod.Name, pod.CreationTimestamp = namespace, fmt.Sprintf("%s-%d", app, number), longAgo
	pod.Labels = map[string]string{"app": app}
	pod.Spec.NodeName = nodeName
	pod.Spec.Containers = []corev1.Container{{Name: "app", Ports: []corev1.ContainerPort{{ContainerPort: port}}}}
	condition := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: longAgo}
	if ready {
		condition.Status = corev1.ConditionTrue
	}
	address := fmt.Sprintf("10.244.%d.%d", number/250, number%250+1)
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: longAgo}}
	pod.Status = corev1.PodStatus{
		Phase: corev1.PodRunning, StartTime: &longAgo, PodIP: address, PodIPs: []corev1.PodIP{{IP: address}},
		Conditions:        []corev1.PodCondition{condition},
		ContainerStatuses: []corev1.ContainerStatus{{Name: "app", Ready: ready, State: running}},
	}
	return pod
}

// Service returns a Service that selects the app of its own name, and what is published if it has these Pods.
func Service(namespace, name string, pods ...*corev1.Pod) []runtime.Object {
	metadata := metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: longAgo}
	service := &corev1.Service{ObjectMeta: metadata, Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, ClusterIP: "10.96.0.20", Selector: map[string]string{"app": name},
		Ports: []corev1.ServicePort{{Protocol: corev1.ProtocolTCP, Port: 80, TargetPort: intstr.FromInt32(port)}},
	}}
	slice := &discoveryv1.EndpointSlice{ObjectMeta: metadata, AddressType: discoveryv1.AddressTypeIPv4}
	slice.Labels = map[string]string{
		discoveryv1.LabelServiceName: name, discoveryv1.LabelManagedBy: "endpointslice-controller.k8s.io",
	}
	slice.Ports = []discoveryv1.EndpointPort{{Protocol: new(corev1.ProtocolTCP), Port: new(int32(port))}}
	subset := corev1.EndpointSubset{Ports: []corev1.EndpointPort{{Protocol: corev1.ProtocolTCP, Port: port}}}
	for _, pod := range pods {
		ready := pod.Status.Conditions[0].Status == corev1.ConditionTrue
		target := &corev1.ObjectReference{Kind: "Pod", Namespace: namespace, Name: pod.Name}
		slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
			Addresses: []string{pod.Status.PodIP}, TargetRef: target,
			Conditions: discoveryv1.EndpointConditions{Ready: &ready, Serving: &ready, Terminating: new(false)},
		})
		address := corev1.EndpointAddress{IP: pod.Status.PodIP, TargetRef: target}
		if ready {
			subset.Addresses = append(subset.Addresses, address)
		} else {
			subset.NotReadyAddresses = append(subset.NotReadyAddresses, address)
		}
	}
	endpoints := &corev1.Endpoints{ObjectMeta: metadata}
	if len(pods) > 0 {
		endpoints.Subsets = []corev1.EndpointSubset{subset}
	}
	return []runtime.Object{service, slice, endpoints}
}

// App returns a Service with one Pod, and what is published for it.
func App(namespace, name string, ready bool) []runtime.Object {
	pod := Pod(namespace, name, 0, ready)
	return append(Service(namespace, name, pod), pod)
}

// Custom returns an empty object of any kind. To put one makes the server serve its kind.
func Custom(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(apiVersion)
	object.SetKind(kind)
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}

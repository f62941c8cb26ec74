//go:build e2e

package e2e

import (
	"fmt"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/util/retry"
)

// This file does the kubelet's part. The addresses are data; nothing connects to them.

func (l *lab) addNamespace(name string) {
	l.t.Helper()
	_, err := l.client.CoreV1().Namespaces().Create(l.t.Context(),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		l.must(err)
	}
}

func (l *lab) addNodes(names ...string) {
	l.t.Helper()
	room := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("256"), corev1.ResourceMemory: resource.MustParse("1Ti"),
		corev1.ResourcePods: resource.MustParse("10k"),
	}
	for _, name := range names {
		_, err := l.client.CoreV1().Nodes().Create(l.t.Context(), &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{
				Name: name,
				Labels: map[string]string{
					corev1.LabelHostname: name, corev1.LabelTopologyZone: "zone" + name[len("node"):],
				},
			},
			Status: corev1.NodeStatus{
				Capacity: room, Allocatable: room,
				Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			},
		}, metav1.CreateOptions{})
		l.must(err)
	}
}

var addressesGiven atomic.Int32

func nextAddresses() (ipv4, ipv6 string) {
	n := addressesGiven.Add(1)
	return fmt.Sprintf("10.245.%d.%d", n/250, n%250+1), fmt.Sprintf("fd00:245::%x", n)
}

// runningStatus is that of a Pod that started long enough ago not to count as starting.
func runningStatus(pod *corev1.Pod, ready bool) corev1.PodStatus {
	started, condition := metav1.Unix(1_700_000_000, 0), corev1.ConditionFalse
	if ready {
		condition = corev1.ConditionTrue
	}
	ip := pod.Status.PodIP
	if ip == "" {
		ip, _ = nextAddresses()
	}
	status := corev1.PodStatus{
		Phase: corev1.PodRunning, PodIP: ip, PodIPs: []corev1.PodIP{{IP: ip}}, StartTime: &started,
		QOSClass: pod.Status.QOSClass,
		Conditions: []corev1.PodCondition{
			{Type: corev1.PodInitialized, Status: corev1.ConditionTrue}, {Type: corev1.PodReady, Status: condition},
		},
	}
	for _, container := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, Ready: ready,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}},
		})
	}
	return status
}

func (l *lab) writeStatus(namespace, name string, status func(*corev1.Pod) corev1.PodStatus) error {
	pods := l.client.CoreV1().Pods(namespace)
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		pod, err := pods.Get(l.t.Context(), name, metav1.GetOptions{})
		if err == nil {
			pod.Status = status(pod)
			_, err = pods.UpdateStatus(l.t.Context(), pod, metav1.UpdateOptions{})
		}
		return err
	})
}

func (l *lab) setReady(namespace, name string, ready bool) error {
	return l.writeStatus(namespace, name, func(pod *corev1.Pod) corev1.PodStatus { return runningStatus(pod, ready) })
}

// startPods makes every scheduled Pod of a namespace ready that has not started yet.
func (l *lab) startPods(namespace string) {
	l.t.Helper()
	pods, err := l.client.CoreV1().Pods(namespace).List(l.t.Context(),
		metav1.ListOptions{FieldSelector: "status.phase=Pending,spec.nodeName!="})
	l.must(err)
	for _, pod := range pods.Items {
		err := l.setReady(namespace, pod.Name, true)
		if !apierrors.IsNotFound(err) { // a rollout may have taken it back
			l.must(err)
		}
	}
}

func simplePod(name, app string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"app": app}},
		Spec: corev1.PodSpec{NodeName: "node-a", Containers: []corev1.Container{{
			Name: "app", Image: "registry.example/app:1",
			Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}},
		}}},
	}
}

func simpleService(name, app string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.ServiceSpec{
			Selector: map[string]string{"app": app},
			Ports:    []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromString("http")}},
		},
	}
}

func (l *lab) addPod(namespace string, pod *corev1.Pod, status func(*corev1.Pod) corev1.PodStatus) error {
	pods := l.client.CoreV1().Pods(namespace)
	created, err := pods.Create(l.t.Context(), pod, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	created.Status = status(created)
	if _, err = pods.UpdateStatus(l.t.Context(), created, metav1.UpdateOptions{}); apierrors.IsConflict(err) {
		return l.writeStatus(namespace, pod.Name, status)
	}
	return err
}

func readyStatus(pod *corev1.Pod) corev1.PodStatus { return runningStatus(pod, true) }

func (l *lab) addService(namespace string, service *corev1.Service) error {
	_, err := l.client.CoreV1().Services(namespace).Create(l.t.Context(), service, metav1.CreateOptions{})
	return err
}

// addWeb adds the Service web with ready Pods web-0, web-1 and so on, and waits until they are published.
func (l *lab) addWeb(namespace string, pods int) {
	l.t.Helper()
	const name = "web"
	l.addNamespace(namespace)
	for i := range pods {
		l.must(l.addPod(namespace, simplePod(fmt.Sprintf("%s-%d", name, i), name), readyStatus))
	}
	l.must(l.addService(namespace, simpleService(name, name)))
	l.awaitReady(namespace, name, pods)
}

package plugin_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/internal/fakeapi"
)

// podOfRevision returns a Pod of the StatefulSet web. It has a probe.
func podOfRevision(ordinal int, revision string, ready bool) *corev1.Pod {
	pod := fakeapi.Pod("shop", "web", ordinal, ready)
	pod.Labels[appsv1.ControllerRevisionHashLabelKey] = revision
	pod.Spec.Containers[0].ReadinessProbe = &corev1.Probe{}
	pod.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "web", Controller: new(true)},
	}
	return pod
}

// rollingOut returns the StatefulSet web on its way to revision "new", its Pods, and its Service.
func rollingOut(pods ...*corev1.Pod) []runtime.Object {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	set.Spec.Replicas = new(int32(len(pods)))
	set.Spec.Template.Labels, set.Spec.Template.Spec = map[string]string{"app": "web"}, pods[0].Spec
	set.Status = appsv1.StatefulSetStatus{Replicas: int32(len(pods)), CurrentRevision: "old", UpdateRevision: "new"}
	objects := append(fakeapi.Service("shop", "web", pods...), set)
	for _, pod := range pods {
		objects = append(objects, pod)
		if pod.Labels[appsv1.ControllerRevisionHashLabelKey] == "new" {
			set.Status.UpdatedReplicas++
		}
		if pod.Status.ContainerStatuses[0].Ready {
			set.Status.ReadyReplicas++
		}
	}
	return objects
}

func withoutImage(pod *corev1.Pod, message string) *corev1.Pod {
	waiting := &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: message}
	pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Waiting: waiting}
	return pod
}

func ingressTo(service, host string) *networkingv1.Ingress {
	path := networkingv1.HTTPIngressPath{Path: "/", PathType: new(networkingv1.PathTypePrefix)}
	path.Backend.Service = &networkingv1.IngressServiceBackend{Name: service}
	path.Backend.Service.Port.Number = 80
	rule := networkingv1.IngressRule{Host: host}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{path}}
	ingress := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "site"}}
	ingress.Spec.Rules = []networkingv1.IngressRule{rule}
	return ingress
}

func TestWaitForRollout(t *testing.T) {
	old, landed := podOfRevision(0, "old", true), podOfRevision(0, "new", true)
	failing := func(message string) []runtime.Object {
		return rollingOut(old, withoutImage(podOfRevision(1, "new", false), message))
	}
	unpublished := append(rollingOut(landed), fakeapi.Service("shop", "web")...)
	moved := podOfRevision(0, "new", true)
	moved.Spec.Containers[0].Ports[0].ContainerPort = 9090
	missed := rollingOut(moved)
	missed[0].(*corev1.Service).Spec.Ports[0].TargetPort = intstr.FromInt32(8080)
	routed := append(rollingOut(landed), ingressTo("web", "shop.example.com"))
	for name, c := range map[string]struct {
		objects   []runtime.Object
		line      string
		forbidden string
		status    int
		want      string
	}{
		"complete":          {rollingOut(landed), "sts/web", "", 0, "StatefulSet/web COMPLETE"},
		"by its Service":    {rollingOut(landed), "web", "", 0, "StatefulSet/web COMPLETE"},
		"by a URL":          {routed, "http://shop.example.com --timeout 0", "", 0, "StatefulSet/web COMPLETE"},
		"a whole namespace": {rollingOut(landed), "", "", 0, "StatefulSet/web COMPLETE"},
		"only old Pods":     {rollingOut(old), "sts/web --timeout 0", "", 1, "0 of 1 new Pods are ready"},
		"not published":     {unpublished, "sts/web --timeout 0", "", 1, "port 80/TCP of Service web has 0 of"},
		"another port":      {missed, "sts/web --timeout 1h", "", 1, "Gave up"},
		"no such image":     {failing("app:2: not found"), "sts/web --timeout 1h", "", 1, "Gave up"},
		"a busy registry":   {failing("429 Too Many Requests"), "sts/web --timeout 0", "", 1, "Timed out"},
		"no workload":       {fakeapi.App("shop", "web", true), "web --timeout 0", "", 1, "web has no Deployment"},
		"without Ingresses": {rollingOut(landed), "sts/web", "/ingresses", 0, "COMPLETE"},
		"without Pods":      {rollingOut(landed), "sts/web", "/pods", 2, "not checking Pods"},
		"without a kind":    {rollingOut(landed), "", "/daemonsets", 2, "not checking DaemonSets"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := fakeapi.OnLoopback(t)
			server.Put(c.objects...)
			if c.forbidden != "" {
				server.Break(c.forbidden, fakeapi.Refuse(http.StatusForbidden))
			}
			got := runOn(t, server, "wait -n shop --for rollout "+c.line)
			printed := strings.Join(strings.Fields(got.stdout+got.stderr), " ")
			if got.status != c.status || !strings.Contains(printed, c.want) {
				t.Errorf("got %+v, want exit %d and %q", got, c.status, c.want)
			}
		})
	}
}

func TestWaitForANamespace(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	server.Put(append(fakeapi.App("shop", "web", true), fakeapi.App("shop", "db", false)...)...)
	const short = "db has 0 of 1 ready addresses on port 80/TCP."
	if got := runOn(t, server, "wait -n shop --timeout 0"); got.status != 1 || !strings.HasSuffix(got.stderr, short) {
		t.Errorf("got %+v", got)
	}
	if got := runOn(t, server, "wait -n other --timeout 0"); got.status != 1 {
		t.Errorf("an empty namespace: %+v", got)
	}
	server.Put(fakeapi.App("shop", "db", true)...)
	if got := runOn(t, server, "wait -n shop"); got.status != 0 || strings.Count(got.stdout, "HEALTHY") != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestANormalRolloutIsCalm(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	starting := podOfRevision(1, "new", false)
	starting.Status.StartTime = new(metav1.Now())
	server.Put(rollingOut(podOfRevision(0, "old", true), starting)...)
	expect := startWatching(t, inShop(server, "list --watch"))
	for ready := range 2 {
		expect("ROLLING OUT", fmt.Sprint(ready+1, " ready address"))
		server.Put(rollingOut(podOfRevision(0, "old", true), podOfRevision(1, "new", true))...)
	}
	server.Put(rollingOut(podOfRevision(0, "old", true), withoutImage(podOfRevision(1, "new", false), "gone"))...)
	expect("DEGRADED", "[ImagePullFailed]")
}

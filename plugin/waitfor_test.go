package plugin_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/internal/fakeapi"
)

func runOn(t *testing.T, server *fakeapi.Server, line string) outcome {
	t.Helper()
	got := run(t, "", append(strings.Fields(line), "--server", server.Config.Host)...)
	got.stderr = strings.Join(strings.Fields(got.stderr), " ")
	return got
}

func TestWaitForAddress(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	objects := fakeapi.App("default", "web", true)
	var service *corev1.Service
	for _, object := range objects {
		if found, ok := object.(*corev1.Service); ok {
			service = found
		}
	}
	service.Spec.Type = corev1.ServiceTypeLoadBalancer
	ingress := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "site"}}
	server.Put(append(append(objects, ingress), fakeapi.App("default", "db", true)...)...)
	for line, want := range map[string]string{
		"web --for address":          "web has no address",
		"db --for address":           "not of type LoadBalancer",
		"ingress/site --for address": "ingress/site has no address",
		"ingress/site":               "ingress/site has no Service",
		"deploy/nope":                "deploy/nope does not exist",
	} {
		if got := runOn(t, server, "wait --timeout 0 "+line); got.status != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want exit 1 and %q", line, got, want)
		}
	}
	if got := runOn(t, server, "wait --timeout 0 pod/web-0"); got.status != 0 {
		t.Errorf("the Service of a ready Pod: %+v", got)
	}
	service, ingress = service.DeepCopy(), ingress.DeepCopy()
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.7"}}
	ingress.Status.LoadBalancer.Ingress = []networkingv1.IngressLoadBalancerIngress{{Hostname: "lb.example.com"}}
	time.AfterFunc(200*time.Millisecond, func() { server.Put(service, ingress) })
	const want = "Ingress/site  lb.example.com\ndefault/web  192.0.2.7\n"
	got := runOn(t, server, "wait web ingress/site --for address --timeout 30s")
	if got.status != 0 || got.stdout != want {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestNamespaceIsLookedUpOnlyWhenNothingIsFound(t *testing.T) {
	server := fakeapi.OnLoopback(t)
	server.Put(fakeapi.App("shop", "web", true)...)
	for _, name := range []string{"shop", "empty"} {
		server.Put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	if got := runOn(t, server, "list -n shop"); got.status != 0 || len(server.Requests("/namespaces?")) > 0 {
		t.Errorf("got %+v after %q", got, server.Requests("/namespaces?"))
	}
	if got := runOn(t, server, "list -n empty"); got.status != 0 {
		t.Errorf("an empty namespace: %+v", got)
	}
	if got := runOn(t, server, "list -n shpo"); got.status != 2 || !strings.Contains(got.stderr, "did you mean shop?") {
		t.Errorf("a typo: %+v", got)
	}
	server.Break("/namespaces?", fakeapi.Refuse(http.StatusForbidden))
	got := runOn(t, server, "list -n shpo")
	if got.status != 0 || got.stderr != "Found no Services in namespace shpo." {
		t.Errorf("without the right to read namespaces: %+v", got)
	}
}

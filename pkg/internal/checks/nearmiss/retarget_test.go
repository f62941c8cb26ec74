package nearmiss

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestMeantPort(t *testing.T) {
	tests := []struct {
		name string
		// The first of the Service's ports is asked about. other are those of a second Service.
		service, other, pod string
		want                string
	}{
		{"the only port", "http:80", "", "web:8080", "8080/TCP"},
		{"the only port, beside a Service that has it right", "htp:80", "http:80", "http:8080", "8080/TCP"},
		{"the only port is for metrics", "http:80", "", "metrics:9090", ""},
		{"the only port is a helper's", "http:80", "", "http-shutdown:8090", ""},
		{"the only port is a debugger's", "http:80", "", "jdwp:5005", ""},
		{"the only port is a database's", "http:80", "", "main:6379", ""},
		{"and a database is wanted", "redis:6380", "", "main:6379", "6379/TCP"},
		{"the only port is named for something else", "http:80", "", "discovery:7800", ""},
		{"the only port is for probes, and metrics are wanted", "metrics:80", "", "health:9440", ""},
		{"plain HTTP is not sent to a TLS port", "http:80", "", "https:8443", ""},
		{"the only port is reached already", "metrics:9090 http:80", "", "http:8080", ""},
		{"two names, and one port", "http:80 grpc:9000", "", "web:8080", ""},
		{"two names, and one is padded", "http:80 grpc:9000", "", "http-port:8080", "8080/TCP"},
		{"the only port is another Service's", "webhook:443", "https:8443", "https:8443", ""},
		{"the number is that of a port in use", "admin:8080 8080:80", "", "web:8080", ""},
		{"the same number", "http:8080", "", "web:8080 admin:9000", "8080/TCP"},
		{"the same number is the public port", "webhook:443", "https:443", "https:443 main:8443", ""},
		{"a padded name", "webhook:443", "https:443", "https:443 tcp-webhook:8443", "8443/TCP"},
		{"a longer name is another port", "http:80", "", "http-metrics:9090 main:8080", ""},
		{"the name and the number disagree", "http:80", "", "redirect:80 http-port:8080", ""},
		{"a shared target follows its twin", "grpc:9096 grpc:9095", "", "rpc:9095 http:3100", "9095/TCP"},
		{"a shared target is never split", "ui:8081 ui:443", "", "main:8081 ui-tls:443", ""},
		{"nor split over TLS", "ui:443 ui:8081", "", "main:8081 ui-https:443", ""},
		{"443 is no proof beside another free port", "plain:443", "", "https:443 main:8880", ""},
		{"TLS is not sent to a plain port", "https:443", "", "http:8080", ""},
		{"the wrong protocol", "http:80/UDP", "", "http:8080", "8080/TCP"},
		{"both protocols, one name", "dns:53 dns:53/UDP", "", "dns:53/UDP dns-tcp:53", "53/TCP"},
		{"both protocols, one declared", "dns:53 dns:53/UDP", "", "dns:53/UDP", ""},
		{"either protocol may be meant", "game:7000/UDP", "", "game:7000 game-udp:7000/UDP", ""},
		{"the Pod left out that it is UDP", "statsd:8125/UDP", "", "statsd:8125", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			service, pod := newService(t, "web", "app=web", test.service), newPod(t, "web-0", "app=web", test.pod)
			s := among(service, pod, newService(t, "other", "app=web", test.other))
			got := ""
			if meant, found := s.MeantPort(service.Spec.Ports[0], []*corev1.Pod{pod}); found {
				got = fmt.Sprintf("%d/%s", meant.ContainerPort, meant.Protocol)
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestNoPortOfPodsThatWereCaughtByAccident(t *testing.T) {
	for _, label := range []string{"env=stage", "tier=backend"} {
		service, pod := newService(t, "db", label, "sql:5432"), newPod(t, "web-0", "app=web,"+label, "http:8080")
		if meant, found := among(service, pod).MeantPort(service.Spec.Ports[0], []*corev1.Pod{pod}); found {
			t.Errorf("by %s, the database's clients are sent to %v", label, meant)
		}
	}
}

func TestNoPortOfASidecar(t *testing.T) {
	service, pod := newService(t, "web", "app=web", "http:80"), newPod(t, "web-0", "app=web", "agent:8126")
	pod.Spec.Containers = slices.Insert(pod.Spec.Containers, 0, corev1.Container{Name: "main"})
	if meant, found := among(service, pod).MeantPort(service.Spec.Ports[0], []*corev1.Pod{pod}); found {
		t.Errorf("users are sent to %v", meant)
	}
}

package resolve

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// situation is a Service with one named port, and one ready Pod that has it.
type situation struct {
	service  corev1.Service
	pod      corev1.Pod
	nodeGone bool
}

func newSituation() *situation {
	s := &situation{}
	s.service.Spec.ClusterIP = "10.96.0.1"
	s.service.Spec.Ports = []corev1.ServicePort{{Port: 80, Protocol: "TCP", TargetPort: intstr.FromString("http")}}
	ports := []corev1.ContainerPort{{Name: "http", ContainerPort: 8080, Protocol: "TCP"}}
	s.pod.Spec.Containers = []corev1.Container{{Ports: ports}}
	s.pod.Status.PodIP = "10.1.0.1"
	s.pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	return s
}

func unready(s *situation)     { s.pod.Status.Conditions = nil }
func terminating(s *situation) { s.pod.DeletionTimestamp = &metav1.Time{} }
func evicted(s *situation)     { s.pod.Status.Phase = corev1.PodFailed }
func nodeIsGone(s *situation)  { s.nodeGone = true }
func publishing(s *situation)  { s.service.Spec.PublishNotReadyAddresses = true }
func onIPv6(s *situation)      { s.pod.Status.PodIP = "2001:db8::1" }
func overUDP(s *situation)     { s.service.Spec.Ports[0].Protocol = "UDP" }

func annotated(s *situation) {
	s.service.Annotations = map[string]string{TolerateUnreadyAnnotation: "true"}
}

func portless(s *situation) {
	s.service.Spec.ClusterIP = corev1.ClusterIPNone
	s.service.Spec.Ports = nil
}

func onSidecar(s *situation) {
	s.pod.Spec.InitContainers = s.pod.Spec.Containers
	s.pod.Spec.InitContainers[0].RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
	s.pod.Spec.Containers = []corev1.Container{{}}
}

func gist(list Addresses) string {
	listing := list.Listing()
	if len(list) > 0 && len(listing.Ports) == 0 {
		return string(listing.Presence) + "-portless"
	}
	return string(listing.Presence)
}

// The rows are those of docs/reference/rules.md, which `make e2e` holds against real controllers.
func TestPredict(t *testing.T) {
	type changes = []func(*situation)
	tests := []struct {
		name    string
		minor   int
		changes changes
		// want is how the Pod stands in Endpoints, then in EndpointSlices.
		want string
	}{
		{"ready", 34, nil, "ready ready"},
		{"unready", 34, changes{unready}, "not-ready not-ready"},
		{"unready, published", 34, changes{unready, publishing}, "ready ready"},
		{"the annotation, honoured", 23, changes{unready, annotated}, "ready not-ready"},
		{"the annotation, ignored", 24, changes{unready, annotated}, "not-ready not-ready"},
		{"terminating, unlisted", 21, changes{terminating}, "absent absent"},
		{"terminating, listed", 22, changes{terminating}, "absent not-ready"},
		{"evicted, kept", 23, changes{unready, evicted}, "not-ready not-ready"},
		{"evicted, dropped", 24, changes{unready, evicted}, "absent absent"},
		{"another protocol", 34, changes{overUDP}, "absent ready-portless"},
		{"headless without ports", 34, changes{portless}, "ready-portless ready-portless"},
		{"a sidecar, unseen", 31, changes{onSidecar}, "absent ready-portless"},
		{"a sidecar, half seen", 32, changes{onSidecar}, "ready ready-portless"},
		{"a sidecar, seen", 33, changes{onSidecar}, "ready ready"},
		{"the Node is gone", 34, changes{nodeIsGone}, "ready absent"},
		{"the Node is gone, published", 34, changes{nodeIsGone, publishing}, "ready ready"},
		{"another family", 34, changes{onIPv6}, "absent absent"},
	}
	for _, test := range tests {
		s := newSituation()
		for _, change := range test.changes {
			change(s)
		}
		nodeGone := func(*corev1.Pod) bool { return s.nodeGone }
		predicted := Predict(RulesOf(test.minor), &s.service, []*corev1.Pod{&s.pod}, nodeGone)
		if got := strings.Join([]string{gist(predicted.Endpoints), gist(predicted.Slices)}, " "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

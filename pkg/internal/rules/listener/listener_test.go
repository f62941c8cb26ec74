package listener

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

const (
	tcpHeading = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode\n"
	udpHeading = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode" +
		" ref pointer drops\n"
	podIP = "10.244.0.7"
)

func TestParseSockets(t *testing.T) {
	got, err := ParseSockets(tcpHeading +
		"   0: 0100007F:1F90 00000000:0000 0A 00000000:00000000 00:00000000 00000000 0 0 1 1 0 100 0 0 10 0\n" +
		"   1: 0700F40A:1F91 0100F40A:D2F0 01 00000000:00000000 00:00000000 00000000 0 0 2 1 0 100 0 0 10 0\n" +
		tcpHeading +
		"   0: 00000000000000000000000000000000:0050 00000000000000000000000000000000:0000 0A 0 0\n" +
		"   1: 0000000000000000FFFF00000700F40A:23F0 00000000000000000000000000000000:0000 0A 0 0\n" +
		"   2: 00000000000000000000000001000000:2454 00000000000000000000000000000000:0000 0A 0 0\n" +
		udpHeading +
		" 120: 00000000:0035 00000000:0000 07 0 0\n" +
		" 121: 0700F40A:9C40 0A00600A:0035 01 0 0\n")
	want := []string{"53/UDP", "80/TCP", "127.0.0.1:8080/TCP", "10.244.0.7:9200/TCP", "[::1]:9300/TCP"}
	if err != nil || !slices.Equal(lists.Map(got, Socket.String), want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	// Output that is cut short or is something else must not pass for a Pod without sockets.
	for _, text := range []string{
		"", "hello\n", tcpHeading, udpHeading, tcpHeading + " 0: 0100:1F90 0:0 0A\n" + udpHeading,
		tcpHeading + " 0: 0100007F:FFFFF 0:0 0A\n" + udpHeading, tcpHeading + udpHeading + " 0: 0100",
	} {
		if sockets, err := ParseSockets(text); err == nil {
			t.Errorf("%q gave %v", text, sockets)
		}
	}
}

// tables is the answer of a Pod with sockets such as "0.0.0.0:80" and "0.0.0.0:53/UDP".
func tables(listeners ...string) snapshot.Answer {
	return snapshot.Answer{Value: lists.Map(listeners, func(listener string) Socket {
		text, protocol, _ := strings.Cut(listener, "/")
		endpoint := netip.MustParseAddrPort(text)
		return Socket{corev1.Protocol(cmp.Or(protocol, "TCP")), endpoint.Addr(), int32(endpoint.Port())}
	})}
}

func readyPod(name string) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app"}}},
		Status: corev1.PodStatus{
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
		},
	}
}

// stage is a Service port, what is behind it, and a provider.
type stage struct {
	pods   []*corev1.Pod
	others []snapshot.Object
	port   corev1.ServicePort
	ip     string
	target int32
	answer func(snapshot.Question) snapshot.Answer
}

func newStage() *stage {
	return &stage{
		pods: []*corev1.Pod{readyPod("web")}, ip: podIP, target: 8080,
		port: corev1.ServicePort{Port: 80, Protocol: corev1.ProtocolTCP},
	}
}

// probe runs the Need loop, and also returns all that was asked.
func (s *stage) probe() (Outcome, map[snapshot.Question]snapshot.Answer) {
	contents := snapshot.Contents{
		Probing: s.answer != nil, Objects: s.others, Answers: map[snapshot.Question]snapshot.Answer{},
		Coverage: map[snapshot.Scope]snapshot.Access{snapshot.In(kinds.NetworkPolicy, "shop"): {}},
	}
	var addresses resolve.Addresses
	for _, pod := range s.pods {
		contents.Objects = append(contents.Objects, pod)
		published := resolve.Port{Name: s.port.Name, Port: s.target, Protocol: string(s.port.Protocol)}
		address := resolve.Address{Pod: pod.Name, IP: s.ip, Ready: true, Ports: []resolve.Port{published}}
		addresses = append(addresses, address)
	}
	for {
		snap := snapshot.New(contents)
		outcome := Probe(snap, "shop", s.port, addresses)
		if len(snap.Unanswered()) == 0 || s.answer == nil {
			return outcome, contents.Answers
		}
		for _, question := range snap.Unanswered() {
			contents.Answers[question] = s.answer(question)
		}
	}
}

func verdict(outcome Outcome) string {
	switch o := outcome.Seen[0]; o.State {
	case Listening:
		return "listening"
	case Refusing:
		return string(o.Reason)
	}
	return "unknown"
}

func withMesh(s *stage) {
	s.pods[0].Spec.Containers = append(s.pods[0].Spec.Containers, corev1.Container{Name: "istio-proxy"})
}

func onHost(s *stage) { s.pods[0].Spec.HostNetwork = true }

func declaring(name string, number int32) func(*stage) {
	return func(s *stage) {
		port := corev1.ContainerPort{Name: name, ContainerPort: number, Protocol: corev1.ProtocolTCP}
		s.pods[0].Spec.Containers[0].Ports = []corev1.ContainerPort{port}
	}
}

func TestJudgingTheTables(t *testing.T) {
	asIs := func(*stage) {}
	overUDP := func(s *stage) { s.port.Protocol = corev1.ProtocolUDP }
	overIPv6 := func(s *stage) { s.ip = "fd00::7" }
	inMachine := func(s *stage) { s.pods[0].Labels = map[string]string{"kubevirt.io": "virt-launcher"} }
	for _, test := range []struct {
		name    string
		change  func(*stage)
		sockets string
		want    report.Reason
	}{
		{"all addresses", asIs, "0.0.0.0:8080", "listening"},
		{"all addresses, in tcp6", asIs, "[::]:8080", "listening"},
		{"its own address", asIs, podIP + ":8080", "listening"},
		{"its own address, big-endian", asIs, "7.0.244.10:8080", "listening"},
		{"loopback and its own address", asIs, "127.0.0.1:8080 " + podIP + ":8080", "listening"},
		{"loopback", asIs, "127.0.0.1:8080 [::1]:8080 0.0.0.0:9090", report.ReasonLoopbackOnly},
		{"a second network", asIs, "192.0.2.9:8080", report.ReasonOtherAddress},
		{"IPv4 alone", overIPv6, "0.0.0.0:8080", report.ReasonOtherAddress},
		{"UDP", overUDP, "0.0.0.0:8080/UDP", "listening"},
		{"TCP for UDP", overUDP, "0.0.0.0:8080", report.ReasonOtherProtocol},
		{"UDP for TCP", asIs, "0.0.0.0:8080/UDP", report.ReasonOtherProtocol},
		{"another port", asIs, "0.0.0.0:3000", report.ReasonOtherPort},
		{"nothing", asIs, "", report.ReasonNothingListens},
		{"a client's socket", asIs, "0.0.0.0:45000/UDP", report.ReasonNothingListens},
		{"the Node's ports", onHost, "0.0.0.0:22 [::]:10250", report.ReasonNothingListens},
		{"on the Node", onHost, "0.0.0.0:22 0.0.0.0:8080", "listening"},
		{"the mesh's ports", withMesh, "0.0.0.0:15006 127.0.0.1:15000", report.ReasonNothingListens},
		{"loopback behind a sidecar", withMesh, "0.0.0.0:15006 127.0.0.1:8080", "unknown"},
		{"remapped by a sidecar", withMesh, "0.0.0.0:15006 127.0.0.1:3000", "unknown"},
		{"a virtual machine", inMachine, "", "unknown"},
		{"SCTP", func(s *stage) { s.port.Protocol = corev1.ProtocolSCTP }, "", "unknown"},
	} {
		s := newStage()
		test.change(s)
		s.answer = func(snapshot.Question) snapshot.Answer { return tables(strings.Fields(test.sockets)...) }
		outcome, asked := s.probe()
		if got := verdict(outcome); got != string(test.want) || len(asked) != 1 {
			t.Errorf("%s: %s after %d questions, want %s after one", test.name, got, len(asked), test.want)
		}
	}
}

func TestJudgingByConnecting(t *testing.T) {
	namedHTTP := func(s *stage) { s.port.Name = "http" }
	toDatabase := func(s *stage) { s.target = 5432 }
	behindPolicy := func(s *stage) {
		s.others = append(s.others, &networkingv1.NetworkPolicy{
			TypeMeta:   metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"},
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "deny"},
		})
	}
	saysRedis := func(s *stage) { s.port.AppProtocol = ptr.To("redis") }
	type changes = []func(*stage)
	for _, test := range []struct {
		name    string
		changes changes
		// open lists the ports that are answered with PortOpen.
		open      string
		want      report.Reason
		sendsHTTP bool
	}{
		{"all addresses", changes{namedHTTP}, "8080 http:8080", "listening", true},
		{"its own address", changes{namedHTTP}, "http:8080", "listening", true},
		{"TLS", changes{declaring("https", 8080)}, "https:8080", "listening", true},
		{"loopback", changes{namedHTTP}, "8080", report.ReasonLoopbackOnly, true},
		{"nothing", changes{namedHTTP}, "", report.ReasonNothingListens, true},
		{"a declared port", changes{namedHTTP, declaring("", 3000)}, "3000", report.ReasonOtherPort, true},
		{"refused by a policy", changes{namedHTTP, behindPolicy}, "8080", "unknown", true},
		{"closed on localhost proves nothing", nil, "", "unknown", false},
		{"nor does open", nil, "8080", "unknown", false},
		{"a database by number", changes{namedHTTP, toDatabase}, "", "unknown", false},
		{"a database by name", changes{namedHTTP, declaring("mysql", 8080)}, "", "unknown", false},
		{"a database by appProtocol", changes{namedHTTP, saysRedis}, "", "unknown", false},
		{"a sidecar", changes{namedHTTP, withMesh}, "http:8080", "unknown", false},
	} {
		s := newStage()
		for _, change := range test.changes {
			change(s)
		}
		var sentHTTP bool
		s.answer = func(question snapshot.Question) snapshot.Answer {
			port := fmt.Sprint(question.Scheme, ":", question.Port)
			sentHTTP = sentHTTP || question.Topic == snapshot.HTTPPort
			switch {
			case question.Topic == snapshot.Sockets:
				return snapshot.Answer{Problem: "forbidden"}
			case slices.Contains(strings.Fields(test.open), strings.TrimPrefix(port, ":")):
				return snapshot.Answer{Port: snapshot.PortOpen}
			}
			return snapshot.Answer{Port: snapshot.PortClosed}
		}
		outcome, _ := s.probe()
		if got := verdict(outcome); got != string(test.want) || sentHTTP != test.sendsHTTP {
			t.Errorf("%s: %s, sent HTTP: %t; want %s, %t", test.name, got, sentHTTP, test.want, test.sendsHTTP)
		}
	}
}

func TestFailedProbesProveNothing(t *testing.T) {
	for _, problem := range []string{"forbidden", "no cat", "no answer"} {
		s := newStage()
		s.port.Name = "http"
		s.answer = func(snapshot.Question) snapshot.Answer { return snapshot.Answer{Problem: problem} }
		if outcome, _ := s.probe(); verdict(outcome) != "unknown" || !strings.Contains(outcome.Summary(), problem) {
			t.Errorf("%s gave %s", problem, outcome.Summary())
		}
	}
	if outcome, _ := newStage().probe(); len(outcome.Seen)+len(outcome.Refused) > 0 {
		t.Errorf("without a provider: %+v", outcome)
	}
}

func TestAnotherContainerHasCat(t *testing.T) {
	s := newStage()
	withMesh(s)
	s.answer = func(question snapshot.Question) snapshot.Answer {
		if question.Container == "istio-proxy" {
			return tables("0.0.0.0:8080")
		}
		return snapshot.Answer{Problem: "no cat", TryAnother: true}
	}
	if outcome, asked := s.probe(); !outcome.AllListen() || len(asked) != 2 {
		t.Errorf("%s, after %v", outcome.Summary(), asked)
	}
}

func TestSampleCoversEachRevision(t *testing.T) {
	s := newStage()
	s.pods = nil
	for revision, count := range map[string]int{"old": 500, "recent": 20, "canary": 1} {
		for i := range count {
			pod := readyPod(fmt.Sprintf("%s-%d", revision, i))
			owner := metav1.OwnerReference{Kind: "ReplicaSet", Name: revision, Controller: ptr.To(true)}
			pod.OwnerReferences = []metav1.OwnerReference{owner}
			s.pods = append(s.pods, pod)
		}
	}
	for _, test := range []struct {
		refusing string
		want     int
	}{{"canary", 1}, {"recent", 20}, {"old-0", 1}, {"", 521}, {"none", 0}} {
		s.answer = func(question snapshot.Question) snapshot.Answer {
			if strings.HasPrefix(question.Pod, test.refusing) {
				return tables()
			}
			return tables("[::]:8080")
		}
		outcome, asked := s.probe()
		if len(outcome.Refused) != test.want || len(asked) != SampleSize || outcome.AllRefuse() != (test.want == 521) {
			t.Errorf("%q: %d refuse after %d questions, want %d",
				test.refusing, len(outcome.Refused), len(asked), test.want)
		}
	}
}

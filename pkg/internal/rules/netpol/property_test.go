package netpol

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// world is a random cluster.
type world struct {
	*rand.Rand
	namespaces map[string]*corev1.Namespace
	pods       []*corev1.Pod
	policies   []*networkingv1.NetworkPolicy
}

var testedPorts = []Port{{80, "TCP"}, {81, "TCP"}, {90, "TCP"}, {80, "UDP"}}

func oneOf[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

func upTo[T any](w *world, most int, next func() T) []T {
	var made []T
	for range w.IntN(most + 1) {
		made = append(made, next())
	}
	return made
}

func newWorld(start uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(start, 0)), namespaces: map[string]*corev1.Namespace{}}
	for n, name := range []string{"x", "y"} {
		w.namespaces[name] = newNamespace(name, corev1.LabelMetadataName+"="+name)
		maps.Copy(w.namespaces[name].Labels, w.labels())
		for i := range 4 {
			pod := newPod(name, fmt.Sprint("pod-", i), "", fmt.Sprintf("10.0.%d.%d", n, i))
			pod.Labels = w.labels()
			port := oneOf(w, testedPorts...)
			pod.Spec.Containers[0].Ports[0].ContainerPort = port.Number
			pod.Spec.Containers[0].Ports[0].Protocol = port.Protocol
			w.pods = append(w.pods, pod)
		}
		for i := range w.IntN(5) {
			w.policies = append(w.policies, w.policy(name, fmt.Sprint("policy-", i)))
		}
	}
	return w
}

func (w *world) labels() map[string]string {
	set := map[string]string{}
	for _, key := range []string{"a", "b", "c"} {
		if w.IntN(3) > 0 {
			set[key] = oneOf(w, "1", "true", "")
		}
	}
	return set
}

func (w *world) selector(keys ...string) *metav1.LabelSelector {
	made := &metav1.LabelSelector{}
	if w.IntN(3) == 0 {
		made.MatchLabels = map[string]string{oneOf(w, keys...): oneOf(w, "1", "true", "x")}
	}
	made.MatchExpressions = upTo(w, oneOf(w, 0, 1, 2), func() requirement {
		r := requirement{Key: oneOf(w, keys...)}
		r.Operator = oneOf[metav1.LabelSelectorOperator](w, "In", "NotIn", "Exists", "DoesNotExist")
		if r.Operator == "In" || r.Operator == "NotIn" {
			r.Values = []string{oneOf(w, "1", "", "y"), oneOf(w, "1", "true")}
		}
		return r
	})
	return made
}

func (w *world) peer() networkingv1.NetworkPolicyPeer {
	pods, namespaces := w.selector("a", "b", "c"), w.selector("a", corev1.LabelMetadataName)
	block := &networkingv1.IPBlock{CIDR: oneOf(w, "10.0.0.0/16", "10.0.0.0/24", "0.0.0.0/0")}
	block.Except = upTo(w, 1, func() string { return oneOf(w, "10.0.0.0/31", "10.0.0.3/32") })
	return oneOf(w, []networkingv1.NetworkPolicyPeer{
		{PodSelector: pods}, {NamespaceSelector: namespaces}, {PodSelector: pods, NamespaceSelector: namespaces},
		{IPBlock: block},
	}...)
}

func (w *world) port() networkingv1.NetworkPolicyPort {
	number := ptr.To(intstr.FromInt32(oneOf[int32](w, 80, 81)))
	port := oneOf(w, []networkingv1.NetworkPolicyPort{
		{}, {Port: number}, {Port: number, EndPort: ptr.To(oneOf[int32](w, 81, 90))},
		{Port: ptr.To(intstr.FromString("http"))},
	}...)
	port.Protocol = oneOf(w, nil, ptr.To(corev1.ProtocolTCP), ptr.To(corev1.ProtocolUDP))
	return port
}

func (w *world) policy(namespace, name string) *networkingv1.NetworkPolicy {
	policy := emptyPolicy(namespace, name)
	policy.Spec = networkingv1.NetworkPolicySpec{
		PodSelector: *w.selector("a", "b", "c"),
		PolicyTypes: oneOf(w, [][]Direction{nil, {Ingress}, {Egress}, {Ingress, Egress}}...),
		Ingress: upTo(w, 2, func() networkingv1.NetworkPolicyIngressRule {
			return networkingv1.NetworkPolicyIngressRule{From: upTo(w, 2, w.peer), Ports: upTo(w, 2, w.port)}
		}),
		Egress: upTo(w, 2, func() networkingv1.NetworkPolicyEgressRule {
			return networkingv1.NetworkPolicyEgressRule{To: upTo(w, 2, w.peer), Ports: upTo(w, 2, w.port)}
		}),
	}
	return policy
}

func (w *world) index() *Index {
	objects := []snapshot.Object{w.namespaces["x"], w.namespaces["y"]}
	for _, pod := range w.pods {
		objects = append(objects, pod)
	}
	for _, policy := range w.policies {
		objects = append(objects, policy)
	}
	return indexOf(objects...)
}

// What follows reads the specification word for word, and shares no code with the package.

func naiveSelects(written *metav1.LabelSelector, set map[string]string) bool {
	parsed, err := metav1.LabelSelectorAsSelector(written)
	if err != nil {
		panic(err)
	}
	return parsed.Matches(labels.Set(set))
}

func naiveInCIDR(pod *corev1.Pod) func(string) bool {
	return func(cidr string) bool {
		_, network, _ := net.ParseCIDR(cidr)
		return network.Contains(net.ParseIP(pod.Status.PodIP))
	}
}

func (w *world) naivePeer(peer networkingv1.NetworkPolicyPeer, home string, pod *corev1.Pod) bool {
	if peer.IPBlock != nil {
		return naiveInCIDR(pod)(peer.IPBlock.CIDR) && !slices.ContainsFunc(peer.IPBlock.Except, naiveInCIDR(pod))
	}
	inNamespace := pod.Namespace == home
	if peer.NamespaceSelector != nil {
		inNamespace = naiveSelects(peer.NamespaceSelector, w.namespaces[pod.Namespace].Labels)
	}
	return inNamespace && (peer.PodSelector == nil || naiveSelects(peer.PodSelector, pod.Labels))
}

func naivePort(listed networkingv1.NetworkPolicyPort, server *corev1.Pod, port Port) bool {
	declared := server.Spec.Containers[0].Ports[0]
	switch {
	case ptr.Deref(listed.Protocol, "TCP") != port.Protocol:
		return false
	case listed.Port == nil:
		return true
	case listed.Port.Type == intstr.String:
		return declared.ContainerPort == port.Number && declared.Protocol == port.Protocol
	case listed.EndPort != nil:
		return listed.Port.IntVal <= port.Number && port.Number <= *listed.EndPort
	}
	return listed.Port.IntVal == port.Number
}

func (w *world) naive(direction Direction, client, server *corev1.Pod, port Port) (isolating int, passes bool) {
	subject, other := server, client
	if direction == Egress {
		subject, other = client, server
	}
	for _, policy := range w.policies {
		types := policy.Spec.PolicyTypes
		if len(types) == 0 {
			types = []Direction{Ingress, Egress}[:1+min(1, len(policy.Spec.Egress))]
		}
		if policy.Namespace != subject.Namespace || !slices.Contains(types, direction) ||
			!naiveSelects(&policy.Spec.PodSelector, subject.Labels) {
			continue
		}
		isolating++
		rules := policy.Spec.Ingress
		if direction == Egress {
			rules = nil
			for _, rule := range policy.Spec.Egress {
				rules = append(rules, networkingv1.NetworkPolicyIngressRule{From: rule.To, Ports: rule.Ports})
			}
		}
		for _, rule := range rules {
			peerFits, portFits := len(rule.From) == 0, len(rule.Ports) == 0
			for _, peer := range rule.From {
				peerFits = peerFits || w.naivePeer(peer, policy.Namespace, other)
			}
			for _, listed := range rule.Ports {
				portFits = portFits || naivePort(listed, server, port)
			}
			passes = passes || peerFits && portFits
		}
	}
	return isolating, passes || isolating == 0
}

func (w *world) eachConnection(x *Index, visit func(Direction, Connection)) {
	for _, client := range w.pods {
		for _, server := range w.pods {
			for _, port := range testedPorts {
				visit(Egress, Connection{x.EndOf(client, false), x.EndOf(server, false), port})
				visit(Ingress, Connection{x.EndOf(client, false), x.EndOf(server, false), port})
			}
		}
	}
}

func TestDecideFollowsTheSpecification(t *testing.T) {
	answers := map[Answer]int{}
	for start := range uint64(150) {
		w := newWorld(start)
		x := w.index()
		w.eachConnection(x, func(direction Direction, c Connection) {
			isolating, passes := w.naive(direction, c.Client.Pod, c.Server.Pod, c.Port)
			subject, _ := c.Sides(direction)
			got, count := x.Decide(direction, c).Answer, x.Isolating(direction, subject.Pod).Count()
			if got != answerOf(passes) || count != isolating {
				t.Fatalf("start %d, %s %s to %s on %s: got %d by %d policies, want %t by %d",
					start, direction, c.Client.IP, c.Server.IP, c.Port, got, count, passes, isolating)
			}
			answers[got]++
		})
	}
	if answers[No] < answers[Yes]/5 {
		t.Errorf("too few denials to prove much: %v", answers)
	}
}

// An opening, read back from its manifest, lets the connection through, lets
// no other client or port through, and closes nothing.
func TestOpeningChangesNothingElse(t *testing.T) {
	opened := 0
	for start := range uint64(150) {
		w := newWorld(start)
		x := w.index()
		client, server := oneOf(w, w.pods...), oneOf(w, w.pods...)
		wanted := Connection{x.EndOf(client, false), x.EndOf(server, false), oneOf(w, testedPorts...)}
		gaps := []*Gap{{Direction: Egress, Server: "s"}, {Direction: Ingress, Server: "s"}}
		for _, gap := range gaps {
			if x.Decide(gap.Direction, wanted).Answer == No {
				x.Explain(gap.Direction, wanted, Dialed{Port: wanted.Port})
				gap.Add(wanted)
			}
		}
		opening := x.Open("c", gaps)
		if len(opening.Policies) == 0 {
			continue
		}
		opened++
		after := *w
		for _, policy := range opening.Policies {
			read := &networkingv1.NetworkPolicy{}
			if err := yaml.UnmarshalStrict([]byte(document(policy)), read); err != nil {
				t.Fatalf("start %d: %v in\n%s", start, err, document(policy))
			}
			after.policies = append(slices.Clip(after.policies), read)
		}
		alike := func(a, b *corev1.Pod) bool { return a.Namespace == b.Namespace && maps.Equal(a.Labels, b.Labels) }
		w.eachConnection(x, func(direction Direction, c Connection) {
			_, want := w.naive(direction, c.Client.Pod, c.Server.Pod, c.Port)
			want = want || alike(c.Client.Pod, client) && alike(c.Server.Pod, server) && c.Port == wanted.Port &&
				x.Decide(direction, wanted).Answer == No
			if _, got := after.naive(direction, c.Client.Pod, c.Server.Pod, c.Port); got != want {
				t.Fatalf("start %d, %s %s to %s on %s: passes is %t after\n%s",
					start, direction, c.Client.IP, c.Server.IP, c.Port, got, manifest(opening.Policies))
			}
		})
	}
	if opened < 30 {
		t.Errorf("only %d openings were tried", opened)
	}
}

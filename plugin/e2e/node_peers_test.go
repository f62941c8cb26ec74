//go:build e2e && node

package e2e

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/plugin/e2e/controlplane"
)

// This file makes the Pods that the random policies are about, and those policies.
// They leave out four forms on which the enforcer departs from the specification.

// peer is a Pod that listens on peerPorts, with a Service of its own.
type peer struct {
	namespace, name string
	labels          map[string]string
	// web is the port that it calls "web". That differs between Pods, and 0 is none.
	web           int32
	ip, clusterIP string
}

var (
	peerPorts      = []int{8080, 8090}
	peerNamespaces = map[string]map[string]string{
		"red": {"team": "red", "env": "prod"}, "green": {"team": "green", "env": "prod"}, "blue": {"team": "blue"},
	}
)

// servicePortOffset keeps a Service's ports from being its Pod's, which are what policies see.
const servicePortOffset = 8000

func (l *lab) addPeers() []*peer {
	peers := []*peer{
		{namespace: "red", name: "ant", labels: map[string]string{"tier": "front", "stage": "live"}, web: 8080},
		{namespace: "red", name: "bee", labels: map[string]string{"tier": "back"}, web: 8090},
		{namespace: "green", name: "cat", labels: map[string]string{"tier": "front"}, web: 8090},
		{namespace: "green", name: "dog", labels: map[string]string{"tier": "back", "stage": "test"}},
		{namespace: "blue", name: "eel", labels: map[string]string{"stage": "live"}, web: 8080},
	}
	for name, marks := range peerNamespaces {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: marks}}
		_, err := l.client.CoreV1().Namespaces().Create(l.t.Context(), namespace, metav1.CreateOptions{})
		l.must(err)
	}
	for _, p := range peers {
		l.await(func() string { // the namespace's service account comes a moment after it
			_, err := l.client.CoreV1().Pods(p.namespace).Create(l.t.Context(), p.pod(), metav1.CreateOptions{})
			return complain(err == nil, "%v", err)
		})
		l.must(l.addService(p.namespace, p.service()))
	}
	for _, p := range peers {
		l.awaitReady(p.namespace, p.name, 1)
		p.ip = l.kubectl("-n", p.namespace, "get", "pod", p.name, "-o", "jsonpath={.status.podIP}")
		p.clusterIP = l.kubectl("-n", p.namespace, "get", "service", p.name, "-o", "jsonpath={.spec.clusterIP}")
	}
	// Without policies, everything gets through.
	open := map[request]bool{}
	for _, r := range everyRequest(peers, true) {
		open[r] = true
	}
	l.expectFlows(open)
	return peers
}

func (p *peer) pod() *corev1.Pod {
	pod := simplePod(p.name, p.name)
	maps.Copy(pod.Labels, p.labels)
	container := corev1.Container{
		Name: "app", Image: controlplane.Image,
		Command: []string{"sh", "-c", "httpd -p 8080 -h /www; exec httpd -f -p 8090 -h /www"},
	}
	if p.web != 0 {
		container.Ports = []corev1.ContainerPort{{Name: "web", ContainerPort: p.web}}
	}
	pod.Spec = corev1.PodSpec{Containers: []corev1.Container{container}}
	return pod
}

func (p *peer) service() *corev1.Service {
	service := simpleService(p.name, p.name)
	service.Spec.Ports = nil
	for _, port := range peerPorts {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{
			Name: numbered("p", port), Port: int32(port - servicePortOffset), TargetPort: intstr.FromInt(port),
		})
	}
	return service
}

// several returns up to most things.
func several[T any](g generator, most int, create func() T) []T {
	var things []T
	for range g.IntN(most + 1) {
		things = append(things, create())
	}
	return things
}

func (g generator) policies(peers []*peer) []*networkingv1.NetworkPolicy {
	var policies []*networkingv1.NetworkPolicy
	for i := range 3 + g.IntN(4) {
		policy := &networkingv1.NetworkPolicy{}
		policy.Name = numbered("policy", i)
		policy.Namespace = pick(g, peers...).namespace
		policy.Spec.PodSelector = *g.podSelector()
		policy.Spec.PolicyTypes = g.policyTypes(countSelected(policy, peers))
		policy.Spec.Ingress = several(g, 3, func() networkingv1.NetworkPolicyIngressRule {
			return networkingv1.NetworkPolicyIngressRule{From: g.policyPeers(peers), Ports: g.policyPorts(true)}
		})
		policy.Spec.Egress = several(g, 3, func() networkingv1.NetworkPolicyEgressRule {
			to := g.policyPeers(peers)
			// kube-router looks an egress port's name up only in the Pods that selectors pick.
			mayName := len(to) > 0 && !slices.ContainsFunc(to, isIPBlock)
			return networkingv1.NetworkPolicyEgressRule{To: to, Ports: g.policyPorts(mayName)}
		})
		policies = append(policies, policy)
	}
	return policies
}

func (g generator) policyTypes(selected int) []networkingv1.PolicyType {
	ingress := []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}
	egress := []networkingv1.PolicyType{networkingv1.PolicyTypeEgress}
	// Between two Pods of one policy with both types, kube-router takes a rule of either for both.
	if selected > 1 {
		return pick(g, ingress, egress)
	}
	return pick(g, nil, ingress, egress, slices.Concat(ingress, egress)) // without types, the API server infers them
}

func countSelected(policy *networkingv1.NetworkPolicy, peers []*peer) int {
	selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
	if err != nil {
		panic(err)
	}
	count := 0
	for _, p := range peers {
		if p.namespace == policy.Namespace && selector.Matches(labels.Set(p.labels)) {
			count++
		}
	}
	return count
}

func (g generator) policyPeers(peers []*peer) []networkingv1.NetworkPolicyPeer {
	picked := several(g, 2, func() networkingv1.NetworkPolicyPeer {
		return pick(g,
			networkingv1.NetworkPolicyPeer{PodSelector: g.podSelector()},
			networkingv1.NetworkPolicyPeer{NamespaceSelector: g.namespaceSelector()},
			networkingv1.NetworkPolicyPeer{NamespaceSelector: g.namespaceSelector(), PodSelector: g.podSelector()},
			networkingv1.NetworkPolicyPeer{IPBlock: g.ipBlock(peers)})
	})
	// kube-router lets the exception of one block override another block of the rule.
	if len(picked) == 2 && isIPBlock(picked[0]) && isIPBlock(picked[1]) {
		return picked[:1]
	}
	return picked
}

func isIPBlock(peer networkingv1.NetworkPolicyPeer) bool { return peer.IPBlock != nil }

func (g generator) policyPorts(mayName bool) []networkingv1.NetworkPolicyPort {
	ports := several(g, 2, g.numberedPolicyPort)
	if mayName && g.sometimes(30) {
		// kube-router opens every port if a rule has only a name and no Pod declares it. Port 1 prevents that.
		ports = append(ports,
			networkingv1.NetworkPolicyPort{Port: ptr.To(intstr.FromString("web"))},
			networkingv1.NetworkPolicyPort{Port: ptr.To(intstr.FromInt(1))})
	}
	return ports
}

func (g generator) ipBlock(peers []*peer) *networkingv1.IPBlock {
	one := pick(g, peers...).ip + "/32"
	return pick(g,
		&networkingv1.IPBlock{CIDR: one},
		&networkingv1.IPBlock{CIDR: controlplane.PodRange, Except: []string{one}},
		&networkingv1.IPBlock{CIDR: "0.0.0.0/0"},
		&networkingv1.IPBlock{CIDR: "198.51.100.0/24"})
}

func (g generator) numberedPolicyPort() networkingv1.NetworkPolicyPort {
	number := func(port int) *intstr.IntOrString { return ptr.To(intstr.FromInt(port)) }
	udp := ptr.To(corev1.ProtocolUDP)
	return pick(g,
		networkingv1.NetworkPolicyPort{Port: number(pick(g, peerPorts...))},
		networkingv1.NetworkPolicyPort{Port: number(pick(g, peerPorts...) - servicePortOffset)},
		networkingv1.NetworkPolicyPort{
			Port: number(pick(g, 8000, 8080, 8081)), EndPort: ptr.To(pick[int32](g, 8089, 8090)),
		},
		networkingv1.NetworkPolicyPort{Port: number(pick(g, 53, 8080)), Protocol: udp},
		networkingv1.NetworkPolicyPort{Protocol: pick(g, udp, ptr.To(corev1.ProtocolTCP))})
}

func (g generator) podSelector() *metav1.LabelSelector {
	return g.selector(map[string][]string{"tier": {"front", "back"}, "stage": {"live", "test"}})
}

func (g generator) namespaceSelector() *metav1.LabelSelector {
	return g.selector(map[string][]string{
		"team": {"red", "green", "blue"}, "env": {"prod"}, corev1.LabelMetadataName: {"red", "blue", "kube-system"},
	})
}

func (g generator) selector(values map[string][]string) *metav1.LabelSelector {
	key := pick(g, slices.Sorted(maps.Keys(values))...)
	value := pick(g, values[key]...)
	other := pick(g, values[key]...)
	selector, err := metav1.ParseToLabelSelector(pick(g,
		"", "", key+"="+value, key+"="+value, key, "!"+key,
		fmt.Sprintf("%s in (%s,%s)", key, value, other), fmt.Sprintf("%s notin (%s)", key, value)))
	if err != nil {
		panic(err)
	}
	return selector
}

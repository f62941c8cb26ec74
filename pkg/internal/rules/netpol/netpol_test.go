package netpol

import (
	"net/netip"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

func meta(namespace, name, pairs string) metav1.ObjectMeta {
	set, _ := labels.ConvertSelectorToLabelsMap(pairs)
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: set}
}

func newPod(namespace, name, pairs, ip string) *corev1.Pod {
	http := corev1.ContainerPort{Name: "http", ContainerPort: 8080, Protocol: corev1.ProtocolTCP}
	return &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: meta(namespace, name, pairs),
		Spec:   corev1.PodSpec{NodeName: "a", Containers: []corev1.Container{{Ports: []corev1.ContainerPort{http}}}},
		Status: corev1.PodStatus{PodIP: ip},
	}
}

func newNamespace(name, pairs string) *corev1.Namespace {
	typed := metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}
	return &corev1.Namespace{TypeMeta: typed, ObjectMeta: meta("", name, pairs)}
}

func emptyPolicy(namespace, name string) *networkingv1.NetworkPolicy {
	typed := metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"}
	return &networkingv1.NetworkPolicy{TypeMeta: typed, ObjectMeta: meta(namespace, name, "")}
}

func newPolicy(t *testing.T, spec string) *networkingv1.NetworkPolicy {
	t.Helper()
	policy := emptyPolicy("shop", "p")
	if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &policy.Spec); err != nil {
		t.Fatal(err)
	}
	return policy
}

func indexOf(objects ...snapshot.Object) *Index {
	read := map[snapshot.Scope]snapshot.Access{snapshot.In(kinds.Pod, ""): {}}
	return New(snapshot.New(snapshot.Contents{Objects: objects, Coverage: read}))
}

var http = Port{8080, corev1.ProtocolTCP}

func TestDecide(t *testing.T) {
	api, db := newPod("shop", "api", "app=api", "10.0.0.1"), newPod("shop", "db", "app=db", "10.0.0.2")
	labelled, unread := newPod("ops", "api", "app=api", "10.0.1.1"), newPod("far", "api", "app=api", "10.0.2.1")
	pending := newPod("shop", "new", "app=api", "")
	onHost := func(node string) *corev1.Pod {
		pod := newPod("shop", "agent", "app=api", "192.168.0.1")
		pod.Spec.HostNetwork = true
		pod.Spec.NodeName = node
		return pod
	}
	from := func(peers string) string { return "ingress: [{from: [" + peers + "]}]" }
	const (
		byLabel     = "{podSelector: {matchLabels: {app: api}}}"
		byTeam      = "{namespaceSelector: {matchLabels: {team: ops}}}"
		internet    = "{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]}}"
		egressToAPI = "policyTypes: [Egress], egress: [{to: [" + byLabel + "]}]"
	)
	for _, test := range []struct {
		name, spec     string
		client, server *corev1.Pod
		direction      Direction
		want           Answer
		says           string
	}{
		{"deny all", "", api, db, Ingress, No, "isolates db and has no ingress rule"},
		{"egress is not the default", "", api, db, Egress, Yes, ""},
		{"egress rules imply egress", "egress: [{ports: [{port: 53}]}]", api, db, Egress, No, "53/TCP, not 8080/TCP"},
		{"rules of a type not listed", "policyTypes: [Ingress], egress: [{ports: [{port: 1}]}]", api, db, Egress, Yes,
			""},
		{"by label", from(byLabel), api, db, Ingress, Yes, ""},
		{"another label", from("{podSelector: {matchLabels: {app: old}}}"), api, db, Ingress, No, "client has app=api"},
		{"another namespace", from(byLabel), labelled, db, Ingress, No, "in namespace ops, not shop"},
		{"by namespace label", from(byTeam), labelled, db, Ingress, Yes, ""},
		{"namespace without it", from(byTeam), api, db, Ingress, No, "namespace shop has no label team"},
		{"namespace not read", from(byTeam), unread, db, Ingress, Maybe, ""},
		{"by namespace name", from("{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: far}}}"),
			unread, db, Ingress, Yes, ""},
		{"named port", "ingress: [{ports: [{port: http}]}]", api, db, Ingress, Yes, ""},
		{"named port, UDP", "ingress: [{ports: [{port: http, protocol: UDP}]}]", api, db, Ingress, No, "http/UDP"},
		{"range", "ingress: [{ports: [{port: 8000, endPort: 8080}]}]", api, db, Ingress, Yes, ""},
		{"the Service's port", "ingress: [{ports: [{port: 80}]}]", api, db, Ingress, No, "the Service's port"},
		{"the Service's address", "egress: [{to: [{ipBlock: {cidr: 10.96.0.0/16}}]}]", api, db, Egress, No,
			"the Service's address"},
		{"block", from("{ipBlock: {cidr: 10.0.0.0/24}}"), api, db, Ingress, Yes, ""},
		{"excepted", from("{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/30]}}"), api, db, Ingress, No, "at 10.0.0.1"},
		{"no address, some block", from("{ipBlock: {cidr: 10.0.0.0/24}}"), pending, db, Ingress, Maybe, ""},
		{"no address, all", from("{ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}}"), pending, db, Ingress, Yes,
			""},
		{"no address, the internet", from(internet), pending, db, Ingress, No, "inside the cluster"},
		{"from its own Node", "", onHost("a"), db, Ingress, Yes, ""},
		{"from another Node", from(byLabel), onHost("b"), db, Ingress, No, "host network"},
		{"from some Node", "", onHost(""), db, Ingress, Maybe, ""},
		{"a host-network server is open", "", api, onHost("b"), Ingress, Yes, ""},
		{"and is not selected as a peer", egressToAPI, db, onHost("a"), Egress, No, "host network"},
	} {
		t.Run(test.name, func(t *testing.T) {
			x := indexOf(newPolicy(t, test.spec), newNamespace("shop", ""), newNamespace("ops", "team=ops"))
			connection := Connection{x.EndOf(test.client, false), x.EndOf(test.server, false), http}
			got := x.Decide(test.direction, connection)
			if got.Answer != test.want || (got.Doubt != "") != (test.want == Maybe) {
				t.Fatalf("got %+v, want %d", got, test.want)
			}
			if test.want != No {
				return
			}
			dialed := Dialed{End{IP: netip.MustParseAddr("10.96.0.7")}, Port{80, corev1.ProtocolTCP}, "db"}
			if summary := x.Explain(test.direction, connection, dialed).Summary; !strings.Contains(summary,
				test.says) {
				t.Errorf("%q does not say %q", summary, test.says)
			}
		})
	}
}

func TestOtherPoliciesCountOnlyWhereTheyMaySelect(t *testing.T) {
	const cilium = "apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, metadata: {name: c, namespace: shop}, "
	const admin = "apiVersion: policy.networking.k8s.io/v1alpha1, kind: AdminNetworkPolicy, metadata: {name: a}, "
	for text, want := range map[string]bool{
		cilium: true,
		cilium + "spec: {endpointSelector: {matchLabels: {app: db}}, ingress: [{}]}":           true,
		cilium + "spec: {endpointSelector: {matchLabels: {app: db}}, egress: [{}]}":            false,
		cilium + "spec: {endpointSelector: {matchLabels: {app: web}}, ingress: [{}]}":          false,
		cilium + "spec: {endpointSelector: {matchLabels: {'k8s:app': db}}}":                    true,
		admin + "spec: {subject: {namespaces: {}}}":                                            true,
		admin + "spec: {subject: {namespaces: {matchLabels: {team: ops}}}}":                    false,
		admin + "spec: {subject: {pods: {podSelector: {matchLabels: {app: web}}}}}":            false,
		"apiVersion: crd.projectcalico.org/v1, kind: GlobalNetworkPolicy, metadata: {name: g}": true,
	} {
		other := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte("{"+text+"}"), other); err != nil {
			t.Fatal(err)
		}
		got := indexOf(other, newNamespace("shop", "")).Other(Ingress, newPod("shop", "db", "app=db", ""))
		if (got != "") != want {
			t.Errorf("%s: got %q, want one: %t", text, got, want)
		}
	}
}

func TestIsVacant(t *testing.T) {
	for peers, want := range map[string]bool{
		"":                  false,
		"{podSelector: {}}": false,
		"{podSelector: {matchLabels: {app: api}}}":                                          false,
		"{podSelector: {matchLabels: {app: old}}}":                                          true,
		"{podSelector: {matchLabels: {app: old}}}, {ipBlock: {cidr: 10.0.0.0/8}}":           false,
		"{podSelector: {matchLabels: {job-name: backup}}}":                                  false,
		"{podSelector: {matchExpressions: [{key: app, operator: In, values: [old, api]}]}}": false,
		"{podSelector: {matchExpressions: [{key: app, operator: In, values: [old, x]}]}}":   true,
		"{podSelector: {matchLabels: {app: old}}, namespaceSelector: {}}":                   false,
		"{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: unread}}}":         false,
	} {
		rule := rulesOf(newPolicy(t, "ingress: [{from: ["+peers+"]}]"), Ingress)[0]
		if got := indexOf(newPod("shop", "api", "app=api", "")).NamesNoPod(rule); got != want {
			t.Errorf("%s: got %t", peers, got)
		}
	}
}

func TestOpeningNeedsALabelThatTellsTheClient(t *testing.T) {
	client, db := newPod("shop", "bare", "", "10.0.0.1"), newPod("shop", "db", "app=db", "10.0.0.2")
	x := indexOf(client, db, newPolicy(t, ""))
	gap := &Gap{Direction: Ingress, Server: "db", Selector: db.Labels}
	gap.Add(Connection{x.EndOf(client, false), x.EndOf(db, false), http})
	if got := x.Open("bare", []*Gap{gap}); got.Policies != nil || !strings.Contains(got.Obstacle, "Pod/bare") {
		t.Errorf("got %+v", got)
	}
}

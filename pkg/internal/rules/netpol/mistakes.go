package netpol

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file recognizes policies that were meant to let a connection through, and fail by one mistake.
// Such a mistake usually stops many clients, and correcting it is a better fix than a new policy for one.

// policiesCompared bounds the search for a mistyped podSelector, which is made for each denial.
const policiesCompared = 50

// Mistyped is a policy that selects no Pod, though it was most likely meant for one.
type Mistyped struct {
	Policy *networkingv1.NetworkPolicy
	// Difference says how its podSelector differs from the Pod's labels.
	Difference string
}

// MeantFor returns the policy that would open a port for a Pod if its podSelector had no typo.
func (x *Index) MeantFor(direction Direction, pod *corev1.Pod, port Port) (mistyped Mistyped, found bool) {
	for _, policy := range lists.First(x.selectingNothing(pod.Namespace), policiesCompared) {
		wanted := selectorOf(&policy.Spec.PodSelector)
		opens := slices.ContainsFunc(rulesOf(policy, direction), func(rule *Rule) bool {
			return rule.covers(port, PortNames(pod, port))
		})
		if opens && appliesTo(policy, direction) && wanted.missesByTypo(pod.Labels) {
			return Mistyped{policy, fmt.Sprintf("selects %s, not %s", wanted, wanted.failing(pod.Labels))}, true
		}
	}
	return Mistyped{}, false
}

// Fact returns the mistake as evidence.
func (m Mistyped) Fact() report.Fact {
	return findings.Fact("policy "+m.Policy.Name, m.Difference+", and so applies to no Pod")
}

func (x *Index) selectingNothing(namespace string) []*networkingv1.NetworkPolicy {
	unused, known := x.unused[namespace]
	if !known {
		all := snapshot.List[*networkingv1.NetworkPolicy](x.snap, kinds.NetworkPolicy, namespace)
		unused = lists.Filter(all, func(policy *networkingv1.NetworkPolicy) bool {
			return !x.hasMatch(namespace, selectorOf(&policy.Spec.PodSelector))
		})
		x.unused[namespace] = unused
	}
	return unused
}

func (s selector) missesByTypo(labels map[string]string) bool {
	failing := lists.Filter(s, func(r requirement) bool { return !holds(r, labels) })
	return len(failing) == 1 && isTypo(failing[0], labels)
}

// Repair is a change to one existing object that lets denied connections through.
type Repair struct {
	Summary string
	Object  snapshot.Object
	Patch   fixes.Patch
	Warning string
	// After is the index as it would be with the change.
	After *Index
}

// Repairs returns the changes that may let the connections of a gap through. The caller must try each on its After.
func (x *Index) Repairs(gap *Gap) []Repair {
	var repairs []Repair
	subject, peer := gap.First.Sides(gap.Direction)
	isolation := x.Isolating(gap.Direction, subject.Pod)
	if _, label, found := x.missingLabel(isolation, gap.First, peer); found {
		repairs = append(repairs, x.labelNamespace(peer.Pod.Namespace, label))
	}
	if gap.Direction == Egress && slices.Equal(gap.Ports, []Port{{Number: 53, Protocol: corev1.ProtocolUDP}}) {
		repairs = append(repairs, x.addUDP(isolation, gap.First)...)
	}
	return repairs
}

// missingLabel finds a rule that would match a peer if the peer's namespace had one more label. The value of
// that label must be the namespace's name. Any other label may be meant for a different namespace.
func (x *Index) missingLabel(isolation Isolation, connection Connection, peer End) (*Rule, requirement, bool) {
	if !peer.selectable() {
		return nil, requirement{}, false
	}
	name := peer.Pod.Namespace
	rules := isolation.rulesNaming(x.keysOfEnd(peer), connection.Server.Pod, connection.Port)
	for _, rule := range first(rules, maxRulesCompared) {
		for _, listed := range rule.Peers {
			namesIt := func(r requirement) bool { return !isNegative(r) && slices.Contains(r.Values, name) }
			label, found := lists.Find(listed.namespaces, namesIt)
			if !found || label.Key == corev1.LabelMetadataName || !listed.pods.matches(peer.Pod.Labels) {
				continue
			}
			labels, known := x.namespaceLabels(name)
			if _, has := labels[label.Key]; known && !has {
				return rule, equals(label.Key, name), true
			}
		}
	}
	return nil, requirement{}, false
}

func (x *Index) labelNamespace(name string, label requirement) Repair {
	namespace := snapshot.Get[snapshot.Object](x.snap, kinds.Namespace, "", name)
	labels := map[string]string{label.Key: name}
	maps.Copy(labels, namespace.GetLabels())
	after := *x
	after.relabeled = map[string]map[string]string{name: labels}
	return Repair{
		Summary: fmt.Sprintf("Give namespace %s the label %s=%s, by which policies select it.", name, label.Key, name),
		Object:  namespace, Patch: fixes.Merge(name, "metadata", "labels", label.Key), After: &after,
		Warning: "Every policy that selects this label will then apply to the namespace.",
	}
}

// addUDP finds a rule that allows DNS over TCP only. A port without a protocol is TCP, so this is a common mistake.
func (x *Index) addUDP(isolation Isolation, query Connection) []Repair {
	overTCP := Port{Number: query.Port.Number, Protocol: corev1.ProtocolTCP}
	for _, rule := range first(isolation.RulesFor(query.Server.Pod, overTCP), maxRulesCompared) {
		if slices.ContainsFunc(rule.Ports, isWide) || x.admits(rule, query.Server).Answer != Yes {
			continue
		}
		port := networkingv1.NetworkPolicyPort{
			Protocol: ptr.To(corev1.ProtocolUDP), Port: ptr.To(intstr.FromInt32(query.Port.Number)),
		}
		changed := rule.Policy.DeepCopy()
		changed.Spec.Egress[rule.position].Ports = append(changed.Spec.Egress[rule.position].Ports, port)
		ports := []string{"spec", "egress", strconv.Itoa(rule.position), "ports"}
		return []Repair{{
			Summary: fmt.Sprintf("Add 53/UDP to the rule of NetworkPolicy/%s that allows 53/TCP.", changed.Name),
			Object:  rule.Policy, Patch: fixes.AppendTo(ports, port),
			After: x.With([]*networkingv1.NetworkPolicy{changed}),
		}}
	}
	return nil
}

// workloadsCompared bounds the search of MeantBy, which is made for each rule that names no Pod.
const workloadsCompared = 200

// MeantBy is for a rule that names no Pod. It returns a workload in the policy's namespace that the rule
// would match without a typo in one label's value, or nil.
func (x *Index) MeantBy(rule *Rule) *snapshot.Workload {
	for _, workload := range lists.First(x.snap.Namespace(rule.Policy.Namespace).Workloads(), workloadsCompared) {
		labels := LabelsOf(workload)
		for _, peer := range rule.Peers {
			if peer.NamespaceSelector == nil && peer.pods.missesByTypo(labels) {
				return workload
			}
		}
	}
	return nil
}

// isTypo does not count a difference in digits, because web-1 and web-2 are different on purpose.
func isTypo(r requirement, labels map[string]string) bool {
	const shortest = 3
	if !isEquality(r) {
		return false
	}
	wanted, has := spelling.Fold(r.Values[0]), spelling.Fold(labels[r.Key])
	letters := func(text string) string { return strings.Trim(text, "0123456789") }
	oneOff := spelling.Distance(wanted, has) == 1 && letters(wanted) != letters(has)
	return len(has) >= shortest && (wanted == has || oneOff)
}

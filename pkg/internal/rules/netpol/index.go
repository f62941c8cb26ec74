package netpol

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/text/lists"
)

// policySet finds the policies of one namespace and direction that select a Pod, without visiting the
// others. It is as fast for a thousand policies that select the Pod as for one.
type policySet struct {
	// everyone is the group that asks for no label, or nil.
	everyone *group
	byKey    map[indexKey][]*group
	known    map[*corev1.Pod]Isolation
	// last is the last Pod that was looked up. The Pods of a workload come together, and have the same labels.
	last *corev1.Pod
}

// group is the policies whose podSelectors require the same labels. They differ only in the labels that they
// exclude, and few policies exclude any.
type group struct {
	position int
	wants    selector
	policies []*networkingv1.NetworkPolicy
	excluded map[indexKey][]*networkingv1.NetworkPolicy

	rules []*Rule
	all   ruleIndex
	// byPeer indexes each rule by labels. A Pod must have one of them to be a peer of the rule. The rules
	// that require no label are under the zero key.
	byPeer map[indexKey]*ruleIndex
}

// ruleIndex finds the rules that may cover a port.
type ruleIndex struct {
	// byPort has the rules that name single ports, and wide the first few and those with a range or any port.
	byPort map[portKey][]*Rule
	wide   []*Rule
}

type portKey struct {
	port     intstr.IntOrString
	protocol corev1.Protocol
}

func newPolicySet(policies []*networkingv1.NetworkPolicy, direction Direction) *policySet {
	var groups []*group
	bySelector := map[string]*group{}
	for _, policy := range policies {
		if !appliesTo(policy, direction) {
			continue
		}
		whole := selectorOf(&policy.Spec.PodSelector)
		wants := lists.Filter(whole, func(r requirement) bool { return !isNegative(r) })
		key := wants.String()
		if bySelector[key] == nil {
			bySelector[key] = &group{position: len(groups), wants: wants, byPeer: map[indexKey]*ruleIndex{}}
			groups = append(groups, bySelector[key])
		}
		bySelector[key].add(policy, lists.Filter(whole, isNegative), direction)
	}
	return &policySet{everyone: bySelector[""], byKey: indexByRarestKey(groups), known: map[*corev1.Pod]Isolation{}}
}

// appliesTo fills in the API's default, which a manifest lacks.
func appliesTo(policy *networkingv1.NetworkPolicy, direction Direction) bool {
	if len(policy.Spec.PolicyTypes) == 0 {
		return direction == Ingress || len(policy.Spec.Egress) > 0
	}
	return slices.Contains(policy.Spec.PolicyTypes, direction)
}

func (g *group) add(policy *networkingv1.NetworkPolicy, negative selector, direction Direction) {
	g.policies = append(g.policies, policy)
	for _, r := range negative {
		for _, m := range keysOfRequirement(r) {
			g.excluded = appendAt(g.excluded, m, policy)
		}
	}
	for _, rule := range rulesOf(policy, direction) {
		g.rules = append(g.rules, rule)
		g.all.add(rule)
		for _, m := range keysOfPeers(rule) {
			if g.byPeer[m] == nil {
				g.byPeer[m] = &ruleIndex{}
			}
			g.byPeer[m].add(rule)
		}
	}
}

func (x *ruleIndex) add(rule *Rule) {
	// Most groups have a rule or two, and a map for those would cost more than the policy itself.
	const few = 4
	if len(x.wide) < few || len(rule.Ports) == 0 || slices.ContainsFunc(rule.Ports, isWide) {
		x.wide = append(x.wide, rule)
		return
	}
	for _, port := range rule.Ports {
		x.byPort = appendAt(x.byPort, portKey{*port.Port, protocolOf(port)}, rule)
	}
}

// keysOfPeers returns the keys of one label that each peer asks for.
func keysOfPeers(rule *Rule) []indexKey {
	var keys []indexKey
	for _, peer := range rule.Peers {
		wants := lists.Filter(peer.pods, func(r requirement) bool { return !isNegative(r) })
		if len(wants) == 0 {
			return []indexKey{{}}
		}
		keys = append(keys, keysOfRequirement(wants[len(wants)-1])...)
	}
	if len(rule.Peers) == 0 {
		return []indexKey{{}}
	}
	return keys
}

// appendAt appends to an entry of a map that may be nil.
func appendAt[K comparable, V any](into map[K][]V, key K, value V) map[K][]V {
	if into == nil {
		into = map[K][]V{}
	}
	into[key] = append(into[key], value)
	return into
}

// indexByRarestKey indexes each group by the requirement that the fewest other groups share.
func indexByRarestKey(groups []*group) map[indexKey][]*group {
	uses := map[indexKey]int{}
	for _, g := range groups {
		for _, r := range g.wants {
			for _, m := range keysOfRequirement(r) {
				uses[m]++
			}
		}
	}
	shared := func(r requirement) (sum int) {
		for _, m := range keysOfRequirement(r) {
			sum += uses[m]
		}
		return sum
	}
	var byKey map[indexKey][]*group
	for _, g := range groups {
		if len(g.wants) == 0 {
			continue
		}
		rarest := slices.MinFunc(g.wants, func(a, b requirement) int { return cmp.Compare(shared(a), shared(b)) })
		for _, m := range keysOfRequirement(rarest) {
			byKey = appendAt(byKey, m, g)
		}
	}
	return byKey
}

func (s *policySet) selecting(pod *corev1.Pod) Isolation {
	if s.everyone == nil && len(s.byKey) == 0 {
		return nil
	}
	if isolation, known := s.known[pod]; known {
		return isolation
	}
	if s.last != nil && maps.Equal(pod.Labels, s.last.Labels) {
		return s.known[s.last]
	}
	s.last = pod
	keys := keysOfLabels(pod.Labels)
	var candidates []*group
	if s.everyone != nil {
		candidates = append(candidates, s.everyone)
	}
	for _, m := range keys {
		candidates = append(candidates, s.byKey[m]...)
	}
	slices.SortFunc(candidates, func(a, b *group) int { return cmp.Compare(a.position, b.position) })
	var isolation Isolation
	for _, g := range candidates {
		if !g.wants.matches(pod.Labels) {
			continue
		}
		if except := g.excludedBy(keys); len(except) < len(g.policies) {
			isolation = append(isolation, part{g, except})
		}
	}
	s.known[pod] = slices.Clip(isolation)
	return s.known[pod]
}

func (g *group) excludedBy(keys []indexKey) map[*networkingv1.NetworkPolicy]bool {
	if len(g.excluded) == 0 {
		return nil
	}
	except := map[*networkingv1.NetworkPolicy]bool{}
	for _, m := range keys {
		for _, policy := range g.excluded[m] {
			except[policy] = true
		}
	}
	return except
}

package netpol

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/text/lists"
)

// policySet finds the policies of one namespace and direction that select a Pod,
// without visiting the others. A thousand that all select it cost as much as one.
type policySet struct {
	// everyone is the group that asks for no label, or nil.
	everyone *group
	byMark   map[mark][]*group
	known    map[*corev1.Pod]Isolation
}

// group is the policies whose podSelectors ask for the same labels. They differ
// only in the labels that they rule out, which few have.
type group struct {
	position int
	wants    selector
	policies []*networkingv1.NetworkPolicy
	rulesOut map[mark][]*networkingv1.NetworkPolicy

	rules []*Rule
	all   ruleIndex
	// byPeer files each rule under labels of which a Pod needs one to be its peer.
	// The rules that ask for no label are under the zero mark.
	byPeer map[mark]*ruleIndex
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
			bySelector[key] = &group{position: len(groups), wants: wants, byPeer: map[mark]*ruleIndex{}}
			groups = append(groups, bySelector[key])
		}
		bySelector[key].add(policy, lists.Filter(whole, isNegative), direction)
	}
	return &policySet{everyone: bySelector[""], byMark: fileByRarestMark(groups), known: map[*corev1.Pod]Isolation{}}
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
		for _, m := range marksOf(r) {
			g.rulesOut = file(g.rulesOut, m, policy)
		}
	}
	for _, rule := range rulesOf(policy, direction) {
		g.rules = append(g.rules, rule)
		g.all.add(rule)
		for _, m := range peerMarks(rule) {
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
		x.byPort = file(x.byPort, portKey{*port.Port, protocolOf(port)}, rule)
	}
}

// peerMarks returns the marks of one label that each peer asks for.
func peerMarks(rule *Rule) []mark {
	var marks []mark
	for _, peer := range rule.Peers {
		wants := lists.Filter(peer.pods, func(r requirement) bool { return !isNegative(r) })
		if len(wants) == 0 {
			return []mark{{}}
		}
		marks = append(marks, marksOf(wants[len(wants)-1])...)
	}
	if len(rule.Peers) == 0 {
		return []mark{{}}
	}
	return marks
}

// file appends to an entry of a map that may be nil.
func file[K comparable, V any](into map[K][]V, key K, value V) map[K][]V {
	if into == nil {
		into = map[K][]V{}
	}
	into[key] = append(into[key], value)
	return into
}

// fileByRarestMark files each group under the requirement that the fewest others share.
func fileByRarestMark(groups []*group) map[mark][]*group {
	uses := map[mark]int{}
	for _, g := range groups {
		for _, r := range g.wants {
			for _, m := range marksOf(r) {
				uses[m]++
			}
		}
	}
	shared := func(r requirement) (sum int) {
		for _, m := range marksOf(r) {
			sum += uses[m]
		}
		return sum
	}
	var byMark map[mark][]*group
	for _, g := range groups {
		if len(g.wants) == 0 {
			continue
		}
		rarest := slices.MinFunc(g.wants, func(a, b requirement) int { return cmp.Compare(shared(a), shared(b)) })
		for _, m := range marksOf(rarest) {
			byMark = file(byMark, m, g)
		}
	}
	return byMark
}

func (s *policySet) selecting(pod *corev1.Pod) Isolation {
	if s.everyone == nil && len(s.byMark) == 0 {
		return nil
	}
	if isolation, known := s.known[pod]; known {
		return isolation
	}
	marks := marksOn(pod.Labels)
	var candidates []*group
	if s.everyone != nil {
		candidates = append(candidates, s.everyone)
	}
	for _, m := range marks {
		candidates = append(candidates, s.byMark[m]...)
	}
	slices.SortFunc(candidates, func(a, b *group) int { return cmp.Compare(a.position, b.position) })
	var isolation Isolation
	for _, g := range candidates {
		if !g.wants.matches(pod.Labels) {
			continue
		}
		if except := g.ruledOutBy(marks); len(except) < len(g.policies) {
			isolation = append(isolation, part{g, except})
		}
	}
	s.known[pod] = slices.Clip(isolation)
	return s.known[pod]
}

func (g *group) ruledOutBy(marks []mark) map[*networkingv1.NetworkPolicy]bool {
	if len(g.rulesOut) == 0 {
		return nil
	}
	except := map[*networkingv1.NetworkPolicy]bool{}
	for _, m := range marks {
		for _, policy := range g.rulesOut[m] {
			except[policy] = true
		}
	}
	return except
}

package netpol

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// Isolation is the policies that select one Pod in one direction. It is empty if the Pod is open.
type Isolation []part

type part struct {
	*group
	except map[*networkingv1.NetworkPolicy]bool
}

// Count returns the number of policies.
func (i Isolation) Count() (count int) {
	for _, p := range i {
		count += len(p.policies) - len(p.except)
	}
	return count
}

// Sample returns the first few policies.
func (i Isolation) Sample(most int) []*networkingv1.NetworkPolicy {
	var sample []*networkingv1.NetworkPolicy
	for _, p := range i {
		for _, policy := range p.policies {
			if len(sample) == most {
				return sample
			}
			if !p.except[policy] {
				sample = append(sample, policy)
			}
		}
	}
	return sample
}

// Rules yields all rules.
func (i Isolation) Rules() iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		for _, p := range i {
			for _, rule := range p.rules {
				if !p.except[rule.Policy] && !yield(rule) {
					return
				}
			}
		}
	}
}

// RulesFor yields the rules that cover a port of a server, whatever peers they
// name. The server is nil if it is no Pod. A rule may come twice.
func (i Isolation) RulesFor(server *corev1.Pod, port Port) iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		names := PortNames(server, port)
		for _, p := range i {
			if !p.yieldCovering(&p.all, port, names, yield) {
				return
			}
		}
	}
}

// rulesNaming is RulesFor without the rules that cannot name a peer with these keys.
func (i Isolation) rulesNaming(keys []indexKey, server *corev1.Pod, port Port) iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		names := PortNames(server, port)
		for _, p := range i {
			for _, m := range keys {
				if rules := p.byPeer[m]; rules != nil && !p.yieldCovering(rules, port, names, yield) {
					return
				}
			}
		}
	}
}

// yieldCovering yields the rules of an index that cover a port, and reports whether more are wanted.
func (p part) yieldCovering(index *ruleIndex, port Port, names []string, yield func(*Rule) bool) bool {
	candidates := [][]*Rule{index.wide, index.byPort[portKey{intstr.FromInt32(port.Number), port.Protocol}]}
	for _, name := range names {
		candidates = append(candidates, index.byPort[portKey{intstr.FromString(name), port.Protocol}])
	}
	for _, rules := range candidates {
		for _, rule := range rules {
			if !p.except[rule.Policy] && rule.covers(port, names) && !yield(rule) {
				return false
			}
		}
	}
	return true
}

// Opens reports whether some rule covers a port of a server.
func (i Isolation) Opens(server *corev1.Pod, port Port) bool {
	for range i.RulesFor(server, port) {
		return true
	}
	return false
}

// PortNames returns the names under which a Pod declares a port.
func PortNames(pod *corev1.Pod, port Port) []string {
	if pod == nil {
		return nil
	}
	var names []string
	for _, container := range snapshot.LongRunning(&pod.Spec) {
		for _, declared := range container.Ports {
			if declared.Name != "" && (Port{declared.ContainerPort, declared.Protocol}) == port {
				names = append(names, declared.Name)
			}
		}
	}
	return names
}

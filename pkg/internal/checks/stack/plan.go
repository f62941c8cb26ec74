package stack

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// isPlanned is false for AutoOps, which has versions of its own and watches older clusters.
func (m *member) isPlanned() bool { return m.id.Product != eck.AutoOps }

// plan takes the whole stack through each stop before any of it goes on, since
// the other products work with Elasticsearch of the next major only from there.
func plan(stack []*member, target semver.Version) *report.Plan {
	result := &report.Plan{Target: target.String(), Steps: []report.PlanStep{}, Blockers: []string{}}
	stack = lists.Filter(stack, (*member).isPlanned)
	at := map[*member]semver.Version{}
	var stops semver.Versions
	for _, m := range stack {
		lowest := m.lowest(unfinished)
		if reason := m.forbids(target); reason != "" {
			result.Blockers = append(result.Blockers, reason)
		} else if lowest != nil {
			at[m] = *lowest
			stops = append(stops, stopsBetween(*lowest, target)...)
		}
		if m.resource != nil && m.resource.PausedBy() != "" && !same(lowest, &target) {
			result.Blockers = append(result.Blockers, fmt.Sprintf("%s is paused by %s.", m.ref, m.resource.PausedBy()))
		}
	}
	result.Blockers = append(result.Blockers, awaitedOutside(stack, target)...)
	semver.Sort(stops)
	ordered := inUpgradeOrder(stack)
	for _, stop := range append(slices.CompactFunc(stops, semver.Version.EQ), target) {
		for _, m := range ordered {
			from, planned := at[m]
			if !planned || from.GE(stop) {
				continue
			}
			to := m.notBelowSpec(stop, target)
			step := report.PlanStep{Resource: m.ref, From: from.String(), To: to.String(), Stop: to.NE(target)}
			if len(result.Blockers) == 0 {
				m.instruct(&step, from, to)
			}
			result.Steps = append(result.Steps, step)
			at[m] = to
		}
	}
	return result
}

// awaitedOutside names what a plan leaves out and ECK would wait for, so that a gate would never open.
func awaitedOutside(stack []*member, target semver.Version) []string {
	var blockers []string
	for _, m := range stack {
		if m.resource == nil || m.id.Product == eck.Elasticsearch || same(m.lowest(unfinished), &target) {
			continue
		}
		for _, ref := range m.resource.References() {
			if ref.Target.Name == "" || includes(stack, ref.Target) {
				continue
			}
			version, passes := m.referencedVersion(ref)
			if passes || parse(version) == nil || eck.Allows(version, target.String()) {
				continue
			}
			blocker := fmt.Sprintf("ECK would hold %s back for %s, which is at %s and not in this plan. "+
				"Plan them together: name both, or use -A.", m.ref, m.describeTarget(ref), version)
			if !slices.Contains(blockers, blocker) {
				blockers = append(blockers, blocker)
			}
		}
	}
	return blockers
}

// noteLeftBehind names the resources outside a plan that refer to one in it, and would stay at an older release.
func noteLeftBehind(all, planned []*member, target semver.Version) {
	for _, m := range all {
		lowest := m.lowest(unfinished)
		if m.resource == nil || !m.isPlanned() || lowest == nil || slices.Contains(planned, m) {
			continue
		}
		refers := slices.ContainsFunc(m.resource.References(), func(ref eck.Reference) bool {
			return includes(planned, ref.Target)
		})
		if refers && !eck.Allows(lowest.String(), target.String()) {
			m.snap.Note(fmt.Sprintf("%s refers to what this plan upgrades, and would stay at %s. Plan them together.",
				m.ref, lowest))
		}
	}
}

func includes(stack []*member, id eck.ID) bool {
	return slices.ContainsFunc(stack, func(m *member) bool { return m.id == id })
}

// notBelowSpec raises a stop to the version that is on its way already, since
// a step back from there would be refused.
func (m *member) notBelowSpec(stop, target semver.Version) semver.Version {
	for _, underWay := range []*semver.Version{m.desired, m.highest()} {
		if underWay != nil && underWay.GT(stop) && underWay.LE(target) {
			stop = *underWay
		}
	}
	return stop
}

// inUpgradeOrder sorts by kind, and within a kind puts what is referred to first:
// a monitoring cluster, a Fleet Server. Without ECK, masters come after the other nodes.
func inUpgradeOrder(stack []*member) []*member {
	byKind := slices.SortedStableFunc(slices.Values(stack), func(a, b *member) int {
		return cmp.Or(a.rank()-b.rank(), a.masterRank()-b.masterRank())
	})
	byID := map[eck.ID]*member{}
	for _, m := range stack {
		byID[m.id] = m
	}
	var ordered []*member
	seen := map[*member]bool{}
	var visit func(m *member)
	visit = func(m *member) {
		if m == nil || seen[m] {
			return
		}
		seen[m] = true
		if m.resource != nil {
			for _, ref := range m.resource.References() {
				visit(byID[ref.Target])
			}
		}
		ordered = append(ordered, m)
	}
	for _, m := range byKind {
		visit(m)
	}
	return ordered
}

// masterRank is 1 for a workload outside ECK whose nodes say that they are masters.
func (m *member) masterRank() int {
	if m.workload == nil {
		return 0
	}
	if _, roles := eck.ChartNode(&m.holders[0].pod.Spec); slices.Contains(roles, "master") {
		return 1
	}
	return 0
}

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

// stop is a version that the whole stack reaches before any of it goes on.
type stop struct {
	version semver.Version
	// open is true if only the minor is known, and the user has yet to choose a release of it.
	open bool
}

// planner works out the steps to a target.
type planner struct {
	*report.Plan
	target semver.Version
	// via are the releases that the user chose to stop at, in order.
	via semver.Versions
	// at is where the steps so far leave each member.
	at map[*member]stop
}

// plan takes the whole stack through each stop before any of it goes on, since
// the other products work with Elasticsearch of the next major only from there.
func plan(stack []*member, rows map[*member]report.Resource, options Options) *report.Plan {
	p := planner{
		Plan:   &report.Plan{Target: options.Target.String(), Steps: []report.PlanStep{}, Blockers: []string{}},
		target: *options.Target, via: options.Via, at: map[*member]stop{},
	}
	stack = inUpgradeOrder(lists.Filter(stack, (*member).isPlanned))
	for _, m := range stack {
		if reason := m.whyNoPlan(options); reason != "" {
			p.Blockers = append(p.Blockers, reason)
			continue
		}
		if lowest := m.lowest(unfinished); lowest != nil {
			p.at[m] = stop{version: *lowest}
		}
		if reason := m.mustBeFixedFirst(rows[m], p.target); reason != "" {
			p.Blockers = append(p.Blockers, reason)
		}
	}
	p.Blockers = append(p.Blockers, dependenciesOutside(stack, p.target)...)
	for _, next := range p.stops(options.TargetIsOpen) {
		for _, m := range stack {
			p.bring(m, next)
		}
	}
	if slices.ContainsFunc(p.Steps, func(step report.PlanStep) bool { return step.Command != "" }) {
		p.Warnings = options.Commands.Warnings()
	}
	return p.Plan
}

// stops returns the releases that the user chose, the minors that must be passed besides, and the target.
func (p *planner) stops(targetIsOpen bool) []stop {
	var stops []stop
	chosen := append(slices.Clone(p.via), p.target)
	for _, version := range chosen {
		stops = append(stops, stop{version, targetIsOpen && version.EQ(p.target)})
	}
	for _, start := range p.at {
		from := start.version
		for _, to := range chosen {
			if from.LT(to) {
				stops = append(stops, minorsBetween(from, to)...)
				from = to
			}
		}
	}
	// Of two equal stops, the one that the user chose stays.
	slices.SortStableFunc(stops, func(a, b stop) int { return a.version.Compare(b.version) })
	return slices.CompactFunc(stops, func(a, b stop) bool { return a.version.EQ(b.version) })
}

func minorsBetween(from, to semver.Version) []stop {
	return lists.Map(stopsBetween(from, to), func(version semver.Version) stop { return stop{version, true} })
}

// isUpgradingWithin reports whether the spec already asks for a higher version, which is not past a limit.
func (m *member) isUpgradingWithin(limit semver.Version) bool {
	lowest := m.lowest(unfinished)
	return lowest != nil && m.desired != nil && m.desired.GT(*lowest) && m.desired.LE(limit)
}

// bring adds the steps that take a member to a stop.
func (p *planner) bring(m *member, next stop) {
	from, planned := p.at[m]
	if !planned || from.version.GE(next.version) {
		return
	}
	// An upgrade that has been asked for ends first: ECK refuses a step back from it.
	if m.isUpgradingWithin(p.target) && from.version.LT(*m.desired) {
		p.add(m, stop{version: *m.desired})
		if m.desired.GE(next.version) {
			return
		}
	}
	p.add(m, next)
}

func (p *planner) add(m *member, to stop) {
	from := p.at[m]
	step := report.PlanStep{
		Resource: m.ref, From: from.version.String(), To: to.version.String(),
		Stop: to.version.NE(p.target), Open: to.open,
	}
	if len(p.Blockers) == 0 {
		p.instruct(m, &step, from, to)
	}
	p.Steps = append(p.Steps, step)
	p.at[m] = to
}

// whyNoPlan returns why the member cannot go by the chosen releases to the target, or "".
func (m *member) whyNoPlan(options Options) string {
	if reason := m.whyNotTo(*options.Target); reason != "" {
		return reason
	}
	from := m.highest()
	for _, stop := range options.Via {
		if from != nil && isOutOfOrder(*from, stop) {
			return m.whyNotTo(stop)
		}
	}
	// ECK delays such a product until Elasticsearch has the next major version, so the product would skip the
	// stop.
	if m.isUpgradingWithin(*options.Target) && len(stopsBetween(*m.lowest(unfinished), *m.desired)) > 0 {
		return fmt.Sprintf("%s asks for %s, and would skip a stop. Set it back to %s first.",
			m.ref, m.desired, m.lowest(unfinished))
	}
	return ""
}

// mustBeFixedFirst returns what makes it unsafe to start an upgrade now, or "".
func (m *member) mustBeFixedFirst(row report.Resource, target semver.Version) string {
	arrived := same(m.lowest(unfinished), &target)
	switch {
	case len(m.withOtherImage()) > 0:
		return fmt.Sprintf("%s runs another version than its spec.version says. Make its image agree first.", m.ref)
	case arrived && !m.runs(eck.Elasticsearch):
		return ""
	case !arrived && m.resource != nil && m.resource.PausedBy() != "":
		return fmt.Sprintf("%s is paused by %s.", m.ref, m.resource.PausedBy())
	case row.Condition == report.ConditionStuck || row.Condition == report.ConditionUnhealthy:
		return fmt.Sprintf("%s is %s. Fix that first: an upgrade cannot be undone.", m.ref, row.Condition)
	}
	return ""
}

// dependenciesOutside names the resources that ECK would wait for, and that are not in the plan.
// A step would then never end.
func dependenciesOutside(stack []*member, target semver.Version) []string {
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
			if passes || parseVersion(version) == nil || eck.Allows(version, target.String()) {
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

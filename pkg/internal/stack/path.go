package stack

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/report"
)

// gateways are the lowest versions from which Elasticsearch may go to each major.
var gateways = map[uint64]semver.Version{
	7: {Major: 6, Minor: 8},
	8: {Major: 7, Minor: 17},
	9: {Major: 8, Minor: 18},
}

// stopsBetween returns the versions that an upgrade must pass through.
func stopsBetween(from, to semver.Version) []semver.Version {
	var stops []semver.Version
	from.Pre = nil
	for major, stop := range gateways {
		if from.Major < major && major <= to.Major && from.LT(stop) {
			stops = append(stops, stop)
		}
	}
	semver.Sort(stops)
	return stops
}

// unsupportedPath checks the upgrade that spec.version asks for.
func (m *member) unsupportedPath() []report.Finding {
	from := cmp.Or(m.lowest(unfinished), parse(m.resource.Reported()))
	if m.desired == nil || from == nil {
		return nil
	}
	finding := report.Finding{
		Code: report.UnsupportedUpgradePath, Severity: report.SeverityError, Objects: []report.Object{m.ref},
		Evidence: []string{"running: " + from.String(), "spec.version: " + m.desired.String()},
	}
	stops := stopsBetween(*from, *m.desired)
	switch {
	case m.desired.LT(*from) && m.resource.Object.GetAnnotations()[eck.AllowDowngrade] != "true":
		finding.Message = fmt.Sprintf("ECK does not downgrade from %s to %s.", from, m.desired)
		finding.Fix = &report.Fix{Summary: fmt.Sprintf("Set spec.version back to %s or later.", from)}
	case len(stops) > 0 && m.id.Product == eck.Elasticsearch:
		finding.Message = fmt.Sprintf("Elasticsearch cannot go from %s straight to %s.", from, m.desired)
		finding.Fix = &report.Fix{Summary: fmt.Sprintf("Upgrade to %d.%d or a later %d.x first.", stops[0].Major, stops[0].Minor, stops[0].Major)}
	case m.forbids(*m.desired) != "" && m.id.Product == eck.EnterpriseSearch:
		finding.Message = m.forbids(*m.desired)
	default:
		return nil
	}
	return []report.Finding{finding}
}

// forbids returns why no sequence of upgrades takes the member to a version, or "".
func (m *member) forbids(target semver.Version) string {
	if m.ref.Kind == eck.EnterpriseSearch.Name() && target.Major >= 9 {
		return fmt.Sprintf("%s cannot go to %s: Enterprise Search ends with 8.x.", m.ref, target)
	}
	for _, h := range m.holders {
		if unfinished(h) && h.version != nil && h.version.GT(target) {
			return fmt.Sprintf("%s already runs %s, and %s would be a downgrade.", m.ref, h.version, target)
		}
	}
	return ""
}

// plan takes the whole stack through each stop before any of it goes on, since
// the other products work with Elasticsearch of the next major only from there.
func plan(stack []*member, target semver.Version) *report.Plan {
	result := &report.Plan{Target: target.String(), Steps: []report.PlanStep{}, Blockers: []string{}}
	at := map[*member]semver.Version{}
	var stops semver.Versions
	for _, m := range stack {
		lowest := m.lowest(unfinished)
		if reason := m.forbids(target); reason != "" {
			result.Blockers = append(result.Blockers, reason)
		} else if lowest != nil {
			at[m], stops = *lowest, append(stops, stopsBetween(*lowest, target)...)
		}
		if m.resource != nil && m.resource.PausedBy() != "" && !same(lowest, &target) {
			result.Blockers = append(result.Blockers, fmt.Sprintf("%s is paused by %s.", m.ref, m.resource.PausedBy()))
		}
	}
	semver.Sort(stops)
	for _, to := range append(slices.CompactFunc(stops, semver.Version.EQ), target) {
		for _, m := range inUpgradeOrder(stack) {
			if from, ok := at[m]; ok && from.LT(to) {
				result.Steps = append(result.Steps, report.PlanStep{Resource: m.ref, From: from.String(), To: to.String(), Stop: to.NE(target)})
				at[m] = to
			}
		}
	}
	return result
}

// inUpgradeOrder sorts by kind, and within a kind puts what is referred to first:
// a monitoring cluster, a Fleet Server.
func inUpgradeOrder(stack []*member) []*member {
	byKind := slices.SortedStableFunc(slices.Values(stack), func(a, b *member) int { return a.rank() - b.rank() })
	var ordered []*member
	seen := map[*member]bool{}
	var visit func(m *member)
	visit = func(m *member) {
		if seen[m] {
			return
		}
		seen[m] = true
		if m.resource != nil {
			for _, ref := range m.resource.References() {
				for _, target := range lists.Filter(byKind, func(other *member) bool { return other.id == ref.Target }) {
					visit(target)
				}
			}
		}
		ordered = append(ordered, m)
	}
	for _, m := range byKind {
		visit(m)
	}
	return ordered
}

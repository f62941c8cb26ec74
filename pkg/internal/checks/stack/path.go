package stack

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// unsupportedPath checks the change of version that spec.version asks for.
func (m *member) unsupportedPath() []problem {
	replaced := m.snap.ReplacedVersions[m.id.Key()]
	from := cmp.Or(parseVersion(replaced), m.lowest(unfinished), parseVersion(m.resource.Reported()))
	if m.desired == nil || from == nil {
		return nil
	}
	var message string
	var fix *report.Fix
	switch {
	case m.desired.LT(*from) && m.isDeployed() && !m.hasStartedAbove(*m.desired):
		return m.refusedRollback() // status.version counts a Pod that never started
	case m.desired.LT(*from) && !m.resource.AllowsDowngrade():
		message = fmt.Sprintf("ECK does not downgrade from %s to %s.", from, m.desired)
		fix = advice(fmt.Sprintf("Set spec.version back to %s or later.", from))
	case m.desired.LT(*from) && m.id.Product == eck.Elasticsearch:
		message = fmt.Sprintf("Elasticsearch has run at %s, and does not start with that data at %s.", from, m.desired)
		fix = advice("Keep spec.version at " + from.String() + ". To go back, restore a snapshot into a new cluster.")
	case m.hasNoSuchVersion(*m.desired) != "":
		finding := m.problem(report.UnsupportedUpgradePath, m.hasNoSuchVersion(*m.desired))
		finding.Fix = advice("Keep spec.version at 8.x, or remove the resource.")
		return one(finding)
	case m.id.Product != eck.Elasticsearch:
		return nil
	case !isOneStep(*from, *m.desired):
		message, fix = whyNotOneStep(*from, *m.desired)
		if m.isDeployed() && !isOutOfOrder(*from, *m.desired) {
			fix.Warnings = []string{eck.DowngradeWarning}
		}
	default:
		if major, unknown := unknownMajor(*from, *m.desired); unknown {
			m.snap.Note(fmt.Sprintf(
				"The upgrade of %s was not checked: the rules of %d.x are not known.", m.ref, major))
		}
		return m.refusedRollback()
	}
	finding := m.problem(report.UnsupportedUpgradePath, message,
		findings.Fact("running", from.String()), findings.Fact("spec.version", m.desired.String()))
	finding.Fix = fix
	return one(finding)
}

// hasStartedAbove reports whether a later version may have run. If there are no Pods, it assumes so.
func (m *member) hasStartedAbove(version semver.Version) bool {
	return len(m.pods()) == 0 || slices.ContainsFunc(m.pods(), func(h holder) bool {
		return h.version != nil && h.version.GT(version) && isReady(h)
	})
}

// whyNotOneStep explains why Elasticsearch cannot be upgraded directly from one version to another.
func whyNotOneStep(from, to semver.Version) (string, *report.Fix) {
	if isOutOfOrder(from, to) {
		return fmt.Sprintf("Elasticsearch cannot go from %s to %s, which is the older release.", from, to),
			advice("Go to 9.1 or later.")
	}
	return fmt.Sprintf("Elasticsearch cannot go from %s straight to %s.", from, to),
		advice(fmt.Sprintf("Upgrade to %s first. `versions --target %s` says how to choose the release.",
			firstStop(from, to), to))
}

func firstStop(from, to semver.Version) string {
	if stops := stopsBetween(from, to); len(stops) > 0 {
		return minor(stops[0]) + ".x"
	}
	return fmt.Sprintf("%d.x", majors[slices.IndexFunc(majors, func(major uint64) bool { return major > from.Major })])
}

// refusedRollback reports a spec that went back after a Pod had reached the next
// major. The operator then stops before it touches the StatefulSets.
func (m *member) refusedRollback() []problem {
	newer := lists.Filter(m.holders, func(h holder) bool {
		return unfinished(h) && h.version != nil && h.version.Major > m.desired.Major
	})
	pods := lists.Filter(newer, func(h holder) bool { return h.pod != nil })
	if len(pods) == 0 || m.resource.AllowsDowngrade() || m.id.Product != eck.Elasticsearch {
		return nil
	}
	reached := pods[0].version
	finding := m.problem(report.UnsupportedUpgradePath,
		fmt.Sprintf("ECK refuses to go back to %s while a Pod is at %s.", m.desired, reached),
		findings.Fact("at "+reached.String(), prose.Few(names(pods))))
	finding.Reason = report.ReasonRollbackRefused
	finding.Objects = append(finding.Objects, refs(newer)...)
	if sets := lists.Filter(newer, func(h holder) bool { return h.pod == nil }); len(sets) > 0 {
		finding.Facts = append(finding.Facts, findings.Factf("templates", "%s would bring back %s with any new Pod",
			prose.List(names(sets)), reached))
	}
	if condition := m.resource.Condition(eck.ReconciliationComplete); condition.False && !m.resource.Lags() {
		finding.Facts = append(finding.Facts, quoted("ECK says", condition.Message))
		finding.Since = condition.Since
	}
	if slices.ContainsFunc(pods, isReady) {
		finding.Fix = advice(fmt.Sprintf("A node has started at %s, and its data cannot go back. "+
			"Finish that upgrade, or restore a snapshot into a new cluster.", reached))
		return one(finding)
	}
	finding.Fix = m.annotate(fmt.Sprintf("If no node has ever started at %s, let ECK go back.", reached),
		eck.AllowDowngrade, "true")
	finding.Fix.Warnings = append(finding.Fix.Warnings, fmt.Sprintf("A node that did start there will not boot at %s "+
		"with its data. Remove the annotation afterwards.", m.desired))
	return one(finding)
}

// hasNoSuchVersion returns a message if the product ended before a version. Otherwise it returns "".
func (m *member) hasNoSuchVersion(version semver.Version) string {
	if m.runs(eck.EnterpriseSearch) && version.Major >= 9 {
		return fmt.Sprintf("%s cannot go to %s: Enterprise Search ends with 8.x.", m.ref, version)
	}
	return ""
}

// whyNotTo returns why no sequence of upgrades takes the member to a version, or "".
func (m *member) whyNotTo(target semver.Version) string {
	if reason := m.hasNoSuchVersion(target); reason != "" {
		return reason
	}
	lowest, highest := m.lowest(unfinished), m.highest()
	if lowest == nil {
		return ""
	}
	hasStartedAbove := func(h holder) bool { return h.version != nil && h.version.GT(target) && eck.HasStarted(h.pod) }
	if highest.GT(target) && m.isDeployed() && len(m.pods()) > 0 && !slices.ContainsFunc(m.pods(), hasStartedAbove) {
		return fmt.Sprintf("No Pod of %s is running at %s. If none ever has, set spec.version to %s. %s",
			m.ref, highest, target, eck.DowngradeWarning)
	}
	if highest.GT(target) {
		return fmt.Sprintf("%s already runs %s, and %s would be a downgrade.", m.ref, highest, target)
	}
	if major, unknown := unknownMajor(*lowest, target); unknown {
		return fmt.Sprintf("The upgrade path of %s from %s to %s is not known: this plugin has no rules for %d.x.",
			m.ref, lowest, target, major)
	}
	for _, from := range []*semver.Version{lowest, highest, m.desired} {
		if m.keepsData() && from != nil && isOutOfOrder(*from, target) {
			return fmt.Sprintf("%s cannot go from %s to %s, which is the older release. Go to 9.1 or later.",
				m.ref, from, target)
		}
	}
	switch {
	case m.resource == nil || m.desired == nil:
	case m.desired.GT(target):
		return fmt.Sprintf("%s already asks for %s, and %s would be a downgrade.", m.ref, m.desired, target)
	case m.id.Product == eck.Elasticsearch && !isOneStep(*lowest, *m.desired):
		return fmt.Sprintf("%s asks for %s, which it cannot reach from %s. Fix that first.", m.ref, m.desired, lowest)
	}
	return ""
}

// keepsData reports whether the product keeps data in the format of its version.
func (m *member) keepsData() bool {
	return m.runs(eck.Elasticsearch) || m.runs(eck.Kibana)
}

package stack

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// report is the member's row in `versions`.
func (m *member) report(options Options) report.Resource {
	lowest := m.lowest(anyHolder)
	row := report.Resource{
		Kind: m.ref.Kind, Namespace: m.ref.Namespace, Name: m.ref.Name,
		Lowest: text(lowest), LowestLive: text(m.lowest(m.isRunning)), Desired: text(m.desired),
		Pods: countVersions(m.pods()), WantedPods: m.wantedPods(), ReadyPods: len(lists.Filter(m.holders, isReady)),
		HeldBy: refs(m.holdersAt(lowest)), State: m.state(options.Previous),
	}
	var found []report.Finding
	if m.workload != nil {
		row.Workload = ptr.To(m.workload.Ref)
		m.noteUnversionedImage()
	} else {
		found = m.labelFindings()
		row.NodeSets = m.nodeSets()
	}
	if m.resource != nil {
		row.Desired = m.resource.Desired()
		row.Reported = m.resource.Reported()
		row.Health = m.resource.Health()
		row.Operator = m.operatorSays()
	}
	held := m.heldBack()
	if len(held) > 0 {
		row.State = report.UpgradeStateHeldBack
	}
	found = slices.Concat(found, held, m.obstacles(row.State), m.againstBounds(options))
	cluster := m.ask(options.Ask)
	row.Cluster = describeCluster(cluster)
	found = append(found, m.againstCluster(cluster, found, options.Min)...)
	if options.Ask || !m.snap.Live {
		dropHintsToAsk(found)
	}
	row.Findings = findings.ArrangeIn(m.snap, found, options.Ignore)
	return row
}

func (m *member) isRunning(h holder) bool {
	return h.pod != nil && h.pod.Status.Phase == corev1.PodRunning && !m.snap.IsUndeployed(h.pod)
}

func (m *member) noteUnversionedImage() {
	if h, found := lists.Find(m.holders, func(h holder) bool { return h.version == nil }); found {
		m.snap.Note(fmt.Sprintf("Image %s names no version, so it does not count for %s.", h.source, m.ref))
	}
}

func countVersions(pods []holder) []report.VersionCount {
	var versions semver.Versions
	for _, h := range pods {
		if h.version != nil {
			versions = append(versions, *h.version)
		}
	}
	semver.Sort(versions)
	counts := []report.VersionCount{}
	for i, version := range versions {
		if i == 0 || version.NE(versions[i-1]) {
			counts = append(counts, report.VersionCount{Version: version.String()})
		}
		counts[len(counts)-1].Count++
	}
	return counts
}

// wantedPods goes by the spec of the resource, and else by the workloads.
func (m *member) wantedPods() int {
	if !m.podsRead { // none would seem to exist
		return 0
	}
	if m.isDeployed() {
		if wanted, known := m.resource.WantedPods(); known {
			return wanted
		}
		m.tryWorkloads()
	}
	wanted := 0
	for _, w := range m.workloads() {
		wanted += w.Wanted
	}
	return wanted
}

func (m *member) lacksPods() bool { return len(m.pods()) < m.wantedPods() }

func (m *member) allReady() bool { return !m.lacksPods() && lists.Every(m.pods(), isReady) }

// state leaves finished Pods aside: one that lingers is no upgrade in progress.
func (m *member) state(previous []report.Resource) report.UpgradeState {
	lowest := m.lowest(unfinished)
	switch {
	case lowest != nil && !same(lowest, m.highest()):
		return report.UpgradeStateUpgrading
	case lowest != nil && m.desired != nil && !same(lowest, m.desired):
		return report.UpgradeStateUpgrading
	case !m.allReady() && (m.justReplaced() || slices.ContainsFunc(previous, m.wasUpgrading)):
		return report.UpgradeStateUpgrading
	case lowest == nil:
		return report.UpgradeStateUnknown
	case m.lacksPods():
		return report.UpgradeStateIncomplete
	case m.desired == nil && m.workload == nil: // an upgrade may have been asked for
		return report.UpgradeStateUnknown
	}
	return report.UpgradeStateSteady
}

func (m *member) wasUpgrading(row report.Resource) bool {
	isMember := row.Kind == m.ref.Kind && row.Namespace == m.ref.Namespace && row.Name == m.ref.Name &&
		ptr.Deref(row.Workload, report.Object{}).Kind == m.workloadKind()
	return isMember && row.State == report.UpgradeStateUpgrading
}

func (m *member) againstBounds(options Options) []report.Finding {
	var found []report.Finding
	if lowest := m.lowest(anyHolder); options.Min != nil && lowest != nil && lowest.LT(*options.Min) {
		found = append(found, report.Finding{
			Code: report.BelowMinimumVersion, Severity: report.SeverityError, Objects: refs(m.holdersAt(lowest)),
			Message: fmt.Sprintf("%s is below the minimum, %s.", lowest, options.Min),
		})
	}
	if options.Target != nil && m.isPlanned() {
		if reason := m.forbids(*options.Target); reason != "" {
			found = append(found, m.finding(report.UnsupportedUpgradePath, reason))
		}
	}
	return found
}

package stack

import (
	"fmt"
	"slices"
	"time"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// report is the member's row in `versions`.
func (m *member) report(options Options) report.Resource {
	m.asks = options.Ask
	m.connectionFaults = options.OnTheWay[m.id]
	lowest := m.lowest(anyHolder)
	assessed := m.assess(options.Previous)
	row := report.Resource{
		Kind: m.ref.Kind, Namespace: m.ref.Namespace, Name: m.ref.Name,
		Lowest: versionText(lowest), LowestLive: versionText(m.lowestLive()), Desired: versionText(m.desired),
		Pods: countVersions(m.pods()), WantedPods: m.wantedPods(), ReadyPods: len(lists.Filter(m.holders, isReady)),
		HeldBy: refs(m.holdersAt(lowest)), State: assessed.state,
	}
	var found []problem
	if m.workload != nil {
		row.Workload = ptr.To(m.workload.Ref)
	} else {
		found = m.labelFindings()
		row.NodeSets = m.nodeSets()
	}
	if m.resource != nil {
		row.Desired = m.resource.Desired()
		row.Reported = m.resource.Reported()
		row.Health = m.resource.Health()
		row.Phase = m.resource.Phase()
		row.Operator = m.operatorSays()
	}
	cluster := m.ask(options.Ask)
	row.Cluster = describeCluster(cluster)
	found = slices.Concat(found, assessed.waiting, assessed.problems, m.againstCluster(cluster, options.Min))
	found = slices.DeleteFunc(found, func(p problem) bool { return slices.Contains(options.Ignore, p.Code) })
	row.Condition = m.condition(row.State, found)
	found = slices.Concat(found, m.belowMinimum(options.Min), m.againstTarget(options))
	row.Findings = findings.ArrangeIn(m.snap, asFindings(found), options.Ignore)
	return row
}

func (m *member) isRunning(h holder) bool {
	return h.pod != nil && h.pod.Status.Phase == corev1.PodRunning && !m.snap.IsUndeployed(h.pod)
}

// lowestLive returns the lowest version that runs. Where an image contradicts its label, the image counts.
func (m *member) lowestLive() *semver.Version {
	running := lists.Map(lists.Filter(m.holders, m.isRunning), func(h holder) holder {
		if m.hasOtherImage(h) {
			h.version = m.imageOf(h).version
		}
		return h
	})
	return lowestOf(running)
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

// belowMinimum applies --min. An image that contradicts its label counts too, since it is what runs.
func (m *member) belowMinimum(least *semver.Version) []problem {
	m.noteUnknownVersion(least != nil)
	if least == nil {
		return nil
	}
	lowest := m.lowest(anyHolder)
	below := m.holdersAt(lowest)
	for _, h := range m.withOtherImage() {
		if running := m.imageOf(h).version; running.LT(*lowest) {
			lowest = running
			below = []holder{h}
		}
	}
	if lowest == nil || lowest.GE(*least) {
		return nil
	}
	message := fmt.Sprintf("%s is below the minimum, %s.", lowest, least)
	return one(m.warningOn(below, report.BelowMinimumVersion, message).with(missesBound))
}

// noteUnknownVersion says that something has no version. A check of the minimum must not pass then.
func (m *member) noteUnknownVersion(isGate bool) {
	h, found := lists.Find(m.holders, func(h holder) bool { return h.version == nil })
	switch {
	case !found:
	case isGate && m.workload != nil:
		m.snap.CouldNotCheck("the version of "+m.ref.String(), "its image names none")
	case isGate && m.isPlanned():
		m.snap.CouldNotCheck("the version of "+m.ref.String(), h.object.GetName()+" has no version label")
	case m.workload != nil:
		m.snap.Note(fmt.Sprintf("Image %s names no version, so it does not count for %s.", h.source, m.ref))
	}
}

// againstTarget reports a member that no plan can take to the target.
func (m *member) againstTarget(options Options) []problem {
	if options.Target == nil || !m.isPlanned() {
		return nil
	}
	if reason := m.whyNoPlan(options); reason != "" {
		return one(m.problem(report.UnsupportedUpgradePath, reason).with(missesBound))
	}
	return nil
}

// upgradeWindow is how long after the last Pod was replaced we still count a failure as part of the upgrade.
const upgradeWindow = 24 * time.Hour

// state ignores finished Pods. One that was never deleted does not mean that an upgrade is in progress.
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

// justReplaced reports whether an upgrade is unfinished though no old Pod is left.
// Kibana, and Elasticsearch with one or two masters, replace all their Pods at once.
func (m *member) justReplaced() bool {
	if m.resource == nil || m.desired == nil || m.resource.Object.GetGeneration() == 1 { // it was never edited
		return false
	}
	// status.version lags for a moment after the last old Pod has gone. A finished Pod can also keep it low.
	reported := parseVersion(m.resource.Reported())
	if reported != nil && reported.LT(*m.desired) && len(m.holdersAt(reported)) == 0 {
		return true
	}
	if m.id.Product == eck.Elasticsearch {
		return m.lastPodIsNotBack()
	}
	if slices.ContainsFunc(m.holders, isReady) && m.lasted(m.lastPodChange(), podDelay) {
		return false
	}
	m.snap.Want(snapshot.In(kinds.Deployment, m.ref.Namespace))
	m.snap.Want(snapshot.In(kinds.ReplicaSet, m.ref.Namespace))
	return slices.ContainsFunc(m.workloads(), func(w *snapshot.Workload) bool {
		n := len(w.ReplicaSets)
		if n < 2 || m.lasted(w.ReplicaSets[n-1].GetCreationTimestamp().Time, upgradeWindow) {
			return false
		}
		before := parseVersion(snapshot.AsWorkload(w.ReplicaSets[n-2]).Template.Labels[m.id.Product.VersionLabel()])
		return before != nil && before.LT(*m.desired)
	})
}

// lastPodIsNotBack reports whether the last Pod of an upgrade is not ready yet. The condition
// RunningDesiredVersion becomes true when that Pod is created, so it is the unready Pod that was created at that
// time.
func (m *member) lastPodIsNotBack() bool {
	changedAt := m.resource.Condition(eck.RunningDesiredVersion).Since
	// The condition also becomes true in a new cluster.
	started := m.started()
	if changedAt.Sub(started) < operatorDelay || m.lasted(changedAt, upgradeWindow) {
		return false
	}
	isOriginal := func(h holder) bool { return h.pod.CreationTimestamp.Sub(started).Abs() < operatorDelay }
	if slices.ContainsFunc(m.pods(), isOriginal) { // an upgrade would have replaced it
		return false
	}
	return !m.lasted(changedAt, podDelay) || slices.ContainsFunc(m.pods(), func(h holder) bool {
		return !isReady(h) && h.pod.CreationTimestamp.Sub(changedAt).Abs() < operatorDelay
	})
}

// started returns when the operator first made something for an Elasticsearch.
func (m *member) started() time.Time {
	var first time.Time
	for _, h := range m.holders {
		made := h.object.GetCreationTimestamp().Time
		if h.pod == nil && (first.IsZero() || made.Before(first)) {
			first = made
		}
	}
	return latest(first, m.resource.Object.GetCreationTimestamp().Time)
}

package stack

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/rules/esapi"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// againstCluster compares the Pods with what Elasticsearch says.
func (m *member) againstCluster(cluster *esapi.Cluster, least *semver.Version) []problem {
	switch {
	case cluster == nil:
		return nil
	case cluster.NoMaster:
		return m.withoutMaster()
	case cluster.Nodes == nil:
		return m.unassignedShards(cluster)
	}
	// ECK names each node after its Pod.
	versions := map[string]*semver.Version{}
	for _, node := range cluster.Nodes.ByID {
		versions[node.Name] = parseVersion(node.Version)
	}
	found := append(m.unassignedShards(cluster), m.nodesBelow(cluster.Nodes, least)...)
	var joined, absent []holder
	for _, h := range m.pods() {
		if _, has := versions[h.pod.Name]; has {
			joined = append(joined, h)
		} else {
			absent = append(absent, h)
		}
	}
	switch {
	case len(joined) == 0 && len(absent) > 0:
		m.snap.Note(fmt.Sprintf("No node of %s has the name of a Pod, so the two were not compared.", m.ref))
	case cluster.Nodes.Header.Failed > 0 && len(absent) > 0:
		m.snap.Note(fmt.Sprintf("%s of %s did not answer, so which Pods have joined is not known.",
			prose.Count(cluster.Nodes.Header.Failed, "node"), m.ref))
	default:
		found = append(found, m.notJoined(absent, len(versions))...)
	}
	return append(found, m.mislabeled(joined, versions)...)
}

func (m *member) withoutMaster() []problem {
	finding := m.problem(report.NodeNotJoined, m.ref.String()+" has no master: no node that was asked knows of one.")
	finding.Reason = report.ReasonNoMaster
	finding.effect = fails
	if m.hasPodInTransition() { // as when a single master restarts
		finding.effect = informs
	}
	finding.Fix = advice("More than half of the master-eligible nodes must run, and reach each other on port 9300.")
	masters := lists.Filter(m.pods(), holder.isMaster)
	if len(masters) > 0 {
		finding.Facts = []report.Fact{findings.Factf("master-eligible", "%s; %d ready",
			prose.Few(names(masters)), len(lists.Filter(masters, isReady)))}
		first := masters[0].pod
		finding.Fix.InvestigateLine = m.commands.Logs(m.ref.Namespace, first.Name, m.id.Product.Container, false)
	}
	return one(finding)
}

// notJoined leaves out Pods that are starting, and those that fail before Elasticsearch runs.
func (m *member) notJoined(absent []holder, nodes int) []problem {
	absent = lists.Filter(absent, func(h holder) bool {
		state := podstate.Of(m.snap, h.pod)
		return m.isRunning(h) && (state.Code == "" || state.FailsOnReadinessAlone() && !state.Starting)
	})
	if len(absent) == 0 {
		return nil
	}
	finding := m.problem(report.NodeNotJoined, fmt.Sprintf("%s %s not joined the cluster.",
		prose.Few(names(absent)), prose.Agree(len(absent), "runs, and has", "run, and have")),
		findings.Factf("in the cluster", "%s, for %s", prose.Count(nodes, "node"), prose.Count(len(m.pods()), "Pod")))
	if slices.ContainsFunc(absent, isReady) {
		finding.Facts = append(finding.Facts,
			findings.Fact("readiness", "still passes, so requests are sent there"))
	}
	finding.effect = fails
	finding.Objects = append(finding.Objects, refs(absent)...)
	finding.Fix = &report.Fix{
		Summary: "It may not reach the masters on port 9300, or its volume may be from another cluster. " +
			"Its log says which of the two it is.",
		InvestigateLine: m.commands.Logs(m.ref.Namespace, absent[0].pod.Name, m.id.Product.Container, false),
	}
	return one(finding)
}

func (m *member) mislabeled(joined []holder, versions map[string]*semver.Version) []problem {
	wrong := lists.Filter(joined, func(h holder) bool {
		running := versions[h.pod.Name]
		// An archive asks Elasticsearch minutes after it lists the Pods, and a roll goes on meanwhile.
		rolledSince := !m.snap.Live && same(running, m.desired)
		return running != nil && h.version != nil && running.FinalizeVersion() != h.version.FinalizeVersion() &&
			!rolledSince
	})
	if len(wrong) == 0 {
		return nil
	}
	first := wrong[0]
	finding := m.problem(report.NodeVersionMismatch,
		fmt.Sprintf("Node %s runs %s; the label of its Pod says %s.",
			first.pod.Name, versions[first.pod.Name], first.version),
		findings.Fact("image", m.imageOf(first).reference),
		findings.Fact("Pods", prose.Few(names(wrong))))
	finding.effect = warns
	finding.Objects = refs(wrong)
	finding.Fix = advice("Make the image and spec.version agree. ECK uses the label for its upgrade order and checks.")
	return one(finding)
}

// nodesBelow applies --min to what really runs, where the labels pass it.
func (m *member) nodesBelow(nodes *esapi.Nodes, least *semver.Version) []problem {
	if labeled := m.lowest(anyHolder); least == nil || labeled != nil && labeled.LT(*least) {
		return nil
	}
	for _, node := range nodes.Sorted() {
		if running := parseVersion(node.Version); running != nil && running.LT(*least) {
			message := fmt.Sprintf("Node %s runs %s, which is below the minimum, %s.", node.Name, running, least)
			return one(m.problem(report.BelowMinimumVersion, message).with(missesBound))
		}
	}
	return nil
}

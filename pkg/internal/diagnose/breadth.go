package diagnose

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

func selectorTooBroad(s *subject) []report.Finding {
	receiving := s.receiving()
	return slices.Concat(s.catchesJobs(receiving), s.spansClusters(receiving), s.catchesDataNodes(receiving))
}

func (s *subject) tooBroad(message string, intruders []*corev1.Pod, fix *report.Fix, evidence ...string) []report.Finding {
	return one(report.Finding{
		Code: report.SelectorTooBroad, Severity: report.SeverityWarning, Message: message, Objects: s.with(snapshot.Refs(intruders)...), Fix: fix,
		Evidence: slices.Concat([]string{s.selectorEvidence()}, evidence, []string{"also selected: " + prose.Few(snapshot.Names(intruders))}),
	})
}

// narrowed returns the selector with more labels.
func (s *subject) narrowed(more map[string]string) map[string]string {
	selector := maps.Clone(s.service.Spec.Selector)
	maps.Copy(selector, more)
	return selector
}

func (s *subject) catchesJobs(receiving []*corev1.Pod) []report.Finding {
	jobs, servers := lists.Filter(receiving, isJobPod), s.servers()
	if len(jobs) == 0 || len(servers) == 0 || isJobPod(servers[0]) {
		return nil
	}
	_, names := workloadRefs(s.namespace.WorkloadsOf(jobs))
	fix := advice("Give the servers a label that the Job lacks, and select that too.")
	if key := s.labelOnlyOf(servers, jobs); key != "" {
		value := servers[0].Labels[key]
		fix = s.patchSelector(fmt.Sprintf("Also select %s=%s, which only the servers have.", key, value), s.narrowed(map[string]string{key: value}))
	}
	return s.tooBroad(fmt.Sprintf("The selector also catches %s, which takes a share of the traffic.", prose.Few(names)), jobs, fix)
}

// labelOnlyOf returns the key of a lasting label that all servers have and no other Pod.
func (s *subject) labelOnlyOf(servers, others []*corev1.Pod) string {
	backers := s.backers()
	// Without its template, a label may be one that a webhook adds.
	unseen := slices.ContainsFunc(s.namespace.WorkloadsOf(servers), func(w *snapshot.Workload) bool { return w.Template == nil })
	for _, key := range slices.Sorted(maps.Keys(servers[0].Labels)) {
		value := servers[0].Labels[key]
		has := func(pod *corev1.Pod) bool { return pod.Labels[key] == value }
		lasting := value != "" && !changesWithRelease(key, value) && !tellsPeersApart(key, value) && (!unseen || partKeys[keyName(key)] || isNameKey(key)) &&
			!slices.ContainsFunc(backers, func(w *snapshot.Workload) bool { return w.Template.Labels[key] != value })
		if lasting && len(lists.Filter(servers, has)) == len(servers) && !slices.ContainsFunc(others, has) {
			return key
		}
	}
	return ""
}

func (s *subject) spansClusters(receiving []*corev1.Pod) []report.Finding {
	var clusters []string
	for _, pod := range receiving {
		if name := pod.Labels[eck.ClusterLabel]; name != "" && !slices.Contains(clusters, name) {
			clusters = append(clusters, name)
		}
	}
	ownCluster := s.owned != nil && s.owned.Owner.Product == eck.Elasticsearch
	if ownCluster && len(clusters) > 0 && !slices.Contains(clusters, s.owned.Owner.Name) {
		clusters = append(clusters, s.owned.Owner.Name)
	}
	if len(clusters) < 2 {
		return nil
	}
	slices.Sort(clusters)
	meant, fix := clusters[0], advice("Add "+eck.ClusterLabel+" to the selector, for the cluster that is meant.")
	var evidence []string
	if ownCluster {
		meant = s.owned.Owner.Name
		evidence = []string{"in " + s.owned.Owner.String() + ": a selector replaces ECK's own, and is not added to it"}
		fix = s.patchSelector("Select only cluster "+meant+".", s.narrowed(map[string]string{eck.ClusterLabel: meant}))
	}
	others := lists.Filter(receiving, func(pod *corev1.Pod) bool { return pod.Labels[eck.ClusterLabel] != meant })
	return s.tooBroad("The selector spans the Elasticsearch clusters "+prose.Few(clusters)+", so a request may reach either.", others, fix, evidence...)
}

// catchesDataNodes is the trap in the usual selector for coordinating nodes:
// a node with only tier roles has node-data=false too.
func (s *subject) catchesDataNodes(receiving []*corev1.Pod) []report.Finding {
	selector := s.service.Spec.Selector
	if selector[eck.RolePrefix+"data"] != "false" || len(eck.Roles(selector)) > 0 {
		return nil
	}
	noTiers := map[string]string{}
	holdsData := func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(eck.Tiers, func(tier string) bool { return pod.Labels[eck.RolePrefix+tier] == "true" })
	}
	dataNodes := lists.Filter(receiving, holdsData)
	if len(dataNodes) == 0 {
		return nil
	}
	for _, tier := range eck.Tiers {
		if _, labelled := dataNodes[0].Labels[eck.RolePrefix+tier]; labelled {
			noTiers[eck.RolePrefix+tier] = "false"
		}
	}
	fix := advice("There is no coordinating node. Add a node set with node.roles: [], then select it by " + eck.StatefulSetLabel + ".")
	if len(dataNodes) < len(receiving) {
		fix = s.patchSelector("Rule out the data tiers too.", s.narrowed(noTiers))
	}
	return s.tooBroad("The selector asks for nodes without data and gets data nodes: a node with only tier roles has node-data=false.",
		dataNodes, fix, nodeSetEvidence(nodeSetsOf(s.namespace, dataNodes))...)
}

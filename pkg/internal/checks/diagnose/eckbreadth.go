package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file finds selectors that catch the wrong Elasticsearch nodes.

func spansClusters(f *facts, receiving []*corev1.Pod) []report.Finding {
	var clusters []string
	for _, pod := range receiving {
		if name := pod.Labels[eck.ClusterLabel]; name != "" {
			clusters = append(clusters, name)
		}
	}
	hasOwnCluster := f.owned != nil && f.owned.Owner.Product == eck.Elasticsearch
	if hasOwnCluster && len(clusters) > 0 {
		clusters = append(clusters, f.owned.Owner.Name)
	}
	slices.Sort(clusters)
	clusters = slices.Compact(clusters)
	if len(clusters) < 2 {
		return nil
	}
	meant := clusters[0]
	fix := advice("Add " + eck.ClusterLabel + " to the selector, for the cluster that is meant.")
	var evidence []report.Fact
	if hasOwnCluster {
		meant = f.owned.Owner.Name
		evidence = append(evidence,
			findings.Fact("in "+f.owned.Owner.String(), "a selector replaces ECK's own, and is not added to it"))
		selector := narrowed(f, map[string]string{eck.ClusterLabel: meant})
		fix = patchSelector(f, "Select only cluster "+meant+".", selector)
	}
	others := lists.Filter(receiving, func(pod *corev1.Pod) bool { return pod.Labels[eck.ClusterLabel] != meant })
	message := "The selector spans the Elasticsearch clusters " + prose.Few(clusters) +
		", so a request may reach either."
	return tooBroad(f, message, others, fix, evidence...)
}

// catchesDataNodes is the trap in the usual selector for coordinating nodes:
// a node with only tier roles has node-data=false too.
func catchesDataNodes(f *facts, receiving []*corev1.Pod) []report.Finding {
	selector := f.service.Spec.Selector
	if selector[eck.RolePrefix+"data"] != "false" || len(eck.Roles(selector)) > 0 {
		return nil
	}
	dataNodes := lists.Filter(receiving, func(pod *corev1.Pod) bool { return hasTier(pod.Labels) })
	if len(dataNodes) == 0 {
		return nil
	}
	noTiers := map[string]string{}
	for _, tier := range eck.Tiers {
		if _, labelled := dataNodes[0].Labels[eck.RolePrefix+tier]; labelled {
			noTiers[eck.RolePrefix+tier] = "false"
		}
	}
	fix := advice("There is no coordinating node. Add a node set with node.roles: [], then select it by " +
		eck.StatefulSetLabel + ".")
	if len(dataNodes) < len(receiving) {
		fix = patchSelector(f, "Rule out the data tiers too.", narrowed(f, noTiers))
	}
	const message = "The selector asks for nodes without data and gets data nodes: " +
		"a node with only tier roles has node-data=false."
	return tooBroad(f, message, dataNodes, fix, nodeSetFacts(nodeSetsOf(f.namespace, dataNodes))...)
}

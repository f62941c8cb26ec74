package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// nodeSet is Elasticsearch nodes with the same roles.
type nodeSet struct {
	workload *snapshot.Workload
	labels   map[string]string
}

func hasTier(labels map[string]string) bool {
	return slices.ContainsFunc(eck.Tiers, func(tier string) bool { return eck.HasRoleLabel(labels, tier) })
}

func nodeSetsOf(namespace *snapshot.Namespace, pods []*corev1.Pod) []nodeSet {
	var sets []nodeSet
	for _, pod := range pods {
		w := namespace.WorkloadOf(pod)
		if !slices.ContainsFunc(sets, func(set nodeSet) bool { return set.workload == w }) {
			sets = append(sets, nodeSet{w, pod.Labels})
		}
	}
	return sets
}

func nodeSetFacts(sets []nodeSet) []report.Fact {
	return lists.Map(sets, func(set nodeSet) report.Fact {
		roles := lists.Map(eck.Roles(set.labels), func(role string) string { return "node-" + role })
		text := cmp.Or(strings.Join(roles, ", "), "no roles (coordinating)")
		if len(roles) >= len(eck.AllRoles())-1 {
			text = "every role"
		}
		return findings.Factf(set.workload.Ref.Name, "%s; %s", text, podSummary(set.workload.Pods))
	})
}

func noNodeWithRole(f *facts) []report.Finding {
	asked, rest := map[string]string{}, map[string]string{}
	for key, value := range f.service.Spec.Selector {
		if role, ok := strings.CutPrefix(key, eck.RolePrefix); ok {
			asked["node-"+role] = value
		} else {
			rest[key] = value
		}
	}
	if len(asked) == 0 {
		return nil
	}
	if len(rest) == 0 {
		rest = map[string]string{eck.TypeLabel: eck.Elasticsearch.Type}
	}
	sets := nodeSetsOf(f.namespace, f.namespace.PodsMatching(rest))
	for _, w := range f.namespace.TemplatesMatching(rest) {
		if len(w.Pods) == 0 {
			sets = append(sets, nodeSet{w, w.Template.Labels})
		}
	}
	if len(sets) == 0 { // the fault is in the other labels
		return nil
	}
	finding := report.Finding{
		Code: report.NoNodeWithRole, Severity: errorIf(f.hasEmptyPort), Objects: f.with(),
		Message: "No Elasticsearch node has " + prose.Labels(asked) + ".",
		Facts:   nodeSetFacts(sets),
		Fix:     advice("Add a node set with these roles, or select one that exists."),
	}
	for _, set := range sets {
		finding.Objects = append(finding.Objects, set.workload.Ref)
	}
	if absent := absentRoleLabels(f.service.Spec.Selector, sets); len(absent) > 0 {
		finding.Facts = append(finding.Facts, absent...)
		finding.Fix = advice("Take the labels that these nodes lack out of the selector. " +
			`An absent label does not match "false".`)
	}
	if why, fix := equivalentRole(f, sets); why != "" {
		finding.Message += " " + why
		finding.Fix = cmp.Or(fix, finding.Fix)
	}
	return one(finding)
}

func absentRoleLabels(selector map[string]string, sets []nodeSet) []report.Fact {
	var evidence []report.Fact
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		role, isRole := strings.CutPrefix(key, eck.RolePrefix)
		if !isRole || slices.ContainsFunc(sets, func(set nodeSet) bool { return set.labels[key] != "" }) {
			continue
		}
		why := "ECK has no such label; the roles are " + strings.Join(eck.AllRoles(), ", ")
		if since := eck.RoleSince(role); since != "" {
			version := sets[0].labels[eck.Elasticsearch.VersionLabel()]
			why = fmt.Sprintf("absent on these nodes (%s); it needs stack %s and a recent ECK", version, since)
		}
		evidence = append(evidence, findings.Fact("node-"+role, why))
	}
	return evidence
}

// tiersByUse puts first the tiers that clients most often want.
var tiersByUse = []string{"data_hot", "data_content", "data_warm", "data_cold", "data_frozen"}

// equivalentRole suggests a tier in place of the role `data`, or the reverse. No other role labels can replace
// each other.
func equivalentRole(f *facts, sets []nodeSet) (why string, fix *report.Fix) {
	selector := f.service.Spec.Selector
	if eck.HasRoleLabel(selector, "data") {
		dataSets := lists.Filter(sets, func(set nodeSet) bool { return hasTier(set.labels) })
		if len(dataSets) == 0 {
			return "", nil
		}
		// A tier stands for `data` only if every data node has it.
		tier, found := lists.Find(tiersByUse, func(tier string) bool {
			return lists.Every(dataSets, func(set nodeSet) bool { return eck.HasRoleLabel(set.labels, tier) })
		})
		if found {
			fix = swapRole(f, sets, "data", tier)
		}
		const noLabel = "Select one tier, or make a Service for each. No single label covers all these data nodes."
		return "A node with only tier roles has node-data=false.", cmp.Or(fix, advice(noLabel))
	}
	tier, asksForTier := lists.Find(eck.Tiers, func(tier string) bool { return eck.HasRoleLabel(selector, tier) })
	hasDataRole := func(set nodeSet) bool { return eck.HasRoleLabel(set.labels, "data") }
	if asksForTier && slices.ContainsFunc(sets, hasDataRole) {
		const servesAll = "A node with the role data serves every tier, but is not labeled for any."
		return servesAll, swapRole(f, sets, tier, "data")
	}
	return "", nil
}

// swapRole returns a patch that selects one role in place of another, or nil if that is not safe.
func swapRole(f *facts, sets []nodeSet, from, to string) *report.Fix {
	fixed := narrowed(f, map[string]string{eck.RolePrefix + to: "true"})
	delete(fixed, eck.RolePrefix+from)
	reached, found := lists.Find(sets, func(set nodeSet) bool { return snapshot.Matches(fixed, set.labels) })
	if !found || f.match.WhyTooBroad(reached.workload, fixed) != "" {
		return nil
	}
	return patchSelector(f, fmt.Sprintf("Select node-%s in place of node-%s.", to, from), fixed)
}

// spansClusters finds a selector that reaches the nodes of more than one Elasticsearch.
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
	clusters = lists.Distinct(clusters)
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

// catchesDataNodes finds a common mistake in selectors for coordinating nodes. They select node-data=false, but
// a data node with only tier roles has that label too.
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
		if _, labeled := dataNodes[0].Labels[eck.RolePrefix+tier]; labeled {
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

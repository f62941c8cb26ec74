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

func hasRole(labels map[string]string, role string) bool {
	return labels[eck.RolePrefix+role] == "true"
}

func hasTier(labels map[string]string) bool {
	return slices.ContainsFunc(eck.Tiers, func(tier string) bool { return hasRole(labels, tier) })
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
		Code: report.NoNodeWithRole, Severity: impact(f.hasEmptyPort), Objects: f.with(),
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

// equivalentRole goes between `data` and the tiers, the only role labels that say the same thing.
func equivalentRole(f *facts, sets []nodeSet) (why string, fix *report.Fix) {
	selector := f.service.Spec.Selector
	if hasRole(selector, "data") {
		dataSets := lists.Filter(sets, func(set nodeSet) bool { return hasTier(set.labels) })
		if len(dataSets) == 0 {
			return "", nil
		}
		// A tier stands for `data` only if every data node has it.
		tier, found := lists.Find(tiersByUse, func(tier string) bool {
			return lists.Every(dataSets, func(set nodeSet) bool { return hasRole(set.labels, tier) })
		})
		if found {
			fix = swapRole(f, sets, "data", tier)
		}
		const noLabel = "Select one tier, or make a Service for each. No single label covers all these data nodes."
		return "A node with only tier roles has node-data=false.", cmp.Or(fix, advice(noLabel))
	}
	tier, asksForTier := lists.Find(eck.Tiers, func(tier string) bool { return hasRole(selector, tier) })
	if asksForTier && slices.ContainsFunc(sets, func(set nodeSet) bool { return hasRole(set.labels, "data") }) {
		const servesAll = "A node with the role data serves every tier, but is not labelled for any."
		return servesAll, swapRole(f, sets, tier, "data")
	}
	return "", nil
}

// swapRole returns a patch that selects one role in place of another, or nil if that is not safe.
func swapRole(f *facts, sets []nodeSet, from, to string) *report.Fix {
	fixed := narrowed(f, map[string]string{eck.RolePrefix + to: "true"})
	delete(fixed, eck.RolePrefix+from)
	reached, found := lists.Find(sets, func(set nodeSet) bool { return snapshot.Matches(fixed, set.labels) })
	if !found || f.match.Overreach(reached.workload, fixed) != "" {
		return nil
	}
	return patchSelector(f, fmt.Sprintf("Select node-%s in place of node-%s.", to, from), fixed)
}

package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// nodeSet is Elasticsearch nodes with the same roles.
type nodeSet struct {
	workload *snapshot.Workload
	labels   map[string]string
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

func nodeSetEvidence(sets []nodeSet) []string {
	var evidence []string
	for _, set := range sets {
		var roles []string
		for _, role := range eck.Roles(set.labels) {
			roles = append(roles, "node-"+role)
		}
		text := strings.Join(roles, ", ")
		if len(roles) >= len(eck.AllRoles())-1 {
			text = "every role"
		}
		evidence = append(evidence, fmt.Sprintf("%s: %s; %s", set.workload.Ref.Name, cmp.Or(text, "no roles (coordinating)"), podSummary(set.workload.Pods)))
	}
	return evidence
}

func noNodeWithRole(s *subject) []report.Finding {
	asked, rest := map[string]string{}, map[string]string{}
	for key, value := range s.service.Spec.Selector {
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
	sets := nodeSetsOf(s.namespace, s.namespace.PodsMatching(rest))
	for _, w := range s.namespace.TemplatesMatching(rest) {
		if len(w.Pods) == 0 {
			sets = append(sets, nodeSet{w, w.Template.Labels})
		}
	}
	if len(sets) == 0 { // the fault is in the other labels
		return nil
	}
	finding := report.Finding{
		Code: report.NoNodeWithRole, Severity: impact(s.starved), Objects: s.with(),
		Message:  "No Elasticsearch node has " + prose.Labels(asked) + ".",
		Evidence: nodeSetEvidence(sets),
		Fix:      advice("Add a node set with these roles, or select one that exists."),
	}
	for _, set := range sets {
		finding.Objects = append(finding.Objects, set.workload.Ref)
	}
	if absent := absentRoleLabels(s.service.Spec.Selector, sets); len(absent) > 0 {
		finding.Evidence = append(finding.Evidence, absent...)
		finding.Fix = advice("Take the labels that these nodes lack out of the selector. An absent label does not match \"false\".")
	}
	s.offerEquivalentRole(&finding, sets)
	return one(finding)
}

func absentRoleLabels(selector map[string]string, sets []nodeSet) []string {
	var evidence []string
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		role, ok := strings.CutPrefix(key, eck.RolePrefix)
		if !ok || slices.ContainsFunc(sets, func(set nodeSet) bool { return set.labels[key] != "" }) {
			continue
		}
		why := "ECK has no such label; the roles are " + strings.Join(eck.AllRoles(), ", ")
		if since := eck.RoleSince(role); since != "" {
			why = fmt.Sprintf("absent on these nodes (%s); it needs stack %s and a recent ECK", sets[0].labels[eck.Elasticsearch.VersionLabel()], since)
		}
		evidence = append(evidence, "node-"+role+": "+why)
	}
	return evidence
}

// offerEquivalentRole patches between `data` and the tiers, the only role labels that say the same thing.
func (s *subject) offerEquivalentRole(finding *report.Finding, sets []nodeSet) {
	selector := s.service.Spec.Selector
	has := func(set nodeSet, role string) bool { return set.labels[eck.RolePrefix+role] == "true" }
	var from string
	var to []string
	if selector[eck.RolePrefix+"data"] == "true" {
		from = "data"
		dataSets := lists.Filter(sets, func(set nodeSet) bool {
			return slices.ContainsFunc(eck.Tiers, func(tier string) bool { return has(set, tier) })
		})
		if len(dataSets) == 0 {
			return
		}
		finding.Message += " A node with only tier roles has node-data=false."
		finding.Fix = advice("Select one tier, or make a Service for each. No single label covers all these data nodes.")
		// A tier stands for `data` only if every data node has it.
		to = lists.Filter([]string{"data_hot", "data_content", "data_warm", "data_cold", "data_frozen"}, func(tier string) bool {
			return !slices.ContainsFunc(dataSets, func(set nodeSet) bool { return !has(set, tier) })
		})
	} else if i := slices.IndexFunc(eck.Tiers, func(tier string) bool { return selector[eck.RolePrefix+tier] == "true" }); i >= 0 &&
		slices.ContainsFunc(sets, func(set nodeSet) bool { return has(set, "data") }) {
		from, to = eck.Tiers[i], []string{"data"}
		finding.Message += " A node with the role data serves every tier, but is not labelled for any."
	}
	if len(to) == 0 {
		return
	}
	mended := s.narrowed(map[string]string{eck.RolePrefix + to[0]: "true"})
	delete(mended, eck.RolePrefix+from)
	reached := lists.Filter(sets, func(set nodeSet) bool { return snapshot.Matches(mended, set.labels) })
	if len(reached) > 0 && s.overreach(reached[0].workload, mended) == "" {
		finding.Fix = s.patchSelector(fmt.Sprintf("Select node-%s in place of node-%s.", to[0], from), mended)
	}
}

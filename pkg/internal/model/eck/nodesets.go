package eck

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// NodeSet is one entry of an Elasticsearch's spec.nodeSets.
type NodeSet struct {
	Name  string
	Count int
	// Settings are the role settings of its config, under dotted keys.
	Settings map[string]any
	// Fields is the whole entry.
	Fields map[string]any
}

// NodeSets returns the node sets as the spec has them.
func (r *Resource) NodeSets() []NodeSet {
	var sets []NodeSet
	for _, fields := range r.Maps("spec", "nodeSets") {
		config, _ := fields["config"].(map[string]any)
		sets = append(sets, NodeSet{
			Name: snapshot.Text(fields, "name"), Count: number(fields["count"]),
			Settings: roleSettings(config), Fields: fields,
		})
	}
	return sets
}

// NodeSet returns the node set of a name. One that does not exist has the count 0.
func (r *Resource) NodeSet(name string) NodeSet {
	set, _ := lists.Find(r.NodeSets(), func(set NodeSet) bool { return set.Name == name })
	return set
}

// Masters returns how many master-eligible nodes the spec asks for.
func (r *Resource) Masters() int {
	masters := 0
	for _, set := range r.NodeSets() {
		if set.HasRole("master") {
			masters += set.Count
		}
	}
	return masters
}

// UpgradesAtOnce reports whether ECK changes the version of a cluster without a rolling restart. With so few
// masters, that would lose the quorum anyway.
func UpgradesAtOnce(masters int) bool { return masters == 1 || masters == 2 }

// The limits in the change budget of an Elasticsearch.
const (
	MaxUnavailable = "maxUnavailable"
	MaxSurge       = "maxSurge"
)

// BudgetPath returns the path of a limit in the change budget.
func BudgetPath(limit string) []string {
	return []string{"spec", "updateStrategy", "changeBudget", limit}
}

// HasNoBudget reports whether a limit in the change budget is 0.
func (r *Resource) HasNoBudget(limit string) bool { return r.Field(BudgetPath(limit)...) == int64(0) }

func number(field any) int {
	value, _ := field.(int64)
	return int(max(value, 0))
}

// RoleFlags returns its settings such as node.master, which node.roles has replaced, sorted.
func (s NodeSet) RoleFlags() []string {
	keys := slices.Sorted(maps.Keys(s.Settings))
	return slices.DeleteFunc(keys, func(key string) bool { return key == "node.roles" })
}

// AutoscaledNodeSets is NodeSets with the counts that an autoscaler among the
// same manifests would start from. Its policies find node sets by their roles.
func (r *Resource) AutoscaledNodeSets(snap *snapshot.Snapshot) []NodeSet {
	sets := r.NodeSets()
	for _, policy := range r.scalingPolicies(snap) {
		applyPolicy(policy, sets)
	}
	return sets
}

func (r *Resource) scalingPolicies(snap *snapshot.Snapshot) []map[string]any {
	var policies []map[string]any
	autoscalers := snapshot.List[*unstructured.Unstructured](snap, kinds.ElasticsearchAutoscaler, r.Namespace)
	for _, autoscaler := range autoscalers {
		if snapshot.Text(autoscaler.Object, "spec", "elasticsearchRef", "name") == r.Name {
			policies = append(policies, snapshot.Maps(autoscaler.Object, "spec", "policies")...)
		}
	}
	return policies
}

// ScalesFromZero reports whether an autoscaler may leave the node set of a StatefulSet empty until it is needed.
func (r *Resource) ScalesFromZero(snap *snapshot.Snapshot, statefulSet string) bool {
	snap.Try(snapshot.In(kinds.ElasticsearchAutoscaler, r.Namespace))
	for _, set := range r.NodeSets() {
		for _, policy := range r.scalingPolicies(snap) {
			least := number(snapshot.Field(policy, "resources", "nodeCount", "min"))
			if r.Prefix()+set.Name == statefulSet && covers(policy, set) && least == 0 {
				return true
			}
		}
	}
	return false
}

func covers(policy map[string]any, set NodeSet) bool {
	return maps.Equal(listedRoles(policy["roles"]), listedRoles(set.Settings["node.roles"]))
}

// applyPolicy adds nodes, each to the smallest of the policy's node sets, up to its minimum.
func applyPolicy(policy map[string]any, sets []NodeSet) {
	var covered []*NodeSet
	lacking := number(snapshot.Field(policy, "resources", "nodeCount", "min"))
	for i := range sets {
		if covers(policy, sets[i]) {
			covered = append(covered, &sets[i])
			lacking -= sets[i].Count
		}
	}
	slices.SortStableFunc(covered, func(a, b *NodeSet) int { return a.Count - b.Count })
	for i, set := range covered {
		left := len(covered) - i
		share := max(0, (lacking+left-1)/left)
		set.Count += share
		lacking -= share
	}
}

// WantedPods returns how many Pods the spec asks for. It does not say for a DaemonSet.
func (r *Resource) WantedPods() (wanted int, known bool) {
	if r.Product == Elasticsearch {
		sets := r.NodeSets()
		for _, set := range sets {
			wanted += set.Count
		}
		return wanted, len(sets) > 0
	}
	for _, path := range [][]string{{"count"}, {"deployment", "replicas"}, {"statefulSet", "replicas"}} {
		if field := r.Field(append([]string{"spec"}, path...)...); field != nil {
			return number(field), true
		}
	}
	return 0, false
}

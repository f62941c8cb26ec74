package esapi

import (
	"cmp"
	"slices"

	"kubectl-es-services/pkg/internal/text/lists"
)

// Allocation is the response of AllocationAPI: why one shard is unassigned.
type Allocation struct {
	Index       string `json:"index"`
	Shard       int    `json:"shard"`
	Primary     bool   `json:"primary"`
	CanAllocate string `json:"can_allocate"`
	Explanation string `json:"allocate_explanation"`
	Unassigned  struct {
		Reason string `json:"reason"`
		At     string `json:"at"`
	} `json:"unassigned_info"`
	Nodes []NodeDecision `json:"node_allocation_decisions"`
}

// NodeDecision has the reasons against one node.
type NodeDecision struct {
	Name     string     `json:"node_name"`
	Deciders []Decision `json:"deciders"`
}

// Decision is the answer of one decider.
type Decision struct {
	Decider     string `json:"decider"`
	Decision    string `json:"decision"`
	Explanation string `json:"explanation"`
}

// The deciders that have advice of their own.
const (
	Enable        = "enable"
	DiskThreshold = "disk_threshold"
	NodeVersion   = "node_version"
	IndexVersion  = "index_version"
	MaxRetry      = "max_retry"
	SameShard     = "same_shard"
	DataTier      = "data_tier"
)

// IsPassing reports whether the shard only waits for its turn, or for its node to return.
func (a *Allocation) IsPassing() bool {
	return slices.Contains([]string{"yes", "throttled", "awaiting_info", "allocation_delayed"}, a.CanAllocate)
}

// WaitsForPrimary reports whether the shard is a replica whose primary has yet to start.
func (a *Allocation) WaitsForPrimary() bool {
	return slices.ContainsFunc(a.Objections(), func(o Objection) bool {
		return o.Decider == "replica_after_primary_active"
	})
}

// Objection is one decider's no, and the nodes that it is for.
type Objection struct {
	Decision
	Nodes []string
}

// Objections returns what keeps the shard from the nodes that it was meant for, the most likely cause first.
// That a node has a copy already, or is of another tier, matters only if no other node is left.
func (a *Allocation) Objections() []Objection {
	nodes := a.Nodes
	for _, routine := range []string{DataTier, SameShard} {
		others := lists.Filter(nodes, func(node NodeDecision) bool {
			return !slices.ContainsFunc(node.refusals(), func(d Decision) bool { return d.Decider == routine })
		})
		if len(others) > 0 {
			nodes = others
		}
	}
	var objections []Objection
	for _, node := range nodes {
		for _, refusal := range node.refusals() {
			i := slices.IndexFunc(objections, func(o Objection) bool { return o.Decider == refusal.Decider })
			if i < 0 {
				objections = append(objections, Objection{Decision: refusal})
				i = len(objections) - 1
			}
			objections[i].Nodes = append(objections[i].Nodes, node.Name)
		}
	}
	slices.SortStableFunc(objections, func(a, b Objection) int {
		return cmp.Or(urgency(b.Decider)-urgency(a.Decider), len(b.Nodes)-len(a.Nodes))
	})
	return objections
}

func (n NodeDecision) refusals() []Decision {
	return lists.Filter(n.Deciders, func(d Decision) bool { return d.Decision == "NO" })
}

// urgency ranks the deciders. Those that need someone to act come before those that the upgrade itself solves.
func urgency(decider string) int {
	return slices.Index([]string{IndexVersion, NodeVersion, MaxRetry, DiskThreshold, Enable}, decider)
}

package stack

import (
	"fmt"
	"time"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/rules/esapi"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// obstacle explains why an allocation decider of Elasticsearch refuses a shard.
type obstacle struct {
	reason report.Reason
	// cause ends "A replica of index logs is unassigned: ".
	cause  string
	advice string
}

var olderNode = obstacle{
	report.ReasonOlderNode, "its primary is on an upgraded node, and the nodes that are left are older",
	"It is assigned once a second node of its tier is upgraded. If ECK waits for this very shard, add a node " +
		"to that tier, or set number_of_replicas of the index to 0 until the upgrade is done.",
}

var obstacleOf = map[string]obstacle{
	esapi.NodeVersion:  olderNode,
	esapi.IndexVersion: olderNode,
	esapi.DiskThreshold: {
		report.ReasonDiskWatermark, "the nodes that could take it are above a disk watermark",
		"Delete old indices, grow the volumes, or add a node.",
	},
	esapi.Enable: {
		report.ReasonAllocationOff, "allocation is turned off",
		"Unless someone is working on the cluster, set the setting that the decider names back to null.",
	},
	esapi.MaxRetry: {
		"", "it has failed too often",
		"Remove the cause of the failures, then POST _cluster/reroute?retry_failed.",
	},
	esapi.SameShard: {
		"", "every node that could take it has a copy already",
		"Add a data node, or lower number_of_replicas of the index.",
	},
}

// unassignedShards says why the cluster is not green, by the one shard that Elasticsearch chose to explain.
func (m *member) unassignedShards(cluster *esapi.Cluster) []problem {
	shard, health := cluster.Allocation, cluster.Health
	if shard == nil || health == nil {
		return nil
	}
	objections := shard.Objections()
	why := obstacleFor(shard, objections)
	role := "A replica"
	if shard.Primary {
		role = "A primary"
	}
	finding := m.problem(report.ShardsUnassigned,
		fmt.Sprintf("%s of index %s is unassigned: %s.", role, shard.Index, why.cause),
		findings.Factf("health", "%s, %s", health.Status, prose.Count(health.Unassigned, "unassigned shard")),
		findings.Factf("shard", "%s[%d], unassigned by %s", shard.Index, shard.Shard, shard.Unassigned.Reason))
	for _, objection := range lists.First(objections, 3) {
		finding.Facts = append(finding.Facts,
			quoted(objection.Decider, "on "+prose.Few(objection.Nodes)+": "+objection.Explanation))
	}
	if len(objections) == 0 && shard.Explanation != "" {
		finding.Facts = append(finding.Facts, quoted("it says", shard.Explanation))
	}
	finding.Reason = why.reason
	finding.Since, _ = time.Parse(time.RFC3339, shard.Unassigned.At) // left zero if there is none
	finding.Fix = advice(why.advice)

	// A roll passes through these states. ECK itself turns allocation off for it, in older stacks.
	stalled := m.isDeployed() && len(m.heldRestart(report.UpgradeStalled)) > 0
	mixed := !same(m.lowest(unfinished), m.highest())
	switch {
	case shard.IsPassing(), shard.WaitsForPrimary() && health.Status != "red":
		finding.effect = informs
	case m.hasPodInTransition(), !stalled && why.reason == report.ReasonOlderNode && mixed:
		finding.effect = informs
	case stalled || m.waitsOnHealth():
		finding.Message += " ECK restarts no Pod meanwhile."
	case health.Status != "red":
		finding.effect = warns
	default:
		finding.effect = fails
	}
	return one(finding)
}

func obstacleFor(shard *esapi.Allocation, objections []esapi.Objection) obstacle {
	switch {
	case shard.WaitsForPrimary():
		return obstacle{
			"", "its primary has not started yet",
			"Wait until the primary has recovered. If that is unassigned too, ask Elasticsearch about the primary.",
		}
	case shard.IsPassing():
		return obstacle{"", "it waits for its turn, or for its node to return", "Wait."}
	case shard.CanAllocate == "no_valid_shard_copy":
		return obstacle{
			"", "no node has a valid copy of it",
			"Bring back the node that had it, with its volume, or restore the index from a snapshot.",
		}
	case len(objections) == 0:
		return obstacle{"", "Elasticsearch finds no node for it", "Remove the cause that Elasticsearch names."}
	}
	if known, ok := obstacleOf[objections[0].Decider]; ok {
		return known
	}
	return obstacle{
		"", "the decider " + objections[0].Decider + " refuses it",
		"Change the setting that the decider names, or add a node that meets it.",
	}
}

// waitsOnHealth reports whether ECK delays a restart because of unassigned shards.
func (m *member) waitsOnHealth() bool {
	if m.resource == nil {
		return false
	}
	held, since := m.resource.HeldRestarts()
	return len(held) > 0 && healthPredicates[mainHeldRestart(held).Predicate] != "" && m.lasted(since, operatorDelay)
}

package stack

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/esapi"
)

const (
	green     = `{"status": "green"}`
	yellow    = `{"status": "yellow", "unassigned_shards": 2}`
	noMaster  = `{"error": {"type": "master_not_discovered_exception"}, "status": 503}`
	bothNodes = `{"nodes": {"a": {"name": "logs-es-master-0", "version": "8.18.3"},
		"b": {"name": "logs-es-master-1", "version": "8.18.3"}}}`
)

// refusedBy explains a replica that has its primary on one node, and a decider against it on the other.
func refusedBy(decider string) string {
	return fmt.Sprintf(`{"index": "orders", "shard": 3, "can_allocate": "no", "node_allocation_decisions": [
		{"node_name": "logs-es-master-0", "deciders": [{"decider": "same_shard", "decision": "NO"}]},
		{"node_name": "logs-es-master-1",
			"deciders": [{"decider": %q, "decision": "NO", "explanation": "its words"}]}]}`,
		decider)
}

// says is the answer of a node whose responses are in the order of esapi.APIs.
func says(responses ...string) snapshot.Answer {
	cluster := &esapi.Cluster{}
	for i, response := range responses {
		cluster.Add(esapi.APIs[i], []byte(response))
	}
	return snapshot.Answer{Value: cluster}
}

// answering gives the answers of the Pods, by their ordinal.
func answering(all objects, answers ...snapshot.Answer) snapshot.Contents {
	contents := live(all)
	contents.Answers = map[snapshot.Question]snapshot.Answer{}
	for i, answer := range answers {
		contents.Answers[snapshot.Question{
			Topic: snapshot.ElasticsearchNode, Namespace: namespace,
			Pod: fmt.Sprint("logs-es-master-", i), Scheme: "https", Resource: "logs",
		}] = answer
	}
	return contents
}

func TestWhatElasticsearchSays(t *testing.T) {
	steady := cluster("8.18.3", day)
	held := cluster("8.19.4", day, heldBy("require_started_replica", hour))
	rolling := cluster("8.19.4", day)
	rolling[1] = statefulSet("master", 2, "8.19.4")
	starting := cluster("8.18.3", day)
	starting[3] = unready(node("master", 1, "8.18.3", 0))
	const first = `{"a": {"name": "logs-es-master-0", "version": "8.18.3"}}`
	const stalled = ", error UpgradeStalled/RestartHeld"
	for _, test := range []struct {
		scenario
		answer snapshot.Answer
	}{
		{scenario{"all is well", steady, "steady", `"health":"green"`}, says(green, bothNodes)},
		{
			scenario{"another version", steady, "steady, warning NodeVersionMismatch", "master-0 runs 8.17.0"},
			says(green, strings.Replace(bothNodes, "8.18.3", "8.17.0", 1)),
		},
		{
			scenario{"not joined", steady, "steady, error NodeNotJoined", "logs-es-master-1 runs"},
			says(green, `{"nodes": `+first+`}`),
		},
		{scenario{"not joined yet", starting, "steady", ""}, says(green, `{"nodes": `+first+`}`)},
		{
			scenario{"joined, and slow", steady, "steady", ""},
			says(green, `{"_nodes": {"failed": 1}, "nodes": `+first+`}`),
		},
		{scenario{"other names", steady, "steady", ""}, says(green, `{"nodes": {"a": {"name": "mine"}}}`)},
		{
			scenario{"a full disk", steady, "steady, warning ShardsUnassigned/DiskWatermark", "orders[3]"},
			says(yellow, bothNodes, refusedBy("disk_threshold")),
		},
		{
			scenario{
				"allocation left off", held, "upgrading, error ShardsUnassigned/AllocationOff" + stalled, "its words",
			},
			says(yellow, bothNodes, refusedBy("enable")),
		},
		{
			scenario{"an older node in a roll", rolling, "upgrading, info ShardsUnassigned/OlderNode", ""},
			says(yellow, bothNodes, refusedBy("node_version")),
		},
		{
			scenario{"an older node holds it", held, "upgrading, error ShardsUnassigned/OlderNode" + stalled, ""},
			says(yellow, bothNodes, refusedBy("index_version")),
		},
		{
			scenario{"another decider", steady, "steady, warning ShardsUnassigned", "the decider awareness"},
			says(yellow, bothNodes, refusedBy("awareness")),
		},
		{
			scenario{"delayed", steady, "steady, info ShardsUnassigned", ""},
			says(yellow, bothNodes, `{"index": "a", "can_allocate": "allocation_delayed"}`),
		},
		{
			scenario{"lost", steady, "steady, error ShardsUnassigned", "no node has a valid copy"},
			says(`{"status": "red"}`, bothNodes,
				`{"index": "a", "primary": true, "can_allocate": "no_valid_shard_copy"}`),
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			check(t, lastRow(answering(test.objects, test.answer), Options{Ask: true}), test.want, test.mention)
		})
	}
}

func TestWhichPodIsAsked(t *testing.T) {
	steady := cluster("8.18.3", day)
	dead := snapshot.Answer{Problem: "the Pod does not answer", TryAnother: true}
	check(t, lastRow(answering(steady, dead, says(green, bothNodes)), Options{Ask: true}), "steady", "green")
	check(t, lastRow(answering(steady, says(noMaster), says(green, bothNodes)), Options{Ask: true}), "steady", "green")
	check(t, lastRow(answering(steady, says(noMaster), dead), Options{Ask: true}),
		"steady, error NodeNotJoined/NoMaster", "")

	snap := snapshot.New(answering(steady, snapshot.Answer{Problem: "forbidden"}))
	Versions(snap, Options{Ask: true})
	if !slices.Contains(snap.Notes, "Elasticsearch/logs was not asked: forbidden.") || len(snap.Unanswered()) > 0 {
		t.Errorf("after a refusal: notes %q, questions %v", snap.Notes, snap.Unanswered())
	}
	snap = snapshot.New(live(steady))
	Versions(snap, Options{})
	if len(snap.Unanswered()) > 0 {
		t.Errorf("without the flag, it asks %v", snap.Unanswered())
	}
}

func TestMinimumGoesByRealVersionsToo(t *testing.T) {
	contents := answering(cluster("8.18.3", day), says(green, strings.Replace(bothNodes, "8.18.3", "8.17.0", 1)))
	row := lastRow(contents, Options{Ask: true, Min: parseVersion("8.18.0")})
	check(t, row, "steady, error BelowMinimumVersion, warning NodeVersionMismatch", "")
}

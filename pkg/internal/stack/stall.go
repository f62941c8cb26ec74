package stack

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/kubectl"
	"kubectl-es-services/pkg/internal/podstate"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

func stalled(message string, evidence []string, objects []report.Object, fix report.Fix) report.Finding {
	return report.Finding{Code: report.UpgradeStalled, Severity: report.SeverityError, Message: message, Evidence: evidence, Objects: objects, Fix: &fix}
}

// recently is how long after the last Pod was replaced a failure is put down to the upgrade.
const recently = 24 * time.Hour

// justReplaced reports whether an upgrade is unfinished though no old Pod is left.
// Kibana, and Elasticsearch with one or two masters, replace all their Pods at once.
func (m *member) justReplaced(snap *snapshot.Snapshot) bool {
	if m.resource == nil || m.desired == nil {
		return false
	}
	// A status that a finished Pod pins low says nothing about now.
	if reported := parse(m.resource.Reported()); reported != nil && reported.LT(*m.desired) && len(m.holdersAt(reported)) == 0 {
		return true
	}
	if m.id.Product == eck.Elasticsearch {
		return m.lastPodIsNotBack(snap)
	}
	if slices.ContainsFunc(m.holders, func(h holder) bool { return snapshot.IsReady(h.pod) }) {
		return false
	}
	snap.Want(snapshot.In(kinds.Deployment, m.ref.Namespace))
	snap.Want(snapshot.In(kinds.ReplicaSet, m.ref.Namespace))
	return slices.ContainsFunc(m.workloads(snap), func(w *snapshot.Workload) bool {
		n := len(w.ReplicaSets)
		if n < 2 || snap.Time.Sub(w.ReplicaSets[n-1].GetCreationTimestamp().Time) > recently {
			return false
		}
		before := parse(snapshot.AsWorkload(w.ReplicaSets[n-2]).Template.Labels[m.id.Product.VersionLabel()])
		return before != nil && before.LT(*m.desired)
	})
}

// lastPodIsNotBack goes by the condition that turns true when the last old Pod
// is replaced. An unready Pod that was made at that moment is that Pod.
func (m *member) lastPodIsNotBack(snap *snapshot.Snapshot) bool {
	for _, condition := range m.resource.Maps("status", "conditions") {
		turned, err := time.Parse(time.RFC3339, snapshot.Text(condition, "lastTransitionTime"))
		sinceCreation := turned.Sub(m.resource.Object.GetCreationTimestamp().Time)
		if err == nil && snapshot.Text(condition, "type") == "RunningDesiredVersion" && sinceCreation > 5*time.Minute && snap.Time.Sub(turned) < recently {
			return slices.ContainsFunc(m.holders, func(h holder) bool {
				return h.pod != nil && !snapshot.IsReady(h.pod) && h.pod.CreationTimestamp.Sub(turned).Abs() < time.Minute
			})
		}
	}
	return false
}

// stalls says why an upgrade is not moving. It returns nothing for a normal roll.
func (m *member) stalls(snap *snapshot.Snapshot, commands kubectl.Writer) []report.Finding {
	found, moving := m.failingPods(snap, commands)
	found = append(found, m.refusedPods(snap)...)
	if m.resource == nil {
		return found
	}
	if pause := m.resource.PausedBy(); pause != "" && !same(m.lowest(unfinished), m.desired) {
		found = slices.Insert(found, 0, stalled("The resource is paused in mid-upgrade.", []string{"annotation: " + pause}, []report.Object{m.ref},
			report.Fix{Summary: "Find out who paused it and why, then remove the annotation."}))
	}
	if m.resource.Text("status", "phase") == "Stalled" {
		var evidence []string
		for _, node := range m.resource.Maps("status", "inProgressOperations", "downscale", "nodes") {
			evidence = append(evidence, fmt.Sprintf("%s: %s %s", snapshot.Text(node, "name"), snapshot.Text(node, "shutdownStatus"), snapshot.Text(node, "explanation")))
		}
		found = append(found, stalled("A node cannot shut down, so the resource is in phase Stalled.", evidence, []report.Object{m.ref},
			report.Fix{Summary: "Give its shards somewhere to go. GET _nodes/shutdown says which are stuck."}))
	}
	if !moving { // while a Pod restarts, health dips as a matter of course
		found = append(found, m.blockedByHealth()...)
	}
	return found
}

// failingPods also reports whether some Pod is on its way down or up.
func (m *member) failingPods(snap *snapshot.Snapshot, commands kubectl.Writer) (found []report.Finding, moving bool) {
	lowest := m.lowest(unfinished)
	byProblem := map[string]int{}
	for _, h := range m.holders {
		if h.pod == nil || !unfinished(h) {
			continue
		}
		state := podstate.Of(snap, h.pod)
		if state.Starting || state.Code == report.PodsTerminating {
			moving = true
			continue
		}
		if state.Code == "" || h.version == nil || same(h.version, lowest) && !same(h.version, m.desired) {
			continue
		}
		if i, seen := byProblem[state.Problem]; seen {
			found[i].Objects = append(found[i].Objects, snapshot.Ref(h.pod))
			continue
		}
		byProblem[state.Problem] = len(found)
		found = append(found, stalled(
			fmt.Sprintf("Pod %s does not get ready at %s: %s.", h.pod.Name, h.version, state.Problem),
			state.Evidence, []report.Object{snapshot.Ref(h.pod)},
			report.Fix{Summary: state.Advice, InvestigateLine: state.Investigate(commands, h.pod)}))
	}
	return found, moving
}

func (m *member) refusedPods(snap *snapshot.Snapshot) []report.Finding {
	if m.workload == nil && m.id.Product != eck.Elasticsearch {
		snap.Want(snapshot.In(kinds.Deployment, m.ref.Namespace))
	}
	var refused []report.Object
	var names []string
	var reason string
	for _, w := range m.workloads(snap) {
		if refusal := podstate.Refusal(snap, w); refusal != "" {
			refused, names, reason = append(refused, w.Ref), append(names, w.Ref.String()), cmp.Or(reason, refusal)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	return []report.Finding{stalled("The API server refuses the Pods of "+prose.Few(names)+".", []string{"refusal: " + reason}, refused,
		report.Fix{Summary: "Remove the cause of the refusal. The controller then tries again."})}
}

// healthPredicates are the checks of ECK's that wait on Elasticsearch. The others
// are about budget and order, and hold most Pods of every normal roll.
var healthPredicates = map[string]string{
	"only_restart_healthy_node_if_green_or_yellow":                    "the cluster is neither green nor yellow",
	"if_yellow_only_restart_upgrading_nodes_with_unassigned_replicas": "the cluster is yellow, and shards are not at rest",
	"require_started_replica":                                         "a primary shard has no started replica",
}

func (m *member) blockedByHealth() []report.Finding {
	var predicate string
	var pods []string
	objects := []report.Object{m.ref}
	for _, node := range m.resource.Maps("status", "inProgressOperations", "upgrade", "nodes") {
		if name := snapshot.Text(node, "predicate"); healthPredicates[name] != "" && cmp.Or(predicate, name) == name {
			predicate, pods = name, append(pods, snapshot.Text(node, "name"))
			objects = append(objects, report.Object{APIVersion: "v1", Kind: kinds.Pod.Kind, Namespace: m.ref.Namespace, Name: snapshot.Text(node, "name")})
		}
	}
	if predicate == "" {
		return nil
	}
	return []report.Finding{stalled("ECK will not restart the next Pod: "+healthPredicates[predicate]+".",
		[]string{"health: " + cmp.Or(m.resource.Text("status", "health"), "unknown"), "predicate: " + predicate, "waiting: " + prose.Few(pods)}, objects,
		report.Fix{Summary: "If shards are still recovering, wait. Otherwise GET _cluster/allocation/explain says why they are not assigned."})}
}

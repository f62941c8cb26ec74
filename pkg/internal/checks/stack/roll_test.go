package stack

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

const before, after = "8.18.3", "8.19.4"

// roll is an Elasticsearch and its Kibana in an upgrade. A watch looks after each single write.
type roll struct {
	t       *testing.T
	elapsed time.Duration
	pods    map[string]*corev1.Pod
	// counts and templates are those of the node sets.
	counts    map[string]int
	templates map[string]string
	// What the operator last wrote. The spec is at generation 2.
	observed                 int
	reported, kibanaReported string
	finished                 time.Duration
	blocks                   string
	previous                 []report.Resource
}

func startRoll(t *testing.T, counts map[string]int) *roll {
	r := &roll{
		t: t, pods: map[string]*corev1.Pod{"ui": podOf(eck.Kibana, "ui", before, day)},
		counts: counts, templates: map[string]string{}, observed: 1, reported: before, kibanaReported: before,
	}
	for set, count := range counts {
		r.templates[set] = before
		for ordinal := range count {
			r.pods[fmt.Sprint(set, ordinal)] = node(set, ordinal, before, day)
		}
	}
	return r
}

func (r *roll) objects() objects {
	var all objects
	sets := ""
	for set, count := range r.counts {
		sets += fmt.Sprintf("{name: %s, count: %d, config: {node.roles: [%[1]s]}},", set, count)
		all = append(all, statefulSet(set, int32(count), r.templates[set]))
	}
	for _, pod := range r.pods {
		all = append(all, pod)
	}
	running := condition(eck.RunningDesiredVersion, "False", "Upgrading", 0)
	if r.reported == after {
		running = condition(eck.RunningDesiredVersion, "True", "All nodes are running version "+after, -r.finished)
	}
	status := fmt.Sprintf("observedGeneration: %d, version: %s, phase: ApplyingChanges, conditions: [%s, %s], %s",
		r.observed, r.reported, running,
		condition(eck.ReconciliationComplete, "False", "Nodes upgrade in progress", 0), r.blocks)
	return append(all,
		edited(resource(eck.Elasticsearch, "logs", "version: "+after+", nodeSets: ["+sets+"]", status), 0),
		edited(resource(eck.Kibana, "ui", "count: 1, elasticsearchRef: {name: logs}, version: "+after,
			"observedGeneration: 2, version: "+r.kibanaReported), 0))
}

// look lets time pass, and expects the states of Elasticsearch and Kibana, and no fault.
func (r *roll) look(later time.Duration, want ...string) {
	r.t.Helper()
	r.elapsed += later
	contents := live(r.objects())
	contents.Time = now.Add(r.elapsed)
	snap := snapshot.New(contents)
	result, _, _ := Versions(snap, Options{Previous: r.previous})
	r.previous = result.Resources
	if got := []string{gist(result.Resources[0]), gist(result.Resources[1])}; !slices.Equal(got, want) {
		r.t.Fatalf("after %s: got %q, want %q", r.elapsed, got, want)
	}
	for _, resource := range eck.ReadAll(snap, namespace) {
		// A Kibana that waits for its turn still has its Pod, so explain has nothing to say of it.
		if faults := Faults(snap, kubectl.Writer{}, resource.ID, nil); len(faults) > 0 {
			r.t.Fatalf("after %s: explain says %q", r.elapsed, faults[0].Message)
		}
	}
}

// replace takes Pods through their end and up to the start of new ones.
func (r *roll) replace(made map[string]func() *corev1.Pod, want ...string) {
	r.t.Helper()
	for key := range made {
		r.pods[key].DeletionTimestamp = &metav1.Time{Time: now.Add(r.elapsed + 3*minute)}
		r.look(time.Second, want...)
	}
	r.look(minute, want...)
	for key := range made {
		delete(r.pods, key)
		r.look(time.Second, want...)
	}
	for key, newPod := range made {
		r.pods[key] = unready(newPod())
		r.look(time.Second, want...)
	}
}

func (r *roll) turnReady(key string) {
	r.pods[key].Status.ContainerStatuses[0].Ready = true
	r.pods[key].Status.Conditions[0].Status = corev1.ConditionTrue
	r.pods[key].Status.Conditions[0].LastTransitionTime.Time = now.Add(r.elapsed)
}

func TestAWatchFollowsANormalRoll(t *testing.T) {
	const upgrading, steady, held = "upgrading", "steady", "held-back, warning UpgradeHeldBack"
	type member struct {
		set     string
		ordinal int
	}
	for name, rounds := range map[string][][]member{
		"one by one":  {{{"data", 1}}, {{"data", 0}}, {{"master", 2}}, {{"master", 1}}, {{"master", 0}}},
		"all at once": {{{"data", 1}, {"data", 0}, {"master", 0}}},
	} {
		t.Run(name, func(t *testing.T) {
			counts := map[string]int{}
			for _, m := range slices.Concat(rounds...) {
				counts[m.set]++
			}
			r := startRoll(t, counts)
			r.look(time.Second, upgrading, held)
			r.observed = 2
			kibana := held
			for i, round := range rounds {
				made := map[string]func() *corev1.Pod{}
				for _, m := range round {
					r.templates[m.set] = after
					made[fmt.Sprint(m.set, m.ordinal)] = func() *corev1.Pod {
						return node(m.set, m.ordinal, after, -r.elapsed)
					}
				}
				r.blocks = heldBy(budgetPredicate, -r.elapsed)
				r.replace(made, upgrading, held)
				if i == len(rounds)-1 {
					r.reported, r.finished, r.blocks = after, r.elapsed, ""
					kibana = upgrading
				}
				r.look(90*time.Second, upgrading, kibana)
				for key := range made {
					r.turnReady(key)
				}
				if i < len(rounds)-1 {
					r.blocks = heldBy("require_started_replica", -r.elapsed)
					r.look(8*minute, upgrading, held)
				}
			}
			r.look(time.Second, steady, upgrading)
			newKibana := func() *corev1.Pod { return podOf(eck.Kibana, "ui", after, -r.elapsed) }
			r.replace(map[string]func() *corev1.Pod{"ui": newKibana}, steady, upgrading)
			r.kibanaReported = after
			r.look(minute, steady, upgrading)
			r.turnReady("ui")
			r.look(time.Second, steady, steady)
		})
	}
}

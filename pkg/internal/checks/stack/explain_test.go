package stack

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

func TestFaultsForExplain(t *testing.T) {
	beat := func(age time.Duration, version, status string) snapshot.Object {
		spec := "elasticsearchRef: {name: logs}, version: " + version
		return edited(resource(eck.Beat, "ship", spec, "observedGeneration: 2, "+status), age)
	}
	running := podOf(eck.Beat, "ship", "8.18.3", day)
	with := func(elasticsearch string, more ...snapshot.Object) objects {
		return append(cluster(elasticsearch, day), more...)
	}
	const old = "version: 8.18.3"
	for _, s := range []scenario{
		{"it runs", with("8.18.3", beat(day, "8.18.3", old), running), "", ""},
		{"just made", with("8.18.3", beat(minute, "8.18.3", "")), ", info NoMatchingPods", "Beat/ship yet"},
		{"made long ago", with("8.18.3", beat(hour, "8.18.3", "")), ", error ReconciliationStalled", "for 1h"},
		{"waits for its turn", with("8.19.4", beat(hour, "8.19.4", old), running), "", ""},
		{"new in an upgrade", with("8.19.4", beat(hour, "8.19.4", "")), ", warning UpgradeHeldBack", ""},
		{"waits in vain", with("8.18.3", beat(hour, "8.19.4", old), running), ", error UpgradeHeldBack", ""},
		{"can never start", with("8.18.3", beat(hour, "8.19.4", "")), ", error UpgradeHeldBack", ""},
	} {
		t.Run(s.name, func(t *testing.T) {
			snap := snapshot.New(live(s.objects))
			read := eck.Read(snap, eck.ID{Product: eck.Beat, Namespace: namespace, Name: "ship"})
			found := Faults(snap, kubectl.Writer{}, read.ID, nil)
			if len(found) == 0 {
				found = NotStarted(snap, read)
			}
			check(t, report.Resource{Findings: found}, s.want, s.mention)
			if LooksSettled(snap, read) != (s.name == "it runs") {
				t.Errorf("LooksSettled is %v", LooksSettled(snap, read))
			}
		})
	}
}

func TestUpgradesThatStandStill(t *testing.T) {
	upgrade := func(began time.Duration, message string, more ...string) objects {
		conditions := fmt.Sprintf("conditions: [%s, %s]",
			condition(eck.RunningDesiredVersion, "False", "Upgrading from 8.18.3 to 8.19.4", began),
			condition(eck.ReconciliationComplete, "False", message, time.Second))
		return cluster("8.19.4", day, append(more, conditions)...)
	}
	const (
		refused  = "elasticsearch client failed for https://logs-es-master-1:9200/_internal/desired_nodes: 400"
		rolls    = "Nodes upgrade in progress"
		draining = "inProgressOperations: {downscale: {nodes: [{name: a, shutdownStatus: IN_PROGRESS}]}}"
	)
	renamed := cluster("8.18.3", day, "phase: Stalled")
	run(t, []scenario{
		{"a new error", upgrade(minute, refused), "upgrading", "400"},
		{
			"new words on each try", upgrade(hour, refused), "upgrading, error ReconciliationStalled/ReconcileFails",
			"1h",
		},
		{"no predicate", upgrade(hour, rolls), "upgrading, error ReconciliationStalled", "_nodes/shutdown"},
		{"data moves first", upgrade(hour, rolls, draining), "upgrading", ""},
		{"new nodes start", append(slices.Clip(renamed), unready(node("data", 0, "8.18.3", minute))), "steady", ""},
	})
}

func TestRoleFlagsEndWithSeven(t *testing.T) {
	flagged := func(runs, wanted string) objects {
		spec := "version: " + wanted + ", nodeSets: [{name: master, count: 1, config: {node: {master: true}}}]"
		return objects{
			resource(eck.Elasticsearch, "logs", spec, "version: "+runs),
			statefulSet("master", 1, runs), node("master", 0, runs, day),
		}
	}
	run(t, []scenario{
		{"within 7", flagged("7.10.2", "7.17.9"), "upgrading", ""},
		{"to 8", flagged("7.17.9", "8.19.4"), "upgrading, error ResourceInvalid/UnknownSetting", "node.master"},
		{"ready all the same", flagged("8.19.4", "8.19.4"), "steady", ""},
	})
	steps := planOf(flagged("7.10.2", "7.10.2"), "9.1.3").Steps
	for i, step := range steps {
		if strings.Contains(step.Advice, "node.roles") != (i == 1) {
			t.Errorf("from %s to %s, the advice is %q", step.From, step.To, step.Advice)
		}
	}
}

func TestARolloutIsCompleteOnlyOnceECKHasAppliedTheSpec(t *testing.T) {
	paused := cluster("8.19.4", day)
	paused[0].SetAnnotations(map[string]string{eck.Managed: "false"})
	for want, all := range map[report.RolloutState]objects{
		report.RolloutComplete:    cluster("8.18.3", day, "phase: Ready"),
		report.RolloutProgressing: cluster("8.19.4", day, "phase: ApplyingChanges"),
		report.RolloutFailed:      paused,
	} {
		id := eck.ID{Product: eck.Elasticsearch, Namespace: namespace, Name: "logs"}
		if got := Rollout(snapshot.New(live(all)), kubectl.Writer{}, id, nil); got.State != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestAWarningIsNotWhyThereAreNoPods(t *testing.T) {
	const spec = "version: 8.18.3, nodeSets: [{name: a, count: 1, config: {node.roles: [master, data_hot]}}]"
	snap := snapshot.New(live(objects{edited(resource(eck.Elasticsearch, "logs", spec, "observedGeneration: 2"), 0)}))
	id := eck.ID{Product: eck.Elasticsearch, Namespace: namespace, Name: "logs"}
	check(t, report.Resource{Findings: Faults(snap, kubectl.Writer{}, id, nil)},
		", warning ResourceInvalid/NoContentTier", "")
	if cause, _ := WhyNoPods(snap, kubectl.Writer{}, id); cause != nil {
		t.Errorf("got %+v", cause)
	}
}

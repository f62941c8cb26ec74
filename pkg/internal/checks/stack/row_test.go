package stack

import (
	"slices"
	"strings"
	"testing"
	"time"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Each moment of a normal roll must be `upgrading`, without a finding, for a watch and for a single look.
func TestNormalRollsStayQuiet(t *testing.T) {
	const old, next = "8.18.3", "8.19.4"
	es := func(reported string, template string, pods ...snapshot.Object) objects {
		status := "observedGeneration: 2, version: " + reported
		if reported == next {
			status += ", conditions: [" + condition(eck.RunningDesiredVersion, "True", "", 5*time.Second) + "]"
		}
		all := objects{resource(eck.Elasticsearch, "logs", "version: "+next+", "+twoMasters, status)}
		return append(pods, append(all, statefulSet("master", 2, template))...)
	}
	kb := func(reported string, pods ...snapshot.Object) objects {
		return append(pods, resource(eck.Kibana, "ui", "count: 1, version: "+next, "version: "+reported))
	}
	done := node("master", 1, next, hour)
	for name, operatorDelay := range map[string]objects{
		"the spec has changed":         es(old, old, node("master", 0, old, day), node("master", 1, old, day)),
		"every Pod is gone":            es(old, next),
		"the last old Pod is gone":     es(old, next, done),
		"the status trails":            es(old, next, done, unready(node("master", 0, next, time.Second))),
		"the last Pod is not made yet": es(next, next, done),
		"the last Pod starts":          es(next, next, done, unready(node("master", 0, next, time.Second))),
		"Kibana has no Pod":            kb(old),
		"Kibana's status trails":       kb(old, unready(podOf(eck.Kibana, "ui", next, time.Second))),
	} {
		t.Run(name, func(t *testing.T) { check(t, lastRow(live(operatorDelay), Options{}), "upgrading", "") })
	}

	watching := Options{Previous: []report.Resource{lastRow(live(kb(old)), Options{})}}
	check(t, lastRow(live(kb(next, unready(podOf(eck.Kibana, "ui", next, time.Second)))), watching), "upgrading", "")
	check(t, lastRow(live(kb(next, podOf(eck.Kibana, "ui", next, time.Second))), watching), "steady", "")
	stale := es(old, next, done, node("master", 0, next, hour))
	check(t, lastRow(live(stale), Options{}), "steady, warning StatusVersionStale", "")
}

func TestCounts(t *testing.T) {
	spec := "version: 8.18.3, nodeSets: [{name: master, count: 1}, {name: data, count: 2}]"
	with := func(pods ...snapshot.Object) objects {
		return append(pods, resource(eck.Elasticsearch, "logs", spec, "version: 8.18.3, phase: Ready"),
			statefulSet("master", 1, "8.18.3"), statefulSet("data", 2, "8.18.3"))
	}
	master := node("master", 0, "8.18.3", day)
	data0, data1 := node("data", 0, "8.18.3", day), node("data", 1, "8.18.3", day)
	run(t, []scenario{
		{"whole", with(master, data0, data1), "steady", `"wantedPods":3,"readyPods":3`},
		{"a data node is gone", with(master, data0), "incomplete", `"wantedPods":3,"readyPods":2`},
		{
			"the master is gone", with(data0, data1), "incomplete, error ReconciliationStalled/NoMaster",
			"logs-es-master",
		},
	})
}

func TestRollbacks(t *testing.T) {
	back := func(newer string, isReady bool) objects {
		all := cluster("8.18.3", day)
		all[1] = statefulSet("master", 2, newer)
		all[3] = unready(node("master", 1, newer, 0))
		if isReady {
			all[3] = node("master", 1, newer, 0)
		}
		return all
	}
	allowed := back("9.0.1", false)
	allowed[0].SetAnnotations(map[string]string{eck.AllowDowngrade: "true"})
	const refused = "upgrading, error UnsupportedUpgradePath/RollbackRefused"
	run(t, []scenario{
		{"from the next major", back("9.0.1", false), refused, "StatefulSet/logs-es-master would bring back 9.0.1"},
		{"after a node has started", back("9.0.1", true), refused, `into a new cluster."}`},
		{
			"of a single node",
			objects{
				resource(eck.Elasticsearch, "logs", "version: 8.18.3", "version: 9.0.1"),
				unready(node("master", 0, "9.0.1", 0)),
			},
			refused, "If no node has ever started at 9.0.1",
		},
		{"within a major", back("8.19.4", false), "upgrading", ""},
		{"with the annotation", allowed, "upgrading", ""},
	})
}

func TestOrderOfNodeSets(t *testing.T) {
	sets := []string{"master", "data_hot", "data_warm", "data_cold", "ingest"}
	for upgraded, want := range map[string]string{
		"":                                    "data_cold* data_warm data_hot ingest master",
		"data_cold data_warm":                 "data_cold data_warm data_hot* ingest master",
		"data_cold data_warm data_hot ingest": "data_cold data_warm data_hot ingest master*",
	} {
		all := objects{resource(eck.Elasticsearch, "logs", "version: 8.19.4", "version: 8.18.3")}
		for _, set := range sets {
			version := "8.18.3"
			if slices.Contains(strings.Fields(upgraded), set) {
				version = "8.19.4"
			}
			all = append(all, statefulSet(set, 3, version), node(set, 0, version, day))
		}
		var got []string
		for _, set := range lastRow(live(all), Options{}).NodeSets {
			got = append(got, set.Name+map[bool]string{true: "*"}[set.Next])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("after %q: got %v, want %s", upgraded, got, want)
		}
	}
}

func TestOrderAmongMasters(t *testing.T) {
	order := func(template string, sets map[string]int32) string {
		all := objects{resource(eck.Elasticsearch, "logs", "version: 8.19.4", "version: 8.18.3")}
		for name, count := range sets {
			set, made := statefulSet(name, count, template), node(name, 0, "8.18.3", day)
			for role := range strings.SplitSeq(name, "-") {
				set.Spec.Template.Labels[eck.RolePrefix+role] = "true"
				made.Labels[eck.RolePrefix+role] = "true"
			}
			all = append(all, set, made)
		}
		return strings.Join(lists.Map(lastRow(live(all), Options{}).NodeSets, func(set report.NodeSet) string {
			return set.Name + map[bool]string{true: "*"}[set.Next]
		}), " ")
	}
	tiers := map[string]int32{"master-data_hot": 2, "master-data_warm": 2}
	lone := map[string]int32{"master": 1, "data": 2, "ingest": 1}
	for _, test := range []struct{ got, want string }{
		{order("8.18.3", tiers), "master-data_warm* master-data_hot"},
		{order("8.18.3", lone), "data* ingest* master"},
		{order("8.19.4", lone), "data* ingest* master*"}, // an operator before 3.3 has updated every template
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

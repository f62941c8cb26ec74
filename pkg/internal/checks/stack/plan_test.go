package stack

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

func running(version, spec string) objects {
	return objects{resource(eck.Elasticsearch, "logs", spec, "version: "+version), node("master", 0, version, day)}
}

func planOf(all objects, target string, via ...string) *report.Plan {
	options := Options{Commands: kubectl.Writer{Flags: []string{"--context", "prod"}}}
	options.Target, options.Via, _ = ParseRoute(target, via)
	result, _, _ := Versions(snapshot.New(live(all)), options)
	return result.Plan
}

func TestRoutes(t *testing.T) {
	for _, test := range []struct{ from, spec, target, want string }{
		{"8.18.3", "8.18.3", "9.0.3", "9.0.3"},
		{"8.18.3", "8.18.3", "9.1.0", "8.19.0 9.1.0"},
		{"8.19.0-SNAPSHOT", "8.19.0-SNAPSHOT", "9.2.0", "9.2.0"},
		{"9.0.1", "9.0.1", "9.2.0", "9.2.0"},
		{"7.17.3", "7.17.3", "9.0.3", "8.18.0 9.0.3"},
		{"5.2.0", "5.2.0", "9.1.0", "5.6.0 6.8.0 7.17.0 8.19.0 9.1.0"},
		{"2.3.0", "2.3.0", "6.0.0", "2.4.0 5.6.0 6.0.0"},
		{"8.17.0", "8.19.4", "9.1.0", "8.19.4 9.1.0"},
		{"8.19.2", "8.19.4", "9.1.0", "8.19.4 9.1.0"},
		{"7.17.3", "8.10.0", "9.1.0", "8.10.0 8.19.0 9.1.0"},
		{"10.0.0", "10.0.0", "10.2.0", "10.2.0"},
		{"8.19.4", "8.19.4", "9.0.3", "blocked: Go to 9.1"},
		{"8.18.3", "8.19.4", "9.0.3", "blocked: Go to 9.1"},
		{"8.19.4", "8.19.4", "10.0.0", "blocked: no rules for 10.x"},
		{"9.2.0", "9.2.0", "10.0.0", "blocked: no rules for 10.x"},
		{"1.7.0", "1.7.0", "5.6.0", "blocked: no rules for 1.x"},
		{"8.18.3", "9.1.0", "9.2.0", "blocked: cannot reach"},
		{"8.19.4", "9.1.0", "8.19.5", "blocked: downgrade"},
	} {
		plan := planOf(running(test.from, "version: "+test.spec), test.target)
		got := strings.Join(lists.Map(plan.Steps, func(step report.PlanStep) string { return step.To }), " ")
		words, blocked := strings.CutPrefix(test.want, "blocked: ")
		if blocked != (len(plan.Blockers) > 0) || !blocked && got != words ||
			blocked && !strings.Contains(plan.Blockers[0], words) {
			t.Errorf("%+v: got %q with %q", test, got, plan.Blockers)
		}
	}
}

func TestPathOfTheSpec(t *testing.T) {
	const refused = "upgrading, error UnsupportedUpgradePath"
	run(t, []scenario{
		{"8.18 to 9.0", running("8.18.3", "version: 9.0.3"), "upgrading", ""},
		{"8.18 to 9.1", running("8.18.3", "version: 9.1.0"), refused, "8.19.x first"},
		{"8.17 to 9.0", running("8.17.3", "version: 9.0.3"), refused, "8.18.x first"},
		{"8.19 to 9.0", running("8.19.1", "version: 9.0.3"), refused, "9.1 or later"},
		{"8.19 to 10", running("8.19.1", "version: 10.0.0"), refused, "Upgrade to 9.x first"},
		{"9 to 10", running("9.1.0", "version: 10.0.0"), "upgrading", ""},
	})
}

func TestSteps(t *testing.T) {
	const patch = "kubectl --context prod -n logging patch elasticsearch.elasticsearch.k8s.elastic.co " +
		"logs --type merge -p "
	steps := planOf(running("8.18.3", "version: 8.18.3"), "9.1.3", "8.19.3").Steps
	if want := patch + `'{"spec":{"version":"8.19.3"}}'`; steps[0].Command != want {
		t.Errorf("got %s, want %s", steps[0].Command, want)
	}
	want := "kubectl es-services wait es/logs --for version=8.19.3 --timeout 2h -n logging --context prod"
	if steps[0].Gate != want {
		t.Errorf("got %s, want %s", steps[0].Gate, want)
	}
	if strings.Contains(steps[0].Advice, "Upgrade Assistant") ||
		!strings.Contains(steps[1].Advice, "Upgrade Assistant") {
		t.Errorf("only the major step needs the Upgrade Assistant: %q, %q", steps[0].Advice, steps[1].Advice)
	}
	for spec, want := range map[string]string{
		"image: 'mirror:5000/es:8.18.3'": patch + `'{"spec":{"image":"mirror:5000/es:8.18.4","version":"8.18.4"}}'`,
		"image: 'mirror/es:8.18.3-r2'":   "",
		"nodeSets: [{count: 1, podTemplate: {spec: {containers: [{name: elasticsearch, image: es}]}}}]": "",
	} {
		step := planOf(running("8.18.3", "version: 8.18.3, "+spec), "8.18.4").Steps[0]
		if step.Command != want || want == "" && !strings.Contains(step.Advice, "image") {
			t.Errorf("%s: got %q and %q, want %q", spec, step.Command, step.Advice, want)
		}
	}
	paused := running("8.18.3", "version: 8.18.3")
	paused[0].SetAnnotations(map[string]string{eck.Managed: "false"})
	if step := planOf(paused, "8.18.4").Steps[0]; step.Command != "" || step.Gate != "" {
		t.Errorf("a plan with a blocker has the commands %q and %q", step.Command, step.Gate)
	}
}

func TestNoCommandHasAGuessedVersion(t *testing.T) {
	for _, test := range []struct{ from, spec, via, want string }{
		{"8.18.8", "8.18.8", "", "8.19.0:choose 9.1.5:patch"},
		{"8.18.8", "8.18.8", "8.19.5", "8.19.5:patch 9.1.5:patch"},
		{"8.18.8", "8.18.8", "8.19.0", "8.19.0:patch 9.1.5:patch"},
		{"8.18.8", "8.18.8", "9.0.8", "9.0.8:patch 9.1.5:patch"},
		{"8.17.0", "8.17.0", "8.18.8", "8.18.8:patch 8.19.0:choose 9.1.5:patch"},
		{"7.10.2", "7.10.2", "8.19.5", "7.17.0:choose 8.19.5:patch 9.1.5:patch"},
		{"8.19.5", "8.19.5", "8.19.5", "9.1.5:patch"},
		{"8.18.8", "8.19.5", "", "8.19.5:wait 9.1.5:patch"},
		{"8.19.5", "8.19.5", "9.0.8", "9.0.8:blocked 9.1.5:blocked"},
	} {
		plan := planOf(running(test.from, "version: "+test.spec), "9.1.5", strings.Fields(test.via)...)
		got := lists.Map(plan.Steps, func(step report.PlanStep) string {
			switch {
			case strings.Contains(step.Command, `"version":"`+step.To+`"`):
				return step.To + ":patch"
			case step.Open && step.Command == "" && strings.Contains(step.Advice, "no later than 9.1.5"):
				return step.To + ":choose"
			}
			return step.To + ":wait"
		})
		if blocked := strings.Contains(test.want, "blocked"); blocked != (len(plan.Blockers) > 0) ||
			!blocked && strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q with %q", test, got, plan.Blockers)
		}
	}
}

func TestATargetWithoutItsLastNumberHasNoCommand(t *testing.T) {
	snap := snapshot.New(live(running("8.18.8", "version: 8.18.8")))
	result, _, _ := Versions(snap, Options{Target: parseVersion("8.19.0"), TargetIsOpen: true})
	if step := result.Plan.Steps[0]; step.Command != "" || !strings.Contains(step.Advice, "name it in --target") {
		t.Errorf("got %+v", step)
	}
}

func TestRoutesThatAreRefused(t *testing.T) {
	for route, want := range map[[2]string]string{
		{"nine", ""}:        "not a version such as",
		{"9.1.5", "8.19"}:   "not a version such as",
		{"9.1.5", "9.2.0"}:  "not below the target",
		{"9.0.3", "8.19.5"}: "came out later",
		{"", "8.19.5"}:      "needs --target",
	} {
		_, _, err := ParseRoute(route[0], strings.Fields(route[1]))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", route, err, want)
		}
	}
}

func TestImagesThatMove(t *testing.T) {
	for _, test := range []struct{ repository, from, to, want string }{
		{"docker.elastic.co/beats/elastic-agent", "8.19.4", "9.1.5", "under elastic-agent/"},
		{"mirror/beats/elastic-agent-complete", "8.19.4", "9.1.5", "under elastic-agent/"},
		{"docker.elastic.co/beats/elastic-agent", "8.18.3", "8.19.4", ""},
		{"docker.elastic.co/kibana/kibana-ubi8", "8.11.4", "8.12.0", "the suffix -ubi."},
		{"docker.elastic.co/kibana/kibana-ubi", "8.19.4", "9.1.5", "no suffix"},
		{"docker.elastic.co/kibana/kibana-ubi", "8.18.3", "8.19.4", ""},
		{"docker.elastic.co/kibana/kibana-oss", "7.10.2", "7.17.9", "ended with 7.10"},
	} {
		got := imageMoves(test.repository, parseVersion(test.from), *parseVersion(test.to))
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestAPlanWaitsUntilTheClusterWorks(t *testing.T) {
	crashed := cluster("8.18.3", day)
	crashed[3] = crashing(node("master", 1, "8.18.3", hour))
	for name, all := range map[string]objects{"red": cluster("8.19.4", day, "health: red"), "crashing": crashed} {
		plan := planOf(all, "8.19.5")
		hasCommand := slices.ContainsFunc(plan.Steps, func(step report.PlanStep) bool { return step.Command != "" })
		if hasCommand || len(plan.Blockers) != 1 || !strings.Contains(plan.Blockers[0], "is unhealthy") {
			t.Errorf("%s: got %+v", name, plan)
		}
	}
}

func TestAPlanStartsFromWhatReallyRuns(t *testing.T) {
	pinned := cluster("8.18.3", day)
	for _, object := range pinned[2:] {
		object.(*corev1.Pod).Spec.Containers[0].Image = "docker.elastic.co/elasticsearch/elasticsearch:8.17.1"
	}
	if got := lastRow(live(pinned), Options{}).LowestLive; got != "8.17.1" {
		t.Errorf("the lowest live version is %s", got)
	}
	typo := cluster("8.19.44", day)[:1]
	typo = append(typo, crashing(node("master", 0, "8.19.44", hour)), crashing(node("master", 1, "8.19.44", hour)))
	for want, all := range map[string]objects{"Make its image agree": pinned, "If none ever has, set": typo} {
		if plan := planOf(all, "8.19.4"); len(plan.Blockers) != 1 || !strings.Contains(plan.Blockers[0], want) {
			t.Errorf("got %+v, want %q", plan, want)
		}
	}
}

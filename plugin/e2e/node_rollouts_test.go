//go:build e2e && node

package e2e

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

const rolloutNamespace = "rollouts"

// rolloutCase deploys testdata/app twice: with version "one", and then with version "two" and a change.
type rolloutCase struct {
	name string
	// values hold for both versions, and change only for the second. Each is a value of helm's --set.
	values, change []string
	// byHelm is false for manifests that kubectl applies.
	byHelm bool
	// undoneByHand is true if the user runs kubectl rollout undo once the rollout has failed.
	undoneByHand bool
	// says is what wait prints as it gives up. A good rollout has none. watchSays is in a line of --watch.
	says      []string
	watchSays string
	// serves is the version that answers after the printed command has run.
	serves string
}

const (
	statefulSet = "kind=StatefulSet"
	crash       = "before=echo FATAL: no license; false"
)

var rolloutCases = []rolloutCase{
	{name: "rolling", values: []string{"replicas=2"}, serves: "two"},
	{name: "recreate", values: []string{"spec.strategy.type=Recreate"}, serves: "two"},
	{name: "ordered", values: []string{statefulSet, "replicas=2"}, byHelm: true, serves: "two"},
	{
		name: "no-image", change: []string{"image=example.test/toolbox:none"}, serves: "one",
		says: []string{"[ImagePullFailed]", "rollout undo deployment/no-image"}, watchSays: "[ImagePullFailed]",
	},
	{
		name: "no-secret", change: []string{"secret=absent"}, byHelm: true, serves: "one",
		says:      []string{"Secret absent does not exist", "envFrom", "helm rollback no-secret"},
		watchSays: "SecretMissing",
	},
	{
		name: "renamed-port", change: []string{"portName=web"}, serves: "one",
		says: []string{"can never pass its readiness probe", "The undo is not enough"}, watchSays: "ProbePort",
	},
	{
		name: "crash", values: []string{statefulSet}, change: []string{crash}, byHelm: true, serves: "one",
		says:      []string{"FATAL: no license", "command", "helm rollback crash", "delete pod crash-0"},
		watchSays: "[ContainerCrashing]",
	},
	{
		name: "undone", values: []string{statefulSet}, change: []string{"secret=absent"}, undoneByHand: true,
		serves: "one", says: []string{"[RolloutStuck]", "delete pod undone-0"}, watchSays: "PodMustBeDeleted",
	},
	{
		name: "on-delete", values: []string{statefulSet, "spec.updateStrategy.type=OnDelete"}, serves: "two",
		says: []string{"[RolloutStuck]", "OnDelete"},
	},
	{
		name: "partition", values: []string{statefulSet, "spec.updateStrategy.rollingUpdate.partition=1"},
		serves: "two", says: []string{"[RolloutStuck]", "partition"},
	},
	{
		name: "hook", change: []string{"hook=echo ERROR: column email exists; false"}, byHelm: true,
		says: []string{"Job/hook-migrate", "ERROR: column email exists"}, watchSays: "HookFailed",
	},
}

// testRollouts runs good and bad rollouts under wait and --watch, and follows each printed way back.
func testRollouts(l *lab) {
	home, err := controlplane.InstallHelm()
	l.must(err)
	l.stage(rolloutNamespace, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: client}, spec: {
  selector: {matchLabels: {app: client}}, template: {metadata: {labels: {app: client}}, spec: {
    terminationGracePeriodSeconds: 1, containers: [{name: app, image: "`+controlplane.Image+`"}]}}}}`)
	l.t.Cleanup(func() { l.kubectl("-n", rolloutNamespace, "delete", "statefulsets", "--all", "--wait=false") })
	// They mostly wait, so all run at once. t.Parallel would allow only one for each processor.
	var running sync.WaitGroup
	for _, c := range rolloutCases {
		running.Go(func() {
			l.run(c.name, func(l *lab) { rolloutLab{l, c, filepath.Join(home, "bin")}.play() })
		})
	}
	running.Wait()

	l.kubectl("-n", rolloutNamespace, "delete", "job", "hook-migrate")
	whole := l.succeed(l.pluginCommand("wait", "-n", rolloutNamespace, "--for", "rollout"))
	if got, want := strings.Count(whole, "COMPLETE"), len(rolloutCases)+1; got != want {
		l.t.Errorf("got %d complete workloads in the namespace, want %d:\n%s", got, want, whole)
	}
}

type rolloutLab struct {
	*lab
	rolloutCase
	helmDir string
}

func (r rolloutLab) play() {
	r.deploy(r.values)
	r.expectLanded("one")
	watching := r.watch("list", r.name, "-n", rolloutNamespace, "--watch")
	watching.next(r.name)

	r.deploy(slices.Concat(r.values, []string{"version=two"}, r.change))
	if len(r.says) == 0 {
		r.expectLanded(r.serves)
		watching.skipTo("rolling out", "ROLLING OUT")
		watching.skipTo("HEALTHY")
		if strings.Contains(watching.printed, "[") {
			r.t.Errorf("a good rollout shows a cause:\n%s", watching.printed)
		}
		return
	}
	if r.undoneByHand {
		r.giveUp()
		r.kubectl("-n", rolloutNamespace, "rollout", "undo", r.target())
	}
	// On a busy machine, a log can come too late for one report.
	r.await(func() string {
		failed := r.giveUp()
		text := strings.Join(strings.Fields(failed.stdout), " ")
		isMissing := func(want string) bool { return !strings.Contains(text, want) }
		return complain(!slices.ContainsFunc(r.says, isMissing), "want %q: %s", r.says, failed)
	})
	if r.watchSays != "" {
		watching.skipTo(r.watchSays)
	}
	if r.serves == "" {
		return
	}
	var result report.Services
	r.report(&result, "wait", r.target(), "-n", rolloutNamespace, "--for", "rollout")
	if findings := result.Rollouts[0].Findings; len(findings) == 0 || findings[0].Fix.Command == "" {
		r.t.Fatalf("there is no command in %+v", result.Rollouts)
	}
	r.succeed(r.shell(result.Rollouts[0].Findings[0].Fix.Command))
	r.expectLanded(r.serves)
}

func (r rolloutLab) target() string {
	if slices.Contains(r.values, statefulSet) {
		return "sts/" + r.name
	}
	return "deploy/" + r.name
}

// shell runs a script that can call helm.
func (r rolloutLab) shell(script string, args ...string) *exec.Cmd {
	return r.command("sh", append([]string{"-c", `PATH="$PATH:$0"; ` + script, r.helmDir}, args...)...)
}

func (r rolloutLab) deploy(values []string) {
	r.t.Helper()
	args := []string{r.name, "testdata/app", "-n", rolloutNamespace}
	for _, value := range values {
		args = append(args, "--set", value)
	}
	script := `helm template "$@" | kubectl -n ` + rolloutNamespace + ` apply --validate=false -f -`
	if r.byHelm {
		script = `helm upgrade --install --disable-openapi-validation "$@"`
	}
	if result := r.finish(r.shell(script, args...)); result.status != 0 && !strings.Contains(result.stderr, "hook") {
		r.t.Fatal(result)
	}
}

func (r rolloutLab) wait() outcome {
	r.t.Helper()
	return r.plugin("wait", r.target(), "-n", rolloutNamespace, "--for", "rollout", "--timeout", "4m")
}

// giveUp runs wait, which must fail before its time-out.
func (r rolloutLab) giveUp() outcome {
	r.t.Helper()
	result := r.wait()
	if result.status != 1 || !strings.Contains(result.stderr, "Gave up") {
		r.t.Fatalf("want it to give up: %s", result)
	}
	return result
}

// expectLanded waits for the rollout, and then for a real request to get the version.
func (r rolloutLab) expectLanded(version string) {
	r.t.Helper()
	if result := r.wait(); result.status != 0 || !strings.Contains(result.stdout, "COMPLETE") {
		r.t.Fatal(result)
	}
	// kubectl must agree at once, or wait has ended too early.
	status := r.finish(r.kubectlCommand("-n", rolloutNamespace, "rollout", "status", r.target(), "--watch=false"))
	if strings.Contains(status.stdout, "Waiting") {
		r.t.Errorf("wait has ended, and kubectl says: %s", status)
	}
	r.await(func() string {
		got := r.finish(r.kubectlCommand("-n", rolloutNamespace, "exec", liveClient, "--",
			"timeout", "3", "wget", "-qO-", "http://"+r.name))
		return complain(got.stdout == version+"\n", "want the answer %q: %s", version, got)
	})
}

// skipTo reads on to a line that has one of the texts.
func (w *watcher) skipTo(texts ...string) {
	w.t.Helper()
	for {
		line := w.next()
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(line, text) }) {
			return
		}
	}
}

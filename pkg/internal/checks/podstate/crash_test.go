package podstate

import (
	"fmt"
	"testing"
	"time"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// endedBy is the status of a container that waits for its next run.
func endedBy(fields string) string {
	return "restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {" + fields + "}}"
}

func crashed(exitCode, secondsAgo, ranFor int) string {
	return endedBy(fmt.Sprintf("reason: Error, exitCode: %d, startedAt: %s, finishedAt: %s",
		exitCode, ago(secondsAgo+ranFor), ago(secondsAgo)))
}

func TestWhyItEnds(t *testing.T) {
	const liveness = "livenessProbe: {httpGet: {port: 80}}"
	killing := func(secondsAgo int, kind string) []string {
		return []string{event(secondsAgo, "Killing", "Container app failed "+kind+" probe, will be restarted")}
	}
	startError := func(message string) string {
		return endedBy(fmt.Sprintf("reason: StartError, exitCode: 128, message: %q", message))
	}
	play(t, []scene{
		{name: "an error", app: crashed(1, 9, 1), want: "ContainerCrashing", says: "should say why"},
		{name: "no error", app: crashed(0, 9, 1), want: "ContainerCrashing ExitsCleanly"},
		{name: "a shell's 127", app: crashed(127, 9, 1), want: "ContainerCrashing CommandNotFound"},
		{
			name: "memory", app: endedBy("reason: OOMKilled"),
			want: "ContainerCrashing OutOfMemory", says: "Node ran out of memory",
		},
		{
			name: "runc", app: startError(`exec: "/srv": stat /srv: no such file or directory`),
			want: "ContainerCrashing CommandNotFound", says: "/srv",
		},
		{
			name: "crun", app: startError("executable file `srv` not found in $PATH"),
			want: "ContainerCrashing CommandNotFound",
		},
		{name: "a mount", app: startError("error mounting: no such file or directory"), want: "ContainerCrashing"},
		{name: "format", app: startError("Exec format error"), want: "ContainerCrashing WrongArchitecture"},
		{
			name: "liveness", container: liveness, app: crashed(137, 9, 31), events: killing(10, "liveness"),
			want: "ContainerCrashing LivenessProbe", says: "add a startupProbe",
		},
		{
			name: "liveness, with a clean stop and an old Event", container: liveness, app: crashed(143, 9, 31),
			events: killing(900, "liveness"), want: "ContainerCrashing LivenessProbe",
		},
		{
			name: "liveness on a wrong path", container: liveness, app: crashed(0, 9, 31),
			events: []string{event(10, "Unhealthy", "Liveness probe failed: HTTP probe failed with statuscode: 404")},
			want:   "ContainerCrashing LivenessProbe", says: "at a path that it has",
		},
		{
			name: "liveness, without Events", container: liveness, app: crashed(0, 9, 31),
			want: "ContainerCrashing", says: "liveness probe would have stopped it",
		},
		{
			name: "an own crash after an old kill", container: liveness, app: crashed(1, 9, 31),
			events: killing(900, "liveness"), want: "ContainerCrashing",
		},
		{
			name: "too quick for the probe", container: liveness, app: crashed(137, 9, 2),
			events: killing(900, "liveness"), want: "ContainerCrashing", says: "was killed",
		},
		{
			name: "startup", container: "startupProbe: {tcpSocket: {port: 80}, failureThreshold: 6}",
			app: crashed(137, 9, 61), events: killing(10, "startup"),
			want: "ContainerCrashing StartupProbe", says: "1m0s",
		},
		{
			name: "postStart", app: crashed(137, 9, 1), events: []string{event(9, "FailedPostStartHook", "failed")},
			want: "ContainerCrashing PostStartHook",
		},
		{
			name: "postStart, before any run has ended",
			app:  waitingFor("PostStartHookError", `command 'login hunter2' exited with 3: denied, message: "denied"`),
			want: "ContainerCrashing PostStartHook", says: "exited with 3: denied", saysNot: "hunter2",
		},
	})
}

var unready = "state: {running: {startedAt: " + ago(hour) + "}}"

func TestProbes(t *testing.T) {
	failing := func(port, failure, reason, says string) scene {
		return scene{
			name: port + " " + failure, app: unready, want: "ReadinessProbeFailing" + reason, says: says,
			container: "ports: [{containerPort: 8080}, {name: https, containerPort: 9200}], " +
				"readinessProbe: {httpGet: {path: /up, port: " + port + "}}",
			events: []string{event(3, "Unhealthy", "Readiness probe failed: "+failure)},
		}
	}
	play(t, []scene{
		failing("8081", "connection refused", " ProbePort", "declares 8080 and 9200 (https)"),
		failing("web", "", " ProbePort", "It tries web"),
		failing("8080", "connection refused", "", "should say why"),
		failing("8081", "statuscode: 503", "", "should say why"),
		failing("8080", "statuscode: 404", " ProbePath", "has no /up"),
		failing("8080", "statuscode: 401", " ProbePath", "no login"),
		failing("8080", "statuscode: 400", "", ""),
		failing("https", "statuscode: 400", " ProbeScheme", "to HTTPS"),
		failing("8080", `malformed HTTP response "\x15\x03\x01"`, " ProbeScheme", "to HTTPS"),
		failing("8080", "server gave HTTP response to HTTPS client", " ProbeScheme", "to HTTP."),
		failing("8080", "context deadline exceeded", " ProbeTimeout", "within 1s"),
		{
			name: "no program", app: unready, container: "readinessProbe: {exec: {command: [curl]}}",
			events: []string{event(3, "Unhealthy", "Readiness probe errored: executable file `curl` not found")},
			want:   "ReadinessProbeFailing CommandNotFound", says: "The image lacks",
		},
	})
}

func TestLogs(t *testing.T) {
	type logs = map[snapshot.Topic]string
	const (
		current, previous = snapshot.CurrentLog, snapshot.PreviousLog
		mmap              = "ERROR max virtual memory areas vm.max_map_count [65530] is too low"
		madeByECK         = "common.k8s.elastic.co/type: elasticsearch, elasticsearch.k8s.elastic.co/cluster-name: logs"
	)
	crash := crashed(1, 9, 1)
	play(t, []scene{
		{
			name: "the last run", app: crash, logs: logs{previous: "FATAL old", current: "FATAL new"},
			want: "ContainerCrashing", says: "old",
		},
		{
			name: "the run that just ended", app: "state: {terminated: {exitCode: 1}}",
			logs: logs{previous: "FATAL old", current: "FATAL new"}, want: "ContainerCrashing", says: "new",
		},
		{
			name: "a run that is gone", app: crash, logs: logs{current: "FATAL new"},
			want: "ContainerCrashing", says: "FATAL new",
		},
		{
			name: "silence", app: crash, logs: logs{previous: ""},
			want: "ContainerCrashing", says: "empty", saysNot: "should say",
		},
		{
			name: "last words", app: endedBy("exitCode: 1, message: 'license key=x ran out, token=hunter2'"),
			logs: logs{previous: "FATAL other"}, want: "ContainerCrashing", says: "ran out", saysNot: "hunter2",
		},
		{
			name: "known", app: crash, logs: logs{previous: mmap},
			want: "ContainerCrashing MaxMapCount", saysNot: "nodeSets",
		},
		{
			name: "known, under ECK", labels: madeByECK, app: crash, logs: logs{previous: mmap},
			want: "ContainerCrashing MaxMapCount", says: "spec.nodeSets[].config",
		},
		{
			name: "running", app: unready, logs: logs{current: "WARN master not discovered yet"},
			want: "ReadinessProbeFailing MasterNotDiscovered",
		},
	})
}

func TestSince(t *testing.T) {
	s := scene{
		app:    crashed(1, 9, 1),
		status: "conditions: [{type: Ready, status: 'False', lastTransitionTime: " + ago(9) + "}]",
	}
	if got := Of(s.build(t)).Since; !got.Equal(now.Add(-9 * time.Second)) {
		t.Errorf("by the Ready condition, got %s", got)
	}
	s.events = []string{event(5, "BackOff", "Back-off restarting failed container") + ", firstTimestamp: " + ago(600)}
	if got := Of(s.build(t)).Since; !got.Equal(now.Add(-600 * time.Second)) {
		t.Errorf("by the first back-off, got %s", got)
	}
}

func TestReadyBetweenCrashes(t *testing.T) {
	for _, c := range []struct {
		name                      string
		restarts, lastRun, ranFor int
		live, want                bool
	}{
		{"younger than its last run", 4, 20, 10, true, true},
		{"older than its last run", 4, 20, 30, true, false},
		{"after one restart", 1, 20, 10, true, false},
		{"after a long run", 4, hour, 10, true, false},
		{"in a dump", 4, 20, 10, false, false},
	} {
		snap, pod := scene{
			status: "conditions: [{type: Ready, status: 'True'}]",
			app: fmt.Sprintf("ready: true, restartCount: %d, state: {running: {startedAt: %s}}, "+
				"lastState: {terminated: {exitCode: 1, startedAt: %s, finishedAt: %s}}",
				c.restarts, ago(c.ranFor), ago(60+c.lastRun), ago(60)),
		}.build(t)
		snap.Live = c.live
		if got := ReadyBetweenCrashes(snap, pod).Code != ""; got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kubectl-es-services/pkg/report"
)

// watcher is a running command whose lines arrive as they are printed.
type watcher struct {
	*lab
	lines chan string
	pid   int
	// printed holds the lines that next has returned.
	printed string
	// stderr is a file, so that it can be read while the command runs.
	stderr string
}

func (l *lab) watch(args ...string) *watcher {
	l.t.Helper()
	command := l.pluginCommand(args...)
	stdout, err := command.StdoutPipe()
	l.must(err)
	stderr, err := os.Create(filepath.Join(l.t.TempDir(), "stderr"))
	l.must(err)
	command.Stderr = stderr
	l.must(command.Start())
	l.must(stderr.Close())
	w := &watcher{lab: l, lines: make(chan string, 10000), pid: command.Process.Pid, stderr: stderr.Name()}
	go func() {
		for scanner := bufio.NewScanner(stdout); scanner.Scan(); {
			w.lines <- scanner.Text()
		}
		close(w.lines)
	}()
	l.t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	return w
}

// next returns the next line, which must hold every text.
func (w *watcher) next(texts ...string) string {
	w.t.Helper()
	select {
	case line, running := <-w.lines:
		if !running {
			w.t.Fatalf("it ended before a line with %q: %s", texts, w.read(w.stderr))
		}
		for _, text := range texts {
			if !strings.Contains(line, text) {
				w.t.Fatalf("got the line %q, want %q in it", line, text)
			}
		}
		w.printed += line + "\n"
		return line
	case <-time.After(60 * time.Second):
		w.t.Fatalf("no line with %q came after:\n%s", texts, w.printed)
		return ""
	}
}

func (w *watcher) staysSilent() {
	w.t.Helper()
	select {
	case line := <-w.lines:
		w.t.Fatalf("nothing changed, yet it printed %q or ended: %s", line, w.read(w.stderr))
	case <-time.After(time.Second):
	}
}

func countRequests(p *proxy, text string) (count int) {
	for _, request := range p.seen() {
		count += strings.Count(request, text)
	}
	return count
}

func TestWaitAndWatch(t *testing.T) {
	l := startLab(t, newest)

	l.run("wait", func(l *lab) {
		l.addNamespace("deploy")
		proxy := l.startProxy(nil)
		waiting := l.watch("wait", "web", "-n", "deploy", "--min-ready", "2", proxy.flag())
		waiting.staysSilent() // the Service does not exist yet
		l.addWeb("deploy", 1)
		waiting.staysSilent()
		before := len(proxy.seen())
		if waiting.staysSilent(); len(proxy.seen()) != before {
			l.t.Errorf("it polls: %q", proxy.seen()[before:])
		}
		l.must(l.addPod("deploy", simplePod("web-1", "web"), readyStatus))
		changed := time.Now()
		if waiting.next("deploy/web", "2 ready addresses"); time.Since(changed) > time.Second {
			l.t.Errorf("it took %s to react", time.Since(changed))
		}

		l.must(l.setReady("deploy", "web-1", false))
		l.awaitReady("deploy", "web", 1)
		if result := l.plugin("wait", "svc/web", "-n", "deploy", "--timeout", "0"); result.status != 0 {
			l.t.Error(result)
		}
		result := l.plugin("wait", "web", "absent", "-n", "deploy", "--for", "healthy", "--timeout", "500ms")
		if result.status != 1 || !strings.Contains(result.stdout, "ReadinessProbeFailing") ||
			!strings.Contains(result.stderr, "web is degraded; absent does not exist") || result.took > 3*time.Second {
			l.t.Error(result)
		}
		l.expectGolden("wait", "# ready in time\n"+waiting.printed+"\n# timed out\n"+result.stdout+result.stderr)
	})

	l.run("a line for each change", func(l *lab) {
		l.addWeb("lines", 1)
		text := l.watch("explain", "-n", "lines", "--watch")
		objects := l.watch("list", "-n", "lines", "--watch", "-o", "json")
		if _, err := time.Parse(time.RFC3339, strings.Fields(text.next("lines/web", "HEALTHY"))[0]); err != nil {
			l.t.Error(err)
		}
		objects.next(`"change":"added"`)
		l.must(l.addPod("lines", simplePod("other", "other"), readyStatus))
		text.staysSilent()
		l.must(l.setReady("lines", "web-0", false))
		text.next("DOWN", "[ReadinessProbeFailing]", "web-0")
		var change report.ServiceChange
		if err := json.Unmarshal([]byte(objects.next()), &change); err != nil || change.Status != report.StatusDown ||
			change.Time.IsZero() {
			l.t.Errorf("got %+v, %v", change, err)
		}
		l.kubectl("delete", "service", "web", "-n", "lines")
		text.next("DELETED")
		l.expectGolden("explain-watch", text.printed)
	})

	l.run("a rolling upgrade", func(l *lab) {
		l.replay(l.load(testdata+"/cases/eck-mid-upgrade/objects.yaml"), "", nil)
		versions := l.watch("versions", "es/logs", "-n", "upgrade", "--watch")
		versions.next("UPGRADING", "5 at 8.9.2, 1 at 8.10.4")
		l.kubectl("label", "-n", "upgrade", "pod", "logs-es-hot-0", "--overwrite",
			"elasticsearch.k8s.elastic.co/version=8.10.4")
		versions.next("4 at 8.9.2, 2 at 8.10.4")
		l.kubectl("annotate", "-n", "upgrade", "elasticsearch", "logs", "eck.k8s.elastic.co/managed=false")
		versions.next("[UpgradeStalled]", "paused")
		l.expectGolden("versions-watch", versions.printed)
	})

	l.run("an expired resource version", func(l *lab) {
		l.addWeb("expired", 1)
		var expire atomic.Bool
		expire.Store(true)
		proxy := l.startProxy(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			if r.URL.Query().Has("watch") && expire.Load() {
				w.Header().Set("Content-Type", "application/json")
				const status = `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Expired","code":410}`
				_, _ = w.Write([]byte(`{"type":"ERROR","object":` + status + "}\n"))
			} else {
				pass.ServeHTTP(w, r)
			}
		})
		lines := l.watch("list", "-n", "expired", "--watch", proxy.flag())
		lines.next("HEALTHY")
		l.eventually(func() string {
			return complain(countRequests(proxy, "/pods?limit") > 1, "Pods were not listed again")
		})
		expire.Store(false)
		time.Sleep(1500 * time.Millisecond) // for every kind to be watched again
		l.must(l.setReady("expired", "web-0", false))
		lines.next("DOWN", "[ReadinessProbeFailing]")
		l.expectGolden("list-watch", lines.printed)
	})

	l.run("without the right to watch", func(l *lab) {
		l.addNamespace("unwatched")
		proxy := l.startProxy(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			if r.URL.Query().Has("watch") {
				writeStatus(w, http.StatusForbidden, "Forbidden")
			} else {
				pass.ServeHTTP(w, r)
			}
		})
		result := l.plugin("wait", "web", "-n", "unwatched", "--timeout", "4s", proxy.flag())
		if result.status != 1 || !strings.Contains(result.stderr, "Watching is forbidden") {
			l.t.Error(result)
		}
	})

	l.run("memory", func(l *lab) {
		l.addWeb("steady", 1)
		lines := l.watch("list", "-n", "steady", "--watch")
		lines.next("HEALTHY")
		// Each round passes 12 MB of objects through the watch and leaves none.
		round := func() int {
			l.inParallel(60, func(int) error {
				pod := simplePod(numbered("passing", int(addressesGiven.Add(1))), "other")
				pod.Spec.NodeName, pod.Spec.SchedulerName, pod.Spec.Containers[0].Image = "", "nobody",
					strings.Repeat("i", 200_000)
				return l.addPod("steady", pod, readyStatus)
			})
			l.kubectl("delete", "--raw", "/api/v1/namespaces/steady/pods?labelSelector=app%3Dother")
			lines.staysSilent()
			return l.residentKB(lines.pid)
		}
		warm := max(round(), round())
		round()
		round()
		if last := min(round(), round()); last > warm+25_000 {
			l.t.Errorf("resident memory grew from %d kB to %d kB", warm, last)
		}
	})

	l.run("an API server restart", func(l *lab) {
		l.addWeb("restart", 1)
		l.must(l.setReady("restart", "web-0", false))
		l.awaitReady("restart", "web", 0)
		lines, waiting := l.watch("list", "-n", "restart", "--watch"), l.watch("wait", "web", "-n", "restart")
		lines.next("DOWN")
		l.awaitServiceWatches(2) // a server that is away at the start is an error
		l.StopControllers()
		l.StopAPIServer()
		lines.staysSilent()
		l.must(l.StartAPIServer())
		l.must(l.StartControllers()) // a new process has no back-off to sit out
		l.must(l.setReady("restart", "web-0", true))
		for !strings.Contains(lines.next("restart/web"), "HEALTHY") { // until they are up, the controllers truly lag
			continue
		}
		waiting.next("restart/web", "1 ready address")
	})
}

// awaitServiceWatches asks the server. Its controllers watch all namespaces, so they do not count.
func (l *lab) awaitServiceWatches(count int) {
	l.t.Helper()
	open := regexp.MustCompile(`apiserver_longrunning_requests\{.*resource="services",scope="namespace"` +
		`.*verb="WATCH".*\} ` + strconv.Itoa(count) + "\n")
	l.eventually(func() string {
		return complain(open.MatchString(l.kubectl("get", "--raw", "/metrics")),
			"there are not %d watches of Services", count)
	})
}

func (l *lab) residentKB(pid int) int {
	l.t.Helper()
	kilobytes, err := strconv.Atoi(strings.TrimSpace(l.succeed(l.command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)))))
	l.must(err)
	return kilobytes
}

// kubectl finds the script that `completion` prints, and completes through it.
func TestCompletion(t *testing.T) {
	l := startLab(t, newest)
	l.addWeb("shop", 1)
	l.must(os.WriteFile(filepath.Join(pluginDir, "kubectl_complete-es_services"),
		[]byte(l.succeed(l.pluginCommand("completion"))), 0o700))
	for typed, want := range map[string]string{
		"ex": "explain", "explain --fail": "--fail-on", "explain -n sh": "shop", "explain --context v": "viewer",
		"explain -n shop w": "web",
		"codes SelectorM":   "SelectorMismatch", "explain --ignore NoL": "NoLocalEndpoints",
		"topology -n shop --pod w": "web-0",
	} {
		got := l.kubectl(append([]string{"__complete", "es-services"}, strings.Fields(typed)...)...)
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q completes to %q, want %s", typed, got, want)
		}
	}
}

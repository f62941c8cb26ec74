//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"kubectl-es-services/pkg/report"
)

func (l *lab) expectOneLineFailure(result outcome, cause string) {
	l.t.Helper()
	if result.status != 2 || result.stdout != "" || strings.Count(result.stderr, "\n") != 1 ||
		!strings.Contains(result.stderr, cause) || result.took > 12*time.Second {
		l.t.Errorf("want exit 2 within seconds and one line with %q, got %s", cause, result)
	}
}

func writeStatus(w http.ResponseWriter, code int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write([]byte(`{"kind":"Status","apiVersion":"v1","status":"Failure",` +
		`"reason":"` + reason + `","code":` + strconv.Itoa(code) + `}`))
}

// shrinkPages lets few Pods make two pages.
func shrinkPages(r *http.Request) {
	r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=2500", "limit=50", 1)
}

// onSecondPage breaks the second page of Pods so many times, and counts how often it was asked for.
func onSecondPage(times int32, asked *atomic.Int32, breakIt fault) fault {
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		shrinkPages(r)
		if strings.HasSuffix(r.URL.Path, "/pods") && r.URL.Query().Has("continue") && asked.Add(1) <= times {
			breakIt(w, r, pass)
		} else {
			pass.ServeHTTP(w, r)
		}
	}
}

var pageFaults = map[string]fault{
	"throttled": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", "1")
		writeStatus(w, http.StatusTooManyRequests, "TooManyRequests")
	},
	"server error": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		writeStatus(w, http.StatusServiceUnavailable, "ServiceUnavailable")
	},
	"dropped": func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		writeHalf(w, r, pass)
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	},
	"cut short in a whole response": writeHalf,
	"expired": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		writeStatus(w, http.StatusGone, "Expired")
	},
}

func writeHalf(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	whole := httptest.NewRecorder()
	pass.ServeHTTP(whole, r)
	w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
	_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
}

func hang(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func TestStrugglingServer(t *testing.T) {
	const namespace, pods = "paged", 80
	l := startLab(t, newest)
	l.addNamespace(namespace)
	l.inParallel(pods, func(i int) error {
		return l.addPod(namespace, simplePod(numbered("web", i), "web"), readyStatus)
	})
	l.must(l.addService(namespace, simpleService("web", "web")))
	l.awaitReady(namespace, "web", pods)

	for name, breakIt := range pageFaults {
		l.run(name+" once", func(l *lab) {
			var asked atomic.Int32
			var result report.Services
			l.report(&result, "explain", "-n", namespace, l.startProxy(onSecondPage(1, &asked, breakIt)).flag())
			got := result.Services[0]
			if asked.Load() == 0 || got.SelectedPods != pods || got.Status != report.StatusHealthy ||
				len(result.Notes) > 0 {
				l.t.Errorf("got %d Pods, %s, notes %q", got.SelectedPods, got.Status, result.Notes)
			}
		})
		if name == "expired" { // it starts over without pages, so it cannot expire again
			continue
		}
		l.run(name+" always", func(l *lab) {
			var asked atomic.Int32
			var result report.Services
			l.report(&result, "explain", "-n", namespace, l.startProxy(onSecondPage(1000, &asked, breakIt)).flag())
			got := result.Services[0]
			if got.SelectedPods != 0 || got.ReadyAddresses != pods || got.Status != report.StatusHealthy ||
				!strings.Contains(strings.Join(result.Notes, ""), "Pods") {
				l.t.Errorf("a part of the list was taken for the whole: %d Pods, %s, notes %q", got.SelectedPods,
					got.Status, result.Notes)
			}
			if asked.Load() != 4 {
				l.t.Errorf("the page was asked for %d times, want 4", asked.Load())
			}
		})
	}

	l.run("the first page breaks off while Pods are added", func(l *lab) {
		l.addWeb("shifting", 60)
		var broken atomic.Bool
		proxy := l.startProxy(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			if shrinkPages(r); !strings.HasSuffix(r.URL.Path, "/pods") || !broken.CompareAndSwap(false, true) {
				pass.ServeHTTP(w, r)
				return
			}
			writeHalf(w, r, pass)
			if err := l.addPod("shifting", simplePod("a-first", "other"), readyStatus); err != nil {
				l.t.Error(err)
			}
		})
		got := l.explain("shifting", "web", proxy.flag())
		if got.SelectedPods != 60 || countRequests(proxy, "/pods?") != 3 {
			l.t.Errorf("got %d Pods from %q", got.SelectedPods, proxy.seen())
		}
	})

	l.run("hangs", func(l *lab) {
		l.expectOneLineFailure(l.plugin("explain", l.startProxy(hang).flag()), "timed out")
		result := l.plugin("explain", l.startProxy(hang).flag(), "--request-timeout", "300ms")
		if l.expectOneLineFailure(result, "300ms"); result.took > 3*time.Second {
			l.t.Error(result)
		}
	})

	l.run("one kind hangs", func(l *lab) {
		var asked atomic.Int32
		result := l.plugin("explain", "-n", namespace, "--request-timeout", "2s",
			l.startProxy(onSecondPage(1000, &asked, hang)).flag())
		if result.status != 2 || !strings.Contains(result.stderr, "no answer within 2s") {
			l.t.Error(result)
		}
	})

	l.run("interrupted", func(l *lab) {
		proxy := l.startProxy(hang)
		command := l.pluginCommand("explain", proxy.flag())
		l.must(command.Start())
		l.eventually(func() string { return complain(len(proxy.seen()) > 0, "no request came") })
		sent := time.Now()
		l.must(command.Process.Signal(syscall.SIGINT))
		if _ = command.Wait(); command.ProcessState.ExitCode() != 130 || time.Since(sent) > time.Second {
			l.t.Errorf("%s after %s", command.ProcessState, time.Since(sent))
		}
	})

	l.run("closed pipe", func(l *lab) {
		for _, args := range [][]string{{"diff", "-n", namespace, "-o", "json"}, {"list", "-n", namespace, "--watch"}} {
			reader, writer, err := os.Pipe()
			l.must(err)
			l.must(reader.Close())
			var stderr strings.Builder
			command := l.pluginCommand(args...)
			command.Stdout, command.Stderr = writer, &stderr
			if err := command.Run(); err != nil || stderr.Len() > 0 {
				l.t.Errorf("%v: %v %s", args, err, &stderr)
			}
			l.must(writer.Close())
		}
	})

	l.run("cannot connect", func(l *lab) {
		l.expectOneLineFailure(l.plugin("list", "--token", "expired"), "rejected your credentials")
		l.expectOneLineFailure(l.plugin("list", "--context", "prod"),
			`context "prod" does not exist; the kubeconfig has admin, viewer`)
		l.expectOneLineFailure(l.plugin("list", "--tls-server-name", "other.example"), "is not trusted")
		gone := l.startProxy(nil)
		gone.server.Close()
		l.expectOneLineFailure(l.plugin("list", gone.flag()), "connection refused")
		website := l.startProxy(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			_, _ = w.Write([]byte("<html>"))
		})
		l.expectOneLineFailure(l.plugin("list", website.flag()), "not that of a Kubernetes API server")
	})

	l.run("misspelt", func(l *lab) {
		l.expectOneLineFailure(l.plugin("explain", "-n", namespace, "wbe"), "did you mean web?")
		l.expectOneLineFailure(l.plugin("explain", "svc/web"), "there is one in paged")
	})

	l.run("requests", func(l *lab) {
		l.inParallel(30, func(i int) error {
			name := numbered("broken", i)
			l.addNamespace(name)
			return l.addService(name, simpleService("web", numbered("nothing", i)))
		})
		l.eventually(func() string { return complain(l.plugin("diff", "-A").status == 0, "the controllers lag") })
		proxy := l.startProxy(nil)
		if result := l.plugin("explain", "-A", proxy.flag()); result.stderr != "" || len(proxy.seen()) > 25 {
			l.t.Errorf("30 broken Services took these requests: %q\n%s", proxy.seen(), result.stderr)
		}
		// So many searches of other namespaces become one list of all Pods, which a snapshot must not pass on.
		l.inParallel(10, func(i int) error {
			return l.addService("broken-0", simpleService(numbered("more", i), numbered("none", i)))
		})
		saved := l.succeed(l.pluginCommand("snapshot", "-n", "broken-0", "-"))
		if strings.Contains(saved, `"kind":"Pod","apiVersion"`) || strings.Contains(saved, namespace) {
			l.t.Errorf("the snapshot holds Pods of other namespaces: %s", saved)
		}
		for _, args := range [][]string{{"list", "-A"}, {"diff", "-A"}, {"versions", "-A"}, {"topology", "-A"},
			{"snapshot", "-A", "-"}, {"wait", "web", "--timeout", "300ms"}} {
			l.plugin(append(args, proxy.flag())...)
		}
		if others := slices.DeleteFunc(proxy.seen(), func(request string) bool {
			return strings.HasPrefix(request, "GET ") && !strings.Contains(request, "secrets")
		}); len(others) > 0 {
			l.t.Errorf("requests that are no GET, or are for Secrets: %q", others)
		}
	})

	l.run("churn", func(l *lab) {
		l.addWeb("churn", 12)
		ctx, stop := context.WithCancel(l.t.Context())
		var churning sync.WaitGroup
		churning.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				_ = l.setReady("churn", numbered("web", 1+i%11), i/11%2 == 0) // a lost write is only less churn
				time.Sleep(5 * time.Millisecond)
			}
		})
		defer churning.Wait()
		defer stop()
		// Slow answers for Pods make sure that the lists are of different moments.
		skewed := l.startProxy(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/pods") {
				time.Sleep(60 * time.Millisecond)
			}
			pass.ServeHTTP(w, r)
		})
		caught := 0
		for range 15 {
			result := l.plugin("explain", "-n", "churn", skewed.flag())
			if strings.Contains(result.stdout, string(report.EndpointsOutOfSync)) {
				l.t.Fatal(result)
			}
			caught += strings.Count(result.stderr, "changing")
		}
		if caught == 0 {
			l.t.Error("no read caught a change, so this proves nothing")
		}
	})
}

package inspect_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// putLagging puts a Pod that is ready, and slices that do not know it yet.
func (c liveCluster) putLagging() {
	c.Put(fakeapi.App("shop", "web", false)...)
	c.Put(fakeapi.Pod("shop", "web", 0, true))
}

// every runs a change again and again, until the test ends.
func (c liveCluster) every(pause time.Duration, change func(round int)) {
	go func() {
		for round := 0; c.t.Context().Err() == nil; round++ {
			change(round)
			time.Sleep(pause)
		}
	}()
}

func TestSettling(t *testing.T) {
	expect := func(c liveCluster, verdict string, takes time.Duration, note string) {
		c.t.Helper()
		result, took := c.explain(shopWeb)
		got, notes := verdictOf(result.Services[0]), strings.Join(result.Notes, " ")
		if got != verdict || took != takes || !strings.Contains(notes, note) || note == "" && notes != "" {
			c.t.Errorf("got %s after %s, with the notes %q", got, took, notes)
		}
	}
	withCluster(t, "the controllers catch up", func(c liveCluster) {
		c.putLagging()
		time.AfterFunc(100*time.Millisecond, func() { c.Put(fakeapi.App("shop", "web", true)...) })
		expect(c, "healthy", 150*time.Millisecond, "")
	})
	withCluster(t, "they do not", func(c liveCluster) {
		c.putLagging()
		expect(c, "down EndpointsOutOfSync", 500*time.Millisecond, "")
	})
	withCluster(t, "a busy namespace gets longer", func(c liveCluster) {
		c.putLagging()
		c.every(70*time.Millisecond, func(int) { c.Put(fakeapi.Pod("shop", "other", 1, true)) })
		expect(c, "down EndpointsOutOfSync", 3500*time.Millisecond, "")
	})
	withCluster(t, "an interruption ends the pause", func(c liveCluster) {
		c.putLagging()
		ctx, cancel := context.WithTimeout(c.t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := c.source.Explain(ctx, shopWeb); !errors.Is(err, context.DeadlineExceeded) {
			c.t.Errorf("got %v", err)
		}
	})
	withCluster(t, "they are always one step behind", func(c liveCluster) {
		pod := func(number int) *corev1.Pod { return fakeapi.Pod("shop", "web", number, true) }
		c.every(70*time.Millisecond, func(round int) {
			c.Put(fakeapi.Service("shop", "web", pod(round))...)
			c.Delete(pod(round))
			c.Put(pod(round + 1))
		})
		time.Sleep(time.Millisecond)
		expect(c, "healthy", 150*time.Millisecond, "kept changing")
	})
}

// record is what a watch has reported, without repeats.
type record struct {
	mutex sync.Mutex
	lines []string
	ended chan error
}

func (r *record) add(line string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.lines = slices.Compact(append(r.lines, line))
}

func (c liveCluster) expectLines(r *record, want ...string) {
	c.t.Helper()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !slices.Equal(r.lines, want) {
		c.t.Errorf("got %q, want %q", r.lines, want)
	}
}

func (c liveCluster) watchWeb() *record {
	r := &record{ended: make(chan error, 1)}
	go func() {
		r.ended <- c.source.WatchServices(c.t.Context(), shopWeb, func(result *report.Services) error {
			if len(result.Services) == 0 {
				r.add("absent")
			} else {
				r.add(verdictOf(result.Services[0]))
			}
			return nil
		})
	}()
	time.Sleep(time.Second)
	return r
}

func TestWatchServices(t *testing.T) {
	const unready = "down ReadinessProbeFailing"
	withCluster(t, "follows a Service through its life", func(c liveCluster) {
		lines := c.watchWeb()
		for _, ready := range []bool{false, true} {
			c.Put(fakeapi.App("shop", "web", ready)...)
			time.Sleep(time.Second)
		}
		c.Delete(fakeapi.App("shop", "web", true)...)
		time.Sleep(time.Second)
		c.expectLines(lines, "absent", unready, "healthy", "absent")
	})
	withCluster(t, "does not flicker while the controllers follow", func(c liveCluster) {
		c.Put(fakeapi.App("shop", "web", false)...)
		lines := c.watchWeb()
		c.Put(fakeapi.Pod("shop", "web", 0, true))
		time.Sleep(400 * time.Millisecond)
		c.Put(fakeapi.App("shop", "web", true)...)
		time.Sleep(time.Second)
		c.expectLines(lines, unready, "healthy")
	})
	withCluster(t, "does not blame them for a kind that it cannot watch", func(c liveCluster) {
		c.Break("/pods", fakeapi.Where("watch", fakeapi.Refuse(http.StatusMethodNotAllowed)))
		c.Put(fakeapi.App("shop", "web", false)...)
		lines := c.watchWeb()
		time.Sleep(time.Minute)
		c.Put(fakeapi.App("shop", "web", true)...)
		time.Sleep(time.Second)
		c.expectLines(lines, unready, "healthy")
	})
	withCluster(t, "ends when the credentials have", func(c liveCluster) {
		lines := c.watchWeb()
		c.Break("", fakeapi.Refuse(http.StatusUnauthorized))
		c.EndWatches()
		if err := <-lines.ended; !strings.Contains(err.Error(), "log in again") {
			c.t.Errorf("got %v", err)
		}
	})
}

func TestAWatchReportsThoughEveryOptionalKindHangs(t *testing.T) {
	withCluster(t, "and discovery too", func(c liveCluster) {
		c.Put(fakeapi.App("shop", "web", true)...)
		c.Break("", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			switch r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:] {
			case "version", "services", "pods", "endpoints", "endpointslices":
				pass.ServeHTTP(w, r)
			default:
				fakeapi.Hang(w, r, pass)
			}
		})
		// The wait command gives a first look five seconds.
		ctx, cancel := context.WithTimeout(c.t.Context(), 4*time.Second)
		defer cancel()
		err := c.source.WatchServices(ctx, shopWeb, func(result *report.Services) error {
			return fmt.Errorf("%s %s", verdictOf(result.Services[0]), result.Notes)
		})
		if !strings.HasPrefix(err.Error(), "healthy [Not checked (no answer yet): ") {
			c.t.Errorf("got %v", err)
		}
	})
}

func TestWatchVersions(t *testing.T) {
	kibana := func(version string) *corev1.Pod {
		pod := fakeapi.Pod("shop", "logs-kb", 0, true)
		pod.Labels = map[string]string{
			"common.k8s.elastic.co/type": "kibana",
			"kibana.k8s.elastic.co/name": "logs", "kibana.k8s.elastic.co/version": version,
		}
		return pod
	}
	query := inspect.VersionsQuery{Query: inspect.Query{Namespace: "shop", Names: []string{"logs"}}}
	withCluster(t, "outlasts a resource that is known only by its Pods", func(c liveCluster) {
		c.Put(kibana("8.18.0"))
		lines := &record{}
		go func() {
			_ = c.source.WatchVersions(c.t.Context(), query, func(result *report.Versions) error {
				lines.add(result.Resources[0].Lowest)
				return nil
			})
		}()
		time.Sleep(time.Second)
		c.Delete(kibana("8.18.0"))
		time.Sleep(time.Second)
		c.Put(kibana("8.19.4"))
		time.Sleep(time.Second)
		c.expectLines(lines, "8.18.0", "8.19.4")
	})
	withCluster(t, "waits for one that may be missing", func(c liveCluster) {
		waiting := query
		waiting.MayBeMissing = true
		lines := &record{}
		go func() {
			_ = c.source.WatchVersions(c.t.Context(), waiting, func(result *report.Versions) error {
				lines.add(fmt.Sprint(result.Missing, result.Lowest))
				return nil
			})
		}()
		time.Sleep(time.Second)
		c.Put(kibana("8.19.4"))
		time.Sleep(time.Second)
		c.expectLines(lines, "[logs]", "[]8.19.4")
	})
	withCluster(t, "needs it at the start", func(c liveCluster) {
		err := c.source.WatchVersions(c.t.Context(), query, nil)
		if _, missing := errors.AsType[*inspect.NotFoundError](err); !missing {
			c.t.Errorf("got %v", err)
		}
	})
}

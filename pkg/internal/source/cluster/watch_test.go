package cluster

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

const podLists = "/pods?limit"

// followPods follows one Pod, with some other scopes, until the watches are open.
func (r *rig) followPods(others ...snapshot.Scope) {
	r.options = Options{Follow: true, Vital: []kinds.Kind{kinds.Pod}}
	r.putPods(1)
	r.fetch(append(others, shopPods)...)
	synctest.Wait()
}

// disturb breaks the watches of a server that has been followed for a while.
func (r *rig) disturb(text string, fault fakeapi.Fault) {
	time.Sleep(2 * time.Minute)
	r.Break(text, fault)
	r.EndWatches()
}

func (r *rig) awaitChange() time.Duration {
	r.t.Helper()
	started := time.Now()
	if err := r.reader.AwaitChange(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	return time.Since(started)
}

func TestFollow(t *testing.T) {
	withRig(t, "changes arrive without a new list", func(r *rig) {
		r.followPods()
		r.awaitChange()
		r.putPods(3)
		if took := r.awaitChange(); took != batchDelay {
			r.t.Errorf("a change took %s", took)
		}
		r.expect(shopPods, 3, "")
		r.Delete(fakeapi.Pod("shop", "web", 1, true))
		r.awaitChange()
		r.expect(shopPods, 2, "")
		if took := r.awaitChange(); took != recheckInterval+batchDelay {
			r.t.Errorf("without a change it took %s", took)
		}
		r.expectRequests("/pods", 2)
	})
	withRig(t, "a watch that ends is resumed", func(r *rig) {
		r.followPods()
		r.disturb("", fakeapi.Delay(time.Second))
		r.putPods(2)
		time.Sleep(2 * time.Second)
		r.expect(shopPods, 2, "")
		r.expectRequests(podLists, 1)
		r.expectNote("")
	})
	withRig(t, "an expired resource version", func(r *rig) {
		const expired = `{"type": "ERROR",
			"object": {"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Expired", "code": 410}}`
		r.followPods()
		r.disturb("watch", fakeapi.Times(1, sayJSON(expired)))
		synctest.Wait()
		r.putPods(2)
		time.Sleep(time.Second)
		r.expect(shopPods, 2, "")
		r.expectRequests(podLists, 2)
		r.expectNote("")
	})
	withRig(t, "a selector holds for the watch too", func(r *rig) {
		r.followPods(snapshot.Scope{Kind: kinds.Pod, Selector: "app=db"})
		r.Put(fakeapi.Pod("bank", "db", 0, true), fakeapi.Pod("bank", "web", 0, true))
		synctest.Wait()
		r.expect(snapshot.Scope{Kind: kinds.Pod, Selector: "app=db"}, 2, "") // with the one in shop
	})
	withRig(t, "what is not served, or is read by name, is asked for once", func(r *rig) {
		r.Put(fakeapi.Custom("v1", "Secret", "shop", "name-0"))
		r.followPods(append(named(kinds.Secret, "shop", 2), shopClusters)...)
		time.Sleep(time.Minute)
		r.expectRequests("/secrets", 2)
		r.expectRequests("elasticsearches", 0)
		r.expect(shopClusters, 0, "")
	})
	withRig(t, "ends with its context", func(r *rig) {
		r.followPods()
		ended, cancel := context.WithCancel(r.t.Context())
		cancel()
		if r.reader.AwaitChange(ended) == nil {
			r.t.Error("it went on")
		}
	})
}

func TestARefusedWatchIsReplacedByRareLists(t *testing.T) {
	for code, note := range map[int]string{
		http.StatusForbidden:        "Watching is forbidden for some kinds, so those are listed again",
		http.StatusMethodNotAllowed: "Watching fails for some kinds (the server answered 405 Method Not Allowed)",
		http.StatusUnauthorized:     "Watching fails for some kinds (the server answered 401 Unauthorized)",
	} {
		withRig(t, http.StatusText(code), func(r *rig) {
			r.Break("watch", fakeapi.Refuse(code))
			r.followPods()
			r.expectNote("")
			time.Sleep(time.Minute)
			r.expectNote(note)
			r.expectRequests(podLists, 11)
			r.putPods(2)
			time.Sleep(longestPause)
			r.expect(shopPods, 2, "")

			r.putPods(3)
			if err := r.reader.Refresh(r.t.Context(), []kinds.Kind{kinds.Pod}, nil); err != nil {
				r.t.Fatal(err)
			}
			r.expect(shopPods, 3, "")
			r.Fix()
			time.Sleep(longestPause)
			r.expectNote("")
		})
	}
}

func TestAWatchThatNeverOpens(t *testing.T) {
	withRig(t, "behind a proxy that buffers", func(r *rig) {
		r.Break("watch", fakeapi.Hang)
		r.followPods()
		r.putPods(2)
		time.Sleep(time.Minute)
		r.expect(shopPods, 2, "")
		r.expectNote("Watching fails for some kinds (no answer within 15s)")
	})
}

func TestOldObjectsOutlastAnOutage(t *testing.T) {
	tests := map[string]struct {
		fault fakeapi.Fault
		note  string
	}{
		"no connection": {fakeapi.Drop, "The connection to the cluster is lost"},
		"overloaded":    {fakeapi.Refuse(429), "cannot be read any more (the server answered 429"},
		"failing":       {fakeapi.Refuse(503), "cannot be read any more (the server answered 503"},
		"kind removed":  {fakeapi.Refuse(404), "cannot be read any more (the server answered 404"},
		"rights taken":  {fakeapi.Refuse(403), "cannot be read any more (forbidden)"},
	}
	for name, test := range tests {
		withRig(t, name, func(r *rig) {
			r.followPods()
			r.disturb("", test.fault)
			time.Sleep(time.Minute)
			r.putPods(2)
			r.expect(shopPods, 1, "")
			r.expectNote(test.note)
			if requests := len(r.Requests("/pods")); requests > 60 {
				r.t.Errorf("%d requests in a minute", requests)
			}
			r.Fix()
			time.Sleep(longestPause + time.Second)
			r.expect(shopPods, 2, "")
			r.expectNote("")
		})
	}
}

func TestCredentialsExpire(t *testing.T) {
	withRig(t, "for good", func(r *rig) {
		r.followPods()
		r.disturb("", fakeapi.Refuse(http.StatusUnauthorized))
		time.Sleep(time.Second)
		r.expectNote("no longer accepts your credentials")
		time.Sleep(10 * time.Second)
		err := r.reader.AwaitChange(r.t.Context())
		if err == nil || !strings.Contains(err.Error(), "log in again") || len(r.Requests("/pods")) > 10 {
			r.t.Errorf("got %v after %q", err, r.Requests("/pods"))
		}
	})
	withRig(t, "and are renewed", func(r *rig) {
		r.followPods()
		r.disturb("", fakeapi.Times(3, fakeapi.Refuse(http.StatusUnauthorized)))
		time.Sleep(time.Minute)
		r.awaitChange()
		r.expectNote("")
	})
}

func TestOnlyVitalKindsAreWaitedFor(t *testing.T) {
	withRig(t, "late Ingresses", func(r *rig) {
		r.Put(fakeapi.Custom("networking.k8s.io/v1", "Ingress", "shop", "site"))
		r.Break("/ingresses", fakeapi.Delay(5*time.Second))
		r.followPods(shopIngresses)
		r.expectElapsed(lateAfter)
		r.expect(shopIngresses, 0, "no answer yet")
		time.Sleep(5 * time.Second)
		r.expect(shopIngresses, 1, "")
	})
	withRig(t, "late Pods", func(r *rig) {
		r.Break("/pods", fakeapi.Delay(5*time.Second))
		r.followPods(shopIngresses)
		r.expectElapsed(5 * time.Second)
		r.expect(shopPods, 1, "")
	})
}

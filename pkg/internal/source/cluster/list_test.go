package cluster

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// inPairs makes the server send two objects a page, as it may whatever the limit.
func inPairs(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	if query := r.URL.Query(); query.Has("limit") {
		query.Set("limit", "2")
		r.URL.RawQuery = query.Encode()
	}
	pass.ServeHTTP(w, r)
}

var encodings = map[string]fakeapi.Fault{"protobuf": fakeapi.Delay(0), "JSON": fakeapi.OnlyJSON}

func TestPagesMakeOneList(t *testing.T) {
	for name, encoding := range encodings {
		withRig(t, name, func(r *rig) {
			counted := 0
			r.options.Progress = func(objects int) { counted += objects }
			r.putPods(5)
			r.Break("/pods", fakeapi.Both(encoding, inPairs))
			r.fetch(shopPods)
			r.expect(shopPods, 5, "")
			r.expectRequests("/pods", 3)
			if counted != 5 {
				r.t.Errorf("the progress counted %d", counted)
			}
		})
	}
}

func throttle(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	w.Header().Set("Retry-After", "2")
	fakeapi.Refuse(http.StatusTooManyRequests)(w, r, pass)
}

func TestALaterPageFails(t *testing.T) {
	const allDelays = 1500 * time.Millisecond
	faults := map[string]struct {
		fault   fakeapi.Fault
		problem string
		takes   time.Duration
	}{
		"throttled":    {throttle, "the server answered 429 Too Many Requests", 6 * time.Second},
		"busy":         {fakeapi.Refuse(429), "the server answered 429 Too Many Requests", allDelays},
		"server error": {fakeapi.Refuse(503), "the server answered 503 Service Unavailable", allDelays},
		"dropped":      {fakeapi.Drop, connectionFailed, allDelays},
		"cut short":    {fakeapi.Halve, connectionFailed, allDelays},
	}
	for encodingName, encoding := range encodings {
		breakSecondPage := func(r *rig, fault fakeapi.Fault) {
			r.putPods(4)
			r.Break("/pods", fakeapi.Both(fakeapi.Both(encoding, inPairs), fakeapi.Where("continue", fault)))
			r.fetch(shopPods)
		}
		for name, test := range faults {
			withRig(t, encodingName+" "+name+" twice", func(r *rig) {
				breakSecondPage(r, fakeapi.Times(2, test.fault))
				r.expect(shopPods, 4, "")
			})
			withRig(t, encodingName+" "+name+" always", func(r *rig) {
				breakSecondPage(r, test.fault)
				r.expect(shopPods, 0, test.problem) // never a part
				r.expectElapsed(test.takes)
			})
		}
		withRig(t, encodingName+" expired", func(r *rig) {
			breakSecondPage(r, fakeapi.Refuse(http.StatusGone))
			r.expect(shopPods, 4, "")
		})
	}
}

func TestSilence(t *testing.T) {
	withRig(t, "is not asked again", func(r *rig) {
		r.Break("/pods", fakeapi.Hang)
		r.fetch(shopPods, shopIngresses)
		r.expect(shopPods, 0, "no answer within 15s")
		r.expect(shopIngresses, 0, "")
		r.expectElapsed(defaultSilence)
	})
	trickle := func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		for range 4 {
			_, _ = w.Write([]byte("    "))
			_ = http.NewResponseController(w).Flush()
			time.Sleep(10 * time.Second)
		}
		fakeapi.OnlyJSON(w, r, pass)
	}
	withRig(t, "a list that flows may take long", func(r *rig) {
		r.putPods(1)
		r.Break("/pods", trickle)
		r.fetch(shopPods)
		r.expect(shopPods, 1, "")
	})
	withRig(t, "a request time-out is for the whole", func(r *rig) {
		r.Config.Timeout = 25 * time.Second
		r.Break("/pods", trickle)
		r.fetch(shopPods)
		r.expect(shopPods, 0, "no answer within 25s")
	})
}

func TestWhatIsNoListIsNotRead(t *testing.T) {
	configMap := snapshot.Scope{Kind: kinds.ConfigMap, Namespace: "shop", Name: "settings"}
	tests := map[string]struct {
		fault   fakeapi.Fault
		problem problem
	}{
		"403 as a 200":         {fakeapi.StatusAs(403, 200), forbidden},
		"500 as a 200":         {fakeapi.StatusAs(500, 200), "the server answered 500 Internal Server Error"},
		"404 as a 200":         {fakeapi.StatusAs(404, 200), errFailureStatus},
		"a Status and no code": {sayJSON(`{"kind": "Status", "status": "Failure"}`), errFailureStatus},
		"an empty object":      {sayJSON(`{}`), errNotKubernetes},
		"an array":             {sayJSON(`[]`), errNotKubernetes},
		"another kind":         {sayJSON(`{"kind": "APIGroupList"}`), errNotKubernetes},
		"a login page":         {fakeapi.Say(http.StatusOK, "text/html", "<html>Log in</html>"), errNotKubernetes},
	}
	for name, test := range tests {
		withRig(t, name, func(r *rig) {
			r.Put(fakeapi.Custom("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "shop", "logs"))
			r.Break("/namespaces/", test.fault)
			scopes := []snapshot.Scope{shopPods, shopIngresses, shopClusters, configMap}
			r.fetch(scopes...)
			for _, scope := range scopes {
				r.expect(scope, 0, string(test.problem))
			}
		})
	}
}

func TestProtobufIsRefused(t *testing.T) {
	withRig(t, "406", func(r *rig) {
		r.putPods(3)
		r.Break("/pods", fakeapi.Both(inPairs, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			if strings.Contains(r.Header.Get("Accept"), "protobuf") {
				w.WriteHeader(http.StatusNotAcceptable)
				return
			}
			pass.ServeHTTP(w, r)
		}))
		r.fetch(shopPods)
		r.expect(shopPods, 3, "")
		r.expectRequests("/pods", 3) // the second page does not try it again
	})
	withRig(t, "and so is JSON", func(r *rig) {
		r.Break("/pods", fakeapi.Refuse(http.StatusNotAcceptable))
		r.fetch(shopPods)
		r.expect(shopPods, 0, "the server answered 406 Not Acceptable")
		r.expectRequests("/pods", 2)
	})
}

func TestMarksPassOverPods(t *testing.T) {
	for name, encoding := range encodings {
		withRig(t, name, func(r *rig) {
			r.options.PodMarks = []string{"kibana"}
			r.putPods(3)
			r.Put(fakeapi.Pod("shop", "kibana", 0, true))
			r.Break("", encoding)
			r.fetch(shopPods)
			r.expect(shopPods, 1, "")
		})
	}
}

func TestALongRetryAfterIsNoSilence(t *testing.T) {
	pauseFor := func(seconds string) fakeapi.Fault {
		return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			w.Header().Set("Retry-After", seconds)
			fakeapi.Refuse(http.StatusTooManyRequests)(w, r, pass)
		}
	}
	withRig(t, "it is waited out", func(r *rig) {
		r.putPods(1)
		r.Break("/pods", fakeapi.Times(1, pauseFor("16")))
		r.fetch(shopPods)
		r.expect(shopPods, 1, "")
		r.expectElapsed(16 * time.Second)
	})
	withRig(t, "one that is too long is named at once", func(r *rig) {
		r.Break("/pods", pauseFor("600"))
		r.fetch(shopPods)
		r.expect(shopPods, 0, "the server answered 429 Too Many Requests")
		r.expectElapsed(0)
	})
}

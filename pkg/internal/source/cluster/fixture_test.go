package cluster

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

var (
	shopPods      = snapshot.In(kinds.Pod, "shop")
	shopIngresses = snapshot.In(kinds.Ingress, "shop")
	shopClusters  = snapshot.In(kinds.Kind{Group: "elasticsearch.k8s.elastic.co", Kind: "Elasticsearch"}, "shop")
)

// rig is a server and a reader, on a clock that jumps whenever all are waiting.
type rig struct {
	*fakeapi.Server
	t       *testing.T
	options Options
	reader  *Reader
	started time.Time
}

func withRig(t *testing.T, name string, test func(*rig)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(&rig{Server: fakeapi.InMemory(t), t: t, started: time.Now()}) })
	})
}

func (r *rig) putPods(count int) {
	for i := range count {
		r.Put(fakeapi.Pod("shop", "web", i, true))
	}
}

// try connects if that is still to do, and fetches.
func (r *rig) try(wanted Wanted) (fetched bool, err error) {
	if r.reader == nil {
		r.reader, err = Connect(r.t.Context(), r.Config, r.options)
		if err != nil {
			return false, err
		}
	}
	return r.reader.Fetch(r.t.Context(), wanted)
}

func (r *rig) want(wanted Wanted) (fetched bool) {
	r.t.Helper()
	fetched, err := r.try(wanted)
	if err != nil {
		r.t.Fatal(err)
	}
	return fetched
}

func (r *rig) fetch(scopes ...snapshot.Scope) (fetched bool) {
	r.t.Helper()
	return r.want(Wanted{Scopes: scopes})
}

// expect checks how many objects of a scope's kind are held, and why the scope was not read.
func (r *rig) expect(scope snapshot.Scope, objects int, problem string) {
	r.t.Helper()
	snap := snapshot.New(r.reader.Contents())
	held := snapshot.List[snapshot.Object](snap, scope.Kind, scope.Namespace)
	access, tried := snap.Access(scope)
	if !tried || len(held) != objects || access.Problem != problem {
		r.t.Errorf("%v: tried %t, %d objects, problem %q; want %d and %q",
			scope, tried, len(held), access.Problem, objects, problem)
	}
}

func (r *rig) expectRequests(text string, count int) {
	r.t.Helper()
	if requests := r.Requests(text); len(requests) != count {
		r.t.Errorf("want %d requests with %q, got %q", count, text, requests)
	}
}

func (r *rig) expectElapsed(want time.Duration) {
	r.t.Helper()
	if elapsed := time.Since(r.started); elapsed != want {
		r.t.Errorf("it took %s, want %s", elapsed, want)
	}
}

// expectNote checks that there is one note, which holds a text, or none if that is empty.
func (r *rig) expectNote(text string) {
	r.t.Helper()
	notes := r.reader.Contents().Notes
	holds := func(note string) bool { return text != "" && strings.Contains(note, text) }
	if len(notes) > 1 || slices.ContainsFunc(notes, holds) != (text != "") || text == "" && len(notes) > 0 {
		r.t.Errorf("got the notes %q, want %q", notes, text)
	}
}

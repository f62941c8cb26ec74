package snapshot

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
)

func TestWhatCouldChangeTheAnswer(t *testing.T) {
	const failed = "the connection failed"
	policies := In(kinds.NetworkPolicy, "shop")
	for name, c := range map[string]struct {
		scope        Scope
		problem      string
		unread, note string
	}{
		"a failure":           {policies, failed, "[NetworkPolicies in shop (the connection failed)]", "in shop."},
		"a failure elsewhere": {In(kinds.Pod, "data"), failed, "[Pods in data (the connection failed)]", "in data."},
		"forbidden here":      {policies, Forbidden, "[NetworkPolicies in shop (forbidden)]", "in shop."},
		"forbidden elsewhere": {In(kinds.Pod, "data"), Forbidden, "[]", "(forbidden): other namespaces."},
		"forbidden webhooks":  {In(kinds.ValidatingWebhooks, ""), Forbidden, "[]", "(forbidden): webhooks."},
		"left out of a dump":  {policies, NotInInput, "[]", ""},
		"only evidence":       {In(kinds.Event, "shop"), failed, "[]", ""},
		"only a hint":         {Scope{Kind: kinds.Service, Name: "db"}, failed, "[]", ""},
	} {
		contents := Contents{AskedAbout: "shop", Coverage: map[Scope]Access{c.scope: {Problem: c.problem}}}
		snap := New(contents)
		snap.Try(c.scope)
		if got := fmt.Sprint(snap.Unread()); got != c.unread {
			t.Errorf("%s: unread is %s, want %s", name, got, c.unread)
		}
		note := strings.Join(snap.AllNotes(), " ")
		if !strings.HasSuffix(note, c.note) || (note == "") != (c.note == "") {
			t.Errorf("%s: the note is %q, want one that ends in %q", name, note, c.note)
		}
		snap = New(contents)
		snap.Prefetch(c.scope)
		if len(snap.Unread()) > 0 || len(snap.AllNotes()) > 0 || len(snap.Missed()) != 1 {
			t.Errorf("%s: a prefetch gave %v and %v", name, snap.Unread(), snap.AllNotes())
		}
	}
}

func TestAGapCountsOnceItIsAskedFor(t *testing.T) {
	services := In(kinds.Service, "shop")
	snap := New(Contents{
		Live: true, Coverage: map[Scope]Access{In(kinds.Service, ""): {}},
		Gaps: []Gap{{services, "web.txt was skipped"}},
	})
	if !snap.HasAll(In(kinds.Service, "data")) || len(snap.Unread()) > 0 {
		t.Errorf("another namespace has the gap: %v", snap.Unread())
	}
	if !snap.Need(services) || snap.HasAll(services) {
		t.Error("the scope must count as read, and not as whole")
	}
	if got := fmt.Sprint(snap.Unread()); got != "[some Services in shop (web.txt was skipped)]" {
		t.Errorf("unread is %s", got)
	}
}

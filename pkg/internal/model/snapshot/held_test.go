package snapshot

import (
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
)

func TestHolds(t *testing.T) {
	held := map[kinds.Kind]Held{
		kinds.Elasticsearch: {Fields: []string{"status.version", "spec.http.tls"}},
		kinds.Gateway:       {Fields: kinds.Of(kinds.Gateway).Keep},
		kinds.Pod:           {Fields: []string{"spec.containers.readinessProbe.exec{}"}},
	}
	for _, c := range []struct {
		kind kinds.Kind
		path string
		want bool
	}{
		{kinds.Elasticsearch, "status.version", true},
		{kinds.Elasticsearch, "spec.http.tls.certificate", true},
		{kinds.Elasticsearch, "status", false},
		{kinds.Elasticsearch, "status.versions", false},
		{kinds.Gateway, "spec.listeners", true}, // all that is kept below it is there
		{kinds.Gateway, "spec.addresses", false},
		{kinds.Pod, "spec.containers.readinessProbe.exec", true},
		{kinds.Pod, "spec.containers.readinessProbe.exec.command", false},
		{kinds.Service, "spec.anything", true},
	} {
		snap := New(Contents{Held: held})
		if got := snap.Holds(c.kind, c.path); got != c.want {
			t.Errorf("%s of %s: got %t", c.path, c.kind, got)
		}
		if notes := strings.Join(snap.AllNotes(), ""); strings.Contains(notes, c.path) == c.want {
			t.Errorf("%s of %s: the notes are %q", c.path, c.kind, notes)
		}
	}
}

func TestAndHoldsOnlyWhatBothDo(t *testing.T) {
	a := Held{
		Fields: []string{"status", "spec.a"}, Annotations: []string{"x/*"}, Events: []string{kinds.AnyWarning},
		Settings: []Setting{"one", "two"},
	}
	b := Held{
		Fields: []string{"status.phase", "spec.b"}, Annotations: []string{"x/a", "y"}, KeysOnly: []string{"x/b"},
		Events: []string{kinds.AnyEvent}, Settings: []Setting{"two"},
	}
	for _, both := range []Held{a.And(b), b.And(a)} {
		got := slices.Concat(both.Fields, both.Annotations, both.KeysOnly, both.Events)
		want := []string{"status.phase", "x/a", "x/b", kinds.AnyWarning}
		if !slices.Equal(got, want) || len(both.KeysOnly) != 1 || !slices.Equal(both.Settings, b.Settings) {
			t.Errorf("got %+v", both)
		}
	}
}

package snapshot

import (
	"slices"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
)

func TestNotReadIsNotAbsent(t *testing.T) {
	inShop, everywhere := In(kinds.Pod, "shop"), In(kinds.Pod, "")
	onePod := Scope{Kind: kinds.Pod, Namespace: "shop", Name: "web"}
	refused := Access{Problem: "forbidden"}
	for name, c := range map[string]struct {
		coverage map[Scope]Access
		asked    Scope
		read     bool
	}{
		"never tried":                {nil, inShop, false},
		"read":                       {map[Scope]Access{inShop: {}}, inShop, true},
		"within a wider read":        {map[Scope]Access{everywhere: {}}, onePod, true},
		"beyond a narrower read":     {map[Scope]Access{inShop: {}}, everywhere, false},
		"refused":                    {map[Scope]Access{inShop: refused}, onePod, false},
		"refused only when wider":    {map[Scope]Access{everywhere: refused, inShop: {}}, onePod, true},
		"a kind that is not served":  {map[Scope]Access{everywhere: {Unserved: true}}, inShop, true},
		"only another kind was read": {map[Scope]Access{In(kinds.Service, ""): {}}, inShop, false},
	} {
		snap := New(Contents{Coverage: c.coverage})
		read := snap.Need(c.asked)
		remembered := slices.Contains(snap.Missed(), c.asked)
		if read != c.read || remembered == read {
			t.Errorf("%s: read is %t, and remembered is %t", name, read, remembered)
		}
	}
}

func TestWhatDeservesANote(t *testing.T) {
	nodes := In(kinds.Node, "")
	refused := Contents{Coverage: map[Scope]Access{nodes: {Problem: "forbidden"}}}
	for name, c := range map[string]struct {
		contents Contents
		ask      func(*Snapshot, Scope) bool
		want     []string
	}{
		"needed and absent":   {Contents{}, (*Snapshot).Need, []string{"Not checked (not in the input): Nodes."}},
		"needed of manifests": {Contents{OnlyManifests: true}, (*Snapshot).Need, nil},
		"wanted and absent":   {Contents{}, (*Snapshot).Want, nil},
		"wanted and refused":  {refused, (*Snapshot).Want, []string{"Not checked (forbidden): Nodes."}},
		"tried and refused":   {refused, (*Snapshot).Try, []string{"Not checked (forbidden): Nodes."}},
	} {
		snap := New(c.contents)
		c.ask(snap, nodes)
		if got := snap.AllNotes(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

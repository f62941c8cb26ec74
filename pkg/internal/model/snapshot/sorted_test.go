package snapshot

import (
	"slices"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
)

func TestObjectsThatChangeAfterSortOnceAreSortedAgain(t *testing.T) {
	contents := Contents{Objects: []Object{serviceNamed("shop", "web"), serviceNamed("shop", "api")}}
	contents.SortOnce()
	expect := func(want ...string) {
		t.Helper()
		if got := Names(List[Object](New(contents), kinds.Service, "shop")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("api", "web")
	contents.Objects[0] = serviceNamed("shop", "db")
	expect("api", "db")
	contents.Objects = append(contents.Objects, serviceNamed("shop", "cache"))
	expect("api", "cache", "db")
}

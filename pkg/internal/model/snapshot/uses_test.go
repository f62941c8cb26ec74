package snapshot

import (
	"slices"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// A kind that is not in the first read would have every check run a second time.
func TestUsersNeedOnlyWhatIsAlwaysRead(t *testing.T) {
	snap := New(Contents{Live: true})
	snap.Uses("")
	if len(snap.Missed()) == 0 {
		t.Fatal("it asked for nothing")
	}
	for _, scope := range snap.Missed() {
		if !slices.Contains(kinds.AlwaysRead(), scope.Kind) {
			t.Errorf("it asked for %v", scope)
		}
	}
}

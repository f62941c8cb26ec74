package lists

import (
	"slices"
	"strconv"
	"testing"
)

func even(n int) bool { return n%2 == 0 }

func TestAppendingToAResultLeavesTheInputAlone(t *testing.T) {
	items := []int{2, 4, 5, 6}
	if got := append(Filter(items, even), 8); !slices.Equal(got, []int{2, 4, 6, 8}) {
		t.Errorf("Filter gave %v", got)
	}
	if got := append(First(items, 1), 8); !slices.Equal(got, []int{2, 8}) {
		t.Errorf("First gave %v", got)
	}
	if !slices.Equal(items, []int{2, 4, 5, 6}) {
		t.Errorf("the input became %v", items)
	}
}

func TestMapEveryAndFind(t *testing.T) {
	if got := Map([]int{1, 2}, strconv.Itoa); !slices.Equal(got, []string{"1", "2"}) {
		t.Errorf("Map gave %v", got)
	}
	if !Every(nil, even) || !Every([]int{2}, even) || Every([]int{2, 3}, even) {
		t.Error("Every is wrong")
	}
	if got, found := Find([]int{1, 4, 6}, even); got != 4 || !found {
		t.Errorf("Find gave %d, %t", got, found)
	}
	if _, found := Find([]int{1}, even); found {
		t.Error("Find found an even number among odd ones")
	}
}

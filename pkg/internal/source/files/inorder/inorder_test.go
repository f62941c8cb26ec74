package inorder

import (
	"fmt"
	"slices"
	"testing"
)

func TestStepsRunInOrderThoughWorkEndsOutOfOrder(t *testing.T) {
	var queue Queue
	var got []string
	secondIsDone := make(chan struct{})
	add := func(name string, work func()) {
		err := queue.Add(batchBytes, func() Step {
			work()
			return func() error {
				got = append(got, name)
				return nil
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	add("first", func() { <-secondIsDone })
	add("second", func() { close(secondIsDone) })
	if err := queue.Wait(); err != nil || !slices.Equal(got, []string{"first", "second"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTheFirstErrorEndsTheSteps(t *testing.T) {
	const firstBad, all = 70, 100_000
	var queue Queue
	added, taken := 0, 0
	for err := error(nil); err == nil && added < all; added++ {
		number := added
		err = queue.Add(1000, func() Step {
			return func() error {
				taken++
				if number >= firstBad {
					return fmt.Errorf("number %d", number)
				}
				return nil
			}
		})
	}
	if err := queue.Wait(); fmt.Sprint(err) != "number 70" || taken != firstBad+1 || added > 2*runningBytes/1000 {
		t.Errorf("got %v after %d steps, with %d added", err, taken, added)
	}
}

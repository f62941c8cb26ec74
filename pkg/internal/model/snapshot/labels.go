package snapshot

// Matches reports whether labels have every pair of a selector.
func Matches(selector, labels map[string]string) bool {
	for key, want := range selector {
		if have, ok := labels[key]; !ok || have != want {
			return false
		}
	}
	return true
}

type pair struct{ key, value string }

// labelIndex finds items by selector without visiting all of them.
type labelIndex[T any] struct {
	items  []T
	labels func(T) map[string]string
	// having has the positions of the items that have a label.
	having map[pair][]int32
}

func newLabelIndex[T any](items []T, labels func(T) map[string]string) *labelIndex[T] {
	index := &labelIndex[T]{items: items, labels: labels, having: map[pair][]int32{}}
	for i, item := range items {
		for key, value := range labels(item) {
			index.having[pair{key, value}] = append(index.having[pair{key, value}], int32(i))
		}
	}
	return index
}

// matching returns the items that a selector matches. An empty one matches none.
func (x *labelIndex[T]) matching(selector map[string]string) []T {
	var matched []T
	for _, i := range x.candidates(selector) {
		if len(selector) == 1 || Matches(selector, x.labels(x.items[i])) {
			matched = append(matched, x.items[i])
		}
	}
	return matched
}

// candidates returns the positions of the items that have the rarest label of a selector.
func (x *labelIndex[T]) candidates(selector map[string]string) []int32 {
	var rarest []int32
	for key, value := range selector {
		having := x.having[pair{key, value}]
		if len(having) == 0 {
			return nil
		}
		if rarest == nil || len(having) < len(rarest) {
			rarest = having
		}
	}
	return rarest
}

// Package lists has what the standard slices package lacks.
package lists

import (
	"cmp"
	"slices"
)

// Filter returns the items for which keep is true. If that is all of them it
// returns items itself, so the result may be appended to but not changed.
func Filter[S ~[]T, T any](items S, keep func(T) bool) S {
	first := slices.IndexFunc(items, func(item T) bool { return !keep(item) })
	if first < 0 {
		return slices.Clip(items)
	}
	kept := slices.Clip(items[:first])
	for _, item := range items[first+1:] {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	var converted []U
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Every reports whether holds is true for all items. It is true for none.
func Every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Find returns the first item for which holds is true.
func Find[T any](items []T, holds func(T) bool) (item T, found bool) {
	i := slices.IndexFunc(items, holds)
	if i < 0 {
		return item, false
	}
	return items[i], true
}

// First returns at most the first n items.
func First[S ~[]T, T any](items S, n int) S { return slices.Clip(items[:min(n, len(items))]) }

// GroupBy puts together the items that have the same key. The groups are in the order of their first items.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, placed := places[key]; !placed {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// Distinct returns the items in ascending order, each once.
func Distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// Unique returns the items in their own order, each once.
func Unique[T comparable](items []T) []T {
	return Map(GroupBy(items, func(item T) T { return item }), func(same []T) T { return same[0] })
}

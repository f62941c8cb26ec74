package spelling

import (
	"slices"
	"sort"
)

const (
	// fewNames are so few that comparing a name with all of them is quick.
	fewNames = 64
	// neighbors is how many names on each side of a name, in sorted order, are taken to be like it.
	neighbors = 4
)

// Index finds the names that are like a given one, without comparing it with all of them.
type Index struct {
	names []string
	// byKey has the positions of the names that have a key. It is nil for few names.
	byKey map[string][]int32
}

// NewIndex indexes names, which may repeat.
func NewIndex(names []string) *Index {
	x := &Index{names: slices.Compact(slices.Sorted(slices.Values(names)))}
	if len(x.names) <= fewNames {
		return x
	}
	x.byKey = map[string][]int32{}
	for i, name := range x.names {
		for _, key := range keysOf(name) {
			x.byKey[key] = append(x.byKey[key], int32(i))
		}
	}
	return x
}

// keysOf returns the words of a name, the folded name, and that with each letter left out in turn.
// Two names that are one edit apart have one of these in common.
func keysOf(name string) []string {
	folded := Fold(name)
	keys := append(Words(name), folded)
	for i := range min(len(folded), longestName) {
		keys = append(keys, folded[:i]+folded[i+1:])
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Like returns the names that are worth comparing with one, sorted. Of few names, those are all. Of many,
// they are those that are one edit away, that share a rare word with it, or that sort next to it.
func (x *Index) Like(name string) []string {
	if x.byKey == nil {
		return slices.Clip(x.names)
	}
	at := sort.SearchStrings(x.names, name)
	like := slices.Clone(x.names[max(0, at-neighbors):min(len(x.names), at+neighbors)])
	words := Words(name)
	for _, key := range keysOf(name) {
		having := x.byKey[key]
		if len(having) > fewNames && slices.Contains(words, key) {
			continue
		}
		for _, i := range having {
			like = append(like, x.names[i])
		}
	}
	slices.Sort(like)
	return slices.Compact(like)
}

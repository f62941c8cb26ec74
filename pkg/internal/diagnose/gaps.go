package diagnose

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"kubectl-es-services/pkg/internal/spelling"
)

// gapKind is how a label of a selector misses the labels of a Pod.
type gapKind int

const (
	respelled  gapKind = iota // the value differs in case or separators
	movedKey                  // the value is under a key that means the same
	outdated                  // the key changes with each release
	typo                      // the value is a letter or two off
	shortened                 // one value is part of the other
	strayKey                  // the value is under an unrelated key
	extraKey                  // the Pod has no such key
	otherPeer                 // the value names another peer
	otherValue                // the value is simply different
)

// gap is one label of a selector that a Pod lacks, and what the Pod has instead.
type gap struct {
	kind               gapKind
	key, value         string
	haveKey, haveValue string
}

// cost ranks candidates: the likelier a slip, the lower.
func (g gap) cost() int {
	switch g.kind {
	case respelled, movedKey, outdated:
		return 1
	case typo:
		return 2
	case shortened, strayKey, extraKey:
		return 3
	case otherPeer:
		return 4
	}
	if isNameKey(g.key) {
		return 8
	}
	return 6
}

// isSlip reports whether the label is plainly the Pod's, misspelt.
func (g gap) isSlip() bool { return g.kind == respelled || g.kind == movedKey }

// resembles reports whether the Pod has something like the label.
func (g gap) resembles() bool {
	return g.isSlip() || g.kind == typo || g.kind == shortened || g.kind == strayKey
}

func gapsBetween(selector, labels map[string]string) []gap {
	var gaps []gap
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		if have, ok := labels[key]; !ok || have != selector[key] {
			gaps = append(gaps, classify(key, selector, labels))
		}
	}
	return gaps
}

func classify(key string, selector, labels map[string]string) gap {
	value := selector[key]
	have, present := labels[key]
	g := gap{kind: extraKey, key: key, value: value}
	if present {
		g.haveKey, g.haveValue = key, have
		if g.kind = compareValues(key, value, have); g.kind != otherValue {
			return g
		}
	}
	if changesWithRelease(key, value) {
		g.kind = outdated
		return g
	}
	for _, other := range slices.Sorted(maps.Keys(labels)) {
		// A label that the selector already matches is not this one, mislaid.
		if asked, ok := selector[other]; other == key || ok && asked == labels[other] || spelling.Fold(labels[other]) != spelling.Fold(value) {
			continue
		}
		if !present && keysMeanTheSame(key, other) {
			return gap{movedKey, key, value, other, labels[other]}
		}
		if g.kind != strayKey && !flagValues[strings.ToLower(value)] && !podKeys[keyName(other)] {
			g = gap{strayKey, key, value, other, labels[other]}
		}
	}
	return g
}

func keysMeanTheSame(a, b string) bool {
	nameA, nameB := keyName(a), keyName(b)
	// Two operators' keys name two different things.
	if own := func(key string) bool { return strings.Contains(key, "/") && !strings.Contains(key, "kubernetes.io/") }; own(a) && own(b) &&
		spelling.Distance(path.Dir(a), path.Dir(b)) > 2 {
		return false
	}
	synonyms := func(x, y string) bool { return nameA == x && nameB == y || nameA == y && nameB == x }
	return nameA == nameB || isNameKey(a) && isNameKey(b) || spelling.Distance(nameA, nameB) == 1 && min(len(nameA), len(nameB)) > 1 ||
		synonyms("release", "instance") || synonyms("env", "environment") || synonyms("heritage", "managedby")
}

func compareValues(key, want, have string) gapKind {
	if changesWithRelease(key, want) && changesWithRelease(key, have) {
		return outdated
	}
	if tellsPeersApart(key, want) || tellsPeersApart(key, have) {
		return otherPeer
	}
	a, b := spelling.Fold(want), spelling.Fold(have)
	if a == b {
		return respelled
	}
	// web-1 and web-2, or shard-a and shard-b, are neighbours and not typos.
	if digitsOf(a) == digitsOf(b) && !differInShortWord(want, have) {
		if distance := spelling.Distance(a, b); distance == 1 && max(len(a), len(b)) >= 3 || distance == 2 && min(len(a), len(b)) >= 10 {
			return typo
		}
	}
	if isPartOf(want, have) || isPartOf(have, want) {
		return shortened
	}
	return otherValue
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// wordsInOnlyOne returns the words that a has and b lacks, and the reverse.
func wordsInOnlyOne(a, b string) []string {
	inA, inB := spelling.Words(a), spelling.Words(b)
	return slices.DeleteFunc(slices.Concat(inA, inB), func(word string) bool { return slices.Contains(inA, word) && slices.Contains(inB, word) })
}

func differInShortWord(a, b string) bool {
	return !slices.ContainsFunc(wordsInOnlyOne(a, b), func(word string) bool { return len(word) > 2 })
}

// hyphenated puts a hyphen on both sides of each word, so that only whole words are found in it.
func hyphenated(text string) string { return "-" + strings.Join(spelling.Words(text), "-") + "-" }

// isPartOf reports whether short is whole words of long, or its first letters.
func isPartOf(short, long string) bool {
	rest, starts := strings.CutPrefix(spelling.Fold(long), spelling.Fold(short))
	return short != "" && strings.Contains(hyphenated(long), hyphenated(short)) ||
		len(short) >= 3 && starts && rest != "" && !unicode.IsDigit(rune(rest[0]))
}

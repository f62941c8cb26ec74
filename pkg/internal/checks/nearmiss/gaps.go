package nearmiss

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// gapKind is how a label of a selector misses the labels of a Pod.
type gapKind int

const (
	respelled    gapKind = iota // the value differs in case or separators
	movedKey                    // the value is under a key that means the same
	outdated                    // the key changes with each release
	typo                        // the value is a letter or two off
	shortened                   // one value is part of the other
	unrelatedKey                // the value is under an unrelated key
	extraKey                    // the Pod has no such key
	otherPeer                   // the value names another peer
	otherValue                  // the value is simply different
)

// Gap is one label of a selector that a Pod lacks, and what the Pod has instead, if anything.
type Gap struct {
	kind               gapKind
	Key, Value         string
	HaveKey, HaveValue string
}

// cost ranks candidates. A gap that is more likely to be a typo costs less.
func (g Gap) cost() int {
	switch g.kind {
	case respelled, movedKey, outdated:
		return 1
	case typo:
		return 2
	case shortened, unrelatedKey, extraKey:
		return 3
	case otherPeer:
		return 4
	}
	if isNameKey(g.Key) {
		return 8
	}
	return 6
}

// isSameLabel reports whether the label is clearly the Pod's, written in another way.
func (g Gap) isSameLabel() bool { return g.kind == respelled || g.kind == movedKey }

// resembles reports whether the Pod has something like the label.
func (g Gap) resembles() bool {
	return g.isSameLabel() || g.kind == typo || g.kind == shortened || g.kind == unrelatedKey
}

func gapsBetween(selector, labels map[string]string) []Gap {
	var gaps []Gap
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		if have, ok := labels[key]; !ok || have != selector[key] {
			gaps = append(gaps, classify(key, selector, labels))
		}
	}
	return gaps
}

func classify(key string, selector, labels map[string]string) Gap {
	value := selector[key]
	have, present := labels[key]
	g := Gap{kind: extraKey, Key: key, Value: value}
	if present {
		g = Gap{compareValues(key, value, have), key, value, key, have}
		if g.kind != otherValue {
			return g
		}
	}
	if changesWithRelease(key, value) {
		g.kind = outdated
		return g
	}
	for _, other := range slices.Sorted(maps.Keys(labels)) {
		// A label that the selector already matches cannot be this one under another key.
		asked, isAsked := selector[other]
		if other == key || isAsked && asked == labels[other] || spelling.Fold(labels[other]) != spelling.Fold(value) {
			continue
		}
		if !present && keysMeanTheSame(key, other) {
			return Gap{movedKey, key, value, other, labels[other]}
		}
		if g.kind != unrelatedKey && !isFlag(value) && !namesOnePod(other) {
			g = Gap{unrelatedKey, key, value, other, labels[other]}
		}
	}
	return g
}

var synonyms = map[string]string{"release": "instance", "env": "environment", "heritage": "managedby"}

func keysMeanTheSame(a, b string) bool {
	// Two operators' keys name two different things.
	if hasOwnPrefix(a) && hasOwnPrefix(b) && spelling.Distance(path.Dir(a), path.Dir(b)) > 2 {
		return false
	}
	nameA, nameB := keyName(a), keyName(b)
	switch {
	case nameA == nameB, isNameKey(a) && isNameKey(b):
		return true
	case nameA == "" || nameB == "":
		return false
	case synonyms[nameA] == nameB, synonyms[nameB] == nameA:
		return true
	}
	return spelling.Distance(nameA, nameB) == 1 && min(len(nameA), len(nameB)) > 1
}

func compareValues(key, want, have string) gapKind {
	switch {
	case changesWithRelease(key, want) && changesWithRelease(key, have):
		return outdated
	case selectsSomePeers(key, want) || selectsSomePeers(key, have):
		return otherPeer
	case spelling.Fold(want) == spelling.Fold(have):
		return respelled
	case isTypo(want, have):
		return typo
	case isPartOf(want, have) || isPartOf(have, want):
		return shortened
	}
	return otherValue
}

// isTypo is looser than spelling.IsTypo, because a near miss needs more proof before it gets a patch.
func isTypo(want, have string) bool {
	a, b := spelling.Fold(want), spelling.Fold(have)
	// web-1 and web-2, or shard-a and shard-b, are neighbors and not typos.
	onlyShortWordsDiffer := lists.Every(wordsInOnlyOne(want, have), func(word string) bool { return len(word) <= 2 })
	if spelling.Digits(a) != spelling.Digits(b) || onlyShortWordsDiffer {
		return false
	}
	distance := spelling.Distance(a, b)
	return distance == 1 && max(len(a), len(b)) >= 3 || distance == 2 && min(len(a), len(b)) >= 10
}

// isPartOf reports whether short is whole words of long, or its first letters.
func isPartOf(short, long string) bool {
	if spelling.HasWords(long, short) {
		return true
	}
	rest, starts := strings.CutPrefix(spelling.Fold(long), spelling.Fold(short))
	return len(short) >= 3 && starts && rest != "" && !unicode.IsDigit(rune(rest[0]))
}

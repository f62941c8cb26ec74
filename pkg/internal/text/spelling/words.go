package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// Set is a set of words.
type Set map[string]bool

// SetOf returns the words of a text that are separated by white space.
func SetOf(text string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// HasAny reports whether one of the words is in the set.
func (set Set) HasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

// Digits returns the digits of a text, in order.
func Digits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// HasWords reports whether the words of part stand in whole, complete and in a row.
func HasWords(whole, part string) bool {
	hyphenated := func(text string) string { return "-" + strings.Join(Words(text), "-") + "-" }
	return part != "" && strings.Contains(hyphenated(whole), hyphenated(part))
}

// ContainsAny reports whether a text contains one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

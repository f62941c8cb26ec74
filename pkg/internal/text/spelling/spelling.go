// Package spelling judges how alike two names are.
package spelling

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// longestName is that of Kubernetes. Comparing two names costs the product of their lengths.
const longestName = 253

// Words splits a name at its separators, in lower case.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), isSeparator)
}

// Fold removes what people vary without meaning to: case and separators.
// A separator between digits stays, since 1.11 is not 11.1.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return name
	}
	var folded strings.Builder
	endsInDigit := false
	for _, word := range Words(name) {
		if endsInDigit && unicode.IsDigit(rune(word[0])) {
			folded.WriteByte('-')
		}
		folded.WriteString(word)
		endsInDigit = unicode.IsDigit(rune(word[len(word)-1]))
	}
	return folded.String()
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Transposed reports whether a and b differ only by two swapped neighbours.
func Transposed(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := 0; i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Distance counts the edits between a and b. A lone transposition is one edit.
func Distance(a, b string) int {
	if Transposed(a, b) {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

// Nearest returns up to three of names that a person may have meant, best first.
func Nearest(typed string, names []string) []string {
	if len(typed) > longestName {
		return nil
	}
	want := Fold(typed)
	distances := map[string]int{}
	var near []string
	for _, name := range names {
		if _, seen := distances[name]; seen || len(name) > longestName {
			continue
		}
		have := Fold(name)
		distances[name] = Distance(want, have)
		contained := min(len(want), len(have)) >= 3 && (strings.Contains(have, want) || strings.Contains(want, have))
		if contained || distances[name] <= max(1, len(want)/3) {
			near = append(near, name)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	return near[:min(3, len(near))]
}

package spelling

import "strings"

// IsTypo reports whether two different names are one name, mistyped. Siblings are not:
// web-a and web-b, api-v1 and api-v2, api and app, user and users.
func IsTypo(a, b string) bool {
	if a == b || Digits(a) != Digits(b) {
		return false
	}
	if Fold(a) == Fold(b) {
		return true
	}
	wordsA, wordsB := Words(a), Words(b)
	if len(wordsA) != len(wordsB) || Distance(strings.Join(wordsA, "-"), strings.Join(wordsB, "-")) != 1 {
		return false
	}
	for i := range wordsA {
		if wordsA[i] != wordsB[i] {
			return isMistypedWord(wordsA[i], wordsB[i])
		}
	}
	return false
}

// isMistypedWord takes words that are one edit apart. Among short words, one edit often makes another word.
func isMistypedWord(a, b string) bool {
	const shortest, shortestWithWrongLetter = 3, 5
	if len(a) > len(b) {
		a, b = b, a
	}
	switch {
	case len(a) < len(b):
		return len(b) >= shortest && b != a+"s" && (len(a) >= shortest || a[len(a)-1] == b[len(b)-1] && a[0] == b[0])
	case Transposed(a, b):
		return len(a) >= shortest
	}
	return len(a) >= shortestWithWrongLetter
}

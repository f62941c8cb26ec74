// Package mask hides credentials in free text, such as a log line, an error or the
// message of an Event.
//
// It would rather hide too much than too little. After a word that suggests a secret,
// it hides all that could be the value, unless that is known to be harmless (names.go).
// It also knows the places and the shapes that give a secret away (places.go, commands.go).
// In a line of a log, it shows only the settings and arguments that are known to be harmless (settings.go).
// Elsewhere, a secret with no name, place or shape cannot be told from other text.
package mask

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// Hidden stands in for what was taken out.
const Hidden = "***"

// Text returns text with its credentials hidden, wherever they occur in it.
func Text(text string) string {
	spans := findSpans(text)
	return valuesOf(text, spans).replace(text, spans)
}

// Secrets are values that must not be shown.
type Secrets []string

// Find returns the credentials that a text gives away, so that they can be hidden in other texts too.
func Find(text string) Secrets { return valuesOf(text, findSpans(text)) }

// Hide returns text without these values, and without what a name, a place or a shape gives away.
func (s Secrets) Hide(text string) string { return s.replace(text, findSpans(text)) }

// span is a part of a text that is to be hidden.
type span struct{ start, end int }

func findSpans(text string) []span {
	return slices.Concat(findNamed(text), findPlaced(text), findArguments(text))
}

func valuesOf(text string, spans []span) Secrets {
	var values Secrets
	for _, s := range spans {
		value := text[s.start:s.end]
		values = append(values, value)
		// An error often repeats a password decoded, or only as far as a parser got.
		if decoded, err := url.PathUnescape(value); err == nil {
			values = append(values, decoded)
		}
		if cut := strings.IndexAny(value, "/?#@:;&, "); cut > 0 {
			values = append(values, value[:cut])
		}
		for _, inner := range quotedStrings(value) {
			values = append(values, value[inner.start:inner.end])
		}
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool {
		return isProse(value) || isPort(value)
	})
}

// replace hides the spans, and each occurrence of the values.
func (s Secrets) replace(text string, spans []span) string {
	for _, value := range s {
		spans = append(spans, occurrences(text, value)...)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	copied := 0
	for i, next := range spans {
		if i == 0 || next.start > copied {
			masked.WriteString(text[copied:next.start])
			masked.WriteString(Hidden)
		}
		copied = max(copied, next.end)
	}
	return masked.String() + text[copied:]
}

// occurrences finds a value in a text. It leaves longer words alone, so that the
// password "elastic" does not take a part of "elasticsearch" with it.
func occurrences(text, value string) []span {
	const shortest, shortestAfterFlag = 3, 6
	var found []span
	for from := 0; len(value) >= shortest; {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(value)
		startsWord := !isAlphanumericAt(text, start-1) || len(value) >= shortestAfterFlag
		if startsWord && !isAlphanumericAt(text, end) {
			found = append(found, span{start, end})
		}
		from = end
	}
	return found
}

func isAlphanumericAt(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
}

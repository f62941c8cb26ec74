// Package prose words counts, lists and labels the same way in every finding.
package prose

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Plural returns the plural of an English noun or a Kubernetes kind.
func Plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "ss"), strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"):
		return noun + "es"
	case strings.HasSuffix(noun, "s"):
		return noun
	case strings.HasSuffix(noun, "cy"):
		return strings.TrimSuffix(noun, "y") + "ies"
	}
	return noun + "s"
}

// Count returns "1 Pod" or "3 Pods".
func Count(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, Agree(n, noun, Plural(noun)))
}

// Agree picks the wording that fits a count.
func Agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// List returns "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Few is List cut to what fits a line: "a, b, c and 497 more".
func Few(items []string) string {
	const shown = 3
	if len(items) <= shown+1 {
		return List(items)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// Labels returns key=value pairs sorted by key.
func Labels(labels map[string]string) string {
	if len(labels) == 0 {
		return "no labels"
	}
	pairs := make([]string, 0, len(labels))
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, key+"="+labels[key])
	}
	return strings.Join(pairs, ", ")
}

// Port returns "8080/TCP (http)", or "8080/TCP" for a port without a name.
func Port[P ~string](number int32, protocol P, name string) string {
	if name == "" {
		return fmt.Sprintf("%d/%s", number, protocol)
	}
	return fmt.Sprintf("%d/%s (%s)", number, protocol, name)
}

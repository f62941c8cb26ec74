package netpol

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/text/lists"
)

type requirement = metav1.LabelSelectorRequirement

// selector is a label selector as one list. An empty one matches everything.
type selector []requirement

func selectorOf(written *metav1.LabelSelector) selector {
	if written == nil {
		return nil
	}
	var all selector
	for _, key := range slices.Sorted(maps.Keys(written.MatchLabels)) {
		all = append(all, equals(key, written.MatchLabels[key]))
	}
	return append(all, written.MatchExpressions...)
}

func equals(key, value string) requirement {
	return requirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{value}}
}

func holds(r requirement, labels map[string]string) bool {
	value, has := labels[r.Key]
	switch r.Operator {
	case metav1.LabelSelectorOpIn:
		return has && slices.Contains(r.Values, value)
	case metav1.LabelSelectorOpNotIn:
		return !has || !slices.Contains(r.Values, value)
	case metav1.LabelSelectorOpExists:
		return has
	case metav1.LabelSelectorOpDoesNotExist:
		return !has
	}
	return false
}

// isNegative reports whether a requirement holds for a Pod without labels.
func isNegative(r requirement) bool { return holds(r, nil) }

func isEquality(r requirement) bool {
	return r.Operator == metav1.LabelSelectorOpIn && len(r.Values) == 1
}

func (s selector) matches(labels map[string]string) bool {
	for _, r := range s {
		if !holds(r, labels) {
			return false
		}
	}
	return true
}

// written returns the selector as people write it in a policy.
func (s selector) written() *metav1.LabelSelector {
	result := &metav1.LabelSelector{}
	for _, r := range s {
		if isEquality(r) {
			metav1.AddLabelToSelector(result, r.Key, r.Values[0])
		} else {
			result.MatchExpressions = append(result.MatchExpressions, r)
		}
	}
	return result
}

// String returns the selector as kubectl's -l takes it.
func (s selector) String() string {
	return strings.Join(lists.Map(s, func(r requirement) string {
		switch {
		case isEquality(r):
			return r.Key + "=" + r.Values[0]
		case r.Operator == metav1.LabelSelectorOpExists:
			return r.Key
		case r.Operator == metav1.LabelSelectorOpDoesNotExist:
			return "!" + r.Key
		}
		return r.Key + " " + strings.ToLower(string(r.Operator)) + " (" + strings.Join(r.Values, ",") + ")"
	}), ",")
}

// indexKey is what requirements are indexed by: a label, or a label's key with any value.
type indexKey struct {
	key, value string
	anyValue   bool
}

// keysOfRequirement returns the index keys of a requirement. A Pod matches a positive requirement if it has one of
// them. It matches a negative requirement if it has none.
func keysOfRequirement(r requirement) []indexKey {
	if r.Operator == metav1.LabelSelectorOpExists || r.Operator == metav1.LabelSelectorOpDoesNotExist {
		return []indexKey{{key: r.Key, anyValue: true}}
	}
	values := lists.Distinct(r.Values)
	return lists.Map(values, func(value string) indexKey { return indexKey{key: r.Key, value: value} })
}

func keysOfLabels(labels map[string]string) []indexKey {
	keys := make([]indexKey, 0, 2*len(labels))
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		keys = append(keys, indexKey{key: key, value: labels[key]}, indexKey{key: key, anyValue: true})
	}
	return keys
}

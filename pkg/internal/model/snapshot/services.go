package snapshot

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// ServiceIndex finds Services without visiting all of them. Each part of it is built on first use.
type ServiceIndex struct {
	// All is sorted, and must not be changed.
	All []*corev1.Service

	byName     map[string][]*corev1.Service
	names      *spelling.Index
	byLabel    *labelIndex[*corev1.Service]
	bySelector *labelIndex[*corev1.Service]
	byValue    *labelIndex[*corev1.Service]
	values     map[string]*spelling.Index
}

// Services returns the Services of the namespace. The empty namespace has those of all.
func (n *Namespace) Services() *ServiceIndex {
	if n.services == nil {
		n.services = &ServiceIndex{All: List[*corev1.Service](n.snapshot, kinds.Service, n.Name)}
	}
	return n.services
}

// Named returns the Services of a name: at most one from each namespace.
func (x *ServiceIndex) Named(name string) []*corev1.Service {
	if x.byName == nil {
		x.byName = map[string][]*corev1.Service{}
		for _, service := range x.All {
			x.byName[service.Name] = append(x.byName[service.Name], service)
		}
	}
	return slices.Clip(x.byName[name])
}

// NamedLike returns the Services whose names are worth comparing with one that may be mistyped.
func (x *ServiceIndex) NamedLike(name string) []*corev1.Service {
	if x.names == nil {
		x.names = spelling.NewIndex(Names(x.All))
	}
	return slices.Concat(lists.Map(x.names.Like(name), x.Named)...)
}

// Labelled returns the Services that have all of some labels themselves. For no labels, it returns none.
func (x *ServiceIndex) Labelled(labels map[string]string) []*corev1.Service {
	if x.byLabel == nil {
		x.byLabel = newLabelIndex(x.All, (*corev1.Service).GetLabels)
	}
	return x.byLabel.matching(labels)
}

// LabelledLike returns the Services that have all of some labels, except for a typo in one value.
func (x *ServiceIndex) LabelledLike(labels map[string]string) []*corev1.Service {
	var found []*corev1.Service
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		for _, value := range x.valuesOf(key).Like(labels[key]) {
			if spelling.IsTypo(labels[key], value) {
				corrected := maps.Clone(labels)
				corrected[key] = value
				found = append(found, x.Labelled(corrected)...)
			}
		}
	}
	return found
}

// WithValuesOf returns the Services whose labels have the values of some labels, under any keys.
func (x *ServiceIndex) WithValuesOf(labels map[string]string) []*corev1.Service {
	asKeys := func(labels map[string]string) map[string]string {
		keys := map[string]string{}
		for _, value := range labels {
			keys[value] = ""
		}
		return keys
	}
	if x.byValue == nil {
		x.byValue = newLabelIndex(x.All, func(s *corev1.Service) map[string]string { return asKeys(s.Labels) })
	}
	return x.byValue.matching(asKeys(labels))
}

func (x *ServiceIndex) valuesOf(key string) *spelling.Index {
	if x.values == nil {
		x.values = map[string]*spelling.Index{}
	}
	if x.values[key] == nil {
		x.values[key] = spelling.NewIndex(lists.Map(x.All, func(s *corev1.Service) string { return s.Labels[key] }))
	}
	return x.values[key]
}

// Selecting returns the Services whose selector has all of some labels.
func (x *ServiceIndex) Selecting(labels map[string]string) []*corev1.Service {
	if x.bySelector == nil {
		x.bySelector = newLabelIndex(x.All, func(s *corev1.Service) map[string]string { return s.Spec.Selector })
	}
	return x.bySelector.matching(labels)
}

package eck

import (
	"maps"
	"strings"
)

// PropagateLabels is the annotation that names the labels which a resource hands down.
const PropagateLabels = "eck.k8s.alpha.elastic.co/propagate-labels"

// PropagatedLabels returns the resource's own labels that the operator copies to
// all that it makes. They give way to every other label.
func (r *Resource) PropagatedLabels() map[string]string {
	own := r.Object.GetLabels()
	list := strings.TrimSpace(r.Object.GetAnnotations()[PropagateLabels])
	if list == "*" {
		return maps.Clone(own)
	}
	chosen := map[string]string{}
	for key := range strings.SplitSeq(list, ",") {
		key = strings.TrimSpace(key)
		if value, ok := own[key]; ok {
			chosen[key] = value
		}
	}
	return chosen
}

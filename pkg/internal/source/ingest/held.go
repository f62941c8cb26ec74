package ingest

import (
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Shared returns what is left of a kind after Trim and Shareable.
func Shared(kind kinds.Kind) snapshot.Held {
	descriptor := kinds.OrCustom(kind)
	private := snapshot.Held{Fields: descriptor.Private}
	held := snapshot.Held{
		Fields: lists.Filter(descriptor.Keep, func(path string) bool { return !private.Covers(path) }),
		Events: descriptor.Events,
	}
	for _, key := range slices.Concat(kinds.CommonAnnotations, descriptor.Annotations) {
		if kinds.NamesAnnotation(descriptor.Private, key) {
			held.KeysOnly = append(held.KeysOnly, key)
		} else {
			held.Annotations = append(held.Annotations, key)
		}
	}
	if kind == kinds.Pod {
		held.Settings = settingNames()
	}
	return held
}

package snapshot

import "kubectl-es-services/pkg/internal/model/kinds"

// Count returns how many objects of a kind a namespace has.
func (s *Snapshot) Count(kind kinds.Kind, namespace string) int {
	return len(s.objects[kind][namespace])
}

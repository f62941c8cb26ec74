package files

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
)

// Of two manifests for one object in one file, kubectl applies the last, and so it counts here.
// But the file may be two environments that were joined, so the last must not hide a fault of the first.

// revision is a manifest that a later one in its file replaces.
type revision struct {
	object snapshot.Object
	// conflict is the error, should it turn out to hide something.
	conflict error
}

// revisions are sorted into rounds: the first copies of all objects, then the second ones.
type revisions struct {
	rounds [][]revision
	copies map[snapshot.Key]int
}

// add returns the conflict if there are too many copies to try.
func (r *revisions) add(replaced revision) error {
	const mostRounds = 16
	key := snapshot.KeyOf(replaced.object)
	round := r.copies[key]
	if round == mostRounds {
		return replaced.conflict
	}
	if round == len(r.rounds) {
		r.rounds = append(r.rounds, nil)
	}
	r.rounds[round] = append(r.rounds[round], replaced)
	r.copies[key]++
	return nil
}

// checkRevisions returns a conflict if a Service that works with the last copies would not with earlier ones.
func (c *collector) checkRevisions(written snapshot.Contents, last *snapshot.Snapshot) error {
	for _, round := range c.revisions.rounds {
		written.Objects = slices.Clone(c.objects)
		for _, replaced := range round {
			written.Objects[c.index[snapshot.KeyOf(replaced.object)]] = replaced.object
		}
		completed, err := c.complete(written)
		if err != nil {
			return err
		}
		earlier := snapshot.New(completed)
		for _, service := range snapshot.List[*corev1.Service](earlier, kinds.Service, "") {
			key := snapshot.KeyOf(service)
			if !findsPods(earlier, key) && findsPods(last, key) {
				return blame(round, key, last)
			}
		}
	}
	return nil
}

// findsPods reports whether each port of a Service would have a ready address.
func findsPods(snap *snapshot.Snapshot, key snapshot.Key) bool {
	service := snapshot.Get[*corev1.Service](snap, key.Kind, key.Namespace, key.Name)
	if service == nil {
		return false
	}
	addresses, _ := resolve.Simulate(snap, resolve.RulesOf(snap.Release.Minor), service)
	return len(service.Spec.Selector) == 0 || addresses.ReadyOnEvery(service) > 0
}

// blame returns the conflict of the Service, or else of a workload that it selects, or else the first.
func blame(round []revision, key snapshot.Key, last *snapshot.Snapshot) error {
	suspects := []snapshot.Key{key}
	service := snapshot.Get[*corev1.Service](last, key.Kind, key.Namespace, key.Name)
	for _, workload := range last.Namespace(key.Namespace).TemplatesMatching(service.Spec.Selector) {
		suspects = append(suspects, snapshot.KeyOf(workload.Object))
	}
	i := slices.IndexFunc(round, func(r revision) bool { return slices.Contains(suspects, snapshot.KeyOf(r.object)) })
	return round[max(i, 0)].conflict
}

package inspect

import (
	"context"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// The controllers lag, and the lists are read one after another, so a live
// mismatch counts only if later reads still show it. The quiet pauses are usually
// enough. If other objects keep changing, the controllers may be working through
// a queue, so the busy pauses are added.
var (
	quietPauses = []time.Duration{150 * time.Millisecond, 350 * time.Millisecond}
	busyPauses  = []time.Duration{time.Second, 2 * time.Second}
)

var endpointKinds = []kinds.Kind{kinds.Service, kinds.Pod, kinds.Endpoints, kinds.EndpointSlice}

type mismatch struct {
	service     snapshot.Key
	fingerprint string
}

// serviceQuestion works through the Services of a query, each resolved as it comes up.
type serviceQuestion func(*snapshot.Snapshot, iter.Seq[*resolve.Service])

// answerSettled is answer for a question about Services. If the endpoints differ from the prediction, it
// reads them again to see whether the difference lasts.
func (n *session) answerSettled(ctx context.Context, question serviceQuestion) (*snapshot.Snapshot, error) {
	if err := n.failure(kinds.Service); err != nil {
		return nil, err
	}
	return n.answerResolving(ctx, func(snap *snapshot.Snapshot, resolveService resolver) {
		question(snap, func(yield func(*resolve.Service) bool) {
			for _, service := range n.services(snap) {
				if !yield(resolveService(service)) {
					return
				}
			}
		})
	})
}

// resolver works out a Service, and notes its mismatches.
type resolver = func(*corev1.Service) *resolve.Service

// answerResolving is answerSettled for a question that picks its own Services.
func (n *session) answerResolving(
	ctx context.Context, question func(*snapshot.Snapshot, resolver),
) (*snapshot.Snapshot, error) {
	n.inFlux = nil
	var current map[mismatch]bool
	ask := func(snap *snapshot.Snapshot) {
		current = map[mismatch]bool{}
		question(snap, func(service *corev1.Service) *resolve.Service {
			resolved := resolve.Resolve(snap, service)
			for _, fingerprint := range resolved.Mismatches(snap) {
				current[mismatch{snapshot.KeyOf(service), fingerprint}] = true
			}
			return resolved
		})
	}
	snap, err := n.answer(ctx, ask)
	if err != nil || !snap.Live || len(current) == 0 {
		return snap, err
	}
	lasting := maps.Clone(current)
	for round, pause := range slices.Concat(quietPauses, busyPauses) {
		namespaces := n.unconfirmedNamespaces(lasting)
		if len(namespaces) == 0 {
			break
		}
		before := activity(snap, namespaces)
		snap, err = n.readAgain(ctx, pause, namespaces, ask)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(lasting, func(m mismatch, _ bool) bool { return !current[m] })
		if round+1 >= len(quietPauses) && activity(snap, namespaces) == before {
			break
		}
	}
	n.confirmed, n.inFlux = lasting, map[snapshot.Key]bool{}
	for m := range current {
		n.inFlux[m.service] = true
	}
	for m := range lasting {
		delete(n.inFlux, m.service)
	}
	if len(n.inFlux) == 0 {
		return snap, nil
	}
	return n.answerAgain(snap, ask), nil
}

// answerAgain runs the checks again on the same objects. A watch may have newer ones by now.
func (n *session) answerAgain(last *snapshot.Snapshot, ask func(*snapshot.Snapshot)) *snapshot.Snapshot {
	contents := last.Contents
	contents.InFlux = n.inFlux
	snap := snapshot.New(contents)
	ask(snap)
	return snap
}

func (n *session) unconfirmedNamespaces(lasting map[mismatch]bool) []string {
	var namespaces []string
	for m := range lasting {
		if !n.confirmed[m] {
			namespaces = append(namespaces, m.service.Namespace)
		}
	}
	return lists.Distinct(namespaces)
}

func (n *session) readAgain(
	ctx context.Context, pause time.Duration, namespaces []string, ask func(*snapshot.Snapshot),
) (*snapshot.Snapshot, error) {
	if err := sleep(ctx, pause); err != nil {
		return nil, err
	}
	if err := n.provider.Refresh(ctx, endpointKinds, namespaces); err != nil {
		return nil, err
	}
	return n.answer(ctx, ask)
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

var activitySeed = maphash.MakeSeed()

// activity changes whenever a volatile object in the namespaces does.
func activity(snap *snapshot.Snapshot, namespaces []string) (sum uint64) {
	for _, namespace := range namespaces {
		for _, kind := range endpointKinds {
			for _, object := range snapshot.List[snapshot.Object](snap, kind, namespace) {
				sum += maphash.String(activitySeed, object.GetResourceVersion())
			}
		}
	}
	return sum
}

// serviceNotes returns the notes of a report on Services.
func serviceNotes(snap *snapshot.Snapshot) []string {
	if snap.Release.Assumed && snap.Live {
		snap.Note(fmt.Sprintf("The server does not say its release, so Kubernetes %s is assumed.", snap.Release))
	}
	var changing []string
	for key := range snap.InFlux {
		changing = append(changing, key.Namespace+"/"+key.Name)
	}
	slices.Sort(changing)
	if len(changing) > 0 {
		snap.Note("The endpoints of " + prose.Few(changing) + " kept changing while they were read, " +
			"so they were not compared with the prediction.")
	}
	return snap.AllNotes()
}

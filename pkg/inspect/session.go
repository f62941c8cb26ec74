package inspect

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/cluster"
	"kubectl-es-services/pkg/internal/diagnose"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
)

// session is one query against one source.
type session struct {
	*Source
	query    Query
	selector labels.Selector
	reader   *cluster.Reader // nil for files
	notes    []string
	// inFlux and confirmed are what settle has learnt about mismatches.
	inFlux    map[snapshot.Key]bool
	confirmed map[mismatch]bool
}

// open reads the kinds that a report is sure to need. Without the first, a
// query of all namespaces falls back on one. The rest is read as checks ask for it.
func (s *Source) open(ctx context.Context, query Query, options cluster.Options, wantedKinds ...kinds.Kind) (*session, error) {
	selector, err := query.labelSelector()
	if err != nil {
		return nil, err
	}
	n := &session{Source: s, query: query, selector: selector}
	if s.input != nil {
		return n, nil
	}
	options.AllNamespaces, options.Progress = query.Namespace == "", s.options.Progress
	if n.reader, err = cluster.Connect(ctx, s.config, options); err != nil {
		return nil, err
	}
	if err := n.fetchKinds(ctx, wantedKinds); err != nil {
		return nil, err
	}
	fallback := s.options.FallbackNamespace
	if query.Namespace == "" && fallback != "" && apierrors.IsForbidden(n.reader.Failure(snapshot.In(wantedKinds[0], ""))) {
		n.query.Namespace = fallback
		n.notes = []string{fmt.Sprintf("Listing %s in all namespaces is forbidden, so only namespace %s was read.", prose.Plural(wantedKinds[0].Kind), fallback)}
		n.reader.Narrow()
		err = n.fetchKinds(ctx, wantedKinds)
	}
	return n, err
}

func (n *session) fetchKinds(ctx context.Context, wantedKinds []kinds.Kind) error {
	var short, long []snapshot.Scope
	diagnosing := slices.Contains(wantedKinds, kinds.Deployment)
	for _, kind := range wantedKinds {
		if scope := snapshot.In(kind, n.query.Namespace); diagnosing && (kind == kinds.Service || kind == kinds.EndpointSlice) {
			short = append(short, scope)
		} else {
			long = append(long, scope)
		}
	}
	var fetching errgroup.Group
	fetching.Go(func() error {
		_, err := n.reader.Fetch(ctx, long)
		return err
	})
	// Pods take longest. Meanwhile the slices already show which Services will need evidence.
	fetching.Go(func() error {
		fetched, err := n.reader.Fetch(ctx, short)
		if fetched && err == nil {
			snap := snapshot.New(n.reader.Contents())
			likely := lists.Filter(diagnose.LikelyEvidence(snap, n.services(snap)), func(scope snapshot.Scope) bool { return !slices.Contains(wantedKinds, scope.Kind) })
			_, err = n.reader.Fetch(ctx, likely)
		}
		return err
	})
	return fetching.Wait()
}

// failure returns why a kind could not be listed on a cluster, or nil.
func (n *session) failure(kind kinds.Kind) error {
	if n.reader == nil {
		return nil
	}
	return n.reader.Failure(snapshot.In(kind, n.query.Namespace))
}

func (n *session) contents() snapshot.Contents {
	if n.reader == nil {
		return n.input.Completed
	}
	contents := n.reader.Contents()
	contents.InFlux, contents.Notes = n.inFlux, append(contents.Notes, n.notes...)
	return contents
}

// answer runs a question, fetches the evidence that it asked for in vain, and
// runs it again, until it lacks nothing that can be had.
func (n *session) answer(ctx context.Context, question func(*snapshot.Snapshot)) (*snapshot.Snapshot, error) {
	for {
		snap := snapshot.New(n.contents())
		question(snap)
		if n.reader == nil {
			return snap, nil
		}
		if fetched, err := n.reader.Fetch(ctx, snap.Missed()); err != nil || !fetched {
			return snap, err
		}
	}
}

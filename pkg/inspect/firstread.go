package inspect

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// isDiagnosis reports whether kinds are read in order to explain Services.
func isDiagnosis(wanted []kinds.Kind) bool { return slices.Contains(wanted, kinds.Deployment) }

// fetchKinds does a session's first read. For one namespace, most of the time goes into round trips.
// For all namespaces, it goes into the list of Pods.
func (n *session) fetchKinds(ctx context.Context, wantedKinds []kinds.Kind) error {
	switch {
	case !isDiagnosis(wantedKinds):
		_, err := n.fetch(ctx, n.scopesOf(wantedKinds), nil)
		return err
	case n.query.Namespace != "":
		return n.fetchBuiltIn(ctx, wantedKinds)
	}
	return n.fetchWithLikelyEvidence(ctx, wantedKinds)
}

func (n *session) scopesOf(wantedKinds []kinds.Kind) []snapshot.Scope {
	return lists.Map(wantedKinds, func(kind kinds.Kind) snapshot.Scope { return snapshot.In(kind, n.query.Namespace) })
}

// fetchBuiltIn defers the kinds of add-ons. They have to wait for discovery,
// which is one round trip, and by then the checks can say what evidence they need too.
func (n *session) fetchBuiltIn(ctx context.Context, wantedKinds []kinds.Kind) error {
	var now []snapshot.Scope
	for _, scope := range n.scopesOf(wantedKinds) {
		if kinds.Of(scope.Kind).AddOn() {
			n.deferred = append(n.deferred, scope)
		} else {
			now = append(now, scope)
		}
	}
	_, err := n.fetch(ctx, now, nil)
	return err
}

// fetchWithLikelyEvidence reads ahead while the Pods are listed. The slices
// arrive sooner, and already show which Services will need evidence.
func (n *session) fetchWithLikelyEvidence(ctx context.Context, wantedKinds []kinds.Kind) error {
	quick := []kinds.Kind{kinds.Service, kinds.EndpointSlice}
	var fetching errgroup.Group
	fetching.Go(func() error {
		rest := lists.Filter(wantedKinds, func(kind kinds.Kind) bool { return !slices.Contains(quick, kind) })
		_, err := n.fetch(ctx, n.scopesOf(rest), nil)
		return err
	})
	fetching.Go(func() error {
		fetched, err := n.fetch(ctx, n.scopesOf(quick), nil)
		if !fetched || err != nil {
			return err
		}
		snap := snapshot.New(n.provider.Contents())
		likely := lists.Filter(diagnose.LikelyEvidence(snap, n.services(snap)), func(scope snapshot.Scope) bool {
			return !slices.Contains(wantedKinds, scope.Kind)
		})
		_, err = n.fetch(ctx, likely, nil)
		return err
	})
	return fetching.Wait()
}

package inspect

import (
	"context"
	"errors"
	"slices"

	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/views/outage"
	"kubectl-es-services/pkg/report"
)

// WatchServices calls update with a report as Explain makes it, and again whenever
// the cluster changes, which may leave the report the same. A named Service that
// does not exist is left out until it does. It ends with the context or with an
// error from update, and returns that error.
func (s *Source) WatchServices(ctx context.Context, query Query, update func(*report.Services) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	n, err := s.open(ctx, query, cluster.Options{Follow: true}, kindsToExplain(query)...)
	if err != nil {
		return err
	}
	return n.onChange(ctx, func() error {
		result := &report.Services{}
		_, err := n.answerSettled(ctx, n.explainInto(result))
		if err == nil && len(n.inFlux) > 0 { // a verdict from the middle of a change would not last
			_, err = n.answerSettled(ctx, n.explainInto(result))
		}
		if err != nil {
			return err
		}
		result.Outages = outage.Find(result)
		return update(result)
	})
}

// WatchVersions is WatchServices for Versions. A named resource must exist, unless it MayBeMissing.
func (s *Source) WatchVersions(ctx context.Context, query VersionsQuery, update func(*report.Versions) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	n, options, err := s.openVersions(ctx, query, true)
	if err != nil {
		return err
	}
	first := true
	return n.onChange(ctx, func() error {
		result, err := n.versions(ctx, options, query.MayBeMissing)
		// A resource that is known only by its Pods disappears while it has none.
		if _, gone := errors.AsType[*NotFoundError](err); gone && !first {
			return nil
		}
		if err != nil {
			return err
		}
		first = false
		options.Previous = slices.Concat(result.Resources, result.OpenSearch)
		return update(result)
	})
}

func (n *session) onChange(ctx context.Context, run func() error) error {
	for {
		if err := run(); err != nil {
			return err
		}
		if err := n.provider.AwaitChange(ctx); err != nil {
			return err
		}
	}
}

package inspect

import (
	"context"
	"errors"
	"time"

	"kubectl-es-services/pkg/internal/cluster"
	"kubectl-es-services/pkg/report"
)

const (
	// gathering lets the writes that belong together arrive: a Pod, then its slice.
	gathering = 100 * time.Millisecond
	// rejudging is how often a report is made from unchanged objects, as a Pod that is starting comes of age.
	rejudging = 10 * time.Second
)

var errWatchFiles = errors.New("files do not change; watching needs a cluster")

// WatchServices calls update with a report as Explain makes it, and again whenever
// the cluster changes, which may leave the report the same. A named Service that
// does not exist is left out until it does. It ends with the context or with an
// error from update, and returns that error.
func (s *Source) WatchServices(ctx context.Context, query Query, update func(*report.Services) error) error {
	if s.input != nil {
		return errWatchFiles
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	n, err := s.open(ctx, query, cluster.Options{Follow: true}, explainKinds...)
	if err != nil {
		return err
	}
	return n.onChange(ctx, func() error {
		result := &report.Services{}
		_, err := n.answerSettled(ctx, n.explainInto(result))
		if err == nil && len(n.inFlux) > 0 { // a verdict from half-way through a change would only flicker
			_, err = n.answerSettled(ctx, n.explainInto(result))
		}
		if err != nil {
			return err
		}
		return update(result)
	})
}

// WatchVersions is WatchServices for Versions. A named resource must exist.
func (s *Source) WatchVersions(ctx context.Context, query VersionsQuery, update func(*report.Versions) error) error {
	if s.input != nil {
		return errWatchFiles
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ask, n, err := s.openVersions(ctx, query, true)
	if err != nil {
		return err
	}
	first := true
	return n.onChange(ctx, func() error {
		result, err := ask()
		// A resource that is known only by its Pods vanishes with them for a while.
		if _, gone := errors.AsType[*NotFoundError](err); gone && !first {
			return nil
		}
		if first = false; err != nil {
			return err
		}
		return update(result)
	})
}

func (n *session) onChange(ctx context.Context, run func() error) error {
	for {
		if err := run(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-n.reader.Changed():
		case <-time.After(rejudging):
		}
		if err := sleep(ctx, gathering); err != nil {
			return err
		}
		select {
		case <-n.reader.Changed(): // the run that follows covers it
		default:
		}
	}
}

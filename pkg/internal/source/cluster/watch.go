package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

const (
	// batchDelay lets the writes that belong together arrive: a Pod, then its slice.
	batchDelay = 100 * time.Millisecond
	// recheckInterval is how often a report is made from unchanged objects.
	// A Pod that takes too long to start becomes a fault.
	recheckInterval = 10 * time.Second
	// lateAfter is how long a report waits for a kind that is not vital. A slow list of Ingresses must not
	// make the wait for a ready Service time out.
	lateAfter = time.Second
)

// AwaitChange returns when the watched objects have changed, or when it is time to check them again.
func (r *Reader) AwaitChange(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-r.changed:
	case <-time.After(r.untilStale(recheckInterval)):
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(batchDelay):
	}
	select {
	case <-r.changed: // the report that follows covers it
	default:
	}
	r.forgetStaleAnswers()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.loggedOut
}

const errLate problem = "no answer yet"

// followAll starts to follow scopes, and waits for their first lists.
func (r *Reader) followAll(ctx context.Context, scopes []snapshot.Scope) error {
	var vital, optional []*follower
	for _, scope := range scopes {
		if slices.Contains(r.options.Vital, scope.Kind) {
			vital = append(vital, r.follow(ctx, scope))
		} else {
			optional = append(optional, r.follow(ctx, scope))
		}
	}
	if _, err := r.release(); err != nil {
		return r.client.explain(err)
	}
	awaitFirstLists(ctx, vital)
	grace, cancel := context.WithTimeout(ctx, lateAfter)
	defer cancel()
	awaitFirstLists(grace, optional)
	return ctx.Err()
}

func awaitFirstLists(ctx context.Context, followers []*follower) {
	for _, f := range followers {
		select {
		case <-f.tried:
		case <-ctx.Done():
		}
	}
}

// refreshUnwatched lists the scopes that no watch keeps current just now.
// Old Pods beside new slices would look like a fault of the controllers.
func (r *Reader) refreshUnwatched(ctx context.Context, wantedKinds []kinds.Kind) error {
	var scopes []snapshot.Scope
	r.mutex.Lock()
	for scope, read := range r.slots {
		if read.isBehind() && read.err == nil && slices.Contains(wantedKinds, scope.Kind) {
			scopes = append(scopes, scope)
		}
	}
	r.mutex.Unlock()
	return r.readAll(ctx, scopes, func(scope snapshot.Scope, result listing, err error) {
		if read := r.slots[scope]; err == nil && read.isBehind() {
			read.objects = byKey(result.Items)
		}
	})
}

// staleness is what keeps a scope that was read from being current.
type staleness struct {
	// pausing is true from the end of a watch that cannot be resumed until the next list.
	pausing bool
	// interrupted is why it can be neither watched nor listed just now.
	interrupted error
	// watchFailure is why it is listed again and again, and watchFailures how often in a row.
	watchFailure  error
	watchFailures int
}

func (t staleness) isBehind() bool { return t.pausing || t.interrupted != nil }

func (t staleness) note() string {
	const stale = " What is shown may be out of date."
	polled := fmt.Sprintf(", so those are listed again at least every %s.", longestPause)
	switch {
	case isLoginFailure(t.interrupted):
		return "The cluster no longer accepts your credentials." + stale
	case t.interrupted != nil && problemOf(t.interrupted) != connectionFailed:
		return fmt.Sprintf("Some kinds cannot be read any more (%s).", problemOf(t.interrupted)) + stale
	case t.interrupted != nil:
		return "The connection to the cluster is lost and is being retried." + stale
	case t.watchFailures < 2: // a server that is starting refuses anything once
		return ""
	case apierrors.IsForbidden(t.watchFailure):
		return "Watching is forbidden for some kinds" + polled
	}
	return fmt.Sprintf("Watching fails for some kinds (%s)", problemOf(t.watchFailure)) + polled
}

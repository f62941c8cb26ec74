package cluster

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"kubectl-es-services/pkg/internal/ingest"
	"kubectl-es-services/pkg/internal/snapshot"
)

// The pause before a scope is listed again doubles from the least to the most.
// A user who is refused is not asked about as often as a server that restarts.
const (
	leastPause     = 100 * time.Millisecond
	mostPause      = time.Second
	forbiddenPause = 10 * time.Second
)

const (
	// gathering lets the writes that belong together arrive: a Pod, then its slice.
	gathering = 100 * time.Millisecond
	// rejudging is how often a report is made from unchanged objects, as a Pod that is starting comes of age.
	rejudging = 10 * time.Second
)

// AwaitChange returns when what a following Reader holds has changed, or has aged.
func (r *Reader) AwaitChange(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-r.changed:
	case <-time.After(r.untilStale(rejudging)):
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(gathering):
	}
	select {
	case <-r.changed: // the report that follows covers it
	default:
	}
	r.forgetStaleAnswers()
	return nil
}

// update changes a slot and says so.
func (r *Reader) update(scope snapshot.Scope, change func(*slot)) {
	r.mutex.Lock()
	change(r.slots[scope])
	r.mutex.Unlock()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// follow keeps a scope current: it watches from a list, and lists again
// whenever the watch cannot go on, as after an expired resource version.
func (r *Reader) follow(ctx context.Context, scope snapshot.Scope, from listing) {
	pause := leastPause
	for {
		started := time.Now()
		var err error
		if from.resourceVersion != "" {
			err = r.watch(ctx, reading{scope: scope, api: ingest.APIOf(scope.Kind), version: from.version}, from.resourceVersion)
		} else if failure := r.Failure(scope); apierrors.IsForbidden(failure) {
			err = failure
		}
		switch {
		case time.Since(started) > forbiddenPause:
			pause = leastPause
		case apierrors.IsForbidden(err) && pause >= mostPause:
			pause = forbiddenPause
			r.update(scope, func(current *slot) { current.unwatchable = current.err == nil })
		default:
			pause = min(2*pause, mostPause)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		from, err = r.read(ctx, scope)
		r.update(scope, func(current *slot) {
			if err == nil || current.err != nil {
				*current = *newSlot(from, err)
				current.unwatchable = pause == forbiddenPause && err == nil
			} else { // old objects are better than none
				current.interrupted = err
			}
		})
		from.objects = nil
	}
}

func (r *Reader) watch(ctx context.Context, request reading, resourceVersion string) error {
	kind := request.api.Kind
	resource := r.client.watches.Resource(kind.WithVersion(request.version).GroupVersion().WithResource(request.api.Resource)).Namespace(request.scope.Namespace)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, resourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			selectors := request.selectors()
			options.LabelSelector, options.FieldSelector = selectors.LabelSelector, selectors.FieldSelector
			events, err := resource.Watch(ctx, options)
			if err != nil { // the server is away or unwilling, and a list will tell when that is over
				stop(err)
			}
			return events, err
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		raw, ok := event.Object.(*unstructured.Unstructured)
		if event.Type == watch.Error || !ok {
			return apierrors.FromObject(event.Object)
		}
		object := request.api.New(request.version)
		data, err := raw.MarshalJSON()
		if err = errors.Join(err, decodeJSON(data, object)); err != nil {
			return err
		}
		if object = request.api.Keep(object, request.version); !ingest.Useful(object) {
			continue
		}
		r.update(request.scope, func(current *slot) {
			if delete(current.objects, snapshot.KeyOf(object)); event.Type != watch.Deleted {
				current.objects[snapshot.KeyOf(object)] = object
			}
		})
	}
	return context.Cause(ctx)
}

package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

const (
	// The pause after a failure doubles from the shortest to the longest.
	shortestPause = 250 * time.Millisecond
	longestPause  = 10 * time.Second
	// reconnectPause is between attempts to resume a watch on a server that is away, or says that it is busy.
	reconnectPause = 2 * time.Second
	// loginRetryTime outlasts a credential plugin that renews a token, and a server that restarts.
	loginRetryTime = 5 * time.Second
)

// follower keeps one slot current. client-go's reflector does the listing, watching and
// resuming; this is its source and its store, and writes down what goes wrong.
type follower struct {
	reader *Reader
	scope  snapshot.Scope
	api    *ingest.API
	// version is that of the API which the last list was served in.
	version string
	// tried is closed when the first list has arrived or failed.
	tried     chan struct{}
	markTried func()
	stop      func()
	// rejectedSince is when lists began to fail because of the credentials.
	rejectedSince time.Time
}

func (r *Reader) follow(ctx context.Context, scope snapshot.Scope) *follower {
	f := &follower{reader: r, scope: scope, api: ingest.APIOf(scope.Kind), tried: make(chan struct{})}
	f.markTried = sync.OnceFunc(func() { close(f.tried) })
	r.mutex.Lock()
	r.slots[scope] = newSlot(listing{}, errLate)
	r.mutex.Unlock()

	ctx, f.stop = context.WithCancel(klog.NewContext(ctx, klog.Logger{})) // failures become notes
	go f.run(ctx)
	return f
}

func (f *follower) run(ctx context.Context) {
	source := &cache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}
	reflector := cache.NewReflectorWithOptions(
		cache.ToListWatcherWithWatchListSemantics(source, f), nil, f,
		cache.ReflectorOptions{Name: f.api.Resource, Backoff: &wait.Backoff{Duration: reconnectPause}})
	// The reflector's own loop does not tell when it is between two watches, and the slot falls behind.
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		started := time.Now()
		_ = reflector.ListAndWatchWithContext(ctx) // list and watch have recorded it
		f.reader.mutex.Lock()
		f.reader.slots[f.scope].pausing = true
		f.reader.mutex.Unlock()
		if time.Since(started) > time.Minute {
			pause = shortestPause
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// IsWatchListSemanticsUnSupported makes the reflector start from a list, which needs no right to watch.
func (*follower) IsWatchListSemanticsUnSupported() bool { return true }

// update changes the slot, and signals that a new report is needed.
func (f *follower) update(change func(*slot)) {
	f.reader.mutex.Lock()
	change(f.reader.slots[f.scope])
	f.reader.mutex.Unlock()
	select {
	case f.reader.changed <- struct{}{}:
	default:
	}
}

// list ignores the reflector's options, which would allow an answer from a cache that lags.
func (f *follower) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	result, err := f.reader.read(ctx, f.scope)
	f.noteLogin(err)
	if err == nil {
		f.version = result.version
		return &result.List, nil
	}
	f.update(func(current *slot) {
		if current.err != nil {
			*current = *newSlot(listing{}, err)
		} else { // old objects are better than none
			current.interrupted = err
		}
	})
	f.markTried()
	if errors.Is(err, errUnserved) && f.version == "" || kinds.IsReadByName(f.scope.Kind) {
		f.stop()
	}
	return nil, err
}

// noteLogin ends all watches once the credentials have failed for loginRetryTime.
func (f *follower) noteLogin(err error) {
	switch {
	case !isLoginFailure(err):
		f.rejectedSince = time.Time{}
	case f.rejectedSince.IsZero():
		f.rejectedSince = time.Now()
	case time.Since(f.rejectedSince) >= loginRetryTime:
		f.update(func(*slot) { f.reader.loggedOut = f.reader.client.explain(err) })
	}
}

func (f *follower) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	events, err := f.reader.client.watch(ctx, reading{scope: f.scope, api: f.api, version: f.version}, options)
	f.update(func(current *slot) {
		switch {
		case err == nil:
			current.staleness = staleness{}
		case utilnet.IsConnectionRefused(err), apierrors.IsTooManyRequests(err): // the reflector tries the watch again
			current.interrupted = err
		default: // it lists again
			current.watchFailure = err
			current.watchFailures++
		}
	})
	return events, err
}

// Replace stores a list.
func (f *follower) Replace(items []any, _ string) error {
	f.update(func(current *slot) {
		current.objects = byKey(items)
		current.err, current.interrupted, current.pausing = nil, nil, false
	})
	f.markTried()
	if kinds.IsReadByName(f.scope.Kind) {
		f.stop()
	}
	return nil
}

// Add stores the object of a watch event.
func (f *follower) Add(item any) error { return f.store(item, true) }

// Update is Add.
func (f *follower) Update(item any) error { return f.store(item, true) }

// Delete drops the object of a watch event.
func (f *follower) Delete(item any) error { return f.store(item, false) }

// Resync has nothing to do.
func (*follower) Resync() error { return nil }

func (f *follower) store(item any, exists bool) error {
	object, _ := item.(snapshot.Object)
	useful := ingest.Useful(object)
	f.update(func(current *slot) {
		if exists && useful {
			current.objects[snapshot.KeyOf(object)] = object
		} else {
			delete(current.objects, snapshot.KeyOf(object))
		}
	})
	return nil
}

// watch opens a watch. client-go's Watch is not used: after a dropped connection or a time-out it
// returns an empty watch and no error, so a cluster that is gone would look like a quiet one.
func (c *client) watch(ctx context.Context, r reading, options metav1.ListOptions) (watch.Interface, error) {
	selectors := r.selectors()
	options.Watch, options.LabelSelector, options.FieldSelector = true, selectors.LabelSelector, selectors.FieldSelector
	request := r.request(c).SetHeader("Accept", runtime.ContentTypeJSON).MaxRetries(0).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(defaultSilence, func() { cancel(timeoutError{defaultSilence}) })
	defer timer.Stop()
	body, err := request.Stream(ctx)
	if err != nil {
		cancel(err)
		return nil, context.Cause(ctx)
	}
	events := &eventDecoder{reading: r, body: body, stream: json.NewDecoder(body), cancel: cancel}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "")
	return watch.NewStreamWatcher(events, reporter), nil
}

// eventDecoder decodes and trims the objects of a watch as those of a list are.
type eventDecoder struct {
	reading
	body   io.Closer
	stream *json.Decoder
	cancel context.CancelCauseFunc
}

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event metav1.WatchEvent
	if err := d.stream.Decode(&event); err != nil {
		return "", nil, err
	}
	change := watch.EventType(event.Type)
	if change == watch.Error {
		status := &metav1.Status{}
		return change, status, json.Unmarshal(event.Object.Raw, status)
	}
	object, err := d.decodeJSON(event.Object.Raw)
	return change, object, err
}

func (d *eventDecoder) Close() {
	d.cancel(nil)
	_ = d.body.Close() // it was only read
}

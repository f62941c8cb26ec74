package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Options say how to read.
type Options struct {
	// PodMarks, if set, keeps only the Pods whose encoding holds one of them.
	PodMarks []string
	// Follow keeps what was read up to date, with watches, until the context of its Fetch ends.
	Follow bool
	// Vital are the kinds that a following Reader waits for, however long they take.
	// Any other that is late counts as not read until it arrives.
	Vital []kinds.Kind
	// Progress, if set, is told of the objects in each page. It is called concurrently.
	Progress func(objects int)
}

// Reader reads scopes on demand and remembers them.
type Reader struct {
	client  *client
	options Options
	release func() (snapshot.Release, error)
	groups  func() (map[string][]string, error)
	// unservedNoted is for noteUnserved.
	unservedNoted sync.Once
	// turns limits the scopes that are read at a time.
	turns   *semaphore.Weighted
	changed chan struct{}

	mutex      sync.Mutex
	slots      map[snapshot.Scope]*slot
	answers    map[snapshot.Question]keptAnswer
	allowances map[*answerer]allowance
	// loggedOut is why following cannot go on.
	loggedOut error
}

// slot is the outcome of reading one scope.
type slot struct {
	objects  map[snapshot.Key]snapshot.Object
	err      error
	unserved bool
	staleness
}

// concurrentRequests lets all that one step of a report needs go out in one round trip.
const concurrentRequests = 64

// Connect opens a connection to the server. If what answers there is of no use, Fetch will say so.
func Connect(ctx context.Context, config *rest.Config, options Options) (*Reader, error) {
	c, err := newClient(config)
	if err != nil {
		return nil, err
	}
	r := &Reader{
		client: c, options: options,
		turns:      semaphore.NewWeighted(concurrentRequests),
		changed:    make(chan struct{}, 1),
		slots:      map[snapshot.Scope]*slot{},
		answers:    map[snapshot.Question]keptAnswer{},
		allowances: map[*answerer]allowance{},
	}
	r.release, err = c.connect(ctx)
	if err != nil {
		return nil, c.explain(err)
	}
	r.groups = inBackground(func() (map[string][]string, error) { return c.groups(ctx) })
	return r, nil
}

// Wanted is what checks have asked for.
type Wanted struct {
	Scopes    []snapshot.Scope
	Questions []snapshot.Question
	// AllNamespaces allows one request for a whole kind in place of many narrow ones.
	AllNamespaces bool
}

// Fetch reads what was not tried yet, and reports whether there was any such thing.
// What cannot be read is recorded as such; an error means that nothing can.
func (r *Reader) Fetch(ctx context.Context, wanted Wanted) (bool, error) {
	answered := make(chan bool, 1)
	go func() { answered <- r.answerAll(ctx, wanted.Questions) }()
	fetched, err := r.fetchScopes(ctx, wanted)
	return <-answered || fetched, cmp.Or(err, ctx.Err())
}

func (r *Reader) fetchScopes(ctx context.Context, wanted Wanted) (bool, error) {
	r.mutex.Lock()
	planned := r.plan(wanted.Scopes, wanted.AllNamespaces)
	r.mutex.Unlock()
	if r.options.Follow {
		return len(planned) > 0, r.followAll(ctx, planned)
	}
	return len(planned) > 0, r.readAll(ctx, planned, func(scope snapshot.Scope, result listing, err error) {
		r.slots[scope] = newSlot(result, err)
	})
}

// Refresh reads kinds again in some namespaces. What fails stays as it was.
func (r *Reader) Refresh(ctx context.Context, wantedKinds []kinds.Kind, namespaces []string) error {
	if r.options.Follow {
		return r.refreshUnwatched(ctx, wantedKinds)
	}
	if len(namespaces) > narrowRequests {
		namespaces = []string{""}
	}
	var scopes []snapshot.Scope
	for _, namespace := range namespaces {
		for _, kind := range wantedKinds {
			scopes = append(scopes, snapshot.In(kind, namespace))
		}
	}
	return r.readAll(ctx, scopes, func(scope snapshot.Scope, result listing, err error) {
		if err != nil {
			return
		}
		for other, old := range r.slots {
			if other.Kind == scope.Kind {
				maps.DeleteFunc(old.objects, func(key snapshot.Key, _ snapshot.Object) bool {
					return scope.Namespace == "" || key.Namespace == scope.Namespace
				})
			}
		}
		r.slots[scope] = newSlot(result, nil)
	})
}

// readAll calls store for each scope, with the mutex held.
func (r *Reader) readAll(
	ctx context.Context, scopes []snapshot.Scope, store func(snapshot.Scope, listing, error),
) error {
	requests, requestsCtx := errgroup.WithContext(ctx)
	requests.Go(func() error {
		_, err := r.release()
		return err
	})
	for _, scope := range scopes {
		requests.Go(func() error {
			result, err := r.read(requestsCtx, scope)
			if isFatal(err) || requestsCtx.Err() != nil {
				return errors.Join(err, requestsCtx.Err())
			}
			r.mutex.Lock()
			defer r.mutex.Unlock()
			store(scope, result, err)
			return nil
		})
	}
	if err := requests.Wait(); err != nil {
		return r.client.explain(err)
	}
	return nil
}

const errUnserved problem = "the server has no such kind"

func newSlot(result listing, err error) *slot {
	s := &slot{objects: byKey(result.Items), unserved: errors.Is(err, errUnserved)}
	if !s.unserved {
		s.err = err
	}
	return s
}

func byKey[Item any](items []Item) map[snapshot.Key]snapshot.Object {
	objects := make(map[snapshot.Key]snapshot.Object, len(items))
	for _, item := range items {
		object, _ := any(item).(snapshot.Object)
		objects[snapshot.KeyOf(object)] = object
	}
	return objects
}

func (r *Reader) read(ctx context.Context, scope snapshot.Scope) (listing, error) {
	api := ingest.APIOf(scope.Kind)
	versions := r.versionsToTry(api.Descriptor)
	if err := r.turns.Acquire(ctx, 1); err != nil {
		return listing{}, err
	}
	defer r.turns.Release(1)
	for _, version := range versions {
		request := reading{scope: scope, api: api, version: version}
		if kinds.IsReadByName(scope.Kind) {
			return r.client.getByName(ctx, request)
		}
		if scope.Kind == kinds.Pod && len(r.options.PodMarks) > 0 {
			request.skip = r.unmarked
		}
		result, err := r.client.list(ctx, request, r.progress)
		// Every server has the core group, so there a 404 is an answer from something else.
		if !apierrors.IsNotFound(err) || api.Kind.Group == "" {
			return result, err
		}
	}
	return listing{}, errUnserved
}

// versionsToTry returns the API versions in which to read a kind. For an add-on it uses discovery, unless
// that failed, because RBAC answers "forbidden" even for a kind that does not exist.
func (r *Reader) versionsToTry(kind *kinds.Descriptor) []string {
	if !kind.AddOn() {
		return kind.Versions
	}
	groups, err := r.groups()
	if err != nil {
		return kind.Versions
	}
	r.unservedNoted.Do(func() { r.noteUnserved(groups) })
	return servedVersions(kind, groups)
}

func servedVersions(kind *kinds.Descriptor, groups map[string][]string) []string {
	return lists.Filter(kind.Versions, func(version string) bool {
		return slices.Contains(groups[kind.Kind.Group], version)
	})
}

// noteUnserved records all add-ons that the server lacks at once. Otherwise a check
// would ask for one of them, and all checks would run again only to learn that.
func (r *Reader) noteUnserved(groups map[string][]string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, kind := range kinds.All() {
		scope := snapshot.In(kind.Kind, "")
		if kind.AddOn() && len(servedVersions(kind, groups)) == 0 && r.slots[scope] == nil {
			r.slots[scope] = newSlot(listing{}, errUnserved)
		}
	}
}

func (r *Reader) unmarked(encoded []byte) bool {
	isMarked := func(mark string) bool { return bytes.Contains(encoded, []byte(mark)) }
	return !slices.ContainsFunc(r.options.PodMarks, isMarked)
}

func (r *Reader) progress(objects int) {
	if r.options.Progress != nil {
		r.options.Progress(objects)
	}
}

// Contents returns everything that has been read.
func (r *Reader) Contents() snapshot.Contents {
	release, _ := r.release() // Fetch has reported a failure
	r.mutex.Lock()
	defer r.mutex.Unlock()
	contents := snapshot.Contents{Release: release, Time: time.Now(), Live: true}
	contents.Coverage = make(map[snapshot.Scope]snapshot.Access, len(r.slots))
	contents.Answers = make(map[snapshot.Question]snapshot.Answer, len(r.answers))
	for question, kept := range r.answers {
		contents.Answers[question] = kept.Answer
	}
	for _, scope := range slices.SortedFunc(maps.Keys(r.slots), snapshot.Scope.Compare) {
		read := r.slots[scope]
		access := snapshot.Access{Unserved: read.unserved}
		if read.err != nil {
			access.Problem = problemOf(read.err)
		}
		contents.Coverage[scope] = access
		contents.Objects = slices.AppendSeq(contents.Objects, maps.Values(read.objects))
		if note := read.note(); note != "" && !slices.Contains(contents.Notes, note) {
			contents.Notes = append(contents.Notes, note)
		}
	}
	return contents
}

// Failure returns why a scope could not be read, as one line, or nil if it was.
func (r *Reader) Failure(scope snapshot.Scope) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if read := r.nearest(scope); read != nil && read.err != nil {
		return r.client.explain(read.err)
	}
	return nil
}

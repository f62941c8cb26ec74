package inspect

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
)

// session is a source, opened for one query. It answers any number of questions,
// and reads nothing twice.
type session struct {
	*Source
	provider provider
	query    Query
	selector labels.Selector
	// objects are what the query names beside Services.
	objects []targets.Object
	// topics are what may be asked about Pods. A question on any other is never tried.
	topics []snapshot.Topic
	notes  []string
	// traced are the query's URLs, as they were traced in the snapshot tracedIn.
	traced   []tracedURL
	tracedIn *snapshot.Snapshot
	// assumesDNS keeps the cluster's DNS out of a snapshot file that does not need it.
	assumesDNS bool
	// deferred are read together with the first evidence.
	deferred []snapshot.Scope
	// inFlux are the Services whose endpoints kept changing, and confirmed are the mismatches that lasted.
	// answerSettled sets both.
	inFlux    map[snapshot.Key]bool
	confirmed map[mismatch]bool
}

// open reads the kinds that a report is sure to need. The rest is read when a check asks for it. If the user
// may not list the first kind in all namespaces, only the fallback namespace is read.
func (s *Source) open(
	ctx context.Context, query Query, options cluster.Options, wantedKinds ...kinds.Kind,
) (*session, error) {
	selector, err := query.labelSelector()
	if err != nil {
		return nil, err
	}
	objects, err := query.objectNames()
	if err != nil {
		return nil, err
	}
	options.Vital = wantedKinds
	if isDiagnosis(wantedKinds) {
		options.Vital = endpointKinds
	}
	opened, err := s.connect(ctx, options)
	if err == nil && s.change != nil {
		opened, err = s.applyChange(ctx, opened, query.Ignore)
	}
	if err != nil {
		return nil, err
	}
	n := &session{Source: s, provider: opened, query: query, selector: selector, objects: objects}
	n.topics = query.topics()
	// The logs of ready Pods describe only the present. A watch cannot follow them, and they say nothing
	// about another state.
	if options.Follow || s.change != nil || s.earlier != nil {
		n.topics = slices.DeleteFunc(n.topics, func(topic snapshot.Topic) bool { return topic == snapshot.RecentLog })
	}
	if query.Namespace == "" && s.written != nil && s.written.TakenOf != "" && s.change == nil {
		n.query.Namespace = s.written.TakenOf
		n.notes = []string{fmt.Sprintf("Not checked (not in the snapshot file): %s outside %s.",
			kinds.Plural(wantedKinds[0]), n.query.Namespace)}
	}
	if err := n.fetchKinds(ctx, wantedKinds); err != nil {
		return nil, err
	}
	if query.Namespace != "" || s.fallbackNamespace == "" || !apierrors.IsForbidden(n.failure(wantedKinds[0])) {
		return n, nil
	}
	n.query.Namespace = s.fallbackNamespace
	n.notes = []string{fmt.Sprintf("Listing %s in all namespaces is forbidden, so only namespace %s was read.",
		kinds.Plural(wantedKinds[0]), s.fallbackNamespace)}
	return n, n.fetchKinds(ctx, wantedKinds)
}

func (n *session) fetch(ctx context.Context, scopes []snapshot.Scope, questions []snapshot.Question) (bool, error) {
	return n.provider.Fetch(ctx, cluster.Wanted{
		Scopes:        scopes,
		Questions:     lists.Filter(questions, n.mayAsk),
		AllNamespaces: n.query.Namespace == "",
	})
}

func (n *session) mayAsk(question snapshot.Question) bool {
	return slices.Contains(n.topics, question.Topic)
}

// failure returns why a kind could not be listed in the query's namespace, or nil.
func (n *session) failure(kind kinds.Kind) error {
	return n.provider.Failure(snapshot.In(kind, n.query.Namespace))
}

// contents returns what the provider has read, as this session's checks are to see it.
func (n *session) contents() snapshot.Contents {
	contents := n.provider.Contents()
	contents.Notes = slices.Concat(contents.Notes, n.notes)
	if n.inFlux != nil {
		contents.InFlux = n.inFlux
	}
	if n.query.SkipLogs {
		contents.Objects = ingest.WithoutTerminationMessages(contents.Objects)
	}
	contents.AskedAbout = n.query.Namespace
	contents.Probing = n.query.Probe && contents.Live
	contents.Answers = maps.Clone(contents.Answers)
	maps.DeleteFunc(contents.Answers, func(question snapshot.Question, _ snapshot.Answer) bool {
		return !n.mayAsk(question)
	})
	return contents
}

// answer runs a question. If the question asked for something that was not read yet, answer fetches that and
// runs the question again. It stops when there is nothing more to fetch.
func (n *session) answer(ctx context.Context, question func(*snapshot.Snapshot)) (*snapshot.Snapshot, error) {
	for {
		snap := snapshot.New(n.contents())
		question(snap)
		fetched, err := n.fetch(ctx, append(snap.Missed(), n.deferred...), snap.Unanswered())
		if err != nil || !fetched {
			return snap, err
		}
	}
}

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

// fetchWithLikelyEvidence reads more while the Pods are being listed. The EndpointSlices arrive sooner, and
// they already show which Services will need evidence.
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

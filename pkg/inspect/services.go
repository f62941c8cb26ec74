package inspect

import (
	"context"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/views/outage"
	"kubectl-es-services/pkg/internal/views/topology"
	"kubectl-es-services/pkg/report"
)

// explainKinds are needed even to call a Service healthy.
var explainKinds = kinds.AlwaysRead()

// services returns the Services that the query covers, sorted.
func (n *session) services(snap *snapshot.Snapshot) []*corev1.Service {
	snap.Need(snapshot.In(kinds.Service, n.query.Namespace))
	isCovered := func(service *corev1.Service) bool {
		named := !n.query.hasTargets() || slices.Contains(n.query.Names, service.Name)
		return named && n.selector.Matches(labels.Set(service.Labels))
	}
	covered := lists.Filter(snapshot.List[*corev1.Service](snap, kinds.Service, n.query.Namespace), isCovered)
	if len(n.query.Objects) == 0 {
		return covered
	}
	return n.withServicesOfObjects(snap, covered)
}

// requireAll returns an error if the query names something that does not exist.
func (n *session) requireAll(ctx context.Context, snap *snapshot.Snapshot) error {
	err := n.requireNames(ctx, snap, kinds.Service, n.withoutRemoved(snap, n.query.Names))
	if err == nil {
		err = n.requireObjects(ctx, snap)
	}
	return n.preferNamespaceError(ctx, snap, err)
}

// requireNames returns a NotFoundError for the first name that no object of a kind has.
func (n *session) requireNames(ctx context.Context, snap *snapshot.Snapshot, kind kinds.Kind, names []string) error {
	existing := snapshot.Names(snapshot.List[snapshot.Object](snap, kind, n.query.Namespace))
	i := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(existing, name) })
	if i < 0 {
		return nil
	}
	missing := notFound(kind.Kind, n.query.Namespace, names[i], existing)
	// The wrong namespace is as common a typo as the wrong name.
	_, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		missing.Elsewhere = namespacesThatHave(snap, kind, missing.Name)
	})
	if err != nil {
		return err
	}
	return missing
}

// askOfServices answers a question about the Services of a query, all of which must exist.
func (s *Source) askOfServices(
	ctx context.Context, query Query, wantedKinds []kinds.Kind, question func(*session) serviceQuestion,
) (*session, *snapshot.Snapshot, error) {
	n, err := s.open(ctx, query, cluster.Options{}, wantedKinds...)
	if err != nil {
		return nil, nil, err
	}
	snap, err := n.answerSettled(ctx, question(n))
	if err != nil {
		return nil, nil, err
	}
	return n, snap, n.requireAll(ctx, snap)
}

func (n *session) explainInto(result *report.Services) serviceQuestion {
	return func(snap *snapshot.Snapshot, services iter.Seq[*resolve.Service]) {
		if n.query.coversAll() && n.query.Namespace == "" {
			snap.IndexAll()
		}
		tracer := n.newTracer(snap, n.query.Ignore, trace.Options{})
		checker := tracer.Checker
		result.Services = []report.Service{}
		for service := range services {
			result.Services = append(result.Services, n.explainService(tracer, service))
		}
		result.Named = n.describeObjects(snap)
		result.Others = examination{n, snap, checker, tracer, result.Services, n.namedIn(snap)}.others()
		n.noteUnseenBackends(snap, result.Others)
		checker.NoteUnprobed()
		result.Causes = tracer.Follow(result.Services)
		result.Unread = snap.Unread()
		if n.query.Rollouts {
			n.addRollouts(result, snap, tracer)
		}
		result.Notes = serviceNotes(snap)
	}
}

// Explain returns the status of each Service, with the cause and the fix of what is wrong.
func (s *Source) Explain(ctx context.Context, query Query) (*report.Services, error) {
	result := &report.Services{}
	n, snap, err := s.askOfServices(ctx, query, kindsToExplain(query), func(n *session) serviceQuestion {
		return n.explainInto(result)
	})
	if err == nil {
		err = n.compare(ctx, result, snap)
	}
	if err != nil {
		return nil, err
	}
	result.Outages = outage.Find(result)
	return result, nil
}

// Diff sets what the controllers should publish for each Service beside what they did.
func (s *Source) Diff(ctx context.Context, query Query) (*report.Diff, error) {
	result := &report.Diff{}
	_, _, err := s.askOfServices(ctx, query, endpointKinds, func(*session) serviceQuestion {
		return func(snap *snapshot.Snapshot, services iter.Seq[*resolve.Service]) {
			result.Services = []report.ServiceDiff{}
			for service := range services {
				result.Services = append(result.Services, service.Diff(snap))
			}
			result.Notes = serviceNotes(snap)
			result.Unread = snap.Unread()
		}
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// TopologyQuery is a Query for Topology.
type TopologyQuery struct {
	Query
	// Pod narrows the graph to one Pod and the Services that select it, or nearly do.
	Pod string
}

// Topology returns the graph of routes, Services, workloads and Pods.
func (s *Source) Topology(ctx context.Context, query TopologyQuery) (*report.Topology, error) {
	var graph report.Topology
	n, snap, err := s.askOfServices(ctx, query.Query, explainKinds, func(n *session) serviceQuestion {
		return func(snap *snapshot.Snapshot, services iter.Seq[*resolve.Service]) {
			var only []*corev1.Pod
			if query.Pod != "" {
				pods := snapshot.List[*corev1.Pod](snap, kinds.Pod, n.query.Namespace)
				only = lists.Filter(pods, func(pod *corev1.Pod) bool { return pod.Name == query.Pod })
			}
			tracer := n.newTracer(snap, n.query.Ignore, trace.Options{})
			builder := topology.New(snap, tracer.Checker.Consumers(), only)
			for service := range services {
				builder.AddService(service, n.explainService(tracer, service))
			}
			if query.coversAll() && query.Pod == "" {
				builder.AddDanglingRoutes(n.query.Namespace)
			}
			builder.AddCalls(tracer)
			graph = builder.Graph()
			graph.Notes = serviceNotes(snap)
			graph.Unread = snap.Unread()
		}
	})
	if err == nil && query.Pod != "" {
		err = n.failure(kinds.Pod)
		if err == nil {
			err = n.requireNames(ctx, snap, kinds.Pod, []string{query.Pod})
		}
	}
	if err != nil {
		return nil, err
	}
	return &graph, nil
}

package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/checks/sent"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/views/compare"
	"kubectl-es-services/pkg/report"
)

// TraceQuery says which request Trace follows. Namespace is where the client is looked for, or the route if
// there is no client. Names, Selector and Ignore are not used.
type TraceQuery struct {
	Query
	// Target is what the client was given: db, db.data:5432, an address with a port, or a URL.
	// It may also be NAMESPACE/NAME of a Service, or KIND/NAME as in Query.Objects.
	Target string
	// From is the client, as KIND/NAME. Without it, the request starts at the route for the URL.
	From string
	// Method and Headers decide the route, together with the query of the URL. The default method is GET.
	// A header is "Name: value". Its value never appears in a report.
	Method  string
	Headers []string
	// ClusterDomain is the cluster's DNS domain. Without it, that is read from CoreDNS, or is cluster.local.
	ClusterDomain string
	// Send makes real requests, by exec and port-forward. It needs a cluster, and the method GET or HEAD.
	Send bool
	// AnswerTimeout is how long each of them may take. The default is 5 seconds.
	AnswerTimeout time.Duration
	// Progress, if set, is called with a description of each step of sending.
	Progress func(activity string)
}

// Trace follows one request step by step, and says which step stops it.
func (s *Source) Trace(ctx context.Context, query TraceQuery) (*report.Trace, error) {
	target, err := targets.Parse(query.Target)
	if err != nil {
		return nil, err
	}
	request, err := routes.NewRequest(target.Address, query.Method, query.Headers)
	if err != nil {
		return nil, err
	}
	client, err := targets.ParseClient(query.From)
	if err != nil {
		return nil, err
	}
	if query.ClusterDomain != "" && len(validation.IsDNS1123Subdomain(query.ClusterDomain)) > 0 {
		return nil, fmt.Errorf("%q is not a domain such as cluster.local", query.ClusterDomain)
	}
	if query.Send {
		return s.traceBySending(ctx, query, client, request)
	}
	n, err := s.open(ctx, query.Query, cluster.Options{}, kinds.Service)
	if err != nil {
		return nil, err
	}
	ask := func(n *session) (*report.Trace, error) { return n.trace(ctx, query, client, request, nil) }
	result, err := ask(n)
	if opened, isChanged := n.provider.(changed); isChanged && err == nil {
		err = n.traceChange(opened, result, ask)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// trace follows a request by the objects. If there is a judge, it is given the legs to try.
func (n *session) trace(
	ctx context.Context, query TraceQuery, client targets.Client, request routes.Request, judge *sent.Judge,
) (*report.Trace, error) {
	var result report.Trace
	var failure error
	_, err := n.answerResolving(ctx, func(snap *snapshot.Snapshot, resolveService resolver) {
		tracer := n.newTracer(snap, nil, trace.Options{
			Resolve: resolveService, Domain: query.ClusterDomain, WillSend: judge != nil,
		})
		result, failure = n.traceTarget(tracer, client, query.Target, request)
		if judge != nil && failure == nil {
			judge.First, judge.Before = tracer.FirstLegs(result, request)
		}
		tracer.Checker.NoteUnprobed()
		result.Notes = serviceNotes(snap)
		result.Unread = snap.Unread()
	})
	return &result, cmp.Or(err, failure)
}

// traceChange compares the trace of a change's end state with the same request before the change, and during
// its rollout.
func (n *session) traceChange(opened changed, end *report.Trace, ask func(*session) (*report.Trace, error)) error {
	before, err := ask(n.over(opened.provider))
	if _, isMissing := errors.AsType[*NotFoundError](err); isMissing || errors.Is(err, trace.ErrNeedsClient) {
		return nil // the client or the route comes with the change
	}
	if err != nil {
		return err
	}
	end.Before = before.Verdict
	if before.Verdict != report.VerdictReachable || end.Verdict != report.VerdictReachable {
		return nil
	}
	opened.atMoment = true
	moment, err := ask(n.over(opened))
	if moment.Verdict == report.VerdictBlocked {
		end.Verdict = report.VerdictPartial
		outage := compare.Outage(moment.Findings[0].Objects, moment.Findings[0])
		end.Findings = append(findings.Arrange([]report.Finding{outage}, nil), end.Findings...)
	}
	return err
}

// dnsKinds are read of the namespace in which the cluster's DNS runs.
var dnsKinds = append(slices.Clip(endpointKinds), kinds.NetworkPolicy)

func (n *session) traceFromClient(
	tracer trace.Tracer, name targets.Client, target targets.Address,
) (report.Trace, error) {
	snap, namespace := tracer.Snap, n.query.Namespace
	// Ask for everything that most traces need at once, so that it takes one round trip.
	for _, kind := range explainKinds {
		snap.Prefetch(snapshot.In(kind, namespace))
	}
	for _, kind := range dnsKinds {
		snap.Prefetch(snapshot.In(kind, metav1.NamespaceSystem))
	}
	clients := trace.FindClients(snap, namespace, name)
	switch len(clients) {
	case 0:
		return report.Trace{}, n.noClient(snap, name)
	case 1:
		return tracer.From(clients[0], target), nil
	}
	places := lists.Map(clients, func(c trace.Client) string { return c.Ref.String() + " in " + c.Ref.Namespace })
	return report.Trace{}, fmt.Errorf("%s may be %s; give its kind and its namespace", name.Name, prose.Few(places))
}

func (n *session) noClient(snap *snapshot.Snapshot, name targets.Client) error {
	if err := n.failure(kinds.Pod); err != nil {
		return err
	}
	missing := &NotFoundError{Kind: cmp.Or(name.Kind, "Pod or workload"), Namespace: n.query.Namespace, Name: name.Name}
	missing.Nearest = lists.Map(trace.NearestClients(snap, n.query.Namespace, name), targets.Client.String)
	missing.Elsewhere = trace.NamespacesOf(snap, name)
	return missing
}

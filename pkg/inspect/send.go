package inspect

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/checks/sent"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// sendingTime is the deadline for all attempts together, beyond the time for one answer.
const sendingTime = 25 * time.Second

var (
	errSendNeedsCluster = errors.New("requests can be sent only in a cluster as it is, not in files or a change")
	errSendMethod       = errors.New("--send sends only GET and HEAD, since other methods may change something")
)

// traceBySending reads the objects first, and then tries the way that they describe.
func (s *Source) traceBySending(
	ctx context.Context, query TraceQuery, client targets.Client, request routes.Request,
) (*report.Trace, error) {
	if s.written != nil || s.change != nil {
		return nil, errSendNeedsCluster
	}
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		return nil, errSendMethod
	}
	n, err := s.open(ctx, query.Query, cluster.Options{}, kinds.Service)
	if err != nil {
		return nil, err
	}
	var judge sent.Judge
	predicted, err := n.trace(ctx, query, client, request, &judge)
	if err != nil {
		return nil, err
	}
	judge.Predicted = *predicted
	return n.send(ctx, query, judge)
}

// send tries the judge's legs, and then the calls behind them that the logs point to. Nothing is sent twice.
func (n *session) send(ctx context.Context, query TraceQuery, judge sent.Judge) (*report.Trace, error) {
	reader, isCluster := n.provider.(*cluster.Reader)
	if !isCluster {
		return nil, errSendNeedsCluster
	}
	limits := send.DefaultLimits
	limits.Answer = cmp.Or(query.AnswerTimeout, limits.Answer)
	sender := reader.Sender(limits)
	sendCtx, cancel := context.WithTimeout(ctx, sendingTime+limits.Answer)
	defer cancel()
	announce := func(activity string) {
		if query.Progress != nil {
			query.Progress(activity)
		}
	}
	options := trace.Options{Domain: query.ClusterDomain}

	announce("Sending the request")
	judge.SentAt = time.Now()
	tried := try(sendCtx, sender, slices.Concat(judge.First, judge.Before))
	judge.First, judge.Before = tried[:len(judge.First)], tried[len(judge.First):]

	pods, failed := sent.Suspects(judge.First)
	announce("Reading logs")
	behind, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		service := cmp.Or(judge.Predicted.Service, &report.Object{})
		judge.Behind = n.newTracer(snap, nil, options).BehindSent(*service, pods, failed, judge.SentAt)
	})
	if err != nil {
		return nil, err
	}

	announce("Trying the calls of the backends")
	judge.Behind.Calls = try(sendCtx, sender, judge.Behind.Calls)

	// If a port refused, the judge asks for the Pod's socket tables. The Pod proxy stays off, as it sends a request.
	n.query.Probe = true
	n.topics = append(slices.DeleteFunc(n.topics, func(t snapshot.Topic) bool { return t == snapshot.HTTPPort }),
		snapshot.Sockets)
	var result report.Trace
	last, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		judge.Snap = snap
		judge.Commands = n.commands
		judge.Probe = n.newTracer(snap, nil, options).ProbeFindings
		result = judge.Trace()
	})
	if err != nil {
		return nil, err
	}
	for _, note := range slices.Concat(behind.AllNotes(), last.AllNotes()) {
		if !slices.Contains(result.Notes, note) {
			result.Notes = append(result.Notes, note)
		}
	}
	return &result, ctx.Err()
}

// try returns the legs with what happened on each.
func try(ctx context.Context, sender *send.Sender, legs []sent.Leg) []sent.Leg {
	seen := sender.TryAll(ctx, lists.Map(legs, func(leg sent.Leg) send.Hop { return leg.Hop }))
	for i := range legs {
		legs[i].Seen = seen[i]
	}
	return legs
}

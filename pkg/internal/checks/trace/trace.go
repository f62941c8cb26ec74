// Package trace decides whether a call gets through, and finds the step that stops it. Each call is
// judged once, and explain, trace, topology and --with all show that verdict.
//
// walk.go takes one request through the steps, and each step has a file. known.go finds the calls that
// workloads make, explain.go turns their verdicts into findings, and onward.go follows them to the root.
package trace

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Options are the options of a Tracer.
type Options struct {
	Commands kubectl.Writer
	// Resolve works out a Service. A live caller learns from it which ones to read again. It may be nil.
	Resolve func(*corev1.Service) *resolve.Service
	// Domain is the cluster's DNS domain, if the user said it.
	Domain string
	// AssumesDNS takes the cluster's DNS to work, and so reads nothing of it.
	AssumesDNS bool
	// FollowsLogs lets the recent logs of ready Pods count.
	FollowsLogs bool
	// WillSend leaves what lies behind ready backends to BehindSent, which has better evidence.
	WillSend bool
}

// Tracer judges calls in one snapshot. Its copies share what it has worked out.
type Tracer struct {
	Options
	Snap    *snapshot.Snapshot
	Checker *diagnose.Checker

	zone *dns.Zone
	memo *memo
}

// memo is what a Tracer has worked out.
type memo struct {
	// tracer is the one that New returned.
	tracer   *Tracer
	resolved map[*corev1.Service]*resolve.Service
	examined map[*corev1.Service]report.Service
	clients  map[*snapshot.Workload]Client
	calls    map[clientKey]clientCalls
	// results are by the likeness of a client.
	results map[string]map[Target]*result
	// explained are the calls whose fault is already a part of another finding.
	explained map[explainedKey]bool
	// reported are the walks to the target that the user named.
	reported []*walk
}

// New returns a Tracer. The Checker must be one for the same snapshot.
func New(snap *snapshot.Snapshot, checker *diagnose.Checker, options Options) Tracer {
	t := Tracer{Options: options, Snap: snap, Checker: checker, zone: checker.Zone()}
	t.memo = &memo{
		resolved: map[*corev1.Service]*resolve.Service{}, examined: map[*corev1.Service]report.Service{},
		clients: map[*snapshot.Workload]Client{}, calls: map[clientKey]clientCalls{},
		results: map[string]map[Target]*result{}, explained: map[explainedKey]bool{}, tracer: &t,
	}
	if options.Domain != "" {
		t.zone = dns.NewZone(snap, options.Domain)
	}
	t.Resolve = func(service *corev1.Service) *resolve.Service {
		switch {
		case t.memo.resolved[service] != nil:
		case options.Resolve != nil:
			t.memo.resolved[service] = options.Resolve(service)
		default:
			t.memo.resolved[service] = resolve.Resolve(snap, service)
		}
		return t.memo.resolved[service]
	}
	return t
}

// examine returns the verdict on a Service itself, without its calls.
func (t Tracer) examine(service *resolve.Service) report.Service {
	verdict, known := t.memo.examined[service.Object]
	if !known {
		verdict = t.Checker.Examine(service)
		t.memo.examined[service.Object] = verdict
	}
	return verdict
}

// From follows a request that a client sends.
func (t Tracer) From(client Client, target Target) report.Trace {
	call := t.judge(client, target, fromClient)
	call.walk().offerOpening()
	result := call.walk().report()
	if call.Verdict == report.VerdictPartial && call.walk().verdict() == report.VerdictBlocked {
		result.Verdict = call.Verdict
	}
	if pods := call.walk().client.Pods; len(pods) < len(client.Pods) && call.Verdict != report.VerdictReachable {
		t.Snap.Note(fmt.Sprintf("The Pods of %s resolve names in different ways. The steps are those of %s.",
			client.Ref, prose.Few(snapshot.Names(pods))))
	}
	if answer := call.answer; answer.Outcome == dns.Outside {
		t.noteRouteFor(client, answer.Name)
	}
	result.From = &client.Ref
	return result
}

// noteRouteFor points on from a public name that leads back into the client's namespace.
func (t Tracer) noteRouteFor(client Client, host string) {
	use, found := lists.Find(t.Snap.Uses(client.Ref.Namespace), func(use snapshot.Use) bool {
		return slices.Contains(use.Rule.Hosts, host)
	})
	if found {
		t.Snap.Note(fmt.Sprintf("%s has that host. To follow the request from there, leave out --from.", use.Ref()))
	}
}

var worstFirst = []report.Verdict{
	report.VerdictBlocked, report.VerdictPartial, report.VerdictUnknown, report.VerdictReachable,
}

func isWorse(a, b report.Verdict) bool {
	return slices.Index(worstFirst, a) < slices.Index(worstFirst, b)
}

// worstOf returns the verdict on a request that may take any of several ways, and which of them is the worst.
// It is partial if one is blocked and another is not.
func worstOf(verdicts []report.Verdict) (verdict report.Verdict, worst int) {
	ranks := lists.Map(verdicts, func(verdict report.Verdict) int { return slices.Index(worstFirst, verdict) })
	worst = slices.Index(ranks, slices.Min(ranks))
	if verdicts[worst] == report.VerdictBlocked && slices.Max(ranks) > 0 {
		return report.VerdictPartial, worst
	}
	return verdicts[worst], worst
}

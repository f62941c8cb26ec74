// Package trace follows one request from a client to a port, and finds the step that stops it.
// Each step has a file. walk.go runs them in order and draws the verdict.
package trace

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Tracer follows requests through one snapshot.
type Tracer struct {
	Snap     *snapshot.Snapshot
	Checker  *diagnose.Checker
	Commands kubectl.Writer
	// Resolve works out a Service. A live caller learns from it which ones to read again.
	Resolve func(*corev1.Service) *resolve.Service
	// Domain is the cluster's DNS domain, if the user said it.
	Domain string
}

// From follows a request that a client sends.
func (t Tracer) From(client Client, target Target) report.Trace {
	zone := dns.NewZone(t.Snap, t.Domain)
	policies := netpol.New(t.Snap)
	groups := groupByResolver(client.Pods, target.Host, zone.Domain())
	traces := lists.Map(groups, func(pods []*corev1.Pod) report.Trace {
		request := request{Tracer: t, steps: fromClient, zone: zone, client: Client{client.Ref, pods}, target: target}
		walked := request.walk(policies)
		walked.offerOpening()
		return walked.report()
	})
	result, worst := merge(traces)
	if len(groups) > 1 && result.Verdict != report.VerdictReachable {
		t.Snap.Note(fmt.Sprintf("The Pods of %s resolve names in different ways. The steps are those of %s.",
			client.Ref, prose.Few(snapshot.Names(groups[worst]))))
	}
	result.From = &client.Ref
	return result
}

// groupByResolver puts together the Pods to which a name means the same. They differ during a rollout.
func groupByResolver(pods []*corev1.Pod, name, domain string) [][]*corev1.Pod {
	return lists.GroupBy(pods, func(pod *corev1.Pod) string {
		alias, own := dns.HostsEntry(pod, name, domain)
		if own {
			return pod.Name
		}
		return fmt.Sprint(dns.ConfigOf(pod, domain), alias)
	})
}

var worstFirst = []report.Verdict{
	report.VerdictBlocked, report.VerdictPartial, report.VerdictUnknown, report.VerdictReachable,
}

// merge returns the worst of the ways that a request may take, which is partial if another is open.
func merge(traces []report.Trace) (merged report.Trace, worst int) {
	ranks := lists.Map(traces, func(trace report.Trace) int { return slices.Index(worstFirst, trace.Verdict) })
	worst = slices.Index(ranks, slices.Min(ranks))
	merged = traces[worst]
	if merged.Verdict == report.VerdictBlocked && slices.Max(ranks) > 0 {
		merged.Verdict = report.VerdictPartial
	}
	return merged, worst
}

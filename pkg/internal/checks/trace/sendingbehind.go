package trace

import (
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/sent"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file finds the calls behind the backends that --send tries after a request has failed.

// callsTried bounds them.
const callsTried = 8

// BehindSent returns what lies behind the Pods that got a request. If they
// failed it, it follows their logs since sentAt, and returns the calls to try.
func (t Tracer) BehindSent(service report.Object, pods []*corev1.Pod, failed bool, sentAt time.Time) sent.Behind {
	t.FollowsLogs = t.FollowsLogs && failed
	pods = lists.Filter(lists.Map(pods, t.current), func(pod *corev1.Pod) bool { return pod != nil })
	onward := t.behind(pods, sentAt)
	wayOf := func(way []KnownCall) sent.Way {
		if len(way) == 0 {
			return sent.Way{}
		}
		fault := Fault{Way: way}
		return sent.Way{Chain: fault.chain(service.Name), Services: append([]report.Object{service}, fault.Path()...)}
	}
	found := sent.Behind{Step: report.Step{Step: report.StepCalls}}
	found.Step.Result, found.Step.Summary = summarizeCalls(onward.Calls)
	for i, fault := range lists.First(onward.Faults, faultsShown) {
		if fault.Verdict != "" && i == 0 {
			found.Root = &sent.Root{Finding: fault.Finding, Way: wayOf(fault.Way)}
		} else if fault.Verdict == "" {
			found.Step.Result = report.StepUnknown
			found.Step.Summary = fault.chain(service.Name) + " fails, but this request does not show it"
			found.Findings = append(found.Findings, finished(fault.Finding)...)
		}
	}
	if !failed {
		return found
	}
	for _, way := range lists.First(t.waysToTry(pods, onward.Calls), callsTried) {
		call := way[len(way)-1]
		client := sampleOfClients(call.Client.Pods, false)[0]
		if call.logged != nil {
			client = call.logged.Pod
		} else if len(way) == 1 {
			client = pods[0]
		}
		leg := call.walk().legFrom(client)
		// A log may name any host, so only the cluster's own Services are connected to.
		leg.Hop.LookupOnly = leg.Hop.LookupOnly || call.Service == nil || call.to.service.IsExternal()
		leg.Hop.OnlyExpected = true
		leg.Inconclusive = call.walk().whySuccessProvesNothing(leg.Hop)
		if call.Fails() {
			fault := t.faultAt(way)
			leg.Cause, way = &fault.Finding, fault.Way
		}
		if isLogged([]KnownCall{call}) { // a warning, or an error about telemetry, does not tie a call to the request
			leg.Logged = t.quote(*call.logged)
		} else if client != nil && t.FollowsLogs {
			leg.Logged = t.errorAboutPort(client, leg.Hop.Address.Port(), sentAt)
		}
		leg.Way = wayOf(way)
		found.Calls = append(found.Calls, leg)
	}
	return found
}

// errorAboutPort quotes an error that names a port. That ties it to a call, even if its address is not known to us.
func (t Tracer) errorAboutPort(pod *corev1.Pod, port uint16, since time.Time) []report.Fact {
	for _, message := range slices.Backward(logline.Since(t.Snap, pod, since)) {
		hasPort := func(address netip.AddrPort) bool { return address.Port() == port && port != 0 }
		if failsRequests(message) && slices.ContainsFunc(calls.ComplaintIn(message.Lines()).Addresses, hasPort) {
			return t.quote(message)
		}
	}
	return nil
}

// current returns a Pod of an earlier snapshot as this one has it, or nil.
func (t Tracer) current(pod *corev1.Pod) *corev1.Pod {
	return snapshot.Get[*corev1.Pod](t.Snap, kinds.Pod, pod.Namespace, pod.Name)
}

// waysToTry follows the calls that logs complain about. Where the logs name none, it ends with all known calls.
func (t Tracer) waysToTry(pods []*corev1.Pod, known []KnownCall) (ways [][]KnownCall) {
	var way []KnownCall
	for len(pods) > 0 && len(ways) < callsTried {
		workload := t.Snap.Namespace(pods[0].Namespace).WorkloadOf(pods[0])
		made := lists.Filter(known, func(call KnownCall) bool {
			isNew := !slices.ContainsFunc(way, func(earlier KnownCall) bool { return earlier.Call == call.Call })
			return call.Workload == workload && isNew
		})
		logged := lists.Filter(made, func(call KnownCall) bool { return isLogged([]KnownCall{call}) })
		if len(logged) == 0 {
			for _, call := range made {
				ways = append(ways, append(slices.Clip(way), call))
			}
			break
		}
		for _, call := range slices.Backward(logged) {
			ways = append(ways, append(slices.Clip(way), call))
		}
		way, pods = ways[len(ways)-1], logged[0].readyPods
	}
	return ways
}

// ProbeFindings returns what explain says of a Service of an earlier snapshot.
func (t Tracer) ProbeFindings(earlier *corev1.Service) []report.Finding {
	service := t.Snap.Service(earlier.Namespace, earlier.Name)
	if service == nil {
		return nil
	}
	return t.examine(t.Resolve(service)).Findings
}

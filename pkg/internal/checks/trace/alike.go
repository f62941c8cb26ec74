package trace

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Many workloads often call the same Services, as when they all load one ConfigMap of hosts. This file finds the
// clients that neither DNS nor any policy can tell apart, so that such a call is judged once for all of them.

// clientCalls are the calls of one client that were judged.
type clientCalls struct {
	calls map[Target]*Call
	// alike has the results that hold for all clients like this one. They share the map.
	alike map[Target]*result
}

// clientKey has more than the Ref, because a client may be only some of the Pods of a workload.
type clientKey struct {
	ref      report.Object
	firstPod *corev1.Pod
	pods     int
}

func (t Tracer) callsOfClient(client Client) clientCalls {
	key := clientKey{client.Ref, client.Pods[0], len(client.Pods)}
	own, known := t.memo.calls[key]
	if !known {
		likeness := t.likenessOf(client)
		if t.memo.results[likeness] == nil {
			t.memo.results[likeness] = map[Target]*result{}
		}
		own = clientCalls{calls: map[Target]*Call{}, alike: t.memo.results[likeness]}
		t.memo.calls[key] = own
	}
	return own
}

// likenessOf returns a text with all that the steps read of a client, apart from what holdsFor checks.
func (t Tracer) likenessOf(client Client) string {
	policies := t.Checker.Policies()
	kindsOfPod := lists.Map(client.Pods, func(pod *corev1.Pod) string {
		likeness := dns.Likeness(pod)
		likeness += policies.Likeness(policies.EndOf(pod, false)) + policies.Likeness(policies.EndOf(pod, true))
		// The Node decides what a Pod on its network may reach. Whether a template is deployed depends on its workload.
		if pod.Spec.HostNetwork || pod.Name == "" {
			likeness += fmt.Sprint(pod.Spec.NodeName, client.Ref)
		}
		return likeness
	})
	return strings.Join(lists.Distinct(kindsOfPod), "")
}

// holdsFor reports whether a result does not depend on which of some clients that are alike makes the call. It does
// depend on that if the client's Node matters, if the target is the name of its Pod, or if it may be its own backend.
func (r *result) holdsFor(client Client, target Target) bool {
	if r.to.isLocal() || r.to.pod != nil {
		return false
	}
	firstLabel, _, _ := strings.Cut(target.Host, ".")
	return !slices.ContainsFunc(client.Pods, func(pod *corev1.Pod) bool {
		isOwnName := strings.EqualFold(firstLabel, pod.Name) || strings.EqualFold(firstLabel, pod.Spec.Hostname)
		return isOwnName || r.mayLeadTo(pod)
	})
}

func (r *result) mayLeadTo(pod *corev1.Pod) bool {
	if r.Service == nil {
		return false
	}
	selector := r.Service.Spec.Selector
	return len(selector) == 0 || pod.Namespace == r.Service.Namespace && snapshot.Matches(selector, pod.Labels)
}

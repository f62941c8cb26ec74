package trace

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file goes on from the Pods that get a request, along their own calls, to the root of a failure.

// The bounds on one search. Each log costs a request.
const (
	workloadsFollowed = 32
	logsOfBackend     = 8
	logsOfOthers      = 3
	messagesChecked   = 50
	faultsShown       = 3
)

// stillFailingFor is how long logged errors are mentioned if no object shows a fault.
const stillFailingFor = time.Minute

// Onward is what lies behind some Pods.
type Onward struct {
	// Calls are all that were judged, the nearest first.
	Calls []KnownCall
	// Faults has those first that are known to fail requests.
	Faults []Fault
}

// Fault is the root of a failure behind some Pods.
type Fault struct {
	Finding report.Finding
	// Way are the calls that lead from the Pods to the root.
	Way []KnownCall
	// Verdict is blocked or partial if logs show that the fault fails the Pods' requests. Otherwise it is empty.
	Verdict report.Verdict
}

// visit is a workload that a search has come to.
type visit struct {
	workload *snapshot.Workload
	pods     []*corev1.Pod
	way      []KnownCall
}

// isLogged reports whether each workload before this one has logged an error about the next.
func isLogged(way []KnownCall) bool {
	return lists.Every(way, func(call KnownCall) bool { return call.logged != nil && failsRequests(*call.logged) })
}

var (
	// failedRequest matches a status of 5xx, or the method and the path of a request.
	failedRequest = regexp.MustCompile(`(?:^|[\s"=:(])50[0-4](?:$|[\s",:)])|\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) /`)
	// telemetry matches what programs send in the background. No request waits for it.
	telemetry = regexp.MustCompile(`(?i)export(er|ing)|to export|telemetry|otlp|otel|statsd|jaeger|zipkin|sentry|` +
		`\b(metrics?|spans?|traces|heartbeat)\b`)
)

func failsRequests(message logline.Message) bool {
	return message.IsError() && !slices.ContainsFunc(message.Lines(), telemetry.MatchString)
}

func showsRequest(message logline.Message) bool {
	return failsRequests(message) && slices.ContainsFunc(message.Lines(), failedRequest.MatchString)
}

// behind follows the calls of some Pods of one namespace. If a request was just sent to them and has failed,
// sentAt says when: only what was logged since then counts, and a logged error is then a fault by itself.
func (t Tracer) behind(pods []*corev1.Pod, sentAt time.Time) Onward {
	var onward Onward
	var lastLogged *Fault
	seen := map[*snapshot.Workload]bool{}
	queue := t.visitsTo(pods, nil)
	for len(queue) > 0 && len(seen) < workloadsFollowed {
		// The way that logs point to comes first, so that it is the one by which a workload is reached.
		i := max(0, slices.IndexFunc(queue, func(v visit) bool { return isLogged(v.way) }))
		here := queue[i]
		queue = slices.Delete(queue, i, i+1)
		if seen[here.workload] {
			continue
		}
		seen[here.workload] = true
		made, troubles := t.callsOf(here.workload, t.recentTroubles(here, sentAt))
		for _, call := range made {
			way := append(slices.Clip(here.way), call)
			if call.isFault() {
				onward.Faults = append(onward.Faults, t.faultAt(way))
			} else if !call.Fails() {
				queue = append(queue, t.visitsTo(call.readyPods, way)...)
			}
		}
		onward.Calls = append(onward.Calls, made...)
		fault, found := t.loggedFault(here, troubles, sentAt)
		if found && (lastLogged == nil || len(fault.Way) > len(lastLogged.Way)) {
			lastLogged = &fault
		}
	}
	if slices.ContainsFunc(queue, func(v visit) bool { return !seen[v.workload] }) {
		t.Snap.Note(fmt.Sprintf("Calls were followed through %d workloads only.", workloadsFollowed))
	}
	isProven := func(fault Fault) bool { return fault.Verdict != "" }
	if lastLogged != nil && !slices.ContainsFunc(onward.Faults, isProven) {
		onward.Faults = append(onward.Faults, *lastLogged)
	}
	onward.Faults = distinctFaults(onward.Faults)
	return onward
}

func (t Tracer) visitsTo(pods []*corev1.Pod, way []KnownCall) []visit {
	workloadOf := func(pod *corev1.Pod) *snapshot.Workload { return t.Snap.Namespace(pod.Namespace).WorkloadOf(pod) }
	return lists.Map(lists.GroupBy(pods, workloadOf), func(group []*corev1.Pod) visit {
		return visit{workloadOf(group[0]), group, way}
	})
}

// faultAt returns the root behind a way whose last call fails.
func (t Tracer) faultAt(way []KnownCall) Fault {
	last := way[len(way)-1]
	fault := Fault{Finding: last.finding(), Way: way}
	if isLogged(way) {
		fault.Verdict = report.VerdictPartial
		if last.Verdict == report.VerdictBlocked && showsRequest(*way[0].logged) {
			fault.Verdict = report.VerdictBlocked
		}
	}
	if !last.FailsOnTheWay() {
		fault = t.throughDependencies(fault)
	}
	if fault.Verdict == "" {
		fault.Finding.Severity = report.SeverityWarning
	}
	return fault
}

// throughDependencies goes on from Pods that fail to the call that they wait for, as far as that leads.
func (t Tracer) throughDependencies(fault Fault) Fault {
	seen := map[*Call]bool{}
	for {
		waited, found := t.dependencyOf(fault.Finding)
		if !found || seen[waited.Call] || !waited.Fails() {
			return fault
		}
		seen[waited.Call] = true
		fault.Way = append(slices.Clip(fault.Way), waited.KnownCall)
		fault.Finding = waited.Cause()
	}
}

// loggedFault is for Pods that log errors, at the end of a way on which every step has done so.
// Without a request of our own it is not known whether they still fail, so it is then only a remark.
func (t Tracer) loggedFault(here visit, troubles []logline.Message, sentAt time.Time) (fault Fault, found bool) {
	counts := failsRequests
	if len(here.way) == 0 && sentAt.IsZero() {
		counts = showsRequest
	}
	message, found := lists.Find(troubles, func(message logline.Message) bool {
		return counts(message) && (!sentAt.IsZero() || !isBefore(message, t.Snap.Time.Add(-stillFailingFor)))
	})
	if !found || !isLogged(here.way) || sentAt.IsZero() && len(here.way) > 0 && !showsRequest(*here.way[0].logged) {
		return Fault{}, false
	}
	pod := snapshot.Ref(message.Pod)
	finding := report.Finding{
		Code: report.RequestsFail, Severity: report.SeverityError,
		Objects: []report.Object{pod, here.workload.Ref}, Pods: []report.Object{pod},
		Message: fmt.Sprintf("Pod %s/%s is ready, and fails requests.", pod.Namespace, pod.Name),
		Facts:   t.quote(message),
		Fix: &report.Fix{
			Summary:         "Fix the error that its log shows.",
			InvestigateLine: t.Commands.Command(pod.Namespace, "logs", pod.Name, "-c", message.Container),
		},
	}
	if variable, host := t.proxiedCallIn(message); variable != "" {
		finding.Facts = append(finding.Facts, findings.Fact(variable, "is set, and NO_PROXY does not cover "+host))
		finding.Fix.Summary = "Add " + host + " to NO_PROXY, so that this call does not go to the HTTP proxy."
	}
	if ip, isStale := t.staleClusterIP(message); isStale {
		finding.Facts = append(finding.Facts, findings.Fact(ip.String(), "no Service has this cluster IP"))
		finding.Fix.Summary = "If that Service was created again, restart the Pod. It gets variables such as " +
			"API_SERVICE_HOST only when it starts. Better, call the Service by its name."
	}
	if !sentAt.IsZero() {
		return Fault{Finding: finding, Way: here.way, Verdict: report.VerdictBlocked}, true
	}
	finding.Severity = report.SeverityInfo
	finding.Message = fmt.Sprintf("Pod %s/%s is ready, and recently logged failed requests.", pod.Namespace, pod.Name)
	finding.Fix.Summary = "The fault may be over. `trace --send` shows whether requests still fail."
	return Fault{Finding: finding, Way: here.way}, true
}

// distinctFaults puts the proven faults first, and keeps one of those that have the same root or the same fix.
func distinctFaults(faults []Fault) []Fault {
	rank := map[report.Verdict]int{report.VerdictBlocked: 0, report.VerdictPartial: 1, "": 2}
	slices.SortStableFunc(faults, func(a, b Fault) int { return rank[a.Verdict] - rank[b.Verdict] })
	return lists.Map(lists.GroupBy(faults, Fault.rootKey), func(group []Fault) Fault { return group[0] })
}

// rootKey is equal for faults that one fix solves.
func (f Fault) rootKey() any {
	if fix := f.Finding.Fix; fix != nil && fix.Patch != nil {
		return fmt.Sprint(*fix.Target, string(fix.Patch))
	}
	if len(f.Way) > 0 {
		// A Service that is down is one fault, whoever calls it.
		if last := f.Way[len(f.Way)-1]; last.findsServiceDown() {
			return last.Service
		}
	}
	return faultKeyOf(f.Finding)
}

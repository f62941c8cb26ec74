// Package sent judges what became of real requests. It compares attempts that differ in one thing, such as
// the cluster IP with each Pod's own address, and so finds the hop that fails whatever the cause. It does no I/O.
package sent

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Leg is one hop of a request: what the objects predict of it, and what happened when it was tried.
type Leg struct {
	Hop  send.Hop
	Seen send.Observed
	// Caller is the workload of the hop's client, and Target is what that client was given.
	Caller report.Object
	Target string
	// Service is nil if the target leads to none.
	Service *corev1.Service
	// Predicted is the verdict of the objects on this hop alone. Cause is set if that is blocked or partial.
	Predicted report.Verdict
	Cause     *report.Finding
	// Inconclusive says why an attempt that succeeds does not show that the client's own requests do. It is
	// empty in most cases.
	Inconclusive string
	// Way leads to the end of this leg, and Logged quotes what its client has logged about it since the request.
	Way    Way
	Logged []report.Fact
	// DNS is the leg for Hop.DNS. Its Seen is not set.
	DNS *Leg
	// Route is set if the client is a route's controller, and the request enters there.
	Route *Route
}

// Route is how a controller is to pass a request on.
type Route struct {
	// Ref is empty if no route is known to take the request.
	Ref       report.Object
	TLSSecret string
	// Path is the one that the backends get, if that is known, and RewrittenBy names what changed it.
	Path        string
	RewrittenBy string
	// Doubt names a setting that may refuse the request or send it elsewhere, if there is one.
	Doubt string
	// Services are the names of those that the backends belong to. A route may share its requests among several.
	Services []string
	// MayBeRejected is true if the controller has logged an error about the route.
	MayBeRejected bool
	// BehindBalancer is true if a load balancer stands before the controller. It may end TLS itself.
	BehindBalancer bool
}

// name returns a short name for what the client calls.
func (l Leg) name() string {
	switch {
	case l.Route != nil && len(l.Route.Services) > 0:
		return strings.Join(l.Route.Services, " or ")
	case l.Service != nil:
		return l.Service.Name
	}
	return l.Target
}

// objects returns the Service and the caller, after the objects that are at fault.
func (l Leg) objects(atFault ...report.Object) []report.Object {
	objects := slices.Clone(atFault)
	if l.Service != nil {
		objects = append(objects, snapshot.Ref(l.Service))
	}
	return lists.Filter(append(objects, l.Caller), func(object report.Object) bool { return object.Name != "" })
}

func wasTried(a send.Attempt) bool { return a.Outcome != send.NotTried }

// fails reports whether an attempt is a failure, whoever gave the answer.
func fails(a send.Attempt) bool {
	switch a.Outcome {
	case send.NotTried, send.Connected:
		return false
	case send.Answered:
		return a.Status >= http.StatusInternalServerError || a.Redirect == send.ToItself
	}
	return true
}

// resultOf returns the attempt that says most about a backend. Port-forward reaches only localhost,
// so its refusal proves nothing about a Pod that listens on its own address.
func resultOf(b send.ObservedBackend) send.Attempt {
	if wasTried(b.FromClient) || !b.Forwarded.Connects() {
		return b.FromClient
	}
	return b.Forwarded
}

func backendFails(b send.ObservedBackend) bool { return fails(resultOf(b)) }

func podsOf(backends []send.ObservedBackend) []*corev1.Pod {
	pods := lists.Map(backends, func(b send.ObservedBackend) *corev1.Pod { return b.Pod })
	return lists.Filter(pods, func(pod *corev1.Pod) bool { return pod != nil })
}

func nameOf(b send.ObservedBackend) string {
	if b.Pod == nil {
		return b.Address.String()
	}
	return "Pod/" + b.Pod.Name
}

var outcomeWords = map[send.Outcome]string{
	send.Refused:        "connection refused",
	send.Unreachable:    "no route to host",
	send.TimedOut:       "connection timed out",
	send.Connected:      "connected",
	send.Closed:         "closed without an answer",
	send.NoAnswer:       "no answer in time",
	send.NotTLS:         "no TLS on this port",
	send.OnlyTLS:        "only TLS on this port",
	send.TLSRefused:     "TLS refused",
	send.BadCertificate: "invalid certificate",
	send.NotHTTP:        "an answer that is not HTTP",
}

// describe says in a few words what became of an attempt.
func describe(a send.Attempt) string {
	switch {
	case a.Outcome == send.NotTried:
		return fmt.Sprintf("not tried (%s)", a.Obstacle)
	case a.Redirect == send.ToItself:
		return fmt.Sprintf("%d to the same URL", a.Status)
	case a.Outcome == send.Answered:
		return fmt.Sprint(a.Status)
	}
	return outcomeWords[a.Outcome]
}

// describeAll returns "502, 5 of 5" or "200, 3 of 5; 502, 2 of 5".
func describeAll(attempts []send.Attempt) string {
	words := lists.Map(attempts, describe)
	var text string
	for _, word := range lists.Distinct(words) {
		same := lists.Filter(words, func(other string) bool { return other == word })
		if text != "" {
			text += "; "
		}
		text += fmt.Sprintf("%s, %d of %d", word, len(same), len(words))
	}
	return text
}

// backendFacts shows a few backends, those that fail first.
func backendFacts(backends []send.ObservedBackend) []report.Fact {
	const shown = 3
	failing := lists.Filter(backends, backendFails)
	working := lists.Filter(backends, func(b send.ObservedBackend) bool { return !backendFails(b) })
	return lists.Map(lists.First(slices.Concat(lists.First(failing, shown-1), working), shown), backendFact)
}

func backendFact(b send.ObservedBackend) report.Fact {
	text := describe(b.FromClient)
	switch {
	case !wasTried(b.FromClient) && wasTried(b.Forwarded):
		text = describe(b.Forwarded) + ", by port-forward"
	case b.Forwarded != send.Attempt{}:
		text += "; by port-forward, " + describe(b.Forwarded)
	}
	return findings.Fact(nameOf(b), text)
}

// clientFact says where the attempts started.
func (l Leg) clientFact() report.Fact {
	client := l.Hop.Client
	if client == nil {
		return findings.Fact("from", "port-forward")
	}
	return findings.Factf("from", "Pod %s/%s on %s", client.Namespace, client.Name, cmp.Or(client.Spec.NodeName, "?"))
}

// nameAll names backends as the subject of a sentence.
func nameAll(backends []send.ObservedBackend) string {
	pods := podsOf(backends)
	if len(pods) == 0 {
		return prose.Few(lists.Map(backends, nameOf))
	}
	if len(pods) == 1 {
		return "Pod " + pods[0].Namespace + "/" + pods[0].Name
	}
	return fmt.Sprintf("%d Pods in %s", len(pods), pods[0].Namespace)
}

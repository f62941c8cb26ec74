package sent

import (
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/report"
)

var (
	connected = send.Attempt{Outcome: send.Connected}
	refused   = send.Attempt{Outcome: send.Refused}
	timedOut  = send.Attempt{Outcome: send.TimedOut}
	noShell   = send.Attempt{Obstacle: send.NoShell}
	forbidden = send.Attempt{Obstacle: send.PortForwardForbidden}
	ok        = status(200)
	clusterIP = netip.MustParseAddrPort("10.96.0.7:80")
	dnsIP     = netip.MustParseAddrPort("10.96.0.10:53")
)

func status(code int) send.Attempt { return send.Attempt{Outcome: send.Answered, Status: code} }

func pod(name, node string) *corev1.Pod {
	meta := metav1.ObjectMeta{Namespace: "shop", Name: name}
	return &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{NodeName: node}}
}

// legTo returns a leg from a Pod on node-1 to a Service, with a Pod on node-2 for each of the backends' attempts.
func legTo(service string, atTarget send.Attempt, backends ...send.Attempt) Leg {
	leg := Leg{
		Hop:    send.Hop{Client: pod("client", "node-1"), Address: clusterIP},
		Seen:   send.Observed{Dialed: clusterIP, Attempts: slices.Repeat([]send.Attempt{atTarget}, send.Requests)},
		Caller: report.Object{Kind: "Deployment", Name: "client"}, Target: service, Predicted: report.VerdictReachable,
		Service: &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: service}},
	}
	leg.Service.Spec.ClusterIPs = []string{clusterIP.Addr().String()}
	for i, attempt := range backends {
		backend := send.Backend{Pod: pod(fmt.Sprint(service, "-", i), "node-2")}
		backend.Address = netip.MustParseAddrPort(fmt.Sprintf("10.244.0.%d:8080", i+1))
		leg.Hop.Backends = append(leg.Hop.Backends, backend)
		leg.Seen.Backends = append(leg.Seen.Backends, send.ObservedBackend{Backend: backend, FromClient: attempt})
	}
	return leg
}

// request is legTo for a request that a Pod sends, and route for one that enters at a controller.
func request(atTarget send.Attempt, backends ...send.Attempt) Leg {
	leg := legTo("web", atTarget, backends...)
	leg.Hop.Request = &send.Request{URL: url.URL{Scheme: "https", Host: "shop.test", Path: "/v1/pay"}}
	for i := range backends {
		leg.Seen.Backends[i].Request = leg.Hop.Request
	}
	return leg
}

func route(atTarget send.Attempt, backends ...send.Attempt) Leg {
	leg := request(atTarget, backends...)
	leg.Hop.ControllerPort = 8443
	leg.Route = &Route{Ref: report.Object{Kind: "Ingress", Name: "shop"}, TLSSecret: "shop-tls", Path: "/v1/pay"}
	return leg
}

func (l Leg) with(change func(*Leg)) Leg {
	change(&l)
	return l
}

func (l Leg) forwarded(attempt send.Attempt) Leg {
	for i := range l.Seen.Backends {
		l.Seen.Backends[i].Forwarded = attempt
	}
	return l
}

func (l Leg) stoppedBy(code report.Code) Leg {
	l.Predicted = report.VerdictBlocked
	l.Cause = &report.Finding{Code: code, Severity: report.SeverityError}
	return l
}

// unresolved makes the client's lookup fail, and gives what happens on the way to DNS.
func (l Leg) unresolved(outcome send.LookupOutcome, server *send.ServerAnswer, toDNS Leg) Leg {
	toDNS.Hop.Address = dnsIP
	toDNS.Seen.Dialed = dnsIP
	toDNS.Service.Spec.ClusterIPs = []string{dnsIP.Addr().String()}
	l.Hop.Name = "web"
	l.Hop.DNS = &toDNS.Hop
	l.DNS = &toDNS
	l.Seen = send.Observed{DNS: &toDNS.Seen, Lookup: &send.Lookup{
		Outcome: outcome, AtServer: server, Nameservers: []string{dnsIP.Addr().String()},
	}}
	return l
}

func (l Leg) logged() Leg {
	l.Logged = []report.Fact{{Label: "log", Value: "cannot reach " + l.Target}}
	l.Way = Way{Chain: "web → " + l.Target, Services: []report.Object{{Name: "web"}, {Name: l.Target}}}
	return l
}

func showing(certificate send.Certificate) send.Attempt {
	certificate.Certificate = &x509.Certificate{DNSNames: []string{"other.test"}, NotAfter: time.Unix(0, 0)}
	attempt := ok
	if certificate.Expired || certificate.WrongName {
		attempt = send.Attempt{Outcome: send.BadCertificate}
	}
	attempt.Certificate = &certificate
	return attempt
}

func judge(first []Leg, before []Leg, behind Behind) (report.Trace, string) {
	j := Judge{
		Snap: snapshot.New(snapshot.Contents{}), First: first, Before: before, Behind: behind, SentAt: time.Now(),
		Probe: func(*corev1.Service) []report.Finding { return nil },
	}
	j.Predicted.Verdict = first[0].Predicted
	j.Predicted.Steps = []report.Step{{Step: report.StepRoute, Result: report.StepOK}}
	if first[0].Cause != nil {
		j.Predicted.Findings = []report.Finding{*first[0].Cause}
	}
	if route := first[0].Route; route != nil && route.MayBeRejected {
		j.Predicted.Findings = []report.Finding{{Code: report.ControllerRejectsRoute, MayBeOver: true}}
	}
	trace := j.Trace()
	trace.Notes = j.Snap.AllNotes()
	text, _ := json.Marshal(trace)
	return trace, string(text)
}

// expect checks "verdict" or "verdict Code", and words of the report.
func expect(t *testing.T, trace report.Trace, text, want, words string) {
	t.Helper()
	got := string(trace.Verdict)
	if len(trace.Findings) > 0 {
		got += " " + string(trace.Findings[0].Code)
	}
	if got != want || !strings.Contains(text, words) {
		t.Errorf("got %s, want %s with %q: %s", got, want, words, text)
	}
}

func TestFirstLeg(t *testing.T) {
	dnsWorks := legTo("kube-dns", connected, connected)
	server := send.ServerAnswer{Pod: pod("coredns", "node-1"), Domain: "cluster.local"}
	serving, finding := server, server
	serving.ServesDomain = true
	finding.Found = true
	loop := send.Attempt{Outcome: send.Answered, Status: 301, Redirect: send.ToItself}
	onlyTLS := send.Attempt{Outcome: send.OnlyTLS, Status: 400}
	for name, test := range map[string]struct {
		leg         Leg
		want, words string
	}{
		"all works":              {route(ok, ok, ok), "reachable", "sent 7 requests"},
		"the backend's 404":      {route(status(404), status(404)), "reachable", "404 for /v1/pay"},
		"the controller's 404":   {route(status(404), ok), "blocked ControllerRejectsRoute", "web answers 200"},
		"a 404 of either":        {route(status(404), noShell), "unknown", "from the controller or from the backend"},
		"the controller's 502":   {route(status(502), ok), "blocked ControllerRejectsRoute", "502, 5 of 5 requests"},
		"a login":                {route(status(401), ok), "unknown", "401 itself"},
		"a login before a fault": {route(status(401), status(500)), "blocked RequestsFail", "web-0"},
		"a redirect loop":        {route(loop, ok), "blocked ControllerRejectsRoute", "to the same URL"},
		"a loop through the backend": {
			route(loop, send.Attempt{Outcome: send.Answered, Status: 301, Redirect: send.ToHTTPS}),
			"blocked RequestsFail", "X-Forwarded-Proto",
		},
		"the backend's own 400":        {route(onlyTLS, status(400)), "reachable", "400 for /v1/pay"},
		"plain HTTP to a port for TLS": {route(onlyTLS, ok), "blocked BackendProtocolMismatch", "speaks only TLS"},
		"a Pod that cannot reach itself": {
			legTo("web", timedOut, connected).with(func(l *Leg) { l.Hop.Client = l.Hop.Backends[0].Pod }),
			"unknown", "hairpin mode",
		},
		"a success that proves nothing": {
			request(ok, ok).with(func(l *Leg) { l.Predicted, l.Inconclusive = report.VerdictUnknown, "A proxy" }),
			"unknown", "A proxy, so the verdict is that of the objects",
		},
		"a 404 for a route that the log rejects": {
			route(status(404)).with(func(l *Leg) { l.Route.MayBeRejected = true }),
			"blocked ControllerRejectsRoute", "the controller: 404",
		},
		"the backends of another Service answer": {
			route(ok, ok).with(func(l *Leg) { l.Route.Services = []string{"cart"} }), "reachable", "cart answers 200",
		},
		"a setting that may be the cause": {
			route(status(404), ok).with(func(l *Leg) { l.Route.Doubt = "it serves only HTTPS" }),
			"blocked ControllerRejectsRoute", "Check this first: it serves only HTTPS",
		},
		"one backend of two": {route(ok, ok, status(500)), "partial RequestsFail", "Pod shop/web-1"},
		"a backend that hangs": {
			route(send.Attempt{Outcome: send.NoAnswer}, send.Attempt{Outcome: send.NoAnswer}),
			"blocked RequestsFail", "no answer in time",
		},
		"backends that want a mesh": {route(ok, send.Attempt{Outcome: send.Closed}), "reachable", "answers 200"},
		"the PROXY protocol":        {route(send.Attempt{Outcome: send.Closed}, ok), "unknown", "PROXY"},
		"a closed entrance":         {route(refused, ok), "blocked PortNotListening", "port 8443"},

		"an expired certificate": {
			route(showing(send.Certificate{Expired: true}), ok), "blocked CertificateInvalid", "expired on 1970-01-01",
		},
		"another name": {
			route(showing(send.Certificate{WrongName: true}), ok), "blocked CertificateInvalid", "Secret shop-tls",
		},
		"an unknown issuer": {route(showing(send.Certificate{UnknownIssuer: true}), ok), "reachable", "client trusts"},
		"TLS to a plain backend": {
			route(status(500), send.Attempt{Outcome: send.NotTLS}), "blocked BackendProtocolMismatch", "uses TLS",
		},

		"the cluster IP":    {request(timedOut, ok, ok), "blocked ProxyNotForwarding", "node-1"},
		"another Node":      {request(timedOut, timedOut).forwarded(connected), "blocked NodeNetworkBroken", "node-2"},
		"one Pod of a Node": {request(ok, ok, timedOut).forwarded(connected), "partial RequestsFail", "NoConnection"},
		"nothing listens":   {request(refused, refused).forwarded(refused), "blocked PortNotListening", "8080"},
		"a dead Node":       {request(timedOut, timedOut).forwarded(forbidden), "blocked RequestsFail", "NoConnection"},
		"a policy that we cannot judge": {
			request(timedOut, timedOut).forwarded(connected).with(func(l *Leg) { l.Predicted = report.VerdictUnknown }),
			"blocked RequestsFail", "something in between",
		},
		"a policy": {
			request(timedOut, timedOut).forwarded(connected).stoppedBy(report.PolicyDeniesIngress),
			"blocked PolicyDeniesIngress", "",
		},
		"an unenforced policy": {request(ok, ok).stoppedBy(report.PolicyDeniesIngress), "reachable", "enforce"},
		"old connections of a controller": {
			route(ok, refused).stoppedBy(report.PolicyDeniesIngress), "blocked PolicyDeniesIngress", "",
		},
		"an answer from another route": {
			route(ok).stoppedBy(report.ServiceMissing), "blocked ServiceMissing", "did not take the way that fails",
		},

		"no shell":             {request(noShell, noShell).forwarded(ok), "unknown", "debug client"},
		"no shell, and a 500":  {request(noShell, noShell).forwarded(status(500)), "blocked RequestsFail", "500"},
		"no shell, no refusal": {request(noShell, noShell).forwarded(refused), "unknown", "no sh"},
		"no rights":            {route(forbidden, forbidden), "unknown", "pods/portforward is forbidden"},

		"another domain": {
			request(ok).unresolved(send.NotFound, &server, dnsWorks), "blocked DNSMisconfigured", "under cluster.local",
		},
		"a name that does not exist": {
			request(ok).unresolved(send.NotFound, &serving, dnsWorks).with(func(l *Leg) { l.Service = nil }),
			"blocked NameNotResolved", "cannot resolve web",
		},
		"UDP is dropped": {
			request(ok).unresolved(send.LookupTimedOut, &finding, dnsWorks), "blocked DNSUnreachable", "UDP does not",
		},
		"the cluster IP of DNS": {
			request(ok).unresolved(send.LookupTimedOut, &finding, legTo("kube-dns", timedOut, connected)),
			"blocked ProxyNotForwarding", "kube-dns",
		},
	} {
		t.Run(name, func(t *testing.T) {
			trace, text := judge([]Leg{test.leg}, nil, Behind{})
			expect(t, trace, text, test.want, test.words)
		})
	}
}

func TestOneClientOfTwoFails(t *testing.T) {
	trace, text := judge([]Leg{request(ok, ok), request(timedOut, ok)}, nil, Behind{})
	expect(t, trace, text, "partial ProxyNotForwarding", "5 of 10 requests")
}

func TestTheHeadlineCountsEveryFailure(t *testing.T) {
	leg := route(status(502), status(502))
	leg.Seen.Attempts[0] = send.Attempt{Outcome: send.NoAnswer}
	trace, text := judge([]Leg{leg}, nil, Behind{})
	expect(t, trace, text, "blocked RequestsFail", "502 or no answer in time, 5 of 5 requests")
}

func TestTheServiceOfTheController(t *testing.T) {
	own := func(atTarget send.Attempt) []Leg {
		leg := legTo("traefik", atTarget, connected)
		leg.Hop.Client = leg.Hop.Backends[0].Pod
		return []Leg{leg}
	}
	trace, text := judge([]Leg{route(ok, ok)}, own(refused), Behind{})
	expect(t, trace, text, "blocked ProxyNotForwarding", "traefik")
	trace, text = judge([]Leg{route(ok, ok)}, own(timedOut), Behind{})
	expect(t, trace, text, "unknown", "hairpin mode")
	trace, text = judge([]Leg{route(ok, ok)}, []Leg{Leg{}.stoppedBy(report.NetworkPolicyBlocksPort)}, Behind{})
	expect(t, trace, text, "blocked NetworkPolicyBlocksPort", "requests do not get there")
}

func TestCallsBehindABackend(t *testing.T) {
	ownError := &Root{Finding: report.Finding{Code: report.RequestsFail, Message: "web panics"}}
	stale := func() Leg { return legTo("db", timedOut, connected) }
	working := legTo("db", connected, connected).logged()
	deeper := &Root{report.Finding{Code: report.RequestsFail, Message: "db panics"}, working.Way}
	for name, test := range map[string]struct {
		behind      Behind
		want, words string
	}{
		"a logged call fails": {
			Behind{Calls: []Leg{stale().logged()}, Root: ownError}, "ProxyNotForwarding", "web → db",
		},
		"a silent Pod's call fails":  {Behind{Calls: []Leg{stale()}}, "ProxyNotForwarding", "db"},
		"the log says another thing": {Behind{Calls: []Leg{stale()}, Root: ownError}, "RequestsFail", "web panics"},
		"the next Pod logs an error": {Behind{Calls: []Leg{working}, Root: deeper}, "RequestsFail", "db panics"},
		"the next Pod is silent":     {Behind{Calls: []Leg{working}, Root: ownError}, "RequestsFail", "shop/db"},
		"a policy is not enforced": {
			Behind{Calls: []Leg{working.stoppedBy(report.PolicyDeniesEgress)}, Root: deeper}, "RequestsFail", "shop/db",
		},
		"the call cannot be tried": {
			Behind{Calls: []Leg{legTo("db", noShell, noShell).logged()}, Root: deeper}, "RequestsFail", "db panics",
		},
	} {
		t.Run(name, func(t *testing.T) {
			first := []Leg{route(status(502), status(502))}
			if pods, failed := Suspects(first); !failed || len(pods) != 1 {
				t.Errorf("the suspects are %v, %t", pods, failed)
			}
			trace, text := judge(first, nil, test.behind)
			expect(t, trace, text, "blocked "+test.want, test.words)
		})
	}
}

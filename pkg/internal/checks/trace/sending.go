package trace

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/sent"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file turns walks into the legs that --send tries. Only FirstLegs gives a leg a request.

// clientsUsed bounds the Pods from which --send starts.
const clientsUsed = 3

// FirstLegs returns the legs to the target of the trace that was just made, one for each client Pod that is used.
// For a route it also returns the legs from the controller's Pods to its own Service.
func (t Tracer) FirstLegs(predicted report.Trace, request routes.Request) (first, before []sent.Leg) {
	walks := t.memo.reported
	if last := len(walks) - 1; walks[last].entrance == nil {
		walks = walks[last:] // the routes were tried first, and the address is not theirs
	}
	_, worst := worstOf(lists.Map(walks, (*walk).verdict))
	w := walks[worst]
	for _, client := range sampleOfClients(w.client.Pods, w.entrance != nil) {
		leg := w.legFrom(client)
		leg.Predicted = predicted.Verdict
		if leg.Cause != nil && predicted.Verdict != report.VerdictUnknown {
			leg.Cause = &predicted.Findings[0]
		} else {
			leg.Cause = nil
		}
		switch {
		case w.entrance != nil:
			before = append(before, w.startAtController(&leg, walks, request)...)
			leg.Route.MayBeRejected = slices.ContainsFunc(predicted.Findings, func(f report.Finding) bool {
				return f.Code == report.ControllerRejectsRoute
			})
		case !w.to.byRoute: // a URL of the API server's proxy is not one for the backends
			addRequest(&leg, request)
		}
		leg.Inconclusive = w.whySuccessProvesNothing(leg.Hop)
		first = append(first, leg)
	}
	return first, before
}

// sampleOfClients picks Pods on different Nodes. If none can send, it returns a single nil.
func sampleOfClients(pods []*corev1.Pod, mustBeReady bool) []*corev1.Pod {
	running := lists.Filter(pods, snapshot.IsReady)
	if len(running) == 0 && !mustBeReady {
		running = lists.Filter(pods, func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning })
	}
	if len(running) == 0 {
		return []*corev1.Pod{nil}
	}
	byNode := lists.GroupBy(running, func(pod *corev1.Pod) string { return pod.Spec.NodeName })
	return lists.Map(lists.First(byNode, clientsUsed), func(group []*corev1.Pod) *corev1.Pod { return group[0] })
}

// legFrom returns a leg that has a lookup and connections, and no request.
func (w *walk) legFrom(client *corev1.Pod) sent.Leg {
	call := w.asCall()
	leg := sent.Leg{Caller: w.client.Ref, Target: w.target.String(), Service: call.Service, Predicted: call.Verdict}
	if call.Fails() {
		leg.Cause = new(call.Cause())
	}
	leg.Hop.Client = client
	// A client with a proxy often has no other way out of the cluster, so a direct attempt would mislead.
	if w.entrance != nil || w.to.byProxy && w.to.service == nil {
		return leg
	}
	if _, err := netip.ParseAddr(w.target.Host); err != nil {
		leg.Hop.Name = w.target.Host
		if leg.DNS = w.legToDNS(client); leg.DNS != nil {
			leg.Hop.DNS = &leg.DNS.Hop
		}
	}
	port := cmp.Or(w.target.Port, w.dialed.Number)
	isTCP := cmp.Or(w.dialed.Protocol, w.target.Protocol, corev1.ProtocolTCP) == corev1.ProtocolTCP
	leg.Hop.LookupOnly = port == 0 || !isTCP
	leg.Hop.Address = netip.AddrPortFrom(w.dialedIP(), uint16(port))
	leg.Hop.Backends = sampleOfBackends(w.plannedBackends(client))
	return leg
}

func (w *walk) whySuccessProvesNothing(hop send.Hop) string {
	isInMesh := func(b backend) bool { return w.policies.MeshOf(b.Pod) != "" }
	switch {
	case w.to.byProxy:
		return "The requests were sent directly, and not through the client's HTTP proxy"
	case w.entrance != nil && w.entrance.match.ChecksClientAddress:
		return "The route checks the client's address, and these requests came from the controller's own Pod"
	case hop.Request == nil && (w.policies.MeshOf(hop.Client) != "" || slices.ContainsFunc(w.backends, isInMesh)):
		return "The proxy of a service mesh accepts every connection"
	}
	return ""
}

// dialedIP returns the address that the client is expected to dial, if that is known.
func (w *walk) dialedIP() netip.Addr {
	if w.to.ip.IsValid() || w.to.isDirect() {
		return w.to.ip
	}
	ip, _ := netip.ParseAddr(w.to.service.Object.Spec.ClusterIP)
	return ip
}

// legToDNS returns the leg from a client to the cluster's DNS, by TCP, or nil if that is not known.
func (w *walk) legToDNS(client *corev1.Pod) *sent.Leg {
	server := w.zone.Server()
	if client == nil || server == nil || resolve.IsHeadless(server) {
		return nil
	}
	target := Target{Host: server.Spec.ClusterIP, Port: dnsPort, Protocol: corev1.ProtocolTCP}
	if _, err := netip.ParseAddr(target.Host); err != nil {
		return nil
	}
	return new(w.Judge(Client{snapshot.Ref(client), []*corev1.Pod{client}}, target).walk().legFrom(client))
}

func (w *walk) plannedBackends(client *corev1.Pod) []send.Backend {
	if w.to.service == nil && w.to.pod == nil {
		return nil
	}
	backends := lists.Filter(w.backends, func(b backend) bool {
		return b.IP.IsValid() && b.port.Number != 0 && (client == nil || w.mayPick(client, b))
	})
	return lists.Map(backends, func(b backend) send.Backend {
		return send.Backend{Pod: b.Pod, Address: netip.AddrPortFrom(b.IP, uint16(b.port.Number))}
	})
}

// sampleOfBackends picks backends as --probe does.
func sampleOfBackends(backends []send.Backend) []send.Backend {
	revisionOf := func(b send.Backend) string {
		if b.Pod == nil {
			return ""
		}
		return listener.RevisionOf(b.Pod)
	}
	return slices.Concat(listener.Sample(lists.GroupBy(backends, revisionOf))...)
}

// requestFor returns the request that the user typed, or nil if the target is not for HTTP.
func requestFor(typed routes.Request, scheme string) *send.Request {
	if scheme != "http" && scheme != "https" {
		return nil
	}
	request := &send.Request{Head: typed.Method == http.MethodHead, Header: typed.Header.Clone(), VerifyTLS: true}
	request.URL = url.URL{Scheme: scheme, Host: typed.Host, Path: typed.RequestPath(), RawQuery: typed.Query}
	request.URL.RawPath = typed.RawPath
	if typed.Port != 0 && typed.Port != targets.UsualPort(scheme) {
		request.URL.Host = net.JoinHostPort(typed.Host, strconv.Itoa(int(typed.Port)))
	} else if ip, err := netip.ParseAddr(typed.Host); err == nil && ip.Is6() {
		request.URL.Host = "[" + typed.Host + "]"
	}
	return request
}

func addRequest(leg *sent.Leg, typed routes.Request) {
	leg.Hop.Request = requestFor(typed, typed.Scheme)
	for i := range leg.Hop.Backends {
		leg.Hop.Backends[i].Request = leg.Hop.Request
	}
}

// startAtController makes a leg start at the route's controller, and lead to the backends of all ways through it.
// It returns the leg to the controller's own Service, if there is one.
func (w *walk) startAtController(leg *sent.Leg, walks []*walk, typed routes.Request) []sent.Leg {
	e, client := w.entrance, leg.Hop.Client
	scheme := "http"
	if typed.IsSecure() {
		scheme = "https"
	}
	leg.Hop.Request = requestFor(typed, scheme)
	leg.Route = &sent.Route{Path: e.match.BackendPath, RewrittenBy: e.match.RewrittenBy}
	leg.Route.Doubt = e.choice.Doubt
	if service := w.to.service; service != nil {
		leg.Route.Doubt = cmp.Or(e.choice.Doubt, e.match.SuspectSetting(e.backend, service.Object))
	}
	if e.match.Route != nil {
		leg.Route.Ref = snapshot.Ref(e.match.Route)
		secret, _ := e.match.TLSSecret(typed.CanonicalHost())
		leg.Route.TLSSecret = secret.Name
	}
	var backends []send.Backend
	var services []string
	for _, way := range lists.Filter(walks, func(way *walk) bool { return way.client.Ref == w.client.Ref }) {
		for _, backend := range way.plannedBackends(client) {
			backend.Request = way.forwarded(*leg.Hop.Request, backend)
			backends = append(backends, backend)
			services = append(services, way.serverName())
		}
	}
	leg.Route.Services = lists.Distinct(services)
	leg.Hop.Backends = sampleOfBackends(backends)
	if client == nil {
		return nil
	}
	service := e.controller.Service
	if service == nil {
		leg.Hop.ControllerPort = hostPortOf(client, cmp.Or(typed.Port, 80))
		return nil
	}
	leg.Route.BehindBalancer = service.Spec.Type == corev1.ServiceTypeLoadBalancer
	port, isOffered := tcpPortOf(service, typed.Port)
	if !isOffered { // something in front may map the URL's port to the usual one
		port, isOffered = tcpPortOf(service, targets.UsualPort(scheme))
	}
	if !isOffered {
		return nil
	}
	own, _ := lists.Find(w.backendsOn(w.Resolve(service), port, netip.Addr{}), func(b backend) bool {
		return b.name == client.Name
	})
	leg.Hop.ControllerPort = own.port.Number
	if resolve.IsHeadless(service) || leg.Hop.ControllerPort == 0 {
		return nil
	}
	return w.legsToController(client, port)
}

// legsToController returns the way to a port of the controller's own Service, which real requests take and ours do not.
func (w *walk) legsToController(client *corev1.Pod, port corev1.ServicePort) []sent.Leg {
	service := w.entrance.controller.Service
	target := Target{Host: service.Spec.ClusterIP, Port: port.Port, Protocol: corev1.ProtocolTCP}
	// Port-forward bypasses the policies that guard the controller, so those are judged for a client from anywhere.
	fromAnywhere := w.walkToService(service, target).asCall()
	if fromAnywhere.StoppedAt == report.StepIngress && fromAnywhere.Verdict == report.VerdictBlocked {
		return []sent.Leg{{Hop: send.Hop{LookupOnly: true}, Cause: new(fromAnywhere.Cause())}}
	}
	toItself := w.Judge(Client{w.client.Ref, []*corev1.Pod{client}}, target)
	if toItself.Verdict != report.VerdictReachable {
		return nil
	}
	return []sent.Leg{toItself.walk().legFrom(client)}
}

// hostPortOf returns the port of a Pod that takes what comes to a port of its Node, or 0.
func hostPortOf(pod *corev1.Pod, number int32) int32 {
	if pod.Spec.HostNetwork {
		return number
	}
	port, _ := lists.Find(traits.OwnPorts(&pod.Spec), func(port corev1.ContainerPort) bool {
		return port.HostPort == number
	})
	return port.ContainerPort
}

// forwarded returns a request as the controller passes it to a backend. It returns nil if the backend
// would not get it: after a redirect, which is not followed.
func (w *walk) forwarded(request send.Request, backend send.Backend) *send.Request {
	e := w.entrance
	if len(e.selection.Redirects) > 0 {
		return nil
	}
	if e.match.PassesTLSOn() {
		return &request
	}
	request.VerifyTLS = false // a backend's certificate is not for the URL's host
	request.Header = request.Header.Clone()
	request.Header.Set("X-Forwarded-Proto", request.URL.Scheme)
	request.Header.Set("X-Forwarded-Host", request.URL.Host)
	if e.match.BackendPath != "" {
		request.URL.Path = e.match.BackendPath
	}
	request.URL.Scheme = "http"
	switch protocol := w.routes().Speaks(e.use(), w.to.service.Object, w.servicePort); {
	case protocol == kinds.TLS:
		request.URL.Scheme = "https"
	case protocol != kinds.PlainHTTP && backend.Pod != nil:
		known := traits.Scheme(&backend.Pod.Spec, int32(backend.Address.Port()), w.servicePort)
		request.URL.Scheme = cmp.Or(known, "http")
	}
	return &request
}

package trace

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// The bounds that keep a report in proportion to the cluster.
const (
	callersShown = 3
	podsOfCaller = 16
)

// Callers traces the calls that workloads are known to make, for explain.
type Callers struct {
	Tracer
	policies *netpol.Index
}

// Callers returns a tracer of known calls. It works out each Service once.
func (t Tracer) Callers() Callers {
	resolved := map[*corev1.Service]*resolve.Service{}
	t.Resolve = func(service *corev1.Service) *resolve.Service {
		if resolved[service] == nil {
			resolved[service] = resolve.Resolve(t.Snap, service)
		}
		return resolved[service]
	}
	return Callers{t, t.Checker.Policies()}
}

// ShutOut returns a finding for each known caller that policies keep from a Service altogether.
func (c Callers) ShutOut(service *resolve.Service) []report.Finding {
	var sure, unsure []*walk
	callers := lists.Filter(c.Checker.Calls().Callers(snapshot.KeyOf(service.Object)), isRunning)
	for _, caller := range callers {
		if !c.mayBeDenied(caller, service) {
			continue
		}
		walked := c.follow(caller)
		switch {
		case !walked.isDenied():
		case calls.IsInherited(c.Snap, caller):
			unsure = append(unsure, walked)
		default:
			sure = append(sure, walked)
		}
	}
	// Workloads often share one ConfigMap of hosts, of which each uses a few.
	severity := report.SeverityInfo
	if len(unsure) == len(callers) {
		severity = report.SeverityWarning
	}
	return append(causesOf(sure, report.SeverityWarning), causesOf(unsure, severity)...)
}

// IsGuarded reports whether policies isolate a Service's Pods, so that it matters who calls it.
func (c Callers) IsGuarded(service *resolve.Service) bool {
	return len(service.Pods) > 0 && len(c.policies.Isolating(netpol.Ingress, service.Pods[0])) > 0
}

func isRunning(caller calls.Caller) bool {
	w := caller.Workload
	willRun := w.Template != nil && (w.Wanted > 0 || w.Ref.Kind == kinds.CronJob.Kind)
	return willRun || slices.ContainsFunc(w.Pods, snapshot.IsActive)
}

func podsOf(workload *snapshot.Workload) []*corev1.Pod {
	if active := lists.Filter(workload.Pods, snapshot.IsActive); len(active) > 0 {
		return lists.First(active, podsOfCaller)
	}
	return []*corev1.Pod{netpol.PodOf(workload)}
}

// mayBeDenied tries one client Pod on one backend. That clears nearly every call, and costs no request.
func (c Callers) mayBeDenied(caller calls.Caller, service *resolve.Service) bool {
	address, found := lists.Find(service.Effective, func(a resolve.Address) bool { return a.Ready })
	if !found {
		return false
	}
	ip, _ := netip.ParseAddr(address.IP)
	client := c.policies.EndOf(podsOf(caller.Workload)[0], ip.Is6())
	server := netpol.End{IP: ip}
	if pod := snapshot.Get[*corev1.Pod](c.Snap, kinds.Pod, service.Object.Namespace, address.Pod); pod != nil {
		server = c.policies.EndOf(pod, ip.Is6())
	}
	isDenied := func(port netpol.Port) bool {
		connection := netpol.Connection{Client: client, Server: server, Port: port}
		return c.policies.Decide(netpol.Egress, connection).Answer == netpol.No ||
			c.policies.Decide(netpol.Ingress, connection).Answer == netpol.No
	}
	query := netpol.Connection{
		Client: client, Server: c.policies.EndOf(usualDNSPod, false),
		Port: netpol.Port{Number: dnsPort, Protocol: corev1.ProtocolUDP},
	}
	return c.policies.Decide(netpol.Egress, query).Answer == netpol.No ||
		lists.Every(portsCalled(caller, service.Object, address), isDenied)
}

// portsCalled returns the ports of a backend at which a call may end.
func portsCalled(caller calls.Caller, service *corev1.Service, address resolve.Address) []netpol.Port {
	if caller.Port != 0 && resolve.IsHeadless(service) {
		return []netpol.Port{{Number: caller.Port, Protocol: corev1.ProtocolTCP}}
	}
	var ports []netpol.Port
	for _, port := range service.Spec.Ports {
		if published, serves := publishedPort(address, port); serves && (caller.Port == 0 || caller.Port == port.Port) {
			ports = append(ports, published)
		}
	}
	return ports
}

// follow walks the way of a call. Without a port, that is the best way to any of the Service's.
func (c Callers) follow(caller calls.Caller) *walk {
	c.Snap.Try(snapshot.In(kinds.Pod, caller.Workload.Ref.Namespace))
	r := request{
		Tracer: c.Tracer, steps: toThePods, brief: true, zone: dns.NewZone(c.Snap, c.Domain),
		client: Client{caller.Workload.Ref, podsOf(caller.Workload)},
	}
	r.target = Target{Host: hostOf(caller, r.zone), Port: caller.Port}
	best := r.walk(c.policies)
	if caller.Port != 0 || best.to.service == nil {
		return best
	}
	for _, port := range best.to.service.Object.Spec.Ports {
		if best.verdict() != report.VerdictBlocked {
			break
		}
		r.target.Port = port.Port
		if other := r.walk(c.policies); other.verdict() != report.VerdictBlocked {
			best = other
		}
	}
	return best
}

// hostOf returns the name that a caller has for a Service.
func hostOf(caller calls.Caller, zone *dns.Zone) string {
	service := caller.Service
	switch {
	case caller.Qualified:
		return service.Name + "." + service.Namespace + ".svc." + zone.Domain()
	case service.Namespace != caller.Workload.Ref.Namespace:
		return service.Name + "." + service.Namespace
	}
	return service.Name
}

// isDenied reports whether a policy stops every request, and nothing else stops it first.
func (w *walk) isDenied() bool {
	first, blocked := lists.Find(w.outcomes, outcome.blocks)
	return blocked && slices.Contains(policySteps, first.step) && !first.deadEnd
}

// causesOf returns the findings of the first few walks, which must have failed. The last one names the rest.
func causesOf(walks []*walk, severity report.Severity) []report.Finding {
	found := lists.Map(lists.First(walks, callersShown), func(w *walk) report.Finding { return w.cause(severity) })
	if len(walks) > callersShown {
		rest := lists.Map(walks[callersShown:], func(w *walk) string { return w.client.Ref.String() })
		last := &found[len(found)-1]
		last.Facts = append(last.Facts, findings.Fact("also stopped", prose.Few(slices.Compact(rest))))
	}
	return found
}

// cause returns the finding that trace would print first, as one about the Service.
func (w *walk) cause(severity report.Severity) report.Finding {
	w.offerOpening()
	cause := w.findings()[0]
	cause.Severity = severity
	involved := w.objects()
	isFurther := func(object report.Object) bool { return !slices.Contains(involved, object) }
	cause.Objects = slices.Concat(involved, lists.Filter(cause.Objects, isFurther))
	cause.Facts = append(slices.Clip(cause.Facts),
		findings.Factf("caller", "the settings of %s in %s name this Service", w.client.Ref, w.client.Ref.Namespace))
	return cause
}

package trace

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

const (
	dnsPort = 53
	// unprivilegedDNSPort is where OpenShift's DNS Pods listen.
	unprivilegedDNSPort = 5353
	dnsName             = "dns"
)

var (
	// usualDNSPod is used if the user may not read kube-system, or if the input lacks it.
	usualDNSPod = &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: metav1.NamespaceSystem, Labels: map[string]string{"k8s-app": "kube-dns"},
		},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Ports: []corev1.ContainerPort{
			{Name: "dns", ContainerPort: dnsPort, Protocol: corev1.ProtocolUDP},
			{Name: "dns-tcp", ContainerPort: dnsPort, Protocol: corev1.ProtocolTCP},
		}}}},
	}
	// nodeCacheIP is where NodeLocal DNSCache usually answers, in place of the Service.
	nodeCacheIP = netip.MustParseAddr("169.254.20.10")
	// hintsAtDNS matches a peer that may be the DNS server of some kind of cluster.
	hintsAtDNS = regexp.MustCompile(`dns|kube-system|openshift|^169\.254\.`)
)

// dnsServer is the cluster's DNS, as far as it can be seen.
type dnsServer struct {
	// service is nil if backends are only the usual ones.
	service  *resolve.Service
	selector map[string]string
	backends []backend
	// cached is true if each Node has a cache that takes the queries.
	cached bool
}

// dns finds whether the client can ask the cluster's DNS at all.
func (w *walk) dns() outcome {
	if _, err := netip.ParseAddr(w.target.Host); err != nil && !w.knowsResolver() {
		return unknown("it is not known whether the client asks the cluster's DNS")
	}
	if !w.asksCluster || w.AssumesDNS {
		return skipped("the cluster's DNS is not asked")
	}
	if problem, config := w.zone.Misconfiguration(); problem != "" && w.answer.Outcome == dns.Found {
		return w.dnsMisconfigured(problem, config)
	}
	protocol := dns.ConfigOf(w.client.Pods[0], "").Protocol
	if service := w.openDNS(protocol); service != nil {
		return passed("the client can reach " + service.Namespace + "/" + service.Name)
	}
	server := w.findDNS()
	asked := lists.Filter(server.backends, func(b backend) bool { return b.port.Protocol == protocol })
	if len(asked) == 0 {
		return w.dnsDown(server, protocol)
	}
	doubt := ""
	for _, pod := range w.client.Pods {
		var best netpol.Decision
		for _, b := range asked {
			if decision := w.reachesDNS(pod, b, server); decision.Answer > best.Answer {
				best = decision
			}
			if best.Answer == netpol.Yes {
				break
			}
		}
		doubt = cmp.Or(doubt, best.Doubt)
		if best.Answer == netpol.No {
			w.withoutDNS[pod] = true
		}
	}
	switch {
	case len(w.withoutDNS) > 0:
		return w.dnsDenied(server, protocol)
	case doubt != "":
		return unknown(doubt)
	case server.service == nil:
		return passed("no policy blocks the client's queries; the DNS Service was not read")
	}
	return passed("the client can reach " + server.service.Object.Namespace + "/" + server.service.Object.Name)
}

// openDNS returns the Service of the cluster's DNS, if it has a ready address and no policy stands between it
// and the client. That is the usual case, and it can be checked without reading all the Pods of kube-system.
func (w *walk) openDNS(protocol corev1.Protocol) *corev1.Service {
	isOpen := true
	for _, kind := range []kinds.Kind{kinds.EndpointSlice, kinds.NetworkPolicy} {
		isOpen = w.Snap.Try(snapshot.In(kind, metav1.NamespaceSystem)) && isOpen
	}
	service := w.zone.Server()
	if !isOpen || service == nil || w.Snap.Count(kinds.NetworkPolicy, service.Namespace) > 0 {
		return nil
	}
	addresses := resolve.FromSlices(w.Snap.Namespace(service.Namespace).SlicesOf(service.Name))
	answers := func(port corev1.ServicePort) bool {
		return port.Port == dnsPort && port.Protocol == protocol && addresses.ReadyOn(port) > 0
	}
	mayLeave := func(pod *corev1.Pod) bool {
		return w.hasPoliciesOf(pod) && len(w.policies.Isolating(netpol.Egress, pod)) == 0
	}
	if !slices.ContainsFunc(service.Spec.Ports, answers) || !lists.Every(w.client.Pods, mayLeave) {
		return nil
	}
	return service
}

func (w *walk) dnsMisconfigured(problem string, config report.Object) outcome {
	return failed(problem, report.Finding{
		Code: report.DNSMisconfigured, Severity: report.SeverityError,
		Subject: config, Objects: []report.Object{config},
		Message: "The cluster's DNS has no record of any Service: " + problem + ".",
		Fix: &report.Fix{
			Summary: fmt.Sprintf("Give the Corefile of ConfigMap %s/%s the line `kubernetes %s`. "+
				"If the cluster has another domain, say so with --cluster-domain.",
				config.Namespace, config.Name, w.zone.Domain()),
			InvestigateLine: w.Commands.Command(config.Namespace, "get", "configmap", config.Name, "-o", "yaml"),
		},
	}).asDeadEnd()
}

func (w *walk) findDNS() dnsServer {
	caches := w.Snap.Namespace(metav1.NamespaceSystem).PodsMatching(map[string]string{"k8s-app": "node-local-dns"})
	server := dnsServer{cached: len(caches) > 0}
	if service := w.zone.Server(); service != nil && w.Snap.Try(snapshot.In(kinds.Pod, service.Namespace)) {
		if resolved := w.Resolve(service); resolved.Basis != "" && (resolved.PodsRead || !resolved.HasSelector()) {
			server.service = resolved
			server.selector = service.Spec.Selector
			for _, port := range service.Spec.Ports {
				if port.Port == dnsPort {
					server.backends = append(server.backends, w.backendsOn(resolved, port, netip.Addr{})...)
				}
			}
			return server
		}
	}
	server.selector = usualDNSPod.Labels
	for _, declared := range usualDNSPod.Spec.Containers[0].Ports {
		port := netpol.Port{Number: declared.ContainerPort, Protocol: declared.Protocol}
		server.backends = append(server.backends, backend{End: w.policies.EndOf(usualDNSPod, false), port: port})
	}
	return server
}

func (w *walk) reachesDNS(pod *corev1.Pod, b backend, server dnsServer) netpol.Decision {
	connection := w.connection(pod, b)
	out := w.decide(netpol.Egress, connection)
	isolation := w.policies.Isolating(netpol.Egress, pod)
	mayBeClosed := out.Answer != netpol.Yes && len(isolation) > 0
	if server.service == nil && mayBeClosed && w.policies.Other(netpol.Egress, pod) == "" {
		return guessDNS(isolation, out, b.port.Protocol)
	}
	if server.cached {
		connection.Server = netpol.End{IP: nodeCacheIP}
		if w.decide(netpol.Egress, connection).Answer != out.Answer {
			return maybe("it depends on the network plugin whether policies let the client reach its Node's DNS cache")
		}
		return out
	}
	if !w.Snap.Try(snapshot.In(kinds.NetworkPolicy, metav1.NamespaceSystem)) || server.service == nil {
		return out // policies that shut clients out of DNS on its own side are too rare to doubt
	}
	if in := w.decide(netpol.Ingress, connection); in.Answer < out.Answer {
		return in
	}
	return out
}

// guessDNS judges rules that do not plainly admit the usual DNS Pods, when the real ones were not read.
func guessDNS(isolation netpol.Isolation, usual netpol.Decision, protocol corev1.Protocol) netpol.Decision {
	for _, number := range []int32{dnsPort, unprivilegedDNSPort} {
		for rule := range isolation.RulesFor(usualDNSPod, netpol.Port{Number: number, Protocol: protocol}) {
			hinted := slices.ContainsFunc(rule.Peers, func(peer netpol.Peer) bool {
				return (peer.NamespaceSelector != nil || peer.IPBlock != nil) && hintsAtDNS.MatchString(peer.String())
			})
			undecided := usual.Answer == netpol.Maybe && (len(rule.Ports) > 0 || usual.Reason == netpol.ByAddress)
			if hinted || undecided {
				return maybe(fmt.Sprintf(
					"NetworkPolicy/%s allows %s on %s; the cluster's DNS was not read, and may be that",
					rule.Policy.Name, rule.PeersText(), rule.PortsText()))
			}
		}
	}
	return netpol.Decision{}
}

func (w *walk) dnsDown(server dnsServer, protocol corev1.Protocol) outcome {
	service := server.service.Object
	summary := fmt.Sprintf("%s/%s has no ready address on port 53/%s", service.Namespace, service.Name, protocol)
	if server.cached {
		return unknown(summary + ", though the cache on each Node may still answer")
	}
	finding := report.Finding{
		Code: report.DNSUnreachable, Severity: report.SeverityError, CausedBy: ptr.To(snapshot.Ref(service)),
		Message: "The cluster's DNS is down: " + summary + ".",
		Objects: []report.Object{snapshot.Ref(service), w.client.Ref},
		Fix:     &report.Fix{Summary: fmt.Sprintf("Give that Service the port 53/%s, with ready Pods.", protocol)},
	}
	if cause, found := w.causeOfEmpty(server.service, ""); found {
		finding.Facts = append([]report.Fact{findings.Fact(string(cause.Code), cause.Message)}, cause.Facts...)
		finding.Fix = cause.Fix
	}
	return failed(summary, finding).asDeadEnd()
}

// dnsDenied opens TCP with UDP, as a long answer needs it.
func (w *walk) dnsDenied(server dnsServer, protocol corev1.Protocol) outcome {
	var first *netpol.Gap
	var shown netpol.Connection
	for _, direction := range []netpol.Direction{netpol.Egress, netpol.Ingress} {
		gap := &netpol.Gap{Direction: direction, Server: dnsName, Selector: server.selector}
		// A policy on the DNS Pods that blocks one client blocks most others too.
		gap.ForAll = direction == netpol.Ingress
		for _, pod := range lists.Filter(w.client.Pods, func(pod *corev1.Pod) bool { return w.withoutDNS[pod] }) {
			for _, b := range server.backends {
				connection := w.connection(pod, b)
				isUnseen := server.service == nil && direction == netpol.Ingress
				if isUnseen || w.policies.Decide(direction, connection).Answer == netpol.Yes {
					continue
				}
				gap.Add(connection)
				if first == nil && b.port.Protocol == protocol {
					first = gap
					shown = connection
				}
			}
		}
		w.gaps = append(w.gaps, gap)
	}
	dialed := netpol.Dialed{Port: netpol.Port{Number: dnsPort, Protocol: protocol}, Server: "DNS"}
	if server.service != nil {
		dialed.End.IP, _ = netip.ParseAddr(server.service.Object.Spec.ClusterIP)
	}
	denial := w.policies.Explain(first.Direction, shown, dialed)
	if server.service == nil {
		denial.Facts = append(denial.Facts, findings.Fact("assumed", "those are the DNS Pods; they were not read"))
	}
	partly := len(w.withoutDNS) < len(w.client.Pods)
	some := forSome(len(w.withoutDNS), len(w.client.Pods), "client Pod")
	summary := fmt.Sprintf("%s%s is closed: %s", some, shown.Port, denial.Summary)
	return failedFor(partly, summary, report.Finding{
		Code: report.DNSUnreachable, Facts: denial.Facts,
		Message: fmt.Sprintf("NetworkPolicies block the DNS queries of %s on %s, so it can resolve no name: %s.",
			w.client.Ref, shown.Port, denial.Summary),
		Objects: append([]report.Object{w.client.Ref}, denial.Policies...),
	})
}

// closedDNS returns a finding if a Service is the cluster's DNS, and policies admit only its own namespace to it.
func (t Tracer) closedDNS(service *resolve.Service) []report.Finding {
	port, isDNS := lists.Find(service.Object.Spec.Ports, func(port corev1.ServicePort) bool {
		return port.Port == dnsPort && port.Protocol == corev1.ProtocolUDP
	})
	if !isDNS || !t.IsGuarded(service) || t.zone.Server() != service.Object {
		return nil
	}
	w := request{Tracer: t}.walk(t.Checker.Policies())
	backends := w.backendsOn(service, port, netip.Addr{})
	staysInNamespace := func(peer netpol.Peer) bool { return peer.NamespaceSelector == nil && peer.IPBlock == nil }
	for _, b := range backends {
		isolation := w.policies.Isolating(netpol.Ingress, b.Pod)
		if len(isolation) == 0 || w.policies.Other(netpol.Ingress, b.Pod) != "" || !isolation.Opens(b.Pod, b.port) {
			return nil // a port that admits no one has a finding of its own
		}
		for rule := range isolation.RulesFor(b.Pod, b.port) {
			if len(rule.Peers) == 0 || !lists.Every(rule.Peers, staysInNamespace) {
				return nil
			}
		}
	}
	// A cache on each Node asks from the Node's own address, which a policy may not stop.
	if len(backends) == 0 || w.findDNS().cached {
		return nil
	}
	isolation := w.policies.Isolating(netpol.Ingress, backends[0].Pod)
	return []report.Finding{{
		Code: report.DNSUnreachable, Severity: report.SeverityError,
		Objects: append([]report.Object{snapshot.Ref(service.Object)}, snapshot.Refs(isolation.Named())...),
		Message: "NetworkPolicies admit only Pods of " + service.Object.Namespace + " to the cluster's DNS, " +
			"so Pods in other namespaces can resolve no name.",
		Facts: []report.Fact{findings.Fact("isolated by", isolation.String())},
		Fix: &report.Fix{Summary: "Admit all namespaces to these Pods on 53/UDP and 53/TCP. " +
			"`trace NAME --from KIND/NAME`, for any client, prints that policy."},
	}}
}

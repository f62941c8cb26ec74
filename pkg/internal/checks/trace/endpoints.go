package trace

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/checks/diagnose"
	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// endpoints finds the backends that the request may go to.
func (w *walk) endpoints() outcome {
	service := w.to.service
	if service == nil {
		only := backend{End: netpol.End{IP: w.to.ip}, port: w.dialed}
		if pod := w.to.pod; pod != nil {
			only = backend{w.policies.EndOf(pod, w.to.ip.Is6()), w.dialed, pod.Name, pod.Spec.NodeName}
		}
		w.backends = []backend{only}
		if doubt := w.doubtAboutReadiness(); doubt != "" {
			return unknown(doubt)
		}
		return skipped("no Service is on the way")
	}
	if service.Basis == "" {
		return unknown("neither the Service's endpoints nor its Pods were read").asDeadEnd()
	}
	w.backends = w.backendsOn(service, w.servicePort, w.to.ip)
	if w.to.backend != "" {
		w.backends = lists.Filter(w.backends, func(b backend) bool {
			return b.name == w.to.backend || b.IP.String() == w.to.backend
		})
	}
	if len(w.backends) == 0 {
		return w.unlessMeshRoutes(w.empty()).asDeadEnd()
	}
	summary := prose.Count(len(w.backends), "ready address")
	if service.Basis == report.BasisPrediction {
		summary += " (predicted)"
	}
	found := w.onOwnNode(summary)
	if doubt := cmp.Or(w.doubtAboutProxy(), w.doubtAboutReadiness()); doubt != "" && found.result == report.StepOK {
		found = unknown(summary + ", but " + doubt)
	}
	if found.result != report.StepFailed {
		if faulty, ok := w.faultyBackends(summary); ok {
			return faulty
		}
	}
	found.findings = append(found.findings, w.wrongBackends()...)
	return found
}

// faultyBackends is for addresses that get requests and cannot answer them: those of Pods
// that a selector catches by mistake, and those of crashing Pods that are published anyway.
func (w *walk) faultyBackends(summary string) (found outcome, ok bool) {
	for _, finding := range w.faults() {
		isFaulty := w.blamedBy(finding)
		if isFaulty == nil {
			continue
		}
		faulty := lists.Filter(w.backends, isFaulty)
		// Clients of a headless Service try one address after another.
		if len(faulty) == 0 || w.to.isDirect() && len(faulty) < len(w.backends) {
			continue
		}
		partly := len(faulty) < len(w.backends) || faulty[0].Pod != nil && snapshot.IsReady(faulty[0].Pod)
		found = failedFor(partly, fmt.Sprintf("%s, of which %d cannot answer", summary, len(faulty)), finding)
		found.deadEnd = !partly
		return found, true
	}
	return outcome{}, false
}

// blamedBy returns a test for the backends that a finding shows to be unable to answer, or nil.
func (w *walk) blamedBy(finding report.Finding) func(backend) bool {
	switch finding.Code {
	case report.ContainerCrashing:
		return func(b backend) bool { return b.Pod != nil && slices.Contains(finding.Pods, snapshot.Ref(b.Pod)) }
	case report.EndpointIsClusterIP:
		return func(b backend) bool {
			return slices.ContainsFunc(finding.Objects, func(service report.Object) bool {
				return w.Snap.Service(service.Namespace, service.Name).Spec.ClusterIP == b.IP.String()
			})
		}
	case report.SelectorTooBroad:
		// A Pod that is caught by mistake may still answer, unless it lacks what the servers have.
		portCounts, probeCounts := slices.ContainsFunc(w.backends, hasPort), slices.ContainsFunc(w.backends, hasProbe)
		return func(b backend) bool {
			isUnlike := portCounts && !hasPort(b) || probeCounts && !hasProbe(b)
			return b.Pod != nil && isUnlike && slices.Contains(finding.Objects, snapshot.Ref(b.Pod))
		}
	}
	return nil
}

func hasPort(b backend) bool {
	return b.Pod != nil && slices.ContainsFunc(traits.OwnPorts(&b.Pod.Spec), func(port corev1.ContainerPort) bool {
		return port.ContainerPort == b.port.Number
	})
}

func hasProbe(b backend) bool {
	return b.Pod != nil && slices.ContainsFunc(traits.Applications(&b.Pod.Spec), func(c *corev1.Container) bool {
		return c.ReadinessProbe != nil
	})
}

// doubtAboutReadiness names a backend that gets requests although it is not ready. That happens with
// publishNotReadyAddresses, with endpoints that are out of date, and at a Pod's own address.
func (w *walk) doubtAboutReadiness() string {
	if len(w.examined(report.StaleEndpoints)) > 0 {
		return "some are those of Pods that are gone"
	}
	unready := lists.Filter(w.backends, func(b backend) bool {
		return b.Pod != nil && b.Pod.Name != "" && !snapshot.IsReady(b.Pod)
	})
	if len(unready) == 0 || w.to.isDirect() && len(unready) < len(w.backends) {
		return ""
	}
	pod := unready[0].Pod
	return fmt.Sprintf("Pod %s is not ready (%s)", pod.Name, podstate.Of(w.Snap, pod).Code)
}

// doubtAboutProxy says why kube-proxy may not pass a request on to a ready backend.
func (w *walk) doubtAboutProxy() string {
	service := w.to.service.Object
	proxy, isLeft := service.Labels[diagnose.ProxyNameLabel]
	keepsToNode := w.to.node != "" && service.Spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
	switch {
	case w.to.isDirect():
	case isLeft && !w.to.byRoute:
		return "kube-proxy leaves the Service to the proxy " + proxy
	case keepsToNode && !slices.ContainsFunc(w.backends, func(b backend) bool { return b.node == w.to.node }):
		return "externalTrafficPolicy is Local and none is on " + w.to.node + ", which drops requests from other Nodes"
	}
	return ""
}

// backendsOn returns the ready backends of a Service port, in the family of a dialed
// address or else the Service's first. Without a port, it gives each the dialed one.
func (w *walk) backendsOn(service *resolve.Service, port corev1.ServicePort, dialed netip.Addr) []backend {
	families := resolve.Families(service.Object)
	wantIPv6 := dialed.Is6() || !dialed.IsValid() && len(families) > 0 && families[0] == corev1.IPv6Protocol
	var backends []backend
	places := map[string]int{}
	for _, address := range service.Effective {
		published, serves := publishedPort(address, port)
		if port.Port == 0 {
			published, serves = w.dialed, true
		}
		ip, err := netip.ParseAddr(address.IP)
		if !address.Ready || !serves || err != nil {
			continue
		}
		next := w.backendAt(service.Object, address.Pod, ip)
		next.port = published
		if place, listed := places[address.Backend()]; !listed {
			places[address.Backend()] = len(backends)
			backends = append(backends, next)
		} else if ip.Is6() == wantIPv6 {
			backends[place] = next
		}
	}
	return backends
}

func (w *walk) backendAt(service *corev1.Service, name string, ip netip.Addr) backend {
	pod := snapshot.Get[*corev1.Pod](w.Snap, kinds.Pod, service.Namespace, name)
	isAPIServer := service.Namespace == metav1.NamespaceDefault && service.Name == "kubernetes"
	if name == "" && !isAPIServer { // an address written by hand may be a Pod's all the same
		if ip.IsPrivate() {
			w.Snap.Try(snapshot.In(kinds.Pod, ""))
		}
		pod = w.addresses().pods[ip]
	}
	if pod == nil {
		return backend{End: netpol.End{IP: ip}, name: name}
	}
	return backend{End: w.policies.EndOf(pod, ip.Is6()), name: pod.Name, node: pod.Spec.NodeName}
}

func (w *walk) empty() outcome {
	service := w.to.service
	if !w.to.isDirect() && slices.ContainsFunc(service.SliceObjects, servesWhileTerminating) {
		return unknown("only terminating Pods are left, which get requests until they stop")
	}
	if w.examine(service).Status == report.StatusUnknown {
		return unknown("the input has no Pods for it, but something else may make them")
	}
	summary := "no ready address"
	if w.to.isDirect() {
		summary += ", so the name does not resolve"
	}
	cause, found := w.causeOfEmpty(service, w.to.backend)
	if !found {
		cause = report.Finding{
			Code: report.NoReadyEndpoints, Objects: w.objects(),
			Message: fmt.Sprintf("%s has no ready address.", cmp.Or(w.to.backend, "Service "+service.Object.Name)),
		}
	}
	cause.Severity = report.SeverityError // whatever it is to the Service, it stops this request
	return failed(summary, cause)
}

func servesWhileTerminating(slice *discoveryv1.EndpointSlice) bool {
	return slices.ContainsFunc(slice.Endpoints, func(endpoint discoveryv1.Endpoint) bool {
		return ptr.Deref(endpoint.Conditions.Serving, false) && ptr.Deref(endpoint.Conditions.Terminating, false)
	})
}

// causeOfEmpty returns explain's own finding: about one Pod, if it is named and there is one.
func (w *walk) causeOfEmpty(service *resolve.Service, pod string) (cause report.Finding, found bool) {
	causes := lists.Filter(w.examine(service).Findings, func(f report.Finding) bool {
		return f.Code.Class().IsAboutEndpoints()
	})
	isPod := func(object report.Object) bool { return object.Kind == kinds.Pod.Kind && object.Name == pod }
	cause, found = lists.Find(causes, func(f report.Finding) bool { return slices.ContainsFunc(f.Objects, isPod) })
	if found || len(causes) == 0 {
		return cause, found
	}
	return causes[0], true
}

// examined returns explain's warnings and errors with a code.
func (w *walk) examined(code report.Code) []report.Finding {
	return lists.Filter(w.faults(), func(f report.Finding) bool { return f.Code == code })
}

// wrongBackends returns the findings which say that a ready address may not be what the client wants.
func (w *walk) wrongBackends() []report.Finding {
	return lists.Filter(w.faults(), func(f report.Finding) bool { return f.Code.Class() == report.ClassWrongBackends })
}

// faults returns explain's warnings and errors.
func (w *walk) faults() []report.Finding {
	if w.to.service == nil {
		return nil
	}
	return lists.Filter(w.examine(w.to.service).Findings, findings.IsFault)
}

// mayPick reports whether a client Pod's requests may go to a backend.
func (w *walk) mayPick(client *corev1.Pod, b backend) bool {
	return !w.to.isLocal() || b.node == client.Spec.NodeName || b.node == "" || client.Spec.NodeName == ""
}

func (w *walk) onOwnNode(summary string) outcome {
	if !w.to.isLocal() {
		return passed(summary)
	}
	hasBackend := map[string]bool{}
	for _, b := range w.backends {
		hasBackend[b.node] = true
	}
	withoutBackend := lists.Filter(w.client.Pods, func(pod *corev1.Pod) bool {
		return pod.Spec.NodeName != "" && !hasBackend[pod.Spec.NodeName] && !hasBackend[""]
	})
	if len(withoutBackend) > 0 {
		return w.noLocalEndpoints(withoutBackend)
	}
	placed := len(w.client.Pods) > 0 && lists.Every(w.backends, func(b backend) bool { return b.node != "" }) &&
		lists.Every(w.client.Pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" })
	if !placed && !slices.ContainsFunc(w.backends, runsOnEveryNode) {
		return unknown(summary + ", but internalTrafficPolicy is Local, and the client's Node may have none")
	}
	return passed(summary + ", with one on the client's Node")
}

func runsOnEveryNode(b backend) bool {
	return b.Pod != nil && slices.ContainsFunc(b.Pod.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == kinds.DaemonSet.Kind
	})
}

func (w *walk) noLocalEndpoints(withoutBackend []*corev1.Pod) outcome {
	clientNodes := lists.Map(withoutBackend, func(pod *corev1.Pod) string { return pod.Spec.NodeName })
	backendNodes := lists.Map(w.backends, func(b backend) string { return b.node })
	nodes := prose.Few(lists.Distinct(clientNodes))
	partly := len(withoutBackend) < len(w.client.Pods)
	finding := report.Finding{
		Code: report.NoLocalEndpoints, Objects: w.objects(),
		Message: "internalTrafficPolicy is Local, and no backend is ready on the client's Node.",
		Facts: []report.Fact{
			findings.Fact("client on", nodes),
			findings.Fact("backends on", prose.Few(lists.Distinct(backendNodes))),
		},
		Fix: &report.Fix{Summary: "Run a backend on that Node, or set internalTrafficPolicy to Cluster."},
	}
	if explained := w.examined(report.NoLocalEndpoints); len(explained) > 0 && explained[0].Fix != nil {
		finding.Fix = explained[0].Fix
	}
	some := forSome(len(withoutBackend), len(w.client.Pods), "client Pod")
	found := failedFor(partly, some+"no ready address on "+nodes, finding)
	found.deadEnd = !partly
	return found
}

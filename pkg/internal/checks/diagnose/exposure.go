package diagnose

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file checks the ways to a Service other than its cluster IP.

func pendingLoadBalancer(f *facts) []report.Finding {
	service := f.service
	hasAddress := len(service.Status.LoadBalancer.Ingress)+len(service.Spec.ExternalIPs) > 0
	exists := !service.CreationTimestamp.IsZero() && service.DeletionTimestamp == nil && !f.snap.IsUndeployed(service)
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer || hasAddress || !exists {
		return nil
	}
	if !f.snap.Holds(kinds.Service, "status.loadBalancer.ingress.ip") {
		return nil
	}
	finding := report.Finding{
		Code: report.LoadBalancerPending, Severity: report.SeverityWarning, Objects: f.with(),
		Message: "The load balancer has no address, so nothing outside the cluster reaches the Service by it.",
		Since:   service.CreationTimestamp.Time,
	}
	events := f.namespace.EventsOf(service)
	if complaint, found := lists.Find(events, isFromProvider); found {
		finding.Since = complaint.FirstTimestamp.Time
		finding.Facts = []report.Fact{findings.Fact(complaint.Reason, complaint.Message)}
		finding.Fix = advice("Remove the cause that the provider names. It then tries again.")
		return one(finding)
	}
	finding.Facts = []report.Fact{findings.Fact("provider", "no Event from one is on record")}
	finding.Fix = advice("Install a provider of load balancers, such as the cloud's controller or MetalLB. " +
		"Without one, use type NodePort or an Ingress.")
	if class := service.Spec.LoadBalancerClass; class != nil {
		finding.Fix = advice("Check that a controller for the loadBalancerClass " + *class + " runs.")
	}
	// An old Service may only just have become a LoadBalancer.
	isStart := func(event *corev1.Event) bool { return event.Reason == "EnsuringLoadBalancer" }
	if begun, found := lists.Find(events, isStart); found {
		finding.Since = begun.CreationTimestamp.Time
		finding.Facts = []report.Fact{findings.Fact("provider", "it has started, but has not finished")}
		finding.Fix = advice("The log of the cloud's controller, or the cloud's console, says what it waits for.")
	}
	if f.snap.Time.Sub(finding.Since) < consumers.FairWait {
		return nil
	}
	return one(finding)
}

// isFromProvider leaves out the warnings of the endpoint controllers and of the IP allocator.
func isFromProvider(event *corev1.Event) bool {
	return event.Type == corev1.EventTypeWarning &&
		!spelling.ContainsAny(event.Reason, "Endpoint", "Topology", "ClusterIP", "PortNotAllocated")
}

// localExternalTraffic checks externalTrafficPolicy: Local. A load balancer avoids the
// Nodes without a backend, so it fails only if it may use none of those that have one.
func localExternalTraffic(f *facts) []report.Finding {
	spec := f.service.Spec
	isLocal := spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
	if !isLocal || f.hasEmptyPort || f.endpoints.Undeployed {
		return nil
	}
	pods := f.receiving()
	hosts := lists.Map(pods, func(pod *corev1.Pod) string { return pod.Spec.NodeName })
	hosts = lists.Distinct(hosts)
	finding := report.Finding{
		Code: report.NoLocalEndpoints, Reason: report.ReasonExternalTraffic, Severity: report.SeverityWarning,
		Objects: f.with(), Facts: []report.Fact{findings.Fact("externalTrafficPolicy", "Local")},
	}
	isDaemonSet := func(w *snapshot.Workload) bool { return w.Ref.Kind == kinds.DaemonSet.Kind }
	switch {
	case !f.endpoints.HasSelector() && isOnNoNode(f):
		finding.Message = "Traffic from outside stays on the Node where it arrives, and no endpoint is on any Node."
	case len(pods) == 0:
		return nil
	case spec.Type == corev1.ServiceTypeLoadBalancer && areExcluded(f, hosts):
		finding.Message = "Traffic from outside stays on the Node where it arrives, " +
			"and every backend is on a Node that load balancers leave out."
		finding.Facts = append(finding.Facts, findings.Fact(prose.Few(hosts), corev1.LabelNodeExcludeBalancers))
	case spec.Type == corev1.ServiceTypeNodePort && !slices.ContainsFunc(f.workloads, isDaemonSet):
		finding.Severity = report.SeverityInfo
		finding.Message = "The node port answers only on the Nodes that have a backend: " + prose.Few(hosts) + "."
		return one(finding)
	default:
		return nil
	}
	const policy, cluster = "externalTrafficPolicy", corev1.ServiceExternalTrafficPolicyCluster
	finding.Fix = patchService(f, "Let any Node pass traffic on.", fixes.Merge(cluster, "spec", policy),
		fields{policy: cluster})
	finding.Fix.Warnings = append(finding.Fix.Warnings, "Backends then see a Node's address in place of the client's.")
	return one(finding)
}

func isOnNoNode(f *facts) bool {
	for _, slice := range f.endpoints.SliceObjects {
		for _, endpoint := range slice.Endpoints {
			if endpoint.NodeName != nil {
				return false
			}
		}
	}
	const firstWithNodeName = 21
	return len(f.endpoints.SliceObjects) > 0 && f.snap.Release.Minor >= firstWithNodeName
}

// areExcluded reports whether every Node has the label that keeps it out of load balancers.
func areExcluded(f *facts, hosts []string) bool {
	f.snap.Try(snapshot.Scope{Kind: kinds.Node, Selector: corev1.LabelNodeExcludeBalancers})
	return lists.Every(hosts, func(name string) bool {
		node := snapshot.Get[*corev1.Node](f.snap, kinds.Node, "", name)
		if node == nil {
			return false
		}
		_, excluded := node.Labels[corev1.LabelNodeExcludeBalancers]
		return excluded
	})
}

// ProxyNameLabel tells kube-proxy to ignore a Service.
const ProxyNameLabel = "service.kubernetes.io/service-proxy-name"

func otherProxy(f *facts) []report.Finding {
	proxy, labeled := f.service.Labels[ProxyNameLabel]
	if !labeled || resolve.IsHeadless(f.service) {
		return nil
	}
	return one(report.Finding{
		Code: report.LeftToOtherProxy, Severity: report.SeverityInfo, Objects: f.with(),
		Message: "kube-proxy ignores this Service. Its cluster IP answers only if another proxy serves it.",
		Facts:   []report.Fact{findings.Fact("label", ProxyNameLabel+"="+proxy)},
		Fix:     advice("If no such proxy runs, remove the label."),
	})
}

// unresolvedExternalName finds an ExternalName for a name of the cluster that leads nowhere.
func unresolvedExternalName(f *facts) []report.Finding {
	target := f.service.Spec.ExternalName
	if _, err := netip.ParseAddr(target); err == nil { // some DNS servers and ingress controllers take an address
		return nil
	}
	answer := f.Zone().Alias(f.service)
	if answer.Outcome != dns.NotFound || answer.Doubt != "" {
		return nil
	}
	finding := report.Finding{
		Code: report.NameNotResolved, Severity: report.SeverityError, Objects: f.with(),
		Message: answer.Problem + ".",
		Facts:   answer.Facts, Fix: advice(answer.Advice),
	}
	if strings.Contains(target+".", ".svc.") {
		return one(finding)
	}
	// A short name may be a host in the company's network, so it is reported only if a Service has that name. It
	// is only a warning, because some proxies resolve it with their own search path.
	name, namespace, qualified := strings.Cut(target, ".")
	if !qualified {
		namespace = f.service.Namespace
	}
	meant := f.snap.Service(namespace, name)
	if meant == nil || meant == f.service {
		return nil
	}
	finding.Severity = report.SeverityWarning
	return one(finding)
}

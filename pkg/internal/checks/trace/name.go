package trace

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/report"
)

// name finds where the target leads, and whether the client goes there directly.
func (w *walk) name() outcome {
	found := w.lookUp()
	variable := calls.ProxyVariableFor(w.client.Pods[0], w.target)
	if variable == "" {
		return found
	}
	w.to.byProxy = true
	doubt := fmt.Sprintf("the client has %s, and NO_PROXY does not cover %s, so the request may go to that proxy",
		variable, w.target.Host)
	switch {
	case found.result == report.StepFailed:
		return found
	case w.to.service == nil:
		return unknown(doubt).asDeadEnd()
	}
	return unknown(fmt.Sprintf("%s, but %s. Add %s to NO_PROXY", found.summary, doubt, w.target.Host))
}

// lookUp finds where the target leads, as the client's resolver would.
func (w *walk) lookUp() outcome {
	if ip, err := netip.ParseAddr(w.target.Host); err == nil {
		return w.address(ip)
	}
	pod := w.client.Pods[0]
	if !w.knowsResolver() {
		return w.usualName(pod)
	}
	alias, own := dns.HostsEntry(pod, w.target.Host, w.zone.Domain())
	switch {
	case own:
		w.to.pod = pod
		return passed("the client's own name, which its hosts file gives its own address")
	case alias.IsValid():
		return w.hostAlias(pod, alias)
	}
	answer := w.zone.Resolve(pod, w.target.Host, w.target.Port)
	w.asksCluster = answer.AsksCluster
	if mesh := w.policies.MeshOf(pod); mesh != "" && answer.Missing.Name != "" {
		answer.Doubt = mesh + " may answer for names of its own, which are not evaluated"
	}
	found := w.follow(answer)
	if found.result == report.StepOK && answer.Doubt != "" {
		found = unknown(found.summary + ", but " + answer.Doubt)
	}
	return found
}

// hostAlias follows an entry of hostAliases. Such an entry hides a Service of the same name, and
// it stays behind when that Service is created again with another cluster IP.
func (w *walk) hostAlias(pod *corev1.Pod, ip netip.Addr) outcome {
	found := w.address(ip)
	found.summary = "by hostAliases, " + found.summary
	isUnused := found.result == report.StepUnknown && !found.deadEnd && w.to.node == ""
	if !isUnused {
		return found
	}
	hidden := w.zone.Resolve(pod, w.target.Host, w.target.Port)
	if hidden.Outcome != dns.Found || hidden.Service == nil {
		return found
	}
	found.summary += ", and the entry hides Service " + hidden.Service.Name
	if !w.addresses().networks[networkOf(ip)] {
		return found // it may be meant for a server outside the cluster
	}
	return failed(found.summary, report.Finding{
		Code: report.NameNotResolved, Severity: report.SeverityError, Objects: w.objects(snapshot.Ref(hidden.Service)),
		Message: fmt.Sprintf("The hostAliases of %s give %s the address %s, which no Service or Pod has.",
			w.client.Ref, w.target.Host, ip),
		Facts: []report.Fact{findings.Fact("the cluster's DNS has", hidden.Name)},
		Fix:   &report.Fix{Summary: "Remove " + w.target.Host + " from hostAliases, so that the client asks DNS."},
	}).asDeadEnd()
}

// knowsResolver is false for a snapshot file that lacks how Pods resolve names.
func (w *walk) knowsResolver() bool {
	known := true
	for _, field := range []string{"spec.dnsPolicy", "spec.dnsConfig", "spec.hostAliases"} {
		known = w.Snap.Holds(kinds.Pod, field) && known
	}
	return known
}

// usualName follows the name as most Pods would resolve it. The result is unknown at best.
func (w *walk) usualName(pod *corev1.Pod) outcome {
	const why = ", but the snapshot file lacks the client's DNS settings"
	usual := pod.DeepCopy()
	usual.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	answer := w.zone.Resolve(usual, w.target.Host, w.target.Port)
	if answer.Outcome == dns.NotFound {
		return unknown("for most Pods " + w.target.Host + " does not resolve" + why).asDeadEnd()
	}
	found := w.follow(answer)
	if found.result == report.StepOK {
		return unknown("for most Pods " + found.summary + why)
	}
	return found
}

func (w *walk) follow(answer dns.Answer) outcome {
	w.answer = answer
	way := ""
	for _, alias := range answer.Aliases {
		way += "ExternalName " + alias.Name + " → "
	}
	switch {
	case answer.Outcome == dns.NotFound && answer.Doubt != "":
		doubted := unknown(answer.Problem + ", but " + answer.Doubt).asDeadEnd()
		if answer.Meant != nil {
			doubted.summary += ". " + answer.Advice
		}
		return doubted
	case answer.Outcome == dns.NotFound:
		return failed(w.target.Host+" does not resolve", w.notResolved(answer)).asDeadEnd()
	case answer.Outcome == dns.Unread:
		return unknown(answer.Problem).asDeadEnd()
	case answer.Outcome == dns.Outside:
		return unknown(way + answer.Name + " is outside the cluster, so it is not resolved here")
	case answer.IP.IsValid():
		found := w.address(answer.IP)
		found.summary = way + found.summary
		return found
	}
	w.arriveAt(answer.Service)
	w.to.backend = answer.Backend
	if port := answer.Port; port != nil { // a client that asks for an SRV record takes the port from it
		w.target.Port = w.to.numberFor(*port)
		w.target.Protocol = port.Protocol
	}
	return passed(way + answer.Name)
}

// arriveAt asks at once for all that the next steps read, which saves round trips.
func (w *walk) arriveAt(service *corev1.Service) {
	for _, kind := range []kinds.Kind{kinds.Pod, kinds.Endpoints, kinds.EndpointSlice, kinds.NetworkPolicy} {
		w.Snap.Try(snapshot.In(kind, service.Namespace))
	}
	w.to.service = w.Resolve(service)
}

func (w *walk) notResolved(answer dns.Answer) report.Finding {
	finding := report.Finding{
		Code: report.NameNotResolved, Severity: report.SeverityError, Facts: answer.Facts,
		Message: fmt.Sprintf("%s cannot resolve %s: %s.", w.client.Ref, w.target.Host, answer.Problem),
		Objects: w.objects(snapshot.Refs(answer.Aliases)...), Fix: &report.Fix{Summary: answer.Advice},
	}
	if answer.BetterPolicy != "" {
		finding.Fix = w.setDNSPolicy(answer.BetterPolicy)
	}
	return finding
}

// rollingKinds are the kinds that replace their Pods when spec.template changes.
var rollingKinds = []string{kinds.Deployment.Kind, kinds.StatefulSet.Kind, kinds.DaemonSet.Kind}

func (w *walk) setDNSPolicy(policy corev1.DNSPolicy) *report.Fix {
	summary := fmt.Sprintf("Set dnsPolicy to %s, under which the name resolves.", policy)
	pod := w.client.Pods[0]
	workload := w.Snap.Namespace(pod.Namespace).Workload(w.client.Ref.Kind, w.client.Ref.Name)
	if owner := w.Snap.Namespace(pod.Namespace).WorkloadOf(pod); owner != nil {
		workload = owner
	}
	if workload == nil || workload.Object == nil || !slices.Contains(rollingKinds, workload.Ref.Kind) {
		return &report.Fix{Summary: summary}
	}
	fix := w.fixes().Patch(summary, workload.Object, fixes.Merge(policy, "spec", "template", "spec", "dnsPolicy"))
	if len(fix.CommandLine.Words) > 0 {
		fix.Warnings = append(fix.Warnings, "This restarts the client's Pods.")
	}
	return fix
}

package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// policyIndex holds, for each Pod of a namespace, the policies that isolate it for ingress.
type policyIndex map[*corev1.Pod][]*networkingv1.NetworkPolicy

func (d *Doctor) policiesIn(namespace *snapshot.Namespace) policyIndex {
	index := policyIndex{}
	for _, policy := range snapshot.List[*networkingv1.NetworkPolicy](d.snap, kinds.NetworkPolicy, namespace.Name) {
		selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
		if err != nil || len(policy.Spec.PolicyTypes) > 0 && !slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress) {
			continue
		}
		pods := namespace.Pods
		if len(policy.Spec.PodSelector.MatchLabels) > 0 {
			pods = namespace.PodsMatching(policy.Spec.PodSelector.MatchLabels)
		}
		for _, pod := range pods {
			if !pod.Spec.HostNetwork && selector.Matches(labels.Set(pod.Labels)) {
				index[pod] = append(index[pod], policy)
			}
		}
	}
	return index
}

// admits reports whether some rule lets traffic from somewhere reach a port of a Pod.
func admits(policies []*networkingv1.NetworkPolicy, pod *corev1.Pod, number int32, protocol corev1.Protocol) bool {
	covers := func(port networkingv1.NetworkPolicyPort) bool {
		switch {
		case ptr.Deref(port.Protocol, corev1.ProtocolTCP) != protocol:
			return false
		case port.Port == nil:
			return true
		case port.Port.Type == intstr.String:
			named, ok := resolve.TargetOn(&pod.Spec, corev1.ServicePort{TargetPort: *port.Port, Protocol: protocol}, true)
			return ok && named == number
		}
		return port.Port.IntVal <= number && number <= ptr.Deref(port.EndPort, port.Port.IntVal)
	}
	for _, policy := range policies {
		for _, rule := range policy.Spec.Ingress {
			if len(rule.Ports) == 0 || slices.ContainsFunc(rule.Ports, covers) {
				return true
			}
		}
	}
	return false
}

// meshTunnelPorts are where Istio's ambient mode and Linkerd may deliver the traffic of any port.
var meshTunnelPorts = []int32{15008, 4143}

func networkPolicies(f *facts) []report.Finding {
	if len(f.pods) == 0 || !f.snap.Need(snapshot.In(kinds.NetworkPolicy, f.service.Namespace)) {
		return nil
	}
	isolating := once(f.Doctor, f.namespace.Name, func() policyIndex { return f.policiesIn(f.namespace) })
	if len(isolating) == 0 {
		return nil
	}
	var found []report.Finding
	for _, port := range f.service.Spec.Ports {
		var target int32
		blocked := lists.Filter(f.servers, func(pod *corev1.Pod) bool {
			number, ok := resolve.TargetOn(&pod.Spec, port, f.endpoints.Rules.ProxySeesSidecars())
			if !ok || len(isolating[pod]) == 0 || admits(isolating[pod], pod, number, port.Protocol) {
				return false
			}
			target = cmp.Or(target, number)
			return true
		})
		if len(blocked) > 0 {
			found = append(found, blockedPort(f, port, target, blocked, isolating[blocked[0]]))
		}
	}
	return found
}

func blockedPort(f *facts, port corev1.ServicePort, target int32, pods []*corev1.Pod, policies []*networkingv1.NetworkPolicy) report.Finding {
	finding := report.Finding{
		Code: report.NetworkPolicyBlocksPort, Severity: report.SeverityWarning, Objects: f.with(append(sample(policies), sample(pods)...)...),
		Message: fmt.Sprintf("NetworkPolicies isolate %s, and no rule admits port %d/%s from anywhere.", prose.Count(len(pods), "Pod"), target, port.Protocol),
		Facts:   []report.Fact{findings.Factf("port "+servicePortText(port), "leads to %d", target)},
		Fix:     advice(fmt.Sprintf("Admit port %d from the clients that need it.", target)),
	}
	for _, policy := range policies[:min(3, len(policies))] {
		var admitted []string
		for _, rule := range policy.Spec.Ingress {
			for _, p := range rule.Ports {
				admitted = append(admitted, cmp.Or(p.Port, ptr.To(intstr.FromString("any"))).String()+"/"+string(ptr.Deref(p.Protocol, corev1.ProtocolTCP)))
			}
		}
		finding.Facts = append(finding.Facts, findings.Factf("policy "+policy.Name, "admits %s", cmp.Or(prose.Few(admitted), "nothing")))
	}
	if admits(policies, pods[0], port.Port, port.Protocol) {
		finding.Fix = advice(fmt.Sprintf("Admit %d in place of %d. A policy sees the Pod's port, not the Service's.", target, port.Port))
	}
	other := otherPolicy(f)
	for _, tunnel := range meshTunnelPorts {
		if admits(policies, pods[0], tunnel, corev1.ProtocolTCP) {
			other = fmt.Sprintf("a mesh tunnel on port %d", tunnel)
		}
	}
	if other != "" {
		finding.Severity, finding.Facts = report.SeverityInfo, append(finding.Facts, findings.Fact("may admit it", other))
	}
	return finding
}

// otherPolicy names a policy of a network plugin that may admit more, or returns "".
func otherPolicy(f *facts) string {
	var found string
	for _, kind := range slices.Concat(kinds.OtherPolicies, kinds.OtherClusterPolicies) {
		scope := snapshot.In(kind, "")
		if slices.Contains(kinds.OtherPolicies, kind) {
			scope.Namespace = f.service.Namespace
		}
		f.snap.Want(scope)
		if policies := snapshot.List[snapshot.Object](f.snap, kind, scope.Namespace); len(policies) > 0 {
			found = cmp.Or(found, kind.String()+"/"+policies[0].GetName())
		} else if access, _ := f.snap.Access(scope); access.Problem != "" {
			found = cmp.Or(found, kind.String()+", which could not be read")
		}
	}
	return found
}

package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

func familyMismatch(
	f *facts, severity report.Severity, whose, example string, objects []report.Object,
) []report.Finding {
	want, have := resolve.Families(f.service)[0], resolve.FamilyOf(example)
	return one(report.Finding{
		Code: report.IPFamilyMismatch, Severity: severity, Objects: f.with(objects...),
		Message: fmt.Sprintf("The Service is %s; %s only %s addresses.", want, whose, have),
		Facts: []report.Fact{
			findings.Factf("Service", "%s %s", want, f.service.Spec.ClusterIP),
			findings.Factf("backend", "%s %s", have, example),
		},
		Fix: advice(fmt.Sprintf("Create the Service again with ipFamilies: [%s], since its first family "+
			"cannot be changed, or give the backends %s addresses.", have, want)),
	})
}

// podFamilies checks only the Service's first IP family. While a cluster moves to dual-stack,
// it is normal for Pods to lack the second one.
func podFamilies(f *facts) []report.Finding {
	families := resolve.Families(f.service)
	if len(families) == 0 || len(families) > 1 && resolve.IsHeadless(f.service) {
		return nil
	}
	lacking := lists.Filter(f.servers, func(pod *corev1.Pod) bool {
		ips := resolve.PodIPs(pod)
		isOfOtherFamily := func(ip string) bool { return resolve.FamilyOf(ip) != families[0] }
		return len(ips) > 0 && lists.Every(ips, isOfOtherFamily)
	})
	if len(lacking) == 0 {
		return nil
	}
	whose := prose.Count(len(lacking), "Pod") + prose.Agree(len(lacking), " has", " have")
	severity := errorIf(f.hasEmptyPort && len(families) == 1)
	return familyMismatch(f, severity, whose, resolve.PodIPs(lacking[0])[0], sample(lacking))
}

func publishedFamily(f *facts) []report.Finding {
	if len(f.endpoints.Published.Slices) == 0 || len(resolve.Families(f.service)) == 0 {
		return nil
	}
	return familyMismatch(f, report.SeverityError, "its hand-written endpoints have",
		f.endpoints.Published.Slices[0].IP, sample(f.endpoints.SliceObjects))
}

func localEndpoints(f *facts) []report.Finding {
	local := ptr.Deref(f.service.Spec.InternalTrafficPolicy, "") == corev1.ServiceInternalTrafficPolicyLocal
	if !local || resolve.IsHeadless(f.service) || f.hasEmptyPort || f.endpoints.Undeployed {
		return nil
	}
	if !f.snap.Need(snapshot.In(kinds.Node, "")) {
		return nil
	}
	covered := map[string]bool{}
	for _, pod := range f.receiving() {
		covered[pod.Spec.NodeName] = true
	}
	for pod, state := range f.states { // a rollout leaves each Node without a Pod for a moment
		if state.Starting || state.Code == report.PodsTerminating {
			covered[pod.Spec.NodeName] = true
		}
	}
	owners := f.namespace.WorkloadsOf(f.servers)
	isUnread := func(w *snapshot.Workload) bool { return w.Ref.Kind == kinds.DaemonSet.Kind && w.Template == nil }
	if slices.ContainsFunc(owners, isUnread) {
		f.snap.Need(snapshot.In(kinds.DaemonSet, f.service.Namespace))
		return nil
	}
	withoutBackend := lists.Filter(snapshot.List[*corev1.Node](f.snap, kinds.Node, ""), func(node *corev1.Node) bool {
		ready := snapshot.NodeCondition(node)
		belongs := func(w *snapshot.Workload) bool { return shouldCover(w, node) }
		return ready != nil && ready.Status == corev1.ConditionTrue && !covered[node.Name] &&
			(len(f.workloads) == 0 || slices.ContainsFunc(f.workloads, belongs))
	})
	if len(withoutBackend) == 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.NoLocalEndpoints, Severity: report.SeverityWarning, Objects: f.with(sample(withoutBackend)...),
		Message: fmt.Sprintf("Clients on %s get no answer: traffic stays on its Node, and there is no backend there.",
			prose.Count(len(withoutBackend), "Node")),
		Facts: []report.Fact{
			findings.Fact("internalTrafficPolicy", "Local"),
			findings.Fact("without a backend", prose.Few(snapshot.Names(withoutBackend))),
		},
		Fix: advice("Run a backend on every Node, with a DaemonSet, or set internalTrafficPolicy to Cluster."),
	})
}

// shouldCover is false for a Node that a DaemonSet's affinity or tolerations exclude.
func shouldCover(w *snapshot.Workload, node *corev1.Node) bool {
	if w.Ref.Kind != kinds.DaemonSet.Kind {
		return true
	}
	suits, err := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: w.Template.Spec}).Match(node)
	keepsPodsOff := func(taint *corev1.Taint) bool {
		// The DaemonSet controller adds a toleration for a cordoned Node.
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && taint.Key != corev1.TaintNodeUnschedulable
	}
	tolerations := w.Template.Spec.Tolerations
	_, isKeptOff := schedulinghelpers.FindMatchingUntoleratedTaint(
		klog.Logger{}, node.Spec.Taints, tolerations, keepsPodsOff, true)
	return err == nil && suits && !isKeptOff
}

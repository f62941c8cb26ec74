package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

func (s *subject) familyMismatch(severity report.Severity, whose, example string, objects []report.Object) []report.Finding {
	want, have := resolve.Families(s.service)[0], resolve.FamilyOf(example)
	return one(report.Finding{
		Code: report.IPFamilyMismatch, Severity: severity, Objects: s.with(objects...),
		Message:  fmt.Sprintf("The Service is %s; %s only %s addresses.", want, whose, have),
		Evidence: []string{fmt.Sprintf("Service: %s %s", want, s.service.Spec.ClusterIP), fmt.Sprintf("backend: %s %s", have, example)},
		Fix:      advice(fmt.Sprintf("Create the Service again with ipFamilies: [%s], since its first family cannot be changed, or give the backends %s addresses.", have, want)),
	})
}

// podFamilies minds only the first family: a dual-stack Service before Pods
// that have just that one is how clusters migrate.
func podFamilies(s *subject) []report.Finding {
	families := resolve.Families(s.service)
	if len(families) == 0 || len(families) > 1 && resolve.IsHeadless(s.service) {
		return nil
	}
	lacking := lists.Filter(s.servers(), func(pod *corev1.Pod) bool {
		ips := resolve.PodIPs(pod)
		return len(ips) > 0 && !slices.ContainsFunc(ips, func(ip string) bool { return resolve.FamilyOf(ip) == families[0] })
	})
	if len(lacking) == 0 {
		return nil
	}
	whose := prose.Count(len(lacking), "Pod") + prose.Agree(len(lacking), " has", " have")
	return s.familyMismatch(impact(s.starved && len(families) == 1), whose, resolve.PodIPs(lacking[0])[0], snapshot.Refs(lacking))
}

func publishedFamily(s *subject) []report.Finding {
	if len(s.Published.Slices) == 0 || len(resolve.Families(s.service)) == 0 {
		return nil
	}
	return s.familyMismatch(report.SeverityError, "its hand-written endpoints have", s.Published.Slices[0].IP, snapshot.Refs(s.SliceObjects))
}

func localEndpoints(s *subject) []report.Finding {
	local := ptr.Deref(s.service.Spec.InternalTrafficPolicy, "") == corev1.ServiceInternalTrafficPolicyLocal
	if !local || resolve.IsHeadless(s.service) || s.starved || s.Undeployed || !s.snap.Need(snapshot.In(kinds.Node, "")) {
		return nil
	}
	covered := map[string]bool{}
	for _, pod := range s.receiving() {
		covered[pod.Spec.NodeName] = true
	}
	for pod, state := range s.states { // a roll leaves each Node bare for a moment
		covered[pod.Spec.NodeName] = covered[pod.Spec.NodeName] || state.Starting || state.Code == report.PodsTerminating
	}
	backers := s.backers()
	owners := s.namespace.WorkloadsOf(s.servers())
	if slices.ContainsFunc(owners, func(w *snapshot.Workload) bool { return w.Ref.Kind == kinds.DaemonSet.Kind && w.Template == nil }) {
		s.snap.Need(snapshot.In(kinds.DaemonSet, s.service.Namespace))
		return nil
	}
	bare := lists.Filter(snapshot.List[*corev1.Node](s.snap, kinds.Node, ""), func(node *corev1.Node) bool {
		ready := snapshot.NodeCondition(node)
		return ready != nil && ready.Status == corev1.ConditionTrue && !covered[node.Name] &&
			(len(backers) == 0 || slices.ContainsFunc(backers, func(w *snapshot.Workload) bool { return shouldCover(w, node) }))
	})
	if len(bare) == 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.NoLocalEndpoints, Severity: report.SeverityWarning, Objects: s.with(snapshot.Refs(bare)...),
		Message:  fmt.Sprintf("Clients on %s get no answer: traffic stays on its Node, and there is no backend there.", prose.Count(len(bare), "Node")),
		Evidence: []string{"internalTrafficPolicy: Local", "without a backend: " + prose.Few(snapshot.Names(bare))},
		Fix:      advice("Run a backend on every Node, with a DaemonSet, or set internalTrafficPolicy to Cluster."),
	})
}

// shouldCover is false for a Node that a DaemonSet was told to keep off.
func shouldCover(w *snapshot.Workload, node *corev1.Node) bool {
	if w.Ref.Kind != kinds.DaemonSet.Kind {
		return true
	}
	suits, err := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: w.Template.Spec}).Match(node)
	_, repelled := schedulinghelpers.FindMatchingUntoleratedTaint(klog.Logger{}, node.Spec.Taints, w.Template.Spec.Tolerations, func(taint *corev1.Taint) bool {
		// The DaemonSet controller adds a toleration for a cordoned Node.
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && taint.Key != corev1.TaintNodeUnschedulable
	}, true)
	return err == nil && suits && !repelled
}

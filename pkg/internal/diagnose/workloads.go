package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/podstate"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// backers returns the workloads whose Pods the Service selects or would select.
// Jobs count only where there is nothing else.
func (s *subject) backers() []*snapshot.Workload {
	all := s.namespace.WorkloadsOf(s.Pods)
	for _, kind := range kinds.Workloads {
		if slices.ContainsFunc(all, func(w *snapshot.Workload) bool { return w.Ref.Kind == kind.Kind && !w.IsBatch() }) {
			s.snap.Want(snapshot.In(kind, s.service.Namespace))
		}
	}
	for _, w := range s.namespace.TemplatesMatching(s.service.Spec.Selector) {
		if !slices.Contains(all, w) {
			all = append(all, w)
		}
	}
	if servers := lists.Filter(all, func(w *snapshot.Workload) bool { return !w.IsBatch() }); len(servers) > 0 {
		all = servers
	}
	return lists.Filter(all, func(w *snapshot.Workload) bool { return w.Template != nil })
}

// missingPods reports the Pods that should exist and do not.
func missingPods(s *subject) []report.Finding {
	backers := s.backers()
	noneActive := !slices.ContainsFunc(s.Pods, snapshot.IsActive)
	if noneActive && len(backers) > 0 && !slices.ContainsFunc(backers, func(w *snapshot.Workload) bool { return w.Wanted > 0 }) {
		return s.scaledToZero(backers)
	}
	var found []report.Finding
	for _, w := range backers {
		if w.IsBatch() && !noneActive || s.Undeployed {
			continue
		}
		if blocker := podstate.Blocker(w); blocker != nil {
			found = append(found, s.orderedStart(w, blocker)...)
		} else if refusal := podstate.Refusal(s.snap, w); refusal != "" || noneActive && w.Wanted > 0 && len(w.Pods) == 0 {
			found = append(found, s.creationFailed(w, refusal, noneActive))
		}
	}
	return found
}

func workloadRefs(workloads []*snapshot.Workload) (refs []report.Object, names []string) {
	for _, w := range workloads {
		refs, names = append(refs, w.Ref), append(names, w.Ref.String())
	}
	return refs, names
}

func (s *subject) scaledToZero(backers []*snapshot.Workload) []report.Finding {
	refs, names := workloadRefs(backers)
	w := backers[0]
	finding := report.Finding{
		Code: report.ScaledToZero, Severity: impact(s.starved), Objects: s.with(refs...),
		Message:  fmt.Sprintf("%s %s scaled to zero.", prose.Few(names), prose.Agree(len(names), "is", "are")),
		Evidence: []string{s.selectorEvidence(), names[0] + ": wants 0 Pods"},
		Fix:      advice("Scale it up, unless it was stopped on purpose."),
	}
	switch {
	case w.IsBatch() && len(s.Pods) > 0:
		return nil // PodsFinished says it better
	case w.IsBatch():
		finding.Message = "Only " + prose.Few(names) + " would make such Pods, and no run is under way."
		finding.Fix = advice("A Job's Pods end. Select a workload that keeps running.")
	case w.Ref.Kind == kinds.DaemonSet.Kind:
		finding.Message = names[0] + " wants no Pods: no Node suits it."
		finding.Evidence = append(finding.Evidence, "its nodeSelector: "+prose.Labels(w.Template.Spec.NodeSelector))
		finding.Fix = advice("Label a Node for it, or check its affinity and tolerations.")
	case s.isIdle():
		s.verdict, finding.Severity, finding.Fix = report.StatusIdle, report.SeverityInfo, nil
		finding.Message = s.autoscalerOf(w) + " holds " + prose.Few(names) + " at zero until it is needed."
	case s.owned != nil:
		finding.Fix = advice("Raise its count in " + s.owned.Owner.String() + ", unless it was stopped on purpose.")
	}
	return one(finding)
}

// isIdle reports whether autoscalers hold everything behind the Service at zero.
func (s *subject) isIdle() bool {
	backers := s.backers()
	return len(backers) > 0 && !slices.ContainsFunc(backers, func(w *snapshot.Workload) bool { return w.Wanted > 0 || s.autoscalerOf(w) == "" })
}

func (s *subject) autoscalerOf(w *snapshot.Workload) string {
	marks := slices.Concat(slices.Collect(maps.Keys(w.OwnLabels())), slices.Collect(maps.Keys(w.TemplateLabels())), slices.Collect(maps.Keys(s.service.Labels)))
	if w.Object != nil {
		marks = slices.AppendSeq(marks, maps.Keys(w.Object.GetAnnotations()))
	}
	marked := func(domain string) bool { return strings.Contains(strings.Join(marks, " "), domain) }
	if marked("knative.dev/") {
		return "Knative"
	}
	s.snap.Want(snapshot.In(kinds.ScaledObject, w.Ref.Namespace))
	rests := marked("keda.sh/")
	for _, scaler := range snapshot.List[*unstructured.Unstructured](s.snap, kinds.ScaledObject, w.Ref.Namespace) {
		kind := cmp.Or(snapshot.Text(scaler.Object, "spec", "scaleTargetRef", "kind"), kinds.Deployment.Kind)
		if kind == w.Ref.Kind && snapshot.Text(scaler.Object, "spec", "scaleTargetRef", "name") == w.Ref.Name {
			// With a floor above zero, KEDA is not what stopped the workload, unless it was told to.
			floor, _ := snapshot.Field(scaler.Object, "spec", "minReplicaCount").(int64)
			rests = floor == 0 || snapshot.Field(scaler.Object, "spec", "idleReplicaCount") != nil || scaler.GetAnnotations()["autoscaling.keda.sh/paused-replicas"] == "0"
		}
	}
	if rests {
		return "KEDA"
	}
	return ""
}

func (s *subject) creationFailed(w *snapshot.Workload, refusal string, noneActive bool) report.Finding {
	count := fmt.Sprintf("%s wants %s and has %d", w.Ref, prose.Count(w.Wanted, "Pod"), podstate.Existing(w))
	finding := report.Finding{
		Code: report.PodCreationFailed, Severity: impact(s.starved && noneActive), Objects: s.with(w.Ref),
		Message: count + ": the API server refuses them.", Evidence: []string{"refusal: " + refusal},
		Fix: &report.Fix{Summary: "Remove the cause of the refusal. The controller then tries again.", InvestigateLine: s.commands.On("describe", w.Ref)},
	}
	if refusal == "" {
		finding.Message, finding.Evidence = count+".", []string{"refusal: none on record; Events expire after about an hour"}
		finding.Fix.Summary = "Unless it is brand new, check quotas, admission webhooks, and that kube-controller-manager runs."
	}
	return finding
}

func (s *subject) orderedStart(w *snapshot.Workload, blocker *corev1.Pod) []report.Finding {
	state, selected := s.states[blocker]
	if !selected {
		return nil
	}
	finding := report.Finding{
		Code: report.OrderedStartBlocked, Severity: impact(s.starved), Objects: s.with(w.Ref, snapshot.Ref(blocker)),
		Message:  fmt.Sprintf("%s has %d of %d Pods, and makes no more until %s is ready.", w.Ref, len(w.Pods), w.Wanted, blocker.Name),
		Evidence: []string{"podManagementPolicy: OrderedReady"},
		Fix:      advice("Mend that Pod. If the Pods need each other to get ready, create the StatefulSet again with podManagementPolicy: Parallel."),
	}
	if state.Starting && !s.starved {
		finding.Severity, finding.Fix = report.SeverityInfo, nil
	}
	return one(finding)
}

func governingService(s *subject) []report.Finding {
	if !resolve.IsHeadless(s.service) {
		return nil
	}
	var found []report.Finding
	for _, w := range s.backers() {
		set, ok := w.Object.(*appsv1.StatefulSet)
		if !ok || set.Spec.ServiceName == "" || s.serviceExists(set.Spec.ServiceName) {
			continue
		}
		name, selector := set.Spec.ServiceName, w.Selector
		if len(selector) == 0 {
			selector = s.service.Spec.Selector
		}
		found = append(found, report.Finding{
			Code: report.GoverningServiceMismatch, Severity: report.SeverityWarning, Objects: s.with(w.Ref),
			Message: fmt.Sprintf("The serviceName of %s is %s, and there is no such Service, so its Pods have no DNS names.", w.Ref, name),
			Evidence: []string{
				w.Ref.String() + ": serviceName " + name,
				fmt.Sprintf("does not resolve: %s-0.%s.%s.svc", set.Name, s.service.Name, set.Namespace),
			},
			Fix: s.createService(fmt.Sprintf("serviceName cannot be changed, so create the headless Service %s; Pods are then %s-0.%s and so on.", name, set.Name, name), name,
				corev1.ServiceSpec{
					ClusterIP: corev1.ClusterIPNone, Selector: selector, Ports: s.service.Spec.Ports,
					PublishNotReadyAddresses: s.service.Spec.PublishNotReadyAddresses, IPFamilies: s.onlyIfIPv6(),
				}),
		})
	}
	return found
}

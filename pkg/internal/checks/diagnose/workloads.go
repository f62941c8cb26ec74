package diagnose

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// missingPods reports the Pods that should exist and do not.
func missingPods(f *facts) []report.Finding {
	if wantsNoPods(f) {
		return scaledToZero(f)
	}
	noneActive := !slices.ContainsFunc(f.pods, snapshot.IsActive)
	var found []report.Finding
	for _, w := range f.workloads {
		if w.IsBatch() && !noneActive || f.endpoints.Undeployed {
			continue
		}
		if blocker := podstate.Blocker(w); blocker != nil {
			found = append(found, orderedStart(f, w, blocker)...)
			continue
		}
		refusal := podstate.Refusal(f.snap, w)
		if _, own := refusedByItself(f, w, refusal); own && w == f.workloads[0] { // webhookBlocksItself says more
			continue
		}
		if refusal != "" || noneActive && w.Wanted > 0 && len(w.Pods) == 0 {
			finding := creationFailed(f, w, refusal, noneActive)
			explainByWebhook(f, &finding, w, refusal)
			if refusal != "" {
				explainRefusalByRollout(f, w, &finding)
			}
			found = append(found, finding)
		}
	}
	return found
}

func creationFailed(f *facts, w *snapshot.Workload, refusal string, noneActive bool) report.Finding {
	count := fmt.Sprintf("%s wants %s and has %d", w.Ref, prose.Count(w.Wanted, "Pod"), podstate.Existing(w))
	message := count + ": the API server refuses them."
	if podstate.Existing(w) >= w.Wanted {
		message = fmt.Sprintf("The API server refuses the new Pods of %s.", w.Ref)
	}
	summary := podstate.RefusalAdvice
	outlook := podstate.OutlookOfRefusal(refusal)
	if refusal == "" {
		message = count + "."
		refusal = "none on record; Events expire after about an hour"
		summary = "Unless it was just created, check quotas, admission webhooks, and that kube-controller-manager runs."
	}
	return report.Finding{
		Code: report.PodCreationFailed, Severity: errorIf(f.hasEmptyPort && noneActive), Objects: f.with(w.Ref),
		Message: message, Outlook: outlook,
		Facts: []report.Fact{findings.Fact("refusal", refusal)},
		Fix:   &report.Fix{Summary: summary, InvestigateLine: f.commands.On("describe", w.Ref)},
	}
}

func orderedStart(f *facts, w *snapshot.Workload, blocker *corev1.Pod) []report.Finding {
	state, selected := f.states[blocker]
	if !selected {
		return nil
	}
	finding := report.Finding{
		Code: report.OrderedStartBlocked, Severity: errorIf(f.hasEmptyPort),
		Objects: f.with(w.Ref, snapshot.Ref(blocker)),
		Message: fmt.Sprintf("%s has %d of %d Pods, and makes no more until %s is ready.",
			w.Ref, len(w.Pods), w.Wanted, blocker.Name),
		Facts: []report.Fact{findings.Fact("podManagementPolicy", "OrderedReady")},
		Fix: advice("Fix that Pod. If the Pods need each other to get ready, " +
			"create the StatefulSet again with podManagementPolicy: Parallel."),
	}
	if state.Outlook == report.OutlookPassing {
		finding.Outlook = report.OutlookPassing
	}
	if state.Starting && !f.hasEmptyPort {
		finding.Severity, finding.Fix = report.SeverityInfo, nil
	}
	return one(finding)
}

func governingService(f *facts) []report.Finding {
	if !resolve.IsHeadless(f.service) {
		return nil
	}
	var found []report.Finding
	for _, w := range f.workloads {
		set, ok := w.Object.(*appsv1.StatefulSet)
		if !ok || set.Spec.ServiceName == "" || f.hasService(set.Spec.ServiceName) {
			continue
		}
		name := set.Spec.ServiceName
		spec := corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone, Selector: w.Selector, Ports: f.service.Spec.Ports,
			PublishNotReadyAddresses: f.service.Spec.PublishNotReadyAddresses, IPFamilies: onlyIfIPv6(f.service),
		}
		if len(spec.Selector) == 0 {
			spec.Selector = f.service.Spec.Selector
		}
		summary := fmt.Sprintf("serviceName cannot be changed, so create the headless Service %s; "+
			"Pods are then %s-0.%s and so on.", name, set.Name, name)
		found = append(found, report.Finding{
			Code: report.GoverningServiceMismatch, Severity: report.SeverityWarning, Objects: f.with(w.Ref),
			Message: fmt.Sprintf("The serviceName of %s is %s, and there is no such Service, "+
				"so its Pods have no DNS names.", w.Ref, name),
			Facts: []report.Fact{
				findings.Fact(w.Ref.String(), "serviceName "+name),
				findings.Factf("does not resolve", "%s-0.%s.%s.svc", set.Name, f.service.Name, set.Namespace),
			},
			Fix: createService(f, summary, name, spec),
		})
	}
	return found
}

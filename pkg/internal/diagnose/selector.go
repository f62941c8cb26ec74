package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// unmatchedSelector explains a selector that finds no Pod that could ever serve.
func unmatchedSelector(s *subject) []report.Finding {
	if slices.ContainsFunc(s.Pods, func(pod *corev1.Pod) bool { return !isJobPod(pod) || !snapshot.IsFinished(pod) }) {
		return nil
	}
	for _, kind := range kinds.Workloads {
		s.snap.Want(snapshot.In(kind, s.service.Namespace)) // an unread kind only narrows the search
	}
	templates := s.namespace.TemplatesMatching(s.service.Spec.Selector)
	if slices.ContainsFunc(templates, func(w *snapshot.Workload) bool {
		return !w.IsBatch() && !slices.ContainsFunc(w.Pods, snapshot.IsActive)
	}) {
		return nil // the selector is right, and missingPods says where the Pods are
	}
	for _, explain := range []check{awaitsOperator, noNodeWithRole, labelsOnWorkloadOnly, selectorMismatch} {
		if found := explain(s); len(found) > 0 || s.verdict != "" {
			return found
		}
	}
	if len(s.Pods) > 0 || len(templates) > 0 || s.unpredictable() { // only Jobs match, and they have run
		return nil
	}
	if found := podsInOtherNamespace(s); len(found) > 0 {
		return found
	}
	return noMatchingPods(s)
}

func (s *subject) selectorEvidence() string {
	return fmt.Sprintf("selector: %s; matches %d of %s", prose.Labels(s.service.Spec.Selector), len(s.Pods), prose.Count(len(s.namespace.Pods), "Pod"))
}

// podSummary says how many Pods a workload has, and how many of them are ready.
func podSummary(pods []*corev1.Pod) string {
	active := lists.Filter(pods, snapshot.IsActive)
	ready := len(lists.Filter(active, snapshot.IsReady))
	count := prose.Count(len(active), "Pod")
	switch {
	case len(active) == 0:
		return "no Pods"
	case ready == 0:
		return count + ", none ready"
	case ready < len(active):
		return fmt.Sprintf("%s, %d ready", count, ready)
	case ready == 1:
		return count + ", ready"
	case ready == 2:
		return count + ", both ready"
	}
	return count + ", all ready"
}

func selectorMismatch(s *subject) []report.Finding {
	misses, crowded := s.nearMisses()
	if len(misses) == 0 {
		return nil
	}
	best := misses[0]
	if s.Undeployed && s.mayBeLabelledLater(best) {
		return nil
	}
	rivals := lists.Filter(misses, func(miss nearMiss) bool { return miss.cost <= best.cost+1 })
	finding := report.Finding{
		Code: report.SelectorMismatch, Severity: impact(s.starved), Message: best.message(),
		Evidence: []string{s.selectorEvidence()}, Objects: s.with(),
	}
	for _, miss := range rivals[:min(3, len(rivals))] {
		finding.Evidence = append(finding.Evidence, miss.evidence(s.service.Spec.Selector))
		finding.Objects = append(finding.Objects, miss.workload.Ref)
	}
	objection := s.objection(best)
	switch {
	case objection != "":
		finding.Fix = advice(objection)
	case len(rivals) > 1 || crowded:
		finding.Fix = advice("Several workloads are about as close. Correct the selector for the one that is meant.")
	default:
		finding.Fix = s.patchSelector("Select "+application(best.workload)+".", best.mended(s.service.Spec.Selector))
	}
	if finding.Fix.Patch == nil && s.Undeployed && s.unpredictable() {
		return nil
	}
	return one(finding)
}

func (miss nearMiss) message() string {
	var wanted, had, lacked []string
	for _, g := range miss.gaps {
		wanted = append(wanted, g.key+"="+g.value)
		if g.haveKey == "" {
			lacked = append(lacked, g.key)
		} else {
			had = append(had, g.haveKey+"="+g.haveValue)
		}
	}
	var clauses []string
	if len(had) > 0 {
		clauses = append(clauses, "say "+prose.List(had))
	}
	if len(lacked) > 0 {
		clauses = append(clauses, "have no label "+strings.Join(lacked, " or "))
	}
	return fmt.Sprintf("The selector says %s; the Pods %s.", prose.List(wanted), strings.Join(clauses, ", and "))
}

// evidence shows the candidate's side of the labels that the selector is about.
func (miss nearMiss) evidence(selector map[string]string) string {
	shown := maps.Clone(miss.labels)
	maps.DeleteFunc(shown, func(key, _ string) bool {
		_, asked := selector[key]
		return !asked && !slices.ContainsFunc(miss.gaps, func(g gap) bool { return g.haveKey == key })
	})
	return fmt.Sprintf("%s: %s; %s", miss.workload.Ref, prose.Labels(shown), podSummary(miss.workload.Pods))
}

func labelsOnWorkloadOnly(s *subject) []report.Finding {
	selector := s.service.Spec.Selector
	labelled := lists.Filter(s.namespace.WorkloadsLabelled(selector), func(w *snapshot.Workload) bool {
		return !w.IsBatch() && !snapshot.Matches(selector, w.TemplateLabels())
	})
	if len(labelled) == 0 {
		return nil
	}
	w, sure := s.meantAmong(labelled)
	if w == nil {
		return nil
	}
	missing, mended := map[string]string{}, map[string]string{}
	for key, value := range selector {
		if w.Template.Labels[key] == value {
			mended[key] = value
		} else {
			missing[key] = value
			sure = sure && !tellsPeersApart(key, value) && !setAtRunTime(w, key)
		}
	}
	for key, value := range w.Selector {
		if !changesWithRelease(key, value) {
			mended[key] = value
		}
	}
	fix := advice("Select the labels of the Pod template, or add " + prose.Labels(missing) + " to it, which restarts the Pods.")
	if sure && s.overreach(w, mended) == "" {
		fix = s.patchSelector("Select the Pods of "+w.Ref.String()+" by their own labels.", mended)
	}
	return one(report.Finding{
		Code: report.LabelsOnWorkloadOnly, Severity: impact(s.starved), Objects: s.with(w.Ref), Fix: fix,
		Message: fmt.Sprintf("%s is on %s itself, not on its Pods.", prose.Labels(missing), w.Ref),
		Evidence: []string{
			s.selectorEvidence(), fmt.Sprintf("%s: %s", w.Ref, prose.Labels(w.OwnLabels())),
			fmt.Sprintf("its Pod template: %s; %s", prose.Labels(w.Template.Labels), podSummary(w.Pods)),
		},
	})
}

// meantAmong picks from the workloads that wear the selector's labels, or returns nil if none is likely meant.
func (s *subject) meantAmong(labelled []*snapshot.Workload) (w *snapshot.Workload, sure bool) {
	if named := lists.Filter(labelled, s.namedAfter); len(named) == 1 {
		return named[0], true
	}
	if misses, _ := s.nearMisses(); s.selectsOnlySharedLabels() || len(misses) > 0 && misses[0].sameName {
		return nil, false
	}
	w = labelled[0]
	return w, len(labelled) == 1 && s.couldServe(candidate{w, w.Template.Labels, &w.Template.Spec}, s.service.Spec.Selector) && !s.hasOwnService(w)
}

// selectsOnlySharedLabels is true for a selector that every workload of a team would match.
func (s *subject) selectsOnlySharedLabels() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(s.service.Spec.Selector)), func(key string) bool { return !sharedKeys[keyName(key)] })
}

func podsInOtherNamespace(s *subject) []report.Finding {
	selector := s.service.Spec.Selector
	if s.selectsOnlySharedLabels() {
		return nil
	}
	s.snap.Want(snapshot.Scope{Kind: kinds.Pod, Selector: labels.Set(selector).String()})
	pods := lists.Filter(s.snap.Namespace("").PodsMatching(selector), snapshot.IsActive)
	byNamespace := map[string][]*corev1.Pod{}
	for _, pod := range pods {
		byNamespace[pod.Namespace] = append(byNamespace[pod.Namespace], pod)
	}
	namespaces := slices.Sorted(maps.Keys(byNamespace))
	if len(namespaces) == 0 {
		return nil
	}
	evidence := []string{s.selectorEvidence()}
	for _, namespace := range namespaces[:min(3, len(namespaces))] {
		evidence = append(evidence, fmt.Sprintf("in %s: %s", namespace, podSummary(byNamespace[namespace])))
	}
	return one(report.Finding{
		Code: report.PodsInOtherNamespace, Severity: impact(s.starved), Evidence: evidence, Objects: s.with(snapshot.Refs(pods)...),
		Message: fmt.Sprintf("The Pods that match are in %s, and a Service selects only in its own namespace.", prose.Few(namespaces)),
		Fix:     advice("Deploy the workload in " + s.service.Namespace + ", or create the Service beside the Pods."),
	})
}

func noMatchingPods(s *subject) []report.Finding {
	finding := report.Finding{
		Code: report.NoMatchingPods, Severity: impact(s.starved), Message: "No Pod matches the selector, and no workload is close.",
		Evidence: []string{s.selectorEvidence()}, Objects: s.with(),
		Fix: advice("Deploy the workload, or delete the Service if it is left over."),
	}
	candidates, _ := s.candidatesIn(s.namespace).near(s.service)
	if i := slices.IndexFunc(candidates, func(c candidate) bool { return s.namedAfter(c.workload) }); i >= 0 {
		namesake := candidates[i].workload
		shown := maps.Clone(candidates[i].labels)
		maps.DeleteFunc(shown, func(key, value string) bool { return changesWithRelease(key, value) || podKeys[keyName(key)] })
		finding.Message = "No Pod matches the selector. " + namesake.Ref.String() + " has the Service's name, but other labels."
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("%s: %s; %s", namesake.Ref, prose.Labels(shown), podSummary(namesake.Pods)))
		finding.Fix = advice("If that is the workload, select its labels. Otherwise deploy the one that is missing.")
	}
	return one(finding)
}

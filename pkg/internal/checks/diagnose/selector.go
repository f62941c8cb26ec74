package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// unmatchedSelector explains a selector that finds no Pod that could ever serve.
func unmatchedSelector(f *facts) []report.Finding {
	if !f.unmatched {
		return nil
	}
	found := firstOf(f,
		waitsForOperator, noNodeWithRole, overriddenSelector, missingOrdinal, labelsOnWorkloadOnly, selectorMismatch)
	onlyJobsMatch := len(f.pods) > 0 || len(f.workloads) > 0
	if len(found) > 0 || onlyJobsMatch {
		return found
	}
	return firstOf(f, podsInOtherNamespace, noMatchingPods)
}

// missingOrdinal explains a selector for one Pod of a StatefulSet, which the StatefulSet does not have.
func missingOrdinal(f *facts) []report.Finding {
	others := maps.Clone(f.service.Spec.Selector)
	name := others[appsv1.StatefulSetPodNameLabel]
	delete(others, appsv1.StatefulSetPodNameLabel)
	w := f.namespace.Workload(kinds.StatefulSet.Kind, name[:max(0, strings.LastIndex(name, "-"))])
	if w == nil || w.Template == nil || !snapshot.Matches(others, w.Template.Labels) && len(others) > 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.NoMatchingPods, Severity: errorIf(f.hasEmptyPort), Objects: f.with(w.Ref),
		Message: fmt.Sprintf("The selector asks for Pod %s, which %s does not have.", name, w.Ref),
		Facts: []report.Fact{
			selectorFact(f),
			findings.Factf(w.Ref.String(), "wants %s; has %s",
				prose.Count(w.Wanted, "Pod"), cmp.Or(prose.Few(snapshot.Names(w.Pods)), "none")),
		},
		Fix: &report.Fix{
			Summary: "If the StatefulSet was scaled down, scale it up again, or select the Pod that has taken over. " +
				"Otherwise find out why it does not create the Pod.",
			InvestigateLine: f.commands.On("describe", w.Ref),
		},
	})
}

func selectorMismatch(f *facts) []report.Finding {
	if len(f.neighbors.Misses) == 0 || f.doubt.kind == labeledLater {
		return nil
	}
	best := f.neighbors.Misses[0]
	selector, objection := f.match.Correction(f.neighbors)
	if selector == nil && f.doubt.kind != noDoubt {
		return nil
	}
	finding := report.Finding{
		Code: report.SelectorMismatch, Severity: errorIf(f.hasEmptyPort), Message: mismatchMessage(best),
		Facts: []report.Fact{selectorFact(f)}, Objects: f.with(), Fix: advice(objection),
	}
	for _, miss := range lists.First(f.neighbors.Closest(), 3) {
		finding.Facts = append(finding.Facts, nearMissFact(miss, f.service.Spec.Selector))
		finding.Objects = append(finding.Objects, miss.Workload.Ref)
	}
	if selector != nil {
		summary := "Select " + nearmiss.Application(best.Workload) + "."
		finding.Fix = cmp.Or(patchSelectorAndScheme(f, summary, selector), patchSelector(f, summary, selector))
	}
	return one(finding)
}

func mismatchMessage(miss nearmiss.NearMiss) string {
	var wanted, had, lacked []string
	for _, gap := range miss.Gaps {
		wanted = append(wanted, gap.Key+"="+gap.Value)
		if gap.HaveKey == "" {
			lacked = append(lacked, gap.Key)
		} else {
			had = append(had, gap.HaveKey+"="+gap.HaveValue)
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

// nearMissFact shows the candidate's side of the labels that the selector is about.
func nearMissFact(miss nearmiss.NearMiss, selector map[string]string) report.Fact {
	shown := maps.Clone(miss.Labels)
	maps.DeleteFunc(shown, func(key, _ string) bool {
		_, asked := selector[key]
		return !asked
	})
	for _, gap := range miss.Gaps {
		if gap.HaveKey != "" {
			shown[gap.HaveKey] = gap.HaveValue
		}
	}
	return workloadFact(miss.Workload, shown)
}

func labelsOnWorkloadOnly(f *facts) []report.Finding {
	found := f.match.Mislabeled(f.neighbors)
	if found == nil {
		return nil
	}
	w, missing := found.Workload, prose.Labels(found.Missing)
	fix := advice("Select the labels of the Pod template, or add " + missing + " to it, which restarts the Pods.")
	if found.Selector != nil {
		fix = patchSelector(f, "Select the Pods of "+w.Ref.String()+" by their own labels.", found.Selector)
	}
	return one(report.Finding{
		Code: report.LabelsOnWorkloadOnly, Severity: errorIf(f.hasEmptyPort), Objects: f.with(w.Ref), Fix: fix,
		Message: fmt.Sprintf("%s is on %s itself, not on its Pods.", missing, w.Ref),
		Facts: []report.Fact{
			selectorFact(f),
			findings.Fact(w.Ref.String(), prose.Labels(w.OwnLabels())),
			findings.Factf("its Pod template", "%s; %s", prose.Labels(w.Template.Labels), podSummary(w.Pods)),
		},
	})
}

// podsElsewhere are the Pods of the whole cluster that one selector matches.
type podsElsewhere struct {
	namespaces  []string
	byNamespace map[string][]*corev1.Pod
}

func searchAllNamespaces(f *facts) podsElsewhere {
	selector := labels.Set(f.service.Spec.Selector)
	// Many tenants have the same selector, so the search is done once for each.
	return once(f.Checker, selector.String(), func() podsElsewhere {
		f.snap.Want(snapshot.Scope{Kind: kinds.Pod, Selector: selector.String()})
		byNamespace := map[string][]*corev1.Pod{}
		for _, pod := range lists.Filter(f.snap.Namespace("").PodsMatching(selector), snapshot.IsActive) {
			byNamespace[pod.Namespace] = append(byNamespace[pod.Namespace], pod)
		}
		return podsElsewhere{slices.Sorted(maps.Keys(byNamespace)), byNamespace}
	})
}

// withoutOwnService leaves out the namespaces that have a Service of this name too. Their Pods are another
// installation of the application, and this Service was not meant for them.
func withoutOwnService(f *facts, namespaces []string) []string {
	if len(namespaces) == 0 {
		return nil
	}
	name := f.service.Name
	f.snap.Try(snapshot.Scope{Kind: kinds.Service, Name: name})
	return once(f.Checker, name+" "+prose.Labels(f.service.Spec.Selector), func() []string {
		return lists.Filter(namespaces, func(namespace string) bool { return f.snap.Service(namespace, name) == nil })
	})
}

func podsInOtherNamespace(f *facts) []report.Finding {
	mayAppearHere := f.doubt.kind == labeledLater || f.doubt.kind == madeByOperator
	if mayAppearHere || nearmiss.OnlySharedLabels(f.service.Spec.Selector) {
		return nil
	}
	found := searchAllNamespaces(f)
	found.namespaces = withoutOwnService(f, found.namespaces)
	if len(found.namespaces) == 0 {
		return nil
	}
	finding := report.Finding{
		Code: report.PodsInOtherNamespace, Severity: errorIf(f.hasEmptyPort),
		Message: fmt.Sprintf("The Pods that match are in %s, and a Service selects only in its own namespace.",
			prose.Few(found.namespaces)),
		Facts: []report.Fact{selectorFact(f)}, Objects: f.with(),
		Fix: advice("Deploy the workload in " + f.service.Namespace + ", or create the Service beside the Pods."),
	}
	if f.doubt.kind == namespaceNotSet {
		finding.Severity = report.SeverityWarning
		finding.Fix = advice("Set metadata.namespace in both manifests, or pass the -n that you apply them with.")
	}
	for _, namespace := range lists.First(found.namespaces, 4) {
		pods := found.byNamespace[namespace]
		finding.Facts = append(finding.Facts, findings.Fact("in "+namespace, podSummary(pods)))
		finding.Objects = append(finding.Objects, sample(pods)...)
	}
	return one(finding)
}

func noMatchingPods(f *facts) []report.Finding {
	if f.doubt.kind != noDoubt {
		return nil
	}
	finding := report.Finding{
		Code: report.NoMatchingPods, Severity: errorIf(f.hasEmptyPort),
		Message: "No Pod matches the selector, and no workload is close.",
		Facts:   []report.Fact{selectorFact(f)}, Objects: f.with(),
		Fix: advice("Deploy the workload, or delete the Service if it is left over."),
	}
	if namesake := f.neighbors.SameName; namesake != nil {
		w := namesake.Workload
		finding.Message = "No Pod matches the selector. " + w.Ref.String() +
			" has the Service's name, but other labels."
		finding.Facts = append(finding.Facts, workloadFact(w, traits.LastingLabels(namesake.Labels)))
		finding.Fix = advice("If that is the workload, select its labels. Otherwise deploy the one that is missing.")
	}
	return one(finding)
}

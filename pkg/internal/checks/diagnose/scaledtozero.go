package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file is about workloads that want no Pods, and whether anything will start them.

// scaler describes the autoscaler of a workload that has no replicas.
type scaler struct {
	name string
	// startsPods is true if it starts Pods when they are needed.
	startsPods bool
	// pausedBy is the annotation that keeps it from doing so.
	pausedBy string
	// failure is the reason in its Ready condition, if that is False.
	failure string
}

func wantsNoPods(f *facts) bool {
	return len(f.workloads) > 0 && !slices.ContainsFunc(f.pods, snapshot.IsActive) &&
		lists.Every(f.workloads, func(w *snapshot.Workload) bool { return w.Wanted == 0 })
}

// isIdleAtZero reports whether everything behind the Service is at zero on purpose, as under an autoscaler.
func isIdleAtZero(f *facts) bool {
	return wantsNoPods(f) && lists.Every(f.workloads, func(w *snapshot.Workload) bool {
		return !w.IsBatch() && w.Ref.Kind != kinds.DaemonSet.Kind &&
			(scalerOf(f, w).startsPods || namesEmptyNodeSet(f))
	})
}

func scalerOf(f *facts, w *snapshot.Workload) scaler {
	if isMarkedBy("knative.dev/", f, w) {
		return scaler{name: "Knative", startsPods: true}
	}
	if id, ofECK := eck.Identify(w.Ref.Namespace, w.TemplateLabels()); ofECK && id.Product == eck.Elasticsearch {
		resource := eck.Read(f.snap, id)
		startsPods := resource != nil && resource.ScalesFromZero(f.snap, w.Ref.Name)
		return scaler{name: "ECK's autoscaler", startsPods: startsPods}
	}
	if object := scaling(f, w, kinds.ScaledObject); object != nil {
		return kedaScaler(object)
	}
	if isMarkedBy("keda.sh/", f, w) {
		return scaler{name: "KEDA", startsPods: true}
	}
	if object := scaling(f, w, kinds.HorizontalPodAutoscaler); object != nil {
		return scaler{name: snapshot.Ref(object).String(), startsPods: scalesFromZero(object)}
	}
	return scaler{}
}

// scaling returns the autoscaler of a kind that has a workload as its target, or nil.
func scaling(f *facts, w *snapshot.Workload, kind kinds.Kind) *unstructured.Unstructured {
	type byTarget map[report.Object]*unstructured.Unstructured
	namespace := w.Ref.Namespace
	f.snap.Want(snapshot.In(kind, namespace))
	autoscalers := once(f.Checker, namespace+"/"+kind.Kind, func() byTarget {
		found := byTarget{}
		for _, object := range slices.Backward(snapshot.List[*unstructured.Unstructured](f.snap, kind, namespace)) {
			target, _ := snapshot.Field(object.Object, "spec", "scaleTargetRef").(map[string]any)
			targetKind := cmp.Or(snapshot.Text(target, "kind"), kinds.Deployment.Kind)
			found[report.Object{Kind: targetKind, Name: snapshot.Text(target, "name")}] = object
		}
		return found
	})
	return autoscalers[report.Object{Kind: w.Ref.Kind, Name: w.Ref.Name}]
}

// scalesFromZero is false for an HPA with minReplicas above zero, and for one that is not active
// because someone else set the workload to zero, or because it has no metrics.
func scalesFromZero(hpa *unstructured.Unstructured) bool {
	return whyFalse(hpa, "ScalingActive") == "" && snapshot.Field(hpa.Object, "spec", "minReplicas") == int64(0)
}

// whyFalse returns the reason of an autoscaler's condition, or "" unless that condition is False.
func whyFalse(autoscaler *unstructured.Unstructured, conditionType string) string {
	for _, condition := range snapshot.Maps(autoscaler.Object, "status", "conditions") {
		if condition["type"] == conditionType && condition["status"] == "False" {
			return cmp.Or(snapshot.Text(condition, "reason"), "no reason is given")
		}
	}
	return ""
}

// kedaPauses are the annotations, with their values, under which KEDA starts no Pod.
var kedaPauses = [][2]string{
	{"autoscaling.keda.sh/paused", "true"},
	{"autoscaling.keda.sh/paused-replicas", "0"},
	{"autoscaling.keda.sh/paused-scale-out", "true"},
}

func kedaScaler(object *unstructured.Unstructured) scaler {
	for _, pause := range kedaPauses {
		if strings.EqualFold(object.GetAnnotations()[pause[0]], pause[1]) {
			return scaler{name: snapshot.Ref(object).String(), pausedBy: pause[0] + "=" + pause[1]}
		}
	}
	if failure := whyFalse(object, "Ready"); failure != "" {
		return scaler{name: snapshot.Ref(object).String(), failure: failure}
	}
	// With a minimum above zero, KEDA is not what stopped the workload.
	floor, _ := snapshot.Field(object.Object, "spec", "minReplicaCount").(int64)
	idles := snapshot.Field(object.Object, "spec", "idleReplicaCount") != nil
	return scaler{name: "KEDA", startsPods: floor == 0 || idles}
}

// isMarkedBy reports whether the workload or the Service has a label or an annotation of a domain.
func isMarkedBy(domain string, f *facts, w *snapshot.Workload) bool {
	marks := []map[string]string{w.OwnLabels(), w.TemplateLabels(), f.service.Labels}
	if w.Object != nil {
		marks = append(marks, w.Object.GetAnnotations())
	}
	for _, set := range marks {
		for key := range set {
			if strings.Contains(key, domain) {
				return true
			}
		}
	}
	return false
}

func holdsAutoscalers(f *facts) bool {
	if f.owned != nil {
		return f.snap.Holds(kinds.ElasticsearchAutoscaler, "spec.policies")
	}
	return f.snap.Holds(kinds.HorizontalPodAutoscaler, "spec.minReplicas")
}

func scaledToZero(f *facts) []report.Finding {
	if found := nodeSetHeldAtZero(f); len(found) > 0 {
		return found
	}
	refs := workloadRefs(f.workloads)
	names, w := fewOf(refs), f.workloads[0]
	finding := report.Finding{
		Code: report.ScaledToZero, Severity: errorIf(f.hasEmptyPort), Objects: f.with(refs...),
		Message: fmt.Sprintf("%s %s scaled to zero.", names, prose.Agree(len(refs), "is", "are")),
		Facts:   []report.Fact{selectorFact(f), findings.Fact(w.Ref.String(), "wants 0 Pods")},
		Fix:     advice("Scale it up, unless it was stopped on purpose."),
	}
	switch {
	case w.IsBatch() && len(f.pods) > 0:
		return nil // PodsFinished says it better
	case w.IsBatch():
		finding.Message = "Only " + names + " would make such Pods, and none is running now."
		finding.Fix = advice("A Job's Pods end. Select a workload that keeps running.")
	case w.Ref.Kind == kinds.DaemonSet.Kind:
		finding.Message = w.Ref.String() + " wants no Pods: no Node matches it."
		nodeSelector := prose.Labels(w.Template.Spec.NodeSelector)
		finding.Facts = append(finding.Facts, findings.Fact("its nodeSelector", nodeSelector))
		finding.Fix = advice("Label a Node for it, or check its affinity and tolerations.")
	case f.idle && !scalerOf(f, w).startsPods:
		finding.Severity, finding.Fix = report.SeverityInfo, nil
		finding.Message = "The node set has the count 0, so there are no Pods to give names to."
	case f.idle:
		finding.Severity, finding.Fix = report.SeverityInfo, nil
		finding.Message = scalerOf(f, w).name + " holds " + names + " at zero until it is needed."
	case f.owned != nil:
		finding.Fix = advice("Raise its count in " + f.owned.Owner.String() + ", unless it was stopped on purpose.")
	case scalerOf(f, w).pausedBy != "":
		paused := scalerOf(f, w)
		finding.Message += " Its autoscaler is paused, so nothing will start it."
		finding.Facts = append(finding.Facts, findings.Fact(paused.name, paused.pausedBy))
		finding.Fix = advice("Find out who paused " + paused.name + " and why, then remove the annotation.")
	case scalerOf(f, w).failure != "":
		failing := scalerOf(f, w)
		finding.Message += " Its autoscaler is not ready, so nothing will start it."
		finding.Facts = append(finding.Facts, findings.Fact(failing.name, "not ready: "+failing.failure))
		finding.Fix = advice("Fix the triggers of " + failing.name + ", or what they connect to.")
	case len(f.workloads) == 1:
		if other, found := f.findNeighbors().OtherRelease(); found {
			// There is no command, because a release that was replaced may harm the data of the new one.
			finding.Facts = append(finding.Facts, nearMissFact(other, f.service.Spec.Selector))
			finding.Fix = advice(fmt.Sprintf(
				"If %s has replaced it, change the selector to %s=%s. Otherwise scale %s up.",
				other.Workload.Ref, other.Gaps[0].Key, other.Gaps[0].HaveValue, w.Ref))
		} else {
			offerScaling(f, w, finding.Fix)
		}
	}
	if !w.IsBatch() && !f.idle && !holdsAutoscalers(f) {
		finding.Facts = append(finding.Facts,
			findings.Fact("not checked", "whether an autoscaler would start it; the snapshot file lacks those"))
	}
	return one(finding)
}

// offerScaling adds the command that starts one Pod. How many there were before is not known.
func offerScaling(f *facts, w *snapshot.Workload, fix *report.Fix) {
	canScale := w.Ref.Kind == kinds.Deployment.Kind || w.Ref.Kind == kinds.StatefulSet.Kind
	if !canScale || w.Object == nil || f.snap.IsUndeployed(w.Object) || fixes.OperatorOf(w.Object) != "" {
		return
	}
	name := strings.ToLower(w.Ref.Kind) + "/" + w.Ref.Name
	fix.CommandLine = f.commands.Command(w.Ref.Namespace, "scale", name, "--replicas", "1")
	fix.Warnings = slices.Concat([]string{"This starts one Pod. Use more if it had more."},
		f.commands.Warnings(), fixes.SourceWarnings(w.Object))
}

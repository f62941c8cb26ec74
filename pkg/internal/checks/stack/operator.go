package stack

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// operatorLabels each have the value operatorName: the first in Elastic's manifest, the second in its chart.
var operatorLabels = []string{"control-plane", "app.kubernetes.io/name"}

const operatorName = "elastic-operator"

// operator is what can be seen of ECK itself. Both fields are nil if nothing can:
// it may be in a namespace that is closed to us, or run outside the cluster.
type operator struct {
	// pod is a ready one if there is any.
	pod *corev1.Pod
	// set is looked for only where there is no Pod.
	set *appsv1.StatefulSet
}

// operatorIn searches all Pods, so it does that only once for a snapshot.
func operatorIn(snap *snapshot.Snapshot) operator { return snapshot.Once(snap, findOperator) }

func findOperator(snap *snapshot.Snapshot) operator {
	pods, read := labeledAsOperator[*corev1.Pod](snap, kinds.Pod)
	pods = lists.Filter(pods, snapshot.IsActive)
	if pod, found := lists.Find(pods, snapshot.IsReady); found {
		return operator{pod: pod}
	}
	if len(pods) > 0 {
		return operator{pod: pods[0]}
	}
	if !read && snap.FromServer() {
		return operator{}
	}
	sets, _ := labeledAsOperator[*appsv1.StatefulSet](snap, kinds.StatefulSet)
	set, _ := lists.Find(sets, func(set *appsv1.StatefulSet) bool { return set.Status.ReadyReplicas == 0 })
	return operator{set: set}
}

// OperatorPod returns a running Pod of the ECK operator, or nil if none can be seen.
func OperatorPod(snap *snapshot.Snapshot) *corev1.Pod { return operatorIn(snap).pod }

func labeledAsOperator[T snapshot.Object](snap *snapshot.Snapshot, kind kinds.Kind) (found []T, read bool) {
	read = true
	for _, label := range operatorLabels {
		if !snap.Try(snapshot.Scope{Kind: kind, Selector: label + "=" + operatorName}) {
			read = false
		}
	}
	return lists.Filter(snapshot.List[T](snap, kind, ""), func(object T) bool {
		return IsOperator(object) && !snap.IsUndeployed(object)
	}), read
}

// IsOperator reports whether a Pod or a workload is labeled as ECK itself.
func IsOperator(object snapshot.Object) bool {
	labeled := func(label string) bool { return object.GetLabels()[label] == operatorName }
	return slices.ContainsFunc(operatorLabels, labeled)
}

// isUnobserved reports whether nothing shows that the operator has ever looked at a deployed resource.
func (m *member) isUnobserved() bool {
	return m.isDeployed() && !m.resource.HasStatus() && len(m.holders) == 0 && m.id.Product != eck.AutoOps
}

// isUnattended reports whether no operator works on a deployed resource.
func (m *member) isUnattended() bool {
	return m.isDeployed() && (m.isUnobserved() || m.resource.IsUnmanaged() || m.operatorDown() != nil)
}

// notObserved reports a resource that the operator does not reconcile. It is an error if a change is waiting to
// be applied. Otherwise it is only a warning that the operator is down.
func (m *member) notObserved(changing bool) []problem {
	unseen := m.isUnobserved()
	waiting := unseen || m.resource.Lags()
	if m.resource.IsUnmanaged() {
		return final(m.unmanaged(waiting && !changing)) // in an upgrade, the pause is a stall
	}
	finding := m.problem(report.OperatorNotObserving, "")
	finding.Since = m.resource.Changed()
	if unseen {
		finding.Since = m.resource.Object.GetCreationTimestamp().Time
		finding.Message = fmt.Sprintf("ECK has not looked at %s%s.", m.ref, m.forHowLong(finding.Since))
		finding.Facts = []report.Fact{findings.Fact("status", "none")}
	} else if waiting {
		finding.Message = fmt.Sprintf("ECK has not seen the last change to %s%s.", m.ref, m.forHowLong(finding.Since))
		finding.Facts = []report.Fact{findings.Factf("generation", "%d; status.observedGeneration is %d",
			m.resource.Object.GetGeneration(), m.resource.Observed())}
	}
	if down := m.operatorDown(); down != nil {
		down.Facts = append(finding.Facts, down.Facts...)
		if !waiting && !changing {
			down.effect = warns
		}
		return one(*down)
	}
	// An operator that is there may be in the middle of a slow request to Elasticsearch.
	running, allowance := operatorIn(m.snap), operatorDelay
	if running.pod != nil && !unseen {
		allowance = podDelay
	}
	if !waiting || !m.lasted(finding.Since, allowance) {
		return nil
	}
	if finding.Since.IsZero() && !changing { // the edit may be a moment old
		finding.effect = warns
	}
	if running.pod == nil {
		finding.Facts = append(finding.Facts, findings.Fact("operator", "no Pod of it was seen"))
		finding.Fix = m.seeOperatorLog(
			"Check that the operator runs, and that it manages namespace " + m.ref.Namespace + ".")
		return one(finding)
	}
	finding.Facts = append(finding.Facts,
		findings.Factf("operator", "Pod %s in %s runs", running.pod.Name, running.pod.Namespace))
	finding.Objects = append(finding.Objects, snapshot.Ref(running.pod))
	finding.Fix = m.seeOperatorLog("The operator runs, so see whether its `namespaces` setting (managedNamespaces in " +
		"the chart) leaves out " + m.ref.Namespace + ". Its log starts with the namespaces that it manages.")
	if unseen {
		finding.Reason = report.ReasonNamespaceNotWatched
	}
	return one(finding)
}

// unmanaged reports a change that is not applied because an annotation tells ECK to ignore the resource.
func (m *member) unmanaged(waiting bool) []problem {
	if !waiting {
		return nil
	}
	finding := m.problem(report.OperatorNotObserving,
		fmt.Sprintf("ECK was told not to manage %s, so its spec is not applied.", m.ref),
		findings.Fact("annotation", m.resource.PausedBy()))
	finding.Fix = m.unpause()
	return one(finding)
}

// operatorDown returns a finding if the operator was found and does not run, or nil.
func (m *member) operatorDown() *problem {
	found := operatorIn(m.snap)
	finding := m.problem(report.OperatorNotObserving, "")
	finding.Reason = report.ReasonOperatorDown
	switch {
	case found.pod != nil:
		state := podstate.Of(m.snap, found.pod)
		if state.Code == "" || state.Starting {
			return nil
		}
		state = state.WithLog(m.snap, found.pod)
		finding.Message = "The ECK operator is down: " + state.Problem + "."
		finding.Facts = []report.Fact{findings.Factf("operator", "Pod %s in %s", found.pod.Name, found.pod.Namespace)}
		finding.Facts = append(finding.Facts, state.Facts...)
		finding.Objects = append(finding.Objects, snapshot.Ref(found.pod))
		finding.Since = state.Since
		finding.Fix = state.Fix(m.commands, found.pod)
	case found.set != nil && ptr.Deref(found.set.Spec.Replicas, 1) == 0:
		set := snapshot.Ref(found.set)
		finding.Message = "The ECK operator is scaled to zero."
		finding.Facts = []report.Fact{findings.Factf("operator", "%s in %s", set, set.Namespace)}
		finding.Objects = append(finding.Objects, set)
		finding.Fix = &report.Fix{
			Summary:     "Find out who stopped it and why, then start it. It applies every edit that waits.",
			CommandLine: m.commands.On("scale", set, "--replicas", "1"), Warnings: m.commands.Warnings(),
		}
	case found.set != nil:
		refusal := podstate.Refusal(m.snap, snapshot.AsWorkload(found.set))
		if refusal == "" { // its Pod is being replaced
			return nil
		}
		finding.Message = "The ECK operator is down: the API server refuses its Pod."
		finding.Facts = []report.Fact{quoted("refusal", refusal)}
		finding.Objects = append(finding.Objects, snapshot.Ref(found.set))
		finding.Fix = advice(podstate.RefusalAdvice)
	default:
		return nil
	}
	return &finding
}

// seeOperatorLog is advice, with the command for the operator's log if its Pod is known.
func (m *member) seeOperatorLog(summary string) *report.Fix {
	fix := advice(summary)
	if pod := OperatorPod(m.snap); pod != nil {
		fix.InvestigateLine = m.commands.Command(pod.Namespace, "logs", "pod/"+pod.Name)
	}
	return fix
}

package diagnose

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// selectorTooBroad finds Pods that get traffic and should not.
func selectorTooBroad(f *facts) []report.Finding {
	receiving := f.receiving()
	return slices.Concat(
		selectsJobs(f, receiving),
		selectsOtherPods(f, receiving),
		spansClusters(f, receiving),
		catchesDataNodes(f, receiving),
	)
}

func tooBroad(
	f *facts, message string, extra []*corev1.Pod, fix *report.Fix, more ...report.Fact,
) []report.Finding {
	evidence := append([]report.Fact{selectorFact(f)}, more...)
	evidence = append(evidence, findings.Fact("also selected", prose.Few(snapshot.Names(extra))))
	return one(report.Finding{
		Code: report.SelectorTooBroad, Severity: report.SeverityWarning, Message: message,
		Facts: evidence, Objects: f.with(sample(extra)...), Fix: fix,
	})
}

// narrowed returns the selector with more labels.
func narrowed(f *facts, more map[string]string) map[string]string {
	selector := maps.Clone(f.service.Spec.Selector)
	maps.Copy(selector, more)
	return selector
}

// excludePods returns a fix that selects the servers and not the extra Pods.
func excludePods(f *facts, servers, extra []*corev1.Pod, whoseExtra string) *report.Fix {
	key := f.match.LabelOnlyOf(servers, extra)
	if key == "" {
		return advice("Give the servers a label that " + whoseExtra + " lacks, and select that too.")
	}
	value := servers[0].Labels[key]
	summary := fmt.Sprintf("Also select %s=%s, which only the servers have.", key, value)
	return patchSelector(f, summary, narrowed(f, map[string]string{key: value}))
}

func selectsJobs(f *facts, receiving []*corev1.Pod) []report.Finding {
	jobs := lists.Filter(receiving, isJobPod)
	if len(jobs) == 0 || len(f.servers) == 0 || isJobPod(f.servers[0]) {
		return nil
	}
	names := workloadNames(f, jobs)
	message := fmt.Sprintf("The selector also catches %s, which takes a share of the traffic.", names)
	return tooBroad(f, message, jobs, excludePods(f, f.servers, jobs, "the Job"))
}

// selectsOtherPods finds Pods of a workload that does not seem to serve, beside those of one that does.
func selectsOtherPods(f *facts, receiving []*corev1.Pod) []report.Finding {
	// Peers often find each other through a headless Service, on a port that they do not declare.
	if resolve.IsHeadless(f.service) || len(f.namespace.WorkloadsOf(receiving)) < 2 {
		return nil
	}
	if found := selectsOtherProgram(f, receiving); len(found) > 0 {
		return found
	}
	return selectsPodWithoutProbe(f, receiving)
}

// selectsPodWithoutProbe finds a Pod that does not belong to the application, such as one for debugging. It has no
// readiness probe, so it is ready at once, while all the other Pods must pass a probe.
func selectsPodWithoutProbe(f *facts, receiving []*corev1.Pod) []report.Finding {
	isProbed := func(pod *corev1.Pod) bool { return hasReadinessCheck(&pod.Spec) }
	servers := lists.Filter(f.servers, isProbed)
	extra := lists.Filter(receiving, func(pod *corev1.Pod) bool { return !isProbed(pod) && !isJobPod(pod) })
	workloads := f.namespace.WorkloadsOf(extra)
	// A workload in the middle of a rollout that adds the probe has Pods of both sorts.
	isRollingOut := func(w *snapshot.Workload) bool { return slices.ContainsFunc(w.Pods, isProbed) }
	hasNoOwner := func(pod *corev1.Pod) bool { return len(pod.OwnerReferences) == 0 }
	areExtra := lists.Every(extra, hasNoOwner) ||
		len(extra) < len(servers) && !slices.ContainsFunc(workloads, isRollingOut)
	if len(extra) == 0 || len(servers) == 0 || !areExtra || portsHaveOwnPods(f) {
		return nil
	}
	names := fewOf(snapshot.Refs(extra))
	message := "The selector also catches " + names + ", which takes a share of the traffic " +
		"without the readiness probe that all the others have."
	return tooBroad(f, message, extra, excludePods(f, servers, extra, names))
}

// selectsOtherProgram finds Pods that seem to have none of the Service's ports, while other selected Pods have
// one. Declaring ports is optional, so that alone proves nothing. The Pods must also run another image, or have
// a name such as "worker".
func selectsOtherProgram(f *facts, receiving []*corev1.Pod) []report.Finding {
	hasAPort := func(pod *corev1.Pod) bool {
		shows := func(port corev1.ServicePort) bool { return showsPort(pod, port) }
		return slices.ContainsFunc(f.service.Spec.Ports, shows)
	}
	servers := lists.Filter(f.servers, hasAPort)
	if len(servers) == 0 {
		return nil
	}
	programs := map[string]bool{}
	for _, w := range f.namespace.WorkloadsOf(servers) {
		programs[programOf(w.Pods[0])] = true
	}
	others := lists.Filter(receiving, func(pod *corev1.Pod) bool {
		isOther := !programs[programOf(pod)] || nearmiss.IsSideJob(f.namespace.WorkloadOf(pod).Ref.Name)
		return isOther && !isJobPod(pod) && !hasAPort(pod)
	})
	if len(others) == 0 {
		return nil
	}
	names := workloadNames(f, others)
	message := "The selector also catches " + names + ", which takes a share of the traffic and lacks the port."
	fix := excludePods(f, servers, others, names)
	return tooBroad(f, message, others, fix, portsFact(servers[0]), portsFact(others[0]))
}

// showsPort reports whether a Pod has the target of a Service port in its ports, its probes or its settings.
func showsPort(pod *corev1.Pod, port corev1.ServicePort) bool {
	return nearmiss.Declares(&pod.Spec, port) || port.TargetPort.Type == intstr.Int && listensUndeclared(pod, port)
}

// programOf is the last part of the name of a Pod's first image, whatever its registry and tag.
func programOf(pod *corev1.Pod) string {
	if len(pod.Spec.Containers) == 0 {
		return ""
	}
	name, _ := traits.ImageName(pod.Spec.Containers[0].Image)
	return name
}

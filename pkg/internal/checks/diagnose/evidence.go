package diagnose

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file has the lines of evidence that several checks share.

// sampleSize is the most Pods or Nodes that a finding lists. Its message has the full count.
const sampleSize = 20

// sample names the first few of what may be thousands of objects.
func sample[T snapshot.Object](objects []T) []report.Object {
	return snapshot.Refs(lists.First(objects, sampleSize))
}

func workloadRefs(workloads []*snapshot.Workload) []report.Object {
	return lists.Map(workloads, func(w *snapshot.Workload) report.Object { return w.Ref })
}

// fewOf names the first few objects, each as Kind/name.
func fewOf(objects []report.Object) string {
	return prose.Few(lists.Map(objects, report.Object.String))
}

// workloadNames names the first few workloads that own the Pods.
func workloadNames(f *facts, pods []*corev1.Pod) string {
	return fewOf(workloadRefs(f.namespace.WorkloadsOf(pods)))
}

func selectorFact(f *facts) report.Fact {
	return findings.Factf("selector", "%s; matches %d of %s",
		prose.Labels(f.service.Spec.Selector), len(f.pods), prose.Count(len(f.namespace.Pods), "Pod"))
}

// workloadFact shows some labels of a workload's Pods, and how many of the Pods are ready.
func workloadFact(w *snapshot.Workload, labels map[string]string) report.Fact {
	return findings.Factf(w.Ref.String(), "%s; %s", prose.Labels(labels), podSummary(w.Pods))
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

func describePorts(ports []corev1.ContainerPort) string {
	if len(ports) == 0 {
		return "no ports"
	}
	return prose.Few(lists.Map(ports, func(port corev1.ContainerPort) string {
		return prose.Port(port.ContainerPort, port.Protocol, port.Name)
	}))
}

func servicePortText(port corev1.ServicePort) string {
	return prose.Port(port.Port, port.Protocol, port.Name)
}

// allPortsFact shows the ports of a Pod, with those of its proxies.
func allPortsFact(pod *corev1.Pod) report.Fact {
	return findings.Fact("Pod/"+pod.Name, describePorts(traits.DeclaredPorts(&pod.Spec)))
}

package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file reads whole Pod templates, of which a snapshot keeps only a part.

// templateOf returns the Pod template of a workload, or nil.
func templateOf(workload fields) *corev1.PodTemplateSpec {
	written := child(workload, "spec", "template")
	template := &corev1.PodTemplateSpec{}
	if written == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(written, template) != nil {
		return nil
	}
	for _, containers := range [][]corev1.Container{template.Spec.InitContainers, template.Spec.Containers} {
		for i := range containers {
			defaultPullPolicy(&containers[i])
		}
	}
	return template
}

func defaultPullPolicy(container *corev1.Container) {
	name := container.Image[strings.LastIndex(container.Image, "/")+1:]
	switch {
	case container.ImagePullPolicy != "":
	case !strings.Contains(name, ":"), strings.HasSuffix(name, ":latest"), strings.Contains(name, ":latest@"):
		container.ImagePullPolicy = corev1.PullAlways
	default:
		container.ImagePullPolicy = corev1.PullIfNotPresent
	}
}

// templateDifferences compares two whole templates. The values may be secret, so only the paths are returned.
func templateDifferences(old, template *corev1.PodTemplateSpec) []Difference {
	flattened := func(template *corev1.PodTemplateSpec) map[string]string {
		written, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(template) // it was decoded from this form
		flat := map[string]string{}
		addValues(flat, "spec.template", written)
		return flat
	}
	return lists.Map(differing(flattened(old), flattened(template)), func(d Difference) Difference {
		return Difference{Field: d.Field}
	})
}

// setting is the part of a Pod template that keeps its Pods from becoming ready. The zero value is none.
type setting struct{ container, field, value string }

// obstacle returns what will keep the Pods of a template from becoming ready, if that can be read beforehand.
// The finding has the code that explain would give afterwards.
func obstacle(state *snapshot.Snapshot, namespace string, spec *corev1.PodSpec) (report.Finding, setting) {
	if len(spec.NodeSelector) > 0 && noNodeMatches(state, spec.NodeSelector) {
		return report.Finding{
			Code:    report.PodUnschedulable,
			Message: "no Node matches the nodeSelector " + prose.Labels(spec.NodeSelector),
			Facts:   labelsOfNodes(state, spec.NodeSelector),
			Fix: &report.Fix{Summary: "Correct the nodeSelector, or label a Node. If an autoscaler will add one, " +
				"give the workload the annotation " + kinds.IgnoreAnnotation + ": PodUnschedulable."},
		}, setting{field: "nodeSelector", value: prose.Labels(spec.NodeSelector)}
	}
	for _, name := range requiredConfigMaps(spec) {
		if state.IsAbsent(snapshot.Key{Kind: kinds.ConfigMap, Namespace: namespace, Name: name}) {
			return report.Finding{
				Code: report.ContainerConfigError, Reason: report.ConfigMapMissing,
				Message: "they need ConfigMap " + name + ", which will not exist",
				Fix:     &report.Fix{Summary: "Add it to the manifests, correct its name, or mark it optional."},
			}, setting{field: "configMap", value: name}
		}
	}
	for _, container := range snapshot.LongRunning(spec) {
		if finding, cause := probeWithoutPort(container); cause != (setting{}) {
			return finding, cause
		}
	}
	return report.Finding{}, setting{}
}

func noNodeMatches(state *snapshot.Snapshot, selector map[string]string) bool {
	nodes := snapshot.List[snapshot.Object](state, kinds.Node, "")
	matches := func(node snapshot.Object) bool {
		return labels.ValidatedSetSelector(selector).Matches(labels.Set(node.GetLabels()))
	}
	// A snapshot file of one namespace has only the Nodes that its Pods run on.
	return len(nodes) > 0 && state.TakenOf == "" && state.HasAll(snapshot.In(kinds.Node, "")) &&
		!slices.ContainsFunc(nodes, matches)
}

func labelsOfNodes(state *snapshot.Snapshot, selector map[string]string) []report.Fact {
	var facts []report.Fact
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		values := map[string]bool{}
		for _, node := range snapshot.List[snapshot.Object](state, kinds.Node, "") {
			if value, has := node.GetLabels()[key]; has {
				values[key+"="+value] = true
			}
		}
		if len(values) == 0 {
			values["no label "+key] = true
		}
		facts = append(facts, findings.Fact("Nodes have", prose.Few(slices.Sorted(maps.Keys(values)))))
	}
	return facts
}

// requiredConfigMaps returns the ConfigMaps without which a container of a Pod does not start.
func requiredConfigMaps(spec *corev1.PodSpec) []string {
	var names []string
	require := func(name string, optional *bool) {
		if name != "" && !ptr.Deref(optional, false) {
			names = append(names, name)
		}
	}
	mounted := map[string]bool{}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, source := range container.EnvFrom {
			if source.ConfigMapRef != nil {
				require(source.ConfigMapRef.Name, source.ConfigMapRef.Optional)
			}
		}
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.ConfigMapKeyRef != nil {
				require(from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional)
			}
		}
		for _, mount := range container.VolumeMounts {
			mounted[mount.Name] = true
		}
	}
	// The kubelet skips a volume that no container mounts.
	for _, volume := range lists.Filter(spec.Volumes, func(volume corev1.Volume) bool { return mounted[volume.Name] }) {
		if volume.ConfigMap != nil {
			require(volume.ConfigMap.Name, volume.ConfigMap.Optional)
		}
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			if source.ConfigMap != nil {
				require(source.ConfigMap.Name, source.ConfigMap.Optional)
			}
		}
	}
	return names
}

// probeWithoutPort finds a probe that the kubelet cannot run. It looks a port's name up in the probe's
// own container only. A liveness probe that cannot be run does no harm.
func probeWithoutPort(container *corev1.Container) (report.Finding, setting) {
	declared := lists.Map(container.Ports, func(port corev1.ContainerPort) string { return port.Name })
	declared = lists.Filter(declared, func(name string) bool { return name != "" })
	for i, probe := range []*corev1.Probe{container.StartupProbe, container.ReadinessProbe} {
		var port intstr.IntOrString
		switch {
		case probe == nil:
		case probe.HTTPGet != nil:
			port = probe.HTTPGet.Port
		case probe.TCPSocket != nil:
			port = probe.TCPSocket.Port
		}
		if _, err := strconv.Atoi(port.String()); err == nil || slices.Contains(declared, port.StrVal) {
			continue
		}
		name := []string{"startup", "readiness"}[i]
		finding := report.Finding{
			Code: report.ReadinessProbeFailing, Reason: report.ProbePort,
			Message: fmt.Sprintf("the %s probe names port %s, which container %s does not declare",
				name, port.StrVal, container.Name),
			Fix: &report.Fix{Summary: "Point the probe at a port of its container, by name or by number."},
		}
		if len(declared) > 0 {
			finding.Facts = []report.Fact{findings.Fact("it declares", prose.Few(declared))}
		}
		return finding, setting{container.Name, name + "Probe", port.StrVal}
	}
	return report.Finding{}, setting{}
}

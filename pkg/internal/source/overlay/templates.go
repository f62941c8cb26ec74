package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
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
func obstacle(
	state *snapshot.Snapshot, namespace string, spec *corev1.PodSpec, whole func(snapshot.Key) fields,
) (report.Finding, setting) {
	if problem, advice := whyNoNode(state, spec); problem != "" {
		return report.Finding{
			Code: report.PodUnschedulable, Message: problem, Facts: labelsOfNodes(state, spec.NodeSelector),
			Fix: &report.Fix{Summary: advice + " If an autoscaler will add one, " +
				"give the workload the annotation " + kinds.IgnoreAnnotation + ": PodUnschedulable."},
		}, setting{field: "nodes", value: problem}
	}
	for _, name := range requiredClaims(spec) {
		if state.IsAbsent(snapshot.Key{Kind: kinds.Claim, Namespace: namespace, Name: name}) {
			return report.Finding{
				Code:    report.ClaimUnbound,
				Message: "they need PersistentVolumeClaim " + name + ", which will not exist",
				Fix:     &report.Fix{Summary: "Add it to the manifests, or correct its name."},
			}, setting{field: "claim", value: name}
		}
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
	return missingKey(namespace, spec, whole)
}

// choosesNodes reports whether a Pod may run on some Nodes only.
func choosesNodes(spec *corev1.PodSpec) bool {
	affinity := ptr.Deref(ptr.Deref(spec.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
	return len(spec.NodeSelector) > 0 || affinity.RequiredDuringSchedulingIgnoredDuringExecution != nil
}

// whyNoNode says why none of the Nodes that a Pod chooses will take it, or returns "".
func whyNoNode(state *snapshot.Snapshot, spec *corev1.PodSpec) (problem, advice string) {
	nodes := snapshot.List[*corev1.Node](state, kinds.Node, "")
	// A snapshot file of one namespace has only the Nodes that its Pods run on.
	if !choosesNodes(spec) || len(nodes) == 0 || state.TakenOf != "" || !state.HasAll(snapshot.In(kinds.Node, "")) {
		return "", ""
	}
	isSelected := func(node *corev1.Node) bool { return snapshot.Matches(spec.NodeSelector, node.Labels) }
	if len(spec.NodeSelector) > 0 && !slices.ContainsFunc(nodes, isSelected) {
		return "no Node matches the nodeSelector " + prose.Labels(spec.NodeSelector),
			"Correct the nodeSelector, or label a Node."
	}
	// Kubernetes' own taints follow the state of a Node, so they come and go.
	lasts := func(taint *corev1.Taint) bool {
		isOwn := strings.HasPrefix(taint.Key, "node.kubernetes.io/")
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !isOwn
	}
	problem, advice = "no Node matches the required node affinity", "Correct the affinity, or label a Node."
	required := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: *spec})
	for _, node := range nodes {
		if matches, _ := required.Match(node); !matches { // the server refuses a term that cannot be parsed
			continue
		}
		taint, repels := scheduling.FindMatchingUntoleratedTaint(
			klog.Logger{}, node.Spec.Taints, spec.Tolerations, lasts, true)
		if !repels {
			return "", ""
		}
		problem = "each Node that matches has a taint that they do not tolerate, such as " + taint.ToString()
		advice = "Add a toleration, or choose another Node."
	}
	return problem, advice
}

func requiredClaims(spec *corev1.PodSpec) []string {
	var names []string
	for _, volume := range spec.Volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil && claim.ClaimName != "" {
			names = append(names, claim.ClaimName)
		}
	}
	return names
}

// missingKey finds a variable whose key is not in a ConfigMap. whole returns nil for one that is not known in full.
func missingKey(namespace string, spec *corev1.PodSpec, whole func(snapshot.Key) fields) (report.Finding, setting) {
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, variable := range container.Env {
			ref := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{}).ConfigMapKeyRef
			if ref == nil || ptr.Deref(ref.Optional, false) {
				continue
			}
			// A ConfigMap without data is usually there for a controller to fill.
			data := child(whole(snapshot.Key{Kind: kinds.ConfigMap, Namespace: namespace, Name: ref.Name}), "data")
			if _, has := data[ref.Key]; !has && len(data) > 0 {
				return report.Finding{
					Code: report.ContainerConfigError, Reason: report.KeyMissing,
					Message: fmt.Sprintf("they need key %s, which ConfigMap %s will not have", ref.Key, ref.Name),
					Fix:     &report.Fix{Summary: "Add the key, correct its name, or mark it optional."},
				}, setting{field: "key", value: ref.Name + "/" + ref.Key}
			}
		}
	}
	return report.Finding{}, setting{}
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
		port := probedPort(probe)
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

// probedPort returns 0 for a probe that does not connect to a port.
func probedPort(probe *corev1.Probe) intstr.IntOrString {
	switch {
	case probe == nil:
	case probe.HTTPGet != nil:
		return probe.HTTPGet.Port
	case probe.TCPSocket != nil:
		return probe.TCPSocket.Port
	}
	return intstr.IntOrString{}
}

// probeLeftBehind finds a probe that stays on the old number of a port that has moved.
func probeLeftBehind(old, spec *corev1.PodSpec) (report.Finding, bool) {
	oldNames, newNumbers := map[int32]string{}, map[string]int32{}
	for _, port := range traits.DeclaredPorts(old) {
		oldNames[port.ContainerPort] = port.Name
	}
	for _, port := range traits.DeclaredPorts(spec) {
		delete(oldNames, port.ContainerPort)
		newNumbers[port.Name] = port.ContainerPort
	}
	for _, container := range snapshot.LongRunning(spec) {
		for _, probe := range []*corev1.Probe{container.StartupProbe, container.ReadinessProbe} {
			number := probedPort(probe).IntVal
			if name := oldNames[number]; name != "" && newNumbers[name] != 0 {
				return report.Finding{
					Code: report.ReadinessProbeFailing, Reason: report.ProbePort,
					Message: fmt.Sprintf("port %s moves to %d, and container %s is still probed on %d",
						name, newNumbers[name], container.Name, number),
					Fix: &report.Fix{Summary: "Move the probe too. If the old port stays open, keep it declared."},
				}, true
			}
		}
	}
	return report.Finding{}, false
}

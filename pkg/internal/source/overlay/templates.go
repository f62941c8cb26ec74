package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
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

// obstacle is something that keeps the Pods of a template from becoming ready.
// Its finding has the code that explain would give afterwards.
type obstacle struct {
	report.Finding
	// cause is equal for the same obstacle in two templates.
	cause string
}

// obstacles returns those that can be read before a Pod is created.
func (s surroundings) obstacles(namespace string, template *corev1.PodTemplateSpec) []obstacle {
	var all []obstacle
	add := func(o obstacle, found bool) {
		if found {
			all = append(all, o)
		}
	}
	add(s.unsetResource(namespace, &template.Spec))
	add(s.noNode(&template.Spec))
	for _, n := range needsOf(namespace, template) {
		add(s.unmet(n))
	}
	for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
		add(cannotBeCreated(&template.Spec, container))
	}
	for _, container := range snapshot.LongRunning(&template.Spec) {
		add(probeWithoutPort(container))
	}
	return all
}

// cannotBeCreated finds settings that the API server accepts, and with which no Node can start a container.
func cannotBeCreated(spec *corev1.PodSpec, container corev1.Container) (obstacle, bool) {
	const smallestMemory = 1 << 20
	own := ptr.Deref(container.SecurityContext, corev1.SecurityContext{})
	ofPod := ptr.Deref(spec.SecurityContext, corev1.PodSecurityContext{})
	nonRoot, user := cmp.Or(own.RunAsNonRoot, ofPod.RunAsNonRoot), cmp.Or(own.RunAsUser, ofPod.RunAsUser)
	finding := report.Finding{Code: report.ContainerConfigError}
	switch memory := container.Resources.Limits.Memory(); {
	case ptr.Deref(nonRoot, false) && ptr.Deref(user, -1) == 0:
		finding.Reason = report.RunsAsRoot
		finding.Message = "container " + container.Name + " has runAsNonRoot, and runAsUser 0"
		finding.Fix = &report.Fix{Summary: "Run it as another user, or set runAsNonRoot to false in that container."}
	case !memory.IsZero() && memory.Value() < smallestMemory:
		finding.Message = fmt.Sprintf("the memory limit %s of container %s is less than 1Mi", memory, container.Name)
		finding.Fix = &report.Fix{Summary: "Write the unit Mi or Gi. A small m means a thousandth of a byte."}
	}
	return obstacle{Finding: finding, cause: finding.Message}, finding.Message != ""
}

// probeWithoutPort finds a probe that the kubelet cannot run. It looks a port's name up in the probe's
// own container only. A liveness probe that cannot be run does no harm.
func probeWithoutPort(container *corev1.Container) (obstacle, bool) {
	declared := lists.Map(container.Ports, func(port corev1.ContainerPort) string { return port.Name })
	declared = lists.Filter(declared, func(name string) bool { return name != "" })
	for i, probe := range []*corev1.Probe{container.StartupProbe, container.ReadinessProbe} {
		port := traits.UnknownProbePort(container, probe)
		if port == "" {
			continue
		}
		name := []string{"startup", "readiness"}[i]
		finding := report.Finding{
			Code: report.ReadinessProbeFailing, Reason: report.ProbePort,
			Message: fmt.Sprintf("the %s probe names port %s, which container %s does not declare",
				name, port, container.Name),
			Fix: &report.Fix{Summary: "Point the probe at a port of its container, by name or by number."},
		}
		if len(declared) > 0 {
			finding.Facts = []report.Fact{findings.Fact("it declares", prose.Few(declared))}
		}
		return obstacle{Finding: finding, cause: finding.Message}, true
	}
	return obstacle{}, false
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
		for _, probe := range []*corev1.Probe{
			container.StartupProbe, container.ReadinessProbe, container.LivenessProbe,
		} {
			port, _ := traits.ProbedPort(probe)
			number := port.IntVal
			if name := oldNames[number]; name != "" && newNumbers[name] != 0 {
				code, reason := report.ReadinessProbeFailing, report.ProbePort
				if probe == container.LivenessProbe {
					code, reason = report.ContainerCrashing, report.LivenessProbe
				}
				return report.Finding{
					Code: code, Reason: reason,
					Message: fmt.Sprintf("port %s moves to %d, and container %s is still probed on %d",
						name, newNumbers[name], container.Name, number),
					Fix: &report.Fix{Summary: "Move the probe too. If the old port stays open, keep it declared."},
				}, true
			}
		}
	}
	return report.Finding{}, false
}

package podstate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// changes compares what is kept of two specs.
func changes(before, after *corev1.PodSpec) []string {
	var changed []string
	old, current := allContainers(before), allContainers(after)
	for _, container := range current {
		was, existed := lists.Find(old, func(other corev1.Container) bool { return other.Name == container.Name })
		if !existed {
			changed = append(changed, "container "+container.Name+" is new")
			continue
		}
		of := ""
		if len(current) > 1 {
			of = " of " + container.Name
		}
		from := traitsOf(&was)
		for i, to := range traitsOf(&container) {
			if to.value != from[i].value {
				changed = append(changed, fmt.Sprintf("%s%s, from %s to %s",
					to.name, of, cmp.Or(from[i].value, "none"), cmp.Or(to.value, "none")))
			}
		}
	}
	for _, was := range old {
		if !slices.ContainsFunc(current, func(other corev1.Container) bool { return other.Name == was.Name }) {
			changed = append(changed, "container "+was.Name+" is gone")
		}
	}
	return changed
}

func allContainers(spec *corev1.PodSpec) []corev1.Container {
	return slices.Concat(spec.InitContainers, spec.Containers)
}

type trait struct{ name, value string }

func traitsOf(container *corev1.Container) []trait {
	return slices.Concat(
		[]trait{{"image", container.Image}, {"ports", prose.List(lists.Map(container.Ports, describePort))}},
		probeTraits("readiness", container.ReadinessProbe),
		probeTraits("liveness", container.LivenessProbe),
		probeTraits("startup", container.StartupProbe))
}

func probeTraits(kind string, spec *corev1.Probe) []trait {
	p := probe{spec: cmp.Or(spec, &corev1.Probe{})}
	return []trait{
		{kind + " probe", p.describe()},
		{kind + " timeout", seconds(cmp.Or(p.spec.TimeoutSeconds, 1)).String()},
		{"time until the " + kind + " probe fails", p.patience().String()},
	}
}

// changesStackImage reports whether a new image of Elasticsearch or Kibana came with a revision.
func changesStackImage(before, after *corev1.PodSpec) bool {
	return slices.ContainsFunc(after.Containers, func(container corev1.Container) bool {
		name := container.Image[strings.LastIndex(container.Image, "/")+1:]
		isStack := strings.HasPrefix(name, "elasticsearch:") || strings.HasPrefix(name, "kibana:")
		hasSame := func(old corev1.Container) bool { return old.Image == container.Image }
		return isStack && !slices.ContainsFunc(before.Containers, hasSame)
	})
}

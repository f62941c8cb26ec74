package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// place is a field of a Pod template: of one container, or of the Pod if that is empty.
type place struct{ container, field string }

// value is something in a template that is safe to show. A field can have several.
type value struct {
	place
	name, text string
}

// changes says, field by field, how a revision differs from an earlier one.
// It shows the values that are safe to show, and only names the other fields.
func changes(before, after revision) []string {
	old, current := containerNames(before.template), containerNames(after.template)
	var changed []string
	for _, name := range current {
		if !slices.Contains(old, name) {
			changed = append(changed, "container "+name+" is new")
		}
	}
	for _, name := range old {
		if !slices.Contains(current, name) {
			changed = append(changed, "container "+name+" is gone")
		}
	}
	isInBoth := func(at place) bool {
		return at.container == "" || slices.Contains(old, at.container) && slices.Contains(current, at.container)
	}
	ofContainer := func(at place) string {
		if at.container == "" || len(current) == 1 {
			return ""
		}
		return " of " + at.container
	}

	shown := map[place]bool{}
	oldValues := valuesOf(before)
	for _, to := range valuesOf(after) {
		from, _ := lists.Find(oldValues, func(v value) bool { return v.place == to.place && v.name == to.name })
		if isInBoth(to.place) && from.text != to.text {
			shown[to.place] = true
			changed = append(changed, fromTo(to.name+ofContainer(to.place), from.text, to.text))
		}
	}
	var named []string
	for _, at := range differingPlaces(before.template, after.template) {
		if isInBoth(at) && !shown[at] && at.field != "annotation "+kinds.RestartedAt {
			named = append(named, at.field+ofContainer(at))
		}
	}
	if len(named) > 0 {
		changed = append(changed, prose.List(named))
	}
	// A label with a version or a hash changes in most deploys, so it is worth a line only if nothing else did.
	changed = append(changed, changedLabels(before, after, traits.LastingLabels)...)
	if len(changed) == 0 {
		return changedLabels(before, after, maps.Clone)
	}
	return changed
}

// changedLabels compares the labels that pick returns. A Pod can get more labels while it runs, so
// it compares only templates.
func changedLabels(before, after revision, pick func(map[string]string) map[string]string) []string {
	if before.number == 0 || after.number == 0 {
		return nil
	}
	old, current := before.template.Labels, after.template.Labels
	keys := slices.AppendSeq(slices.Collect(maps.Keys(pick(old))), maps.Keys(pick(current)))
	var changed []string
	for _, key := range lists.Distinct(keys) {
		if old[key] != current[key] && !traits.IsSetByController(key) {
			changed = append(changed, fromTo("label "+key, old[key], current[key]))
		}
	}
	return changed
}

func fromTo(what, from, to string) string {
	return fmt.Sprintf("%s, from %s to %s", what, cmp.Or(from, "none"), cmp.Or(to, "none"))
}

func containersOf(template *corev1.PodTemplateSpec) []corev1.Container {
	return slices.Concat(template.Spec.InitContainers, template.Spec.Containers)
}

func containerNames(template *corev1.PodTemplateSpec) []string {
	return lists.Map(containersOf(template), func(container corev1.Container) string { return container.Name })
}

// differingPlaces returns the fields whose fingerprints differ, or that only one template has.
func differingPlaces(before, after *corev1.PodTemplateSpec) []place {
	old, current := snapshot.FingerprintsOf(before), snapshot.FingerprintsOf(after)
	var places []place
	for _, each := range slices.Concat(current, old) {
		at := place{each.Container, each.Field}
		isSame := slices.Contains(old, each) && slices.Contains(current, each)
		if !isSame && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

func valuesOf(r revision) []value {
	var values []value
	add := func(container, field, text string) {
		values = append(values, value{place{container, field}, field, text})
	}
	// We keep fewer fields of a ready Pod than of a failing one. So some fields can be compared only between
	// templates.
	isTemplate := r.number > 0
	for _, container := range containersOf(r.template) {
		add(container.Name, "image", container.Image)
		add(container.Name, "ports", prose.List(lists.Map(container.Ports, podstate.DescribePort)))
		values = slices.Concat(values,
			probeValues(container.Name, "readiness", container.ReadinessProbe),
			probeValues(container.Name, "liveness", container.LivenessProbe),
			probeValues(container.Name, "startup", container.StartupProbe))
		if isTemplate {
			at := place{container.Name, "resources"}
			values = append(values,
				value{at, "requests", describeResources(container.Resources.Requests)},
				value{at, "limits", describeResources(container.Resources.Limits)})
		}
	}
	if isTemplate {
		add("", "nodeSelector", describeLabels(r.template.Spec.NodeSelector))
		add("", "serviceAccountName", r.template.Spec.ServiceAccountName)
	}
	return values
}

func probeValues(container, kind string, spec *corev1.Probe) []value {
	at, probe := place{container, kind + "Probe"}, podstate.ProbeOf(kind, spec)
	return []value{
		{at, kind + " probe", probe.String()},
		{at, kind + " timeout", probe.Timeout().String()},
		{at, "time until the " + kind + " probe fails", probe.TimeToFail().String()},
	}
}

func describeLabels(labels map[string]string) string {
	if len(labels) == 0 {
		return ""
	}
	return prose.Labels(labels)
}

func describeResources(resources corev1.ResourceList) string {
	var amounts []string
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		amount := resources[name]
		amounts = append(amounts, fmt.Sprintf("%s=%s", name, amount.String()))
	}
	return strings.Join(amounts, " ")
}

// changesStackImage reports whether a new image of Elasticsearch, Kibana or OpenSearch came with a revision.
func changesStackImage(before, after revision) bool {
	return slices.ContainsFunc(after.template.Spec.Containers, func(container corev1.Container) bool {
		product := traits.ProductInImage(container.Image)
		isStack := product == eck.Elasticsearch.Name() || product == eck.Kibana.Name() || product == traits.OpenSearch
		hasSame := func(old corev1.Container) bool { return old.Image == container.Image }
		return isStack && !slices.ContainsFunc(before.template.Spec.Containers, hasSame)
	})
}

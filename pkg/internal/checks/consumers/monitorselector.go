package consumers

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file is for a ServiceMonitor that selects no Service: is that sure, and which one did it mean?

// resembling returns the Services that a monitor does not select, and that look like the one that it means.
func (c *Checker) resembling(m *monitor) []*corev1.Service {
	wanted := m.spec.Selector.MatchLabels
	if len(wanted) == 0 {
		return nil
	}
	var candidates []*corev1.Service
	for _, namespace := range m.namespaces {
		services := c.servicesIn(namespace)
		candidates = slices.Concat(candidates, services.Selecting(wanted), services.LabelledLike(wanted),
			services.WithValuesOf(wanted), services.Named(m.object.GetName()))
		for _, value := range wanted {
			candidates = append(candidates, services.Named(value)...)
		}
	}
	return lists.Filter(distinct(candidates), m.resembles)
}

func (m *monitor) resembles(service *corev1.Service) bool {
	wanted := m.spec.Selector.MatchLabels
	differing := lists.Filter(slices.Collect(maps.Keys(wanted)), func(key string) bool {
		return service.Labels[key] != wanted[key]
	})
	if len(differing) == 0 || !slices.ContainsFunc(service.Spec.Ports, m.mayScrape) {
		return false
	}
	isUnderOtherKey := func(key string) bool {
		_, hasKey := service.Labels[key]
		return !hasKey && slices.Contains(slices.Collect(maps.Values(service.Labels)), wanted[key])
	}
	value := wanted[differing[0]]
	hasOneTypo := len(differing) == 1 &&
		(value == service.Name || spelling.IsTypo(value, service.Labels[differing[0]]))
	hasLabelsOfPods := snapshot.Matches(wanted, service.Spec.Selector)
	return hasOneTypo || hasLabelsOfPods || lists.Every(differing, isUnderOtherKey) ||
		m.object.GetName() == service.Name
}

func (c *Checker) monitorWithoutService(m *monitor, finding report.Finding) []report.Finding {
	// A monitor for all namespaces often waits for whatever may opt in.
	isSure := m.namespaces[0] != "" && lists.Every(m.namespaces, func(namespace string) bool {
		return c.snap.HasAll(snapshot.In(kinds.Service, namespace))
	})
	if !isSure && len(m.resembling) == 0 {
		return nil
	}
	where := "any namespace"
	if m.namespaces[0] != "" {
		where = prose.Agree(len(m.namespaces), "namespace ", "namespaces ") + prose.Few(m.namespaces)
	}
	finding.Reason = report.ReasonNoSuchService
	finding.Message = fmt.Sprintf("%s selects no Service in %s, so Prometheus has no target for it.",
		finding.Subject, where)
	finding.Facts = []report.Fact{findings.Fact("selector", m.selector.String())}
	for _, service := range lists.First(m.resembling, 3) {
		own := findings.Fact(snapshot.Ref(service).String(), prose.Labels(service.Labels))
		finding.Facts = append(finding.Facts, own)
	}
	finding.Fix = c.fixSelector(m)
	return one(finding)
}

func (c *Checker) fixSelector(m *monitor) *report.Fix {
	meant := m.resembling
	const general = "A ServiceMonitor selects by the labels of the Service itself, not by its name or its Pods."
	if len(meant) == 1 && len(m.spec.Selector.MatchExpressions) == 0 {
		return c.selectService(m, meant[0], general)
	}
	if len(meant) == 0 && !m.selector.Empty() {
		c.snap.Try(snapshot.Scope{Kind: kinds.Service, Selector: m.selector.String()})
		matching := c.servicesWith([]string{""}, m.spec.Selector.MatchLabels, m.selector)
		elsewhere := lists.Map(matching, (*corev1.Service).GetNamespace)
		if len(elsewhere) > 0 {
			return advice("Services with these labels are in " + prose.Few(slices.Compact(elsewhere)) +
				". Add the namespace to spec.namespaceSelector.matchNames.")
		}
	}
	return advice("Correct spec.selector, or delete the monitor if its application is gone. " + general)
}

// selectService corrects the values in the selector, if that picks this Service alone. Else it labels the Service.
func (c *Checker) selectService(m *monitor, service *corev1.Service, general string) *report.Fix {
	wanted := m.spec.Selector.MatchLabels
	corrected := map[string]string{}
	hasKeys, lacksKeys := true, true
	for key, value := range wanted {
		own, has := service.Labels[key]
		corrected[key] = own
		hasKeys = hasKeys && has
		lacksKeys = lacksKeys && (!has || own == value)
	}
	caught := c.servicesWith(m.namespaces, corrected, labels.SelectorFromSet(corrected))
	switch {
	case hasKeys && len(caught) == 1:
		change := fixes.Merge(corrected, "spec", "selector", "matchLabels")
		return c.fixes().Patch("Select Service "+service.Name+" by its own labels.", m.object, change)
	case lacksKeys:
		change := fixes.Merge(wanted, "metadata", "labels")
		return c.fixes().Patch("Give Service "+service.Name+" the labels. "+general, service, change)
	}
	return advice("Select Service " + service.Name + ", if that is the one. " + general)
}

package consumers

import (
	"cmp"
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

// resemblance says why a Service that the monitor does not select looks like the one that it means, or returns "".
func (m monitor) resemblance(service *corev1.Service) string {
	wanted := m.spec.Selector.MatchLabels
	if len(wanted) == 0 || !slices.ContainsFunc(service.Spec.Ports, m.scrapes) {
		return ""
	}
	differing := lists.Filter(slices.Collect(maps.Keys(wanted)), func(key string) bool {
		return service.Labels[key] != wanted[key]
	})
	switch {
	case len(differing) == 0:
		return ""
	case len(service.Spec.Selector) > 0 && labels.SelectorFromSet(wanted).Matches(labels.Set(service.Spec.Selector)):
		return "those are the labels of its Pods"
	case len(differing) == 1 && spelling.IsTypo(wanted[differing[0]], service.Labels[differing[0]]):
		return "a value is mistyped"
	case len(differing) == 1 && wanted[differing[0]] == service.Name:
		return "that is its name"
	case m.object.GetName() == service.Name:
		return "it has the monitor's name"
	}
	return ""
}

// resembling returns the Services in the monitor's reach that have a resemblance, sorted.
func (c *Checker) resembling(m monitor) []*corev1.Service {
	wanted := m.spec.Selector.MatchLabels
	var found []*corev1.Service
	for _, namespace := range m.namespaces {
		services := c.servicesIn(namespace)
		found = slices.Concat(found, services.Selecting(wanted), services.LabelledLike(wanted),
			services.Named(m.object.GetName()))
		for _, value := range wanted {
			found = append(found, services.Named(value)...)
		}
	}
	slices.SortFunc(found, func(a, b *corev1.Service) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return lists.Filter(slices.Compact(found), func(service *corev1.Service) bool {
		return m.resemblance(service) != ""
	})
}

func (c *Checker) monitorWithoutService(
	m monitor, finding report.Finding,
) (found []report.Finding, meant []*corev1.Service) {
	meant = c.resembling(m)
	// A monitor for all namespaces often waits for whatever may opt in.
	sure := m.namespaces[0] != "" && lists.Every(m.namespaces, func(namespace string) bool {
		return c.IsKnownAbsent(snapshot.Key{Kind: kinds.Service, Namespace: namespace})
	})
	if !sure && len(meant) == 0 {
		return nil, nil
	}
	where := "any namespace"
	if m.namespaces[0] != "" {
		where = prose.Agree(len(m.namespaces), "namespace ", "namespaces ") + prose.Few(m.namespaces)
	}
	finding.Reason = report.ReasonNoSuchService
	finding.Message = fmt.Sprintf("%s selects no Service in %s, so Prometheus has no target for it.",
		finding.Subject, where)
	finding.Facts = []report.Fact{findings.Fact("selector", m.selector.String())}
	for _, service := range lists.First(meant, 3) {
		own := findings.Fact(snapshot.Ref(service).String(), prose.Labels(service.Labels))
		finding.Facts = append(finding.Facts, own)
	}
	finding.Fix = c.fixSelector(m, meant)
	return one(finding), meant
}

func (c *Checker) fixSelector(m monitor, meant []*corev1.Service) *report.Fix {
	const general = "A ServiceMonitor selects by the labels of the Service itself, not by its name or its Pods."
	if len(meant) == 1 && len(m.spec.Selector.MatchExpressions) == 0 {
		return c.selectService(m, meant[0], general)
	}
	if len(meant) == 0 && !m.selector.Empty() {
		c.snap.Try(snapshot.Scope{Kind: kinds.Service, Selector: m.selector.String()})
		elsewhere := lists.Map(m.matchingIn(c.servicesIn("")), (*corev1.Service).GetNamespace)
		if len(elsewhere) > 0 {
			return advice("Services with these labels are in " + prose.Few(slices.Compact(elsewhere)) +
				". Add the namespace to spec.namespaceSelector.matchNames.")
		}
	}
	return advice("Correct spec.selector, or delete the monitor if its application is gone. " + general)
}

// selectService corrects the values in the selector, if that picks this Service alone. Else it labels the Service.
func (c *Checker) selectService(m monitor, service *corev1.Service, general string) *report.Fix {
	wanted := m.spec.Selector.MatchLabels
	corrected := map[string]string{}
	hasKeys, lacksKeys := true, true
	for key, value := range wanted {
		own, has := service.Labels[key]
		corrected[key] = own
		hasKeys = hasKeys && has
		lacksKeys = lacksKeys && (!has || own == value)
	}
	caught := lists.Filter(c.servicesIn("").Labelled(corrected), func(other *corev1.Service) bool {
		return m.looksIn(other.Namespace)
	})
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

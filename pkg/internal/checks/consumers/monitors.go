package consumers

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// monitor is a ServiceMonitor.
type monitor struct {
	object   snapshot.Object
	spec     monitorSpec
	selector labels.Selector
	// namespaces are where it looks. One that is empty stands for all.
	namespaces []string
}

type monitorSpec struct {
	Selector          metav1.LabelSelector `json:"selector"`
	NamespaceSelector struct {
		Any        bool     `json:"any"`
		MatchNames []string `json:"matchNames"`
	} `json:"namespaceSelector"`
	Endpoints []struct {
		// Port is the name of a Service's port.
		Port intstr.IntOrString `json:"port"`
	} `json:"endpoints"`
}

func (c *Checker) allMonitors() []monitor {
	if c.monitors != nil {
		return c.monitors
	}
	c.monitors = []monitor{}
	for _, object := range snapshot.List[snapshot.Object](c.snap, kinds.ServiceMonitor, "") {
		if m, err := readMonitor(object); err == nil { // its schema keeps anything else out of a cluster
			c.monitors = append(c.monitors, m)
		}
	}
	return c.monitors
}

// monitorsAround returns the monitors that select a Service, or that may have been meant to.
func (c *Checker) monitorsAround(service *corev1.Service) []monitor {
	if c.monitorsFor == nil {
		c.monitorsFor = map[snapshot.Key][]monitor{}
		for _, m := range c.allMonitors() {
			services := c.selectedBy(m)
			if len(services) == 0 {
				services = c.resembling(m)
			}
			for _, each := range services {
				key := snapshot.KeyOf(each)
				c.monitorsFor[key] = append(c.monitorsFor[key], m)
			}
		}
	}
	return c.monitorsFor[snapshot.KeyOf(service)]
}

func (c *Checker) selectedBy(m monitor) []*corev1.Service {
	var selected []*corev1.Service
	for _, namespace := range m.namespaces {
		selected = append(selected, m.matchingIn(c.servicesIn(namespace))...)
	}
	return selected
}

func (m monitor) matchingIn(services *snapshot.ServiceIndex) []*corev1.Service {
	selector := m.spec.Selector
	if len(selector.MatchLabels) > 0 {
		return lists.Filter(services.Labelled(selector.MatchLabels), m.matches)
	}
	for _, expression := range selector.MatchExpressions {
		if expression.Operator == metav1.LabelSelectorOpIn && len(expression.Values) == 1 {
			return lists.Filter(services.Labelled(map[string]string{expression.Key: expression.Values[0]}), m.matches)
		}
	}
	return lists.Filter(services.All, m.matches)
}

func readMonitor(object snapshot.Object) (m monitor, err error) {
	m.object = object
	spec, _ := fieldsOf(object)["spec"].(fields)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &m.spec); err != nil {
		return m, err
	}
	m.namespaces = m.spec.NamespaceSelector.MatchNames
	if m.spec.NamespaceSelector.Any {
		m.namespaces = []string{""}
	} else if len(m.namespaces) == 0 {
		m.namespaces = []string{object.GetNamespace()}
	}
	m.selector, err = metav1.LabelSelectorAsSelector(&m.spec.Selector)
	return m, err
}

func (m monitor) looksIn(namespace string) bool {
	return m.namespaces[0] == "" || slices.Contains(m.namespaces, namespace)
}

func (m monitor) matches(service *corev1.Service) bool {
	return m.selector.Matches(labels.Set(service.Labels))
}

// portNames returns the ports that it scrapes. It returns none if one endpoint goes by anything else.
func (m monitor) portNames() []string {
	var names []string
	for _, endpoint := range m.spec.Endpoints {
		if endpoint.Port == (intstr.IntOrString{}) {
			return nil
		}
		names = append(names, endpoint.Port.String())
	}
	return names
}

func (m monitor) scrapes(port corev1.ServicePort) bool {
	names := m.portNames()
	return len(names) == 0 || slices.Contains(names, port.Name)
}

// MonitorsOf returns the ServiceMonitors that select a Service.
func (c *Checker) MonitorsOf(service *corev1.Service) []snapshot.Object {
	var found []snapshot.Object
	for _, m := range c.monitorsAround(service) {
		if m.matches(service) {
			found = append(found, m.object)
		}
	}
	return found
}

// ServicesOfMonitor returns the Services that a ServiceMonitor selects, or was meant to.
func (c *Checker) ServicesOfMonitor(object snapshot.Object) []*corev1.Service {
	m, err := readMonitor(object)
	if err != nil {
		return nil
	}
	_, meant := c.monitorFault(m)
	return slices.Concat(c.selectedBy(m), meant)
}

func (c *Checker) monitorFaults(namespace string) []report.Finding {
	var found []report.Finding
	for _, m := range c.allMonitors() {
		if namespace == "" || m.object.GetNamespace() == namespace || slices.Equal(m.namespaces, []string{namespace}) {
			finding, _ := c.monitorFault(m)
			found = append(found, finding...)
		}
	}
	return found
}

// MissedBy returns a note for each ServiceMonitor that was meant for a Service and scrapes nothing.
// The fault is the monitor's: the Service serves as well as ever.
func (c *Checker) MissedBy(service *corev1.Service) []report.Finding {
	var notes []report.Finding
	for _, m := range c.monitorsAround(service) {
		if !slices.Equal(m.namespaces, []string{service.Namespace}) {
			continue
		}
		if m.matches(service) && slices.ContainsFunc(service.Spec.Ports, m.scrapes) {
			continue
		}
		if found, meant := c.monitorFault(m); slices.Contains(meant, service) {
			found[0].Severity = report.SeverityInfo
			found[0].Objects = []report.Object{snapshot.Ref(service), snapshot.Ref(m.object)}
			notes = append(notes, found...)
		}
	}
	return notes
}

// monitorFault also returns the Services that the monitor was meant for.
func (c *Checker) monitorFault(m monitor) (found []report.Finding, meant []*corev1.Service) {
	for _, namespace := range m.namespaces {
		if !c.snap.Try(snapshot.In(kinds.Service, namespace)) {
			return nil, nil
		}
	}
	finding := report.Finding{
		Code: report.MonitorMatchesNothing, Severity: report.SeverityWarning,
		Subject: snapshot.Ref(m.object), Objects: []report.Object{snapshot.Ref(m.object)},
	}
	if selected := c.selectedBy(m); len(selected) > 0 {
		return c.monitorWithoutPort(m, selected, finding)
	}
	return c.monitorWithoutService(m, finding)
}

func (c *Checker) monitorWithoutPort(
	m monitor, selected []*corev1.Service, finding report.Finding,
) (found []report.Finding, meant []*corev1.Service) {
	// Charts list endpoints for features that are off, so one port that fits is enough.
	isScraped := func(service *corev1.Service) bool { return slices.ContainsFunc(service.Spec.Ports, m.scrapes) }
	// Prometheus goes by the Endpoints, and hand-written ones can have other ports.
	isByHand := func(service *corev1.Service) bool { return len(service.Spec.Selector) == 0 }
	asked := m.portNames()
	if len(asked) == 0 || slices.ContainsFunc(selected, isScraped) || slices.ContainsFunc(selected, isByHand) {
		return nil, nil
	}
	finding.Reason = report.ReasonNoSuchPort
	finding.Message = fmt.Sprintf("%s scrapes the port named %s, and no Service that it selects has one.",
		finding.Subject, prose.Few(asked))
	for _, service := range lists.First(selected, 3) {
		has := cmp.Or(prose.Few(lists.Map(service.Spec.Ports, portText)), "no ports")
		finding.Facts = append(finding.Facts, findings.Fact(snapshot.Ref(service).String(), has))
	}
	finding.Fix = advice("Set endpoints[].port to the name of the Service's metrics port, which must have a name.")
	if len(asked) > 1 || len(selected) > 1 {
		return one(finding), selected
	}
	alike := lists.Filter(selected[0].Spec.Ports, func(port corev1.ServicePort) bool {
		isSame := asked[0] == fmt.Sprint(port.Port) || asked[0] == port.TargetPort.String()
		return port.Name != "" && (isSame || spelling.IsTypo(asked[0], port.Name))
	})
	if len(alike) == 1 {
		const at = "/spec/endpoints/0/port"
		change := jsonPatch([]operation{{"test", at, m.spec.Endpoints[0].Port}, {"replace", at, alike[0].Name}})
		summary := "Use the name that the Service gives the port, " + alike[0].Name + "."
		finding.Fix = c.fixes().Patch(summary, m.object, change)
	}
	return one(finding), selected
}

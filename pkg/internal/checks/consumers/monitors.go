package consumers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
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
	// selected are the Services that it selects. If there are none, resembling are those that it may have meant.
	selected, resembling []*corev1.Service
}

type monitorSpec struct {
	Selector          metav1.LabelSelector `json:"selector"`
	NamespaceSelector struct {
		Any        bool     `json:"any"`
		MatchNames []string `json:"matchNames"`
	} `json:"namespaceSelector"`
	Endpoints []monitorEndpoint `json:"endpoints"`
}

type monitorEndpoint struct {
	// Port is the name of a Service's port. Prometheus reads it as a pattern.
	Port intstr.IntOrString `json:"port"`
	// TargetPort is the name or the number of a container's port. It counts only without Port.
	TargetPort intstr.IntOrString `json:"targetPort"`
}

// monitorIndex holds all ServiceMonitors.
type monitorIndex struct {
	all []*monitor
	// byService has those that select a Service, or that may have meant it.
	byService map[*corev1.Service][]*monitor
}

func (c *Checker) allMonitors() *monitorIndex {
	if c.monitors != nil {
		return c.monitors
	}
	c.monitors = &monitorIndex{byService: map[*corev1.Service][]*monitor{}}
	for _, object := range snapshot.List[snapshot.Object](c.snap, kinds.ServiceMonitor, "") {
		if m, err := c.readMonitor(object); err == nil { // its schema keeps anything else out of a cluster
			c.monitors.all = append(c.monitors.all, m)
			for _, service := range slices.Concat(m.selected, m.resembling) {
				c.monitors.byService[service] = append(c.monitors.byService[service], m)
			}
		}
	}
	return c.monitors
}

func (c *Checker) readMonitor(object snapshot.Object) (*monitor, error) {
	spec, err := kinds.Decode[monitorSpec](object, "spec")
	if err != nil {
		return nil, err
	}
	m := &monitor{object: object, spec: spec, namespaces: spec.NamespaceSelector.MatchNames}
	if spec.NamespaceSelector.Any {
		m.namespaces = []string{""}
	} else if len(m.namespaces) == 0 {
		m.namespaces = []string{object.GetNamespace()}
	}
	m.selector, err = metav1.LabelSelectorAsSelector(&spec.Selector)
	if err != nil {
		return nil, err
	}
	m.selected = c.servicesWith(m.namespaces, spec.Selector.MatchLabels, m.selector)
	if len(m.selected) == 0 {
		m.resembling = c.resembling(m)
	}
	return m, nil
}

// servicesWith returns the Services that a selector matches. It needs the labels that the selector asks for by value.
func (c *Checker) servicesWith(
	namespaces []string, asked map[string]string, selector labels.Selector,
) []*corev1.Service {
	matches := func(service *corev1.Service) bool { return selector.Matches(labels.Set(service.Labels)) }
	var found []*corev1.Service
	for _, namespace := range namespaces {
		candidates := c.servicesIn(namespace).All
		if len(asked) > 0 {
			candidates = c.servicesIn(namespace).Labelled(asked)
		}
		found = append(found, lists.Filter(candidates, matches)...)
	}
	return distinct(found)
}

func distinct(services []*corev1.Service) []*corev1.Service {
	slices.SortFunc(services, func(a, b *corev1.Service) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(services)
}

func (e monitorEndpoint) namesPort() bool { return e.Port != intstr.IntOrString{} }

// mayScrape is true of every port if the endpoint names a port of the containers.
func (e monitorEndpoint) mayScrape(port corev1.ServicePort) bool {
	name := e.Port.String()
	if !e.namesPort() || name == port.Name {
		return true
	}
	if regexp.QuoteMeta(name) == name {
		return false
	}
	matches, _ := regexp.MatchString("^(?:"+name+")$", port.Name) // a pattern that is not valid matches nothing
	return matches
}

func (m *monitor) mayScrape(port corev1.ServicePort) bool {
	return len(m.spec.Endpoints) == 0 ||
		slices.ContainsFunc(m.spec.Endpoints, func(e monitorEndpoint) bool { return e.mayScrape(port) })
}

// monitorsOf returns the ServiceMonitors that select a Service.
func (c *Checker) monitorsOf(service *corev1.Service) []*monitor {
	return lists.Filter(c.allMonitors().byService[service], func(m *monitor) bool { return len(m.selected) > 0 })
}

// MonitorsOf returns the ServiceMonitors that select a Service.
func (c *Checker) MonitorsOf(service *corev1.Service) []snapshot.Object {
	return lists.Map(c.monitorsOf(service), func(m *monitor) snapshot.Object { return m.object })
}

// ServicesOfMonitor returns the Services that a ServiceMonitor selects, or was meant to.
func (c *Checker) ServicesOfMonitor(object snapshot.Object) []*corev1.Service {
	m, err := c.readMonitor(object)
	if err != nil {
		return nil
	}
	c.wasReachRead(m)
	return slices.Concat(m.selected, m.resembling)
}

// wasReachRead asks for the Services of the namespaces in which a monitor looks.
func (c *Checker) wasReachRead(m *monitor) bool {
	wasRead := true
	for _, namespace := range m.namespaces {
		wasRead = c.snap.Try(snapshot.In(kinds.Service, namespace)) && wasRead
	}
	return wasRead
}

func (c *Checker) monitorFaults(namespace string) []report.Finding {
	var found []report.Finding
	for _, m := range c.allMonitors().all {
		if namespace == "" || m.object.GetNamespace() == namespace || slices.Equal(m.namespaces, []string{namespace}) {
			found = append(found, c.monitorFault(m)...)
		}
	}
	return found
}

// MissedBy returns a note for each ServiceMonitor that was meant for a Service and scrapes nothing.
// The fault is the monitor's: the Service serves as well as ever.
func (c *Checker) MissedBy(service *corev1.Service) []report.Finding {
	var notes []report.Finding
	for _, m := range c.allMonitors().byService[service] {
		if !slices.Equal(m.namespaces, []string{service.Namespace}) {
			continue
		}
		for _, finding := range c.monitorFault(m) {
			finding.Severity = report.SeverityInfo
			finding.Objects = []report.Object{snapshot.Ref(service), snapshot.Ref(m.object)}
			notes = append(notes, finding)
		}
	}
	return notes
}

func (c *Checker) monitorFault(m *monitor) []report.Finding {
	key := snapshot.KeyOf(m.object)
	found, known := c.faults[key]
	if known || !c.wasReachRead(m) {
		return found
	}
	finding := report.Finding{
		Code: report.MonitorMatchesNothing, Severity: report.SeverityWarning,
		Subject: snapshot.Ref(m.object), Objects: []report.Object{snapshot.Ref(m.object)},
	}
	if len(m.selected) > 0 {
		found = c.monitorWithoutPort(m, finding)
	} else {
		found = c.monitorWithoutService(m, finding)
	}
	c.faults[key] = found
	return found
}

// hasPortFor reports whether an endpoint of a monitor may find a target behind a Service.
func (c *Checker) hasPortFor(endpoint monitorEndpoint, service *corev1.Service) bool {
	target := endpoint.TargetPort
	switch {
	case len(service.Spec.Selector) == 0: // Prometheus uses the endpoints, and hand-written ones can have any port
		return true
	case endpoint.namesPort():
		return slices.ContainsFunc(service.Spec.Ports, endpoint.mayScrape)
	case target.IntVal == 0, traits.IsMeshPort(target.IntVal):
		return true
	case slices.ContainsFunc(service.Spec.Ports, hasTarget(target)):
		return true
	}
	// Prometheus also finds the ports that containers declare and the Service lacks.
	c.snap.Try(snapshot.In(kinds.Pod, service.Namespace))
	pods := c.snap.Namespace(service.Namespace).PodsMatching(service.Spec.Selector)
	return len(pods) == 0 || slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(snapshot.LongRunning(&pod.Spec), func(container *corev1.Container) bool {
			isTarget := func(port corev1.ContainerPort) bool { return port.ContainerPort == target.IntVal }
			return slices.ContainsFunc(container.Ports, isTarget)
		})
	})
}

func (c *Checker) monitorWithoutPort(m *monitor, finding report.Finding) []report.Finding {
	endpoints := m.spec.Endpoints
	// Charts list endpoints for features that are off, so one port that fits is enough.
	isScraped := func(service *corev1.Service) bool {
		return slices.ContainsFunc(endpoints, func(e monitorEndpoint) bool { return c.hasPortFor(e, service) })
	}
	if len(endpoints) == 0 || slices.ContainsFunc(m.selected, isScraped) {
		return nil
	}
	finding.Reason = report.ReasonNoSuchPort
	for _, service := range lists.First(m.selected, 3) {
		finding.Facts = append(finding.Facts, findings.Fact(snapshot.Ref(service).String(), describePorts(service)))
	}
	named := lists.Filter(endpoints, monitorEndpoint.namesPort)
	if len(named) == 0 {
		finding.Message = fmt.Sprintf("%s scrapes targetPort %d, which no container behind its Services declares.",
			finding.Subject, endpoints[0].TargetPort.IntVal)
		finding.Fix = advice("Declare the port in the container's ports. Prometheus finds a targetPort only there.")
		return one(finding)
	}
	asked := lists.Map(named, func(e monitorEndpoint) string { return e.Port.String() })
	finding.Message = fmt.Sprintf("%s scrapes the port named %s, and no Service that it selects has one.",
		finding.Subject, prose.Few(asked))
	finding.Fix = advice("Set endpoints[].port to the name of the Service's metrics port, which must have a name.")
	if len(endpoints) > 1 || len(m.selected) > 1 {
		return one(finding)
	}
	alike := lists.Filter(m.selected[0].Spec.Ports, func(port corev1.ServicePort) bool {
		isSame := asked[0] == fmt.Sprint(port.Port) || asked[0] == port.TargetPort.String()
		return port.Name != "" && (isSame || spelling.IsTypo(asked[0], port.Name))
	})
	if len(alike) == 1 {
		const at = "/spec/endpoints/0/port"
		change := jsonPatch([]fixes.Operation{fixes.Test(at, endpoints[0].Port), fixes.Replace(at, alike[0].Name)})
		summary := "Use the name that the Service gives the port, " + alike[0].Name + "."
		finding.Fix = c.fixes().Patch(summary, m.object, change)
	}
	return one(finding)
}

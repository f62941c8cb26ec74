// Package diagnose finds why a Service lacks endpoints, and what mends it.
// Each file holds one family of checks. A check that is unsure stays silent.
package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/kubectl"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/podstate"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// Doctor examines the Services of one snapshot, and keeps the indexes that they share.
type Doctor struct {
	snap     *snapshot.Snapshot
	commands kubectl.Writer
	ignore   []report.Code

	candidates map[string]*candidateIndex
	policies   map[string]policyIndex
	operators  map[string][]report.Object
	orphans    map[string][]*discoveryv1.EndpointSlice
}

// New returns a Doctor that leaves out the findings with an ignored code.
func New(snap *snapshot.Snapshot, commands kubectl.Writer, ignore []report.Code) *Doctor {
	return &Doctor{
		snap: snap, commands: commands, ignore: ignore,
		candidates: map[string]*candidateIndex{}, policies: map[string]policyIndex{}, orphans: map[string][]*discoveryv1.EndpointSlice{},
	}
}

// subject is one Service under examination.
type subject struct {
	*Doctor
	*resolve.Service
	service   *corev1.Service
	namespace *snapshot.Namespace
	owned     *eck.OwnedService // nil unless ECK made the Service
	// states holds the selected Pods that do not serve.
	states map[*corev1.Pod]podstate.State
	// emptyPorts have no ready address. starved is true if there is such a
	// port, or if a Service without ports has no ready address.
	emptyPorts []corev1.ServicePort
	starved    bool
	// verdict overrides the status "down" where a check knows better.
	verdict report.Status
}

type check func(*subject) []report.Finding

// The order of findings comes from the catalogue, not from these lists.
var (
	checksWithPods = []check{
		unmatchedSelector, selectorTooBroad, namedPorts, undeclaredTargets, podFamilies,
		unreadyPods, missingPods, toleratesUnready, publishesUnready, peerDiscovery, governingService,
		outOfSync, localEndpoints, networkPolicies, certificateNames, associationPort,
	}
	checksWithoutSelector = []check{handWritten, staleEndpoints}
	checksForAll          = []check{routePorts, headlessWithoutPorts, truncatedEndpoints}
)

// Examine returns the verdict on a Service.
func (d *Doctor) Examine(resolved *resolve.Service) report.Service {
	service := resolved.Object
	s := &subject{Doctor: d, Service: resolved, service: service, namespace: d.snap.Namespace(service.Namespace), owned: eck.Owned(service)}
	result := s.describe()
	if resolved.IsExternal() {
		result.Status = report.StatusExternal
		return result
	}
	found := s.runChecks()
	result.Findings = findings.Arrange(found, d.ignore)
	down := s.starved && len(s.emptyPorts) == len(service.Spec.Ports)
	switch {
	case down && s.verdict != "":
		result.Status = s.verdict
	case s.Basis == "":
		result.Status = report.StatusUnknown
	case down:
		result.Status = report.StatusDown
	case len(result.Findings) > 0 && result.Findings[0].Severity.AtLeast(report.SeverityWarning):
		result.Status = report.StatusDegraded
	default:
		result.Status = report.StatusHealthy
	}
	return result
}

func (s *subject) describe() report.Service {
	result := report.Service{
		Namespace: s.service.Namespace, Name: s.service.Name, Selector: s.service.Spec.Selector,
		SelectedPods: len(s.Pods), Ports: []report.Port{}, Findings: []report.Finding{},
	}
	var effective resolve.Addresses
	if !s.IsExternal() {
		effective, result.Basis = s.Effective, s.Basis
	}
	result.ReadyAddresses = effective.Ready()
	for _, port := range s.service.Spec.Ports {
		ready := effective.ReadyOn(port)
		result.Ports = append(result.Ports, report.Port{Name: port.Name, Port: port.Port, Protocol: string(port.Protocol), Ready: ready})
		if ready == 0 {
			s.emptyPorts = append(s.emptyPorts, port)
		}
	}
	s.starved = len(s.emptyPorts) > 0 || result.ReadyAddresses == 0
	if owner := ownerOf(s.service); owner != nil {
		result.Owner = ptr.To(snapshot.OwnerRef(s.service.Namespace, owner))
	}
	if s.owned != nil {
		result.Purpose = s.owned.Purpose
	}
	return result
}

func ownerOf(object snapshot.Object) *metav1.OwnerReference {
	if controller := metav1.GetControllerOfNoCopy(object); controller != nil || len(object.GetOwnerReferences()) == 0 {
		return controller
	}
	return &object.GetOwnerReferences()[0]
}

func (s *subject) runChecks() []report.Finding {
	checks := checksForAll
	switch {
	case !s.HasSelector():
		checks = slices.Concat(checksWithoutSelector, checks)
	case s.PodsRead:
		s.assessPods()
		checks = slices.Concat(checksWithPods, checks)
	default:
		checks = slices.Concat([]check{annotationAlone}, checks)
	}
	var found []report.Finding
	for _, run := range checks {
		found = append(found, run(s)...)
	}
	explained := slices.ContainsFunc(found, func(f report.Finding) bool {
		return f.Severity == report.SeverityError && f.Code != report.RoutePortMissing && f.Code != report.AssociationPortName
	})
	if s.starved && s.Basis != "" && s.verdict == "" && !explained {
		found = append(found, s.unexplained())
	}
	return found
}

// impact is the severity of most findings.
func impact(leavesPortEmpty bool) report.Severity {
	if leavesPortEmpty {
		return report.SeverityError
	}
	return report.SeverityWarning
}

func advice(summary string) *report.Fix { return &report.Fix{Summary: summary} }

func one(finding report.Finding) []report.Finding { return []report.Finding{finding} }

func (s *subject) ref() report.Object { return snapshot.Ref(s.service) }

// with returns the Service and other objects, for a finding.
func (s *subject) with(others ...report.Object) []report.Object {
	return append([]report.Object{s.ref()}, others...)
}

// servers returns the selected Pods that are meant to answer: not on their way
// out, and not those of a Job unless there are no others.
func (s *subject) servers() []*corev1.Pod {
	active := lists.Filter(s.Pods, snapshot.IsActive)
	if servers := lists.Filter(active, func(pod *corev1.Pod) bool { return !isJobPod(pod) }); len(servers) > 0 {
		return servers
	}
	return active
}

func isJobPod(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && (owner.Kind == kinds.Job.Kind || owner.Kind == kinds.CronJob.Kind)
}

// receiving returns the selected Pods that get traffic now.
func (s *subject) receiving() []*corev1.Pod {
	ready := s.Effective.Receiving(s.service)
	return lists.Filter(s.Pods, func(pod *corev1.Pod) bool { return ready[pod.Name] })
}

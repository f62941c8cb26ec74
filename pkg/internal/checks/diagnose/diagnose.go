// Package diagnose finds why a Service does not work, and what fixes it. A check
// is a function from read-only facts to findings, and stays silent when unsure.
// Each file holds one family of checks, or one way of writing a fix.
package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Checker examines the Services of one snapshot, and keeps the indexes that they share.
type Checker struct {
	snap     *snapshot.Snapshot
	commands kubectl.Writer
	ignore   []report.Code
	indexes  map[indexKey]any
	// failingPods are the Pods whose logs were read for a finding.
	failingPods map[report.Object]failingPod
	// unprobed has the Services that could not be fully probed, by the reason.
	unprobed map[string][]string
}

// New returns a Checker that leaves out the findings with an ignored code.
func New(snap *snapshot.Snapshot, commands kubectl.Writer, ignore []report.Code) *Checker {
	return &Checker{
		snap: snap, commands: commands, ignore: ignore, indexes: map[indexKey]any{},
		failingPods: map[report.Object]failingPod{}, unprobed: map[string][]string{},
	}
}

type indexKey struct {
	indexType any
	name      string
}

// once builds an index on first use. Its type and a name, such as a namespace, identify it.
func once[T any](d *Checker, name string, build func() T) T {
	key := indexKey{(*T)(nil), name}
	index, built := d.indexes[key].(T)
	if !built {
		index = build()
		d.indexes[key] = index
	}
	return index
}

// Examine returns the status and the findings of a Service itself. Package trace adds those of its calls.
func (d *Checker) Examine(resolved *resolve.Service) report.Service {
	f := d.gather(resolved)
	var found []report.Finding
	for _, run := range checksFor(f) {
		found = append(found, run(f)...)
	}
	explained := slices.ContainsFunc(found, explainsEmptyPort)
	inDoubt := f.doubt.why != "" && !explained
	if inDoubt {
		d.snap.Note(fmt.Sprintf("%s/%s cannot be predicted: %s.", f.service.Namespace, f.service.Name, f.doubt.why))
	} else if f.hasEmptyPort && !explained && !f.idle && resolved.Basis != "" {
		found = append(found, unexplained(f))
	}
	result := describe(f)
	result.Findings = findings.ArrangeIn(d.snap, found, d.ignore)
	result.Status = statusOf(f, inDoubt, result.Findings)
	result.RollingOut = isRollingOut(f, result.Findings)
	result.Breaks = breaksOf(f, result.Status)
	result.UsedBy = append(d.Consumers().UsersOf(f.service), callersOf(f, result.Status)...)
	return result
}

// explainsEmptyPort reports whether a finding says why a port has no ready address. A Pod that refuses
// connections does not count as ready, although its endpoint is.
func explainsEmptyPort(finding report.Finding) bool {
	canEmptyPort := finding.Code.Class().IsAboutEndpoints() || finding.Code == report.PortNotListening
	return canEmptyPort && findings.IsError(finding) || finding.Reason == report.ReasonOptionalPort
}

func statusOf(f *facts, inDoubt bool, found []report.Finding) report.Status {
	switch {
	case f.endpoints.IsExternal() && slices.ContainsFunc(found, findings.IsError):
		return report.StatusDown
	case f.endpoints.IsExternal() && slices.ContainsFunc(found, findings.IsFault):
		return report.StatusDegraded
	case f.endpoints.IsExternal():
		return report.StatusExternal
	case f.isDown() && f.idle:
		return report.StatusIdle
	case f.isDown() && inDoubt, f.endpoints.Basis == "":
		return report.StatusUnknown
	case f.isDown():
		return report.StatusDown
	case slices.ContainsFunc(found, findings.IsFault):
		return report.StatusDegraded
	}
	// A Pod that refuses connections is not healthy, even if its finding is only info or is ignored.
	if slices.ContainsFunc(f.listeners, func(probed listener.Outcome) bool { return len(probed.Refused) > 0 }) {
		return report.StatusUnknown
	}
	return report.StatusHealthy
}

func describe(f *facts) report.Service {
	service := f.service
	result := report.Service{
		Namespace:      service.Namespace,
		Name:           service.Name,
		Selector:       service.Spec.Selector,
		SelectedPods:   len(f.pods),
		PodsUnread:     f.endpoints.HasSelector() && !f.endpoints.PodsRead,
		ReadyAddresses: f.addresses.Ready() - f.refusingEverywhere(),
		Ports:          []report.Port{},
	}
	if f.endpoints.IsExternal() {
		result.ExternalName = service.Spec.ExternalName
	} else {
		result.Basis = f.endpoints.Basis
	}
	for _, port := range service.Spec.Ports {
		result.Ports = append(result.Ports, report.Port{
			Name: port.Name, Port: port.Port, Protocol: string(port.Protocol), Ready: f.readyOn(port),
			Listening: f.listeningOn(port),
		})
	}
	result.OnlyUnreadyPods = len(f.states) > 0 && len(f.receiving()) > 0 &&
		!slices.ContainsFunc(f.receiving(), snapshot.IsReady)
	result.Type = string(service.Spec.Type)
	result.LoadBalancer = service.Spec.Type == corev1.ServiceTypeLoadBalancer
	result.ExternalAddresses = externalAddresses(service)
	if owner := ownerOf(service); owner != nil {
		ref := snapshot.OwnerRef(service.Namespace, owner)
		result.Owner = &ref
	}
	if f.owned != nil {
		result.Purpose = f.owned.Purpose
	}
	return result
}

func externalAddresses(service *corev1.Service) []string {
	var addresses []string
	for _, point := range service.Status.LoadBalancer.Ingress {
		addresses = append(addresses, point.IP, point.Hostname)
	}
	addresses = append(addresses, service.Spec.ExternalIPs...)
	return lists.Filter(addresses, func(address string) bool { return address != "" })
}

// check looks for one family of faults. It changes nothing, so the order of checks does not matter. The
// catalogue decides the order of findings.
type check func(f *facts) []report.Finding

// checksWithPods run on a Service with a selector, if the Pods were read.
var checksWithPods = []check{
	associationPort,
	backendProtocols,
	certificateNames,
	governingService,
	localEndpoints,
	missingPods,
	namedPorts,
	networkPolicies,
	outOfSync,
	overwrittenEndpoints,
	peerDiscovery,
	podFamilies,
	podsBetweenCrashes,
	probesWithoutPort,
	productPorts,
	publishesUnready,
	selectorTooBroad,
	webhookBlocksItself,
	stuckRollouts,
	toleratesUnready,
	undeclaredTargets,
	unmatchedSelector,
	unreadyPodsOrSettings,
}

// checksWithoutPods run on a Service with a selector, if the Pods could not be read.
var checksWithoutPods = []check{
	tolerateUnreadyAnnotation,
	unreadyEndpoints,
}

var checksWithoutSelector = []check{
	endpointsOnClusterIPs,
	handWritten,
	staleEndpoints,
}

// checksForAll run on every Service whose type is not ExternalName.
var checksForAll = []check{
	faultyUsers,
	headlessWithoutPorts,
	localExternalTraffic,
	notListening,
	otherProxy,
	pendingLoadBalancer,
	routePorts,
	terminatingService,
	truncatedEndpoints,
}

func checksFor(f *facts) []check {
	switch {
	case f.endpoints.IsExternal():
		return []check{unresolvedExternalName, terminatingService}
	case f.service.DeletionTimestamp != nil && f.isDown(): // a fix to anything else would not last
		return []check{terminatingService}
	case !f.endpoints.HasSelector():
		return slices.Concat(checksWithoutSelector, checksForAll)
	case f.endpoints.PodsRead:
		return slices.Concat(checksWithPods, checksForAll)
	}
	return slices.Concat(checksWithoutPods, checksForAll)
}

// firstOf returns the findings of the first check that has any. It is for
// explanations of one symptom, of which only the most specific is wanted.
func firstOf(f *facts, checks ...check) []report.Finding {
	for _, run := range checks {
		if found := run(f); len(found) > 0 {
			return found
		}
	}
	return nil
}

// errorIf returns the severity of most findings. It is an error if the fault leaves a port without endpoints, and
// a warning otherwise.
func errorIf(leavesPortEmpty bool) report.Severity {
	if leavesPortEmpty {
		return report.SeverityError
	}
	return report.SeverityWarning
}

func advice(summary string) *report.Fix { return &report.Fix{Summary: summary} }

func one(finding report.Finding) []report.Finding { return []report.Finding{finding} }

package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file writes the fixes to a Service and its endpoints. Each is applied to
// a copy and run through the prediction, so that it can say how many addresses would be ready.

type fields = map[string]any

func (d *Checker) fixes() fixes.Writer { return fixes.Writer{Snap: d.snap, Commands: d.commands} }

// patchService returns a fix that patches the Service, or the ECK resource that owns it.
// The operator would revert a direct edit, so inResource is the same change as
// fields of the Service's spec there; nil means that a direct edit does last.
func patchService(f *facts, summary string, direct fixes.Patch, inResource fields) *report.Fix {
	patched, err := fixes.Apply(f.service, direct)
	if err != nil {
		return advice(summary)
	}
	var fix *report.Fix
	switch {
	case f.owned == nil:
		fix = f.fixes().Patch(summary, f.service, direct)
	case inResource == nil:
		fix = f.fixes().InPlace(summary, f.service, direct)
	default:
		fix = patchOwner(f, summary, inResource)
	}
	return predictFor(f, fix, patched)
}

// patchSelector returns a fix that replaces the selector.
func patchSelector(f *facts, summary string, selector map[string]string) *report.Fix {
	// A selector in an ECK resource replaces the default one, so there it must be whole.
	changed, whole := fields{}, fields{}
	for key, value := range selector {
		whole[key] = value
		if f.service.Spec.Selector[key] != value || value == "" {
			changed[key] = value
		}
	}
	for key := range f.service.Spec.Selector {
		if _, kept := selector[key]; !kept {
			changed[key] = nil
			whole[key] = nil
		}
	}
	return patchService(f, summary, fixes.Merge(changed, "spec", "selector"), fields{"selector": whole})
}

// portEdit sets one field of the Service's port at an index.
type portEdit struct {
	index int
	field string
	value any
}

// patchPorts returns one fix for all the edits.
func patchPorts(f *facts, summary string, edits []portEdit) *report.Fix {
	var operations []fixes.Operation
	var changed []string
	for _, edit := range edits {
		// A strategic merge would key on the number, which TCP and UDP may share.
		path := fmt.Sprintf("/spec/ports/%d/", edit.index)
		operations = append(operations,
			fixes.Test(path+"port", f.service.Spec.Ports[edit.index].Port),
			fixes.Add(path+edit.field, edit.value))
		changed = append(changed, "spec.ports[]."+edit.field)
	}
	direct := fixes.JSON(prose.List(lists.Distinct(changed)), operations)
	// ECK leaves a targetPort alone, unless its resource sets one.
	onlyTargets := lists.Every(edits, func(edit portEdit) bool { return edit.field == "targetPort" })
	if f.owned == nil || onlyTargets && !isSpecified(f) {
		return patchService(f, summary, direct, nil)
	}
	// Ports in the resource replace the whole list, so every one is repeated.
	patched, err := fixes.Apply(f.service, direct)
	if err != nil {
		return advice(summary)
	}
	return patchService(f, summary, direct, fields{"ports": withNumberedTargets(f, patched.Spec.Ports)})
}

// patchEndpoints returns a fix that patches the Endpoints, with what mirroring would make of them.
func patchEndpoints(f *facts, summary string, p fixes.Patch) *report.Fix {
	patched, err := fixes.Apply(f.endpoints.EndpointsObject, p)
	if err != nil {
		return advice(summary)
	}
	unmirrored := lists.Filter(f.endpoints.SliceObjects, func(slice *discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] != resolve.MirrorController
	})
	after := append(resolve.FromSlices(unmirrored), resolve.FromEndpoints(patched)...)
	return predictFrom(f, f.fixes().Patch(summary, f.endpoints.EndpointsObject, p), after)
}

func patchSlice(f *facts, summary string, slice *discoveryv1.EndpointSlice, p fixes.Patch) *report.Fix {
	patched, err := fixes.Apply(slice, p)
	if err != nil {
		return advice(summary)
	}
	after := slices.Concat(f.addresses, resolve.FromSlices([]*discoveryv1.EndpointSlice{patched}))
	return predictFrom(f, f.fixes().Patch(summary, slice, p), after)
}

// predictFor predicts for the Service as it would be, and writes the outcome into the fix.
func predictFor(f *facts, fix *report.Fix, service *corev1.Service) *report.Fix {
	if fix.Patch == nil && fix.Manifest == "" {
		return fix
	}
	addresses, pods := resolve.Simulate(f.snap, f.endpoints.Rules, service)
	ready := addresses.ReadyOnEvery(service)
	addReadyCount(fix, ready)
	if ready == 0 {
		fix.Summary += " A second fault is behind this one: " + nextFault(f, service, pods) + "."
	}
	return fix
}

// predictFrom is predictFor for a Service with hand-written addresses.
func predictFrom(f *facts, fix *report.Fix, addresses resolve.Addresses) *report.Fix {
	if fix.Patch == nil {
		return fix
	}
	ready := resolve.Usable(f.service, addresses).ReadyOnEvery(f.service)
	addReadyCount(fix, ready)
	if ready == 0 {
		fix.Summary += " A second fault is behind this one: run explain again afterwards."
	}
	return fix
}

func addReadyCount(fix *report.Fix, ready int) {
	fix.ReadyAddressesAfter = &ready
	fix.Summary += " " + prose.Count(ready, "address") + " would be ready."
}

// nextFault says why a fixed Service would still have an empty port.
func nextFault(f *facts, service *corev1.Service, pods []*corev1.Pod) string {
	if len(pods) == 0 {
		return "the workload has no Pods"
	}
	active := lists.Filter(pods, snapshot.IsActive)
	ready := lists.Filter(active, snapshot.IsReady)
	if len(ready) == 0 {
		state := podstate.Of(f.snap, slices.Concat(active, pods)[0])
		return fmt.Sprintf("no Pod is ready (%s: %s)", state.Code, state.Problem)
	}
	noNodeIsGone := func(*corev1.Pod) bool { return false }
	outcome := resolve.Predict(f.endpoints.Rules, service, ready[:1], noNodeIsGone).Outcomes[0]
	if reasons := slices.Concat(outcome.Slices.Reasons, outcome.Endpoints.Reasons); len(reasons) > 0 {
		return "on the Pods, " + reasons[0]
	}
	return "the Node of a Pod is gone"
}

// createService returns a fix that creates a Service, checked by the prediction.
func createService(f *facts, summary, name string, spec corev1.ServiceSpec) *report.Fix {
	if len(validation.IsDNS1035Label(name)) > 0 {
		return advice(summary)
	}
	target := f.ref()
	target.Name = name
	created := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: target.Namespace, Name: name}, Spec: spec}
	return predictFor(f, f.fixes().Create(summary, target, spec, !f.endpoints.Undeployed), created)
}

// clientService returns a fix that creates a Service with a cluster IP and
// these ports in front of the same Pods.
func clientService(f *facts, lead string, ports []corev1.ServicePort) *report.Fix {
	name := freeName(f, "-client")
	fix := createService(f, fmt.Sprintf("%s Service %s.", lead, name), name,
		corev1.ServiceSpec{Selector: f.service.Spec.Selector, Ports: ports, IPFamilies: onlyIfIPv6(f.service)})
	if id, ok := selectedResource(f); ok && eck.Scheme(id.Product, f.servers[0]) != "http" {
		fix.Warnings = append(fix.Warnings, fmt.Sprintf(
			"Clients that verify names need %s.%s.svc in the certificate: add it to %s of %s.",
			name, f.service.Namespace, strings.Join(eck.AltNamesPath, "."), id))
	}
	return fix
}

// onlyIfIPv6 returns the IP family to set on a new Service. IPv4 is the usual default, so it is left out.
func onlyIfIPv6(service *corev1.Service) []corev1.IPFamily {
	if families := service.Spec.IPFamilies; len(families) > 0 && families[0] == corev1.IPv6Protocol {
		return families[:1]
	}
	return nil
}

func freeName(f *facts, suffix string) string {
	for n := 1; ; n++ {
		ending := suffix
		if n > 1 {
			ending = fmt.Sprintf("%s-%d", suffix, n)
		}
		name := f.service.Name[:min(len(f.service.Name), validation.DNS1035LabelMaxLength-len(ending))] + ending
		if !f.hasService(name) {
			return name
		}
	}
}

func servicePortFor(declared corev1.ContainerPort) corev1.ServicePort {
	return corev1.ServicePort{
		Name: declared.Name, Port: declared.ContainerPort, Protocol: declared.Protocol,
		TargetPort: intstr.FromInt32(declared.ContainerPort),
	}
}

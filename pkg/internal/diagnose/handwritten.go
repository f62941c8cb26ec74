package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/spelling"
	"kubectl-es-services/pkg/report"
)

// handWritten explains a Service without a selector whose endpoints do not reach the proxy.
func handWritten(s *subject) []report.Finding {
	if !s.starved {
		return nil
	}
	if len(s.Effective) == 0 && resolve.IsHeadless(s.service) && len(s.service.Spec.Ports) == 0 && len(s.Published.Endpoints) == 0 {
		s.verdict = report.StatusIdle
		return nil
	}
	if s.Basis == "" {
		return nil
	}
	if len(s.Effective) > 0 {
		return portNameMismatch(s)
	}
	for _, explain := range []check{publishedFamily, notMirrored, sliceNotLinked} {
		if found := explain(s); len(found) > 0 {
			return found
		}
	}
	if len(s.Published.Endpoints) > 0 {
		return nil
	}
	fix := advice("Add a selector, or write an EndpointSlice labelled " + discoveryv1.LabelServiceName + "=" + s.service.Name + ".")
	if operator := operatorOf(s.service); operator != "" {
		fix = advice(operator + " should write its endpoints. Check that, and whether it has a leader.")
	}
	return one(report.Finding{
		Code: report.NoSelector, Severity: report.SeverityError, Objects: s.with(), Fix: fix,
		Message:  "The Service has no selector, and nobody has written endpoints for it.",
		Evidence: []string{"selector: none", "published: no addresses"},
	})
}

// patchEndpoints returns a fix that patches the Endpoints, with what mirroring would make of them.
func (s *subject) patchEndpoints(summary string, p patch) *report.Fix {
	patched, err := applied(s.EndpointsObject, p)
	if err != nil {
		return advice(summary)
	}
	others := lists.Filter(s.SliceObjects, func(slice *discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] != resolve.MirrorController
	})
	return s.promiseFrom(s.patchObject(summary, s.EndpointsObject, p), append(resolve.FromSlices(others), resolve.FromEndpoints(patched)...))
}

func (s *subject) patchSlice(summary string, slice *discoveryv1.EndpointSlice, p patch) *report.Fix {
	patched, err := applied(slice, p)
	if err != nil {
		return advice(summary)
	}
	return s.promiseFrom(s.patchObject(summary, slice, p), slices.Concat(s.Effective, resolve.FromSlices([]*discoveryv1.EndpointSlice{patched})))
}

func (s *subject) promiseFrom(fix *report.Fix, addresses resolve.Addresses) *report.Fix {
	ready := resolve.Usable(s.service, addresses).ReadyOnEvery(s.service)
	if promiseCount(fix, ready); ready == 0 && fix.Patch != nil {
		fix.Summary += " A second fault is behind this one: run explain again afterwards."
	}
	return fix
}

func portNameMismatch(s *subject) []report.Finding {
	published := s.Effective.Listing().Ports
	unjoined := lists.Filter(s.emptyPorts, func(port corev1.ServicePort) bool {
		return !slices.ContainsFunc(s.Effective, func(address resolve.Address) bool { return address.Serves(port) })
	})
	if len(unjoined) == 0 {
		return nil
	}
	var wanted, have []string
	for _, port := range unjoined {
		wanted = append(wanted, fmt.Sprintf("%d/%s named %q", port.Port, port.Protocol, port.Name))
	}
	for _, port := range published {
		have = append(have, fmt.Sprintf("%d/%s named %q", port.Port, port.Protocol, port.Name))
	}
	finding := report.Finding{
		Code: report.EndpointPortNameMismatch, Severity: report.SeverityError, Objects: s.with(),
		Message:  "The proxy joins a Service port to an endpoint port by name and protocol, and finds none for " + prose.List(wanted) + ".",
		Evidence: []string{"Service: " + prose.Few(wanted), "endpoints: " + cmp.Or(prose.Few(have), "no ports")},
		Fix:      advice("Give the endpoints' port the name and protocol of the Service's."),
	}
	if renames := s.renames(unjoined, published); len(renames) > 0 {
		s.offerRenames(&finding, renames)
	}
	return one(finding)
}

// renames pairs stray endpoint ports with the Service ports that are clearly meant for them.
func (s *subject) renames(unjoined []corev1.ServicePort, published []resolve.Port) map[resolve.Port]string {
	stray := lists.Filter(published, func(p resolve.Port) bool {
		return !slices.ContainsFunc(s.service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name == p.Name })
	})
	renames := map[resolve.Port]string{}
	for _, port := range unjoined {
		meant := lists.Filter(stray, func(p resolve.Port) bool {
			sameNumber := p.Port == port.TargetPort.IntVal || p.Port == port.Port
			onlyPair := len(stray) == 1 && len(unjoined) == 1 && tlsWords[port.Name] == tlsWords[p.Name]
			return p.Protocol == string(port.Protocol) && (sameNumber || onlyPair)
		})
		if len(meant) == 1 {
			renames[meant[0]] = port.Name
		}
	}
	return renames
}

func (s *subject) offerRenames(finding *report.Finding, renames map[resolve.Port]string) {
	const summary = "Name the endpoints' port as the Service does."
	var operations []operation
	rename := func(path string, port resolve.Port) {
		if name, ok := renames[port]; ok {
			operations = append(operations, operation{"test", path + "/port", port.Port}, operation{"add", path + "/name", name})
		}
	}
	if endpoints := s.EndpointsObject; endpoints != nil && len(s.Published.Endpoints) > 0 && resolve.Mirrorable(endpoints) {
		for i, subset := range endpoints.Subsets {
			for j, port := range subset.Ports {
				rename(fmt.Sprintf("/subsets/%d/ports/%d", i, j), resolve.Port{Name: port.Name, Port: port.Port, Protocol: string(cmp.Or(port.Protocol, corev1.ProtocolTCP))})
			}
		}
		if finding.Objects = append(finding.Objects, snapshot.Ref(endpoints)); len(operations) > 0 {
			finding.Fix = s.patchEndpoints(summary, patch{"json", operations, "subsets[].ports[].name"})
		}
		return
	}
	finding.Objects = append(finding.Objects, snapshot.Refs(s.SliceObjects)...)
	if len(s.SliceObjects) == 1 && len(s.SliceObjects[0].Ports) == len(s.Effective[0].Ports) {
		for j, port := range s.Effective[0].Ports {
			rename(fmt.Sprintf("/ports/%d", j), port)
		}
		finding.Fix = s.patchSlice(summary, s.SliceObjects[0], patch{"json", operations, "ports[].name"})
	}
}

func notMirrored(s *subject) []report.Finding {
	endpoints := s.EndpointsObject
	if len(s.Published.Endpoints) == 0 || s.snap.InFlux[snapshot.KeyOf(s.service)] {
		return nil
	}
	finding := report.Finding{
		Code: report.EndpointsNotMirrored, Severity: report.SeverityError, Objects: s.with(snapshot.Ref(endpoints)),
		Message:  "The hand-written Endpoints have no EndpointSlice, and kube-proxy reads only slices.",
		Evidence: []string{"Endpoints: " + prose.Count(len(s.Published.Endpoints), "address"), "EndpointSlices: no addresses"},
		Fix:      advice("Check that kube-controller-manager runs, or write an EndpointSlice yourself."),
	}
	if !resolve.Mirrorable(endpoints) {
		finding.Evidence = append(finding.Evidence, "label: "+discoveryv1.LabelSkipMirror+"=true")
		finding.Fix = s.patchEndpoints("Remove the label, so that Kubernetes mirrors them.", mergePatch(fields{discoveryv1.LabelSkipMirror: nil}, "metadata", "labels"))
	}
	return one(finding)
}

func sliceNotLinked(s *subject) []report.Finding {
	var orphans []*discoveryv1.EndpointSlice
	for _, slice := range s.orphanSlices() {
		named := slice.Labels[discoveryv1.LabelServiceName]
		owner := ownerOf(slice)
		mislabelled := named != "" && spelling.Distance(spelling.Fold(named), spelling.Fold(s.service.Name)) <= 1 && digitsOf(named) == digitsOf(s.service.Name)
		if mislabelled || s.serviceNamedIn(slice.Name) == s.service.Name || owner != nil && owner.UID == s.service.UID {
			orphans = append(orphans, slice)
		}
	}
	if len(orphans) == 0 {
		return nil
	}
	slice := orphans[0]
	has := "no label " + discoveryv1.LabelServiceName
	if named, ok := slice.Labels[discoveryv1.LabelServiceName]; ok {
		has = discoveryv1.LabelServiceName + "=" + named + ", which is no Service"
	}
	return one(report.Finding{
		Code: report.SliceNotLinked, Severity: report.SeverityError, Objects: s.with(snapshot.Refs(orphans)...),
		Message:  fmt.Sprintf("EndpointSlice %s seems meant for this Service, but only a label ties the two, not a name.", slice.Name),
		Evidence: []string{"needed: " + discoveryv1.LabelServiceName + "=" + s.service.Name, "the slice: " + has},
		Fix:      s.patchSlice("Label the slice.", slice, mergePatch(fields{discoveryv1.LabelServiceName: s.service.Name}, "metadata", "labels")),
	})
}

// orphanSlices returns the hand-written slices of the namespace that belong to no Service.
func (s *subject) orphanSlices() []*discoveryv1.EndpointSlice {
	namespace := s.service.Namespace
	if _, done := s.orphans[namespace]; !done {
		s.orphans[namespace] = lists.Filter(snapshot.List[*discoveryv1.EndpointSlice](s.snap, kinds.EndpointSlice, namespace), func(slice *discoveryv1.EndpointSlice) bool {
			manager := slice.Labels[discoveryv1.LabelManagedBy]
			return manager != resolve.SliceController && manager != resolve.MirrorController && !s.serviceExists(slice.Labels[discoveryv1.LabelServiceName])
		})
	}
	return s.orphans[namespace]
}

func (s *subject) serviceExists(name string) bool {
	return snapshot.Get[*corev1.Service](s.snap, kinds.Service, s.service.Namespace, name) != nil
}

// serviceNamedIn returns the Service whose name is that of a slice, or is so but for one suffix.
func (s *subject) serviceNamedIn(sliceName string) string {
	if s.serviceExists(sliceName) {
		return sliceName
	}
	suffix := strings.LastIndex(sliceName, "-")
	if suffix < 0 || peerValueWords[sliceName[suffix+1:]] {
		return ""
	}
	return sliceName[:suffix]
}

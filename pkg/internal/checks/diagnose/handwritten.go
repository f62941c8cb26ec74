package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// onlyNamesPods recognizes a Service that is not meant to have endpoints: headless, with no selector and no ports.
func onlyNamesPods(f *facts) bool {
	isBare := resolve.IsHeadless(f.service) && !f.endpoints.HasSelector() && len(f.service.Spec.Ports) == 0
	return isBare && len(f.addresses) == 0 && len(f.endpoints.Published.Endpoints) == 0
}

// handWritten explains a Service without a selector whose endpoints do not reach the proxy.
func handWritten(f *facts) []report.Finding {
	switch {
	case !f.hasEmptyPort, f.idle, f.endpoints.Basis == "":
		return nil
	case len(f.addresses) > 0:
		return portNameMismatch(f)
	}
	return firstOf(f, publishedFamily, notMirrored, sliceNotLinked, noSelector)
}

func noSelector(f *facts) []report.Finding {
	if len(f.endpoints.Published.Endpoints) > 0 || f.doubt.kind == routedByMesh {
		return nil
	}
	label := discoveryv1.LabelServiceName + "=" + f.service.Name
	fix := advice("Add a selector, or write an EndpointSlice with the label " + label + ".")
	if operator := fixes.OperatorOf(f.service); operator != "" {
		fix = advice(operator + " should write its endpoints. Check that, and whether it has a leader.")
	}
	return one(report.Finding{
		Code: report.NoSelector, Severity: report.SeverityError, Objects: f.with(), Fix: fix,
		Message: "The Service has no selector, and nobody has written endpoints for it.",
		Facts:   []report.Fact{findings.Fact("selector", "none"), findings.Fact("published", "no addresses")},
	})
}

// endpointsOnClusterIPs finds hand-written endpoints that are the cluster IP of a Service. kube-proxy rewrites the
// destination of a connection only once, so such a connection leads nowhere.
func endpointsOnClusterIPs(f *facts) []report.Finding {
	// The cluster IPs of a cluster are near each other, so most endpoints need no look at other Services.
	const widestRange = 20 // bits
	own, err := netip.ParseAddr(f.service.Spec.ClusterIP)
	near := netip.PrefixFrom(own, own.BitLen()-widestRange)
	suspects := lists.Filter(f.addresses, func(address resolve.Address) bool {
		ip, _ := netip.ParseAddr(address.IP)
		return address.Ready && address.Pod == "" && near.Contains(ip)
	})
	if err != nil || len(suspects) == 0 {
		return nil
	}
	f.snap.Try(snapshot.In(kinds.Service, ""))
	byIP := snapshot.Once(f.snap, indexClusterIPs)
	suspects = lists.Filter(suspects, func(address resolve.Address) bool { return byIP[address.IP] != nil })
	if len(suspects) == 0 {
		return nil
	}
	others := lists.Map(suspects, func(address resolve.Address) *corev1.Service { return byIP[address.IP] })
	other := others[0]
	finding := report.Finding{
		Code: report.EndpointIsClusterIP, Severity: errorIf(suspects.Ready() == f.addresses.Ready()),
		Message: fmt.Sprintf("Endpoint %s is the cluster IP of Service %s/%s, and kube-proxy cannot forward to one.",
			suspects[0].IP, other.Namespace, other.Name),
		Objects: f.with(sample(lists.Unique(others))...),
		Fix: advice(fmt.Sprintf("Make this Service an ExternalName for the full DNS name of %s.%s, "+
			"or list the addresses of its Pods.", other.Name, other.Namespace)),
	}
	// The controller of a route connects to the endpoints itself, and that works.
	if slices.ContainsFunc(f.uses(), func(use snapshot.Use) bool { return use.Role == kinds.Routes }) {
		finding.Severity = report.SeverityInfo
	}
	return one(finding)
}

type servicesByClusterIP map[string]*corev1.Service

func indexClusterIPs(snap *snapshot.Snapshot) servicesByClusterIP {
	byIP := servicesByClusterIP{}
	for _, service := range snapshot.List[*corev1.Service](snap, kinds.Service, "") {
		byIP[service.Spec.ClusterIP] = service
	}
	return byIP
}

// overwrittenEndpoints finds manifests with both a selector and hand-written Endpoints. Kustomize's commonLabels
// adds such a selector by itself.
func overwrittenEndpoints(f *facts) []report.Finding {
	endpoints := snapshot.Get[*corev1.Endpoints](f.snap, kinds.Endpoints, f.service.Namespace, f.service.Name)
	written := resolve.FromEndpoints(endpoints)
	if len(written) == 0 || !f.snap.IsUndeployed(endpoints) {
		return nil
	}
	return one(report.Finding{
		Code: report.EndpointsOverwritten, Severity: report.SeverityError, Objects: f.with(snapshot.Ref(endpoints)),
		Message: "The Service has a selector, so Kubernetes will overwrite its hand-written Endpoints.",
		Facts: []report.Fact{
			selectorFact(f),
			findings.Fact("Endpoints", prose.Few(written.Listing().Addresses)),
		},
		Fix: advice("If the Endpoints are meant, remove the selector. " +
			"A tool that adds common labels may have put it there."),
	})
}

func notMirrored(f *facts) []report.Finding {
	endpoints, written := f.endpoints.EndpointsObject, f.endpoints.Published.Endpoints
	if len(written) == 0 || f.snap.InFlux[snapshot.KeyOf(f.service)] {
		return nil
	}
	finding := report.Finding{
		Code: report.EndpointsNotMirrored, Severity: report.SeverityError, Objects: f.with(snapshot.Ref(endpoints)),
		Message: "The hand-written Endpoints have no EndpointSlice, and kube-proxy reads only slices.",
		Facts: []report.Fact{
			findings.Fact("Endpoints", prose.Count(len(written), "address")),
			findings.Fact("EndpointSlices", "no addresses"),
		},
		Fix: advice("Check that kube-controller-manager runs, or write an EndpointSlice yourself."),
	}
	switch {
	case resolve.IsElectionLock(endpoints):
		finding.Message += " Kubernetes does not mirror Endpoints that are used for leader election."
		finding.Facts = append(finding.Facts, findings.Fact("annotation", resolve.LeaderAnnotation))
		finding.Fix = advice("Have whatever writes them write an EndpointSlice too, or keep its lock in a Lease.")
	case !resolve.Mirrorable(endpoints):
		finding.Facts = append(finding.Facts, findings.Fact("label", discoveryv1.LabelSkipMirror+"=true"))
		unlabel := fixes.Merge(fields{discoveryv1.LabelSkipMirror: nil}, "metadata", "labels")
		finding.Fix = patchEndpoints(f, "Remove the label, so that Kubernetes mirrors them.", unlabel)
	case !f.snap.HoldsAnnotationKey(kinds.Endpoints, resolve.LeaderAnnotation):
		finding.Fix = advice("Write an EndpointSlice yourself. Kubernetes makes none for Endpoints that are " +
			"used for leader election, nor while kube-controller-manager is down.")
	}
	return one(finding)
}

func sliceNotLinked(f *facts) []report.Finding {
	meant := lists.Filter(orphanSlices(f), func(slice *discoveryv1.EndpointSlice) bool {
		return seemsMeantFor(f, slice)
	})
	if len(meant) == 0 {
		return nil
	}
	const label = discoveryv1.LabelServiceName
	slice := meant[0]
	relabel := fixes.Merge(fields{label: f.service.Name}, "metadata", "labels")
	has := "no label " + label
	if named, ok := slice.Labels[label]; ok {
		has = label + "=" + named + ", which is no Service"
	}
	return one(report.Finding{
		Code: report.SliceNotLinked, Severity: report.SeverityError, Objects: f.with(sample(meant)...),
		Message: fmt.Sprintf("EndpointSlice %s seems meant for this Service, "+
			"but a slice is linked by a label, not by its name.", slice.Name),
		Facts: []report.Fact{findings.Fact("needed", label+"="+f.service.Name), findings.Fact("the slice", has)},
		Fix:   patchSlice(f, "Label the slice.", slice, relabel),
	})
}

func seemsMeantFor(f *facts, slice *discoveryv1.EndpointSlice) bool {
	name, labeled := f.service.Name, slice.Labels[discoveryv1.LabelServiceName]
	nearlyNamed := spelling.Distance(spelling.Fold(labeled), spelling.Fold(name)) <= 1
	owner := ownerOf(slice)
	switch {
	case labeled != "" && nearlyNamed && spelling.Digits(labeled) == spelling.Digits(name):
		return true
	case owner != nil && owner.UID == f.service.UID:
		return true
	case f.hasService(slice.Name):
		return slice.Name == name
	}
	return nearmiss.ServiceNamedIn(slice.Name) == name
}

// orphans are the hand-written slices of a namespace that belong to no Service.
type orphans []*discoveryv1.EndpointSlice

func orphanSlices(f *facts) orphans {
	controllers := []string{resolve.SliceController, resolve.MirrorController}
	return once(f.Checker, f.service.Namespace, func() orphans {
		all := snapshot.List[*discoveryv1.EndpointSlice](f.snap, kinds.EndpointSlice, f.service.Namespace)
		return lists.Filter(all, func(slice *discoveryv1.EndpointSlice) bool {
			byController := slices.Contains(controllers, slice.Labels[discoveryv1.LabelManagedBy])
			return !byController && !f.hasService(slice.Labels[discoveryv1.LabelServiceName])
		})
	})
}

// portNameMismatch finds hand-written endpoints whose ports the proxy cannot join to the Service's.
func portNameMismatch(f *facts) []report.Finding {
	unmatched := lists.Filter(f.emptyPorts, func(port corev1.ServicePort) bool {
		return !slices.ContainsFunc(f.addresses, func(address resolve.Address) bool { return address.Serves(port) })
	})
	if len(unmatched) == 0 || resolve.IsHeadless(f.service) {
		return nil
	}
	published := f.addresses.Listing().Ports
	wanted := lists.Map(unmatched, func(port corev1.ServicePort) string {
		return fmt.Sprintf("%d/%s named %q", port.Port, port.Protocol, port.Name)
	})
	have := lists.Map(published, func(port resolve.Port) string {
		return fmt.Sprintf("%d/%s named %q", port.Port, port.Protocol, port.Name)
	})
	fix, written := renamePorts(f, renames(f, unmatched, published))
	return one(report.Finding{
		Code: report.EndpointPortNameMismatch, Severity: report.SeverityError, Objects: f.with(written...),
		Message: "The proxy joins a Service port to an endpoint port by name and protocol, and finds none for " +
			prose.List(wanted) + ".",
		Facts: []report.Fact{
			findings.Fact("Service", prose.Few(wanted)),
			findings.Fact("endpoints", cmp.Or(prose.Few(have), "no ports")),
		},
		Fix: cmp.Or(fix, advice("Give the endpoints' port the name and protocol of the Service's.")),
	})
}

// renames finds the endpoint ports that no Service port uses. It returns a new name for each one that clearly
// belongs to a Service port.
func renames(f *facts, unmatched []corev1.ServicePort, published []resolve.Port) map[resolve.Port]string {
	unused := lists.Filter(published, func(p resolve.Port) bool {
		return lists.Every(f.service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name != p.Name })
	})
	names := map[resolve.Port]string{}
	claimed := map[resolve.Port]bool{}
	for _, port := range unmatched {
		meant := lists.Filter(unused, func(p resolve.Port) bool {
			sameNumber := p.Port == port.TargetPort.IntVal || p.Port == port.Port
			sameTLS := traits.SuggestsTLS(port.Name, 0) == traits.SuggestsTLS(p.Name, 0)
			onlyPair := len(unused) == 1 && len(unmatched) == 1 && sameTLS
			return p.Protocol == string(port.Protocol) && (sameNumber || onlyPair)
		})
		for _, p := range meant {
			if len(meant) == 1 && !claimed[p] {
				names[p] = port.Name
			} else { // two Service ports may be meant for it, and it can have only one name
				delete(names, p)
			}
			claimed[p] = true
		}
	}
	return names
}

// renamePorts returns a patch, if one object holds all the ports, and the objects that were written by hand.
func renamePorts(f *facts, names map[resolve.Port]string) (*report.Fix, []report.Object) {
	const summary = "Name the endpoints' port as the Service does."
	var operations []fixes.Operation
	rename := func(path string, port resolve.Port) {
		if name, ok := names[port]; ok {
			operations = append(operations,
				fixes.Test(path+"/port", port.Port),
				fixes.Add(path+"/name", name))
		}
	}
	endpoints, written := f.endpoints.EndpointsObject, f.endpoints.SliceObjects
	switch {
	case len(names) == 0:
		return nil, nil
	case len(f.endpoints.Published.Endpoints) > 0 && resolve.Mirrorable(endpoints):
		for i, subset := range endpoints.Subsets {
			for j, port := range subset.Ports {
				rename(fmt.Sprintf("/subsets/%d/ports/%d", i, j), resolve.PortOf(port))
			}
		}
		objects := []report.Object{snapshot.Ref(endpoints)}
		if len(operations) == 0 {
			return nil, objects
		}
		return patchEndpoints(f, summary, fixes.JSON("subsets[].ports[].name", operations)), objects
	case len(written) == 1 && len(written[0].Ports) == len(f.addresses[0].Ports):
		for j, port := range f.addresses[0].Ports {
			rename(fmt.Sprintf("/ports/%d", j), port)
		}
		return patchSlice(f, summary, written[0], fixes.JSON("ports[].name", operations)), sample(written)
	}
	return nil, sample(written)
}

package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Manifests do not show every Pod that a cluster will have. This file finds reasons why a selector that matches
// no Pod template may still get Pods, and why one that matches may get none that are ready.

type doubtKind int

const (
	noDoubt doubtKind = iota
	labeledLater
	madeByOperator
	installedElsewhere
	namespaceNotSet
	routedByMesh
)

type doubt struct {
	kind doubtKind
	why  string
}

func doubtAbout(f *facts) doubt {
	if !f.endpoints.Undeployed || f.owned != nil {
		return doubt{}
	}
	if why := whyLabeledLater(f); why != "" {
		return doubt{labeledLater, why}
	}
	if resources := operatorResourcesIn(f.Checker, f.service.Namespace); len(resources) > 0 {
		names := fewOf(snapshot.Refs(resources))
		return doubt{madeByOperator, "no Pod template matches, but the operator of " + names + " may make its Pods"}
	}
	if why := whyNamespaceIsUnknown(f); why != "" {
		return doubt{namespaceNotSet, why}
	}
	if why := whyInstalledElsewhere(f); why != "" {
		return doubt{installedElsewhere, "no Pod template matches, but " + why}
	}
	return doubt{}
}

// doubtAboutMesh is for a Service that is only a name, whose requests a mesh sends to other Services.
func doubtAboutMesh(f *facts) doubt {
	if f.endpoints.HasSelector() || len(f.addresses) > 0 {
		return doubt{}
	}
	route := f.Consumers().Routes.MeshRouteFor(f.service)
	if route == nil {
		return doubt{}
	}
	return doubt{routedByMesh, fmt.Sprintf("it has no endpoints, but a mesh routes it by %s", snapshot.Ref(route))}
}

func whyLabeledLater(f *facts) string {
	for _, resource := range eck.ReadAll(f.snap, f.service.Namespace) {
		own := resource.Object.GetLabels()
		for key, value := range f.service.Spec.Selector {
			if own[key] == value && !f.snap.HoldsAnnotation(resource.Product.Kind, eck.PropagateLabels) {
				return fmt.Sprintf("the snapshot file does not say whether %s passes its labels on", resource.Ref())
			}
		}
	}
	if misses := f.neighbors.Misses; len(misses) > 0 && misses[0].MayBeLabeledLater() {
		gap := misses[0].Gaps[0]
		return fmt.Sprintf("it selects %s=%s, which the Pods of %s may get only at run time",
			gap.Key, gap.Value, misses[0].Workload.Ref)
	}
	if w := f.match.MayLabelItself(); w != nil && len(f.neighbors.Misses) == 0 {
		return fmt.Sprintf("%s has its ports, and may give its Pods the labels at run time", w.Ref)
	}
	return ""
}

// whyNamespaceIsUnknown recognizes a Service and a workload of which only one names its namespace.
// They end up together if the manifests are applied to that namespace.
func whyNamespaceIsUnknown(f *facts) string {
	if len(f.snap.NoNamespace) == 0 || len(f.neighbors.Misses) > 0 {
		return ""
	}
	found := searchAllNamespaces(f)
	for _, namespace := range found.namespaces {
		pod := found.byNamespace[namespace][0]
		w := f.snap.Namespace(namespace).WorkloadOf(pod)
		switch {
		case f.snap.NoNamespace[snapshot.KeyOf(f.service)]:
			return "it names no namespace, and finds its Pods only if it is applied with -n " + namespace
		case f.snap.NoNamespace[snapshot.KeyOf(pod)], w.Object != nil && f.snap.NoNamespace[snapshot.KeyOf(w.Object)]:
			return fmt.Sprintf("%s names no namespace, and is selected only if it is applied with -n %s",
				w.Ref, f.service.Namespace)
		}
	}
	return ""
}

// whyInstalledElsewhere recognizes a Service that a chart puts in front of Pods that are not its own.
func whyInstalledElsewhere(f *facts) string {
	isDeployed := func(pod *corev1.Pod) bool { return !f.snap.IsUndeployed(pod) }
	if f.snap.FromServer() || slices.ContainsFunc(f.namespace.Pods, isDeployed) || sharesALabel(f) {
		return ""
	}
	ports := f.service.Spec.Ports
	onlyMetrics := lists.Every(ports, func(port corev1.ServicePort) bool { return traits.IsMetrics(port.Name) })
	switch {
	case f.service.Namespace == metav1.NamespaceSystem:
		return "the cluster itself may run such Pods in " + metav1.NamespaceSystem
	case len(f.namespace.Workloads()) == 0:
		return "the input installs nothing in " + f.service.Namespace + ", so its Pods may come from elsewhere"
	case onlyMetrics && len(ports) > 0 && len(f.neighbors.Misses) == 0 && f.neighbors.SameName == nil:
		return "it only exposes metrics, perhaps of Pods that are installed elsewhere"
	}
	return ""
}

// sharesALabel reports whether a workload beside the Service has a label of its
// selector, as the parts of one release do.
func sharesALabel(f *facts) bool {
	for key, value := range f.service.Spec.Selector {
		if len(f.namespace.TemplatesMatching(map[string]string{key: value})) > 0 {
			return true
		}
	}
	return false
}

// podlessGroups are the suffixes of API groups whose objects create no Pods that a Service would select.
var podlessGroups = strings.Fields(`.k8s.io cert-manager.io networking.istio.io security.istio.io
	telemetry.istio.io linkerd.io external-secrets.io bitnami.com traefik.io traefik.containo.us
	projectcontour.io konghq.com route.openshift.io security.openshift.io cloud.google.com networking.gke.io
	k8s.aws kyverno.io cilium.io projectcalico.org secrets.hashicorp.com k8s.elastic.co`)

// podlessWords are the suffixes of kinds that only hold configuration.
var podlessWords = strings.Fields(`Certificate Issuer Monitor Rule Rules Probe Config Template Dashboard
	Datasource Policy Secret Class Route Binding Role User Topic Mapping Image Authentication ScaledObject`)

func mayMakePods(kind kinds.Kind) bool {
	inGroup := func(group string) bool { return strings.HasSuffix(kind.Group, group) }
	endsWith := func(word string) bool { return strings.HasSuffix(kind.Kind, word) }
	return ingest.APIOf(kind) == nil && !slices.ContainsFunc(podlessGroups, inGroup) &&
		!slices.ContainsFunc(podlessWords, endsWith)
}

// operatorResources are the objects of a namespace whose operators we do not know.
type operatorResources []snapshot.Object

func operatorResourcesIn(d *Checker, namespace string) operatorResources {
	return once(d, namespace, func() operatorResources {
		var found operatorResources
		for _, kind := range lists.Filter(d.snap.Kinds(), mayMakePods) {
			for _, object := range snapshot.List[snapshot.Object](d.snap, kind, namespace) {
				if snapshot.AsWorkload(object) == nil {
					found = append(found, object)
				}
			}
		}
		return found
	})
}

// probesWithoutPort finds a manifest whose Pods will never be ready, although the prediction takes them to be.
// The Pod templates of a change have checks of their own.
func probesWithoutPort(f *facts) []report.Finding {
	var found []report.Finding
	for _, w := range f.workloads {
		if f.snap.Proposed || w.Object == nil || !f.snap.IsUndeployed(w.Object) {
			continue
		}
		for _, container := range snapshot.LongRunning(&w.Template.Spec) {
			name := cmp.Or(traits.UnknownProbePort(container, container.StartupProbe),
				traits.UnknownProbePort(container, container.ReadinessProbe))
			if name == "" {
				continue
			}
			found = append(found, report.Finding{
				Code: report.ReadinessProbeFailing, Reason: report.ProbePort, Severity: errorIf(len(f.workloads) == 1),
				Message: fmt.Sprintf("The Pods of %s will never be ready: a probe of container %s names port %s, "+
					"which that container does not declare.", w.Ref, container.Name, name),
				Facts:   []report.Fact{findings.Fact("declared", describePorts(container.Ports))},
				Subject: w.Ref, Objects: f.with(w.Ref),
				Fix: advice("Point the probe at a port of its container, by name or by number."),
			})
		}
	}
	return found
}

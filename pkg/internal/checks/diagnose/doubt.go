package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// Manifests do not show every Pod that a cluster will have. This file finds the
// real reasons to doubt that a selector which matches no template will stay empty.

type doubtKind int

const (
	noDoubt doubtKind = iota
	labelledLater
	madeByOperator
	installedElsewhere
)

type doubt struct {
	kind doubtKind
	why  string
}

func doubtAbout(f *facts) doubt {
	if !f.endpoints.Undeployed || f.owned != nil {
		return doubt{}
	}
	if why := whyLabelledLater(f); why != "" {
		return doubt{labelledLater, why}
	}
	if resources := likeliestOperatorResources(f); len(resources) > 0 {
		whose := prose.Agree(len(resources), "the operator of ", "one of the operators of ")
		why := "no Pod template matches, but " + whose + prose.Few(namesOf(resources)) + " may make its Pods"
		return doubt{madeByOperator, why}
	}
	if why := whyInstalledElsewhere(f); why != "" {
		return doubt{installedElsewhere, "no Pod template matches, but " + why}
	}
	return doubt{}
}

func whyLabelledLater(f *facts) string {
	for _, resource := range eck.ReadAll(f.snap, f.service.Namespace) {
		own := resource.Object.GetLabels()
		for key, value := range f.service.Spec.Selector {
			if own[key] == value && !f.snap.HoldsAnnotation(resource.Product.Kind, eck.PropagateLabels) {
				return fmt.Sprintf("the snapshot file does not say whether %s hands its labels down", resource.Ref())
			}
		}
	}
	if misses := f.neighbours.Misses; len(misses) > 0 && misses[0].MayBeLabelledLater() {
		gap := misses[0].Gaps[0]
		return fmt.Sprintf("it selects %s=%s, which the Pods of %s may get only at run time",
			gap.Key, gap.Value, misses[0].Workload.Ref)
	}
	if w := f.match.MayLabelItself(); w != nil && len(f.neighbours.Misses) == 0 {
		return fmt.Sprintf("%s has its ports, and may give its Pods the labels at run time", w.Ref)
	}
	return ""
}

// whyInstalledElsewhere recognises a Service that a chart puts in front of Pods that are not its own.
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
	case onlyMetrics && len(ports) > 0 && len(f.neighbours.Misses) == 0 && f.neighbours.Namesake == nil:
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

// podlessGroups are the ends of API groups whose objects make no Pods for a chart's Services to select.
var podlessGroups = strings.Fields(`.k8s.io cert-manager.io networking.istio.io security.istio.io
	telemetry.istio.io linkerd.io keda.sh external-secrets.io bitnami.com traefik.io traefik.containo.us
	projectcontour.io konghq.com route.openshift.io security.openshift.io cloud.google.com networking.gke.io
	k8s.aws kyverno.io cilium.io projectcalico.org secrets.hashicorp.com k8s.elastic.co`)

// podlessWords end the names of kinds that configure something and run nothing.
var podlessWords = strings.Fields(`Certificate Issuer Monitor Rule Rules Probe Config Template Dashboard
	Datasource Policy Secret Class Route Binding Role User Topic Mapping Image`)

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

// likeliestOperatorResources returns the resources that the selector says most about.
func likeliestOperatorResources(f *facts) []report.Object {
	var likeliest []report.Object
	most := 0
	for _, resource := range operatorResourcesIn(f.Checker, f.service.Namespace) {
		mentions := mentionsOf(resource, f.service)
		if mentions > most {
			likeliest, most = nil, mentions
		}
		if mentions == most {
			likeliest = append(likeliest, snapshot.Ref(resource))
		}
	}
	// A selector that mentions none of them, and resembles the input's own workloads, is about those.
	if most == 0 && (len(f.neighbours.Misses) > 0 || sharesALabel(f)) {
		return nil
	}
	return likeliest
}

// mentionsOf counts how many of a resource's name, kind and product a Service's selector mentions.
func mentionsOf(resource snapshot.Object, service *corev1.Service) int {
	kind := snapshot.KindOf(resource)
	var name, kindName, product bool
	for key, value := range service.Spec.Selector {
		if nearmiss.OnlySharedLabels(map[string]string{key: value}) { // part-of names the whole package
			continue
		}
		label := spelling.Fold(key + "=" + value)
		name = name || spelling.HasWords(value, resource.GetName())
		kindName = kindName || strings.Contains(label, strings.ToLower(kind.Kind))
		for _, word := range spelling.Words(kind.Group) {
			product = product || len(word) > len("com") && strings.Contains(label, word)
		}
	}
	name = name || service.Name == resource.GetName()
	return len(lists.Filter([]bool{name, kindName, product}, func(mentioned bool) bool { return mentioned }))
}

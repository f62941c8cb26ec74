package netpol

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// otherPolicy is a policy of a network plugin, or a cluster-wide one. Its rules are not evaluated, but its
// selector often shows that it does not apply.
type otherPolicy struct {
	name             string
	pods, namespaces selector
	// directions is nil if it may have rules for both.
	directions []Direction
}

// Other names a policy of another kind that may admit or deny a Pod's traffic
// in a direction, or a kind that could not be read. It returns "" if there is none.
func (x *Index) Other(direction Direction, pod *corev1.Pod) string {
	if pod == nil {
		return ""
	}
	found, _ := lists.Find(x.othersFor(pod.Namespace), func(other otherPolicy) bool {
		return (other.directions == nil || slices.Contains(other.directions, direction)) &&
			other.pods.matches(pod.Labels) && x.namespaceMatches(other.namespaces, pod.Namespace) != No
	})
	return found.name
}

func (x *Index) othersFor(namespace string) []otherPolicy {
	if others, known := x.others[namespace]; known {
		return others
	}
	var others []otherPolicy
	for _, kind := range slices.Concat(kinds.OtherPolicies, kinds.OtherClusterPolicies) {
		scope := snapshot.In(kind, "")
		if slices.Contains(kinds.OtherPolicies, kind) {
			scope.Namespace = namespace
		}
		x.snap.Want(scope)
		for _, policy := range snapshot.List[*unstructured.Unstructured](x.snap, kind, scope.Namespace) {
			others = append(others, readOther(policy))
		}
		if access, _ := x.snap.Access(scope); access.Problem != "" {
			others = append(others, otherPolicy{name: kind.String() + ", which could not be read"})
		}
	}
	x.others[namespace] = others
	return others
}

// readOther finds the Pods that a policy selects. If that is not clear, it assumes all of them.
func readOther(policy *unstructured.Unstructured) otherPolicy {
	kind := snapshot.KindOf(policy)
	other := otherPolicy{name: kind.String() + "/" + policy.GetName()}
	spec, _ := policy.Object["spec"].(map[string]any)
	if policy.Object["specs"] != nil {
		return other
	}
	switch kind.Group {
	case "cilium.io":
		other.pods = lists.Filter(selectorAt(spec, "endpointSelector"), isPodLabel)
	case "policy.networking.k8s.io":
		other.pods = selectorAt(spec, "subject", "pods", "podSelector")
		other.namespaces = slices.Concat(selectorAt(spec, "subject", "namespaces"),
			selectorAt(spec, "subject", "pods", "namespaceSelector"))
	default:
		return other
	}
	for _, direction := range []Direction{Egress, Ingress} {
		if spec[lower(direction)] != nil || spec[lower(direction)+"Deny"] != nil {
			other.directions = append(other.directions, direction)
		}
	}
	return other
}

func selectorAt(object map[string]any, path ...string) selector {
	fields, _ := snapshot.Field(object, path...).(map[string]any)
	var written metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &written) != nil {
		return nil
	}
	return selectorOf(&written)
}

// isPodLabel is false for the labels that Cilium adds to a Pod's own, and for a key with a source.
func isPodLabel(r requirement) bool {
	return !strings.Contains(r.Key, ":") && !strings.HasPrefix(r.Key, "io.")
}

// RunsCilium reports whether the cluster shows signs of Cilium, which by default
// matches no Pod and no Node by an ipBlock.
func (x *Index) RunsCilium() bool {
	kind := kinds.Kind{Group: "cilium.io", Kind: "CiliumClusterwideNetworkPolicy"}
	access, tried := x.snap.Access(snapshot.In(kind, ""))
	agents := x.snap.Namespace(metav1.NamespaceSystem).PodsMatching(map[string]string{"k8s-app": "cilium"})
	return x.snap.FromServer() && tried && !access.Unserved || len(agents) > 0
}

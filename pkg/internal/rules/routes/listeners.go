package routes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// ListenerOwner is a Gateway or a ListenerSet.
type ListenerOwner struct {
	Object snapshot.Object
	// Status is empty for a manifest.
	Status    gatewayv1.GatewayStatus
	Listeners []*Listener

	// spec has only the listeners for a ListenerSet.
	spec gatewayv1.GatewaySpec
	// parent is the Gateway to which a ListenerSet adds its listeners.
	parent snapshot.Key
}

func (o *ListenerOwner) addresses() []string {
	return lists.Map(o.Status.Addresses, func(address gatewayv1.GatewayStatusAddress) string { return address.Value })
}

// Listener is one port and host of a Gateway.
type Listener struct {
	gatewayv1.Listener
	Owner      *ListenerOwner
	Conditions []metav1.Condition
}

func (l *Listener) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s on %d %s", l.Protocol, l.Port, ptr.Deref(l.Hostname, "")))
}

func (l *Listener) hosts() []string { return strings.Fields(string(ptr.Deref(l.Hostname, ""))) }

func (l *Listener) rank(request Request) int { return rankHost(l.hosts(), request.RoutedHost(), false) }

func (l *Listener) isSecure() bool {
	return l.Protocol == gatewayv1.HTTPSProtocolType || l.Protocol == gatewayv1.TLSProtocolType
}

// Certificate returns the first Secret that the listener names. Its name is empty if there is none.
func (l *Listener) Certificate() snapshot.Key {
	if l.TLS == nil || len(l.TLS.CertificateRefs) == 0 {
		return snapshot.Key{}
	}
	ref := l.TLS.CertificateRefs[0]
	namespace := cmp.Or(string(ptr.Deref(ref.Namespace, "")), l.Owner.Object.GetNamespace())
	return snapshot.Key{Kind: kinds.Secret, Namespace: namespace, Name: string(ref.Name)}
}

// Fault returns the condition by which the controller says that the listener does not work, or nil.
func (l *Listener) Fault() *metav1.Condition {
	if meta.IsStatusConditionTrue(l.Conditions, "Programmed") {
		return nil
	}
	if meta.IsStatusConditionTrue(l.Conditions, "Conflicted") {
		return meta.FindStatusCondition(l.Conditions, "Conflicted")
	}
	return cmp.Or(FalseCondition(l.Conditions, "ResolvedRefs"), FalseCondition(l.Conditions, "Accepted"))
}

// FalseCondition returns the condition of a type if the controller has decided that it is false, or else nil.
func FalseCondition(conditions []metav1.Condition, conditionType string) *metav1.Condition {
	condition := meta.FindStatusCondition(conditions, conditionType)
	if condition == nil || condition.Status != metav1.ConditionFalse || condition.Reason == "Pending" {
		return nil
	}
	return condition
}

// listenerOwner returns a Gateway or a ListenerSet, or nil if it was not read.
func (x *Index) listenerOwner(key snapshot.Key) *ListenerOwner {
	owner, known := x.gateways[key]
	if !known {
		x.snap.Try(snapshot.In(key.Kind, key.Namespace))
		if object := snapshot.Get[snapshot.Object](x.snap, key.Kind, key.Namespace, key.Name); object != nil {
			owner = x.readListenerOwner(object)
		}
		x.gateways[key] = owner
	}
	return owner
}

// readListenerOwner reads both kinds as a Gateway, since their listeners and conditions have the same fields.
func (x *Index) readListenerOwner(object snapshot.Object) *ListenerOwner {
	spec, err := kinds.Decode[gatewayv1.GatewaySpec](object, "spec")
	// An older snapshot file has only the name of a ListenerSet.
	if err != nil || !x.snap.Holds(snapshot.KindOf(object), "spec.listeners.port") {
		return nil
	}
	owner := &ListenerOwner{Object: object, spec: spec}
	if !x.snap.IsUndeployed(object) {
		owner.Status, _ = kinds.Decode[gatewayv1.GatewayStatus](object, "status") // a server has checked it
	}
	if snapshot.KindOf(object) == kinds.ListenerSet {
		set, _ := kinds.Decode[gatewayv1.ListenerSetSpec](object, "spec") // without a parent it has no effect
		namespace := cmp.Or(string(ptr.Deref(set.ParentRef.Namespace, "")), object.GetNamespace())
		owner.parent = snapshot.Key{Kind: kinds.Gateway, Namespace: namespace, Name: string(set.ParentRef.Name)}
	}
	for _, written := range spec.Listeners {
		status, _ := lists.Find(owner.Status.Listeners, func(status gatewayv1.ListenerStatus) bool {
			return status.Name == written.Name
		})
		owner.Listeners = append(owner.Listeners, &Listener{written, owner, status.Conditions})
	}
	return owner
}

// allListeners returns the listeners of a Gateway and of its ListenerSets. Of two that conflict, the earlier one stays.
func (x *Index) allListeners(gateway *ListenerOwner) []*Listener {
	all := slices.Clone(gateway.Listeners)
	if gateway.spec.AllowedListeners == nil {
		return all
	}
	x.snap.Try(snapshot.In(kinds.ListenerSet, ""))
	sets := snapshot.List[snapshot.Object](x.snap, kinds.ListenerSet, "")
	slices.SortStableFunc(sets, olderFirst)
	protocols := map[int32]string{}
	for _, listener := range all {
		protocols[listener.Port] = listener.family()
	}
	for _, object := range sets {
		set := x.listenerOwner(snapshot.KeyOf(object))
		if set == nil || set.parent != snapshot.KeyOf(gateway.Object) || x.admitsSet(gateway, set) == no {
			continue
		}
		for _, listener := range set.Listeners {
			// A second listener for one host may stay in the list, since the first one is chosen.
			if listener.Protocol != gatewayv1.UDPProtocolType &&
				cmp.Or(protocols[listener.Port], listener.family()) == listener.family() {
				protocols[listener.Port] = listener.family()
				all = append(all, listener)
			}
		}
	}
	return all
}

// family is the same for protocols that can share a port.
func (l *Listener) family() string {
	if l.isSecure() {
		return "TLS"
	}
	return string(l.Protocol)
}

func (x *Index) admitsSet(gateway, set *ListenerOwner) answer {
	allowed := ptr.Deref(gateway.spec.AllowedListeners, gatewayv1.AllowedListeners{})
	namespaces := ptr.Deref(allowed.Namespaces, gatewayv1.ListenerNamespaces{})
	from := ptr.Deref(namespaces.From, gatewayv1.NamespacesFromNone)
	return x.admitsNamespace(from, namespaces.Selector, gateway.Object.GetNamespace(), set.Object.GetNamespace())
}

func (x *Index) admitsNamespace(
	from gatewayv1.FromNamespaces, selector *metav1.LabelSelector, own, other string,
) answer {
	switch from {
	case gatewayv1.NamespacesFromAll:
		return yes
	case gatewayv1.NamespacesFromSame:
		return answerOf(own == other)
	case gatewayv1.NamespacesFromSelector:
		x.snap.Try(snapshot.Scope{Kind: kinds.Namespace, Name: other})
		if selected, known := SelectsNamespace(x.snap, selector, other); known {
			return answerOf(selected)
		}
		return maybe
	}
	return no
}

// SelectsNamespace reports whether a selector matches a namespace. One that is nil matches all.
// If the Namespace was not read, only its name is known.
func SelectsNamespace(snap *snapshot.Snapshot, selector *metav1.LabelSelector, name string) (selected, known bool) {
	if selector == nil {
		return true, true
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return false, false
	}
	set := labels.Set{corev1.LabelMetadataName: name}
	if namespace := snapshot.Get[snapshot.Object](snap, kinds.Namespace, "", name); namespace != nil {
		maps.Copy(set, namespace.GetLabels())
		return parsed.Matches(set), true
	}
	requirements, _ := parsed.Requirements()
	isOnName := func(requirement labels.Requirement) bool { return requirement.Key() == corev1.LabelMetadataName }
	return parsed.Matches(set), lists.Every(requirements, isOnName)
}

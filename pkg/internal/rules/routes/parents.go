package routes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Parent is what a route of the Gateway API asks to attach to, and how that turns out.
type Parent struct {
	snapshot.Key
	// Owner is the Gateway or the ListenerSet that the route names, and Gateway is the Gateway in both cases.
	// Each is nil if it was not read.
	Owner, Gateway *ListenerOwner
	// Missing is true if the parent is known not to exist.
	Missing bool
	// NotAllowed is true of a ListenerSet that its Gateway does not take.
	NotAllowed bool
	// Attachments has one entry for each listener of the Owner.
	Attachments []Attachment
	// Conditions are what the controller says of the route's present spec. They are empty if it has said nothing.
	Conditions []metav1.Condition

	section        gatewayv1.SectionName
	port           int32
	controllerName string
}

// Attachment says whether one listener takes a route.
type Attachment struct {
	Listener *Listener
	// Objection says why it does not, and Doubt why it may not.
	Objection, Doubt string
}

func (p Parent) String() string { return p.Kind.Kind + " " + p.Namespace + "/" + p.Name }

// IsMesh reports whether the parent is a Service, so that the route is for requests between Pods.
func (p Parent) IsMesh() bool { return p.Kind.Kind == kinds.Service.Kind }

// Attached returns the listeners that take the route.
func (p Parent) Attached() []*Listener {
	taking := lists.Filter(p.Attachments, func(a Attachment) bool { return a.Objection == "" })
	return lists.Map(taking, func(a Attachment) *Listener { return a.Listener })
}

// IsRefused reports whether the route is not served by this parent.
// The route's status decides if it is current. Otherwise the rules of the Gateway API do.
func (p Parent) IsRefused() bool {
	if len(p.Conditions) > 0 {
		return FalseCondition(p.Conditions, "Accepted") != nil
	}
	return p.Missing || p.NotAllowed || p.Owner != nil && len(p.Attached()) == 0
}

func (p Parent) proxy() Proxy {
	gateway := p.Key
	if p.Owner != nil && p.Kind == kinds.ListenerSet {
		gateway = p.Owner.parent
	}
	return Proxy{Name: gateway.Kind.Kind + " " + gateway.Namespace + "/" + gateway.Name, Gateway: gateway}
}

// ParentsOf returns the parents of a route of the Gateway API. Any other object has none.
func (x *Index) ParentsOf(route snapshot.Object) []Parent {
	key := snapshot.KeyOf(route)
	parents, known := x.parents[key]
	if !known && slices.Contains(kinds.GatewayRoutes, key.Kind) {
		parents = x.readParents(route)
		x.parents[key] = parents
	}
	return parents
}

// routeSpec has the fields that all kinds of route share.
type routeSpec struct {
	gatewayv1.CommonRouteSpec `json:",inline"`
	Hostnames                 []string `json:"hostnames"`
}

func (x *Index) readParents(route snapshot.Object) []Parent {
	spec, err := kinds.Decode[routeSpec](route, "spec")
	if err != nil {
		return nil
	}
	parents := lists.Map(spec.ParentRefs, func(ref gatewayv1.ParentReference) Parent { return parentOf(route, ref) })
	if spec.UseDefaultGateways == gatewayv1.GatewayDefaultScopeAll {
		parents = append(parents, x.defaultGateways()...)
	}
	parents = x.withStatus(route, parents)
	for i := range parents {
		x.attach(&parents[i], route, spec.Hostnames)
	}
	return parents
}

func parentOf(route snapshot.Object, ref gatewayv1.ParentReference) Parent {
	kind := kinds.Kind{
		Group: string(ptr.Deref(ref.Group, kinds.GatewayGroup)), Kind: string(ptr.Deref(ref.Kind, "Gateway")),
	}
	namespace := cmp.Or(string(ptr.Deref(ref.Namespace, "")), route.GetNamespace())
	return Parent{
		Key:     snapshot.Key{Kind: kind, Namespace: namespace, Name: string(ref.Name)},
		section: ptr.Deref(ref.SectionName, ""), port: ptr.Deref(ref.Port, 0),
	}
}

// defaultGateways returns a parent without a name if none was read, since one may be installed separately.
func (x *Index) defaultGateways() []Parent {
	x.snap.Try(snapshot.In(kinds.Gateway, ""))
	var parents []Parent
	for _, object := range snapshot.List[snapshot.Object](x.snap, kinds.Gateway, "") {
		key := snapshot.KeyOf(object)
		gateway := x.listenerOwner(key)
		if gateway != nil && gateway.spec.DefaultScope == gatewayv1.GatewayDefaultScopeAll {
			parents = append(parents, Parent{Key: key})
		}
	}
	if len(parents) == 0 && !x.snap.HasAll(snapshot.In(kinds.Gateway, "")) {
		return []Parent{{Key: snapshot.Key{Kind: kinds.Kind{Kind: "default Gateway"}}}}
	}
	return parents
}

// withStatus leaves out what the controller said about an earlier spec.
func (x *Index) withStatus(route snapshot.Object, parents []Parent) []Parent {
	if x.snap.IsUndeployed(route) {
		return parents
	}
	status, _ := kinds.Decode[gatewayv1.RouteStatus](route, "status") // a server has checked it
	for _, entry := range status.Parents {
		named := parentOf(route, entry.ParentRef)
		i := slices.IndexFunc(parents, func(p Parent) bool {
			return p.Key == named.Key && p.section == named.section && p.port == named.port
		})
		if i < 0 { // some controllers leave out the section or the port
			i = slices.IndexFunc(parents, func(p Parent) bool {
				return p.Key == named.Key && named.section == "" && p.Conditions == nil
			})
		}
		if named.Name == "" { // a dump that was cut down may have only the conditions
			i, parents = len(parents), append(parents, named)
		}
		isStale := lists.Every(entry.Conditions, func(condition metav1.Condition) bool {
			return condition.ObservedGeneration > 0 && condition.ObservedGeneration < route.GetGeneration()
		})
		if i >= 0 && !isStale {
			parents[i].Conditions = entry.Conditions
			parents[i].controllerName = string(entry.ControllerName)
		}
	}
	return parents
}

func (x *Index) attach(p *Parent, route snapshot.Object, hosts []string) {
	if p.Kind != kinds.Gateway && p.Kind != kinds.ListenerSet || p.Name == "" {
		return
	}
	p.Owner = x.listenerOwner(p.Key)
	if p.Owner == nil {
		p.Missing = x.snap.IsAbsent(p.Key)
		return
	}
	p.Gateway = p.Owner
	if p.Kind == kinds.ListenerSet {
		p.Gateway = x.listenerOwner(p.Owner.parent)
		p.NotAllowed = p.Gateway != nil && x.admitsSet(p.Gateway, p.Owner) == no
	}
	if x.snap.IsUndeployed(p.Owner.Object) { // the controller has not seen this manifest
		p.Conditions = nil
	}
	for _, listener := range p.Owner.Listeners {
		attachment := Attachment{Listener: listener, Objection: p.objectionOf(listener, snapshot.KindOf(route), hosts)}
		if attachment.Objection == "" {
			attachment.Objection, attachment.Doubt = x.objectionToNamespace(listener, route.GetNamespace())
		}
		if len(p.Conditions) > 0 { // the controller knows the labels
			attachment.Doubt = ""
		}
		p.Attachments = append(p.Attachments, attachment)
	}
}

// kindsByProtocol has the kinds of route that a listener takes unless it names others.
var kindsByProtocol = map[gatewayv1.ProtocolType][]string{
	gatewayv1.HTTPProtocolType:  {kinds.HTTPRoute.Kind, kinds.GRPCRoute.Kind},
	gatewayv1.HTTPSProtocolType: {kinds.HTTPRoute.Kind, kinds.GRPCRoute.Kind},
	gatewayv1.TLSProtocolType:   {kinds.TLSRoute.Kind, kinds.TCPRoute.Kind},
	gatewayv1.TCPProtocolType:   {kinds.TCPRoute.Kind},
	gatewayv1.UDPProtocolType:   {kinds.UDPRoute.Kind},
}

// objectionOf says why a listener does not take a route, or returns "".
func (p Parent) objectionOf(listener *Listener, kind kinds.Kind, hosts []string) string {
	taken := kindsByProtocol[listener.Protocol]
	if allowed := listener.AllowedRoutes; allowed != nil && len(allowed.Kinds) > 0 {
		taken = lists.Map(allowed.Kinds, func(kind gatewayv1.RouteGroupKind) string { return string(kind.Kind) })
	}
	hostname := string(ptr.Deref(listener.Hostname, ""))
	overlaps := func(host string) bool { return covers(hostname, host) || covers(host, hostname) }
	switch {
	case p.section != "" && listener.Name != p.section:
		return "the route asks for the one named " + string(p.section)
	case p.port != 0 && listener.Port != p.port:
		return fmt.Sprintf("the route asks for port %d", p.port)
	case len(taken) > 0 && !slices.Contains(taken, kind.Kind):
		return "it takes only " + strings.Join(taken, " and ")
	case hostname != "" && len(hosts) > 0 && !slices.ContainsFunc(hosts, overlaps):
		return fmt.Sprintf("it is for %s, and the route for %s", hostname, strings.Join(hosts, ", "))
	}
	return ""
}

// covers reports whether a host name, which may start with a wildcard, includes another.
func covers(pattern, host string) bool {
	suffix, isWildcard := strings.CutPrefix(pattern, "*")
	return pattern == host || isWildcard && strings.HasSuffix(host, suffix)
}

func (x *Index) objectionToNamespace(listener *Listener, namespace string) (objection, doubt string) {
	allowed := ptr.Deref(listener.AllowedRoutes, gatewayv1.AllowedRoutes{})
	namespaces := ptr.Deref(allowed.Namespaces, gatewayv1.RouteNamespaces{})
	from := ptr.Deref(namespaces.From, gatewayv1.NamespacesFromSame)
	admitted := x.admitsNamespace(from, namespaces.Selector, listener.Owner.Object.GetNamespace(), namespace)
	switch {
	case admitted == yes:
		return "", ""
	case from != gatewayv1.NamespacesFromSelector:
		return "it takes routes only from its own namespace, and this one is in " + namespace, ""
	}
	takes := "takes routes from namespaces with " + metav1.FormatLabelSelector(namespaces.Selector)
	if admitted == maybe {
		return "", fmt.Sprintf("listener %s %s, and the labels of %s were not read", listener.Name, takes, namespace)
	}
	return fmt.Sprintf("it %s, which %s lacks", takes, namespace), ""
}

// grant is one thing that a ReferenceGrant allows. An empty service means all of the namespace.
type grant struct{ fromKind, fromNamespace, service string }

// IsGranted reports whether a route of the Gateway API may use a backend, by the ReferenceGrants that were read.
func (x *Index) IsGranted(use snapshot.Use) bool {
	route, namespace := use.Ref(), use.Backend.Namespace
	if namespace == route.Namespace {
		return true
	}
	if x.grants[namespace] == nil {
		x.grants[namespace] = x.readGrants(namespace)
	}
	granted := x.grants[namespace]
	return granted[grant{route.Kind, route.Namespace, ""}] ||
		granted[grant{route.Kind, route.Namespace, use.Backend.Name}]
}

func (x *Index) readGrants(namespace string) map[grant]bool {
	x.snap.Try(snapshot.In(kinds.ReferenceGrant, namespace))
	granted := map[grant]bool{}
	for _, object := range snapshot.List[snapshot.Object](x.snap, kinds.ReferenceGrant, namespace) {
		spec, _ := kinds.Decode[gatewayv1.ReferenceGrantSpec](object, "spec") // one that is not valid grants nothing
		for _, from := range spec.From {
			for _, to := range spec.To {
				if from.Group == kinds.GatewayGroup && to.Group == "" && string(to.Kind) == kinds.Service.Kind {
					granted[grant{string(from.Kind), string(from.Namespace), string(ptr.Deref(to.Name, ""))}] = true
				}
			}
		}
	}
	return granted
}

package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// door is the way by which a route gets the request: an ingress class, or a listener of a Gateway.
type door struct {
	// front names the proxy. Only the rules of one front compete with each other.
	front string
	// controller is that of an ingress class, if the class was read.
	controller string
	// gateway is set for a route of the Gateway API.
	gateway snapshot.Key
	// hosts has the listener's hostname. None means any.
	hosts []string
	// closed says why the request does not come this way, and doubt why it may not.
	closed, doubt string
}

func (t Tracer) doorsOf(route snapshot.Object, target Target) []door {
	if ingress, ok := route.(*networkingv1.Ingress); ok {
		return []door{t.classOf(ingress)}
	}
	kind := snapshot.KindOf(route)
	if kind.Group != kinds.GatewayGroup {
		return []door{{front: kind.Group}}
	}
	parents := snapshot.Maps(fieldsOf(route), "spec", "parentRefs")
	if len(parents) == 0 {
		return []door{{closed: "it names no Gateway"}}
	}
	var doors []door
	for _, parent := range parents {
		if snapshot.Text(parent, "kind") != kinds.Service.Kind { // that is for a mesh
			doors = append(doors, t.gatewayDoor(route, parent, target))
		}
	}
	return doors
}

func (t Tracer) classOf(ingress *networkingv1.Ingress) door {
	name := ptr.Deref(ingress.Spec.IngressClassName, ingress.Annotations[kinds.IngressClassAnnotation])
	for _, class := range snapshot.List[*networkingv1.IngressClass](t.Snap, kinds.IngressClass, "") {
		isDefault := class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true"
		if class.Name == name || name == "" && isDefault {
			return door{front: "class " + class.Name, controller: class.Spec.Controller}
		}
	}
	return door{front: "class " + cmp.Or(name, "(none)")}
}

// gatewayListener is one port and host of a Gateway.
type gatewayListener struct {
	name, protocol, port string
	hosts                []string
}

func (l gatewayListener) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s on %s %s", l.protocol, l.port, prose.Few(l.hosts)))
}

func listenersOf(gateway *unstructured.Unstructured) []gatewayListener {
	return lists.Map(snapshot.Maps(gateway.Object, "spec", "listeners"), func(written map[string]any) gatewayListener {
		return gatewayListener{
			name: snapshot.Text(written, "name"), protocol: snapshot.Text(written, "protocol"),
			port: fmt.Sprint(written["port"]), hosts: strings.Fields(snapshot.Text(written, "hostname")),
		}
	})
}

func (t Tracer) gatewayDoor(route snapshot.Object, parent map[string]any, target Target) door {
	key := snapshot.Key{
		Kind: kinds.Gateway, Name: snapshot.Text(parent, "name"),
		Namespace: cmp.Or(snapshot.Text(parent, "namespace"), route.GetNamespace()),
	}
	found := door{front: "Gateway " + key.Namespace + "/" + key.Name, gateway: key}
	t.Snap.Try(snapshot.In(kinds.Gateway, key.Namespace))
	gateway := snapshot.Get[*unstructured.Unstructured](t.Snap, kinds.Gateway, key.Namespace, key.Name)
	if gateway == nil || cmp.Or(snapshot.Text(parent, "kind"), kinds.Gateway.Kind) != kinds.Gateway.Kind {
		return found
	}
	isNamed := func(l gatewayListener) bool {
		section := snapshot.Text(parent, "sectionName")
		return (section == "" || section == l.name) && (parent["port"] == nil || fmt.Sprint(parent["port"]) == l.port)
	}
	all := listenersOf(gateway)
	named := lists.Filter(all, isNamed)
	if len(named) == 0 {
		return found // the route's own fault will say so
	}
	taking, doubt := listenersFor(all, target)
	own, attached := lists.Find(taking, isNamed)
	if !attached {
		found.closed = "its Gateway listens for it only with " + prose.Few(lists.Map(named, gatewayListener.String))
		return found
	}
	found.hosts = own.hosts
	found.doubt = doubt
	if best := taking[0]; !slices.Equal(best.hosts, own.hosts) {
		found.doubt = "listener " + best.name + " fits the host better, and the route is not attached to that one"
	}
	return found
}

// listenersFor returns the listeners that can take a request, the one with the most specific host first.
func listenersFor(all []gatewayListener, target Target) (taking []gatewayListener, doubt string) {
	rank := func(l gatewayListener) int { return rankAmong(l.hosts, target.CanonicalHost(), false) }
	withProtocol := func(protocols ...string) []gatewayListener {
		return lists.Filter(all, func(l gatewayListener) bool {
			return rank(l) != noHost && slices.Contains(protocols, l.protocol)
		})
	}
	plain, secure := withProtocol("HTTP"), withProtocol("HTTPS", "TLS")
	switch {
	case target.IsPlain(), !target.IsSecure() && len(secure) == 0:
		taking = plain
	case len(secure) > 0:
		taking = secure
	default:
		taking = plain
		doubt = "the Gateway has no HTTPS listener for the host, so it takes a load balancer that ends TLS"
	}
	// A load balancer may map one port to another, so a port that none has rules none out.
	onPort := lists.Filter(taking, func(l gatewayListener) bool { return l.port == fmt.Sprint(target.Port) })
	if len(onPort) > 0 {
		taking = onPort
	} else if target.Port != 0 && target.Port != 80 && target.Port != 443 {
		doubt = fmt.Sprintf("no listener has port %d, so it takes a load balancer that maps it", target.Port)
	}
	slices.SortStableFunc(taking, func(a, b gatewayListener) int { return rank(b) - rank(a) })
	return taking, doubt
}

// Package routes answers one question: which route, listener and controller take a request?
//
// It evaluates all that Kubernetes specifies for Ingress and the Gateway API. Each controller has one
// file with the few settings of its own that are understood. Any other setting leads to a doubt that names it.
package routes

import (
	"cmp"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// Index holds what was worked out about the routes of one snapshot. Its parts are built on first use.
type Index struct {
	snap        *snapshot.Snapshot
	gateways    map[snapshot.Key]*ListenerOwner
	parents     map[snapshot.Key][]Parent
	grants      map[string]map[grant]bool
	controllers map[controllerKey]Controller
	// These are nil until they are first needed.
	classes      []*networkingv1.IngressClass
	takenClasses map[string]bool
	conflicts    map[snapshot.Key][]Conflict
	meshRoutes   map[snapshot.Key]snapshot.Object
}

// New returns the Index of a snapshot.
func New(snap *snapshot.Snapshot) *Index {
	return &Index{
		snap: snap, gateways: map[snapshot.Key]*ListenerOwner{}, parents: map[snapshot.Key][]Parent{},
		grants: map[string]map[grant]bool{}, controllers: map[controllerKey]Controller{},
	}
}

// Product is an ingress controller of which something is known. It is empty for any other.
type Product string

// The products.
const (
	Nginx   Product = "ingress-nginx"
	Traefik Product = "traefik"
	ALB     Product = "alb"
)

// Proxy is what receives requests from outside. Only the rules of one Proxy compete with each other.
type Proxy struct {
	// Name is for people, such as "class nginx" or "Gateway edge/main".
	Name    string
	Product Product
	// Class is the name of an IngressClass. Gateway is set in its place for the Gateway API.
	Class   string
	Gateway snapshot.Key
}

// Match is the result of comparing one rule of a route with one request.
type Match struct {
	kinds.Rule
	Route snapshot.Object
	Proxy Proxy
	// Parent is what a route of the Gateway API attaches to, and Listeners are those that take the request there.
	Parent    Parent
	Listeners []*Listener

	// Doubt says why the rule may not take the request.
	Doubt string
	// Closed says why the request does not get to the rule, though it has its host and path.
	Closed string
	// Refused is true if the controller does not serve the route at all.
	Refused bool

	// NeedsPortMapping is true if no listener has the URL's port, so that something in front must map it.
	NeedsPortMapping bool

	// BackendPath is the path as the backend gets it. RewrittenBy names what changes it, if anything does.
	BackendPath, RewrittenBy string
	// AuthURL is a server that the controller asks whether to let the request in. It may hold a secret.
	AuthURL string
	// ChecksClientAddress is true if the controller lets in only some client addresses.
	ChecksClientAddress bool

	// hasUnreadMiddleware is true if one of the rule's Middlewares is not among the objects that were read.
	hasUnreadMiddleware bool
	// fits is false if the request does not meet the rule's conditions.
	fits bool
	// hostRank is higher for a more specific host.
	hostRank int
	// order decides between rules that fit. The greatest comes first.
	order []int
	// unordered is true if it is not known where the controller puts the rule among the others.
	unordered bool
	// isIndirect is true if the request gets to the rule only by a change of its scheme or its port.
	isIndirect bool
}

// doubt keeps the first reason, since one is enough to show.
func (m *Match) doubt(reason string) { m.Doubt = cmp.Or(m.Doubt, reason) }

// serveOnly records that the rule serves only one scheme. A request with the other scheme may still
// get there, because a redirect or a load balancer in front may change it.
func (m *Match) serveOnly(protocol kinds.Protocol, request Request) {
	switch {
	case protocol == kinds.TLS && request.IsPlain():
		m.isIndirect = true
		m.doubt("it serves only HTTPS, so plain HTTP is redirected or refused")
	case protocol == kinds.PlainHTTP && request.IsSecure():
		m.isIndirect = true
		m.doubt("it serves only plain HTTP, so HTTPS needs a load balancer that ends TLS")
	}
}

// HasHost reports whether the rule is for the request's host.
func (m Match) HasHost() bool { return m.hostRank != noHost }

// NamesHost reports whether the rule has that host by name or by a wildcard, and not only as any host.
func (m Match) NamesHost() bool { return m.hostRank > anyHost }

// IsOutOfReach reports whether the rule would take the request, if the request arrived at its listener.
func (m Match) IsOutOfReach() bool { return m.HasHost() && m.fits && m.Closed != "" }

// UsedBackends returns the backends that get some of the requests.
func (m Match) UsedBackends() []kinds.Backend {
	return lists.Filter(m.Backends, func(b kinds.Backend) bool {
		return m.Redirect == nil && !b.Unused && b.Name != ""
	})
}

// PassesTLSOn reports whether the route carries connections and not requests, so that the client's TLS may end at
// the backend.
func (m Match) PassesTLSOn() bool {
	kind := snapshot.KindOf(m.Route)
	return kind == kinds.TLSRoute || kind == kinds.TCPRoute
}

// String says what the rule takes. It names headers and query parameters, and never their values.
func (m Match) String() string {
	if m.Default {
		return "its default backend"
	}
	hosts := m.Hosts
	if len(hosts) == 0 && len(m.Listeners) > 0 {
		hosts = m.Listeners[0].hosts()
	}
	otherwise := "any host"
	if strings.Contains(m.Expression, "HostRegexp") {
		otherwise = "a pattern for hosts"
	}
	text := strings.TrimSpace(m.Method + " " + cmp.Or(prose.Few(hosts), otherwise) + " " + cmp.Or(m.Path, "/"))
	if m.Match == kinds.Exact {
		text += " (exactly)"
	}
	var conditions []string
	for _, header := range m.Headers {
		conditions = append(conditions, "header "+header.Name)
	}
	for _, parameter := range m.Query {
		conditions = append(conditions, "query parameter "+parameter.Name)
	}
	if m.Expression != "" && m.Conditional {
		conditions = append(conditions, "more conditions")
	}
	if len(conditions) > 0 {
		text += " with " + prose.List(conditions)
	}
	return text
}

// TLSSecret returns the Secret that holds the certificate for a host, if the route or its listener names one.
func (m Match) TLSSecret(host string) (secret snapshot.Key, found bool) {
	secret = snapshot.Key{Kind: kinds.Secret, Namespace: m.Route.GetNamespace()}
	if ingress, isIngress := m.Route.(*networkingv1.Ingress); isIngress {
		for _, tls := range ingress.Spec.TLS {
			if secret.Name == "" && rankHost(tls.Hosts, host, true) != noHost {
				secret.Name = tls.SecretName
			}
		}
	} else if len(m.Listeners) > 0 {
		secret = m.Listeners[0].Certificate()
	} else if m.Proxy.Product == Traefik {
		secret.Name = traefikSpecOf(m.Route).secretName()
	}
	return secret, secret.Name != ""
}

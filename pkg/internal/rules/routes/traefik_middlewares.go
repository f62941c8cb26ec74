package routes

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// middlewareSpec has the types of Middleware that are understood. Traefik allows one in each object.
type middlewareSpec struct {
	StripPrefix *struct {
		Prefixes []string `json:"prefixes"`
	} `json:"stripPrefix"`
	AddPrefix *struct {
		Prefix string `json:"prefix"`
	} `json:"addPrefix"`
	ReplacePath *struct {
		Path string `json:"path"`
	} `json:"replacePath"`
	RedirectScheme *struct {
		Scheme    string             `json:"scheme"`
		Port      intstr.IntOrString `json:"port"`
		Permanent bool               `json:"permanent"`
	} `json:"redirectScheme"`
	ForwardAuth *struct {
		Address string `json:"address"`
	} `json:"forwardAuth"`
	// IPWhiteList is the name that IPAllowList had before Traefik 3.
	IPAllowList *struct{} `json:"ipAllowList"`
	IPWhiteList *struct{} `json:"ipWhiteList"`
	// These do not change where a request goes.
	Headers   *struct{} `json:"headers"`
	Compress  *struct{} `json:"compress"`
	Retry     *struct{} `json:"retry"`
	Buffering *struct{} `json:"buffering"`
}

// middleware is a reference to a Middleware, and what it leads to.
type middleware struct {
	name string
	// object is nil if it was not read, or is Absent.
	object   snapshot.Object
	isAbsent bool
}

// MissingMiddlewares returns the names of the Middlewares that a rule needs and that do not exist.
// Traefik drops such a rule.
func (x *Index) MissingMiddlewares(route snapshot.Object, rule kinds.Rule) []string {
	absent := lists.Filter(x.middlewaresOf(route, rule), func(m middleware) bool { return m.isAbsent })
	return lists.Map(absent, func(m middleware) string { return m.name })
}

// MeantMiddleware is for a reference such as auth@kubernetescrd, which lacks the namespace. It returns the
// reference to the Middleware of that name in the route's namespace, or "" if there is none.
func (x *Index) MeantMiddleware(route snapshot.Object, reference string) string {
	meant := route.GetNamespace() + "-" + reference
	if x.qualifiedMiddleware(meant, route.GetNamespace()).object == nil {
		return ""
	}
	return meant
}

func (x *Index) middlewaresOf(route snapshot.Object, rule kinds.Rule) []middleware {
	kind := snapshot.KindOf(route)
	if kind.Kind == "IngressRoute" {
		return lists.Map(rule.Middlewares, func(name types.NamespacedName) middleware {
			if strings.Contains(name.Name, "@") {
				return x.qualifiedMiddleware(name.Name, route.GetNamespace())
			}
			key := snapshot.Key{Kind: kind, Namespace: name.Namespace, Name: name.Name}
			key.Kind.Kind = "Middleware"
			object := snapshot.Get[snapshot.Object](x.snap, key.Kind, key.Namespace, key.Name)
			return middleware{name.Name, object, x.snap.IsAbsent(key)}
		})
	}
	names := traefikList(route, "middlewares")
	if len(names) == 0 || x.ProxyOf(route).Product != Traefik {
		return nil
	}
	return lists.Map(names, func(name string) middleware { return x.qualifiedMiddleware(name, route.GetNamespace()) })
}

// qualifiedMiddleware reads NAMESPACE-NAME@kubernetescrd. A name with another provider is not in the cluster.
func (x *Index) qualifiedMiddleware(name, likelyNamespace string) middleware {
	joined, isInCluster := strings.CutSuffix(name, "@kubernetescrd")
	if !isInCluster {
		return middleware{name: name}
	}
	if object := snapshot.Once(x.snap, indexMiddlewares)[joined]; object != nil {
		return middleware{name: object.GetName(), object: object}
	}
	isAbsent := true
	for _, kind := range kinds.Middlewares {
		x.snap.HasAll(snapshot.In(kind, likelyNamespace)) // for a user who may not read all namespaces
		isAbsent = x.snap.HasAll(snapshot.In(kind, "")) && isAbsent
	}
	return middleware{name: name, isAbsent: isAbsent}
}

// middlewareIndex has the Middlewares by the names that Traefik gives them.
type middlewareIndex map[string]snapshot.Object

func indexMiddlewares(snap *snapshot.Snapshot) middlewareIndex {
	index := middlewareIndex{}
	for _, kind := range slices.Backward(kinds.Middlewares) { // the newer group comes first, and so wins
		for _, object := range snapshot.List[snapshot.Object](snap, kind, "") {
			index[traefikNameOf(object)] = object
		}
	}
	return index
}

// applyMiddlewares returns what is not evaluated about a rule of Traefik.
func (x *Index) applyMiddlewares(m *Match, request Request) (doubt string) {
	for _, used := range x.middlewaresOf(m.Route, m.Rule) {
		if used.object == nil {
			m.hasUnreadMiddleware = true
			doubt = cmp.Or(doubt, "Middleware "+used.name+" is not among the objects that were read")
			continue
		}
		if len(m.Middlewares) > 0 && used.object.GetNamespace() != m.Route.GetNamespace() {
			doubt = cmp.Or(doubt,
				"Traefik uses a Middleware of another namespace only with its setting allowCrossNamespace")
		}
		if m.Redirect == nil { // after a redirect, the others do not get the request
			doubt = cmp.Or(doubt, m.applyMiddleware(used, request))
		}
	}
	return cmp.Or(doubt, x.doubtAboutEntryPoints(*m))
}

func (m *Match) applyMiddleware(used middleware, request Request) (doubt string) {
	name := "Middleware " + used.name
	spec, err := kinds.Decode[middlewareSpec](used.object, "spec")
	switch {
	case err != nil, spec == middlewareSpec{}:
		return name + " is of a type that is not evaluated"
	case spec.ForwardAuth != nil:
		m.AuthURL = spec.ForwardAuth.Address
		return name + " asks another server whether to let the request in"
	case spec.IPAllowList != nil, spec.IPWhiteList != nil:
		m.ChecksClientAddress = true
		return name + " lets in only some client addresses"
	}
	if m.Redirect = spec.redirect(request); m.Redirect != nil {
		m.Elsewhere = true
	}
	if path := spec.rewrite(m.BackendPath); path != m.BackendPath {
		m.BackendPath = path
		m.RewrittenBy = name
	}
	return ""
}

// MiddlewareNames returns the names that Traefik's log has for the Middlewares of a rule.
func (x *Index) MiddlewareNames(m Match) []string {
	read := lists.Filter(x.middlewaresOf(m.Route, m.Rule), func(used middleware) bool { return used.object != nil })
	return lists.Map(read, func(used middleware) string { return traefikNameOf(used.object) })
}

func traefikNameOf(object snapshot.Object) string {
	return strings.ReplaceAll(object.GetNamespace()+"-"+object.GetName(), ".", "-")
}

func (s middlewareSpec) rewrite(path string) string {
	switch {
	case s.AddPrefix != nil:
		return s.AddPrefix.Prefix + path
	case s.ReplacePath != nil:
		return s.ReplacePath.Path
	case s.StripPrefix != nil:
		for _, prefix := range s.StripPrefix.Prefixes {
			if rest, found := strings.CutPrefix(path, prefix); found {
				return "/" + strings.TrimPrefix(rest, "/")
			}
		}
	}
	return path
}

func (s middlewareSpec) redirect(request Request) *gatewayv1.HTTPRequestRedirectFilter {
	if s.RedirectScheme == nil || s.RedirectScheme.Scheme != "https" || !request.IsPlain() {
		return nil
	}
	status, keepsMethod := http.StatusFound, http.StatusTemporaryRedirect
	if s.RedirectScheme.Permanent {
		status, keepsMethod = http.StatusMovedPermanently, http.StatusPermanentRedirect
	}
	if request.Method != http.MethodGet {
		status = keepsMethod
	}
	filter := &gatewayv1.HTTPRequestRedirectFilter{Scheme: &s.RedirectScheme.Scheme, StatusCode: &status}
	if port := intstr.Parse(s.RedirectScheme.Port.String()).IntVal; port != 0 {
		filter.Port = &port
	}
	return filter
}

package routes

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Traefik runs in our tests. plugin/e2e holds each rule of the traefik*.go files against it.
// It keeps Ingresses and IngressRoutes in one table, which it sorts by priority.

// TraefikScheme is the annotation on a Service that says what Traefik speaks to it.
const TraefikScheme = kinds.TraefikService + "serversscheme"

// lowestPriority is that of a default backend.
const lowestPriority = math.MinInt32

var traefikAnnotations = strings.Fields(`router.entrypoints router.tls router.tls.certresolver router.tls.domains.*
	router.priority router.middlewares router.observability.* service.*`)

type traefikSpec struct {
	Class       string     `json:"ingressClassName"`
	EntryPoints []string   `json:"entryPoints"`
	Parents     []struct{} `json:"parentRefs"`
	TLS         *struct {
		SecretName string    `json:"secretName"`
		Options    *struct{} `json:"options"`
	} `json:"tls"`
}

func traefikSpecOf(route snapshot.Object) traefikSpec {
	spec, _ := kinds.Decode[traefikSpec](route, "spec") // what is not valid counts as not set
	return spec
}

func (s traefikSpec) secretName() string {
	if s.TLS == nil {
		return ""
	}
	return s.TLS.SecretName
}

func (x *Index) onlyTraefikClass() *networkingv1.IngressClass {
	own := lists.Filter(x.Classes(), func(class *networkingv1.IngressClass) bool { return ProductOf(class) == Traefik })
	if len(own) != 1 {
		return nil
	}
	return own[0]
}

func (x *Index) ingressRouteProxy(route snapshot.Object) Proxy {
	name := cmp.Or(traefikSpecOf(route).Class, route.GetAnnotations()[kinds.IngressClassAnnotation])
	if class := x.onlyTraefikClass(); name == "" && class != nil {
		name = class.Name
	}
	return classProxy(name, Traefik)
}

func (x *Index) ingressRouteMatches(route snapshot.Object, request Request) []Match {
	kind, spec, proxy := snapshot.KindOf(route).Kind, traefikSpecOf(route), x.ingressRouteProxy(route)
	var matches []Match
	for _, rule := range kinds.RulesOf(route) {
		m := Match{Rule: rule, Route: route, Proxy: proxy, hostRank: rankHost(rule.Hosts, request.RoutedHost(), false)}
		m.order = []int{cmp.Or(rule.Priority, len(rule.Expression))}
		switch {
		case kind == "IngressRoute":
			m.compareExpression(request)
			m.serveOnly(traefikServes(spec.TLS != nil, spec.EntryPoints), request)
		case kind == "IngressRouteTCP" && len(rule.Hosts) > 0 && !request.IsPlain():
			m.fits, m.unordered = true, true
			m.doubt("Traefik's TCP routers are not evaluated")
		default:
			continue
		}
		if len(spec.Parents) > 0 {
			m.doubt(notEvaluated(route, "parentRefs"))
		}
		if spec.TLS != nil && spec.TLS.Options != nil {
			m.Unknown = "tls.options"
		}
		matches = append(matches, m)
	}
	return matches
}

func traefikList(ingress snapshot.Object, name string) []string {
	return strings.Fields(strings.ReplaceAll(ingress.GetAnnotations()[kinds.TraefikRouter+name], ",", " "))
}

func entryPointsOf(route snapshot.Object) []string {
	return append(traefikSpecOf(route).EntryPoints, traefikList(route, "entrypoints")...)
}

// traefikServes assumes the entry points of Traefik's Helm chart, where websecure adds TLS and web does not.
func traefikServes(hasTLS bool, entryPoints []string) kinds.Protocol {
	switch {
	case hasTLS, slices.Equal(entryPoints, []string{"websecure"}):
		return kinds.TLS
	case slices.Equal(entryPoints, []string{"web"}):
		return kinds.PlainHTTP
	}
	return ""
}

// compareTraefikIngress compares a path of an Ingress as the rule that Traefik makes of it.
func (m *Match) compareTraefikIngress(request Request) {
	path, matcher := request.RequestPath(), "PathPrefix"
	m.fits = strings.HasPrefix(path, m.Path)
	if m.Match == kinds.Exact {
		m.fits, matcher = path == m.Path, "Path"
	} else if m.Match == kinds.Prefix && m.fits != hasPathPrefix(path, m.Path) {
		m.fits = true
		m.doubt("Traefik's setting strictPrefixMatching decides whether " + m.Path + " covers " + path)
	}
	var parts []string
	for _, host := range m.Hosts {
		parts = append(parts, "Host(`"+host+"`)")
		m.unordered = strings.HasPrefix(host, "*") // the length of this rule differs between versions
	}
	if m.Path != "" {
		parts = append(parts, matcher+"(`"+m.Path+"`)")
	}
	annotations := m.Route.GetAnnotations()
	priority, _ := strconv.Atoi(annotations[kinds.TraefikRouter+"priority"]) // zero means that none is set
	m.order = []int{cmp.Or(priority, len(strings.Join(parts, " && ")))}
	hasTLS, _ := strconv.ParseBool(annotations[kinds.TraefikRouter+"tls"])
	m.serveOnly(traefikServes(hasTLS, entryPointsOf(m.Route)), request)
}

// HasPatternAsText reports whether the path of an Ingress looks like a pattern, which Traefik takes as plain text.
func (m Match) HasPatternAsText() bool {
	return m.Proxy.Product == Traefik && m.Expression == "" && strings.ContainsAny(m.Path, patternSigns)
}

// doubtAboutEntryPoints knows the entry points of the Helm chart, which names a port of the Pods after each.
func (x *Index) doubtAboutEntryPoints(m Match) string {
	names := entryPointsOf(m.Route)
	if len(names) == 0 || slices.Contains(names, "web") || slices.Contains(names, "websecure") {
		return ""
	}
	for _, pod := range x.ControllerOf(m.Route, m.Proxy).Pods {
		for _, container := range pod.Spec.Containers {
			for _, port := range container.Ports {
				if slices.Contains(names, port.Name) {
					return ""
				}
			}
		}
	}
	return "it is not known whether Traefik has the entry point " + names[0]
}

func traefikDoubtAbout(route snapshot.Object, service *corev1.Service) string {
	if service.Namespace != route.GetNamespace() {
		return "Traefik uses a Service of another namespace only with its setting allowCrossNamespace"
	}
	if snapshot.KindOf(route) != kinds.Ingress { // an IngressRoute has fields in place of these annotations
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(service.Annotations)) {
		name, isTraefiks := strings.CutPrefix(key, kinds.TraefikService)
		if isTraefiks && key != TraefikScheme && !strings.HasPrefix(name, "sticky") {
			return notEvaluated(service, "the annotation "+key)
		}
	}
	return ""
}

func traefikSpeaks(use snapshot.Use, service *corev1.Service, port corev1.ServicePort) kinds.Protocol {
	switch kind := use.Ref().Kind; {
	case use.Backend.Speaks != "":
		return use.Backend.Speaks
	case kind == kinds.Ingress.Kind && service.Annotations[TraefikScheme] != "":
		return kinds.TraefikSchemes[service.Annotations[TraefikScheme]]
	case kind != kinds.Ingress.Kind && kind != "IngressRoute":
		return ""
	case port.Port == 443 || strings.HasPrefix(port.Name, "https"):
		return kinds.TLS
	}
	return kinds.PlainHTTP
}

// HoldsScheme is false where an older snapshot file lacks the annotation that decides what a route speaks.
func (x *Index) HoldsScheme(route snapshot.Object) bool {
	needsAnnotation := snapshot.KindOf(route) == kinds.Ingress && x.ProxyOf(route).Product == Traefik
	return !needsAnnotation || x.snap.HoldsAnnotation(kinds.Service, TraefikScheme)
}

// WhyTraefikSpeaks names the setting that decides which protocol Traefik speaks to a port.
func WhyTraefikSpeaks(use snapshot.Use, service *corev1.Service) string {
	scheme := service.Annotations[TraefikScheme]
	switch {
	case use.Backend.Speaks != "":
		return "the route's field scheme"
	case scheme != "" && use.Ref().Kind == kinds.Ingress.Kind:
		return fmt.Sprintf("the Service's annotation %s: %s", TraefikScheme, scheme)
	}
	return "by default Traefik speaks TLS only to port 443, and to a port whose name starts with https"
}

var (
	loggedSecret     = regexp.MustCompile(`secret \S+/\S+ does not exist`)
	loggedMiddleware = regexp.MustCompile(`middleware \S+@kubernetescrd\S* does not exist`)
	loggedEntryPoint = regexp.MustCompile(`(?i)entryPoint doesn't exist.*entryPointName"?[=:]"?([\w-]+)`)
)

// Disproves reports whether the route, as it is now, shows that a complaint in Traefik's log no longer concerns it.
// The caller has looked for the route's own Secret in the text.
func (m Match) Disproves(complaint string) bool {
	if named := loggedEntryPoint.FindStringSubmatch(complaint); named != nil {
		return !slices.Contains(entryPointsOf(m.Route), named[1])
	}
	repeatsLineBefore := strings.Contains(complaint, "valid entryPoint")
	return repeatsLineBefore || loggedSecret.MatchString(complaint) ||
		!m.hasUnreadMiddleware && loggedMiddleware.MatchString(complaint)
}

package routes

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file says which annotations are understood. The lists hold names without their prefix, with * for any text.

// harmless annotations do not change where a request goes, under any controller.
var harmless = strings.Fields(`
	*body-size *body-buffer-size *buffering proxy-*buffer* *timeout* proxy-http-version websocket-services
	ssl-redirect force-ssl-redirect ssl-ciphers hsts* enable-cors cors-* enable-access-log
	affinity* session-cookie-* load-balance balance disable_cookies
	ingress.class ingress.*static-ip-name
	backends forwarding-rule target-proxy url-map https-forwarding-rule https-target-proxy ssl-cert`)

// afterRouting annotations act on a request that their own route has taken, and leave other routes alone.
var afterRouting = strings.Fields(`
	auth-url auth-signin auth-type auth-secret auth-realm auth-method auth-response-headers *-source-range limit-*
	configuration-snippet upstream-* proxy-* custom-* permanent-redirect* temporal-redirect* service-upstream
	x-forwarded-prefix rewrite-target strip-path backend-protocol*`)

// understood has, for each product, the prefix of its annotations and those that are evaluated or harmless.
var understood = map[Product]struct {
	prefix string
	names  []string
}{
	Nginx:   {kinds.NginxPrefix, nginxAnnotations},
	Traefik: {"traefik.ingress.kubernetes.io/", traefikAnnotations},
	ALB:     {"alb.ingress.kubernetes.io/", albAnnotations},
}

func isListed(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are valid
		return matches
	})
}

// unknownAnnotations names one annotation of each sort that is not understood, if a route has any.
type unknownAnnotations struct {
	// own acts on the requests that the route takes. hostWide may change which rule takes a request.
	own, hostWide string
}

func (x *Index) unknownAnnotations(route snapshot.Object, proxy Proxy) (found unknownAnnotations) {
	for _, key := range slices.Sorted(maps.Keys(route.GetAnnotations())) {
		_, name, _ := strings.Cut(key, "/")
		switch {
		case !x.isSetting(key, proxy), isListed(harmless, name), isListed(understood[proxy.Product].names, name):
		case isListed(afterRouting, name), snapshot.KindOf(route) != kinds.Ingress:
			found.own = cmp.Or(found.own, "the annotation "+key)
		default:
			found.hostWide = cmp.Or(found.hostWide, "the annotation "+key)
		}
	}
	return found
}

// hasSourceRange reports whether an annotation limits the addresses of a route's clients.
func hasSourceRange(route snapshot.Object) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(route.GetAnnotations())), func(key string) bool {
		return isListed([]string{"*-source-range", "ip_*list"}, path.Base(key))
	})
}

// proxyWords are in the prefixes of annotations that are meant for some proxy.
var proxyWords = spelling.SetOf("ingress nginx haproxy router traefik konghq projectcontour apisix istio")

// isSetting reports whether an annotation is for the controller, and not for people or another tool.
func (x *Index) isSetting(key string, proxy Proxy) bool {
	if product, isKnown := understood[proxy.Product]; isKnown {
		return strings.HasPrefix(key, product.prefix)
	}
	domain, name, hasDomain := strings.Cut(key, "/")
	if !hasDomain {
		return false
	}
	if class := x.class(proxy.Class); class != nil && proxy.Gateway.Name == "" {
		maker, _, _ := strings.Cut(class.Spec.Controller, "/")
		if maker != "k8s.io" && (covers("*."+maker, "."+domain) || covers("*."+domain, "."+maker)) {
			return true
		}
	}
	// Some controllers use a prefix that says nothing, as in kubernetes.io/ingress.allow-http.
	// Others start the name with their own, which is also the usual name of their class.
	startsWithClass := proxy.Class != "" && strings.HasPrefix(name, proxy.Class+"-")
	return startsWithClass || strings.HasPrefix(name, "ingress.") || proxyWords.HasAny(spelling.Words(domain))
}

// hostWideSetting takes the rules that one Proxy has for a host, and names a setting that may affect all of them.
func (x *Index) hostWideSetting(matches []Match) string {
	best := bestHostRank(matches)
	for _, m := range matches {
		if m.hostRank == best && !m.Refused {
			if setting := x.unknownAnnotations(m.Route, m.Proxy).hostWide; setting != "" {
				return notEvaluated(m.Route, setting)
			}
		}
	}
	return ""
}

// addedHosts names an annotation by which a route may serve a host that its rules do not have.
func addedHosts(routes []snapshot.Object, host string) string {
	for _, route := range routes {
		if key := cmp.Or(nginxAddsHost(route, host), albAddsHost(route)); key != "" {
			return notEvaluated(route, "the annotation "+key)
		}
	}
	return ""
}

// DoubtAbout says why a controller may not send a request to a backend that exists, or returns "".
func (m Match) DoubtAbout(backend kinds.Backend, service *corev1.Service) string {
	switch {
	case m.Proxy.Product == Traefik:
		return traefikDoubtAbout(m.Route, service)
	case m.Proxy.Product == Nginx:
		return nginxDoubtAbout(m.Route)
	case m.Proxy.Product == ALB:
		return albDoubtAbout(m.Route, service)
	case backend.PodPort && backend.Port.String() == "0" && len(service.Spec.Ports) > 1:
		return "the Route has no spec.port, so the router may use any port of the Service"
	}
	return ""
}

// SuspectSetting names a setting to check if the controller fails a request that the backend answers, or returns "".
func (m Match) SuspectSetting(backend kinds.Backend, service *corev1.Service) string {
	if m.Proxy.Product == Traefik && service.Annotations[TraefikScheme] == "h2c" {
		return "the annotation " + TraefikScheme + " of the Service needs a backend that speaks HTTP/2 without TLS"
	}
	return m.DoubtAbout(backend, service)
}

// Speaks returns the protocol in which a route's controller calls a port of a backend, or "" if that is not known.
func (x *Index) Speaks(use snapshot.Use, service *corev1.Service, port corev1.ServicePort) kinds.Protocol {
	switch x.ProxyOf(use.User).Product {
	case Nginx:
		return nginxSpeaks(use)
	case Traefik:
		return traefikSpeaks(use, service, port)
	}
	return use.Backend.Speaks
}

package routes

import (
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// This file has what is known of ingress-nginx, from its documentation. It does not run in our tests.

// NginxBackendProtocol is the annotation that says what to speak to all backends of an Ingress.
const NginxBackendProtocol = kinds.NginxPrefix + "backend-protocol"

var nginxAnnotations = []string{"backend-protocol", "use-regex", "rewrite-target"}

func nginxFlag(ingress snapshot.Object, name string) bool {
	isOn, _ := strconv.ParseBool(ingress.GetAnnotations()[kinds.NginxPrefix+name]) // any other text means off
	return isOn
}

// nginxPatternSwitch returns the annotation that turns the paths of an Ingress into patterns, or "".
func nginxPatternSwitch(ingress snapshot.Object) string {
	switch {
	case nginxFlag(ingress, "use-regex"):
		return kinds.NginxPrefix + "use-regex"
	case ingress.GetAnnotations()[kinds.NginxPrefix+"rewrite-target"] != "":
		return kinds.NginxPrefix + "rewrite-target"
	}
	return ""
}

func (m *Match) compareNginxPath(path string) {
	switch {
	case nginxPatternSwitch(m.Route) != "": // patterns ignore case, and the longest is tried first
		fits := search("(?i)^"+m.Path, path)
		m.fits = fits != no
		m.order = []int{m.hostRank, len(m.Path)}
		if fits == maybe {
			m.doubt("its path is a pattern in a dialect that is not evaluated")
		}
	case strings.ContainsAny(m.Path, patternSigns):
		m.doubt("ingress-nginx reads the path as a pattern only with the annotation use-regex")
		m.compareIngressPath(path)
	case m.Match == kinds.ControllerSpecific:
		m.fits = strings.HasPrefix(path, m.Path)
	default:
		m.compareIngressPath(path)
	}
}

// doubtAboutNginxPatterns takes the rules of one Proxy. One Ingress turns the paths of its whole host into patterns.
func doubtAboutNginxPatterns(matches []Match, request Request) {
	first := slices.IndexFunc(matches, func(m Match) bool {
		return m.Proxy.Product == Nginx && nginxPatternSwitch(m.Route) != ""
	})
	if first < 0 {
		return
	}
	route := matches[first].Route
	for i, m := range matches {
		if !m.fits && m.hostRank == matches[first].hostRank && search("(?i)^"+m.Path, request.RequestPath()) != no {
			matches[i].fits = true
			matches[i].doubt(snapshot.Ref(route).String() + " has the annotation " + nginxPatternSwitch(route) +
				", which may turn all paths of the host into patterns")
		}
	}
}

// applyNginxRewrite says only that the path changes, and not how.
func applyNginxRewrite(m *Match) {
	if m.Route.GetAnnotations()[kinds.NginxPrefix+"rewrite-target"] != "" {
		m.BackendPath = ""
		m.RewrittenBy = "the annotation rewrite-target"
	}
}

// IgnoredRewrite returns the annotation rewrite-target if the route has it under Traefik, where it does nothing.
func (m Match) IgnoredRewrite() string {
	const key = kinds.NginxPrefix + "rewrite-target"
	if m.Proxy.Product != Traefik || m.Route.GetAnnotations()[key] == "" {
		return ""
	}
	return key
}

func nginxAddsHost(ingress snapshot.Object, host string) (annotation string) {
	aliases := strings.ReplaceAll(ingress.GetAnnotations()[kinds.NginxAlias], ",", " ")
	if aliases != "" && (strings.Contains(aliases, "~") || rankHost(strings.Fields(aliases), host, false) > anyHost) {
		return kinds.NginxAlias
	}
	const wwwRedirect = kinds.NginxPrefix + "from-to-www-redirect"
	if _, redirects := ingress.GetAnnotations()[wwwRedirect]; redirects {
		isTwin := func(own string) bool { return own == "www."+host || host == "www."+own }
		for _, rule := range kinds.RulesOf(ingress) {
			if slices.ContainsFunc(rule.Hosts, isTwin) {
				return wwwRedirect
			}
		}
	}
	return ""
}

func nginxSpeaks(use snapshot.Use) kinds.Protocol {
	annotations := use.User.GetAnnotations()
	_, hasSnippet := annotations[kinds.NginxPrefix+"configuration-snippet"]
	switch passesTLS := nginxFlag(use.User, "ssl-passthrough"); {
	case hasSnippet, nginxFlag(use.User, "canary"): // a canary takes the settings of the main Ingress
		return ""
	case passesTLS && len(use.Rule.Path) > len("/"):
		return ""
	case passesTLS:
		return kinds.TLS
	}
	return nginxProtocolOf(use.User)
}

// nginxProtocolOf returns "" for a value of NginxBackendProtocol that is not evaluated, such as FCGI.
func nginxProtocolOf(ingress snapshot.Object) kinds.Protocol {
	switch strings.ToUpper(strings.TrimSpace(ingress.GetAnnotations()[NginxBackendProtocol])) {
	case "", "HTTP", "GRPC":
		return kinds.PlainHTTP
	case "HTTPS", "GRPCS":
		return kinds.TLS
	}
	return ""
}

func nginxDoubtAbout(ingress snapshot.Object) string {
	if nginxProtocolOf(ingress) == "" {
		return notEvaluated(ingress, "an unusual value of the annotation "+NginxBackendProtocol)
	}
	return ""
}

// TakesTargetPort reports whether a route may name a Service's targetPort in place of its port.
func (x *Index) TakesTargetPort(route snapshot.Object) bool { return x.ProxyOf(route).Product == Nginx }

// IsSetByBackendProtocol reports whether NginxBackendProtocol alone decides between HTTP and HTTPS for a route.
func (x *Index) IsSetByBackendProtocol(route snapshot.Object) bool {
	setting := strings.ToUpper(route.GetAnnotations()[NginxBackendProtocol])
	return x.ProxyOf(route).Product == Nginx && !nginxFlag(route, "ssl-passthrough") &&
		slices.Contains([]string{"", "HTTP", "HTTPS"}, setting)
}

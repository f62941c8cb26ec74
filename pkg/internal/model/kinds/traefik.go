package kinds

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Traefik's kinds, in the group of version 3 and in the one before.
var (
	TraefikRoutes = []Kind{
		traefikRoute("traefik.io", "IngressRoute", "ingressroutes"),
		traefikRoute("traefik.io", "IngressRouteTCP", "ingressroutetcps"),
		traefikRoute("traefik.io", "IngressRouteUDP", "ingressrouteudps"),
		traefikRoute("traefik.containo.us", "IngressRoute", "ingressroutes"),
		traefikRoute("traefik.containo.us", "IngressRouteTCP", "ingressroutetcps"),
		traefikRoute("traefik.containo.us", "IngressRouteUDP", "ingressrouteudps"),
	}
	Middlewares = []Kind{traefikMiddleware("traefik.io"), traefikMiddleware("traefik.containo.us")}
)

func traefikRoute(group, name, resource string) Kind {
	return describe(Descriptor{
		Kind: Kind{Group: group, Kind: name}, Resource: resource, Plural: name + "s",
		Versions: []string{"v1alpha1"}, Reading: Always,
		Keep: slices.Concat(
			under("spec.", "entryPoints", "ingressClassName", "parentRefs.name", "tls.secretName", "tls.options.name"),
			under("spec.routes.", "match", "priority", "syntax", "middlewares.name", "middlewares.namespace"),
			under("spec.routes.services.", "kind", "namespace", "name", "port", "scheme", "weight"),
			under("spec.routes.services.", "nativeLB", "nodePortLB", "serversTransport", "healthCheck"+Emptied),
		),
		Annotations: []string{IngressClassAnnotation},
		Private:     []string{"spec.routes.match", "spec.tls.secretName"},
		Role:        Routes, Rules: traefikRules, CrossesNamespaces: true,
	})
}

// traefikMiddleware keeps only the types of Middleware that are evaluated. The others can hold credentials.
func traefikMiddleware(group string) Kind {
	paths := under("spec.", "stripPrefix.prefixes", "addPrefix.prefix", "replacePath.path", "forwardAuth.address")
	return describe(Descriptor{
		Kind: Kind{Group: group, Kind: "Middleware"}, Resource: "middlewares", Plural: "Middlewares",
		Versions: []string{"v1alpha1"},
		Keep: slices.Concat(
			paths, under("spec.redirectScheme.", "scheme", "port", "permanent"),
			under("spec.", "headers"+Emptied, "compress"+Emptied, "retry"+Emptied, "buffering"+Emptied),
			under("spec.", "ipAllowList"+Emptied, "ipWhiteList"+Emptied),
		),
		Private: paths,
	})
}

// unknownServiceFields change how Traefik connects to a backend.
var unknownServiceFields = []string{"nativeLB", "nodePortLB", "serversTransport", "healthCheck"}

// TraefikSchemes has the protocol for each value of Traefik's setting "scheme".
var TraefikSchemes = map[string]Protocol{"http": PlainHTTP, "h2c": PlainHTTP, "https": TLS}

func traefikRules(object Object) []Rule {
	var rules []Rule
	for _, route := range fieldsOf(object).at("spec").list("routes") {
		rule := describeExpression(route.text("match"))
		priority, _ := route.values["priority"].(int64)
		rule.Priority = int(priority)
		if route.text("syntax") == "v2" {
			rule.Unknown = "syntax: v2"
		}
		for _, middleware := range route.list("middlewares") {
			rule.Middlewares = append(rule.Middlewares, types.NamespacedName{
				Namespace: cmp.Or(middleware.text("namespace"), object.GetNamespace()), Name: middleware.text("name"),
			})
		}
		services := route.list("services")
		rule.Elsewhere = len(services) == 0 // a parent router leaves that to its children
		for _, service := range services {
			rule.addTraefikService(object, service)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (r *Rule) addTraefikService(route Object, service fields) {
	// A name such as api@internal is that of one of Traefik's own providers.
	if strings.Contains(service.text("name"), "@") || cmp.Or(service.text("kind"), Service.Kind) != Service.Kind {
		r.Elsewhere = true
		return
	}
	backend := service.backend(route)
	if name := service.text("port"); name != "" { // Traefik takes a number in quotes for a name
		backend.Port = intstr.FromString(name)
	}
	backend.Speaks = TraefikSchemes[service.text("scheme")]
	backend.Unused = service.hasZeroWeight()
	r.Backends = append(r.Backends, backend)
	for _, field := range unknownServiceFields {
		if service.has(field) && service.values[field] != false {
			r.Unknown = field
		}
	}
}

var (
	matcher = regexp.MustCompile("(!?)\\s*(\\w+)\\(((?:\\s*(?:`[^`]*`|\"[^\"]*\")\\s*,?)+)\\)")
	quoted  = regexp.MustCompile("[`\"]([^`\"]*)[`\"]")
)

// describeExpression returns a rule with the hosts and the path that an expression names, for people to read.
func describeExpression(expression string) Rule {
	rule := Rule{Expression: expression, Match: TextPrefix}
	var paths []string
	for _, call := range matcher.FindAllStringSubmatch(expression, -1) {
		var arguments []string
		for _, argument := range quoted.FindAllStringSubmatch(call[3], -1) {
			arguments = append(arguments, argument[1])
		}
		switch call[1] + call[2] {
		case "Host", "HostSNI":
			rule.Hosts = append(rule.Hosts, slices.DeleteFunc(arguments, isAnyHost)...)
		case "Path":
			rule.Match = Exact
			paths = append(paths, arguments...)
		case "PathPrefix", "PathRegexp":
			paths = append(paths, arguments...)
		default:
			rule.Conditional = true
		}
	}
	if len(paths) == 1 && !strings.Contains(expression, "||") {
		rule.Path = paths[0]
	} else if len(paths) > 0 {
		rule.Match = TextPrefix
		rule.Conditional = true
	}
	return rule
}

package kinds

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// TraefikRoutes are Traefik's kinds, in the group of version 3 and in the one before.
var TraefikRoutes = []Kind{
	traefikRoute("traefik.io", "IngressRoute", "ingressroutes"),
	traefikRoute("traefik.io", "IngressRouteTCP", "ingressroutetcps"),
	traefikRoute("traefik.io", "IngressRouteUDP", "ingressrouteudps"),
	traefikRoute("traefik.containo.us", "IngressRoute", "ingressroutes"),
	traefikRoute("traefik.containo.us", "IngressRouteTCP", "ingressroutetcps"),
	traefikRoute("traefik.containo.us", "IngressRouteUDP", "ingressrouteudps"),
}

func traefikRoute(group, name, resource string) Kind {
	return describe(Descriptor{
		Kind: Kind{Group: group, Kind: name}, Resource: resource, Plural: name + "s",
		Versions: []string{"v1alpha1"}, Reading: Always,
		Keep: slices.Concat(
			under("spec.", "entryPoints", "tls"+Emptied),
			under("spec.routes.", "match", "priority", "middlewares.name"),
			under("spec.routes.services.", "kind", "namespace", "name", "port", "scheme", "weight"),
		),
		Private: []string{"spec.routes.match"},
		Role:    Routes, Rules: traefikRules, CrossesNamespaces: true,
	})
}

var traefikSchemes = map[string]Protocol{"http": PlainHTTP, "h2c": PlainHTTP, "https": TLS}

func traefikRules(object Object) []Rule {
	spec := fieldsOf(object).at("spec")
	var rules []Rule
	for _, route := range spec.list("routes") {
		expression := route.text("match")
		priority, _ := route.values["priority"].(int64)
		backends, elsewhere := traefikBackends(object, route)
		for _, rule := range traefikMatch(expression) {
			rule.Priority = cmp.Or(int(priority), len(expression))
			rule.Serves = traefikServes(spec)
			rule.Backends, rule.Elsewhere = backends, elsewhere
			rules = append(rules, rule)
		}
	}
	return rules
}

// traefikServes is unsure of a route without TLS, as an entry point can add that. In the chart, web adds none.
func traefikServes(spec fields) Protocol {
	switch {
	case spec.has("tls"):
		return TLS
	case slices.Equal(spec.texts("entryPoints"), []string{"web"}):
		return PlainHTTP
	}
	return ""
}

func traefikBackends(object Object, route fields) (backends []Backend, elsewhere bool) {
	for _, service := range route.list("services") {
		// A name such as api@internal is that of one of Traefik's own providers.
		isOwn := strings.Contains(service.text("name"), "@")
		if isOwn || cmp.Or(service.text("kind"), Service.Kind) != Service.Kind {
			elsewhere = true
			continue
		}
		backend := service.backend(object)
		backend.Speaks = traefikSchemes[service.text("scheme")]
		backend.Unused = service.weighsNothing()
		backends = append(backends, backend)
	}
	return backends, elsewhere
}

// mostAlternatives bounds the rules of one expression, whose number can double with each &&.
const mostAlternatives = 64

// unread stands for an expression that is not evaluated.
var unread = []Rule{{Match: TextPrefix, Conditional: true}}

// traefikMatch returns a rule for each way to meet an expression. Traefik reads it as Go, too.
func traefikMatch(expression string) []Rule {
	if expression == "" {
		return []Rule{{Match: TextPrefix}}
	}
	parsed, err := parser.ParseExpr(expression)
	if err != nil {
		return unread
	}
	return alternatives(parsed)
}

func alternatives(expression ast.Expr) []Rule {
	switch e := ast.Unparen(expression).(type) {
	case *ast.CallExpr:
		return traefikMatcher(e)
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return []Rule{{Match: TextPrefix, Unless: alternatives(e.X)}}
		}
	case *ast.BinaryExpr:
		left, right := alternatives(e.X), alternatives(e.Y)
		if e.Op == token.LOR {
			return slices.Concat(left, right)
		}
		if e.Op == token.LAND && len(left)*len(right) <= mostAlternatives {
			return eachWithEach(left, right)
		}
	}
	return unread
}

func eachWithEach(left, right []Rule) []Rule {
	var rules []Rule
	for _, a := range left {
		for _, b := range right {
			rules = append(rules, both(a, b))
		}
	}
	return rules
}

// both returns the rule for requests that meet two. A second host or path is left as a further condition.
func both(a, b Rule) Rule {
	twice := a.Hosts != nil && b.Hosts != nil || a.Path != "" && b.Path != ""
	a.Conditional = a.Conditional || b.Conditional || twice
	a.Unless = slices.Concat(a.Unless, b.Unless)
	if a.Hosts == nil {
		a.Hosts = b.Hosts
	}
	if a.Path == "" {
		a.Path, a.Match = b.Path, b.Match
	}
	return a
}

func traefikMatcher(call *ast.CallExpr) []Rule {
	name, isNamed := call.Fun.(*ast.Ident)
	var arguments []string
	for _, argument := range call.Args {
		if literal, ok := argument.(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value) // a number gives no text
			arguments = append(arguments, text)
		}
	}
	if !isNamed || len(arguments) == 0 {
		return unread
	}
	switch name.Name {
	case "Host", "HostSNI":
		return []Rule{{Match: TextPrefix, Hosts: slices.DeleteFunc(arguments, isAnyHost)}}
	case "Path":
		return rulesForPaths(arguments, Exact)
	case "PathPrefix":
		return rulesForPaths(arguments, TextPrefix)
	}
	return unread
}

func rulesForPaths(paths []string, match PathMatch) []Rule {
	var rules []Rule
	for _, path := range paths {
		if strings.Contains(path, "{") { // in version 2, a pattern
			return unread
		}
		rules = append(rules, Rule{Path: path, Match: match})
	}
	return rules
}

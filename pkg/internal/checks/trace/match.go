package trace

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// This file picks the rule that takes a host and a path.

// routeRule is one rule of an Ingress or the like.
type routeRule struct {
	kinds.Rule
	route snapshot.Object
	door  door
	// otherScheme is true if the rule is only for HTTPS and the request is plain, or the reverse.
	otherScheme bool
}

func (r routeRule) kind() kinds.Kind { return snapshot.KindOf(r.route) }

// ruleMatch is a rule that takes a request.
type ruleMatch struct {
	routeRule
	// hostRank is higher for a more specific host.
	hostRank int
	// doubt says why the rule may not take it after all.
	doubt string
}

// The ranks of hosts. A wildcard's is its length, which lies between these.
const (
	noHost    = -1
	anyHost   = 0
	exactHost = validation.DNS1123SubdomainMaxLength + 1
)

// matchFronts returns, for each front that the host may lead to, the rules that take the request.
// DNS is not seen, so those are the fronts that name the host most closely.
func matchFronts(rules []routeRule, host, path string) [][]ruleMatch {
	var fronts []string
	byFront := map[string][]routeRule{}
	best := noHost
	for _, rule := range rules {
		front := rule.door.front
		byFront[front] = append(byFront[front], rule)
		rank := rule.rankOf(host)
		if rank > best {
			best = rank
			fronts = nil
		}
		if rank == best && !slices.Contains(fronts, front) {
			fronts = append(fronts, front)
		}
	}
	matches := lists.Map(fronts, func(front string) []ruleMatch { return matchRules(byFront[front], host, path, best) })
	return lists.Filter(matches, func(found []ruleMatch) bool { return len(found) > 0 })
}

// matchRules returns the rules of one front that take a request, the winner first.
func matchRules(rules []routeRule, host, path string, bestHost int) []ruleMatch {
	var matches []ruleMatch
	for _, rule := range rules {
		match := ruleMatch{routeRule: rule, hostRank: rule.rankOf(host)}
		if match.hostRank == noHost {
			continue
		}
		fits, pathDoubt := rule.takesPath(path)
		excluded, mayBeExcluded := rule.excludes(host, path)
		if !fits || excluded {
			continue
		}
		match.Conditional = match.Conditional || mayBeExcluded
		if rule.Default {
			match.hostRank = bestHostOf(rule.route, rules, host)
		}
		match.doubt = cmp.Or(rule.door.doubt, rule.schemeDoubt(), pathDoubt, match.hostDoubt(bestHost))
		if match.Conditional {
			match.doubt = "only if the request meets its other conditions, such as headers or a method"
		}
		matches = append(matches, match)
	}
	slices.SortStableFunc(matches, precedence)
	if len(matches) > 1 && isOrderOpen(matches[0], matches[1]) {
		matches[0].doubt = "it is up to the controller whether " + matches[1].String() + " comes first"
	}
	return matches
}

// excludes reports whether a rule leaves the request out by a negation, or may.
func (r routeRule) excludes(host, path string) (surely, perhaps bool) {
	for _, unless := range r.Unless {
		negated := routeRule{Rule: unless, route: r.route}
		fits, _ := negated.takesPath(path)
		if fits && negated.rankOf(host) != noHost {
			isPlain := !unless.Conditional && len(unless.Unless) == 0
			surely, perhaps = surely || isPlain, true
		}
	}
	return surely, perhaps
}

// schemeDoubt is no failure, as a redirect or a load balancer in front may change the scheme.
func (r routeRule) schemeDoubt() string {
	switch {
	case !r.otherScheme:
		return ""
	case r.Serves == kinds.TLS:
		return "it serves only HTTPS, so plain HTTP is redirected or refused"
	}
	return "it serves only plain HTTP, so HTTPS takes a load balancer that ends TLS"
}

func (m ruleMatch) hostDoubt(bestHost int) string {
	picksHostFirst := m.kind() == kinds.Ingress || m.kind().Group == kinds.GatewayGroup
	switch {
	case m.Default && m.hostRank == noHost:
		return "its rules are for other hosts, and some controllers keep its default backend to those"
	case !m.Default && picksHostFirst && m.hostRank < bestHost:
		return "another rule names the host more closely, and not every controller then falls back on this one"
	}
	return ""
}

// isOrderOpen is true where the Gateway API gives a pattern no place among the other matches.
func isOrderOpen(a, b ruleMatch) bool {
	hasPattern := a.Match != kinds.Exact && (a.Match == kinds.Pattern || b.Match == kinds.Pattern)
	isCatchAll := b.Path == "/" && b.Match == kinds.Prefix // every controller tries that last
	sameService := func(x, y kinds.Backend) bool { return x.Name == y.Name && x.Port == y.Port }
	return a.kind().Group == kinds.GatewayGroup && hasPattern && !isCatchAll && !b.Conditional &&
		a.hostRank == b.hostRank && !slices.EqualFunc(a.Backends, b.Backends, sameService)
}

// bestHostOf ranks a default backend by the hosts of its own Ingress.
func bestHostOf(route snapshot.Object, rules []routeRule, host string) int {
	own := lists.Filter(rules, func(r routeRule) bool { return r.route == route && !r.Default })
	if len(own) == 0 {
		return anyHost
	}
	return slices.Max(lists.Map(own, func(r routeRule) int { return r.rankOf(host) }))
}

// precedence is the order that Ingress and Gateway API agree on, for a GET without special headers.
// What is left equal stays in the order of namespaces, names and rules.
func precedence(a, b ruleMatch) int {
	return cmp.Or(
		falseFirst(a.Conditional, b.Conditional),
		falseFirst(a.otherScheme, b.otherScheme),
		falseFirst(a.Default, b.Default),
		cmp.Compare(b.Priority, a.Priority),
		cmp.Compare(b.hostRank, a.hostRank),
		cmp.Compare(b.pathRank(), a.pathRank()),
		falseFirst(b.OnlyGET, a.OnlyGET),
		falseFirst(a.isNew(), b.isNew()),
		a.route.GetCreationTimestamp().Compare(b.route.GetCreationTimestamp().Time),
	)
}

// isNew is true of a manifest, which will be younger than any route that exists.
func (r routeRule) isNew() bool { return r.route.GetCreationTimestamp().Time.IsZero() }

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (r routeRule) pathRank() int {
	const aboveAnyLength = 1 << 20
	switch {
	case r.kind() == kinds.VirtualService:
		return 0 // Istio takes the first rule that fits
	case r.Match == kinds.Exact:
		return aboveAnyLength
	}
	return max(len(r.Path), len("/"))
}

func (r routeRule) rankOf(host string) int {
	// The wildcard of an Ingress stands for one label, and any other for one or more.
	own := rankAmong(r.Hosts, host, r.kind() == kinds.Ingress)
	if own == noHost || r.door.closed != "" {
		return noHost
	}
	return max(own, rankAmong(r.door.hosts, host, false))
}

func rankAmong(patterns []string, host string, oneLabel bool) int {
	if len(patterns) == 0 {
		return anyHost
	}
	rank := noHost
	for _, pattern := range patterns {
		suffix, wild := strings.CutPrefix(strings.ToLower(pattern), "*")
		start, fits := strings.CutSuffix(host, suffix)
		if !wild && suffix == host {
			return exactHost
		}
		if wild && fits && start != "" && (!oneLabel || !strings.Contains(start, ".")) {
			rank = max(rank, len(suffix))
		}
	}
	return rank
}

// patternSigns are in no ordinary path.
const patternSigns = `*([$+?|\`

func (r routeRule) takesPath(path string) (fits bool, doubt string) {
	switch {
	case r.Path == "":
		return true, ""
	case r.turnsOnPatterns():
		return matchesPattern("(?i)^"+r.Path, path)
	case r.Match == kinds.Exact:
		return path == r.Path, ""
	case r.Match == kinds.Pattern:
		return matchesPattern("^(?:"+r.Path+")$", path)
	case r.Match == kinds.TextPrefix:
		return strings.HasPrefix(path, r.Path), ""
	case strings.HasPrefix(path+"/", strings.TrimSuffix(r.Path, "/")+"/"):
		return true, ""
	case r.kind() == kinds.Ingress && strings.ContainsAny(r.Path, patternSigns):
		return r.takesAsPattern(path)
	case r.Match == kinds.ControllerSpecific && strings.HasPrefix(path, r.Path):
		return true, "its pathType leaves it to the controller whether " + r.Path + " covers " + path
	}
	return false, ""
}

// turnsOnPatterns reports whether an annotation has ingress-nginx read the paths as patterns.
func (r routeRule) turnsOnPatterns() bool {
	annotations := r.route.GetAnnotations()
	_, rewrites := annotations[kinds.NginxPrefix+"rewrite-target"]
	mayBeNginx := r.door.controller == "" || r.door.controller == nginxController
	return r.kind() == kinds.Ingress && mayBeNginx && (rewrites || annotations[kinds.NginxPrefix+"use-regex"] == "true")
}

// takesAsPattern is for the path of an Ingress that looks like a pattern, though nothing says that it is one.
func (r routeRule) takesAsPattern(path string) (fits bool, doubt string) {
	stem, isGlob := strings.CutSuffix(r.Path, "*")
	if isGlob && !strings.ContainsAny(stem, patternSigns+".") {
		fits = strings.HasPrefix(path, stem)
		if r.Match == kinds.ControllerSpecific && r.door.controller != nginxController {
			return fits, "" // as the load balancers of clouds read it
		}
	} else {
		fits, _ = matchesPattern("^"+r.Path, path)
	}
	return fits, "only if the controller reads the path as a pattern; ingress-nginx needs use-regex for that"
}

func matchesPattern(pattern, path string) (fits bool, doubt string) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return true, "its path is a pattern in a dialect that is not evaluated"
	}
	return compiled.MatchString(path), ""
}

// String says what the rule takes.
func (r routeRule) String() string {
	if r.Default {
		return "its default backend"
	}
	hosts := r.Hosts
	if len(hosts) == 0 {
		hosts = r.door.hosts
	}
	text := cmp.Or(prose.Few(hosts), "any host") + " " + cmp.Or(r.Path, "/")
	if r.Match == kinds.Exact {
		text += " (exactly)"
	}
	return text
}

package routes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Selection is where a request goes.
type Selection struct {
	// Request is the one that was asked about, or the one that its Redirects lead to.
	Request   Request
	Redirects []Redirect
	// Loops is true if the last redirect leads back to an earlier URL.
	Loops bool
	// Choices has one entry for each Proxy that the host may lead to. It is empty if no rule takes the request.
	Choices []Choice
	// All has every rule that was compared with the request.
	All []Match
	// Gap says why there may be a rule that is not among those.
	Gap string
}

// Choice is what one Proxy does with a request.
type Choice struct {
	// Matches has the rule that takes the request. If that is not certain, it has all that may, the likeliest first.
	Matches []Match
	// Doubt says why it is not certain what happens to the request.
	Doubt string
	// Skipped is a rule that would come first, if the controller did not refuse its route.
	Skipped *Match
}

// NamesHost reports whether any rule is for the request's host by name.
func (s Selection) NamesHost() bool { return slices.ContainsFunc(s.All, Match.NamesHost) }

// Conditional returns a rule for the same host and path that takes only requests with other headers or methods.
func (s Selection) Conditional() (rule Match, found bool) {
	return lists.Find(s.All, func(m Match) bool {
		hasPath := strings.HasPrefix(s.Request.RequestPath(), m.Path)
		hasHost := m.NamesHost() || m.HasHost() && m.Expression == "" // an expression may have a pattern for hosts
		return hasHost && hasPath && m.Conditional && !m.fits && m.Closed == ""
	})
}

// Select finds the rules that take a request. It looks in all namespaces, or in one if no more may be read.
func (x *Index) Select(namespace string, request Request) Selection {
	routes, gap := x.readRoutes(namespace)
	return followRedirects(request, func(request Request) Selection { return x.selectAmong(routes, gap, request) })
}

func (x *Index) readRoutes(namespace string) (routes []snapshot.Object, gap string) {
	x.snap.Try(snapshot.In(kinds.IngressClass, ""))
	for _, kind := range kinds.WithRole(kinds.Routes) {
		everywhere := snapshot.In(kind, "")
		x.snap.Try(everywhere)
		if access, _ := x.snap.Access(everywhere); access.Problem != "" {
			x.snap.Want(snapshot.In(kind, namespace))
			gap = cmp.Or(gap, "the "+kinds.Plural(kind)+" of other namespaces could not be read")
		}
		ofKind := snapshot.List[snapshot.Object](x.snap, kind, "")
		if _, isSaved := x.snap.Held[kind]; isSaved && len(ofKind) > 0 {
			return nil, "a snapshot file does not hold the hosts and paths of routes"
		}
		routes = append(routes, ofKind...)
	}
	if len(routes) == 0 && !x.snap.FromServer() {
		gap = cmp.Or(gap, "the input has no routes")
	}
	return lists.Filter(routes, func(route snapshot.Object) bool { return route.GetDeletionTimestamp() == nil }), gap
}

func (x *Index) selectAmong(routes []snapshot.Object, gap string, request Request) Selection {
	selection := Selection{Request: request, Gap: gap}
	listening := x.newListening(request)
	for _, route := range routes {
		selection.All = append(selection.All, x.matchesOf(route, request, listening)...)
	}
	closeOtherAddresses(selection.All, request.Host)
	open := lists.Filter(selection.All, func(m Match) bool { return m.HasHost() && m.Closed == "" })
	for _, matches := range closestProxies(open) {
		choice := x.choose(matches, request)
		if len(choice.Matches) > 0 {
			if gap != "" && !choice.Matches[0].NamesHost() {
				choice.Doubt = cmp.Or(choice.Doubt, gap)
			}
			selection.Choices = append(selection.Choices, choice)
		} else {
			selection.Gap = cmp.Or(selection.Gap, choice.Doubt)
		}
	}
	selection.Choices = preferring(selection.Choices, func(c Choice) bool { return !c.Matches[0].Refused })
	selection.Choices = preferring(selection.Choices, func(c Choice) bool { return !c.Matches[0].isIndirect })
	if len(selection.Choices) == 0 {
		selection.Gap = cmp.Or(selection.Gap, addedHosts(routes, request.RoutedHost()))
	}
	return selection
}

// closeOtherAddresses is for a URL with the address of a Gateway or an Ingress. Its request gets to no other proxy.
func closeOtherAddresses(matches []Match, host string) {
	isThere := func(m Match) bool { return slices.Contains(m.publishedAddresses(), host) }
	there := map[string]bool{}
	for _, m := range lists.Filter(matches, isThere) {
		there[m.Proxy.Name] = true
	}
	if len(there) == 0 {
		return
	}
	for i, m := range matches {
		if addresses := m.publishedAddresses(); len(addresses) > 0 && !there[m.Proxy.Name] {
			matches[i].Closed = "it is served at another address, " + addresses[0]
		}
	}
}

func (m Match) publishedAddresses() []string {
	if m.Parent.Gateway != nil {
		return m.Parent.Gateway.addresses()
	}
	return addressesOf(m.Route)
}

func (x *Index) matchesOf(route snapshot.Object, request Request, listening *listening) []Match {
	kind := snapshot.KindOf(route)
	switch {
	case kind.Group == kinds.GatewayGroup:
		return x.gatewayMatches(route, request, listening)
	case kind == kinds.OpenShiftRoute:
		return x.openShiftMatches(route, request)
	case kind == kinds.VirtualService:
		return x.istioMatches(route, request)
	}
	if ingress, isIngress := route.(*networkingv1.Ingress); isIngress {
		return x.ingressMatches(ingress, request)
	}
	return x.ingressRouteMatches(route, request)
}

// preferring returns the items that pass a test, or all if none does.
func preferring[T any](items []T, test func(T) bool) []T {
	if passing := lists.Filter(items, test); len(passing) > 0 {
		return passing
	}
	return items
}

// closestProxies returns the rules of each Proxy that the host may lead to.
// Public DNS is not seen, so those are the ones that name the host most closely.
func closestProxies(matches []Match) [][]Match {
	best := bestHostRank(matches)
	byProxy := lists.GroupBy(matches, func(m Match) string { return m.Proxy.Name })
	return lists.Filter(byProxy, func(own []Match) bool { return bestHostRank(own) == best })
}

func bestHostRank(matches []Match) int {
	best := noHost
	for _, m := range matches {
		best = max(best, m.hostRank)
	}
	return best
}

// choose takes the rules that one Proxy has for the host.
func (x *Index) choose(matches []Match, request Request) (choice Choice) {
	doubtAboutIngressHosts(matches)
	doubtAboutNginxPatterns(matches, request)
	choice.Doubt = x.hostWideSetting(matches)
	fitting := lists.Filter(matches, func(m Match) bool { return m.fits })
	fitting = preferring(fitting, func(m Match) bool { return !m.isIndirect })
	if len(fitting) == 0 {
		return choice
	}
	slices.SortStableFunc(fitting, precedence)
	served := preferring(fitting, func(m Match) bool { return !m.Refused })
	if fitting[0].Refused && !served[0].Refused && slices.Compare(fitting[0].order, served[0].order) > 0 {
		choice.Skipped = &fitting[0]
	}
	choice.Matches = served
	if choice.Doubt == "" {
		choice.Matches, choice.Doubt = possibleMatches(served)
	}
	for i := range choice.Matches {
		choice.Doubt = cmp.Or(choice.Doubt, x.applySettings(&choice.Matches[i], request))
	}
	return choice
}

func precedence(a, b Match) int {
	return cmp.Or(slices.Compare(b.order, a.order), olderFirst(a.Route, b.Route))
}

// olderFirst is the order that the Gateway API gives to objects that are otherwise equal.
func olderFirst(a, b snapshot.Object) int {
	createdAt := func(object snapshot.Object) int64 {
		if created := object.GetCreationTimestamp(); !created.IsZero() {
			return created.Unix()
		}
		return math.MaxInt64 // a manifest will be younger than all that exists
	}
	nameOf := func(object snapshot.Object) string { return object.GetNamespace() + "/" + object.GetName() }
	return cmp.Or(cmp.Compare(createdAt(a), createdAt(b)), cmp.Compare(nameOf(a), nameOf(b)))
}

// possibleMatches takes sorted rules. It returns those that may get the request, and why there is any doubt.
func possibleMatches(sorted []Match) (may []Match, doubt string) {
	first := slices.IndexFunc(sorted, func(m Match) bool { return m.Doubt == "" })
	if first < 0 {
		return sorted, sorted[0].Doubt
	}
	sure := sorted[first]
	for _, m := range sorted[:first] {
		if !hasSameEffect(m, sure) {
			may = append(may, m)
			doubt = cmp.Or(doubt, m.Doubt)
		}
	}
	may = append(may, sure)
	for _, m := range sorted[first+1:] {
		if mayComeFirst(m, sure) && !hasSameEffect(m, sure) {
			may = append(may, m)
			doubt = cmp.Or(doubt, fmt.Sprintf("it is up to the controller whether %s (%s) or %s (%s) comes first",
				snapshot.Ref(sure.Route), sure, snapshot.Ref(m.Route), m))
		}
	}
	return may, doubt
}

// mayComeFirst reports whether a rule that was sorted later may still come first.
func mayComeFirst(later, first Match) bool {
	isOfGateway := later.Proxy.Gateway.Name != ""
	switch {
	case later.Default && !first.Default:
		return false
	case isOfGateway:
		return isPatternOrderOpen(later, first)
	}
	return later.unordered || first.unordered || slices.Equal(later.order, first.order)
}

// hasSameEffect reports whether it makes no difference which of two rules takes a request.
func hasSameEffect(a, b Match) bool {
	isSame := func(x, y kinds.Backend) bool {
		return x.Namespace == y.Namespace && x.Name == y.Name && x.Port == y.Port && x.Unused == y.Unused
	}
	return a.Elsewhere == b.Elsewhere && a.Unknown == b.Unknown && slices.EqualFunc(a.Backends, b.Backends, isSame)
}

// applySettings works out what is done to the request after a rule took it. It returns what is not evaluated.
func (x *Index) applySettings(m *Match, request Request) (doubt string) {
	m.BackendPath = request.RequestPath()
	m.ChecksClientAddress = strings.Contains(m.Expression, "ClientIP") || hasSourceRange(m.Route)
	if m.Rewrite != nil {
		m.BackendPath = rewritePath(m.Rule, m.Rewrite, m.BackendPath)
		m.RewrittenBy = "its URLRewrite filter"
	}
	switch m.Proxy.Product {
	case Traefik:
		doubt = x.applyMiddlewares(m, request)
	case Nginx:
		applyNginxRewrite(m)
		m.AuthURL = m.Route.GetAnnotations()[kinds.NginxAuthURL]
	}
	if setting := cmp.Or(m.Unknown, x.unknownAnnotations(m.Route, m.Proxy).own); setting != "" {
		return notEvaluated(m.Route, setting)
	}
	return doubt
}

func notEvaluated(object snapshot.Object, setting string) string {
	return fmt.Sprintf("%s has %s, which is not evaluated", snapshot.Ref(object), setting)
}

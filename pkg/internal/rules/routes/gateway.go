package routes

import (
	"fmt"
	"slices"
	"strings"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// This file matches a request with the listeners and the rules of the Gateway API.

func (x *Index) gatewayMatches(route snapshot.Object, request Request, listening *listening) []Match {
	kind := snapshot.KindOf(route)
	if kind == kinds.UDPRoute {
		return nil
	}
	parents := lists.Filter(x.ParentsOf(route), func(p Parent) bool { return !p.IsMesh() })
	entries := lists.Map(parents, func(p Parent) Match { return listening.enter(route, p) })
	if len(x.ParentsOf(route)) == 0 {
		entries = []Match{{Route: route, Closed: "it names no Gateway"}}
	}
	var matches []Match
	for _, rule := range kinds.RulesOf(route) {
		for _, m := range entries {
			m.Rule = rule
			m.hostRank = rankHost(rule.Hosts, request.RoutedHost(), false)
			if m.hostRank != noHost && len(m.Listeners) > 0 {
				m.hostRank = max(m.hostRank, m.Listeners[0].rank(request))
			}
			// If its listener is not known, a route that is not for HTTP would take every request.
			isForHTTP := kind == kinds.HTTPRoute || kind == kinds.GRPCRoute
			if !isForHTTP && len(m.Listeners) == 0 && (!m.NamesHost() || request.IsPlain()) {
				continue
			}
			m.compareConditions(request)
			matches = append(matches, m)
		}
	}
	return matches
}

func (m *Match) compareConditions(request Request) {
	path := request.RequestPath()
	fits := answerOf(m.Method == "" || m.Method == request.Method)
	switch m.Match {
	case kinds.Exact:
		fits = min(fits, answerOf(path == m.Path))
	case kinds.Pattern:
		fits = min(fits, matchWhole(m.Path, path))
	default:
		fits = min(fits, answerOf(hasPathPrefix(path, m.Path)))
	}
	for _, header := range m.Headers {
		fits = min(fits, matchValues(header, request.Header.Values(header.Name)))
	}
	for _, parameter := range m.Query {
		fits = min(fits, matchValues(parameter, request.query()[parameter.Name]))
	}
	m.fits = fits != no
	if fits == maybe {
		m.doubt("the Gateway API leaves it to the controller how such a pattern or a repeated value is compared")
	}
	m.order = []int{m.hostRank, pathRank(m.Rule), min(len(m.Method), 1), len(m.Headers), len(m.Query)}
}

// matchValues answers maybe for a name that is repeated, unless all ways to read that agree.
func matchValues(wanted kinds.ValueMatch, values []string) answer {
	if len(values) == 0 {
		return no
	}
	answers := lists.Map(append(slices.Clip(values), strings.Join(values, ",")), func(value string) answer {
		if wanted.IsPattern {
			return matchWhole(wanted.Value, value)
		}
		return answerOf(value == wanted.Value)
	})
	if slices.Min(answers) != slices.Max(answers) {
		return maybe
	}
	return answers[0]
}

// isPatternOrderOpen is true where the Gateway API gives a pattern no place among the other matches.
func isPatternOrderOpen(later, first Match) bool {
	hasPattern := first.Match == kinds.Pattern || later.Match == kinds.Pattern
	isCatchAll := later.Path == "/" && later.Match == kinds.Prefix // every controller tries that last
	isSamePattern := first.Match == later.Match && first.Path == later.Path
	return hasPattern && first.Match != kinds.Exact && !isCatchAll && !isSamePattern && first.hostRank == later.hostRank
}

// listening remembers which listeners of each Gateway take one request.
type listening struct {
	index   *Index
	request Request
	chosen  map[*ListenerOwner]chosenListeners
}

type chosenListeners struct {
	// listeners has more than one only if it is not known which port the request arrives at.
	listeners []*Listener
	doubt     string
	// isIndirect is true if the listeners have another scheme or port than the request.
	isIndirect bool
	// needsPortMapping is true if they have another port.
	needsPortMapping bool
}

func (x *Index) newListening(request Request) *listening {
	return &listening{x, request, map[*ListenerOwner]chosenListeners{}}
}

// enter returns a Match without a rule, which says whether the request gets to a route by one parent.
func (l *listening) enter(route snapshot.Object, parent Parent) Match {
	m := Match{Route: route, Parent: parent, Proxy: parent.proxy(), Refused: parent.IsRefused()}
	gateway := parent.Gateway
	if gateway == nil || len(parent.Attached()) == 0 {
		if parent.Kind != kinds.Gateway && parent.Kind != kinds.ListenerSet {
			m.doubt(notEvaluated(route, "a parent of kind "+parent.Kind.Kind))
		}
		return m
	}
	chosen, known := l.chosen[gateway]
	if !known {
		chosen = chooseListeners(l.index.allListeners(gateway), l.request)
		l.chosen[gateway] = chosen
	}
	for _, attachment := range parent.Attachments {
		if attachment.Objection == "" && slices.Contains(chosen.listeners, attachment.Listener) {
			m.Listeners = append(m.Listeners, attachment.Listener)
			m.doubt(attachment.Doubt)
		}
	}
	m.isIndirect = chosen.isIndirect
	m.NeedsPortMapping = chosen.needsPortMapping
	m.doubt(chosen.doubt)
	if len(m.Listeners) == 0 {
		m.Closed = whyClosed(parent, chosen.listeners)
	} else if len(m.Listeners) < len(chosen.listeners) {
		m.doubt(fmt.Sprintf("the route is only on port %d, and a load balancer decides which port gets the request",
			m.Listeners[0].Port))
	}
	return m
}

func whyClosed(parent Parent, taking []*Listener) string {
	if len(taking) == 0 {
		return "its Gateway listens for it only with " + prose.Few(lists.Map(parent.Attached(), (*Listener).String))
	}
	closed := fmt.Sprintf("listener %s (%s) takes the request, and the route is not attached to it",
		taking[0].Name, taking[0])
	for _, attachment := range parent.Attachments {
		if attachment.Listener == taking[0] {
			closed += ": " + attachment.Objection
		}
	}
	return closed
}

// chooseListeners decides by the scheme, then the port, and then the most specific host.
func chooseListeners(all []*Listener, request Request) (chosen chosenListeners) {
	fitsHost := func(l *Listener) bool { return l.rank(request) != noHost }
	isOnPort := func(l *Listener) bool { return l.Port == request.Port }
	if tcp, found := lists.Find(all, func(l *Listener) bool {
		return l.Protocol == gatewayv1.TCPProtocolType && isOnPort(l)
	}); found {
		return chosenListeners{listeners: []*Listener{tcp}}
	}
	candidates := lists.Filter(all, func(l *Listener) bool { return l.Protocol == gatewayv1.HTTPProtocolType })
	secure := lists.Filter(all, (*Listener).isSecure)
	plainPortIsNamed := !request.IsSecure() && slices.ContainsFunc(candidates, isOnPort)
	switch {
	case request.IsPlain(), plainPortIsNamed:
	case slices.ContainsFunc(secure, fitsHost), request.IsSecure() && slices.ContainsFunc(secure, isOnPort):
		candidates = secure
	case request.IsSecure():
		chosen.isIndirect = true
		chosen.doubt = "the Gateway has no HTTPS listener for the host, so it needs a load balancer that ends TLS"
	}
	// The port is not a part of the host name. A load balancer or a node port may map it to that of any listener.
	isUsualPort := request.Port == 0 || request.Port == 80 || request.Port == 443
	if !isUsualPort && !slices.ContainsFunc(candidates, isOnPort) {
		chosen.isIndirect = true
		chosen.needsPortMapping = true
	}
	candidates = lists.Filter(preferring(candidates, isOnPort), fitsHost)
	for _, onPort := range lists.GroupBy(candidates, func(l *Listener) int32 { return l.Port }) {
		closest := slices.MaxFunc(onPort, func(a, b *Listener) int { return a.rank(request) - b.rank(request) })
		chosen.listeners = append(chosen.listeners, closest)
	}
	return chosen
}

package routes

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/targets"
)

// Redirect is an answer that sends the client to another URL.
type Redirect struct {
	By     Match
	Status int
	// Next is the request that the client then sends.
	Next Request
}

// mostRedirects is where browsers give up.
const mostRedirects = 20

// followRedirects goes on while it is certain that the next URL is served by the routes that were read.
func followRedirects(request Request, selectFor func(Request) Selection) Selection {
	selection := selectFor(request)
	visited := []string{locationOf(request)}
	var redirects []Redirect
	for {
		match, isCertain := selection.onlyMatch()
		if !isCertain || match.Redirect == nil {
			break
		}
		redirect := match.RedirectOf(selection.Request)
		next := selectFor(redirect.Next)
		nextMatch, lands := next.onlyMatch()
		if nextMatch.NeedsPortMapping && redirect.Next.Port != selection.Request.Port {
			break // the new port may be that of another server
		}
		// A rule for any host also matches a host that is served somewhere else.
		isServedHere := next.NamesHost() || redirect.Next.RoutedHost() == request.RoutedHost()
		isLost := len(next.Choices) == 0 && next.NamesHost()
		if !isLost && (!lands || !isServedHere) {
			break
		}
		redirects = append(redirects, redirect)
		if slices.Contains(visited, locationOf(redirect.Next)) || len(redirects) == mostRedirects {
			selection.Loops = true
			break
		}
		visited = append(visited, locationOf(redirect.Next))
		selection = next
	}
	selection.Redirects = redirects
	return selection
}

func (s Selection) onlyMatch() (match Match, isCertain bool) {
	if len(s.Choices) != 1 || s.Choices[0].Doubt != "" {
		return Match{}, false
	}
	return s.Choices[0].Matches[0], !s.Choices[0].Matches[0].Refused
}

// RedirectOf returns the answer of a rule that has a Redirect.
func (m Match) RedirectOf(request Request) Redirect {
	filter := m.Redirect
	next := Request{Method: http.MethodGet, Header: request.Header.Clone()}
	next.Header.Del("Host")
	next.Address = targets.Address{
		Scheme: ptr.Deref(filter.Scheme, m.schemeOf(request)), Port: request.Port,
		Host: cmp.Or(string(ptr.Deref(filter.Hostname, "")), request.RoutedHost()),
		Path: rewritePath(m.Rule, filter.Path, request.RequestPath()), Query: request.Query,
	}
	if filter.Scheme != nil || next.Port == 0 {
		next.Port = targets.UsualPort(next.Scheme)
	}
	next.Port = ptr.Deref(filter.Port, next.Port)
	status := ptr.Deref(filter.StatusCode, http.StatusFound)
	if status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect {
		next.Method = request.Method
	}
	return Redirect{By: m, Status: status, Next: next}
}

func (m Match) schemeOf(request Request) string {
	if request.IsSecure() || !request.IsPlain() && len(m.Listeners) > 0 && m.Listeners[0].isSecure() {
		return "https"
	}
	return "http"
}

// Location returns the URL that the client is sent to, without its query.
func (r Redirect) Location() string { return locationOf(r.Next) }

func locationOf(request Request) string {
	location := url.URL{Scheme: request.Scheme, Host: request.RoutedHost(), Path: request.RequestPath()}
	if request.Port != targets.UsualPort(request.Scheme) {
		location.Host = net.JoinHostPort(location.Host, strconv.Itoa(int(request.Port)))
	}
	return location.String()
}

// rewritePath returns the path after a modifier, which may be nil.
func rewritePath(rule kinds.Rule, modifier *gatewayv1.HTTPPathModifier, path string) string {
	switch {
	case modifier == nil:
		return path
	case modifier.ReplaceFullPath != nil:
		return *modifier.ReplaceFullPath
	}
	rest := strings.TrimPrefix(path, strings.TrimSuffix(rule.Path, "/"))
	return cmp.Or(strings.TrimSuffix(ptr.Deref(modifier.ReplacePrefixMatch, ""), "/")+rest, "/")
}

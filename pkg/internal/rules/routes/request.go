package routes

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/text/mask"
)

// Request is an HTTP request from outside the cluster.
type Request struct {
	targets.Address
	Method string
	// Header can hold secrets, so its values are never printed.
	Header http.Header
}

// NewRequest takes a method and headers as curl does. An empty method means GET.
// Its errors do not repeat a header, which may hold a secret.
func NewRequest(address targets.Address, method string, headers []string) (Request, error) {
	request := Request{Address: address, Method: strings.ToUpper(cmp.Or(method, http.MethodGet)), Header: http.Header{}}
	if !httpguts.ValidHeaderFieldName(request.Method) {
		return Request{}, errors.New("the method must be one word, such as GET or POST")
	}
	for i, header := range headers {
		name, value, hasColon := strings.Cut(header, ":")
		if !hasColon || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return Request{}, fmt.Errorf("header %d must have the form 'Name: value', on one line", i+1)
		}
		request.Header.Add(name, strings.TrimSpace(value))
	}
	return request, nil
}

// RoutedHost returns the host by which routes are chosen. A Host header takes the place of the URL's host.
func (r Request) RoutedHost() string {
	if header := r.Header.Get("Host"); header != "" {
		return targets.Address{Host: (&url.URL{Host: header}).Hostname()}.CanonicalHost()
	}
	return r.CanonicalHost()
}

// WithoutValues hides the values of the request's headers and query in a text from elsewhere, such as a log.
func (r Request) WithoutValues(text string) string {
	const shortestSecret = 4 // hiding a shorter value would only destroy other words
	for _, all := range []map[string][]string{r.Header, r.query()} {
		for name, values := range all {
			for _, value := range values {
				if len(value) >= shortestSecret && name != "Host" {
					text = strings.ReplaceAll(text, value, mask.Hidden)
				}
			}
		}
	}
	return text
}

func (r Request) query() url.Values {
	values, _ := url.ParseQuery(r.Query) // servers also use the pairs that are valid
	return values
}

// The ranks of hosts. That of a wildcard is its length, which lies between these.
const (
	noHost    = -1
	anyHost   = 0
	exactHost = 1000
)

// rankHost returns how closely some patterns name a host. No pattern means any host.
// The wildcard of an Ingress stands for one label, and any other for one or more.
func rankHost(patterns []string, host string, oneLabel bool) int {
	if len(patterns) == 0 {
		return anyHost
	}
	rank := noHost
	for _, pattern := range patterns {
		suffix, isWildcard := strings.CutPrefix(strings.ToLower(pattern), "*")
		if !isWildcard && suffix == host {
			return exactHost
		}
		start, fits := strings.CutSuffix(host, suffix)
		if isWildcard && fits && start != "" && (!oneLabel || !strings.Contains(start, ".")) {
			rank = max(rank, len(suffix))
		}
	}
	return rank
}

// hasPathPrefix compares whole segments: /a is a prefix of /a/b, and not of /ab.
func hasPathPrefix(path, prefix string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(prefix, "/")+"/")
}

// pathRank puts an exact path first, and then the longest.
func pathRank(rule kinds.Rule) int {
	const aboveAnyLength = 1 << 20
	if rule.Match == kinds.Exact {
		return aboveAnyLength
	}
	return max(len(rule.Path), len("/"))
}

// answer is whether a condition holds. The order of the values lets min stand for "and", and max for "or".
type answer int

const (
	no answer = iota
	maybe
	yes
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// search answers maybe for a pattern that Go cannot read, since controllers have other dialects.
func search(pattern, text string) answer {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return maybe
	}
	return answerOf(compiled.MatchString(text))
}

// matchWhole answers maybe if a pattern matches only a part of the text, which is enough for some controllers.
func matchWhole(pattern, text string) answer {
	return max(search("^(?:"+pattern+")$", text), min(search(pattern, text), maybe))
}

//go:build e2e && node

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

// traefikRules has a request for each rule of Traefik that the plugin evaluates. The routes are in
// testdata/traefik-rules.yaml.
var traefikRules = []struct {
	// request is a URL, perhaps with a method before it and a header after it.
	request string
	// real is the backend and the path that it gets, or else Traefik's own status.
	real string
	// said is the plugin's verdict and first finding, where it does not name a backend.
	said string
}{
	{"http://match.test/exact", "a /exact", ""},
	{"http://match.test/exact/more", "404", "blocked NoRouteMatches"},
	{"http://match.test/prefixed", "a /prefixed", ""},
	{"http://match.test/v/id/12", "a /v/id/12", ""},
	{"http://match.test/id/x", "404", "blocked NoRouteMatches"},
	{"DELETE http://match.test/", "b /", ""},
	{"http://match.test/ X-Version: two", "b /", ""},
	{"http://match.test/ X-Version: Two", "404", "blocked NoRouteMatches"},
	{"http://match.test/ X-Agent: a robot", "b /", ""},
	{"http://match.test/?animal=cat&animal=whale", "c /", ""},
	{"http://match.test/?id=7", "c /", ""},
	{"http://one.pattern.test/", "a /", ""},
	{"http://or.test/admin", "a /admin", ""},
	{"http://and.test/shop", "a /shop", ""},
	{"http://and.test/admin", "404", "blocked NoRouteMatches"},
	{"http://order.test/a/b", "b /a/b", ""},
	{"http://order.test/a/c", "c /a/c", ""},
	{"http://weight.test/", "b /", ""},
	{"http://both.test/", "a /", ""},
	{"https://both.test/", "b /", ""},

	{"http://strip.test/strip/x", "a /v1/x", ""},
	{"http://strip.test/stripped", "a /v1/ped", ""},
	{"http://replace.test/old", "a /new", ""},
	{"http://harmless.test/", "a /", ""},
	{"http://secure.test/", "301", ""},
	{"POST http://secure.test/", "308", ""},
	{"https://secure.test/", "a /", ""},
	{"http://missing.test/", "404", "blocked ControllerRejectsRoute"},
	{"http://entry.test/", "404", "unknown ControllerRejectsRoute"},

	{"http://quoted.test/", "404", "blocked RoutePortMissing"},
	{"http://scheme.test/", "a /", ""},
	{"http://number.test/", "500", "unknown BackendProtocolMismatch"},
	{"http://name.test/", "500", "unknown BackendProtocolMismatch"},
	{"http://annotated.test/", "500", "unknown BackendProtocolMismatch"},

	{"http://ingress.test/cart/1", "b /cart/1", ""},
	{"http://ingress.test/cartoons", "b /cartoons", "unknown"},
	{"http://ingress.test/specifically", "b /specifically", ""},
	{"http://ingress.test/a/longer/one", "b /a/longer/one", ""},
	{"http://ingress.test/x", "a /x", ""}, // the rule for the prefix / is longer than that for this exact path
	{"http://ingress.test/own", "c /own", ""},
	{"http://one.wild.test/", "a /", ""},
	{"http://two.one.wild.test/", "404", "blocked NoRouteMatches"},
	{"https://priority.test/long/path", "b /v1/long/path", ""},
	{"http://priority.test/long/path", "a /long/path", ""},
	{"https://certificate.test/", "a /", "unknown CertificateInvalid"},
}

// The plugin's answer to each request is what Traefik does with it.
func testTraefikRules(l *lab) {
	const namespace = "traefik-rules"
	l.startTraefik()
	l.stage(namespace, strings.ReplaceAll(l.read("testdata/traefik-rules.yaml"), "${IMAGE}", controlplane.Image))
	l.t.Cleanup(func() { l.kubectl("-n", namespace, "delete", "ingresses,ingressroutes", "--all") })
	l.awaitAvailable(namespace)
	for _, rule := range traefikRules {
		method, target, headers := splitRequest(rule.request)
		l.await(func() string {
			got := l.viaTraefik(method, target, headers...)
			answer := fmt.Sprint(got.status)
			if got.status == http.StatusOK {
				answer = got.body
			}
			return complain(answer == rule.real, "%s: Traefik answers %v, want %s", rule.request, got, rule.real)
		})
	}
	for _, rule := range traefikRules {
		method, target, headers := splitRequest(rule.request)
		args := []string{"trace", target, "-X", method, "-o", "json"}
		for _, header := range headers {
			args = append(args, "-H", header)
		}
		result := l.finish(l.command(filepath.Join(pluginDir, "kubectl-es_services"), args...))
		var trace report.Trace
		l.must(json.Unmarshal([]byte(result.stdout), &trace))
		if got := predictionOf(trace, target); got != cmp.Or(rule.said, rule.real) {
			l.t.Errorf("%s: the plugin says %q, and Traefik %q: %s", rule.request, got, rule.real, result)
		}
	}
}

func splitRequest(request string) (method, target string, headers []string) {
	if strings.HasPrefix(request, "http") {
		request = http.MethodGet + " " + request
	}
	parts := strings.SplitN(request, " ", 3)
	return parts[0], parts[1], parts[2:]
}

var (
	redirectStatus = regexp.MustCompile(`redirects with (\d+)`)
	rewrittenPath  = regexp.MustCompile(`, as (/\S*)`)
)

// predictionOf returns a trace in the words of traefikRules.
func predictionOf(trace report.Trace, target string) string {
	if trace.Verdict != report.VerdictReachable && len(trace.Findings) > 0 {
		return fmt.Sprint(trace.Verdict, " ", trace.Findings[0].Code)
	}
	if trace.Verdict != report.VerdictReachable {
		return string(trace.Verdict)
	}
	route := trace.Steps[0].Summary
	if status := redirectStatus.FindStringSubmatch(route); status != nil {
		return status[1]
	}
	if path := rewrittenPath.FindStringSubmatch(route); path != nil {
		return trace.Service.Name + " " + path[1]
	}
	parsed, _ := url.Parse(target) // it was just traced
	return trace.Service.Name + " " + parsed.Path
}

package trace

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// rulesShown is how many of the rules that come nearest a finding lists.
const rulesShown = 5

// noRoute is the outcome for a request that no rule takes.
func (w *walk) noRoute() outcome {
	selection := w.entrance.selection
	if selection.Gap != "" {
		return unknown("no route that was read takes it, but " + selection.Gap)
	}
	host, path := selection.Request.RoutedHost(), selection.Request.RequestPath()
	finding := report.Finding{Code: report.NoRouteMatches, Severity: report.SeverityError}
	near := lists.Filter(selection.All, routes.Match.IsOutOfReach)
	withHost := lists.Filter(selection.All, routes.Match.HasHost)
	switch {
	case len(near) > 0:
		finding.Message = "A route has this host and path, but it is on no listener that takes the request."
		finding.Fix = &report.Fix{Summary: "Attach it to a listener for this host and scheme, or correct the URL."}
	case selection.NamesHost() || len(withHost) > 0 && withHost[0].Proxy.Gateway.Name != "":
		hasPath := func(rule routes.Match) bool { return strings.HasPrefix(path, rule.Path) }
		near = slices.Concat(lists.Filter(withHost, hasPath), slices.DeleteFunc(slices.Clone(withHost), hasPath))
		finding.Message = fmt.Sprintf("Routes have the host %s, but no rule takes %s %s.",
			host, selection.Request.Method, path)
		finding.Fix = &report.Fix{Summary: "Correct the request, or add a rule for it."}
		if rule, found := lists.Find(withHost, routes.Match.HasPatternAsText); found {
			finding.Fix.Summary = fmt.Sprintf("Traefik takes the path %s as plain text, and not as a pattern. "+
				"Use a plain prefix, with a stripPrefix Middleware if the backend needs a shorter path.", rule.Path)
		}
	default:
		near = append(nearestRules(selection.All, host), withHost...)
		finding.Message = "No route has the host " + host + "."
		finding.Fix = &report.Fix{Summary: "Correct the host, or add it to a route."}
	}
	listRules(&finding, near)
	return failed("no route takes "+host+path, finding)
}

func listRules(finding *report.Finding, rules []routes.Match) {
	for _, rule := range lists.First(rules, rulesShown) {
		text := rule.String()
		if rule.Closed != "" {
			text += ", but " + rule.Closed
		}
		ref := snapshot.Ref(rule.Route)
		finding.Facts = append(finding.Facts, findings.Fact(ref.String(), text))
		if !slices.Contains(finding.Objects, ref) {
			finding.Objects = append(finding.Objects, ref)
		}
	}
	if len(rules) > rulesShown {
		finding.Facts = append(finding.Facts, findings.Factf("", "and %d more", len(rules)-rulesShown))
	}
}

// nearestRules returns the rules for a host that is spelled much like this one.
func nearestRules(rules []routes.Match, host string) []routes.Match {
	var hosts []string
	for _, rule := range rules {
		hosts = append(hosts, rule.Hosts...)
	}
	var near []routes.Match
	for _, nearest := range spelling.Nearest(host, lists.Distinct(hosts)) {
		hasIt := func(rule routes.Match) bool { return slices.Contains(rule.Hosts, nearest) }
		near = append(near, lists.Filter(rules, hasIt)...)
	}
	return near
}

func withoutBackend(e *entrance) outcome {
	ref := snapshot.Ref(e.match.Route)
	return failed(fmt.Sprintf("%s, which has no backend", e), report.Finding{
		Code: report.NoRouteMatches, Severity: report.SeverityError, Objects: []report.Object{ref},
		Message: fmt.Sprintf("%s takes the request by %s, but that rule sends requests to no Service.", ref, e.match),
		Fix:     &report.Fix{Summary: "Give the rule a backend with a weight above zero."},
	})
}

func redirectLoop(selection routes.Selection) outcome {
	redirects := selection.Redirects
	last := redirects[len(redirects)-1]
	finding := report.Finding{
		Code: report.NoRouteMatches, Severity: report.SeverityError, Reason: report.ReasonRedirectLoop,
		Objects: []report.Object{snapshot.Ref(last.By.Route)},
		Message: "The request is redirected in a loop, and never gets to a backend.",
		Fix: &report.Fix{
			Summary: "Keep the redirect away from the URL that it leads to. " +
				"For a redirect to HTTPS, attach its route to the HTTP listener alone, with sectionName.",
		},
	}
	for _, redirect := range lists.First(redirects, rulesShown) {
		finding.Facts = append(finding.Facts,
			findings.Factf(snapshot.Ref(redirect.By.Route).String(), "%d to %s", redirect.Status, redirect.Location()))
	}
	return failed(fmt.Sprintf("%s redirects with %d to %s, again and again",
		snapshot.Ref(last.By.Route), last.Status, last.Location()), finding)
}

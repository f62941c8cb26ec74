package trace

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// rulesShown is how many of the rules that come nearest a finding lists.
const rulesShown = 5

// noRoute is the outcome for a request that no rule takes. gap says what was not read.
func noRoute(rules []routeRule, gap string, target Target) outcome {
	if gap != "" {
		return unknown("no route that was read takes it, and " + gap)
	}
	host, path := target.CanonicalHost(), target.RequestPath()
	finding := report.Finding{Code: report.NoRouteMatches, Severity: report.SeverityError}
	withHost := lists.Filter(rules, func(r routeRule) bool { return r.rankOf(host) > anyHost })
	unattached := lists.Filter(rules, func(r routeRule) bool {
		fits, _ := r.takesPath(path)
		return fits && r.door.closed != "" && rankAmong(r.Hosts, host, false) > anyHost
	})
	var near []routeRule
	switch {
	case len(unattached) > 0:
		near = unattached
		finding.Message = "A route has this host and path, but it is on no listener that takes the request."
		finding.Fix = &report.Fix{Summary: "Attach it to a listener for this host and scheme, or correct the URL."}
	case len(withHost) > 0:
		near = withHost
		finding.Message = fmt.Sprintf("Routes have the host %s, but none has the path %s.", host, path)
		finding.Fix = &report.Fix{Summary: "Correct the path, or add it to a route."}
	default:
		near = nearestRules(rules, host)
		finding.Message = "No route has the host " + host + "."
		finding.Fix = &report.Fix{Summary: "Correct the host, or add it to a route."}
	}
	listRules(&finding, near)
	return failed("no route takes "+host+path, finding)
}

func listRules(finding *report.Finding, rules []routeRule) {
	for _, rule := range lists.First(rules, rulesShown) {
		text := rule.String()
		if rule.door.closed != "" {
			text += ", but " + rule.door.closed
		}
		ref := snapshot.Ref(rule.route)
		finding.Facts = append(finding.Facts, findings.Fact(ref.String(), text))
		if !slices.Contains(finding.Objects, ref) {
			finding.Objects = append(finding.Objects, ref)
		}
	}
	if len(rules) > rulesShown {
		finding.Facts = append(finding.Facts, findings.Factf("", "and %d more", len(rules)-rulesShown))
	}
}

// nearestRules returns the rules for a host that is spelt much like this one, and then those for any host.
func nearestRules(rules []routeRule, host string) []routeRule {
	var hosts []string
	for _, rule := range rules {
		hosts = append(hosts, rule.Hosts...)
	}
	slices.Sort(hosts)
	var near []routeRule
	for _, nearest := range spelling.Nearest(host, slices.Compact(hosts)) {
		near = append(near, lists.Filter(rules, func(r routeRule) bool { return slices.Contains(r.Hosts, nearest) })...)
	}
	return append(near, lists.Filter(rules, func(r routeRule) bool { return len(r.Hosts) == 0 })...)
}

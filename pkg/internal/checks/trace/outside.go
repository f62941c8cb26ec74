package trace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// entrance is the route by which a request comes from outside, and one of its backends.
type entrance struct {
	// stop is set in place of the rest if no route leads to a Service.
	stop    *outcome
	match   ruleMatch
	backend kinds.Backend
}

var fromOutside = []step{
	{report.StepRoute, (*walk).route}, {report.StepPort, (*walk).routePort}, {report.StepEndpoints, (*walk).endpoints},
	{report.StepEgress, (*walk).controllerEgress}, {report.StepIngress, (*walk).controllerIngress},
	{report.StepListener, (*walk).listener},
}

// ErrNeedsClient is the error for a target that only a Pod can have been given.
var ErrNeedsClient = errors.New("to trace it inside the cluster, name the client with --from KIND/NAME")

// FromOutside follows a request that comes by the route for a URL. Routes are looked
// for in all namespaces, or in one if no more may be read.
func (t Tracer) FromOutside(namespace string, target Target) (report.Trace, error) {
	host := target.CanonicalHost()
	rules, gap := t.readRules(namespace, target)
	named := slices.ContainsFunc(rules, func(r routeRule) bool { return r.rankOf(host) > anyHost })
	if !named && t.isServiceName(target) {
		return report.Trace{}, fmt.Errorf("no route is for %s; %w", target.Host, ErrNeedsClient)
	}
	entrances := t.entrances(rules, gap, target)
	policies := netpol.New(t.Snap)
	traces := lists.Map(entrances, func(e *entrance) report.Trace {
		request := request{Tracer: t, steps: fromOutside, target: target, entrance: e}
		if e.stop == nil {
			request.client = t.controllerOf(e.match.routeRule)
		}
		walked := request.walk(policies)
		walked.offerOpening()
		return walked.report()
	})
	result, _ := merge(traces)
	return result, nil
}

// isServiceName reports whether a target is what a Pod would be given, and no URL for the world.
func (t Tracer) isServiceName(target Target) bool {
	labels := strings.Split(target.Host, ".")
	switch {
	case len(labels) == 1:
		return target.Host != "localhost"
	case slices.Contains(labels, "svc"):
		return true
	case len(labels) == 2 && snapshot.Get[*corev1.Service](t.Snap, kinds.Service, labels[1], labels[0]) != nil:
		return true
	case target.Scheme == "":
		return target.Port != 0 && target.Path == "" && !slices.Contains(webPorts, target.Port)
	}
	return !target.IsPlain() && !target.IsSecure()
}

// entrances returns each way that the request may take, or one that says why there is none.
func (t Tracer) entrances(rules []routeRule, gap string, target Target) []*entrance {
	fronts := matchFronts(rules, target.CanonicalHost(), target.RequestPath())
	if len(fronts) == 0 {
		return stopAt(noRoute(rules, gap, target))
	}
	winners := lists.Map(fronts, t.winnerOf)
	if !lists.Every(winners, t.isRefused) {
		winners = slices.DeleteFunc(winners, t.isRefused)
	}
	if len(winners) > 1 {
		names := lists.Map(winners, func(m ruleMatch) string { return m.door.front })
		t.Snap.Note(fmt.Sprintf("The URL has routes on %s. Each was traced, and the steps are those of the worst. "+
			"Which one gets the request depends on the host's DNS.", prose.Few(names)))
	}
	var entrances []*entrance
	for _, winner := range winners {
		if gap != "" && winner.hostRank <= anyHost && winner.doubt == "" {
			winner.doubt = "no route that was read names the host, and " + gap
		}
		entrances = append(entrances, entrancesOf(winner)...)
	}
	return entrances
}

func stopAt(stop outcome) []*entrance { return []*entrance{{stop: ptr.To(stop.asDeadEnd())}} }

// winnerOf returns the rule that a front uses, and notes one that may take some requests from it.
func (t Tracer) winnerOf(matches []ruleMatch) ruleMatch {
	winner, found := lists.Find(matches, func(m ruleMatch) bool { return m.ties(matches[0]) && !t.isRefused(m) })
	if !found {
		return matches[0] // a looser rule may answer, but not with what was asked for
	}
	rival, found := lists.Find(matches, func(other ruleMatch) bool {
		isEqual := other.ties(winner) && other.route != winner.route && !t.isRefused(other)
		return isEqual || other.Conditional && !winner.Conditional
	})
	if found {
		t.Snap.Note(fmt.Sprintf("%s has another rule for this URL, which may take some requests.",
			snapshot.Ref(rival.route)))
	}
	return winner
}

func (m ruleMatch) ties(other ruleMatch) bool {
	return m.hostRank == other.hostRank && m.pathRank() == other.pathRank() && m.Default == other.Default &&
		m.Priority == other.Priority && m.otherScheme == other.otherScheme
}

// entrancesOf returns one for each Service among which a rule shares its requests.
func entrancesOf(match ruleMatch) []*entrance {
	used := lists.Filter(match.Backends, func(b kinds.Backend) bool { return !b.Unused && b.Name != "" })
	entrances := lists.Map(used, func(b kinds.Backend) *entrance { return &entrance{match: match, backend: b} })
	ref := snapshot.Ref(match.route)
	taken := fmt.Sprintf("%s takes it by %s", ref, match.routeRule)
	switch {
	case match.Elsewhere:
		stop := unknown(taken + ", and redirects it or sends it to something that is no Service")
		return append(entrances, stopAt(stop)...)
	case len(entrances) > 0:
		return entrances
	case match.doubt != "":
		return stopAt(unknown(taken + ", but " + match.doubt))
	}
	return stopAt(failed(taken+", and has no backend for it", report.Finding{
		Code: report.NoRouteMatches, Severity: report.SeverityError, Objects: []report.Object{ref},
		Message: taken + ", but that rule sends requests to no Service.",
		Fix:     &report.Fix{Summary: "Give the rule a backend with a weight above zero."},
	}))
}

package trace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// entrance is one way that a request from outside may take: a rule of a route, and one of its backends.
type entrance struct {
	selection routes.Selection
	// choice and match are empty if no rule takes the request.
	choice routes.Choice
	match  routes.Match
	// backend is empty if the rule sends the request to no Service.
	backend    kinds.Backend
	controller routes.Controller
	// uses are set by entrancesTo: the rules of all routes that take this way.
	uses []snapshot.Use
}

var fromOutside = []step{
	{report.StepRoute, (*walk).route}, {report.StepPort, (*walk).routePort}, {report.StepEndpoints, (*walk).endpoints},
	{report.StepEgress, (*walk).controllerEgress}, {report.StepIngress, (*walk).controllerIngress},
	{report.StepListener, (*walk).listener},
}

// ErrNeedsClient is the error for a target that only a Pod can have been given.
var ErrNeedsClient = errors.New("to trace it inside the cluster, name the client with --from KIND/NAME")

func (t Tracer) routes() *routes.Index { return t.Checker.Consumers().Routes }

// FromOutside follows a request that comes by the route for a URL. Routes are looked
// for in all namespaces, or in one if no more may be read.
func (t Tracer) FromOutside(namespace string, sent routes.Request) (report.Trace, error) {
	t.Snap.Prefetch(snapshot.In(kinds.Service, "")) // the controller is found by its Service
	selection := t.routes().Select(namespace, sent)
	isRouted := selection.NamesHost() || len(selection.Redirects) > 0 || sent.Header.Get("Host") != ""
	if !isRouted && t.isServiceName(sent.Address) {
		return report.Trace{}, fmt.Errorf("no route is for %s; %w", sent.Host, ErrNeedsClient)
	}
	if len(selection.Choices) > 1 {
		names := lists.Map(selection.Choices, func(c routes.Choice) string { return c.Matches[0].Proxy.Name })
		t.Snap.Note(fmt.Sprintf("The URL has routes on %s. Each was traced, and the steps are those of the worst. "+
			"Which one gets the request depends on the host's DNS.", prose.Few(names)))
	}
	follow := func(e *entrance) report.Trace {
		walked := e.request(t, fromOutside, sent.Address).walk(t.Checker.Policies())
		walked.offerOpening()
		return walked.report()
	}
	if len(selection.Choices) == 0 {
		return follow(&entrance{selection: selection, controller: t.controllerOfHost(selection)}), nil
	}
	return mergeWays(lists.Map(selection.Choices, func(choice routes.Choice) report.Trace {
		return t.followChoice(selection, choice, follow)
	})), nil
}

// followChoice follows each rule that may take the request. Only if all of them fail is the failure certain.
func (t Tracer) followChoice(
	selection routes.Selection, choice routes.Choice, follow func(*entrance) report.Trace,
) report.Trace {
	traces := lists.Map(choice.Matches, func(match routes.Match) report.Trace {
		controller := t.routes().ControllerOf(match.Route, match.Proxy)
		backends := match.UsedBackends()
		if match.Elsewhere || len(backends) == 0 {
			backends = append(backends, kinds.Backend{})
		}
		return mergeWays(lists.Map(backends, func(backend kinds.Backend) report.Trace {
			return follow(&entrance{
				selection: selection, choice: choice, match: match, backend: backend, controller: controller,
			})
		}))
	})
	merged := mergeWays(traces)
	if slices.ContainsFunc(traces, func(trace report.Trace) bool { return trace.Verdict == report.VerdictUnknown }) {
		merged.Verdict = report.VerdictUnknown
	}
	return merged
}

// mergeWays returns the worst trace, and adds the findings of the others, so that every broken backend is reported.
func mergeWays(traces []report.Trace) report.Trace {
	verdict, worst := worstOf(lists.Map(traces, func(trace report.Trace) report.Verdict { return trace.Verdict }))
	merged := traces[worst]
	merged.Verdict = verdict
	all := merged.Findings
	for _, trace := range traces {
		all = slices.Concat(all, trace.Findings)
	}
	merged.Findings = []report.Finding{}
	for _, same := range lists.GroupBy(all, faultKeyOf) {
		merged.Findings = append(merged.Findings, same[0])
	}
	slices.SortStableFunc(merged.Findings, findings.PresentFirst)
	return merged
}

// faultKey is equal for the findings on one fault.
type faultKey struct {
	code    report.Code
	reason  report.Reason
	subject report.Object
	objects string // a list cannot be a part of a key
}

func faultKeyOf(finding report.Finding) faultKey {
	return faultKey{finding.Code, finding.Reason, finding.Subject, fmt.Sprint(finding.Objects)}
}

// isServiceName reports whether a target is a name for use inside the cluster, and not a public URL.
func (t Tracer) isServiceName(target Target) bool {
	labels := strings.Split(target.Host, ".")
	switch {
	case len(labels) == 1:
		return target.Host != "localhost"
	case slices.Contains(labels, "svc"):
		return true
	case len(labels) == 2 && t.isNamespaced(labels[0], labels[1]):
		return true
	case target.Scheme == "":
		return target.Port != 0 && target.Path == "" && !slices.Contains(webPorts, target.Port)
	}
	return !target.IsPlain() && !target.IsSecure()
}

// isNamespaced reports whether NAME.NAMESPACE is a Service, or is in a namespace that exists.
func (t Tracer) isNamespaced(name, namespace string) bool {
	return t.Snap.Presence(snapshot.Key{Kind: kinds.Service, Namespace: namespace, Name: name}) == snapshot.Present ||
		snapshot.Get[snapshot.Object](t.Snap, kinds.Namespace, "", namespace) != nil
}

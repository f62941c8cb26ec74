package sent

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file judges the first leg, to the target that the user typed. It compares the answers of the
// target, which is a route's controller or the address that a client dials, with those of each backend.

// answer is what the attempts on a first leg come to.
type answer struct {
	Leg
	verdict report.Verdict
	// attempts are those that were made at the target, and failed those of them that count as failures.
	attempts, failed []send.Attempt
	// backends are those that gave a result, and failing those of them that count as failures.
	backends, failing []send.ObservedBackend
	// doubt says why the verdict is unknown.
	doubt string
}

func answerOf(leg Leg) answer {
	a := answer{Leg: leg, attempts: lists.Filter(leg.Seen.Attempts, wasTried)}
	a.backends = lists.Filter(leg.Seen.Backends, func(b send.ObservedBackend) bool { return wasTried(resultOf(b)) })
	a.failing = lists.Filter(a.backends, backendFails)
	a.attempts = lists.Map(a.attempts, a.asPassedOn)
	a.failed = lists.Filter(a.attempts, func(attempt send.Attempt) bool {
		return fails(attempt) || a.findsNoRoute(attempt)
	})
	if leg.Hop.Request == nil {
		a.failed = leg.failedConnections()
	}
	allBackendsFail := len(a.failing) > 0 && len(a.failing) == len(a.backends)
	if allBackendsFail && len(a.failed) == 0 && !a.hidesFailure() {
		// What we sent past the target may lack something that the backends need, such as a mesh's TLS.
		a.failing = nil
	}
	a.doubt = a.findDoubt()
	allAttemptsFail := len(a.failed) == len(a.attempts)
	hasBadCertificate := len(a.failed) > 0 && a.failed[0].Outcome == send.BadCertificate
	switch {
	case lookupFails(leg.Seen.Lookup), hasBadCertificate && allAttemptsFail:
		a.verdict = report.VerdictBlocked
	case a.doubt != "" && len(a.failing) == 0:
		a.verdict = report.VerdictUnknown
	case len(a.failed) == 0 && len(a.failing) == 0:
		a.verdict = report.VerdictReachable
	case len(a.failing) == 0 && allAttemptsFail, allBackendsFail && (allAttemptsFail || len(a.failed) == 0):
		a.verdict = report.VerdictBlocked
	default:
		a.verdict = report.VerdictPartial
	}
	return a
}

// asPassedOn corrects an attempt at a controller that takes both TLS and plain HTTP on one port, as Traefik does.
// Its 400 looks like the refusal of a plain request. But if a backend gives that answer too, it was only passed on.
func (a answer) asPassedOn(attempt send.Attempt) send.Attempt {
	hasSameStatus := func(b send.ObservedBackend) bool { return resultOf(b).Status == attempt.Status }
	if attempt.Outcome == send.OnlyTLS && slices.ContainsFunc(a.answering(), hasSameStatus) {
		attempt.Outcome = send.Answered
	}
	return attempt
}

// isFromController reports whether a controller gave an answer itself: the backends answer, and none with that status.
func (a answer) isFromController(attempt send.Attempt) bool {
	sameStatus := func(b send.ObservedBackend) bool { return resultOf(b).Status == attempt.Status }
	isCompared := len(a.answering()) > 0 || len(a.failing) > 0
	return a.Route != nil && attempt.Status >= http.StatusMultipleChoices &&
		isCompared && !slices.ContainsFunc(a.backends, sameStatus)
}

// answering returns the backends that answered a request of their own.
func (a answer) answering() []send.ObservedBackend {
	return lists.Filter(a.backends, func(b send.ObservedBackend) bool { return resultOf(b).Outcome == send.Answered })
}

// findsNoRoute reports whether a controller has no route for the request.
func (a answer) findsNoRoute(attempt send.Attempt) bool {
	isExplained := a.Route != nil && (a.Cause != nil || a.Route.MayBeRejected && len(a.backends) == 0)
	return attempt.Status == http.StatusNotFound && (isExplained || a.isFromController(attempt))
}

// hidesFailure reports whether the backends' failure counts, although the target shows none. It may not have been
// tried, may have turned us away before it asked a backend, or may hold connections from before a policy closed.
func (a answer) hidesFailure() bool {
	first := resultOf(a.failing[0])
	isPlain := first.FailsToConnect() || first.Outcome == send.Answered || first.Outcome == send.NoAnswer
	if len(a.attempts) == 0 {
		return isPlain
	}
	return a.isFromController(a.attempts[0]) && isPlain || a.Cause != nil && first.FailsToConnect()
}

// findDoubt says why the attempts at the target neither pass nor fail.
func (a answer) findDoubt() string {
	if len(a.attempts) == 0 {
		return "not sent: " + string(a.obstacle())
	}
	first := a.attempts[0]
	if a.Route == nil {
		if len(a.failed) == 0 && !slices.ContainsFunc(a.attempts, send.Attempt.Connects) {
			return "the client is a backend of this Service, and every connection times out; " +
				"its Node may lack hairpin mode"
		}
		return ""
	}
	isCutShort := first.Outcome == send.Closed || first.Outcome == send.TLSRefused
	switch {
	case first.Outcome == send.NotTLS && a.Route.BehindBalancer:
		return "the controller speaks no TLS on this port, so its load balancer may end TLS"
	case isCutShort && len(a.failed) == len(a.attempts) && a.Cause == nil:
		return "the controller ends the connection; it may need a client certificate, or the PROXY protocol"
	case len(a.failed) > 0:
		return ""
	case first.Status == http.StatusNotFound && (len(a.answering()) == 0 || a.Route.Doubt != "" || a.Route.Path == ""):
		return "404, which may come from the controller or from the backend"
	case first.Status >= http.StatusBadRequest && a.isFromController(first):
		return fmt.Sprintf("the controller answers %d itself, and the backend %s; the route may need credentials, "+
			"which -H can add, or refuse our address, which is localhost",
			first.Status, describe(resultOf(a.backends[0])))
	}
	return ""
}

// obstacle says why nothing reached the target.
func (a answer) obstacle() send.Obstacle {
	switch {
	case a.Route == nil && a.Caller.Name == "":
		return "no client was named with --from"
	case len(a.Seen.Attempts) > 0:
		return a.Seen.Attempts[0].Obstacle
	case a.Seen.Lookup != nil && a.Seen.Lookup.Obstacle != "":
		return a.Seen.Lookup.Obstacle
	case a.Route != nil && a.Hop.Client != nil:
		return "the controller has no known port for this URL"
	case a.Route != nil:
		return "no ready Pod of the route's controller is known"
	}
	return "there is no address and TCP port to send to"
}

// step says in one line who answered what.
func (a answer) step() report.Step {
	step := report.Step{Step: report.StepAnswer, Result: report.StepFailed}
	byBackends := describeBackends(a.name(), a.backends)
	switch {
	case lookupFails(a.Seen.Lookup):
		step.Summary = a.Hop.Name + " does not resolve"
	case a.verdict == report.VerdictUnknown:
		step.Result = report.StepUnknown
		step.Summary = a.doubt
		if len(a.attempts) == 0 && len(a.backends) > 0 {
			step.Summary += "; by port-forward, " + byBackends
		}
	case a.verdict == report.VerdictReachable:
		step.Result = report.StepOK
		step.Summary = a.describeSuccess()
	case len(a.failing) > 0:
		step.Summary = byBackends
	case a.loopsThroughBackend():
		step.Summary = a.name() + " redirects to the URL that was asked for"
	case len(a.backends) == 0:
		step.Summary = a.targetName() + ": " + describe(a.failed[0])
	default:
		step.Summary = fmt.Sprintf("%s: %s, but %s", a.targetName(), describe(a.failed[0]), byBackends)
	}
	return step
}

func (a answer) targetName() string {
	if a.Route != nil {
		return "the controller"
	}
	return a.Seen.Dialed.String()
}

// describeBackends returns "web answers 502", or "1 of 2 Pods of web: connection refused".
func describeBackends(service string, backends []send.ObservedBackend) string {
	if len(backends) == 0 {
		return ""
	}
	shown := backends
	if failing := lists.Filter(backends, backendFails); len(failing) > 0 {
		shown = failing
	}
	verb := "answers"
	if len(shown) < len(backends) {
		verb = prose.Agree(len(shown), "answers", "answer")
		service = fmt.Sprintf("%d of %d backends of %s", len(shown), len(backends), service)
	}
	switch result := resultOf(shown[0]); result.Outcome {
	case send.Answered:
		return service + " " + verb + " " + describe(result)
	case send.Connected:
		return service + " accepts connections"
	default:
		return service + ": " + describe(result)
	}
}

func (a answer) describeSuccess() string {
	first := a.attempts[0]
	if connected, found := lists.Find(a.attempts, send.Attempt.Connects); found {
		first = connected
	}
	summary := fmt.Sprintf("%s answers %s", a.name(), describe(first))
	switch {
	case first.Outcome != send.Answered:
		summary = a.name() + " accepts connections, and was sent nothing"
	case a.Route != nil && a.Cause != nil && len(a.backends) == 0:
		summary = "the controller answers " + describe(first)
	case a.isFromController(first):
		summary = fmt.Sprintf("the controller answers %d, and %s", first.Status, describeBackends(a.name(), a.backends))
	case first.Status >= http.StatusBadRequest && a.Route != nil && a.Route.RewrittenBy != "":
		summary += fmt.Sprintf(" for %s, which is what %s makes of the path", a.Route.Path, a.Route.RewrittenBy)
	case first.Status >= http.StatusBadRequest:
		summary += " for " + a.Hop.Request.URL.Path
	}
	switch first.Redirect {
	case send.ToHTTPS:
		summary += "; the redirect to HTTPS was not followed"
	case send.ToElsewhere:
		summary += "; the redirect was not followed"
	}
	return summary
}

// headline returns "502, 5 of 5 requests". It is empty if nothing reached the target.
func headline(answers []answer) string {
	var attempts, shown []send.Attempt
	for _, a := range answers {
		attempts = append(attempts, a.attempts...)
		shown = append(shown, a.failed...)
	}
	if len(shown) == 0 {
		shown = attempts
	}
	if len(shown) == 0 {
		return ""
	}
	noun := "request"
	if answers[0].Hop.Request == nil {
		noun = "connection"
	}
	results := strings.Join(lists.Distinct(lists.Map(shown, describe)), " or ")
	return fmt.Sprintf("%s, %d of %s", results, len(shown), prose.Count(len(attempts), noun))
}

// ownFault returns a fault of the first leg itself. It returns nil if
// the backends take the request and fail it, since the cause may then lie further on.
func (j Judge) ownFault(a answer) *report.Finding {
	if fault := j.certificateFault(a.Leg); fault != nil {
		return fault
	}
	if fault := j.connectionFault(a.Leg); fault != nil && (len(a.failing) > 0 || a.Route == nil) {
		return fault
	}
	if a.Cause != nil && (a.Predicted == report.VerdictBlocked || len(a.failing) == 0) {
		return a.Cause
	}
	if a.dialsAnotherAddress() && len(a.failing) == 0 {
		return wrongAddress(a.Leg)
	}
	if fault := j.protocolFault(a); fault != nil {
		return fault
	}
	if a.loopsThroughBackend() {
		return backendRedirectLoop(a)
	}
	if a.Route != nil && len(a.failing) == 0 && len(a.failed) == len(a.attempts) {
		return j.controllerFault(a)
	}
	return nil
}

// loopsThroughBackend reports whether a controller ends TLS, and a backend then redirects the request to HTTPS.
func (a answer) loopsThroughBackend() bool {
	redirects := func(b send.ObservedBackend) bool { return resultOf(b).Redirect == send.ToHTTPS }
	return len(a.failed) > 0 && a.failed[0].Redirect == send.ToItself && slices.ContainsFunc(a.backends, redirects)
}

func backendRedirectLoop(a answer) *report.Finding {
	return &report.Finding{
		Code: report.RequestsFail, Objects: a.objects(snapshot.Refs(podsOf(a.backends))...),
		Message: fmt.Sprintf("The controller ends TLS and passes the request on as plain HTTP. "+
			"%s then redirects it to HTTPS, so the client goes round in a loop.", a.name()),
		Facts: backendFacts(a.backends),
		Fix: &report.Fix{Summary: "Make the application trust the header X-Forwarded-Proto, " +
			"or turn off its own redirect to HTTPS."},
	}
}

// protocolFault returns a finding if one side speaks TLS and the other does not.
func (j Judge) protocolFault(a answer) *report.Finding {
	attempts := slices.Concat(lists.Map(a.failing, resultOf), a.failed)
	sender, server := a.Caller.String(), a.name()
	if a.Route != nil && len(a.failing) == 0 {
		sender, server = "The URL", "the controller"
	}
	finding := &report.Finding{
		Code: report.BackendProtocolMismatch, Objects: a.objects(), Facts: backendFacts(a.backends),
	}
	switch attempts[0].Outcome {
	case send.NotTLS:
		finding.Message = fmt.Sprintf("%s uses TLS, but %s does not speak TLS on that port.", sender, server)
		finding.Fix = &report.Fix{Summary: "Use http in place of https, or a port that has TLS."}
	case send.OnlyTLS:
		finding.Message = fmt.Sprintf("%s uses plain HTTP, but %s speaks only TLS on that port.", sender, server)
		finding.Fix = &report.Fix{Summary: "Use https in place of http, or a port without TLS."}
	default:
		return nil
	}
	// If the objects gave reason to suspect this, their finding names the setting.
	suspected, found := lists.Find(j.Predicted.Findings, func(f report.Finding) bool { return f.Code == finding.Code })
	if found && len(a.failing) > 0 {
		suspected.Facts = slices.Concat(suspected.Facts, finding.Facts)
		return &suspected
	}
	if a.Route != nil && len(a.failing) > 0 {
		finding.Objects = a.objects(a.Route.Ref)
		finding.Fix.Summary = "Tell the controller which protocol the backend speaks, or route to another port."
	}
	return finding
}

// controllerFault is for requests that fail at a controller, while no backend is seen to fail.
func (j Judge) controllerFault(a answer) *report.Finding {
	controller := a.Hop.Client
	first := a.failed[0]
	if logged, found := lists.Find(j.Predicted.Findings, isOnlyLogged); found && first.Connects() {
		return &logged
	}
	finding := &report.Finding{
		Code: report.ControllerRejectsRoute, Subject: a.Route.Ref, Objects: a.objects(a.Route.Ref),
		Message: fmt.Sprintf("The request fails at the controller (%s), although %s.",
			describe(first), describeBackends(a.name(), a.backends)),
		Facts: append(backendFacts(a.backends), j.controllerLog(a)...),
		Fix: &report.Fix{
			Summary:         "Check the route's settings, and what the controller's log says of it.",
			InvestigateLine: j.logsCommand(controller),
		},
	}
	switch {
	case first.FailsToConnect():
		finding.Code = report.PortNotListening
		finding.Reason = report.ReasonNothingListens
		finding.Message = fmt.Sprintf("The controller, %s, does not accept connections on port %d, "+
			"where its Service sends them.", a.Caller, a.Hop.ControllerPort)
		finding.Facts = []report.Fact{findings.Fact("Pod/"+controller.Name, describe(first))}
		finding.Fix.Summary = "Make the controller listen on that port, or correct the targetPort of its Service."
	case len(a.answering()) == 0:
		return nil // the backend may have given that answer
	case first.Redirect == send.ToItself:
		finding.Fix.Summary = "Remove the redirect from the route, or keep it from matching its own result."
	case a.Route.Doubt != "":
		finding.Fix.Summary = "Check this first: " + a.Route.Doubt + "."
	}
	if a.Route.RewrittenBy != "" {
		finding.Facts = append(finding.Facts, findings.Factf("path", "%s, by %s", a.Route.Path, a.Route.RewrittenBy))
	}
	return finding
}

package sent

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Judge holds all that is known of one request.
type Judge struct {
	Snap     *snapshot.Snapshot
	Commands kubectl.Writer
	// Probe returns the findings of explain --probe on a Service. It is asked only about a port that refuses.
	Probe func(*corev1.Service) []report.Finding
	// SentAt is when the first attempt began. Only what was logged since then is evidence.
	SentAt time.Time
	// Predicted is what the objects say of the way to the target.
	Predicted report.Trace
	// First has a leg to the target for each client Pod that was used.
	First []Leg
	// Before are the legs to a controller's own Service, which real requests take and ours do not.
	Before []Leg
	Behind Behind
}

// Behind is what lies behind the backends of the target.
type Behind struct {
	// Calls are the legs that were tried there, the nearest first.
	Calls []Leg
	// Root is the fault that logs written since the request lead to, or nil.
	Root *Root
	// Step and Findings are what to say if no root is found there.
	Step     report.Step
	Findings []report.Finding
}

// Root is the cause of a failure, and the way to it.
type Root struct {
	Finding report.Finding
	Way     Way
}

// Way leads from the target's Service along calls. It is empty for the target itself.
type Way struct {
	// Chain is for people: "checkout → payments → fraud".
	Chain    string
	Services []report.Object
}

// Suspects returns the Pods that took a request and failed it, since the cause may lie behind them.
// If no request failed that way, it returns all backends and false.
func Suspects(first []Leg) (pods []*corev1.Pod, failed bool) {
	a := worstOf(lists.Map(first, answerOf))
	took := lists.Filter(a.failing, func(b send.ObservedBackend) bool { return resultOf(b).Connects() })
	if len(took) > 0 {
		return podsOf(took), true
	}
	// Without the backends' own answers, or if those differ from one request to the next, any may be at fault.
	isOpen := len(a.answering()) == 0 || a.verdict == report.VerdictPartial
	gotError := slices.ContainsFunc(a.failed, func(attempt send.Attempt) bool {
		return attempt.Outcome == send.Answered ||
			attempt.Outcome == send.NoAnswer
	})
	return podsOf(a.Seen.Backends), len(a.failing) == 0 && gotError && isOpen
}

// worstOf returns the worst answer. It is partial if another client Pod gets through.
func worstOf(answers []answer) answer {
	order := []report.Verdict{
		report.VerdictBlocked, report.VerdictPartial, report.VerdictReachable, report.VerdictUnknown,
	}
	worst := slices.MinFunc(answers, func(a, b answer) int {
		return slices.Index(order, a.verdict) - slices.Index(order, b.verdict)
	})
	getsThrough := func(a answer) bool {
		return a.verdict == report.VerdictReachable || a.verdict == report.VerdictPartial
	}
	if worst.verdict == report.VerdictBlocked && slices.ContainsFunc(answers, getsThrough) {
		worst.verdict = report.VerdictPartial
	}
	return worst
}

func isFailure(verdict report.Verdict) bool {
	return verdict == report.VerdictBlocked || verdict == report.VerdictPartial
}

// Trace returns the verdict on the request, with the root first.
func (j Judge) Trace() report.Trace {
	answers := lists.Map(j.First, answerOf)
	a := worstOf(answers)
	trace := j.Predicted
	trace.Sent = len(a.attempts)+len(a.backends) > 0 || lookupFails(a.Seen.Lookup)
	trace.Summary = headline(answers)
	trace.Steps = slices.DeleteFunc(slices.Clone(trace.Steps), func(step report.Step) bool {
		return step.Untried || isCallsStep(step) && step.Result == report.StepSkipped
	})
	trace.Findings = slices.Clone(trace.Findings)
	addSteps(&trace, a)
	switch {
	case isFailure(a.verdict):
		trace.Verdict = a.verdict
		j.addRoot(&trace, j.rootOf(a))
	case isFailure(j.Predicted.Verdict) && !a.overrules():
		// A request can get an answer from the wrong place, as when a controller drops a broken route.
		if a.verdict == report.VerdictReachable && a.Route != nil && len(a.backends) == 0 {
			trace.Summary += ", but they did not take the way that fails"
		}
	case a.verdict == report.VerdictUnknown:
		trace.Verdict = report.VerdictUnknown
	case a.Inconclusive != "":
		j.Snap.Note(a.Inconclusive + ", so the verdict is that of the objects.")
	default:
		j.addSuccess(&trace, a)
	}
	if !slices.ContainsFunc(trace.Steps, isCallsStep) && !isFailure(trace.Verdict) {
		trace.Steps = append(trace.Steps, j.Behind.Step)
		trace.Findings = append(trace.Findings, j.Behind.Findings...)
	}
	j.noteAttempts()
	return trace
}

func isCallsStep(step report.Step) bool { return step.Step == report.StepCalls }

// addSteps puts TLS after the route, and the answer before the calls behind it.
func addSteps(trace *report.Trace, a answer) {
	answerStep := a.step()
	if step, found := a.tlsStep(); found {
		isRoute := func(step report.Step) bool { return step.Step == report.StepRoute || step.Step == report.StepDNS }
		trace.Steps = slices.Insert(trace.Steps, slices.IndexFunc(trace.Steps, isRoute)+1, step)
		if step.Result == report.StepFailed {
			answerStep = report.Step{Step: report.StepAnswer, Result: report.StepSkipped, Summary: "not reached"}
		} else {
			// What a controller once logged about the certificate is over.
			trace.Findings = slices.DeleteFunc(trace.Findings, func(f report.Finding) bool {
				return f.Code == report.CertificateInvalid
			})
		}
	}
	at := slices.IndexFunc(trace.Steps, isCallsStep)
	if at < 0 {
		at = len(trace.Steps)
	}
	trace.Steps = slices.Insert(trace.Steps, at, answerStep)
}

// overrules reports whether the attempts prove the objects wrong, which say that the request is stopped.
func (a answer) overrules() bool {
	if a.verdict != report.VerdictReachable || a.Predicted != report.VerdictBlocked || a.Inconclusive != "" {
		return false
	}
	connects := func(b send.ObservedBackend) bool { return b.FromClient.Connects() }
	byPolicy := a.Cause.Code.Class() == report.ClassDenial && lists.Every(a.Seen.Backends, connects)
	return a.Route == nil || byPolicy
}

// addSuccess settles what the objects left open, or had wrong.
func (j Judge) addSuccess(trace *report.Trace, a answer) {
	trace.Verdict = report.VerdictReachable
	for i, step := range trace.Steps {
		switch {
		case step.Result == report.StepFailed && a.Cause == nil: // it was not known which of several rules wins
			trace.Steps[i].Result = report.StepSkipped
			trace.Steps[i].Summary = "another rule took the request; this one would fail: " + step.Summary
		case step.Result == report.StepFailed:
			trace.Steps[i].Result = report.StepOK
			trace.Steps[i].Summary = "gets through, although the objects say: " + step.Summary
		case step.Result == report.StepUnknown:
			trace.Steps[i].Result = report.StepOK
			trace.Steps[i].Summary += "; the request got through"
		}
	}
	trace.Findings = slices.DeleteFunc(trace.Findings, isOnlyLogged)
	if a.Cause != nil {
		trace.Findings = slices.DeleteFunc(trace.Findings, findings.IsError)
		if a.Cause.Code.Class() == report.ClassDenial {
			j.Snap.Note("A NetworkPolicy should stop this request and does not. The network plugin may not enforce it.")
		}
	}
	for _, leg := range j.Before {
		// Any other fault on the controller's way to itself need not stop requests from outside.
		fault := cmp.Or(leg.Cause, j.connectionFault(leg))
		if fault != nil && (fault == leg.Cause || fault.Code == report.ProxyNotForwarding) {
			trace.Verdict = report.VerdictBlocked
			trace.Summary = "it works from the controller on, but requests do not get there"
			trace.Steps[0].Result = report.StepFailed
			trace.Steps[0].Summary += ", but the way to its controller is broken"
			fault.Step = report.StepAnswer
			j.addRoot(trace, Root{Finding: *fault})
			return
		}
		if slices.ContainsFunc(leg.Seen.Attempts, send.Attempt.FailsToConnect) {
			trace.Verdict = report.VerdictUnknown
			trace.Steps[0].Result = report.StepUnknown
			trace.Steps[0].Summary += fmt.Sprintf(", but its controller cannot connect to its own Service. Either "+
				"kube-proxy's rules on %s are out of date, or that Node lacks hairpin mode",
				leg.Hop.Client.Spec.NodeName)
		}
	}
}

// isOnlyLogged reports whether a finding rests on a controller's log alone, so that it may be out of date.
func isOnlyLogged(f report.Finding) bool {
	return f.Code == report.ControllerRejectsRoute && f.MayBeOver
}

// rootOf returns why the requests of an answer fail.
func (j Judge) rootOf(a answer) Root {
	if fault := j.ownFault(a); fault != nil {
		if fault != a.Cause {
			fault.Step = report.StepAnswer
		}
		return Root{Finding: *fault}
	}
	var lastLogged *Leg
	for _, call := range j.Behind.Calls {
		// A call that fails is not the cause of an error that says something else.
		isSuspect := len(call.Logged) > 0 || j.Behind.Root == nil || j.Behind.Root.blames(lastLogged)
		if fault := j.connectionFault(call); fault != nil && isSuspect {
			root := Root{*fault, call.Way}
			if fault != call.Cause {
				root.Finding.Facts = slices.Concat(fault.Facts, call.Logged)
			}
			return root
		}
		if len(call.Logged) == 0 {
			continue
		}
		lastLogged = &call
		// The objects say that this call is stopped, and it is not. So their finding is not the root.
		if call.Cause != nil && call.Service != nil && answerOf(call).overrules() {
			return Root{j.failingCall(call), call.Way}
		}
	}
	switch {
	case j.Behind.Root == nil:
		return Root{Finding: j.silentFailure(a)}
	case j.Behind.Root.blames(lastLogged) && lastLogged.Service != nil:
		return Root{j.failingCall(*lastLogged), lastLogged.Way}
	}
	return *j.Behind.Root
}

// blames reports whether the root is only the error that a Pod logs about a call.
func (r Root) blames(call *Leg) bool {
	return call != nil && r.Finding.Code == report.RequestsFail && len(r.Way.Services) < len(call.Way.Services)
}

// failingCall is for a Service whose caller logs errors about it, if nothing says more than that.
func (j Judge) failingCall(call Leg) report.Finding {
	service := snapshot.Ref(call.Service)
	finding := report.Finding{
		Code: report.RequestsFail, Objects: call.objects(), Facts: call.Logged,
		Message: fmt.Sprintf("The calls of %s to Service %s/%s fail.", call.Caller, service.Namespace, service.Name),
		Fix:     &report.Fix{Summary: "Find why its Pods hang, or reject the call. No error of theirs was found."},
	}
	if len(call.Seen.Attempts) > 0 {
		finding.Facts = append(slices.Clip(finding.Facts), call.dialedFact())
	}
	if pods := podsOf(call.Seen.Backends); len(pods) > 0 {
		finding.Objects = append(finding.Objects, snapshot.Refs(pods)...)
		finding.Fix.InvestigateLine = j.logsCommand(pods[0])
	}
	return finding
}

// silentFailure is for requests that fail without an error in any log.
func (j Judge) silentFailure(a answer) report.Finding {
	finding := report.Finding{
		Code: report.RequestsFail, Objects: a.objects(), Facts: backendFacts(a.Seen.Backends),
		Fix: &report.Fix{Summary: "No error was found in the logs since the request, so read more of them."},
	}
	pods := podsOf(a.failing)
	if len(a.failing) > 0 {
		finding.Message = fmt.Sprintf("Requests to %s fail: %s.", nameAll(a.failing), describe(resultOf(a.failing[0])))
		finding.Pods = snapshot.Refs(pods)
		finding.Objects = a.objects(finding.Pods...)
	} else {
		finding.Message = fmt.Sprintf("Requests to %s fail: %s.", a.name(), describe(a.failed[0]))
		finding.Facts = append(finding.Facts, findings.Fact(a.targetName(), describeAll(a.attempts)))
		pods = podsOf(a.Seen.Backends)
	}
	if a.Route != nil && a.Hop.Client != nil {
		finding.Facts = append(finding.Facts, j.controllerLog(a)...)
	}
	if len(pods) == 0 {
		finding.Fix.Summary = "Look at the server that gives this answer."
		return finding
	}
	finding.Fix.InvestigateLine = j.logsCommand(pods[0])
	return finding
}

func (j Judge) logSince(pod *corev1.Pod) []logline.Message {
	return logline.Since(j.Snap, pod, j.SentAt)
}

func (j Judge) logsCommand(pod *corev1.Pod) report.CommandLine {
	return j.Commands.Command(pod.Namespace, "logs", pod.Name, "--all-containers")
}

// controllerLog quotes the controller's last error since the request. A busy controller also logs the errors of
// other routes, so the line must have the host, the address of a backend, or at least the same status.
func (j Judge) controllerLog(a answer) []report.Fact {
	clues := []string{a.Hop.Request.URL.Hostname(), a.Route.Ref.Name}
	for _, b := range a.Seen.Backends {
		clues = append(clues, b.Address.String())
	}
	isOurs := func(message logline.Message) bool {
		return slices.ContainsFunc(clues, func(clue string) bool { return clue != "" && message.Mentions(clue) })
	}
	hasOurStatus := func(message logline.Message) bool {
		return slices.ContainsFunc(a.failed, func(attempt send.Attempt) bool {
			return attempt.Status != 0 && message.Mentions(fmt.Sprint(attempt.Status, " "))
		})
	}
	messages := j.logSince(a.Hop.Client)
	label, facts := "controller's log", lastError(lists.Filter(messages, isOurs))
	if len(facts) == 0 {
		label, facts = "controller's log, of any route", lastError(lists.Filter(messages, hasOurStatus))
	}
	return lists.Map(facts, func(fact report.Fact) report.Fact { return findings.Fact(label, fact.Value) })
}

// addRoot puts the root before the other findings, and shows the way to it.
func (j Judge) addRoot(trace *report.Trace, root Root) {
	finding := root.Finding
	finding.Severity = report.SeverityError
	if trace.Verdict == report.VerdictPartial {
		finding.Severity = report.SeverityWarning
	}
	if root.Way.Chain != "" {
		finding.Step = report.StepCalls
	}
	others := slices.DeleteFunc(trace.Findings, func(f report.Finding) bool { return f.Code == finding.Code })
	trace.Findings = append(findings.Arrange([]report.Finding{finding}, nil), others...)
	if root.Way.Chain != "" {
		trace.Steps = slices.DeleteFunc(trace.Steps, isCallsStep)
		trace.Steps = append(trace.Steps,
			report.Step{Step: report.StepCalls, Result: report.StepFailed, Summary: root.Way.Chain})
		trace.Path = root.Way.Services
	}
}

package report

// Trace is the result of `trace`: the way of one request.
type Trace struct {
	// From is the client. It is nil for a request from outside, which starts at a route.
	From *Object `json:"from,omitempty"`
	// Target is what the client was given, less any password and query.
	Target string `json:"target"`
	// Service is the one that the target leads to, if any does.
	Service *Object `json:"service,omitempty"`
	// Path has the Services from that one to the root of the first fault behind it.
	Path    []Object `json:"path,omitempty"`
	Verdict Verdict  `json:"verdict"`
	// Sent is true if real requests or connections were tried. Summary then says what became of them.
	Sent    bool   `json:"sent"`
	Summary string `json:"summary,omitempty"`
	// Before is the verdict without the change, if the source has one and the request could be made then.
	Before Verdict `json:"before,omitempty"`
	Steps  []Step  `json:"steps"`
	// Findings has the cause first, if a step failed.
	Findings []Finding `json:"findings"`
	Notes    []string  `json:"notes"`
	// Unread is what was not read and could change the answer.
	Unread []Unread `json:"unread,omitempty"`
}

// Verdict says whether a request gets through.
type Verdict string

// The verdicts of a trace.
const (
	VerdictReachable Verdict = "reachable" // nothing is in the way
	VerdictPartial   Verdict = "partial"   // it fails for some backends or some client Pods
	VerdictBlocked   Verdict = "blocked"
	VerdictUnknown   Verdict = "unknown" // no step fails, and one could not be judged
)

// Step is one part of a request's way. Its Summary is for people and may be reworded.
type Step struct {
	Step    StepName   `json:"step"`
	Result  StepResult `json:"result"`
	Summary string     `json:"summary"`
	// Untried is true if the step needs a flag or a cluster that was not given.
	Untried bool `json:"-"`
}

// StepName names a step.
type StepName string

// The steps, in order.
const (
	StepHostName  StepName = "name"
	StepDNS       StepName = "dns"
	StepRoute     StepName = "route"
	StepTLS       StepName = "tls"
	StepPort      StepName = "port"
	StepEndpoints StepName = "endpoints"
	StepEgress    StepName = "egress"
	StepIngress   StepName = "ingress"
	StepListener  StepName = "listener"
	StepAnswer    StepName = "answer"
	// StepCalls is what the backends call in turn. It changes the verdict only if it fails.
	StepCalls StepName = "calls"
)

// StepResult is what became of a request at a step.
type StepResult string

// The results of a step.
const (
	StepOK      StepResult = "ok"
	StepFailed  StepResult = "failed" // for every request, or for some if the verdict is partial
	StepUnknown StepResult = "unknown"
	StepSkipped StepResult = "skipped" // it does not apply, was not reached, or was not asked for
)

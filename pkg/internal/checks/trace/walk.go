package trace

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/report"
)

// request is what a walk starts from.
type request struct {
	Tracer
	steps  []step
	client Client
	target Target
	// entrance is set for a request from outside. Its client is the route's controller, if that is known.
	entrance *entrance
}

// walk is one request on its way. Each step reads what those before it have set.
type walk struct {
	request
	policies *netpol.Index

	// name, dns
	to          destination
	answer      dns.Answer
	asksCluster bool
	withoutDNS  map[*corev1.Pod]bool
	// port
	dialed      netpol.Port
	servicePort corev1.ServicePort
	// endpoints
	backends []backend
	// egress, ingress
	policyResults *policyResults
	gaps          []*netpol.Gap

	outcomes []outcome
	// hasOpening is true once a denial has been given its fix.
	hasOpening bool
}

// destination is where a name or an address leads.
type destination struct {
	// service is nil if the request goes past Services, to pod or to ip.
	service *resolve.Service
	// backend is the one backend of the Service that the name picks out, if it does.
	backend string
	pod     *corev1.Pod
	// ip is the address that the client dials, if that is known.
	ip netip.Addr
	// node is the Node whose address ip is, for a node port.
	node string
	// external is true if ip is a Node's or a load balancer's.
	external bool
	// byRoute is true if a route's controller picks the backend, in place of kube-proxy.
	byRoute bool
	// byProxy is true if the environment of the client tells it to send the request to an HTTP proxy.
	byProxy bool
}

// isDirect reports whether the client dials a backend itself, so that no port is remapped.
func (d destination) isDirect() bool {
	return d.service == nil || d.backend != "" || !d.byRoute && resolve.IsHeadless(d.service.Object)
}

// isLocal reports whether kube-proxy picks only among the backends on the client's Node.
func (d destination) isLocal() bool {
	return !d.isDirect() && !d.external && !d.byRoute &&
		ptr.Deref(d.service.Object.Spec.InternalTrafficPolicy, "") == corev1.ServiceInternalTrafficPolicyLocal
}

// backend is an address and a port that the request may end at.
type backend struct {
	netpol.End
	port netpol.Port
	// name is that of its Pod, even if that was not read.
	name, node string
}

// outcome is what a step found.
type outcome struct {
	// untried is true if the step needs a flag or a cluster that was not given.
	untried bool
	step    report.StepName
	result  report.StepResult
	summary string
	// findings has the cause first, if the step failed.
	findings []report.Finding
	// partly is true if a failed step lets some requests through.
	partly bool
	// deadEnd is true if the next steps have nothing to go on.
	deadEnd bool
	// harmless is true if the step is unknown, and that does not make the verdict unknown.
	harmless bool
	// untilProbed is true if the only doubt is whether the Pods listen.
	untilProbed bool
}

func passed(summary string) outcome { return outcome{result: report.StepOK, summary: summary} }

func skipped(summary string) outcome { return outcome{result: report.StepSkipped, summary: summary} }

func unknown(summary string, suspected ...report.Finding) outcome {
	return outcome{result: report.StepUnknown, summary: summary, findings: suspected}
}

func failed(summary string, cause report.Finding) outcome {
	return outcome{result: report.StepFailed, summary: summary, findings: []report.Finding{cause}}
}

// failedFor is for a step that may fail for only some of the requests. It gives the cause its severity.
func failedFor(onlySome bool, summary string, cause report.Finding) outcome {
	cause.Severity = severityOf(onlySome)
	found := failed(summary, cause)
	found.partly = onlySome
	return found
}

func (o outcome) asDeadEnd() outcome {
	o.deadEnd = true
	return o
}

func (o outcome) blocks() bool { return o.result == report.StepFailed && !o.partly }

type step struct {
	name report.StepName
	take func(*walk) outcome
}

var (
	toThePods = []step{
		{report.StepHostName, (*walk).name}, {report.StepDNS, (*walk).dns}, {report.StepPort, (*walk).port},
		{report.StepEndpoints, (*walk).endpoints}, {report.StepEgress, (*walk).egress},
		{report.StepIngress, (*walk).ingress},
	}
	fromClient = append(slices.Clip(toThePods), step{report.StepListener, (*walk).listener})
)

func (r request) walk(policies *netpol.Index) *walk {
	w := &walk{request: r, policies: policies, withoutDNS: map[*corev1.Pod]bool{}}
	w.take(r.steps)
	return w
}

// take runs the steps. It goes on after a policy denies the request, so that one fix can cover every denial.
func (w *walk) take(steps []step) {
	for _, next := range steps {
		found := skipped("not reached")
		if !slices.ContainsFunc(w.outcomes, func(o outcome) bool { return o.deadEnd }) {
			found = next.take(w)
		}
		found.step = next.name
		w.outcomes = append(w.outcomes, found)
	}
}

// stop returns the first step that stops every request, or else the first that stops some, or nil.
func (w *walk) stop() *outcome {
	i := slices.IndexFunc(w.outcomes, outcome.blocks)
	if i < 0 {
		i = slices.IndexFunc(w.outcomes, func(o outcome) bool { return o.result == report.StepFailed })
	}
	if i < 0 {
		return nil
	}
	return &w.outcomes[i]
}

func (w *walk) verdict() report.Verdict {
	has := func(holds func(outcome) bool) bool { return slices.ContainsFunc(w.outcomes, holds) }
	switch {
	case has(outcome.blocks):
		return report.VerdictBlocked
	case has(func(o outcome) bool { return o.result == report.StepFailed }):
		return report.VerdictPartial
	case has(func(o outcome) bool { return o.result == report.StepUnknown && !o.harmless }):
		return report.VerdictUnknown
	}
	return report.VerdictReachable
}

func (w *walk) report() report.Trace {
	trace := report.Trace{Target: w.target.String(), Verdict: w.verdict(), Findings: finished(w.findings()...)}
	if w.to.service != nil {
		trace.Service = ptr.To(snapshot.Ref(w.to.service.Object))
	}
	stopped := false
	for _, o := range w.outcomes {
		shown := report.Step{Step: o.step, Result: o.result, Summary: o.summary, Untried: o.untried}
		if stopped && o.result != report.StepSkipped {
			shown.Result = report.StepSkipped
			shown.Summary = "not reached"
		}
		if stopped && o.result == report.StepFailed {
			shown.Summary = "would stop it too: " + o.summary
		}
		trace.Steps = append(trace.Steps, shown)
		stopped = stopped || o.blocks()
	}
	w.addOnward(&trace)
	slices.SortStableFunc(trace.Findings, findings.PresentFirst)
	w.memo.reported = append(w.memo.reported, w)
	return trace
}

// findings returns the cause, then the other faults, and then remarks on the part of the way that is open.
func (w *walk) findings() []report.Finding {
	var causes, remarks []report.Finding
	stopped := false
	for _, o := range w.outcomes {
		for i := range o.findings {
			o.findings[i].Step = o.step
		}
		switch {
		case o.blocks() && !stopped:
			causes = slices.Concat(o.findings, causes)
		case o.result == report.StepFailed:
			causes = append(causes, o.findings...)
		case !stopped:
			remarks = append(remarks, o.findings...)
		}
		stopped = stopped || o.blocks()
	}
	return slices.Concat(causes, remarks)
}

// objects returns the client and the Service, for a finding.
func (w *walk) objects(more ...report.Object) []report.Object {
	var objects []report.Object
	if w.to.service != nil {
		objects = append(objects, snapshot.Ref(w.to.service.Object))
	}
	if len(w.client.Pods) > 0 {
		objects = append(objects, w.client.Ref)
	}
	return append(objects, more...)
}

func severityOf(partly bool) report.Severity {
	if partly {
		return report.SeverityWarning
	}
	return report.SeverityError
}

// finished returns findings as a report has them, in the order in which they were given.
func finished(found ...report.Finding) []report.Finding {
	all := []report.Finding{}
	for _, finding := range found {
		all = append(all, findings.Arrange([]report.Finding{finding}, nil)...)
	}
	return all
}

// forSome returns a start such as "for 1 of 3 backends, ", or "" if all are affected.
func forSome(some, all int, noun string) string {
	if some == all {
		return ""
	}
	return fmt.Sprintf("for %d of %d %ss, ", some, all, noun)
}

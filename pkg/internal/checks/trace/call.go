package trace

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Call is the verdict on the connections from one client to one target.
type Call struct {
	Client Client
	Target Target
	*result

	// walked is nil until walk is called. A walk takes much memory, and few calls need more than their result.
	walked *walk
}

// result is the part of a verdict that says nothing of the client, so that clients which are alike can share it.
type result struct {
	Verdict report.Verdict
	// StoppedAt is the step that fails, if the verdict is blocked or partial.
	StoppedAt report.StepName
	// Service is the one that the target leads to in the end. It is nil if there is none.
	Service *corev1.Service

	tracer *Tracer
	// code is that of the cause, and isDenial is true if that is a policy.
	code     report.Code
	isDenial bool
	answer   dns.Answer
	to       destination
	// readyPods are the Pods that get the requests.
	readyPods []*corev1.Pod
}

// Judge returns the verdict on a call. It does not look into the Pods that are called.
func (t Tracer) Judge(client Client, target Target) *Call {
	own := t.callsOfClient(client)
	if call := own.calls[target]; call != nil {
		return call
	}
	found := own.alike[target]
	if found == nil || !found.holdsFor(client, target) {
		found = t.judge(client, target, toThePods).result
	}
	if own.alike[target] == nil && found.holdsFor(client, target) {
		own.alike[target] = found
	}
	own.calls[target] = &Call{Client: client, Target: target, result: found}
	return own.calls[target]
}

func (t Tracer) judge(client Client, target Target, steps []step) *Call {
	walks := lists.Map(t.groupByResolver(client.Pods, target.Host), func(pods []*corev1.Pod) *walk {
		r := request{Tracer: t, steps: steps, client: Client{client.Ref, pods}, target: target}
		return r.walk(t.Checker.Policies())
	})
	verdict, worst := worstOf(lists.Map(walks, (*walk).verdict))
	call := walks[worst].asCall()
	call.Client = client
	call.Verdict = verdict
	return call
}

// walk returns the worst of the ways that the client's Pods take.
func (c *Call) walk() *walk {
	if c.walked == nil {
		c.walked = c.tracer.judge(c.Client, c.Target, toThePods).walked
	}
	return c.walked
}

// groupByResolver puts together the Pods to which a name means the same. They differ during a rollout.
func (t Tracer) groupByResolver(pods []*corev1.Pod, name string) [][]*corev1.Pod {
	return lists.GroupBy(pods, func(pod *corev1.Pod) string {
		alias, own := dns.HostsEntry(pod, name, t.zone.Domain())
		if own {
			return pod.Name
		}
		return fmt.Sprint(dns.ConfigOf(pod, t.zone.Domain()), alias)
	})
}

func (w *walk) asCall() *Call {
	found := &result{Verdict: w.verdict(), tracer: w.memo.tracer, answer: w.answer, to: w.to}
	if stop := w.stop(); stop != nil {
		found.StoppedAt = stop.step
		found.code = stop.findings[0].Code
		found.isDenial = stop.isDenial()
	}
	if w.to.service != nil {
		found.Service = w.to.service.Object
	}
	for _, b := range w.backends {
		if b.Pod != nil {
			found.readyPods = append(found.readyPods, b.Pod)
		}
	}
	return &Call{Client: w.client, Target: w.target, result: found, walked: w}
}

// judgeAnyPort is Judge for a client that may use any port of a Service, if the target names none.
func (t Tracer) judgeAnyPort(client Client, target Target) *Call {
	best := t.Judge(client, target)
	if target.Port != 0 || best.Service == nil {
		return best
	}
	for _, port := range best.Service.Spec.Ports {
		if !best.Fails() {
			break
		}
		target.Port = best.to.numberFor(port)
		target.Protocol = port.Protocol
		if other := t.Judge(client, target); isWorse(best.Verdict, other.Verdict) {
			best = other
		}
	}
	return best
}

// Fails reports whether some or all of the connections fail.
func (c *Call) Fails() bool { return c.StoppedAt != "" }

// FailsOnTheWay reports whether the fault lies between the client and the Service, and not in the Service itself.
func (c *Call) FailsOnTheWay() bool {
	if !c.Fails() || c.StoppedAt == report.StepEndpoints || c.StoppedAt == report.StepListener {
		return false
	}
	return c.StoppedAt != report.StepHostName || len(c.answer.Aliases) == 0 // or an ExternalName leads nowhere
}

// Code returns the code of Cause, or "" for a call that does not fail.
func (c *Call) Code() report.Code { return c.code }

// Cause returns why a call fails, with the fix. It is an error if every connection fails.
func (c *Call) Cause() report.Finding {
	c.walk().offerOpening()
	cause := c.walk().stop().findings[0]
	cause.Step = c.StoppedAt
	cause.Caller = c.Client.Ref
	cause.Severity = severityOf(c.Verdict == report.VerdictPartial)
	cause.Facts = slices.Clip(cause.Facts)
	return cause
}

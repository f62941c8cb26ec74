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
	Client  Client
	Target  Target
	Verdict report.Verdict
	// StoppedAt is the step that fails, if the verdict is blocked or partial.
	StoppedAt report.StepName
	// Service is the one that the target leads to in the end. It is nil if there is none.
	Service *corev1.Service

	// walk is the worst of the ways that the client's Pods take.
	walk *walk
}

type callKey struct {
	client report.Object
	// A Pod without an owner has the same Ref as the workload of all Pods like it.
	pods   int
	target Target
}

// Judge returns the verdict on a call. It does not look into the Pods that are called.
func (t Tracer) Judge(client Client, target Target) *Call {
	key := callKey{client.Ref, len(client.Pods), target}
	if t.memo.calls[key] == nil {
		t.memo.calls[key] = t.judge(client, target, toThePods)
	}
	return t.memo.calls[key]
}

func (t Tracer) judge(client Client, target Target, steps []step) *Call {
	walks := lists.Map(t.groupByResolver(client.Pods, target.Host), func(pods []*corev1.Pod) *walk {
		r := request{Tracer: t, steps: steps, client: Client{client.Ref, pods}, target: target}
		return r.walk(t.Checker.Policies())
	})
	verdict, worst := worstOf(lists.Map(walks, (*walk).verdict))
	call := walks[worst].asCall()
	call.Client, call.Verdict = client, verdict
	return call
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
	call := &Call{Client: w.client, Target: w.target, Verdict: w.verdict(), walk: w}
	if stop := w.stop(); stop != nil {
		call.StoppedAt = stop.step
	}
	if w.to.service != nil {
		call.Service = w.to.service.Object
	}
	return call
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
		target.Port, target.Protocol = port.Port, port.Protocol
		if targets := best.walk.targetsOf(port); best.walk.to.isDirect() && len(targets) > 0 {
			target.Port = targets[0].Number
		}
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
	return c.StoppedAt != report.StepHostName || len(c.walk.answer.Aliases) == 0 // or an ExternalName leads nowhere
}

// Code returns the code of Cause, or "" for a call that does not fail.
func (c *Call) Code() report.Code {
	if !c.Fails() {
		return ""
	}
	return c.walk.stop().findings[0].Code
}

// Cause returns why a call fails, with the fix. It is an error if every connection fails.
func (c *Call) Cause() report.Finding {
	c.walk.offerOpening()
	cause := c.walk.stop().findings[0]
	cause.Step = c.StoppedAt
	cause.Caller = c.Client.Ref
	cause.Severity = severityOf(c.Verdict == report.VerdictPartial)
	cause.Facts = slices.Clip(cause.Facts)
	return cause
}

// readyPods returns the Pods that get the call's requests.
func (c *Call) readyPods() []*corev1.Pod {
	var pods []*corev1.Pod
	for _, b := range c.walk.backends {
		if b.Pod != nil {
			pods = append(pods, b.Pod)
		}
	}
	return pods
}

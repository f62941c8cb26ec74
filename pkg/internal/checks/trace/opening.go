package trace

import (
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

var policySteps = []report.StepName{report.StepDNS, report.StepEgress, report.StepIngress}

// offerOpening gives the denials one fix that opens them all, and walks the way again with it.
func (w *walk) offerOpening() {
	gaps := lists.Filter(w.gaps, func(gap *netpol.Gap) bool { return !gap.IsEmpty() })
	if len(gaps) == 0 || w.hasOpening {
		return
	}
	w.hasOpening = true
	// No policy can be written for a name outside the cluster, but one for DNS still can.
	if writable := lists.Filter(gaps, hasAddress); len(writable) > 0 {
		gaps = writable
	}
	fix := w.repair(gaps)
	if fix == nil {
		fix = w.newPolicies(gaps)
	}
	// The fix goes with the denial that the report will have first.
	i := slices.IndexFunc(w.outcomes, func(o outcome) bool { return o.isDenial() && o.blocks() })
	if i < 0 {
		i = slices.IndexFunc(w.outcomes, outcome.isDenial)
	}
	w.outcomes[i].findings[0].Fix = fix
}

// repair returns a change to an existing object that opens the whole way, or nil.
func (w *walk) repair(gaps []*netpol.Gap) *report.Fix {
	for _, repair := range w.policies.Repairs(gaps[0]) {
		after := w.walk(repair.After)
		if slices.ContainsFunc(after.outcomes, outcome.isDenial) {
			continue
		}
		fix := w.fixes().Patch(repair.Summary+" "+after.verdictAfterFix(), repair.Object, repair.Patch)
		if repair.Warning != "" {
			fix.Warnings = append(fix.Warnings, repair.Warning)
		}
		return fix
	}
	return nil
}

func (w *walk) newPolicies(gaps []*netpol.Gap) *report.Fix {
	opening := w.policies.Open(w.admitted().Name, gaps)
	summary := w.describe(gaps)
	if opening.Obstacle == "" {
		summary += " " + w.walk(w.policies.With(opening.Policies)).verdictAfterFix()
	}
	return opening.Fix(summary, w.Commands, lists.Every(gaps, w.isClosedToday))
}

// isDenial reports whether a policy stops requests at this step.
func (o outcome) isDenial() bool {
	return o.result == report.StepFailed && slices.Contains(policySteps, o.step) && !o.deadEnd
}

// isClosedToday reports whether a gap is in the cluster, and not only in manifests. Applied
// before those, the fix would itself isolate Pods that are still open.
func (w *walk) isClosedToday(gap *netpol.Gap) bool {
	subject, _ := gap.First.Sides(gap.Direction)
	isProposed := func(policy *networkingv1.NetworkPolicy) bool { return w.Snap.IsUndeployed(policy) }
	isolation := w.policies.Isolating(gap.Direction, subject.Pod)
	return w.isDeployed(w.client.Pods[0]) && w.isDeployed(subject.Pod) &&
		!slices.ContainsFunc(isolation.Sample(isolation.Count()), isProposed)
}

func hasAddress(gap *netpol.Gap) bool { return gap.First.Server.IP.IsValid() }

// admitted returns the client that a fix allows. Policies select by labels, so for a Pod it is the workload.
func (w *walk) admitted() report.Object {
	pod := w.client.Pods[0]
	workload := w.Snap.Namespace(pod.Namespace).WorkloadOf(pod)
	if w.client.Ref.Kind == kinds.Pod.Kind && workload.Ref.Kind != kinds.Pod.Kind {
		return workload.Ref
	}
	return w.client.Ref
}

func (w *walk) describe(gaps []*netpol.Gap) string {
	const forAll = "Let all Pods ask the cluster's DNS, since its policy blocks other clients too."
	own := lists.Filter(gaps, func(gap *netpol.Gap) bool { return !gap.ForAll })
	switch {
	case len(own) == 0:
		return forAll
	case len(own) < len(gaps):
		return forAll + " " + w.describe(own)
	case len(gaps) == 1 && gaps[0].Direction == netpol.Ingress:
		return fmt.Sprintf("Admit %s on %s, and no one else.", w.admitted(), portsText(gaps[0].Ports))
	}
	places := lists.Map(gaps, func(gap *netpol.Gap) string {
		if gap.Server == dnsName {
			return "DNS"
		}
		return gap.Server + " on " + portsText(gap.Ports)
	})
	return fmt.Sprintf("Let %s, and no one else, reach %s.", w.admitted(), prose.List(slices.Compact(places)))
}

// verdictAfterFix says what a walk with the fix in place came to.
func (w *walk) verdictAfterFix() string {
	if next, found := lists.Find(w.outcomes, func(o outcome) bool { return o.result == report.StepFailed }); found {
		return fmt.Sprintf("A second fault is behind this one, at the %s step: %s.", next.step, next.summary)
	}
	if w.verdict() == report.VerdictUnknown {
		return "Then nothing is known to stop it."
	}
	return "Then reachable."
}

package trace

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// listener finds, if probing is on, whether the backends listen on the port.
func (w *walk) listener() outcome {
	pods := lists.Filter(w.backends, func(b backend) bool { return b.Pod != nil })
	if len(pods) == 0 {
		return skipped("there is no Pod to look into")
	}
	port := corev1.ServicePort{Protocol: w.dialed.Protocol}
	addresses := lists.Map(pods, func(b backend) resolve.Address {
		ports := []resolve.Port{{Port: b.port.Number, Protocol: string(b.port.Protocol)}}
		return resolve.Address{Pod: b.name, IP: b.IP.String(), Ready: true, Ports: ports}
	})
	probed := listener.Probe(w.Snap, pods[0].Pod.Namespace, port, addresses)
	switch {
	case len(probed.Seen) == 0:
		return w.untried()
	case len(probed.Refused) > 0:
		return w.refused(probed)
	case !probed.AllListen():
		found := unknown(probed.Summary())
		found.harmless = true // a probe that fails is no finding
		return found
	}
	for i := range w.outcomes {
		if w.outcomes[i].untilProbed {
			w.outcomes[i].result = report.StepOK
			w.outcomes[i].summary = w.dialed.String() + ", which is not declared"
		}
	}
	return passed(probed.Summary())
}

func (w *walk) untried() outcome {
	found := skipped("not tried; use --probe")
	found.untried = true
	if !w.Snap.Live {
		found.summary = "not tried; it needs a cluster and --probe"
	}
	found.findings = w.aboutThisPort(w.examined(report.TargetPortUndeclared))
	if len(found.findings) > 0 {
		found.result = report.StepUnknown
		found.summary = "the Pods are not known to have this port; " + found.summary
	}
	return found
}

func (w *walk) refused(probed listener.Outcome) outcome {
	cause := report.Finding{
		Code: report.PortNotListening, Message: probed.Summary() + ".", Objects: w.objects(),
		Facts: []report.Fact{findings.Fact("Pod", probed.In(listener.Refusing)[0].Pod.Name)},
		Fix:   &report.Fix{Summary: "Use a port that the Pods listen on, or make them listen on this one."},
	}
	if explained := w.aboutThisPort(w.examined(report.PortNotListening)); len(explained) > 0 {
		cause = explained[0]
	}
	partly := slices.ContainsFunc(w.backends, func(b backend) bool {
		reached := w.policyResults == nil || len(w.policyResults.reached) == 0 || w.policyResults.reached[b.name]
		return reached && !probed.Refused[b.name]
	})
	return failedFor(partly, probed.Summary(), cause)
}

// aboutThisPort leaves out the findings of explain on the Service's other ports.
func (w *walk) aboutThisPort(found []report.Finding) []report.Finding {
	number := w.backends[0].port.Number
	return lists.Filter(found, func(f report.Finding) bool { return slices.Contains(f.TargetPorts, number) })
}

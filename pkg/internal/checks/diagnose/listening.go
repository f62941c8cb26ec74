package diagnose

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file finds the ports on which ready Pods do not listen. It needs --probe.

// probePorts returns an outcome for each port of the Service, or none if probing is off.
func probePorts(f *facts) []listener.Outcome {
	if !f.snap.Probing {
		return nil
	}
	outcomes := lists.Map(f.service.Spec.Ports, func(port corev1.ServicePort) listener.Outcome {
		return listener.Probe(f.snap, f.service.Namespace, port, f.addresses)
	})
	recordUnprobed(f, outcomes)
	return outcomes
}

func (f *facts) probed(port corev1.ServicePort) listener.Outcome {
	outcome, _ := lists.Find(f.listeners, func(o listener.Outcome) bool { return o.Port.Name == port.Name })
	return outcome
}

// isProven reports whether probing has shown if the Pods listen on a port. Then no check needs to guess.
func (f *facts) isProven(port corev1.ServicePort) bool {
	outcome := f.probed(port)
	return outcome.AllListen() || len(outcome.Refused) > 0
}

func (f *facts) listeningOn(port corev1.ServicePort) int {
	return len(f.probed(port).In(listener.Listening))
}

// refusedOn returns the Pods that do not count as ready on a port.
func (f *facts) refusedOn(port corev1.ServicePort) map[string]bool {
	outcome := f.probed(port)
	if isPlaceholder(f, outcome) {
		return nil
	}
	return outcome.Refused
}

// refusingEverywhere counts the ready Pods that accept traffic on no port of the Service.
func (f *facts) refusingEverywhere() int {
	if len(f.listeners) == 0 {
		return 0
	}
	ports := f.service.Spec.Ports
	count := 0
	for pod := range f.refusedOn(ports[0]) {
		if lists.Every(ports, func(port corev1.ServicePort) bool { return f.refusedOn(port)[pod] }) {
			count++
		}
	}
	return count
}

// isPlaceholder recognizes a headless Service whose Pods serve on other ports. Its
// clients connect to the Pods directly, on any port, so the one that it lists may never be used.
func isPlaceholder(f *facts, outcome listener.Outcome) bool {
	servesElsewhere := func(o listener.Observation) bool {
		return o.Reason == report.ReasonOtherPort && len(o.Reachable()) > 0
	}
	return resolve.IsHeadless(f.service) && lists.Every(outcome.In(listener.Refusing), servesElsewhere)
}

func notListening(f *facts) []report.Finding {
	var found []report.Finding
	for index, outcome := range f.listeners {
		refusing := outcome.In(listener.Refusing)
		if len(refusing) == 0 {
			continue
		}
		first := refusing[0]
		pods := lists.Map(refusing, func(o listener.Observation) *corev1.Pod { return o.Pod })
		finding := report.Finding{
			Code: report.PortNotListening, Reason: first.Reason, Severity: errorIf(outcome.AllRefuse()),
			Message: refusalMessage(f, outcome, first), Facts: refusalFacts(outcome), Objects: f.with(sample(pods)...),
			Fix: listeningFix(f, index), Ports: []int32{f.service.Spec.Ports[index].Port},
			TargetPorts: lists.Map(refusing, func(o listener.Observation) int32 { return o.Target.Port }),
		}
		if isPlaceholder(f, outcome) {
			finding.Severity = report.SeverityInfo
		}
		found = append(found, finding)
	}
	return found
}

func refusalMessage(f *facts, outcome listener.Outcome, first listener.Observation) string {
	who := prose.Agree(outcome.Backends, "the Pod", "the Pods")
	if !outcome.AllRefuse() {
		who = fmt.Sprintf("%d of %d Pods", len(outcome.Refused), outcome.Backends)
		if workload := f.namespace.WorkloadOf(first.Pod); workload != nil {
			who += " (" + workload.Ref.String() + ")"
		}
	}
	listens := prose.Agree(len(outcome.Refused), "listens", "listen")
	var instead string
	switch {
	case first.Reason == report.ReasonLoopbackOnly:
		instead = fmt.Sprintf("%s %s only on loopback, at %s", who, listens, first.Sockets[0].Endpoint())
	case first.Reason == report.ReasonOtherAddress:
		instead = fmt.Sprintf("%s %s at %s, not at %s", who, listens, first.Sockets[0].Endpoint(), first.Target.Address)
	case first.Reason == report.ReasonOtherProtocol:
		instead = fmt.Sprintf("%s %s there for %s", who, listens, otherProtocolOf(first.Target.Protocol))
	case first.Reason == report.ReasonOtherPort:
		instead = fmt.Sprintf("%s %s on %s", who, listens, socketsText(first))
	case first.FromTables && !first.Pod.Spec.HostNetwork:
		instead = fmt.Sprintf("%s %s on no port at all", who, listens)
	default:
		instead = "nothing listens there in " + who
	}
	return fmt.Sprintf("Traffic goes to %s, but %s.", first.TargetPort(), instead)
}

func socketsText(o listener.Observation) string {
	if len(o.Sockets) == 0 {
		return "nothing"
	}
	return prose.Few(slices.Compact(lists.Map(o.Sockets, listener.Socket.String)))
}

func refusalFacts(outcome listener.Outcome) []report.Fact {
	facts := []report.Fact{targetFact(outcome.Port)}
	for _, o := range lists.First(outcome.In(listener.Refusing), 2) {
		seen := "refused the API server at " + o.Target.Endpoint()
		if o.FromTables {
			seen = "its socket tables show " + socketsText(o)
		}
		facts = append(facts, findings.Fact("Pod/"+o.Pod.Name, seen))
	}
	if len(outcome.Seen) < outcome.Backends {
		facts = append(facts, findings.Factf("probed", "%d of %d Pods", len(outcome.Seen), outcome.Backends))
	}
	return facts
}

func recordUnprobed(f *facts, outcomes []listener.Outcome) {
	reasons := map[string]bool{}
	for _, outcome := range outcomes {
		for _, o := range outcome.In(listener.Unknown) {
			reasons[o.Why] = true
		}
		switch {
		case len(outcome.Seen) == outcome.Backends:
		case len(outcome.Seen) == listener.SampleSize:
			reasons[fmt.Sprintf("only %d Pods of a Service are tried", listener.SampleSize)] = true
		default:
			reasons["an address is not that of a running, ready Pod"] = true
		}
	}
	for reason := range reasons {
		f.unprobed[reason] = append(f.unprobed[reason], f.service.Namespace+"/"+f.service.Name)
	}
}

// NoteUnprobed adds notes to the snapshot about the Services examined so far that could not be fully probed.
func (d *Checker) NoteUnprobed() {
	for _, reason := range slices.Sorted(maps.Keys(d.unprobed)) {
		services := lists.Distinct(d.unprobed[reason])
		d.snap.Note(fmt.Sprintf("Not fully probed (%s): %s.", reason, prose.Few(services)))
	}
}

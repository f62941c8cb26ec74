package sent

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file compares a client's own lookup with what a Pod of the cluster's DNS says.

func lookupFails(lookup *send.Lookup) bool {
	return lookup != nil && (lookup.Outcome == send.NotFound || lookup.Outcome == send.LookupTimedOut)
}

func (j Judge) lookupFault(leg Leg) *report.Finding {
	// The objects know more than the lookup: the policy that is in the way, or the name that was meant.
	if leg.Cause != nil {
		return leg.Cause
	}
	lookup, server := leg.Seen.Lookup, leg.Seen.Lookup.AtServer
	finding := &report.Finding{
		Code: report.NameNotResolved, Objects: leg.objects(),
		Message: fmt.Sprintf("%s cannot resolve %s.", leg.Caller, leg.Hop.Name),
		Facts:   []report.Fact{leg.clientFact(), lookupFact(lookup)},
		Fix:     &report.Fix{Summary: "Correct the name, or create the Service or the DNS record."},
	}
	switch {
	case !leg.asksClusterDNS() && len(lookup.Nameservers) > 0 && (server == nil || server.Found):
		finding.Facts = append(finding.Facts, findings.Fact("nameserver", prose.Few(lookup.Nameservers)))
		finding.Fix.Summary = "Check that nameserver. It is not the cluster IP of the cluster's DNS."
	case server == nil && lookup.Outcome == send.NotFound:
	case server == nil, server.Found:
		return j.dnsUnreachable(leg, finding)
	case server.Domain != "" && !server.ServesDomain:
		finding.Code = report.DNSMisconfigured
		finding.Message = fmt.Sprintf("The cluster's DNS runs, and has no names under %s, where Pods search.",
			server.Domain)
		j.blameServer(finding, server, "does not know kubernetes.default.svc."+server.Domain)
		finding.Fix.Summary = fmt.Sprintf("Make the kubernetes plugin in the Corefile serve %s, and check "+
			"that CoreDNS may list Services.", server.Domain)
	case leg.Service != nil:
		finding.Code = report.DNSMisconfigured
		finding.Message = "The cluster's DNS does not resolve " + leg.Hop.Name + ", although that Service exists."
		j.blameServer(finding, server, "has no address for it")
		finding.Fix.Summary = "Look for a rule in the Corefile that hides the name. If there is none, restart CoreDNS."
	case server.Failure != "" || lookup.Outcome == send.LookupTimedOut:
		j.blameServer(finding, server, "gets no answer for it from outside the cluster "+server.Failure)
		finding.Fix.Summary = "Correct the name. If it is right, check the servers that the cluster's DNS forwards to."
	}
	return finding
}

func lookupFact(lookup *send.Lookup) report.Fact {
	if lookup.Outcome == send.LookupTimedOut {
		return findings.Fact("lookup", "no answer in time")
	}
	return findings.Fact("lookup", "no address")
}

// asksClusterDNS reports whether the client's resolv.conf names the Service of the cluster's DNS.
func (l Leg) asksClusterDNS() bool {
	return l.Hop.DNS != nil && slices.Contains(l.Seen.Lookup.Nameservers, l.Hop.DNS.Address.Addr().String())
}

func (j Judge) blameServer(finding *report.Finding, server *send.ServerAnswer, says string) {
	pod := snapshot.Ref(server.Pod)
	finding.Objects = append(finding.Objects, pod)
	finding.Facts = append(finding.Facts, findings.Fact(pod.String(), says))
	finding.Facts = append(finding.Facts, lastError(j.logSince(server.Pod))...)
	finding.Fix.InvestigateLine = j.logsCommand(server.Pod)
}

// dnsUnreachable is for a lookup that does not get to the DNS Pods. Connections to them show where it stops.
func (j Judge) dnsUnreachable(leg Leg, finding *report.Finding) *report.Finding {
	finding.Code = report.DNSUnreachable
	finding.Message = fmt.Sprintf("%s gets no answer from the cluster's DNS for %s.", leg.Caller, leg.Hop.Name)
	finding.Fix.Summary = "Check that the DNS Pods run, and that UDP port 53 is open on the way to them."
	if leg.DNS == nil || leg.Seen.DNS == nil {
		return finding
	}
	toDNS := *leg.DNS
	toDNS.Seen = *leg.Seen.DNS
	// Many policies open DNS for UDP alone, and a TCP connection then proves nothing.
	if fault := j.connectionFault(toDNS); fault != nil && toDNS.Predicted == report.VerdictReachable {
		return fault
	}
	if server := leg.Seen.Lookup.AtServer; server != nil {
		finding.Facts = append(finding.Facts, findings.Fact("Pod/"+server.Pod.Name, "resolves it, by port-forward"))
	} else if pods := podsOf(toDNS.Seen.Backends); len(pods) > 0 {
		finding.Facts = append(finding.Facts, findings.Fact("Pod/"+pods[0].Name, "gives no answer by port-forward"))
		finding.Facts = append(finding.Facts, lastError(j.logSince(pods[0]))...)
		finding.Fix.InvestigateLine = j.logsCommand(pods[0])
		return finding
	}
	if attempts := toDNS.Seen.Attempts; len(attempts) > 0 && lists.Every(attempts, send.Attempt.Connects) {
		finding.Facts = append(finding.Facts, findings.Fact(toDNS.Seen.Dialed.String(), "accepts TCP connections"))
		finding.Fix.Summary = fmt.Sprintf("TCP gets through and UDP does not. Look for a firewall rule on UDP "+
			"port 53, or stale conntrack entries on %s.", leg.Hop.Client.Spec.NodeName)
	}
	return finding
}

// dialsAnotherAddress reports whether the name led somewhere else than the objects say.
func (l Leg) dialsAnotherAddress() bool {
	return l.Hop.Address.Addr().IsValid() && l.Seen.Dialed != l.Hop.Address
}

func wrongAddress(leg Leg) *report.Finding {
	return &report.Finding{
		Code: report.DNSMisconfigured, Objects: leg.objects(),
		Message: fmt.Sprintf("For %s, %s resolves to %s, but the Service is at %s.",
			leg.Caller, leg.Hop.Name, leg.Seen.Dialed.Addr(), leg.Hop.Address.Addr()),
		Facts: append([]report.Fact{leg.clientFact()}, backendFacts(leg.Seen.Backends)...),
		Fix: &report.Fix{Summary: "Remove the entry that gives this address, from the Corefile or from the Pod's " +
			"hosts file. If there is none, restart the cluster's DNS."},
	}
}

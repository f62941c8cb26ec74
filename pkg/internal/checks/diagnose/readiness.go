package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file is about whether Pods that are not ready are published, and whether they should be.

// failingOnlyReadiness returns the Pods that run, and get no traffic only because they are not ready.
func failingOnlyReadiness(f *facts) []*corev1.Pod {
	return lists.Filter(f.servers, func(pod *corev1.Pod) bool { return f.states[pod].FailsOnReadinessAlone() })
}

func publishUnready(f *facts, summary string) *report.Fix {
	const field = "publishNotReadyAddresses"
	fix := patchService(f, summary, fixes.Merge(true, "spec", field), fields{field: true})
	if !resolve.IsHeadless(f.service) {
		const cost = "This Service has a cluster IP, so its clients will then reach Pods that are not ready."
		fix.Warnings = slices.Insert(fix.Warnings, 0, cost)
	}
	return fix
}

// tolerateUnreadyAnnotation checks the tolerate-unready annotation without looking at the Pods.
func tolerateUnreadyAnnotation(f *facts) []report.Finding {
	tolerate, set := resolve.Annotation(f.service)
	field, rules := f.service.Spec.PublishNotReadyAddresses, f.endpoints.Rules
	if !set || tolerate == field || !tolerate && !rules.HonorsAnnotation {
		return nil
	}
	finding := report.Finding{
		Code: report.TolerateUnreadyAnnotation, Severity: report.SeverityWarning, Objects: f.with(),
		Facts: []report.Fact{
			findings.Factf("annotation", "%s=%t", resolve.TolerateUnreadyAnnotation, tolerate),
			findings.Factf("publishNotReadyAddresses", "%t", field),
		},
		Fix: advice("If unready Pods should get traffic, set spec.publishNotReadyAddresses. " +
			"Otherwise remove the annotation."),
	}
	switch {
	case !tolerate:
		finding.Message = "The retired tolerate-unready annotation is false, " +
			"and before 1.24 that overrides publishNotReadyAddresses in Endpoints."
		finding.Fix = advice("Remove the annotation.")
	case !rules.HonorsAnnotation:
		finding.Message = fmt.Sprintf("The tolerate-unready annotation does nothing on %s. "+
			"Kubernetes has ignored it since 1.24.", f.snap.Release)
	case rules.ProxyReadsSlices:
		finding.Message = "Up to 1.23 the tolerate-unready annotation makes unready Pods ready in Endpoints, " +
			"but not in the EndpointSlices that kube-proxy reads."
	default:
		finding.Message = fmt.Sprintf("The tolerate-unready annotation works on %s, but is retired: "+
			"kube-proxy stops seeing it in 1.19, and from 1.24 it does nothing.", f.snap.Release)
	}
	return one(finding)
}

func toleratesUnready(f *facts) []report.Finding {
	found := tolerateUnreadyAnnotation(f)
	if len(found) == 0 || f.service.Spec.PublishNotReadyAddresses {
		return found
	}
	finding, held := found[0], failingOnlyReadiness(f)
	if known, published := f.endpoints.Known, f.endpoints.Published; known.Endpoints && known.Slices && len(held) > 0 {
		finding.Facts = append(finding.Facts, findings.Factf("ready", "%d in Endpoints, %d in EndpointSlices",
			published.Endpoints.Ready(), published.Slices.Ready()))
	}
	wouldHelp := func(pod *corev1.Pod) bool { return len(f.emptyPorts) == 0 || wouldFillEmptyPort(f, pod) }
	if f.hasEmptyPort && slices.ContainsFunc(held, wouldHelp) {
		finding.Severity = report.SeverityError
	}
	// Publishing Pods that crash would hide an outage, not fix it.
	allRun := lists.Every(f.servers, func(pod *corev1.Pod) bool {
		return f.states[pod].Code == "" || f.states[pod].FailsOnReadinessAlone()
	})
	if len(f.servers) > 0 && (allRun || finding.Severity == report.SeverityError) {
		finding.Fix = publishUnready(f, "Set publishNotReadyAddresses, which replaced it.")
	}
	return one(finding)
}

func publishesUnready(f *facts) []report.Finding {
	isRequiredByECK := f.owned != nil && !isHTTPService(f) // as it does for transport
	if resolve.IsHeadless(f.service) || len(f.states) == 0 || isRequiredByECK {
		return nil
	}
	cause := findings.Fact("publishNotReadyAddresses", "true")
	tolerate, _ := resolve.Annotation(f.service)
	if tolerate && f.endpoints.Basis == report.BasisEndpoints && f.endpoints.Rules.HonorsAnnotation {
		cause = findings.Fact("annotation", resolve.TolerateUnreadyAnnotation)
	} else if !f.service.Spec.PublishNotReadyAddresses {
		return nil
	}
	receiving := f.receiving()
	unready := lists.Filter(receiving, func(pod *corev1.Pod) bool { return !snapshot.IsReady(pod) })
	if len(unready) == 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.PublishesUnreadyPods, Severity: errorIf(len(unready) == len(receiving)),
		Objects: f.with(sample(unready)...),
		Message: fmt.Sprintf("The Service sends traffic to %s that %s not ready.",
			prose.Count(len(unready), "Pod"), prose.Agree(len(unready), "is", "are")),
		Facts: []report.Fact{cause, findings.Fact("Pods", prose.Few(snapshot.Names(unready)))},
		Fix: advice("If peers need this to find each other, keep it on a headless Service, " +
			"and turn it off on the one that clients use."),
	})
}

func listsUnreadyPeers(service *corev1.Service) bool {
	return resolve.IsHeadless(service) && service.Spec.PublishNotReadyAddresses
}

// mayWaitForPeers is false for a Pod that has had no time yet, and for one whose probe is itself wrong.
func mayWaitForPeers(state podstate.State) bool {
	isProbeSound := state.Reason == "" || state.Reason == report.ProbeTimeout
	return state.Code == report.ReadinessProbeFailing && isProbeSound && !state.IsJustStarted
}

// peerDiscovery finds the Pods of a StatefulSet that may need each other's DNS names in order to get ready.
func peerDiscovery(f *facts) []report.Finding {
	// ECK's nodes find each other by address, from a file.
	if !resolve.IsHeadless(f.service) || f.owned != nil || f.addresses.Ready() > 0 {
		return nil
	}
	held := lists.Filter(f.servers, func(pod *corev1.Pod) bool { return mayWaitForPeers(f.states[pod]) })
	if len(held) == 0 || slices.ContainsFunc(f.namespace.ServicesSelecting(held[0]), listsUnreadyPeers) {
		return nil
	}
	f.snap.Need(snapshot.In(kinds.StatefulSet, f.service.Namespace))
	w := f.namespace.WorkloadOf(held[0])
	if w.Ref.Kind != kinds.StatefulSet.Kind || w.Wanted < 2 {
		return nil
	}
	if logNamesOtherFault(f, held[0], w) {
		return nil
	}
	fix := publishUnready(f, "List the Pods in DNS before they are ready.")
	if blocker := podstate.Blocker(w); blocker != nil {
		fix.Summary += fmt.Sprintf(" That is not enough if %s needs its peers, since they start only once it is "+
			"ready. Then also create the StatefulSet again with podManagementPolicy: Parallel.", blocker.Name)
	}
	return one(report.Finding{
		Code: report.PeerDiscoveryBlocked, Severity: report.SeverityError, Objects: f.with(w.Ref),
		Message: fmt.Sprintf("DNS lists only ready Pods, so the Pods of %s cannot find each other. "+
			"If they need that to get ready, they never will.", w.Ref),
		Facts: []report.Fact{
			findings.Fact("Service", "headless, without publishNotReadyAddresses"),
			findings.Factf(w.Ref.String(), "wants %d Pods; %d running and unready", w.Wanted, len(held)),
		},
		Fix: fix,
	})
}

// logNamesOtherFault reports whether a Pod's log tells of a fault that has nothing to do with its peers.
func logNamesOtherFault(f *facts, pod *corev1.Pod, w *snapshot.Workload) bool {
	state := f.states[pod].WithLog(f.snap, pod)
	said := strings.ToLower(strings.Join(state.LogLines, "\n"))
	namesPeers := spelling.HasWords(said, f.service.Name) || spelling.HasWords(said, w.Ref.Name) ||
		spelling.ContainsAny(said, "peer", "quorum", "discover", "master", "leader", "seed", "member", "join")
	return said != "" && !namesPeers
}

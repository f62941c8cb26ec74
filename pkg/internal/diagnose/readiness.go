package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// heldByReadiness returns the Pods that run and are kept out by readiness alone.
func (s *subject) heldByReadiness() []*corev1.Pod {
	return lists.Filter(s.servers(), func(pod *corev1.Pod) bool { return s.states[pod].FailsOnReadinessAlone() })
}

func (s *subject) publishUnready(summary string) *report.Fix {
	fix := s.patchService(summary, mergePatch(true, "spec", "publishNotReadyAddresses"), fields{"publishNotReadyAddresses": true})
	if !resolve.IsHeadless(s.service) {
		fix.Warnings = slices.Insert(fix.Warnings, 0, "This Service has a cluster IP, so its clients will then reach Pods that are not ready.")
	}
	return fix
}

// annotationAlone is what can be said about the annotation without seeing the Pods.
func annotationAlone(s *subject) []report.Finding {
	tolerate, set := resolve.Annotation(s.service)
	field := s.service.Spec.PublishNotReadyAddresses
	if !set || tolerate == field || !tolerate && !s.Rules.HonoursAnnotation {
		return nil
	}
	release := s.snap.Release
	finding := report.Finding{
		Code: report.TolerateUnreadyAnnotation, Severity: report.SeverityWarning, Objects: s.with(),
		Evidence: []string{
			fmt.Sprintf("annotation: %s=%t", resolve.TolerateUnreadyAnnotation, tolerate),
			fmt.Sprintf("publishNotReadyAddresses: %t", field),
		},
		Fix: advice("If unready Pods should get traffic, set spec.publishNotReadyAddresses. Otherwise remove the annotation."),
	}
	switch {
	case !tolerate:
		finding.Message = "The retired tolerate-unready annotation is false, and before 1.24 that overrides publishNotReadyAddresses in Endpoints."
		finding.Fix = advice("Remove the annotation.")
	case !s.Rules.HonoursAnnotation:
		finding.Message = fmt.Sprintf("The tolerate-unready annotation does nothing on %s. Kubernetes has ignored it since 1.24.", release)
	case s.Rules.ProxyReadsSlices:
		finding.Message = "Up to 1.23 the tolerate-unready annotation makes unready Pods ready in Endpoints, but not in the EndpointSlices that kube-proxy reads."
	default:
		finding.Message = fmt.Sprintf("The tolerate-unready annotation works on %s, but is retired: kube-proxy stops seeing it in 1.19, and from 1.24 it does nothing.", release)
	}
	return one(finding)
}

func toleratesUnready(s *subject) []report.Finding {
	found := annotationAlone(s)
	if len(found) == 0 || s.service.Spec.PublishNotReadyAddresses {
		return found
	}
	finding, held := &found[0], s.heldByReadiness()
	if s.Known.Endpoints && s.Known.Slices && len(held) > 0 {
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("ready: %d in Endpoints, %d in EndpointSlices", s.Published.Endpoints.Ready(), s.Published.Slices.Ready()))
	}
	if s.starved && slices.ContainsFunc(held, func(pod *corev1.Pod) bool { return len(s.emptyPorts) == 0 || s.wouldFillEmptyPort(pod) }) {
		finding.Severity = report.SeverityError
	}
	// Publishing Pods that crash would hide an outage, not mend it.
	broken := slices.ContainsFunc(s.servers(), func(pod *corev1.Pod) bool { return s.states[pod].Code != "" && !s.states[pod].FailsOnReadinessAlone() })
	if len(s.servers()) > 0 && (!broken || finding.Severity == report.SeverityError) {
		finding.Fix = s.publishUnready("Set publishNotReadyAddresses, which replaced it.")
	}
	return found
}

func publishesUnready(s *subject) []report.Finding {
	if resolve.IsHeadless(s.service) || len(s.states) == 0 {
		return nil
	}
	cause := "publishNotReadyAddresses: true"
	if tolerate, _ := resolve.Annotation(s.service); tolerate && s.Basis == report.BasisEndpoints && s.Rules.HonoursAnnotation {
		cause = "annotation: " + resolve.TolerateUnreadyAnnotation
	} else if !s.service.Spec.PublishNotReadyAddresses {
		return nil
	}
	if s.owned != nil && s.service.Name != s.owned.Owner.HTTPService() { // ECK insists on it for transport
		return nil
	}
	unready := lists.Filter(s.receiving(), func(pod *corev1.Pod) bool { return !snapshot.IsReady(pod) })
	if len(unready) == 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.PublishesUnreadyPods, Severity: report.SeverityWarning, Objects: s.with(snapshot.Refs(unready)...),
		Message:  fmt.Sprintf("The Service sends traffic to %s that %s not ready.", prose.Count(len(unready), "Pod"), prose.Agree(len(unready), "is", "are")),
		Evidence: []string{cause, "Pods: " + prose.Few(snapshot.Names(unready))},
		Fix:      advice("If peers need this to find each other, keep it on a headless Service, and turn it off on the one that clients use."),
	})
}

func peerDiscovery(s *subject) []report.Finding {
	held := s.heldByReadiness()
	// ECK's nodes find each other by address, from a file.
	if !resolve.IsHeadless(s.service) || s.service.Spec.PublishNotReadyAddresses || s.owned != nil || len(held) == 0 || s.Effective.Ready() > 0 {
		return nil
	}
	s.snap.Need(snapshot.In(kinds.StatefulSet, s.service.Namespace))
	w := s.namespace.WorkloadOf(held[0])
	findEachOtherElsewhere := slices.ContainsFunc(s.namespace.ServicesSelecting(held[0]), func(other *corev1.Service) bool {
		return resolve.IsHeadless(other) && other.Spec.PublishNotReadyAddresses
	})
	if w.Ref.Kind != kinds.StatefulSet.Kind || w.Wanted < 2 || findEachOtherElsewhere {
		return nil
	}
	return one(report.Finding{
		Code: report.PeerDiscoveryBlocked, Severity: report.SeverityError, Objects: s.with(w.Ref),
		Message: fmt.Sprintf("DNS lists only ready Pods, so the Pods of %s cannot find each other. If they need that to get ready, they never will.", w.Ref),
		Evidence: []string{
			"Service: headless, without publishNotReadyAddresses",
			fmt.Sprintf("%s: wants %d Pods; %d running and unready", w.Ref, w.Wanted, len(held)),
		},
		Fix: s.publishUnready("List the Pods in DNS before they are ready."),
	})
}

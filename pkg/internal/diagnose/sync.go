package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

func listingText(list resolve.Addresses) string {
	listing := list.Listing()
	words := append([]string{strings.ReplaceAll(string(listing.Presence), "-", " ")}, listing.Addresses...)
	for _, port := range listing.Ports {
		words = append(words, fmt.Sprintf("%d/%s", port.Port, port.Protocol))
	}
	return strings.Join(words, " ")
}

func outOfSync(s *subject) []report.Finding {
	if len(s.Differences) == 0 {
		return nil
	}
	finding := report.Finding{
		Code: report.EndpointsOutOfSync, Severity: impact(s.starved && s.Expected().ReadyOnEvery(s.service) > 0), Objects: s.with(),
		Fix: &report.Fix{
			Summary:         "Check that kube-controller-manager runs and has a leader, and that nothing else writes these objects.",
			InvestigateLine: s.commands.On("describe", s.ref()),
		},
	}
	var apis []string
	seen := map[string]bool{}
	for _, difference := range s.Differences {
		if !seen[difference.Backend] && snapshot.Get[*corev1.Pod](s.snap, kinds.Pod, s.service.Namespace, difference.Backend) != nil {
			seen[difference.Backend] = true
			finding.Objects = append(finding.Objects, report.Object{APIVersion: "v1", Kind: kinds.Pod.Kind, Namespace: s.service.Namespace, Name: difference.Backend})
		}
		if slices.Contains(apis, string(difference.API)) {
			continue
		}
		predicted, published := s.Predicted.Slices, s.Published.Slices
		if difference.API == report.BasisEndpoints {
			predicted, published = s.Predicted.Endpoints, s.Published.Endpoints
		}
		apis = append(apis, string(difference.API))
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("%s: %s is %s; should be %s", difference.API, difference.Backend,
			listingText(published.ByBackend()[difference.Backend]), listingText(predicted.ByBackend()[difference.Backend])))
	}
	finding.Message = "The " + prose.List(apis) + " do not match the Service and its Pods."
	if s.snap.Live {
		finding.Message += " They were read again and have not moved."
	} else {
		finding.Message += " The dump may have caught a change half-way."
	}
	return one(finding)
}

// staleEndpoints finds what the controllers left behind when the selector was removed.
func staleEndpoints(s *subject) []report.Finding {
	leftBehind := resolve.ManagedBy(s.SliceObjects, resolve.SliceController)
	endpoints := cmp.Or(s.EndpointsObject, &corev1.Endpoints{})
	hadSelector := len(leftBehind) > 0 || endpoints.Labels["endpoints.kubernetes.io/managed-by"] == "endpoint-controller" ||
		endpoints.Annotations[corev1.EndpointsLastChangeTriggerTime] != ""
	if !hadSelector || !s.snap.Need(snapshot.In(kinds.Pod, s.service.Namespace)) {
		return nil
	}
	stale := lists.Filter(s.Effective, func(address resolve.Address) bool {
		pod := snapshot.Get[*corev1.Pod](s.snap, kinds.Pod, s.service.Namespace, address.Pod)
		return address.Ready && address.Pod != "" && (pod == nil || snapshot.IsFinished(pod) || !slices.Contains(resolve.PodIPs(pod), address.IP))
	})
	if len(stale) == 0 {
		return nil
	}
	var gone []string
	for _, address := range stale {
		gone = append(gone, address.Pod+" at "+address.IP)
	}
	slices.Sort(gone)
	return one(report.Finding{
		Code: report.StaleEndpoints, Severity: impact(stale.Ready() == s.Effective.Ready()), Objects: s.with(snapshot.Refs(leftBehind)...),
		Message:  fmt.Sprintf("The Service has lost its selector, and still sends traffic to %s that %s gone.", prose.Count(stale.Ready(), "Pod"), prose.Agree(stale.Ready(), "is", "are")),
		Evidence: []string{"selector: none", "still published: " + prose.Few(slices.Compact(gone))},
		Fix:      advice("Restore the selector. If it was removed on purpose, delete the old Endpoints and EndpointSlices."),
	})
}

func truncatedEndpoints(s *subject) []report.Finding {
	if !s.Truncated() {
		return nil
	}
	return one(report.Finding{
		Code: report.EndpointsTruncated, Severity: report.SeverityInfo, Objects: s.with(snapshot.Ref(s.EndpointsObject)),
		Message:  "The Endpoints object is cut at 1,000 addresses. The EndpointSlices are whole.",
		Evidence: []string{fmt.Sprintf("selected: %d Pods", len(s.Pods))},
	})
}

// unexplained keeps an empty port from passing without a finding, and so without exit status 1.
func (s *subject) unexplained() report.Finding {
	finding := report.Finding{
		Code: report.NoReadyEndpoints, Severity: report.SeverityError, Objects: s.with(),
		Message:  "A port has no ready address, and nothing that was read says why.",
		Evidence: []string{fmt.Sprintf("%s: %s, %d ready", s.Basis, prose.Count(len(s.Effective.ByBackend()), "address"), s.Effective.Ready())},
		Fix:      &report.Fix{Summary: "See the notes for what could not be read.", InvestigateLine: s.commands.On("describe", s.ref())},
	}
	switch {
	case s.snap.InFlux[snapshot.KeyOf(s.service)]:
		finding.Message, finding.Fix = "A port has no ready address just now, but the endpoints are changing.", advice("Run this again in a moment.")
	case !s.HasSelector():
		finding.Message, finding.Fix.Summary = "The hand-written endpoints are marked not ready.", "Check whatever writes them."
	case !s.PodsRead:
		finding.Message = "A port has no ready address. The Pods could not be read, so the cause is unknown."
		finding.Evidence = append(finding.Evidence, "selector: "+prose.Labels(s.service.Spec.Selector))
	}
	return finding
}

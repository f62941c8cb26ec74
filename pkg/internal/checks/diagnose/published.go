package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file is about what the endpoint controllers published, or failed to.

func outOfSync(f *facts) []report.Finding {
	differences := f.endpoints.Differences
	if len(differences) == 0 {
		return nil
	}
	wouldServe := f.endpoints.Expected().ReadyOnEvery(f.service) > 0
	finding := report.Finding{
		Code: report.EndpointsOutOfSync, Severity: errorIf(f.hasEmptyPort && wouldServe),
		Outlook: report.OutlookLagging,
		Fix: &report.Fix{
			Summary: "Check that kube-controller-manager runs and has a leader, " +
				"and that nothing else writes these objects.",
			InvestigateLine: f.commands.On("describe", f.ref()),
		},
	}
	var apis []string
	var pods []*corev1.Pod
	for _, difference := range differences {
		pod := snapshot.Get[*corev1.Pod](f.snap, kinds.Pod, f.service.Namespace, difference.Backend)
		if pod != nil && len(pods) < sampleSize && !slices.Contains(pods, pod) {
			pods = append(pods, pod)
		}
		if !slices.Contains(apis, string(difference.API)) {
			apis = append(apis, string(difference.API))
			finding.Facts = append(finding.Facts, differenceFact(f, difference))
		}
	}
	finding.Objects = f.with(sample(pods)...)
	finding.Message = "The " + prose.List(apis) + " do not match the Service and its Pods."
	switch refusal := refusedWrite(f); {
	case refusal != nil:
		finding.Message += " The controller cannot write them."
		finding.Facts = append(finding.Facts, findings.Fact("event", refusal.Message))
		finding.Fix = advice("Remove the cause that the Event names. The controller then tries again.")
	case f.snap.FromServer():
		finding.Message += " They were read again and have not changed."
	case len(f.endpoints.PodsMissingFromFiles(f.snap)) > 0:
		finding.Message += " The dump may leave out some Pods, or may have caught a change half-way."
	default:
		finding.Message += " The dump may have caught a change half-way."
	}
	return one(finding)
}

func differenceFact(f *facts, difference resolve.Difference) report.Fact {
	predicted, published := f.endpoints.Predicted.Slices, f.endpoints.Published.Slices
	if difference.API == report.BasisEndpoints {
		predicted, published = f.endpoints.Predicted.Endpoints, f.endpoints.Published.Endpoints
	}
	backend := difference.Backend
	return findings.Factf(string(difference.API), "%s is %s; should be %s",
		backend, listingText(published.ByBackend()[backend]), listingText(predicted.ByBackend()[backend]))
}

func listingText(list resolve.Addresses) string {
	listing := list.Listing()
	words := append([]string{strings.ReplaceAll(string(listing.Presence), "-", " ")}, listing.Addresses...)
	for _, port := range listing.Ports {
		words = append(words, fmt.Sprintf("%d/%s", port.Port, port.Protocol))
	}
	return strings.Join(words, " ")
}

// writeFailures are the reasons of the Events by which the controllers report a failed write.
var writeFailures = []string{"FailedToCreateEndpoint", "FailedToUpdateEndpoint", "FailedToUpdateEndpointSlices"}

// refusedWrite returns the Event that says why a controller cannot write the Service's endpoints, or nil.
func refusedWrite(f *facts) *corev1.Event {
	// Endpoints that could never be created have a name and no UID.
	uncreated := &corev1.Endpoints{
		TypeMeta:   metav1.TypeMeta{Kind: kinds.Endpoints.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: f.service.Name},
	}
	endpoints := cmp.Or(f.endpoints.EndpointsObject, uncreated)
	events := slices.Concat(f.namespace.EventsOf(f.service), f.namespace.EventsOf(endpoints))
	event, _ := lists.Find(events, func(event *corev1.Event) bool {
		// The controller retries a conflicting write at once, so a conflict cannot explain a lasting fault.
		lostRace := spelling.ContainsAny(event.Message, "Operation cannot be fulfilled", "already exists")
		return slices.Contains(writeFailures, event.Reason) && !lostRace
	})
	return event
}

// terminatingService reports a Service that was deleted, and still exists because of a finalizer.
func terminatingService(f *facts) []report.Finding {
	deleted := f.service.DeletionTimestamp
	if deleted == nil {
		return nil
	}
	finding := report.Finding{
		Code: report.ServiceTerminating, Severity: errorIf(f.hasEmptyPort), Objects: f.with(), Since: deleted.Time,
		Message: "The Service is being deleted, and a finalizer holds it.",
		Facts:   []report.Fact{findings.Fact("finalizers", cmp.Or(prose.Few(f.service.Finalizers), "none left"))},
		Fix: &report.Fix{
			Summary: "A deletion cannot be undone. Check why the controller that owns the finalizer does not finish. " +
				"Once the Service is gone, create it again if it is still needed.",
			InvestigateLine: f.commands.On("describe", f.ref()),
		},
	}
	if f.hasEmptyPort {
		finding.Message += " Kubernetes creates no new EndpointSlice for it."
	}
	finding.Facts = append(finding.Facts, sinceFact(f, deleted.Time)...)
	return one(finding)
}

// staleEndpoints finds what the controllers left behind when the selector was removed.
func staleEndpoints(f *facts) []report.Finding {
	leftBehind := resolve.ManagedBy(f.endpoints.SliceObjects, resolve.SliceController)
	endpoints := cmp.Or(f.endpoints.EndpointsObject, &corev1.Endpoints{})
	hadSelector := len(leftBehind) > 0 ||
		endpoints.Labels["endpoints.kubernetes.io/managed-by"] == "endpoint-controller" ||
		endpoints.Annotations[corev1.EndpointsLastChangeTriggerTime] != ""
	if !hadSelector || !f.snap.Need(snapshot.In(kinds.Pod, f.service.Namespace)) {
		return nil
	}
	stale := lists.Filter(f.addresses, func(address resolve.Address) bool {
		pod := snapshot.Get[*corev1.Pod](f.snap, kinds.Pod, f.service.Namespace, address.Pod)
		isGone := pod == nil || snapshot.IsFinished(pod) || !slices.Contains(resolve.PodIPs(pod), address.IP)
		return address.Ready && address.Pod != "" && isGone
	})
	if len(stale) == 0 {
		return nil
	}
	gone := lists.Map(stale, func(address resolve.Address) string { return address.Pod + " at " + address.IP })
	count := stale.Ready()
	return one(report.Finding{
		Code: report.StaleEndpoints, Severity: errorIf(count == f.addresses.Ready()),
		Objects: f.with(sample(leftBehind)...),
		Message: fmt.Sprintf("The Service has lost its selector, and still sends traffic to %s that %s gone.",
			prose.Count(count, "Pod"), prose.Agree(count, "is", "are")),
		Facts: []report.Fact{
			findings.Fact("selector", "none"),
			findings.Fact("still published", prose.Few(lists.Distinct(gone))),
		},
		Fix: advice("Restore the selector. If it was removed on purpose, delete the old Endpoints and EndpointSlices."),
	})
}

func truncatedEndpoints(f *facts) []report.Finding {
	if !f.endpoints.Truncated() {
		return nil
	}
	return one(report.Finding{
		Code: report.EndpointsTruncated, Severity: report.SeverityInfo,
		Message: "The Endpoints object is cut at 1,000 addresses. The EndpointSlices are whole.",
		Facts:   []report.Fact{findings.Factf("selected", "%d Pods", len(f.pods))},
		Objects: f.with(snapshot.Ref(f.endpoints.EndpointsObject)),
	})
}

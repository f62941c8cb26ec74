package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Hints returns the common reasons why a healthy Service loses requests now and then, or sends
// them all to one Pod. Many Services have them and work well enough, so they are only info,
// for someone who asks about this very Service.
func (d *Checker) Hints(resolved *resolve.Service) []report.Finding {
	service := resolved.Object
	if resolved.IsExternal() || resolve.IsHeadless(service) || fixes.OperatorOf(service) != "" {
		return nil
	}
	f := d.gather(resolved)
	return slices.Concat(rolloutDropsRequests(f), pinnedByGRPC(f), pinnedByAffinity(f))
}

func rolloutDropsRequests(f *facts) []report.Finding {
	var found []report.Finding
	for _, w := range f.workloads {
		if w.IsBatch() || w.Wanted == 0 || fixes.OperatorOf(w.Object) != "" {
			continue
		}
		finding := report.Finding{
			Code: report.RolloutDropsRequests, Severity: report.SeverityInfo, Objects: f.with(w.Ref),
		}
		spec := &w.Template.Spec
		switch {
		case !hasReadinessCheck(spec):
			finding.Reason = report.ReasonNoReadinessProbe
			finding.Message = fmt.Sprintf("%s has no readiness probe. In a rollout, "+
				"a new Pod gets requests before its server listens.", w.Ref)
			finding.Fix = advice("Add a readinessProbe to the container that serves the port.")
		case len(proxiesOf(f)) > 0 && !pausesBeforeStop(spec) &&
			f.snap.Holds(kinds.Pod, "spec.containers.lifecycle.preStop"):
			finding.Reason = report.ReasonNoPauseBeforeStop
			finding.Message = fmt.Sprintf("%s has no preStop hook. In a rollout, "+
				"%s may still send requests to a Pod that has stopped.", w.Ref, prose.Few(proxiesOf(f)))
			finding.Fix = advice("Add a preStop hook that sleeps for about 10 seconds, " +
				"unless the server already keeps serving for that long after SIGTERM.")
		default:
			continue
		}
		found = append(found, finding)
	}
	return found
}

// hasReadinessCheck reports whether something keeps a Pod unready until its application works.
func hasReadinessCheck(spec *corev1.PodSpec) bool {
	return len(spec.ReadinessGates) > 0 || podstate.HasProbe(spec)
}

func pausesBeforeStop(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(traits.Applications(spec), func(c *corev1.Container) bool {
		return c.Lifecycle != nil && c.Lifecycle.PreStop != nil
	})
}

// proxiesOf names the routes and the load balancer that pass requests on to the Service.
func proxiesOf(f *facts) []string {
	var names []string
	for _, use := range f.uses() {
		if use.Role == kinds.Routes {
			names = append(names, use.Ref().String())
		}
	}
	if f.service.Spec.Type == corev1.ServiceTypeLoadBalancer {
		names = append(names, "the load balancer")
	}
	return slices.Compact(names)
}

// pinnedByGRPC finds gRPC behind a cluster IP. A service mesh balances each call, so it is left out.
func pinnedByGRPC(f *facts) []report.Finding {
	if len(f.servers) == 0 || f.Policies().MeshOf(f.servers[0]) != "" {
		return nil
	}
	pod := f.servers[0]
	port, found := lists.Find(f.service.Spec.Ports, func(port corev1.ServicePort) bool {
		target, _ := f.targetOn(pod, port)
		return f.readyOn(port) > 1 && traits.SpeaksGRPC(&pod.Spec, target, port)
	})
	if !found {
		return nil
	}
	return one(report.Finding{
		Code: report.ConnectionsPinned, Reason: report.ReasonGRPC, Severity: report.SeverityInfo, Objects: f.with(),
		Message: fmt.Sprintf("Port %s is for gRPC. A cluster IP balances connections, not calls, "+
			"so each client sends all its calls to one of the %d Pods.", servicePortText(port), f.readyOn(port)),
		Fix: advice("To spread the calls, use a headless Service with round_robin in the client, " +
			"or a proxy that balances HTTP/2 requests."),
	})
}

// pinnedByAffinity finds session affinity that sees the address of a proxy in place of the client's.
func pinnedByAffinity(f *facts) []report.Finding {
	spec := f.service.Spec
	if spec.SessionAffinity != corev1.ServiceAffinityClientIP || f.addresses.Ready() < 2 {
		return nil
	}
	var proxies []string
	if spec.ExternalTrafficPolicy != corev1.ServiceExternalTrafficPolicyLocal { // which keeps the client's address
		proxies = proxiesOf(f)
	}
	for _, caller := range f.Calls().Callers(snapshot.KeyOf(f.service)) {
		proxies = append(proxies, caller.Workload.Ref.String())
	}
	if len(proxies) == 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.ConnectionsPinned, Reason: report.ReasonSessionAffinity, Severity: report.SeverityInfo,
		Objects: f.with(), Facts: []report.Fact{findings.Fact("sessionAffinity", string(spec.SessionAffinity))},
		Message: fmt.Sprintf("Session affinity goes by the source address, and requests come through %s. "+
			"All users behind one proxy share one Pod. A proxy that connects to the Pods directly ignores it.",
			prose.Few(slices.Compact(proxies))),
		Fix: advice("Remove sessionAffinity. If users must stay on one Pod, use the proxy's cookie-based affinity."),
	})
}

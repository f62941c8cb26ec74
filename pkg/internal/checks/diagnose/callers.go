package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file has what package trace needs of a Checker in order to judge calls.

// Calls returns who calls whom in the snapshot.
func (d *Checker) Calls() *calls.Index { return calls.In(d.snap) }

// Zone returns the records of the cluster's DNS.
func (d *Checker) Zone() *dns.Zone {
	return once(d, "", func() *dns.Zone { return dns.NewZone(d.snap, "") })
}

// callersOf returns the workloads that name a Service. It reads ConfigMaps only if the Service fails.
func callersOf(f *facts, status report.Status) []report.Object {
	if status == report.StatusDown || status == report.StatusDegraded {
		f.Calls().WantCallersIn(f.service.Namespace)
		f.snap.HoldsSetting(snapshot.SettingHosts) // if not, a note says why no caller is shown
	}
	callers := f.Calls().Callers(snapshot.KeyOf(f.service))
	return slices.Compact(lists.Map(callers, func(caller calls.Caller) report.Object { return caller.Workload.Ref }))
}

// failingPod is a Pod that a finding is about, with what its log says.
type failingPod struct {
	pod   *corev1.Pod
	state podstate.State
}

// FailingPod returns the Pod whose log was read for a finding, and its state. It returns nil if there is none.
func (d *Checker) FailingPod(finding report.Finding) (*corev1.Pod, podstate.State) {
	for _, ref := range finding.Pods {
		if failing, found := d.failingPods[ref]; found && failing.state.Code == finding.Code {
			return failing.pod, failing.state
		}
	}
	return nil, podstate.State{}
}

// ServesNothing reports whether a Service has no Pod that could answer on a port. Zero stands for every port.
func (d *Checker) ServesNothing(key snapshot.Key, port int32) bool {
	service := d.snap.Service(key.Namespace, key.Name)
	if service == nil {
		return false
	}
	// Many Pods may wait for one Service.
	return once(d, fmt.Sprint("serves nothing ", key, port), func() bool {
		return servesNothing(d, resolve.Resolve(d.snap, service), port)
	})
}

func servesNothing(d *Checker, resolved *resolve.Service, number int32) bool {
	if resolved.IsExternal() || resolved.Basis == "" {
		return false
	}
	ready := resolved.Effective.Ready()
	port, named := lists.Find(resolved.Object.Spec.Ports, func(p corev1.ServicePort) bool { return p.Port == number })
	if named && !resolve.IsHeadless(resolved.Object) {
		ready = resolved.Effective.ReadyOn(port)
	}
	// A Service may publish Pods that are not ready, and a crash loop is ready for moments.
	fails := func(pod *corev1.Pod) bool {
		if snapshot.IsReady(pod) {
			return podstate.ReadyBetweenCrashes(d.snap, pod).Code != ""
		}
		return !podstate.Of(d.snap, pod).FailsOnReadinessAlone()
	}
	return ready == 0 || refusesAll(d, resolved, number) || len(resolved.Pods) > 0 && lists.Every(resolved.Pods, fails)
}

// refusesAll reports whether probing has shown that no ready Pod listens behind a port. Zero stands for every port.
func refusesAll(d *Checker, resolved *resolve.Service, number int32) bool {
	service := resolved.Object
	called := lists.Filter(service.Spec.Ports, func(p corev1.ServicePort) bool {
		return number == 0 || p.Port == number
	})
	return d.snap.Probing && len(called) > 0 && lists.Every(called, func(port corev1.ServicePort) bool {
		outcome := listener.Probe(d.snap, service.Namespace, port, resolved.Effective)
		return len(outcome.Refused) >= resolved.Effective.ReadyOn(port)
	})
}

// AddFindings adds findings about calls to the verdict on a Service. A finding that names a denied caller
// replaces the more general one that says that policy admits no Pod.
func (d *Checker) AddFindings(service *report.Service, found []report.Finding) {
	found = findings.ArrangeIn(d.snap, found, d.ignore)
	namesCaller := slices.ContainsFunc(found, func(f report.Finding) bool {
		return f.Code == report.PolicyDeniesIngress && findings.IsFault(f)
	})
	service.Findings = lists.Filter(service.Findings, func(f report.Finding) bool {
		return !namesCaller || f.Code != report.PolicyAdmitsNoPod
	})
	findings.AddTo(service, found)
}

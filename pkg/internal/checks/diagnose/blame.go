package diagnose

import (
	"fmt"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file finds the Service for want of which a Pod fails. It takes evidence:
// that a Pod's settings name a broken Service is not enough.

// awaited is a Service, down or missing, that a Pod waits for. The zero value is none.
type awaited struct {
	calls.Call
	// evidence says how that is known.
	evidence string
}

func (a awaited) exists() bool { return a.evidence != "" && !a.Missing }

func blame(f *facts, pod *corev1.Pod, state podstate.State) awaited {
	suspects := namedInLog(f, pod, state)
	if len(suspects) == 0 { // of several loops, only the log tells which one runs
		suspects = namedInLoop(f, pod, state)
	}
	for _, suspect := range suspects {
		isOwn := calls.Selects(f.snap, suspect.Service, pod.Namespace, pod.Labels)
		// Manifests may leave out a Service that is installed apart from them.
		if !isOwn && (suspect.Missing && !f.snap.IsUndeployed(pod) || failsOn(f.Checker, suspect.Call)) {
			return suspect
		}
	}
	return awaited{}
}

func namedInLog(f *facts, pod *corev1.Pod, state podstate.State) []awaited {
	complaint := calls.ComplaintIn(state.Account)
	var suspects []awaited
	for _, host := range complaint.Hosts {
		calls.WantServiceOf(f.snap, pod.Namespace, host)
		call, found := calls.Resolve(f.snap, pod.Namespace, host)
		// A name that resolves is some host's, even if it is no Service's.
		absent := call.Missing && (complaint.Unresolved || call.Qualified) && host.Name != pod.Name
		if found && (absent || !call.Missing) {
			suspects = append(suspects, awaited{call, "its log names it"})
		}
	}
	for _, address := range complaint.Addresses {
		if service := serviceWithIP(f, address.Addr()); service != nil {
			call := calls.Call{Service: snapshot.KeyOf(service), Port: int32(address.Port())}
			suspects = append(suspects, awaited{call, "its log names the cluster IP " + address.Addr().String()})
		}
	}
	for _, word := range lists.Filter(complaint.Words, f.hasService) {
		key := snapshot.Key{Kind: kinds.Service, Namespace: pod.Namespace, Name: word}
		suspects = append(suspects, awaited{calls.Call{Service: key}, "its log names it"})
	}
	return suspects
}

func namedInLoop(f *facts, pod *corev1.Pod, state podstate.State) []awaited {
	if !state.MayBeWaiting {
		return nil
	}
	var suspects []awaited
	for _, host := range calls.WaitedForBy(pod, state.Container) {
		calls.WantServiceOf(f.snap, pod.Namespace, host)
		if call, found := calls.Resolve(f.snap, pod.Namespace, host); found {
			suspects = append(suspects, awaited{call, "a loop in its command names it"})
		}
	}
	return suspects
}

// serviceWithIP looks in other namespaces only for an address that is near the cluster IPs that are known.
func serviceWithIP(f *facts, address netip.Addr) *corev1.Service {
	index := once(f.Checker, "", func() clusterIPs { return indexClusterIPs(f.snap) })
	service := index.services[address]
	if service == nil && index.networks[networkOf(address)] {
		f.snap.Want(snapshot.In(kinds.Service, ""))
	}
	return service
}

type clusterIPs struct {
	services map[netip.Addr]*corev1.Service
	networks map[netip.Prefix]bool
}

func indexClusterIPs(snap *snapshot.Snapshot) clusterIPs {
	index := clusterIPs{map[netip.Addr]*corev1.Service{}, map[netip.Prefix]bool{}}
	for _, service := range snapshot.List[*corev1.Service](snap, kinds.Service, "") {
		for _, text := range append([]string{service.Spec.ClusterIP}, service.Spec.ClusterIPs...) {
			if address, err := netip.ParseAddr(text); err == nil {
				index.services[address] = service
				index.networks[networkOf(address)] = true
			}
		}
	}
	return index
}

// networkOf returns the widest range that the API server hands out cluster IPs from.
func networkOf(address netip.Addr) netip.Prefix {
	const hostBits = 20
	network, _ := address.Prefix(address.BitLen() - hostBits)
	return network
}

// failsOn reports whether a Service has nothing to answer a call.
func failsOn(d *Checker, call calls.Call) bool {
	service := snapshot.Get[*corev1.Service](d.snap, kinds.Service, call.Service.Namespace, call.Service.Name)
	if service == nil {
		return false
	}
	// Many Pods may wait for one Service.
	type unanswered bool
	return bool(once(d, fmt.Sprint(call.Service, call.Port), func() unanswered {
		return unanswered(isUnanswered(d, resolve.Resolve(d.snap, service), call.Port))
	}))
}

func isUnanswered(d *Checker, resolved *resolve.Service, number int32) bool {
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
			return podstate.Relapsing(d.snap, pod).Code != ""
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

// explain puts what the Pod waits for into its finding. Follow adds the root's fix.
func (a awaited) explain(f *facts, finding *report.Finding) {
	if a.evidence == "" {
		return
	}
	finding.CausedBy = &report.Object{
		APIVersion: "v1", Kind: kinds.Service.Kind, Namespace: a.Service.Namespace, Name: a.Service.Name,
	}
	name := a.Service.Namespace + "/" + a.Service.Name
	condition := "is down"
	finding.Fix.Summary = "Fix Service " + name + " first."
	if a.Missing {
		condition = "does not exist"
		finding.Fix.Summary = adviceOnMissing(f, a.Service)
	}
	finding.Message += fmt.Sprintf(" It waits for Service %s, which %s.", name, condition)
	finding.Facts = append(finding.Facts, findings.Fact("waits for", a.Service.Name+"; "+a.evidence))
}

func adviceOnMissing(f *facts, key snapshot.Key) string {
	neighbours := snapshot.Names(snapshot.List[*corev1.Service](f.snap, kinds.Service, key.Namespace))
	neighbours = lists.Filter(neighbours, func(name string) bool { return name != f.service.Name })
	meant := spelling.Nearest(key.Name, neighbours)
	f.snap.Want(snapshot.Scope{Kind: kinds.Service, Name: key.Name})
	for _, namespace := range f.snap.NamespacesWith(kinds.Service) {
		if snapshot.Get[*corev1.Service](f.snap, kinds.Service, namespace, key.Name) != nil {
			meant = append(meant, key.Name+"."+namespace)
		}
	}
	create := fmt.Sprintf("Service %s in namespace %s", key.Name, key.Namespace)
	if len(meant) == 0 {
		return "Create " + create + ", or correct the name in the Pod's settings."
	}
	const shown = 3
	meant = lists.First(meant, shown)
	return fmt.Sprintf("If it means %s, which %s, correct the name in the Pod's settings. Otherwise create %s.",
		strings.Join(meant, " or "), prose.Agree(len(meant), "exists", "exist"), create)
}

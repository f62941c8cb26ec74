package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// facts are what is known of one Service. gather works them out before any
// check runs, and checks only read them.
type facts struct {
	*Checker
	service   *corev1.Service
	namespace *snapshot.Namespace
	owned     *eck.OwnedService // nil unless ECK made the Service
	// match says what the Service was meant to reach.
	match nearmiss.Service

	// endpoints are the prediction, what was published, and how they compare.
	endpoints *resolve.Service
	// addresses are those that carry traffic.
	addresses resolve.Addresses
	// listeners are what probing found on each port. Without probing there are none.
	listeners []listener.Outcome
	// emptyPorts have no ready address. hasEmptyPort is true if there is such a
	// port, or if a Service without ports has no ready address.
	emptyPorts   []corev1.ServicePort
	hasEmptyPort bool

	// pods are all that the selector matches, and servers those that are meant to answer.
	pods, servers []*corev1.Pod
	// states holds the selected Pods that do not serve.
	states map[*corev1.Pod]podstate.State
	// workloads are those whose Pods are selected, or would be. Each has its Pod template.
	workloads []*snapshot.Workload

	// unmatched is true if the selector finds no Pod that could ever serve. Then
	// neighbors are the workloads that it may have meant.
	unmatched bool
	neighbors nearmiss.Neighbors
	// idle is true if the Service is empty on purpose.
	idle bool
	// doubt says why the Service may get Pods that the manifests do not show.
	doubt doubt
}

func (d *Checker) gather(resolved *resolve.Service) *facts {
	service := resolved.Object
	namespace := d.snap.Namespace(service.Namespace)
	f := &facts{
		Checker:   d,
		service:   service,
		namespace: namespace,
		owned:     eck.Owned(service),
		match:     nearmiss.For(service, namespace),
		endpoints: resolved,
		pods:      resolved.Pods,
	}
	if resolved.IsExternal() {
		return f
	}
	f.addresses = resolved.Effective
	f.listeners = probePorts(f)
	f.emptyPorts = lists.Filter(service.Spec.Ports, func(port corev1.ServicePort) bool { return f.readyOn(port) == 0 })
	f.hasEmptyPort = len(f.emptyPorts) > 0 || f.addresses.Ready() == 0
	f.doubt = doubtAboutMesh(f)
	if !resolved.PodsRead {
		f.idle = onlyNamesPods(f)
		return f
	}
	f.servers = serversAmong(f.pods)
	f.states = podStates(f)
	f.workloads = workloadsOf(f)
	f.idle = isIdleAtZero(f)
	f.unmatched = isUnmatched(f)
	if f.unmatched {
		f.neighbors = f.findNeighbors()
		f.doubt = doubtAbout(f)
	}
	return f
}

func (f *facts) findNeighbors() nearmiss.Neighbors {
	index := once(f.Checker, f.namespace.Name, func() *nearmiss.Index { return nearmiss.NewIndex(f.namespace) })
	return f.match.Neighbors(index)
}

// readyOn counts the backends that are ready on a port.
func (f *facts) readyOn(port corev1.ServicePort) int {
	if resolve.IsHeadless(f.service) && !f.endpoints.HasSelector() {
		return f.addresses.Ready() // clients connect to the addresses directly, so port names do not matter
	}
	return f.addresses.ReadyOn(port) - len(f.refusedOn(port))
}

// isDown reports whether no port has a ready address.
func (f *facts) isDown() bool {
	return f.hasEmptyPort && len(f.emptyPorts) == len(f.service.Spec.Ports)
}

// receiving returns the selected Pods that get traffic now.
func (f *facts) receiving() []*corev1.Pod {
	ready := f.addresses.Receiving(f.service)
	return lists.Filter(f.pods, func(pod *corev1.Pod) bool { return ready[pod.Name] })
}

// targetOn returns the number that a port of the Service leads to on a Pod.
func (f *facts) targetOn(pod *corev1.Pod, port corev1.ServicePort) (number int32, resolves bool) {
	return resolve.TargetOn(&pod.Spec, port, f.endpoints.Rules.ProxySeesSidecars())
}

func (f *facts) resolves(pod *corev1.Pod, port corev1.ServicePort) bool {
	_, resolves := f.targetOn(pod, port)
	return resolves
}

// hasService reports whether the namespace has a Service of a name.
func (f *facts) hasService(name string) bool {
	return f.snap.Service(f.service.Namespace, name) != nil
}

func (f *facts) ref() report.Object { return snapshot.Ref(f.service) }

// with returns the Service and other objects, for a finding.
func (f *facts) with(others ...report.Object) []report.Object {
	return append([]report.Object{f.ref()}, others...)
}

// aboutService returns copies of findings that list the Service among their objects.
func (f *facts) aboutService(found []report.Finding) []report.Finding {
	return lists.Map(found, func(finding report.Finding) report.Finding {
		finding.Objects = f.with(finding.Objects...)
		return finding
	})
}

// serversAmong leaves out terminating and finished Pods, and those of a Job unless there are no others.
func serversAmong(pods []*corev1.Pod) []*corev1.Pod {
	active := lists.Filter(pods, snapshot.IsActive)
	servers := lists.Filter(active, func(pod *corev1.Pod) bool { return !isJobPod(pod) })
	if len(servers) > 0 {
		return servers
	}
	return active
}

func isJobPod(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && (owner.Kind == kinds.Job.Kind || owner.Kind == kinds.CronJob.Kind)
}

// workloadsOf returns the workloads whose Pods the Service selects. Jobs count only if there is nothing else.
func workloadsOf(f *facts) []*snapshot.Workload {
	all := f.namespace.WorkloadsOf(f.pods)
	for _, kind := range kinds.Workloads {
		isOfKind := func(w *snapshot.Workload) bool { return w.Ref.Kind == kind.Kind && !w.IsBatch() }
		if slices.ContainsFunc(all, isOfKind) {
			f.snap.Want(snapshot.In(kind, f.service.Namespace))
		}
	}
	seen := map[*snapshot.Workload]bool{}
	for _, w := range all {
		seen[w] = true
	}
	for _, w := range f.namespace.TemplatesMatching(f.service.Spec.Selector) {
		if !seen[w] {
			all = append(all, w)
		}
	}
	lasting := lists.Filter(all, func(w *snapshot.Workload) bool { return !w.IsBatch() })
	if len(lasting) > 0 {
		all = lasting
	}
	return lists.Filter(all, func(w *snapshot.Workload) bool { return w.Template != nil })
}

func isUnmatched(f *facts) bool {
	isFinishedJob := func(pod *corev1.Pod) bool { return isJobPod(pod) && snapshot.IsFinished(pod) }
	if !lists.Every(f.pods, isFinishedJob) {
		return false
	}
	// The selector did match the Pods that the endpoints list, so it may be the dump that is incomplete.
	if len(f.endpoints.PodsMissingFromFiles(f.snap)) > 0 {
		return false
	}
	f.snap.WantWorkloads(f.service.Namespace) // if a kind cannot be read, the search goes on without it
	// If a workload without Pods would match, the selector is right and the Pods are missing.
	return !slices.ContainsFunc(f.workloads, func(w *snapshot.Workload) bool {
		return !w.IsBatch() && !slices.ContainsFunc(w.Pods, snapshot.IsActive)
	})
}

func ownerOf(object snapshot.Object) *metav1.OwnerReference {
	controller := metav1.GetControllerOfNoCopy(object)
	if controller != nil || len(object.GetOwnerReferences()) == 0 {
		return controller
	}
	return &object.GetOwnerReferences()[0]
}

package subjects

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/checks/nearmiss"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Services returns the Services that a subject uses, and those that select it. It also returns those that were
// meant to select it and select nothing. A Service may appear more than once.
func Services(snap *snapshot.Snapshot, subject Subject) []*corev1.Service {
	found := usedBy(snap, subject.Object)
	if subject.Ref.Namespace == "" {
		return found
	}
	governing := ""
	if set, ok := subject.Object.(*appsv1.StatefulSet); ok {
		governing = set.Spec.ServiceName
	}
	for _, service := range servicesInNamespaceOf(snap, subject) {
		isItsOwn := subject.Ref.Kind == kinds.Endpoints.Kind && service.Name == subject.Ref.Name
		if isItsOwn || service.Name == governing || isMadeFor(service, subject) {
			found = append(found, service)
		}
	}
	found = append(found, Selecting(snap, subject)...)
	for _, miss := range NearMisses(snap, subject) {
		if miss.Empty {
			found = append(found, miss.Service)
		}
	}
	return found
}

func servicesInNamespaceOf(snap *snapshot.Snapshot, subject Subject) []*corev1.Service {
	return snapshot.List[*corev1.Service](snap, kinds.Service, subject.Ref.Namespace)
}

func isMadeFor(service *corev1.Service, subject Subject) bool {
	owned := eck.Owned(service)
	return owned != nil && owned.Owner.Product.Name() == subject.Ref.Kind && owned.Owner.Name == subject.Ref.Name
}

// Selecting returns the Services that lead to a subject's Pods, or would once it has some.
func Selecting(snap *snapshot.Snapshot, subject Subject) []*corev1.Service {
	if !subject.RunsPods() {
		return nil
	}
	return lists.Filter(servicesInNamespaceOf(snap, subject), func(service *corev1.Service) bool {
		selector := service.Spec.Selector
		switch {
		case service.Spec.Type == corev1.ServiceTypeExternalName:
			return false
		case len(selector) == 0:
			return listsAny(snap, service, subject.Pods)
		}
		hasLabels := func(pod *corev1.Pod) bool { return snapshot.Matches(selector, pod.Labels) }
		givesLabels := func(w *snapshot.Workload) bool { return snapshot.Matches(selector, w.TemplateLabels()) }
		return slices.ContainsFunc(subject.Pods, hasLabels) || slices.ContainsFunc(subject.Workloads, givesLabels)
	})
}

// listsAny reports whether the hand-written endpoints of a Service have the address of one of the Pods.
func listsAny(snap *snapshot.Snapshot, service *corev1.Service, pods []*corev1.Pod) bool {
	written := slices.Concat(
		resolve.FromEndpoints(snapshot.Get[*corev1.Endpoints](snap, kinds.Endpoints, service.Namespace, service.Name)),
		resolve.FromSlices(snap.Namespace(service.Namespace).SlicesOf(service.Name)))
	return slices.ContainsFunc(written, func(address resolve.Address) bool {
		return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
			return address.Pod == pod.Name || !pod.Spec.HostNetwork && slices.Contains(resolve.PodIPs(pod), address.IP)
		})
	})
}

// usedBy returns the Services of any namespace that a route, a Gateway, a webhook or a monitor leads to.
func usedBy(snap *snapshot.Snapshot, object snapshot.Object) []*corev1.Service {
	if object == nil {
		return nil
	}
	if snapshot.KindOf(object) == kinds.ServiceMonitor {
		return consumers.New(snap, kubectl.Writer{}).ServicesOfMonitor(object)
	}
	var found []*corev1.Service
	for _, user := range append(RoutesOf(snap, object), object) {
		for _, use := range snap.UsesIn(user) {
			key := use.Service()
			snap.Need(snapshot.In(kinds.Service, key.Namespace))
			if service := snap.Service(key.Namespace, key.Name); service != nil {
				found = append(found, service)
			}
		}
	}
	return found
}

// RoutesOf returns the routes that ask to attach to a Gateway. Any other object has none.
func RoutesOf(snap *snapshot.Snapshot, gateway snapshot.Object) []snapshot.Object {
	if gateway == nil || snapshot.KindOf(gateway) != kinds.Gateway {
		return nil
	}
	index := routes.New(snap)
	isGateway := func(parent routes.Parent) bool { return parent.Gateway != nil && parent.Gateway.Object == gateway }
	var attaching []snapshot.Object
	for _, kind := range kinds.GatewayRoutes {
		if !snap.Want(snapshot.In(kind, "")) {
			snap.Want(snapshot.In(kind, gateway.GetNamespace()))
		}
		for _, route := range snapshot.List[snapshot.Object](snap, kind, "") {
			if slices.ContainsFunc(index.ParentsOf(route), isGateway) {
				attaching = append(attaching, route)
			}
		}
	}
	return attaching
}

// MainService returns the Service by which clients reach a subject, or nil. That is the HTTP Service
// of an ECK resource, and otherwise the first one that has a cluster IP.
func MainService(snap *snapshot.Snapshot, subject Subject) *corev1.Service {
	all := Services(snap, subject)
	forHTTP, _ := lists.Find(all, func(service *corev1.Service) bool {
		return isMadeFor(service, subject) && service.Name == eck.Owned(service).Owner.HTTPService()
	})
	withIP, _ := lists.Find(all, func(service *corev1.Service) bool { return !resolve.IsHeadless(service) })
	return cmp.Or(forHTTP, withIP, cmp.Or(all...))
}

// NearMiss is a Service that does not select a subject, and may have been meant to.
type NearMiss struct {
	Service *corev1.Service
	// Labels are those of the subject's Pods.
	Labels map[string]string
	// Empty is true if it selects nothing else either.
	Empty bool
}

// NearMisses returns the Services that nearly select a subject, the empty ones first. A Service that selects
// other Pods may have been switched on purpose. So it counts only if it has the workload's name, or if only one
// label differs.
func NearMisses(snap *snapshot.Snapshot, subject Subject) []NearMiss {
	if !subject.RunsPods() {
		return nil
	}
	namespace := snap.Namespace(subject.Ref.Namespace)
	own := slices.Concat(subject.Workloads, namespace.WorkloadsOf(subject.Pods))
	isOwn := func(miss nearmiss.NearMiss) bool { return slices.Contains(own, miss.Workload) }
	selecting := Selecting(snap, subject)
	index := nearmiss.NewIndex(namespace)
	var empty, others []NearMiss
	for _, service := range servicesInNamespaceOf(snap, subject) {
		selector := service.Spec.Selector
		hasSelector := len(selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName
		if !hasSelector || slices.Contains(selecting, service) {
			continue
		}
		selects := len(namespace.PodsMatching(selector)) > 0 || len(namespace.TemplatesMatching(selector)) > 0
		if selects && len(selecting) > 0 {
			continue
		}
		around := nearmiss.For(service, namespace).Neighbors(index)
		miss, near := lists.Find(around.Closest(), isOwn)
		hasSameName := around.SameName != nil && slices.Contains(own, around.SameName.Workload)
		found := NearMiss{Service: service, Labels: labelsOf(subject), Empty: !selects}
		switch {
		case !selects && (near || hasSameName):
			empty = append(empty, found)
		case hasSameName, near && len(miss.Gaps) == 1 && len(selector) > 1:
			others = append(others, found)
		}
	}
	return append(empty, others...)
}

func labelsOf(subject Subject) map[string]string {
	if len(subject.Pods) > 0 {
		return subject.Pods[0].Labels
	}
	return subject.Workloads[0].TemplateLabels()
}

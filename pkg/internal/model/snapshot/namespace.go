package snapshot

import (
	"slices"
	"sync"
	"time"

	"kubectl-es-services/pkg/internal/model/kinds"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
)

// Namespace is the objects of one namespace. Its indexes are built on first use.
type Namespace struct {
	Name string
	Pods []*corev1.Pod

	snapshot  *Snapshot
	podIndex  *labelIndex[*corev1.Pod]
	slices    map[string][]*discoveryv1.EndpointSlice
	events    map[subject][]*corev1.Event
	selecting map[*corev1.Pod][]*corev1.Service
	workloads *workloadIndex
	services  *ServiceIndex
}

type subject struct{ kind, name string }

// Namespace returns a namespace, which may be empty.
func (s *Snapshot) Namespace(name string) *Namespace {
	if s.namespaces[name] == nil {
		s.namespaces[name] = &Namespace{Name: name, Pods: List[*corev1.Pod](s, kinds.Pod, name), snapshot: s}
	}
	return s.namespaces[name]
}

// IndexAll builds on all cores the indexes that a report on every Service needs. Each of them only reads
// the objects, and asks for nothing, so this changes no answer.
func (s *Snapshot) IndexAll() {
	var building sync.WaitGroup
	building.Go(s.indexUses)
	for _, name := range s.NamespacesWith(kinds.Service) {
		namespace := s.Namespace(name)
		building.Go(func() {
			namespace.owners()
			namespace.podsByLabel()
			namespace.SlicesOf("")
		})
	}
	building.Wait()
}

// PodsMatching returns the Pods that a Service's selector matches, sorted by name.
// The empty namespace searches all of them.
func (n *Namespace) PodsMatching(selector map[string]string) []*corev1.Pod {
	return n.podsByLabel().matching(selector)
}

// HasPodMatching reports whether a selector matches any Pod that passes a test.
// It stops at the first, so it is for a selector that may match most Pods.
func (n *Namespace) HasPodMatching(selector map[string]string, test func(*corev1.Pod) bool) bool {
	return slices.ContainsFunc(n.podsByLabel().candidates(selector), func(i int32) bool {
		return Matches(selector, n.Pods[i].Labels) && test(n.Pods[i])
	})
}

func (n *Namespace) podsByLabel() *labelIndex[*corev1.Pod] {
	if n.podIndex == nil {
		n.podIndex = newLabelIndex(n.Pods, (*corev1.Pod).GetLabels)
	}
	return n.podIndex
}

// ServicesSelecting returns the Services whose selector matches a Pod.
func (n *Namespace) ServicesSelecting(pod *corev1.Pod) []*corev1.Service {
	if n.selecting == nil {
		n.selecting = map[*corev1.Pod][]*corev1.Service{}
		for _, service := range List[*corev1.Service](n.snapshot, kinds.Service, n.Name) {
			for _, selected := range n.PodsMatching(service.Spec.Selector) {
				n.selecting[selected] = append(n.selecting[selected], service)
			}
		}
	}
	return n.selecting[pod]
}

// SlicesOf returns the EndpointSlices that are labelled for a Service.
func (n *Namespace) SlicesOf(service string) []*discoveryv1.EndpointSlice {
	if n.slices == nil {
		n.slices = map[string][]*discoveryv1.EndpointSlice{}
		for _, slice := range List[*discoveryv1.EndpointSlice](n.snapshot, kinds.EndpointSlice, n.Name) {
			name := slice.Labels[discoveryv1.LabelServiceName]
			n.slices[name] = append(n.slices[name], slice)
		}
	}
	return n.slices[service]
}

// EventsOf returns the Events of an object, newest first. Those of an earlier
// object with the same name are left out.
func (n *Namespace) EventsOf(object Object) []*corev1.Event {
	n.snapshot.Need(In(kinds.Event, n.Name))
	if n.events == nil {
		n.events = map[subject][]*corev1.Event{}
		all := List[*corev1.Event](n.snapshot, kinds.Event, n.Name)
		slices.SortStableFunc(all, func(a, b *corev1.Event) int { return EventTime(b).Compare(EventTime(a)) })
		for _, event := range all {
			about := subject{event.InvolvedObject.Kind, event.InvolvedObject.Name}
			n.events[about] = append(n.events[about], event)
		}
	}
	return slices.DeleteFunc(slices.Clone(n.events[subject{KindOf(object).Kind, object.GetName()}]),
		func(event *corev1.Event) bool { return event.InvolvedObject.UID != object.GetUID() })
}

// EventTime returns when an Event was last seen.
func EventTime(event *corev1.Event) time.Time {
	switch {
	case event.Series != nil:
		return event.Series.LastObservedTime.Time
	case !event.LastTimestamp.IsZero():
		return event.LastTimestamp.Time
	case !event.EventTime.IsZero():
		return event.EventTime.Time
	}
	return event.CreationTimestamp.Time
}

// Package subjects finds the Services that belong to an object that the user named,
// such as a Deployment, an Ingress or an ECK resource.
package subjects

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Subject is an object that was named.
type Subject struct {
	Ref report.Object
	// Object is nil for a workload or a resource that is known only from its Pods.
	Object snapshot.Object
	// Pods are the subject itself or its Pods. Workloads are what creates those Pods.
	Pods      []*corev1.Pod
	Workloads []*snapshot.Workload
}

// RunsPods is false of a route, a webhook and their like.
func (s Subject) RunsPods() bool { return len(s.Pods) > 0 || len(s.Workloads) > 0 }

// Scopes returns what must have been read before a name can be called absent.
func Scopes(name targets.Object, namespace string) []snapshot.Scope {
	return lists.Map(name.Kinds, func(kind kinds.Kind) snapshot.Scope {
		switch {
		case kind == targets.Rollout:
			return snapshot.In(kinds.ReplicaSet, namespace)
		case kinds.IsClusterScoped(kind):
			return snapshot.In(kind, "")
		}
		return snapshot.In(kind, namespace)
	})
}

// Find returns what has a name in a namespace, or in any if that is empty.
func Find(snap *snapshot.Snapshot, namespace string, name targets.Object) []Subject {
	for _, scope := range Scopes(name, namespace) {
		snap.Want(scope)
	}
	var found []Subject
	for _, kind := range name.Kinds {
		if kind == kinds.CronJob { // its Pods show only their Job
			snap.Want(snapshot.In(kinds.Job, namespace))
		}
		for _, searched := range namespacesToSearch(snap, kind, namespace) {
			if subject, exists := findIn(snap, snapshot.Key{Kind: kind, Namespace: searched, Name: name.Name}); exists {
				found = append(found, subject)
			}
		}
	}
	return found
}

// namespacesToSearch returns the namespaces in which to look for a kind.
func namespacesToSearch(snap *snapshot.Snapshot, kind kinds.Kind, namespace string) []string {
	switch {
	case kinds.IsClusterScoped(kind):
		return []string{""}
	case namespace != "":
		return []string{namespace}
	}
	return snap.NamespacesWith(kind, kinds.Pod)
}

func findIn(snap *snapshot.Snapshot, key snapshot.Key) (subject Subject, exists bool) {
	subject.Ref = report.Object{Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name}
	subject.Object = snapshot.Get[snapshot.Object](snap, key.Kind, key.Namespace, key.Name)
	if subject.Object != nil {
		subject.Ref = snapshot.Ref(subject.Object)
	}
	namespace := snap.Namespace(key.Namespace)
	switch product := eck.ProductOf(key.Kind); {
	case product != nil:
		subject.Pods = namespace.PodsMatching(eck.ID{Product: product, Name: key.Name}.Selector())
		subject.Workloads = namespace.WorkloadsOf(subject.Pods)
	case key.Kind == kinds.Pod && subject.Object != nil:
		subject.Pods = []*corev1.Pod{snapshot.Get[*corev1.Pod](snap, kinds.Pod, key.Namespace, key.Name)}
	case key.Kind == targets.Rollout || slices.Contains(kinds.Workloads, key.Kind):
		subject.addWorkload(namespace)
	}
	// Pods may outlive their owner. So they count only if the owner is not known to be gone.
	unseen := key.Kind == targets.Rollout || !snap.IsAbsent(key)
	return subject, subject.Object != nil || unseen && subject.RunsPods()
}

func (s *Subject) addWorkload(namespace *snapshot.Namespace) {
	isOwned := func(object snapshot.Object) bool {
		owner := metav1.GetControllerOfNoCopy(object)
		return owner != nil && owner.Kind == s.Ref.Kind && owner.Name == s.Ref.Name
	}
	workload := namespace.Workload(s.Ref.Kind, s.Ref.Name)
	if workload == nil || workload.Ref.Kind != s.Ref.Kind { // a ReplicaSet, which is folded into its owner
		s.Pods = lists.Filter(namespace.Pods, func(pod *corev1.Pod) bool { return isOwned(pod) })
		if own := snapshot.AsWorkload(s.Object); own != nil {
			own.Pods = s.Pods
			s.Workloads = []*snapshot.Workload{own}
		}
		return
	}
	s.Ref = workload.Ref
	s.Workloads = []*snapshot.Workload{workload}
	s.Pods = workload.Pods
	for _, job := range namespace.Workloads() {
		if job.Object != nil && isOwned(job.Object) {
			s.Pods = slices.Concat(s.Pods, job.Pods)
		}
	}
}

// Existing returns the names that a kind has in a namespace, or in all, as far as was read.
func Existing(snap *snapshot.Snapshot, namespace string, meant []kinds.Kind) []string {
	var names []string
	for _, kind := range meant {
		for _, searched := range namespacesToSearch(snap, kind, namespace) {
			for _, object := range snapshot.List[snapshot.Object](snap, kind, searched) {
				if !snap.StandIns[snapshot.KeyOf(object)] || kind == kinds.Service {
					names = append(names, object.GetName())
				}
			}
			for _, workload := range snap.Namespace(searched).Workloads() {
				if workload.Ref.Kind == kind.Kind && kind != kinds.Pod {
					names = append(names, workload.Ref.Name)
				}
			}
		}
	}
	return lists.Distinct(names)
}

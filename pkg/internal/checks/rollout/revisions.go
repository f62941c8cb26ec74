// Package rollout follows a workload from one revision to the next: how far it has come,
// why it will not end, what it changed, and how to go back.
package rollout

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// revision is one Pod template of a workload, and the active Pods that were made from it.
type revision struct {
	// number is 0 for a revision that is known only from its Pods. One of those then stands in for the template.
	number   int
	hash     string
	created  time.Time
	template *corev1.PodTemplateSpec
	pods     []*corev1.Pod
}

// hashOf returns the label by which a Pod names its revision.
func hashOf(labels map[string]string) string {
	return cmp.Or(labels[appsv1.DefaultDeploymentUniqueLabelKey], labels[appsv1.ControllerRevisionHashLabelKey])
}

// numberOf returns the revision of a Deployment or of its ReplicaSet, or 0.
func numberOf(object snapshot.Object) int {
	number, _ := strconv.Atoi(object.GetAnnotations()["deployment.kubernetes.io/revision"])
	return number
}

func activePods(w *snapshot.Workload) []*corev1.Pod { return lists.Filter(w.Pods, snapshot.IsActive) }

// revisionsOf returns the revisions of a workload, newest first.
func revisionsOf(snap *snapshot.Snapshot, w *snapshot.Workload) []revision {
	byHash := map[string][]*corev1.Pod{}
	for _, pod := range activePods(w) {
		byHash[hashOf(pod.Labels)] = append(byHash[hashOf(pod.Labels)], pod)
	}
	revisions := storedRevisions(snap, w)
	for i := range revisions {
		revisions[i].pods = byHash[revisions[i].hash]
	}
	slices.SortFunc(revisions, func(a, b revision) int { return b.number - a.number })

	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		// Each kind is read by itself, so the ReplicaSets can be behind their Deployment.
		if len(revisions) > 0 && revisions[0].number < numberOf(object) {
			return nil
		}
	case *appsv1.StatefulSet:
		if len(revisions) == 0 || revisions[0].hash != object.Status.UpdateRevision {
			return revisionsOfPods(byHash, object.Status.UpdateRevision)
		}
	case *appsv1.DaemonSet:
		if len(revisions) == 0 && len(w.Pods) > 0 {
			return revisionsOfPods(byHash, hashOf(w.YoungestPod().Labels))
		}
	}
	return revisions
}

// newestStored returns the newest revision, if the workload's own history says which that is.
func newestStored(snap *snapshot.Snapshot, w *snapshot.Workload) (newest revision, known bool) {
	if revisions := revisionsOf(snap, w); len(revisions) > 0 && revisions[0].number > 0 {
		return revisions[0], true
	}
	return revision{}, false
}

// storedRevisions returns the history that the workload's controller keeps.
func storedRevisions(snap *snapshot.Snapshot, w *snapshot.Workload) []revision {
	var revisions []revision
	switch w.Object.(type) {
	case *appsv1.Deployment:
		if numberOf(w.Object) != 1 {
			snap.Want(snapshot.In(kinds.ReplicaSet, w.Ref.Namespace))
		}
		for _, object := range w.ReplicaSets {
			if set, ok := object.(*appsv1.ReplicaSet); ok && numberOf(set) > 0 {
				revisions = append(revisions, revision{
					number: numberOf(set), hash: hashOf(set.Spec.Template.Labels),
					created: set.CreationTimestamp.Time, template: &set.Spec.Template,
				})
			}
		}
	case *appsv1.StatefulSet, *appsv1.DaemonSet:
		if w.Object.GetGeneration() != 1 {
			snap.Prefetch(snapshot.In(kinds.ControllerRevision, w.Ref.Namespace))
		}
		key := ownerKey{w.Ref.Namespace, w.Ref.Kind, w.Ref.Name}
		for _, stored := range snapshot.Once(snap, indexRevisions)[key] {
			if template := snapshot.TemplateOfRevision(stored); template != nil {
				revisions = append(revisions, revision{
					// The Pods of a DaemonSet repeat this label. Those of a StatefulSet have the name.
					hash:   cmp.Or(stored.Labels[appsv1.ControllerRevisionHashLabelKey], stored.Name),
					number: int(stored.Revision), created: stored.CreationTimestamp.Time, template: template,
				})
			}
		}
	}
	return revisions
}

type ownerKey struct{ namespace, kind, name string }

func indexRevisions(snap *snapshot.Snapshot) map[ownerKey][]*appsv1.ControllerRevision {
	byOwner := map[ownerKey][]*appsv1.ControllerRevision{}
	for _, stored := range snapshot.List[*appsv1.ControllerRevision](snap, kinds.ControllerRevision, "") {
		if controller := metav1.GetControllerOfNoCopy(stored); controller != nil {
			key := ownerKey{stored.Namespace, controller.Kind, controller.Name}
			byOwner[key] = append(byOwner[key], stored)
		}
	}
	return byOwner
}

// revisionsOfPods works out the revisions from the Pods alone. It needs exactly two, because the order of more
// is not known.
func revisionsOfPods(byHash map[string][]*corev1.Pod, newest string) []revision {
	if len(byHash) != 2 || newest == "" || len(byHash[newest]) == 0 {
		return nil
	}
	revisions := make([]revision, 2)
	for hash, pods := range byHash {
		place := 1
		if hash == newest {
			place = 0
		}
		template := &corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pods[0].Labels}, Spec: pods[0].Spec}
		revisions[place] = revision{hash: hash, template: template, pods: pods}
	}
	return revisions
}

package podstate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// Rollout is a workload's newest revision, of which no Pod serves, beside an earlier one.
type Rollout struct {
	// Earlier is the number of the revision to go back to, if that is known.
	Earlier string
	// StillReady counts the ready Pods of that revision.
	StillReady int
	Changes    []string
	Paused     bool
	// IsOneWay is true if going back would downgrade Elasticsearch or Kibana.
	IsOneWay bool

	hash  string
	began time.Time
}

// revision is the Pods of one template.
type revision struct {
	number int
	hash   string
	// made is when its ReplicaSet was.
	made time.Time
	spec *corev1.PodSpec
	pods []*corev1.Pod
	// restartedAt tells a revision that is the one before, started anew.
	restartedAt string
}

func (r revision) isRestartOf(other revision) bool {
	return r.restartedAt != other.restartedAt && len(changes(other.spec, r.spec)) == 0
}

func hashOf(labels map[string]string) string {
	return cmp.Or(labels[appsv1.DefaultDeploymentUniqueLabelKey], labels[appsv1.ControllerRevisionHashLabelKey])
}

// FailedRollout returns nil unless a workload's trouble can be laid to its newest revision.
func FailedRollout(snap *snapshot.Snapshot, w *snapshot.Workload) *Rollout {
	revisions := revisionsOf(snap, w)
	if len(revisions) < 2 {
		return nil
	}
	serves := func(pod *corev1.Pod) bool { return snapshot.IsReady(pod) && Relapsing(snap, pod).Code == "" }
	newest, older := revisions[0], revisions[1:]
	if slices.ContainsFunc(newest.pods, serves) {
		return nil
	}
	changed := newest
	earlier, found := lists.Find(older, func(r revision) bool { return slices.ContainsFunc(r.pods, serves) })
	if !found {
		// Pods that crash after they got ready, or the strategy Recreate, leave none of the old ones.
		// Old Pods that are there and fail show that the rollout is not the cause.
		if slices.ContainsFunc(older, func(r revision) bool { return len(r.pods) > 0 }) {
			return nil
		}
		// Going back over a restart alone would bring the same template again.
		for len(older) > 0 && changed.isRestartOf(older[0]) {
			changed, older = older[0], older[1:]
		}
		if len(older) == 0 {
			return nil
		}
		earlier = older[0]
	}
	rollout := &Rollout{
		StillReady: len(lists.Filter(earlier.pods, serves)), hash: newest.hash, began: changed.made,
		Changes: changes(earlier.spec, newest.spec), IsOneWay: changesStackImage(earlier.spec, newest.spec),
	}
	if len(rollout.Changes) == 0 {
		rollout.Changes = []string{"not the images, ports or probes; perhaps the command, the environment or a volume"}
	}
	if earlier.number > 0 {
		rollout.Earlier = strconv.Itoa(earlier.number)
	}
	if deployment, ok := w.Object.(*appsv1.Deployment); ok {
		rollout.Paused = deployment.Spec.Paused
	}
	return rollout
}

// Brought reports whether a Pod's fault, which began at a time, came with the rollout.
func (r *Rollout) Brought(pod *corev1.Pod, since time.Time) bool {
	const soonAfter = 10 * time.Minute
	cameWithIt := !r.began.IsZero() && !since.IsZero() && since.Sub(r.began) < soonAfter
	return hashOf(pod.Labels) == r.hash && (r.StillReady > 0 || cameWithIt)
}

// Summary says why the rollout is suspected.
func (r *Rollout) Summary() string {
	earlier := "the revision before"
	if r.Earlier != "" {
		earlier = "revision " + r.Earlier
	}
	if r.StillReady == 0 {
		return "the fault began when it replaced " + earlier
	}
	return fmt.Sprintf("only the newest revision fails; %s has %s", earlier, prose.Count(r.StillReady, "ready Pod"))
}

// revisionsOf returns the revisions of a workload, newest first.
func revisionsOf(snap *snapshot.Snapshot, w *snapshot.Workload) []revision {
	byHash := map[string][]*corev1.Pod{}
	for _, pod := range lists.Filter(w.Pods, snapshot.IsActive) {
		byHash[hashOf(pod.Labels)] = append(byHash[hashOf(pod.Labels)], pod)
	}
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		if number := numberOf(object); number != 1 {
			snap.Want(snapshot.In(kinds.ReplicaSet, object.Namespace))
		}
		return replicaSetRevisions(w, byHash)
	case *appsv1.StatefulSet:
		return podRevisions(byHash, object.Status.UpdateRevision)
	case *appsv1.DaemonSet:
		var newest *corev1.Pod
		for _, pod := range w.Pods {
			if newest == nil || pod.CreationTimestamp.After(newest.CreationTimestamp.Time) {
				newest = pod
			}
		}
		if newest != nil {
			return podRevisions(byHash, hashOf(newest.Labels))
		}
	}
	return nil
}

func numberOf(object snapshot.Object) int {
	number, _ := strconv.Atoi(object.GetAnnotations()["deployment.kubernetes.io/revision"])
	return number
}

func replicaSetRevisions(w *snapshot.Workload, byHash map[string][]*corev1.Pod) []revision {
	var revisions []revision
	for _, object := range w.ReplicaSets {
		if set, ok := object.(*appsv1.ReplicaSet); ok && numberOf(set) > 0 {
			hash := hashOf(set.Spec.Template.Labels)
			revisions = append(revisions, revision{
				number: numberOf(set), hash: hash, made: set.CreationTimestamp.Time, spec: &set.Spec.Template.Spec,
				pods: byHash[hash], restartedAt: set.Spec.Template.Annotations[kinds.RestartedAt],
			})
		}
	}
	slices.SortFunc(revisions, func(a, b revision) int { return b.number - a.number })
	return revisions
}

// podRevisions knows revisions by their Pods alone. With more than two, it cannot tell which an undo would bring back.
func podRevisions(byHash map[string][]*corev1.Pod, newest string) []revision {
	if len(byHash) != 2 || newest == "" || len(byHash[newest]) == 0 {
		return nil
	}
	revisions := []revision{{hash: newest, spec: &byHash[newest][0].Spec, pods: byHash[newest]}}
	for hash, pods := range byHash {
		if hash != newest {
			revisions = append(revisions, revision{hash: hash, spec: &pods[0].Spec, pods: pods})
		}
	}
	return revisions
}

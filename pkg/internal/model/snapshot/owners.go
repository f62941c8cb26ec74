package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// workloadIndex ties each Pod of a namespace to the workload at the top of its owners.
type workloadIndex struct {
	all        []*Workload
	byName     map[subject]*Workload
	byPod      map[*corev1.Pod]*Workload
	byTemplate *labelIndex[*Workload]
	byOwnLabel *labelIndex[*Workload]
}

// Workloads returns the workloads of the namespace, sorted by name.
func (n *Namespace) Workloads() []*Workload { return n.owners().all }

// WorkloadOf returns the workload of a Pod. Every Pod has one.
func (n *Namespace) WorkloadOf(pod *corev1.Pod) *Workload { return n.owners().byPod[pod] }

// Workload returns a workload by kind and name, or nil.
func (n *Namespace) Workload(kind, name string) *Workload {
	return n.owners().byName[subject{kind, name}]
}

// WorkloadsOf returns the distinct workloads of Pods.
func (n *Namespace) WorkloadsOf(pods []*corev1.Pod) []*Workload {
	var workloads []*Workload
	seen := map[*Workload]bool{}
	for _, pod := range pods {
		if w := n.WorkloadOf(pod); !seen[w] {
			seen[w] = true
			workloads = append(workloads, w)
		}
	}
	return workloads
}

// TemplatesMatching returns the workloads whose Pod template a selector matches.
func (n *Namespace) TemplatesMatching(selector map[string]string) []*Workload {
	x := n.owners()
	if x.byTemplate == nil {
		x.byTemplate = newLabelIndex(x.all, (*Workload).TemplateLabels)
	}
	return x.byTemplate.matching(selector)
}

// WorkloadsLabelled returns the workloads whose own labels a selector matches.
func (n *Namespace) WorkloadsLabelled(selector map[string]string) []*Workload {
	x := n.owners()
	if x.byOwnLabel == nil {
		x.byOwnLabel = newLabelIndex(x.all, (*Workload).OwnLabels)
	}
	return x.byOwnLabel.matching(selector)
}

func (n *Namespace) owners() *workloadIndex {
	if n.workloads != nil {
		return n.workloads
	}
	size := n.snapshot.Count(kinds.ReplicaSet, n.Name) + n.snapshot.Count(kinds.Deployment, n.Name)
	x := &workloadIndex{
		byName: make(map[subject]*Workload, size),
		byPod:  make(map[*corev1.Pod]*Workload, len(n.Pods)),
	}
	var replicaSets []Object
	for _, kind := range n.snapshot.Kinds() {
		isReplicaSet := kind == kinds.ReplicaSet || kind == kinds.ReplicationController
		for _, object := range n.snapshot.objects[kind][n.Name] {
			if isReplicaSet && metav1.GetControllerOfNoCopy(object) != nil {
				replicaSets = append(replicaSets, object)
			} else if w := AsWorkload(object); w != nil {
				x.add(w)
			}
		}
	}
	slices.SortStableFunc(replicaSets, func(a, b Object) int {
		return a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time)
	})
	for _, replicaSet := range replicaSets {
		x.adopt(replicaSet)
	}
	x.addPods(n.Pods)
	slices.SortFunc(x.all, func(a, b *Workload) int {
		return cmp.Or(cmp.Compare(a.Ref.Name, b.Ref.Name), cmp.Compare(a.Ref.Kind, b.Ref.Kind))
	})
	n.workloads = x
	return x
}

// addPods gives each Pod to its owner. Pods without one form a workload for each set of labels.
func (x *workloadIndex) addPods(pods []*corev1.Pod) {
	bare := map[string]*Workload{}
	var lastBare *Workload
	for _, pod := range pods {
		w := x.ownerOf(pod)
		if w == nil && lastBare != nil && maps.Equal(pod.Labels, lastBare.Pods[0].Labels) {
			w = lastBare // similar Pods are next to each other, so few keys are built
		} else if w == nil {
			labels := prose.Labels(pod.Labels)
			if bare[labels] == nil {
				bare[labels] = x.add(&Workload{Ref: Ref(pod)})
			}
			w = bare[labels]
			lastBare = w
		}
		w.Pods = append(w.Pods, pod)
		x.byPod[pod] = w
	}
}

func (x *workloadIndex) add(w *Workload) *Workload {
	x.all = append(x.all, w)
	x.byName[subject{w.Ref.Kind, w.Ref.Name}] = w
	return w
}

func (x *workloadIndex) named(ref report.Object) *Workload {
	if w := x.byName[subject{ref.Kind, ref.Name}]; w != nil {
		return w
	}
	return x.add(&Workload{Ref: ref})
}

// adopt folds a ReplicaSet into its owner. An owner that was not read, such as a
// Rollout, takes the template of its newest ReplicaSet and the sum of their counts.
func (x *workloadIndex) adopt(object Object) {
	var replicaSet Workload
	if !replicaSet.read(object) {
		return
	}
	owner := x.named(OwnerRef(replicaSet.Ref.Namespace, metav1.GetControllerOfNoCopy(replicaSet.Object)))
	owner.ReplicaSets = append(owner.ReplicaSets, replicaSet.Object)
	x.byName[subject{replicaSet.Ref.Kind, replicaSet.Ref.Name}] = owner
	if replicaSet.Wanted > 0 {
		owner.CreateFailure = cmp.Or(owner.CreateFailure, replicaSet.CreateFailure)
	}
	if owner.Object == nil {
		owner.Template = replicaSet.Template
		owner.Wanted += replicaSet.Wanted
		owner.Reported += replicaSet.Reported
	}
}

func (x *workloadIndex) ownerOf(pod *corev1.Pod) *Workload {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind == kinds.Node.Kind { // a static Pod belongs to its Node
		return nil
	}
	ref := OwnerRef(pod.Namespace, owner)
	if owner.Kind == kinds.ReplicaSet.Kind && x.byName[subject{owner.Kind, owner.Name}] == nil {
		// A ReplicaSet is named after its owner, which saves reading them all.
		if name, ok := strings.CutSuffix(owner.Name, "-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]); ok {
			ref.Kind, ref.Name = kinds.Deployment.Kind, name
		} else if name, ok := strings.CutSuffix(owner.Name, "-"+pod.Labels["rollouts-pod-template-hash"]); ok {
			ref.APIVersion, ref.Kind, ref.Name = "argoproj.io/v1alpha1", "Rollout", name
		}
	}
	return x.named(ref)
}

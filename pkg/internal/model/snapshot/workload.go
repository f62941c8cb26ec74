package snapshot

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/report"
)

// Workload is whatever makes a group of Pods, seen the same way for every kind.
// Pods without an owner form one, of kind Pod, for each set of labels.
type Workload struct {
	Ref report.Object
	// Object is nil if the workload is known only from what it owns.
	Object Object
	// Template is nil if it was not read.
	Template *corev1.PodTemplateSpec
	// Selector is the matchLabels by which the workload finds its own Pods.
	Selector map[string]string
	// Wanted is the number of Pods that should run now, and Reported the number
	// that the workload's status counts.
	Wanted, Reported int
	// CreateFailure is the message of a true ReplicaFailure condition.
	CreateFailure string
	// ReplicaSets are the objects, of that kind or the like, between it and its Pods.
	ReplicaSets []Object
	Pods        []*corev1.Pod
}

// IsBatch reports whether the workload runs to completion.
func (w *Workload) IsBatch() bool {
	return w.Ref.Kind == kinds.Job.Kind || w.Ref.Kind == kinds.CronJob.Kind
}

// YoungestPod returns the Pod that was created last, or nil.
func (w *Workload) YoungestPod() *corev1.Pod {
	if len(w.Pods) == 0 {
		return nil
	}
	return slices.MaxFunc(w.Pods, func(a, b *corev1.Pod) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})
}

// TemplateLabels returns the labels of the Pod template, if that was read.
func (w *Workload) TemplateLabels() map[string]string {
	if w.Template == nil {
		return nil
	}
	return w.Template.Labels
}

// OwnLabels returns the labels of the workload itself, if that was read.
func (w *Workload) OwnLabels() map[string]string {
	if w.Object == nil {
		return nil
	}
	return w.Object.GetLabels()
}

// AsWorkload returns an object as a workload, or nil if it has no Pod template.
func AsWorkload(object Object) *Workload {
	var w Workload
	if !w.read(object) {
		return nil
	}
	return new(w)
}

// read fills an empty workload from an object, and reports whether that has a Pod template.
func (w *Workload) read(object Object) bool {
	switch o := object.(type) {
	case *appsv1.Deployment:
		w.set(&o.Spec.Template, o.Spec.Selector, ptr.Deref(o.Spec.Replicas, 1), o.Status.Replicas)
		for _, c := range o.Status.Conditions {
			w.noteCondition(string(c.Type), c.Status, c.Message)
		}
	case *appsv1.ReplicaSet:
		w.set(&o.Spec.Template, o.Spec.Selector, ptr.Deref(o.Spec.Replicas, 1), o.Status.Replicas)
		for _, c := range o.Status.Conditions {
			w.noteCondition(string(c.Type), c.Status, c.Message)
		}
	case *corev1.ReplicationController:
		selector := &metav1.LabelSelector{MatchLabels: o.Spec.Selector}
		w.set(o.Spec.Template, selector, ptr.Deref(o.Spec.Replicas, 1), o.Status.Replicas)
		for _, c := range o.Status.Conditions {
			w.noteCondition(string(c.Type), c.Status, c.Message)
		}
	case *appsv1.StatefulSet:
		w.set(&o.Spec.Template, o.Spec.Selector, ptr.Deref(o.Spec.Replicas, 1), o.Status.Replicas)
	case *appsv1.DaemonSet:
		w.set(&o.Spec.Template, o.Spec.Selector, o.Status.DesiredNumberScheduled, o.Status.CurrentNumberScheduled)
	case *batchv1.Job:
		w.set(&o.Spec.Template, nil, podsWantedByJob(o), o.Status.Active)
	case *batchv1.CronJob:
		w.set(&o.Spec.JobTemplate.Spec.Template, nil, 0, 0)
	case *unstructured.Unstructured:
		w.setCustom(o)
	}
	if w.Template == nil {
		return false
	}
	w.Ref, w.Object = Ref(object), object
	return true
}

func (w *Workload) set(template *corev1.PodTemplateSpec, selector *metav1.LabelSelector, wanted, reported int32) {
	w.Template, w.Wanted, w.Reported = template, int(wanted), int(reported)
	if selector != nil {
		w.Selector = selector.MatchLabels
	}
}

func (w *Workload) noteCondition(kind string, status corev1.ConditionStatus, message string) {
	if kind == string(appsv1.ReplicaSetReplicaFailure) && status == corev1.ConditionTrue {
		w.CreateFailure = message
	}
}

// setCustom reads a kind that is shaped like a Deployment, such as an Argo Rollout.
func (w *Workload) setCustom(object *unstructured.Unstructured) {
	w.Template = CustomTemplate(object)
	if w.Template == nil {
		return
	}
	w.Selector, _, _ = unstructured.NestedStringMap(object.Object, "spec", "selector", "matchLabels")
	wanted, found, _ := unstructured.NestedInt64(object.Object, "spec", "replicas")
	if !found {
		wanted = 1
	}
	reported, _, _ := unstructured.NestedInt64(object.Object, "status", "replicas")
	w.Wanted, w.Reported = int(wanted), int(reported)
}

// CustomTemplate returns spec.template of any object, if that is a Pod template.
func CustomTemplate(object *unstructured.Unstructured) *corev1.PodTemplateSpec {
	field, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template")
	fields, ok := field.(map[string]any)
	if !ok {
		return nil
	}
	template := &corev1.PodTemplateSpec{}
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, template)
	if err != nil || len(template.Spec.Containers) == 0 {
		return nil
	}
	return template
}

func podsWantedByJob(job *batchv1.Job) int32 {
	for _, c := range job.Status.Conditions {
		if c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) {
			return 0
		}
	}
	if ptr.Deref(job.Spec.Suspend, false) {
		return 0
	}
	return min(1, ptr.Deref(job.Spec.Parallelism, 1))
}

// WorkloadScopes returns what to read in order to know every workload of a namespace. It leaves
// out the ReplicaSets of Deployments, which add no workload and can be larger than the Pods.
func WorkloadScopes(namespace string) []Scope {
	var scopes []Scope
	for _, kind := range kinds.Workloads {
		scope := In(kind, namespace)
		if kind == kinds.ReplicaSet {
			scope.Selector = "!" + appsv1.DefaultDeploymentUniqueLabelKey
		}
		scopes = append(scopes, scope)
	}
	return scopes
}

// WantWorkloads is Want for every workload of a namespace.
func (s *Snapshot) WantWorkloads(namespace string) bool {
	all := true
	for _, scope := range WorkloadScopes(namespace) {
		all = s.Want(scope) && all
	}
	// Deployments that cannot be read are known by their ReplicaSets.
	if access, _ := s.Access(In(kinds.Deployment, namespace)); access.Problem != "" {
		s.Want(In(kinds.ReplicaSet, namespace))
	}
	return all
}

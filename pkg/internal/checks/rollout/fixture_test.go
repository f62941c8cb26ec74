package rollout

import (
	"encoding/json"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// The workload of these tests is called web. Its revisions are web-1, web-2 and so on.

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(age time.Duration) metav1.Time { return metav1.NewTime(now.Add(-age)) }

func named[T snapshot.Object](object T, kind kinds.Kind, name string, owner kinds.Kind) T {
	object.GetObjectKind().SetGroupVersionKind(kind.WithVersion("v1"))
	object.SetNamespace("shop")
	object.SetName(name)
	object.SetCreationTimestamp(ago(3 * time.Minute))
	if !owner.Empty() {
		apiVersion := owner.WithVersion("v1").GroupVersion().String()
		object.SetOwnerReferences([]metav1.OwnerReference{
			{APIVersion: apiVersion, Kind: owner.Kind, Name: "web", Controller: new(true)},
		})
	}
	return object
}

type edit = func(*corev1.PodTemplateSpec)

func template(edits ...edit) corev1.PodTemplateSpec {
	made := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web", "version": "v1"}},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "app", Image: "app:1", Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}},
			Env:            []corev1.EnvVar{{Name: "PASSWORD", Value: "hunter2"}},
			ReadinessProbe: &corev1.Probe{},
		}}},
	}
	for _, change := range edits {
		change(&made)
	}
	return made
}

// statefulSet is on its way from revision 1 to another.
func statefulSet(replicas int32, update int) *appsv1.StatefulSet {
	set := named(&appsv1.StatefulSet{}, kinds.StatefulSet, "web", kinds.Kind{})
	set.Spec.Replicas, set.Spec.Template = &replicas, template()
	set.Status.CurrentRevision, set.Status.UpdateRevision = "web-1", fmt.Sprint("web-", update)
	return set
}

func storedRevision(number int, edits ...edit) *appsv1.ControllerRevision {
	name := fmt.Sprint("web-", number)
	stored := named(&appsv1.ControllerRevision{}, kinds.ControllerRevision, name, kinds.StatefulSet)
	stored.Revision = int64(number)
	stored.Data.Raw, _ = json.Marshal(map[string]any{"spec": map[string]any{"template": template(edits...)}})
	return stored
}

// podState is the status of a Pod's one container.
type podState corev1.ContainerStatus

var (
	ready    = podState{Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}
	crashing = podState{
		RestartCount: 5,
		State:        corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}},
	}
	starting = podState{
		State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: ago(time.Second)}},
	}
)

func pod(ordinal, revision int, state podState, edits ...edit) *corev1.Pod {
	from := template(edits...)
	made := named(&corev1.Pod{Spec: from.Spec}, kinds.Pod, fmt.Sprint("web-", ordinal), kinds.StatefulSet)
	made.Labels = from.Labels
	made.Labels[appsv1.ControllerRevisionHashLabelKey] = fmt.Sprint("web-", revision)
	state.Name = "app"
	condition := corev1.PodCondition{Type: corev1.PodReady, Status: "False", LastTransitionTime: ago(time.Minute)}
	if state.Ready {
		condition.Status = corev1.ConditionTrue
	}
	made.Status = corev1.PodStatus{
		Phase: corev1.PodRunning, PodIP: fmt.Sprint("10.0.0.", ordinal+1), Conditions: []corev1.PodCondition{condition},
		ContainerStatuses: []corev1.ContainerStatus{corev1.ContainerStatus(state)},
	}
	return made
}

func service(target string, selector map[string]string) *corev1.Service {
	made := named(&corev1.Service{}, kinds.Service, "web", kinds.Kind{})
	made.Spec.Selector = selector
	made.Spec.Ports = []corev1.ServicePort{{Port: 80, Protocol: corev1.ProtocolTCP, TargetPort: intstr.Parse(target)}}
	return made
}

func with[T any](object T, change func(T)) T {
	change(object)
	return object
}

// load returns a snapshot of objects, as it would be read from a cluster, and the workload of the first.
func load(objects ...snapshot.Object) (*snapshot.Snapshot, *snapshot.Workload) {
	for _, object := range objects {
		ingest.Trim(object)
	}
	snap := snapshot.New(snapshot.Contents{
		Objects: objects, Time: now, Live: true,
		Coverage: map[snapshot.Scope]snapshot.Access{snapshot.In(kinds.Pod, ""): {}},
	})
	return snap, snap.Namespace("shop").Workload(snapshot.KindOf(objects[0]).Kind, "web")
}

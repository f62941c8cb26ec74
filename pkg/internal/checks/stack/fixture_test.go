package stack

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

const (
	day       = 24 * time.Hour
	namespace = "logging"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// ago is a time as a status has it.
func ago(age time.Duration) string { return now.Add(-age).Format(time.RFC3339) }

func meta(name string, age time.Duration, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: namespace, Name: name, UID: types.UID(name), Labels: labels,
		CreationTimestamp: metav1.NewTime(now.Add(-age)),
	}
}

// resource is an ECK resource at generation 2, a month old. Spec and status are YAML without their braces.
func resource(product *eck.Product, name, spec, status string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("{apiVersion: %s/v1, kind: %s, spec: {%s}, status: {%s}}",
		product.Group, product.Name(), spec, status)
	if err := yaml.Unmarshal([]byte(text), object); err != nil {
		panic(err)
	}
	object.SetNamespace(namespace)
	object.SetName(name)
	object.SetUID(types.UID(name))
	object.SetGeneration(2)
	object.SetCreationTimestamp(metav1.NewTime(now.Add(-30 * day)))
	return object
}

func annotated(object *unstructured.Unstructured, key, value string) *unstructured.Unstructured {
	object.SetAnnotations(map[string]string{key: value})
	return object
}

func edited(object *unstructured.Unstructured, age time.Duration) *unstructured.Unstructured {
	return annotated(object, kinds.WrittenAt, ago(age))
}

func condition(kind, status, message string, age time.Duration) string {
	return fmt.Sprintf("{type: %s, status: %q, message: %q, lastTransitionTime: %q}", kind, status, message, ago(age))
}

// pod is ready, and has been since it was made.
func pod(name string, age time.Duration, labels map[string]string) *corev1.Pod {
	made := metav1.NewTime(now.Add(-age))
	return &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: meta(name, age, labels),
		Spec: corev1.PodSpec{NodeName: "node", Containers: []corev1.Container{{Name: "elasticsearch"}}},
		Status: corev1.PodStatus{
			Phase: corev1.PodRunning, PodIP: "10.0.0.1", StartTime: &made,
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: "True", LastTransitionTime: made}},
		},
	}
}

func unready(pod *corev1.Pod) *corev1.Pod {
	pod.Status.Conditions[0].Status = corev1.ConditionFalse
	running := &corev1.ContainerStateRunning{StartedAt: pod.CreationTimestamp}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: "elasticsearch", State: corev1.ContainerState{Running: running}},
	}
	return pod
}

func crashing(pod *corev1.Pod) *corev1.Pod {
	status := &unready(pod).Status.ContainerStatuses[0]
	status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}
	status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1}
	status.RestartCount = 5
	return pod
}

// nodeLabels are those of a Pod of Elasticsearch/logs. The name of its node set is its one role.
func nodeLabels(set, version string) map[string]string {
	return map[string]string{
		eck.ClusterLabel: "logs", eck.StatefulSetLabel: "logs-es-" + set,
		eck.Elasticsearch.VersionLabel(): version, eck.RolePrefix + set: "true",
	}
}

func node(set string, ordinal int, version string, age time.Duration) *corev1.Pod {
	made := pod(fmt.Sprintf("logs-es-%s-%d", set, ordinal), age, nodeLabels(set, version))
	made.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "logs-es-" + set, Controller: ptr.To(true)},
	}
	return made
}

func statefulSet(set string, replicas int32, version string) *appsv1.StatefulSet {
	made := &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: meta("logs-es-"+set, 30*day, nil),
	}
	made.Spec.Replicas = &replicas
	made.Spec.PodManagementPolicy = appsv1.ParallelPodManagement
	made.Spec.Template.Labels = nodeLabels(set, version)
	return made
}

func podOf(product *eck.Product, name, version string, age time.Duration) *corev1.Pod {
	labels := map[string]string{product.NameLabel(): name, product.VersionLabel(): version}
	return pod(name+"-"+product.Infix+"-0", age, labels)
}

// warning is an Event about a resource, seen from one age to another.
func warning(product *eck.Product, name, reason, message string, first, last time.Duration) *corev1.Event {
	return &corev1.Event{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Event"}, ObjectMeta: meta(name+reason+message, first, nil),
		InvolvedObject: corev1.ObjectReference{Kind: product.Name(), Name: name, UID: types.UID(name)},
		Type:           corev1.EventTypeWarning, Reason: reason, Message: message,
		FirstTimestamp: metav1.NewTime(now.Add(-first)), LastTimestamp: metav1.NewTime(now.Add(-last)),
	}
}

type objects = []snapshot.Object

// live is a cluster of which everything but the Nodes was read.
func live(all objects) snapshot.Contents {
	coverage := map[snapshot.Scope]snapshot.Access{}
	for _, kind := range []kinds.Kind{kinds.Pod, kinds.StatefulSet, kinds.Deployment, kinds.Event, kinds.Service} {
		coverage[snapshot.In(kind, "")] = snapshot.Access{}
	}
	for _, product := range eck.Products {
		coverage[snapshot.In(product.Kind, "")] = snapshot.Access{}
	}
	return snapshot.Contents{Objects: all, Coverage: coverage, Time: now, Live: true}
}

// lastRow returns the row of the resource that is upgraded last.
func lastRow(contents snapshot.Contents, options Options) report.Resource {
	result, _, _ := Versions(snapshot.New(contents), options)
	return result.Resources[len(result.Resources)-1]
}

// gist is the state, then each finding as "severity Code/Reason".
func gist(row report.Resource) string {
	parts := []string{string(row.State)}
	for _, finding := range row.Findings {
		parts = append(parts,
			strings.TrimSuffix(fmt.Sprintf("%s %s/%s", finding.Severity, finding.Code, finding.Reason), "/"))
	}
	return strings.Join(parts, ", ")
}

func check(t *testing.T, row report.Resource, want, mention string) {
	t.Helper()
	text, _ := json.Marshal(row)
	if gist(row) != want || !strings.Contains(strings.ReplaceAll(string(text), `\"`, `"`), mention) {
		t.Errorf("got %q, want %q with %q in\n%s", gist(row), want, mention, text)
	}
}

// scenario is a live cluster whose last resource must get a gist, and mention some text.
type scenario struct {
	name          string
	objects       objects
	want, mention string
}

func run(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) { check(t, lastRow(live(s.objects), Options{}), s.want, s.mention) })
	}
}

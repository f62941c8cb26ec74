//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"
)

// replayOrder puts Pods before their workloads, which then adopt them and make no others.
// ECK resources, which are not listed, come first.
var replayOrder = []string{
	"Node", "PersistentVolumeClaim", "Pod", "Event", "ReplicaSet", "StatefulSet", "Deployment", "DaemonSet", "Job",
	"Service", "Endpoints", "EndpointSlice", "Ingress", "NetworkPolicy",
}

// replayer stages recorded objects, less those that the real controllers will write again.
type replayer struct {
	*lab
	// namespace, if set, replaces the recorded one.
	namespace string
	uids      map[types.UID]types.UID
}

func (l *lab) load(path string) []unstructured.Unstructured {
	l.t.Helper()
	data, err := yaml.YAMLToJSON([]byte(l.read(path)))
	l.must(err)
	var list unstructured.UnstructuredList
	l.must(list.UnmarshalJSON(data))
	slices.SortStableFunc(list.Items, func(a, b unstructured.Unstructured) int {
		return slices.Index(replayOrder, a.GetKind()) - slices.Index(replayOrder, b.GetKind())
	})
	return list.Items
}

// replay calls afterPods once the recorded Pods exist, and before any workload does.
func (l *lab) replay(objects []unstructured.Unstructured, namespace string, afterPods func()) {
	l.t.Helper()
	r := replayer{l, namespace, map[types.UID]types.UID{}}
	for _, object := range objects {
		if afterPods != nil && slices.Index(replayOrder, object.GetKind()) > slices.Index(replayOrder, "Pod") {
			afterPods()
			afterPods = nil
		}
		if !writtenByControlPlane(&object, objects) {
			r.create(object.DeepCopy())
		}
	}
}

func writtenByControlPlane(object *unstructured.Unstructured, all []unstructured.Unstructured) bool {
	switch object.GetKind() {
	case "EndpointSlice":
		return strings.HasSuffix(object.GetLabels()["endpointslice.kubernetes.io/managed-by"], "-controller.k8s.io")
	case "Endpoints":
		return slices.ContainsFunc(all, func(service unstructured.Unstructured) bool {
			selector, _, _ := unstructured.NestedMap(service.Object, "spec", "selector")
			return service.GetKind() == "Service" && service.GetName() == object.GetName() && len(selector) > 0
		})
	case "Event":
		reason, _, _ := unstructured.NestedString(object.Object, "reason")
		kind, _, _ := unstructured.NestedString(object.Object, "involvedObject", "kind")
		return kind != "Pod" || reason == "FailedScheduling"
	}
	return false
}

func (r replayer) create(object *unstructured.Unstructured) {
	r.t.Helper()
	kind, recordedUID, terminating := object.GetKind(), object.GetUID(), object.GetDeletionTimestamp() != nil
	status := object.Object["status"]
	r.prepare(object)
	plural, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	if strings.HasSuffix(plural.Group, ".elastic.co") {
		plural.Resource = r.installCRD(plural.Group, plural.Version, kind)
	}
	resource := r.dynamic.Resource(plural).Namespace(object.GetNamespace())
	var created *unstructured.Unstructured
	var err error
	r.eventually(func() string { // a new CRD takes a moment to be served
		created, err = resource.Create(r.t.Context(), object, metav1.CreateOptions{})
		return complain(!apierrors.IsNotFound(err), "%v", err)
	})
	if apierrors.IsAlreadyExists(err) && (kind == "Node" || object.GetName() == "kubernetes") {
		return
	}
	r.must(err)
	r.uids[recordedUID] = created.GetUID()
	if node, _, _ := unstructured.NestedString(object.Object, "spec", "nodeName"); kind == "Pod" && node != "" {
		var recorded corev1.PodStatus
		r.must(runtime.DefaultUnstructuredConverter.FromUnstructured(status.(map[string]any), &recorded))
		r.must(r.writeStatus(created.GetNamespace(), created.GetName(), func(*corev1.Pod) corev1.PodStatus {
			return recorded
		}))
	}
	if terminating {
		r.must(resource.Delete(r.t.Context(), created.GetName(), metav1.DeleteOptions{}))
	}
}

// prepare removes what the recorded server assigned.
func (r replayer) prepare(object *unstructured.Unstructured) {
	for _, field := range []string{
		"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "generation",
		"selfLink",
	} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	if object.GetNamespace() != "" {
		object.SetNamespace(cmp.Or(r.namespace, object.GetNamespace()))
		r.addNamespace(object.GetNamespace())
	}
	var owners []metav1.OwnerReference
	for _, owner := range object.GetOwnerReferences() {
		if owner.UID = r.uids[owner.UID]; owner.UID != "" {
			owners = append(owners, owner)
		}
	}
	object.SetOwnerReferences(owners)
	switch object.GetKind() {
	case "Service":
		if ip, _, _ := unstructured.NestedString(object.Object, "spec", "clusterIP"); ip != corev1.ClusterIPNone {
			unstructured.RemoveNestedField(object.Object, "spec", "clusterIP")
			unstructured.RemoveNestedField(object.Object, "spec", "clusterIPs")
		}
	case "StatefulSet": // or it would replace Pods whose recorded revision it does not know
		r.must(unstructured.SetNestedField(object.Object, map[string]any{"type": "OnDelete"}, "spec", "updateStrategy"))
	case "Job":
		r.must(unstructured.SetNestedField(object.Object, true, "spec", "manualSelector"))
	case "Event":
		uid, _, _ := unstructured.NestedString(object.Object, "involvedObject", "uid")
		r.must(unstructured.SetNestedField(object.Object, string(r.uids[types.UID(uid)]), "involvedObject", "uid"))
		r.must(unstructured.SetNestedField(object.Object, object.GetNamespace(), "involvedObject", "namespace"))
	}
}

// installCRD serves an ECK kind without a schema or a status subresource, so that a recorded status is kept.
func (l *lab) installCRD(group, version, kind string) (plural string) {
	l.t.Helper()
	plural = strings.ToLower(kind) + "s"
	if strings.HasSuffix(kind, "h") {
		plural = strings.ToLower(kind) + "es"
	}
	api, schema := "v1", ", schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}"
	if l.Minor < 16 {
		api, schema = "v1beta1", ""
	}
	path := fmt.Sprintf("/apis/apiextensions.k8s.io/%s/customresourcedefinitions", api)
	definition, err := yaml.YAMLToJSON(fmt.Appendf(nil, `
apiVersion: apiextensions.k8s.io/%s
kind: CustomResourceDefinition
metadata: {name: %s.%s, annotations: {api-approved.kubernetes.io: "unapproved, for a test"}}
spec: {group: %[3]s, scope: Namespaced, names: {plural: %[2]s, kind: %[4]s},
  versions: [{name: %s, served: true, storage: true%s}]}`,
		api, plural, group, kind, version, schema))
	l.must(err)
	err = l.client.Discovery().RESTClient().Post().AbsPath(path).SetHeader("Content-Type",
		"application/json").Body(definition).Do(l.t.Context()).Error()
	if !apierrors.IsAlreadyExists(err) {
		l.must(err)
	}
	return plural
}

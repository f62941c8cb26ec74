package ingest

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
)

// Shareable returns what may enter a snapshot file of an object that was trimmed:
// a copy without what its descriptor calls private, and with every message masked.
func Shareable(object snapshot.Object) (map[string]any, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.DeepCopyObject())
	if err != nil {
		return nil, err
	}
	if descriptor := kinds.Of(snapshot.KindOf(object)); descriptor != nil {
		hidePrivate(&unstructured.Unstructured{Object: fields}, descriptor)
	}
	if pod, ok := object.(*corev1.Pod); ok {
		restoreStartErrors(fields, "initContainerStatuses", pod.Status.InitContainerStatuses)
		restoreStartErrors(fields, "containerStatuses", pod.Status.ContainerStatuses)
	}
	hideOutsideHosts(snapshot.KindOf(object), fields)
	maskMessages(fields)
	return fields, nil
}

func hidePrivate(object *unstructured.Unstructured, descriptor *kinds.Descriptor) {
	treeOf(descriptor.Private).dropFrom(object.Object)
	annotations := object.GetAnnotations()
	for key := range annotations {
		isKept := kinds.NamesAnnotation(kinds.CommonAnnotations, key) ||
			kinds.NamesAnnotation(descriptor.Annotations, key)
		if kinds.NamesAnnotation(descriptor.Private, key) {
			annotations[key] = mask.Hidden
		} else if descriptor.AnnotationNames && !isKept {
			delete(annotations, key)
		}
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
}

// outsideHost stands in for a host that is not a Service's.
const outsideHost = "hidden.outside.invalid"

// serviceHost matches the names by which a Service is called: web, and web.shop.svc with any domain.
var serviceHost = regexp.MustCompile(`^[^.]*$|^(?:[^.]+\.){2,3}svc(?:\.|$)`)

// hideOutsideHosts is for the fields that may name either a Service, which checks need, or any other host.
func hideOutsideHosts(kind kinds.Kind, object map[string]any) {
	if kind == kinds.VirtualService {
		for _, protocol := range []string{"http", "tcp", "tls"} {
			for _, rule := range snapshot.Maps(object, "spec", protocol) {
				for _, route := range snapshot.Maps(rule, "route") {
					destination, _ := route["destination"].(map[string]any)
					if !serviceHost.MatchString(snapshot.Text(destination, "host")) {
						destination["host"] = outsideHost
					}
				}
			}
		}
	}
	annotations, _ := snapshot.Field(object, "metadata", "annotations").(map[string]any)
	for key := range annotations {
		if strings.HasPrefix(key, eck.AssociationPrefix) {
			annotations[key] = withoutOutsideHost(snapshot.Text(annotations, key))
		}
	}
}

// withoutOutsideHost takes ECK's record of a link, which may lead to a cluster elsewhere.
func withoutOutsideHost(annotation string) string {
	var association eck.Association
	if json.Unmarshal([]byte(annotation), &association) != nil {
		return annotation
	}
	address, err := url.Parse(association.URL)
	if err != nil || serviceHost.MatchString(address.Hostname()) {
		return annotation
	}
	return strings.Replace(annotation, "//"+address.Hostname(), "//"+outsideHost, 1)
}

// WithoutTerminationMessages returns objects without what containers wrote when they ended.
// That text is often the end of the log. The Pods that have any are copied, not changed.
func WithoutTerminationMessages(objects []snapshot.Object) []snapshot.Object {
	return lists.Map(objects, func(object snapshot.Object) snapshot.Object {
		pod, isPod := object.(*corev1.Pod)
		if !isPod || len(endsWithOwnMessage(pod)) == 0 {
			return object
		}
		pod = pod.DeepCopy()
		for _, end := range endsWithOwnMessage(pod) {
			end.Message = ""
		}
		return pod
	})
}

func endsWithOwnMessage(pod *corev1.Pod) []*corev1.ContainerStateTerminated {
	var ends []*corev1.ContainerStateTerminated
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		for _, state := range []corev1.ContainerState{status.State, status.LastTerminationState} {
			end := state.Terminated
			if end != nil && end.Message != "" && !slices.Contains(runtimeReasons, end.Reason) {
				ends = append(ends, end)
			}
		}
	}
	return ends
}

// runtimeReasons are those of a container that never ran, so that its message is the runtime's own.
var runtimeReasons = []string{"StartError", "ContainerCannotRun"}

func restoreStartErrors(pod map[string]any, list string, statuses []corev1.ContainerStatus) {
	restore := func(into map[string]any, state string, end *corev1.ContainerStateTerminated) {
		if end != nil && slices.Contains(runtimeReasons, end.Reason) {
			snapshot.Maps(into, state, "terminated")[0]["message"] = end.Message
		}
	}
	for i, status := range snapshot.Maps(pod, "status", list) {
		restore(status, "state", statuses[i].State.Terminated)
		restore(status, "lastState", statuses[i].LastTerminationState.Terminated)
	}
}

// maskMessages masks the free text in decoded JSON.
func maskMessages(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			maskMessages(item)
		}
	case map[string]any:
		for key, child := range value {
			text, isText := child.(string)
			if isText && strings.EqualFold(key, "message") {
				value[key] = safeMessage(text)
			} else {
				maskMessages(child)
			}
		}
	}
}

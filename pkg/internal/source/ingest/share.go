package ingest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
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
		hidePrivate(&unstructured.Unstructured{Object: fields}, descriptor.Private)
	}
	if pod, ok := object.(*corev1.Pod); ok {
		restoreStartErrors(fields, "initContainerStatuses", pod.Status.InitContainerStatuses)
		restoreStartErrors(fields, "containerStatuses", pod.Status.ContainerStatuses)
	}
	maskMessages(fields)
	return fields, nil
}

func hidePrivate(object *unstructured.Unstructured, private []string) {
	treeOf(private).dropFrom(object.Object)
	annotations := object.GetAnnotations()
	for key := range annotations {
		if kinds.NamesAnnotation(private, key) {
			annotations[key] = mask.Hidden
		}
	}
	object.SetAnnotations(annotations)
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

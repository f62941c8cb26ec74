package fixes

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// This file tells who else writes an object, and so would undo a patch.

// SourceWarnings says that a patch will not last, if a tool applies the object from a source.
func SourceWarnings(object snapshot.Object) []string {
	if tool := deployerOf(object); tool != "" {
		return []string{tool + " manages it: change the source too, or the fix will be undone."}
	}
	return nil
}

// OperatorOf names the operator that made an object, or returns "".
func OperatorOf(object snapshot.Object) string {
	for _, owner := range object.GetOwnerReferences() {
		// A built-in owner only ties the object's life to its own.
		if strings.Contains(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group, ".") {
			return owner.Kind + "/" + owner.Name
		}
	}
	manager := object.GetLabels()["app.kubernetes.io/managed-by"]
	if strings.Contains(strings.ToLower(manager), "operator") {
		return manager
	}
	return ""
}

// deployerOf names the tool that applies an object from a source, or returns "".
func deployerOf(object snapshot.Object) string {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	manager := cmp.Or(labels["app.kubernetes.io/managed-by"], labels["heritage"])
	switch {
	case annotations[kinds.ArgoTrackingID] != "" || labels[kinds.ArgoInstance] != "":
		return "Argo CD"
	case labels[kinds.FluxName] != "":
		return "Flux"
	case annotations[kinds.HelmRelease] != "":
		return "Helm release " + annotations[kinds.HelmRelease]
	case manager == "Helm" || manager == "Tiller":
		return "Helm"
	}
	return ""
}

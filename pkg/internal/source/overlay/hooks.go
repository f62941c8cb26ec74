package overlay

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// rareHooks are the occasions, for Helm and for Argo CD, that are no part of a deployment.
var rareHooks = []string{
	"test", "test-success", "test-failure", "pre-delete", "post-delete", "pre-rollback", "post-rollback",
	"PreDelete", "PostDelete", "SyncFail", "Skip",
}

func hooksOf(object snapshot.Object) []string {
	annotations := object.GetAnnotations()
	listed := annotations["helm.sh/hook"] + "," + annotations["argocd.argoproj.io/hook"]
	return strings.FieldsFunc(listed, func(r rune) bool { return r == ',' || r == ' ' })
}

// isHook reports whether an object is made anew for each deployment, and so is never updated.
func isHook(object snapshot.Object) bool { return len(hooksOf(object)) > 0 }

// isRareHook reports whether an object exists only for a test, a rollback or an uninstall.
// Its Pods often have the labels of the application.
func isRareHook(object snapshot.Object) bool {
	hooks := hooksOf(object)
	return len(hooks) > 0 && lists.Every(hooks, func(hook string) bool { return slices.Contains(rareHooks, hook) })
}

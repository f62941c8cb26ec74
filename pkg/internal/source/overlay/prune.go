package overlay

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Pruning says whether the objects that a change no longer has are deleted.
type Pruning int

const (
	// PruneHelm treats the output of a Helm chart as its whole release, and deletes nothing for other input.
	PruneHelm Pruning = iota
	// PruneAlways also finds what to delete by the owner in Argo CD or Flux, or else by the manifests that
	// the change replaces.
	PruneAlways
	// PruneNever is for a part of a release.
	PruneNever
)

// owner is what deploys a set of objects together, such as a Helm release. The zero value is none.
type owner struct{ tool, namespace, name string }

func (c *Change) ownerOf(object snapshot.Object) owner {
	annotations, labels := object.GetAnnotations(), object.GetLabels()
	application, _, _ := strings.Cut(annotations[kinds.ArgoTrackingID], ":")
	application = cmp.Or(application, labels[kinds.ArgoInstance])
	old := c.earlier[snapshot.KeyOf(object)]
	switch {
	case annotations[kinds.HelmRelease] != "":
		// Older snapshot files lack the namespace of a release.
		namespace := cmp.Or(annotations[kinds.HelmReleaseNamespace], object.GetNamespace())
		return owner{"Helm", namespace, annotations[kinds.HelmRelease]}
	case c.options.Prune != PruneAlways && old.IsManifest && old.HelmTemplate != "":
		chart, _, _ := strings.Cut(old.HelmTemplate, "/")
		return owner{"chart", "", chart}
	case c.options.Prune != PruneAlways:
	case application != "":
		return owner{"Argo CD", "", application}
	case labels[kinds.FluxName] != "":
		return owner{"Flux", labels[kinds.FluxNamespace], labels[kinds.FluxName]}
	}
	return owner{}
}

// prunesWith reports whether a manifest stands for all that its owner deploys.
func (c *Change) prunesWith(key snapshot.Key) bool {
	return c.options.Prune == PruneAlways || c.options.Prune == PruneHelm && c.originals[key].HelmTemplate != ""
}

// owners returns the owners of the objects that the change replaces.
func (c *Change) owners(before *snapshot.Snapshot) map[owner]bool {
	owners := map[owner]bool{}
	for key := range c.originals {
		old := before.ByKey(key)
		if old != nil && c.prunesWith(key) {
			owners[c.ownerOf(old)] = true
		}
	}
	delete(owners, owner{})
	if len(owners) > 0 {
		return owners
	}
	// All objects may get new names. Charts usually put the name of the release in a label.
	for _, manifest := range c.contents.Objects {
		key := snapshot.KeyOf(manifest)
		if template := c.originals[key].HelmTemplate; template != "" && c.prunesWith(key) {
			release := cmp.Or(manifest.GetLabels()["app.kubernetes.io/instance"], manifest.GetLabels()["release"])
			chart, _, _ := strings.Cut(template, "/")
			owners[owner{"Helm", key.Namespace, release}] = true
			owners[owner{"chart", "", chart}] = true
		}
	}
	return owners
}

// dropped returns the objects that the change deletes. unsure is true if it was told to prune,
// and nothing says which objects belong together.
func (c *Change) dropped(before *snapshot.Snapshot) (objects []snapshot.Object, unsure bool) {
	owners := c.owners(before)
	var ofOwners, ofOldManifests []snapshot.Object
	var hasOwner, replacesDeployed bool
	all := c.lookedUp()
	for _, kind := range before.Kinds() {
		if !isOutsideSnapshot(kind) {
			all = append(all, snapshot.List[snapshot.Object](before, kind, "")...)
		}
	}
	for _, object := range all {
		key := snapshot.KeyOf(object)
		_, stays := c.originals[key]
		_, isManifest := before.Undeployed[key]
		isManifest = isManifest || c.earlier[key].IsManifest
		isOwn := owners[c.ownerOf(object)]
		hasOwner = hasOwner || isOwn
		switch {
		case stays:
			replacesDeployed = replacesDeployed || !isManifest
		case isKept(object), !isManifest && isMadeByCluster(object):
		case isOwn:
			ofOwners = append(ofOwners, object)
		case isManifest:
			ofOldManifests = append(ofOldManifests, object)
		}
	}
	if hasOwner || c.options.Prune != PruneAlways {
		return ofOwners, false
	}
	return ofOldManifests, replacesDeployed
}

// isKept reports whether a deploy tool leaves an object in place when its manifest is gone.
func isKept(object snapshot.Object) bool {
	annotations := object.GetAnnotations()
	return isHook(object) ||
		strings.EqualFold(strings.TrimSpace(annotations[kinds.HelmPolicy]), "keep") ||
		strings.Contains(annotations[kinds.ArgoOptions], "Prune=false") ||
		annotations[kinds.FluxPrune] == "disabled" || object.GetLabels()[kinds.FluxPrune] == "disabled"
}

// isMadeByCluster reports whether an object may only have copied the marks of another, as a ReplicaSet does.
func isMadeByCluster(object snapshot.Object) bool {
	copying := []kinds.Kind{kinds.Endpoints, kinds.EndpointSlice, kinds.Claim}
	hasOwnMark := object.GetAnnotations()[kinds.HelmRelease] != ""
	return metav1.GetControllerOfNoCopy(object) != nil ||
		slices.Contains(copying, snapshot.KindOf(object)) && !hasOwnMark
}

// prunedKinds are read in order to find what a change deletes. Other kinds are deleted if a check reads them.
var prunedKinds = kinds.Where(func(d *kinds.Descriptor) bool {
	return d.Reading == kinds.Always && !d.ClusterScoped ||
		slices.Contains([]kinds.Kind{kinds.DaemonSet, kinds.CronJob, kinds.NetworkPolicy}, d.Kind)
})

// leftOver names the Services of older manifests that the change lacks.
func (c *Change) leftOver() []string {
	var names []string
	for key, old := range c.earlier {
		if _, stays := c.originals[key]; key.Kind == kinds.Service && old.IsManifest && !stays {
			names = append(names, key.Namespace+"/"+key.Name)
		}
	}
	slices.Sort(names)
	return names
}

// rareHooks are the hooks of Helm and Argo CD that do not run in a normal deployment.
var rareHooks = []string{
	"test", "test-success", "test-failure", "pre-delete", "post-delete", "pre-rollback", "post-rollback",
	"PreDelete", "PostDelete", "SyncFail", "Skip",
}

func hooksOf(object snapshot.Object) []string {
	annotations := object.GetAnnotations()
	return splitHooks(annotations[kinds.HelmHook] + "," + annotations[kinds.ArgoHook])
}

func splitHooks(listed string) []string {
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

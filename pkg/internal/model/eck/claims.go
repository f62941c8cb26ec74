package eck

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// dataVolume is the volume that the operator claims for a node set which has no claim templates.
const dataVolume = "elasticsearch-data"

// writtenClaims returns the node set's volumeClaimTemplates as they are written.
func (s NodeSet) writtenClaims() []corev1.PersistentVolumeClaim {
	var claims []corev1.PersistentVolumeClaim
	for _, fields := range snapshot.Maps(s.Fields, "volumeClaimTemplates") {
		var claim corev1.PersistentVolumeClaim
		// A size that is a placeholder fails, and is then left at zero, which is never compared.
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &claim)
		claims = append(claims, claim)
	}
	return claims
}

// WantedClaims returns the claim templates that the operator gives the node set's StatefulSet.
func (s NodeSet) WantedClaims() []corev1.PersistentVolumeClaim {
	isData := func(volume map[string]any) bool { return volume["name"] == dataVolume }
	claims := s.writtenClaims()
	if len(claims) > 0 || slices.ContainsFunc(snapshot.Maps(s.Fields, "podTemplate", "spec", "volumes"), isData) {
		return claims
	}
	var claim corev1.PersistentVolumeClaim
	claim.Name = dataVolume
	claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	return []corev1.PersistentVolumeClaim{claim}
}

// StatefulSetOf returns the StatefulSet of a node set, or nil.
func (r *Resource) StatefulSetOf(snap *snapshot.Snapshot, set NodeSet) *appsv1.StatefulSet {
	return snapshot.Get[*appsv1.StatefulSet](snap, kinds.StatefulSet, r.Namespace, r.Prefix()+set.Name)
}

// ClaimChange is one difference between two lists of claim templates.
type ClaimChange struct {
	// Field is the name of the claim template, followed by the field of it that differs, if both have it.
	Field         string
	Before, After string
	// Resizes is true for a change of the storage request, and Grows if that is raised. ECK allows nothing else.
	Resizes, Grows bool
	// Class is the StorageClass that a resized claim template names.
	Class string
}

// ClaimChanges returns the differences between two lists of claim templates.
func ClaimChanges(before, after []corev1.PersistentVolumeClaim) []ClaimChange {
	var changes []ClaimChange
	for _, old := range before {
		claim, found := claimNamed(after, old.Name)
		if found {
			changes = append(changes, changesOfClaim(old, claim)...)
		} else {
			changes = append(changes, ClaimChange{Field: old.Name, Before: "present", After: "absent"})
		}
	}
	for _, claim := range after {
		if _, found := claimNamed(before, claim.Name); !found {
			changes = append(changes, ClaimChange{Field: claim.Name, Before: "absent", After: "present"})
		}
	}
	return changes
}

func claimNamed(claims []corev1.PersistentVolumeClaim, name string) (corev1.PersistentVolumeClaim, bool) {
	return lists.Find(claims, func(claim corev1.PersistentVolumeClaim) bool { return claim.Name == name })
}

func changesOfClaim(before, after corev1.PersistentVolumeClaim) []ClaimChange {
	changes := []ClaimChange{
		{
			Field:  after.Name + ".storageClassName",
			Before: ptr.Deref(before.Spec.StorageClassName, "absent"),
			After:  ptr.Deref(after.Spec.StorageClassName, "absent"),
		},
		{
			Field:  after.Name + ".accessModes",
			Before: fmt.Sprint(before.Spec.AccessModes), After: fmt.Sprint(after.Spec.AccessModes),
		},
	}
	changes = lists.Filter(changes, func(change ClaimChange) bool { return change.Before != change.After })
	had, wants := before.Spec.Resources.Requests.Storage(), after.Spec.Resources.Requests.Storage()
	if !had.IsZero() && !wants.IsZero() && !had.Equal(*wants) {
		changes = append(changes, ClaimChange{
			Field: after.Name + ".storage", Before: had.String(), After: wants.String(),
			Resizes: true, Grows: wants.Cmp(*had) > 0, Class: ptr.Deref(after.Spec.StorageClassName, ""),
		})
	}
	return changes
}

// RefusedChanges returns the changes to claim templates that ECK's webhook refuses, if a
// manifest replaces the resource. Their fields are whole paths.
func (r *Resource) RefusedChanges(snap *snapshot.Snapshot, manifest *Resource) []ClaimChange {
	if r.Product != Elasticsearch || !snap.Holds(r.Product.Kind, "spec.nodeSets.volumeClaimTemplates") {
		return nil
	}
	snap.Try(snapshot.In(kinds.ElasticsearchAutoscaler, r.Namespace))
	if len(r.scalingPolicies(snap)) > 0 { // the autoscaler writes the claims, so ECK does not check them
		return nil
	}
	var refused []ClaimChange
	for _, set := range manifest.NodeSets() {
		old := r.NodeSet(set.Name)
		if old.Name == "" {
			continue
		}
		for _, change := range refusedClaims(old, set, r.StatefulSetOf(snap, old)) {
			change.Field = "spec.nodeSets[" + set.Name + "].volumeClaimTemplates." + change.Field
			refused = append(refused, change)
		}
	}
	return refused
}

// refusedClaims compares sizes with the StatefulSet, so that a request that could not grow may be put back.
func refusedClaims(old, set NodeSet, running *appsv1.StatefulSet) []ClaimChange {
	actual := old.WantedClaims()
	if running != nil && running.UID != "" {
		actual = running.Spec.VolumeClaimTemplates
	}
	changes := ClaimChanges(actual, set.WantedClaims())
	if len(ClaimChanges(actual, old.WantedClaims())) == 0 && len(old.writtenClaims()) == 0 {
		changes = ClaimChanges(nil, set.writtenClaims()) // even the default claim may not be written out later
	}
	return lists.Filter(changes, func(change ClaimChange) bool { return !change.Grows })
}

package findings

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// ArrangeIn is Arrange, with what the objects of each finding add: an annotation
// that mutes it, and the places of their manifests.
func ArrangeIn(snap *snapshot.Snapshot, found []report.Finding, ignore []report.Code) []report.Finding {
	var heard []report.Finding
	for _, finding := range found {
		if !isMuted(snap, finding) {
			heard = append(heard, locate(snap, finding))
		}
	}
	return Arrange(heard, ignore)
}

func lookUp(snap *snapshot.Snapshot, ref report.Object) snapshot.Object {
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
	return snapshot.Get[snapshot.Object](snap, kind, ref.Namespace, ref.Name)
}

// isMuted takes the word of any object of a finding, but that of Pods or their workloads only if all agree.
func isMuted(snap *snapshot.Snapshot, finding report.Finding) bool {
	var pods, mutedPods int
	for _, ref := range finding.Objects {
		object := lookUp(snap, ref)
		pod, isPod := object.(*corev1.Pod)
		if !isPod && mutes(object, finding.Code) {
			return true
		}
		if !isPod {
			continue
		}
		pods++
		if mutes(pod, finding.Code) || mutes(snap.Namespace(pod.Namespace).WorkloadOf(pod).Object, finding.Code) {
			mutedPods++
		}
	}
	return pods > 0 && mutedPods == pods
}

func mutes(object snapshot.Object, code report.Code) bool {
	if object == nil {
		return false
	}
	for listed := range strings.SplitSeq(object.GetAnnotations()[kinds.IgnoreAnnotation], ",") {
		if strings.EqualFold(strings.TrimSpace(listed), string(code)) {
			return true
		}
	}
	return false
}

func locate(snap *snapshot.Snapshot, finding report.Finding) report.Finding {
	const shown = 3
	if len(snap.Undeployed) == 0 {
		return finding
	}
	for _, ref := range finding.Objects {
		location, found := manifestOf(snap, lookUp(snap, ref))
		if found && len(finding.Locations) < shown && !slices.Contains(finding.Locations, location) {
			finding.Locations = append(finding.Locations, location)
		}
	}
	for _, at := range finding.Locations {
		finding.Facts = append(slices.Clip(finding.Facts), Factf(at.Object.Kind+" in", "%s:%d", at.File, at.Line))
	}
	return finding
}

// manifestOf returns where an object is written, or else the one for whose output it stands in.
func manifestOf(snap *snapshot.Snapshot, object snapshot.Object) (report.Location, bool) {
	const generations = 3 // a Pod, its StatefulSet and an ECK resource
	for range generations {
		if object == nil {
			break
		}
		key := snapshot.KeyOf(object)
		if file, written := snap.Undeployed[key]; written {
			return report.Location{Object: snapshot.Ref(object), File: file, Line: snap.Lines[key]}, true
		}
		owner := metav1.GetControllerOfNoCopy(object)
		if owner == nil || !snap.StandIns[key] {
			break
		}
		object = lookUp(snap, snapshot.OwnerRef(key.Namespace, owner))
	}
	return report.Location{}, false
}

package files

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// This file adds an object to those that were read before it.

// conflictError reports two copies of an object, of which neither may hide the other.
type conflictError struct{ error }

// keep adds an object that starts on a line, or decides which of two copies counts.
func (r *fileReader) keep(object snapshot.Object, deployed bool, line int) error {
	key := snapshot.KeyOf(object)
	deployed = deployed && !r.options.AsManifests
	r.hasPlainFiles = r.hasPlainFiles || !r.isSnapshot()
	if !ingest.Useful(object) {
		if key.Kind == kinds.Event {
			r.listed[snapshot.In(key.Kind, "")] = snapshot.Access{}
		}
		return nil
	}
	r.siblings.share(object)
	i, again := r.index[key]
	if r.hasOtherName && again { // a backup, such as web.yaml.bak
		return nil
	}
	if r.hasOtherName && !deployed {
		r.doubtName(key.Kind)
	}
	if !again {
		i = len(r.objects)
		r.index[key] = i
		r.objects = append(r.objects, object)
	}
	_, hadManifest := r.undeployed[key]
	if deployed {
		r.dumps[r.name] = true
	}
	// A manifest is a change to the deployed object, whichever comes first.
	switch {
	case hadManifest && deployed:
		r.replaced[key] = object
		return nil
	case again && !hadManifest && !deployed:
		r.replaced[key] = r.objects[i]
	case again:
		if err := r.compareCopies(r.objects[i], object, deployed, line); err != nil {
			return err
		}
	}
	r.objects[i] = object
	if !deployed {
		r.undeployed[key] = r.name
		r.lines[key] = line
	}
	if r.patchedBy != "" {
		r.patched[key] = r.patchedBy
	}
	return nil
}

func (r *fileReader) compareCopies(earlier, later snapshot.Object, deployed bool, line int) error {
	key := snapshot.KeyOf(later)
	if key.Kind == kinds.Event || key.Kind == kinds.ConfigMap || mustGatherPod.MatchString(fullPath(r.file)) ||
		equality.Semantic.DeepEqual(earlier, later) {
		return nil
	}
	published := key.Kind == kinds.Service || key.Kind == kinds.Endpoints || key.Kind == kinds.EndpointSlice
	if published && len(r.recorded) > 1 && r.isSnapshot() {
		return conflictError{fmt.Errorf("%s differs in another snapshot, and two moments do not make one; "+
			"compare them with -f LATER --since EARLIER", snapshot.Ref(later))}
	}
	if deployed || !affectsStatus(later) {
		r.notes.add("twice", "%s is in the input twice, and the copies differ. The last one, in %s, counts.",
			snapshot.Ref(later), r.name)
		return nil
	}
	if r.undeployed[key] != r.name || r.isBuilt {
		return conflictError{fmt.Errorf("line %d: %s differs from the one in %s:%d, and one would hide the other; "+
			"check each on its own, or lay one over the other with --with",
			line, snapshot.Ref(later), r.undeployed[key], r.lines[key])}
	}
	r.Note("twice", fmt.Sprintf("%s on line %d replaces another on line %d, as it does for kubectl apply.",
		snapshot.Ref(later), line, r.lines[key]))
	return nil
}

// affectsStatus reports whether a Service's status can depend on which copy of an object counts.
func affectsStatus(object snapshot.Object) bool {
	kind := snapshot.KindOf(object)
	if object.GetName() == object.GetGenerateName() || object.GetAnnotations()["helm.sh/hook"] != "" {
		return false // a server would hold both, or one after the other
	}
	if snapshot.AsWorkload(object) != nil || eck.ProductOf(kind) != nil {
		return true
	}
	return ingest.APIOf(kind) != nil && !onlyAddsDetail(kind.Kind) && kind.Kind != "Namespace"
}

// siblings lets objects use the equal parts of those before them. A dump lists the objects of a workload
// together, and they repeat its labels and containers. Sharing those saves a third of the memory.
// Objects are not changed once they are kept.
type siblings struct {
	// labels are the last few that differed, with the newest first.
	labels     [4]map[string]string
	containers []corev1.Container
	owners     []metav1.OwnerReference
}

func (s *siblings) share(object snapshot.Object) {
	switch object := object.(type) {
	case *corev1.Pod:
		s.shareMetadata(&object.ObjectMeta)
		s.shareContainers(&object.Spec)
	case *appsv1.Deployment:
		s.shareMetadata(&object.ObjectMeta)
		s.shareTemplate(object.Spec.Selector, &object.Spec.Template)
	case *appsv1.ReplicaSet:
		s.shareMetadata(&object.ObjectMeta)
		s.shareTemplate(object.Spec.Selector, &object.Spec.Template)
	case *corev1.Service:
		s.shareMetadata(&object.ObjectMeta)
		object.Spec.Selector = s.shareLabels(object.Spec.Selector)
	}
}

func (s *siblings) shareMetadata(meta *metav1.ObjectMeta) {
	meta.Labels = s.shareLabels(meta.Labels)
	if slices.EqualFunc(meta.OwnerReferences, s.owners, isSameOwner) && len(s.owners) > 0 {
		meta.OwnerReferences = s.owners
	}
	s.owners = meta.OwnerReferences
}

func isSameOwner(a, b metav1.OwnerReference) bool {
	return a.UID == b.UID && a.Name == b.Name && a.Kind == b.Kind && a.APIVersion == b.APIVersion &&
		ptr.Equal(a.Controller, b.Controller) && ptr.Equal(a.BlockOwnerDeletion, b.BlockOwnerDeletion)
}

func (s *siblings) shareLabels(labels map[string]string) map[string]string {
	if len(labels) == 0 {
		return labels
	}
	for _, earlier := range s.labels {
		if maps.Equal(labels, earlier) {
			return earlier
		}
	}
	copy(s.labels[1:], s.labels[:])
	s.labels[0] = labels
	return labels
}

func (s *siblings) shareTemplate(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	template.Labels = s.shareLabels(template.Labels)
	if selector != nil {
		selector.MatchLabels = s.shareLabels(selector.MatchLabels)
	}
	s.shareContainers(&template.Spec)
}

func (s *siblings) shareContainers(spec *corev1.PodSpec) {
	if reflect.DeepEqual(spec.Containers, s.containers) {
		spec.Containers = s.containers
	}
	s.containers = spec.Containers
}

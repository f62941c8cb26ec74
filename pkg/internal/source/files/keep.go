package files

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// This file adds an object to those that were read before it.

// positions says where each object is among those that were read. One map for all
// would spend more time on growing than on anything else.
type positions map[kindInNamespace]map[string]int

type kindInNamespace struct {
	kind      kinds.Kind
	namespace string
}

// beside returns the positions, by name, of the objects that have the kind and the namespace of a key.
func (p positions) beside(key snapshot.Key) map[string]int {
	place := kindInNamespace{key.Kind, key.Namespace}
	byName := p[place]
	if byName == nil {
		byName = map[string]int{}
		p[place] = byName
	}
	return byName
}

// objectAt returns an object that was read, or nil.
func (c *collector) objectAt(key snapshot.Key) snapshot.Object {
	if i, found := c.index[kindInNamespace{key.Kind, key.Namespace}][key.Name]; found {
		return c.objects[i]
	}
	return nil
}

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
	if len(r.objects) >= shareFrom {
		r.siblings.share(object)
	}
	byName := r.index.beside(key)
	i, again := byName[key.Name]
	if r.hasOtherName && again { // a backup, such as web.yaml.bak
		return nil
	}
	if r.hasOtherName && !deployed {
		r.doubtName(key.Kind)
	}
	if !again {
		i = len(r.objects)
		byName[key.Name] = i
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

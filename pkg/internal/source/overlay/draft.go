package overlay

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// draft is a state that is being made from the one before.
type draft struct {
	before   *snapshot.Snapshot
	change   *Change
	contents snapshot.Contents
	added    []snapshot.Object
	// gone are the objects of the state before that this one lacks, or has another copy of.
	gone    map[snapshot.Key]bool
	newPods bool
	// replaced are the workloads, as they were, whose Pods are replaced by predicted ones.
	replaced map[report.Object]*snapshot.Workload
	// plans are for the workloads that do not simply get a full set of ready Pods.
	plans map[snapshot.Key]podPlan
	// after is what new Pods will find, and pruned the objects that are gone by then.
	after  surroundings
	pruned map[snapshot.Key]bool
	// occupants is nil until the room for a rollout is first judged.
	occupants *occupants
	// awaitNodes names the workloads that have room only if an autoscaler adds a Node.
	awaitNodes []string
	predicted  []report.Finding
	// resources are ECK's, before and in the change. It is nil until they are first asked for.
	resources []snapshot.Object
}

func newDraft(before *snapshot.Snapshot, change *Change) *draft {
	contents := before.Contents
	contents.Undeployed = cloned(contents.Undeployed)
	contents.Lines = cloned(contents.Lines)
	contents.PatchedBy = cloned(contents.PatchedBy)
	contents.StandIns = cloned(contents.StandIns)
	contents.Coverage = cloned(contents.Coverage)
	contents.Deleted = cloned(contents.Deleted)
	contents.ReplacedVersions = cloned(contents.ReplacedVersions)
	return &draft{
		before: before, change: change, contents: contents,
		gone: map[snapshot.Key]bool{}, replaced: map[report.Object]*snapshot.Workload{},
		plans: map[snapshot.Key]podPlan{},
	}
}

// cloned never returns nil.
func cloned[K comparable, V any](original map[K]V) map[K]V {
	clone := make(map[K]V, len(original))
	maps.Copy(clone, original)
	return clone
}

func (d *draft) put(object snapshot.Object) {
	key := snapshot.KeyOf(object)
	d.gone[key] = true
	d.markEndpointsChanged(key)
	if old := d.before.ByKey(key); old != nil {
		d.contents.Proposed = d.contents.Proposed || !d.before.IsUndeployed(old)
	}
	d.added = append(d.added, object)
	d.contents.Undeployed[key] = d.change.contents.Undeployed[key]
	d.contents.Lines[key] = d.change.contents.Lines[key]
	d.contents.PatchedBy[key] = d.change.contents.PatchedBy[key]
	// As in any input from files, a kind that is there counts as read.
	scope := snapshot.In(key.Kind, key.Namespace)
	if _, tried := d.before.Access(scope); !tried && !d.before.Live && !kinds.IsReadByName(key.Kind) {
		d.contents.Coverage[scope] = snapshot.Access{}
	}
	// A dump that had all objects of the kind still has them all, even if manifests replace each of them.
	if !d.before.FromServer() && !kinds.IsReadByName(key.Kind) && d.before.HasAll(scope) {
		d.contents.Coverage[scope] = snapshot.Access{Listed: true}
	}
}

func (d *draft) remove(object snapshot.Object) {
	key := snapshot.KeyOf(object)
	d.gone[key] = true
	delete(d.contents.StandIns, key)
	if pod, ok := object.(*corev1.Pod); ok {
		d.predictServicesOf(pod)
	}
}

// markEndpointsChanged marks the Services whose endpoints follow from an object that is replaced.
func (d *draft) markEndpointsChanged(key snapshot.Key) {
	switch key.Kind {
	case kinds.Pod:
		if old := snapshot.Get[*corev1.Pod](d.before, key.Kind, key.Namespace, key.Name); old != nil {
			d.predictServicesOf(old)
		}
	case kinds.Endpoints:
		d.contents.StandIns[snapshot.Key{Kind: kinds.Service, Namespace: key.Namespace, Name: key.Name}] = true
		for _, slice := range d.before.Namespace(key.Namespace).SlicesOf(key.Name) {
			if slice.Labels[discoveryv1.LabelManagedBy] == resolve.MirrorController {
				d.remove(slice)
			}
		}
	}
}

// predictServicesOf marks the Services for which what is published will no longer hold.
func (d *draft) predictServicesOf(pod *corev1.Pod) {
	for _, service := range d.before.Namespace(pod.Namespace).ServicesSelecting(pod) {
		d.contents.StandIns[snapshot.KeyOf(service)] = true
	}
}

// prune deletes an object, and what the cluster deletes with it.
func (d *draft) prune(object snapshot.Object) {
	key := snapshot.KeyOf(object)
	namespace := d.before.Namespace(key.Namespace)
	d.remove(object)
	d.contents.Deleted[key] = true
	d.contents.Proposed = d.contents.Proposed || !d.before.IsUndeployed(object)
	delete(d.contents.Undeployed, key)
	switch workload := namespace.Workload(key.Kind.Kind, key.Name); {
	case key.Kind == kinds.Service:
		d.gone[snapshot.Key{Kind: kinds.Endpoints, Namespace: key.Namespace, Name: key.Name}] = true
		for _, slice := range namespace.SlicesOf(key.Name) {
			d.remove(slice)
		}
	case eck.ProductOf(key.Kind) != nil:
		d.removeOperatorOutput(key)
	case workload != nil && key.Kind != kinds.Pod:
		d.removePodsOf(workload)
	}
}

// surroundingsAfter returns what new Pods will find once the change is applied.
func (d *draft) surroundingsAfter() surroundings {
	contents := d.contents
	contents.Objects = lists.Filter(slices.Concat(d.before.Objects, d.change.contents.Objects),
		func(object snapshot.Object) bool {
			key := snapshot.KeyOf(object)
			isNeeded := key.Kind == kinds.Node || key.Kind == kinds.ConfigMap || key.Kind == kinds.Claim
			return isNeeded && !d.contents.Deleted[key]
		})
	return surroundings{change: d.change, state: snapshot.New(contents), isAfter: true}
}

// operatorStops reports whether ECK would leave what runs as it is: the resource is paused, is refused, or
// waits for another.
func (d *draft) operatorStops(key snapshot.Key) bool {
	after := d.resourcesAfter()
	resource := eck.Read(after, idOf(key))
	o := operator{Resource: resource, before: after}
	if resource == nil {
		return false
	}
	return o.PausedBy() != "" || o.makesNothing() || o.Product != eck.Elasticsearch && o.heldBack()
}

func idOf(resource snapshot.Key) eck.ID {
	return eck.ID{Product: eck.ProductOf(resource.Kind), Namespace: resource.Namespace, Name: resource.Name}
}

// resourcesAfter returns the ECK resources as the whole change leaves them, and what has been read and put so far.
func (d *draft) resourcesAfter() *snapshot.Snapshot {
	if d.resources == nil {
		all := slices.Concat(d.before.Objects, d.change.contents.Objects)
		d.resources = lists.Filter(all, func(o snapshot.Object) bool {
			kind := snapshot.KindOf(o)
			return eck.ProductOf(kind) != nil || kind == kinds.ElasticsearchAutoscaler
		})
	}
	contents := d.contents
	contents.Objects = d.resources
	return snapshot.New(contents)
}

// removeOperatorOutput removes the Services and the workloads of an ECK resource, which finish makes anew.
func (d *draft) removeOperatorOutput(resource snapshot.Key) {
	isResource := func(owner metav1.OwnerReference) bool {
		return owner.Kind == resource.Kind.Kind && owner.Name == resource.Name
	}
	isOwned := func(object snapshot.Object) bool {
		return object != nil && slices.ContainsFunc(object.GetOwnerReferences(), isResource)
	}
	for _, workload := range d.before.Namespace(resource.Namespace).Workloads() {
		if isOwned(workload.Object) {
			d.removePodsOf(workload)
			d.remove(workload.Object)
		}
	}
	if old := eck.Read(d.before, idOf(resource)); old != nil {
		for _, pod := range d.before.Namespace(resource.Namespace).PodsMatching(old.Selector()) {
			d.remove(pod)
		}
	}
	services := snapshot.List[snapshot.Object](d.before, kinds.Service, resource.Namespace)
	for _, service := range lists.Filter(services, isOwned) {
		d.remove(service)
	}
}

func (d *draft) finish() (snapshot.Contents, error) {
	kept := lists.Filter(d.before.Objects, func(object snapshot.Object) bool { return !d.gone[snapshot.KeyOf(object)] })
	d.contents.Objects = slices.Concat(kept, d.added)
	err := complete(&d.contents, d.plans)
	d.carryOverAdditions()
	return d.contents, err
}

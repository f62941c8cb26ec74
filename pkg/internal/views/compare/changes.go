package compare

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/source/overlay"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// The bounds on what is listed for one Service.
const (
	maxChanges   = 20
	maxWorkloads = 10
)

const present = "present"

// routingFields are the fields that can decide where traffic goes. Snapshot files of every release have them.
var routingFields = regexp.MustCompile(`^spec\.(selector|type|replicas|externalName|publishNot|\w+TrafficPolicy)|` +
	`template\.metadata\.labels\.|\.image$|\.ports\[|Probe\.(httpGet|tcpSocket|grpc)\.|` +
	`^spec\.(version|count)$|^spec\.nodeSets\[\d+\]\.(name|count|config\.node\.roles)$`)

// changeFinder compares each object once, however many Services it affects.
type changeFinder struct {
	before, now *snapshot.Snapshot
	byObject    map[snapshot.Key][]report.FieldChange
	// policies has two indexes of the NetworkPolicies that changed: the new versions and the old ones.
	policies []*netpol.Index
}

func newChangeFinder(before, now *snapshot.Snapshot) *changeFinder {
	f := &changeFinder{before: before, now: now, byObject: map[snapshot.Key][]report.FieldChange{}}
	hasChanged := func(policy snapshot.Object) bool { return len(f.of(snapshot.KeyOf(policy))) > 0 }
	for _, snap := range []*snapshot.Snapshot{now, before} {
		changed := lists.Filter(snapshot.List[snapshot.Object](snap, kinds.NetworkPolicy, ""), hasChanged)
		f.policies = append(f.policies, netpol.New(snapshot.New(snapshot.Contents{Objects: changed})))
	}
	return f
}

// around returns the changes in a Service, in the workloads that it selects or selected, and in their policies.
func (f *changeFinder) around(service snapshot.Key) []report.FieldChange {
	keys := []snapshot.Key{service}
	for _, workload := range slices.Concat(workloadsOf(f.before, service), workloadsOf(f.now, service)) {
		object, podLabels := workload.Object, workload.TemplateLabels()
		if object == nil && len(workload.Pods) > 0 {
			object, podLabels = workload.Pods[0], workload.Pods[0].Labels
		}
		if object != nil {
			keys = append(keys, f.definedIn(snapshot.KeyOf(object), podLabels))
			keys = append(keys, f.changedPoliciesOn(service.Namespace, podLabels)...)
		}
	}
	var changes []report.FieldChange
	for i, key := range keys {
		if len(changes) < maxChanges && !slices.Contains(keys[:i], key) {
			changes = append(changes, f.of(key)...)
		}
	}
	return lists.First(changes, maxChanges)
}

// definedIn returns the object that a user edits to change a workload. What we predict for an ECK resource has
// only a few of the real fields, so it must not be compared with a real workload.
func (f *changeFinder) definedIn(workload snapshot.Key, podLabels map[string]string) snapshot.Key {
	id, ofECK := eck.Identify(workload.Namespace, podLabels)
	if ofECK && f.now.StandIns[workload] && f.now.ByKey(id.Key()) != nil {
		return id.Key()
	}
	return workload
}

func workloadsOf(snap *snapshot.Snapshot, key snapshot.Key) []*snapshot.Workload {
	service := snap.Service(key.Namespace, key.Name)
	namespace := snap.Namespace(key.Namespace)
	workloads := namespace.TemplatesMatching(service.Spec.Selector)
	if len(workloads) == 0 {
		workloads = namespace.WorkloadsOf(namespace.PodsMatching(service.Spec.Selector))
	}
	return lists.First(workloads, maxWorkloads)
}

func (f *changeFinder) changedPoliciesOn(namespace string, podLabels map[string]string) []snapshot.Key {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: podLabels}}
	var keys []snapshot.Key
	for _, index := range f.policies {
		for _, direction := range []netpol.Direction{netpol.Ingress, netpol.Egress} {
			for _, policy := range index.Isolating(direction, pod).Sample(maxChanges) {
				keys = append(keys, snapshot.KeyOf(policy))
			}
		}
	}
	return keys
}

func (f *changeFinder) of(key snapshot.Key) []report.FieldChange {
	changes, known := f.byObject[key]
	if !known {
		changes = f.compare(key)
		f.byObject[key] = changes
	}
	return changes
}

func (f *changeFinder) compare(key snapshot.Key) []report.FieldChange {
	old := snapshot.Get[snapshot.Object](f.before, key.Kind, key.Namespace, key.Name)
	current := snapshot.Get[snapshot.Object](f.now, key.Kind, key.Namespace, key.Name)
	scope := snapshot.In(key.Kind, key.Namespace)
	switch {
	case old == nil && f.before.Want(scope) && key.Kind != kinds.Pod:
		return []report.FieldChange{{Object: snapshot.Ref(current), After: present}}
	case current == nil && f.now.Want(scope) && key.Kind != kinds.Pod:
		return []report.FieldChange{{Object: snapshot.Ref(old), Before: present}}
	case old == nil || current == nil, old == current:
		return nil
	}
	var changes []report.FieldChange
	for _, d := range overlay.Differences(old, current) {
		isLabel := strings.HasPrefix(d.Field, "metadata.labels.")
		if key.Kind == kinds.NetworkPolicy && !isLabel || key.Kind == kinds.Pod && isLabel ||
			routingFields.MatchString(d.Field) {
			changes = append(changes,
				report.FieldChange{Object: snapshot.Ref(current), Field: d.Field, Before: d.Before, After: d.After})
		}
	}
	return changes
}

package compare

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/overlay"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// The bounds on what is listed for one Service.
const (
	maxChanges   = 20
	maxWorkloads = 10
)

const present = "present"

// telling are the fields that can decide where traffic goes. Every snapshot file has held them.
var telling = regexp.MustCompile(`^spec\.(selector|type|replicas|externalName|publishNot|\w+TrafficPolicy)|` +
	`template\.metadata\.labels\.|\.image$|\.ports\[|Probe\.(httpGet|tcpSocket|grpc)\.`)

// changeFinder compares each object once, however many Services it bears on.
type changeFinder struct {
	before, now *snapshot.Snapshot
	byObject    map[snapshot.Key][]report.FieldChange
	// policies are the old and the new copies of those that changed, by namespace.
	policies map[string][]*networkingv1.NetworkPolicy
}

func newChangeFinder(before, now *snapshot.Snapshot) *changeFinder {
	f := &changeFinder{
		before: before, now: now,
		byObject: map[snapshot.Key][]report.FieldChange{}, policies: map[string][]*networkingv1.NetworkPolicy{},
	}
	for _, snap := range []*snapshot.Snapshot{now, before} {
		for _, policy := range snapshot.List[*networkingv1.NetworkPolicy](snap, kinds.NetworkPolicy, "") {
			if len(f.of(snapshot.KeyOf(policy))) > 0 {
				f.policies[policy.Namespace] = append(f.policies[policy.Namespace], policy)
			}
		}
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
			keys = append(keys, snapshot.KeyOf(object))
			keys = append(keys, f.changedPoliciesOn(service.Namespace, podLabels)...)
		}
	}
	var changes []report.FieldChange
	for i, key := range keys {
		if !slices.Contains(keys[:i], key) {
			changes = append(changes, f.of(key)...)
		}
	}
	return changes[:min(len(changes), maxChanges)]
}

func workloadsOf(snap *snapshot.Snapshot, key snapshot.Key) []*snapshot.Workload {
	service := snapshot.Get[*corev1.Service](snap, key.Kind, key.Namespace, key.Name)
	namespace := snap.Namespace(key.Namespace)
	workloads := namespace.TemplatesMatching(service.Spec.Selector)
	if len(workloads) == 0 {
		workloads = namespace.WorkloadsOf(namespace.PodsMatching(service.Spec.Selector))
	}
	return workloads[:min(len(workloads), maxWorkloads)]
}

func (f *changeFinder) changedPoliciesOn(namespace string, podLabels labels.Set) []snapshot.Key {
	var keys []snapshot.Key
	for _, policy := range f.policies[namespace] {
		if len(keys) == maxChanges {
			break
		}
		if !snapshot.Matches(policy.Spec.PodSelector.MatchLabels, podLabels) {
			continue
		}
		selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
		if err == nil && selector.Matches(podLabels) {
			keys = append(keys, snapshot.KeyOf(policy))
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
			telling.MatchString(d.Field) {
			changes = append(changes,
				report.FieldChange{Object: snapshot.Ref(current), Field: d.Field, Before: d.Before, After: d.After})
		}
	}
	return changes
}

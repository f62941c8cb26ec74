// Package stack computes the lowest running version of each Elastic Stack resource, and says what blocks an
// upgrade.
package stack

import (
	"cmp"
	"slices"

	"github.com/blang/semver/v4"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/rollout"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// member is one part of the stack: an ECK resource, or a workload that runs a stack image without ECK.
type member struct {
	snap     *snapshot.Snapshot
	commands kubectl.Writer

	ref report.Object
	// id has a product only if ECK manages the member; else workload is set.
	id          eck.ID
	resource    *eck.Resource // nil if not read
	workload    *snapshot.Workload
	wantedImage image // of the workload's template
	desired     *semver.Version
	holders     []holder
	podsRead    bool
	// connectionFaults are the faults of Services and policies that block the member's connections.
	connectionFaults []report.Finding
	// asks is true if Elasticsearch itself is asked.
	asks bool
}

// holder is an object that has a version, and so counts for the lowest version. It is a Pod or a StatefulSet. A
// StatefulSet counts because it would create Pods of its template's version again.
type holder struct {
	object  snapshot.Object
	pod     *corev1.Pod     // nil for a StatefulSet
	version *semver.Version // nil if it cannot be told
	// source is the label value or the image that the version came from.
	source string
}

func labeledVersion(product *eck.Product, labels map[string]string, spec *corev1.PodSpec) *semver.Version {
	label, ok := labels[product.VersionLabel()]
	if !ok && (product == eck.AutoOps || product == eck.ApmServer) { // no label ever, and none before ECK 1.3
		return mainImage(product, spec).version
	}
	return parseVersion(label)
}

// eckMember collects the Pods and StatefulSets of a resource as ECK does: by its name label alone.
func eckMember(snap *snapshot.Snapshot, commands kubectl.Writer, id eck.ID) *member {
	m := &member{snap: snap, commands: commands, ref: id.Ref(), id: id}
	m.resource = eck.Read(snap, id)
	if m.resource != nil {
		m.desired = parseVersion(m.resource.Desired())
	}
	m.podsRead = snap.Need(snapshot.In(kinds.Pod, id.Namespace))
	if !m.podsRead {
		return m // templates alone would give a version that is too high
	}
	for _, pod := range snap.Namespace(id.Namespace).PodsMatching(m.nameLabel()) {
		m.addHolder(holder{object: pod, pod: pod}, pod.Labels, &pod.Spec)
	}
	if id.Product == eck.Elasticsearch {
		snap.Need(snapshot.In(kinds.StatefulSet, id.Namespace))
		for _, w := range m.workloads() {
			if set, ok := w.Object.(*appsv1.StatefulSet); ok {
				m.addHolder(holder{object: set}, set.Spec.Template.Labels, &set.Spec.Template.Spec)
			}
		}
	}
	return m
}

func (m *member) addHolder(h holder, labels map[string]string, spec *corev1.PodSpec) {
	h.version = labeledVersion(m.id.Product, labels, spec)
	h.source = labels[m.id.Product.VersionLabel()]
	m.holders = append(m.holders, h)
}

// runs reports whether the member is of a product, with or without ECK.
func (m *member) runs(product *eck.Product) bool { return m.ref.Kind == product.Name() }

// isDeployed reports whether the member is an ECK resource that is on a server.
func (m *member) isDeployed() bool {
	return m.resource != nil && !m.snap.IsUndeployed(m.resource.Object)
}

func (m *member) nameLabel() map[string]string {
	return map[string]string{m.id.Product.NameLabel(): m.id.Name}
}

func (m *member) workloads() []*snapshot.Workload {
	if m.workload != nil {
		return []*snapshot.Workload{m.workload}
	}
	return m.snap.Namespace(m.id.Namespace).TemplatesMatching(m.nameLabel())
}

// tryWorkloads asks for the kinds that ECK makes. Most answers need only the Pods.
func (m *member) tryWorkloads() {
	for _, kind := range rollout.Kinds {
		m.snap.Try(snapshot.In(kind, m.ref.Namespace))
	}
}

// members finds the resources of a namespace, or of all. Labels alone are enough
// to find one, so this works when the ECK resources cannot be read.
func members(snap *snapshot.Snapshot, commands kubectl.Writer, namespace string) []*member {
	ids := map[eck.ID]bool{}
	for _, resource := range eck.ReadAll(snap, namespace) {
		ids[resource.ID] = true
	}
	for _, set := range snapshot.List[*appsv1.StatefulSet](snap, kinds.StatefulSet, namespace) {
		if id, ok := eck.Identify(set.Namespace, set.Spec.Template.Labels); ok && id.Product == eck.Elasticsearch {
			ids[id] = true
		}
	}
	snap.Need(snapshot.In(kinds.Pod, namespace))
	for _, pod := range snapshot.List[*corev1.Pod](snap, kinds.Pod, namespace) {
		if id, ok := eck.Identify(pod.Namespace, pod.Labels); ok {
			ids[id] = true
		}
	}
	found := plainMembers(snap, commands, namespace)
	for id := range ids {
		found = append(found, eckMember(snap, commands, id))
	}
	slices.SortFunc(found, func(a, b *member) int {
		return cmp.Or(
			cmp.Compare(a.ref.Namespace, b.ref.Namespace), a.rank()-b.rank(), cmp.Compare(a.ref.Kind, b.ref.Kind),
			cmp.Compare(a.ref.Name, b.ref.Name), cmp.Compare(a.workloadKind(), b.workloadKind()))
	})
	return found
}

// rank is the place of the member's kind in an upgrade, or -1 for OpenSearch.
func (m *member) rank() int {
	return slices.IndexFunc(eck.Products, func(p *eck.Product) bool { return p.Name() == m.ref.Kind })
}

func anyHolder(holder) bool { return true }

func unfinished(h holder) bool { return h.pod == nil || !snapshot.IsFinished(h.pod) }

// lowest returns the minimum over the holders that count, or nil.
func (m *member) lowest(counts func(holder) bool) *semver.Version {
	return lowestOf(lists.Filter(m.holders, counts))
}

func lowestOf(holders []holder) *semver.Version {
	var lowest *semver.Version
	for _, h := range holders {
		if h.version != nil && (lowest == nil || h.version.LT(*lowest)) {
			lowest = h.version
		}
	}
	return lowest
}

// highest returns the highest version, without that of finished Pods. It returns nil if there is none.
func (m *member) highest() *semver.Version {
	var highest *semver.Version
	for _, h := range m.holders {
		if h.version != nil && unfinished(h) && (highest == nil || h.version.GT(*highest)) {
			highest = h.version
		}
	}
	return highest
}

// pods returns the holders that are Pods and have not finished.
func (m *member) pods() []holder {
	return lists.Filter(m.holders, func(h holder) bool { return h.pod != nil && unfinished(h) })
}

func isReady(h holder) bool {
	return h.pod != nil && snapshot.IsActive(h.pod) && snapshot.IsReady(h.pod)
}

func (m *member) holdersAt(version *semver.Version) []holder {
	return lists.Filter(m.holders, func(h holder) bool { return same(h.version, version) })
}

func refs(holders []holder) []report.Object {
	objects := []report.Object{}
	for _, h := range holders {
		objects = append(objects, snapshot.Ref(h.object))
	}
	return objects
}

func names(holders []holder) []string { return lists.Map(refs(holders), report.Object.String) }

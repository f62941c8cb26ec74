package stack

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// plainMembers groups Pods that ECK did not make: one member for each product in each workload.
func plainMembers(snap *snapshot.Snapshot, commands kubectl.Writer, namespace string) []*member {
	type place struct {
		workload *snapshot.Workload
		product  string
	}
	var found []*member
	known := map[place]*member{}
	for _, pod := range snapshot.List[*corev1.Pod](snap, kinds.Pod, namespace) {
		images := stackImages(&pod.Spec)
		if len(images) == 0 || snapshot.IsFinished(pod) {
			continue
		}
		if _, madeByECK := eck.Identify(pod.Namespace, pod.Labels); madeByECK {
			continue
		}
		w := snap.Namespace(pod.Namespace).WorkloadOf(pod)
		if w.IsBatch() { // set-up Jobs borrow the product's image for its tools
			continue
		}
		for _, running := range images {
			m := known[place{w, running.kind}]
			if m == nil {
				m = plainMember(snap, commands, w, running.kind)
				known[place{w, running.kind}] = m
				found = append(found, m)
			}
			if m.wantedImage.mayResolveTo(running) {
				m.desired = nil // read as 8.19.0, it would look like a downgrade
			}
			m.holders = append(m.holders, holder{pod, pod, running.version, running.reference})
		}
	}
	return found
}

func plainMember(snap *snapshot.Snapshot, commands kubectl.Writer, w *snapshot.Workload, product string) *member {
	kind := kinds.Kind{Group: kinds.Deployment.Group, Kind: w.Ref.Kind}
	if slices.Contains(kinds.Workloads, kind) {
		snap.Want(snapshot.In(kind, w.Ref.Namespace))
	}
	wanted := templateImage(w, product)
	return &member{
		snap: snap, commands: commands, workload: w, wantedImage: wanted, desired: wanted.version, podsRead: true,
		ref: report.Object{Kind: product, Namespace: w.Ref.Namespace, Name: w.Ref.Name},
	}
}

func templateImage(w *snapshot.Workload, kind string) image {
	if w.Template != nil {
		for _, wanted := range stackImages(&w.Template.Spec) {
			if wanted.kind == kind {
				return wanted
			}
		}
	}
	return image{}
}

// workloadKind tells apart two members of one product and name. It is "" under ECK.
func (m *member) workloadKind() string {
	if m.workload == nil {
		return ""
	}
	return m.workload.Ref.Kind
}

// WorkloadFaults returns the faults in the versions of the workloads that run the stack without ECK.
func WorkloadFaults(snap *snapshot.Snapshot, commands kubectl.Writer, namespace string) []report.Finding {
	var found []problem
	for _, m := range plainMembers(snap, commands, namespace) {
		found = append(found, m.versionProblems()...)
	}
	return asFindings(found)
}

// ChangedImages returns the changes of version between two states that the products do not support.
// WorkloadFaults cannot see those in the later state, whose Pods have all been replaced.
func ChangedImages(before, after *snapshot.Snapshot, namespace string) []report.Finding {
	running := map[[2]report.Object]*member{}
	for _, m := range plainMembers(before, kubectl.Writer{}, namespace) {
		running[[2]report.Object{m.ref, m.workload.Ref}] = m
	}
	var found []problem
	for _, m := range plainMembers(after, kubectl.Writer{}, namespace) {
		old := running[[2]report.Object{m.ref, m.workload.Ref}]
		if old != nil && !same(old.desired, m.desired) && len(m.unsupportedImage(m)) == 0 {
			found = append(found, m.unsupportedImage(old)...)
		}
	}
	return asFindings(found)
}

// versionProblems applies to a workload the rules that ECK applies to its resources.
func (m *member) versionProblems() []problem {
	return slices.Concat(m.unsupportedImage(m), m.newerThanElasticsearch())
}

// unsupportedImage checks the step from the Pods of a member, which may be an earlier one, to the template of this one.
func (m *member) unsupportedImage(running *member) []problem {
	if m.desired == nil || !m.keepsData() {
		return nil
	}
	// Only a Pod that has started has written data. To go back from one that never did is a rollback.
	started := lists.Filter(running.pods(), func(h holder) bool { return h.version != nil && isReady(h) })
	for _, h := range started {
		message, fix := m.whyNotFrom(*h.version)
		if message == "" {
			continue
		}
		finding := m.problem(report.UnsupportedUpgradePath, message,
			findings.Fact("running", h.source), findings.Fact("template", m.wantedImage.reference))
		finding.Fix = fix
		return one(finding)
	}
	return nil
}

// whyNotFrom says why the product cannot go from a version to that of its template, or returns "".
func (m *member) whyNotFrom(from semver.Version) (string, *report.Fix) {
	isElasticsearch := m.runs(eck.Elasticsearch)
	to := *m.desired
	switch {
	case sameMinor(from, to) && (!isElasticsearch || !m.wantedImage.exact):
	case to.LT(from):
		return fmt.Sprintf("%s cannot be downgraded from %s to %s: it does not start with the newer data.",
				m.ref.Kind, from, to),
			advice(fmt.Sprintf("Set the image back to %s. To go back, restore a snapshot into a new cluster.", from))
	case isElasticsearch && !isOneStep(from, to):
		return whyNotOneStep(from, to)
	}
	return "", nil
}

// newerThanElasticsearch reports a product that is ahead of an Elasticsearch that it calls. ECK would hold it back.
func (m *member) newerThanElasticsearch() []problem {
	own := m.highest()
	// Logstash works with the versions around its own.
	if own == nil || m.rank() <= 0 || m.runs(eck.Logstash) {
		return nil
	}
	m.snap.Want(snapshot.In(kinds.Service, m.ref.Namespace))
	calls.In(m.snap).Want(m.workload)
	for _, call := range calls.In(m.snap).MadeBy(m.workload) {
		node, version := oldestNodeBehind(m.snap, call.Service)
		if node == nil || eck.Allows(version.String(), own.String()) {
			continue
		}
		finding := m.problem(report.VersionSkew,
			fmt.Sprintf("%s runs %s, which is newer than the Elasticsearch that it calls.", m.ref, own),
			findings.Factf("calls", "Service %s in %s", call.Service.Name, call.Service.Namespace),
			findings.Factf("behind it", "Pod %s, at %s", node.Name, version))
		finding.Objects = append(finding.Objects, snapshot.Ref(node))
		finding.Fix = advice(fmt.Sprintf("Upgrade every node of that Elasticsearch to %s first, or run %s at %s.",
			minor(*own), m.ref.Kind, minor(*version)))
		if m.runs(eck.Kibana) { // which refuses to work with an older node
			return one(finding.with(fails))
		}
		return one(finding.with(warns))
	}
	return nil
}

// oldestNodeBehind returns the Elasticsearch Pod with the lowest version that a Service selects, or nil.
func oldestNodeBehind(snap *snapshot.Snapshot, key snapshot.Key) (oldest *corev1.Pod, version *semver.Version) {
	service := snap.Service(key.Namespace, key.Name)
	if service == nil || len(service.Spec.Selector) == 0 || !snap.Want(snapshot.In(kinds.Pod, key.Namespace)) {
		return nil, nil
	}
	selected := snap.Namespace(key.Namespace).PodsMatching(service.Spec.Selector)
	// A node that fails to start at an older version is no reason to take its callers back too.
	if ready := lists.Filter(selected, snapshot.IsReady); len(ready) > 0 {
		selected = ready
	}
	for _, pod := range lists.Filter(selected, snapshot.IsActive) {
		for _, running := range stackImages(&pod.Spec) {
			isNode := running.kind == eck.Elasticsearch.Name() && running.version != nil
			if isNode && (version == nil || running.version.LT(*version)) {
				oldest, version = pod, running.version
			}
		}
	}
	return oldest, version
}

package stack

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

// plainMembers groups Pods that ECK did not make: one member for each product in each workload.
func plainMembers(snap *snapshot.Snapshot, commands kubectl.Writer, pods []*corev1.Pod) []*member {
	type place struct {
		workload *snapshot.Workload
		product  string
	}
	var found []*member
	known := map[place]*member{}
	for _, pod := range pods {
		images := stackImages(&pod.Spec)
		if len(images) == 0 || snapshot.IsFinished(pod) {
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
			if m.wantedImage.floatsOver(running) {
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

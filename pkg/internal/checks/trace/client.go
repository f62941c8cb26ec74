package trace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// Client is the Pods from which a request starts.
type Client struct {
	Ref  report.Object
	Pods []*corev1.Pod
}

// Target is what a client was given to connect to.
type Target = targets.Address

// FindClients returns the clients that have a name, in a namespace or in all.
func FindClients(snap *snapshot.Snapshot, namespace string, name targets.Client) []Client {
	namespaces := []string{namespace}
	if namespace == "" {
		namespaces = slices.DeleteFunc(snap.NamespacesWith(snap.Kinds()...), func(n string) bool { return n == "" })
	}
	snap.Need(snapshot.In(kinds.Pod, namespace))
	for _, kind := range kinds.Workloads {
		// The Pods of a CronJob show only their Job.
		if kind.Kind == name.Kind || kind == kinds.Job && name.Kind == kinds.CronJob.Kind {
			snap.Try(snapshot.In(kind, namespace))
		}
	}
	var found []Client
	for _, each := range namespaces {
		found = append(found, clientsIn(snap, snap.Namespace(each), name)...)
	}
	return found
}

func clientsIn(snap *snapshot.Snapshot, namespace *snapshot.Namespace, name targets.Client) []Client {
	var found []Client
	for _, workload := range namespace.Workloads() {
		kindFits := name.Kind == "" || strings.EqualFold(name.Kind, workload.Ref.Kind)
		if kindFits && workload.Ref.Name == name.Name && workload.Ref.Kind != kinds.Pod.Kind {
			found = append(found, clientOf(snap, workload.Ref, workload.Pods, workload))
		}
	}
	pod := snapshot.Get[*corev1.Pod](snap, kinds.Pod, namespace.Name, name.Name)
	if pod != nil && (name.Kind == "" || name.Kind == kinds.Pod.Kind) {
		found = append(found, Client{snapshot.Ref(pod), []*corev1.Pod{pod}})
	}
	if len(found) == 0 {
		found = append(found, ownerOfPods(snap, namespace, name))
	}
	return lists.Filter(found, func(client Client) bool { return len(client.Pods) > 0 })
}

// ownerOfPods finds a client that is not a workload itself: an ECK resource, or a Deployment's ReplicaSet.
func ownerOfPods(snap *snapshot.Snapshot, namespace *snapshot.Namespace, name targets.Client) Client {
	ref := report.Object{Kind: name.Kind, Namespace: namespace.Name, Name: name.Name}
	pods := lists.Filter(namespace.Pods, func(pod *corev1.Pod) bool {
		id, fromECK := eck.Identify(pod.Namespace, pod.Labels)
		owner := cmp.Or(metav1.GetControllerOfNoCopy(pod), &metav1.OwnerReference{})
		return fromECK && id.Product.Name() == name.Kind && id.Name == name.Name ||
			owner.Kind == name.Kind && owner.Name == name.Name
	})
	return clientOf(snap, ref, pods, nil)
}

func clientOf(snap *snapshot.Snapshot, ref report.Object, pods []*corev1.Pod, workload *snapshot.Workload) Client {
	client := Client{ref, podsToTrace(pods, workload)}
	if len(client.Pods) > 0 && client.Pods[0].Name == "" {
		snap.Note(fmt.Sprintf("No running Pod of %s was read, so the trace starts from its template.", ref))
	}
	return client
}

// podsToTrace returns the Pods that run, or else one as the workload, which may be nil, would make it.
func podsToTrace(pods []*corev1.Pod, workload *snapshot.Workload) []*corev1.Pod {
	if active := lists.Filter(pods, snapshot.IsActive); len(active) > 0 {
		return active
	}
	if workload == nil || workload.Template == nil {
		return pods
	}
	return []*corev1.Pod{netpol.PodOf(workload)}
}

// NamespacesOf returns the namespaces that have a Pod or a workload of a name. It never lists a whole kind.
func NamespacesOf(snap *snapshot.Snapshot, name targets.Client) []string {
	var namespaces []string
	for _, kind := range []kinds.Kind{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.CronJob, kinds.Pod} {
		if name.Kind != "" && name.Kind != kind.Kind {
			continue
		}
		snap.Try(snapshot.Scope{Kind: kind, Name: name.Name})
		namespaces = append(namespaces, lists.Filter(snap.NamespacesWith(kind), func(namespace string) bool {
			return snapshot.Get[snapshot.Object](snap, kind, namespace, name.Name) != nil
		})...)
	}
	return lists.Distinct(namespaces)
}

// NearestClients returns the workloads and Pods that may have been meant by a name that none has.
func NearestClients(snap *snapshot.Snapshot, namespace string, name targets.Client) []targets.Client {
	kindOf := map[string]string{}
	for _, each := range snap.NamespacesWith(append([]kinds.Kind{kinds.Pod}, kinds.Workloads...)...) {
		if namespace != "" && each != namespace {
			continue
		}
		for _, workload := range snap.Namespace(each).Workloads() {
			kindOf[workload.Ref.Name] = workload.Ref.Kind
		}
	}
	nearest := spelling.Nearest(name.Name, slices.Collect(maps.Keys(kindOf)))
	return lists.Map(nearest, func(near string) targets.Client {
		return targets.Client{Kind: kindOf[near], Name: near}
	})
}

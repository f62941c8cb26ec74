// Package overlay simulates what a cluster does with manifests. It applies them to the existing objects,
// fills in the API's defaults, and creates the Pods and Services that workloads and ECK resources would get.
package overlay

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// maxPods bounds the Pods made for all workloads together, since a manifest can ask for billions.
const maxPods = 100_000

// builder adds stand-ins to the contents of a snapshot.
type builder struct {
	contents *snapshot.Contents
	// before is what there was without the stand-ins.
	before *snapshot.Snapshot
	pods   int
	// The addresses come from ranges that are reserved for tests and are never shown.
	ipv4, ipv6 netip.Addr
}

// podPlan says which Pods to make for a workload.
type podPlan struct {
	// first is the index of the first one. Those before it are old Pods that stay.
	first, count int
	// unready is how many of the last ones do not become ready.
	unready int
}

// Complete fills in the objects that were never deployed.
func Complete(contents *snapshot.Contents) error { return complete(contents, nil) }

func complete(contents *snapshot.Contents, plans map[snapshot.Key]podPlan) error {
	for _, object := range contents.Objects {
		if service, ok := object.(*corev1.Service); ok {
			defaultService(service)
		}
	}
	if len(contents.Undeployed) == 0 {
		return nil
	}
	contents.StandIns = cloned(contents.StandIns)
	before := snapshot.New(*contents)
	b := &builder{
		contents: contents, before: before,
		ipv4: netip.MustParseAddr("198.18.0.0"), ipv6: netip.MustParseAddr("2001:db8::"),
	}
	for i, object := range contents.Objects {
		if pod, ok := object.(*corev1.Pod); ok && before.IsUndeployed(pod) && !isRareHook(pod) {
			contents.Objects[i] = b.start(pod.DeepCopy())
		}
	}
	for _, resource := range eck.ReadAll(before, "") {
		running := before.Namespace(resource.Namespace).PodsMatching(resource.Selector())
		if before.IsUndeployed(resource.Object) && len(running) == 0 {
			b.addOperatorOutput(before, resource)
		}
	}
	for _, object := range slices.Clone(contents.Objects) {
		key := snapshot.KeyOf(object)
		w := snapshot.AsWorkload(object)
		if w == nil || isRareHook(object) || !before.IsUndeployed(object) && !contents.StandIns[key] {
			continue
		}
		known := before.Namespace(key.Namespace).Workload(key.Kind.Kind, key.Name)
		plan, planned := plans[key]
		if !planned && known != nil && len(known.Pods) > 0 {
			continue // the input has its real Pods
		}
		if !planned {
			plan.count = podsWanted(w)
		}
		if err := b.addPods(w, plan); err != nil {
			return err
		}
	}
	contents.Objects = slices.DeleteFunc(contents.Objects, func(object snapshot.Object) bool {
		return before.IsUndeployed(object) && isRareHook(object)
	})
	return nil
}

func defaultService(service *corev1.Service) {
	if len(service.Spec.ClusterIPs) > 0 {
		service.Spec.ClusterIP = cmp.Or(service.Spec.ClusterIP, service.Spec.ClusterIPs[0])
	}
	for i := range service.Spec.Ports {
		port := &service.Spec.Ports[i]
		port.Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if port.TargetPort == intstr.FromInt32(0) || port.TargetPort == intstr.FromString("") {
			port.TargetPort = intstr.FromInt32(port.Port)
		}
	}
}

func (b *builder) add(object snapshot.Object, kind kinds.Kind) {
	object.GetObjectKind().SetGroupVersionKind(kind.WithVersion("v1"))
	b.contents.Objects = append(b.contents.Objects, object)
	b.contents.StandIns[snapshot.KeyOf(object)] = true
}

func ownedBy(apiVersion, kind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, Controller: ptr.To(true)}}
}

func podsWanted(w *snapshot.Workload) int {
	if w.Ref.Kind == kinds.DaemonSet.Kind || w.Ref.Kind == kinds.CronJob.Kind {
		return max(1, w.Wanted) // the real number depends on the Nodes or on the schedule
	}
	return w.Wanted
}

func (b *builder) addPods(w *snapshot.Workload, plan podPlan) error {
	count := plan.count
	if count > maxPods-b.pods {
		return fmt.Errorf("%s asks for %d Pods, and the limit for a prediction is %d in all", w.Ref, count, maxPods)
	}
	for i := plan.first; i < plan.first+count; i++ {
		b.pods++
		pod := &corev1.Pod{Spec: w.Template.Spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: w.Ref.Namespace, Name: fmt.Sprintf("%s-%d", w.Ref.Name, i),
			Labels: w.Template.Labels, Annotations: w.Template.Annotations,
			OwnerReferences: ownedBy(w.Ref.APIVersion, w.Ref.Kind, w.Ref.Name),
		}}
		if set, ok := w.Object.(*appsv1.StatefulSet); ok {
			ordinal := fmt.Sprint(int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start) + i)
			pod.Name = set.Name + "-" + ordinal
			pod.Labels = merged(pod.Labels,
				map[string]string{appsv1.StatefulSetPodNameLabel: pod.Name, appsv1.PodIndexLabel: ordinal})
		}
		pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: kinds.Pod.Kind}
		for b.taken(snapshot.KeyOf(pod)) { // two workloads of different kinds may share a name
			pod.Name += "x"
		}
		if i >= plan.first+count-plan.unready {
			pod.Status.Phase = corev1.PodPending
		} else {
			b.start(pod)
		}
		b.add(pod, kinds.Pod)
	}
	return nil
}

func (b *builder) taken(key snapshot.Key) bool {
	return b.before.ByKey(key) != nil || b.contents.StandIns[key]
}

// start makes a Pod ready, with an address of each family, as no manifest says which the cluster has.
func (b *builder) start(pod *corev1.Pod) *corev1.Pod {
	b.ipv4, b.ipv6 = b.ipv4.Next(), b.ipv6.Next()
	pod.Status = corev1.PodStatus{
		Phase: corev1.PodRunning, PodIPs: []corev1.PodIP{{IP: b.ipv4.String()}, {IP: b.ipv6.String()}},
		Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
	}
	return pod
}

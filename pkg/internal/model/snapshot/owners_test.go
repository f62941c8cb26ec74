package snapshot

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func ownedBy(name, ownerKind, owner string) metav1.ObjectMeta {
	metadata := metav1.ObjectMeta{Namespace: "shop", Name: name}
	if owner != "" {
		metadata.OwnerReferences = []metav1.OwnerReference{{Kind: ownerKind, Name: owner, Controller: new(true)}}
	}
	return metadata
}

func podOf(name, ownerKind, owner, app string) *corev1.Pod {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}}
	pod.ObjectMeta = ownedBy(name, ownerKind, owner)
	pod.Labels = map[string]string{"app": app}
	return pod
}

func TestPodsBelongToTheTopOfTheirOwners(t *testing.T) {
	replicaSet := &appsv1.ReplicaSet{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"}}
	replicaSet.ObjectMeta = ownedBy("web-1", "Rollout", "web")
	want := map[*corev1.Pod]string{
		podOf("web-1-x", "ReplicaSet", "web-1", "web"): "Rollout/web",
		podOf("db-0", "StatefulSet", "db", "db"):       "StatefulSet/db",
		podOf("a", "", "", "cache"):                    "Pod/a",
		podOf("b", "", "", "queue"):                    "Pod/b",
		podOf("c", "", "", "cache"):                    "Pod/a",
	}
	objects := []Object{replicaSet}
	for pod := range want {
		objects = append(objects, pod)
	}
	shop := New(Contents{Objects: objects}).Namespace("shop")
	for pod, workload := range want {
		if got := shop.WorkloadOf(pod).Ref.String(); got != workload {
			t.Errorf("%s belongs to %s, want %s", pod.Name, got, workload)
		}
	}
}

func TestTheLastCopyOfAnObjectCounts(t *testing.T) {
	objects := []Object{podOf("a", "", "", "old"), podOf("b", "", "", "other"), podOf("a", "", "", "new")}
	pods := New(Contents{Objects: objects}).Namespace("shop").Pods
	if len(pods) != 2 || pods[0].Labels["app"] != "new" {
		t.Errorf("got %v", pods)
	}
}

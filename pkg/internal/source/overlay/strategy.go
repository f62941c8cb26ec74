package overlay

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// This file reads the update strategy of a workload.

// heldPods returns the Pods that a workload will not replace by itself.
func heldPods(object snapshot.Object, running *snapshot.Workload) []*corev1.Pod {
	holdsAll := false
	switch object := object.(type) {
	case *appsv1.Deployment:
		holdsAll = object.Spec.Paused
	case *appsv1.DaemonSet:
		holdsAll = object.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
	case *appsv1.StatefulSet:
		holdsAll = object.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
		if !holdsAll {
			return lists.First(byOrdinal(running.Pods), min(partitionOf(object), snapshot.AsWorkload(object).Wanted))
		}
	}
	if holdsAll {
		return running.Pods
	}
	return nil
}

func partitionOf(object snapshot.Object) int {
	if set, ok := object.(*appsv1.StatefulSet); ok && set.Spec.UpdateStrategy.RollingUpdate != nil {
		return max(0, int(ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate.Partition, 0)))
	}
	return 0
}

// byOrdinal sorts the Pods of a StatefulSet, whose names differ only in a number at the end.
func byOrdinal(pods []*corev1.Pod) []*corev1.Pod {
	return slices.SortedStableFunc(slices.Values(pods), func(a, b *corev1.Pod) int { return len(a.Name) - len(b.Name) })
}

// maxUnavailable returns how many Pods a workload may lack before it waits for a new one.
func maxUnavailable(object snapshot.Object) int {
	wanted := snapshot.AsWorkload(object).Wanted
	deployment, ok := object.(*appsv1.Deployment)
	switch {
	case surges(object):
		return 0
	case !ok:
		return 1
	case deployment.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType:
		return wanted
	}
	scaled := func(value *intstr.IntOrString, roundUp bool) int {
		value = intstr.ValueOrDefault(value, intstr.FromString("25%"))
		count, _ := intstr.GetScaledValueFromIntOrPercent(value, wanted, roundUp) // the server checks it
		return count
	}
	rolling := ptr.Deref(deployment.Spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
	if scaled(rolling.MaxSurge, true) == 0 { // the rollout could not start otherwise
		return max(1, scaled(rolling.MaxUnavailable, false))
	}
	return scaled(rolling.MaxUnavailable, false)
}

// surges reports whether an object is a DaemonSet that starts a new Pod beside each old one.
func surges(object snapshot.Object) bool {
	set, ok := object.(*appsv1.DaemonSet)
	if !ok || set.Spec.UpdateStrategy.RollingUpdate == nil {
		return false
	}
	surge := intstr.ValueOrDefault(set.Spec.UpdateStrategy.RollingUpdate.MaxSurge, intstr.FromInt32(0))
	count, _ := intstr.GetScaledValueFromIntOrPercent(surge, 100, true) // the server checks it
	return count > 0
}

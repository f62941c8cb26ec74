package overlay

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	podresources "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// This file records what Pods take of Nodes and of quotas. A snapshot does not keep that.

// amounts are quantities in thousandths. They have the names that a quota uses, such as requests.cpu.
type amounts map[string]int64

const (
	requested = "requests."
	limited   = "limits."
	podCount  = "pods"
)

func (a amounts) add(other amounts, times int) {
	for name, amount := range other {
		a[name] += amount * int64(times)
	}
}

// exceeds reports whether any amount is larger than the other's.
func (a amounts) exceeds(other amounts) bool {
	for name, amount := range a {
		if amount > other[name] {
			return true
		}
	}
	return false
}

// amountsOf reads what a Node or a quota allows. Both write cpu for requests.cpu.
func amountsOf(list corev1.ResourceList) amounts {
	result := amounts{}
	for name, quantity := range list {
		key := strings.TrimPrefix(string(name), "count/")
		if key != podCount && !strings.HasPrefix(key, requested) && !strings.HasPrefix(key, limited) {
			key = requested + key
		}
		result[key] = quantity.MilliValue()
	}
	return result
}

// describeAmount writes an amount as a manifest would, such as 500m or 2Gi.
func describeAmount(name string, amount int64) string {
	format := resource.DecimalSI
	if strings.Contains(name, "memory") || strings.Contains(name, "storage") {
		format = resource.BinarySI
	}
	return resource.NewMilliQuantity(max(0, amount), format).String()
}

// demand is what one Pod takes.
type demand struct {
	key    snapshot.Key
	labels map[string]string
	// node is empty if the Pod is not scheduled.
	node          string
	priorityClass string
	priority      int32
	amounts       amounts
	hostPorts     []string
}

func demandOf(pod *corev1.Pod) *demand {
	pod = &corev1.Pod{ObjectMeta: pod.ObjectMeta, Spec: *pod.Spec.DeepCopy()}
	d := &demand{
		key:    snapshot.Key{Kind: kinds.Pod, Namespace: pod.Namespace, Name: pod.Name},
		labels: pod.Labels, node: pod.Spec.NodeName,
		priorityClass: pod.Spec.PriorityClassName, priority: ptr.Deref(pod.Spec.Priority, 0),
		amounts: amounts{podCount: 1000},
	}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			resources := &containers[i].Resources
			defaulted := cloned(resources.Limits) // a request that is not set equals the limit
			maps.Copy(defaulted, resources.Requests)
			resources.Requests = defaulted
		}
	}
	for name, quantity := range podresources.PodRequests(pod, podresources.PodResourcesOptions{}) {
		d.amounts[requested+string(name)] = quantity.MilliValue()
	}
	for name, quantity := range podresources.PodLimits(pod, podresources.PodResourcesOptions{}) {
		d.amounts[limited+string(name)] = quantity.MilliValue()
	}
	for _, container := range snapshot.LongRunning(&pod.Spec) {
		for _, port := range container.Ports {
			if pod.Spec.HostNetwork {
				port.HostPort = port.ContainerPort
			}
			if port.Protocol == "" {
				port.Protocol = corev1.ProtocolTCP
			}
			if port.HostPort != 0 && port.HostIP == "" {
				d.hostPorts = append(d.hostPorts, fmt.Sprintf("%d/%s", port.HostPort, port.Protocol))
			}
		}
	}
	return d
}

// Capacity is the Nodes and the quotas of a cluster, and the Pods that use them. Any part may be missing.
type Capacity struct {
	nodes  []*corev1.Node
	quotas map[snapshot.Key]*corev1.ResourceQuota
	pods   map[snapshot.Key]*demand
	// WithoutLimitRange has the namespaces that are known to have no LimitRange.
	WithoutLimitRange map[string]bool
}

// NewCapacity returns a Capacity with the Nodes, quotas and Pods that are among whole objects.
func NewCapacity(originals ingest.Originals) *Capacity {
	c := &Capacity{quotas: map[snapshot.Key]*corev1.ResourceQuota{}, pods: map[snapshot.Key]*demand{}}
	c.WithoutLimitRange = map[string]bool{}
	for _, key := range slices.SortedFunc(maps.Keys(originals), snapshot.Key.Compare) {
		var object snapshot.Object
		switch key.Kind {
		case kinds.Node:
			object = &corev1.Node{}
		case kinds.Pod:
			object = &corev1.Pod{}
		case kinds.ResourceQuota:
			object = &corev1.ResourceQuota{}
		}
		if object != nil && json.Unmarshal(originals[key].JSON, object) == nil {
			object.SetNamespace(key.Namespace)
			c.Add(object)
		}
	}
	return c
}

// Add takes a whole Node, quota, LimitRange or Pod.
func (c *Capacity) Add(object runtime.Object) {
	switch object := object.(type) {
	case *corev1.Node:
		node := &corev1.Node{Spec: object.Spec, Status: corev1.NodeStatus{Allocatable: object.Status.Allocatable}}
		node.Name, node.Labels = object.Name, object.Labels
		if len(node.Status.Allocatable) > 0 {
			c.nodes = append(c.nodes, node)
		}
	case *corev1.ResourceQuota:
		key := snapshot.Key{Kind: kinds.ResourceQuota, Namespace: object.Namespace, Name: object.Name}
		c.quotas[key] = object.DeepCopy()
	case *corev1.LimitRange:
		delete(c.WithoutLimitRange, object.Namespace)
	case *corev1.Pod:
		hasEnded := object.Status.Phase == corev1.PodSucceeded || object.Status.Phase == corev1.PodFailed
		if !hasEnded && object.DeletionTimestamp == nil {
			pod := demandOf(object)
			c.pods[pod.key] = pod
		}
	}
}

// mayGrow reports whether the Nodes come from a cloud, where an autoscaler may add more. No object says that
// a cluster has no autoscaler, because many run outside it.
func (c *Capacity) mayGrow() bool {
	return slices.ContainsFunc(c.nodes, func(node *corev1.Node) bool {
		provider, _, _ := strings.Cut(node.Spec.ProviderID, ":")
		return !slices.Contains([]string{"", "kind", "k3s", "rke2"}, provider)
	})
}

// makesNodesToFit reports whether Karpenter runs the Nodes. It chooses the size of each for the Pods that wait.
func (c *Capacity) makesNodesToFit() bool {
	return slices.ContainsFunc(c.nodes, func(node *corev1.Node) bool {
		return node.Labels["karpenter.sh/nodepool"] != ""
	})
}

package snapshot

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/report"
)

// Kind is a kind of object, whatever its API version.
type Kind = schema.GroupKind

// The kinds that are held as typed objects.
var (
	Service               = Kind{Kind: "Service"}
	Endpoints             = Kind{Kind: "Endpoints"}
	EndpointSlice         = Kind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
	Pod                   = Kind{Kind: "Pod"}
	Node                  = Kind{Kind: "Node"}
	Event                 = Kind{Kind: "Event"}
	Claim                 = Kind{Kind: "PersistentVolumeClaim"}
	Secret                = Kind{Kind: "Secret"}
	ReplicationController = Kind{Kind: "ReplicationController"}
	Deployment            = Kind{Group: "apps", Kind: "Deployment"}
	StatefulSet           = Kind{Group: "apps", Kind: "StatefulSet"}
	DaemonSet             = Kind{Group: "apps", Kind: "DaemonSet"}
	ReplicaSet            = Kind{Group: "apps", Kind: "ReplicaSet"}
	Job                   = Kind{Group: "batch", Kind: "Job"}
	CronJob               = Kind{Group: "batch", Kind: "CronJob"}
	Ingress               = Kind{Group: "networking.k8s.io", Kind: "Ingress"}
	NetworkPolicy         = Kind{Group: "networking.k8s.io", Kind: "NetworkPolicy"}
)

// WorkloadKinds are the built-in kinds that make Pods from a template.
var WorkloadKinds = []Kind{Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob}

// GatewayGroup is the API group of the Gateway API.
const GatewayGroup = "gateway.networking.k8s.io"

// Kinds of add-ons, held as unstructured objects.
var (
	ScaledObject  = Kind{Group: "keda.sh", Kind: "ScaledObject"}
	GatewayRoutes = []Kind{
		{Group: GatewayGroup, Kind: "HTTPRoute"}, {Group: GatewayGroup, Kind: "GRPCRoute"},
		{Group: GatewayGroup, Kind: "TLSRoute"}, {Group: GatewayGroup, Kind: "TCPRoute"}, {Group: GatewayGroup, Kind: "UDPRoute"},
	}
	// OtherPolicies and OtherClusterPolicies can admit traffic that NetworkPolicies do not.
	OtherPolicies = []Kind{
		{Group: "cilium.io", Kind: "CiliumNetworkPolicy"}, {Group: "crd.projectcalico.org", Kind: "NetworkPolicy"},
	}
	OtherClusterPolicies = []Kind{
		{Group: "cilium.io", Kind: "CiliumClusterwideNetworkPolicy"}, {Group: "crd.projectcalico.org", Kind: "GlobalNetworkPolicy"},
		{Group: "policy.networking.k8s.io", Kind: "AdminNetworkPolicy"},
	}
)

// Object is any Kubernetes object, with its apiVersion and kind set.
type Object interface {
	metav1.Object
	runtime.Object
}

// Key identifies an object.
type Key struct {
	Kind      Kind
	Namespace string
	Name      string
}

// KindOf returns the kind of an object.
func KindOf(object Object) Kind { return object.GetObjectKind().GroupVersionKind().GroupKind() }

// KeyOf returns the key of an object.
func KeyOf(object Object) Key { return Key{KindOf(object), object.GetNamespace(), object.GetName()} }

// Ref names an object in a report.
func Ref(object Object) report.Object {
	apiVersion, kind := object.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	return report.Object{APIVersion: apiVersion, Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Refs names objects in a report.
func Refs[T Object](objects []T) []report.Object {
	refs := make([]report.Object, len(objects))
	for i, object := range objects {
		refs[i] = Ref(object)
	}
	return refs
}

// Names returns the names of objects.
func Names[T Object](objects []T) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.GetName()
	}
	return names
}

// OwnerRef names the owner of an object in a namespace.
func OwnerRef(namespace string, owner *metav1.OwnerReference) report.Object {
	return report.Object{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: namespace, Name: owner.Name}
}

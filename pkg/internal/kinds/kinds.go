// Package kinds names the kinds of object that the plugin reads.
package kinds

import "k8s.io/apimachinery/pkg/runtime/schema"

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

// Workloads are the built-in kinds that make Pods from a template.
var Workloads = []Kind{Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob}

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

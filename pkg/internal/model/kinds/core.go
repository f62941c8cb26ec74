package kinds

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
)

// externalHostNames are the annotations by which external-dns publishes a Service.
var externalHostNames = under("external-dns.alpha.kubernetes.io/", "hostname", "internal-hostname")

// Services, and what is published for them.
var (
	Service = describe(Descriptor{
		Kind: Kind{Kind: "Service"}, Resource: "services", Plural: "Services", ShortNames: []string{"svc"},
		Versions: v1, Type: &corev1.Service{}, Reading: Always,
		Keep: slices.Concat(
			under("spec.", "type", "selector", "ports", "clusterIP", "clusterIPs", "externalIPs", "externalName",
				"ipFamilies", "ipFamilyPolicy", "publishNotReadyAddresses", "sessionAffinity", "trafficDistribution",
				"internalTrafficPolicy", "externalTrafficPolicy", "loadBalancerIP", "loadBalancerClass"),
			under("status.loadBalancer.ingress.", "ip", "hostname"),
			conditions("status.conditions"),
		),
		Annotations: slices.Concat(externalHostNames, []string{
			ALBTargetType, TraefikService + "*",
			"service.alpha.kubernetes.io/tolerate-unready-endpoints",
		}),
		Private: externalHostNames,
		Events:  []string{AnyWarning, "EnsuringLoadBalancer", "EnsuredLoadBalancer"},
	})
	Endpoints = describe(Descriptor{
		Kind: Kind{Kind: "Endpoints"}, Resource: "endpoints", Plural: "Endpoints", ShortNames: []string{"ep"},
		Versions: v1, Type: &corev1.Endpoints{}, Reading: Always,
		Keep:        under("subsets.", "addresses", "notReadyAddresses", "ports"),
		Annotations: []string{"endpoints.kubernetes.io/*", LeaderAnnotation},
		Private:     []string{LeaderAnnotation},
		Events:      []string{AnyWarning},
	})
	EndpointSlice = describe(Descriptor{
		Kind:     Kind{Group: "discovery.k8s.io", Kind: "EndpointSlice"},
		Resource: "endpointslices", Plural: "EndpointSlices",
		// In the fields that are kept, the beta has the names and protobuf numbers of v1.
		Versions: []string{"v1", "v1beta1"}, Type: &discoveryv1.EndpointSlice{}, Reading: Always,
		Keep: slices.Concat(
			[]string{"addressType", "ports"},
			under("endpoints.", "addresses", "conditions", "hostname", "targetRef", "nodeName", "zone", "hints"),
		),
		Annotations: []string{"endpoints.kubernetes.io/*"},
		Events:      []string{AnyWarning},
	})
)

// LeaderAnnotation marks Endpoints that serve as a lock. Its value names the holder.
const LeaderAnnotation = "control-plane.alpha.kubernetes.io/leader"

// The kinds around a Pod.
var (
	Namespace = describe(Descriptor{
		Kind: Kind{Kind: "Namespace"}, Resource: "namespaces", Plural: "Namespaces", ShortNames: []string{"ns"},
		Versions: v1, ClusterScoped: true, Type: &corev1.Namespace{},
		Keep: []string{"status.phase"},
	})
	Node = describe(Descriptor{
		Kind: Kind{Kind: "Node"}, Resource: "nodes", Plural: "Nodes", ShortNames: []string{"no"},
		Versions: v1, ClusterScoped: true, Type: &corev1.Node{},
		Keep: slices.Concat(
			under("spec.", "taints", "unschedulable", "podCIDR", "podCIDRs"),
			under("status.", "addresses", "nodeInfo.kubeletVersion", "nodeInfo.architecture"),
			conditions("status.conditions"), []string{"status.conditions.lastHeartbeatTime"},
		),
	})
	Event = describe(Descriptor{
		Kind: Kind{Kind: "Event"}, Resource: "events", Plural: "Events", ShortNames: []string{"ev"},
		Versions: v1, Type: &corev1.Event{},
		Keep: slices.Concat(
			[]string{"type", "reason", "message", "count", "firstTimestamp", "lastTimestamp", "eventTime", "series"},
			under("involvedObject.", "apiVersion", "kind", "namespace", "name", "uid", "fieldPath"),
		),
	})
	Claim = describe(Descriptor{
		Kind:     Kind{Kind: "PersistentVolumeClaim"},
		Resource: "persistentvolumeclaims", Plural: "PersistentVolumeClaims", ShortNames: []string{"pvc"},
		Versions: v1, Type: &corev1.PersistentVolumeClaim{},
		Keep: slices.Concat(
			under("spec.", "storageClassName", "volumeName", "accessModes", "resources"),
			under("status.", "phase", "capacity"), conditions("status.conditions"),
		),
		// A claim says why it waits in Events of type Normal.
		Events: []string{AnyEvent},
	})
	// Of a Secret nothing is kept but the DNS names of a public certificate.
	Secret = describe(Descriptor{
		Kind: Kind{Kind: "Secret"}, Resource: "secrets", Plural: "Secrets",
		Versions: v1, Type: &corev1.Secret{}, Reading: ByName,
		Annotations: []string{"es-services/certificate-dns-names"},
	})
)

const (
	// CallsAnnotation holds all that is kept of a ConfigMap's data: "key=host" for each host.
	CallsAnnotation = "es-services/calls"
	// CorefileAnnotation holds all that is kept of CoreDNS's ConfigMap.
	CorefileAnnotation = "es-services/corefile"
	// ClusterDomainAnnotation is what snapshot files of format 2 have in its place.
	ClusterDomainAnnotation = "es-services/cluster-domain"
)

// ConfigMap is the kind of ConfigMaps. None of their data is kept, only what ingest notes of it.
var ConfigMap = describe(Descriptor{
	Kind: Kind{Kind: "ConfigMap"}, Resource: "configmaps", Plural: "ConfigMaps", ShortNames: []string{"cm"},
	Versions: v1, Type: &corev1.ConfigMap{}, Reading: ByName,
	Annotations: []string{CallsAnnotation, CorefileAnnotation, ClusterDomainAnnotation},
})

// These kinds have no descriptor, and are never in a snapshot. Only the prediction of a change reads them.
var (
	ServiceAccount = Kind{Kind: "ServiceAccount"}
	ResourceQuota  = Kind{Kind: "ResourceQuota"}
	LimitRange     = Kind{Kind: "LimitRange"}
	Volume         = Kind{Kind: "PersistentVolume"}
	StorageClass   = Kind{Group: "storage.k8s.io", Kind: "StorageClass"}
)

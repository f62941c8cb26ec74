package kinds

import corev1 "k8s.io/api/core/v1"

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

// IsReadByName reports whether a kind is never listed, so that having one object says nothing of the others.
func IsReadByName(kind Kind) bool { return Of(kind) != nil && Of(kind).Reading == ByName }

package kinds

import corev1 "k8s.io/api/core/v1"

// ConfigMap is the kind of ConfigMaps. None of their data is kept, only what ingest notes of it.
var ConfigMap = describe(Descriptor{
	Kind: Kind{Kind: "ConfigMap"}, Resource: "configmaps", Plural: "ConfigMaps", ShortNames: []string{"cm"},
	Versions: v1, Type: &corev1.ConfigMap{}, Reading: ByName,
	Annotations: []string{"es-services/calls"},
})

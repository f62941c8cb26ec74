package ingest

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
)

// noteConfigMap writes what checks need of a ConfigMap's data into annotations, before the data is dropped.
func noteConfigMap(configMap *corev1.ConfigMap) {
	if hosts := calls.DeriveFromConfigMap(configMap.Data); hosts != "" {
		metav1.SetMetaDataAnnotation(&configMap.ObjectMeta, kinds.CallsAnnotation, hosts)
	}
	if summary := dns.SummarizeCorefile(configMap); summary != "" {
		metav1.SetMetaDataAnnotation(&configMap.ObjectMeta, kinds.CorefileAnnotation, summary)
	}
}

package eck

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// The environment variables by which Elastic's and Bitnami's charts, which set
// none of ECK's labels, name an Elasticsearch cluster and the roles of a node.
var (
	ClusterNameVariables = []string{"cluster.name", "ELASTICSEARCH_CLUSTER_NAME"}
	RoleVariables        = []string{"node.roles", "ELASTICSEARCH_NODE_ROLES"}
)

// ChartNode returns the cluster name and roles that a Pod's environment gives.
func ChartNode(spec *corev1.PodSpec) (cluster string, roles []string) {
	for _, container := range spec.Containers {
		for _, variable := range container.Env {
			switch {
			case slices.Contains(ClusterNameVariables, variable.Name):
				cluster = variable.Value
			case slices.Contains(RoleVariables, variable.Name):
				roles = splitRoles(variable.Value)
			}
		}
	}
	return cluster, roles
}

func splitRoles(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(`, []"`, r) })
}

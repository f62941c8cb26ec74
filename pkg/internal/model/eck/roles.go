package eck

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"
)

// RolePrefix starts the label of each Elasticsearch role.
const RolePrefix = esPrefix + "node-"

// Tiers are the data roles that `data` includes.
var Tiers = []string{"data_content", "data_hot", "data_warm", "data_cold", "data_frozen"}

// roleSince is the stack version from which ECK sets each role's label.
var roleSince = map[string]string{
	"master": "0.0.0", "data": "0.0.0", "ingest": "0.0.0", "ml": "0.0.0",
	"voting_only": "7.3.0", "transform": "7.7.0", "remote_cluster_client": "7.7.0",
	"data_content": "7.10.0", "data_hot": "7.10.0", "data_warm": "7.10.0", "data_cold": "7.10.0",
	"data_frozen": "7.12.0",
}

// AllRoles returns the roles that have a label, sorted.
func AllRoles() []string { return slices.Sorted(maps.Keys(roleSince)) }

// RoleSince returns the stack version from which a role has a label, or "" if it never has.
func RoleSince(role string) string { return roleSince[role] }

// Roles returns the roles whose label is true, sorted.
func Roles(labels map[string]string) []string {
	var roles []string
	for key, value := range labels {
		if role, ok := strings.CutPrefix(key, RolePrefix); ok && value == "true" {
			roles = append(roles, role)
		}
	}
	slices.Sort(roles)
	return roles
}

// HasRoleLabel reports whether the label of a role is true.
func HasRoleLabel(labels map[string]string, role string) bool {
	return labels[RolePrefix+role] == "true"
}

// NodeSetOf returns the node set that the labels of a Pod name, or "".
func NodeSetOf(labels map[string]string) string {
	// Both names may hold "-es-", so the name is not simply split there.
	return strings.TrimPrefix(labels[StatefulSetLabel], labels[ClusterLabel]+"-es-")
}

// roleSettings returns the role settings of a node set's config under dotted
// keys. Nested maps and dotted keys mean the same to Elasticsearch.
func roleSettings(config map[string]any) map[string]any {
	settings := map[string]any{}
	keep := func(name string, value any) {
		if name == "roles" || roleSince[name] != "" {
			settings["node."+name] = value
		}
	}
	nested, _ := config["node"].(map[string]any)
	for name, value := range nested {
		keep(name, value)
	}
	for key, value := range config {
		if name, ok := strings.CutPrefix(key, "node."); ok {
			keep(name, value)
		}
	}
	return settings
}

// Labels returns the role labels that the operator gives the Pods of a node set.
func (s NodeSet) Labels(version semver.Version) map[string]string {
	version.Pre = nil
	labels := map[string]string{}
	for role, since := range roleSince {
		if version.GE(semver.MustParse(since)) {
			labels[RolePrefix+role] = strconv.FormatBool(s.HasRole(role))
		}
	}
	return labels
}

// listedRoles reads a list of roles, or a string of them. It returns nil for anything else.
func listedRoles(list any) map[string]bool {
	roles := map[string]bool{}
	switch list := list.(type) {
	case []any:
		for _, item := range list {
			role, _ := item.(string)
			roles[role] = true
		}
	case string:
		for _, role := range splitRoles(list) {
			roles[role] = true
		}
	default:
		return nil
	}
	return roles
}

// HasRole reports whether the node set's config gives it a role with exactly that name.
func (s NodeSet) HasRole(role string) bool {
	if listed := listedRoles(s.Settings["node.roles"]); listed != nil {
		return listed[role]
	}
	switch set := s.Settings["node."+role].(type) {
	case bool:
		return set
	case string:
		return set == "true"
	}
	if role == "transform" || slices.Contains(Tiers, role) {
		return s.HasRole("data")
	}
	return role != "voting_only"
}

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

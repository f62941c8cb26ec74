package eck

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// portSettings are the settings that move a product off its HTTPPort.
var portSettings = map[*Product]string{
	Elasticsearch: "http.port", Kibana: "server.port",
	ApmServer: "apm-server.host", EnterpriseSearch: "ent_search.listen_port",
}

// ConfiguredPort returns the HTTP port that a resource's own config sets, or 0.
func (r *Resource) ConfiguredPort() int {
	spec, _ := r.Field("spec").(map[string]any)
	for _, holder := range append(r.Maps("spec", "nodeSets"), spec) {
		config, _ := holder["config"].(map[string]any)
		if port := portSetting(config, portSettings[r.Product]); port != 0 {
			return port
		}
	}
	return 0
}

// portSetting reads a port, or an address with one, from a config. A placeholder gives 0.
func portSetting(config map[string]any, key string) int {
	values := valuesOf(config, key)
	if len(values) == 0 {
		return 0
	}
	text := fmt.Sprint(values[0])
	port, _ := strconv.Atoi(text[strings.LastIndex(text, ":")+1:])
	return port
}

// valuesOf returns what a config has under a key, whose parts may be joined by dots or nested, in any mix.
func valuesOf(config map[string]any, key string) []any {
	var values []any
	if config[key] != nil {
		values = append(values, config[key])
	}
	for i, letter := range key {
		if nested, ok := config[key[:i]].(map[string]any); ok && letter == '.' {
			values = append(values, valuesOf(nested, key[i+1:])...)
		}
	}
	return values
}

// The settings of Elasticsearch whose values the checks read.
const (
	ClusterName     = "cluster.name"
	SecurityEnabled = "xpack.security.enabled"
	HTTPSEnabled    = "xpack.security.http.ssl.enabled"
)

// managedSettings are those that the operator sets itself. It lets a node set override them, with only a warning.
var managedSettings = []string{
	ClusterName, "cluster.initial_master_nodes", "discovery.seed_hosts", "discovery.seed_providers",
	"network.host", "network.publish_host", "node.name", "path.data", "path.logs", "readiness.port",
	SecurityEnabled, HTTPSEnabled, "xpack.security.authc.reserved_realm.enabled",
	"xpack.security.http.ssl.certificate", "xpack.security.http.ssl.key",
	"xpack.security.transport.ssl.enabled", "xpack.security.transport.ssl.verification_mode",
}

// KeptSettings returns what the checks need of a node set's config, under dotted keys.
// The rest may hold addresses and passwords.
func KeptSettings(config map[string]any) map[string]any {
	kept := roleSettings(config)
	if port := portSetting(config, "http.port"); port != 0 {
		kept["http.port"] = int64(port)
	}
	for _, key := range managedSettings {
		value := textOf(config, key)
		if value == "true" || value == "false" || value != "" && key == ClusterName {
			kept[key] = value
		} else if value != "" {
			kept[key] = "(set)"
		}
	}
	return kept
}

func textOf(config map[string]any, key string) string {
	if values := valuesOf(config, key); len(values) > 0 {
		return fmt.Sprint(values[0])
	}
	return ""
}

// Setting returns a setting of the node set's config as text, or "".
func (s NodeSet) Setting(key string) string {
	config, _ := s.Fields["config"].(map[string]any)
	return textOf(config, key)
}

// Overrides returns the settings that the node set takes away from the operator.
func (s NodeSet) Overrides() []string {
	return lists.Filter(managedSettings, func(key string) bool { return s.Setting(key) != "" })
}

// The settings of Kibana that decide whether it passes ECK's probe.
const (
	KibanaTLS       = "server.ssl.enabled"
	BasePath        = "server.basePath"
	RewriteBasePath = "server.rewriteBasePath"
)

// variableFor returns the environment variable that Kibana's image takes for a setting.
func variableFor(key string) string { return strings.ToUpper(strings.ReplaceAll(key, ".", "_")) }

// IsKeptVariable reports whether the checks need an environment variable of a podTemplate.
func IsKeptVariable(name string) bool {
	return slices.Contains(lists.Map([]string{KibanaTLS, BasePath, RewriteBasePath}, variableFor), name)
}

// Setting is one setting of a Kibana, and where it is made. The zero value is one that is not set.
type Setting struct {
	Field, Name, Value string
}

func (s Setting) String() string { return s.Name + ": " + s.Value }

// KibanaSetting returns a setting as Kibana sees it: a variable overrides the config.
func (r *Resource) KibanaSetting(key string) Setting {
	for _, container := range r.Containers() {
		for _, variable := range snapshot.Maps(container, "env") {
			value := snapshot.Text(variable, "value")
			if variable["name"] == variableFor(key) && value != "" {
				return Setting{"spec.podTemplate", variableFor(key), value}
			}
		}
	}
	config, _ := r.Field("spec", "config").(map[string]any)
	if value := textOf(config, key); value != "" {
		return Setting{"spec.config", key, value}
	}
	return Setting{}
}

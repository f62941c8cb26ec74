package eck

import (
	"fmt"
	"strconv"
	"strings"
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
		if port := PortSetting(config, portSettings[r.Product]); port != 0 {
			return port
		}
	}
	return 0
}

// PortSetting reads a port, or an address with one, from a config. A placeholder gives 0.
func PortSetting(config map[string]any, key string) int {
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

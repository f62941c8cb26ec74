package eck

import (
	"fmt"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/internal/snapshot"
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

// PortSetting reads a port, or an address with one, under a key that may be dotted or nested. A placeholder gives 0.
func PortSetting(config map[string]any, key string) int {
	value := config[key]
	if value == nil {
		value = snapshot.Field(config, strings.Split(key, ".")...)
	}
	text := fmt.Sprint(value)
	port, _ := strconv.Atoi(text[strings.LastIndex(text, ":")+1:])
	return port
}

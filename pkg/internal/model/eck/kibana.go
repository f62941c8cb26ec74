package eck

import "kubectl-es-services/pkg/internal/model/snapshot"

// TLSVariable is what Kibana's image takes for server.ssl.enabled. It overrides the config.
const TLSVariable = "SERVER_SSL_ENABLED"

// TLSSwitchIn returns "true" or "false" if a container sets TLSVariable so, and else "".
func TLSSwitchIn(container map[string]any) string {
	for _, variable := range snapshot.Maps(container, "env") {
		value := snapshot.Text(variable, "value")
		if variable["name"] == TLSVariable && (value == "true" || value == "false") {
			return value
		}
	}
	return ""
}

// TLSOffIn returns the field in which a Kibana's own settings turn TLS off, and the setting. Else both are "".
func (r *Resource) TLSOffIn() (field, setting string) {
	for _, container := range r.Containers() {
		if container["name"] != r.MainContainer() {
			continue
		}
		switch TLSSwitchIn(container) {
		case "true":
			return "", ""
		case "false":
			return "spec.podTemplate", TLSVariable
		}
	}
	const key = "server.ssl.enabled"
	config, _ := r.Field("spec", "config").(map[string]any)
	for _, value := range valuesOf(config, key) {
		if value == false || value == "false" {
			return "spec.config", key
		}
	}
	return "", ""
}

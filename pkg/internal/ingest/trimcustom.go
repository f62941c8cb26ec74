package ingest

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/snapshot"
)

// ECKFields are the dotted paths that are read from an ECK resource.
// A path runs through lists as if they were not there.
var ECKFields = slices.Concat(
	under("spec.", "version", "image", "count", "type", "fleetServerEnabled", "remoteClusterServer.enabled",
		"http.tls", "services.name", "services.tls", "nodeSets.name", "nodeSets.count", "nodeSets.config",
		"deployment.replicas", "statefulSet.replicas"),
	under("status.", "version", "phase", "health", "observedGeneration", "inProgressOperations", "conditions.type", "conditions.lastTransitionTime"),
	each(under("spec.", "http.", "transport.", "remoteClusterServer.", "services."), "service.spec"),
	each(under("spec.", "elasticsearchRef.", "elasticsearchRefs.", "kibanaRef.", "enterpriseSearchRef.", "packageRegistryRef.",
		"fleetServerRef.", "monitoring.metrics.elasticsearchRefs.", "monitoring.logs.elasticsearchRefs."),
		"name", "namespace", "serviceName", "secretName"),
	each(under("spec.", "", "nodeSets.", "daemonSet.", "deployment.", "statefulSet."),
		under("podTemplate.", "metadata.labels", "spec.containers.name", "spec.containers.image", "spec.containers.ports")...),
)

func under(prefix string, paths ...string) []string { return each([]string{prefix}, paths...) }

func each(prefixes []string, paths ...string) []string {
	var joined []string
	for _, prefix := range prefixes {
		for _, path := range paths {
			joined = append(joined, prefix+path)
		}
	}
	return joined
}

func trimCustom(object *unstructured.Unstructured) {
	kind, fields := snapshot.KindOf(object), []string{"apiVersion", "kind", "metadata"}
	template := snapshot.CustomTemplate(object)
	switch {
	case eck.ProductOf(kind) != nil:
		for _, nodeSet := range snapshot.Maps(object.Object, "spec", "nodeSets") {
			if config, ok := nodeSet["config"].(map[string]any); ok {
				nodeSet["config"] = eck.RoleSettings(config)
			}
		}
		fields = append(fields, ECKFields...)
	case kind.Group == kinds.GatewayGroup:
		fields = append(fields, under("spec.rules.backendRefs.", "group", "kind", "namespace", "name", "port")...)
	case kind == kinds.ScaledObject:
		fields = append(fields, "spec.scaleTargetRef.kind", "spec.scaleTargetRef.name", "spec.minReplicaCount", "spec.idleReplicaCount")
	case template != nil:
		trimTemplate(template)
		trimmed, err := runtime.DefaultUnstructuredConverter.ToUnstructured(template)
		if err == nil && unstructured.SetNestedField(object.Object, trimmed, "spec", "template") == nil {
			fields = append(fields, "spec.template", "spec.replicas", "spec.selector.matchLabels", "status.replicas")
		}
	}
	prune(object.Object, fields)
}

// prune removes from a value whatever lies on none of the dotted paths.
func prune(value any, paths []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			prune(item, paths)
		}
	case map[string]any:
		for key, child := range value {
			if slices.Contains(paths, key) {
				continue
			}
			if deeper := PathsBelow(paths, key); len(deeper) > 0 {
				prune(child, deeper)
			} else {
				delete(value, key)
			}
		}
	}
}

// PathsBelow returns the rest of each dotted path that starts with key.
func PathsBelow(paths []string, key string) []string {
	var below []string
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, key+"."); ok {
			below = append(below, rest)
		}
	}
	return below
}

func trimAssociation(annotation string) string {
	var association eck.Association
	if json.Unmarshal([]byte(annotation), &association) != nil {
		return ""
	}
	address, err := url.Parse(association.URL)
	if err != nil {
		address = &url.URL{}
	}
	association.URL = (&url.URL{Scheme: address.Scheme, Host: address.Host}).String()
	trimmed, _ := json.Marshal(association) // strings and a bool always encode
	return string(trimmed)
}

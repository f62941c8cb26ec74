package overlay

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Helm and kubectl apply remove what the old manifest set and the new one lacks, and leave alone
// what others have set. This file does the same. The server records who set what in managedFields.

// fields is a JSON object. It is also the form of a set of managed fields, in which "f:NAME" stands
// for a field, "k:{...}" for the item of a list with those keys, and an empty set for a whole value.
type fields = map[string]any

// parse returns nil for what is no JSON object.
func parse(data []byte) fields {
	var object fields
	_ = utiljson.Unmarshal(data, &object)
	return object
}

func child(object fields, path ...string) fields {
	found, _ := snapshot.Field(object, path...).(fields)
	return found
}

// merge returns an object as applying a manifest leaves it. knowsOwners is false if nothing says who
// set the fields of the old spec. The manifest's spec then takes its place.
func merge(old ingest.Original, manifest fields) (result fields, knowsOwners bool) {
	current := parse(old.JSON)
	metadata := child(current, "metadata")
	owned, _ := ownedByDeployer(metadata)
	knowsOwners = owned != nil || old.IsManifest
	if owned == nil {
		earlier := parse([]byte(snapshot.Text(metadata, "annotations", corev1.LastAppliedConfigAnnotation)))
		if old.IsManifest {
			earlier = current
		}
		owned = fields{"f:metadata": fields{
			"f:labels":      keysOf(child(earlier, "metadata", "labels")),
			"f:annotations": keysOf(child(earlier, "metadata", "annotations")),
		}}
		current = fields{"metadata": metadata}
	}
	for _, name := range []string{"f:labels", "f:annotations"} {
		set := child(owned, "f:metadata", name)
		maps.DeleteFunc(set, func(key string, _ any) bool { return isSetByDeployer(strings.TrimPrefix(key, "f:")) })
		if set != nil {
			set["."] = fields{} // an empty set would stand for all labels
		}
	}
	// The server copies serviceAccountName into this old field, and back if a manifest then leaves it out.
	delete(child(owned, "f:spec", "f:template", "f:spec"), "f:serviceAccount")
	return mergeObjects(current, manifest, owned), knowsOwners
}

// isSetByDeployer reports whether a deploy tool adds a label or an annotation, though no manifest has it.
func isSetByDeployer(key string) bool {
	prefixes := []string{
		"meta.helm.sh/", "app.kubernetes.io/managed-by", corev1.LastAppliedConfigAnnotation,
		kinds.ArgoTrackingID, kinds.ArgoInstance, kinds.FluxName, kinds.FluxNamespace, "helm.toolkit.fluxcd.io/name",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

func keysOf(object fields) fields {
	set := fields{".": fields{}}
	for key := range object {
		set["f:"+key] = fields{}
	}
	return set
}

// ownedByDeployer returns whoever deploys an object and their fields, or nil if that is not recorded.
// That is the manager with the most fields, since people set only a few. The object's controller, which writes
// its status, does not count: an operator owns every empty field that it writes back.
func ownedByDeployer(metadata fields) (owned fields, deployer string) {
	entries := snapshot.Maps(metadata, "managedFields")
	isController := map[string]bool{}
	for _, entry := range entries {
		if entry["subresource"] == "status" {
			isController[snapshot.Text(entry, "manager")] = true
		}
	}
	sets, sizes := map[string]fields{}, map[string]int{}
	for _, entry := range entries {
		manager, set := snapshot.Text(entry, "manager"), child(entry, "fieldsV1")
		delete(set, "f:status")
		if len(set) == 0 || entry["subresource"] != nil || isController[manager] {
			continue
		}
		encoded, _ := json.Marshal(set) // it was decoded from JSON
		sets[manager] = union(sets[manager], set)
		sizes[manager] += len(encoded)
		if sizes[manager] > sizes[deployer] {
			deployer = manager
		}
	}
	return sets[deployer], deployer
}

func union(a, b fields) fields {
	all := cloned(a)
	for key := range b {
		all[key] = union(child(a, key), child(b, key))
	}
	return all
}

// mergeObjects returns the manifest's fields, and those old ones that the deployer does not own.
func mergeObjects(old, manifest, owned fields) fields {
	result := fields{}
	for key, value := range old {
		if _, stays := manifest[key]; !stays {
			result[key] = mergeValues(value, nil, child(owned, "f:"+key))
		}
	}
	for key, value := range manifest {
		result[key] = mergeValues(old[key], value, child(owned, "f:"+key))
	}
	maps.DeleteFunc(result, func(_ string, value any) bool { return value == nil })
	return result
}

func mergeValues(old, manifest any, owned fields) any {
	switch {
	case manifest == nil && owned == nil:
		return old
	case owned != nil && len(owned) == 0: // the deployer owns the value as a whole
		return manifest
	}
	switch old := old.(type) {
	case fields:
		given, isObject := manifest.(fields)
		if merged := mergeObjects(old, given, owned); isObject || manifest == nil && len(merged) > 0 {
			return merged
		}
	case []any:
		given, isList := manifest.([]any)
		if merged := mergeLists(old, given, owned); isList || manifest == nil && len(merged) > 0 {
			return merged
		}
	}
	return manifest
}

// mergeLists matches items by their keys, such as a container's name. A list without keys is replaced.
func mergeLists(old, manifest []any, owned fields) []any {
	var keyNames []string
	ownedItems := map[string]fields{}
	for entry := range owned {
		if text, isItem := strings.CutPrefix(entry, "k:"); isItem {
			keys := parse([]byte(text))
			keyNames = slices.Sorted(maps.Keys(keys))
			ownedItems[identify(keys, keyNames)] = child(owned, entry)
		}
	}
	result := append([]any{}, manifest...)
	if keyNames == nil {
		return result
	}
	positions := map[string]int{}
	for i, item := range manifest {
		positions[identify(item, keyNames)] = i
	}
	for _, item := range old {
		id := identify(item, keyNames)
		if i, stays := positions[id]; stays {
			result[i] = mergeValues(item, result[i], ownedItems[id])
		} else if ownedItems[id] == nil {
			result = append(result, item)
		}
	}
	return result
}

// identify returns the keys of an item as one text. The protocol of a port is the only key with a default.
func identify(item any, keyNames []string) string {
	object, _ := item.(fields)
	encoded, _ := json.Marshal(lists.Map(keyNames, func(name string) any { // it was decoded from JSON
		if name == "protocol" && object[name] == nil {
			return corev1.ProtocolTCP
		}
		return object[name]
	}))
	return string(encoded)
}

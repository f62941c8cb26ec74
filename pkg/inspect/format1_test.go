package inspect_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
)

// asFormat1 cuts a snapshot file down to what the build that wrote format 1 would have kept.
func asFormat1(t *testing.T, file []byte) []byte {
	t.Helper()
	var list map[string]any
	if err := json.Unmarshal(file, &list); err != nil {
		t.Fatal(err)
	}
	items := snapshot.Maps(list, "items")
	data := snapshot.Maps(items[0], "data")[0]
	data["format"] = "1"
	delete(data, "kept")
	held := snapfile.HeldByFormat1()
	kept := slices.DeleteFunc(items[1:], func(item map[string]any) bool {
		return !cutToFormat1(&unstructured.Unstructured{Object: item}, held)
	})
	list["items"] = items[:1+len(kept)]
	cut, err := json.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	return cut
}

func cutToFormat1(object *unstructured.Unstructured, all map[kinds.Kind]snapshot.Held) (kept bool) {
	kind := snapshot.KindOf(object)
	held, known := all[kind]
	if !known {
		held = all[kinds.ReplicaSet] // a custom workload
	}
	if kind == kinds.Event && object.Object["type"] == "Normal" {
		return snapshot.Text(object.Object, "involvedObject", "kind") == kinds.Claim.Kind
	}
	annotations := object.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !kinds.NamesAnnotation(held.Annotations, key) })
	object.SetAnnotations(annotations)
	if kind == kinds.Ingress {
		flattenIngress(object.Object)
	}
	held.Fields = slices.Concat(held.Fields, []string{"apiVersion", "kind", "metadata"})
	prune(object.Object, "", held)
	return !held.Unknown
}

func flattenIngress(ingress map[string]any) {
	var paths []any
	for _, backend := range snapshot.Maps(ingress, "spec", "defaultBackend") {
		paths = append(paths, map[string]any{"backend": backend})
	}
	for _, rule := range snapshot.Maps(ingress, "spec", "rules") {
		for _, path := range snapshot.Maps(rule, "http", "paths") {
			paths = append(paths, path)
		}
	}
	ingress["spec"] = map[string]any{"rules": []any{map[string]any{"http": map[string]any{"paths": paths}}}}
}

func prune(value any, prefix string, held snapshot.Held) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			prune(item, prefix, held)
		}
	case map[string]any:
		delete(value, kinds.SettingsAnnotation)
		for key, child := range value {
			path := prefix + key
			isAbove := func(field string) bool { return strings.HasPrefix(field, path+".") }
			if slices.ContainsFunc(held.Fields, isAbove) {
				prune(child, path+".", held)
			} else if !held.Covers(path) {
				delete(value, key)
			}
		}
	}
}

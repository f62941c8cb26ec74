package snapshot

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// Field returns the value at a path of an unstructured object, or nil.
func Field(object map[string]any, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	return value
}

// Text returns the string at a path, or "".
func Text(object map[string]any, path ...string) string {
	text, _ := Field(object, path...).(string)
	return text
}

// Maps returns the objects in the list at a path, or the one object that is there.
func Maps(object map[string]any, path ...string) []map[string]any {
	var objects []map[string]any
	switch value := Field(object, path...).(type) {
	case map[string]any:
		objects = append(objects, value)
	case []any:
		for _, item := range value {
			if fields, ok := item.(map[string]any); ok {
				objects = append(objects, fields)
			}
		}
	}
	return objects
}
